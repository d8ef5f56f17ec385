"""The times in the index of a data frame. The library tells them from other labels as it does in a file."""

from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, is_pandas, pointer
from ._library import InputError, call, ffi, lib

AS_THEY_COME = "or call to_numpy() to take the rows as they come"
_HOUR = 3600
_SHORTEST_DAY = 23 * _HOUR


class Times(NamedTuple):
    values: Array  # for dates, seconds since 1970
    are_dates: bool
    name: Any = None  # of plain numbers, which under another name may be in another unit
    on_wall_clock: bool | None = None  # for dates in a zone, as against in UTC

    def is_like(self, other: "Times") -> bool:
        return (self.are_dates, self.name) == (other.are_dates, other.name)


def _seconds(index: Any) -> Array:
    values = np.asarray(index)
    elapsed = values if values.dtype.kind == "m" else values - np.datetime64(0, "s")
    return np.asarray(elapsed / np.timedelta64(1, "s"), np.float64)


def _dates(index: Any, on_wall_clock: bool | None) -> Times:
    """Days and longer steps are even on the wall clock, and shorter ones in UTC."""
    dates = index.to_timestamp() if hasattr(index, "to_timestamp") else index
    if getattr(dates, "tz", None) is None:
        return Times(_seconds(dates), are_dates=True)
    utc = _seconds(dates.tz_convert(None))
    if on_wall_clock is None:
        on_wall_clock = len(utc) > 1 and bool(np.median(np.diff(utc)) >= _SHORTEST_DAY)
    values = _seconds(dates.tz_localize(None)) if on_wall_clock else utc
    return Times(values, are_dates=True, on_wall_clock=on_wall_clock)


def _parse(index: Any) -> Times | None:
    # The zeros stand for the frame's columns, since a table's only numbers are never times.
    text = index.to_frame(index=False).rename(columns={0: "label"}).assign(signal=0)
    values, are_dates = np.empty(len(index)), ffi.new("bool *")
    try:
        call(lib.ohp_parse_times, text.to_csv(index=False).encode(), len(index), pointer(values), are_dates)
    except InputError as cause:
        fault = str(cause).partition(";")[0].partition(", or give")[0].split(": ", 2)[-1]
        raise InputError(f"the index: {fault}; convert it with pandas.to_datetime, {AS_THEY_COME}") from None
    return None if np.isnan(values[0]) else Times(values, are_dates[0], None if are_dates[0] else index.name)


def _find_times(data: Any, like: Times | None) -> Times | None:
    """Numbers with no name are no times, since `frame[::-1]` is how a file that ran backwards is mended."""
    if not is_pandas(data) or not len(data):
        return None
    index = data.index
    if hasattr(index, "to_timestamp") or index.dtype.kind in "mM":
        return _dates(index, like.on_wall_clock if like else None)
    if index.dtype.kind in "iuf":
        if index.name is None:
            return None
        if like and like.name == index.name:
            return like._replace(values=index.to_numpy(np.float64))
    return _parse(index) if len(index) > 1 else None


def read_rising_times(data: Any, like: Times | None = None, *, is_recording: bool = False) -> Times | None:
    """They are read as those that they are `like` were, and must be in order.

    But local time goes back an hour each autumn, and a recording's clock may start again now and then.
    """
    times = _find_times(data, like)
    if times is None or len(times.values) < 2:
        return times
    steps = np.diff(times.values)
    falls = np.count_nonzero(steps < 0)
    if not times.are_dates and 0 < falls <= 2 * np.count_nonzero(steps > 0) and not data.index.is_unique:
        return None  # a count that goes round, such as the hour, orders nothing
    if 10 * falls > len(data) or (not is_recording and np.any(steps < (-_HOUR if times.are_dates else 0))):
        raise InputError(f"the times in the index are not in order; call sort_index(), {AS_THEY_COME}")
    return times
