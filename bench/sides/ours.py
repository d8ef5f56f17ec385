"""Ohmpond, through Python. Its fits also score themselves on held-out rows, and its measures write a report."""

import os
import sys
from functools import partial
from typing import Any

import numpy as np
from measure import BUILD

from . import CHANNELS, DELAYS, LINKS, RATE, RIDGE, ROWS, SINGLE_ROWS, Work, numbers, recording, series

sys.path.insert(0, str(BUILD / "python"))
import ohmpond

THREADS = int(os.environ["OMP_NUM_THREADS"])
X, Y = series()


def _esn(units: int, **keys: Any) -> ohmpond.ESN:
    return ohmpond.ESN(units=units, connectivity=LINKS / units, threads=THREADS, **keys)


def _advance(model: ohmpond.Model) -> Work:
    return partial(ohmpond.Reservoir(model).advance, X)


def _fit(units: int, **keys: Any) -> Work:
    return lambda: _esn(units, tune=False, **keys).fit(X, Y)


def build(units: int) -> Work:
    return lambda: ohmpond.Reservoir(_esn(units))


def ring(units: int) -> Work:
    return _advance(ohmpond.ESN(units=units, topology="cycle", threads=THREADS))


def plasticity(units: int) -> Work:
    return _advance(_esn(units, plasticity={"rate": RATE, "steps": 10**9}))


def parallel(units: int) -> Work:
    return _advance(ohmpond.Composite(parts={"a": _esn(units), "b": _esn(units)}, threads=THREADS))


def nvar(delays: int) -> Work:
    return _advance(ohmpond.NVAR(delays=delays, degree=2, threads=THREADS))


def ridge(units: int) -> Work:
    return _fit(units, ridge=RIDGE)


def pinv(units: int) -> Work:
    return _fit(units, readout="pinv")


def rls(units: int) -> Work:
    return _fit(units, readout="rls", ridge=RIDGE)


def lms(units: int) -> Work:
    return _fit(units, readout="lms", rate=RATE, normalise=False)


def online(units: int) -> Work:
    model = _esn(units, readout="rls", ridge=RIDGE, tune=False).fit(X[:50], Y[:50])
    return lambda: [model.partial_fit(X[t : t + 1], Y[t : t + 1]) for t in range(SINGLE_ROWS)]


def predict(units: int) -> Work:
    return partial(_esn(units, ridge=1, tune=False).fit(X[:500]).predict, X)


def forecast(units: int) -> Work:
    return partial(_esn(units, ridge=1, tune=False).fit(X[:500]).forecast, ROWS)


def memory(units: int) -> Work:
    task = {"kind": "memory_capacity", "max_delay": DELAYS, "washout": DELAYS, "train": 4000, "test": 1000}
    spec = {"reservoir": _esn(units), "task": task, "readout": {"ridge": RIDGE}}
    return partial(ohmpond.run, spec, threads=THREADS)


def narma(rows: int) -> Work:
    return partial(ohmpond.generate, "narma", rows, order=30)


def mackey_glass(rows: int) -> Work:
    return partial(ohmpond.generate, "mackey_glass", rows)


def lorenz(rows: int) -> Work:
    return partial(ohmpond.generate, "lorenz", rows)


def roessler(rows: int) -> Work:
    return partial(ohmpond.generate, "roessler", rows)


def henon(rows: int) -> Work:
    return partial(ohmpond.generate, "henon", rows)


def _score(rows: int, task: dict[str, Any]) -> Work:
    keys: dict[str, Any] = {} if task["kind"] == "rank" else {"readout__ridge": RIDGE}
    return partial(
        ohmpond.score, recording(rows), 1, range(2, CHANNELS + 2), threads=THREADS, task=task, **keys
    )


def recorded_memory(rows: int) -> Work:
    return _score(rows, {"kind": "memory_capacity", "max_delay": DELAYS})


def recorded_ipc(rows: int) -> Work:
    return _score(rows, {"kind": "ipc", "max_delays": [4, 4, 4]})


def recorded_narma(rows: int) -> Work:
    return _score(rows, {"kind": "narma", "order": 2})


def recorded_alone(rows: int) -> Work:
    chip = {"kind": "recorded", "file": recording(rows), "input": 1, "states": list(range(2, CHANNELS + 2))}
    spec = {"reservoir": chip, "task": {"kind": "narma", "order": 2}, "readout": {"ridge": RIDGE}}
    return partial(ohmpond.run, spec, threads=THREADS)


def read(rows: int) -> Work:
    np.savetxt("table.csv", numbers(rows), fmt="%.17g", delimiter=",")
    return partial(ohmpond.generate, "series", file="table.csv", column="*", target=1)


def write(rows: int) -> Work:
    """`simulate` of a reservoir that repeats its inputs, called in C since Python reads the table back."""
    from ohmpond._library import c_string, call_for_text, ffi, lib
    from ohmpond._spec import make_spec

    np.save("table.npy", numbers(rows))
    spec = make_spec({"reservoir": {"kind": "nvar", "delays": 1, "degree": 1}})
    paths = {"data": c_string("table.npy"), "states": c_string("table.csv")}
    return lambda: call_for_text(lib.ohp_simulate, spec, ffi.new("ohp_simulation *", paths), ffi.NULL, 0)
