"""rclib gives no states, so where the others only step, it also takes one dot product."""

from functools import partial
from typing import Any

import rclib
from rclib.readouts import Lms, Ridge, Rls

from . import LINKS, RATE, RIDGE, ROWS, SINGLE_ROWS, Work, series

X, Y = series()


def _esn(units: int) -> Any:
    return rclib.reservoirs.RandomSparse(units, 0.9, LINKS / units)


def _model(readout: Any, *reservoirs: Any) -> Any:
    model = rclib.ESN("parallel" if len(reservoirs) > 1 else "serial")
    for reservoir in reservoirs:
        model.add_reservoir(reservoir)
    model.set_readout(readout)
    return model


def _trained(*reservoirs: Any) -> Any:
    model = _model(Ridge(1, include_bias=True), *reservoirs)
    model.fit(X[:500], Y[:500])
    return model


def build(units: int) -> Work:
    return lambda: _model(Ridge(1, include_bias=True), _esn(units))


def parallel(units: int) -> Work:
    return partial(_trained(_esn(units), _esn(units)).predict, X)


def nvar(delays: int) -> Work:
    return partial(_trained(rclib.reservoirs.Nvar(delays, 2)).predict, X)


def ridge(units: int) -> Work:
    return lambda: _model(Ridge(RIDGE, include_bias=True), _esn(units)).fit(X, Y)


def rls(units: int) -> Work:
    return lambda: _model(Rls(1, RIDGE, include_bias=True), _esn(units)).fit(X, Y)


def lms(units: int) -> Work:
    return lambda: _model(Lms(RATE, include_bias=True), _esn(units)).fit(X, Y)


def online(units: int) -> Work:
    model = _model(Rls(1, RIDGE, include_bias=True), _esn(units))
    return lambda: [model.partial_fit(X[t : t + 1], Y[t : t + 1]) for t in range(SINGLE_ROWS)]


def predict(units: int) -> Work:
    return partial(_trained(_esn(units)).predict, X)


def forecast(units: int) -> Work:
    return partial(_trained(_esn(units)).predict_generative, X[:10], ROWS)
