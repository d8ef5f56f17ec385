"""RCbench, on every channel of a recording."""

import logging
from typing import Any

from rcbench.tasks.ipc import IPCEvaluator
from rcbench.tasks.memorycapacity import MemoryCapacityEvaluator
from rcbench.tasks.narma import NarmaEvaluator

from . import CHANNELS, DELAYS, RIDGE, Work, recording

logging.disable()
FIT: dict[str, Any] = {"feature_selection_method": "kbest", "num_features": CHANNELS, "regression_alpha": RIDGE}


def recorded_memory(rows: int) -> Work:
    data = recording(rows)
    return lambda: MemoryCapacityEvaluator(data[:, 0], data[:, 1:], DELAYS).calculate_total_memory_capacity(
        **FIT
    )


def recorded_ipc(rows: int) -> Work:
    data = recording(rows)
    return lambda: IPCEvaluator(data[:, 0], data[:, 1:], 5, 3).calculate_total_capacity(**FIT)


def recorded_narma(rows: int) -> Work:
    data = recording(rows)
    return lambda: NarmaEvaluator(data[:, 0], data[:, 1:], order=2).run_evaluation(**FIT)


recorded_alone = recorded_narma
