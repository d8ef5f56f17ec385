"""Times Ohmpond beside the best alternatives, and prints Markdown tables.

Usage: run.py BUILD [SECTION...]
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv[1]).resolve()
CORES = len(os.sched_getaffinity(0))


def output(*command: object, threads: int = 1) -> str:
    """Every program gets the kernels that its own BLAS would choose, whatever this shell has pinned."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    if Path(str(command[0])).parent == BUILD:  # but those that share the system's BLAS share its settings
        env = dict(os.environ)
    env |= {"OPENBLAS_NUM_THREADS": str(threads), "OMP_NUM_THREADS": str(threads)}
    return subprocess.run(
        [str(word) for word in command], env=env, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def step(
    reservoir: dict[str, object], steps: int, width: str = "lone", threads: int = 1, drive: str = "random"
) -> float:
    return float(
        output(BUILD / "bench_step", json.dumps({"reservoir": reservoir}), threads, width, drive, steps)
    )


def table(*headings: str) -> None:
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def micro(seconds: float) -> str:
    return f"{seconds * 1e6:,.0f}" if seconds >= 1e-4 else f"{seconds * 1e6:.3g}"


def against(theirs: float, ours: float) -> str:
    return f"{micro(ours)} (**{theirs / ours:.1f}x**)"


def esn() -> None:
    """A peer's time is its best on one thread or on all."""
    peers = ["reservoirpy", "reservoirpy-jax", "rclib"]
    table("Units", "Links each", *peers, "Ohmpond, 1 thread", f"{CORES} threads", "Per member of a sweep")
    for units, links in [(100, 20), (1000, 10), (4000, 10), (10000, 20), (1000, 100), (1000, 1000)]:
        steps = max(500, min(20000, 40_000_000 // (units * links)))
        theirs = [
            min(
                float(output(sys.executable, HERE / "peers.py", peer, units, links, steps, threads=n))
                for n in {1, CORES}
            )
            for peer in peers
        ]
        reservoir: dict[str, object] = {"units": units, "connectivity": links / units}
        ours = [step(reservoir, steps), step(reservoir, steps, threads=CORES), step(reservoir, steps, "batch")]
        row(f"{units:,}", f"{links:,}", *map(micro, theirs), *(against(min(theirs), time) for time in ours))


def cholmod(nodes: int, steps: int) -> float:
    """Its factorisation and solve on the network that Ohmpond generates, the best of three."""
    with tempfile.TemporaryDirectory() as folder:
        spec, edges = Path(folder, "spec.yaml"), Path(folder, "edges.csv")
        spec.write_text(json.dumps({"reservoir": {"kind": "circuit", "units": nodes, "device": "resistor"}}))
        output(BUILD / "ohmpond", "simulate", spec, "source={kind: constant, steps: 1}", "--network", edges)
        return min(float(output(BUILD / "bench_cholmod", edges, nodes, steps)) for _ in range(3))


def circuit() -> None:
    table("Nodes", "CHOLMOD", "Ohmpond", "Per member of a sweep")
    for nodes in [100, 500, 2000, 20000]:
        steps = max(10, 1_000_000 // nodes)
        reservoir: dict[str, object] = {"kind": "circuit", "units": nodes, "substeps": 1}
        theirs = cholmod(nodes, steps)
        row(
            f"{nodes:,}",
            micro(theirs),
            *(against(theirs, step(reservoir, steps, width)) for width in ["lone", "batch"]),
        )


def switches() -> None:
    """Switches that flip at every tick force a factorisation in every step."""
    table("2,000 switches' nodes", "b = 10", "b = 100", "Ratio")
    busy = {"kind": "switch", "field_threshold": 0, "current_threshold": 0, "p_on": 0.001, "p_off": 0.5}
    times = [step({"kind": "circuit", "units": 2000, "device": busy | {"b": b}}, 300) for b in (10, 100)]
    row("Some flip in every step", *map(micro, times), f"{times[1] / times[0]:.2f}")


def study(name: str, threads: int, *overrides: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        path = HERE.parent / "studies" / f"{name}.yaml"
        output(BUILD / "ohmpond", "run", path, *overrides, "-o", folder, "--threads", threads, "--quiet")
        return time.perf_counter() - began


def noise() -> None:
    """The whole command is timed, with its store and report. Numba's compilation is not."""
    ours = {n: sum(study(f"goudarzi2014-figure{figure}", n) for figure in (4, 5)) for n in (1, CORES)}
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3
    theirs = sum(
        json.loads(output(sys.executable, HERE / "noise_study.py", task, topology, 60))["seconds"]
        for task in ["memory_capacity", "narma"]
        for topology in ["cycle", "random"]
    )
    table("38,880 trials", "Numba, 1 thread", "Ohmpond, 1 thread", f"{CORES} threads", "Peak memory")
    scaling = f"{ours[CORES]:.1f} ({ours[1] / ours[CORES]:.2f}x one)"
    row("Seconds", f"{theirs:.0f}", f"{ours[1]:.1f} (**{theirs / ours[1]:.1f}x**)", scaling, f"{peak:.0f} MB")


SECTIONS: dict[str, Callable[[], None]] = {"noise": noise, "esn": esn, "circuit": circuit, "switches": switches}

if __name__ == "__main__":
    print("Steps are in microseconds.")
    for section in sys.argv[2:] or SECTIONS:
        SECTIONS[section]()
