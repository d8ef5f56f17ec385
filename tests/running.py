"""Watches a study while it runs."""

import contextlib
import os
import signal
import sqlite3
import subprocess
import time

SHORT = {"kind": "narma", "washout": 20, "train": 200, "test": 100}


def query(folder, sql):
    with contextlib.closing(sqlite3.connect(folder / "results.sqlite", timeout=30)) as store:
        return store.execute(sql).fetchall()


def stored(folder):
    """Each trial's row number, by setting and repeat. It is empty until the store has its tables."""
    try:
        rows = query(folder, "SELECT text, repeat, trial FROM trials JOIN settings USING (setting)")
    except sqlite3.OperationalError:
        return {}
    return {(setting, repeat): trial for setting, repeat, trial in rows}


def mark(folder):
    """Stamps the stored trials, so that any that is computed again shows."""
    with contextlib.closing(sqlite3.connect(folder / "results.sqlite")) as store, store:
        return store.execute("UPDATE trials SET version = 'marked'").rowcount


def marked(folder):
    return query(folder, "SELECT count(*) FROM trials WHERE version = 'marked'")[0][0]


def wait_for(condition, seconds=60):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "timed out"
        time.sleep(0.01)


def wait_for_trials(folder, more_than=0):
    wait_for(lambda: (folder / "results.sqlite").exists() and len(stored(folder)) > more_than)


@contextlib.contextmanager
def started(folder, *command, env=None):
    """The process and its children are gone when the block ends."""
    with subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def preloading(folder, source, *libraries):
    """Builds a C file into the folder, and gives the environment that preloads it."""
    library = folder / f"{source.stem}.so"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library, *libraries], check=True)
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}
