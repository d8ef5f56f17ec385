"""What a model does at the start of each sequence: its noise, its warm-up and its scale."""

import numpy as np
import pytest
from fitting import FIXED, column, fit, forecast, henon, nmse, noise, predict, waves

CIRCUIT = {"kind": "circuit", "units": 8, "substeps": 1}
NOISY = [
    {"units": 5, "input_noise": {"sigma": 1}},
    {"units": 5, "state_noise": {"sigma": 1}},
    {"units": 5, "weight_noise": {"sigma": 1}},
    {"units": 5, "sensing": {"noise": 1}},
    CIRCUIT | {"conductance_noise": {"sigma": 0.1}},
    CIRCUIT | {"device": "metastable"},
    {"kind": "composite", "parts": {"a": {"units": 5, "state_noise": {"sigma": 1}}}},
]


@pytest.mark.parametrize("reservoir", NOISY)
def test_equal_sequences_meet_different_noise(ohmpond, reservoir):
    spec = ohmpond.write("s.yaml", {"reservoir": reservoir, "readout": {"ridge": 1e-9}, "washout": 0})
    data = ohmpond.write_columns("d.csv", run=np.repeat([1, 2, 3], 30), y=np.tile(waves(30), 3))
    fit(ohmpond, data, "--spec", spec, "--group", "run")
    first, second, third = runs = predict(ohmpond, data).reshape(3, 30)
    assert np.abs([first - second, second - third, first - third]).max(axis=1).min() > 0
    assert predict(ohmpond, data).ravel().tolist() == runs.ravel().tolist()  # a model file repeats itself


def test_accuracy_under_noise_is_what_theory_allows(ohmpond):
    """Means of 4 samples at -1 or 1, under noise of 2, lie one deviation from the boundary: Phi(1) = 0.84."""
    take = np.repeat(np.arange(2000), 4)
    data = ohmpond.write_columns("d.csv", take=take, word=np.where(take % 2, "up", "down"), level=take % 2)
    keys = ["reservoir={kind: nvar, delays: 1, degree: 1, sensing.noise: 2}", "readout.include_input=false"]
    summary = fit(ohmpond, data, "--group", "take", "--label", "word", *keys, "tune=false")
    assert summary["accuracy"] == pytest.approx(0.84, abs=0.05)


def smooth(rows, first=0):
    t = np.arange(first, first + rows)
    return np.sin(0.05 * t + 1) + np.sin(0.013 * t + 2) ** 3


@pytest.mark.parametrize("series", [smooth(1400), henon(1400), waves(1400) + 0.1 * noise(1400)])
def test_every_row_that_is_predicted_from_rest_is_sound(ohmpond, series):
    warm_up = fit(ohmpond, series[:1000], "reservoir.units=40")["settings"]["warm_up"]
    assert 0 < warm_up < 100
    running = predict(ohmpond, series)[:-1, 0]
    for start in (1000, 1111, 1200):
        predicted = predict(ohmpond, series[start:])[:-1, 0]
        assert np.isnan(predicted).tolist() == [row < warm_up for row in range(len(predicted))]
        usual = nmse(running[start:], series[start + 1 :]) ** 0.5
        misses = np.abs(predicted - series[start + 1 :])[warm_up:] / series.std()
        assert misses.max() < 5 * usual + 0.02


@pytest.mark.parametrize("key", ["readout=pinv", "readout=rls", "readout.ridge=1e-10"])
def test_no_readout_writes_a_wild_row(ohmpond, key):
    series, blanks = smooth(400), 0
    fit(ohmpond, series, "reservoir.units=50", key)
    for start in range(0, 300, 60):
        predicted = predict(ohmpond, series[start:])
        assert series.min() - np.ptp(series) <= np.nanmin(predicted)
        assert np.nanmax(predicted) <= series.max() + np.ptp(series)
        blanks += np.isnan(predicted).sum()
    assert blanks <= 5 * 20


def test_scaling_each_series_never_looks_ahead(ohmpond):
    walks = noise(30, 60).cumsum(axis=1) * np.logspace(0, 3, 30)[:, None]
    data = ohmpond.write_columns("d.csv", run=np.repeat(np.arange(30), 60), y=walks.ravel())
    summary = fit(ohmpond, data, "--group", "run", "reservoir.units=10")
    assert summary["settings"]["scale_series"] == 6
    assert summary["nmse"] > 0.97 * summary["nmse_last_value"]  # nothing predicts a random walk better
    for change in (6, 50):
        changed = walks[0] + 10 * (np.arange(60) >= change)
        np.testing.assert_array_equal(predict(ohmpond, changed)[:change], predict(ohmpond, walks[0])[:change])


def test_a_given_warm_up_decides(ohmpond):
    fit(ohmpond, smooth(300), "reservoir.units=20", "warm_up=0")
    assert np.isfinite(predict(ohmpond, smooth(50, 300))).all()
    fit(ohmpond, smooth(300), *FIXED, "warm_up=7")
    assert np.isnan(predict(ohmpond, smooth(50, 300))).sum() == 7


@pytest.mark.parametrize(
    "keys",
    [
        ["reservoir.units=30"],
        ["reservoir.units=30", "washout=0"],
        ["reservoir.units=30", "readout.ridge=1e-12"],
    ],
)
def test_a_forecast_from_few_rows_is_refused_or_covers_the_truth(ohmpond, keys):
    series = smooth(700) + 1e-4 * noise(700)
    fit(ohmpond, series[:500], *keys)
    few = ohmpond.save("few.npy", series[550:553])
    assert (
        "few.npy: a forecast needs"
        in ohmpond("forecast", "m.npz", "--steps", 1, "--data", few, status=2).stderr
    )
    for rows in (70, 100, 140):
        (row,) = forecast(ohmpond, 1, "--data", ohmpond.save("new.npy", series[550 : 550 + rows]))
        assert abs(float(row["y1"]) - series[550 + rows]) < 2 * (float(row["y1_high"]) - float(row["y1"]))


def test_stretches_of_one_system_keep_one_scale(ohmpond):
    """Each stretch varies little, but its level decides what comes next."""
    x = 0.01 * noise(40, 30)
    x[:, 0] = np.linspace(-2, 2, 40)
    for t in range(1, 30):
        x[:, t] += 0.99 * x[:, t - 1]
    data = ohmpond.write_columns("d.csv", run=np.repeat(np.arange(40), 30), x=x.ravel())
    settings = fit(ohmpond, data, "--group", "run", "reservoir.units=30")["settings"]
    assert settings["scale_series"] == 0


def half_widths(ohmpond, series, steps):
    fit(ohmpond, series, "reservoir.units=10")
    rows = forecast(ohmpond, steps)
    return (column(rows, "y1_high") - column(rows, "y1_low")) / 2


@pytest.mark.parametrize("memory", [0, 0.6, 0.9])
def test_intervals_level_off_at_the_spread_of_a_stationary_series(ohmpond, memory):
    series = noise(1000)
    for t in range(1, 1000):
        series[t] += memory * series[t - 1]
    assert half_widths(ohmpond, series, 2000)[-1] == pytest.approx(1.96 / np.sqrt(1 - memory**2), rel=0.35)


def test_intervals_of_a_random_walk_keep_growing(ohmpond):
    widths = half_widths(ohmpond, noise(1000).cumsum(), 800)
    assert widths[799] == pytest.approx(2 * widths[199])
