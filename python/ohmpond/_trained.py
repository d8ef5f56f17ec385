"""An ohp_model: training it, and its bytes."""

import json
from collections.abc import Collection
from typing import Any

import numpy as np

from ._arrays import (
    Array,
    as_doubles,
    as_table,
    blank_markers,
    by_name,
    column_names,
    is_pandas,
    joined,
    pointer,
    refuse_markers,
)
from ._gaps import Places, Timeline, count_gaps, find_places, joined_places, restore_inputs, restore_targets
from ._handle import Handle
from ._library import InputError, c_strings, call, call_for_text, ffi, lib
from ._options import Options, Progress
from ._times import Times, read_rising_times


def _own(names: list[str], letter: str) -> list[str]:
    """None, if they are only the library's numbering."""
    return [] if names == [f"{letter}{k + 1}" for k in range(len(names))] else names


def _rows(values: Any, what: str, columns: int, names: list[str]) -> Array:
    """Where there are several columns, 1-D values are one row."""
    if is_pandas(values):
        if names and (columns > 1 or values.ndim == 2):
            values = by_name(values, names)
    elif type(values) is not np.ndarray:
        values = as_doubles(values, what)
    if values.ndim < 1 + (columns > 1):
        values = as_doubles(values, what).reshape(1, -1)
    return as_table(values, what, columns)


class Trained(Handle):
    def __init__(self, made: Any, flat: bool, threads: int | None) -> None:
        """`flat` says that the target was 1-D, and so the outputs are."""
        address = ffi.gc(made[0], lib.ohp_model_free)
        inputs, targets = lib.ohp_model_inputs(address), lib.ohp_model_targets(address)
        super().__init__(address, inputs, targets, lib.ohp_model_predict, ffi.NULL)
        self.flat, self.threads = flat, threads
        self.gaps: dict[str, int] = {}
        note = ffi.string(lib.ohp_model_note(address)).decode()
        # It has one if the training rows had an index of times.
        self.timeline = Timeline.from_json(note) if note.startswith('{"trained_on"') else None
        self._last_options: tuple[int | None, Progress, Options] | None = None
        summary = json.loads(self.describe(lib.OHP_AS_JSON))
        self._names, self._target_names = _own(summary["inputs"], "u"), _own(summary["targets"], "y")

    def options(self, threads: int | None, progress: Progress) -> Options:
        """For the holder of the lock. It is kept, since making one costs more than learning a row."""
        if not self._last_options or self._last_options[0] != threads or self._last_options[1] is not progress:
            self._last_options = threads, progress, Options(threads, progress)
        return self._last_options[2]

    def describe(self, style: int) -> str:
        with self.lock:
            return call_for_text(lib.ohp_model_describe, self.address, style)

    def arranged(self, x: Any, optional: Collection[str] = ()) -> Any:
        """Named columns are taken by name, unless the model's have only the library's numbering."""
        return by_name(x, self._names, optional) if is_pandas(x) and self._names and x.ndim == 2 else x

    def table(self, x: Any) -> Array:
        return as_table(self.arranged(x), "x", self.inputs)

    def read_times(self, x: Any) -> Times | None:
        return read_rising_times(x, self.timeline.trained_on if self.timeline else None)

    def restore(self, table: Array, times: Times | None, resume: bool) -> tuple[Array, Places]:
        """The inputs with their missing rows put back, and the places of those that were given."""
        if len(table) > 1:  # the library judges a lone row by the training data
            refuse_markers(table)
        if self.timeline is None:
            places = find_places(times)
            return restore_inputs(table, places), places
        places = self.timeline.place(times, resume)
        return self.timeline.restore_inputs(table, places, resume), places

    def note_timeline(self) -> None:
        """For the holder of the lock, before the model is saved."""
        if self.timeline:
            call(lib.ohp_model_set_note, self.address, self.timeline.to_json().encode())

    def lose_time(self) -> None:
        if self.timeline:
            self.timeline.end = None

    def future(self, rows: Any) -> Array:
        """It needs no column for an input that is forecast."""
        times = self.read_times(rows)
        if (self.timeline.place(times, resume=True) if self.timeline else find_places(times)) is not None:
            raise InputError("future lacks some of the rows that follow the data; give a row for every step")
        return refuse_markers(as_table(self.arranged(rows, self._target_names), "future", self.inputs))

    def examples(self, x: Any, y: Any) -> tuple[Array, Array]:
        """Either may be a lone row. Shifted targets often have new names, and then go by place."""
        named = is_pandas(y) and y.axes[-1].isin(self._target_names).any()
        return _rows(x, "x", self.inputs, self._names), _rows(
            y, "y", self.outputs, self._target_names if named else []
        )

    def step(self, sample: Any) -> Array:
        if self.timeline:
            self.timeline.end = None
        return Handle.step(
            self, _rows(sample, "sample", self.inputs, self._names) if is_pandas(sample) else sample
        )

    def shaped(self, outputs: Array) -> Array:
        return outputs[..., 0] if self.flat else outputs

    def __reduce__(self) -> Any:
        content, size = ffi.new("char **"), ffi.new("size_t *")
        with self.lock:
            self.note_timeline()
            call(lib.ohp_model_to_bytes, self.address, content, size)
        saved = ffi.unpack(ffi.gc(content[0], lib.free), size[0])
        return _from_bytes, (saved, self.flat, self.threads), {"gaps": self.gaps}


