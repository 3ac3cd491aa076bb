"""The tuning and scoring examples, at a tiny size."""

import importlib
from pathlib import Path

import pandas as pd
import pytest

from ioh_lambda import Study, algorithm

EXAMPLES = Path(__file__).parents[2] / "examples" / "auto"
TINY = """
algorithms = ["auto", "rls", "ea"]
runs = 4
seed = 1
budget = 2000
problems = [{ spec = "onemax:n=20", label = "OneMax" }, { spec = "jump:n=10,k=2", label = "Jump" }]
"""


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return importlib.import_module


@pytest.fixture
def tiny(tmp_path):
    (file := tmp_path / "tiny.toml").write_text(TINY)
    return str(file)


def runs_of(cells):
    """An evaluation count of 1000 stands for an unsolved run."""
    return pd.DataFrame(
        {"problem": problem, "algorithm": name, "run": run, "evaluations": e, "solved": e < 1000}
        for (problem, name), counts in cells.items()
        for run, e in enumerate(counts, 1)
    )


def test_families_weigh_equally_and_erts_are_capped(example):
    cells = {
        ("A small", "auto"): [1, 3],
        ("A large", "auto"): [8, 8],
        ("B", "auto"): [25, 25],
        ("A small", "rival"): [1000, 1000],
        ("A large", "rival"): [1000, 250],
        ("B", "rival"): [10, 10],
    }
    table = example("score").against_best_rival(runs_of(cells))
    rival_in_a = (2000 * 1250) ** 0.5
    assert list(table.index) == ["A", "B", "All"]
    assert list(table["auto"]) == pytest.approx([4, 25, 10])
    assert list(table["its ERT"]) == pytest.approx([rival_in_a, 10, (10 * rival_in_a) ** 0.5])
    assert table.low["All"] < table.ratio["All"] < table.high["All"]


def test_resamples_keep_the_runs_on_one_instance_together(example):
    cells = {("A", "auto"): [1, 10, 100], ("A", "rival"): [3, 30, 300]}
    row = example("score").against_best_rival(runs_of(cells)).loc["A"]
    assert [row.low, row.ratio, row.high] == pytest.approx([1 / 3] * 3)


def test_the_counting_rules_reach_every_algorithm(example):
    score = example("score")
    study = Study(["auto", "multi-start"], "onemax:n=10")
    auto, multi_start = score.counted(study, score.COUNTING["aware"]).plan().algorithm_settings
    assert (auto["zero_flips"], auto["charge_copies"]) == ("resample", False)
    assert multi_start["algorithm"] == "ea:zero_flips=resample,charge_copies=false"


def test_training_and_test_share_no_size_in_a_family():
    def sizes(file):
        problems = Study.from_file(EXAMPLES / file).design.problems
        swept = Study("auto", problems, budget=1).plan()
        return set(zip(swept.problem.str.split().str[0], swept.n, strict=True))

    training, test = sizes("training.toml"), sizes("test.toml")
    assert {family for family, _ in training} == {family for family, _ in test}
    assert not training & test


def test_scoring_prints_both_countings(example, tiny, capsys):
    example("score").main([tiny, "--jobs", "1"])
    paper, aware = capsys.readouterr().out.split("Counting: ")[1:]
    assert paper.startswith("paper")
    assert aware.startswith("aware")
    assert [part.count("\nAll ") for part in (paper, aware)] == [1, 1]


def test_the_suite_ranking_puts_the_faster_first(example):
    results = Study(["ea:rate=0.5", "auto"], "onemax:n=30", runs=3, seed=1, budget=500).run(jobs=1)
    ranking = example("score").pbo_ranking(results)
    assert list(ranking.algorithm) == ["auto", "ea:rate=0.5"]
    assert list(ranking.mean_rank_by_ert) == [1, 2]


def test_tuning_prints_a_spec_within_the_ranges(example, tiny, capsys):
    tune = example("tune")
    tune.main([tiny, "--trials", "3"])
    spec = capsys.readouterr().out.strip()
    settings = dict(pair.split("=") for pair in spec.removeprefix("auto:").split(","))
    assert settings.keys() == tune.RANGES.keys()
    assert all(low <= float(settings[name]) <= high for name, (low, high) in tune.RANGES.items())
    algorithm(spec)
