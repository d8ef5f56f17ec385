"""The memristor maze solver against breadth-first search."""

import json
from itertools import pairwise

import numpy as np
import pytest


def distances(is_open, start):
    found, queue = {start: 0}, [start]
    for row, column in queue:
        for cell in [(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)]:
            if cell in is_open and cell not in found:
                found[cell] = found[row, column] + 1
                queue.append(cell)
    return found


def carved(size, rng, extra):
    """A perfect maze by depth-first carving, with `extra` more walls knocked out to make loops."""
    is_open, trail = {(2, 2)}, [(2, 2)]
    while trail:
        row, column = trail[-1]
        steps = [
            (a, b)
            for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0)]
            if 1 < row + 2 * a < size and 1 < column + 2 * b < size
        ]
        steps = [(a, b) for a, b in steps if (row + 2 * a, column + 2 * b) not in is_open]
        if not steps:
            trail.pop()
            continue
        a, b = steps[rng.integers(len(steps))]
        trail.append((row + 2 * a, column + 2 * b))
        is_open |= {(row + a, column + b), trail[-1]}
    return is_open | set(map(tuple, rng.integers(2, size, (extra, 2)).tolist()))


@pytest.mark.parametrize("seed", range(24))
def test_the_path_is_a_shortest_one(ohmpond, seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(4, 30)) * 2 + 1
    is_open = carved(size, rng, [0, size, 4 * size, size * size][seed % 4])
    start, end = (2, 2), (size - 1, size - 1)
    marks = dict.fromkeys(is_open, " ") | {start: "S", end: "E"}
    rows = [
        "".join(marks.get((row, column), "#") for column in range(1, size + 1)) for row in range(1, size + 1)
    ]
    path = json.loads(ohmpond("maze", ohmpond.write("maze.txt", "\n".join(rows)), "--json").stdout)["path"]
    found = distances(is_open, start)
    assert [found[tuple(cell)] for cell in path] == list(range(found[end] + 1))
    assert tuple(path[-1]) == end
    assert all(abs(a - c) + abs(b - d) == 1 for (a, b), (c, d) in pairwise(path))


def test_the_path_is_printed_and_drawn_whatever_the_line_ends(ohmpond):
    (ohmpond.folder / "maze.txt").write_bytes(b"\xef\xbb\xbfs..#\r\n##.#\r\ne...\r\n")
    assert ohmpond("maze", "maze.txt", "-o", "maze.svg").stdout.split()[:3] == ["s**#", "##*#", "e**."]
    assert "A shortest path, of 6 steps" in (ohmpond.folder / "maze.svg").read_text()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("S.#.E", "no path leads from S to E"),
        ("S..", "needs a start, S, and an end"),
        ("S.\n?E", "row 2, column 1"),
        ("SES", "second start"),
    ],
)
def test_a_bad_maze_is_named(ohmpond, text, words):
    message = ohmpond("maze", ohmpond.write("maze.txt", text), status=2).stderr
    assert "maze.txt: " in message
    assert words in message


def test_a_maze_that_cannot_be_read_is_named(ohmpond):
    assert "absent.txt: cannot read" in ohmpond("maze", "absent.txt", status=2).stderr
    assert "/dev/zero: this is over the limit of 4 MiB" in ohmpond("maze", "/dev/zero", status=2).stderr
