"""Measures, on networks whose answers are known."""

import numpy as np
import pytest
from oracles import delayed
from pytest import approx


@pytest.fixture
def linear(ohmpond):
    def network(weights, input_weights):
        files = {
            "weights": ohmpond.save("w.npy", weights),
            "input_weights": ohmpond.save("i.npy", input_weights),
        }
        return files | {"activation": "linear"}

    return network


@pytest.fixture
def delay_line(linear):
    """Node k holds u(t - k)."""
    return lambda n: linear(np.eye(n, k=-1), np.eye(n, 1))


def test_a_linear_cycle_has_its_exact_memory_capacity(study, linear):
    cycle = linear(0.9 * np.roll(np.eye(20), 1, axis=0), np.eye(20, 1))
    task = {"kind": "memory_capacity", "max_delay": 100, "train": 100_000, "test": 100_000}
    assert study(reservoir=cycle, task=task, readout="pinv")["memory_capacity_net"] == approx(
        19.01478, abs=0.01
    )


def test_memory_by_delay_and_its_chance_level(study, delay_line):
    got = study(
        reservoir=delay_line(6), task={"kind": "memory_capacity", "min_delay": 0, "test": 200}, repeats=20
    )
    assert got["profiles"]["memory"]["mean"][:8] == approx([1] * 6 + [0] * 2, abs=0.02)
    assert got["memory_capacity"] == approx(6 + 195 / 199, abs=0.1)
    assert got["memory_capacity_net"] == approx(6, abs=0.1)


def test_memory_is_followed_until_it_runs_out(study, delay_line):
    task = {"kind": "memory_capacity", "train": 1000, "test": 1000}
    got = study(reservoir=delay_line(251), task=task)
    assert [got["memory_capacity_net"], got["late_memory"]] == approx([250, 0], abs=0.1)
    cut = study(reservoir=delay_line(251), task=task | {"max_delay": 200})
    assert [cut["memory_capacity_net"], cut["late_memory"]] == approx([200, 50], abs=1e-3)


def test_memory_is_followed_across_the_gaps_of_a_delay_line(study):
    taps = {"kind": "nvar", "delays": 1, "degree": 1, "input_delay": {"taps": 3, "stride": 300}}
    assert study(reservoir=taps, task="memory_capacity")["memory_capacity_net"] == approx(2, abs=0.1)


def test_each_member_of_a_batch_is_followed_as_far_as_it_needs(study):
    ring = {"units": 30, "topology": "cycle", "activation": "linear", "bias_scaling": 0}
    spec = {"task": {"kind": "memory_capacity", "initial_max_delay": 10}, "readout": {"ridge": 1e-6}}
    radii = [0.1, 0.5, 0.8, 0.9, 0.95]
    cells = study(reservoir=ring, sweep={"reservoir.spectral_radius": radii}, **spec)["cells"]
    for cell, radius in zip(cells, radii, strict=True):
        alone = study(reservoir=ring | {"spectral_radius": radius}, **spec)
        assert cell["memory_capacity_mean"] == alone["memory_capacity"]
    assert cells[3]["memory_capacity_net_mean"] == approx(29, abs=0.3)


def test_a_recording_is_followed_as_far_as_its_rows_allow(ohmpond, study, rng):
    u = rng.uniform(-1, 1, 900)
    file = ohmpond.save("r.npy", delayed(u, [0, *range(1, 41)]))
    task = {"kind": "memory_capacity", "initial_max_delay": 10}
    got = study(
        reservoir={"kind": "recorded", "file": file, "input": 1, "states": list(range(2, 42))},
        readout="pinv",
        task=task,
    )
    assert got["memory_capacity_net"] == approx(40, abs=0.3)  # chance gives 0.25 on so few rows


@pytest.mark.parametrize(
    "task", ["memory_capacity", {"kind": "ipc", "max_delays": [4, 4]}, "narma", "waveform"], ids=str
)
def test_no_score_of_a_recording_depends_on_the_unit_of_its_input(ohmpond, study, rng, task):
    u = np.sin(np.arange(1000) / 7) if task == "waveform" else rng.uniform(-1, 1, 1000)
    states = np.tanh(delayed(u, range(4)) + 0.5)

    def scores(unit):
        file = ohmpond.save("r.npy", np.column_stack([unit * u, states]))
        got = study(reservoir={"kind": "recorded", "file": file, "input": 1, "states": [2, 3, 4, 5]}, task=task)
        assert got["succeeded"] == 1
        return {name: value for name, value in got.items() if isinstance(value, float)}

    assert scores(1e-12) == approx(scores(1), abs=1e-6)
    assert scores(1e12) == approx(scores(1), abs=1e-6)


