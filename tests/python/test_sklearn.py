import subprocess
import sys

import numpy as np
import pytest
from ohmpond import ESN
from ohmpond.sklearn import ROW_ORDER_CHECKS, ReservoirClassifier, ReservoirRegressor, ReservoirTransformer
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    ("estimator", "failing"),
    [
        (ReservoirRegressor(units=20, ridge=1e-3), ROW_ORDER_CHECKS),
        (ReservoirTransformer(units=20), ROW_ORDER_CHECKS),
        (ReservoirClassifier(units=20, ridge=1e-3), {}),
    ],
    ids=["regressor", "transformer", "classifier"],
)
def test_only_the_listed_estimator_checks_fail(estimator, failing):
    checks = check_estimator(estimator, on_fail=None)
    assert len(checks) > 40
    assert {check["check_name"] for check in checks if check["status"] == "failed"} == set(failing)


def test_a_search_in_other_processes(xy):
    search = GridSearchCV(ReservoirRegressor(ridge=1e-3), {"units": [1, 30]}, cv=TimeSeriesSplit(2), n_jobs=2)
    assert search.fit(xy[0], np.roll(xy[0][:, 0], 2)).best_params_ == {"units": 30}


def test_the_regressor_continues_its_training_rows():
    t = np.arange(350)[:, None]
    x, y = np.sin(t / 4), np.cos(t / 4)
    regressor = ReservoirRegressor(units=20, ridge=1e-8).fit(x[:300], y[:300])
    for _ in range(2):
        np.testing.assert_allclose(regressor.predict(x[300:]), y[300:], atol=0.01)


def test_a_circuit_in_a_pipeline(xy):
    x, y = xy[0][:, :1], np.roll(xy[0][:, 0], 1)
    pipeline = make_pipeline(ReservoirTransformer(kind="circuit", units=20, leak_rate=0.5), Ridge(1e-9))
    assert pipeline.set_output(transform="pandas").fit(x, y).score(x, y) > Ridge().fit(x, y).score(x, y) + 0.1


def test_sequences_of_any_length_are_classified():
    rng = np.random.default_rng(0)
    labels = np.array(["slow", "fast", "middling"] * 30)
    rates = {"slow": 0.2, "middling": 0.8, "fast": 2}
    waves = [np.sin(rates[label] * np.arange(rng.integers(40, 60)) + rng.uniform(0, 6)) for label in labels]
    for given in waves, np.array([wave[:40, None] for wave in waves]):
        classifier = ReservoirClassifier(units=40, ridge=1e-4).fit(given[:60], labels[:60])
        assert classifier.score(given[60:], labels[60:]) > 0.9


def test_the_package_alone_imports_no_optional_dependency(python_env):
    code = "import sys, ohmpond; assert not {'sklearn', 'pandas', 'scipy', 'networkx'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], env=python_env, check=True)


def test_a_nested_key_is_set_beside_the_others_of_its_block(xy):
    device = {"kind": "threshold", "alpha": 2}
    chip = ReservoirRegressor(kind="circuit", units=10, ridge=1e-6, device=device)
    x, y = xy[0][:80, :1], np.roll(xy[0][:80, 0], 1)

    def scores(grid):
        search = GridSearchCV(chip, grid, cv=TimeSeriesSplit(2), error_score="raise")
        return list(search.fit(x, y).cv_results_["mean_test_score"])

    whole = scores({"device": [device | {"beta": 3}, device | {"beta": 30}]})
    assert scores({"device__beta": [3, 30]}) == whole and whole[0] != whole[1]
    assert device == {"kind": "threshold", "alpha": 2}


def test_nested_keys_reach_into_kinds_parts_and_absent_blocks():
    estimator = ReservoirTransformer(parts={"a": ESN(units=5), "b": "nvar"}, sensing__noise=0.1)
    params = clone(estimator.set_params(parts__a__leak_rate=0.5, parts__b__taps=3)).get_params()
    assert params["parts"] == {
        "a": {"kind": "esn", "units": 5, "leak_rate": 0.5},
        "b": {"kind": "nvar", "taps": 3},
    }
    assert params["sensing__noise"] == 0.1
    with pytest.raises(ValueError, match="devise"):
        estimator.set_params(devise__beta=1)


@pytest.mark.parametrize("channels", [1, 3])
def test_time_may_come_last_but_is_not_guessed(channels):
    labels = np.arange(30) % 2
    x = np.random.default_rng(0).normal(size=(30, 20, channels)) + labels[:, None, None]
    classifier = ReservoirClassifier(units=10, ridge=1e-3)
    wanted = classifier.fit(x, labels).decision_function(x)
    for flipped in x.swapaxes(1, 2), [sequence.T for sequence in x]:
        with pytest.raises(ValueError, match="channels_first"):
            classifier.set_params(channels_first=None).fit(flipped, labels)
        classifier.set_params(channels_first=True).fit(flipped, labels)
        np.testing.assert_array_equal(classifier.decision_function(flipped), wanted)
        assert (
            len(classifier.set_params(channels_first=False).fit(flipped, labels).model_.summary["inputs"]) == 20
        )
