"""Searches: what they choose, from which data, and what they leave behind."""

import json

import numpy as np
import pytest
from running import SHORT, mark, marked, started, stored, wait_for_trials
from scipy.integrate import solve_ivp

RADIUS, SCALING, LEAK = "reservoir.spectral_radius", "reservoir.input_scaling", "reservoir.leak_rate"
UNITS, TOPOLOGY = "reservoir.units", "reservoir.topology"
RANGES = {RADIUS: {"from": 0.1, "to": 1.5}, SCALING: {"from": 0.01, "to": 10, "scale": "log"}}
STUDY = {"repeats": 2, "reservoir": {"units": 15}, "task": SHORT, "search": {"budget": 48} | RANGES}


def searching(**search):
    return STUDY | {"search": STUDY["search"] | search}


def files(ohmpond, folder, *names):
    return [
        (ohmpond.folder / folder / name).read_bytes()
        for name in names or ["search.csv", "best.yaml", "trials.csv"]
    ]


def measure_memristor(volts, dt, alpha, beta, v_threshold, r_initial):
    """The current through one threshold memristor at the end of each sample."""

    def rate(_, r, v):
        return [beta * v + (alpha - beta) * (abs(v + v_threshold) - abs(v - v_threshold)) / 2]

    resistances = [r_initial]
    for v in volts:
        resistances.append(solve_ivp(rate, (0, dt), resistances[-1:], args=(v,), rtol=1e-10).y[0, -1])
    assert 1 < min(resistances) < max(resistances) < 10
    return volts / resistances[1:]


def test_device_constants_are_recovered_from_a_trace(ohmpond):
    truth = {"alpha": 0.7, "beta": 6.0, "v_threshold": 0.45, "r_initial": 4.0}
    steps = np.arange(300)
    volts = np.sin(2 * np.pi * steps / 20) * np.tile(np.repeat([0.3, 1.0, 0.7], 20), 5)
    ohmpond.write_columns("chip.csv", volts=volts, amps=measure_memristor(volts, 0.1, **truth))
    ranges = {
        "alpha": {"from": 0.05, "to": 5, "scale": "log"},
        "beta": {"from": 1, "to": 50, "scale": "log"},
        "v_threshold": {"from": 0, "to": 1},
        "r_initial": {"from": 1, "to": 10},
    }
    network = {"kind": "edges", "file": ohmpond.write("edge.csv", "from,to\n0,1\n")}
    summary = ohmpond.run(
        {
            "reservoir": {
                "kind": "circuit",
                "network": network,
                "inputs": 0,
                "grounds": 1,
                "sense": "currents",
            },
            "task": {"kind": "trace", "file": "chip.csv", "washout": 0, "validation": 0.5},
            "search": {"budget": 1200, "reservoir.device": ranges},
        }
    )
    chosen = {key.split(".")[-1]: value for key, value in summary["search"][0]["chosen"].items()}
    assert chosen == pytest.approx(truth, rel=1e-3) and summary["trace_nmse"] < 1e-6


@pytest.mark.parametrize("mode", ["one_step", "free_run"])
def test_the_test_stretch_changes_nothing_that_is_selected(ohmpond, mode):
    random = np.random.default_rng(1)
    series = np.sin(0.3 * np.arange(400)) ** 3 + 0.01 * random.normal(size=400)
    spec = STUDY | {"task": {"kind": "series", "file": "x.csv", "washout": 20, "train": 279, "mode": mode}}
    scores = []
    for folder in "ab":
        ohmpond.write_columns("x.csv", x=series)
        scores.append(ohmpond.run(spec, "-o", folder)["nmse"])
        series[300:] = 5 + random.normal(size=100)  # from the first row after the last training target
    assert files(ohmpond, "a", "search.csv", "best.yaml") == files(ohmpond, "b", "search.csv", "best.yaml")
    assert scores[0] != scores[1]


def test_the_winner_has_the_best_median_on_validation_data_and_is_then_tested(ohmpond):
    summary = ohmpond.run(searching(repeats=3), "task.validation=60", "-o", "out")
    (found,), rows = summary["search"], ohmpond.read_rows("out/search.csv")
    scores = [float(row["score"]) for row in rows]
    assert len(rows) == 16 and found["trials"] == 48 and found["validation"] == min(scores)
    assert [float(row["best_score"]) for row in rows] == list(np.minimum.accumulate(scores))
    chosen = ["search=null", *(f"{key}={value}" for key, value in found["chosen"].items())]
    assert ohmpond.run(STUDY, *chosen, "repeats=3", "task.validation=60")["best"]["nmse_median"] == min(scores)
    assert ohmpond.run(STUDY, *chosen)["nmse"] == summary["nmse"]
    assert "Progress of the search" in (ohmpond.folder / "out/report.html").read_text()


