"""Data frames: columns go by name, and dates must be in order."""

import pickle

import ohmpond as ohp
import pandas as pd
import pytest
from numpy import arange, cos, sin
from numpy.testing import assert_allclose, assert_array_equal

T = arange(300)
FRAME = pd.DataFrame({"a": 100 + 9 * sin(T / 3), "b": cos(T / 5)}, pd.date_range("2020-01-01", periods=len(T)))
SWAPPED = FRAME[["b", "a"]]


def online():
    return ohp.ESN(units=10, readout="rls").fit(FRAME[:200])


def test_a_step_takes_a_row_by_name():
    expected = online().predict(FRAME[200:201], resume=True)[0]
    assert_array_equal(online().step(SWAPPED.iloc[200]), expected)
    assert_array_equal(online().step(SWAPPED[200:201]), expected)


def test_online_learning_takes_targets_and_lone_rows_by_name():
    plain, named, bare = online(), online(), online()
    for t in range(200, 220):
        plain.partial_fit(FRAME[t : t + 1].to_numpy(), FRAME[t + 1 : t + 2].to_numpy())
        named.partial_fit(SWAPPED.iloc[t], SWAPPED[t + 1 : t + 2])
        bare.partial_fit(FRAME.to_numpy()[t], list(FRAME.iloc[t + 1]))
    assert_array_equal(named.forecast(3), plain.forecast(3))
    assert_array_equal(bare.forecast(3), plain.forecast(3))


def test_online_learning_refuses_another_column():
    model = ohp.ESN(units=10, readout="rls").fit(FRAME[["a"]])
    with pytest.raises(ohp.InputError, match="needs the columns"):
        model.partial_fit(FRAME[["b"]][:-1], FRAME[["a"]][1:])


def test_unshifted_targets_and_a_first_lone_row_are_refused():
    with pytest.raises(ohp.InputError, match="already shifted"):
        online().partial_fit(FRAME[200:], FRAME[200:])
    with pytest.raises(ohp.InputError, match="first call sets the scaling"):
        ohp.ESN().partial_fit(1.0, 2.0)


def test_the_future_needs_only_the_inputs_that_are_not_forecast():
    model = ohp.ESN(units=10, tune=False).fit(FRAME[:200], FRAME[["a"]][:200])
    assert_array_equal(model.forecast(5, FRAME[["b"]][200:]), model.forecast(5, FRAME[200:]))
    with pytest.raises(ohp.InputError, match="needs the columns"):
        model.forecast(5, FRAME[["a"]][200:])


@pytest.mark.parametrize(
    "frame", [FRAME[::-1], FRAME.sample(frac=1, random_state=0), FRAME["a"].to_period()[::-1]]
)
def test_dates_out_of_order_are_refused(frame):
    with pytest.raises(ohp.InputError, match="sort_index"):
        ohp.ESN().fit(frame)


def test_a_model_that_has_moved_gives_no_stale_dates(ohmpond):
    FRAME[:200].to_csv(ohmpond.folder / "t.csv", index_label="date")
    ohmpond("fit", "t.csv", "readout=rls", "-o", "m.npz")
    assert ohmpond("forecast", "m.npz", "--steps", 1).stdout.splitlines()[1].startswith("2020-07-19,")
    model = ohp.load(ohmpond.folder / "m.npz").partial_fit(FRAME[200:250], FRAME[201:251].add_suffix("+1"))
    model.save(ohmpond.folder / "m.npz")
    header, row = ohmpond("forecast", "m.npz", "--steps", 1).stdout.splitlines()
    assert header.startswith("a,b,")
    assert float(row.split(",")[0]) == model.forecast(1)[0, 0]


GAPPED = FRAME.drop(FRAME.index[[50, *range(120, 130)]])


def test_missing_dates_are_put_back_as_the_command_does(ohmpond):
    GAPPED.to_csv(ohmpond.folder / "t.csv", index_label="date")
    ohmpond("fit", "t.csv", "reservoir.units=10", "-o", "m.npz")
    model = ohp.ESN(units=10).fit(GAPPED)
    assert (model.summary["gaps"], model.summary["restored"]) == (2, 11)
    assert_array_equal(model.forecast(5), ohp.load(ohmpond.folder / "m.npz").forecast(5))
    assert pickle.loads(pickle.dumps(model)).summary == model.summary


def test_outputs_after_a_gap_keep_their_rows_and_their_phase():
    model = ohp.ESN(units=10).fit(FRAME)
    wanted = FRAME.shift(-1).loc[GAPPED.index][110:-1]
    assert_allclose(model.predict(GAPPED)[110:-1], wanted, atol=0.05)
    assert abs(model.predict(GAPPED.to_numpy())[110:-1] - wanted).max(axis=None) > 1


@pytest.mark.parametrize(
    "index",
    [
        pd.bdate_range("2020-01-01", periods=len(T)),
        pd.date_range("2020-01-01", periods=len(T), tz="Europe/Berlin"),
        pd.date_range("2020-10-20", periods=len(T), freq="h", tz="Europe/Berlin"),
        pd.date_range("2020-10-20", periods=len(T), freq="h", tz="Europe/Berlin").tz_localize(None),
        pd.period_range("2000-01", periods=len(T), freq="M"),
    ],
    ids=["weekdays", "local days", "local hours", "an hour twice", "months"],
)
def test_only_rows_that_the_calendar_expects_count_as_missing(index):
    series, model = FRAME["b"].set_axis(index), ohp.ESN(units=5, tune=False)
    assert "gaps" not in model.fit(series).summary
    gapped = series[T != 200]
    assert model.fit([gapped, series, gapped]).summary["restored"] == 2


def test_a_weekend_among_a_few_new_rows_is_no_gap():
    series = FRAME["b"].set_axis(pd.bdate_range("2020-01-06", periods=len(T)))
    model, new = ohp.ESN(units=5, tune=False).fit(series[:203]), series[203:207]
    assert list(new.index.day_of_week) == [3, 4, 0, 1]
    assert_array_equal(model.predict(new, resume=True, move=False), model.predict(new.to_numpy(), resume=True))