def _from_bytes(content: bytes, flat: bool, threads: int | None) -> Trained:
    made, options = ffi.new("ohp_model **"), Options(threads, False)
    options.call(lib.ohp_model_from_bytes, content, len(content), options.pointer, made)
    return Trained(made, flat, threads)


def _source(inputs: Array, target: Array) -> int:
    """The input that this target is, gaps apart, or the number of inputs for none."""

    def matches(rows: slice, k: int) -> bool:
        return bool(np.all((inputs[rows, k] == target[rows]) | np.isnan(target[rows])))

    count = inputs.shape[1]
    return next((k for k in range(count) if matches(slice(8), k) and matches(slice(None), k)), count)


def _targets(y: list[Any], lengths: list[int], pooled: bool) -> Array:
    targets, given = joined(y, "y")
    if given != (wanted := [len(lengths)] if pooled else lengths):
        raise InputError(f"y needs a row per {'sequence' if pooled else 'row'} of x: {wanted}, but has {given}")
    return targets if pooled else blank_markers(targets)


def _check_paired(x: Any, y: Any, x_times: Times | None) -> None:
    """Rows are paired by place, so their times must agree.

    y may also be the next row, as in x[:-1] and y[1:], or x's own later rows, as in x[:-5] and x[5:].
    """
    y_times = read_rising_times(y, x_times)
    if x_times is None or y_times is None or not x_times.is_like(y_times):
        return
    shift = int(np.searchsorted(x_times.values, y_times.values[0]))
    shared = len(x_times.values) - shift
    in_step = shared > 0 and np.array_equal(x_times.values[shift:], y_times.values[:shared], equal_nan=True)
    inputs, targets = as_table(x, "x")[shift:], as_table(y, "y")[:shared]
    if not in_step or (shift > 1 and all(_source(inputs, target) == inputs.shape[1] for target in targets.T)):
        raise InputError(
            "x and y have different times; align them, with `horizon` to look ahead, or give y.to_numpy() to "
            "pair their rows by place"
        )


def train(
    spec: Any, x: list[Any], y: list[Any] | None, pooled: bool, find_sources: bool, options: Options
) -> Trained:
    if pooled and y is None:
        raise InputError("`pooling` needs y, with a row per sequence")
    inputs, given_lengths = joined(x, "x")
    times = list(map(read_rising_times, x))
    places, lengths = joined_places(times, given_lengths)
    names = column_names(x[0]) or [""] * inputs.shape[1]
    restored = restore_inputs(refuse_markers(inputs), places, lengths)
    fields = {"inputs": pointer(restored), "input_count": inputs.shape[1], "sequences": len(lengths)}
    example = (y or x)[0]
    if y is not None or places is not None:
        targets = inputs if y is None else _targets(y, given_lengths, pooled)
        if y is not None and not pooled:
            for pair in zip(x, y, times, strict=True):
                _check_paired(*pair)
        names += column_names(example) or [""] * targets.shape[1]
        fields["targets"] = pointer(targets if pooled else restore_targets(targets, places))
        fields["target_count"] = targets.shape[1]
        if y is None:
            fields["sources"] = ffi.new("size_t[]", list(range(inputs.shape[1])))
        elif find_sources and not pooled:
            fields["sources"] = ffi.new("size_t[]", [_source(inputs, target) for target in targets.T])
    c_names = c_strings(names)
    fields |= {"lengths": ffi.new("size_t[]", lengths), "names": ffi.new("char *[]", c_names)}
    made = ffi.new("ohp_model **")
    options.call(lib.ohp_model_fit, spec, ffi.new("ohp_samples *", fields), options.pointer, made)
    trained = Trained(made, np.ndim(example) == 1, options.pointer.threads or None)
    trained.gaps = count_gaps(places)
    if times[0] is not None:
        trained.timeline = Timeline(times[0])
        if len(x) == 1:
            trained.timeline.move(times[0], restored)
    return trained