def test_a_metric_may_be_maximised(ohmpond):
    task = {"kind": "memory_capacity", "max_delay": 20, "train": 300, "test": 100}
    (found,) = ohmpond.run(searching(metric="memory_capacity") | {"task": task}, "-o", "out")["search"]
    assert found["validation"] == max(float(row["score"]) for row in ohmpond.read_rows("out/search.csv"))
    assert found["chosen"][SCALING] < 0.3


def test_candidates_keep_to_their_ranges_and_start_from_the_files_values(ohmpond):
    search = {
        UNITS: {"from": 5, "to": 20},
        TOPOLOGY: ["random", "cycle"],
        "reservoir.connectivity": {"from": 0.5, "to": 1},
    }
    ohmpond.run(
        searching(**search) | {"reservoir": {"units": 7, "topology": "cycle", "input_scaling": 0.25}},
        "-o",
        "out",
    )
    rows = ohmpond.read_rows("out/search.csv")
    assert [rows[0][key] for key in (UNITS, TOPOLOGY, SCALING, RADIUS)] == ["7", "cycle", "0.25", "0.8"]
    assert all(5 <= int(row[UNITS]) <= 20 and 0.01 <= float(row[SCALING]) <= 10 for row in rows)
    assert {row[TOPOLOGY] for row in rows} == {"random", "cycle"} and {row["status"] for row in rows} == {"ok"}


def test_a_search_depends_on_its_seed_but_not_on_threads(ohmpond):
    spec = searching(repeats=2, budget=96)
    for threads in (1, 3):
        ohmpond.run(spec, "-o", threads, "--threads", threads)
    ohmpond.run(spec, "search.seed=1", "-o", "other")
    assert files(ohmpond, "1") == files(ohmpond, "3") != files(ohmpond, "other")


def test_a_larger_budget_continues_the_search_and_other_ranges_are_another_study(ohmpond):
    ohmpond.run(STUDY, "search.budget=30", "-o", "out")
    count = mark(ohmpond.folder / "out")
    for folder in ("out", "whole"):
        ohmpond.run(STUDY, "search.budget=70", "-o", folder)
    assert files(ohmpond, "out") == files(ohmpond, "whole") and marked(ohmpond.folder / "out") == count
    failure = ohmpond("run", "study.yaml", f"search.{RADIUS}.to=2", "-o", "out", status=2)
    assert f"search.{RADIUS}: {{from: 0.1, to: 2}}" in failure.stderr


@pytest.mark.heavy
def test_a_killed_search_resumes(ohmpond):
    spec, out = searching(budget=240) | {"reservoir": {"units": 100}, "task": "narma"}, ohmpond.folder / "out"
    with started(
        ohmpond.folder, ohmpond.command, "run", ohmpond.write("study.yaml", spec), "-o", "out", "--threads", 1
    ):
        wait_for_trials(out, more_than=16)
    assert "Chosen by the search" in ohmpond("report", "out").stdout
    count = mark(out)
    for folder in ("out", "whole"):
        ohmpond.run(spec, "-o", folder)
    assert files(ohmpond, "out") == files(ohmpond, "whole") and marked(out) == count < len(stored(out))


def test_best_yaml_reproduces_every_cell_from_anywhere(ohmpond):
    (ohmpond.folder / "lab").mkdir()
    ohmpond.write_columns("lab/x", x=np.sin(0.3 * np.arange(300)) ** 3)  # a column that is named like its file
    spec = STUDY | {
        "reservoir": {"units": 15, "connectivity": 0.5},
        "task": {"kind": "series", "file": "x", "column": "x"},
        "cases": {
            "random": {},
            "cycle": {TOPOLOGY: "cycle", "search.budget": 16},
            "fixed": {"search": None},
            "chip": {
                "reservoir": {"kind": "circuit", "units": 8, "substeps": 1},
                "search.reservoir.dt": {"from": 0.01, "to": 1},
            },
        },
        "sweep": {LEAK: [0.5, 1]},
        "analysis": {"compare": {"between": LEAK}},
    }
    ohmpond("run", ohmpond.write("lab/study.yaml", spec), "-o", "deep/out")
    tried = ohmpond.read_rows("deep/out/search.csv")
    assert [sum(row["case"] == case for row in tried) for case in spec["cases"]] == [96, 32, 0, 96]
    assert all(bool(row[RADIUS]) != bool(row["reservoir.dt"]) for row in tried)
    ohmpond("run", "deep/out/best.yaml", "-o", "again")
    first, again = (
        [row["nmse"] for row in ohmpond.read_rows(f"{folder}/trials.csv")] for folder in ("deep/out", "again")
    )
    assert first == again and len(set(first)) == 16


