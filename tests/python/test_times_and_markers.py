"""The times in an index and an instrument's markers are treated as they are in a file."""

import pickle

import numpy as np
import ohmpond as ohp
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

WAVE = np.sin(0.3 * np.arange(420)) + np.random.default_rng(0).normal(0, 0.02, 420)
Y = WAVE[:400]
DAYS = pd.date_range("2020-01-01", periods=len(Y))
MONTHS = pd.date_range("1980-01-01", periods=len(Y), freq="MS")
SERIES = pd.Series(Y, DAYS)
INDEXES = {
    "dates": DAYS,
    "zoned": DAYS.tz_localize("America/Los_Angeles"),
    "text": DAYS.astype(str),
    "date objects": pd.Index(DAYS.date),
    "elapsed": DAYS - DAYS[0],
    "years": pd.Index(range(1600, 2000), name="year"),
    "seconds": pd.Index(np.arange(len(Y)) / 10, name="time"),
    "packed": pd.Index(MONTHS.strftime("%Y%m").astype(int), name="month"),
    "levels": pd.MultiIndex.from_arrays([MONTHS.year, MONTHS.month], names=["year", "month"]),
}
every_index = pytest.mark.parametrize("index", INDEXES.values(), ids=list(INDEXES))
every_marker = pytest.mark.parametrize("marker", [9.9e37, -9999])


def esn(**keys):
    return ohp.ESN(units=10, tune=False, **keys)


def with_value(value, row=200):
    return np.where(np.arange(len(Y)) == row, value, Y)


@every_marker
def test_a_marker_among_the_inputs_is_refused(marker):
    model, marked = esn(readout="rls").fit(Y), with_value(marker)
    before = model.forecast(2)
    for use in esn().fit, esn().transform, model.predict, lambda x: model.partial_fit(x, Y[::-1]):
        with pytest.raises(ohp.InputError, match=r"row 201, column 1: .* marks an overload"):
            use(marked)
    for use in model.step, lambda x: model.partial_fit(x, 0.0), lambda y: model.partial_fit(0.0, y):
        with pytest.raises(ohp.InputError, match="marks an overload"):
            use(marker)
    assert_array_equal(model.forecast(2), before)


@every_marker
def test_a_marker_among_the_targets_is_a_missing_value(marker):
    x, marked = Y[::-1], with_value(marker)
    for learn in lambda y: esn().fit(x, y), lambda y: esn().partial_fit(x, Y).partial_fit(x, y):
        assert_array_equal(learn(marked).predict(x), learn(with_value(np.nan)).predict(x))
    assert marked[200] == marker


def test_nines_among_values_like_them_are_data():
    model = esn().fit(1000 + 100 * with_value(-0.01))
    assert abs(model.step(999.0)[0] - 1000) < 200


@every_index
def test_times_out_of_order_are_refused(index):
    series = pd.Series(Y, index)
    for wrong in series.iloc[::-1], series.iloc[np.roll(np.arange(len(Y)), 100)]:
        with pytest.raises(ohp.InputError, match="sort_index"):
            esn().fit(wrong)
    with pytest.raises(ohp.InputError, match="sort_index"):
        ohp.score(pd.DataFrame({"u": Y, "a": Y**2}, index).iloc[::-1], "u", "a")
    with pytest.raises(ohp.InputError, match="sort_index"):
        ohp.run({"task": {"kind": "series", "file": series.iloc[::-1]}})


@every_index
def test_a_missing_row_is_put_back(index):
    model = esn().fit(pd.Series(Y, index).iloc[np.arange(len(Y)) != 398])
    assert model.summary["restored"] == 1
    assert_allclose(model.forecast(2), WAVE[400:402], atol=0.1)


@every_index
def test_resuming_carries_the_phase_across_a_gap(index):
    series = pd.Series(Y, index)
    model = pickle.loads(pickle.dumps(esn().fit(series.iloc[:300])))
    assert_allclose(model.predict(series.iloc[310:350], resume=True), Y[311:351], atol=0.12)
    assert_allclose(model.predict(series.iloc[355:357], resume=True), Y[356:358], atol=0.12)
    with pytest.raises(ohp.InputError, match="already passed"):
        model.predict(series.iloc[350:], resume=True)
    with pytest.raises(ohp.InputError, match=r"its step is (0\.)?3"):
        model.predict(series.iloc[::3])


