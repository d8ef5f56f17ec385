"""The manual's commands run and print what it shows, its links lead somewhere, and the shipped studies work."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
STUDIES = sorted((ROOT / "studies").glob("*.yaml"))
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    return [text for language, text in FENCED.findall(page.read_text()) if language in languages]


def commands(page):
    lines = "".join(blocks(page, "sh", "")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line.split(" | ")[0], comments=True)[1:] for line in lines if line.startswith("ohmpond ")
    ]


def page_id(page):
    return str(page.relative_to(ROOT))


def transcript(page):
    """Each command after a `$ ` prompt, with the lines shown below it."""
    for entry in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, *shown = entry.splitlines()
        yield command, shown


def same_word(shown, printed):
    """Decimals may differ a little, as they do between instruction sets. Counts and text may not."""
    if re.fullmatch(r"-?\d+\.\d+", shown) and re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", printed):
        return float(printed) == pytest.approx(float(shown), rel=0.05)
    return shown == printed


def same_line(shown, printed):
    ours, theirs = (line.replace(",", " ").split() for line in (shown, printed))
    return len(ours) == len(theirs) and all(map(same_word, ours, theirs))


def shows(shown, printed):
    """Whether the lines agree, where `...` stands for any number of them."""
    if not shown:
        return not printed
    if shown[0] == "...":
        return any(shows(shown[1:], printed[skipped:]) for skipped in range(len(printed) + 1))
    return bool(printed) and same_line(shown[0], printed[0]) and shows(shown[1:], printed[1:])


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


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
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=page_id)
def test_the_commands_run(workplace, page):
    for words in commands(page):
        workplace(*words, *(["repeats=2"] if words[0] == "run" else []))


@pytest.mark.heavy
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=page_id)
def test_the_commands_print_what_is_shown(ohmpond, page):
    shutil.copytree(ROOT / "examples", ohmpond.folder / "examples")
    path = f"{Path(ohmpond.command).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    for command, shown in transcript(page):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=ohmpond.folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            timeout=300,
        )
        printed = done.stderr if done.returncode else done.stdout
        assert shows(shown, printed.splitlines()), f"$ {command}\n{printed}"
        assert (done.returncode != 0) == any(line.startswith("ohmpond: ") for line in shown), done.stderr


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


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", FENCED.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