def test_the_parts_of_a_composite_can_be_searched(ohmpond):
    search = {"budget": 16, "reservoir.parts.a.units": {"from": 5, "to": 20}}
    spec = {"reservoir": {"kind": "composite", "parts": {"a": "esn", "b": {}}}, "task": SHORT, "search": search}
    summary = ohmpond.run(spec, "-o", "out")
    assert {row["status"] for row in ohmpond.read_rows("out/search.csv")} == {"ok"}
    assert json.loads(ohmpond("run", "out/best.yaml", "--json").stdout)["nmse"] == summary["nmse"]


def test_failed_and_invalid_candidates_count_as_worst(ohmpond):
    device = {"r_min": {"from": 1, "to": 8}, "r_max": {"from": 2, "to": 10}}
    cases = {
        "diverging": {
            "reservoir.activation": "linear",
            f"search.{RADIUS}": {"from": 0.5, "to": 500, "scale": "log"},
        },
        "invalid": {
            "reservoir": {"kind": "circuit", "units": 8, "substeps": 1},
            "search.reservoir.device": device,
        },
        "hopeless": {"reservoir.activation": "linear", f"search.{RADIUS}": {"from": 500, "to": 600}},
    }
    summary = ohmpond.run(STUDY | {"reservoir": {"kind": "esn", "units": 10}, "cases": cases}, "-o", "out")
    failed = [row for row in ohmpond.read_rows("out/search.csv") if row["status"] != "ok"]
    assert {row["case"] for row in failed} == set(cases) and not any(row["score"] for row in failed)
    statuses = [row["status"] for row in ohmpond.read_rows("out/trials.csv")]
    assert statuses[:4] == ["ok"] * 4 and "the search found no candidate that works" in statuses[4]
    assert summary["search"][2]["validation"] is None


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("search: {reservoir.leak: {from: 0.1, to: 1}}", [], "study.yaml:2: unknown key reservoir.leak;"),
        (
            "search: {reservoir.leak_rate: {from: 0.1, to: 2}}",
            [],
            "study.yaml:2: reservoir.leak_rate: 2 is out of range",
        ),
        ("search: {reservoir.topology: [cycle, ring]}", [], "'ring' is not one of"),
        ("search: {reservoir.dt: {from: 0.1, to: 1}}", [], "study.yaml:2: no trial uses search.reservoir.dt"),
        ("search: {reservoir.units: {from: 5, to: 9, step: 1}}", [], "unknown key search.reservoir.units.step"),
        ("search: {reservoir.units: {from: 5, to: 5}}", [], "nothing to search"),
        ("search: {budgte: 5}", [], "the nearest known key is search.budget"),
        ("search: {budget: 5}", [], "a search needs keys"),
        ("search: {budget: 2, repeats: 3, reservoir.units: [5, 6]}", [], "one candidate alone takes 3 trials"),
        ("search: {task.train: [100, 200]}", [], "task.train cannot be searched"),
        ("search: {reservoir.units: [5, 6]}", ["task.validation=0"], "would select on the test stretch"),
        ("search: {reservoir.units: [5, 6]}", ["reservoir.units=7"], "the search hides reservoir.units"),
        ("search: {reservoir.units: [5, 6]}", ["sweep.reservoir.units=[7]"], "both swept and searched"),
        (
            "search: {metric: nsme, reservoir.units: [5, 6]}",
            [],
            "study.yaml:2: search.metric: no candidate has a `nsme`",
        ),
    ],
)
def test_mistakes(ohmpond, text, arguments, message):
    study = ohmpond.write("study.yaml", f"task: narma\n{text}\n")
    assert message in ohmpond("run", study, *arguments, status=2).stderr
