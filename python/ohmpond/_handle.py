"""A library object that has a state, and so takes one call at a time."""

import os
import threading
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ._arrays import Array, pointer
from ._library import InputError, failure, ffi

_LIVING: "weakref.WeakSet[Handle]" = weakref.WeakSet()


class Handle:
    def __init__(self, address: Any, inputs: int, outputs: int, advance: Any, *options: Any) -> None:
        """`advance` takes (object, inputs, steps, outputs, *options, error)."""
        self.address, self.inputs, self.outputs = address, inputs, outputs
        self.lock = threading.Lock()
        # A step takes about a microsecond, so all that its call needs is made here, once.
        self._input, self._output, self._error = np.empty(inputs), np.empty(outputs), ffi.new("ohp_error *")
        self._step: Callable[[], int] = partial(
            advance, address, pointer(self._input), 1, pointer(self._output), *options, self._error
        )
        _LIVING.add(self)

    def step(self, sample: Any) -> Array:
        if self.inputs > 1 and np.size(sample) != self.inputs:  # NumPy would repeat a lone value
            raise InputError(f"a step takes {self.inputs} values, but got {np.size(sample)}")
        with self.lock:
            try:
                self._input[...] = sample
            except (TypeError, ValueError) as cause:
                raise InputError(f"a step takes one number per input: {cause}") from None
            if self._step():
                raise failure(self._error)
            return self._output.copy()


def _unlock_all() -> None:
    """The threads that held locks at a fork do not exist in the child."""
    for handle in _LIVING:
        handle.lock = threading.Lock()


os.register_at_fork(after_in_child=_unlock_all)
