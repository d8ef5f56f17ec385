"""Echo state networks against NumPy."""

import numpy as np
import pytest
import scipy.sparse
from scipy.special import expit

ACTIVATIONS = {"tanh": np.tanh, "sigmoid": expit, "linear": lambda x: x}


def numpy_states(w, w_in, bias, inputs, f=np.tanh, leak=1.0):
    x, states = np.zeros(len(w)), []
    for u in inputs:
        x = (1 - leak) * x + leak * f(w @ x + w_in @ u + bias)
        states.append(x)
    return np.array(states)


def matrix_of(ohmpond, reservoir, *arguments):
    ohmpond.simulate(reservoir, [0.0], "--network", "links.csv", *arguments)
    links = ohmpond.read_columns("links.csv")
    w = np.zeros((reservoir["units"],) * 2)
    w[links["to"].astype(int), links["from"].astype(int)] = links["weight"]
    return w


def radius(w):
    return np.abs(np.linalg.eigvals(w)).max()


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("units", "density"), [(1, 1), (37, 0.2), (50, 1)])
def test_given_weights_match_a_numpy_loop(ohmpond, isa, activation, units, density):
    rng = np.random.default_rng(units)
    w = rng.normal(size=(units, units)) * (rng.random((units, units)) < density)
    w *= 0.9 / radius(w)
    w_in, bias, inputs = rng.normal(size=(units, 3)), rng.normal(size=units), rng.normal(size=(300, 3))
    reservoir = {
        "weights": ohmpond.save("w.npy", w),
        "input_weights": ohmpond.save("in.npy", w_in),
        "bias_weights": ohmpond.save("bias.npy", bias),
        "input_scaling": 0.7,
        "activation": activation,
        "leak_rate": 0.6,
    }
    expected = numpy_states(w, 0.7 * w_in, bias, inputs, ACTIVATIONS[activation], 0.6)
    np.testing.assert_allclose(ohmpond.simulate(reservoir, inputs, env=isa), expected, rtol=0, atol=1e-12)


def test_a_link_list_is_rescaled_only_when_asked_and_has_no_bias(ohmpond):
    w = np.array([[0, 0, 2.0], [0.5, 0, 0], [0, -3, 0.25]])
    to, source = np.nonzero(w)
    links = ohmpond.write_columns("w.csv", **{"Weight": w[to, source], "to": to, "from": source})
    reservoir = {"weights": links, "input_weights": ohmpond.save("in.npy", np.ones(3))}
    inputs = np.random.default_rng(0).normal(size=(9, 1))
    for extra, scale in [({}, 1), ({"spectral_radius": 0.5}, 0.5 / radius(w))]:
        expected = numpy_states(scale * w, np.ones((3, 1)), 0, inputs)
        np.testing.assert_allclose(ohmpond.simulate(reservoir | extra, inputs), expected, atol=1e-12)


def test_activations_keep_their_relative_accuracy(ohmpond, isa):
    x = np.concatenate([10.0 ** np.arange(-300, 2.5, 0.05), np.linspace(0, 30, 4001)])
    x = np.concatenate([x, -x])
    node = {"weights": ohmpond.save("w.npy", [[0.0]]), "input_weights": "constant"}
    for name in ["tanh", "sigmoid"]:
        states = ohmpond.simulate(node | {"activation": name}, x, env=isa)[:, 0]
        np.testing.assert_allclose(states, ACTIVATIONS[name](x), rtol=1e-15, atol=0)


@pytest.mark.parametrize(
    "reservoir",
    [
        {"units": 60},
        {"units": 140},
        {"units": 130, "topology": "cycle_with_jumps", "jump": 43},
        {"units": 700},
        {"units": 600, "weights": "sign"},
        {"units": 400, "connectivity": 1, "weights": "normal"},
        {"units": 900, "connectivity": 0.0016},
        {"units": 500, "weights": "constant"},
        {"units": 300, "topology": "cycle_with_jumps"},
        {"units": 400, "topology": "cycle_with_jumps", "jump": 150},
        {"units": 300, "topology": "small_world"},
        {"units": 300, "topology": "fixed_out_degree"},
    ],
    ids=str,
)
def test_the_spectral_radius_is_exact(ohmpond, reservoir):
    for seed in range(2):
        w = matrix_of(ohmpond, reservoir | {"spectral_radius": 1.25}, f"seed={seed}")
        assert radius(w) == pytest.approx(1.25, rel=1e-9)


def test_a_cycle_is_rescaled_by_its_geometric_mean(ohmpond):
    w = matrix_of(ohmpond, {"units": 300, "topology": "cycle", "weights": "normal", "spectral_radius": 1.25})
    assert np.exp(np.log(np.abs(w[w != 0])).mean()) == pytest.approx(1.25, rel=1e-13)


