"""Model files, and models exported as C."""

import csv
import json
import resource
import subprocess
import zipfile

import numpy as np
import pytest
from fitting import FIXED, column, fit, forecast, henon, noise, predict, waves


def rewrite(ohmpond, save=np.savez, **changes):
    arrays = dict(np.load(ohmpond.folder / "m.npz")) | changes
    save(ohmpond.folder / "changed.npz", **{name: array for name, array in arrays.items() if array is not None})
    return "changed.npz"


def refusal(ohmpond, model):
    return ohmpond("forecast", model, "--steps", 1, status=2).stderr


def exported(ohmpond, series):
    """The outputs of the model as a C program."""
    ohmpond("export", "c", "m.npz", "-o", "m.c")
    flags = ["-std=c99", "-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "-DOHMPOND_MAIN"]
    subprocess.run(["cc", *flags, "m.c", "-lm"], cwd=ohmpond.folder, check=True)
    rows = "".join(f"{a},{b}\n" for a, b in series)
    done = subprocess.run([ohmpond.folder / "a.out"], input=rows, capture_output=True, text=True, check=True)
    return np.loadtxt(done.stdout.splitlines(), delimiter=",")


def test_numpy_opens_it_and_may_compress_it(ohmpond):
    summary = fit(ohmpond, waves(200), *FIXED)
    arrays = dict(np.load(ohmpond.folder / "m.npz", allow_pickle=False))
    assert arrays["readout.weights"].shape == (32, 1)
    assert b"units: 30" in arrays["spec"].item()
    assert json.loads(arrays["about"].item())["summary"] == summary
    assert forecast(ohmpond, 5, model=rewrite(ohmpond, np.savez_compressed)) == forecast(ohmpond, 5)


def test_it_needs_none_of_the_files_that_made_it(ohmpond):
    edges = ohmpond.write("chip.csv", "from,to,r_initial\n0,1,3\n1,2,5\n2,3,7\n0,2,4\n1,3,6\n")
    device = {"kind": "threshold", "r_min": 1, "r_max": 10}
    circuit = {
        "kind": "circuit",
        "network": {"kind": "edges", "file": edges},
        "inputs": 0,
        "grounds": 3,
        "device": device,
    }
    fit(ohmpond, waves(100), f"reservoir={json.dumps(circuit)}", "readout.ridge=1e-3")
    before = predict(ohmpond, waves(50))
    assert "contents of chip.csv are missing" in refusal(
        ohmpond, rewrite(ohmpond, **{"table.reservoir.network.file": None})
    )
    (ohmpond.folder / edges).unlink()
    np.testing.assert_array_equal(predict(ohmpond, waves(50)), before)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"format_version": np.array(3)}, "newer"),
        ({"format_version": None}, "not an Ohmpond model"),
        ({"readout.weights": None}, "readout.weights is missing"),
        ({"readout.weights": np.zeros((5, 1))}, "wrong length"),
        ({"readout.weights": np.full((32, 1), np.nan)}, "not finite"),
        ({"deviation": np.zeros(2)}, "not positive"),
        ({"target_ranges": -np.ones(1)}, "range is not positive"),
        ({"margins": -np.ones((3, 1))}, "margin is negative"),
        ({"about": np.array(b'{"summary": {}}')}, "does not name each input"),
        ({"spec": np.array(b"{reservoir: {units: 30}, readout: rls, lags: 100000}")}, "wrong length"),
        ({"target_sources": np.array([9])}, "out of range"),
        ({"about": np.array(b"[")}, "summary is missing"),
        ({"spec": np.array(b"reservoir: {units: 30, colour: red}")}, "unknown key"),
        ({"padding": np.zeros(12_000_000)}, "would unpack"),
    ],
)
def test_changed_files_are_refused(ohmpond, changes, words):
    fit(ohmpond, waves(100), *FIXED)
    save = np.savez if "padding" not in changes else np.savez_compressed
    assert words in refusal(ohmpond, rewrite(ohmpond, save, **changes))


