"""A folder's store: one writer at a time, one version, and nothing lost to damage."""

import contextlib
import errno
import gzip
import os
import sqlite3
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest
from running import SHORT, preloading, query, started, wait_for, wait_for_trials

HERE = Path(__file__).parent
SMALL = {"repeats": 20, "reservoir": {"units": 4}, "task": SHORT}
ENDLESS = SMALL | {"repeats": 1000000}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.*")}


def test_a_store_has_every_key_and_the_version(ohmpond):
    ohmpond.run(SMALL, "-o", "out")
    out = ohmpond.folder / "out"
    [(keys,)] = query(out, "SELECT settings.text || defaults.text FROM settings JOIN defaults USING (defaults)")
    wanted = {
        "seed: 1",
        "reservoir.kind: esn",
        "reservoir.units: 4",
        "reservoir.leak_rate: 1",
        "task.order: 10",
    }
    assert wanted <= set(keys.splitlines())
    assert query(out, "SELECT version FROM study") == [(ohmpond("--version").stdout.split()[-1],)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("study SET version = '0.0.9'", "holds trials of Ohmpond 0.0.9"),
        (
            "defaults SET text = replace(text, 'leak_rate: 1', 'leak_rate: 0.3')",
            "`reservoir.leak_rate: 0.3` where this program has `reservoir.leak_rate: 1`",
        ),
    ],
)
def test_trials_of_another_program_are_not_joined(ohmpond, change, message):
    out = ohmpond.folder / ohmpond.run(SMALL)["folder"]
    with contextlib.closing(sqlite3.connect(out / "results.sqlite")) as store, store:
        store.execute(f"UPDATE {change}")
    before = contents(out)
    assert message in ohmpond("run", "study.yaml", "repeats=30", "-o", out, status=2).stderr
    assert ohmpond.run(SMALL)["folder"] == "study-results-2"
    assert contents(out) == before


def test_a_store_of_version_0_1_gives_the_tables_that_it_did(ohmpond):
    """The folder is what `ohmpond run study.yaml` wrote at commit 45203d6."""
    written, out = HERE / "format_1", ohmpond.folder / "out"
    out.mkdir()
    store = gzip.decompress((written / "results.sqlite.gz").read_bytes())
    (out / "results.sqlite").write_bytes(store)
    ohmpond("report", "out")
    tables = sorted(path.name for path in written.glob("*.csv"))
    assert sorted(path.name for path in out.glob("*.csv")) == tables
    for name in tables:
        for row, wanted in zip(ohmpond.read_rows(out / name), ohmpond.read_rows(written / name), strict=True):
            assert list(row) == list(wanted)
            assert all(map(same_field, row.values(), wanted.values())), (name, row, wanted)
    assert (out / "best.yaml").read_text() == (written / "best.yaml").read_text()
    assert "Ohmpond 0.1.0" in ohmpond("run", written / "study.yaml", "-o", "out", status=2).stderr
    assert (out / "results.sqlite").read_bytes() == store


def same_field(text, wanted):
    """The last digit of a quantile may depend on the C library."""
    return text == wanted or float(text) == pytest.approx(float(wanted), rel=1e-12, abs=0)


