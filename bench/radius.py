"""How far each side's spectral radius is from the one asked for, read from how fast a kick fades."""

import sys
from collections.abc import Callable

import numpy as np
import rclib
from measure import BUILD, UNITS, row, table
from sides import LINKS, Array

sys.path.insert(0, str(BUILD / "python"))
import ohmpond

RADIUS, SEEDS = 0.9, 20
KICK = np.r_[1e-3, np.zeros(2000)][:, None]


def with_ohmpond(units: int, seed: int) -> Array:
    model = ohmpond.ESN(units=units, connectivity=LINKS / units, bias_scaling=0, seed=seed)
    return model.transform(KICK)


def with_rclib(units: int, seed: int) -> Array:
    model = rclib.ESN()
    model.add_reservoir(rclib.reservoirs.RandomSparse(units, RADIUS, LINKS / units, seed=seed))
    reservoir = model.get_reservoir(0)
    return np.concatenate([reservoir.advance(sample[None]).copy() for sample in KICK])


def worst_error(states_of: Callable[[int, int], Array], units: int) -> float:
    logs = np.log([np.abs(states_of(units, seed)).max(axis=1) for seed in range(SEEDS)])
    rates = np.exp((logs[:, -500:].mean(axis=1) - logs[:, -1500:-1000].mean(axis=1)) / 1000)
    return float(np.abs(rates / RADIUS - 1).max())


def errors() -> None:
    table(f"Worst error of {SEEDS} radii", *(f"{units:,} units" for units in UNITS))
    for name, side in [("rclib", with_rclib), ("Ohmpond", with_ohmpond)]:
        row(name, *(f"{worst_error(side, units):.2%}" for units in UNITS))
