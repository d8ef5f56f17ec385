"""Small circuits written out as differential equations, and integrated by SciPy's Radau method."""

from itertools import product
from types import SimpleNamespace

import numpy as np
from scipy.integrate import solve_ivp
from scipy.special import expit, logit

# Over this share of its range, a state's rate falls to zero at a limit. Radau needs rates to be continuous.
SOFT = 1e-7


def threshold(k):
    def rate(x, v):
        return k.beta * v + (k.alpha - k.beta) * np.clip(v, -k.v_threshold, k.v_threshold)

    return (lambda x: 1 / x), rate, getattr(k, "r_initial", (k.r_min + k.r_max) / 2), k.r_min, k.r_max


def rate_balance(k):
    def rate(x, v):
        return k.kp0 * np.exp(k.eta_p * abs(v)) * (1 - x) - k.kd0 * np.exp(-k.eta_d * abs(v)) * x

    return (lambda x: k.g_min * (1 - x) + k.g_max * x), rate, k.x_initial, 0, 1


def filament(k):
    def g(x):
        gap, root = k.widest_gap * np.clip(1 - abs(x) / k.l_critical, 0, 1), np.sqrt(k.barrier)
        tunnel = gap / (4.738214e-5 * k.area * root) * np.exp(np.minimum(10.246334 * root * gap, 500))
        return k.g_off + 1 / (1 / k.g_on + tunnel)

    def rate(x, v):
        shrinking = k.b * np.maximum(k.v_reset - abs(v), 0) * np.clip(x / (SOFT * k.l_max), -1, 1)
        return v - np.clip(v, -k.v_set, k.v_set) - shrinking

    return g, rate, 0, -k.l_max, k.l_max


def vteam(k):
    def rate(x, v):
        off, on = np.maximum(v / k.v_off - 1, 0), np.maximum(v / k.v_on - 1, 0)
        return (k.k_off * off**k.a_off + k.k_on * on**k.a_on) / k.thickness

    return (lambda x: 1 / (k.r_on * (1 - x) + k.r_off * x)), rate, k.x_initial, 0, 1


def reinforced(k):
    return (lambda x: k.g_max * np.exp(x)), (lambda x, v: (abs(v) / k.v_hold - 1) / k.tau), 0, -k.depth, 0


def biolek(k):
    def g(x):
        return 1 / (k.r_on * x + k.r_off * (1 - x))

    def rate(x, v):
        window = 1 - (x - (v < 0)) ** (2 * k.p)
        return k.mobility * k.r_on / k.thickness**2 * v * g(x) * window - (x / k.tau if k.tau else 0)

    return g, rate, k.x_initial, 0, 1


def joglekar(k):
    """In log odds, as only those can come back from an end."""

    def g(y):
        return 1 / (k.r_on * expit(y) + k.r_off * expit(-y))

    def rate(y, v):
        window = 4 * sum((2 * expit(y) - 1) ** (2 * power) for power in range(int(k.p)))
        decay = (1 + np.exp(np.minimum(y, 200))) / k.tau if k.tau else 0
        return k.mobility * k.r_on / k.thickness**2 * v * g(y) * window - decay

    return g, rate, logit(k.x_initial), -np.inf, np.inf


LAWS = {law.__name__: law for law in (threshold, rate_balance, filament, vteam, reinforced, biolek, joglekar)}


class GaveUpError(Exception):
    """Radau failed, or took more evaluations than it was allowed."""


