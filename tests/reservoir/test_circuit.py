"""Circuits against exact solutions, Kirchhoff's laws and SciPy."""

import json

import numpy as np
import pytest
import scipy.sparse
from networks import circuit, delaunay, exact_solution, laplacian, voltages
from scipy.integrate import solve_ivp
from scipy.spatial import Delaunay

ALL = {"sense": {"kind": "voltages", "nodes": "all"}}
CURRENTS, TERMINALS = {"sense": "currents"}, {"sense": "terminals"}


def net_outflow(edges, currents):
    nodes = edges.max() + 1
    return np.bincount(edges[:, 0], currents, nodes) - np.bincount(edges[:, 1], currents, nodes)


@pytest.mark.parametrize("seed", range(3))
def test_tunnel_gaps_match_extended_precision(ohmpond, isa, seed):
    rng = np.random.default_rng(seed)
    edges, left, right = delaunay(200, rng)
    g = np.exp(-100 * 30 * rng.beta(1, 30 / 0.66 - 1, len(edges)))
    inputs = [left, *rng.choice(np.setdiff1d(range(200), [left, right]), seed, replace=False).tolist()]
    drive = [0.8, -0.3, 0.5][: len(inputs)]
    v, currents = exact_solution(edges, g, dict(zip(inputs, drive, strict=True)) | {right: 0})
    terminal = net_outflow(edges, currents)[[*inputs, right]]
    scale = np.abs(terminal).max()
    chip = circuit(ohmpond, edges, inputs, [right], "resistor", conductance=g)

    assert g.max() / g.min() > 1e100
    assert np.abs(ohmpond.simulate(chip | ALL, [drive], env=isa)[0] - v).max() < 1e-14
    ours = ohmpond.simulate(chip | CURRENTS, [drive], env=isa)[0]
    assert np.abs(ours - currents).max() < 1e-12 * scale
    assert np.abs(np.delete(net_outflow(edges, ours), [*inputs, right])).max() < 1e-12 * scale
    assert np.abs(ohmpond.simulate(chip | TERMINALS, [drive], env=isa)[0] - terminal).max() < 1e-12 * scale


@pytest.mark.parametrize("weak", [1, 1e-30])
def test_islands_parallel_edges_loops_and_cuts(ohmpond, weak):
    edges = np.array([[0, 1], [1, 0], [1, 1], [1, 2], [3, 4], [4, 5], [5, 3], [1, 7], [1, 8], [2, 9]])
    g = np.array([1, 2, 9, 6, 1, 1, 1, weak, 0, 1])
    chip = circuit(ohmpond, edges, [0], [2], "resistor", conductance=g)
    np.testing.assert_allclose(
        ohmpond.simulate(chip | ALL, [3.0])[0], [3, 1, 0, 0, 0, 0, 0, 1, 0, 0], atol=1e-15
    )
    np.testing.assert_allclose(
        ohmpond.simulate(chip | CURRENTS, [3.0])[0], [2, -4, 0, 6, 0, 0, 0, 0, 0, 0], atol=1e-14
    )
    assert ohmpond.simulate(chip, [3.0]).shape == (1, 8)


@pytest.mark.parametrize("seed", range(12))
def test_random_graphs_of_any_density(ohmpond, seed):
    rng = np.random.default_rng(seed)
    nodes = int(rng.integers(3, 260))
    tree = np.array([[node, rng.integers(node)] for node in range(1, nodes)])
    edges = np.vstack([tree, rng.integers(nodes, size=(int(nodes * [0, 0.3, 2, 12][seed % 4]), 2)), [[0, 0]]])
    g = rng.uniform(0.1, 1, len(edges))
    g[-1] = [1, 1e-9][seed % 2]  # a weak loop changes nothing but the way that currents are found
    terminals = rng.choice(nodes, min(nodes, 2 + 2 * seed), replace=False).tolist()
    inputs, grounds = terminals[::2], terminals[1::2]
    u = rng.normal(size=(2, len(inputs)))
    chip = circuit(ohmpond, edges, inputs, grounds, "resistor", conductance=g) | {
        "drive": {"gain": 2, "offset": 0.5}
    }
    v = np.array(
        [
            voltages(edges, g, dict(zip(inputs, 2 * row + 0.5, strict=True)) | dict.fromkeys(grounds, 0))
            for row in u
        ]
    )
    np.testing.assert_allclose(ohmpond.simulate(chip | ALL, u), v, atol=1e-11)
    np.testing.assert_allclose(
        ohmpond.simulate(chip | CURRENTS, u), g * (v[:, edges[:, 0]] - v[:, edges[:, 1]]), atol=1e-11
    )


