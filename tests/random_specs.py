"""Draws random reservoirs from the parameter tables that `ohmpond help --json` prints."""

import re

import numpy as np

# The least and greatest size of numbers whose default says nothing of their scale.
SCALES = {
    "dt": (1e-7, 100),
    "clock": (1e-3, 1),
    "tolerance": (1e-7, 1e-2),
    "contact_resistance": (1e-2, 1e7),
    "capacitance.node": (1e-15, 10),
    "capacitance.edge": (1e-15, 10),
    "drive.gain": (1e-5, 30),
    "drive.compliance": (1e-7, 30),
    "echo.resistance": (1e-2, 1e7),
    "echo.gain": (0.2, 3),
    "variation.spread": (0.01, 1),
    "width": (5, 20),
    "height": (5, 20),
}
# Whole numbers keep a reservoir small.
COUNTS = {"units": (4, 30), "substeps": (1, 20), "sensing.bits": (1, 16), "p": (1, 10), "degree": (1, 2)}
# How often a key is given, where that is not USUAL. A key of a fault or of noise is RARE.
USUAL, RARE = 0.25, 0.06
CHANCES = {"units": 1, "device": 1, "network": 0.6, "drive.gain": 0.6, "drive.mode": 0.5, "dt": 0.4}
CHANCES |= {"substeps": RARE, "tolerance": RARE, "clock": RARE, "electrodes": RARE, "sensing.bits": RARE}
# The conductance, voltage and time at which each device works with its default constants.
WORKING_POINTS = {
    "threshold": (0.2, 1, 0.1),
    "rate_balance": (0.03, 0.8, 1),
    "filament": (1e-5, 0.1, 0.01),
    "vteam": (3e-3, 0.3, 1e-7),
    "reinforced": (0.3, 2, 0.1),
    "biolek": (2e-4, 1, 0.1),
    "joglekar": (2e-4, 1, 0.1),
}
# A recording is replayed and not stepped, so it is left out.
KINDS = ("circuit",) * 7 + ("esn", "composite", "nvar")
RING = "from,to\n" + "".join(f"{a},{b}\n" for a, b in ["01", "12", "23", "34", "40", "13", "21", "22", "56"])
FILES = {"edges.csv": RING}


def limits(key):
    """The least and greatest value, from a range such as "0 to 1", "above 0" or "0 or less"."""
    text = key.get("range", "")
    ends = [float(number) for number in re.findall(r"-?\d[\d.e+-]*", text)]
    return [-np.inf, *ends] if "or less" in text else [*ends, np.inf][:2] if ends else [-np.inf, np.inf]


