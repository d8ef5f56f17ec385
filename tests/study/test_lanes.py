"""A cell gives the same bits alone as beside others in a batch, on every instruction set."""

import pytest

TASK = {"kind": "narma", "washout": 10, "train": 70, "test": 30}
FREE = {"kind": "mackey_glass", "mode": "free_run", "washout": 10, "train": 120, "test": 20}
ESN, CIRCUIT = {"kind": "esn", "units": 21}, {"kind": "circuit", "units": 14}
SWITCH = {"kind": "switch", "field_threshold": 0.5, "current_threshold": 0.05, "p_off": 0.3}
NOISES = {
    "weight_noise.sigma": [0, 0.01, 0, 0, 0.02],
    "state_noise.sigma": [0, 0, 0.01, 0, 0.02],
    "input_noise.sigma": [0, 0, 0, 0.01, 0.02],
}
SCALES = {"spectral_radius": [0.1, 0.5, 0.9, 1.2, 2], "leak_rate": [1, 0.5, 1, 0.2, 0.9]}
GAINS = [0.01, 0.3, 1, 5, 40]

# Each has a reservoir, per-member keys that move together, and maybe other settings.
STUDIES = {
    "scales": (
        ESN | {"initial_state": "random"},
        SCALES | {"input_scaling": GAINS, "bias_scaling": [0, 1, 0, 2, 0.1]},
    ),
    "noise": (ESN | {"weight_noise": {"fraction": 0.2}}, NOISES),
    "noise in one phase": (
        ESN
        | {
            "weight_noise": {"during": "test"},
            "state_noise": {"during": "train"},
            "input_noise": {"during": "test"},
        },
        NOISES,
    ),
    "dense": (ESN | {"connectivity": 1}, SCALES | NOISES, {"readout": "pinv"}),
    "cycle": (ESN | {"topology": "cycle", "readout_fraction": 0.5}, SCALES | NOISES),
    "one hop": (ESN | {"topology": "feedforward", "propagation": "one_hop"}, {"input_scaling": GAINS} | NOISES),
    "wobble": (ESN | {"wobble": {"kind": "threshold"}}, SCALES | {"wobble.beta": GAINS}),
    "free run": (ESN, SCALES, {"task": FREE}),
    "controlled steps": (CIRCUIT, {"drive.gain": GAINS, "tolerance": [1e-2, 1e-5, 1e-3, 1e-4, 1e-3]}),
    "fixed steps": (
        CIRCUIT | {"substeps": 2, "sense": "currents"},
        {"device.beta": GAINS, "leak_rate": SCALES["leak_rate"]},
    ),
    "switches": (
        CIRCUIT | {"device": SWITCH | {"b": 10}},
        {"drive.gain": GAINS, "device.p_on": [0.1, 0, 1, 0.5, 0.3]},
    ),
    "wide and narrow": (
        CIRCUIT | {"device": SWITCH, "sense": "currents"},
        {"device.b": [0, 300, 1, 100, 10], "drive.gain": GAINS},
    ),
    "current limit": (CIRCUIT, {"drive.compliance": [1e-3, 10, 0.02, 1e3, 0.05]}),
    "voltage limit": (CIRCUIT | {"drive": {"mode": "current"}}, {"drive.compliance": [0.1, 100, 1, 0.5, 3]}),
    "sensing and faults": (
        ESN | {"input_delay": {"taps": 3}, "faults": {"at": 40, "dead_nodes": 2, "cut_links": 3}},
        SCALES | {"sensing.noise": [0, 0.01, 0, 0.1, 0], "sensing.bits": [4, 8, 12, 30, 52]},
    ),
    "capacitors": (
        CIRCUIT | {"substeps": 2},
        {"capacitance.node": [0, 0.1, 0, 1, 0.01], "capacitance.edge": [0, 0, 0.1, 1, 0]},
    ),
    "contacts": (CIRCUIT | {"substeps": 2}, {"contact_resistance": [1e-6, 0.1, 1, 3, 10]}),
    "drift": (CIRCUIT | {"units": 10, "device": "biolek"}, {"drive.gain": GAINS}),
    "metastable": (CIRCUIT | {"device": "metastable"}, {"drive.gain": GAINS}),
    "composite": (
        {"kind": "composite", "arrangement": "series", "parts": {"a": ESN, "b": CIRCUIT | {"substeps": 1}}},
        {"gain": GAINS, "parts.a.spectral_radius": SCALES["spectral_radius"]},
    ),
    "circuit free run": (CIRCUIT | {"substeps": 1}, {"drive.gain": GAINS}, {"task": FREE}),
}


@pytest.mark.parametrize("name", STUDIES)
def test_a_cell_gives_the_same_bits_alone(ohmpond, isa, name):
    reservoir, keys, *rest = STUDIES[name]
    base = {"reservoir": reservoir, "task": TASK, **dict(*rest)}
    swept = {f"reservoir.{key}": values for key, values in keys.items()}
    ohmpond.run(base | {"sweep": {"together": swept}}, "-o", "all", "--threads", 1, env=isa)
    together = ohmpond.read_rows("all/trials.csv")
    assert len({row["nmse"] for row in together}) >= 3
    for cell, row in enumerate(together):
        overrides = [f"{key}={values[cell]}" for key, values in swept.items()]
        ohmpond(
            "run",
            ohmpond.write("one.yaml", base),
            *overrides,
            "-o",
            cell,
            env=isa,
            status=row["status"] != "ok",
        )
        (alone,) = ohmpond.read_rows(f"{cell}/trials.csv")
        assert alone == {column: row[column] for column in alone}
