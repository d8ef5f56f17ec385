"""Each device against its own equation: by SciPy if it is deterministic, and by its rates if it is random."""

import numpy as np
import pytest
from networks import circuit
from scipy import constants
from scipy.integrate import solve_ivp
from scipy.special import expit


def drift(window, tau=np.inf):
    def g(x):
        return 1 / (100 * x + 16e3 * (1 - x))

    return g, lambda x, v: 1e-14 * 100 / 1e-16 * v * g(x) * window(x, v) - x / tau


def simmons(x):
    gap = 5e-9 * max(1 - abs(x) / 0.01, 1e-30)
    momentum = np.sqrt(2 * constants.m_e * 0.81 * constants.e)
    per_area = (
        1.5
        * momentum
        / gap
        * (constants.e / constants.h) ** 2
        * np.exp(-4 * np.pi * gap * momentum / constants.h)
    )
    return 7.77e-8 + 1 / (1 / 7.77e-5 + 1 / (0.17e-18 * per_area))


def filament(x, v):
    return max(abs(v) - 0.01, 0) * np.sign(v) - 10 * max(0.005 - abs(v), 0) * np.clip(x / 1e-6, -1, 1)


def vteam(_, v):
    return (5e-4 * max(v / 0.02 - 1, 0) - 10 * max(v / -0.2 - 1, 0) ** 3) / 3e-9


# The device, its conductance and rate, its (first, least, greatest) state, the drive's amplitude, and dt.
LAWS = {
    "joglekar": ({}, *drift(lambda x, v: 1 - (2 * x - 1) ** 2), (0.5, 0, 1), 0.3, 0.12),
    "joglekar, p = 3, volatile": (
        {"p": 3, "tau": 2},
        *drift(lambda x, v: 1 - (2 * x - 1) ** 6, 2),
        (0.5, 0, 1),
        0.5,
        0.2,
    ),
    "biolek": ({}, *drift(lambda x, v: 1 - (x - (v < 0)) ** 2), (0.5, 0, 1), 2, 0.2),
    "biolek, p = 2, volatile": (
        {"p": 2, "tau": 1},
        *drift(lambda x, v: 1 - (x - (v < 0)) ** 4, 1),
        (0.5, 0, 1),
        2,
        0.2,
    ),
    "rate_balance": (
        {},
        lambda x: 1e-3 * (1 - x) + 0.1 * x,
        lambda x, v: 1e-4 * np.exp(10 * abs(v)) * (1 - x) - 0.5 * np.exp(-abs(v)) * x,
        (0, 0, 1),
        1.6,
        1,
    ),
    "filament": ({}, simmons, filament, (0, -0.015, 0.015), 0.05, 0.2),
    "vteam": ({}, lambda x: 1 / (50 + 950 * x), vteam, (0.5, 0, 1), 0.26, 1e-7),
    "reinforced": ({"depth": 2}, np.exp, lambda x, v: abs(v) - 1, (0, -2, 0), 2, 0.5),
}


def alone(ohmpond, device, copies=1):
    return circuit(ohmpond, np.tile([0, 1], (copies, 1)), [0], [1], device) | {"sense": "terminals"}


def device_states(ohmpond, chip, inputs):
    currents = ohmpond.simulate(chip, inputs, "--devices", "states.npy")[:, 0]
    return np.load(ohmpond.folder / "states.npy"), currents


