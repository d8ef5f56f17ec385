"""Studies under mpirun, with all ranks on this machine."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from running import SHORT, mark, marked, started, stored, wait_for, wait_for_trials

pytestmark = pytest.mark.heavy

# Open MPI's ways to allow a container, more ranks than cores, and no network. MPICH ignores them.
LOCAL = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
STUDY = {
    "title": "Across ranks",
    "repeats": 12,
    "task": SHORT,
    "cases": {
        "memory": {"task": {"kind": "memory_capacity", "train": 300, "test": 100}, "reservoir.units": 30},
        "circuit": {"reservoir": {"kind": "circuit", "units": 15, "substeps": 1}},
        "diverging": {"reservoir": {"units": 10, "activation": "linear", "spectral_radius": 60}},
        "searched": {
            "reservoir.units": 20,
            "search": {"budget": 64, "repeats": 2, "reservoir.input_scaling": {"from": 0.1, "to": 2}},
        },
    },
    "sweep": {"reservoir.leak_rate": {"from": 0.2, "to": 1, "count": 5}},
}
LONG = {"repeats": 50, "task": "narma", "sweep": {"reservoir.leak_rate": [0.4, 0.6, 0.8, 1]}}


@pytest.fixture
def mpirun(ohmpond):
    if not shutil.which("mpirun") or not Path(ohmpond.command).with_name("ohmpond-mpi.so").exists():
        pytest.skip("this build has no MPI")
    return lambda *words: started(ohmpond.folder, "mpirun", *words, env=LOCAL)


def ranks(ohmpond, count, *arguments, study="study.yaml"):
    return ["-n", count, ohmpond.command, "run", study, *arguments]


def outcome(launch):
    with launch as job:
        try:
            output, messages = job.communicate(timeout=120)
        finally:
            job.terminate()  # mpirun then ends its ranks, which are in groups of their own
    return job.returncode, output, messages


def ranks_of(process):
    """The descendants that have no children: MPICH puts a proxy in between."""
    listings = Path(f"/proc/{process}/task").glob("*/children")
    children = sorted(int(child) for listing in listings for child in listing.read_text().split())
    return [rank for child in children for rank in ranks_of(child)] or [process]


def test_results_are_the_same_on_any_number_of_ranks_and_one_prints(ohmpond, mpirun):
    alone = ohmpond.run(STUDY, "-o", "alone")
    for count, threads in [(1, []), (2, ["--threads", 2]), (4, [])]:
        status, output, messages = outcome(
            mpirun(*ranks(ohmpond, count, "-o", count, "--json", "-q", *threads))
        )
        assert (status, messages) == (0, "")
        assert json.loads(output) == alone | {"folder": str(count)}
        for name in ["trials.csv", "profiles.csv", "search.csv", "best.yaml", "report.html"]:
            assert (ohmpond.folder / str(count) / name).read_bytes() == (
                ohmpond.folder / "alone" / name
            ).read_bytes()


def test_a_killed_rank_loses_no_finished_trial(ohmpond, mpirun):
    ohmpond.run(LONG, "-o", "alone")
    out, command = ohmpond.folder / "out", ranks(ohmpond, 3, "-o", "out")
    for victim in (-1, 0):
        before = stored(out) if out.exists() else {}
        with mpirun(*command) as job:
            wait_for_trials(out, more_than=len(before))
            processes = ranks_of(job.pid)
            os.kill(processes[victim], signal.SIGKILL)
            assert job.wait(60) != 0
        wait_for(lambda processes=processes: not any(is_alive(process) for process in processes))
        assert before.items() < stored(out).items()
    count = mark(out)
    assert outcome(mpirun(*command))[0] == 0
    assert marked(out) == count
    assert (out / "trials.csv").read_bytes() == (ohmpond.folder / "alone/trials.csv").read_bytes()


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (["study.yaml", "reservoir.unit=3"], ["study.yaml", "reservoir.unit=3"], "unknown key reservoir.unit"),
        (["absent.yaml"], ["absent.yaml"], "absent.yaml: cannot read"),
        (["study.yaml"], ["absent.yaml"], "rank 1 cannot read the study"),
        (["study.yaml"], ["study.yaml", "reservoir.unit=3"], "rank 1: argument reservoir.unit=3"),
        (["study.yaml"], ["study.yaml", "seed=2"], "rank 1: its study differs from rank 0's"),
    ],
)
def test_a_mistake_on_any_rank_is_told_once(ohmpond, mpirun, first, second, message):
    ohmpond.write("study.yaml", LONG)
    words = [
        *ranks(ohmpond, 1, *first[1:], study=first[0]),
        ":",
        *ranks(ohmpond, 1, *second[1:], study=second[0]),
    ]
    status, _, messages = outcome(mpirun(*words))
    assert status == 2 and messages.count("ohmpond: ") == 1 and message in messages


@pytest.mark.parametrize("size", ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_without_mpi_the_command_runs_but_not_as_copies(ohmpond, size):
    def run(**env):
        return subprocess.run(
            [bare, "run", "study.yaml"],
            cwd=ohmpond.folder,
            env=os.environ | env,
            capture_output=True,
            text=True,
        )

    bare = shutil.copy(ohmpond.command, ohmpond.folder)
    ohmpond.write("study.yaml", {"task": SHORT})
    refusal = run(**{size: "4"})
    assert refusal.returncode == 2 and "cannot run as 4 ranks: this build has no MPI" in refusal.stderr
    assert not (ohmpond.folder / "study-results").exists()
    assert run(**{size: "1"}).returncode == run(**{size: "4", "OHMPOND_MPI": "0"}).returncode == 0


def test_only_the_command_run_joins_a_job(ohmpond):
    launched = {"OMPI_COMM_WORLD_RANK": "0", "OMPI_COMM_WORLD_SIZE": "2"}
    assert "ohmpond run" in ohmpond("help", "run", env=launched).stdout


def test_a_plain_run_loads_no_mpi(ohmpond):
    done = ohmpond("run", ohmpond.write("study.yaml", {"task": SHORT}), env={"LD_DEBUG": "files"})
    assert "libsqlite3" in done.stderr and "libmpi" not in done.stderr
