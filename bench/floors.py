"""How near each engine comes to what one core can do at most."""

import json
import sys

from measure import BUILD, HERE, Block, micro, output, probe, row, table
from sides import ROWS


def rates(size: int = 1) -> list[float]:
    """Seconds per multiply-add, per lone load, and per byte read in order from `size` bytes."""
    return [float(word) for word in output(BUILD / "bench_machine", size).split()]


def show(name: str, limit: str, floor: float, time: float) -> None:
    row(name, limit, micro(floor), micro(time), f"{floor / time:.0%}")


def floors() -> None:
    multiply_add, load, _ = rates()
    table("Microseconds on one core", "Needs at least", "That takes", "We take", "Share")
    for units, links in [(100, 20), (1000, 10), (10000, 20), (1000, 100)]:
        time = probe({"units": units, "connectivity": links / units}, 40_000_000 // (units * links)).step
        show(f"ESN step, {units:,} units, {links} links", "A load a link", units * links * load, time)
    dense: Block = {"units": 1000, "connectivity": 1}
    show("ESN step, dense", "Reading 4 MB", 4e6 * rates(4_000_000)[2], probe(dense, 500).step)
    show("The same, per member", "Its multiply-adds", 1e6 * multiply_add, probe(dense, 500, "batch").step)
    for nodes in [100, 2000, 20000, 200000]:
        found = probe({"kind": "circuit", "units": nodes, "substeps": 1}, max(4, 500_000 // nodes))
        show(
            f"Circuit step, {nodes:,} nodes",
            "Its multiply-adds",
            found.multiply_adds * multiply_add,
            found.step,
        )
    fits = json.loads(output(sys.executable, HERE / "features.py", BUILD, "--side", "ours", "ridge", "pinv"))
    units = 2000
    gram, qr = ROWS * units**2 / 2 + units**3 / 6, ROWS * units**2 + units**3 / 6
    show("Fit by ridge, 2,000 units", "The Gram matrix and its factor", gram * multiply_add, fits["ridge"][-1])
    show("Fit by pseudo-inverse", "QR, and the factor's inverse", qr * multiply_add, fits["pinv"][-1])