@pytest.mark.heavy
def test_a_long_ring_with_jumps_is_rescaled(ohmpond):
    """With unit weights and jumps of 5, the radius solves r^5 = 2 r^4 + 1. Many eigenvalues nearly reach it."""
    ohmpond.simulate({"units": 10_000, "topology": "cycle_with_jumps"}, [0.0], "--network", "links.csv")
    unscaled = np.abs(np.roots([1, -2, 0, 0, 0, -1])).max()
    assert ohmpond.read_columns("links.csv")["weight"] == pytest.approx(0.9 / unscaled, rel=1e-5)


def test_a_ring_of_random_weights_with_few_jumps_is_rescaled(ohmpond):
    w = matrix_of(ohmpond, {"units": 1200, "topology": "cycle_with_jumps", "jump": 400, "weights": "uniform"})
    assert radius(w[::400, ::400]) == pytest.approx(0.9, rel=1e-5)  # the jumps far outweigh the ring


def test_topologies_have_their_shapes(ohmpond):
    def links(**reservoir):
        return matrix_of(ohmpond, {"units": 40} | reservoir)

    ring = np.roll(np.eye(40), 1, axis=0)
    assert np.array_equal(links(topology="cycle", spectral_radius=0.5), 0.5 * ring)
    assert np.array_equal(links(topology="delay_line", weight_scale=0.5), 0.5 * np.tril(ring))
    jumps = links(topology="cycle_with_jumps", jump=8, weight_scale=1) - ring
    assert np.array_equal(jumps, jumps.T)
    assert set(np.flatnonzero(jumps[0])) == {8, 32}
    assert jumps.sum() == 10
    assert ((links(topology="fixed_out_degree", out_degree=3) != 0).sum(axis=0) == 3).all()
    lattice = links(topology="small_world", rewiring=0) != 0
    assert set(np.flatnonzero(lattice[0])) == {1, 2, 38, 39}
    rewired = links(topology="small_world", rewiring=0.25) != 0
    assert (rewired.sum(axis=1) == 4).all()
    assert 20 < (rewired & ~lattice).sum() < 60
    signs = links(connectivity=0.2, weights="sign", weight_scale=0.47)
    assert (signs == 0.47).sum() == (signs == -0.47).sum() == 160


def test_sparse_input_and_readout(ohmpond):
    reservoir = {
        "units": 50,
        "input_weights": "sign",
        "input_fraction": 0.4,
        "bias_scaling": 0,
        "activation": "linear",
    }
    everything = ohmpond.simulate(reservoir, [1.0, 0.5])
    assert sorted(everything[0]) == [-1] * 10 + [0] * 30 + [1] * 10
    ohmpond("simulate", "spec.yaml", "reservoir.readout_fraction=0.5", "--data", "u.npy", "-o", "half.csv")
    half = ohmpond.read_columns("half.csv")
    assert len(half.dtype.names) == 25
    assert all(np.array_equal(half[name], everything[:, int(name[1:])]) for name in half.dtype.names)


def test_threads_change_no_bit(ohmpond):
    inputs = np.random.default_rng(0).normal(size=50)
    reservoir = {"units": 3000, "connectivity": 0.02, "weight_scale": 0.2}  # enough links to share a step
    one, three = (ohmpond.simulate(reservoir, inputs, "--threads", n) for n in (1, 3))
    assert np.array_equal(one, three)


def test_weight_noise_is_fresh_absolute_and_on_the_stated_share(ohmpond):
    """Node 0 holds 1 and feeds 40 others, so each of those shows its link's weight."""
    w = np.zeros((41, 41))
    w[1:, 0] = 2
    reservoir = {
        "weights": ohmpond.save("w.npy", w),
        "input_weights": ohmpond.save("in.npy", np.eye(41)[0]),
        "activation": "linear",
        "weight_scale": 3,
    }
    for fraction, counts in [(0.1, {4}), (0.06, {2, 3}), (1, {40})]:
        noise = {"weight_noise": {"sigma": 0.01, "fraction": fraction}}
        change = ohmpond.simulate(reservoir | noise, np.ones(4001))[1:, 1:] - 6
        assert set((change != 0).sum(axis=1)) == counts
        assert (change != 0).mean(axis=0) == pytest.approx(fraction, abs=0.02)
        assert change[change != 0].std() == pytest.approx(0.01, rel=0.03)
        assert abs(np.corrcoef(change[1:].ravel(), change[:-1].ravel())[0, 1]) < 0.02


