"""A circuit's controls, and failed trials in medians, recomputed from trials.csv."""

import re

import numpy as np
import pytest
from running import SHORT

CIRCUIT = {"kind": "circuit", "units": 15, "substeps": 1}
CONTROLS = {
    "linear fit": "control_linear",
    "quadratic fit": "control_quadratic",
    "frozen devices": "control_frozen",
}
FREE = {"kind": "mackey_glass", "mode": "free_run", "train": 300, "test": 30}


def column(rows, name, missing=np.nan):
    return np.array([float(row[name] or missing) for row in rows])


@pytest.mark.parametrize(
    ("task", "metric", "suffix"), [(SHORT, "nmse", ""), (FREE, "correlation_distance", "_correlation_distance")]
)
def test_controls_stand_beside_the_circuit(ohmpond, task, metric, suffix):
    cases = {"chip": {"reservoir": CIRCUIT}, "software": {"reservoir.units": 20}}
    spec = {"repeats": 5, "task": task, "cases": cases, "analysis": {"metric": metric}}
    text = ohmpond("run", ohmpond.write("study.yaml", spec), "-o", "out").stdout
    rows = [row for row in ohmpond.read_rows("out/trials.csv") if row["case"] == "chip"]
    assert re.findall(r"Controls for .*: (\w+)", text) == ["chip"]
    for name, key in CONTROLS.items():
        mean, wins = re.search(rf"^  {name} +(\S+) .* (\d) of 5$", text, re.MULTILINE).groups()
        assert float(mean) == pytest.approx(np.nanmean(column(rows, key + suffix)), rel=1e-3)
        assert int(wins) == np.sum(column(rows, metric, np.inf) < column(rows, key + suffix, np.inf))
        assert name in (ohmpond.folder / "out/figures/controls-chip.svg").read_text()
        assert f"<td>{name}</td>" in (ohmpond.folder / "out/report.html").read_text()


def test_a_cap_applies_to_the_controls_too(ohmpond):
    summary = ohmpond.run({"reservoir": CIRCUIT, "task": SHORT, "analysis": {"cap": 0.01}})
    assert [summary[key] for key in ["nmse", *CONTROLS.values()]] == [0.01] * 4


def test_failed_trials_count_as_worst_in_medians(ohmpond):
    reservoir = {"units": 5, "activation": "linear", "connectivity": 1, "weights": "normal"}
    spec = {
        "repeats": 15,
        "reservoir": reservoir,
        "task": SHORT,
        "sweep": {"reservoir.weight_scale": [0.1, 0.4, 0.5, 0.6, 0.7, 0.9, 500]},
    }
    for overrides, missing in [(["analysis.failures=omit"], np.nan), ([], np.inf)]:
        ohmpond.run(spec, *overrides, "-o", "out")
        values = column(ohmpond.read_rows("out/trials.csv"), "nmse", missing).reshape(-1, 15)
        cells = ohmpond.read_rows("out/summary.csv")
        expected = [np.nan if np.isnan(cell).all() else np.nanmedian(cell) for cell in values]
        assert column(cells, "nmse_median") == pytest.approx(expected, nan_ok=True)
    assert any(0 < int(cell["failed"]) < 8 for cell in cells) and any(
        8 <= int(cell["failed"]) < 15 for cell in cells
    )
