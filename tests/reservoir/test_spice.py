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


def devices(siemens, volts, seconds):
    """The same devices, whatever the units."""
    drift = {"r_on": 0.1 / siemens, "r_off": 3 / siemens, "mobility": 4e-15 / volts / seconds}
    rate, length = 1 / siemens / volts / seconds, volts * seconds
    return {
        "threshold": {"kind": "threshold", "alpha": rate, "beta": 10 * rate, "v_threshold": 0.02 * volts}
        | {"r_min": 1 / siemens, "r_max": 10 / siemens},
        "joglekar": {"kind": "joglekar", "p": 5} | drift,
        "volatile": {"kind": "joglekar", "tau": 2 * seconds, "x_initial": 1} | drift,
        "biolek": {"kind": "biolek", "p": 2, "tau": 3 * seconds} | drift,
        "filament": {"kind": "filament", "v_set": 0.1 * volts, "v_reset": 0.05 * volts, "widest_gap": 0.5}
        | {"l_critical": 0.1 * length, "l_max": 0.15 * length}
        | {"g_off": 0.01 * siemens, "g_on": siemens, "area": 2000 * siemens},
    }


def drives(siemens, volts, seconds):
    voltage = {"drive": {"gain": volts}}
    limited = {"drive": {"gain": volts, "compliance": 0.1 * volts * siemens}}
    current = {"drive": {"mode": "current", "gain": 0.2 * volts * siemens, "compliance": 1.5 * volts}}
    farads = siemens * seconds
    return {
        "voltage": voltage,
        "limited": limited,
        "current": current,
        "limited into a capacitor": limited | {"capacitance": {"node": 0.03 * farads}},
        "current into a capacitor": current | {"capacitance": {"node": 0.03 * farads}},
        "stray capacitors": voltage | {"capacitance": {"node": 1e-7 * farads}},
    }


@pytest.mark.parametrize("units", [(1e-13, 1e-3, 1e4), (1e3, 1e3, 1e-9)], ids=["small", "large"])
@pytest.mark.parametrize(
    ("device", "drive"),
    [
        ("threshold", "current"),
        ("threshold", "limited into a capacitor"),
        ("threshold", "current into a capacitor"),
        ("joglekar", "voltage"),
        ("volatile", "limited"),
        ("biolek", "stray capacitors"),
        ("filament", "limited"),
    ],
)
def test_ngspice_agrees_at_any_scale(ohmpond, device, drive, units):
    chip = {"kind": "circuit", "network": {"kind": "grid", "rows": 2, "columns": 3}, "dt": 0.3 * units[2]}
    chip |= {"device": devices(*units)[device], "sense": {"kind": "voltages", "nodes": "all"}}
    ours = ohmpond.simulate(chip | drives(*units)[drive], 2 * np.sin(0.7 * np.arange(1, 13)))
    assert np.abs(ngspice(ohmpond) - ours).max() < 1e-3 * np.abs(ours).max()


def test_an_exported_joglekar_device_returns_from_its_end(ohmpond):
    """Its state depends on the net charge alone, so with none it is back at 8,050 ohms."""
    chip = {
        "kind": "circuit",
        "network": {"kind": "grid", "rows": 1, "columns": 2},
        "drive": {"mode": "current"},
    }
    chip |= {"device": {"kind": "joglekar", "p": 10}, "sense": {"kind": "voltages", "nodes": [0]}}
    ohmpond.simulate(chip, [1e-4] * 20 + [-1e-4] * 20)
    assert ngspice(ohmpond)[-1, 0] == pytest.approx(-0.805, rel=1e-2)


def test_ngspice_accepts_islands_and_loops(ohmpond):
    ohmpond.write("edges.csv", "from,to,conductance\n0,1,1\n1,2,3\n1,1,1\n4,5,1\n")
    chip = {"kind": "circuit", "network": {"kind": "edges", "file": "edges.csv"}, "device": "resistor"}
    ohmpond.simulate(chip | {"inputs": [0], "grounds": [2]}, [1.0, -2.0])
    np.testing.assert_allclose(ngspice(ohmpond), [[0.25, 0, 0, 0], [-0.5, 0, 0, 0]], atol=1e-6)


@pytest.mark.parametrize("extra", [{}, {"capacitance": {"edge": 0.1}}], ids=["alone", "with capacitors"])
def test_ngspice_accepts_a_node_behind_open_circuits(ohmpond, extra):
    ohmpond.write("edges.csv", "from,to,conductance\n0,1,1\n1,2,3\n1,3,0\n3,2,0\n")
    chip = {"kind": "circuit", "network": {"kind": "edges", "file": "edges.csv"}, "device": "resistor"}
    ours = ohmpond.simulate(chip | {"inputs": [0], "grounds": [2]} | extra, [1.0, -2.0])
    np.testing.assert_allclose(ngspice(ohmpond), ours, atol=1e-3)