def test_processing_capacity_is_followed_in_each_degree(study):
    """Products of up to two of 12 samples hold 12 terms of degree 1 and 78 of degree 2."""
    task = {"kind": "ipc", "initial_max_delays": [3, 5], "train": 1000, "test": 1000}
    got = study(reservoir={"kind": "nvar", "delays": 12}, task=task)
    assert [got["ipc_degree_1"], got["ipc_degree_2"], got["ipc_late_2"]] == approx([12, 78, 0], abs=1e-3)


@pytest.mark.parametrize("radius", [0.5, 0.95])
def test_the_lyapunov_exponent_of_a_linear_network(study, radius):
    reservoir = {"units": 30, "activation": "linear", "spectral_radius": radius}
    got = study(reservoir=reservoir, task={"kind": "stability"})
    assert got["lyapunov_exponent"] == approx(np.log(radius), abs=2e-3)
    assert got["echo_state"] == 1


def test_a_chaotic_network_has_no_echo_states(study):
    got = study(reservoir={"spectral_radius": 4}, task={"kind": "stability", "input_range": [0, 0]})
    assert got["lyapunov_exponent"] > 0
    assert got["echo_state"] == 0


def test_a_linear_network_has_only_linear_capacity(study, delay_line):
    got = study(reservoir=delay_line(7), task={"kind": "ipc", "max_delays": [20, 8, 5]})
    assert [got["ipc"], got["ipc_degree_1"]] == approx([7, 7], abs=1e-6)


def test_capacity_totals_the_rank_and_an_odd_network_has_no_even_degree(study):
    reservoir = {"units": 10, "connectivity": 0.5, "spectral_radius": 0.5, "bias_scaling": 0}
    got = study(reservoir=reservoir, task={"kind": "ipc", "max_delays": [30, 8, 12, 3, 6]}, readout="pinv")
    assert got["ipc"] == approx(10, abs=0.25)
    assert got["ipc_degree_3"] > 1
    assert got["ipc_degree_2"] == got["ipc_degree_4"] == 0


def test_too_many_terms_are_refused(refusal):
    assert "task.test: 30 samples to test on cannot tell" in refusal(task={"kind": "ipc", "test": 30})
    assert "task.max_delays: this makes over" in refusal(task={"kind": "ipc", "max_delays": [1000] * 8})


@pytest.mark.parametrize(("nodes", "shared", "differing"), [(12, 5, 7), (4, 5, 0)])
def test_ranks_of_a_delay_line(study, delay_line, nodes, shared, differing):
    got = study(reservoir=delay_line(nodes), task={"kind": "rank", "shared": shared})
    assert (got["kernel_rank"], got["generalisation_rank"]) == (nodes, differing)
    assert got["effective_rank"] == approx(nodes, rel=0.01)


def test_constant_states_have_no_rank(study):
    assert (
        study(reservoir={"units": 10, "input_scaling": 0, "spectral_radius": 0.1}, task="rank")["kernel_rank"]
        == 0
    )


def test_ranks_need_more_samples_than_states(refusal):
    assert "task.test: the ranks of 100 states" in refusal(task={"kind": "rank", "test": 2000})


def test_a_delay_line_separates_just_the_samples_that_it_holds(study, delay_line):
    got = study(reservoir=delay_line(5), task="separation")
    assert got["profiles"]["separation"]["mean"] == approx([1] * 5 + [0] * 15, abs=1e-12)
    assert got["separation"] == approx(0.25)
    assert got["distance_same"] == 0


def test_wobbling_weights_break_separation(study):
    steady = study(reservoir={"units": 30}, task="separation")
    wobbling = study(reservoir={"units": 30, "wobble": {"kind": "threshold"}}, task="separation")
    assert steady["separation"] > 0.95
    assert wobbling["separation"] < 0.5


def test_a_linear_network_keeps_only_the_fundamental_of_each_wave(study, delay_line):
    got = study(
        reservoir=delay_line(2), task={"kind": "waveform", "test": 20_000, "train": 20_000}, readout="pinv"
    )
    errors = [got[f"nmse_{wave}"] for wave in ("square", "sawtooth", "cosine", "double_frequency")]
    assert errors == approx([1 - 8 / np.pi**2, 1 - 6 / np.pi**2, 0, 1], abs=2e-3)


@pytest.mark.parametrize("kind", ["rank", "separation", "waveform", "ipc"])
def test_a_member_of_a_batch_scores_as_it_does_alone(study, kind):
    task = {"kind": kind, "train": 400, "test": 600}
    together = study(reservoir={"units": 10}, task=task, sweep={"reservoir.input_scaling": [0.5, 1, 2]})
    alone = study(reservoir={"units": 10, "input_scaling": 2}, task=task)
    assert alone["cells"][0].items() <= together["cells"][2].items()
