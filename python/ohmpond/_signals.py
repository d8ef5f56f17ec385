"""The signals that tasks and simulations are driven by."""

from typing import Any

import numpy as np

from ._arrays import Array
from ._keys import kinds
from ._library import InputError, ffi, lib
from ._options import Options
from ._spec import make_spec

_FEWEST_ROWS = 3  # in each of a task's stretches


def _take(values: Any, rows: int, columns: int) -> Array:
    owner = ffi.gc(values, lib.free)
    return np.frombuffer(ffi.buffer(owner, 8 * rows * columns), np.float64).reshape(rows, columns)


def generate(
    kind: str, steps: int | None = None, *, seed: int | None = None, repeat: int = 0, **keys: Any
) -> tuple[Array, Array]:
    """The inputs and targets of a task, such as mackey_glass or narma, or of a source, such as sine.

    Both are (time, channel), and target row t is wanted after input row t. A source has no target columns.
    Without `steps`, they are the washout, training and test rows of that repeat of a study with these keys.
    """
    if (steps is not None and steps < 1) or repeat < 0:
        raise InputError("steps must be 1 or more, and repeat 0 or more")
    block = "source" if kind in kinds("source") else "task"
    if block == "source":
        keys["steps"] = steps
    elif steps is not None:
        keys = {"washout": 0, "train": max(steps, _FEWEST_ROWS), "test": _FEWEST_ROWS} | keys
    made, options = ffi.new("ohp_generated *"), Options(None, False)
    options.call(
        lib.ohp_generate, make_spec({"seed": seed, block: {"kind": kind} | keys}), repeat, options.pointer, made
    )
    inputs, targets = (
        _take(made.inputs, made.rows, made.input_count),
        _take(made.targets, made.rows, made.target_count),
    )
    return inputs[:steps], targets[:steps]
