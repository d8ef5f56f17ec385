"""A key that no trial uses is an error, and one that any trial uses is not."""

import pytest

SHORT = "task: {kind: narma, washout: 10, train: 100, test: 50}\n"
CHIP = "reservoir: {kind: circuit, network: {kind: edges, file: e.csv}, inputs: [0], grounds: [2]}\n"


@pytest.fixture(autouse=True)
def edge_lists(ohmpond):
    ohmpond.write("e.csv", "from,to,r_max\n0,1,20\n1,2,30\n")
    ohmpond.write("bare.csv", "from,to\n0,1\n1,2\n")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("task.resync: 5", "yaml:2: no trial uses task.resync: it has no effect without `ahead`"),
        ("task.recovery.threshold: 5", "task.recovery.threshold: it has no effect without `calibration`"),
        ("task.recovery.deadline: 5", "task.recovery.deadline: it has no effect without `calibration`"),
        (CHIP + "cases: {a: {reservoir.device.r_max: 50}}", "the column in e.csv replaces it"),
        (CHIP + "sweep: {reservoir.device.r_max: [40, 50]}", "the column in e.csv replaces it"),
    ],
)
def test_a_key_without_effect_is_refused(ohmpond, lines, message):
    assert message in ohmpond("run", ohmpond.write("s.yaml", SHORT + lines), status=2).stderr


@pytest.mark.parametrize(
    ("lines", "arguments"),
    [
        (CHIP + "reservoir.device.r_min: 2", []),
        (CHIP + "reservoir.device.r_max: 50", []),
        (CHIP + "reservoir.device.r_max: 50\nsweep: {reservoir.network.file: [e.csv, bare.csv]}", []),
        ("cases: {a: {readout: pinv}, b: {}}\nsweep: {readout.include_input: [true, false]}", []),
        ("sweep: {readout.include_input: [true, false]}", ["readout=pinv"]),
    ],
)
def test_a_key_that_some_trial_uses_is_accepted(ohmpond, lines, arguments):
    ohmpond("run", ohmpond.write("s.yaml", SHORT + lines), *arguments, "-o", "out")
    assert {row["status"] for row in ohmpond.read_rows("out/trials.csv")} == {"ok"}
