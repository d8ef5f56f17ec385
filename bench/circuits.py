"""Circuits against CHOLMOD, SciPy and ngspice."""

import json
import tempfile
import timeit
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import scipy.sparse
from measure import BUILD, Block, against, micro, output, probe, row, table, timed

ONCE: Block = {"kind": "constant", "steps": 1}


@contextmanager
def spec_file(reservoir: Block, source: Block = ONCE) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "spec.yaml")
        spec.write_text(json.dumps({"reservoir": {"kind": "circuit"} | reservoir, "source": source}))
        yield spec


def cholmod(nodes: int, steps: int) -> float:
    """Its factorisation and solve on the network that Ohmpond generates, the best of three."""
    with spec_file({"units": nodes, "device": "resistor"}) as spec:
        edges = spec.with_name("edges.csv")
        output(BUILD / "ohmpond", "simulate", spec, "--network", edges)
        return min(
            float(output(BUILD / "bench_cholmod", edges, nodes, steps)) for _ in range(3 if nodes < 1e5 else 1)
        )


def steps() -> None:
    table("Nodes", "CHOLMOD", "Ohmpond", "Per member of a sweep")
    for nodes in [100, 500, 2000, 20000, 200000]:
        count = max(4, 500_000 // nodes)
        reservoir: Block = {"kind": "circuit", "units": nodes, "substeps": 1}
        theirs = cholmod(nodes, count)
        row(
            f"{nodes:,}",
            micro(theirs),
            *(against(theirs, probe(reservoir, count, width).step) for width in ["lone", "batch"]),
        )


def switches() -> None:
    table("Switches on 2,000 nodes", "CHOLMOD", "b = 10", "b = 100")
    theirs = cholmod(2000, 300)
    busy: Block = {"field_threshold": 0, "current_threshold": 0, "p_on": 0.001, "p_off": 0.5}
    for name, keys, count, drive in [
        ("Some flip in every step", busy, 300, "random"),
        ("A slow ramp to 1 V", {}, 20000, "ramp"),
    ]:
        chips: list[Block] = [
            {"kind": "circuit", "units": 2000, "device": {"kind": "switch", "b": b} | keys} for b in (10, 100)
        ]
        row(name, micro(theirs), *(against(theirs, probe(chip, count, drive=drive).step) for chip in chips))


def spsolve(reservoir: Block) -> float:
    """Assembling and solving the same network, without its islands and without moving any device."""
    with spec_file(reservoir) as spec:
        output(BUILD / "ohmpond", "simulate", spec, "--network", spec.with_name("edges.csv"))
        a, b = np.loadtxt(spec.with_name("edges.csv"), int, delimiter=",", skiprows=1, usecols=(0, 1)).T
    nodes, g = max(a.max(), b.max()) + 1, np.random.default_rng(0).uniform(0.1, 1, len(a))
    parts = scipy.sparse.csgraph.connected_components(
        scipy.sparse.coo_array((g, (a, b)), (nodes, nodes)), False
    )[1]
    free = np.flatnonzero(parts[:-2] == parts[-1])
    rows, columns = np.r_[a, b, a, b], np.r_[b, a, a, b]

    def solve() -> None:
        matrix = scipy.sparse.csr_array((np.r_[-g, -g, g, g], (rows, columns)))[free]
        scipy.sparse.linalg.spsolve(matrix[:, free], -matrix[:, [nodes - 2]].toarray())

    return min(timeit.repeat(solve, number=10, repeat=3)) / 10


def nanowires() -> None:
    wires: Block = {"kind": "circuit", "network": "nanowire", "device": "rate_balance", "substeps": 1}
    theirs = spsolve(wires)
    table("Nanowires", "SciPy's spsolve", "Ohmpond")
    row("2,000", micro(theirs), against(theirs, probe(wires, 500).step))


def ngspice() -> None:
    """Whole commands, on a sine. An error is the worst, against tolerance 1e-9, as a share of the drive."""
    with spec_file({"units": 500}, {"kind": "sine", "amplitude": 2, "period": 10, "steps": 10}) as spec:
        states, netlist = spec.with_name("x.npy"), spec.with_name("chip.cir")
        output(BUILD / "ohmpond", "simulate", spec, "reservoir.tolerance=1e-9", "-o", states)
        truth = np.load(states)
        ours = min(timed(BUILD / "ohmpond", "simulate", spec, "-o", states)[0] for _ in range(3))
        output(BUILD / "ohmpond", "export", "spice", spec, "-o", netlist)
        printed: list[str] = []
        theirs = timeit.timeit(
            lambda: printed.extend(output("sh", "-c", 'ngspice -b "$0" 2>&1', netlist).splitlines()), number=1
        )
        rows = np.array([line.split()[1:] for line in printed if line[:1].isdigit() and "\t" in line], float)
        errors = [np.abs(found - truth).max() / 2 for found in (rows[rows[:, 0] > 0, 1:], np.load(states))]
    table("500 nodes, 10 samples", "ngspice", "Ohmpond")
    row("Seconds", f"{theirs:.3g}", f"{ours:.3g} (**{theirs / ours:.0f}x**)")
    row("Error", *(f"{error:.1e}" for error in errors))


def sizes() -> None:
    table("Generate, analyse and step once", "Seconds", "MB")
    for name, network, units in [
        ("100,000 nanowires", "nanowire", 100_000),
        ("1,000,000 groups", "percolation", 1_000_000),
    ]:
        with spec_file({"units": units, "network": network, "substeps": 1, "sense": "terminals"}) as spec:
            row(name, *(f"{value:,.1f}" for value in timed(BUILD / "ohmpond", "simulate", spec)))