def test_a_large_network_matches_scipy(ohmpond):
    rng = np.random.default_rng(1)
    edges, left, right = delaunay(6000, rng)
    g = rng.uniform(0.1, 1, len(edges))
    matrix = scipy.sparse.csgraph.laplacian(
        scipy.sparse.coo_array((g, edges.T), shape=(6000, 6000)), symmetrized=True
    ).tocsr()
    free = np.setdiff1d(range(6000), [left, right])
    expected = scipy.sparse.linalg.spsolve(matrix[free][:, free], -matrix[free][:, [left]].toarray())
    chip = circuit(ohmpond, edges, [left], [right], "resistor", conductance=g)
    np.testing.assert_allclose(ohmpond.simulate(chip, [1.0])[0], expected, atol=1e-11)


def threshold_rate(v, alpha, beta, limit):
    return beta * v + (alpha - beta) * (np.abs(v + limit) - np.abs(v - limit)) / 2


@pytest.mark.parametrize(
    ("dt", "polarity"), [(0.01, "signed"), (0.3, "signed"), (5, "signed"), (0.1, "unsigned")]
)
def test_default_stepping_matches_a_tight_ode_solution(ohmpond, dt, polarity):
    rng = np.random.default_rng(2)
    edges, left, right = delaunay(25, rng)
    inputs = 2 * np.sin(np.arange(24) * 0.6) + rng.uniform(-0.5, 0.5, 24)

    def solve(x, u):
        return voltages(edges, 1 / np.clip(x, 1, 10), {left: u, right: 0})

    def rate(_, x, u):
        v = solve(x, u)
        drop = v[edges[:, 0]] - v[edges[:, 1]]
        free = threshold_rate(np.abs(drop) if polarity == "unsigned" else drop, 1, 10, 0.02)
        return np.where(((x <= 1) & (free < 0)) | ((x >= 10) & (free > 0)), 0, free)

    x, expected = np.full(len(edges), 5.0), []
    for u in inputs:
        x = np.clip(solve_ivp(rate, (0, dt), x, args=(u,), method="RK23", rtol=1e-8, atol=1e-8).y[:, -1], 1, 10)
        expected.append(solve(x, u))
    device = {"kind": "threshold", "r_initial": 5, "polarity": polarity}
    chip = circuit(ohmpond, edges, [left], [right], device) | ALL | {"dt": dt}
    assert np.abs(ohmpond.simulate(chip, inputs) - expected).max() < 2e-4 * np.abs(inputs).max()


def test_fixed_steps_are_euler_steps_read_at_the_end(ohmpond):
    rng = np.random.default_rng(4)
    edges, left, right = delaunay(120, rng)
    beta, inputs = rng.uniform(5, 50, len(edges)), rng.normal(size=12)
    x, sensed, expected, devices = np.full(len(edges), 5.5), 0, [], []
    for u in inputs:
        for _ in range(3):
            v = voltages(edges, 1 / x, {left: u, right: 0})
            x = np.clip(x + 0.2 * threshold_rate(v[edges[:, 0]] - v[edges[:, 1]], 1, beta, 0.02), 1, 10)
        sensed = 0.25 * sensed + 0.75 * voltages(edges, 1 / x, {left: u, right: 0})
        expected.append(sensed)
        devices.append(x)
    chip = circuit(ohmpond, edges, [left], [right], "threshold", beta=beta) | ALL
    states = ohmpond.simulate(
        chip | {"dt": 0.6, "substeps": 3, "leak_rate": 0.75}, inputs, "--devices", "r.npy"
    )
    np.testing.assert_allclose(states, expected, atol=1e-10)
    np.testing.assert_allclose(np.load(ohmpond.folder / "r.npy"), devices, atol=1e-9)


def test_a_run_says_how_many_devices_moved_and_saturated(ohmpond):
    edges = np.array([[0, 1], [0, 1], [0, 1], [1, 2]])
    chip = circuit(ohmpond, edges, [0], [1], {"kind": "threshold", "alpha": 0}, beta=[100, 0.1, 0, 100])
    spec = ohmpond.write("spec.yaml", {"reservoir": chip, "source": {"kind": "constant", "steps": 10}})
    summary = json.loads(ohmpond("simulate", spec, "-o", "x.csv", "--json").stdout)
    assert (summary["devices_moved"], summary["devices_saturated"]) == (0.5, 0.25)


