from functools import partial

import pandas

from . import Work, numbers


def read(rows: int) -> Work:
    write(rows)()
    return partial(pandas.read_csv, "table.csv", float_precision="round_trip")


def read_roughly(rows: int) -> Work:
    """Its default reader does not give back every double exactly, which is quicker."""
    write(rows)()
    return partial(pandas.read_csv, "table.csv")


def write(rows: int) -> Work:
    return partial(pandas.DataFrame(numbers(rows)).to_csv, "table.csv", index=False)
