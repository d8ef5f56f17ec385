"""Whatever the user has, as the row-major doubles that the library reads."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import InputError, ffi, lib

Array = NDArray[np.float64]


def is_sparse(value: Any) -> bool:
    return hasattr(value, "tocoo")


def is_graph(value: Any) -> bool:
    return hasattr(value, "is_directed")


def is_pandas(value: Any) -> bool:
    return hasattr(value, "iloc")


def as_doubles(values: Any, what: str) -> Array:
    """Copies only if the type or the layout is not already right."""
    if type(values) is np.ndarray and values.dtype == np.float64 and values.flags.carray:
        return values
    try:
        given = np.asarray(values.toarray() if is_sparse(values) else values)
        if given.dtype.kind in "cmM":
            raise TypeError(f"its type is {given.dtype}")
        if isinstance(values, np.ma.MaskedArray):
            given = np.where(np.ma.getmaskarray(values), np.nan, given)
        elif is_pandas(values) and given.dtype == object:
            given = np.where(values.isna(), np.nan, given)
        return np.require(given, np.float64, ["C", "A"])
    except (TypeError, ValueError) as cause:
        raise InputError(f"{what} must be an array of real numbers: {cause}") from None


def as_table(values: Any, what: str, columns: int | None = None) -> Array:
    array = as_doubles(values, what)
    if array.ndim not in (1, 2):
        raise InputError(f"{what} must be (time, channel) or (time,), but its shape is {array.shape}")
    table = array[:, None] if array.ndim == 1 else array
    if columns is not None and table.shape[1] != columns:
        raise InputError(f"{what} must be (time, {columns}), but its shape is {array.shape}")
    return table


def blank_markers(table: Array) -> Array:
    """The table itself, or a copy with NaN for each of an instrument's markers, such as 9.9e37 or -9999."""
    if not lib.ohp_blank_markers(pointer(table), *table.shape, ffi.NULL):
        return table
    blanked = table.copy()
    lib.ohp_blank_markers(pointer(table), *table.shape, pointer(blanked))
    return blanked


def refuse_markers(table: Array) -> Array:
    """For inputs, which cannot be missing."""
    if (blanked := blank_markers(table)) is table:
        return table
    row, column = np.argwhere(np.isnan(blanked) & ~np.isnan(table))[0]
    raise InputError(
        f"input row {row + 1}, column {column + 1}: {table[row, column]:g} marks an overload or a missing "
        "value; give an estimate in its place, drop the row if the index has times, or change it slightly "
        "if it is real"
    )


def as_sequences(values: Any, channels_first: bool | None = None) -> list[Any]:
    """A 3-D array, or a list of arrays, is several sequences. A list of plain lists is the rows of one."""
    listed = isinstance(values, list | tuple) and values and getattr(values[0], "ndim", 0) > 0
    if not listed and getattr(values, "ndim", 0) != 3:
        return [values]
    return [getattr(sequence, "T", sequence) for sequence in values] if channels_first else list(values)


def check_layout(sequences: list[Any]) -> None:
    """Some libraries put time last. Sequences that look so are refused, as either guess could be wrong."""
    shapes: list[tuple[int, ...]] = [getattr(sequence, "shape", ()) for sequence in sequences]
    if all(len(shape) == 2 and shape[0] < shape[1] for shape in shapes) and not column_names(sequences[0]):
        raise InputError(
            f"a sequence of shape {shapes[0]} would have more channels than steps; give channels_first=True "
            "if x is (sequence, channel, time), or False if it is (sequence, time, channel)"
        )


def joined(sequences: list[Any], what: str, columns: int | None = None) -> tuple[Array, list[int]]:
    """One table of all the sequences, and their lengths."""
    if not sequences:
        raise InputError(f"{what} has no sequences")
    tables = [as_table(sequences[0], what, columns)]
    tables += [as_table(sequence, what, tables[0].shape[1]) for sequence in sequences[1:]]
    return np.concatenate(tables) if len(tables) > 1 else tables[0], [len(table) for table in tables]


def column_names(values: Any) -> list[str] | None:
    if not is_pandas(values):
        return None
    names = list(values.columns) if values.ndim == 2 else [values.name]
    return names if all(isinstance(name, str) for name in names) else None


def by_name(values: Any, names: list[str], optional: Collection[str] = ()) -> Any:
    """Picks a data frame's columns, or the values of one of its rows. Those that are optional may be absent."""
    given = list(values.axes[-1])
    if given == names or not all(isinstance(name, str) for name in given):
        return values
    if missing := [name for name in names if name not in given and name not in optional]:
        raise InputError(f"the model needs the columns {missing}, but there are only {given}")
    return values.reindex(names, axis=values.ndim - 1) if optional else values[names]


def pointer(array: Array | None) -> Any:
    return ffi.NULL if array is None else ffi.from_buffer("double[]", array)
