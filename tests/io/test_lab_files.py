"""Folders of files, ranges of lines, and formats that must be converted first."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from fitting import FIXED, fit

DRIVE = np.random.default_rng(0).uniform(-1, 1, 150)
WIRE = "reservoir: {kind: nvar, delays: 1, degree: 1}"
MEMORY = ["--input", "u", "--states", "x", "task.kind=memory_capacity", "task.max_delay=4", "--json"]


def read_back(ohmpond, data, *options):
    done = ohmpond("simulate", ohmpond.write("wire.yaml", WIRE), "--data", data, "--json", *options)
    return np.ravel(json.loads(done.stdout)["data"]).tolist()


def write_samples(ohmpond, delays):
    """A file for each sample of the drive, with settings at the top, and a row for each delayed copy."""
    (ohmpond.folder / "run").mkdir()
    for i, u in enumerate(DRIVE):
        rows = "".join(f"{k / 10},{u},{DRIVE[i - delay]}\n" for k, delay in enumerate(delays))
        ohmpond.write(f"run/s{i}.csv", f"Gain,2\nRange,10\nSample,{i}\n\ntime,u,x\n{rows}")


@pytest.mark.parametrize("path", ["run", "run/", "run/s*.csv", "run/*:5"])
def test_files_are_stacked_in_natural_order(ohmpond, path):
    write_samples(ohmpond, [1])
    assert read_back(ohmpond, path, "--input", "u") == DRIVE.tolist()
    assert json.loads(ohmpond("score", path, *MEMORY).stdout)["memory_capacity"] == pytest.approx(1, abs=0.3)


def test_the_rows_of_a_sample_s_file_are_its_channels(ohmpond):
    write_samples(ohmpond, [1, 2, 3])
    got = json.loads(ohmpond("score", "run", *MEMORY).stdout)
    assert [(channel["name"], channel["lag"]) for channel in got["channels"]] == [
        ("x@1", 1),
        ("x@2", 2),
        ("x@3", 3),
    ]
    assert got["rows"] == 150
    assert got["memory_capacity"] == pytest.approx(3, abs=0.2)
    ohmpond.write("run/s7.csv", "time,u,x\n0,0.5,0.25\n")
    assert "run/s7.csv: has 1 rows, but run/s0.csv has 3" in ohmpond("score", "run", *MEMORY, status=2).stderr


def test_each_file_may_be_a_series_of_its_own(ohmpond):
    (ohmpond.folder / "run").mkdir()
    for i in range(3):
        ohmpond.write_columns(f"run/{i}.csv", time=np.arange(50), y=DRIVE[50 * i : 50 * i + 50])
    assert "run/1.csv:2: column time: 0 comes twice" in ohmpond("fit", "run", status=2).stderr
    assert fit(ohmpond, "run", *FIXED, "--group", "file")["sequences"] == 3
    assert read_back(ohmpond, "run") == DRIVE.tolist()


def test_a_bad_file_among_many_is_named(ohmpond):
    write_samples(ohmpond, [1])
    ohmpond.write("run/s12.csv", "time,u,x\n0,0.5,0.2x\n")
    assert 'run/s12.csv:2: column x: "0.2x"' in ohmpond("score", "run", *MEMORY, status=2).stderr
    ohmpond.write("run/s12.csv", "time,x,u\n0,0.5,0.2\n")
    assert "run/s12.csv: its columns differ" in ohmpond("score", "run", *MEMORY, status=2).stderr


@pytest.mark.parametrize(
    "reading",
    [
        ["--data", "run"],
        ["--data", "run/*.csv"],
        ["--data", "run/s1.csv:5-6"],
        ["reservoir.weights=run/s1.csv:5"],
    ],
)
def test_no_file_that_is_read_is_overwritten(ohmpond, reading):
    write_samples(ohmpond, [1])
    done = ohmpond("simulate", ohmpond.write("s.yaml", ""), *reading, "-o", "run/s1.csv", status=2)
    assert "also an input" in done.stderr


def test_a_spec_may_give_a_file_s_lines(ohmpond):
    ohmpond.write("w.txt", "Recurrent\n0.5 0.25\n0.0 0.5\nInput\n1.5\n2.5\n")
    keys = "{weights: 'w.txt:2-3', input_weights: 'w.txt:5-6', activation: linear, bias_scaling: 0}"
    spec = ohmpond.write("s.yaml", f"reservoir: {keys}")
    done = ohmpond("simulate", spec, "--data", ohmpond.write("u.csv", "1\n0\n"), "--json")
    assert json.loads(done.stdout)["data"] == [[1.5, 2.5], [0.5 * 1.5 + 0.25 * 2.5, 0.5 * 2.5]]


def save_gzip(path):
    path.write_bytes(gzip.compress("\n".join(map(str, DRIVE.tolist())).encode()))


def save_hdf5(path):
    with pytest.importorskip("h5py").File(path, "w") as file:
        file["NAME"] = DRIVE


def save_matlab_7_3(path):
    with pytest.importorskip("h5py").File(path, "w", userblock_size=512) as file:
        file["NAME"] = DRIVE[None]
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def frame(engine):
    pytest.importorskip(engine)
    return pytest.importorskip("pandas").DataFrame({"u": DRIVE})


FORMATS = {
    "run.csv.gz": ("gzip", save_gzip),
    "run.mat": ("MATLAB", lambda path: scipy.io.savemat(path, {"NAME": DRIVE})),
    "run.npz": ("NumPy", lambda path: np.savez(path, NAME=DRIVE)),
    "run.h5": ("HDF5", save_hdf5),
    "new.mat": ("MATLAB 7.3", save_matlab_7_3),
    "run.xlsx": ("Excel", lambda path: frame("openpyxl").to_excel(path, index=False)),
    "run.parquet": ("Parquet", lambda path: frame("pyarrow").to_parquet(path)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_binary_format_is_named_with_a_conversion_that_works(ohmpond, name):
    kind, save = FORMATS[name]
    save(ohmpond.folder / name)
    cause, command = ohmpond("fit", name, status=2).stderr.split("convert it with: ")
    assert kind in cause
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(command.replace("FILE", name), shell=True, cwd=ohmpond.folder, env=env, check=True)
    (converted,) = ohmpond.folder.glob("data.*")
    assert read_back(ohmpond, converted.name) == pytest.approx(DRIVE, rel=1e-14)


EXPORTS = {
    "two blocks of settings": (
        "Writer\t2\nDate\t2024/03/05\n***End***\t\n\t\nChannels\t2\t\t\nUnit\tV\tV\t\n***End***\t\t\t\n"
        "X_Value\tu\tx\tComment\n",
        "{t}\t{u}\t{u}",
    ),
    "no times": ("Samples\t12\t12\t\n***End***\t\t\t\nX_Value\tu\tx\tComment\n", "\t{u}\t{u}"),
    "units beside settings": ("X,u,x,Start,Increment,\nSequence,Volt,Volt,-6e-02,1e-03,\n", "{i},{u},{u},"),
    "tagged rows": (
        "Title, Run\nTest, Name, Hold, Delay\nTest, Value, 0, 0.02\nSize1, 12, 12\nSize2, 1, 1\nName, u, x\n",
        "Value, {u}, {u}",
    ),
    "settings of two cells": ("Model,M5\nCoupling,DC\nPoints,12\nTIME,u\n", "{t},{u}"),
}


def export(name):
    top, pattern = EXPORTS[name]
    return top, [pattern.format(i=i, t=i / 1000, u=u) for i, u in enumerate(DRIVE[:12])]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_read_whole(ohmpond, name):
    top, rows = export(name)
    data = ohmpond.write("run.txt", top + "\n".join(rows))
    assert read_back(ohmpond, data) == np.repeat(DRIVE[:12], EXPORTS[name][1].count("{u}")).tolist()


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("row", [0, 1, 11])
def test_a_damaged_row_of_an_export_is_an_error_with_its_line(ohmpond, name, row):
    top, rows = export(name)
    whole, value = rows[row], str(DRIVE[row])
    for damaged in [whole.replace(value, "OVER"), whole[: whole.rindex(value) - 1].rstrip(","), "read error"]:
        data = ohmpond.write("run.txt", top + "\n".join([*rows[:row], damaged, *rows[row + 1 :]]))
        done = ohmpond("simulate", ohmpond.write("wire.yaml", WIRE), "--data", data, status=2)
        assert f"run.txt:{top.count(chr(10)) + row + 1}:" in done.stderr, damaged
