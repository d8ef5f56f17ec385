"""Forecasts, and the times and groups of the files around them."""

from xml.etree import ElementTree

import numpy as np
import pytest
from fitting import FIXED, column, fit, forecast, henon, noise, predict, waves
from scipy.integrate import solve_ivp

LINEAR = ("reservoir={kind: nvar, delays: 4, degree: 1}", "readout.ridge=1e-12", "washout=5")


@pytest.mark.parametrize("horizon", [1, 4])
def test_row_one_is_the_sample_after_the_data(ohmpond, horizon):
    fit(ohmpond, waves(300), *LINEAR, "--horizon", horizon)
    values = column(forecast(ohmpond, 10), "y1")
    np.testing.assert_allclose(values, waves(10, 300), atol=1e-6)
    assert values[:horizon].tolist() == predict(ohmpond, waves(300))[-horizon:, 0].tolist()
    newer = ohmpond.save("newer.npy", waves(50, 1000))
    np.testing.assert_allclose(column(forecast(ohmpond, 10, "--data", newer), "y1"), waves(10, 1050), atol=1e-6)


def test_a_tuned_model_follows_chaos_for_a_while(ohmpond):
    series = henon(1010)
    fit(ohmpond, series[:1000], "reservoir.units=60", "free_run=10")
    np.testing.assert_allclose(column(forecast(ohmpond, 6), "y1"), series[1000:1006], atol=0.05)


@pytest.mark.parametrize("columns", [("--input", "u,y", "--target", "y"), ("--target", "y")])
def test_known_future_inputs(ohmpond, columns):
    u = noise(220)
    y = np.r_[0, 0, 2 * u[1:-1] - u[:-2]]
    fit(ohmpond, ohmpond.write_columns("d.csv", time=range(200), u=u[:200], y=y[:200]), *LINEAR, *columns)
    future = ohmpond.write_columns("future.csv", u=u[190:], time=range(190, 220))  # it may overlap the data
    np.testing.assert_allclose(column(forecast(ohmpond, 20, "--future", future), "y"), y[200:], atol=1e-8)
    assert "--future" in ohmpond("forecast", "m.npz", "--steps", 5, status=2).stderr
    assert "has 20 rows" in ohmpond("forecast", "m.npz", "--steps", 25, "--future", future, status=2).stderr
    late = ohmpond.write_columns("late.csv", u=u[202:], time=range(202, 220))
    assert "200 is missing" in ohmpond("forecast", "m.npz", "--steps", 5, "--future", late, status=2).stderr


def test_intervals_match_those_of_an_autoregression(ohmpond):
    series = noise(5000)
    for t in range(1, 5000):
        series[t] += 0.9 * series[t - 1]
    fit(ohmpond, series, "reservoir={kind: nvar, delays: 1, degree: 1}", "readout.ridge=1")
    rows = forecast(ohmpond, 20)
    exact = 1.96 * np.sqrt(np.cumsum(0.81 ** np.arange(20)))
    np.testing.assert_allclose((column(rows, "y1_high") - column(rows, "y1_low")) / 2, exact, rtol=0.3)


def test_divergence_is_reported(ohmpond):
    fit(ohmpond, 1.05 ** np.arange(100), *LINEAR)
    done = ohmpond("forecast", "m.npz", "--steps", 500, "-o", "f.csv", status=1)
    assert "diverged at step 50" in done.stderr  # 1.05^49 - 1 is the first to pass 10 / 1.05
    assert not (ohmpond.folder / "f.csv").exists()


def test_each_group_is_continued_and_drawn(ohmpond):
    lines = [
        f"{name},{t},{waves(1, t)[0]}"
        for name, first in [("<a>", 0), ("b", 500)]
        for t in range(first, first + 120)
    ]
    data = ohmpond.write("d.csv", "\n".join(["shop,time,sales & more", *lines]))
    assert "--group" in ohmpond("fit", ohmpond.write("twice.csv", "time,y\n1,2\n2,3\n1,4\n"), status=2).stderr
    fit(ohmpond, data, *LINEAR, "--group", "shop", "--figures", "figures")
    rows = forecast(ohmpond, 3, "--figures", "figures")
    assert [(row["shop"], int(row["time"])) for row in rows] == [
        (name, t + k) for name, t in [("<a>", 120), ("b", 620)] for k in range(3)
    ]
    np.testing.assert_allclose(column(rows, "sales & more"), np.r_[waves(3, 120), waves(3, 620)], atol=1e-6)
    for name in ["fit", "forecast", "forecast-2"]:
        assert "sales & more" in "".join(
            ElementTree.parse(ohmpond.folder / "figures" / f"{name}.svg").getroot().itertext()
        )


