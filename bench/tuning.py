"""How well `fit` does with no options, on series that it generates.

Each is fitted to its first part and scored on the rest. The figures are geometric means over the seeds.
"""

import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measure import BUILD, row, table
from numpy.typing import NDArray
from scipy.integrate import solve_ivp
from scipy.signal import lfilter

Array = NDArray[np.float64]
Maker = Callable[[np.random.Generator, int], Array]
SEEDS = range(21, 27)
AHEAD = 300


def flow(slope: Callable[[float, Array], list[float]], start: list[float], dt: float) -> Maker:
    def make(rng: np.random.Generator, rows: int) -> Array:
        times, first = 50 + dt * np.arange(rows), start + rng.normal(0, 0.1, 3)
        return np.array(solve_ivp(slope, (0, times[-1]), first, "DOP853", times, rtol=1e-9, atol=1e-9).y.T)

    return make


lorenz = flow(
    lambda _, v: [10 * (v[1] - v[0]), v[0] * (28 - v[2]) - v[1], v[0] * v[1] - 8 / 3 * v[2]], [1, 1, 20], 0.02
)
roessler = flow(lambda _, v: [-v[1] - v[2], v[0] + 0.2 * v[1], 0.2 + v[2] * (v[0] - 5.7)], [-5, 0, 0.1], 0.25)


def henon(rng: np.random.Generator, rows: int) -> Array:
    x = [0.1, rng.uniform(0, 0.2)]
    while len(x) < rows + 100:
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    return np.array(x[100:])


def autoregression(*weights: float) -> Maker:
    return lambda rng, rows: np.array(lfilter([1], [1, *(-w for w in weights)], rng.normal(size=rows)))


def seasonal(rng: np.random.Generator, rows: int) -> Array:
    times = np.arange(rows)
    return np.array(3 * np.sin(times * np.pi / 6) + 0.02 * times + rng.normal(size=rows))


SERIES: dict[str, tuple[Maker, int]] = {
    "Lorenz": (lorenz, 1500),
    "Lorenz, x alone": (lambda rng, rows: lorenz(rng, rows)[:, 0], 1500),
    "Rössler": (roessler, 1500),
    "Hénon": (henon, 600),
    "Hénon, with noise of 0.02": (lambda rng, rows: henon(rng, rows) + rng.normal(0, 0.02, rows), 600),
    "White noise": (autoregression(), 100),
    "Autoregression": (autoregression(1.2, -0.5), 100),
    "Random walk": (autoregression(1), 100),
    "Trend, season and noise": (seasonal, 100),
}


def linear_predictions(series: Array, known: int, lags: int = 12) -> Array:
    """One step ahead of each later row, by least squares on the first `known`."""
    past = np.hstack([np.ones((len(series) - lags, 1))] + [series[k : k - lags] for k in range(lags)])
    return np.array(past[known - lags :] @ np.linalg.lstsq(past[: known - lags], series[lags:known])[0])


def measure(series: Array, known: int, seed: int) -> list[float]:
    """The NMSE of the model and of the linear fit, and the steps until a forecast is 0.4 deviations off."""
    with tempfile.TemporaryDirectory() as folder:

        def ohmpond(*arguments: object) -> str:
            command = [str(BUILD / "ohmpond"), *map(str, arguments), "--json"]
            return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout

        np.save(Path(folder, "known.npy"), series[:known])
        np.save(Path(folder, "all.npy"), series)
        ohmpond("fit", "known.npy", f"seed={seed}", "-o", "m.npz")
        predicted = np.array(json.loads(ohmpond("predict", "m.npz", "all.npy"))["data"], float)[known - 1 : -1]
        text = ohmpond("forecast", "m.npz", "--steps", AHEAD)
    later = series[known:]
    forecast = np.array(json.loads(text)["data"])[:, : later.shape[1]] if text else np.inf
    misses = np.sqrt((((forecast - later) / series.std(axis=0)) ** 2).mean(axis=1))
    errors = [
        ((p - later) ** 2 / later.var(axis=0)).mean() for p in (predicted, linear_predictions(series, known))
    ]
    return [*errors, 1 + float(np.append(misses > 0.4, True).argmax())]


def compare() -> None:
    table("Series", "Rows", "NMSE one step ahead", "Linear fit on 12 lags", f"Steps forecast, of {AHEAD}")
    for name, (make, known) in SERIES.items():
        rows = known + AHEAD
        runs = [
            measure(make(np.random.default_rng(seed), rows).reshape(rows, -1), known, seed) for seed in SEEDS
        ]
        ours, linear, steps = np.exp(np.log(runs).mean(axis=0))
        row(name, f"{known:,}", f"{ours:.2g}", f"{linear:.2g}", f"{steps - 1:.0f}")


if __name__ == "__main__":
    compare()
