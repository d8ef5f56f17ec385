"""The controls beside a circuit's score."""

from itertools import combinations_with_replacement

import numpy as np
from oracles import delayed, nmse, predict
from pytest import approx

CIRCUIT = {"kind": "circuit", "units": 30, "substeps": 2}
SHORT = {"kind": "narma", "washout": 20, "train": 200, "test": 100}


def test_fits_on_the_delayed_inputs(ohmpond, study, rng):
    inputs = rng.normal(size=(500, 2))
    inputs = (inputs - inputs[20:320].mean(axis=0)) / inputs[20:320].std(axis=0)
    taps = np.column_stack([delayed(column, [0, 2, 4]) for column in inputs.T])
    y = taps[:, 1] + taps[:, 2] * taps[:, 3] + rng.normal(0, 0.5, 500)
    task = {
        "kind": "series",
        "file": ohmpond.save("d.npy", np.column_stack([inputs, y])),
        "column": [1, 2],
        "target": 3,
    }
    reservoir = CIRCUIT | {"units": 100, "input_delay": {"taps": 3, "stride": 2}}
    got = study(reservoir=reservoir, task=task | {"washout": 20, "train": 300}, readout="pinv")
    products = np.column_stack([taps, *(a * b for a, b in combinations_with_replacement(taps.T, 2))])
    assert got["control_linear"] == approx(nmse(*predict(taps, y, 20, 300)))
    assert got["control_quadratic"] == approx(nmse(*predict(products, y, 20, 300)))


def test_frozen_devices_make_a_linear_circuit(study):
    got = study(reservoir=CIRCUIT | {"input_delay": {"taps": 3}}, task=SHORT, readout="pinv")
    assert got["control_frozen"] == approx(got["control_linear"], rel=1e-6)
    assert got["control_frozen"] != approx(got["nmse"], rel=1e-3)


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


def test_a_huge_quadratic_is_skipped_visibly(study):
    got = study(
        reservoir=CIRCUIT
        | {"units": 100, "input_delay": {"taps": 60}, "inputs": list(range(60)), "grounds": [99]},
        task=SHORT,
    )
    assert got["control_quadratic"] is None
    assert got["control_quadratic_skipped"] == 60 + 60 * 61 / 2