DAYS = np.arange("2023-01-02", "2023-05-01", dtype="datetime64[D]")
MONTHS = np.arange("2010-01", "2016-02", dtype="datetime64[M]")
HOURS = np.arange("2023-12-28T00", "2024-01-01T00", dtype="datetime64[h]")


def written(times, style):
    return [f"{time:{style}}" for time in times.astype("datetime64[s]").tolist()]


@pytest.mark.parametrize(
    ("name", "times", "following"),
    [
        ("when", DAYS, ["2023-05-01", "2023-05-02"]),
        ("when", written(DAYS, "%d/%m/%Y"), ["2023-05-01", "2023-05-02"]),
        ("when", written(DAYS, "%m/%d/%Y"), ["2023-05-01", "2023-05-02"]),
        ("when", written(DAYS, "%d.%m.%Y"), ["2023-05-01", "2023-05-02"]),
        ("Date", written(DAYS, "%Y%m%d"), ["2023-05-01", "2023-05-02"]),
        ("when", DAYS[np.is_busday(DAYS)], ["2023-05-01", "2023-05-02"]),
        ("Month", MONTHS, ["2016-02-01", "2016-03-01"]),
        ("when", (MONTHS + 1).astype("datetime64[D]") - 1, ["2016-02-29", "2016-03-31"]),
        ("when", written(HOURS, "%Y-%m-%d %H:%M"), ["2024-01-01 00:00:00", "2024-01-01 01:00:00"]),
        ("when", written(HOURS, "%Y-%m-%dT%H:%M:%S+01:00"), ["2023-12-31 23:00:00Z", "2024-01-01 00:00:00Z"]),
        ("Time (s)", np.round(np.arange(80) * 0.1, 1), ["8", "8.1"]),
        ("year", np.arange(1900, 1980), ["1980", "1981"]),
        ("", np.arange(80), ["80", "81"]),
    ],
)
def test_times_order_the_rows_and_stamp_the_outputs(ohmpond, name, times, following):
    series = waves(len(times))
    lines = [f"{time},{value}" for time, value in zip(times, series, strict=True)]
    data = ohmpond.write("d.csv", "\n".join([f"{name},level", *reversed(lines)]))
    summary = fit(ohmpond, data, *LINEAR)
    assert (summary["inputs"], summary["gaps"]) == (["level"], 0)
    rows = forecast(ohmpond, 2)
    assert [row[name or "time"] for row in rows] == following
    np.testing.assert_allclose(column(rows, "level"), waves(2, len(times)), atol=1e-6)
    ohmpond("predict", "m.npz", data, "-o", "p.csv")
    newest = ohmpond.read_rows("p.csv")[0]  # rows stay in the file's order
    assert list(newest.values()) == list(rows[0].values())[:2]


def test_gaps_are_exposed(ohmpond):
    lines = [f"{day},{value}" for day, value in zip(np.delete(DAYS, [10, 11, 50]), waves(116), strict=True)]
    summary = fit(ohmpond, ohmpond.write("d.csv", "\n".join(lines)), *FIXED)
    assert (summary["gaps"], summary["first_gap"]) == (2, "2023-01-11")


def test_ambiguous_dates_need_a_format(ohmpond):
    lines = [f"{day},{value}" for day, value in zip(written(MONTHS, "%d/%m/%Y"), waves(73), strict=True)]
    data = ohmpond.write("d.csv", "\n".join(["date,y", *lines]))
    assert "d.csv:2: column date: the day or the month" in ohmpond("fit", data, status=2).stderr
    fit(ohmpond, data, *FIXED, "--time-format", "%d/%m/%Y")
    assert forecast(ohmpond, 1, "--data", data)[0]["date"] == "2016-02-01"