@pytest.mark.parametrize("name", LAWS)
def test_a_device_behind_a_resistor_follows_its_equation(ohmpond, name):
    keys, g, rate, (x, low, high), amplitude, dt = LAWS[name]
    resistance = 0.1 / g((x + high) / 2) if name != "filament" else 2000
    inputs = amplitude * np.sin(np.arange(1, 41) * 0.3) * (np.arange(40) % 10 != 7)

    def bounded_rate(_, y, u):
        state = np.clip(y[0], low, high)
        free = rate(state, u / (1 + resistance * g(state)))
        return [0 if (state <= low and free < 0) or (state >= high and free > 0) else free]

    expected = []
    for u in inputs:
        solved = solve_ivp(
            bounded_rate,
            (0, dt),
            [x],
            "RK23",
            args=(u,),
            rtol=1e-8,
            atol=1e-30 if "joglekar" in name else 1e-8 * (high - low),
        )
        expected.append(x := np.clip(solved.y[0, -1], low, high))
    chip = alone(ohmpond, {"kind": name.split(",")[0]} | keys) | {
        "dt": dt,
        "contact_resistance": resistance / 2,
    }
    states, currents = device_states(ohmpond, chip, inputs)
    assert np.ptp(expected) > 0.1 * (high - low)
    assert np.abs(states[:, 0] - expected).max() < 1e-3 * (high - low)
    np.testing.assert_allclose(
        currents, [u / (resistance + 1 / g(s)) for u, s in zip(inputs, states[:, 0], strict=True)], rtol=1e-5
    )


def test_a_binary_filament_switches_at_its_critical_length(ohmpond):
    inputs = np.r_[np.full(8, -0.05), np.full(10, 0.001)]
    states, currents = device_states(ohmpond, alone(ohmpond, "binary_filament") | {"dt": 0.06}, inputs)
    expected = -np.r_[
        np.minimum(0.0024 * np.arange(1, 9), 0.015), np.maximum(0.015 - 0.0024 * np.arange(1, 11), 0)
    ]
    np.testing.assert_allclose(states[:, 0], expected, atol=1e-15)
    np.testing.assert_allclose(currents / inputs, np.where(expected <= -0.01, 7.77e-5, 7.77e-8))


def test_joglekar_returns_from_near_its_end(ohmpond):
    """Its state depends on the flux alone, so equal and opposite drive must undo itself."""
    states, _ = device_states(ohmpond, alone(ohmpond, "joglekar") | {"dt": 0.01}, np.repeat([1.0, -1.0], 320))
    assert states[319, 0] == 1  # to within rounding
    assert states[-1, 0] == pytest.approx(0.5, abs=2e-3)


@pytest.mark.parametrize(("switches", "volts"), [(10, 0.17), (400, 0.2), (10000, 0.19), (10000, -0.25)])
def test_metastable_switches_have_their_binomial_mean_and_variance(ohmpond, switches, volts):
    chip = alone(ohmpond, {"kind": "metastable", "switches": switches}, 4000) | {"dt": 3.2e-5}
    states, currents = device_states(ohmpond, chip, np.full(10, volts))
    on, off = 0.1 * expit((volts - 0.17) / 0.0257), 0.1 * (1 - expit((volts + 0.22) / 0.0257))
    left = (1 - on - off) ** np.arange(1, 11)
    from_off = on / (on + off) * (1 - left)
    from_on = from_off + left
    variance = (from_off * (1 - from_off) + from_on * (1 - from_on)) / (2 * switches)
    assert (np.abs(states.mean(axis=1) - (from_off + from_on) / 2) < 4.5 * np.sqrt(variance / 4000)).all()
    np.testing.assert_allclose(states.var(axis=1), variance, rtol=0.1)
    np.testing.assert_allclose(currents, volts * (9.1e-4 + (8.7e-3 - 9.1e-4) * states).sum(axis=1))


def test_a_memristor_loop_is_pinched_and_a_neuron_loop_is_not(ohmpond):
    def outputs_at_zero_input(reservoir):
        ohmpond.write(
            "spec.yaml", {"reservoir": reservoir, "source": {"kind": "sine", "period": 40, "steps": 81}}
        )
        ohmpond("simulate", "spec.yaml", "-o", "x.npy", "--figures", "figures")
        y = np.load(ohmpond.folder / "x.npy")[:, 0]
        assert abs(y[45] - y[55]) > 0.02 * np.abs(y).max()  # one input, two outputs: a loop
        return y[20::20]

    assert not outputs_at_zero_input(alone(ohmpond, "threshold") | {"dt": 0.03}).any()
    assert "Current (A)" in (ohmpond.folder / "figures" / "iv.svg").read_text()
    neuron = {"units": 1, "weights": "constant", "input_weights": "constant", "bias_scaling": 0}
    assert np.abs(outputs_at_zero_input(neuron)).min() > 0.1