class Specs:
    def __init__(self, tables, seed):
        self.tables = {(table["block"], table.get("kind")): table.get("keys", []) for table in tables}
        self.rng = np.random.default_rng(seed)

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def between(self, low, high):
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))

    def number(self, key, factor=30):
        """Within a factor of its default. Now and then it is 0, or has the other sign, if it may."""
        low, high = limits(key)
        usual = float(key.get("default", 0))
        if key["name"] in SCALES:
            value = self.between(*SCALES[key["name"]])
        else:
            value = usual * self.between(1 / factor, factor) if usual else self.between(0.01, 1) * min(high, 1)
        value *= self.rng.choice([1, -1, 0], p=[0.87, 0.1, 0.03]) if low < 0 < high else 1
        if low == 0 and "above" not in key["range"] and self.rng.random() < 0.03:
            return 0.0
        return float(np.clip(value, low, high))

    def value(self, key):
        name, kind = key["name"], key["type"]
        if name in COUNTS or kind == "integer":
            return int(self.rng.integers(*COUNTS.get(name, (max(limits(key)[0], 1), 5)), endpoint=True))
        if kind == "kind":
            return self.block({"wobble": "device"}.get(name, name), self.pick(key["choices"]))
        if kind in ("number", "list of numbers"):
            return self.number(key)
        if kind == "true or false":
            return bool(self.rng.integers(2))
        return self.pick(key["choices"]) if "choices" in key else None

    def block(self, family, kind):
        drawn = {"kind": kind}
        for key in self.tables.get((family, None), []) + self.tables.get((family, kind), []):
            rare = re.search("faults|noise", key["name"])
            if self.rng.random() < CHANCES.get(key["name"], RARE if rare else USUAL):
                put(drawn, key["name"], self.value(key))
        return self.complete(family, drawn)

    def complete(self, family, drawn):
        """Adds the keys that a table cannot describe."""
        kind = drawn["kind"]
        numbers = [key["name"] for key in self.tables.get(("device", kind), []) if "default" in key]
        if "variation" in drawn:
            drawn["variation"]["keys"] = [self.pick([name for name in numbers if name != "p"])]
        if "sensing" in drawn:
            drawn["sensing"].pop("range", None)
            drawn["sensing"] |= {"range": [-2, 2]} if "bits" in drawn["sensing"] else {}
        if (family, kind) == ("network", "edges"):
            drawn["file"] = "edges.csv"
        if kind == "maze":
            drawn["layout"] = "S..#\n.#..\n...E"
        if kind == "composite":
            drawn["parts"] = {
                name: self.reservoir(self.pick(["esn", "circuit", "circuit", "nvar"])) for name in "ab"
            }
            drawn["copies"] = min(drawn.get("copies", 1), 2)
        if kind == "circuit":
            network = drawn.get("network", {})
            if network.get("kind") in ("edges", "maze") or network.keys() & {
                "width",
                "height",
                "rows",
                "columns",
            }:
                del drawn["units"]
            if network.get("kind") == "edges":
                drawn |= self.pick([{"inputs": [0], "grounds": [3]}, {"inputs": [0, 2], "grounds": "none"}])
        return drawn

    def reservoir(self, kind):
        return self.block("reservoir", kind)

    def small_circuit(self, kind):
        """The edges and keys of a circuit that radau.py can follow, in units that suit its device."""
        nodes, sources = int(self.rng.integers(4, 7)), self.pick([1, 1, 2])
        tree = [(node, self.rng.integers(node)) for node in range(1, nodes)]
        edges = self.rng.permuted([*tree, *self.rng.integers(nodes, size=(2, 2))], axis=1)
        siemens, volts, seconds = WORKING_POINTS[kind]
        device = {"kind": kind, "polarity": self.pick(["signed", "signed", "unsigned"])}
        for key in self.tables["device", kind]:
            if "default" in key:
                varied = key["name"] != "x_initial" and self.rng.random() < USUAL
                device[key["name"]] = self.number(key, 1.2) if varied else float(key["default"])
        device |= {"p": self.pick([1, 2, 5])} if "p" in device else {}
        volts, dt = volts * self.between(0.5, 10), seconds * self.between(0.3, 100)
        amps = volts * siemens * self.between(0.03, 1)
        keys = {"device": device, "dt": dt, "inputs": list(range(sources)), "grounds": [nodes - 1]}
        keys["drive"] = self.pick(
            [
                {"gain": volts},
                {"gain": volts, "compliance": amps},
                {"gain": volts, "floats_at_zero": True},
                {"mode": "current", "gain": amps, "compliance": volts},
            ]
        )
        extras = {
            "contact_resistance": self.between(0.03, 10) / siemens,
            "capacitance.node": dt * siemens * self.between(1e-6, 3),
            "capacitance.edge": dt * siemens * self.between(1e-6, 3),
            "echo": {
                "nodes": [2],
                "resistance": self.between(0.1, 10) / siemens,
                "gain": self.rng.uniform(-1, 1),
            },
        }
        for name, value in extras.items():
            put(keys, name, value if self.rng.random() < 0.3 else None)
        return edges, keys

    def inputs(self, steps, channels):
        """Pulses of either sign with rests between, or a signal that stays positive."""
        values = self.rng.uniform(self.pick([-1, 0]), 1, (steps, channels))
        return values * (self.rng.random(values.shape) < 0.8)


def put(block, dotted, value):
    *path, last = dotted.split(".")
    if value is not None:
        for name in path:
            block = block.setdefault(name, {})
        block[last] = value


def drop_refused_key(reservoir, message):
    """Keys can rule each other out. This removes the one that a refusal names, and says whether it could."""
    named = re.search(r"reservoir\.([\w.]+)", message)
    *path, last = named[1].split(".") if named else [None]
    for name in path:
        reservoir = reservoir.get(name, {})
    return (
        last not in ("device", "units", "parts", "network", "width", "height", "rows", "columns")
        and reservoir.pop(last, None) is not None
    )
