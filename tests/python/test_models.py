import copy
import pickle

import networkx as nx
import numpy as np
import ohmpond as ohp
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from ohmpond._arrays import as_table


def esn(**keywords):
    return ohp.ESN(units=20, ridge=1e-6, **keywords)


def test_steps_and_resumed_blocks_equal_one_call(xy):
    x, y = xy
    model = esn().fit(x, y)
    whole = model.predict(x)
    assert whole.shape == y.shape
    assert_array_equal([model.reset().step(x[0])[0], *(model.step(row)[0] for row in x[1:])], whole)
    model.reset()
    assert_array_equal(np.r_[model.predict(x[:7], resume=True), model.predict(x[7:], resume=True)], whole)
    reservoir = ohp.Reservoir(model, inputs=2)
    assert_array_equal([reservoir.step(x[0]), *reservoir.advance(x[1:])], esn().transform(x))
    assert_array_equal(esn(scale=False).fit(x, y).transform(x), esn().transform(x))


def test_only_a_resumed_call_moves_the_model():
    x = np.sin(np.arange(400) / 5)
    model = esn().fit(x[:300])
    first = model.forecast(20)
    assert_allclose(first, x[300:320], atol=1e-2)
    model.predict(x[:50]), model.transform(x[:50])
    assert_array_equal(model.forecast(20), first)
    model.predict(x[300:350], resume=True)
    assert_allclose(model.forecast(20), x[350:370], atol=1e-2)


def test_a_forecast_with_a_known_input(xy):
    x, y = xy
    model = esn().fit(x[:300], y[:300])
    assert_array_equal(model.forecast(100, x[300:]), model.predict(x[300:], resume=True))


def test_learning_in_batches_equals_learning_at_once(xy):
    x, y = xy
    batches, whole = (esn(scale=False, washout=10, readout="rls") for _ in range(2))
    for part in np.split(np.arange(len(x)), 4):
        batches.partial_fit(x[part], y[part])
    assert_allclose(batches.predict(x), whole.fit(x, y).predict(x), atol=1e-8)
    assert esn().partial_fit(x, y).partial_fit(x, y).predict(x).shape == y.shape


@pytest.mark.parametrize("cut", [200, 150])
def test_the_first_batch_may_be_several_sequences(xy, cut):
    x, y = (np.split(values, [cut]) for values in xy)
    whole = esn(readout="rls").fit(x, y)
    assert_array_equal(esn().partial_fit(x, y).predict(x[0]), whole.predict(x[0]))


@pytest.mark.parametrize("forgetting", [1, 0.98])
@pytest.mark.parametrize("rows", [1, 3, 4, 300])
def test_learning_a_few_rows_a_call_solves_weighted_ridge(isa, monkeypatch, xy, rows, forgetting):
    monkeypatch.setenv("OHMPOND_ISA", isa["OHMPOND_ISA"])
    x, y = xy
    model = ohp.ESN(units=21, readout="rls", ridge=0.1, forgetting=forgetting, scale=False, washout=0)
    model.partial_fit(x[:40], y[:40])
    for first in range(40, len(x), rows):
        model.partial_fit(x[first : first + rows], y[first : first + rows])
    features = np.c_[np.ones(len(x)), x, model.transform(x)]
    weighted = features.T * forgetting ** np.arange(len(x))[::-1]
    penalty = 0.1 * forgetting ** len(x) * np.eye(features.shape[1])
    expected = features @ np.linalg.solve(weighted @ features + penalty, weighted @ y)
    assert_allclose(model.predict(x), expected, atol=1e-6)


@pytest.mark.parametrize("flat", [True, False])
def test_copies_keep_the_weights_the_state_and_the_shape(xy, tmp_path, flat):
    x, y = xy
    model = esn().fit(x, y if flat else y[:, None])
    model.save(tmp_path / "m.npz")
    copies = [pickle.loads(pickle.dumps(model)), copy.deepcopy(model), ohp.ESN.load(tmp_path / "m.npz")]
    wanted = model.predict(x, resume=True)
    for other in copies:
        assert_array_equal(other.predict(x, resume=True), wanted, strict=True)
    assert np.load(tmp_path / "m.npz").files
    with pytest.raises(ohp.InputError, match="loaded model"):
        copies[-1].fit(x, y)


