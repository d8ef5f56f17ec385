"""The commands that take a spec or a recording."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import as_table, column_names
from ._library import InputError, StrPath, c_string, c_strings, call, call_for_text, ffi, lib, take_text
from ._options import Options, Progress
from ._results import Results
from ._spec import Spec, make_spec
from ._times import read_rising_times

Columns = str | int | Sequence[str | int]


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="ohmpond-") as folder:
        yield Path(folder)


def _as_file(data: Any, scratch: Path) -> StrPath | None:
    if data is None or isinstance(data, str) or hasattr(data, "__fspath__"):
        return data  # type: ignore[no-any-return]
    times = read_rising_times(data, is_recording=True)
    if times is not None and data.index.dtype.kind in "iufm" and data.index.is_unique:
        # Elapsed times may set a circuit's step. They go last, so that the columns keep their numbers.
        frame = data.to_frame() if data.ndim == 1 else data
        frame = (
            frame
            if column_names(data)
            else frame.set_axis([f"u{k + 1}" for k in range(frame.shape[1])], axis=1)
        )
        name, elapsed = (
            ("time_s", times.values) if data.index.dtype.kind == "m" else (data.index.name, data.index)
        )
        data = frame if name in frame else frame.assign(**{name: elapsed})
    if column_names(data):
        data.to_csv(scratch / "data.txt", index=False)
        return scratch / "data.txt"
    np.save(scratch / "data.npy", as_table(data, "the data"))
    return scratch / "data.npy"


def _listed(columns: Columns) -> str:
    return str(columns) if isinstance(columns, str | int) else ",".join(map(str, columns))


def _results(made: Any) -> Results:
    results = ffi.gc(made[0], lib.ohp_results_free)
    return Results(call_for_text(lib.ohp_results_describe, results, lib.OHP_AS_JSON))


def run(
    spec: Spec,
    folder: StrPath | None = None,
    *,
    threads: int | None = None,
    progress: Progress = None,
    encoding: str | None = None,
    **overrides: Any,
) -> Results:
    """Runs a study from a YAML file or a dict. Running it again into the same folder resumes.

    Without a folder, a file's results go where the command puts them, and a dict's stay in memory.
    Overrides are dotted keys with two underscores for each dot: reservoir__units=500.
    """
    made, options = ffi.new("ohp_results **"), Options(threads, progress, encoding)
    with _scratch() as scratch:
        where = scratch if folder is None and isinstance(spec, Mapping) else folder
        options.call(lib.ohp_run, make_spec(spec, overrides), c_string(where), options.pointer, made)
        return _results(made)


def report(folder: StrPath) -> Results:
    """Redraws the tables and the report of a folder from its stored trials."""
    made = ffi.new("ohp_results **")
    call(lib.ohp_report, c_string(folder), made)
    return _results(made)


def score(
    recording: Any,
    input: Columns,
    states: Columns,
    exclude: Columns = (),
    folder: StrPath | None = None,
    *,
    threads: int | None = None,
    progress: Progress = None,
    encoding: str | None = None,
    **overrides: Any,
) -> Results:
    """Measures what a recorded device can compute, from a file, a data frame or an array.

    Columns are names, with * as a wildcard, or numbers from 1.
    """
    text, options = ffi.new("char **"), Options(threads, progress, encoding)
    with _scratch() as scratch:
        where = Path(folder or scratch / "report")
        fields = {"path": _as_file(recording, scratch), "input": _listed(input), "states": _listed(states)}
        kept = {
            name: c_string(value) for name, value in (fields | {"exclude": _listed(exclude) or None}).items()
        }
        arguments = make_spec({}, overrides), ffi.new("ohp_recording *", kept), c_string(where)
        options.call(lib.ohp_score_recording, *arguments, options.pointer, lib.OHP_AS_JSON, text)
        return Results(take_text(text), where)


def simulate(
    spec: Spec,
    data: Any = None,
    *,
    devices: bool = False,
    threads: int | None = None,
    progress: Progress = None,
    **overrides: Any,
) -> Results:
    """Drives a spec's reservoir with `data` or the spec's `source`, and draws the run.

    The tables are states, network and, if asked for, devices. For the states alone, `transform` is faster.
    """
    text, options = ffi.new("char **"), Options(threads, progress)
    with _scratch() as scratch:
        kept = {
            name: c_string(scratch / f"{name}.csv") for name in ["states", "network"] + ["devices"] * devices
        }
        kept |= {"data": c_string(_as_file(data, scratch)), "figures": c_string(scratch / "figures")}
        files = ffi.new("ohp_simulation *", kept)
        options.call(
            lib.ohp_simulate, make_spec(spec, overrides), files, options.pointer, lib.OHP_AS_JSON, text
        )
        return Results(take_text(text), scratch)


def export_spice(spec: Spec, path: StrPath, data: Any = None, **overrides: Any) -> None:
    """Writes a spec's circuit and its drive as a netlist for ngspice."""
    options = Options(None, False)
    with _scratch() as scratch:
        made, (inputs, output) = make_spec(spec, overrides), c_strings([_as_file(data, scratch), path])
        read = [inputs, c_string(None if isinstance(spec, Mapping) else spec)]
        if lib.ohp_spec_names_file(made, output) or any(
            file and lib.ohp_input_includes(file, output) for file in read
        ):
            raise InputError(
                f"{path} is also an input, which writing would destroy; give the output another name"
            )
        options.call(lib.ohp_export_spice, made, inputs, output, options.pointer)
