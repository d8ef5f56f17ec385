"""Every statistic, recomputed from trials.csv with NumPy and SciPy."""

import csv
import itertools
from collections import defaultdict

import numpy as np
import pytest
from scipy import stats

UNITS, RADIUS, NOISE = "reservoir.units", "reservoir.spectral_radius", "reservoir.weight_noise.sigma"
NARMA = {"kind": "narma", "washout": 20, "train": 200, "test": 100}
MEMORY = {"kind": "memory_capacity", "max_delay": 20, "washout": 30, "train": 200, "test": 200}
STUDY = {
    "repeats": 7,
    "reservoir": {"kind": "esn", "input_scaling": 0.2, "connectivity": 0.4},
    "task": NARMA,
    "cases": {"random": {}, "cycle": {"reservoir.topology": "cycle"}, "leaky": {"reservoir.leak_rate": 0.3}},
    "sweep": {UNITS: [10, 25], RADIUS: [0.3, 0.9], NOISE: [0, 0.1]},
}
KEYS = ["case", UNITS, RADIUS, NOISE]


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


def table(ohmpond, name):
    with open(ohmpond.folder / "out" / f"{name}.csv", newline="") as file:
        return list(csv.DictReader(file))


def numbers(row, *columns):
    return [float(row[column]) for column in columns]


def cell_of(row):
    return tuple(row[key] for key in KEYS)


def run(ohmpond, analysis, metric="nmse", **changes):
    """Returns the JSON summary, and each cell's values by repeat."""
    summary = ohmpond.run(STUDY | changes | {"analysis": analysis}, "-o", "out")
    samples = defaultdict(list)
    for row in table(ohmpond, "trials"):
        samples[cell_of(row)].append(float(row[metric]))
    return summary, {cell: np.minimum(values, analysis.get("cap", np.inf)) for cell, values in samples.items()}


def interval(values, level=0.95):
    return stats.ttest_1samp(values, 0).confidence_interval(level)


def test_means_intervals_and_the_best_cell(ohmpond):
    summary, samples = run(ohmpond, {"confidence": 0.99, "cap": 0.8})
    assert max(float(row["nmse"]) for row in table(ohmpond, "trials")) > 0.8
    for row in table(ohmpond, "summary"):
        x = samples[cell_of(row)]
        assert numbers(row, "nmse_mean", "nmse_median", "nmse_n", "failed") == close(
            [x.mean(), np.median(x), 7, 0]
        )
        if np.ptp(x) > 0:
            assert numbers(row, "nmse_low", "nmse_high", "nmse_sd") == close(
                [*np.clip(interval(x, 0.99), 0, 0.8), x.std(ddof=1)]
            )
    best = min(samples, key=lambda cell: samples[cell].mean())
    assert summary["nmse"] == close(samples[best].mean())
    assert tuple(map(str, cell_of(summary["best"]))) == best
    assert (len(summary["cells"]), summary["succeeded"], summary["failed"]) == (24, 168, 0)


@pytest.mark.parametrize(
    ("task", "metric", "least"), [(NARMA, "nmse", 0), (MEMORY, "memory_capacity_net", -np.inf)]
)
def test_an_interval_ends_at_zero_only_if_the_metric_does(ohmpond, task, metric, least):
    _, samples = run(ohmpond, {"confidence": 0.9999, "sum": {"over": UNITS}}, metric, task=task, repeats=2)
    assert np.min(list(samples.values())) > 0
    cells = {cell_of(row): numbers(row, f"{metric}_low", f"{metric}_high") for row in table(ohmpond, "summary")}
    checks = [(found, samples[cell]) for cell, found in cells.items()]
    for row in table(ohmpond, "sums"):
        totals = sum(samples[cell_of(row | {UNITS: units})] for units in ("10", "25"))
        checks.append((numbers(row, "sum_low", "sum_high"), totals))
    for found, x in checks:
        low, high = interval(x, 0.9999)
        assert low < 0
        assert found == pytest.approx([max(low, least), high], rel=1e-7, abs=0)


@pytest.mark.parametrize("test", ["student", "welch", "paired"])
def test_t_tests(ohmpond, test):
    summary, samples = run(ohmpond, {"compare": {"between": "case", "test": test}})
    rows = table(ohmpond, "comparisons")
    assert len(rows) == 3 * 8
    for row in rows:
        a, b = (samples[cell_of(row | {"case": row[side]})] for side in ("first", "second"))
        paired = test == "paired"
        result = stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=test == "student")
        spread = (a - b).std(ddof=1) if paired else np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
        assert numbers(row, "t", "df", "p", "low", "high", "effect") == close(
            [result.statistic, result.df, result.pvalue, *result.confidence_interval(), (a - b).mean() / spread]
        )
        assert row["stars"] == "*" * sum(result.pvalue < level for level in (0.05, 0.01, 0.001))
    raw, holm = np.array(sorted(numbers(row, "p", "p_holm") for row in rows)).T
    assert holm == close(np.minimum(1, np.maximum.accumulate(raw * np.arange(len(raw), 0, -1))))
    assert [row["p"] for row in summary["analysis"]["comparisons"]] == [float(row["p"]) for row in rows]


