"""Plain NumPy versions of what the tasks compute."""

import numpy as np


def predict(states, targets, washout, train):
    """Least squares with a constant. Returns the predictions and the targets after the training stretch."""
    rows = np.column_stack([np.ones(len(states)), states])
    end = washout + train
    weights = np.linalg.lstsq(rows[washout:end], targets[washout:end], rcond=None)[0]
    return rows[end:] @ weights, targets[end:]


def nmse(predicted, true):
    return np.mean((predicted - true) ** 2, axis=0) / np.var(true, axis=0)


def correlations(predicted, true):
    return np.array([np.corrcoef(a, b)[0, 1] for a, b in zip(predicted.T, true.T, strict=True)])


def delayed(series, delays):
    """One column per delay, with zeros before the start."""
    return np.column_stack([np.concatenate([np.zeros(d), series[: len(series) - d]]) for d in delays])


def narma(order, u):
    """y(t + 1) for each t, from rest, in the published form of each order."""
    y, u = np.zeros(len(u) + order + 1), np.concatenate([np.zeros(order), u])
    for t in range(order, len(u)):
        total, product = y[t - order + 1 : t + 1].sum(), 1.5 * u[t - order + 1] * u[t]
        y[t + 1] = {
            2: 0.4 * y[t] + 0.4 * y[t] * y[t - 1] + 0.6 * u[t] ** 3 + 0.1,
            20: np.tanh(0.3 * y[t] + 0.05 * y[t] * total + product + 0.01),
            30: 0.2 * y[t] + 0.04 * y[t] * total + product + 0.001,
        }.get(order, 0.3 * y[t] + 0.05 * y[t] * total + product + 0.1)
    return y[order + 1 :]
