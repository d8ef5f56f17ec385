"""Splits, scaling, metrics and free runs, on series from files."""

import numpy as np
import pytest
from oracles import correlations, nmse, predict
from pytest import approx

ESN = {"units": 12}


def wander(rng, rows):
    t = np.arange(rows)
    return 40 + 7 * np.sin(t / 5) + t / 50 + rng.normal(size=rows)


def standard(values, washout, train):
    part = values[washout : washout + train]
    return (values - part.mean(axis=0)) / part.std(axis=0)


@pytest.mark.parametrize(
    ("keys", "washout", "train", "test"),
    [
        ({}, 60, 432, 108),
        ({"washout": 20, "train": 300, "test": 150}, 20, 300, 150),
        ({"washout": 100, "train": 0.29}, 100, 145, 355),
        ({"washout": 0.5, "test": 0.25}, 300, 225, 75),
        ({"washout": 0, "train": 400, "validation": 100}, 0, 300, 100),
        ({"washout": 100, "train": 400, "validation": 0.2}, 100, 320, 80),
    ],
)
def test_splits_scaling_and_metrics(ohmpond, study, example, rng, keys, washout, train, test):
    y = wander(rng, 601)
    got = study(
        reservoir=ESN, readout="pinv", task={"kind": "series", "file": ohmpond.save("y.npy", y), **keys}
    )
    rows = washout + train + test
    states = ohmpond.simulate(ESN, standard(y, washout, train)[:rows])
    predicted, true = predict(states, y[1 : rows + 1, None], washout, train)
    assert got["nmse"] == approx(nmse(predicted, true)[0], rel=1e-7)
    assert got["nrmse"] == approx(nmse(predicted, true)[0] ** 0.5, rel=1e-7)
    assert got["correlation_distance"] == approx(1 - correlations(predicted, true)[0], rel=1e-7)
    assert example(got) == approx(np.array([predicted[:200, 0], true[:200, 0]]), rel=1e-7)


def test_several_targets_at_a_horizon_with_the_input_in_the_readout(ohmpond, study, rng):
    u = rng.normal(3, 2, 503)
    a, b = np.roll(u, 4) ** 2, 1e6 + np.roll(u, 3) + rng.normal(size=503)
    task = {"kind": "series", "file": ohmpond.write_columns("d.csv", u=u, a=a, b=b), "column": "u"}
    task |= {"target": ["a", "b"], "horizon": 3, "washout": 20, "train": 300}
    got = study(reservoir=ESN, readout={"kind": "pinv", "include_input": True}, task=task)
    seen = standard(u, 20, 300)[:500]
    states = np.column_stack([seen, ohmpond.simulate(ESN, seen)])
    predicted, true = predict(states, np.column_stack([a, b])[3:], 20, 300)
    errors = nmse(predicted, true)
    assert [got["nmse_a"], got["nmse_b"]] == approx(errors, rel=1e-6)
    assert [got["nmse"], got["nrmse"]] == approx([errors.mean(), np.sqrt(errors).mean()], rel=1e-6)
    assert got["correlation_distance"] == approx(1 - correlations(predicted, true).mean(), rel=1e-6)


def test_validation_never_reads_the_test_stretch(ohmpond, study, refusal, rng):
    y = wander(rng, 600)
    task = {"kind": "series", "washout": 50, "train": 400, "validation": 0.25}
    clean = study(reservoir=ESN, task=task | {"file": ohmpond.save("clean.npy", y)})
    y[451:] = np.nan
    task["file"] = ohmpond.save("spoilt.npy", y)
    assert study(reservoir=ESN, task=task)["nmse"] == clean["nmse"]
    assert "spoilt.npy" in refusal(reservoir=ESN, task=task | {"validation": 0})


@pytest.mark.parametrize(("ahead", "resync"), [(0, 300), (4, 6), (1, 0)])
def test_free_runs(ohmpond, study, rng, ahead, resync):
    y = standard(wander(rng, 401), 20, 300)
    w, w_in = rng.normal(0, 0.25, (8, 8)), rng.normal(0, 0.3, 8)
    reservoir = {"weights": ohmpond.save("w.npy", w), "input_weights": ohmpond.save("i.npy", w_in[:, None])}
    task = {"kind": "series", "file": ohmpond.save("y.npy", y), "mode": "free_run", "washout": 20, "train": 300}
    got = study(reservoir=reservoir, readout="pinv", task=task | {"ahead": ahead, "resync": resync})

    states = ohmpond.simulate(reservoir, y[:320])
    weights = np.linalg.lstsq(np.column_stack([np.ones(300), states[20:]]), y[21:321], rcond=None)[0]
    x, misses = states[-1], []
    forced, free = (resync, ahead) if ahead else (0, 80)
    for start in range(320 + forced, 400, forced + free):
        for u in y[start - forced : start]:
            x = np.tanh(w @ x + w_in * u)
        u, run = y[start], []
        for _ in range(free):
            x = np.tanh(w @ x + w_in * u)
            run.append(u := weights[0] + weights[1:] @ x)
        miss = run - y[start + 1 : start + free + 1]
        misses.extend(miss[-1:] if ahead else miss)
    assert got["nmse"] == approx(np.mean(np.square(misses)) / y[321:].var(), rel=1e-6)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"train": 700}, "task.train: a washout of 59, 700 to train on"),
        ({"train": 100, "validation": 99}, "task.validation: this takes 99 of the 100"),
        ({"validation": 2.5}, "task.validation: 2.5 is neither"),
        ({"horizon": 0}, "task.horizon: a target is among the inputs"),
        ({"ahead": 5}, "task.ahead: this needs a task with `mode: free_run`"),
        ({"ahead": 5, "mode": "free_run"}, "task.ahead: 108 samples to score on do not hold 3 runs"),
    ],
)
def test_refusals(ohmpond, refusal, rng, keys, words):
    assert words in refusal(task={"kind": "series", "file": ohmpond.save("y.npy", wander(rng, 600)), **keys})


@pytest.mark.heavy
def test_laser(study, real_data):
    task = {"kind": "series", "file": str(real_data / "santafe_laser.txt"), "washout": 100, "train": 7900}
    assert study(reservoir={"units": 500}, task=task)["nmse"] <= 0.005


@pytest.mark.parametrize("fill", ["previous", "estimate"])
def test_filled_targets_are_not_scored(ohmpond, fill):
    """Nothing predicts white noise, but a copy of the value before it is easy."""
    rng = np.random.default_rng(0)
    level = np.where(rng.random(3000) < 0.4, np.nan, rng.normal(size=3000))
    task = {"kind": "series", "file": ohmpond.write_columns("d.csv", level=level), "fill": fill}
    assert ohmpond.run({"reservoir": {"units": 10}, "task": task})["nmse"] == pytest.approx(1, abs=0.03)
