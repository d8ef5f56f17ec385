"""Times one step of another library's echo state network, in doubles.

Usage: peers.py {reservoirpy,reservoirpy-jax,rclib} UNITS LINKS_PER_UNIT STEPS
Prints the seconds per step, the best of three runs after one to warm up.
"""

import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

Inputs = NDArray[np.float64]


def weights(units: int, links: int) -> Any:
    """Near spectral radius 0.9 by the circular law, which spares the peers a slow eigenvalue search."""
    rng = np.random.default_rng(1)
    matrix = scipy.sparse.random_array(
        (units, units), density=links / units, rng=rng, data_sampler=rng.standard_normal
    )
    matrix = matrix.tocsr() * (0.9 / np.sqrt(links))
    return matrix.toarray() if links > units / 2 else matrix


def reservoirpy(units: int, links: int, inputs: Inputs) -> Callable[[], object]:
    from reservoirpy.nodes import Reservoir

    node = Reservoir(W=weights(units, links), input_connectivity=1.0, seed=1)
    return lambda: node.run(inputs)


def reservoirpy_jax(units: int, links: int, inputs: Inputs) -> Callable[[], object]:
    import jax

    jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call, unused-ignore]
    from jax.experimental.sparse import BCOO
    from reservoirpy.jax.nodes import Reservoir

    matrix = weights(units, links)
    matrix = BCOO.from_scipy_sparse(matrix) if scipy.sparse.issparse(matrix) else jax.numpy.asarray(matrix)
    node = Reservoir(units, W=matrix, input_connectivity=1.0, seed=1)
    return lambda: np.asarray(node.run(inputs))


def rclib(units: int, links: int, inputs: Inputs) -> Callable[[], object]:
    """Its only loop in C++ is `predict`, which adds one dot product to each step."""
    import rclib

    model = rclib.ESN()
    model.add_reservoir(rclib.reservoirs.RandomSparse(units, 0.9, links / units))
    model.set_readout(rclib.readouts.Ridge(1.0, include_bias=True))
    model.fit(inputs[:20], inputs[:20])
    return lambda: model.predict(inputs)


def main() -> None:
    peer = {"reservoirpy": reservoirpy, "reservoirpy-jax": reservoirpy_jax, "rclib": rclib}[sys.argv[1]]
    units, links, steps = map(int, sys.argv[2:])
    run = peer(units, links, np.random.default_rng(0).uniform(-1, 1, (steps, 1)))
    run()
    print(min(timeit.repeat(run, number=1, repeat=3)) / steps)


if __name__ == "__main__":
    main()
