"""Adaptive steps on circuits that are stiff, that slide along a jump, or that diverge."""

import json

import numpy as np
import pytest
from networks import circuit
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

ONE, TWO = np.array([[0, 1]]), np.array([[0, 1], [1, 2]])
ALL = {"sense": {"kind": "voltages", "nodes": "all"}}
QUICKLY = {"timeout": 30}


def balanced_conductance(volts):
    up, down = 1e-4 * np.exp(10 * volts), 0.5 * np.exp(-volts)
    return 1e-3 + 0.099 * up / (up + down)


@pytest.mark.parametrize("farads", [None, 1e-12, 1e-3])
def test_a_junction_under_a_current_finds_its_balance(ohmpond, farads):
    """It starts at 50 V, where its rate is 1e213 per second."""
    chip = circuit(ohmpond, ONE, [0], [1], "rate_balance") | ALL | {"drive": {"mode": "current"}, "dt": 1e4}
    amps = [0.05, 0.01, -0.03]
    v = ohmpond.simulate(chip | {"capacitance": {"node": farads}}, amps, **QUICKLY)[:, 0]
    expected = [np.sign(i) * brentq(lambda v, i=i: v * balanced_conductance(v) - abs(i), 0, 5) for i in amps]
    np.testing.assert_allclose(v, expected, rtol=1e-4)


@pytest.mark.parametrize(("dt", "exponent"), [(1e-5, 1), (10, 1), (10, 0.6), (10, 0.1), (1e4, 3)])
def test_a_threshold_device_behind_a_resistor_stops_at_its_threshold(ohmpond, dt, exponent):
    device = {"kind": "vteam", "a_on": exponent}
    chip = circuit(ohmpond, ONE, [0], [1], device) | {"contact_resistance": 200, "dt": dt, "sense": "terminals"}
    amps = ohmpond.simulate(chip, [-0.5, -1.0], **QUICKLY)[:, 0]
    np.testing.assert_allclose(amps, np.array([-0.3, -0.8]) / 400, rtol=1e-3)


@pytest.mark.parametrize("farads", [None, 1e-15, 1e-12])
def test_a_binary_filament_slides_where_it_can_be_neither_open_nor_closed(ohmpond, farads):
    """Open, it has 0.87 V and grows. Closed, it has 6 mV and shrinks. So it stays at its critical length."""
    device = {"kind": "binary_filament", "v_set": 0.1, "v_reset": 0.05}
    chip = circuit(ohmpond, ONE, [0], [1], device) | ALL | {"contact_resistance": 1e6, "dt": 0.2}
    v = ohmpond.simulate(chip | {"capacitance": {"node": farads}}, np.ones(4), "--devices", "l.npy", **QUICKLY)
    np.testing.assert_allclose(np.load(ohmpond.folder / "l.npy"), 0.01, rtol=1e-4)
    np.testing.assert_allclose(v[:, 0] - v[:, 1], 0.05, atol=1e-3)


def test_a_binary_filament_closes_fully_if_it_then_stops_shrinking(ohmpond):
    chip = circuit(ohmpond, ONE, [0], [1], "binary_filament") | {"contact_resistance": 1e6, "dt": 0.2}
    amps = ohmpond.simulate(
        chip | {"sense": "terminals", "capacitance": {"node": 1e-15}}, np.ones(2), **QUICKLY
    )
    np.testing.assert_allclose(amps[:, 0], 1 / (2e6 + 1 / 7.77e-5), rtol=1e-5)


@pytest.mark.parametrize("kind", ["filament", "binary_filament"])
def test_a_filament_opens_on_its_way_through_zero(ohmpond, kind):
    """The second filament grows only while the first is open, and never shrinks."""
    edges, columns = (
        np.array([[0, 1], [0, 1]]),
        {"v_set": [0.01, 0.6], "l_max": [0.015, 1], "l_critical": [0.01, 1]},
    )
    chip = circuit(ohmpond, edges, [0], [1], {"kind": kind, "b": 0}, **columns) | ALL

    def lengths(**steps):
        keys = {"contact_resistance": 1e4, "dt": 1} | steps
        ohmpond.simulate(chip | keys, [1.0] * 9 + [-1.0], "--devices", "l.npy")
        return np.load(ohmpond.folder / "l.npy")[-2:, 1]

    expected = lengths(substeps=30000)
    assert expected[1] < 0 < expected[0]
    np.testing.assert_allclose(lengths(), expected, atol=1e-4)


def test_a_binary_filament_discharges_its_capacitor_from_the_moment_that_it_closes(ohmpond):
    """1 A into 1 F gives v = t and L = t^2 / 2 until it closes. Then v relaxes to 0.5 V at 2 per second."""
    device = {"kind": "binary_filament", "v_set": 0, "v_reset": 0, "l_max": 1e4, "g_off": 1e-12, "g_on": 2}
    for length in [0.6, 0.7, 0.9, 1.1, 1.4, 1.7]:
        chip = circuit(ohmpond, ONE, [0], [1], device | {"l_critical": length}) | ALL
        chip |= {"drive": {"mode": "current"}, "capacitance": {"node": 1}, "dt": 1}
        closed = np.sqrt(2 * length)
        expected = 0.5 + (closed - 0.5) * np.exp(-2 * (2 - closed))
        assert ohmpond.simulate(chip, np.ones(2))[1, 0] == pytest.approx(expected, abs=3e-4)


