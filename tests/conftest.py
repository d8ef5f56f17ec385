"""Runs the built command in a temporary folder."""

import json
import os
import subprocess
from pathlib import Path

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
            **options,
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


@pytest.fixture
def ohmpond(tmp_path):
    return Ohmpond(tmp_path)


@pytest.fixture
def real_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not beside this checkout")
    return folder
