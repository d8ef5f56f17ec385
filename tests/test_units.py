"""No default score changes when a column is multiplied by a positive factor."""

import json

import numpy as np
import pytest
from fitting import column, fit, forecast, predict
from pytest import approx

ROWS = 400
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.heavy) for seed in (1, 2))]


def factors(seed, count):
    """They span 1e-12 to 1e12, and none is a power of two or ten."""
    return 10 ** np.random.default_rng(seed).permutation(np.linspace(-11.9, 11.9, count))


def numbers(tree, path=""):
    if isinstance(tree, dict | list):
        items = tree.items() if isinstance(tree, dict) else enumerate(tree)
        return {name: x for key, value in items for name, x in numbers(value, f"{path}/{key}").items()}
    return {path: tree} if isinstance(tree, int | float) else {}


def assert_same_scores(found, wanted):
    """The chosen ridge is a penalty in the states' own unit, and no score."""
    found, wanted = ({k: v for k, v in numbers(x).items() if "/ridge" not in k} for x in (found, wanted))
    assert len(wanted) > 3
    assert found == approx(wanted, rel=1e-6, abs=1e-6)


def coupled(seed):
    """Two noisy series that drive each other, and a third that follows them."""
    rng, x = np.random.default_rng(seed), np.full((ROWS, 3), 0.1)
    for t in range(1, ROWS):
        a, b, _ = x[t - 1]
        x[t] = [np.sin(2.4 * a) + 0.3 * b, 0.5 * b - a * a, a * b] + 0.05 * rng.normal(size=3)
    return x + np.array([0, 5, 0])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("keys", [[], ["reservoir=nvar"], ["readout=rls"], ["readout=lms"], ["readout=pinv"]])
def test_fit_predict_and_forecast(ohmpond, seed, keys):
    def outputs(by):
        table = coupled(seed) * by
        summary = fit(ohmpond, table, *keys, *["reservoir.units=20"] * ("reservoir=nvar" not in keys))
        rows = forecast(ohmpond, 3)
        bounds = [[column(rows, f"y{k + 1}{end}") / by[k] for k in range(3)] for end in ("", "_low", "_high")]
        return summary, predict(ohmpond, table) / by, np.array(bounds)

    plain, scaled = outputs(np.ones(3)), outputs(factors(seed, 3))
    assert_same_scores(scaled[0], plain[0])
    for found, wanted in zip(scaled[1:], plain[1:], strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-6)


READOUTS = [[], ["readout=pinv"], ["readout=rls"], ["readout=lms"], ["readout.include_input=true"]]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("keys", READOUTS)
def test_score(ohmpond, seed, keys):
    rng = np.random.default_rng(seed)
    u = rng.uniform(-1, 1, ROWS)
    states = np.c_[5 + u, np.roll(u, 1), np.roll(u, 2) ** 2, np.roll(u, 3)] + 0.01 * rng.normal(size=(ROWS, 4))
    table = np.c_[u, states, np.full(ROWS, 0.3), np.zeros(ROWS), states[:, 1]]  # stuck, dead and repeated too

    def score(by):
        name = ohmpond.write_columns("chip.csv", **{f"x{i}": x for i, x in enumerate((table * by).T)})
        return json.loads(ohmpond("score", name, "--input", "x0", "--states", "x*", *keys, "--json").stdout)

    plain = score(1)
    assert plain["memory_capacity"] > 1.5
    assert_same_scores(score(factors(seed, 8)), plain)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("reservoir", [{"units": 20}, "nvar", {"kind": "circuit", "units": 12}])
@pytest.mark.parametrize("mode", ["one_step", "free_run"])
def test_series_task(ohmpond, seed, reservoir, mode):
    def run(by):
        task = {"kind": "series", "file": ohmpond.save("x.npy", coupled(seed) * by), "column": [1, 2, 3]}
        task |= {"mode": mode, "test": 8, "controls": mode == "one_step"}
        return ohmpond.run({"reservoir": reservoir, "task": task}, "--threads", 1)

    assert_same_scores(run(factors(seed, 3)), run(1))


@pytest.mark.parametrize("readout", ["ridge", "pinv", "rls"])
def test_a_composite_of_volts_and_amperes(ohmpond, readout):
    """Scaling every conductance and capacitance alike scales the currents, and nothing else."""

    def nmse(siemens):
        chip = {"kind": "circuit", "units": 8, "sense": "terminals", "substeps": 1, "dt": 1}
        chip |= {"device": {"kind": "resistor", "conductance": siemens}, "capacitance": {"node": 2 * siemens}}
        reservoir = {"kind": "composite", "parts": {"net": {"units": 3}, "chip": chip}}
        task = {"kind": "narma", "order": 2, "train": 300, "test": 100, "controls": False}
        return ohmpond.run({"reservoir": reservoir, "task": task, "readout": readout})["nmse"]

    assert nmse(3e-11) == approx(nmse(1), rel=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_series_of_unlike_size_are_each_forecast_in_their_own_terms(ohmpond, seed):
    rng, angle = np.random.default_rng(seed), np.arange(132) * np.pi / 6
    truth = 3 + np.sin(angle + np.arange(3)[:, None])
    sales = truth[:, :120] + rng.normal(0, 0.05, (3, 120))

    def forecasts(by):
        data = ohmpond.write_columns("d.csv", shop=np.repeat(list("abc"), 120), sales=(sales.T * by).T.ravel())
        assert fit(ohmpond, data, "--group", "shop", "reservoir.units=20")["settings"]["scale_series"]
        rows = forecast(ohmpond, 12)
        return np.array([column(rows, f"sales{end}").reshape(3, 12).T / by for end in ("", "_high")])

    values, highs = first = forecasts(np.array([1, 50, 1000]))
    assert np.abs(values - truth[:, 120:].T).max() < 0.15
    assert np.all((highs - values > 0.05) & (highs - values < 0.3))
    np.testing.assert_allclose(forecasts(factors(seed, 3)), first, atol=1e-6)