@pytest.mark.parametrize("kind", ["joglekar", "biolek"])
def test_a_volatile_drift_device_balances_near_its_end(ohmpond, kind):
    """dx/dt = 1e4 I f - x / tau, where 1e4 I tau = 1000."""
    chip = circuit(ohmpond, ONE, [0], [1], {"kind": kind, "tau": 1}) | ALL | {"dt": 1000}
    drive = {"mode": "current", "compliance": 1e4}
    ohmpond.simulate(chip | {"drive": drive}, np.full(20, 0.1), "--devices", "x_end.npy", **QUICKLY)
    gap = 1 / 4000 if kind == "joglekar" else brentq(lambda d: 1000 * d * (2 - d) - (1 - d), 0, 1)
    np.testing.assert_allclose(1 - np.load(ohmpond.folder / "x_end.npy"), gap, rtol=1e-3)


def test_a_fast_junction_keeps_up_with_a_slow_capacitor(ohmpond):
    """The junction is always in balance, so C dv/dt = I - G(v) v."""
    device = {"kind": "rate_balance", "kp0": 1e4, "kd0": 5e7}
    chip = circuit(ohmpond, ONE, [0], [1], device) | ALL | {"capacitance": {"node": 1}, "dt": 10}
    v = ohmpond.simulate(chip | {"drive": {"mode": "current"}}, np.full(6, 0.02), **QUICKLY)[:, 0]
    times = 10.0 * np.arange(1, 7)
    slow = solve_ivp(lambda _, v: 0.02 - balanced_conductance(v) * v, (0, 60), [0], t_eval=times, rtol=1e-9)
    np.testing.assert_allclose(v, slow.y[0], atol=5e-4)


def test_a_slight_capacitor_changes_nothing(ohmpond):
    """The device would reach its limit within the sample if its voltage did not fall as it moves."""
    chip = circuit(ohmpond, ONE, [0], [1], "vteam") | ALL | {"drive": {"mode": "current"}, "dt": 2e-6}
    with_one = ohmpond.simulate(chip | {"capacitance": {"node": 1e-14}}, [-1e-3])
    np.testing.assert_allclose(with_one, ohmpond.simulate(chip, [-1e-3]), atol=2e-4)


def test_an_echo_fades_while_the_source_gives_no_power(ohmpond):
    """Only the second device carries a current, so the voltage is divided by it and the echoer's 1 ohm."""
    chip = circuit(ohmpond, TWO, [0], [2], "threshold") | ALL | {"echo": {"nodes": [1]}}
    v = ohmpond.simulate(
        chip | {"drive": {"mode": "current"}}, [0.3] + [0] * 9, "--devices", "r.npy", **QUICKLY
    )
    ohms = np.load(ohmpond.folder / "r.npy")[1:, 1]
    np.testing.assert_allclose(v[1:, 1], v[:-1, 1] * ohms / (ohms + 1), rtol=1e-12)


def test_echoes_that_diverge_say_so(ohmpond):
    chip = circuit(ohmpond, TWO, [0], [2], "threshold") | {"echo": {"nodes": [1], "gain": -4}}
    spec = ohmpond.write("spec.yaml", {"reservoir": chip, "source": {"kind": "constant", "steps": 5000}})
    assert "echo.gain, -4" in ohmpond("simulate", spec, "-o", "x.npy", status=1, **QUICKLY).stderr


@pytest.mark.parametrize(
    "keys",
    [
        {"device": "rate_balance", "contact_resistance": 50, "dt": 1000},
        {"device": "vteam", "dt": 1e-3, "capacitance": {"edge": 1e-12}, "faults": {"shorted_links": 1}},
        {"device": "binary_filament", "dt": 0.2, "contact_resistance": 1e6, "input_delay": {"taps": 2}},
        {"device": "binary_filament", "dt": 0.2, "contact_resistance": 1e6, "capacitance": {"node": 1e-14}},
    ],
    ids=json.dumps,
)
def test_stiff_members_have_the_same_bits_together_as_alone(ohmpond, keys):
    task = {"kind": "narma", "washout": 10, "train": 12, "test": 4, "controls": False}
    study = {"reservoir": {"kind": "circuit", "units": 6} | keys, "task": task}
    gains = [0.01, -2, 9, -5]
    cells = ohmpond.run(study | {"sweep": {"reservoir.drive.gain": gains}}, "-o", "together")["cells"]
    for gain, cell in zip(gains, cells, strict=True):
        alone = ohmpond.run(study, f"reservoir.drive.gain={gain}", "-o", f"alone{gain}")
        assert (cell["nmse_mean"], cell["energy_mean"]) == (alone["nmse"], alone["energy"])


def test_adaptive_steps_add_no_noise_that_a_readout_can_see(ohmpond):
    """This readout lives on the ninth digit of its states, so it needs them to be smooth in the input."""
    device = {"kind": "rate_balance", "kp0": 0.5, "kd0": 0.5, "eta_p": 1, "eta_d": 1}
    chip = {"kind": "circuit", "units": 150, "device": device, "input_delay": {"taps": 10, "stride": 2}}
    task = {"kind": "mackey_glass", "washout": 300, "train": 1500, "test": 300, "controls": False}
    study = {"seed": 4, "reservoir": chip | {"drive": {"gain": 0.5, "offset": 2}}, "task": task}
    even = ohmpond.run(study, "reservoir.substeps=8", "-o", "even")["nmse"]
    assert ohmpond.run(study)["nmse"] < 1.5 * even
