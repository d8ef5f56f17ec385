"""Each shipped study gives the figures that the manual quotes, on as little of it as shows them."""

import json

import numpy as np
import pytest
from pytest import approx

pytestmark = pytest.mark.heavy


@pytest.fixture
def shipped(ohmpond):
    def run(name, *overrides):
        study = ohmpond.root / "studies" / f"{name}.yaml"
        return json.loads(ohmpond("run", study, *overrides, "-o", "out", "--json").stdout)

    return run


@pytest.fixture
def response(ohmpond):
    """The first sensed state of a study that is only simulated."""

    def simulate(name):
        ohmpond("simulate", ohmpond.root / "studies" / f"stockdill2017-{name}.yaml", "-o", "x.npy")
        return np.load(ohmpond.folder / "x.npy")[:, 0]

    return simulate


def means(summary, metric):
    return [cell[f"{metric}_mean"] for cell in summary["cells"]]


def test_the_demo_has_no_failure_and_no_infinity(ohmpond):
    printed = ohmpond("run", ohmpond.root / "studies" / "demo.yaml", "-o", "out").stdout
    assert {row["status"] for row in ohmpond.read_rows("out/trials.csv")} == {"ok"}
    assert "inf" not in printed.split()


def test_mackey_glass_84_steps_ahead(shipped):
    assert shipped("mackey-glass-84", "repeats=1")["nrmse"] <= 3e-5


def test_fault_recovery(shipped):
    for case in shipped("fault-recovery", "repeats=5")["cells"]:
        assert (case["detected_mean"], case["false_alarms_mean"]) == (1, 0)
        assert case["nmse_after_mean"] <= 1.2 * case["nmse_before_mean"] < case["nmse_during_mean"]


def test_of_the_remedies_only_delays_with_an_offset_are_enough(shipped):
    cells = shipped("hardware-remedies", "repeats=5", "task.controls=false")["cells"]
    distances = {cell["case"]: cell["correlation_distance_median"] or np.inf for cell in cells}
    assert distances.pop("delay and offset") < 0.05
    assert min(distances.values()) > 0.3


@pytest.mark.parametrize(
    ("figure", "radius", "metric", "wanted"),
    [
        ("figure4", 0.8, "memory_capacity", [22.5, 22.4, 17.4, 15.6]),
        ("figure5", 0.9, "nmse", [0.153, 0.153, 0.155, 0.159]),
    ],
)
def test_goudarzi_cycle_and_random_network(shipped, figure, radius, metric, wanted):
    cell = ["sweep.reservoir.input_scaling=[0.1]", f"sweep.reservoir.spectral_radius=[{radius}]"]
    assert means(shipped(f"goudarzi2014-{figure}", *cell), metric) == approx(wanted, rel=5e-3)


@pytest.mark.parametrize(
    ("name", "levels", "wanted"),
    [
        ("figure6a", ["reservoir.connectivity=[0.05]"], [-0.82]),
        ("figure6b", ["reservoir.units=[50]"], [-1.28]),
        (
            "out-degree",
            ["together={reservoir.out_degree: [2], reservoir.connectivity: [0.02]}"],
            [-0.72, -0.54],
        ),
        ("sparsity", ["reservoir.input_fraction=[0.5]", "reservoir.readout_fraction=[0.25]"], [-1.76]),
        ("weights", ["reservoir.weights=[constant]"], [-3.43]),
    ],
)
def test_goudarzi_robustness(shipped, name, levels, wanted):
    summary = shipped(f"goudarzi2014-{name}", *(f"sweep.{level}" for level in levels))
    by_noise = np.reshape(means(summary, "nmse"), (len(wanted), 5))
    assert np.log(by_noise[:, :1] / by_noise).sum(axis=1) == approx(wanted, abs=0.02)


def test_stockdill_three_learners(shipped):
    summary = shipped("stockdill2017", "sweep.reservoir.units=[100]", "sweep.reservoir.leak_rate=[0.5]")
    discrete, one_hop, memristors = means(summary, "correlation_distance")
    assert 0.08 <= discrete <= 0.47
    assert 0.51 <= one_hop <= 0.53
    assert 0.81 <= memristors <= 0.89


def test_stockdill_sources_of_memory(shipped):
    got = means(shipped("stockdill2017-memory"), "memory_capacity_net")
    assert got[:4] + got[5:] == approx([8.2, 11.2, 5.5, 8.1, 6.4, 0.25, 0], abs=0.06)


def test_stockdill_memory_ends_at_the_longest_chain(ohmpond, shipped):
    shipped("stockdill2017-chain")
    trials = ohmpond.read_rows("out/trials.csv")
    excess = np.array([float(row["memory_capacity_net"]) - float(row["longest_chain"]) for row in trials])
    assert len(excess) == 160
    assert excess.max() < 0.08
    assert np.median(excess) > -0.3


def test_stockdill_wobbling_breaks_separation(shipped):
    rates = "sweep.together={reservoir.wobble.alpha: [0, 0.01], reservoir.wobble.beta: [0, 0.01]}"
    assert means(shipped("stockdill2017-wobble", rates), "separation") == approx([1, 0.34], abs=0.01)


def test_stockdill_size_dilutes_the_voltage(shipped):
    summary = shipped("stockdill2017-dilution", "sweep.reservoir.units=[50, 500]")
    assert means(summary, "voltage_share") == approx([0.092, 0.020], abs=5e-4)


@pytest.mark.parametrize(
    ("name", "period", "pinched"), [("figure1a", 400, True), ("figure1b", 1000, True), ("figure3", 100, False)]
)
def test_stockdill_loops(response, name, period, pinched):
    """The sine is zero every half period, and the same at a tenth of a period and at four tenths."""
    y = response(name)
    assert np.all(y[period // 2 :: period // 2] == 0) == pinched
    rising, falling = y[period // 10], y[period // 2 - period // 10]
    assert abs(rising - falling) > 0.005 * abs(falling)


def test_stockdill_conductance_climbs_in_jumps(response):
    current = response("ramp")[1:]
    growth = np.diff(np.log(current / np.arange(1, len(current) + 1)))
    assert growth.min() > -1e-9
    assert np.mean(growth < 1e-9) > 0.5
    assert growth.max() > np.log(10)
