"""Test networks, and reference solutions of them."""

import mpmath
import numpy as np
from scipy.spatial import Delaunay


def delaunay(nodes, rng):
    """Edges in random directions, and the leftmost and rightmost nodes."""
    points = rng.random((nodes, 2))
    sides = {
        tuple(sorted(pair))
        for t in Delaunay(points).simplices.tolist()
        for pair in zip(t, t[1:] + t[:1], strict=True)
    }
    return rng.permuted(np.array(sorted(sides)), axis=1), int(points[:, 0].argmin()), int(points[:, 0].argmax())


def circuit(ohmpond, edges, inputs, grounds, device, **columns):
    file = ohmpond.write_columns("edges.csv", **{"from": edges[:, 0], "to": edges[:, 1]}, **columns)
    network = {"kind": "edges", "file": file}
    return {"kind": "circuit", "network": network, "device": device, "inputs": inputs, "grounds": grounds}


def laplacian(edges, g):
    incidence = np.zeros((len(edges), edges.max() + 1))
    np.add.at(incidence, (np.arange(len(edges)), edges[:, 0]), 1)
    np.add.at(incidence, (np.arange(len(edges)), edges[:, 1]), -1)
    return incidence.T @ (g[:, None] * incidence)


def voltages(edges, g, fixed, injected=None):
    """By a dense solve, which is accurate only while the conductances are alike."""
    matrix = laplacian(edges, g)
    right = np.zeros(len(matrix))
    for node, amps in (injected or {}).items():
        right[node] = amps
    for node, volts in fixed.items():
        matrix[node] = np.eye(1, len(matrix), node)
        right[node] = volts
    return np.linalg.solve(matrix, right)


def exact_solution(edges, g, fixed):
    """Voltages and edge currents by plain Gaussian elimination, with 450 digits to subtract from."""
    with mpmath.workdps(450):
        rows = {node: {"right": mpmath.mpf(0)} for node in range(edges.max() + 1) if node not in fixed}
        for (a, b), value in zip(edges.tolist(), map(mpmath.mpf, g.tolist()), strict=True):
            for node, other in [(a, b), (b, a)]:
                if node in rows:
                    key, term = ("right", value * fixed[other]) if other in fixed else (other, -value)
                    rows[node][node] = rows[node].get(node, 0) + value
                    rows[node][key] = rows[node].get(key, 0) + term
        done = []
        while rows:
            node = min(rows, key=lambda n: len(rows[n]))
            row = rows.pop(node)
            pivot = row.pop(node)
            done.append((node, pivot, row))
            for other in row.keys() - {"right"}:
                factor = rows[other].pop(node) / pivot
                for key, value in row.items():
                    rows[other][key] = rows[other].get(key, 0) - factor * value
        v = {node: mpmath.mpf(volts) for node, volts in fixed.items()}
        for node, pivot, row in reversed(done):
            v[node] = (row.pop("right") - sum(value * v[key] for key, value in row.items())) / pivot
        currents = [
            float((v[a] - v[b]) * value) for (a, b), value in zip(edges.tolist(), g.tolist(), strict=True)
        ]
        return np.array([float(v[node]) for node in sorted(v)]), np.array(currents)
