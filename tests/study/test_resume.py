"""A study's trials are the same however it is run, and none that has finished is lost."""

import contextlib
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time

import pytest
from running import SHORT, mark, marked, query, started, stored, wait_for, wait_for_trials

RADIUS = "reservoir.spectral_radius"
SMALL = {"repeats": 2, "reservoir": {"units": 10}, "task": SHORT, "sweep": {RADIUS: [0.3, 0.6, 0.9]}}
MIXED = {
    "repeats": 3,
    "task": SHORT,
    "cases": {
        "esn": {"reservoir": {"kind": "esn", "units": 30, "weight_noise": {"sigma": 0.01}}},
        "circuit": {"reservoir": {"kind": "circuit", "units": 15, "substeps": 1}},
        "diverging": {"reservoir": {"kind": "esn", "units": 10, "activation": "linear", "spectral_radius": 60}},
        "unbuildable": {"reservoir": {"kind": "circuit", "units": 10, "inputs": [99]}},
        "unbuildable too": {
            "reservoir": {"kind": "circuit", "units": 10, "inputs": [99], "drive": {"gain": 2}}
        },
    },
    "sweep": {"reservoir.leak_rate": {"from": 0.1, "to": 1, "count": 11}},
}
ENDLESS = SMALL | {"repeats": 100000, "reservoir": {"units": 100}, "task": "narma"}
# The first case ends at once, and the second takes hours.
STUCK = {
    "task": SHORT,
    "cases": {
        "quick": {"reservoir.kind": "circuit", "reservoir.units": 10},
        "slow": {"reservoir.kind": "circuit", "reservoir.units": 50, "reservoir.substeps": 100000},
    },
}


def running(ohmpond, spec, *arguments):
    return started(
        ohmpond.folder, ohmpond.command, "run", ohmpond.write("study.yaml", spec), "-o", "out", *arguments
    )


def table(ohmpond, folder):
    return (ohmpond.folder / folder / "trials.csv").read_bytes()


def test_trials_do_not_depend_on_threads(ohmpond):
    for threads in (1, 2, 3):
        ohmpond.run(MIXED, "-o", threads, "--threads", threads)
    assert table(ohmpond, "1") == table(ohmpond, "2") == table(ohmpond, "3")


@pytest.mark.parametrize(
    "reservoir",
    [
        {"units": 3000, "readout_fraction": 0.05, "topology": "cycle_with_jumps", "weight_scale": 0.3},
        {"units": 2000, "readout_fraction": 0.05, "connectivity": 0.05, "weight_scale": 0.1},
        {"units": 400},
        {"kind": "circuit", "units": 300, "substeps": 1},
    ],
)
def test_a_lone_trial_does_not_depend_on_the_threads_that_share_it(ohmpond, reservoir):
    for threads in (1, 2, 3):
        ohmpond.run({"reservoir": reservoir, "task": SHORT}, "-o", threads, "--threads", threads)
    assert table(ohmpond, "1") == table(ohmpond, "2") == table(ohmpond, "3")


def test_a_failed_trial_is_recorded_and_the_study_goes_on(ohmpond):
    summary = ohmpond.run(MIXED | {"repeats": 1}, "-o", "out")
    statuses = {(row["case"], row["status"]) for row in ohmpond.read_rows("out/trials.csv")}
    assert {status for case, status in statuses if case in ("esn", "circuit")} == {"ok"}
    assert any("diverged" in status for case, status in statuses if case == "diverging")
    assert all("reservoir.inputs" in status for case, status in statuses if case == "unbuildable")
    assert summary["succeeded"] >= 22 and summary["failed"] >= 23 and summary["pending"] == 0


@pytest.mark.heavy
def test_trials_are_the_same_after_kills_at_random_moments(ohmpond):
    spec, out = MIXED | {"repeats": 150}, ohmpond.folder / "out"
    began = time.monotonic()
    ohmpond.run(spec, "-o", "whole", "--threads", 1)
    whole, moments, kept = time.monotonic() - began, random.Random(1), {}
    for kill in range(10):
        with running(ohmpond, spec, "--threads", 1 + kill % 3):
            if kill == 5:
                wait_for_trials(out)
            time.sleep(moments.uniform(0, 0.02 if kill < 3 else min(0.5, whole / 4)))
        now = stored(out) if (out / "results.sqlite").exists() else {}
        assert kept.items() <= now.items()
        kept = now
    count = mark(out)
    ohmpond.run(spec, "-o", "out")
    assert table(ohmpond, "out") == table(ohmpond, "whole")
    assert marked(out) == count > 0 and not list(out.rglob("*.partial"))


@pytest.mark.heavy
@pytest.mark.parametrize("spec", [ENDLESS, STUCK], ids=["many trials", "a long trial"])
def test_ctrl_c_stops_within_a_second_and_keeps_finished_trials(ohmpond, spec):
    with running(ohmpond, spec, "--threads", 2) as process:
        wait_for_trials(ohmpond.folder / "out")
        before, began = stored(ohmpond.folder / "out"), time.monotonic()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 1 and time.monotonic() - began < 1
        assert "the same command resumes" in process.stderr.read()
    assert before.items() <= stored(ohmpond.folder / "out").items()


