"""Readouts against NumPy. A linear reservoir with no links passes a table's columns through as its states."""

import numpy as np
import pytest

TRAIN, TEST = 700, 200


def score(ohmpond, x, y, readout, **options):
    count = x.shape[1]
    reservoir = {
        "weights": ohmpond.save("w.npy", np.zeros((count, count))),
        "input_weights": ohmpond.save("in.npy", np.eye(count)),
        "activation": "linear",
    }
    columns = {"column": list(range(1, count + 1)), "target": list(range(count + 1, count + 1 + y.shape[1]))}
    task = {
        "kind": "series",
        "file": ohmpond.save("data.npy", np.c_[x, y]),
        "washout": 0,
        "train": TRAIN,
    } | columns
    return ohmpond.run({"reservoir": reservoir, "task": task, "readout": readout}, **options)


def standardised(a):
    return (a - a[:TRAIN].mean(axis=0)) / a[:TRAIN].std(axis=0)


def ridge_predictions(x, y, ridge):
    """Trained on as many rows as y has. The constant is not penalised."""
    design = np.c_[np.ones(len(x)), x]
    penalty = np.sqrt(ridge) * np.eye(design.shape[1])[1:]
    padded = np.vstack([y, np.zeros((len(penalty), y.shape[1]))])
    return design @ np.linalg.lstsq(np.vstack([design[: len(y)], penalty]), padded)[0]


def expected_nmse(x, y, ridge):
    x, y = standardised(x), standardised(y)
    return (
        ((ridge_predictions(x, y[:TRAIN], ridge) - y)[TRAIN:] ** 2).mean(axis=0) / y[TRAIN:].var(axis=0)
    ).mean()


def data(features, targets, decades=0, noise=0.3):
    rng = np.random.default_rng(features)
    hidden = rng.normal(size=(TRAIN + TEST, features))
    mixing = np.linalg.qr(rng.normal(size=(features, features)))[0]
    y = hidden @ rng.normal(size=(features, targets)) / np.sqrt(features)
    return hidden * np.logspace(0, -decades, features) @ mixing, y + noise * rng.normal(size=y.shape) + 5


@pytest.mark.parametrize(("features", "targets"), [(1, 1), (7, 3), (31, 1), (32, 9), (150, 50), (320, 2)])
def test_ridge_matches_numpy(ohmpond, isa, features, targets):
    x, y = data(features, targets)
    assert score(ohmpond, x, y, {"ridge": 30}, env=isa)["nmse"] == pytest.approx(
        expected_nmse(x, y, 30), rel=1e-11
    )


def test_the_pseudo_inverse_keeps_directions_that_normal_equations_lose(ohmpond, isa):
    x, y = data(40, 2, decades=10, noise=0.01)
    assert expected_nmse(x, y, 0) < 1e-3
    assert score(ohmpond, x, y, "pinv", env=isa)["nmse"] == pytest.approx(expected_nmse(x, y, 0), rel=1e-3)


@pytest.mark.parametrize("readout", ["pinv", {"ridge": 0}])
def test_repeated_states_do_no_harm(ohmpond, readout):
    x, y = data(20, 1)
    assert score(ohmpond, np.c_[x, x[:, :5]], y, readout)["nmse"] == pytest.approx(
        expected_nmse(x, y, 0), rel=1e-9
    )


@pytest.mark.parametrize(("decades", "noise"), [(0, 3), (3, 1), (6, 0.3)])
def test_auto_picks_a_ridge_that_is_best_on_held_out_rows(ohmpond, decades, noise):
    x, y = data(200, 1, decades, noise)
    result = score(ohmpond, x, y, "ridge")
    sx, sy = standardised(x), standardised(y)

    def held_out(ridge):
        return ((ridge_predictions(sx, sy[:560], ridge) - sy)[560:TRAIN] ** 2).sum()

    assert held_out(result["ridge"]) < 1.02 * min(held_out(10.0**k) for k in range(-16, 6))
    assert result["nmse"] == pytest.approx(expected_nmse(x, y, result["ridge"]), rel=1e-6)
