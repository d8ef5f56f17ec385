"""Capacitors beside sources and faults, against closed forms."""

import numpy as np
import pytest
from networks import circuit

ALL = {"sense": {"kind": "voltages", "nodes": "all"}}
TIMES = 0.25 * np.arange(1, 9)


def resistors(ohmpond, edges, **keys):
    """Of 1 ohm each, from the input at node 0 to the ground at the last node."""
    return circuit(ohmpond, np.array(edges), [0], [int(np.max(edges))], "resistor") | ALL | {"dt": 0.25} | keys


@pytest.mark.parametrize("steps", [{}, {"substeps": 2000}])
@pytest.mark.parametrize(
    ("drive", "inputs", "expected"),
    [
        ({"mode": "current"}, [3] * 8, 3 * (1 - np.exp(-TIMES / 2))),
        ({"compliance": 2}, [1] * 8, np.minimum(2 * (1 - np.exp(-TIMES / 2)), 1)),
        ({"floats_at_zero": True}, [1] + [0] * 7, np.exp(-(TIMES - 0.25) / 2)),
    ],
)
def test_a_source_that_is_not_ideal_feels_the_capacitor_on_its_node(ohmpond, drive, inputs, expected, steps):
    chip = resistors(ohmpond, [[0, 1]], drive=drive, capacitance={"node": 2}, **steps)
    np.testing.assert_allclose(ohmpond.simulate(chip, np.array(inputs, float))[:, 0], expected, atol=2e-4)


def test_a_dead_node_takes_its_capacitors_and_its_echoer_with_it(ohmpond):
    """Node 1 dies, which leaves node 2 with two edges and three capacitors of 1 F."""
    chip = resistors(ohmpond, [[0, 1], [1, 2], [0, 2], [2, 3]], capacitance={"edge": 1, "node": 1})
    chip |= {"echo": {"nodes": [1]}, "sense": {"kind": "voltages", "nodes": [2]}}
    faults = {"dead_nodes": 1, "among": "unsensed"}
    v = ohmpond.simulate(chip | {"faults": faults}, np.ones(8))[:, 0]
    np.testing.assert_allclose(v, 1 / 2 - np.exp(-2 * TIMES / 3) / 6, atol=1e-4)

    chip |= {"sense": {"kind": "voltages", "nodes": [1]}, "faults": faults | {"among": "sensed", "at": 4}}
    v = ohmpond.simulate(chip, np.ones(8))[:, 0]
    assert v[:4].all()
    assert not v[4:].any()


def test_a_cut_link_passes_no_current_through_its_capacitor(ohmpond):
    chip = resistors(ohmpond, [[0, 1], [1, 2]], capacitance={"edge": 1}, faults={"cut_links": 1})
    inputs = np.array([1.0, -2.0, 3.0])
    v = ohmpond.simulate(chip, inputs)[:, 1]
    assert np.allclose(v, inputs, atol=1e-12) or not v.any()


def test_charged_capacitors_discharge_when_every_source_lets_go(ohmpond):
    chip = circuit(ohmpond, np.array([[0, 1], [1, 2], [2, 0], [1, 3], [3, 2]]), [0, 1, 2], "none", "resistor")
    chip |= ALL | {"dt": 0.25, "capacitance": {"edge": 0.7}, "drive": {"floats_at_zero": True}}
    v = ohmpond.simulate(chip, np.vstack([[0.3, 1.1, -0.7], np.zeros((8, 3))]))
    np.testing.assert_allclose(v[1:, 0] - v[1:, 2], np.exp(-TIMES / 0.7), atol=1e-4)