@pytest.mark.heavy
def test_a_finished_trial_reaches_the_store_within_half_a_second(ohmpond):
    """The quick trial starts after the store is made, so this delay includes it."""
    delays = []
    while len(delays) < 5 and min(delays, default=1) >= 0.5:  # a busy machine may hold up any one run
        shutil.rmtree(ohmpond.folder / "out", ignore_errors=True)
        with running(ohmpond, STUCK, "--threads", 2):
            wait_for((ohmpond.folder / "out" / "results.sqlite").exists)
            began = time.monotonic()
            wait_for_trials(ohmpond.folder / "out")
            delays.append(time.monotonic() - began)
    assert min(delays) < 0.5


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "out"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=200k", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("this user cannot mount a tmpfs")
    yield disk
    subprocess.run(["umount", disk], check=True)


def check_recovery(ohmpond, spec):
    assert query(ohmpond.folder / "out", "PRAGMA integrity_check") == [("ok",)]
    ohmpond("report", "out")
    ohmpond.run(spec, "-o", "out")
    ohmpond.run(spec, "-o", "whole")
    assert table(ohmpond, "out") == table(ohmpond, "whole")


def test_a_full_disk_gives_a_clear_error_and_a_store_that_resumes(ohmpond, small_disk):
    spec = SMALL | {"repeats": 300}
    failure = ohmpond("run", ohmpond.write("study.yaml", spec), "-o", "out", status=1)
    assert "results.sqlite: the disk is full" in failure.stderr
    subprocess.run(["mount", "-o", "remount,size=20m", small_disk], check=True)
    check_recovery(ohmpond, spec)


def test_a_file_size_limit_does_the_same(ohmpond):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    spec = SMALL | {"repeats": 300}
    failure = ohmpond("run", ohmpond.write("study.yaml", spec), "-o", "out", status=1, preexec_fn=limit)
    assert "results.sqlite: File too large" in failure.stderr
    check_recovery(ohmpond, spec)


def test_resuming_computes_only_new_trials(ohmpond):
    out, larger = ohmpond.folder / "out", SMALL | {"repeats": 3, "sweep": {RADIUS: [0.1, 0.3, 0.6, 0.9]}}
    ohmpond.run(SMALL, "-o", "out")
    assert mark(out) == 6
    ohmpond.run(larger, "-o", "out")
    assert (marked(out), len(stored(out))) == (6, 12)
    ohmpond.run(larger, "-o", "whole")
    assert table(ohmpond, "out") == table(ohmpond, "whole")


def test_another_studys_folder_is_refused_and_untouched(ohmpond):
    ohmpond.run(SMALL, "-o", "out")
    before = {path: path.read_bytes() for path in (ohmpond.folder / "out").glob("*.*")}
    assert "holds a different study" in ohmpond("run", "study.yaml", "seed=2", "-o", "out", status=2).stderr
    assert before == {path: path.read_bytes() for path in (ohmpond.folder / "out").glob("*.*")}


def test_the_default_folder_moves_aside_for_another_study(ohmpond):
    folders = [ohmpond.run(SMALL, f"seed={seed}")["folder"] for seed in (1, 2, 1)]
    assert folders == ["study-results", "study-results-2", "study-results"]


def test_a_run_waits_for_another_program_that_writes_to_its_store(ohmpond):
    ohmpond.run(SMALL, "-o", "out")
    with contextlib.closing(sqlite3.connect(ohmpond.folder / "out/results.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        with running(ohmpond, SMALL | {"repeats": 3}) as process:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1)
            other.commit()
            assert process.wait(60) == 0
    assert len(stored(ohmpond.folder / "out")) == 9


def test_a_folder_in_use_is_refused(ohmpond):
    with running(ohmpond, STUCK, "--threads", 1):
        wait_for_trials(ohmpond.folder / "out")
        assert "in use by another run" in ohmpond("run", "study.yaml", "-o", "out", status=2).stderr


def test_a_misspelt_metric_stops_the_study_at_its_first_trials(ohmpond):
    study = ohmpond.write("study.yaml", "task: narma\nrepeats: 1000000\nanalysis: {metric: nsme}\n")
    failure = ohmpond("run", study, "-o", "out", status=2, timeout=60)
    assert "study.yaml:3: analysis.metric: no trial measures `nsme`; did you mean `nmse`?" in failure.stderr
    assert stored(ohmpond.folder / "out")


@pytest.mark.parametrize("metric", ["nmse", "memory_capacity"])
def test_a_metric_of_only_one_case_is_no_mistake(ohmpond, metric):
    cases = {
        "narma": {},
        "memory": {"task": {"kind": "memory_capacity", "max_delay": 5, "train": 100, "test": 100}},
    }
    summary = ohmpond.run(SMALL | {"cases": cases, "analysis": {"metric": metric}}, "--threads", 1)
    assert summary["analysis"]["metric"] == metric


def test_only_our_own_partial_files_are_removed(ohmpond):
    ohmpond.run(SMALL, "-o", "out")
    theirs = {"notes.0.partial", "trials.csv.partial", "trials.csv.old.partial"}
    for name in theirs | {"trials.csv.0.partial", "report.html.12.partial", "figures/nmse.svg.0.partial"}:
        ohmpond.write(f"out/{name}", "")
    ohmpond.run(SMALL, "-o", "out")
    assert {path.name for path in (ohmpond.folder / "out").rglob("*.partial")} == theirs
