import numpy as np
import ohmpond as ohp
import pytest
from numpy.testing import assert_allclose
from reservoirpy.nodes import Reservoir, Ridge


@pytest.mark.parametrize(
    ("leak", "bias"), [(1, 0.0), (0.3, np.linspace(-0.5, 0.5, 100))], ids=["plain", "leaky"]
)
def test_the_same_weights_give_the_same_states_and_predictions(xy, leak, bias):
    x, y = xy[0], xy[1][:, None]
    theirs = Reservoir(100, lr=leak, sr=0.9, bias=bias, input_connectivity=0.5, seed=1)
    states = theirs.run(x)
    predicted = Ridge(1e-3).fit(states, y, warmup=20).run(states)
    weights = {"weights": theirs.W, "input_weights": theirs.Win, "bias_weights": np.broadcast_to(bias, 100)}
    ours = ohp.ESN(
        **weights, leak_rate=leak, ridge=1e-3, washout=20, scale=False, include_input=False, tune=False
    )
    assert_allclose(ours.transform(x), states, rtol=0, atol=1e-9)
    assert_allclose(ours.fit(x, y).predict(x), predicted, rtol=0, atol=1e-9)
