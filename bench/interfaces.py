"""The same jobs from C, from Python and as whole commands, on one thread."""

import json
import sys
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from measure import BUILD, UNITS, against, best, command, micro, milli, output, row, scratch, table
from reservoirpy.nodes import Reservoir, Ridge

sys.path.insert(0, str(BUILD / "python"))
import ohmpond

ROWS, RIDGE = 10_000, 1e-3
CALLS = ["fit", "predict", "transform", "forecast", "run"]


def time_calls(units: int) -> list[list[float]]:
    settings = {"reservoir": {"units": units}, "readout": {"ridge": RIDGE}}
    study = settings | {"task": {"kind": "mackey_glass", "washout": 0, "train": ROWS, "test": 1000}}
    x = ohmpond.generate("mackey_glass", washout=0, train=ROWS, test=1000)[0][:ROWS]
    model, folders = ohmpond.ESN(units=units, ridge=RIDGE, threads=1), map(str, count())
    np.savetxt("x.csv", x)
    Path("model.yaml").write_text(json.dumps(settings))
    Path("study.yaml").write_text(json.dumps(study))
    in_python: list[Callable[[], object]] = [
        partial(model.fit, x),
        partial(model.predict, x),
        partial(model.transform, x),
        partial(model.forecast, ROWS),
        lambda: ohmpond.run(study, next(folders), threads=1),
    ]
    commands: list[Callable[[], object]] = [
        partial(command, "fit", "x.csv", "--spec", "model.yaml", "-o", "m.npz"),
        partial(command, "predict", "m.npz", "x.csv", "-o", "y.csv"),
        partial(command, "simulate", "study.yaml", "--data", "x.csv", "-o", "states.npy"),
        partial(command, "forecast", "m.npz", "--steps", ROWS, "-o", "y.csv"),
        lambda: command("run", "study.yaml", "-o", next(folders)),
    ]
    in_c = output(BUILD / "bench_calls", json.dumps(settings), json.dumps(study), ROWS).split()
    return [list(map(float, in_c)), list(map(best, in_python)), list(map(best, commands))]


def calls() -> None:
    times = []
    for units in UNITS:
        with scratch():
            times.append(time_calls(units))
    table("Milliseconds in C / Python / the command", *(f"{units:,} units" for units in UNITS))
    for k, name in enumerate(CALLS):
        row(name, *(" / ".join(milli(way[k]) for way in ways) for ways in times))


def single_steps() -> None:
    x, y = ohmpond.generate("narma", 1000)
    ours = ohmpond.ESN(units=100, connectivity=0.1, ridge=RIDGE, threads=1).fit(x, y)
    theirs = Reservoir(100, rc_connectivity=0.1, seed=1)
    pairs: dict[str, tuple[Any, Any]] = {
        "Reservoir and readout": ((theirs >> Ridge(RIDGE)).fit(x, y), ours),
        "Reservoir alone": (theirs, ohmpond.Reservoir(ours)),
    }
    table("One step of 100 units in Python", "ReservoirPy", "Ohmpond")
    for name, pair in pairs.items():
        peer, own = (best(partial(list_steps, node, x)) / len(x) for node in pair)
        row(name, micro(peer), against(peer, own))


def list_steps(node: Any, x: Any) -> list[object]:
    return list(map(node.step, x))


def start_up() -> None:
    def importing(module: str) -> float:
        code = f"import sys; sys.path.insert(0, {str(BUILD / 'python')!r}); import {module}"
        return best(partial(output, sys.executable, "-c", code), 2)

    table("Start-up", "Milliseconds")
    row("`ohmpond help`", milli(best(partial(command, "help"))))
    for module in ["numpy", "ohmpond", "rclib", "reservoirpy.nodes"]:
        row(f"Python with `import {module}`", milli(importing(module)))