def test_tests_against_a_reference(ohmpond):
    run(ohmpond, {"compare": {"between": "case", "reference": "cycle"}})
    pairs = {(row["first"], row["second"]) for row in table(ohmpond, "comparisons")}
    assert pairs == {("random", "cycle"), ("leaky", "cycle")}


@pytest.mark.parametrize("by", [[], [RADIUS], ["case", NOISE]])
def test_anova_even_far_into_the_tail(ohmpond, by):
    _, samples = run(
        ohmpond, {"metric": "memory_capacity", "anova": {"by": by or None}}, "memory_capacity", task=MEMORY
    )
    rows = table(ohmpond, "anova")
    for row in rows:
        groups = [x for cell, x in samples.items() if all(cell[KEYS.index(key)] == row[key] for key in by)]
        within = sum(x.var() * x.size for x in groups) / (np.var(groups) * np.size(groups))
        assert numbers(row, "f", "p", "eta_squared") == close([*stats.f_oneway(*groups), 1 - within])
    assert min(float(row["p"]) for row in rows) < 1e-10


@pytest.mark.parametrize(("task", "metric", "sign"), [(NARMA, "nmse", -1), (MEMORY, "memory_capacity", 1)])
def test_ratios_and_sums(ohmpond, task, metric, sign):
    analysis = {"metric": metric, "ratio": {"key": NOISE, "reference": 0.0}, "sum": {"over": [UNITS, RADIUS]}}
    _, samples = run(ohmpond, analysis, metric, task=task)

    def log_ratio(cell):
        """Linearised about the means, by repeat."""
        x, reference = samples[cell], samples[(*cell[:3], "0")]
        return sign * (np.log(x.mean() / reference.mean()) + x / x.mean() - reference / reference.mean())

    def total(term, case):
        return sum(term((case, *rest, "0.1")) for rest in itertools.product(["10", "25"], ["0.3", "0.9"]))

    def noisy(name):
        rows = [row for row in table(ohmpond, name) if row[NOISE] == "0.1"]
        assert rows
        return rows

    for row in noisy("ratios"):
        y = log_ratio(cell_of(row))
        assert numbers(row, "ratio", "ratio_low", "ratio_high") == close(np.exp([y.mean(), *interval(y)]))
    for name, term in [("sum", samples.get), ("log_ratio_sum", log_ratio)]:
        for row in noisy("sums"):
            y = total(term, row["case"])
            assert numbers(row, name, f"{name}_low", f"{name}_high") == close([y.mean(), *interval(y)])
        for row in noisy("sum_comparisons"):
            a, b = total(term, row["first"]), total(term, row["second"])
            assert numbers(row, f"{name}_difference", f"{name}_p") == close(
                [(a - b).mean(), stats.ttest_rel(a, b).pvalue]
            )


@pytest.mark.parametrize(
    ("analysis", "words"),
    [
        ({"ratio": {"key": "reservoir.unit"}}, "did you mean `reservoir.units`"),
        ({"ratio": {"key": NOISE, "reference": 0.2}}, "`0.2` is not among the values"),
        ({"ratio": {"reference": 0}}, "needs `key`"),
        ({"sum": {"over": [UNITS, "seed"]}}, "`seed` is not swept"),
        ({"compare": {"between": "case", "reference": "cycl"}}, "did you mean `cycle`"),
    ],
)
def test_a_wrong_analysis_is_refused_before_any_trial(ohmpond, analysis, words):
    message = ohmpond(
        "run", ohmpond.write("s.yaml", STUDY | {"analysis": analysis}), "-o", "out", status=2
    ).stderr
    assert words in message
    assert "s.yaml:" in message
    assert not (ohmpond.folder / "out").exists()


def test_too_many_pairs_of_sums_are_refused(ohmpond):
    spec = STUDY | {"cases": {f"c{i}": {} for i in range(800)}, "analysis": {"sum": {"over": UNITS}}}
    assert "makes 1278400 tests" in ohmpond("run", ohmpond.write("s.yaml", spec), status=2).stderr


def test_a_misspelt_metric_loses_no_trials(ohmpond):
    spec = ohmpond.write("s.yaml", STUDY | {"analysis": {"metric": "nmsee"}})
    assert "did you mean `nmse`" in ohmpond("run", spec, "-o", "out", status=2).stderr
    assert ohmpond.run(STUDY, "-o", "out")["succeeded"] == 168
