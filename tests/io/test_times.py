"""One policy for times, gaps and missing values, whichever command reads the table."""

import json

import numpy as np
import pandas as pd
import pytest
from fitting import FIXED, column, fit, forecast

DAYS = np.datetime64("2024-01-01") + np.arange(210)
WIRE = "reservoir: {kind: nvar, delays: 1, degree: 1}"
LINEAR = ("reservoir={kind: nvar, delays: 4, degree: 1}", "readout.ridge=1e-12", "washout=5")
NOISE = np.random.default_rng(0).normal(size=400)


def read_back(ohmpond, data, *options, status=0):
    """The inputs that `simulate` takes from a table, or its refusal."""
    done = ohmpond(
        "simulate", ohmpond.write("wire.yaml", WIRE), "--data", data, "--json", *options, status=status
    )
    return done.stderr if status else np.array(json.loads(done.stdout)["data"])


def without(rows, **columns):
    return {name: np.delete(values, rows) for name, values in columns.items()}


@pytest.mark.parametrize(
    ("times", "period"),
    [
        (DAYS, 7),
        (DAYS[np.is_busday(DAYS)], 5),
        (np.datetime64("2000-01") + np.arange(180), 12),
        (np.datetime64("2024-01-01T00:00") + np.arange(300) * np.timedelta64(1, "h"), 24),
        (np.arange(200) / 10 + NOISE[:200] / 300, 9),
    ],
    ids=["days", "weekdays", "months", "hours", "jittered"],
)
def test_a_season_with_sharp_peaks_carries_across_gaps(ohmpond, times, period):
    rows = len(times)
    truth = np.resize(10.0 * (np.arange(period) == 1) + np.arange(period) % 3, rows + period)
    missing = [31, 32, rows - 4, rows - 2]
    series = without(missing, time=times.astype(str), y=truth[:rows] + 0.01 * NOISE[:rows])
    data = ohmpond.write_columns("d.csv", **series)
    summary = fit(ohmpond, data)
    assert (summary["gaps"], summary["restored"]) == (3, 4)
    np.testing.assert_allclose(column(forecast(ohmpond, period), "y"), truth[rows:], atol=0.5)
    ohmpond("predict", "m.npz", data, "-o", "p.csv")
    predicted = ohmpond.read_rows("p.csv")
    assert len(predicted) == rows - 4
    assert float(predicted[-1]["y"]) == pytest.approx(truth[rows], abs=0.5)


def test_nothing_is_learnt_from_an_estimate(ohmpond):
    data = ohmpond.write_columns("d.csv", **without([50, 51, 90], date=DAYS.astype(str), y=NOISE[:210]))
    assert fit(ohmpond, data, *FIXED, "washout=0")["examples"] == 209 - 3


HOURS = np.datetime64("2024-01-01T00") + np.arange(24 * 28)


@pytest.mark.parametrize(
    "times",
    [
        DAYS[np.is_busday(DAYS, weekmask="1111110")],
        HOURS[(np.arange(len(HOURS)) % 24 > 5)].astype("datetime64[m]"),
        np.cumsum(np.random.default_rng(1).exponential(size=200)),
        np.cumsum(np.random.default_rng(1).uniform(0.01, 0.04, 200)),
    ],
    ids=["closed on Sundays", "closed at night", "events", "a loose clock"],
)
def test_times_that_lack_nothing_leave_rows_as_neighbours(ohmpond, times):
    data = ohmpond.write_columns("d.csv", time=times.astype(str), y=np.sin(np.arange(len(times)) / 3))
    timed, plain = fit(ohmpond, data, *LINEAR), fit(ohmpond, data, *LINEAR, "--time", "none")
    assert "restored" not in timed
    assert timed["nmse"] == plain["nmse"]


def test_a_model_remembers_that_sundays_are_closed(ohmpond):
    days = DAYS[np.is_busday(DAYS, weekmask="1111110")].astype(str)
    y = np.sin(np.arange(len(days)) / 3)
    fit(ohmpond, ohmpond.write_columns("d.csv", date=days, y=y), *LINEAR, "washout=6", "lags=6")
    recent = ohmpond.write_columns("r.csv", date=days[-14:], y=y[-14:])
    assert column(forecast(ohmpond, 1, "--data", recent), "y") == pytest.approx(np.sin(len(days) / 3), abs=1e-4)


def series_nmse(ohmpond, name, status=0, **keys):
    task = {"kind": "series", "file": name, **keys}
    spec = ohmpond.write("s.yaml", {"reservoir": {"units": 20}, "task": task})
    done = ohmpond("run", spec, "--json", "-o", f"{name}-{len(keys)}", status=status)
    return done.stderr if status else json.loads(done.stdout)["nmse"]


