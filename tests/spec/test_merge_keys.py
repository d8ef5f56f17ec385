"""`<<` gives the spec that writing the keys out does."""

import pytest
from running import query

START = """task: {kind: narma, washout: 5, train: 30, test: 10}
cases:
  a: &a {reservoir.units: 5, reservoir.leak_rate: 0.5}
  b: &b {reservoir.units: 6, seed: 2}
  c: &c {reservoir: {units: 7, leak_rate: 0.7}, seed: 3}
  d: &d {<<: *a, seed: 4}
  last: """


@pytest.mark.parametrize(
    ("merged", "plain"),
    [
        ("{<<: *a}", "*a"),
        ("{<<: *a, reservoir.units: 9}", "{reservoir: {units: 9, leak_rate: 0.5}}"),
        ("{reservoir.units: 9, <<: *a}", "{reservoir: {units: 9, leak_rate: 0.5}}"),
        ("{<<: [*b, *a]}", "{reservoir: {units: 6, leak_rate: 0.5}, seed: 2}"),
        ("{<<: *c, reservoir: {units: 9}}", "{reservoir: {units: 9}, seed: 3}"),
        ("{<<: *c, reservoir.units: 9}", "{reservoir: {units: 9, leak_rate: 0.7}, seed: 3}"),
        ("{<<: *d, reservoir.leak_rate: null}", "{reservoir: {units: 5}, seed: 4}"),
        ("{reservoir: {<<: {units: 3, leak_rate: 0.1}, units: 4}}", "{reservoir: {units: 4, leak_rate: 0.1}}"),
    ],
)
def test_merged_keys_act_as_if_written_out(ohmpond, merged, plain):
    for name, text in {"merged": merged, "plain": plain}.items():
        ohmpond("run", ohmpond.write("study.yaml", START + text), "-o", name)
    settings = "SELECT label, text FROM cells JOIN settings USING (setting)"
    assert query(ohmpond.folder / "merged", settings) == query(ohmpond.folder / "plain", settings)


def test_merged_keys_of_a_sweep_come_first(ohmpond):
    sweep = "sweep: {seed: [1, 2], <<: {reservoir.units: [3, 4]}}"
    ohmpond("run", ohmpond.write("study.yaml", START.splitlines()[0] + "\n" + sweep), "-o", "out")
    assert query(ohmpond.folder / "out", "SELECT label FROM cells")[1] == ("reservoir.units=3, seed=2",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{<<: 3}", "`<<` takes a block of keys"),
        ("{<<: [*a, [*b]]}", "`<<` takes a block of keys"),
        ("{<<: *a, <<: *b}", "`<<` is given twice"),
        ("{'<<': *a}", "unknown key <<"),
        ("{<<: " * 40 + "{}" + "}" * 40, "this is nested more than 32 deep"),
    ],
)
def test_bad_merges_are_refused(ohmpond, text, message):
    assert (
        f"study.yaml:7: {message}" in ohmpond("run", ohmpond.write("study.yaml", START + text), status=2).stderr
    )
