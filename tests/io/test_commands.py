"""Where the commands write their tables, and in what form."""

import csv
import json
import subprocess

import numpy as np
import pytest

NAMES = ["<b>&", 'a "b", c', "two\nlines", "=1+1", "+x", "-x", "@x", "#1", "%RH", "// x", "back\\slash"]
SINE = ["source={kind: sine, steps: 3}", "reservoir={units: 2}"]


def fit(ohmpond, rows, *arguments):
    with (ohmpond.folder / "t.csv").open("w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    ohmpond("fit", "t.csv", "reservoir={kind: nvar}", *arguments, "-o", "m.npz")


@pytest.fixture
def groups(ohmpond):
    """A model of one series for each awkward name."""
    rows = [[name, np.sin(t / 3 + len(name)).item()] for name in NAMES for t in range(60)]
    fit(ohmpond, [["=id", "@level"], *rows], "--group", "1", "warm_up=0")


def as_text(name):
    return "'" + name if name[0] in "=+-@" else name


@pytest.mark.usefixtures("groups")
def test_names_stay_text_and_no_row_becomes_a_comment(ohmpond):
    ohmpond("predict", "m.npz", "t.csv", "-o", "p.csv")
    rows = ohmpond.read_rows("p.csv")
    assert list(rows[0]) == ["'=id", "'@level"]
    assert [row["'=id"] for row in rows[::60]] == [as_text(name) for name in NAMES]
    again = ohmpond("simulate", ohmpond.write("s.yaml", "reservoir: {units: 1}"), "--data", "p.csv")
    assert len(again.stdout.split()) == 1 + len(rows)


@pytest.mark.usefixtures("groups")
@pytest.mark.parametrize("command", [["predict", "m.npz", "t.csv"], ["forecast", "m.npz", "--steps", 2]])
def test_json_holds_the_same_table_as_csv(ohmpond, command):
    table = json.loads(ohmpond(*command, "--json").stdout)
    summary = json.loads(ohmpond(*command, "--json", "-o", "p.csv").stdout)
    rows = ohmpond.read_rows("p.csv")
    assert summary == {"inputs": 1, "targets": 1, "horizon": 1}
    assert [as_text(name) for name in table["columns"]] == list(rows[0])
    assert [[as_text(name), *values] for name, *values in table["data"]] == [
        [name, *map(float, values)] for name, *values in map(dict.values, rows)
    ]
    ohmpond(*command, "-o", "p.json")
    assert json.loads((ohmpond.folder / "p.json").read_text()) == table


def test_simulate_prints_its_states_as_json(ohmpond):
    table = json.loads(ohmpond("simulate", ohmpond.write("s.yaml", ""), *SINE, "--json").stdout)
    ohmpond("simulate", "s.yaml", *SINE, "-o", "x.npy")
    assert table == {"columns": ["x0", "x1"], "data": np.load(ohmpond.folder / "x.npy").tolist()}


def test_writing_to_dev_stdout_keeps_what_a_log_holds(ohmpond):
    log = ohmpond.folder / ohmpond.write("log", "earlier\n")
    with log.open("a") as stream:
        command = [ohmpond.command, "simulate", ohmpond.write("s.yaml", ""), *SINE, "-o", "/dev/stdout"]
        subprocess.run(command, cwd=ohmpond.folder, stdout=stream, check=True)
    assert log.read_text().startswith("earlier\nx0,x1\n")


def test_dates_that_read_alike_either_way_need_no_format(ohmpond):
    fit(ohmpond, [["when", "v"], *([f"1/1/{1900 + t}", np.sin(t).item()] for t in range(100))])
    assert json.loads(ohmpond("forecast", "m.npz", "--steps", 1, "--json").stdout)["data"][0][0] == "2000-01-01"


def test_the_last_letter_of_a_file_is_decoded(ohmpond):
    (ohmpond.folder / "t.csv").write_bytes(b"v\n1\n2\n3a")
    assert '"3a" is not a number' in ohmpond("fit", "t.csv", "--encoding", "windows-1258", status=2).stderr


def test_a_row_of_unknown_units_below_a_date_is_named(ohmpond):
    ohmpond.write("t.csv", "date,level\n,fathoms\n2024-01-01,1\n2024-01-02,2\n")
    assert "start any row of units with #" in ohmpond("fit", "t.csv", status=2).stderr


@pytest.mark.parametrize("index", ["", "Unnamed: 0"])
def test_the_index_that_pandas_writes_drives_nothing(ohmpond, index):
    drive = ["simulate", ohmpond.write("s.yaml", "reservoir: {units: 2}"), "--data"]
    plain = ohmpond(*drive, ohmpond.write("u.csv", "u\n0.5\n0.25\n")).stdout
    assert ohmpond(*drive, ohmpond.write("u.csv", f"{index},u\n0,0.5\n1,0.25\n")).stdout == plain


def test_a_network_is_not_written_under_another_format_s_name(ohmpond):
    spec = ohmpond.write("s.yaml", "source: {kind: constant, steps: 1}")
    assert "only as CSV" in ohmpond("simulate", spec, "--network", "links.npy", status=2).stderr
    assert not (ohmpond.folder / "links.npy").exists()


def test_the_index_that_pandas_writes_may_stand_in_an_edge_list(ohmpond):
    chip = "reservoir={kind: circuit, network: {kind: edges, file: e.csv}, inputs: [0], grounds: [2]}"
    drive = ["simulate", ohmpond.write("s.yaml", SINE[0].replace("=", ": ")), chip]
    ohmpond.write("e.csv", "from,to\n0,1\n1,2\n")
    plain = ohmpond(*drive).stdout
    ohmpond.write("e.csv", ",from,to\n0,0,1\n1,1,2\n")
    assert ohmpond(*drive).stdout == plain


def test_a_constant_column_hides_no_score(ohmpond):
    ohmpond.write("t.csv", "v,store\n" + "".join(f"{np.sin(t / 3)},7\n" for t in range(200)))
    summary = json.loads(ohmpond("fit", "t.csv", "-o", "m.npz", "--json").stdout)
    assert summary["nmse"] < 1e-6
    assert summary["nmse_last_value"] == pytest.approx(2 - 2 * np.cos(1 / 3), rel=0.1)
