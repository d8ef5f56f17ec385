"""Times `fit` with fixed settings beside other libraries, and the table reader. Prints Markdown tables.

Usage: fit.py BUILD
Ohmpond's time is the whole command's: it starts, reads text, scores, back-tests and saves. A peer's is only
that of building and fitting its model, on one thread or on all, whichever is quicker.
"""

import json
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from measure import BUILD, CORES, output, row, table
from peers import Inputs

SAMPLES, LINKS, RIDGE, PATIENCE = 10_000, 10, 1e-3, 20


def series() -> Inputs:
    t = np.arange(SAMPLES + 1.0)[:, None]
    values: Inputs = np.sin(t / 4) * np.cos(t / 9.3) + np.random.default_rng(0).normal(0, 0.1, t.shape)
    values /= values.std()
    return values


def reservoirpy(units: int, values: Inputs) -> None:
    from reservoirpy.nodes import Reservoir, Ridge

    model = Reservoir(units, sr=0.9, rc_connectivity=LINKS / units, input_connectivity=1.0, seed=1) >> Ridge(
        RIDGE
    )
    model.fit(values[:-1], values[1:])


def rclib(units: int, values: Inputs) -> None:
    import rclib

    model = rclib.ESN()
    model.add_reservoir(rclib.reservoirs.RandomSparse(units, 0.9, LINKS / units))
    model.set_readout(rclib.readouts.Ridge(RIDGE, include_bias=True))
    model.fit(values[:-1], values[1:])


def binding(units: int, values: Inputs) -> None:
    sys.path.insert(0, str(BUILD / "python"))
    import ohmpond

    threads = int(os.environ["OMP_NUM_THREADS"])
    ohmpond.ESN(units=units, connectivity=LINKS / units, ridge=RIDGE, threads=threads).fit(
        values[:-1], values[1:]
    )


PEERS = {"reservoirpy": reservoirpy, "rclib": rclib}
IN_PROCESS = PEERS | {"binding": binding}


def best(work: Callable[[], object], repeats: int = 3) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def in_process(name: str, units: int, threads: int) -> float:
    """Infinite if it outlasts our patience, as rclib does on large networks."""
    try:
        return float(output(sys.executable, __file__, BUILD, name, units, threads=threads, timeout=PATIENCE))
    except subprocess.TimeoutExpired:
        return float("inf")


def fitting(folder: Path) -> None:
    np.savetxt(folder / "series.txt", series())
    table("Seconds to fit, units", *PEERS, "Ohmpond in Python", "The command, 1 thread", f"{CORES} threads")
    for units in [100, 1000, 4000]:
        *theirs, in_python = [min(in_process(peer, units, n) for n in {1, CORES}) for peer in IN_PROCESS]
        settings = [
            f"reservoir.units={units}",
            f"reservoir.connectivity={LINKS / units}",
            f"readout.ridge={RIDGE}",
        ]
        fit = partial(
            output,
            BUILD / "ohmpond",
            "fit",
            folder / "series.txt",
            *settings,
            "-o",
            folder / "m.npz",
            "--threads",
        )
        ours = [in_python, *(best(partial(fit, n)) for n in (1, CORES))]
        row(
            f"{units:,}",
            *(f"{time:.3g}" for time in theirs),
            *(f"{time:.3g} (**{min(theirs) / time:.1f}x**)" for time in ours),
        )
    start = best(partial(output, BUILD / "ohmpond", "--version"))
    print(f"\nStarting the command takes {start:.3g} s of that.")


def reading(folder: Path) -> None:
    """The task uses 30 rows of one column, so nearly all of the time is the reader's."""
    table("Table", "MB", "MB/s")
    values, path = np.random.default_rng(0).standard_normal((400_000, 12)), folder / "table.csv"
    task = {"kind": "series", "file": path.name, "column": 1, "washout": 10, "train": 10, "test": 10}
    (folder / "study.yaml").write_text(json.dumps({"reservoir": {"units": 1}, "task": task}))
    for name, style, separator in [
        ("17 digits, commas", "%.17g", ","),
        ("4 decimals, commas", "%.4f", ","),
        ("Exponents, spaces", "%.6e", " "),
    ]:
        np.savetxt(path, values, fmt=style, delimiter=separator)

        def read() -> None:
            with tempfile.TemporaryDirectory() as results:
                output(BUILD / "ohmpond", "run", folder / "study.yaml", "-o", results, "--quiet")

        size = path.stat().st_size / 1e6
        row(name, f"{size:.0f}", f"{size / best(read):.0f}")


def main() -> None:
    if len(sys.argv) > 2:  # one peer, in a process of its own so that its threads can be set
        peer, units = IN_PROCESS[sys.argv[2]], int(sys.argv[3])
        peer(50, series()[:200])
        print(best(partial(peer, units, series()), 3 if units < 4000 else 1))
        return
    with tempfile.TemporaryDirectory() as folder:
        fitting(Path(folder))
        reading(Path(folder))


if __name__ == "__main__":
    main()
