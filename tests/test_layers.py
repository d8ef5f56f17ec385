"""A folder includes only folders below it, and the front ends use the public header alone."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = [
    "base",
    "io",
    "spec",
    "numeric",
    "reservoir",
    "train",
    "task",
    "study",
    "model",
    "recording",
    "report",
    "api",
]


def included_folders(path):
    return set(re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE))


def test_includes_point_down():
    assert sorted(folder.name for folder in (ROOT / "src").iterdir()) == sorted(LAYERS)
    upward = [
        f"{path.relative_to(ROOT)} includes {folder}"
        for level, layer in enumerate(LAYERS)
        for path in (ROOT / "src" / layer).rglob("*.[ch]")
        for folder in included_folders(path) - set(LAYERS[: level + 1])
    ]
    assert upward == []


def test_front_ends_use_the_public_header():
    paths = [path for folder in ["cli", "python", "examples"] for path in (ROOT / folder).rglob("*.[ch]")]
    assert paths
    assert [path for path in paths if included_folders(path) & set(LAYERS)] == []
