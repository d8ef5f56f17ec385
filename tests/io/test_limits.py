"""Past a limit, input is refused at once. Below it, time and memory grow in proportion."""

import os
import resource
import zipfile

import numpy as np
import pytest

ONE_NODE = "reservoir: {units: 1}\n"
NO_TUNING = "reservoir={kind: nvar}"


@pytest.fixture
def capped(ohmpond):
    """Runs the command in 1 GB and a few seconds of processor time, which other work does not use up."""
    if b"__asan_init" in (ohmpond.root / ohmpond.command).read_bytes():
        pytest.skip("the address sanitizer reserves more than any cap")

    def run(*arguments, seconds=1, status=2, **options):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

        env = {"OPENBLAS_NUM_THREADS": "1"}
        return ohmpond(*arguments, "--threads", 1, status=status, env=env, preexec_fn=cap, **options)

    ohmpond.write("s.yaml", ONE_NODE)
    return run


@pytest.mark.parametrize(
    ("name", "arguments", "limit"),
    [
        ("big.csv", ["simulate", "s.yaml", "--data", "big.csv"], 32768),
        ("big.npy", ["fit", "big.npy"], 32768),
        ("big.npz", ["forecast", "big.npz", "--steps", 1], 32768),
        ("big.yaml", ["run", "big.yaml"], 16),
    ],
)
def test_a_file_over_its_limit_is_not_read(ohmpond, capped, name, arguments, limit):
    os.truncate(ohmpond.folder / ohmpond.write(name, ""), (limit << 20) + 1)
    assert f"{name}: this is over the limit of {limit} MiB" in capped(*arguments).stderr
    (ohmpond.folder / name).unlink()


def test_an_endless_stream_is_given_up(capped):
    assert "over the limit of 16 MiB" in capped("run", "/dev/zero").stderr
    assert "/dev/zero: this does not fit in memory" in capped("fit", "/dev/zero", seconds=5).stderr


@pytest.mark.parametrize("shape", [(2**61, 8), (2**32, 2**32), (10**30,), (10**12, 1)])
def test_an_array_cannot_claim_more_than_it_holds(ohmpond, capped, shape):
    with (ohmpond.folder / "a.npy").open("wb") as file:
        np.lib.format.write_array_header_2_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    assert "a.npy: the file is truncated" in capped("fit", "a.npy").stderr


@pytest.mark.parametrize(("members", "size", "dtype"), [(1, 12e6, "f8"), (12, 1e6, "f8"), (1, 12e6, "u1")])
def test_a_model_cannot_unpack_to_far_more_than_its_size(ohmpond, capped, members, size, dtype):
    np.savez_compressed(ohmpond.folder / "m.npz", *[np.zeros(int(size), dtype)] * members)
    assert "would unpack to over 100 times" in capped("forecast", "m.npz", "--steps", 1).stderr


def test_a_model_may_be_repacked_as_zip64(ohmpond):
    ohmpond("fit", ohmpond.save("u.npy", np.sin(np.arange(300) / 5)), NO_TUNING, "-o", "m.npz")
    with (
        zipfile.ZipFile(ohmpond.folder / "m.npz") as old,
        zipfile.ZipFile(ohmpond.folder / "z.npz", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w", force_zip64=True) as member:
                member.write(old.read(name))
    assert ohmpond("predict", "z.npz", "u.npy").stdout == ohmpond("predict", "m.npz", "u.npy").stdout


def test_a_model_keeps_long_names(ohmpond):
    parts = f"reservoir={{kind: composite, parts: {{{'p' * 600}: {{units: 3}}}}}}"
    ohmpond("fit", ohmpond.save("u.npy", np.sin(np.arange(300) / 5)), parts, "-o", "m.npz")
    assert len(ohmpond("predict", "m.npz", "u.npy").stdout.split()) == 301


SPECS = {
    "at most 16 MiB of text": f"a: &a {'x' * 10**6}\nb: &b [{'*a,' * 900}]\nsweep: {{title: [{'*b,' * 900}]}}",
    "at most 250000 values": f"a: &a [{'1,' * 1000}]\nb: [{'*a,' * 1000}]",
    "250000 values": "a:\n" + "- 1\n" * 10**6,
    "nested more than 32": f"a: &a {'[' * 20}{']' * 20}\nb: {'[' * 20}*a{']' * 20}",
    "more than 2000 keys": "".join(f"cases.c{i}.seed: 1\n" for i in range(2001)),
    "at most 2000 anchors": "a: [" + "".join(f"&a{i} 1," for i in range(2001)) + "]",
    "a key has at most 1024 bytes": f"? {'k' * 1025}\n: 1",
}


@pytest.mark.parametrize("words", SPECS)
def test_a_spec_past_a_limit(ohmpond, capped, words):
    assert words in capped("run", ohmpond.write("s.yaml", SPECS[words])).stderr


def test_overrides_past_a_limit(capped):
    assert "at most 2000 overrides" in capped("run", "s.yaml", *(f"k{i}=1" for i in range(2001))).stderr
    assert "nested more than 32" in capped("run", "s.yaml", "a." * 20 + "b=" + "[" * 20 + "]" * 20).stderr


def test_many_dotted_keys_take_memory_in_proportion(ohmpond, capped):
    ohmpond.write("s.yaml", "".join(f"b{block}.k{key}: 1\n" for block in range(62) for key in range(2000)))
    assert "unknown key b0" in capped("run", "s.yaml", seconds=10).stderr


def write_wide(ohmpond, cell, columns, rows):
    header = "u," + ",".join(f"c{i}" for i in range(columns))
    return ohmpond.write(
        "t.csv", "\n".join([header, *(f"{np.sin(i)}" + f",{cell}" * columns for i in range(rows))])
    )


@pytest.mark.parametrize("cell", ["word", "", "1.5", '"a, b"'])
def test_a_very_wide_table_takes_time_in_proportion(ohmpond, capped, cell):
    done = capped("fit", write_wide(ohmpond, cell, 100_000, 3), "--input", "*u*", seconds=10)
    assert "too little to learn from" in done.stderr


@pytest.mark.parametrize("cell", ["1.5", "nan"])
def test_every_column_of_a_very_wide_table_can_be_picked(ohmpond, capped, cell):
    table = write_wide(ohmpond, cell, 100_000, 3)
    done = capped("fit", table, "--input", "u", "--target", "c*", seconds=10)
    assert "too little to learn from" in done.stderr


def test_a_very_long_name_does_not_crowd_out_the_cause(ohmpond, capped):
    ohmpond.write("t.csv", "n" * 10**7 + "\n1\n2x\n3\n")
    assert '"2x" is not a number' in capped("fit", "t.csv", seconds=10).stderr