class Circuit:
    """A connected circuit whose first nodes are its inputs, and whose last is its ground.

    `keys` are those of its spec, with every key of the device given."""

    def __init__(self, edges, keys):
        device, drive = keys["device"], keys.get("drive", {})
        self.g, self.rate, self.first, self.low, self.high = LAWS[device["kind"]](SimpleNamespace(**device))
        self.felt = np.abs if device.get("polarity") == "unsigned" else np.positive
        self.span = self.high - self.low if np.isfinite(self.high) else 4
        self.nodes, self.devices, self.keys = edges.max() + 1, len(edges), keys
        self.incidence = np.eye(self.nodes)[edges[:, 0]] - np.eye(self.nodes)[edges[:, 1]]
        self.by_current = drive.get("mode") == "current"
        self.limit = drive.get("compliance", 100 if self.by_current else np.inf)
        self.echo = np.zeros(self.nodes)
        if "echo" in keys:
            self.echo[keys["echo"]["nodes"]] = 1 / keys["echo"]["resistance"]
        node, edge = (keys.get("capacitance", {}).get(name, 0) for name in ("node", "edge"))
        self.elastance, self.contact = None, keys.get("contact_resistance", 0)
        if node or edge:
            farads = edge * self.incidence.T @ self.incidence + max(node, 1e-7 * edge) * np.eye(self.nodes)
            self.elastance = np.linalg.inv(farads)
            ends = np.clip([self.low, self.high], -1e3, 1e3) if np.isinf(self.high) else [self.low, self.high]
            self.contact = self.contact or 1e-7 * min(
                1 / self.g(np.array(ends)).max(), keys["dt"] / (node + edge)
            )

    def source_currents(self, v, asked):
        """Each source acts through its contact, which is slight if the spec has none."""
        if self.by_current:
            amps = np.clip(asked, (-self.limit - v) / self.contact, (self.limit - v) / self.contact)
        else:
            amps = np.clip((asked - v) / self.contact, -self.limit, self.limit)
        return np.nan_to_num(amps)

    def solve(self, matrix, echoed, asked):
        """Without capacitors, by trying each source free and at either limit."""
        count = len(asked)
        for signs in map(np.array, product([0, 1, -1], repeat=count)):
            values = np.where(signs, np.copysign(self.limit, signs), np.nan_to_num(asked))
            held = np.r_[
                ((signs != 0) == self.by_current) & ~np.isnan(asked), np.zeros(self.nodes - count, bool)
            ]
            held[-1] = True
            given = np.r_[values, np.zeros(self.nodes - count)]
            rows = np.where(held[:, None], np.eye(self.nodes) + self.contact * matrix, matrix)
            size = np.abs(rows).max(axis=1)
            v = np.linalg.solve(rows / size[:, None], (given + echoed) / size)
            amps = (matrix @ v)[:count]
            volts = v[:count] + self.contact * amps
            chosen, limited = (amps, volts) if self.by_current else (volts, amps)
            if not np.where(signs, signs * (chosen - asked) > 0, abs(limited) > self.limit * (1 + 1e-9)).any():
                return v
        raise GaveUpError

    def evaluate(self, y, echoed, asked):
        """The node voltages, and the rate of the states followed by any capacitors' voltages."""
        x = np.clip(y[: self.devices], self.low, self.high)
        matrix = self.incidence.T @ (self.g(x)[:, None] * self.incidence) + np.diag(self.echo)
        v = self.solve(matrix, echoed, asked) if self.elastance is None else y[self.devices :]
        rate = self.rate(x, self.felt(self.incidence @ v))
        room = np.where(rate > 0, self.high - y[: self.devices], y[: self.devices] - self.low)
        rate = rate * np.minimum(room / (SOFT * self.span), 1)
        if self.elastance is None:
            return v, rate
        amps = echoed - matrix @ v
        amps[: len(asked)] += self.source_currents(v[: len(asked)], asked)
        amps[-1] -= v[-1] / self.contact
        return v, np.r_[rate, self.elastance @ amps]

    def simulate(self, inputs, volts, least_steps=1):
        """The node voltages at the end of each sample. `volts` is their rough size."""
        drive, dt = self.keys.get("drive", {}), self.keys["dt"]
        budget = iter(range(40000 + 100 * least_steps))
        capacitors = 0 if self.elastance is None else self.nodes
        y, v, found = np.r_[np.full(self.devices, self.first), np.zeros(capacitors)], np.zeros(self.nodes), []
        scale = np.r_[np.full(self.devices, self.span), np.full(capacitors, volts)]

        def rate(_, y, *sources):
            if next(budget, None) is None:
                raise GaveUpError
            return self.evaluate(y, *sources)[1]

        for u in inputs:
            asked = np.where((u == 0) & drive.get("floats_at_zero", False), np.nan, drive.get("gain", 1) * u)
            sources = self.echo * self.keys.get("echo", {}).get("gain", 1) * v, asked
            limits = {"rtol": 1e-7, "atol": 1e-9 * scale, "max_step": dt / least_steps}
            with np.errstate(all="ignore"):
                try:
                    solved = solve_ivp(rate, (0, dt), y, "Radau", args=sources, **limits)
                except (ValueError, np.linalg.LinAlgError) as overflow:
                    raise GaveUpError from overflow
            if not solved.success:
                raise GaveUpError
            y = solved.y[:, -1]
            found.append(v := self.evaluate(y, *sources)[0])
        return np.array(found)
