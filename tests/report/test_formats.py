"""A value that is not finite is null in JSON and words in text, whichever command prints it."""

import json
import re


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def test_an_energy_that_overflows(ohmpond):
    network = {"kind": "grid", "rows": 2, "columns": 2}
    reservoir = {"kind": "circuit", "network": network, "device": "resistor", "drive": {"gain": 1e200}}
    spec = ohmpond.write("spec.yaml", {"reservoir": reservoir, "source": {"kind": "constant", "steps": 3}})
    summary = strict_json(ohmpond("simulate", spec, "-o", "x.npy", "--json").stdout)
    assert (summary["steps"], summary["energy"]) == (3, None)
    assert re.search(
        r"^Energy per sample \(J\) +off scale$", ohmpond("simulate", spec, "-o", "x.npy").stdout, re.MULTILINE
    )


def test_the_median_of_a_cell_that_failed(ohmpond):
    spec = {
        "reservoir": {"units": 10, "activation": "linear"},
        "task": {"kind": "narma", "washout": 10, "train": 500, "test": 50},
        "repeats": 2,
        "sweep": {"reservoir.spectral_radius": [0.5, 30]},
    }
    text = ohmpond("run", ohmpond.write("study.yaml", spec), "-o", "out").stdout
    for shown in text, (ohmpond.folder / "out/report.html").read_text():
        assert "off scale" in shown
        assert not re.search(r"\b(inf|nan)\b", shown)
    assert strict_json(ohmpond("report", "out", "--json").stdout)["cells"][1]["nmse_median"] is None
    assert ohmpond.read_rows("out/summary.csv")[1]["nmse_median"] == "inf"
