"""Rows that are missing from an index of dates. The library puts them back as it does in a file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, is_pandas, pointer
from ._library import call, ffi, lib

Places = NDArray[np.intp] | None
"""The row that each given row takes among the restored ones, or None if no row is missing."""

_SHORTEST_DAY = 23 * 3600


def _seconds(index: Any) -> Array:
    return np.asarray((np.asarray(index) - np.datetime64(0, "s")) / np.timedelta64(1, "s"), np.float64)


def read_times(values: Any) -> Array | None:
    """Seconds since 1970. Days and longer steps are even on the wall clock, and shorter ones in UTC."""
    if not is_pandas(values) or not hasattr(values.index, "year") or len(values) < 2:
        return None
    dates = values.index.to_timestamp() if hasattr(values.index, "to_timestamp") else values.index
    if dates.tz is None:
        return _seconds(dates)
    utc = _seconds(dates.tz_convert(None))
    return _seconds(dates.tz_localize(None)) if np.median(np.diff(utc)) >= _SHORTEST_DAY else utc


def find_places(values: Any, trained_on: Array | None = None) -> Places:
    """The times that a model was trained on show which nights and weekends never have rows."""
    times = read_times(values)
    if times is None or np.ptp(np.diff(times)) == 0:
        return None
    # A time that repeats, as local ones do each autumn, simply follows the row before it.
    rising = np.flatnonzero(times > np.fmax.accumulate(np.r_[-np.inf, times[:-1]]))
    known = (
        times[rising] if trained_on is None else np.union1d(times[rising], trained_on[~np.isnan(trained_on)])
    )
    found = np.zeros(len(known), np.intp)
    call(lib.ohp_place_times, pointer(known), len(known), True, ffi.from_buffer("size_t[]", found))
    missing = np.zeros(len(times), np.intp)
    missing[rising[1:]] = np.diff(found[np.searchsorted(known, times[rising])]) - 1
    return np.arange(len(times)) + np.cumsum(missing) if missing.any() else None


def joined_places(sequences: list[Any], lengths: list[int]) -> tuple[Places, list[int]]:
    """The places in the sequences one after the other, and their restored lengths."""
    each = [find_places(sequence) for sequence in sequences]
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