def test_missing_inputs_are_refused_or_filled_but_mistyped_ones_never(ohmpond):
    cells = [str(value) for value in waves(100)]
    data = ohmpond.write("d.csv", "\n".join(["y", *cells[:40], "NA", *cells[41:]]))
    assert (
        "d.csv:42: column y: an input is missing in row 41; --fill previous"
        in ohmpond("fit", data, status=2).stderr
    )
    summary = fit(ohmpond, data, *FIXED, "washout=0", "--fill", "previous")
    assert (summary["filled"], summary["examples"]) == (1, 98)
    assert predict(ohmpond, data).tolist() == predict(ohmpond, waves(100)[np.r_[:40, 39, 41:100]]).tolist()
    mistyped = ohmpond.write("e.csv", "\n".join(["y", *cells[:40], "0.5x", *cells[41:]]))
    assert '"0.5x" is not a number' in ohmpond("fit", mistyped, "--fill", "previous", status=2).stderr


def test_columns_are_found_by_name(ohmpond):
    a, b = noise(2, 100)
    fit(ohmpond, ohmpond.write_columns("d.csv", a=a, b=b), *FIXED)
    expected = predict(ohmpond, np.c_[a, b])
    assert predict(ohmpond, ohmpond.write_columns("e.csv", extra=a * b, B=b, a=a)).tolist() == expected.tolist()
    assert (
        'no column "b"'
        in ohmpond("predict", "m.npz", ohmpond.write_columns("f.csv", a=a, c=b), status=2).stderr
    )
    assert predict(ohmpond, "f.csv", "--input", "a,c").tolist() == expected.tolist()
    assert "takes 2" in ohmpond("predict", "m.npz", ohmpond.save("one.npy", a), status=2).stderr


def roessler(rows):
    def flow(_, v):
        return [-v[1] - v[2], v[0] + 0.2 * v[1], 0.2 + v[2] * (v[0] - 5.7)]

    times = 100 + 0.25 * np.arange(rows)
    return solve_ivp(flow, (0, times[-1]), [-5, 0, 0.1], t_eval=times, rtol=1e-9, atol=1e-9).y.T


def test_forecasts_of_chaos_stay_in_range_at_no_cost_to_predictions(ohmpond):
    series, steadied = roessler(1000), 0
    for seed in range(1, 6):
        summary = fit(ohmpond, series, "reservoir.units=20", f"seed={seed}")
        rows, predicted = forecast(ohmpond, 1000), predict(ohmpond, series)
        assert np.abs(column(rows, "y1")).max() < 10 * np.ptp(series)
        settings = [f"{key}={value}" for key, value in summary["settings"].items()]
        fit(ohmpond, series, *settings)
        assert forecast(ohmpond, 1000) == rows
        fit(ohmpond, series, *settings, "forecast_ridge=0")
        np.testing.assert_array_equal(predict(ohmpond, series), predicted)
        steadied += "forecast_ridge" in summary["settings"]
    assert steadied


def test_a_forecast_that_strays_is_taken_over_by_stiffer_weights(ohmpond):
    y = np.arange(200) + waves(200)
    keys = "reservoir={kind: nvar, delays: 3, degree: 1}", "readout={ridge: 2, include_input: false}"
    fit(ohmpond, y, *keys, "forecast_ridge=30", "scale=false", "washout=2")
    rows = np.c_[np.ones(198), y[2:], y[1:-1], y[:-2]]
    near, far = (
        np.linalg.solve(rows[:-1].T @ rows[:-1] + np.diag([0, r, r, r]), rows[:-1].T @ y[3:]) for r in (2, 32)
    )
    expected, weights = list(y), near
    for _ in range(40):
        row = [1, *expected[:-4:-1]]
        weights = far if weights @ row > y.max() + 0.1 * np.ptp(y) else weights
        expected.append(weights @ row)
    assert weights is far
    np.testing.assert_allclose(column(forecast(ohmpond, 40), "y1"), expected[200:], atol=1e-6)
    assert "needs a ridge" in ohmpond("fit", "train.npy", "readout=rls", "forecast_ridge=1", status=2).stderr


def test_a_growing_series_is_not_held_in_range(ohmpond):
    y = 1.02 ** np.arange(420) + 0.01 * noise(420)
    fit(ohmpond, y[:400], "reservoir={kind: nvar, delays: 2, degree: 1}", "tune=false")
    np.testing.assert_allclose(column(forecast(ohmpond, 20), "y1"), y[400:], rtol=0.01)
