"""Runs the built command in a temporary folder."""

import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
COMMAND = os.environ.get("OHMPOND", str(ROOT / "build" / "ohmpond"))


class Ohmpond:
    command = COMMAND
    root = ROOT

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, env=None, **options):
        done = subprocess.run(
            [COMMAND, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
            **{"timeout": 300} | options,
        )
        assert done.returncode == status, done.stderr
        return done

    def write(self, name, content):
        """Writes text, or a dict as a spec (JSON is YAML), and returns the name."""
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return name

    def run(self, spec, *arguments, **options):
        """Runs a study and returns its JSON summary."""
        return json.loads(self("run", self.write("study.yaml", spec), "--json", *arguments, **options).stdout)

    def save(self, name, array):
        np.save(self.folder / name, array)
        return name

    def write_columns(self, name, **columns):
        rows = zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True)
        return self.write(
            name, "\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]) + "\n"
        )

    def read_columns(self, name):
        return np.genfromtxt(self.folder / name, delimiter=",", names=True, ndmin=1)

    def read_rows(self, name):
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def simulate(self, reservoir, inputs, *arguments, **options):
        """Drives a reservoir and returns its sensed states."""
        spec = self.write("spec.yaml", {"reservoir": reservoir})
        self("simulate", spec, "--data", self.save("u.npy", inputs), "-o", "x.npy", *arguments, **options)
        return np.load(self.folder / "x.npy")


@pytest.fixture
def ohmpond(tmp_path):
    return Ohmpond(tmp_path)


@pytest.fixture
def real_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not beside this checkout")
    return folder


@pytest.fixture(params=["avx512", "avx2", "baseline"])
def isa(request, ohmpond):
    """The environment that picks each instruction set this machine runs."""
    env = {"OHMPOND_ISA": request.param}
    probe = [COMMAND, "simulate", ohmpond.write("probe.yaml", "source: {kind: constant, steps: 1}")]
    if (
        b"does not run"
        in subprocess.run(probe, cwd=ohmpond.folder, env=os.environ | env, capture_output=True).stderr
    ):
        pytest.skip(f"this machine does not run {request.param}")
    return env
