"""Opens reports in headless Chromium and measures what it laid out."""

import html
import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest

UNITS, RADIUS, SCALING = "reservoir.units", "reservoir.spectral_radius", "reservoir.input_scaling"
NOISE, LEAK = "reservoir.weight_noise.sigma", "reservoir.leak_rate"
MEMORY = {"kind": "memory_capacity", "max_delay": 30, "washout": 40, "train": 200, "test": 200}
BASE = {
    "repeats": 4,
    "reservoir": {"kind": "esn", "units": 20, "connectivity": 0.4, "input_scaling": 0.2},
    "task": {"kind": "narma", "washout": 20, "train": 200, "test": 100},
}
CASES = {"random": {}, "cycle": {"reservoir.topology": "cycle"}}
ODD = '<b id="x">&amp;</b> ../"é, =1'
STUDIES = {
    "single": {"repeats": 1},
    "line": {"task": MEMORY, "sweep": {SCALING: [0.001, 0.01, 0.1, 1]}},
    "maps": {
        "cases": CASES,
        "sweep": {SCALING: [0.1, 0.3, 0.5, 0.7], RADIUS: [0.1, 0.3, 0.5, 0.7, 0.9], NOISE: [0, 0.05]},
        "analysis": {"cap": 1, "ratio": {"key": NOISE}, "sum": {"over": [SCALING, RADIUS]}},
    },
    "tests": {
        "cases": CASES | {"weak": {RADIUS: 0.1}},
        "sweep": {UNITS: [10, 20, 40], LEAK: [0.5, 1]},
        "analysis": {"compare": {"between": "case"}, "anova": {"by": LEAK}},
    },
    "searched": {
        "reservoir": {"kind": "circuit", "units": 15, "substeps": 1},
        "search": {"budget": 40, "reservoir.drive.gain": {"from": 0.1, "to": 10, "scale": "log"}},
    },
    "odd": {
        "title": ODD,
        "cases": {ODD: {}, "=" + "long " * 30: {"task": MEMORY}},
        "analysis": {"compare": {"between": "case"}},
    },
    "wide": {
        "repeats": 1,
        "sweep": {
            RADIUS: {"from": 0.1, "to": 0.9, "step": 0.01},
            LEAK: [0.4, 0.6, 0.8, 1],
            "seed": list(range(1, 3)),
            UNITS: [8, 9, 10, 11],
            SCALING: [0.1, 1],
        },
    },
}

# Appended to a copy of the report. It replaces the page with its measurements.
PROBE = """<script>addEventListener("load", () => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect(), faults = [];
  const upright = text => Math.abs(text.getScreenCTM().a * text.getScreenCTM().b) < 1e-6;
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  for (const svg of all("svg")) {
    const frame = box(svg), texts = all("text", svg).filter(text => text.textContent.trim());
    if (frame.width < 280 || frame.height < 140) faults.push("a figure is too small");
    texts.forEach((text, i) => {
      const a = box(text);
      if (shared(a, frame, "left", "right") < a.width - 1 || shared(a, frame, "top", "bottom") < a.height - 1)
        faults.push("clipped: " + text.textContent);
      for (const other of texts.slice(0, i).filter(other => upright(other) && upright(text)))
        if (shared(a, box(other), "left", "right") > 1 && shared(a, box(other), "top", "bottom") > 2)
          faults.push("overlap: " + text.textContent + " and " + other.textContent);
    });
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  document.body.textContent = JSON.stringify({
    faults,
    title: document.querySelector("h1").textContent,
    text: document.body.innerText,
    tags: [...new Set(all("body *").map(element => element.localName))],
    links: all("a").map(link => link.getAttribute("href")),
    figures: all("svg").length,
    requests: performance.getEntriesByType("resource").map(entry => entry.name),
  });
})</script>"""


def browse(ohmpond, name, width=1280):
    ohmpond.run(BASE | STUDIES[name], "-o", "out")
    page = (ohmpond.folder / "out" / "report.html").read_text()
    assert not re.search(r"<script|\bsrc=|@import|url\(", page)
    probed = ohmpond.folder / "probed.html"
    probed.write_text(page + PROBE)
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    flags += ["--no-sandbox", f"--user-data-dir={ohmpond.folder / 'profile'}", f"--window-size={width},900"]
    done = subprocess.run(
        ["chromium", *flags, "--dump-dom", probed.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", done.stdout, re.S)[1]))


@pytest.mark.parametrize(
    ("name", "width", "figure", "words"),
    [
        ("single", 1280, "prediction", "Predicted against true"),
        ("line", 1280, "memory_capacity_net-by-input_scaling.svg", "by delay"),
        ("maps", 1280, "nmse-ratio-map-cycle-sigma-0.05.svg", "Differences in summed ln ratio"),
        ("tests", 1280, "nmse-by-units-leak_rate-0.5.svg", "random vs cycle"),
        ("tests", 500, "nmse-trials-units-40-leak_rate-1.svg", "ANOVA"),
        ("searched", 1280, "controls.svg", "Progress of the search"),
        ("wide", 1280, "nmse-map-", "Only 12 of 16 panels are drawn"),
    ],
)
def test_a_report_lays_out_cleanly(ohmpond, name, width, figure, words):
    page = browse(ohmpond, name, width)
    out = ohmpond.folder / "out"
    files = os.listdir(out / "figures")
    assert page["faults"] == []
    assert page["requests"] == []
    assert words in page["text"]
    assert any(file.startswith(figure) for file in files), files
    assert page["figures"] == len(files) <= 30
    assert all((out / link).is_file() for link in page["links"])
    assert (out / "report.html").stat().st_size < 1e6
    for file in files:
        assert ElementTree.parse(out / "figures" / file).getroot().tag == "{http://www.w3.org/2000/svg}svg"


def test_the_user_s_text_stays_text(ohmpond):
    page = browse(ohmpond, "odd")
    out = ohmpond.folder / "out"
    assert page["faults"] == []
    assert page["title"] == ODD
    assert "b" not in page["tags"]
    for file in (out / "figures").iterdir():
        assert re.fullmatch(r"[a-z0-9][a-z0-9._-]{,130}\.svg", file.name)
        ElementTree.parse(file)
    assert "\n\"'=long" in (out / "trials.csv").read_text()


def test_redrawing_gives_the_same_files(ohmpond):
    def files():
        return {path: path.read_bytes() for path in (ohmpond.folder / "out").rglob("*.*")}

    ohmpond.run(BASE | STUDIES["maps"], "-o", "out")
    before = files()
    for path in before:
        if path.suffix != ".sqlite":
            path.unlink()
    text = ohmpond("report", "out").stdout
    assert files() == before
    assert len(text.splitlines()) < 50
    assert "and 75 more in summary.csv" in text
