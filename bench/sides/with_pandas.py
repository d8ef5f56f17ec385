from functools import partial

import pandas

from . import Work, numbers


def read(rows: int) -> Work:
    write(rows)()
    return partial(pandas.read_csv, "table.csv")


def write(rows: int) -> Work:
    return partial(pandas.DataFrame(numbers(rows)).to_csv, "table.csv", index=False)
