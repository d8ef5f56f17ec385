from functools import partial
from typing import Any

import numpy as np
from reservoirpy import datasets, mat_gen, observables
from reservoirpy.nodes import LMS, NVAR, RLS, Input, IPReservoir, Output, Reservoir, Ridge

from . import DELAYS, LINKS, RATE, RIDGE, ROWS, SINGLE_ROWS, Work, series

X, Y = series()


def _esn(units: int, node: Any = Reservoir, **keys: Any) -> Any:
    return node(units, sr=0.9, rc_connectivity=LINKS / units, input_connectivity=1.0, seed=1, **keys)


def build(units: int) -> Work:
    return lambda: _esn(units).initialize(X)


def ring(units: int) -> Work:
    return partial(Reservoir(W=0.9 * mat_gen.ring(units, units), input_connectivity=1.0, seed=1).run, X)


def plasticity(units: int) -> Work:
    return partial(_esn(units, IPReservoir, learning_rate=RATE, sigma=0.2).fit, X)


def parallel(units: int) -> Work:
    return partial((Input() >> [_esn(units), _esn(units)] >> Output()).run, X)


def nvar(delays: int) -> Work:
    return partial(NVAR(delays, 2).run, X)


def ridge(units: int) -> Work:
    return lambda: (_esn(units) >> Ridge(RIDGE)).fit(X, Y)


def pinv(units: int) -> Work:
    return lambda: np.linalg.lstsq(np.c_[np.ones(ROWS), _esn(units).run(X)], Y)


def rls(units: int) -> Work:
    return lambda: RLS(RIDGE).fit(_esn(units).run(X), Y)


def lms(units: int) -> Work:
    return lambda: LMS(RATE).fit(_esn(units).run(X), Y)


def online(units: int) -> Work:
    reservoir, readout = _esn(units), RLS(RIDGE)
    return lambda: [readout.partial_fit(reservoir.run(X[t : t + 1]), Y[t : t + 1]) for t in range(SINGLE_ROWS)]


def predict(units: int) -> Work:
    return partial((_esn(units) >> Ridge(1)).fit(X[:500], Y[:500]).run, X)


def forecast(units: int) -> Work:
    reservoir = _esn(units)
    readout = Ridge(1).fit(reservoir.run(X[:500]), Y[:500])

    def run() -> None:
        sample = Y[499]
        for _ in range(ROWS):
            sample = readout.step(reservoir.step(sample))

    return run


def memory(units: int) -> Work:
    drive = np.random.default_rng(0).uniform(-1, 1, (ROWS + 2 * DELAYS, 1))
    return lambda: observables.memory_capacity(_esn(units) >> Ridge(RIDGE), DELAYS, series=drive)


def narma(rows: int) -> Work:
    return partial(datasets.narma, rows, seed=1)


def mackey_glass(rows: int) -> Work:
    return partial(datasets.mackey_glass, rows, seed=1)


def lorenz(rows: int) -> Work:
    return partial(datasets.lorenz, rows, h=0.02)


def roessler(rows: int) -> Work:
    return partial(datasets.rossler, rows, h=0.25)


def henon(rows: int) -> Work:
    return partial(datasets.henon_map, rows)
