"""The controls beside a circuit's score."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from oracles import delayed, nmse, predict
from pytest import approx

CIRCUIT = {"kind": "circuit", "units": 30, "substeps": 2}
SHORT = {"kind": "narma", "washout": 20, "train": 200, "test": 100}


def with_products(taps):
    return np.column_stack([taps, *(a * b for a, b in combinations_with_replacement(taps.T, 2))])


def series(ohmpond, inputs, y):
    columns = list(range(1, inputs.shape[1] + 1))
    file = ohmpond.save("d.npy", np.column_stack([inputs, y]))
    task = {"kind": "series", "file": file, "column": columns, "target": len(columns) + 1}
    return task | {"washout": 60, "train": 600}


def test_the_fits_may_use_the_circuits_own_delay_line(ohmpond, study, rng):
    """Its taps reach further back than any line of consecutive samples that is tried."""
    inputs = rng.normal(size=(800, 2))
    taps = np.column_stack([delayed(column, [0, 20, 40]) for column in inputs.T])
    y = taps[:, 2] + taps[:, 1] * taps[:, 5] + rng.normal(0, 0.5, 800)
    reservoir = CIRCUIT | {"units": 60, "input_delay": {"taps": 3, "stride": 20}}
    got = study(reservoir=reservoir, task=series(ohmpond, inputs, y), readout="pinv")
    assert got["control_linear"] == approx(nmse(*predict(taps, y, 60, 600)))
    assert got["control_quadratic"] == approx(nmse(*predict(with_products(taps), y, 60, 600)))


def test_the_fits_choose_their_length_without_the_test_rows(ohmpond, study, rng):
    inputs = rng.normal(size=(800, 1))
    past = delayed(inputs[:, 0], range(28))
    y = past[:, 7] + past[:, 2] * past[:, 5] + rng.normal(0, 0.1, 800)
    y[660:] = past[660:, 25]
    got = study(reservoir=CIRCUIT, task=series(ohmpond, inputs, y), readout="pinv")
    for name, lengths, expand in [
        ("linear", [28, 18, 12, 8, 5, 3, 2, 1], np.asarray),
        ("quadratic", [24, 16, 10, 6, 4, 2, 1], with_products),
    ]:
        best = min(lengths, key=lambda n: nmse(*predict(expand(past[:660, :n]), y[:660], 60, 480)))
        assert got[f"{name}_fit_taps"] == best >= 8
        assert got[f"control_{name}"] == approx(nmse(*predict(expand(past[:, :best]), y, 60, 600)))


def test_the_linear_fit_remembers_as_many_samples_as_the_circuit_has_states(study):
    got = study(reservoir=CIRCUIT, task={"kind": "memory_capacity", "min_delay": 0, "max_delay": 60})
    assert got["linear_fit_taps"] == 28
    assert got["control_linear"] == approx(28, abs=0.1)


def test_frozen_devices_make_a_linear_circuit(ohmpond, study, rng):
    inputs = rng.normal(size=(800, 1))
    taps = delayed(inputs[:, 0], range(3))
    y = taps[:, 1] + np.abs(taps[:, 0])
    reservoir = CIRCUIT | {"input_delay": {"taps": 3}}
    got = study(reservoir=reservoir, task=series(ohmpond, inputs, y), readout="pinv")
    assert got["control_frozen"] == approx(nmse(*predict(taps, y, 60, 600)), rel=1e-6)
    assert got["control_frozen"] != approx(got["nmse"], rel=1e-3)


@pytest.mark.parametrize("composite", [False, True])
def test_frozen_devices_keep_their_working_conductance(study, composite):
    """These devices start open, and settle at once at a quarter of g_max whatever the voltage."""
    line = {
        "kind": "circuit",
        "network": {"kind": "grid", "rows": 1, "columns": 10},
        "capacitance": {"node": 1},
    }
    line |= {"dt": 10, "substeps": 4}
    settling = {
        "kind": "rate_balance",
        "kp0": 10,
        "kd0": 30,
        "eta_p": 0,
        "eta_d": 0,
        "g_min": 1e-9,
        "g_max": 0.4,
    }

    def run(device):
        chip = line | {"device": device}
        reservoir = {"kind": "composite", "parts": {"chip": chip}} if composite else chip
        return study(reservoir=reservoir, task=SHORT | {"washout": 100}, readout={"ridge": 1e-8})

    assert run(settling)["control_frozen"] == approx(
        run({"kind": "resistor", "conductance": 0.1})["nmse"], rel=1e-4
    )


def test_controls_change_nothing_else_and_belong_to_circuits(study):
    full, bare = (study(reservoir=CIRCUIT, task=SHORT | {"controls": flag}) for flag in (True, False))
    assert bare["cells"][0].items() < full["cells"][0].items()
    assert "control_linear" not in bare
    assert "control_linear" not in study(reservoir={"units": 10}, task=SHORT)


def test_each_member_of_a_batch_gets_its_own_readout(study):
    spec = {"reservoir": CIRCUIT, "task": SHORT}
    together = study(**spec, sweep={"readout.ridge": [1e-3, 10], "reservoir.leak_rate": [0.5, 1]})
    alone = study(**spec, readout={"ridge": 10})
    assert alone["cells"][0].items() <= together["cells"][3].items()
    assert len({cell["control_linear_mean"] for cell in together["cells"]}) == 2


def test_a_diverged_control_leaves_the_trial_standing(ohmpond, study):
    """A linear fit learns the growth and runs away with it, while the circuit's sensors saturate."""
    file = ohmpond.save("y.npy", np.concatenate([1.3 ** np.arange(31), np.sin(np.arange(200))]))
    task = {"kind": "series", "file": file, "mode": "free_run", "washout": 0, "train": 30}
    got = study(
        reservoir=CIRCUIT | {"sensing": {"bits": 8, "range": [-1, 1]}}, task=task, readout={"ridge": 1e-3}
    )
    assert got["succeeded"] == 1
    assert got["control_linear"] is got["control_linear_correlation_distance"] is None
    assert got["control_frozen_correlation_distance"] > 0


def test_a_quadratic_is_kept_affordable_or_skipped_visibly(ohmpond, study, rng):
    chip = CIRCUIT | {"units": 100, "inputs": list(range(60)), "grounds": [99]}
    assert study(reservoir=chip | {"input_delay": {"taps": 60}}, task=SHORT)["quadratic_fit_taps"] <= 24
    got = study(reservoir=chip, task=series(ohmpond, rng.normal(size=(800, 60)), rng.normal(size=800)))
    assert got["control_quadratic"] is None
    assert got["control_quadratic_skipped"] == 60 + 60 * 61 / 2
