"""Permanent faults, plasticity and composition, against the healthy parts that they are made from."""

import numpy as np
import pytest
from networks import circuit, delaunay, voltages

INPUTS = np.random.default_rng(0).normal(size=12)


def fan(ohmpond, **keys):
    """Node 0 holds the input and feeds 50 others through weights of 2, so each of those shows one link."""
    w = np.zeros((51, 51))
    w[1:, 0] = 2
    files = {"weights": ohmpond.save("w.npy", w), "input_weights": ohmpond.save("in.npy", np.eye(51)[0])}
    return files | {"activation": "linear"} | keys


def test_esn_links_are_cut_shorted_and_drift_from_their_step(ohmpond):
    x = ohmpond.simulate(fan(ohmpond, faults={"at": 4, "cut_links": 0.2, "shorted_links": 5}), np.ones(7))[
        :, 1:
    ]
    assert (x[1:4] == 2).all()
    assert all(sorted(row) == [0] * 10 + [1] * 5 + [2] * 35 for row in x[4:])
    growth = np.log(ohmpond.simulate(fan(ohmpond, faults={"at": 4, "drift": 0.01}), np.ones(9))[3:, 1:] / 2)
    np.testing.assert_allclose(growth, np.outer(np.arange(6), growth[1]), atol=1e-14)
    assert growth[1].std() == pytest.approx(0.01, rel=0.3)


@pytest.mark.parametrize("propagation", ["discrete", "one_hop"])
def test_esn_nodes_die_and_stick_for_their_neighbours_too(ohmpond, propagation):
    rng = np.random.default_rng(1)
    w, w_in = np.tril(rng.normal(size=(20, 20)), -1), rng.normal(size=20)
    net = {
        "weights": ohmpond.save("w.npy", w),
        "input_weights": ohmpond.save("in.npy", w_in),
        "propagation": propagation,
    }
    x = ohmpond.simulate(net | {"faults": {"at": 5, "dead_nodes": 3, "stuck_nodes": 2}}, INPUTS)
    dead, stuck = (x[5:] == 0).all(axis=0), (x[5:] == x[4]).all(axis=0)
    assert (dead.sum(), stuck.sum()) == (3, 2)
    assert np.array_equal(x[:5], ohmpond.simulate(net, INPUTS)[:5])
    heard = x[5:] if propagation == "one_hop" else x[4:-1] * ~dead
    np.testing.assert_allclose(
        x[5:, ~dead & ~stuck], np.tanh(heard @ w.T + np.outer(INPUTS[5:], w_in))[:, ~dead & ~stuck], atol=1e-13
    )


def test_faults_can_be_kept_to_sensed_or_unsensed_nodes(ohmpond):
    def zeros(**faults):
        return (ohmpond.simulate({"readout_fraction": 0.5, "faults": faults}, INPUTS) == 0).all(axis=0).sum()

    assert (
        zeros(dead_nodes=10, among="sensed"),
        zeros(dead_nodes=10, among="unsensed"),
        zeros(dead_sensors=0.1),
    ) == (10, 0, 5)
    message = ohmpond(
        "simulate", "spec.yaml", "reservoir.faults.dead_nodes=101", "--data", "u.npy", status=2
    ).stderr
    assert "reservoir.faults.dead_nodes: 101 is too many: there are 100" in message


def conductances(ohmpond, chip, edges, inputs):
    v = ohmpond.simulate(chip | {"sense": {"kind": "voltages", "nodes": "all"}}, inputs)
    return ohmpond.simulate(chip | {"sense": "currents"}, inputs) / (
        v[:, edges[:, 0]] - v[:, edges[:, 1]] + 1e-300
    ), v


def test_circuit_faults_change_the_conductances_that_kirchhoff_sees(ohmpond):
    edges, left, right = delaunay(60, np.random.default_rng(2))
    chip = circuit(ohmpond, edges, [left], [right], "resistor")
    g, v = conductances(
        ohmpond, chip | {"faults": {"at": 1, "cut_links": 7, "shorted_links": 4}}, edges, [1.0, 1.0]
    )
    np.testing.assert_allclose(g[0], 1)
    np.testing.assert_allclose(np.sort(g[1]), [0] * 7 + [1] * (len(edges) - 11) + [1000] * 4, rtol=1e-6)
    np.testing.assert_allclose(v[1], voltages(edges, g[1].round(), {left: 1, right: 0}), atol=1e-12)
    g, v = conductances(ohmpond, chip | {"faults": {"dead_nodes": 3}}, edges, [1.0])
    dead = np.setdiff1d(np.flatnonzero(v[0] == 0), [right])
    assert len(dead) == 3
    assert np.array_equal(g[0] == 0, np.isin(edges, dead).any(axis=1))
    _, v = conductances(ohmpond, chip | {"faults": {"stuck_nodes": 1}}, edges, [1.0])
    stuck = np.argsort(v[0])[1]
    grounded = voltages(
        np.vstack([edges, [stuck, right]]), np.r_[np.ones(len(edges)), 1000], {left: 1, right: 0}
    )
    np.testing.assert_allclose(v[0], grounded, atol=1e-12)


