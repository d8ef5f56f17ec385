"""`score`, and the `recorded` reservoir."""

import csv
import html
import json

import numpy as np
import pytest
from oracles import correlations, delayed, nmse, predict
from pytest import approx

NANOWIRE = ["--input", "8_V[V]", "--states", "*_V[V]", "--exclude", "8_V[V],17_V[V]"]


@pytest.fixture
def score(ohmpond):
    """Scores an input and its channels x0, x1, ..."""

    def call(u, states, *arguments, **options):
        file = ohmpond.write_columns("chip.csv", u=u, **{f"x{k}": x for k, x in enumerate(states.T)})
        done = ohmpond("score", file, "--input", "u", "--states", "*", "--json", *arguments, **options)
        return json.loads(done.stdout) if done.returncode == 0 else done.stderr

    return call


def test_memory_chance_and_lags(score, rng):
    u = rng.uniform(1, 3, 2000)
    states = delayed(u, [0, 1, 4]) * [1, -1, 1] + rng.normal(0, 0.1, (2000, 3))
    got = score(u, states, "task.max_delay=20", "task.washout=40", "task.train=0.5", "readout.kind=pinv")
    memory = correlations(*predict(states, delayed(u, range(1, 21)), 40, 980)) ** 2
    assert got["profiles"]["memory"]["mean"] == approx(memory, rel=1e-6)
    assert got["memory_capacity"] == approx(memory.sum())
    assert got["chance"]["memory_capacity"] == approx(20 / 979, rel=0.5)
    assert (got["chance"]["ipc"], got["chance"]["narma_nmse"]) == approx((0, 1), abs=0.03)
    assert got["wire"]["ipc"] == approx(1)
    assert [channel["lag"] for channel in got["channels"]] == [0, 1, 4]
    assert got["channels"][1]["correlation"] == approx(np.corrcoef(states[1:, 1], u[:-1])[0, 1])
    assert "x1 correlates -0.9" in got["warning"]
    assert list(got["withheld"]) == ["waveform_nmse"]


@pytest.mark.parametrize("binary", [False, True])
def test_capacity_by_degree_for_any_distribution(score, rng, binary):
    u = rng.choice([-1.0, 1.0], 20_000) if binary else rng.normal(size=20_000)
    a, b, c = delayed(u, [0, 1, 2]).T
    got = score(5 + u, np.column_stack([b, a * c, b * b, a * b * c]), "task.kind=ipc", "readout.kind=pinv")
    assert [got[f"ipc_degree_{d}"] for d in (1, 2, 3)] == approx([1, 1 if binary else 2, 1], abs=0.06)


def test_ranks_against_numpy(score, rng):
    states = 10 + rng.normal(size=(500, 3)) @ rng.normal(size=(3, 8)) + rng.normal(0, 1e-6, (500, 8))
    got = score(rng.normal(size=500), states, "task.kind=rank", "task.washout=0", "task.train=400")
    spreads = np.linalg.svd((states[:400] - states[:400].mean(axis=0)) / states[:400].std(axis=0))[1] / 20
    shares = spreads / spreads.sum()
    assert got["profiles"]["spread"]["mean"] == approx(spreads, rel=1e-6)
    assert got["effective_rank"] == approx(np.exp(-shares @ np.log(shares)))
    assert (got["kernel_rank"], got["chance"]["kernel_rank"], got["wire"]["kernel_rank"]) == (3, 8, 1)


def test_a_wave_supports_transformation_but_not_memory(score, rng):
    phase = 2 * np.pi * np.arange(1500) / 71.3 + 1
    got = score(
        2 + np.sin(phase) + rng.normal(0, 0.01, 1500), np.column_stack([np.cos(phase), np.sin(2 * phase)])
    )
    assert max(got["nmse_cosine"], got["nmse_double_frequency"]) < 0.01
    assert got["wire"]["nmse_square"] == approx(1 - 8 / np.pi**2, abs=0.02)
    assert got["memory_capacity"] is got["ipc"] is got["narma_nmse"] is None
    assert "predicts its own past" in got["withheld"]["memory_capacity"]


