"""Threads, forks, progress and Ctrl-C."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import ohmpond as ohp
import pytest
from numpy.testing import assert_array_equal

ENDLESS = {"repeats": 10**5, "reservoir": {"units": 300}, "task": {"kind": "narma", "train": 20000}}


def test_threads_share_one_model(xy):
    x, y = xy
    model = ohp.ESN(units=200, ridge=1e-6).fit(x, y)
    wanted = [model.predict(x * k) for k in range(16)]
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(lambda k: model.predict(x * k), range(16))), wanted)
        model.reset()
        stepped = list(pool.map(model.step, np.ones((400, 2))))
    assert_array_equal(np.sort(stepped, axis=None), np.sort(model.predict(np.ones((400, 2)))))


def test_threads_train_apart(xy):
    def train(seed):
        return ohp.ESN(units=400, ridge=1e-6, seed=seed % 2, threads=1).fit(*xy).predict(xy[0])

    with ThreadPoolExecutor(4) as pool:
        outputs = list(pool.map(train, range(4)))
    assert_array_equal(outputs, [train(0), train(1)] * 2)


def test_a_call_releases_the_gil():
    """With no thread ever made to yield, the other one can run only if the call lets it."""
    model, x, ticks = ohp.ESN(units=300, ridge=1, progress=False), np.sin(np.arange(50000.0)), []
    model.fit(x[:500])
    timer, interval = threading.Timer(0.001, lambda: ticks.append(time.perf_counter())), sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        timer.start()
        model.predict(x)
        assert ticks
    finally:
        sys.setswitchinterval(interval)
        timer.join()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("busy_with", ["the model", "ARPACK"])
def test_a_fork_while_another_thread_is_in_a_call(xy, busy_with):
    x, y = xy
    model, large = ohp.ESN(units=500, ridge=1e-6, threads=2).fit(x, y), {"units": 1500, "threads": 1}
    wanted = model.predict(x), ohp.ESN(**large).transform(x[:3])
    inside, forked = threading.Event(), threading.Event()

    def linger(done, total):
        inside.set()
        forked.wait(60)

    def child():
        forked.set()
        assert_array_equal(model.predict(x), wanted[0])
        assert_array_equal(ohp.ESN(**large).transform(x[:3]), wanted[1])

    model.progress = linger
    busy = model if busy_with == "the model" else ohp.ESN(**large, progress=linger)
    thread = threading.Thread(target=busy.transform, args=[x])
    thread.start()
    assert inside.wait(60)
    model.progress = False
    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    forked.set()
    thread.join()
    process.join(60)
    assert process.exitcode == 0


def test_progress_is_reported_and_can_stop_a_study():
    def stop(done, total):
        if done:
            raise OverflowError(total)

    with pytest.raises(OverflowError, match=str(ENDLESS["repeats"])):
        ohp.run(ENDLESS, progress=stop, threads=1)


@pytest.mark.parametrize(
    "call",
    [
        f"run({ENDLESS}, threads=1, progress=True)",
        "ESN(units=2000, ridge=1, threads=1, progress=True).fit(numpy.sin(numpy.arange(1e6)))",
        "Circuit(units=2000, threads=1, progress=True).transform(numpy.sin(numpy.arange(5e4)))",
    ],
    ids=["run", "fit", "transform"],
)
def test_a_bar_is_shown_and_ctrl_c_stops_the_call(python_env, call):
    """A shell's background jobs inherit a SIGINT that is ignored."""
    listen = "signal.signal(signal.SIGINT, signal.default_int_handler)"
    code = f"import numpy, ohmpond, signal; {listen}; ohmpond.{call}"
    with subprocess.Popen([sys.executable, "-c", code], env=python_env, stderr=subprocess.PIPE) as process:
        try:
            assert process.stderr.read(2) == b"\r["
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=20)[1].endswith(b"KeyboardInterrupt\n")
        finally:
            process.kill()
