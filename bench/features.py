"""Times each feature that a peer also has, within a running Python process, and prints a table.

Usage: features.py BUILD [FEATURE...]
Each side runs in a process of its own, on one thread and then on all, and keeps its better time.
"""

import importlib
import json
import sys

from measure import BUILD, CORES, UNITS, best, milli, output, row, scratch, table

ROWS = (1000, 10_000, 100_000)
FEATURES = {
    "build": ("Draw a network and rescale it", UNITS),
    "ring": ("Run a ring", UNITS),
    "plasticity": ("Run with intrinsic plasticity", UNITS),
    "parallel": ("Run two networks in parallel", UNITS),
    "nvar": ("Run an NVAR", (8, 19, 62)),
    "ridge": ("Fit by ridge", UNITS),
    "pinv": ("Fit by pseudo-inverse", UNITS),
    "rls": ("Fit by RLS", UNITS),
    "lms": ("Fit by LMS", UNITS),
    "online": ("Learn 200 rows by RLS, one a call", UNITS),
    "predict": ("Predict", UNITS),
    "forecast": ("Forecast", UNITS),
    "memory": ("Memory capacity", UNITS),
    "narma": ("Generate NARMA30", ROWS),
    "mackey_glass": ("Generate Mackey-Glass", ROWS),
    "lorenz": ("Generate Lorenz", ROWS),
    "roessler": ("Generate Roessler", ROWS),
    "henon": ("Generate Henon", ROWS),
    "recorded_memory": ("A recording's memory capacity", ROWS),
    "recorded_ipc": ("A recording's IPC", ROWS),
    "recorded_narma": ("A recording's NARMA2", ROWS),
    "recorded_alone": ("The same by `run`, with no baselines", ROWS),
    "read": ("Read a CSV file", ROWS),
    "write": ("Write a CSV file", ROWS),
}
PEERS = ["reservoirpy", "rclib", "rcbench", "numpy", "pandas"]


def time_side(name: str, features: list[str]) -> dict[str, list[float]]:
    side = importlib.import_module(f"sides.{name}")
    return {
        feature: [best(getattr(side, feature)(size)) for size in FEATURES[feature][1]]
        for feature in features
        if hasattr(side, feature)
    }


def at_its_best(side: str, features: list[str]) -> dict[str, list[float]]:
    runs = [
        json.loads(output(sys.executable, __file__, BUILD, "--side", side, *features, threads=threads))
        for threads in {1, CORES}
    ]
    return {feature: list(map(min, zip(*(run[feature] for run in runs), strict=True))) for feature in runs[0]}


def compare(features: list[str]) -> None:
    ours = at_its_best("ours", features)
    peers = {peer: at_its_best(f"with_{peer}", features) for peer in PEERS}
    table("Milliseconds", "Small", "Usual", "Ten times", "Best peers")
    for feature in features:
        rivals = [
            min((times[feature][k], peer) for peer, times in peers.items() if feature in times)
            for k in range(3)
        ]
        cells = (
            f"{milli(own)} (**{time / own:.{1 if time > own / 2 else 2}f}x**)"
            for own, (time, _) in zip(ours[feature], rivals, strict=True)
        )
        row(FEATURES[feature][0], *cells, ", ".join(dict.fromkeys(peer for _, peer in rivals)))


if __name__ == "__main__":
    if sys.argv[2:3] == ["--side"]:
        with scratch():
            print(json.dumps(time_side(sys.argv[3], sys.argv[4:])))
    else:
        compare(sys.argv[2:] or list(FEATURES))
