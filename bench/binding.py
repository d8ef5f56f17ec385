"""Times the Python package beside C and beside ReservoirPy, in one thread's processor time, and prints tables.

Usage: binding.py BUILD
"""

import json
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

from measure import BUILD, against, micro, output, row, table
from reservoirpy.nodes import Reservoir, Ridge

sys.path.insert(0, str(BUILD / "python"))
import ohmpond

ROWS, RIDGE, ROUNDS, STEPS = 20000, 1e-6, 3, 200
CALLS = ["fit", "predict", "transform"]


def best(call: Callable[[], object], number: int = 1) -> float:
    return min(timeit.repeat(call, timer=time.thread_time, number=number, repeat=5)) / number


def whole_arrays(units: int) -> None:
    """The two take turns, so that a busy spell falls on both."""
    x, y = ohmpond.generate("narma", ROWS)
    task = {"kind": "narma", "washout": 0, "train": ROWS, "test": 3}
    spec = json.dumps({"task": task, "reservoir": {"units": units}, "readout": {"ridge": RIDGE}})
    model = ohmpond.ESN(units=units, ridge=RIDGE, threads=1)
    calls: list[Callable[[], object]] = [
        partial(model.fit, x, y),
        partial(model.predict, x),
        partial(model.transform, x),
    ]
    in_c, in_python = [], []
    for _ in range(ROUNDS):
        in_c.append([float(word) for word in output(BUILD / "bench_binding", spec, ROWS).split()])
        in_python.append([best(call) for call in calls])
    for k, name in enumerate(CALLS):
        c, python = (min(times[k] for times in rounds) for rounds in (in_c, in_python))
        row(name, units, micro(c), micro(python), f"**{python / c - 1:+.1%}**")


def single_steps() -> None:
    x, y = ohmpond.generate("narma", 1000)
    ours = ohmpond.ESN(units=100, connectivity=0.1, ridge=RIDGE, threads=1).fit(x, y)
    theirs = Reservoir(100, rc_connectivity=0.1, seed=1)
    pairs: dict[str, tuple[Any, Any]] = {
        "Reservoir and readout": ((theirs >> Ridge(RIDGE)).fit(x, y), ours),
        "Reservoir alone": (theirs, ohmpond.Reservoir(ours)),
    }
    for name, pair in pairs.items():
        times = [[best(partial(node.step, x[0]), STEPS) for node in pair] for _ in range(10 * ROUNDS)]
        peer, own = map(min, zip(*times, strict=True))
        row(name, micro(peer), against(peer, own))


if __name__ == "__main__":
    table(f"{ROWS:,} rows", "Units", "C", "Python", "Extra")
    for size in (100, 500):
        whole_arrays(size)
    table("One step of 100 units", "ReservoirPy", "Ohmpond")
    single_steps()
