"""Series to fit, and the commands around a model."""

import json

import numpy as np

FIXED = ("reservoir.units=30", "readout.ridge=1e-4")


def fit(ohmpond, data, *arguments, model="m.npz"):
    """`data` is a file's name or an array. Returns the summary."""
    name = data if isinstance(data, str) else ohmpond.save("train.npy", data)
    return json.loads(ohmpond("fit", name, *arguments, "-o", model, "--json", "--threads", 1).stdout)


def predict(ohmpond, data, *arguments, model="m.npz"):
    name = data if isinstance(data, str) else ohmpond.save("new.npy", data)
    ohmpond("predict", model, name, *arguments, "-o", "p.npy")
    return np.load(ohmpond.folder / "p.npy")


def forecast(ohmpond, steps, *arguments, model="m.npz"):
    """Returns the rows, as text by column."""
    ohmpond("forecast", model, "--steps", steps, *arguments, "-o", "f.csv")
    return ohmpond.read_rows("f.csv")


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def nmse(predicted, wanted):
    return np.mean((np.ravel(predicted) - np.ravel(wanted)) ** 2) / np.var(wanted)


def waves(rows, first=0):
    t = np.arange(first, first + rows)
    return np.sin(t / 4) + 0.5 * np.sin(t / 1.7)


def noise(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


def henon(rows):
    x = [0.1, 0.1]
    while len(x) < rows + 100:
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    return np.array(x[100:])