DAMAGE = {
    "a byte short": lambda data: data[:-1],
    "part of a page short": lambda data: data[:-3000],
    "a page short": lambda data: data[:-4096],
    "empty": lambda data: b"",
    "zeros at the end": lambda data: data[:-3000] + bytes(3000),
    "a page of zeros": lambda data: data[:8192] + bytes(4096) + data[12288:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_refused_and_the_tables_stay(ohmpond, damage):
    ohmpond.run(SMALL | {"repeats": 60}, "-o", "out")
    out = ohmpond.folder / "out"
    (out / "results.sqlite").write_bytes(DAMAGE[damage]((out / "results.sqlite").read_bytes()))
    before = contents(out)
    for command in [("report", "out"), ("run", "study.yaml", "-o", "out")]:
        message = ohmpond(*command, status=2).stderr
        assert ("no st" if damage == "empty" else "results.sqlite is damaged") in message
    assert contents(out) == before


@pytest.mark.parametrize("source", ["SELECT value FROM scores", "SELECT doubles FROM curves"])
def test_one_flipped_bit_in_a_result_is_noticed(ohmpond, source):
    ohmpond.run(SMALL, "-o", "out")
    store = ohmpond.folder / "out/results.sqlite"
    value, data = query(store.parent, source)[0][0], bytearray(store.read_bytes())
    data[data.index(struct.pack(">d", value) if isinstance(value, float) else value[:8]) + 4] ^= 1
    store.write_bytes(data)
    for command in [("report", "out"), ("run", "study.yaml", "-o", "out")]:
        assert "does not match its checksum" in ohmpond(*command, status=2).stderr


def test_a_report_rolls_back_what_a_crash_left(ohmpond):
    ohmpond.run(SMALL, "-o", "out")
    before = contents(ohmpond.folder / "out")
    crash = """
import os, sqlite3
store = sqlite3.connect("out/results.sqlite")
store.execute("PRAGMA cache_size = 1")
store.execute("UPDATE scores SET value = zeroblob(10000)")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", crash], cwd=ohmpond.folder, check=True)
    assert contents(ohmpond.folder / "out")["results.sqlite"] != before["results.sqlite"]
    ohmpond("report", "out")
    assert contents(ohmpond.folder / "out") == before


@pytest.fixture(params=[errno.ENOLCK, errno.ENOSYS], ids=["NFS", "Lustre"])
def no_locks(request, tmp_path):
    return preloading(tmp_path, HERE / "no_locks.c") | {"LOCK_ERRNO": str(request.param)}


def test_without_file_locks_runs_work_and_are_kept_apart(ohmpond, no_locks):
    out = ohmpond.folder / "out"
    ohmpond.run(SMALL, "-o", "whole")
    ohmpond.run(SMALL | {"repeats": 10}, "-o", "out", env=no_locks)
    command = ["run", "study.yaml", "repeats=1000000", "-o", "out", "--threads", 1]
    size = (out / "results.sqlite").stat().st_size
    with started(ohmpond.folder, ohmpond.command, *command, env=no_locks):
        wait_for(lambda: (out / "results.sqlite").stat().st_size > size)
        for second in [command, ["report", "out"]]:
            assert "out is in use by another run" in ohmpond(*second, env=no_locks, status=2).stderr
    assert (out / "results.lock").exists()
    ohmpond.run(SMALL, "-o", "out", env=no_locks, timeout=15)
    (out / "trials.csv").unlink()
    ohmpond("report", "out", env=no_locks)
    assert (out / "trials.csv").read_text() == (ohmpond.folder / "whole/trials.csv").read_text()
    assert not list(out.glob("*.lock*"))


def foreign_lock(ohmpond, age, name="results.lock"):
    (ohmpond.folder / "out").mkdir(exist_ok=True)
    lock = ohmpond.folder / ohmpond.write(f"out/{name}", "another machine")
    os.utime(lock, (time.time() - age,) * 2)
    return lock


def start_endless(ohmpond):
    if not (ohmpond.folder / "study.yaml").exists():  # an earlier process may be reading it
        ohmpond.write("study.yaml", ENDLESS)
    return started(ohmpond.folder, ohmpond.command, "run", "study.yaml", "-o", "out", "--threads", 1)


def test_a_lock_that_another_machine_renews_holds(ohmpond):
    lock = foreign_lock(ohmpond, 0)
    with start_endless(ohmpond) as process:
        wait_for(lambda: lock.touch() or process.poll() is not None)
        assert "in use by another run" in process.stderr.read()
    assert contents(lock.parent) == {"results.lock": b"another machine"}


def test_one_of_several_runs_takes_over_an_abandoned_lock(ohmpond):
    foreign_lock(ohmpond, 3600)
    foreign_lock(ohmpond, 3600, "results.lock.next")
    with contextlib.ExitStack() as stack:
        processes = [stack.enter_context(start_endless(ohmpond)) for _ in range(4)]
        wait_for(lambda: [process.poll() for process in processes].count(2) == 3)
        wait_for_trials(ohmpond.folder / "out")


def test_a_run_renews_its_lock_and_stops_if_it_is_lost(ohmpond):
    with start_endless(ohmpond) as process:
        wait_for_trials(ohmpond.folder / "out")
        lock = ohmpond.folder / "out/results.lock"
        first = lock.stat().st_mtime
        wait_for(lambda: lock.stat().st_mtime > first)
        lock.unlink()
        foreign_lock(ohmpond, 0)
        assert process.wait(60) == 1 and "taken over by another run" in process.stderr.read()
    assert lock.read_text() == "another machine"
