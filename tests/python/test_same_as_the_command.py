import json

import numpy as np
import ohmpond as ohp
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

STUDY = {
    "repeats": 2,
    "task": {"kind": "narma", "train": 200, "test": 100},
    "cases": {"esn": {"reservoir": {"units": 20}}, "chip": {"reservoir": {"kind": "circuit", "units": 20}}},
    "sweep": {"reservoir.leak_rate": [0.5, 1]},
}
RESERVOIRS = [
    ohp.ESN(units=30),
    ohp.Circuit(units=20, device={"kind": "threshold"}),
    ohp.NVAR(delays=3),
    ohp.Composite(parts={"a": ohp.Circuit(units=12), "b": ohp.ESN(units=10)}, arrangement="series"),
]


def as_spec(model):
    return json.loads(json.dumps(model, default=ohp.Model.reservoir_block))


def test_a_study_from_a_dict_or_a_file(ohmpond, tmp_path):
    summary = ohmpond.run(STUDY, "seed=4", "-o", "command")
    from_file = ohp.run(tmp_path / "study.yaml", tmp_path / "python", seed=4)
    for results in from_file, ohp.run(STUDY | {"seed": 4}), ohp.report(tmp_path / "command"):
        assert results.tables["trials"] == (tmp_path / "command" / "trials.csv").read_text()
        assert dict(results, folder="command") == summary
    trials = from_file.to_pandas()
    assert list(trials["nmse"]) == [float(row["nmse"]) for row in ohmpond.read_rows("command/trials.csv")]
    assert from_file.figures and all("<svg" in figure._repr_svg_() for figure in from_file.figures.values())
    assert "&lt;svg" in from_file._repr_html_()


@pytest.mark.parametrize("reservoir", RESERVOIRS, ids=lambda model: model.kind)
def test_states_and_models(ohmpond, tmp_path, reservoir):
    x = ohp.generate("mackey_glass", 300)[0]
    assert_array_equal(reservoir.transform(x), ohmpond.simulate(as_spec(reservoir), x))
    model = type(reservoir)(**reservoir.keywords, ridge=1e-3, tune=False, seed=3).fit(x)
    keys = "--spec", "spec.yaml", "readout.ridge=1e-3", "tune=false", "seed=3"
    summary = json.loads(ohmpond("fit", "u.npy", *keys, "-o", "command.npz", "--json").stdout)
    assert summary["nmse"] == model.summary["nmse"]
    model.save(tmp_path / "python.npz")
    for name in "command.npz", "python.npz":
        ohmpond("predict", name, "u.npy", "-o", "y.npy")
        ohmpond("forecast", name, "--steps", 5, "-o", "f.npy")
        for ours in model, ohp.load(tmp_path / name):
            assert_array_equal(ours.predict(x), np.load(tmp_path / "y.npy"))
            assert_array_equal(ours.forecast(5)[:, 0], np.load(tmp_path / "f.npy")[:, 0])


def test_a_tuned_fit_on_named_columns(ohmpond, tmp_path, xy):
    frame = pd.DataFrame({"a": xy[0][:, 0], "b": xy[1]})
    ohmpond(
        "fit",
        ohmpond.write_columns("d.csv", **frame),
        "reservoir.units=20",
        "--target",
        "b",
        "--input",
        "a,b",
        "-o",
        "m.npz",
    )
    model = ohp.ESN(units=20).fit(frame, frame["b"])
    assert model.summary["horizon"] == 1
    assert_array_equal(model.predict(frame[["b", "a"]]), ohp.load(tmp_path / "m.npz").predict(frame)[:, 0])


def test_a_score_of_a_file_a_frame_or_an_array(ohmpond, tmp_path):
    u = np.random.default_rng(0).uniform(-1, 1, 1500)
    frame = pd.DataFrame(ohp.ESN(units=5).transform(u)).add_prefix("x").assign(u=u)
    name = ohmpond.write_columns("chip.csv", **frame)
    wanted = json.loads(
        ohmpond("score", name, "--input", "u", "--states", "x*", "--exclude", "x0", "--json").stdout
    )
    for results in (
        ohp.score(tmp_path / name, "u", "x*", "x0"),
        ohp.score(frame, input="u", states=["x1", "x2", "x3", "x4"]),
        ohp.score(frame.to_numpy(), 6, range(2, 6)),
    ):
        assert results["memory_capacity"] == wanted["memory_capacity"]
        assert results.figures


def test_a_simulation_and_its_netlist(ohmpond, tmp_path):
    spec = {"reservoir": {"kind": "circuit", "units": 12}, "source": {"kind": "sine", "steps": 30}}
    sine = ohp.generate("sine", 30)[0]
    results = ohp.simulate(spec, devices=True)
    assert_array_equal(results.to_pandas("states"), ohmpond.simulate(spec["reservoir"], sine))
    assert results.to_pandas("devices").shape == (30, len(results.to_pandas("network")))
    ohp.export_spice(spec, tmp_path / "python.cir", sine)
    ohmpond("export", "spice", "spec.yaml", "--data", "u.npy", "-o", "command.cir")
    assert (tmp_path / "python.cir").read_text() == (tmp_path / "command.cir").read_text()


def test_generated_signals_are_those_of_a_study():
    task = {"washout": 50, "train": 300, "test": 200}
    u, y = ohp.generate("narma", seed=5, **task)
    states = np.c_[np.ones(len(u)), ohp.ESN(units=20, seed=5).transform(u)]
    weights = np.linalg.lstsq(states[50:350], y[50:350], rcond=None)[0]
    study = ohp.run(
        {"seed": 5, "reservoir": ohp.ESN(units=20), "task": task | {"kind": "narma"}, "readout": "pinv"}
    )
    assert np.mean((states[350:] @ weights - y[350:]) ** 2) / y[350:].var() == pytest.approx(
        study["nmse"], rel=1e-6
    )
    assert not np.array_equal(u, ohp.generate("narma", seed=5, repeat=1, **task)[0])


def test_delayed_targets_are_missing_until_they_exist():
    u, y = ohp.generate("memory_capacity", 50, max_delay=3)
    assert np.isnan(y[:3]).all()
    assert_array_equal(y[3:], np.c_[u[2:-1], u[1:-2], u[:-3]])


def test_help(ohmpond):
    assert ohp.help("esn") == ohmpond("help", "esn").stdout
    assert ohp.help("esn") in ohp.ESN.__doc__
    assert {"spectral_radius", "connectivity", "ridge", "washout"} <= set(ohp.ESN.__signature__.parameters)
    assert ohmpond("--version").stdout.split()[1] == ohp.__version__
