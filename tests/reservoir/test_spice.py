"""Exported netlists, run by ngspice."""

import json
import subprocess

import numpy as np
import pytest


def ngspice(ohmpond):
    ohmpond("export", "spice", "spec.yaml", "--data", "u.npy", "-o", "chip.cir")
    done = subprocess.run(
        ["ngspice", "-b", "chip.cir"], cwd=ohmpond.folder, capture_output=True, text=True, check=True
    )
    rows = np.array(
        [line.split()[1:] for line in done.stdout.splitlines() if line[:1].isdigit() and "\t" in line], float
    )
    return rows[rows[:, 0] > 0, 1:]


@pytest.mark.parametrize(
    ("extra", "channels"),
    [
        ({}, 1),
        ({"dt": 2}, 1),
        (
            {"device": {"kind": "threshold", "polarity": "unsigned", "variation": {"keys": ["beta", "r_max"]}}},
            2,
        ),
        ({"drive": {"mode": "current", "gain": 0.3, "compliance": 1.5}}, 2),
        ({"drive": {"offset": 0.2, "compliance": 0.2}}, 1),
        ({"capacitance": {"node": 0.02}, "contact_resistance": 0.5}, 1),
        ({"capacitance": {"edge": 0.05, "node": 0.002}, "input_delay": {"taps": 2, "stride": 2}}, 1),
        ({"device": "rate_balance", "drive": {"gain": 2}, "dt": 1}, 1),
        ({"device": {"kind": "biolek", "tau": 3}}, 1),
        ({"device": "joglekar"}, 1),
        ({"device": "vteam", "drive": {"gain": 0.15}, "dt": 1e-6}, 1),
    ],
    ids=lambda value: json.dumps(value),
)
def test_ngspice_agrees_on_a_memristor_network(ohmpond, extra, channels):
    inputs = 2 * np.sin(np.outer(np.arange(1, 31), [0.5, 0.8])[:, :channels])
    chip = {"kind": "circuit", "units": 30, "dt": 0.2} | extra
    frozen = ohmpond.simulate(chip | {"dt": 1e-12}, inputs)
    ours = ohmpond.simulate(chip, inputs, "--network", "net.csv")
    assert len(ohmpond.read_columns("net.csv")) >= 50
    assert np.abs(ours - frozen).max() > 0.01 * np.abs(ours).max()
    assert np.abs(ngspice(ohmpond) - ours).max() < 1e-3 * np.abs(ours).max()


def test_ngspice_accepts_islands_and_loops(ohmpond):
    ohmpond.write("edges.csv", "from,to,conductance\n0,1,1\n1,2,3\n1,1,1\n4,5,1\n")
    chip = {"kind": "circuit", "network": {"kind": "edges", "file": "edges.csv"}, "device": "resistor"}
    ohmpond.simulate(chip | {"inputs": [0], "grounds": [2]}, [1.0, -2.0])
    np.testing.assert_allclose(ngspice(ohmpond), [[0.25, 0, 0, 0], [-0.5, 0, 0, 0]], atol=1e-6)
