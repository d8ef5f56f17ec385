"""An ohp_model: training it, and its bytes."""

import json
from typing import Any

import numpy as np

from ._arrays import Array, as_sequences, as_table, column_names, joined, pointer
from ._handle import Handle
from ._library import InputError, c_strings, call, call_for_text, ffi, lib
from ._watch import Progress, Watch


class Trained(Handle):
    def __init__(self, made: Any, flat: bool, threads: int | None) -> None:
        """`flat` says that the target was 1-D, and so the outputs are."""
        address = ffi.gc(made[0], lib.ohp_model_free)
        inputs, targets = lib.ohp_model_inputs(address), lib.ohp_model_targets(address)
        super().__init__(address, inputs, targets, lib.ohp_model_predict, ffi.NULL)
        self.flat, self.threads = flat, threads
        self._watched: tuple[int | None, Progress, Watch] | None = None
        self.names: list[str] = json.loads(self.describe(lib.OHP_AS_JSON))["inputs"]

    def watch(self, threads: int | None, progress: Progress) -> Watch:
        """For the holder of the lock. It is kept, since making one costs more than learning a row."""
        if not self._watched or self._watched[0] != threads or self._watched[1] is not progress:
            self._watched = threads, progress, Watch(threads, progress)
        return self._watched[2]

    def describe(self, style: int) -> str:
        with self.lock:
            return call_for_text(lib.ohp_model_describe, self.address, style)

    def arranged(self, x: Any) -> Any:
        """Named columns are taken by name, unless the model's have only the library's numbering."""
        given = column_names(x)
        if given is None or x.ndim == 1 or self.names == [f"u{k + 1}" for k in range(self.inputs)]:
            return x
        if missing := [name for name in self.names if name not in given]:
            raise InputError(f"the model needs the columns {missing}, but there are only {given}")
        return x if given == self.names else x[self.names]

    def table(self, x: Any, what: str = "x") -> Array:
        return as_table(self.arranged(x), what, self.inputs)

    def shaped(self, outputs: Array) -> Array:
        return outputs[:, 0] if self.flat else outputs

    def __reduce__(self) -> Any:
        content, size = ffi.new("char **"), ffi.new("size_t *")
        with self.lock:
            call(lib.ohp_model_to_bytes, self.address, content, size)
        return _from_bytes, (ffi.unpack(ffi.gc(content[0], lib.free), size[0]), self.flat, self.threads)


def _from_bytes(content: bytes, flat: bool, threads: int | None) -> Trained:
    made, watch = ffi.new("ohp_model **"), Watch(threads, False)
    watch.call(lib.ohp_model_from_bytes, content, len(content), watch.options, made)
    return Trained(made, flat, threads)


def _source(inputs: Array, target: Array) -> int:
    """The input that this target is, gaps apart, or the number of inputs for none."""

    def matches(rows: slice, k: int) -> bool:
        return bool(np.all((inputs[rows, k] == target[rows]) | np.isnan(target[rows])))

    count = inputs.shape[1]
    return next((k for k in range(count) if matches(slice(8), k) and matches(slice(None), k)), count)


def _targets(y: Any, lengths: list[int], pooled: bool) -> tuple[Array, Any]:
    """With the part of y that shows its shape and names."""
    sequences = [y] if pooled else as_sequences(y)
    targets, given = joined(sequences, "y")
    if given != (wanted := [len(lengths)] if pooled else lengths):
        raise InputError(f"y needs a row per {'sequence' if pooled else 'row'} of x: {wanted}, but has {given}")
    return targets, sequences[0]


def train(spec: Any, x: Any, y: Any, pooled: bool, find_sources: bool, watch: Watch) -> Trained:
    sequences = as_sequences(x)
    inputs, lengths = joined(sequences, "x")
    names = column_names(sequences[0]) or [""] * inputs.shape[1]
    fields = {"inputs": pointer(inputs), "input_count": inputs.shape[1], "sequences": len(lengths)}
    example = sequences[0]
    if y is not None:
        targets, example = _targets(y, lengths, pooled)
        names += column_names(example) or [""] * targets.shape[1]
        fields |= {"targets": pointer(targets), "target_count": targets.shape[1]}
        if find_sources and not pooled:
            fields["sources"] = ffi.new("size_t[]", [_source(inputs, target) for target in targets.T])
    c_names = c_strings(names)
    fields |= {"lengths": ffi.new("size_t[]", lengths), "names": ffi.new("char *[]", c_names)}
    made = ffi.new("ohp_model **")
    watch.call(lib.ohp_model_fit, spec, ffi.new("ohp_samples *", fields), watch.options, made)
    return Trained(made, np.ndim(example) == 1, watch.options.threads or None)
