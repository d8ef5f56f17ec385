"""These tests import the package from the build that holds the command."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

PACKAGES = Path(os.environ.get("OHMPOND", Path(__file__).resolve().parents[2] / "build" / "ohmpond")).with_name(
    "python"
)
sys.path.insert(0, str(PACKAGES))


@pytest.fixture
def python_env():
    """For a child Python."""
    return os.environ | {"PYTHONPATH": str(PACKAGES)}


@pytest.fixture
def xy():
    """Two inputs, and a target that needs memory."""
    x = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    return x, np.roll(x[:, 0], 2) * x[:, 1] + x[:, 0]
