"""From the source distribution to clean environments, with one build."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

STUDY = {"reservoir": {"kind": "circuit", "units": 20}, "task": {"kind": "narma", "train": 200, "test": 100}}
USE = """
import json, numpy, ohmpond
x, _ = ohmpond.generate("mackey_glass", 300)
numpy.save("x.npy", x)
print(json.dumps([ohmpond.run("study.yaml", "python")["nmse"], ohmpond.ESN(units=30).fit(x).summary["nmse"]]))
"""
# The libraries that the manylinux standard lets a wheel take from the system.
SYSTEM = r"(ld-linux.*|lib(c|m|dl|pthread|gcc_s|z))\.so.*"


def run(folder, *command, **env):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | env
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env=clean, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_from_git(root, folder):
    """`pip install git+file://...` is this build, then the install that `check` does."""
    run(root, sys.executable, "-m", "build", "--sdist", "--outdir", folder)
    run(folder, "tar", "-xf", next(folder.glob("*.tar.gz")))
    source = next(folder.glob("*/pyproject.toml")).parent
    run(source, "git", "init")
    run(source, "git", "add", ".")
    run(source, "git", "-c", "user.name=test", "-c", "user.email=test", "commit", "--no-gpg-sign", "-m", "Test")
    run(folder, sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", f"git+{source.as_uri()}")
    return next(folder.glob("*.whl"))


def check(wheel, folder):
    """Python and the command agree on a circuit study and on a fit."""
    run(folder.parent, sys.executable, "-m", "venv", "--without-pip", folder)
    python, command = folder / "bin" / "python", folder / "bin" / "ohmpond"
    run(folder, sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel)
    (folder / "study.yaml").write_text(json.dumps(STUDY))
    scores = json.loads(run(folder, python, "-c", USE))
    study = run(folder, command, "run", "study.yaml", "--json")
    fit = run(folder, command, "fit", "x.npy", "reservoir.units=30", "-o", "m.npz", "--json")
    assert scores == [json.loads(study)["nmse"], json.loads(fit)["nmse"]]
    assert "demo" in run(folder, command, "studies")
    assert list(folder.rglob("ohmpond/py.typed"))


@pytest.mark.heavy
def test_pip_installs_from_git_and_from_a_self_contained_wheel(ohmpond, tmp_path):
    plain = build_from_git(ohmpond.root, tmp_path)
    check(plain, tmp_path / "from-git")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    run(tmp_path, ohmpond.root / "scripts" / "repair-wheel", plain, "dist", PATH=path)
    home = tmp_path / "from-wheel"
    check(next(tmp_path.glob("dist/*manylinux*.whl")), home)

    packages = next(home.glob("lib/*/site-packages"))
    for binary in packages / "ohmpond" / "libohmpond.so", packages / "ohmpond.scripts" / "ohmpond":
        for name, place in re.findall(r"(\S+) => (\S+)", run(home, "ldd", binary)):
            assert place.startswith(str(home)) or re.fullmatch(SYSTEM, name), name
    bundled = [library.name for library in (packages / "ohmpond.libs").iterdir()]
    assert not [name for name in bundled if re.match("lib(cholmod|umfpack|spqr|gsl|readline|mpi)", name)]
    assert list(packages.glob("ohmpond-*/licenses/libopenblas*"))
