"""Estimators for scikit-learn. They take the keywords of `ESN`, or with `kind` those of any reservoir."""

from collections.abc import Iterator, Mapping
from inspect import Parameter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    MultiOutputMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from . import _keys
from ._arrays import Array, as_sequences
from ._model import Model

__all__ = ["ROW_ORDER_CHECKS", "ReservoirClassifier", "ReservoirRegressor", "ReservoirTransformer"]

ROW_ORDER_CHECKS = {
    "check_methods_sample_order_invariance": "the rows are a time series, so their order matters",
    "check_methods_subset_invariance": "each output depends on the rows before it",
}
"""The estimator checks that the regressor and the transformer fail, as `expected_failed_checks` takes them."""

_Self = TypeVar("_Self", bound="_Estimator")
_KEYWORDS = [
    "kind",
    *_keys.reservoir_keys(None),
    *_keys.READOUT_KEYS,
    *_keys.MODEL_KEYS,
    "channels_first",
    "threads",
]
_FEWEST_SAMPLES = 2


def _as_block(value: Any, name: str) -> dict[str, Any]:
    """A copy to which keys can be added."""
    if isinstance(value, str):
        return {"kind": value}
    if isinstance(value, Model):
        return value.reservoir_block()
    if value is None or isinstance(value, Mapping):
        return dict(value or {})
    raise ValueError(f"{name} is a {type(value).__name__}, which has no keys to set")


def _with_key(block: Any, name: str, path: str, value: Any) -> dict[str, Any]:
    keys = _as_block(block, name)
    first, _, rest = path.partition("__")
    return keys | {first: _with_key(keys.get(first), first, rest, value) if rest else value}


def _nested(block: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in block.items():
        yield f"{prefix}{key}", value
        if isinstance(value, Mapping):
            yield from _nested(value, f"{prefix}{key}__")


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(self, **keywords: Any) -> None:
        if unknown := {name.partition("__")[0] for name in keywords}.difference(_KEYWORDS):
            raise TypeError(f"{type(self).__name__} has no keyword {min(unknown)!r}")
        for name in _KEYWORDS:
            setattr(self, name, keywords.get(name))
        self.set_params(**{name: value for name, value in keywords.items() if "__" in name})

    # scikit-learn reads an estimator's parameters from this.
    __init__.__signature__ = _keys.signature(  # type: ignore[attr-defined]
        _KEYWORDS, Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)
    )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep=False)
        return dict(_nested(params)) if deep else params

    def set_params(self: _Self, **params: Any) -> _Self:
        """A name such as device__beta sets one key of a block, and keeps its others."""
        super().set_params(**{name: value for name, value in params.items() if "__" not in name})
        for name, value in params.items():
            block, _, path = name.partition("__")
            if path:
                super().set_params(**{block: _with_key(getattr(self, block, None), block, path, value)})
        return self

    def _model(self, **defaults: Any) -> Model:
        given = {key: value for key, value in self.get_params(deep=False).items() if value is not None}
        return Model(progress=False, **defaults | given)


class ReservoirRegressor(MultiOutputMixin, RegressorMixin, _Estimator):  # type: ignore[misc]
    """The rows of X are consecutive samples of one series. `model_` is the trained `ohmpond.Model`."""

    def fit(self: _Self, X: Any, y: Any) -> _Self:
        X, y = validate_data(self, X, y, multi_output=True, y_numeric=True, ensure_min_samples=_FEWEST_SAMPLES)
        self.model_: Model = self._model().fit(X, y, find_sources=False)
        return self

    def predict(self, X: Any) -> Array:
        """Takes X to follow the training rows, as the test part of a split in time does."""
        check_is_fitted(self)
        return self.model_.predict(validate_data(self, X, reset=False), resume=True, move=False)


class ReservoirTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _Estimator):  # type: ignore[misc]
    """Turns the rows of one series into the reservoir's states, starting from rest. It does not scale X."""

    def fit(self: _Self, X: Any, y: Any = None) -> _Self:
        self.model_: Model = self._model()
        self._n_features_out = self.model_.transform(validate_data(self, X)[:1]).shape[1]
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        return self.model_.transform(validate_data(self, X, reset=False))


class ReservoirClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Each sample is a sequence: X is (sequence, time), (sequence, time, channel), or a list of arrays.

    For (sequence, channel, time), as in aeon and sktime, pass `channels_first=True`.
    """

    def _sequences(self, X: Any, **checks: Any) -> list[Any]:
        sequences = as_sequences(X)
        return list(validate_data(self, X, **checks)) if sequences and sequences[0] is X else sequences

    def fit(self, X: Any, y: Any) -> "ReservoirClassifier":
        y = validate_data(self, y=y)
        sequences = self._sequences(X, ensure_min_samples=_FEWEST_SAMPLES)
        check_classification_targets(y)
        self.classes_, labels = np.unique(column_or_1d(y), return_inverse=True)
        self.model_ = self._model(pooling="mean").fit(sequences, np.eye(len(self.classes_))[labels])
        return self

    def _scores(self, X: Any) -> Array:
        check_is_fitted(self)
        return self.model_.classify(self._sequences(X, reset=False))

    def decision_function(self, X: Any) -> Array:
        """A score per class, or with two classes the second's lead."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> NDArray[Any]:
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
