"""Rows that are missing from an index of times. The library puts them back as it does in a file."""

import json

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, pointer
from ._library import InputError, call, ffi, lib
from ._times import AS_THEY_COME, Times

Places = NDArray[np.intp] | None
"""The row that each given row takes among the restored ones, or None if no row is missing."""

_REMEMBERED_ROWS = 500
_SAVED_TIMES = 50_000  # over three weeks of minutes, which is enough to show a weekly schedule


def find_places(times: Times | None, trained_on: Times | None = None) -> Places:
    """The times that a model was trained on show the step, and which nights and weekends never have rows."""
    if times is None or len(times.values) < 2:
        return None
    # A time that repeats, as local ones do each autumn, simply follows the row before it.
    values = times.values
    rising = np.flatnonzero(values > np.fmax.accumulate(np.r_[-np.inf, values[:-1]]))
    known = values[rising] if trained_on is None else np.union1d(values[rising], trained_on.values)
    found = np.zeros(len(known), np.intp)
    call(lib.ohp_place_times, pointer(known), len(known), times.are_dates, ffi.from_buffer("size_t[]", found))
    missing = np.zeros(len(values), np.intp)
    missing[rising[1:]] = np.diff(found[np.searchsorted(known, values[rising])]) - 1
    return np.arange(len(values)) + np.cumsum(missing) if missing.any() else None


def joined_places(sequences: list[Times | None], lengths: list[int]) -> tuple[Places, list[int]]:
    """The places in the sequences one after the other, and their restored lengths."""
    each = [find_places(times) for times in sequences]
    if all(places is None for places in each):
        return None, lengths
    known = [np.arange(n) if places is None else places for places, n in zip(each, lengths, strict=True)]
    restored = [int(places.max(initial=-1)) + 1 for places in known]
    starts = np.cumsum(restored) - restored
    return np.concatenate([places + start for places, start in zip(known, starts, strict=True)]), restored


def restore_targets(table: Array, places: Places) -> Array:
    """The missing rows are NaN, so that nothing is learnt from them."""
    if places is None:
        return table
    full = np.full((places[-1] + 1, table.shape[1]), np.nan)
    full[places] = table
    return full


def restore_inputs(table: Array, places: Places, lengths: list[int] | None = None) -> Array:
    """The missing rows are estimates, each from its own sequence. A NaN that was given stays."""
    if places is None:
        return table
    full = restore_targets(table, places)
    for sequence in np.split(full, np.cumsum(lengths or [])[:-1].tolist()):
        call(lib.ohp_estimate_missing, pointer(sequence), *sequence.shape)
    full[places] = table
    return full


def count_gaps(places: Places) -> dict[str, int]:
    """For a model's summary."""
    if places is None:
        return {}
    return {"gaps": int(np.count_nonzero(np.diff(places) > 1)), "restored": int(places[-1]) + 1 - len(places)}


class Timeline:
    """The step that a model was trained at, and the time at which it stands."""

    def __init__(self, times: Times) -> None:
        self.trained_on = times._replace(values=np.unique(times.values[~np.isnan(times.values)]))
        steps = np.diff(self.trained_on.values)
        self._step = float(np.median(steps)) if len(steps) else np.nan
        self.end: float | None = None  # unknown once the model has taken rows with no times
        self._recent = np.empty((0, 0))  # the inputs up to `end`, from which a gap after it is estimated

    def to_json(self) -> str:
        known = self.trained_on._replace(values=self.trained_on.values[-_SAVED_TIMES:])
        fields = {"trained_on": known._asdict(), "end": self.end, "recent": self._recent}
        return json.dumps(fields, default=lambda array: array.tolist())

    @classmethod
    def from_json(cls, text: str) -> "Timeline":
        fields = json.loads(text)
        known = Times(**fields["trained_on"])
        timeline = cls(known._replace(values=np.array(known.values, np.float64)))
        timeline.end, timeline._recent = fields["end"], np.array(fields["recent"], np.float64)
        return timeline

    def move(self, times: Times | None, inputs: Array) -> None:
        if times is None or not times.is_like(self.trained_on):
            self.end = None
            return
        if self.end is not None:
            inputs = np.concatenate([self._recent, inputs[-_REMEMBERED_ROWS:]])
        self.end, self._recent = times.values[-1], inputs[-_REMEMBERED_ROWS:].copy()

    def _check_step(self, values: Array) -> None:
        known = self.trained_on
        arrays = pointer(values), len(values), pointer(known.values), len(known.values)
        try:
            call(lib.ohp_check_time_step, *arrays, known.are_dates)
        except InputError as cause:
            raise InputError(f"the index: {cause}; resample it, {AS_THEY_COME}") from None

    def place(self, times: Times | None, resume: bool) -> Places:
        """With `resume`, rows that are missing between `end` and the first time are put back too."""
        if times is None or not times.is_like(self.trained_on):
            return find_places(times)
        follows = resume and self.end is not None
        values = np.concatenate([[self.end], times.values]) if follows else times.values
        if (values[1:] - values[:-1] == self._step).all():
            return None
        if follows and values[1] <= values[0]:
            raise InputError(
                "the index starts at a time that the model has already passed; leave out the rows that it has "
                f"seen, call reset() to start again, {AS_THEY_COME}"
            )
        self._check_step(np.ascontiguousarray(times.values))
        places = find_places(times._replace(values=values), self.trained_on)
        return places[1:] - 1 if follows and places is not None else places

    def restore_inputs(self, table: Array, places: Places, resume: bool) -> Array:
        if places is None or not resume or self.end is None:
            return restore_inputs(table, places)
        known = len(self._recent)
        both = np.concatenate([self._recent, table])
        return restore_inputs(both, np.concatenate([np.arange(known), known + places]))[known:]