def test_the_series_task_sorts_and_restores_rows(ohmpond):
    whole = {"date": DAYS.astype(str), "y": np.sin(np.arange(210) / 2)}
    shuffle = np.random.default_rng(0).permutation(210)
    plain = series_nmse(ohmpond, ohmpond.write_columns("a.csv", y=whole["y"]))
    assert (
        series_nmse(ohmpond, ohmpond.write_columns("b.csv", **{k: v[shuffle] for k, v in whole.items()}))
        == plain
    )
    gappy = ohmpond.write_columns("c.csv", **without([60, 190, 191], **whole))
    assert series_nmse(ohmpond, gappy) < 1e-4 < 1e-2 < series_nmse(ohmpond, gappy, time="none")
    twice = ohmpond.write_columns("d.csv", date=np.repeat(DAYS, 2).astype(str), y=np.repeat(whole["y"], 2))
    assert "d.csv:3: column date: 2024-01-01 comes twice" in series_nmse(ohmpond, twice, status=2)


@pytest.mark.parametrize("marker", [9.91e37, -9.9e37, -9999, -999.9, 9999, -99.99, 3.4028235e38, -32768])
def test_a_marker_is_a_missing_value(ohmpond, marker):
    u = NOISE[:60].copy()
    u[40] = marker
    data = ohmpond.write_columns("d.csv", u=u)
    for refusal in (
        read_back(ohmpond, data, status=2),
        series_nmse(ohmpond, data, status=2),
        ohmpond("fit", data, status=2).stderr,
    ):
        assert "d.csv:42: column u: " in refusal
        assert "marks an overload or a missing value" in refusal
    assert read_back(ohmpond, data, "--fill", "previous")[40] == u[39]
    targets = ohmpond.write_columns("t.csv", x=NOISE[100:160], y=u)
    assert fit(ohmpond, targets, *FIXED, "washout=0", "--target", "y")["examples"] == 59


@pytest.mark.parametrize(
    "values",
    [
        np.arange(900.0, 1100),
        np.arange(-120.0, -60),
        np.tile([0, 999], 20),
        10.0 ** np.arange(40),
        [1, 2, -9999],
    ],
)
def test_the_same_number_among_its_like_is_data(ohmpond, values):
    assert read_back(ohmpond, ohmpond.write_columns("d.csv", u=values))[:, 0].tolist() == list(values)


@pytest.mark.parametrize("unit", [1, 1e-12, 1e12])
def test_estimates_continue_a_wave_in_any_unit(ohmpond, unit):
    wave = unit * (3 + np.sin(np.arange(300) / 4))
    data = ohmpond.write_columns(
        "d.csv", u=np.where(np.isin(np.arange(300), [100, 101, 102, 299]), np.nan, wave)
    )
    np.testing.assert_allclose(read_back(ohmpond, data, "--fill", "estimate")[:, 0], wave, rtol=1e-3)


