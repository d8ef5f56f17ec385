"""The part that each column and file plays."""

import json

import numpy as np
import pytest
from fitting import FIXED, column, fit, forecast, noise, waves

N = np.arange(120)


def dated(ohmpond, name, unit):
    times = np.datetime64("2020-01-01") + N * np.timedelta64(1, unit)
    return ohmpond.write(
        name, "Date,y\n" + "".join(f"{t},{y}\n" for t, y in zip(times, waves(120), strict=True))
    )


@pytest.mark.parametrize(
    "command",
    [
        "fit a.csv -o a.csv",
        "fit a.csv -o link.csv",
        "fit a.csv --spec s.yaml -o ./s.yaml",
        "forecast m.npz --steps 2 -o m.npz",
        "predict m.npz a.csv -o a.csv",
        "simulate s.yaml --data a.csv --network a.csv",
        "simulate s.yaml reservoir.weights=a.csv -o a.csv",
        "simulate w.yaml -o link.csv",
        "export spice w.yaml -o a.csv",
    ],
)
def test_an_input_is_never_overwritten(ohmpond, command):
    fit(ohmpond, dated(ohmpond, "a.csv", "D"), *FIXED)
    ohmpond.write("s.yaml", "reservoir: esn")
    ohmpond.write("w.yaml", "reservoir: {kind: circuit, network: {kind: edges, file: a.csv}}")
    (ohmpond.folder / "link.csv").symlink_to("a.csv")
    before = {path: path.read_bytes() for path in ohmpond.folder.iterdir()}
    assert "also an input" in ohmpond(*command.split(), status=2).stderr
    assert before == {path: path.read_bytes() for path in ohmpond.folder.iterdir()}


@pytest.mark.parametrize(
    ("times", "following"),
    [
        ({"Year": 2000 + N // 12, "Month": N % 12 + 1}, "2010-01-01"),
        ({"Year": 2000 + N // 4, "Quarter": N % 4 + 1}, "2030-01-01"),
        *(
            ({"date": [form.format(2000 + n // 4, n % 4 + 1) for n in N]}, "2030-01-01")
            for form in ["{}Q{}", "{}-Q{}", "{} q{}", "Q{1} {0}"]
        ),
        ({"Year": 2000 + 0 * N, "Month": 1 + 0 * N, "Day": 1 + N // 24, "Hour": N % 24}, "2000-01-06 00:00:00"),
        ({"Date": 20200101 + N // 24, "Hour": N % 24}, "2020-01-06 00:00:00"),
        ({"epoch_ms": 1700000000000 + 1000 * N}, "1700000120000"),
    ],
)
def test_times_order_the_rows_and_are_not_learnt(ohmpond, times, following):
    rows = []
    for way in (1, -1):
        data = ohmpond.write_columns("d.csv", **{k: v[::way] for k, v in ({"y": waves(120)} | times).items()})
        summary = fit(ohmpond, data, *FIXED)
        assert summary["inputs"] == ["y"]
        assert [summary["time"], *summary.get("time_parts", [])] == list(times)
        rows.append(forecast(ohmpond, 1)[0])
    assert rows[0] == rows[1]
    assert following in rows[0].values()


def test_backward_rows_that_cannot_be_sorted_are_refused(ohmpond):
    data = ohmpond.write_columns("d.csv", Year=2020 - N // 52, Week=52 - N % 52, y=waves(120))
    assert "newest first" in ohmpond("fit", data, *FIXED, status=2).stderr


def test_an_unnamed_index_is_neither_learnt_nor_suggested(ohmpond):
    data = ohmpond.write_columns("d.csv", **{"": N * 53 % 120, "level": waves(120)})
    summary = fit(ohmpond, data, *FIXED)
    assert (summary["inputs"], summary["ignored"]) == (["level"], ["column 1"])
    assert 'mean "level"' in ohmpond("fit", data, "--target", "q", status=2).stderr


def test_a_ramp_that_is_the_only_input_is_no_time(ohmpond):
    data = ohmpond.write_columns("d.csv", Voltage=N / 100, Current=waves(120))
    assert fit(ohmpond, data, *FIXED, "--target", "Current")["inputs"] == ["Voltage"]
    assert fit(ohmpond, data, *FIXED)["time"] == "Voltage"


def test_ignored_columns_are_listed(ohmpond):
    data = ohmpond.write_columns(
        "d.csv", Date=20200101 + N // 24, Hour=N % 24, y=waves(120), Price=["n.a."] * 120
    )
    assert fit(ohmpond, data, *FIXED)["ignored"] == ["Price"]
    assert fit(ohmpond, data, *FIXED, "--time", "none")["ignored"] == ["Date", "Hour", "Price"]


def test_each_series_has_its_own_interval(ohmpond):
    y = np.r_[noise(120), 100 * noise(120, seed=1)]
    fit(ohmpond, ohmpond.write_columns("d.csv", store=[1] * 120 + [2] * 120, y=y), *FIXED, "--group", "store")
    rows = forecast(ohmpond, 1)
    small, large = column(rows, "y_high") - column(rows, "y")
    assert small < large / 5
    assert 100 < large < 300


def test_another_step_is_refused(ohmpond):
    fit(ohmpond, dated(ohmpond, "day.csv", "D"), *FIXED)
    finer = dated(ohmpond, "minute.csv", "m")
    for command in (["predict", "m.npz"], ["forecast", "m.npz", "--steps", 3, "--data"]):
        assert "1 minute, but the model's is 1 day" in ohmpond(*command, finer, status=2).stderr
        ohmpond(*command, finer, "--time", "none")


def test_a_failed_forecast_prints_nothing(ohmpond):
    fit(ohmpond, ohmpond.write_columns("d.csv", u=noise(120), y=waves(120)), *FIXED, "--target", "y")
    assert not ohmpond("forecast", "m.npz", "--steps", 3, status=2).stdout


@pytest.mark.parametrize(("names", "inputs"), [("t,V", 1), ("V,Time (s)", 1), ("T,V", 2), ("t", 1)])
def test_a_time_drives_nothing(ohmpond, names, inputs):
    data = ohmpond.write_columns("d.csv", **dict.fromkeys(names.split(","), N / 100))
    done = ohmpond(
        "simulate", ohmpond.write("s.yaml", "reservoir: esn"), "--data", data, "-o", "x.csv", "--json"
    )
    assert json.loads(done.stdout)["inputs"] == inputs
