"""Random valid specs must end promptly, and small circuits must agree with SciPy.

OHMPOND_RANDOM_SPECS=5000 draws that many, and compares one circuit for every 25 of them."""

import json
import os
import resource
import subprocess

import numpy as np
import pytest
import radau
from networks import circuit
from random_specs import FILES, KINDS, WORKING_POINTS, Specs, drop_refused_key

COUNT = int(os.environ.get("OHMPOND_RANDOM_SPECS", "100"))
CPU_SECONDS = 5
pytestmark = pytest.mark.heavy


@pytest.fixture
def tables(ohmpond):
    return json.loads(ohmpond("help", "--json").stdout)


def simulate_within_limit(ohmpond, reservoir, inputs):
    spec = ohmpond.write("spec.yaml", {"reservoir": reservoir})
    return subprocess.run(
        [
            ohmpond.command,
            "simulate",
            spec,
            "--data",
            ohmpond.save("u.npy", inputs),
            "-o",
            "x.npy",
            "--threads=1",
        ],
        cwd=ohmpond.folder,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS)),
    )


@pytest.mark.parametrize("first", range(0, COUNT, 50))
def test_a_valid_spec_finishes_or_truly_diverges(ohmpond, tables, first):
    for name, text in FILES.items():
        ohmpond.write(name, text)
    for seed in range(first, first + 50):
        specs = Specs(tables, seed)
        kind = specs.pick(KINDS)
        reservoir = specs.reservoir(kind)
        for _ in range(200):
            inputs = specs.inputs(20, len(reservoir.get("inputs", [])) or specs.pick([1, 1, 2, 3]))
            done = simulate_within_limit(ohmpond, reservoir, inputs)
            if done.returncode != 2:
                break
            if not drop_refused_key(reservoir, done.stderr):
                reservoir = specs.reservoir(kind)
        if done.returncode == 0:
            assert np.isfinite(np.load(ohmpond.folder / "x.npy")).all(), (seed, reservoir)
        else:
            assert done.returncode == 1, (seed, reservoir, done.stderr)
            assert "diverged" in done.stderr, (seed, reservoir)
            assert kind != "circuit" or "echo.gain" in done.stderr, (seed, reservoir)


@pytest.mark.parametrize("seed", range(max(COUNT // 25, len(WORKING_POINTS))))
def test_a_small_circuit_agrees_with_radau(ohmpond, tables, seed):
    specs = Specs(tables, seed)
    edges, keys = specs.small_circuit(list(WORKING_POINTS)[seed % len(WORKING_POINTS)])
    inputs = specs.inputs(5, len(keys["inputs"]))
    chip = circuit(ohmpond, edges, [], [], None) | keys | {"sense": {"kind": "voltages", "nodes": "all"}}
    ours = ohmpond.simulate(chip, inputs)
    drive = keys["drive"]

    def agrees(least_steps):
        try:
            expected = radau.Circuit(edges, keys).simulate(inputs, np.abs(ours).max(), least_steps)
        except radau.GaveUpError:
            pytest.skip("Radau cannot follow this circuit")
        volts = np.abs(expected).max() if "mode" in drive else drive["gain"] * np.abs(inputs).max()
        return np.abs(ours - expected).max() <= 1e-3 * volts

    assert agrees(1) or agrees(3000)  # Radau itself can step over a threshold
