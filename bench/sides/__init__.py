"""The sides of features.py. Each has a function per feature: given a size, it sets up and returns the work."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Work = Callable[[], object]

ROWS, LINKS, RIDGE, RATE, DELAYS, CHANNELS, COLUMNS = 5000, 10, 1e-3, 1e-4, 50, 16, 12
SINGLE_ROWS = 200


def series(rows: int = ROWS) -> tuple[Array, Array]:
    """A noisy beat, and the same one sample later."""
    t = np.arange(rows + 1.0)[:, None]
    values = np.sin(t / 4) * np.cos(t / 9.3) + np.random.default_rng(0).normal(0, 0.1, t.shape)
    values /= values.std()
    return values[:-1], values[1:]


def recording(rows: int) -> Array:
    """A random input in the first column, and saturating mixes of its recent past in the others."""
    rng = np.random.default_rng(0)
    drive = rng.uniform(0, 0.5, rows)
    past = np.column_stack([np.roll(drive, delay) for delay in range(10)])
    return np.column_stack([drive, np.tanh(past @ rng.normal(0, 1, (10, CHANNELS)))])


def numbers(rows: int) -> Array:
    return np.random.default_rng(0).standard_normal((rows, COLUMNS))
