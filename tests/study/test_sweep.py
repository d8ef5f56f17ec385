"""Which trials a study file asks for."""

import pytest
from running import SHORT

UNITS, LEAK, SCALING = "reservoir.units", "reservoir.leak_rate", "reservoir.input_scaling"
BASE = {"reservoir": {"kind": "esn", "units": 10}, "task": SHORT}


def trials(ohmpond, spec, *arguments):
    folder = f"out{len(list(ohmpond.folder.iterdir()))}"
    ohmpond.run(BASE | spec, *arguments, "-o", folder)
    return ohmpond.read_rows(f"{folder}/trials.csv")


def scores(ohmpond, spec, *arguments):
    return [row["nmse"] for row in trials(ohmpond, spec, *arguments)]


def plain(ohmpond, **reservoir):
    return scores(ohmpond, {"reservoir": reservoir})[0]


def test_a_sweep_overrides_a_case_which_overrides_the_command_line_which_overrides_the_file(ohmpond):
    spec = {
        "reservoir": {"units": 10, "leak_rate": 0.9, "input_scaling": 0.9},
        "cases": {"base": None, "own": {LEAK: 0.3, SCALING: 0.3}},
        "sweep": {SCALING: [0.1]},
    }
    expected = [plain(ohmpond, units=12, leak_rate=leak, input_scaling=0.1) for leak in (0.6, 0.3)]
    assert scores(ohmpond, spec, f"{UNITS}=12", f"{LEAK}=0.6") == expected


def test_changing_a_kind_replaces_its_block(ohmpond):
    spec = {
        "reservoir": {"kind": "esn", "units": 10, "leak_rate": 0.5},
        "cases": {"same": {"reservoir.kind": "esn"}, "other": {"reservoir": {"kind": "circuit", "units": 12}}},
    }
    assert scores(ohmpond, spec) == [
        plain(ohmpond, units=10, leak_rate=0.5),
        plain(ohmpond, kind="circuit", units=12),
    ]


@pytest.mark.parametrize("arguments", [["readout.include_input=true"], ["sweep.readout.include_input=[true]"]])
def test_a_kind_given_by_name_outlasts_a_change_to_its_keys(ohmpond, arguments):
    expected = scores(ohmpond, {"readout": {"kind": "pinv", "include_input": True}})
    assert scores(ohmpond, {"readout": "pinv"}, *arguments) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"from": 0.1, "to": 0.5, "step": 0.1}, "0.1 0.2 0.3 0.4 0.5"),
        ({"from": 1, "to": 0, "step": 0.4}, "1 0.6 0.2"),
        ({"from": -0.3, "to": 0.1, "step": 0.1}, "-0.3 -0.2 -0.1 0 0.1"),
        ({"from": 1, "to": 2, "count": 3}, "1 1.5 2"),
        ({"from": 0.01, "to": 10, "count": 4, "scale": "log"}, "0.01 0.1 1 10"),
        ({"from": 1, "to": 10, "count": 3, "scale": "log", "round": True}, "1 3 10"),
        (["1e-1", "2.0"], "0.1 2"),
        (3, "3"),
    ],
)
def test_ranges(ohmpond, values, expected):
    assert [row[SCALING] for row in trials(ohmpond, {"sweep": {SCALING: values}})] == expected.split()


def test_rows_run_through_cases_then_keys_then_repeats_and_keys_can_move_together(ohmpond):
    sweep = {"together": {UNITS: [8, 9], LEAK: [0.5, 1]}, SCALING: [1, 2]}
    rows = trials(ohmpond, {"repeats": 2, "cases": {"a": {}, "b": {"seed": 2}}, "sweep": sweep})
    assert list(rows[0])[:7] == ["case", UNITS, LEAK, SCALING, "repeat", "status", "nmse"]
    assert [tuple(row.values())[:5] for row in rows] == [
        (case, *pair, scaling, repeat)
        for case in "ab"
        for pair in [("8", "0.5"), ("9", "1")]
        for scaling in "12"
        for repeat in "01"
    ]
    assert len({row["nmse"] for row in rows}) == len(rows)


def test_a_key_may_serve_only_some_cells(ohmpond):
    sweep = {"reservoir.topology": ["cycle", "random"], "reservoir.connectivity": [0.3, 0.6]}
    cycle, same, sparse, dense = scores(ohmpond, {"sweep": sweep})
    assert cycle == same and sparse != dense


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (
            "sweep: {reservoir.unit: [1, 2]}",
            [],
            "study.yaml:2: unknown key reservoir.unit; the nearest known key is reservoir.units",
        ),
        ("sweep: {reservoir.jump: [2, 3]}", [], "study.yaml:2: no trial uses reservoir.jump"),
        ("sweep: {reservoir.faults.cut_links: [0, 0.75, 1]}", [], "1 is a count of one"),
        ("sweep: {reservoir.faults: [{cut_links: 0.5}, {cut_links: 1}]}", [], "1 is a count of one"),
        ("sweep: {task.washout: [0.5, 1]}", [], "1 is a count of one"),
        ("search: {reservoir.faults.cut_links: {from: 0, to: 1}}", [], "1 is a count of one"),
        ("sweep: {reservoir.faults.dead_nodes: {from: 0, to: 1, step: 0.5}}", [], "1 is a count of one"),
        ("reservoir: {dt: 1}", [], "study.yaml:2: no trial uses reservoir.dt"),
        ("sweep: {reservoir.units: [5, 6]}", ["reservoir.units=7"], "the sweep or the cases hide it"),
        ("cases: {a: {seed: 2}, b: {seed: 3}}", ["seed=7"], "the sweep or the cases hide it"),
        ("sweep: {repeats: [1, 2]}", [], "`repeats` cannot differ from cell to cell"),
        ("sweep: {seed: []}", [], "seed has no values"),
        ("sweep: {seed: [1, 1.0]}", [], "seed takes the value 1 twice"),
        ("sweep: {seed: {from: 1, to: 2}}", [], "either a step or a count"),
        ("sweep: {seed: {from: 0, to: 2, count: 3, scale: log}}", [], "ends above zero"),
        ("sweep: {seed: {from: 0, to: 1e9, step: 1}}", [], "the limit"),
        ("sweep: {seed: {from: 1, to: 1e5, step: 1}, task.order: [2, 3]}", [], "over 100000 cells"),
        ("repeats: 1e7\nsweep: {reservoir.leak_rate: [1, 2]}", [], "over 10000000 trials"),
        ("sweep: {together: {seed: [1, 2], reservoir.units: [5]}}", [], "which it moves with, has 2"),
        ("sweep: {reservoir.leak_rate: [1, 2]}", [], "study.yaml:2: reservoir.leak_rate: 2 is out of range"),
        ("cases: [a, b]", [], "must be a block of names"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(ohmpond, text, arguments, message):
    study = ohmpond.write("study.yaml", f"task: narma\n{text}\n")
    assert message in ohmpond("run", study, *arguments, "-o", "out", status=2).stderr
    assert not (ohmpond.folder / "out").exists()
