"""The generated signals, against their equations."""

import numpy as np
import pytest
from oracles import delayed, narma, nmse, predict
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.interpolate import make_interp_spline
from scipy.optimize import least_squares

SMALL = {"units": 5}


@pytest.mark.parametrize("tau", [17, 22.35])
def test_mackey_glass_continues_as_scipy_does(study, example, tau):
    """The first samples are the history from which SciPy solves the equation, by the method of steps."""
    task = {"kind": "mackey_glass", "tau": tau}
    x = example(study(reservoir=SMALL, task=task | {"squash": False}))[1]
    past, now = make_interp_spline(np.arange(60), x[:60], k=9), 50
    for _ in range(4):

        def slope(t, y, past=past):
            return 0.2 * past(t - tau) / (1 + past(t - tau) ** 10) - 0.1 * y

        start = np.atleast_1d(past(now))
        past = solve_ivp(
            slope, (now, now + tau), start, "DOP853", rtol=1e-10, atol=1e-12, dense_output=True
        ).sol
        times = np.arange(np.ceil(now), now + tau).astype(int)
        assert past(times)[0] == approx(x[times], abs=2e-5)
        now += tau
    assert x.std() > 0.1
    assert example(study(reservoir=SMALL, task=task))[1] == approx(np.tanh(x - 1), abs=1e-14)


@pytest.mark.parametrize(
    ("kind", "dt", "flow", "guess"),
    [
        (
            "lorenz",
            0.02,
            lambda _, v: [10 * (v[1] - v[0]), v[0] * (28 - v[2]) - v[1], v[0] * v[1] - 8 / 3 * v[2]],
            25,
        ),
        ("roessler", 0.25, lambda _, v: [-v[1] - v[2], v[0] + 0.2 * v[1], 0.2 + v[2] * (v[0] - 5.7)], 0.1),
    ],
)
def test_flows_follow_their_equations(study, example, kind, dt, flow, guess):
    """Two hidden starting values must explain forty samples of x."""
    x = example(study(reservoir=SMALL, task={"kind": kind}))[1][:40]

    def miss(hidden, samples):
        times = dt * np.arange(samples)
        return (
            solve_ivp(flow, times[[0, -1]], [x[0], *hidden], "DOP853", times, rtol=1e-11, atol=1e-12).y[0]
            - x[:samples]
        )

    hidden = least_squares(miss, [x[0], guess], args=(5,)).x
    assert np.abs(least_squares(miss, hidden, args=(40,)).fun).max() < 1e-5
    assert x.std() > 1


def test_henon_follows_its_map(study, example):
    x = example(study(reservoir=SMALL, task={"kind": "henon", "a": 1.3, "observe": "x"}))[1]
    assert x[2:] == approx(1 - 1.3 * x[1:-1] ** 2 + 0.3 * x[:-2], abs=1e-12)


def test_an_escaping_orbit_is_refused(refusal):
    assert "escapes" in refusal(task={"kind": "henon", "a": 3})


def test_a_network_runs_lorenz_freely(study):
    got = study(
        reservoir={"units": 100, "input_scaling": 0.3}, task={"kind": "lorenz", "mode": "free_run", "test": 50}
    )
    assert max(got["nmse_x"], got["nmse_y"], got["nmse_z"]) < 1e-3


@pytest.mark.parametrize("order", [2, 5, 10, 20, 30])
def test_narma_forms_and_alignment(ohmpond, study, example, rng, order):
    u = rng.uniform(-3, 1, 600)
    states = delayed(u, range(4))
    file = ohmpond.save("chip.npy", np.column_stack([u, states]))
    task = {"kind": "narma", "order": order, "washout": 50, "train": 350}
    got = study(
        reservoir={"kind": "recorded", "file": file, "input": 1, "states": "*"}, task=task, readout="pinv"
    )
    predicted, true = predict(states, narma(order, 0.5 * (u - u.min()) / np.ptp(u)), 50, 350)
    assert example(got)[1] == approx(true, rel=1e-12)
    assert got["nmse"] == approx(nmse(predicted, true), rel=1e-8)


def test_a_drawn_narma_input_is_the_one_that_the_reservoir_sees(study, example):
    """Order 2 can be solved for its input, and a memoryless linear readout must be affine in that."""
    reservoir = {"units": 1, "activation": "linear", "weight_scale": 0, "connectivity": 1}
    predicted, y = example(
        study(reservoir=reservoir, task={"kind": "narma", "order": 2, "input_range": [-1, 1]})
    )
    u = np.cbrt((y[2:] - 0.4 * y[1:-1] - 0.4 * y[1:-1] * y[:-2] - 0.1) / 0.6)
    assert (u.min(), u.max()) == approx((0, 0.5), abs=0.02)
    assert np.corrcoef(u, predicted[2:])[0, 1] == approx(1, abs=1e-8)


def test_narma_without_a_published_form_is_refused(refusal):
    assert "task.order: order 15 has no published form" in refusal(task={"kind": "narma", "order": 15})