def test_online_learning_carries_the_phase_across_a_gap():
    model = esn(readout="rls").fit(SERIES[:300]).partial_fit(SERIES[310:312], Y[311:313])
    told = esn(readout="rls").fit(Y[:300]).partial_fit(Y[300:312], np.r_[[np.nan] * 10, Y[311:313]])
    assert_allclose(model.forecast(3), told.forecast(3), atol=0.05)


def test_rows_with_no_times_leave_the_time_unknown():
    dated, plain = esn().fit(SERIES[:300]), esn().fit(Y[:300])
    for model in dated, plain:
        model.step(Y[300])
    assert_array_equal(dated.predict(SERIES[301:], resume=True), plain.predict(Y[301:], resume=True))


def test_a_saved_model_remembers_its_step_and_its_time(ohmpond):
    model = esn().fit(SERIES[:300])
    model.save(ohmpond.folder / "m.npz")
    loaded = ohp.load(ohmpond.folder / "m.npz")
    assert_array_equal(loaded.predict(SERIES[310:], resume=True), model.predict(SERIES[310:], resume=True))
    with pytest.raises(ohp.InputError, match="its step is 3 days"):
        loaded.predict(SERIES[::3])


def test_targets_at_other_times_are_refused_unless_they_are_plainly_meant():
    with pytest.raises(ohp.InputError, match="different times"):
        esn().fit(SERIES[:300], 2 * SERIES[10:310])
    assert_array_equal(esn().fit(SERIES[:-5], SERIES[5:]).predict(Y), esn().fit(Y[:-5], Y[5:]).predict(Y))
    assert_array_equal(esn().fit(SERIES[:-1], SERIES[1:]).predict(Y), esn().fit(Y[:-1], Y[1:]).predict(Y))


@pytest.mark.parametrize(
    ("name", "seconds"), [("time/s", 1), ("time/ms", 1e-3), ("t/ms", 1e-3), ("TimeMs", 1e-3), ("Elapsed", 1)]
)
def test_elapsed_times_set_a_circuits_step(name, seconds):
    def states(data, **keys):
        circuit = {"kind": "circuit", "units": 6} | keys
        return ohp.simulate({"reservoir": circuit}, data).to_pandas("states").to_numpy()

    drive, elapsed = 3 * Y[:30], 0.003 * np.arange(30)
    wanted, frame = states(drive, dt=0.003), pd.DataFrame({"v": drive, name: elapsed / seconds})
    assert not np.allclose(states(drive), wanted)
    for data in frame, frame.set_index(name), pd.Series(drive, pd.to_timedelta(elapsed, "s")):
        assert_allclose(states(data), wanted, rtol=1e-5, atol=1e-9)


def test_a_task_refuses_a_frame_that_lacks_rows():
    with pytest.raises(ohp.InputError, match="rows are missing"):
        ohp.run({"task": {"kind": "series", "file": SERIES.drop(DAYS[100])}})


def test_the_future_must_follow_the_data():
    frame = pd.DataFrame({"a": Y, "b": Y[::-1]}, DAYS)
    model = esn().fit(frame[:300], frame[["a"]][:300])
    with pytest.raises(ohp.InputError, match="future lacks"):
        model.forecast(5, frame[305:])


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(len(Y))[::-1],
        pd.Index([f"run {k}" for k in range(len(Y))]),
        pd.Index(np.arange(len(Y)) % 24, name="hour"),
    ],
    ids=["unnamed", "words", "going round"],
)
def test_other_labels_are_no_times(index):
    assert_array_equal(esn().fit(pd.Series(Y, index)).forecast(2), esn().fit(Y).forecast(2))


def test_a_date_that_cannot_be_read_is_refused():
    with pytest.raises(ohp.InputError, match=r'"2020-13-01" is not a date.*to_datetime'):
        esn().fit(pd.Series(Y, [*DAYS[:-1].astype(str), "2020-13-01"]))
