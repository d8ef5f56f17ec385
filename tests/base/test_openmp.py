"""BLAS runs on one thread, and so gives the same bits, even if it is an OpenMP build."""

import re
from pathlib import Path

import numpy as np
import pytest
from running import SHORT, preloading


@pytest.mark.parametrize(
    "command", [["run", "study.yaml"], ["fit", "x.npy", "reservoir.units=10", "-o", "m.npz"]]
)
def test_every_caller_of_blas_is_limited(ohmpond, command):
    ohmpond.write("study.yaml", {"repeats": 4, "reservoir": {"units": 10}, "task": SHORT})
    ohmpond.save("x.npy", np.sin(np.arange(200)))
    env = preloading(ohmpond.folder, Path(__file__).with_name("one_openmp_thread.c"), "-lgomp")
    done = ohmpond(*command, "--threads", 2, env=env | {"OMP_NUM_THREADS": "4"})
    assert set(re.findall(r"OpenMP allows (\d+)", done.stderr)) == {"1"}