def test_the_generator_gives_the_groups_and_gaps_of_the_thesis(ohmpond):
    board = {"kind": "circuit", "network": {"kind": "percolation", "width": 100, "height": 100}} | ALL
    gaps = []
    for seed in range(20):
        assert ohmpond.simulate(board, [1.0], "--network", "net.csv", f"seed={seed}").shape == (1, 586)
        net = ohmpond.read_columns("net.csv")
        gaps.extend(net["gap"])
    assert np.mean(gaps) == pytest.approx(0.658, rel=0.015)
    assert np.mean(net["from"] < net["to"]) == pytest.approx(0.5, abs=0.05)
    points = np.zeros((586, 2))
    for end in ["from", "to"]:
        points[net[end].astype(int)] = np.c_[net[f"{end}_x"], net[f"{end}_y"]]
    start, neighbours = Delaunay(points).vertex_neighbor_vertices
    expected = {
        frozenset((node, other)) for node in range(586) for other in neighbours[start[node] : start[node + 1]]
    }
    assert {frozenset(pair) for pair in zip(net["from"], net["to"], strict=True)} == expected
    assert len(net) == len(expected)


def test_a_written_network_runs_as_the_generated_one(ohmpond):
    inputs = np.random.default_rng(0).normal(size=30)
    varied = {"kind": "threshold", "variation": {"keys": ["beta", "r_max"], "spread": [0.3, 0.1]}}
    chip = {"kind": "circuit", "electrodes": "array", "sense": "electrodes"}
    first = ohmpond.simulate(chip | {"units": 700, "device": varied}, inputs, "--network", "net.csv")
    net = ohmpond.read_columns("net.csv")
    assert first.shape == (30, 14)
    assert (net["beta"].mean(), net["beta"].std()) == pytest.approx((10, 3), rel=0.06)
    assert (net["r_max"].mean(), net["r_max"].std()) == pytest.approx((10, 1), rel=0.06)
    assert abs(np.corrcoef(net["beta"], net["r_max"])[0, 1]) < 0.08
    by_number = {"kind": "circuit", "inputs": [3], "grounds": [9]}
    generated = ohmpond.simulate(by_number | {"units": 700, "device": varied}, inputs)
    assert np.array_equal(
        ohmpond.simulate(by_number | {"network": {"kind": "edges", "file": "net.csv"}}, inputs), generated
    )


def test_electrodes_and_the_sensor_grid_follow_the_geometry(ohmpond):
    side = 60
    chip = {"kind": "circuit", "network": {"kind": "percolation", "width": side}, "device": "resistor"}
    chip["electrodes"] = {"kind": "positions", "at": [[0.2, 0.9], [0.7, 0.1]]}
    currents = ohmpond.simulate(chip | CURRENTS, [-2.0], "--network", "net.csv")[0]
    net = ohmpond.read_columns("net.csv")
    ends = np.c_[
        np.r_[net["from"], net["to"]], np.r_[net["from_x"], net["to_x"]], np.r_[net["from_y"], net["to_y"]]
    ]
    nearest = [
        int(ends[np.hypot(*(ends[:, 1:] - np.multiply(at, side)).T).argmin(), 0])
        for at in chip["electrodes"]["at"]
    ]
    assert ohmpond.simulate(chip | ALL, [-2.0])[0, nearest].tolist() == [-2, 0]
    middle = [(net[f"from_{axis}"] + net[f"to_{axis}"]) / 2 for axis in "yx"]
    totals, counts = (
        np.histogram2d(*middle, (20, 15), [[0, side]] * 2, weights=w)[0] for w in (np.abs(currents), None)
    )
    grid = ohmpond.simulate(chip | {"sense": {"kind": "grid", "rows": 20, "columns": 15}}, [-2.0])[0]
    assert (counts == 0).any()
    np.testing.assert_allclose(grid, (totals / np.maximum(counts, 1)).ravel(), atol=1e-15)