def test_truncated_and_corrupted_files_are_refused(ohmpond):
    fit(ohmpond, waves(100), *FIXED)
    whole, broken = (ohmpond.folder / "m.npz").read_bytes(), ohmpond.folder / "broken.npz"
    for size in [0, 3, len(whole) // 2, len(whole) - 1]:
        broken.write_bytes(whole[:size])
        assert ("truncated" if size else "not a .npz") in refusal(ohmpond, "broken.npz")
    for member in zipfile.ZipFile(ohmpond.folder / "m.npz").infolist():
        at = member.header_offset + 30 + len(member.filename) + member.file_size - 1
        broken.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert f"broken.npz: the file is damaged: {member.filename}" in refusal(ohmpond, "broken.npz")


def test_a_failed_write_leaves_the_previous_file(ohmpond):
    fit(ohmpond, waves(100), *FIXED)
    before = {path.name: path.read_bytes() for path in ohmpond.folder.iterdir()}
    ohmpond(
        "fit",
        "train.npy",
        *FIXED,
        "seed=2",
        "-o",
        "m.npz",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert {path.name: path.read_bytes() for path in ohmpond.folder.iterdir()} == before


@pytest.mark.parametrize(
    "keys",
    [
        ["reservoir.units=60"],
        [
            "reservoir={units: 300, leak_rate: 0.3, readout_fraction: 0.5, initial_state: random}",
            "readout.ridge=1e-12",
        ],
        [
            "reservoir={units: 20, connectivity: 1, activation: sigmoid}",
            "readout={kind: pinv, include_input: false}",
        ],
        ["reservoir={units: 20, topology: cycle, activation: linear}", "readout.ridge=1e-6", "lags=3"],
        [*FIXED, "feedback={scaling: 0.1, noise: 0.01}", "reservoir.state_noise={sigma: 0.01, during: train}"],
    ],
)
def test_exported_c_matches(ohmpond, keys):
    series = np.c_[henon(500), waves(500)]
    fit(ohmpond, series, *keys, "warm_up=0")
    np.testing.assert_allclose(exported(ohmpond, series), predict(ohmpond, series), rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    "names",
    [
        ["*/ #error", "*"],
        ["a??/", "b\\"],
        ["two\nlines", 'say "a, b"'],
        ["<b>&amp;", "=SUM(A:A)"],
        ["a*", "ab"],
    ],
)
def test_awkward_names_stay_text(ohmpond, names):
    series = np.c_[henon(100), waves(100)]
    for name, order in [("d.csv", 1), ("swapped.csv", -1)]:
        with (ohmpond.folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(row[::order] for row in [names, *series.tolist()])
    assert fit(ohmpond, "d.csv", *FIXED)["inputs"] == names
    expected = predict(ohmpond, series)
    np.testing.assert_allclose(exported(ohmpond, series), expected, rtol=0, atol=1e-12)
    ohmpond("predict", "m.npz", "swapped.csv", "-o", "p.csv")
    headings = ["'" * name.startswith("=") + name for name in names]  # a spreadsheet's mark for text
    assert [column(ohmpond.read_rows("p.csv"), name).tolist() for name in headings] == expected.T.tolist()
    assert list(forecast(ohmpond, 1)[0]) == [name + end for end in ["", "_low", "_high"] for name in headings]


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("reservoir=nvar", "only an esn"),
        ("reservoir.state_noise.sigma=0.1", "reservoir.state_noise.sigma"),
        ("reservoir.input_delay.taps=2", "reservoir.input_delay.taps"),
        ("reservoir.sensing.bits=8", "reservoir.sensing.bits"),
    ],
)
def test_export_refuses_what_it_cannot_reproduce(ohmpond, key, words):
    fit(ohmpond, noise(100), key, "tune=false")
    assert words in ohmpond("export", "c", "m.npz", "-o", "m.c", status=2).stderr
    assert not (ohmpond.folder / "m.c").exists()
