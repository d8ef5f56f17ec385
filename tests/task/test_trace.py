import numpy as np
import pytest
from oracles import nmse
from pytest import approx


@pytest.fixture
def divider(ohmpond):
    """Three equal resistors in a row, whose inner nodes read 2/3 and 1/3 of the input."""
    edges = ohmpond.write("edges.csv", "from,to\n0,1\n1,2\n2,3\n")
    return {
        "kind": "circuit",
        "network": {"kind": "edges", "file": edges},
        "device": "resistor",
        "inputs": [0],
        "grounds": [3],
    }


@pytest.mark.parametrize(
    ("validation", "train", "test"), [(0, (10, 110), (110, 200)), (30, (10, 80), (80, 110))]
)
def test_the_error_is_in_real_units_on_each_stretch(ohmpond, study, divider, rng, validation, train, test):
    u = rng.uniform(2, 5, 200)
    sensed = np.column_stack([u / 3, 2 * u / 3])
    measured = 1.1 * sensed + rng.normal(0, 0.1, (200, 2))
    task = {
        "kind": "trace",
        "file": ohmpond.write_columns("d.csv", low=measured[:, 0], high=measured[:, 1], u=u),
    }
    task |= {"input": "u", "measured": ["low", "high"], "sensed": [2, 1], "washout": 10, "train": 100}
    got = study(reservoir=divider, task=task | {"validation": validation})
    train, test = slice(*train), slice(*test)
    assert got["trace_nmse"] == approx(nmse(sensed[test], measured[test]).mean())
    assert got["trace_nmse_train"] == approx(nmse(sensed[train], measured[train]).mean())
    assert got["trace_rmse"] == approx(np.sqrt(np.mean((sensed - measured)[test] ** 2)))


def test_the_true_constant_matches_best(ohmpond, study, divider):
    chip = divider | {"device": {"kind": "threshold", "beta": 4}, "sense": "currents"}
    u = np.sin(np.arange(150) / 8)
    file = ohmpond.save("d.npy", np.column_stack([u, ohmpond.simulate(chip, u)[:, 0]]))
    got = study(
        reservoir=chip,
        task={"kind": "trace", "file": file, "sensed": 1},
        sweep={"reservoir.device.beta": [2, 4, 8]},
    )
    errors = [cell["trace_nmse_mean"] for cell in got["cells"]]
    assert errors[1] == 0
    assert min(errors[0], errors[2]) > 1e-4


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "task.measured: 1 columns are measured, but the reservoir senses 2"),
        ({"sensed": 3}, "task.sensed: there is no state 3"),
    ],
)
def test_columns_must_pair_with_states(ohmpond, refusal, divider, rng, keys, words):
    file = ohmpond.save("d.npy", rng.normal(size=(50, 2)))
    assert words in refusal(reservoir=divider, task={"kind": "trace", "file": file, **keys})
