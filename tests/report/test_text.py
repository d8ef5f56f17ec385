"""Whatever a user calls a case, a column or a value, each output gives it back as text."""

import json
import os
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from running import query

NAMES = [
    "<script>x</script>&amp;",
    "]]>--><b a='1'>",
    'say "a", b; c',
    "two\nlines\r\n",
    "=1+1",
    "+a",
    "-a",
    "@a",
    "'); DROP TABLE trials; --",
    "../%s%n\x1b[2J é",
]
STRETCHES = {"washout": 10, "train": 100, "test": 50}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = set(), set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.add(text)


def in_a_spreadsheet(name):
    return "'" + name if name[0] in "=+-@" else name


def write_columns(ohmpond, names):
    header = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    rows = np.random.default_rng(0).uniform(size=(200, len(names)))
    np.savetxt(ohmpond.folder / "data.csv", rows, delimiter=",", header=header, comments="", encoding="utf-8")


def check_pictures(out, names):
    page = Page((out / "report.html").read_text())
    assert not page.tags & {"script", "b"}
    assert {re.sub(r"[\0-\x1f]", " ", name) for name in names} <= page.texts
    for file in (out / "figures").iterdir():
        assert re.fullmatch(r"[a-z0-9][a-z0-9._-]*\.svg", file.name)
        assert not {element.tag.split("}")[1] for element in ElementTree.parse(file).iter()} & {"script", "b"}


@pytest.mark.parametrize("key", ["case", "task.column"])
def test_names_stay_text(ohmpond, key):
    names = NAMES if key == "case" else [name.strip() for name in NAMES]
    write_columns(ohmpond, names)
    task = {"kind": "series", "file": "data.csv", **STRETCHES}
    spec = {"repeats": 2, "reservoir": {"units": 10}, "analysis": {"compare": {"between": key}}}
    if key == "case":
        spec |= {"task": task | {"column": 1}, "cases": {name: {} for name in names}}
    else:
        spec |= {"task": task, "sweep": {key: names}}
    summary, out = ohmpond.run(spec, "-o", "out"), ohmpond.folder / "out"
    assert summary["failed"] == 0, summary["first_failure"]
    assert [cell[key] for cell in summary["cells"]] == names
    assert [text for (text,) in query(out, "SELECT text FROM levels ORDER BY level")] == names
    quoted = [in_a_spreadsheet(name) for name in names]
    assert [row[key] for row in ohmpond.read_rows("out/summary.csv")] == quoted
    assert [row[key] for row in ohmpond.read_rows("out/trials.csv")[::2]] == quoted
    assert [row["second"] for row in ohmpond.read_rows("out/comparisons.csv")[:9]] == quoted[1:]
    assert "\x1b" not in ohmpond("report", "out").stdout
    check_pictures(out, names)


def test_the_cases_of_a_search_survive_in_best_yaml(ohmpond):
    search = {"budget": 4, "reservoir.leak_rate": {"from": 0.1, "to": 1}}
    cases = {name: {} for name in NAMES}
    task = {"kind": "narma", **STRETCHES}
    ohmpond.run({"reservoir": {"units": 10}, "task": task, "cases": cases, "search": search}, "-o", "out")
    assert {row["case"] for row in ohmpond.read_rows("out/search.csv")} == set(map(in_a_spreadsheet, NAMES))
    again = json.loads(ohmpond("run", "out/best.yaml", "-o", "again", "--json").stdout)
    assert [cell["case"] for cell in again["cells"]] == NAMES


def test_the_channels_of_a_recording_stay_text(ohmpond):
    names = [name.strip() for name in NAMES]
    write_columns(ohmpond, ["u", *names])
    options = ["--input", "u", "--states", "*", "--exclude", "u", "-o", "out", "--json"]
    card = json.loads(ohmpond("score", "data.csv", *options).stdout)
    assert [channel["name"] for channel in card["channels"]] == names
    check_pictures(ohmpond.folder / "out", names)


def test_a_folder_name_that_is_not_utf8_still_gives_json(ohmpond):
    spec = {"reservoir": {"units": 10}, "task": {"kind": "narma", **STRETCHES}}
    assert ohmpond.run(spec, "-o", os.fsdecode(b"caf\xe9"))["folder"] == "caf?"