@pytest.mark.parametrize(
    ("first", "keeps"),
    [
        ({"Voltage": -np.arange(60) / 50}, True),
        ({"step": np.arange(60) // 30}, True),
        ({"T": 300 - np.arange(60) ** 2 / 100}, True),
        ({"X": np.arange(60)}, False),
        ({"Elapsed (ms)": np.arange(60) ** 2}, False),
        ({"time": np.arange(60) // 10}, False),
        ({"time": np.arange(60) % 20 + NOISE[:60] / 50}, False),
        ({"time": [f"{(1410 + i) // 60 % 24:02}:{(1410 + i) % 60:02}" for i in range(60)]}, False),
        ({"time": 1 + NOISE[:60] / 10}, False),
        ({"when": [f"01/02/2024 10:{i:02}" for i in range(60)]}, False),
    ],
    ids=[
        "sweep",
        "step",
        "temperature",
        "count",
        "unit",
        "coarse",
        "restarts",
        "midnight",
        "durations",
        "ambiguous",
    ],
)
def test_a_drive_keeps_its_order_and_loses_only_its_times(ohmpond, first, keeps):
    wanted = np.column_stack([*first.values()] * keeps + [NOISE[100:160]])
    assert (
        read_back(ohmpond, ohmpond.write_columns("d.csv", **first, u=NOISE[100:160])).tolist()
        == wanted.tolist()
    )


def test_runs_that_each_restart_the_clock_are_not_shuffled_together(ohmpond):
    data = ohmpond.write_columns("d.csv", time=np.arange(90) % 30 + NOISE[:90] / 50, y=NOISE[100:190])
    assert "d.csv:32: column time: " in ohmpond("fit", data, status=2).stderr


def test_score_sorts_and_fills_as_fit_does(ohmpond):
    def memory(data, *options):
        keys = ["--input", "u", "--states", "*", "task.kind=memory_capacity", "task.max_delay=4", "--json"]
        return json.loads(ohmpond("score", data, *keys, *options).stdout)["memory_capacity"]

    chip = {"time": np.arange(400) / 7, "u": NOISE, "x": np.roll(NOISE, 2)}
    backwards = ohmpond.write_columns("b.csv", **{name: values[::-1] for name, values in chip.items()})
    assert memory(backwards) == pytest.approx(1, abs=0.1)
    shuffle = np.random.default_rng(0).permutation(400)
    assert memory(ohmpond.write_columns("s.csv", **{k: v[shuffle] for k, v in chip.items()})) == memory(
        backwards
    )
    assert memory(backwards, "--time", "none") < 0.1
    chip["x"][50] = 9.91e37
    assert memory(ohmpond.write_columns("m.csv", **chip), "--fill", "previous") == pytest.approx(1, abs=0.1)


@pytest.fixture
def decay(ohmpond):
    """A junction whose current under 1 V is 1e-3 + 0.099 exp(-0.1 t), and a trace of it every 0.25 s."""
    device = {"kind": "rate_balance", "kp0": 0, "kd0": 0.1, "eta_d": 0, "x_initial": 1}
    network = {"kind": "edges", "file": ohmpond.write("e.csv", "from,to\n0,1\n")}
    chip = {
        "kind": "circuit",
        "network": network,
        "device": device,
        "inputs": 0,
        "grounds": 1,
        "sense": "currents",
    }
    time = 0.25 * np.arange(1, 61)
    return chip, time, {"V": np.ones(60), "I": 1e-3 + 0.099 * np.exp(-0.1 * time)}


def trace(ohmpond, reservoir, data, status=0):
    spec = ohmpond.write("s.yaml", {"reservoir": reservoir, "task": {"kind": "trace", "file": data}})
    done = ohmpond("run", spec, "--json", status=status)
    return done.stderr if status else json.loads(done.stdout)["trace_nmse"]


@pytest.mark.parametrize(("name", "unit"), [("time", 1), ("t (ms)", 1e-3), ("time_us", 1e-6)])
def test_a_circuit_takes_its_step_from_the_times(ohmpond, decay, name, unit):
    chip, time, signals = decay
    data = ohmpond.write_columns("d.csv", **{name: time / unit}, **signals)
    assert trace(ohmpond, chip, data) < 1e-8
    assert trace(ohmpond, {"kind": "composite", "parts": {"a": chip}}, data) < 1e-8
    drive = [ohmpond.write("c.yaml", {"reservoir": chip}), "--data", data, "--input", "V"]
    current = json.loads(ohmpond("simulate", *drive, "--json").stdout)["data"]
    np.testing.assert_allclose(np.ravel(current), signals["I"], rtol=1e-6)
    netlists = [
        ohmpond("export", "spice", *drive, *keys, "-o", "-").stdout for keys in ([], ["reservoir.dt=0.25"])
    ]
    assert (
        [line.split()[1:3] for line in netlists[0].splitlines() if "tran " in line]
        == [line.split()[1:3] for line in netlists[1].splitlines() if "tran " in line]
        != []
    )


def test_a_trace_refuses_times_that_its_circuit_cannot_keep(ohmpond, decay):
    chip, time, signals = decay
    data = ohmpond.write_columns("d.csv", time=time, **signals)
    assert "reservoir.dt: this is 0.1 s, but the rows of d.csv are 0.25 s" in trace(
        ohmpond, chip | {"dt": 0.1}, data, 2
    )
    gappy = ohmpond.write_columns("g.csv", **without([20], time=time, **signals))
    assert "g.csv:22: column time: this time is 0.5 after" in trace(ohmpond, chip, gappy, 2)
    assert (
        trace(ohmpond, chip | {"dt": 0.25}, ohmpond.write_columns("ms.csv", time=1000 * time, **signals)) < 1e-8
    )


@pytest.mark.parametrize(
    ("name", "step", "written", "zone"),
    [
        ("date", "MS", "%Y%m", None),
        ("month", "MS", "%Y%m", None),
        ("date", "h", "%Y%m%d%H", None),
        ("time", "15min", "%Y%m%d%H%M", None),
        ("week", "W-MON", "%G-W%V", None),
        ("week", "W-MON", "%G%V", None),
        ("date", "BME", "%F", None),
        ("date", "BMS", "%F", None),
        ("date", "B", "%FT%T%z", "Asia/Tokyo"),
    ],
)
def test_calendars_are_sorted_restored_and_continued(ohmpond, name, step, written, zone):
    dates = pd.date_range("2003-01-01", periods=126, freq=step, tz=zone)  # 2004 has 53 weeks
    truth = np.sin(np.arange(126) * 0.7)
    kept = np.delete(np.arange(120), 117)[::-1]
    columns = {name: np.array(dates.strftime(written))[kept], "y": truth[kept] + 0.01 * NOISE[:119]}
    assert fit(ohmpond, ohmpond.write_columns("d.csv", **columns))["restored"] == 1
    rows = forecast(ohmpond, 6)
    assert [pd.Timestamp(row[name]) for row in rows] == list(dates[120:])
    np.testing.assert_allclose(column(rows, "y"), truth[120:], atol=0.1)
