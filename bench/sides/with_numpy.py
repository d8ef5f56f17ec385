from functools import partial

import numpy as np

from . import Work, numbers


def read(rows: int) -> Work:
    write(rows)()
    return partial(np.loadtxt, "table.csv", delimiter=",")


def write(rows: int) -> Work:
    return partial(np.savetxt, "table.csv", numbers(rows), fmt="%.17g", delimiter=",")
