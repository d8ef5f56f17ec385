"""Dicts and keywords as an ohp_spec: plain values go as JSON, which is YAML, and arrays go beside it."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arrays import as_doubles, as_table, column_names, is_graph, is_pandas, is_sparse, pointer
from ._gaps import find_places
from ._graphs import circuit_edges, weighted_links
from ._keys import FILE_KEYS
from ._library import InputError, StrPath, c_string, c_strings, call, ffi, lib
from ._times import AS_THEY_COME, read_rising_times

Spec = StrPath | Mapping[str, Any]
_Tables = dict[str, Any]


def _as_json(value: Any) -> str:
    def plain(other: Any) -> Any:
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if isinstance(other, range):
            return list(other)
        if hasattr(other, "tolist"):
            return other.tolist()
        if hasattr(other, "reservoir_block"):
            return other.reservoir_block()
        raise InputError(f"a spec cannot hold a {type(other).__name__} here")

    return json.dumps(value, default=plain, ensure_ascii=False)


def _split(block: Mapping[str, Any], prefix: str, tables: _Tables) -> dict[str, Any]:
    """Returns the plain values, and moves the arrays to `tables` under their dotted paths."""
    plain: dict[str, Any] = {}
    block = {str(key).replace("__", "."): value for key, value in block.items()}
    for key, value in block.items():
        path, name = prefix + key, key.rpartition(".")[2]
        if hasattr(value, "reservoir_block"):
            value = value.reservoir_block()
        elif name == "network" and (is_graph(value) or is_pandas(value)):
            value = {"kind": "edges", "file": value}
        elif (
            isinstance(value, str)
            and not prefix.startswith("sweep.")
            and any(k.startswith(key + ".") for k in block)
        ):
            value = {"kind": value}  # a kind's name cannot stand beside its keys
        if value is None:
            continue
        if (
            isinstance(value, str)
            and value.startswith("[")
            and name not in FILE_KEYS
            and path.startswith(("reservoir.", "readout."))
        ):
            tables[path] = value  # a list as YAML text, which is how a model's summary gives one
        elif isinstance(value, Mapping) and name not in FILE_KEYS:
            plain[key] = _split(value, path + ".", tables)
        elif name not in FILE_KEYS or isinstance(value, str | os.PathLike) or path.startswith("sweep."):
            plain[key] = value
        elif name == "weights" and (is_sparse(value) or is_graph(value)):
            tables[path], units = weighted_links(value)
            units_key = key.removesuffix(name) + "units"
            if block.get(units_key) not in (None, units):
                raise InputError(
                    f"{prefix}{units_key}: {block[units_key]} does not match the {units} of {path}"
                )
            plain[units_key] = units
        else:
            tables[path] = circuit_edges(value) if is_graph(value) else value
    return plain


def _set_table(spec: Any, path: str, value: Any) -> None:
    if isinstance(value, str):
        return call(lib.ohp_spec_set, spec, f"{path}={value}".encode())
    times = read_rising_times(value, is_recording=True)
    if path.endswith("task.file") and find_places(times) is not None:
        raise InputError(f"{path}: rows are missing from the index; give a file from to_csv(), {AS_THEY_COME}")
    names = column_names(value)
    if isinstance(value, Mapping):
        names, value = list(value), np.column_stack([as_doubles(c, f"{path}: {n}") for n, c in value.items()])
    table, c_names = as_table(value, path), c_strings(names) if names else ffi.NULL
    call(lib.ohp_spec_set_array, spec, c_string(path), pointer(table), *table.shape, c_names)


def make_spec(source: Spec, overrides: Mapping[str, Any] | None = None) -> Any:
    """Overrides act as KEY=VALUE does on the command line."""
    tables: _Tables = {}
    made = ffi.new("ohp_spec **")
    if isinstance(source, Mapping):
        call(lib.ohp_spec_parse, _as_json(_split(source, "", tables)).encode(), made)
    else:
        call(lib.ohp_spec_read, c_string(source), made)
    spec = ffi.gc(made[0], lib.ohp_spec_free)
    _set_tables(spec, tables)
    for key, value in _split(overrides or {}, "", tables).items():
        call(lib.ohp_spec_set, spec, f"{key}={_as_json(value)}".encode())
    _set_tables(spec, tables)
    return spec


def _set_tables(spec: Any, tables: _Tables) -> None:
    while tables:
        _set_table(spec, *tables.popitem())
