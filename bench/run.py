"""Times Ohmpond beside the best alternatives, and prints Markdown tables.

Usage: run.py BUILD [SECTION...]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial

import circuits
import features
import floors
import interfaces
import kinds
import radius
import tuning
from measure import BUILD, CORES, HERE, Block, against, micro, output, probe, row, table, timed

SPARSE = [(100, 5), (100, 20), (300, 20), (1000, 10), (2000, 20), (4000, 10), (10000, 5), (10000, 20)]
PEERS = ["reservoirpy", "reservoirpy-jax", "rclib"]
ROUNDS = 3


def time_esn(units: int, links: int) -> list[float]:
    """A peer's time is its best on one thread or on all."""
    steps = max(500, min(20000, 40_000_000 // (units * links)))
    theirs = [
        min(
            float(output(sys.executable, HERE / "peers.py", peer, units, links, steps, threads=n))
            for n in {1, CORES}
        )
        for peer in PEERS
    ]
    reservoir: Block = {"units": units, "connectivity": links / units}
    ours = [probe(reservoir, steps), probe(reservoir, steps, threads=CORES), probe(reservoir, steps, "batch")]
    return theirs + [own.step for own in ours]


def esn() -> None:
    """A shared machine's speed drifts, so the sides take turns, and each keeps its best round."""
    table("Units", "Links each", *PEERS, "Ohmpond, 1 thread", f"{CORES} threads", "Per member of a sweep")
    for units, links in [*SPARSE, (1000, 100), (1000, 1000)]:
        times = list(map(min, *(time_esn(units, links) for _ in range(ROUNDS))))
        theirs, ours = times[: len(PEERS)], times[len(PEERS) :]
        row(f"{units:,}", f"{links:,}", *map(micro, theirs), *(against(min(theirs), own) for own in ours))


def study(name: str, threads: int, *overrides: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = HERE.parent / "studies" / f"{name}.yaml"
        return timed(BUILD / "ohmpond", "run", path, *overrides, "-o", folder, "--threads", threads, "--quiet")


def noise() -> None:
    """Our whole command is timed. Numba runs a quarter of the repeats, and its compilation is not timed."""
    runs = {n: [study(f"goudarzi2014-figure{figure}", n) for figure in (4, 5)] for n in (1, CORES)}
    ours = {n: sum(seconds for seconds, _ in runs[n]) for n in runs}
    theirs = 4 * sum(
        json.loads(output(sys.executable, HERE / "noise_study.py", task, topology, 15))["seconds"]
        for task in ["memory_capacity", "narma"]
        for topology in ["cycle", "random"]
    )
    table("38,880 trials", "Numba, 1 thread", "Ohmpond, 1 thread", f"{CORES} threads", "Peak MB")
    scaling = f"{ours[CORES]:.1f} ({ours[1] / ours[CORES]:.2f}x one)"
    peak = max(megabytes for _, megabytes in runs[CORES])
    row("Seconds", f"{theirs:.0f}", f"{ours[1]:.1f} (**{theirs / ours[1]:.1f}x**)", scaling, f"{peak:.0f}")


def stockdill() -> None:
    table("Command", "Seconds")
    seconds, _ = study("stockdill2017", CORES, "sweep.reservoir.leak_rate=[0.5]")
    row(f"`run studies/stockdill2017.yaml`, one leak rate, {CORES} threads", f"{seconds:.0f}")


def script(name: str) -> None:
    subprocess.run([sys.executable, HERE / f"{name}.py", BUILD], check=True)


SECTIONS: dict[str, Callable[[], None]] = {
    "esn": esn,
    "circuit": circuits.steps,
    "switches": circuits.switches,
    "nanowires": circuits.nanowires,
    "ngspice": circuits.ngspice,
    "sizes": circuits.sizes,
    "noise": noise,
    "stockdill": stockdill,
    "coordinator": partial(script, "coordinator"),
    "features": partial(features.compare, list(features.FEATURES)),
    "radius": radius.errors,
    "calls": interfaces.calls,
    "steps": interfaces.single_steps,
    "start": interfaces.start_up,
    "reservoirs": kinds.reservoirs,
    "tasks": kinds.tasks,
    "reports": kinds.reports,
    "tuning": tuning.compare,
    "floors": floors.floors,
}

if __name__ == "__main__":
    print("Steps are in microseconds.", flush=True)
    for section in sys.argv[2:] or SECTIONS:
        SECTIONS[section]()
