import sqlite3
from contextlib import closing

import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture
def study(ohmpond):
    """Runs a study of the given top-level keys in a fresh folder, and returns its summary."""
    return lambda **spec: ohmpond.run(spec, "--threads", 1)


@pytest.fixture
def refusal(ohmpond):
    """The message with which a study is refused."""
    return lambda **spec: ohmpond("run", ohmpond.write("study.yaml", spec), status=2).stderr


@pytest.fixture
def example(ohmpond):
    """The predicted and the true series that a study kept."""

    def read(summary):
        with closing(sqlite3.connect(ohmpond.folder / summary["folder"] / "results.sqlite")) as store:
            (doubles,) = store.execute("SELECT doubles FROM curves WHERE name = 'prediction'").fetchone()
        return np.frombuffer(doubles).reshape(2, -1)

    return read
