"""The manual's commands run, its specs are valid, its links lead somewhere, and every shipped study works."""

import os
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STUDIES = sorted((ROOT / "studies").glob("*.yaml"))
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    return [text for language, text in FENCED.findall(page.read_text()) if language in languages]


def commands(page):
    lines = "".join(blocks(page, "sh", "")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line.split(" | ")[0], comments=True)[1:] for line in lines if line.startswith("ohmpond ")
    ]


@pytest.fixture
def workplace(ohmpond):
    """A folder with the files that the manual imagines its reader to have."""
    for folder in ["studies", "examples"]:
        shutil.copytree(ROOT / folder, ohmpond.folder / folder)
    rng = np.random.default_rng(0)
    for name in ["series.csv", "sales.csv", "newer.csv"]:
        ohmpond.write_columns(name, sales=np.sin(np.arange(200) / 3) + 0.1 * rng.normal(size=200))
    u = rng.uniform(-1, 1, 1500)
    heard = {"V2": np.tanh(u + np.roll(u, 1)), "9_V[V]": np.roll(u, 2), "17_V[V]": 0 * u}
    ohmpond.write_columns("chip.txt", **{"V1": u, "8_V[V]": u} | heard)
    ohmpond.write_columns("chip.csv", **{"from": range(99), "to": range(1, 100)})
    return ohmpond


@pytest.mark.heavy
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_run(workplace, page):
    for words in commands(page):
        workplace(*words, *(["repeats=2"] if words[0] == "run" else []))


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["README.md", "docs/reservoirs.md"])
def test_the_specs_run(workplace, name):
    for text in blocks(ROOT / name, "yaml"):
        task = {} if "task:" in text else {"task": "narma"}
        assert (
            workplace.run(text, "repeats=1", *(f"{key}={value}" for key, value in task.items()))["failed"] == 0
        )


@pytest.mark.heavy
@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.stem)
def test_a_shipped_study_runs(ohmpond, study):
    if "source:" in study.read_text():
        ohmpond("simulate", study, "--figures", "figures")
        assert (ohmpond.folder / "figures" / "response.svg").exists()
        return
    smaller = ["sweep.reservoir.units=[50, 100]"] if study.stem == "stockdill2017" else []
    ohmpond("run", study, "repeats=1", *smaller, "-o", "out")
    statuses = [row["status"] for row in ohmpond.read_rows("out/trials.csv")]
    assert "ok" in statuses
    assert set(statuses) <= {"ok", "the free run diverged"}


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("study", "metric", "bound"), [("narma", "nmse", 0.05), ("mackey-glass", "correlation_distance", 0.02)]
)
def test_the_hardware_computes(ohmpond, study, metric, bound):
    ohmpond("run", ROOT / "studies" / f"hardware-{study}.yaml", "seed=7", "repeats=7", "-o", "out")
    summary = ohmpond.read_rows("out/summary.csv")[0]
    assert float(summary[f"{metric}_median"]) < bound
    assert float(summary["control_frozen_median"]) > 0.12


def test_the_reference_is_current(ohmpond):
    assert blocks(ROOT / "docs" / "reference.md", "text") == [ohmpond("help").stdout], (
        "run scripts/refresh-docs"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", FENCED.sub("", page.read_text()))
    assert [target for target in targets if not os.path.exists(page.parent / target)] == []
