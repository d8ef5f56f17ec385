"""The first repeats of the shipped studies keep their promises."""

import json

import pytest

pytestmark = pytest.mark.heavy


def first_repeats(ohmpond, name, repeats):
    return json.loads(ohmpond("run", ohmpond.root / "studies" / name, f"repeats={repeats}", "--json").stdout)


def test_mackey_glass_84_steps_ahead(ohmpond):
    assert first_repeats(ohmpond, "mackey-glass-84.yaml", 1)["nrmse"] <= 3e-5


def test_fault_recovery(ohmpond):
    for case in first_repeats(ohmpond, "fault-recovery.yaml", 5)["cells"]:
        assert (case["detected_mean"], case["false_alarms_mean"]) == (1, 0)
        assert case["nmse_after_mean"] <= 1.2 * case["nmse_before_mean"] < case["nmse_during_mean"]