@pytest.mark.parametrize(
    "drive", [lambda u: np.repeat(u, 2)[:1000], lambda u: np.tile(u[:25], 40), np.zeros_like]
)
def test_held_repeated_and_constant_inputs_are_withheld(score, rng, drive):
    u = drive(rng.uniform(size=1000))
    assert "memory_capacity" in score(u, u[:, None])["withheld"]


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("task.train=5000", "task.train: chip.csv: a washout of"),
        ("task.max_dely=3", "nearest known key is task.max_delay"),
        ("task.tau=3", "task.tau"),
        ("repeats=3", "repeats"),
        ("task.kind=lorenz", "`lorenz` needs an input of its own"),
        ("--exclude=x*", "none is left"),
        ("--exclude=y", 'has no column "y"'),
    ],
)
def test_refusals(score, rng, argument, words):
    assert words in score(rng.normal(size=300), rng.normal(size=(300, 2)), argument, status=2)


def test_the_report_keeps_names_as_text_and_spares_other_reports(ohmpond, rng):
    file = ohmpond.write_columns(
        "chip.csv", **{"u": rng.normal(size=300), "<script>: [x": rng.normal(size=300)}
    )
    arguments = ["score", file, "--input", "u", "--states", "<script>: [x", "-o", "out"]
    for _ in range(2):
        assert "out/report.html" in ohmpond(*arguments).stdout
    page = (ohmpond.folder / "out/report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert page.count("<svg") == len(list((ohmpond.folder / "out/figures").iterdir())) == 5
    (ohmpond.folder / "out/scores.json").unlink()
    assert "not a recording's report" in ohmpond(*arguments, status=2).stderr


def test_a_study_learns_a_column_of_the_recording(ohmpond, study, rng):
    u, x, noise = rng.normal(size=(3, 400))
    file = ohmpond.write_columns("chip.csv", u=u, x=x, y=x + noise)
    task = {"kind": "series", "file": file, "column": "u", "target": "y", "washout": 0, "train": 300}
    reservoir = {"kind": "recorded", "file": file, "input": "u", "states": "x"}
    got = study(reservoir=reservoir, task=task, readout="pinv", sweep={"reservoir.leak_rate": [0.2, 0.5, 1]})
    assert got["best"]["reservoir.leak_rate"] == 1
    assert got["nmse"] == approx(nmse(*predict(x, x + noise, 0, 300)))


def test_a_recording_answers_only_to_its_own_input(ohmpond, rng):
    u, x = rng.normal(size=(2, 20))
    reservoir = {
        "kind": "recorded",
        "file": ohmpond.write_columns("chip.csv", u=u, x=x),
        "input": "u",
        "states": "x",
    }
    assert np.array_equal(ohmpond.simulate(reservoir, u)[:, 0], x)
    assert "row 1 of" in ohmpond("simulate", "spec.yaml", "--data", ohmpond.save("v.npy", -u), status=2).stderr
    longer = ohmpond.save("v.npy", np.append(u, 0))
    assert "row 21 of" in ohmpond("simulate", "spec.yaml", "--data", longer, status=2).stderr


def test_the_measured_nanowire_network(ohmpond, real_data):
    keys = ["task.max_delay=30", "task.washout=30", "task.train=0.8", "readout.kind=pinv", "--json"]
    got = json.loads(ohmpond("score", real_data / "nanowire_random_drive.txt", *NANOWIRE, *keys).stdout)
    assert got["memory_capacity"] == approx(2.3176, abs=5e-5)
    assert "12_V[V]" in got["warning"]
    assert "predicts its own past" in ohmpond("score", real_data / "nanowire_wave_drive.txt", *NANOWIRE).stdout


def test_awkward_names_stay_text(ohmpond, rng):
    names, u = ["<script>u</script>", "a \"&' <b>", "two\nlines", "=a*/\\??/"], rng.uniform(-1, 1, 400)
    with (ohmpond.folder / "r.csv").open("w", newline="") as file:
        csv.writer(file).writerows([names, *np.c_[u, np.roll(u, 1), u**2, np.roll(u, 2)].tolist()])
    done = ohmpond("score", "r.csv", "--input", 1, "--states", "2,3,4", "-o", "out", "--json")
    assert [channel["name"] for channel in json.loads(done.stdout)["channels"]] == names[1:]
    page = (ohmpond.folder / "out" / "report.html").read_text()
    assert names[0] not in page
    assert names[1] not in page
    assert all(name in html.unescape(page) for name in [*names[:2], names[3]])


def test_an_automatic_ridge_ignores_offsets(score, rng):
    u = rng.uniform(-1, 1, 600)
    states = delayed(u, [1, 2, 3]) + rng.normal(0, 0.05, (600, 3))
    plain, raised = (score(u, states + offset, "task.kind=memory_capacity") for offset in (0, 1e4))
    assert raised["memory_capacity"] == approx(plain["memory_capacity"], rel=1e-6)
