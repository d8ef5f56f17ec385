"""A square matrix as a circuit's network."""

import numpy as np
import pandas as pd
import pytest

UPPER = np.triu(np.random.default_rng(1).uniform(0.5, 2, (6, 6)), 1) * (np.arange(36).reshape(6, 6) % 4 != 3)
SYMMETRIC = UPPER + UPPER.T


def chip(file, device="resistor", **keys):
    network = {"kind": "edges", "file": file}
    return {"kind": "circuit", "network": network, "device": device, "inputs": [0], "grounds": [5], **keys}


@pytest.mark.parametrize(
    "matrix",
    [SYMMETRIC, UPPER, UPPER.T, SYMMETRIC + np.eye(6)],
    ids=["symmetric", "upper", "lower", "diagonal"],
)
@pytest.mark.parametrize("form", ["npy", "text", "labelled"])
def test_a_conductance_matrix_obeys_kirchhoffs_laws(ohmpond, matrix, form):
    file = "g.npy" if form == "npy" else "g.csv"
    if form == "npy":
        ohmpond.save(file, matrix)
    elif form == "text":
        np.savetxt(ohmpond.folder / file, matrix)
    else:
        pd.DataFrame(matrix, index=list("abcdef"), columns=list("abcdef")).to_csv(ohmpond.folder / file)
    laplacian = np.diag(SYMMETRIC.sum(axis=1)) - SYMMETRIC
    wanted = np.linalg.solve(laplacian[1:5, 1:5], SYMMETRIC[1:5, 0])
    np.testing.assert_allclose(ohmpond.simulate(chip(file), [1.0])[0], wanted)


def test_an_adjacency_matrix_takes_any_device_as_its_edge_list_does(ohmpond):
    starts, ends = np.nonzero(UPPER)
    listed = ohmpond.write_columns("edges.csv", **{"from": starts, "to": ends})
    inputs = np.sin(np.arange(10))
    got = ohmpond.simulate(chip(ohmpond.save("a.npy", SYMMETRIC > 0), "threshold", sense="currents"), inputs)
    assert np.array_equal(got, ohmpond.simulate(chip(listed, "threshold", sense="currents"), inputs))


@pytest.mark.parametrize(("text", "ground", "current"), [("0 1\n1 2\n", 2, 0.5), ("0,0.25\n0.25,0\n", 1, 0.25)])
def test_two_rows_of_whole_numbers_are_two_edges(ohmpond, text, ground, current):
    reservoir = chip(ohmpond.write("two.csv", text), grounds=[ground], sense="terminals")
    assert ohmpond.simulate(reservoir, [1.0])[0, 0] == pytest.approx(current)


@pytest.mark.parametrize(
    ("text", "device", "words"),
    [
        ("0,1,0\n2,0,1\n0,1,0\n", "resistor", ["g.csv:1", "column 2", "symmetric"]),
        ("1,-1,0\n-1,2,-1\n0,-1,1\n", "resistor", ["g.csv:1", "-1 is not a conductance"]),
        ("0,2,0\n2,0,1\n0,1,0\n", "threshold", ["g.csv", "`resistor`"]),
        ("1,0,0\n0,1,0\n0,0,1\n", "resistor", ["g.csv", "joins no nodes"]),
        ("0,1,0\n1,0,1\n", "resistor", ["g.csv", "from and to", "square"]),
    ],
)
def test_a_bad_matrix_is_refused(ohmpond, text, device, words):
    spec = ohmpond.write("spec.yaml", {"reservoir": chip(ohmpond.write("g.csv", text), device)})
    message = ohmpond("simulate", spec, "--data", ohmpond.save("u.npy", [1.0]), status=2).stderr
    assert all(word in message for word in words), message