def test_conductance_noise_is_fresh_and_log_normal(ohmpond):
    edges, left, right = delaunay(60, np.random.default_rng(2))
    chip = circuit(ohmpond, edges, [left], [right], "resistor") | {
        "conductance_noise": {"sigma": 0.2, "fraction": 0.25}
    }
    noise = np.log(conductances(ohmpond, chip, edges, np.ones(400))[0])
    touched = np.abs(noise) > 1e-6
    assert touched.mean(axis=0) == pytest.approx(0.25, abs=0.09)
    assert noise[touched].std() == pytest.approx(0.2, rel=0.03)


def test_stuck_devices_keep_their_state(ohmpond):
    chip = {
        "kind": "circuit",
        "device": {"kind": "rate_balance", "kp0": 0.1},
        "faults": {"at": 4, "stuck_devices": 20},
    }
    ohmpond.simulate(chip, INPUTS, "--devices", "states.npy")
    states = np.load(ohmpond.folder / "states.npy")
    assert (states[3] != states[2]).all()
    assert (states[4:] == states[3]).all(axis=0).sum() == 20


@pytest.mark.parametrize(("activation", "mean", "deviation"), [("tanh", 0.1, 0.2), ("sigmoid", 0.2, None)])
def test_plasticity_brings_the_outputs_to_their_target_and_then_stops(ohmpond, activation, mean, deviation):
    plasticity = {"rate": 0.001, "steps": 30000, "mean": mean}
    inputs = np.tile(np.random.default_rng(4).normal(size=2000), 17)
    x = ohmpond.simulate(
        {"units": 20, "activation": activation, "plasticity": plasticity, "spectral_radius": 0.1}, inputs
    )
    assert np.median(x[-2000:].mean(axis=0)) == pytest.approx(mean, abs=0.03)
    assert np.median(x[-2000:].std(axis=0)) == pytest.approx(deviation or mean, abs=0.04)
    np.testing.assert_allclose(x[-1000:], x[-3000:-2000], atol=1e-9)


def test_parallel_parts_run_as_they_would_alone(ohmpond):
    edges, left, right = delaunay(20, np.random.default_rng(5))
    parts = {"chip": circuit(ohmpond, edges, [left], [right], "threshold"), "net": fan(ohmpond, leak_rate=0.5)}
    together = ohmpond.simulate({"kind": "composite", "parts": parts}, INPUTS)
    assert np.array_equal(together, np.hstack([ohmpond.simulate(part, INPUTS) for part in parts.values()]))


def test_a_link_is_late_only_if_it_runs_backwards(ohmpond):
    """Each part is one linear node that sums its inputs, so each link shows as one constant factor."""
    node = {"weights": ohmpond.save("w.npy", [[0.0]]), "input_weights": "constant", "activation": "linear"}
    ring = {
        "kind": "composite",
        "parts": {"a": node, "b": node},
        "links": ["input -> a", "a -> b", "b->a"],
        "gain": 0.5,
    }
    a, b = ohmpond.simulate(ring, INPUTS).T
    forward, back = b / a, (a - INPUTS)[1:] / b[:-1]
    for factors in (forward, back):
        np.testing.assert_allclose(factors, factors[0], rtol=1e-9)
        assert 0 < abs(factors[0]) < 0.5 * np.sqrt(3)
    series = ohmpond.simulate(ring | {"links": None, "arrangement": "series", "sense": "last"}, INPUTS)
    np.testing.assert_allclose(series[:, 0], forward[0] * INPUTS)


def test_a_reservoir_of_reservoirs_remembers_what_its_circuits_cannot(ohmpond):
    chips = {
        "kind": "composite",
        "copies": 12,
        "parts": {"chip": {"kind": "circuit", "units": 8, "device": "resistor"}},
    }
    task = {"kind": "memory_capacity", "max_delay": 20}
    assert ohmpond.run({"reservoir": chips, "task": task})["memory_capacity_net"] < 0.05
    assert (
        ohmpond.run({"reservoir": chips | {"arrangement": "recurrent"}, "task": task})["memory_capacity_net"]
        > 5
    )