def test_input_and_state_noise_have_their_own_streams(ohmpond):
    node = {"weights": ohmpond.save("w.npy", [[0.0]]), "input_weights": "constant", "activation": "linear"}
    on_input, on_state = {"input_noise": {"sigma": 0.2}}, {"state_noise": {"sigma": 0.1}}
    a, b, both = (
        ohmpond.simulate(node | n, np.zeros(9000))[:, 0] for n in (on_input, on_state, on_input | on_state)
    )
    assert (a.std(), b.std()) == pytest.approx((0.2, 0.1), rel=0.03)
    assert abs(np.corrcoef(a, b)[0, 1]) < 0.04
    np.testing.assert_allclose(both, a + b, atol=1e-15)


def test_restrictions_each_have_a_switch(ohmpond):
    def links(**reservoir):
        return matrix_of(ohmpond, {"units": 40, "connectivity": 0.5} | reservoir)

    free, no_loops, no_cycles = links(), links(loops=False), links(cycles=False)
    assert np.diag(free).any() and np.triu(free, 1).any()
    assert not np.diag(no_loops).any() and np.triu(no_loops, 1).any()
    assert np.diag(no_cycles).any() and not np.triu(no_cycles, 1).any()
    forward = links(topology="feedforward")
    assert not np.triu(forward).any()
    assert (forward != 0).sum() == pytest.approx(0.5 * 40 * 39 / 2, rel=0.1)
    np.testing.assert_allclose(np.abs(links(conservative=True)).sum(axis=0), 1)


def test_one_hop_follows_the_published_algorithm(ohmpond, isa):
    rng = np.random.default_rng(3)
    order = rng.permutation(30)
    w = np.zeros((30, 30))
    w[np.ix_(order, order)] = np.tril(rng.normal(size=(30, 30)) * (rng.random((30, 30)) < 0.3), -1)
    w_in, inputs = rng.normal(size=30), rng.normal(size=20)
    x, expected = np.zeros(30), []
    for u in inputs:
        out = np.zeros(30)
        for node in order:
            out[node] = np.tanh(w_in[node] * u + w[node] @ out)
        x = 0.6 * x + 0.4 * out
        expected.append(x)
    reservoir = {"weights": ohmpond.save("w.npy", w), "input_weights": ohmpond.save("in.npy", w_in)}
    states = ohmpond.simulate(reservoir | {"propagation": "one_hop", "leak_rate": 0.4}, inputs, env=isa)
    np.testing.assert_allclose(states, expected, atol=1e-12)


def test_one_hop_has_no_memory_without_leaking(ohmpond):
    reservoir = {"units": 80, "topology": "feedforward", "connectivity": 0.2, "propagation": "one_hop"}
    a, b = (ohmpond.simulate(reservoir, [past, -past, 0.3]) for past in (0.9, -0.2))
    assert np.array_equal(a[-1], b[-1])
    assert abs(ohmpond.run({"reservoir": reservoir, "task": "memory_capacity"})["memory_capacity_net"]) < 0.05


@pytest.mark.parametrize("density", [0.3, 1])
def test_wobbling_weights_follow_their_devices(ohmpond, density):
    rng = np.random.default_rng(5)
    w = 0.3 * rng.normal(size=(11, 11)) * (rng.random((11, 11)) < density)
    w_in, inputs = rng.normal(size=11), rng.normal(size=40)
    x, r, expected = np.zeros(11), np.full((11, 11), 5.0), []
    for u in inputs:
        x = np.tanh((w * 5 / r) @ x + w_in * u)
        r = np.clip(r + 0.5 * (x[None, :] - x[:, None]), 1, 10)
        expected.append(x)
    reservoir = {
        "weights": ohmpond.save("w.npy", w),
        "input_weights": ohmpond.save("in.npy", w_in),
        "wobble": {"kind": "threshold", "alpha": 0.5, "beta": 0.5, "r_initial": 5},
    }
    np.testing.assert_allclose(ohmpond.simulate(reservoir, inputs), expected, atol=1e-10)


def test_a_large_network_summed_in_passes_matches_scipy(ohmpond, isa):
    rng = np.random.default_rng(6)
    w = scipy.sparse.random_array((9000, 9000), density=0.002, rng=rng, dtype=np.float32).astype(float).tocoo()
    w_in, inputs = rng.normal(size=(9000, 1)), rng.normal(size=(4, 1))
    links = ohmpond.write_columns("w.csv", **{"from": w.col, "to": w.row, "weight": w.data})
    states = ohmpond.simulate(
        {"weights": links, "input_weights": ohmpond.save("in.npy", w_in)}, inputs, env=isa
    )
    x = np.zeros(9000)
    for u, state in zip(inputs, states, strict=True):
        x = np.tanh(w @ x + w_in @ u)
        np.testing.assert_allclose(state, x, rtol=0, atol=1e-12)
