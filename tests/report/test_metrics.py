"""Each metric's declaration reaches help, the store and the intervals."""

import fnmatch
import json

import numpy as np
import pytest
from scipy import stats

SHORT = {"washout": 40, "train": 300, "test": 300}
CIRCUIT = {"kind": "circuit", "network": {"kind": "grid", "rows": 3, "columns": 3}}


@pytest.mark.parametrize(
    ("reservoir", "task"),
    [
        ({"units": 10}, {"kind": "memory_capacity", "max_delay": 5}),
        ({"units": 10}, {"kind": "ipc", "max_delays": [3, 2]}),
        ({"units": 10}, {"kind": "rank"}),
        ({"units": 10}, {"kind": "separation", "train": 3000}),
        ({"units": 10, "wobble": "threshold"}, {"kind": "stability"}),
        ({"units": 10}, {"kind": "narma", "recovery": {"calibration": 200}}),
        (CIRCUIT, {"kind": "waveform"}),
    ],
)
def test_help_lists_every_metric_of_a_trial(ohmpond, reservoir, task):
    sections = json.loads(ohmpond("help", "metrics", "--json").stdout)
    declared = [metric["name"] for section in sections for metric in section["metrics"]]
    ohmpond.run({"reservoir": reservoir, "task": SHORT | task}, "-o", "out")
    (trial,) = ohmpond.read_rows("out/trials.csv")
    assert trial["status"] == "ok"
    for name in set(trial) - {"repeat", "status"}:
        assert any(fnmatch.fnmatch(name, pattern) for pattern in declared), name


def test_help_on_one_metric(ohmpond):
    assert "metric echo_state; higher is better; 0 to 1\n" in ohmpond("help", "echo_state").stdout
    assert "metric energy; 0 or more; in J\n" in ohmpond("help", "energy").stdout


def test_an_interval_stays_within_its_metric_s_range(ohmpond):
    reservoir = {"units": 20, "spectral_radius": 1.4, "input_scaling": 0.3}
    summary = ohmpond.run({"reservoir": reservoir, "task": {"kind": "stability"}, "repeats": 6}, "-o", "out")
    (cell,), trials = summary["cells"], ohmpond.read_columns("out/trials.csv")

    def interval(values):
        return stats.t.interval(0.95, len(values) - 1, values.mean(), stats.sem(values))

    share = interval(trials["echo_state"])
    assert share[1] > 1
    assert [cell["echo_state_low"], cell["echo_state_high"]] == pytest.approx(np.clip(share, 0, 1))
    assert [cell["lyapunov_exponent_low"], cell["lyapunov_exponent_high"]] == pytest.approx(
        interval(trials["lyapunov_exponent"])
    )