@pytest.mark.parametrize("mode", ["voltage", "current"])
@pytest.mark.parametrize("sources", [1, 4])
def test_sources_give_what_is_asked_up_to_their_compliance(ohmpond, mode, sources):
    rng = np.random.default_rng(6)
    edges, _, _ = delaunay(30, rng)
    g, asked = rng.uniform(0.2, 1, len(edges)), rng.normal(size=(200, sources))
    chip = circuit(ohmpond, edges, list(range(sources)), [29], "resistor", conductance=g)
    v = ohmpond.simulate(chip | ALL | {"drive": {"mode": mode, "compliance": 0.7}}, asked)
    amps = v @ laplacian(edges, g)
    given, limited = (
        (amps[:, :sources], v[:, :sources]) if mode == "current" else (v[:, :sources], amps[:, :sources])
    )
    held = np.abs(limited) > 0.7 - 1e-12
    assert 0.1 < held.mean() < 0.9
    assert np.abs(amps[:, sources:29]).max() < 1e-12
    assert np.abs(limited).max() < 0.7 + 1e-12
    assert np.abs(given - asked)[~held].max() < 1e-12
    assert (np.sign(limited) * (asked - given))[held].min() > -1e-12


def test_switches_flip_at_their_rates_on_their_own_clock(ohmpond):
    """4,000 switches in parallel. The field is over the threshold across half of them."""
    gap = np.tile([0.5, 2.0], 2000)
    device = {"kind": "switch", "p_on": 0.1, "p_off": 0.3, "clock": 0.25}
    chip = circuit(ohmpond, np.tile([0, 1], (4000, 1)), [0], [1], device, gap=gap) | TERMINALS

    def states(dt, steps):
        currents = ohmpond.simulate(chip | {"dt": dt}, np.ones(steps), "--devices", "on.npy")
        on = np.load(ohmpond.folder / "on.npy")
        np.testing.assert_allclose(currents[:, 0], np.where(on, 10, np.exp(-100 * gap)).sum(axis=1), rtol=1e-12)
        return on

    on = states(0.25, 12)
    assert not on[:, 1::2].any()
    np.testing.assert_allclose(on[:, ::2].mean(axis=1), 0.25 * (1 - 0.6 ** np.arange(1, 13)), atol=0.03)
    assert np.array_equal(states(1, 3), on[3::4])
    assert np.array_equal(states(0.05, 60)[4::5], on)


@pytest.mark.parametrize("p_on", [0.01, 0.1, 0.8])
def test_a_switch_ramp_stays_between_its_terminals_and_climbs(ohmpond, p_on):
    chip = {"kind": "circuit", "units": 586, "device": {"kind": "switch", "p_on": p_on}}
    ramp = np.linspace(0.01, 4, 1500)
    v = ohmpond.simulate(chip, ramp)
    assert v.min() >= 0
    assert (v <= ramp[:, None]).all()
    conductance = ohmpond.simulate(chip | TERMINALS, ramp)[:, 0] / ramp
    assert (np.diff(np.log(conductance)) > -1e-12).all()
    assert conductance[0] < 1e-10 < 0.1 < conductance[-1]


@pytest.mark.parametrize("mode", ["voltage", "current"])
@pytest.mark.parametrize("grounds", [[599], "none"])
def test_hundreds_of_coupled_sources_find_their_limits(ohmpond, mode, grounds):
    rng = np.random.default_rng(8)
    edges, _, _ = delaunay(600, rng)
    g, asked = rng.uniform(0.2, 1, len(edges)), rng.normal(size=(3, 400))
    chip = circuit(ohmpond, edges, list(range(400)), grounds, "resistor", conductance=g)
    v = ohmpond.simulate(chip | ALL | {"drive": {"mode": mode, "compliance": 0.4}}, asked, timeout=20)
    amps = (v @ laplacian(edges, g))[:, :400]
    given, limited = (amps, v[:, :400]) if mode == "current" else (v[:, :400], amps)
    held = np.abs(limited) > 0.4 - 1e-10
    assert 0.1 < held.mean() < 0.9
    assert np.abs(limited).max() < 0.4 + 1e-10
    assert np.abs(given - asked)[~held].max() < 1e-10
    assert (np.sign(limited) * (asked - given))[held].min() > -1e-10


def test_too_many_offsets_fail_only_their_own_cell(ohmpond):
    chip, task = {"kind": "circuit", "units": 10, "substeps": 1}, {"kind": "narma", "train": 100, "test": 50}
    sweep = {"reservoir.drive.offset": [[1, 2], 0, 1, 2], "reservoir.input_delay.taps": [1, 2]}
    cells = ohmpond.run({"reservoir": chip, "task": task, "sweep": sweep})["cells"]
    assert [cell["failed"] for cell in cells] == [1] + [0] * 7
