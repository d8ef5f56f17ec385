"""Capacitors, echoers, contacts, delays, sensing, generated networks and energy."""

import json

import numpy as np
import pytest
from networks import circuit, delaunay, laplacian, voltages
from scipy.linalg import expm

ALL = {"sense": {"kind": "voltages", "nodes": "all"}}


def energy(ohmpond):
    return json.loads(ohmpond("simulate", "spec.yaml", "--data", "u.npy", "-o", "x.npy", "--json").stdout)[
        "energy"
    ]


@pytest.mark.parametrize(("node", "edge"), [(1, 0), (1e-4, 0), (30, 0), (0.3, 0.5), (0, 1)])
def test_a_capacitive_network_matches_the_matrix_exponential(ohmpond, isa, node, edge):
    rng = np.random.default_rng(0)
    edges, left, right = delaunay(150, rng)
    g, c = rng.uniform(0.2, 2, (2, len(edges))) * [[1], [edge]]
    free = np.setdiff1d(range(150), [left, right])
    big_g, big_c = laplacian(edges, g), laplacian(edges, c) + node * np.eye(150)
    inner_g, inner_c = big_g[np.ix_(free, free)], big_c[np.ix_(free, free)]
    decay = expm(-0.7 * np.linalg.solve(inner_c, inner_g))
    steady, kick = -np.linalg.solve(inner_g, big_g[free, left]), -np.linalg.solve(inner_c, big_c[free, left])
    inputs, v, expected = rng.uniform(-1, 1, 8), np.zeros(148), []
    for u, jump in zip(inputs, np.diff(inputs, prepend=0), strict=True):
        expected.append(v := steady * u + decay @ (v + kick * jump - steady * u))
    columns = {"capacitance": c} if edge else {}
    chip = circuit(ohmpond, edges, [left], [right], "resistor", conductance=g, **columns)
    chip |= {"dt": 0.7, "capacitance": {"node": node or None}}
    assert np.abs(ohmpond.simulate(chip, inputs, env=isa) - expected).max() < 3e-4


def test_a_charged_capacitor_between_tunnel_gaps_keeps_the_voltages_exact(ohmpond):
    """Nodes 1 and 2 are one island, joined to the terminals by 1e-60 and 3e-60 S."""
    edges = np.array([[0, 1], [1, 2], [2, 3], [0, 4], [4, 3]])
    chip = circuit(
        ohmpond,
        edges,
        [0],
        [3],
        "resistor",
        conductance=[1e-60, 1e-60, 3e-60, 1, 1],
        capacitance=[0, 1e-50, 0, 1, 0],
    )
    v = ohmpond.simulate(chip | {"dt": 1e10}, [1.0, 1.0])
    across = 3 / 7 * (1 - np.exp(-1.75 * np.array([1, 2])))
    np.testing.assert_allclose(v[:, :2], np.c_[(1 + 3 * across) / 4, (1 - across) / 4], atol=1e-4)


def test_echoers_contacts_and_floating_sources(ohmpond):
    rng = np.random.default_rng(1)
    edges, _, _ = delaunay(40, rng)
    g, inputs = rng.uniform(0.2, 1, len(edges)), rng.normal(size=(12, 2)) * (rng.random((12, 2)) < 0.6)
    outer = np.array([[40, 0], [41, 1], [42, 2], [43, 7], [44, 9]])
    v, expected, powers = np.zeros(45), [], []
    for u in inputs:
        fixed = {40 + k: u[k] + 0.5 for k in range(2) if u[k]} | {42: 0, 43: -0.8 * v[7], 44: -0.8 * v[9]}
        v = voltages(np.vstack([edges, outer]), np.r_[g, 4, 4, 4, 2, 2], fixed)
        expected.append(v[:40])
        powers.append(4 * v[40:42] @ (v[40:42] - v[:2]))
    chip = circuit(ohmpond, edges, [0, 1], [2], "resistor", conductance=g) | ALL
    chip |= {"contact_resistance": 0.25, "echo": {"nodes": [7, 9], "resistance": 0.5, "gain": -0.8}, "dt": 3}
    chip |= {"drive": {"offset": 0.5, "floats_at_zero": True}}
    np.testing.assert_allclose(ohmpond.simulate(chip, inputs), expected, atol=1e-12)
    assert energy(ohmpond) == pytest.approx(3 * np.mean(powers), rel=1e-10)


def test_energy_is_the_integral_of_power(ohmpond):
    memristor = circuit(
        ohmpond, np.array([[0, 1]]), [0], [1], {"kind": "threshold", "alpha": 2, "beta": 2, "r_initial": 1}
    )
    ohmpond.simulate(memristor | ALL | {"dt": 1}, [2.0, 2.0])
    assert energy(ohmpond) == pytest.approx(np.log(9) / 2, rel=0.01)  # R = 1 + 4t under 2 V
    rc = circuit(ohmpond, np.array([[0, 1], [0, 2]]), [0], [2], "resistor", conductance=[1, 0])
    ohmpond.simulate(rc | {"dt": 50, "capacitance": {"node": 3}}, [2.0])
    assert energy(ohmpond) == pytest.approx(3 * 2**2, rel=1e-3)


