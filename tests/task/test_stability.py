"""The Lyapunov exponent and the echo state test on devices."""

import pytest
from pytest import approx

SHORT = {"kind": "stability", "washout": 50, "train": 100, "test": 100}
ONE_DEVICE = {"kind": "circuit", "network": {"kind": "grid", "rows": 1, "columns": 2}, "sense": "terminals"}


def test_step_error_does_not_pass_for_chaos(study):
    chip = {"kind": "circuit", "units": 12, "device": "filament", "dt": 0.05}
    fixed = study(reservoir=chip | {"substeps": 500}, task=SHORT)["lyapunov_exponent"]
    assert study(reservoir=chip, task=SHORT)["lyapunov_exponent"] == approx(fixed, abs=0.1)
    assert abs(fixed) < 0.1


@pytest.mark.parametrize("kind", ["joglekar", "biolek"])
@pytest.mark.parametrize("composite", [False, True])
def test_a_volatile_device_forgets_at_its_own_rate(study, kind, composite):
    chip = ONE_DEVICE | {"device": {"kind": kind, "tau": 2}, "dt": 0.1, "drive": {"gain": 0.01}}
    got = study(
        reservoir={"kind": "composite", "parts": {"chip": chip}} if composite else chip, task="stability"
    )
    assert got["lyapunov_exponent"] == approx(-0.1 / 2, abs=2e-3)
    assert got["echo_state"] == 1


def test_the_size_of_the_resistances_does_not_matter(study):
    def exponent(ohms):
        device = {"kind": "threshold", "alpha": ohms, "beta": 10 * ohms, "r_min": ohms, "r_max": 10 * ohms}
        chip = {"kind": "circuit", "units": 8, "device": device, "capacitance": {"node": 0.1 / ohms}}
        return study(reservoir=chip | {"dt": 1, "substeps": 20}, task=SHORT)["lyapunov_exponent"]

    assert exponent(1e9) == approx(exponent(1), abs=1e-5)


@pytest.mark.parametrize(
    ("device", "forgets"),
    [
        ({"kind": "switch", "p_on": 0}, 0),
        ({"kind": "switch", "p_on": 0.5}, 1),
        ({"kind": "metastable", "t_c": 3e-5}, 1),
    ],
)
def test_devices_that_flip_at_random_have_only_the_echo_test(study, device, forgets):
    got = study(reservoir=ONE_DEVICE | {"device": device}, task=SHORT)
    assert got["lyapunov_exponent"] is None
    assert got["echo_state"] == forgets


def test_wobbling_weights_are_part_of_the_state(study):
    """The nodes forget quickly, and the devices at kp0 + kd0 per step."""
    wobble = {"kind": "rate_balance", "kp0": 0.01, "kd0": 0.04, "eta_p": 0, "eta_d": 0, "g_min": 0.09}
    got = study(reservoir={"units": 20, "spectral_radius": 0.3, "wobble": wobble}, task=SHORT)
    assert got["lyapunov_exponent"] == approx(-0.05, abs=1e-3)
