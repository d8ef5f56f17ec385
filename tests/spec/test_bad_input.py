"""Bad input exits 2, and names the file, the place and the cause."""

import pytest

EDGES = "reservoir:\n  kind: circuit\n  network: {kind: edges, file: e.csv}\n  inputs: [0]\n  grounds: [2]\n"
GIVEN = "reservoir:\n  weights: w.csv\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12))

CASES = {
    "unknown key": ("seed: 1\nreservoir:\n  spectral_raduis: 1", {}, ["s.yaml:3", "reservoir.spectral_radius"]),
    "a level too high": ("leak_rate: 0.5", {}, ["nearest known key is reservoir.leak_rate"]),
    "currents rounded": (
        "reservoir: {kind: circuit, sense: currents, sensing: {bits: 8}}",
        {},
        ["s.yaml:1", "sensing.range in amperes"],
    ),
    "unknown block": ("resevoir: {}", {}, ["s.yaml:1", "nearest known key is reservoir"]),
    "unknown kind": ("reservoir: {kind: esm}", {}, ["s.yaml:1", "'esm'", "esn, circuit"]),
    "out of range": (
        "reservoir:\n  leak_rate: 1.5",
        {},
        ["s.yaml:2", "reservoir.leak_rate", "above 0, up to 1"],
    ),
    "not whole": ("reservoir: {units: 2.5}", {}, ["reservoir.units", "whole number"]),
    "not finite": ("reservoir: {input_scaling: .nan}", {}, ["reservoir.input_scaling", "finite"]),
    "list for a value": ("reservoir: {units: [1, 2]}", {}, ["reservoir.units", "sweep"]),
    "twice": ("reservoir.units: 3\nreservoir: {units: 4}", {}, ["s.yaml:2", "twice", "s.yaml:1"]),
    "unused": ("reservoir:\n  topology: cycle\n  connectivity: 0.2", {}, ["s.yaml:3", "no trial uses"]),
    "not YAML": ("seed: 1\nreservoir: {units: 3", {}, ["s.yaml:", "not YAML"]),
    "tab": ("reservoir:\n\tunits: 3", {}, ["s.yaml:2", "spaces, not tabs"]),
    "no-break space": ("seed:\u00a01\ntitle: a", {}, ["s.yaml:1 has a no-break space"]),
    "zero byte": ('reservoir: {weights: "runs\\01.csv"}', {}, ["s.yaml:1", "single quotes"]),
    "too deep": ("seed: " + "[" * 100000, {}, ["s.yaml:1", "nested more than 32"]),
    "alias bomb": (BOMB, {}, ["at most 250000 values"]),
    "missing file": ("reservoir: {weights: gone.npy}", {}, ["s.yaml:1", "gone.npy"]),
    "ragged": (GIVEN, {"w.csv": "0.1,0.2\n0.3,0.1\n0.4\n"}, ["w.csv:3"]),
    "NaN in weights": (GIVEN, {"w.csv": "0.1,0.2\nnan,0.4\n"}, ["w.csv:2", "nan"]),
    "NaN in data": ("", {"u.csv": "u\n1\nnan\n3\n"}, ["u.csv:3", "nan"]),
    "not square": (GIVEN, {"w.csv": "0.1,0.2,0.3\n0.4,0.5,0.6\n"}, ["s.yaml:2", "w.csv is 2 x 3"]),
    "wrong units": (GIVEN + "  units: 3", {"w.csv": "0.1,0.2\n0.3,0.4\n"}, ["s.yaml:3", "2 x 2"]),
    "wired twice": (GIVEN + "  connectivity: 0.1", {"w.csv": "0.5\n"}, ["no topology or connectivity"]),
    "idle key": ("reservoir: {sensing: {range: [0, 1]}}", {}, ["sensing.range", "no effect without `bits`"]),
    "overruled key": ("reservoir: {kind: circuit, substeps: 1, tolerance: 1e-3}", {}, ["beside `substeps`"]),
    "other unit": (EDGES, {"e.csv": "from,to,r_max (kohm)\n0,1,1\n1,2,1\n"}, ["e.csv", "must be in ohm"]),
    "other device": (EDGES, {"e.csv": "from,to,conductance\n0,1,1\n1,2,1\n"}, ["such as `resistor`"]),
    "wrong inputs": ("reservoir: {input_weights: w.csv}", {"w.csv": "0.1,0.2\n0.3,0.4\n"}, ["must be 2 x 1"]),
    "repeated link": (GIVEN, {"w.csv": "from,to,weight\n0,1,1\n1,0,1\n0,1,2\n"}, ["w.csv:4", "twice"]),
    "no radius": ("reservoir: {topology: delay_line, spectral_radius: 1}", {}, ["no cycle", "weight_scale"]),
    "one hop in cycles": ("reservoir: {propagation: one_hop}", {}, ["cycles make impossible"]),
    "one hop in a given cycle": (
        GIVEN + "  propagation: one_hop",
        {"w.csv": "0,0.5\n0.5,0\n"},
        ["s.yaml:3", "a cycle"],
    ),
    "cycle without cycles": ("reservoir: {topology: cycle, cycles: false}", {}, ["cannot be without cycles"]),
    "no path": (EDGES, {"e.csv": "from,to\n0,1\n2,3\n"}, ["s.yaml:4", "node 0 has no path to ground", "e.csv"]),
    "no such node": (EDGES, {"e.csv": "from,to\n0,1\n"}, ["s.yaml:5", "no node 2"]),
    "bad node": (EDGES, {"e.csv": "from,to\n0,1\n1,-2\n"}, ["e.csv:3", "out of range"]),
    "bad edge value": (EDGES, {"e.csv": "from,to,r_min\n0,1,1\n1,2,0\n"}, ["e.csv:3", "r_min", "out of range"]),
    "crossed edge values": (
        EDGES,
        {"e.csv": "from,to,r_min\n0,1,1\n1,2,20\n"},
        ["e.csv", "edge 2", "below r_min"],
    ),
    "unknown column": (
        EDGES,
        {"e.csv": "from,to,betta\n0,1,1\n1,2,1\n"},
        ["e.csv", "'betta'", "nearest is beta"],
    ),
    "too many columns": (
        EDGES,
        {"e.csv": "from,to\n0,1\n1,2\n", "u.csv": "a,b\n1,2\n"},
        ["s.yaml:4", "2 values"],
    ),
    "bad part": (
        "reservoir:\n  kind: composite\n  parts:\n    a: {units: 0}",
        {},
        ["s.yaml:4", "parts.a.units"],
    ),
    "too many links": (
        "reservoir: {units: 1e7, connectivity: 1}",
        {},
        ["reservoir.units", "does not fit in memory"],
    ),
    "too large a board": (
        "reservoir: {kind: circuit, network: {width: 1e7}}",
        {},
        ["width", "does not fit in memory"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_mistake_is_named_and_nothing_is_lost(ohmpond, name):
    spec, files, words = CASES[name]
    for file, text in ({"s.yaml": spec, "u.csv": "1\n2\n", "x.csv": "earlier"} | files).items():
        ohmpond.write(file, text)
    done = ohmpond("simulate", "s.yaml", "--data", "u.csv", "-o", "x.csv", status=2, timeout=20)
    assert all(word in done.stderr for word in words), done.stderr
    assert (ohmpond.folder / "x.csv").read_text() == "earlier"
    assert not list(ohmpond.folder.glob("*.partial"))


def test_a_readout_that_cannot_fit_is_refused_before_any_work(ohmpond):
    ohmpond.write("s.yaml", "task: narma\nreservoir: {units: 3e6}")
    assert "s.yaml:2: reservoir.units: a readout on 3000000 states" in ohmpond("run", "s.yaml", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["walk"], "unknown command"),
        (["run"], "usage: ohmpond run"),
        (["run", "s.yaml", "units"], "KEY=VALUE"),
        (["run", "s.yaml", "reservoir.unit=3"], "argument reservoir.unit=3: unknown key"),
        (["run", "s.yaml", "--threads", "0"], "--threads"),
        (["run", "s.yaml", "--data", "u.csv"], "takes no --data"),
        (["run", "s.yaml", "-xq"], "unknown option -x"),
        (["fit", "u.csv", "--input", "a", "--input", "b"], "--input is given twice"),
        (["simulate", "s.yaml", "-o", "x.csv", "--devices", "x.csv"], "both write to x.csv"),
        (["run", "absent.yaml"], "absent.yaml: cannot read"),
        (["simulate", "s.yaml"], "nothing drives the reservoir"),
        (["simulate", "s.yaml", "source=sine", "-o", "absent/x.csv"], "absent/x.csv: cannot write"),
        (["export", "spice", "s.yaml", "source=sine", "-o", "x.cir"], "kind `circuit`"),
        (["help", "leek_rate"], "nearest topic is leak_rate"),
    ],
)
def test_bad_usage(ohmpond, arguments, words):
    ohmpond.write("s.yaml", "task: narma")
    assert words in ohmpond(*arguments, status=2).stderr


def test_a_run_that_overflows_fails_and_writes_nothing(ohmpond):
    ohmpond.write("s.yaml", "reservoir: {activation: linear, spectral_radius: 10}\nsource: constant")
    assert "diverged at row" in ohmpond("simulate", "s.yaml", "-o", "x.npy", status=1).stderr
    assert not (ohmpond.folder / "x.npy").exists()


def test_a_dotted_key_leaves_an_alias_of_its_block_alone(ohmpond):
    ohmpond.write(
        "s.yaml",
        "task: {kind: narma, train: 100, test: 50}\n"
        "cases: {a: &a {reservoir.units: 5, reservoir.leak_rate: 0.5}, b: *a, c: *a}\n"
        "cases.a.reservoir.input_scaling: 0.1",
    )
    ohmpond("run", "s.yaml", "-o", "out")
    a, b, c = (row["nmse"] for row in ohmpond.read_rows("out/trials.csv"))
    assert a != b == c


def test_paths_are_relative_to_the_file_that_names_them(ohmpond):
    (ohmpond.folder / "sub").mkdir()
    ohmpond.write("sub/w.csv", "0.5\n")
    ohmpond.write("w.csv", "0.25\n")
    ohmpond.write("sub/s.yaml", "reservoir: {weights: w.csv, input_weights: constant, activation: linear}")
    drive = ["simulate", "sub/s.yaml", "source={kind: constant, steps: 2}"]
    assert ohmpond(*drive).stdout.split() == ["x0", "1", "1.5"]
    assert ohmpond(*drive, "reservoir.weights=w.csv").stdout.split() == ["x0", "1", "1.25"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{kind: sine, period: 4}", [1, 3, 1, -1, 1]),
        ("{kind: triangle, period: 8}", [1, 2, 3, 2, 1]),
        ("{kind: pulses, period: 4, duty: 0.25}", [3, 1, 1, 1, 3]),
        ("{kind: ramp}", [1, 1.5, 2, 2.5, 3]),
        ("{kind: constant}", [3] * 5),
    ],
)
def test_waveforms(ohmpond, source, expected):
    node = "{units: 1, weight_scale: 0, input_weights: constant, bias_scaling: 0, activation: linear}"
    ohmpond.write("s.yaml", f"reservoir: {node}\nsource: {source}")
    printed = ohmpond("simulate", "s.yaml", "source.steps=5", "source.amplitude=2", "source.offset=1").stdout
    assert [float(value) for value in printed.split()[1:]] == expected


def test_a_trial_whose_fault_never_comes_or_whose_states_explode_is_not_a_success(ohmpond):
    ohmpond.write("s.yaml", "task: {kind: narma, washout: 0, train: 300, test: 300}")
    late = ohmpond("run", "s.yaml", "reservoir.faults={dead_nodes: 5, at: 600}", status=2)
    assert "step 600, but the task ends after 600" in late.stderr
    assert (
        "diverged"
        in ohmpond("run", "s.yaml", "reservoir={activation: linear, spectral_radius: 1.3}", status=1).stderr
    )