def test_any_layout_or_type():
    x = np.random.default_rng(0).integers(0, 9, (50, 2)).astype(float)
    wanted = esn().transform(x)
    unaligned = np.frombuffer(b"-" + x.tobytes(), offset=1).reshape(x.shape)
    strided = [np.asfortranarray(x), np.repeat(x, 2, axis=0)[::2], x[::-1].copy()[::-1], unaligned]
    others = [x.tolist(), pd.DataFrame(x), pd.DataFrame(x).astype("Int64"), scipy.sparse.csr_array(x)]
    for given in [*strided, *map(x.astype, ["f2", "f4", ">f8", "u1", "i8", object]), *others]:
        assert_array_equal(esn().transform(given), wanted)
    x.flags.writeable = False
    assert np.shares_memory(as_table(x, "x"), x)
    assert_array_equal(esn().transform(x), wanted)


def test_masked_and_missing_targets_are_left_out(xy):
    x, y = xy
    missing = np.arange(len(y)) % 7 == 0
    wanted = esn().fit(x, np.where(missing, np.nan, y)).predict(x)
    for given in np.ma.array(y, mask=missing), pd.Series(y, dtype="Float64").mask(missing):
        assert_array_equal(esn().fit(x, given).predict(x), wanted)


def test_several_sequences(xy):
    x, y = xy
    listed = esn().fit(np.split(x, 4), np.split(y, 4))
    assert listed.summary["sequences"] == 4
    assert_array_equal(esn().fit(x.reshape(4, -1, 2), y.reshape(4, -1, 1)).predict(x)[:, 0], listed.predict(x))


def test_sparse_and_graph_weights(xy):
    weights = np.random.default_rng(1).normal(size=(8, 8)) * (np.random.default_rng(2).random((8, 8)) < 0.4)
    weights[-1] = weights[:, -1] = 0
    graph = nx.from_numpy_array(weights.T, create_using=nx.DiGraph)
    wanted = ohp.ESN(weights=weights).transform(xy[0])
    for given in (
        scipy.sparse.csr_array(weights),
        scipy.sparse.coo_matrix(weights),
        graph,
        nx.relabel_nodes(graph, str),
    ):
        assert_array_equal(ohp.ESN(weights=given).transform(xy[0]), wanted)
    ring = nx.cycle_graph(5)
    assert_array_equal(*(ohp.ESN(weights=w).transform(xy[0]) for w in (ring, nx.to_numpy_array(ring))))
    nested = ohp.Composite(parts={"only": ohp.ESN(weights=graph)})
    assert nested.transform(xy[0]).shape == wanted.shape


def test_a_graph_or_a_frame_as_a_circuit():
    graph = nx.Graph([(2, 1, {"conductance": 3}), (0, 1, {"conductance": 1})])
    nx.set_node_attributes(graph, {node: (node, 0) for node in graph}, "pos")
    for network in graph, nx.to_pandas_edgelist(graph, "from", "to"):
        divider = ohp.Circuit(
            network=network, device="resistor", inputs=np.array([0]), grounds=[2], drive__gain=2
        )
        assert_allclose(divider.transform([1, 2]), [[0.5], [1]])


def test_a_kind_and_its_keys_as_keywords(xy):
    nested = ohp.Circuit(units=12, device={"kind": "threshold", "beta": 2}).transform(xy[0])
    assert_array_equal(ohp.Circuit(units=12, device="threshold", device__beta=2).transform(xy[0]), nested)
    assert ohp.ESN(readout__ridge=0.5).partial_fit(*xy).summary["settings"]["readout.ridge"] == 0.5


def test_arrays_in_a_study():
    series = np.sin(np.arange(500) / 3)
    cases = {"given": {"reservoir.weights": np.eye(4) / 2}, "drawn": {"reservoir": ohp.ESN(units=9)}}
    sweep = {"reservoir.leak_rate": np.linspace(0.5, 1, 2)}
    results = ohp.run({"task": {"kind": "series", "file": series}, "cases": cases, "sweep": sweep})
    assert list(pickle.loads(pickle.dumps(results)).to_pandas()["status"]) == ["ok"] * 4


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m, x, y: ohp.ESN(spectral_radiu=1).fit(x, y), "spectral_radius"),
        (lambda m, x, y: ohp.ESN(leak_rate=2).fit(x, y), "leak_rate"),
        (lambda m, x, y: ohp.ESN(threads=0).fit(x, y), "threads"),
        (lambda m, x, y: ohp.ESN(units=3, weights=scipy.sparse.eye(4)).fit(x, y), "does not match"),
        (lambda m, x, y: esn().predict(x), "fit first"),
        (lambda m, x, y: m.fit(x, y[1:]), "a row per row"),
        (lambda m, x, y: m.fit(x[:0], y[:0]), "empty"),
        (lambda m, x, y: m.predict(x[:, 0]), r"\(time, 2\)"),
        (lambda m, x, y: m.predict(x * 1j), "real numbers"),
        (lambda m, x, y: m.predict(x * np.inf), "row 1, column 1"),
        (lambda m, x, y: m.step(1), "2 values"),
        (lambda m, x, y: m.step([1, np.nan]), "finite"),
        (lambda m, x, y: m.forecast(9, x[:3]), "9 rows"),
        (lambda m, x, y: m.partial_fit(x, y), "rls"),
        (lambda m, x, y: ohp.load("absent.npz"), "absent.npz"),
        (lambda m, x, y: ohp.run({"task": "narma"}, repeat=2), "repeats"),
        (lambda m, x, y: ohp.generate("narmer"), "narma"),
    ],
)
def test_mistakes_are_named(xy, mistake, message):
    with pytest.raises(ohp.InputError, match=message):
        mistake(esn().fit(*xy), *xy)


