"""Detect and recompute."""

import numpy as np
import pytest
from oracles import nmse, predict
from pytest import approx

ESN = {"units": 40, "readout_fraction": 0.5, "sensing": {"noise": 1e-3}}
FAULT = {"at": 1500, "dead_nodes": 4, "among": "unsensed"}
TASK = {"kind": "narma", "train": 800, "test": 2400, "recovery": {"calibration": 500}}


def test_the_errors_before_during_and_after(ohmpond, study, rng):
    u = rng.normal(size=3000)
    u = (u - u[100:900].mean()) / u[100:900].std()
    y = np.roll(u, 1) + 0.5 * np.roll(u, 2) * u
    reservoir = ESN | {"faults": FAULT}
    task = {"kind": "series", "file": ohmpond.save("d.npy", np.column_stack([u, y])), "column": 1, "target": 2}
    got = study(reservoir=reservoir, task=TASK | task | {"test": 2100}, readout="pinv")
    assert (got["detected"], got["false_alarms"], got["healthy_steps"], got["refits"]) == (1, 0, 600, 1)

    states, first = ohmpond.simulate(reservoir, u), 1500 + int(got["detection_delay"]) + 1
    old, true = predict(states, y, 100, 800)
    before, during = slice(600), slice(600, first + 500 - 900)
    assert got["nmse_before"] == approx(nmse(old[before], true[before]))
    assert got["nmse_during"] == approx(nmse(old[during], true[during]))
    assert got["nmse_after"] == approx(nmse(*predict(states, y, first, 500)))

    ohmpond.save("e.npy", np.column_stack([u, rng.normal(size=3000)]))
    blind = study(reservoir=reservoir, task=TASK | task | {"test": 2100, "file": "e.npy"})
    assert blind["detection_delay"] == got["detection_delay"]


def test_a_healthy_reservoir_is_left_alone(study):
    watched, plain = (study(reservoir=ESN, task=TASK | keys, repeats=5) for keys in ({}, {"recovery": None}))
    assert (watched["false_alarm_rate"], watched["healthy_steps"], watched["detected"]) == (0, 2400, None)
    assert watched["nmse"] == plain["nmse"]


def test_false_alarms_are_counted(study):
    got = study(reservoir=ESN, task=TASK | {"recovery": {"calibration": 500, "threshold": 1}})
    assert got["false_alarms"] >= 4
    assert got["false_alarm_rate"] == approx(got["false_alarms"] / got["healthy_steps"])
    assert got["healthy_steps"] < 400


def test_a_fault_that_drowns_in_noise_is_a_miss(study):
    got = study(reservoir=ESN | {"faults": FAULT, "sensing": {"noise": 10}}, task=TASK)
    assert (got["detected"], got["detection_delay"], got["nmse_after"]) == (0, None, None)


def test_a_member_of_a_batch_recovers_as_it_does_alone(study):
    reservoir = ESN | {"faults": FAULT}
    together = study(reservoir=reservoir, task=TASK, sweep={"reservoir.sensing.noise": [0.1, 0.03, 1e-3]})
    assert study(reservoir=reservoir, task=TASK)["cells"][0].items() <= together["cells"][2].items()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"recovery": {"calibration": 50}}, "watching 20 states takes at least"),
        ({"kind": "rank"}, "trains a readout"),
    ],
)
def test_refusals(refusal, keys, words):
    message = refusal(reservoir=ESN, task=TASK | keys)
    assert "task.recovery.calibration: " in message
    assert words in message


def test_a_fault_before_the_test_is_refused(refusal):
    assert "faults.at to 900 or later" in refusal(reservoir=ESN | {"faults": {"dead_nodes": 1}}, task=TASK)
