"""`score` is a built-in study: `run` gives the same numbers."""

import json

import numpy as np
import pytest

COLUMNS = ["--input", "u", "--states", "x*"]


@pytest.fixture
def chip(ohmpond):
    u, noise = np.random.default_rng(0).uniform(-1, 1, (2, 600))
    return ohmpond.write_columns("chip.csv", u=u, x0=np.roll(u, 1) + 0.1 * noise, x1=u * np.roll(u, 2))


def test_the_columns_are_the_cells_of_a_study(ohmpond, chip):
    card = json.loads(ohmpond("score", chip, *COLUMNS, "task.max_delay=5", "--json").stdout)
    spec = {
        "reservoir": {"kind": "recorded", "file": chip, "input": "u", "states": "x*"},
        "task": {"kind": "memory_capacity", "max_delay": 5},
        "repeats": 5,
        "sweep": {"reservoir.replay": ["measured", "shuffled", "wire"]},
    }
    means = [cell["memory_capacity_mean"] for cell in ohmpond.run(spec)["cells"]]
    assert [scores["memory_capacity"] for scores in (card, card["chance"], card["wire"])] == pytest.approx(
        means
    )


@pytest.mark.parametrize("key", ["task", "task.kind"])
def test_one_task_by_either_key(ohmpond, chip, key):
    card = json.loads(ohmpond("score", chip, *COLUMNS, f"{key}=rank", "--json").stdout)
    assert card["kernel_rank"] == 2
    assert "memory_capacity" not in card