def test_other_failures_have_their_own_classes():
    with pytest.raises(MemoryError):
        ohp.ESN(units=10**7, connectivity=1).transform([0])
    with pytest.raises(ohp.Error, match="diverged"):
        ohp.ESN(activation="linear", spectral_radius=100).transform(np.ones(500))


def test_a_target_with_gaps_is_still_found_among_the_inputs(xy):
    x = xy[0]
    summary = esn().fit(x, np.where(np.arange(len(x)) % 50 == 3, np.nan, x[:, 1])).summary
    assert summary["horizon"] == 1
    assert summary["nmse"] > 0.9  # the next sample is random


@pytest.mark.parametrize(
    "model",
    [
        ohp.ESN(units=20),
        ohp.ESN(units=10, readout="rls", weight_noise={"sigma": 0.01}, seed=3),
        ohp.Circuit(units=10, device={"kind": "threshold", "beta": 3}, grounds=[1, 2], tune=False),
        ohp.Composite(parts={"a": ohp.ESN(units=5), "b": ohp.NVAR()}, tune=False),
    ],
    ids=["tuned", "rls", "circuit", "composite"],
)
def test_the_settings_in_a_summary_rebuild_the_model(model):
    series = np.sin(0.3 * np.arange(200)) ** 3
    settings = model.fit(series).summary["settings"]
    rebuilt = type(model)(**settings).fit(series)
    np.testing.assert_allclose(rebuilt.forecast(10), model.forecast(10), rtol=1e-9)
    assert type(model)(**settings, units=7).reservoir_block()["units"] == 7


def test_a_netlist_is_not_written_over_an_input(tmp_path):
    files = {
        "chip.yaml": "reservoir: {kind: circuit, network: {kind: edges, file: edges.csv}}",
        "edges.csv": "from,to\n0,1\n1,2\n",
        "drive.csv": "u\n0\n1\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for name, text in files.items():
        with pytest.raises(ohp.InputError, match="is also an input"):
            ohp.export_spice(tmp_path / "chip.yaml", tmp_path / name, tmp_path / "drive.csv")
        assert (tmp_path / name).read_text() == text


def test_a_forecast_continues_each_series():
    t = np.arange(203)
    series = np.array([np.sin(0.3 * t), 5 + np.sin(0.3 * t + 2)])
    model = ohp.ESN(units=10).fit([series[0, :200], series[1, :200]])
    values, margins = model.forecast(3, margins=True)
    np.testing.assert_allclose(values, series[:, 200:], atol=0.05)
    assert margins.shape == (2, 3)
    model.step(series[1, 200])
    np.testing.assert_allclose(model.forecast(2), series[1, 201:], atol=0.05)


def test_each_series_may_have_its_own_future():
    x = np.random.default_rng(0).normal(size=(2, 104, 1))
    model = ohp.ESN(units=10).fit(x[:, :100], 2 * x[:, :100])
    np.testing.assert_allclose(model.forecast(4, x[:, 100:]), 2 * x[:, 100:], atol=0.05)
    np.testing.assert_allclose(model.forecast(4, x[0, 100:]), 2 * x[[0, 0], 100:], atol=0.05)
    with pytest.raises(ohp.InputError, match="future has 3 series"):
        model.forecast(4, x[[0, 1, 1], 100:])


def test_states_do_not_depend_on_pooling():
    x = np.random.default_rng(0).normal(size=(12, 8, 1))
    pooled = ohp.ESN(units=5, ridge=1e-3, pooling="mean", scale=False).fit(x, x.mean(axis=1))
    np.testing.assert_array_equal(pooled.transform(x[0]), ohp.ESN(units=5).transform(x[0]))