def test_input_delay_is_the_same_as_giving_the_past_inputs(ohmpond):
    inputs = np.random.default_rng(2).normal(size=(20, 2))
    past = np.hstack([np.vstack([np.zeros((lag, 2)), inputs[: 20 - lag]]) for lag in (0, 3, 6)])
    for reservoir in [{"kind": "esn"}, {"kind": "circuit"}]:
        delayed = ohmpond.simulate(reservoir | {"input_delay": {"taps": 3, "stride": 3}}, inputs)
        assert np.array_equal(delayed, ohmpond.simulate(reservoir, past))


def test_sensing_adds_noise_and_rounds_without_touching_the_state(ohmpond):
    inputs = np.random.default_rng(3).normal(size=200)
    clean = ohmpond.simulate({}, inputs)
    assert (ohmpond.simulate({"sensing": {"noise": 0.1}}, inputs) - clean).std() == pytest.approx(0.1, rel=0.02)
    levels = np.linspace(-0.5, 0.9, 8)
    rounded = ohmpond.simulate({"sensing": {"bits": 3, "range": [-0.5, 0.9]}}, inputs)
    np.testing.assert_allclose(rounded, levels[np.abs(clean[..., None] - levels).argmin(axis=-1)], atol=1e-15)


@pytest.mark.parametrize(
    ("reservoir", "bounded"),
    [
        ({"activation": "tanh"}, True),
        ({"activation": "sigmoid"}, True),
        ({"activation": "linear"}, False),
        ({"kind": "nvar"}, False),
        ({"kind": "circuit", "units": 10}, False),
        ({"kind": "composite", "parts": {"a": {"kind": "nvar"}, "b": {}}}, False),
        ({"kind": "composite", "parts": {"a": {"kind": "nvar"}, "b": {}}, "sense": "last"}, True),
    ],
    ids=json.dumps,
)
def test_only_bounded_states_are_rounded_without_a_range(ohmpond, reservoir, bounded):
    clean = ohmpond.simulate(reservoir, [5.0, -5.0])
    rounded = reservoir | {"sensing": {"bits": 16}}
    if bounded:
        np.testing.assert_allclose(ohmpond.simulate(rounded, [5.0, -5.0]), clean, atol=2**-15)
    else:
        spec = ohmpond.write("spec.yaml", {"reservoir": rounded})
        assert "sensing.range" in ohmpond("simulate", spec, "--data", "u.npy", status=2).stderr


def test_nanowires_cross_as_often_as_geometry_says(ohmpond):
    """Sticks of length L in an area A cross with probability 2 L^2 / (pi A), but for losses at the edges."""
    board = {
        "kind": "circuit",
        "network": {"kind": "nanowire", "length_deviation": 0, "side": 2000},
        "units": 30000,
    }
    v = ohmpond.simulate(board | {"device": "resistor"} | ALL, [1.0], "--network", "net.csv")[0]
    net = ohmpond.read_columns("net.csv")
    wires = net[np.maximum(net["from"], net["to"]) < 30000]
    dx, dy = np.abs(wires["from_x"] - wires["to_x"]), np.abs(wires["from_y"] - wires["to_y"])
    assert (1 / (1 - dx / 2000) / (1 - dy / 2000)).sum() == pytest.approx(
        30000**2 * 40**2 / (np.pi * 2000**2), rel=0.01
    )
    assert np.hypot(dx, dy).max() < 40
    assert len({frozenset(pair) for pair in zip(net["from"], net["to"], strict=True)}) == len(net)
    assert v[-2:].tolist() == [1, 0]
    assert len(net) - len(wires) == pytest.approx(2 * 30000 * 40 / (np.pi * 2000), rel=0.15)


def test_a_grid_has_the_resistance_of_its_rows_in_parallel(ohmpond):
    grid = {"kind": "circuit", "network": {"kind": "grid", "rows": 3, "columns": 5}, "device": "resistor"}
    currents = ohmpond.simulate(
        grid | {"inputs": [0, 5, 10], "grounds": [4, 9, 14], "sense": "terminals"}, [[1.0] * 3]
    )
    np.testing.assert_allclose(currents[0], [0.25] * 3 + [-0.25] * 3)


def test_a_linear_circuit_stays_linear_under_default_stepping(ohmpond):
    chip = {"kind": "circuit", "units": 30, "device": "resistor", "capacitance": {"node": 0.1}}
    a, b = np.random.default_rng(7).normal(size=(2, 15))
    np.testing.assert_allclose(
        ohmpond.simulate(chip, a) + ohmpond.simulate(chip, b), ohmpond.simulate(chip, a + b), atol=1e-12
    )
