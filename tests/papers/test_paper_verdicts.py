"""The tests and verdicts, on data whose answer is known."""

import math

import numpy as np
import pandas as pd
import pytest

from ioh_lambda.papers import claims
from ioh_lambda.papers.ga import agreement, np_hard
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.runs import Runs
from ioh_lambda.papers.wegener.measures import flat


def runs_of(problem="p", **samples):
    frame = pd.concat(
        pd.DataFrame({"algorithm": name, "problem": problem, "evaluations": costs, "solved": True})
        for name, costs in samples.items()
    ).reset_index(drop=True)
    plan = pd.DataFrame(
        {"algorithm": name, "problem": problem, "n": 9, "runs": len(costs)}
        | {"algorithm_settings": {}, "problem_settings": {}}
        for name, costs in samples.items()
    )
    return Runs("", frame, plan)


def test_a_claim_holds_only_if_every_test_bears_it_out():
    low = np.arange(30)
    runs = runs_of(a=low, twin=low, slow=low + 100)
    assert claims.faster("", runs, ["a", "twin"], ["slow"], ["p"])[1:] == (True, "2 of 2 tests")
    assert claims.slower("", runs, ["slow"], runs.algorithms, ["p"]).holds
    assert claims.alike("", runs, ["a"], ["twin"], ["p"]).holds
    best = claims.faster("", runs, ["a"], runs.algorithms, ["p"])
    assert best.verdict == "does not hold"
    assert best.evidence == "1 of 2 tests; a ties with twin on p (p = 1)"
    assert claims.faster("", runs, ["a"], ["slow"], []).verdict == "undecided"


def test_a_claim_is_corrected_for_the_number_of_rivals():
    low = np.arange(6)  # Two samples of six that do not overlap give p = 2/924.
    runs = runs_of(a=low, **dict.fromkeys("bcdef", low + 10))
    assert claims.faster("", runs, ["a"], "bcde", ["p"]).holds
    assert not claims.faster("", runs, ["a"], "bcdef", ["p"]).holds


def test_an_unsolved_run_ranks_last_however_early_it_stopped():
    runs = runs_of(trapped=np.arange(30), steady=np.arange(30) + 100)
    runs.frame["solved"] = runs.frame.algorithm == "steady"
    assert claims.faster("", runs, ["steady"], ["trapped"], ["p"]).holds
    assert list(runs.cells["median"]) == [math.inf, 114.5]


def test_ranges_and_cases_name_what_they_saw():
    assert claims.within("", pd.Series([1, 2.5]), 1, 2)[1:] == (False, "1 to 2.5")
    cases = pd.Series({"x": True, "y": False})
    assert claims.everywhere("", cases, "cases")[1:] == (False, "1 of 2 cases; not y")


def test_a_growth_rate_is_visible_only_if_the_ratio_is_flat():
    assert flat("", [2, 2.9, 2.5]).holds
    assert flat("", [2, 2.5, 3.1])[1:] == (None, "not visible at these sizes: 2, 2.5, 3.1")


def test_the_median_test_keeps_its_level_and_sees_a_shift():
    rng = np.random.default_rng(1)

    def alarms(factor):
        pairs = rng.lognormal(size=(200, 2, 51))
        p = [agreement.median_test(factor * ours, np.median(their), 51) for ours, their in pairs]
        return np.mean(np.array(p) < 0.2)

    assert 0.07 < alarms(1) < 0.27
    assert alarms(2) > 0.85
    # Of three runs and one other, the other is the largest one time in four.
    assert agreement.median_test(np.array([1.0, 2, 3]), 9, 1) == pytest.approx(2 / 4)
    assert agreement.median_test(np.full(50, 7.0), 7, 50) == 1


def test_means_are_compared_with_the_published_cell_and_the_exact_value():
    theirs = agreement.published("fig4").xs("Jump(20, 4)", level="problem")["mean"]
    shape = np.random.default_rng(1).exponential(size=500)
    shape /= shape.mean()
    runs = runs_of("Jump(20, 4)", reset=shape * theirs["reset"], EA=1.3 * shape * theirs["EA"])
    table = agreement.compare_means(runs, "fig4", lambda cell: 1.3 * theirs[cell.algorithm])
    assert list(table.with_published) == ["agrees", "differs"]
    assert list(table.with_exact) == ["differs", "agrees"]
    assert agreement.tally(table.p_published, "means").startswith("1 of 2 means differ")


@pytest.mark.parametrize("number", range(2, 9))
def test_a_study_has_the_published_cells_and_numbers_of_runs(number, tmp_path):
    name = f"fig{number}"
    ours = Lab(name, tmp_path).study().plan().set_index(["algorithm", "problem"]).runs
    theirs = agreement.published(name).runs
    # Two of Figure 3's cells are Figure 2's, with its 1,000 runs.
    assert (ours[theirs.index] != theirs).sum() == (2 if name == "fig3" else 0)


def test_the_default_budget_is_the_one_that_the_published_successes_are_counted_at(tmp_path):
    for name in "fig7", "fig8":
        assert Lab(name, tmp_path).study().design.budget == np_hard.DEFAULT_BUDGET


def test_the_full_form_has_the_papers_budget_and_decides_the_claims_on_means(tmp_path, monkeypatch):
    whole = Lab.study
    small = {"runs": 5, "problems": [{"spec": "ising:n=16", "label": "Ising(16)"}]}
    monkeypatch.setattr(Lab, "study", lambda lab: whole(lab).replace(**small))
    findings = np_hard.figure_7(Lab("fig7", tmp_path, "full", jobs=1))
    assert findings.notes[0].startswith("A run has 2,100,000,000 evaluations")
    on_means = [claim for claim in findings.claims if "mean" in claim.text]
    assert [claim.holds is None for claim in on_means] == [False] * 4
