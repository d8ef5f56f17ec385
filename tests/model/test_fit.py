"""Training, against NumPy."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from fitting import FIXED, fit, henon, nmse, noise, predict, waves


def given_network(ohmpond, units, inputs=1):
    w, w_in = noise(units, units, seed=1) * 0.8 / units**0.5, noise(units, inputs, seed=2)
    files = {"weights": ohmpond.save("w.npy", w), "input_weights": ohmpond.save("w_in.npy", w_in)}
    return w, w_in, [f"reservoir.{key}={file}" for key, file in files.items()]


def rows_of(w, w_in, u):
    """[1, input, state]"""
    x, rows = np.zeros(len(w)), []
    for sample in u.reshape(len(u), -1):
        x = np.tanh(w @ x + w_in @ sample)
        rows.append(np.r_[1, sample, x])
    return np.array(rows)


def ridge(x, y, penalty):
    extra = penalty**0.5 * np.eye(x.shape[1])[1:]
    return np.linalg.lstsq(np.vstack([x, extra]), np.r_[y, np.zeros(len(extra))], rcond=None)[0]


# The large readouts use the normal equations throughout, for the first blocks only, and never.
@pytest.mark.parametrize(("units", "penalty"), [(20, 1e-3), (300, 1e-1), (300, 1e-6), (300, 1e-10)])
def test_ridge_matches_numpy(ohmpond, isa, monkeypatch, units, penalty):
    monkeypatch.setenv("OHMPOND_ISA", isa["OHMPOND_ISA"])
    w, w_in, keys = given_network(ohmpond, units)
    series = 50 + 7 * noise(900)
    summary = fit(ohmpond, series, *keys, f"readout.ridge={penalty}", "washout=20", "--horizon", 3)
    scaled = (series - series.mean()) / series.std()
    x, y = rows_of(w, w_in, scaled), scaled[23:]
    expected = series.mean() + series.std() * (x @ ridge(x[20:-3], y, penalty))
    np.testing.assert_allclose(predict(ohmpond, series)[20:, 0], expected[20:], rtol=0, atol=1e-5)

    split = len(y) - len(y) // 5
    assert summary["nmse"] == pytest.approx(
        nmse(x[20 + split : -3] @ ridge(x[20 : 20 + split], y[:split], penalty), y[split:]), 1e-5
    )
    assert summary["nmse_last_value"] == pytest.approx(nmse(scaled[20 + split : -3], y[split:]))
    lags = np.column_stack([np.ones(len(y))] + [scaled[20 - k : -3 - k] for k in range(12)])
    assert summary["nmse_linear"] == pytest.approx(
        nmse(lags[split:] @ ridge(lags[:split], y[:split], 0), y[split:])
    )


def test_threads_change_no_bit(ohmpond):
    data = ohmpond.save("u.npy", henon(700))
    for threads in (1, 2):
        ohmpond(
            "fit",
            data,
            "reservoir.units=300",
            "readout.ridge=0.01",
            "--threads",
            threads,
            "-o",
            f"{threads}.npz",
        )
    assert (ohmpond.folder / "1.npz").read_bytes() == (ohmpond.folder / "2.npz").read_bytes()


def rls(x, y):
    w, p = np.zeros(x.shape[1]), np.eye(x.shape[1]) / 0.1
    for row, target in zip(x, y, strict=True):
        gain = p @ row / (0.99 + row @ p @ row)
        w, p = w + gain * (target - row @ w), (p - np.outer(gain, row @ p)) / 0.99
    return w


def lms(x, y):
    w = np.zeros(x.shape[1])
    for row, target in zip(x, y, strict=True):
        w += 0.3 * (target - row @ w) * row / (row @ row)
    return w


@pytest.mark.parametrize(
    ("readout", "recursion"),
    [("{kind: rls, forgetting: 0.99, ridge: 0.1}", rls), ("{kind: lms, rate: 0.3}", lms)],
)
def test_online_readouts_follow_their_recursions(ohmpond, readout, recursion):
    w, w_in, keys = given_network(ohmpond, 10)
    u = henon(400)
    fit(ohmpond, u, *keys, f"readout={readout}", "scale=false", "washout=0")
    x = rows_of(w, w_in, u)
    np.testing.assert_allclose(predict(ohmpond, u)[:, 0], x @ recursion(x[:-1], u[1:]), atol=1e-8)


def test_each_sequence_has_its_own_reset_and_washout_and_missing_targets_are_masked(ohmpond):
    w, w_in, keys = given_network(ohmpond, 10)
    groups = np.random.default_rng(0).choice([7, 3, 5], 400, p=[0.6, 0.3, 0.1])  # interleaved
    u, y = noise(400), noise(400, seed=1)
    y[::7] = np.nan
    data = ohmpond.write_columns("d.csv", run=groups, u=u, y=y)
    fit(
        ohmpond,
        data,
        *keys,
        "readout.ridge=0.01",
        "scale=false",
        "washout=5",
        "--target",
        "y",
        "--group",
        "run",
    )
    x, used = np.zeros((400, 12)), ~np.isnan(y)
    for group in set(groups):
        x[groups == group] = rows_of(w, w_in, u[groups == group])
        used[np.flatnonzero(groups == group)[:5]] = False
    np.testing.assert_allclose(predict(ohmpond, data)[:, 0], x @ ridge(x[used], y[used], 0.01), atol=1e-10)


def test_feedback_is_taught_by_the_targets_and_then_runs_on_the_outputs(ohmpond):
    w, w_in, keys = given_network(ohmpond, 10, inputs=2)
    u, y = noise(300), waves(300)
    data = ohmpond.write_columns("d.csv", u=u, y=y)
    keys += [
        "readout={ridge: 0.1, include_input: false}",
        "scale=false",
        "washout=0",
        "feedback.scaling=0.2",
        "--target",
        "y",
    ]
    fit(ohmpond, data, *keys)
    weights = ridge(np.delete(rows_of(w, w_in, np.c_[u, 0.2 * np.r_[0, y[:-1]]]), [1, 2], axis=1), y, 0.1)
    x, outputs = np.zeros(10), [0.0]
    for sample in u[:40]:
        x = np.tanh(w @ x + w_in @ [sample, 0.2 * outputs[-1]])
        outputs.append(np.r_[1, x] @ weights)
    np.testing.assert_allclose(predict(ohmpond, data)[:40, 0], outputs[1:], atol=1e-8)
    fit(ohmpond, data, *keys, "feedback.noise=0.5")
    assert not np.allclose(predict(ohmpond, data)[:40, 0], outputs[1:], atol=1e-3)


def test_feedback_holds_a_bit_for_longer_than_the_reservoir_can(ohmpond):
    pulses = np.where(np.random.default_rng(0).random(3000) < 0.02, np.sign(noise(3000)), 0)
    pulses[0] = 1
    held = pulses[np.maximum.accumulate(np.where(pulses != 0, np.arange(3000), 0))]
    data = ohmpond.write_columns("d.csv", u=pulses, y=held)
    keys = [data, "reservoir.units=50", "tune=false", "--target", "y"]
    assert fit(ohmpond, *keys, "feedback={scaling: 1, noise: 0.1}")["nmse"] < 0.01
    assert fit(ohmpond, *keys)["nmse"] > 0.1


def test_nvar_states_are_the_products_of_delayed_inputs(ohmpond):
    u = noise(20, 2)
    states = ohmpond.simulate({"kind": "nvar", "delays": 2, "stride": 3, "degree": 3}, u)
    taps = np.c_[u, np.vstack([np.zeros((3, 2)), u[:-3]])]
    terms = [term for degree in (1, 2, 3) for term in combinations_with_replacement(range(4), degree)]
    np.testing.assert_allclose(states, np.array([taps[:, term].prod(axis=1) for term in terms]).T, rtol=1e-15)


def test_nvar_learns_the_henon_map_exactly(ohmpond):
    assert fit(ohmpond, henon(300), "reservoir=nvar")["nmse"] < 1e-15


def test_tuning_keeps_given_settings_and_beats_the_baselines(ohmpond):
    summary = fit(ohmpond, henon(500), "reservoir.units=40", "reservoir.leak_rate=0.9", "washout=17")
    assert (
        summary["settings"] | {"reservoir.units": 40, "reservoir.leak_rate": 0.9, "washout": 17}
        == summary["settings"]
    )
    assert summary["nmse"] < 1e-3 < 0.5 < summary["nmse_linear"] < summary["nmse_last_value"]
    again = fit(ohmpond, henon(500), *(f"{key}={value}" for key, value in summary["settings"].items()))
    assert again == summary


def test_a_noisy_trend_is_left_to_the_lags(ohmpond):
    t = np.arange(300)
    series = 0.1 * t + 3 * np.sin(t * np.pi / 6) + noise(300)
    assert "did not clearly beat" in fit(ohmpond, series[:240], "reservoir.units=20")["note"]
    assert np.mean((predict(ohmpond, series)[239:-1, 0] - series[240:]) ** 2) < 2


@pytest.mark.heavy
def test_laser(ohmpond, real_data):
    series = np.loadtxt(real_data / "santafe_laser.txt")
    fit(ohmpond, series[:8000])
    assert nmse(predict(ohmpond, series)[7999:-1], series[8000:]) <= 0.003


@pytest.mark.parametrize("pooling", ["mean", "last"])
def test_classifies_whole_sequences(ohmpond, pooling):
    def write(name, seed):
        rng, lines = np.random.default_rng(seed), ["take,word,level"]
        for take, (word, period) in enumerate([("slow", 9)] * 20 + [("=fast", 4)] * 20 + [("mid", 6)] * 20):
            t = np.arange(rng.integers(25, 50))
            lines += [
                f"t{take},{word},{v}"
                for v in np.sin(2 * np.pi * t / period + rng.uniform(0, 7)) + rng.normal(0, 0.05, len(t))
            ]
        return ohmpond.write(name, "\n".join(lines))

    summary = fit(
        ohmpond,
        write("a.csv", 1),
        "--group",
        "take",
        "--label",
        "word",
        "reservoir.units=40",
        f"pooling={pooling}",
    )
    assert summary["accuracy"] > 0.9 > 0.6 > summary["accuracy_majority"]
    ohmpond("predict", "m.npz", write("b.csv", 2), "-o", "p.csv")
    found = [row["class"] for row in ohmpond.read_rows("p.csv")]
    assert np.mean(np.array(found) == ["slow"] * 20 + ["'=fast"] * 20 + ["mid"] * 20) > 0.9


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--horizon", "0"], "only copy"),
        (["reservoir.unit=5"], "reservoir.units"),
        (["washout=99"], "too little to learn from"),
        (["pooling=mean"], "--label"),
        (["--label", "1"], "--group"),
        (["--fill", "guess"], "previous"),
        (["readout=lms", "tune=true"], "only a ridge readout"),
        (["feedback.noise=1"], "feedback.scaling"),
    ],
)
def test_refusals(ohmpond, arguments, words):
    done = ohmpond("fit", ohmpond.save("u.npy", waves(100)), *arguments, "-o", "m.npz", status=2)
    assert words in done.stderr
    assert not (ohmpond.folder / "m.npz").exists()


@pytest.mark.parametrize("series", [np.full(50, 3.0), np.arange(6.0), 1e-12 * waves(60), 1e12 + waves(60)])
def test_awkward_series_are_predicted(ohmpond, series):
    fit(ohmpond, series, "reservoir.units=10")
    np.testing.assert_allclose(
        predict(ohmpond, series)[-3:-1, 0], series[-2:], rtol=0, atol=0.05 * np.ptp(series)
    )


def test_a_study_file_can_be_the_spec(ohmpond):
    study = {"task": {"kind": "narma"}, "repeats": 5, "search": {}, "reservoir": {"leak_rate": 0.5}}
    spec = ohmpond.write("s.yaml", study)
    assert fit(ohmpond, waves(100), "--spec", spec, *FIXED)["settings"]["reservoir.leak_rate"] == 0.5


CHIP = {"kind": "circuit", "units": 12}


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("reservoir", "path"),
    [(CHIP, "reservoir"), ({"kind": "composite", "parts": {"chip": CHIP}}, "reservoir.parts.chip")],
)
def test_a_circuit_gets_its_drive_and_timing_tuned(ohmpond, reservoir, path):
    keys = [henon(300), "--spec", ohmpond.write("s.yaml", {"reservoir": reservoir})]
    tuned = fit(ohmpond, *keys)
    assert {f"{path}.{key}" for key in ("drive.gain", "drive.offset", "dt")} <= tuned["settings"].keys()
    assert tuned["nmse"] < fit(ohmpond, *keys, "tune=false")["nmse"] / 3
    assert fit(ohmpond, *keys, f"{path}.dt=0.25")["settings"][f"{path}.dt"] == 0.25


def test_threads_change_no_bit_of_a_tuned_model(ohmpond):
    data = ohmpond.save("u.npy", henon(300))
    for threads in (1, 3):
        ohmpond("fit", data, "reservoir.units=30", "--threads", threads, "-o", f"{threads}.npz")
    assert (ohmpond.folder / "1.npz").read_bytes() == (ohmpond.folder / "3.npz").read_bytes()


def test_a_standardised_ridge_is_that_of_states_scaled_to_unit_variance(ohmpond):
    w, w_in, keys = given_network(ohmpond, 10)
    u = 1e-3 * henon(300)
    fit(ohmpond, u, *keys, "readout={ridge: 2, standardise: true}", "scale=false", "washout=0")
    x = rows_of(w, w_in, u)
    x[:, 1] /= x[:-1, 1].std()
    x[:, 2:] /= x[:-1, 2:].var(axis=0).mean() ** 0.5
    np.testing.assert_allclose(predict(ohmpond, u)[:, 0], x @ ridge(x[:-1], u[1:], 2), atol=1e-12)
