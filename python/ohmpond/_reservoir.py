"""A reservoir with no readout."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_table, pointer, refuse_markers
from ._handle import Handle
from ._library import Error, ffi, lib
from ._options import Options
from ._spec import make_spec
from ._times import read_rising_times

if TYPE_CHECKING:
    from ._model import Model


class Reservoir:
    """The reservoir that a model's keywords describe, at rest. Its inputs are not scaled."""

    def __init__(self, model: "Model", inputs: int = 1) -> None:
        spec = make_spec({"seed": model.keywords.get("seed"), "reservoir": model})
        made = ffi.new("ohp_reservoir **")
        self._options = Options(model.threads, model.progress)  # the library keeps its callback
        self._options.call(lib.ohp_reservoir_create, spec, inputs, self._options.pointer, made)
        address = ffi.gc(made[0], lib.ohp_reservoir_free)
        self._handle = Handle(address, inputs, lib.ohp_reservoir_features(address), lib.ohp_reservoir_advance)

    def advance(self, x: ArrayLike) -> Array:
        """Continues through the rows of x. Row t of the sensed states has seen row t of x."""
        handle = self._handle
        read_rising_times(x, is_recording=True)
        inputs = refuse_markers(as_table(x, "x", handle.inputs))
        states = np.empty((len(inputs), handle.outputs))
        with handle.lock:
            self._options.call(
                lib.ohp_reservoir_advance, handle.address, pointer(inputs), len(inputs), pointer(states)
            )
        return states

    def step(self, sample: ArrayLike) -> Array:
        """Continues for one sample."""
        try:
            return self._handle.step(sample)
        except Error:
            self._options.raise_pending()
            raise

    def __reduce__(self) -> Any:
        raise TypeError("a running Reservoir cannot be pickled; pickle the model that it was made from")
