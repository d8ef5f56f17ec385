"""A reservoir and a readout, trained on the user's data."""

import json
import os
import zipfile
from inspect import cleandoc
from typing import Any, ClassVar, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _keys
from ._arrays import Array, as_sequences, as_table, blank_markers, check_layout, joined, pointer, refuse_markers
from ._gaps import joined_places, restore_inputs, restore_targets
from ._library import InputError, StrPath, c_string, call, ffi, lib
from ._options import Options, Progress
from ._reservoir import Reservoir
from ._spec import make_spec
from ._times import read_rising_times
from ._trained import Trained, train

_Self = TypeVar("_Self", bound="Model")
_FIRST_ROWS = 4
_FLAT = b"1-D target"  # the comment of a model file whose outputs are 1-D in Python


def _by_path(keywords: dict[str, Any]) -> dict[str, Any]:
    return {_keys.path(keyword): value for keyword, value in keywords.items()}


class Model:
    """Keywords are the keys of the reservoir, the readout and the model, side by side.

    A block is a dict, or its keys are joined with two underscores: device__alpha=2. `fit` tunes what is not
    given. Arrays are (time, channel) or (time,). With `channels_first`, each of several sequences is
    (channel, time).
    """

    kind: ClassVar[str | None] = None
    channels_first: bool | None = None

    def __init__(
        self,
        *,
        channels_first: bool | None = None,
        threads: int | None = None,
        progress: Progress = None,
        **keywords: Any,
    ) -> None:
        self.keywords = {key: value for key, value in keywords.items() if value is not None}
        self.channels_first, self.threads, self.progress = channels_first, threads, progress
        self._trained: Trained | None = None
        self._loaded = False

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            names = _keys.reservoir_keys(kind) + _keys.READOUT_KEYS + _keys.MODEL_KEYS
            cls.kind = kind
            cls.__signature__ = _keys.signature([*names, "channels_first", "threads", "progress"])  # type: ignore[attr-defined]
            topics = map(_keys.help, [kind, "model", "readout"])
            cls.__doc__ = "\n\n".join([cls.__doc__ or "", cleandoc(Model.__doc__ or ""), *topics])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self.keywords.items())})"

    def reservoir_block(self) -> dict[str, Any]:
        """The reservoir's keys, as in a spec. A model may itself stand in a spec, or among `parts`."""
        if self._loaded:
            raise InputError("a loaded model cannot be built afresh; its `summary` lists the settings to give")
        own = {path: value for path, value in _by_path(self.keywords).items() if path.startswith("reservoir.")}
        return {"kind": self.kind} | {path.removeprefix("reservoir."): value for path, value in own.items()}

    def _train(self, x: Any, y: Any, find_sources: bool, **defaults: Any) -> Trained:
        given = defaults | _by_path(self.keywords)
        readout = {path: value for path, value in given.items() if path.startswith("readout.")}
        spec = {path: value for path, value in given.items() if not path.startswith(("reservoir.", "readout."))}
        inputs, pooled = as_sequences(x, self.channels_first), "pooling" in given
        if self.channels_first is None and inputs and inputs[0] is not x:
            check_layout(inputs)
        targets = None if y is None else [y] if pooled else as_sequences(y, self.channels_first)
        return train(
            make_spec(spec | {"reservoir": self}, readout),
            inputs,
            targets,
            pooled,
            find_sources,
            self._options(),
        )

    def _options(self) -> Options:
        return Options(self.threads, self.progress)

    def _fitted(self) -> Trained:
        if self._trained is None:
            raise InputError("this model is not trained yet; call fit first")
        return self._trained

    def _call(self, trained: Trained, function: Any, *arguments: Any) -> None:
        with trained.lock:
            options = trained.options(self.threads, self.progress)
            options.call(function, trained.address, *arguments, options.pointer)

    def fit(self: _Self, x: Any, y: Any = None, *, find_sources: bool = True) -> _Self:
        """Trains output row t to predict y[t + horizon], and leaves the model after the last row.

        Without y, the target is x. `horizon` is by default 1 if a target is among the inputs, and otherwise 0.
        `find_sources` takes a column of y that equals one of x for that input. NaN in y is a missing value.
        A list of arrays, or a 3-D array, is several sequences; with `pooling`, y has a row for each.
        """
        self._trained = self._train(x, y, find_sources)
        return self

    def partial_fit(self: _Self, x: ArrayLike, y: ArrayLike) -> _Self:
        """Goes on learning with an rls or lms readout. y[t] is the output wanted after x[t].

        On an untrained model it is `fit`, by default with rls, and this first batch sets the scaling.
        After that, x and y may also be lone rows.
        """
        if self._trained is None:
            if self.keywords.get("horizon"):
                raise InputError(
                    "partial_fit takes targets that are already shifted; with a horizon, fit first"
                )
            if (
                sum(np.shape(part)[0] for part in as_sequences(x, self.channels_first) if np.ndim(part))
                < _FIRST_ROWS
            ):
                raise InputError(
                    f"the first call sets the scaling, so it needs {_FIRST_ROWS} rows or more, at best hundreds"
                )
            first = self._train(
                x, y, False, readout=None if "readout.kind" in _by_path(self.keywords) else "rls"
            )
            if self._trained is None:  # or another thread got there first, and this batch follows its own
                self._trained = first
                return self
        trained = self._fitted()
        inputs, targets = trained.examples(x, y)
        if len(inputs) != len(targets):
            raise InputError(f"x has {len(inputs)} rows, but y has {len(targets)}")
        times = None
        if len(inputs) > 1:
            times = trained.read_times(x)
            inputs, places = trained.restore(inputs, times, resume=True)
            targets = restore_targets(blank_markers(targets), places)
        self._call(trained, lib.ohp_model_partial_fit, pointer(inputs), pointer(targets), len(inputs))
        if trained.timeline:
            trained.timeline.move(times, inputs)
        return self

    def _run(self, function: Any, x: Any, columns: int, resume: bool, move: bool = True) -> Array:
        trained = self._fitted()
        times = trained.read_times(x)
        inputs, places = trained.restore(trained.table(x), times, resume)
        rows = np.empty((len(inputs), columns))
        around = [lib.ohp_model_from_rest] if not resume else [] if move else [lib.ohp_model_from_here]
        self._call(trained, *around, function, pointer(inputs), len(inputs), pointer(rows))
        if resume and move and trained.timeline:
            trained.timeline.move(times, inputs)
        return rows if places is None else rows[places]

    def predict(self, x: ArrayLike, *, resume: bool = False, move: bool = True) -> Array:
        """One output row per row of x. For rows that follow the training data, pass `resume=True`.

        That continues from where the model stands, and moves it on unless `move` is false. Otherwise the rows
        start from rest, the outputs are NaN until the reservoir has warmed up, and the model stays where it
        stood.
        """
        trained = self._fitted()
        return trained.shaped(self._run(lib.ohp_model_predict, x, trained.outputs, resume, move))

    def transform(self, x: ArrayLike, *, resume: bool = False) -> Array:
        """As `predict`, but it gives the states. Before `fit`, they are those of `ohmpond simulate`."""
        if self._trained is None and not resume:
            return Reservoir(self, as_table(x, "x").shape[1]).advance(x)
        trained = self._fitted()
        return self._run(lib.ohp_model_transform, x, lib.ohp_model_features(trained.address), resume)

    def step(self, sample: ArrayLike) -> Array:
        """Continues for one sample, and gives one value per target."""
        return (self._trained or self._fitted()).step(sample)

    def reset(self: _Self) -> _Self:
        """Puts the model at rest."""
        trained = self._fitted()
        with trained.lock:
            lib.ohp_model_reset(trained.address)
            trained.lose_time()
        return self

    @overload
    def forecast(self, steps: int, future: Any = None, *, margins: Literal[False] = False) -> Array: ...
    @overload
    def forecast(self, steps: int, future: Any = None, *, margins: Literal[True]) -> tuple[Array, Array]: ...
    def forecast(self, steps: int, future: Any = None, *, margins: bool = False) -> Any:
        """The next rows after the data that the model has seen. It stays where it stood.

        `future` has the coming rows of x, if some inputs are not targets; its other columns are ignored.
        `margins` also gives half the width of each value's 95% interval.
        After a fit to several series it continues each, so the result has a first axis for them, and `future`
        may be a list with rows for each.
        """
        trained = self._fitted()
        if steps < 0:
            raise InputError(f"steps: {steps} is negative")
        count = lib.ohp_model_series(trained.address)
        futures = [None] if future is None else as_sequences(future, self.channels_first)
        if len(futures) not in (1, count):
            raise InputError(f"future has {len(futures)} series, but the model continues {count}")
        needed = steps - lib.ohp_model_horizon(trained.address)
        both = np.empty((2, count, steps, trained.outputs))
        for series in range(count):
            known = None if future is None else trained.future(futures[series % len(futures)])
            if known is not None and len(known) < needed:
                raise InputError(f"future needs {needed} rows, but has {len(known)}")
            arrays = map(pointer, [known, *both[:, series]])
            self._call(trained, lib.ohp_model_forecast_series, series, steps, *arrays)
        values, widths = trained.shaped(both if count > 1 else both[:, 0])
        return (values, widths) if margins else values

    def classify(self, sequences: Any) -> Array:
        """One row of outputs per sequence, from a model that was trained with `pooling`."""
        trained = self._fitted()
        given = list(map(trained.arranged, as_sequences(sequences, self.channels_first)))
        table, lengths = joined(given, "x", trained.inputs)
        places, lengths = joined_places(list(map(read_rising_times, given)), lengths)
        inputs = restore_inputs(refuse_markers(table), places, lengths)
        scores = np.empty((len(lengths), trained.outputs))
        self._call(trained, lib.ohp_model_classify, pointer(inputs), lengths, len(lengths), pointer(scores))
        trained.lose_time()
        return trained.shaped(scores)

    @property
    def summary(self) -> dict[str, Any]:
        """The names, settings and held-out scores, as `ohmpond fit --json` prints them."""
        trained = self._fitted()
        return dict(json.loads(trained.describe(lib.OHP_AS_JSON))) | trained.gaps

    def _write(self, function: Any, path: StrPath) -> None:
        trained = self._fitted()
        with trained.lock:
            trained.note_timeline()
            call(function, trained.address, c_string(path))

    def save(self, path: StrPath) -> None:
        """Writes the .npz file that `load` and the command read."""
        self._write(lib.ohp_model_save, path)
        if self._fitted().flat and os.path.isfile(path):
            with zipfile.ZipFile(path, "a") as archive:
                archive.comment = _FLAT

    def export_c(self, path: StrPath) -> None:
        """Writes a trained echo state network as one C file."""
        self._write(lib.ohp_export_c, path)

    @classmethod
    def load(
        cls: type[_Self], path: StrPath, *, threads: int | None = None, progress: Progress = None
    ) -> _Self:
        """Reads a model file. The model stands where it stood when it was saved."""
        model, made = cls(threads=threads, progress=progress), ffi.new("ohp_model **")
        options = model._options()
        options.call(lib.ohp_model_load, c_string(path), options.pointer, made)
        model._trained, model._loaded = Trained(made, False, threads), True
        if os.path.isfile(path):
            with zipfile.ZipFile(path) as archive:
                model._trained.flat = archive.comment == _FLAT
        return model


load = Model.load


class ESN(Model, kind="esn"):
    """An echo state network. `weights` may be an array W[to][from], a sparse matrix or a NetworkX graph."""


class Circuit(Model, kind="circuit"):
    """A network of devices. `network` may be a NetworkX graph, or a data frame that is an edge list."""


class NVAR(Model, kind="nvar"):
    """A next-generation reservoir: delayed inputs and their products."""


class Composite(Model, kind="composite"):
    """Reservoirs joined together: Composite(parts={"a": Circuit(), "b": ESN()}, arrangement="series")."""
