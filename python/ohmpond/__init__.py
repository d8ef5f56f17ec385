"""A simulator and test bench for reservoir computing on unreliable nanoscale hardware.

>>> model = ohmpond.ESN(units=500, spectral_radius=0.9).fit(x, y)
>>> results = ohmpond.run("study.yaml")

The estimators for scikit-learn are in `ohmpond.sklearn`.
"""

from ._keys import help
from ._library import Error, InputError, TooLargeError, version
from ._model import ESN, NVAR, Circuit, Composite, Model, load
from ._reservoir import Reservoir
from ._results import Figure, Results
from ._signals import generate
from ._study import export_spice, report, run, score, simulate

__version__ = version()
__all__ = [
    "ESN",
    "NVAR",
    "Circuit",
    "Composite",
    "Error",
    "Figure",
    "InputError",
    "Model",
    "Reservoir",
    "Results",
    "TooLargeError",
    "export_spice",
    "generate",
    "help",
    "load",
    "report",
    "run",
    "score",
    "simulate",
]
