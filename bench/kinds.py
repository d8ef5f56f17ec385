"""What has no peer: every kind that the command lists, each at three sizes on one thread."""

import json
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from measure import BUILD, UNITS, Block, best, command, micro, milli, output, probe, row, scratch, table

CIRCUIT: Block = {"kind": "circuit", "substeps": 1}
FROM_FILES = {"edges", "maze"}
# What a kind cannot do without.
NEEDS: dict[str, Block] = {
    "electrodes": {"electrodes": "array"},
    "delay_line": {"weight_scale": 0.9},
    "rank": {"train": 2500, "test": 50_000},
    "series": {"file": "trace.npy", "column": 1},
    "trace": {"file": "trace.npy", "sensed": 1},
}
OPTIONS: dict[str, Block] = {
    "esn: sigmoid": {"activation": "sigmoid"},
    "esn: one hop": {"topology": "feedforward", "propagation": "one_hop"},
    "esn: weight noise on 2%": {"weight_noise": {"sigma": 0.01, "fraction": 0.02}},
    "esn: state noise": {"state_noise": {"sigma": 0.01}},
    "esn: sensor noise and 8 bits": {"sensing": {"noise": 0.01, "bits": 8}},
    "esn: dead nodes and cut links": {"faults": {"dead_nodes": 0.1, "cut_links": 0.1}},
    "esn: drift": {"faults": {"drift": 1e-5}},
    "esn: wobble": {"wobble": "threshold"},
    "esn: plasticity": {"plasticity": {"rate": 1e-4, "steps": 10**9}},
    "circuit: error-controlled steps": {"kind": "circuit"},
    "circuit: 10 taps": CIRCUIT | {"input_delay": {"taps": 10}},
    "circuit: compliance": CIRCUIT | {"drive": {"compliance": 0.1}},
    "circuit: capacitors": CIRCUIT | {"capacitance": {"node": 0.01, "edge": 0.01}},
    "circuit: echoers": CIRCUIT | {"echo": {"fraction": 0.2}},
    "circuit: conductance noise": CIRCUIT | {"conductance_noise": {"sigma": 0.01}},
    "circuit: variation and faults": CIRCUIT
    | {"device": {"kind": "threshold", "variation": {"keys": "beta"}}, "faults": {"cut_links": 0.1}},
}


def kinds(block: str) -> list[str]:
    sections = json.loads(output(BUILD / "ohmpond", "help", "--json"))
    return [s["kind"] for s in sections if s["block"] == block and "kind" in s and s["kind"] not in FROM_FILES]


def reservoirs_of(units: int) -> dict[str, Block]:
    bases: dict[str, Block] = {"topology": {}, "network": CIRCUIT, "device": CIRCUIT, "sense": CIRCUIT}
    blocks = {
        f"{key}: {kind}": base | {key: kind} | NEEDS.get(kind, {})
        for key, base in bases.items()
        for kind in kinds(key)
    }
    halves = {"kind": "composite", "arrangement": "series", "copies": 2, "parts": {"a": {"units": units // 2}}}
    return {name: block | {"units": units} for name, block in (blocks | OPTIONS).items()} | {
        "composite: two in series": halves,
        "nvar": {"kind": "nvar", "delays": round((2 * units) ** 0.5) - 1},
    }


def reservoirs() -> None:
    blocks = [reservoirs_of(units) for units in UNITS]
    table(
        "Microseconds a step",
        *(f"{units:,} units" for units in UNITS),
        "Per member, at 200",
        "Milliseconds to build 2,000",
    )
    for name in blocks[0]:
        lone = [probe(of_size[name], 200_000 // units) for units, of_size in zip(UNITS, blocks, strict=True)]
        member = probe(blocks[1][name], 500, "batch")
        row(name, *(micro(found.step) for found in [*lone, member]), milli(lone[-1].build))


def time_study(spec: Block) -> str:
    with scratch():
        np.save("trace.npy", np.random.default_rng(0).uniform(-1, 1, (4100, 2)))
        Path("study.yaml").write_text(json.dumps(spec))
        folders = count()
        return milli(best(lambda: command("run", "study.yaml", "-o", next(folders)), 0.2))


def tasks() -> None:
    studies: dict[str, Block] = {f"task: {k}": {"task": {"kind": k} | NEEDS.get(k, {})} for k in kinds("task")}
    studies["task: a free run"] = {"task": {"kind": "mackey_glass", "mode": "free_run"}}
    studies["task: with recovery"] = {
        "task": {"kind": "narma", "train": 15000, "recovery": {"calibration": 13000}}
    }
    studies |= {f"readout: {kind}": {"task": "narma", "readout": kind} for kind in kinds("readout")}
    table("Milliseconds for `run`", *(f"{units:,} units" for units in UNITS))
    for name, spec in studies.items():
        row(name, *(time_study(spec | {"reservoir": {"units": units}}) for units in UNITS))


def reports() -> None:
    """The trials are tiny, so that nearly all of `run` is dealing them, storing them and reporting."""
    table("Milliseconds for trials", "`run`", "`report`")
    task = {"kind": "narma", "washout": 0, "train": 20, "test": 10}
    for side in (3, 10, 32):
        scale = {"from": 1, "to": side, "step": 1}
        sweep = {"reservoir.input_scaling": scale, "reservoir.bias_scaling": scale}
        spec: Block = {
            "repeats": 100,
            "reservoir": {"units": 2},
            "task": task,
            "readout": "pinv",
            "sweep": sweep,
        }
        with scratch():
            Path("study.yaml").write_text(json.dumps(spec))
            command("run", "study.yaml", "-o", "results")
            row(f"{100 * side**2:,}", time_study(spec), milli(best(partial(command, "report", "results"))))
