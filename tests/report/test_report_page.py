"""The analysis of real runs, and the page that it ends in."""

import base64
import html
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from ioh_lambda import InputError, Study, report
from ioh_lambda.report import Analysis

AWKWARD = r'_<script>alert("x")</script> $a_1^$ & 5% \λ'
GOOD, POOR = "ea", "ea:rate=8/n"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    algorithms = [GOOD, POOR, {"spec": "ea:rate=7/n", "label": AWKWARD}]
    problems = [
        {"spec": "onemax", "sweep": {"n": [10, 30]}},
        {"spec": "onemax:n=500", "label": "[../too large]", "budget": 20},
        {"spec": "pbo:id=1,n=16", "instances": [2, 3], "algorithms": GOOD},
    ]
    study = Study(algorithms, problems, runs=20, seed=1, budget=2000, title="A <b>study</b>")
    return study.run(tmp_path_factory.mktemp("results"), jobs=1)


@pytest.fixture(scope="module")
def page(results):
    return report.write_report(results.folder)


def test_the_summary_agrees_with_pandas(results):
    cells = pd.read_csv(results.folder / "runs.csv").groupby(["algorithm", "problem"], sort=False)
    summary = Analysis(results.folder).summary()
    assert np.allclose(summary.ert, cells.evaluations.sum() / cells.solved.sum())
    assert np.allclose(summary["median"], cells.evaluations.median())
    assert list(summary.mean_is_lower_bound) == list(~cells.solved.all())
    # The instances shift and scale the values, which the summary undoes.
    assert summary.mean_best.iloc[-1] == 16 != cells.best.mean().iloc[-1]


def test_winners_go_by_runtime_or_else_by_the_best_value(results):
    analysis = Analysis(results)
    winners = analysis.winners().set_index("problem")
    assert list(winners.loc["onemax:n=30"]) == [GOOD, "ERT", 2, 2, True]
    best = results.runs.query("problem == '[../too large]'").groupby("algorithm").best.mean()
    assert list(winners.loc["[../too large]", ["winner", "measure"]]) == [
        best.idxmax(),
        "mean best",
    ]
    assert not winners.significant["pbo:id=1,n=16"]
    assert analysis.compare(POOR, "onemax:n=30", [GOOD]).verdict.tolist() == ["worse"]
    with pytest.raises(InputError, match="did you mean 'onemax:n=30'"):
        analysis.fixed_target("onemax:n=31")


def test_curves_end_at_the_summary(results):
    analysis = Analysis(results)
    summary = analysis.summary().query("problem == 'onemax:n=30'")
    ends = analysis.fixed_target("onemax:n=30").query("target == 30")
    assert np.allclose(ends.ert, summary.ert)
    ends = analysis.fixed_budget("onemax:n=30").query("evaluations == 2000")
    assert np.allclose(ends["mean"], summary.mean_best)
    ecdf = analysis.ecdf(["onemax:n=30"]).query("algorithm == 'ea'").share
    assert ecdf.is_monotonic_increasing
    assert ecdf.iloc[-1] == 1


def test_the_ranking_uses_only_problems_that_all_ran(results):
    analysis = Analysis(results)
    areas = analysis.aocc().query("problem != 'pbo:id=1,n=16'").groupby("algorithm").aocc.mean()
    ranking = analysis.ranking()
    assert list(ranking.algorithm) == list(areas.sort_values(ascending=False).index)
    assert np.allclose(ranking.aocc, areas[ranking.algorithm])


def test_scaling_follows_a_setting_of_the_problem_or_of_the_algorithm(results):
    analysis = Analysis(results)
    assert analysis.swept_settings == ["n", "rate"]
    rates = analysis.scaling("rate").query("panel == 'onemax:n=10'")
    assert (list(rates.line), list(rates.value)) == (["ea", "ea"], [0.8, 0.7])
    line = report.plot_scaling(analysis, "n").axes[0].lines[0]
    erts = analysis.summary().query("algorithm == 'ea'").ert
    assert line.get_xydata()[:2].tolist() == [[10, erts.iloc[0]], [30, erts.iloc[1]]]


def test_an_algorithm_looks_the_same_in_every_plot(results):
    analysis = Analysis(results)
    plots = report.plot_fixed_target, report.plot_fixed_budget, report.plot_lambda
    colours = {
        line.get_color()
        for plot in plots
        for problem in analysis.problems
        for line in plot(analysis, problem).axes[0].lines
        if line.get_label() == GOOD
    }
    assert len(colours) == 1
    assert len(set(report.styles(map(str, range(28))).values())) == 28


def test_labels_stay_text(page):
    text, parts = page.read_text(encoding="utf-8"), page.parent / "report"
    assert "<script" not in text
    assert "<b>study" not in text
    assert AWKWARD in html.unescape(text)
    assert AWKWARD in set(pd.read_csv(parts / "summary.csv").algorithm)
    latex = (parts / "overview.tex").read_text(encoding="utf-8")
    assert r"\$a\_1\textasciicircum{}\$ \& 5\% \textbackslash{}$\lambda$" in latex
    assert "\n{[}../too large]" in latex
    assert (parts / "problems-1-4.pdf").read_bytes().startswith(b"%PDF")


def test_the_page_needs_no_other_file(page):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r'(?:src|href)="([^"]*)"', text)
    pictures = [base64.b64decode(one.partition(",")[2]) for one in targets if one[0] != "#"]
    assert len(pictures) == 4 + 2 + 1
    assert all(ElementTree.fromstring(picture).tag.endswith("svg") for picture in pictures)
    assert all(f'id="{one[1:]}"' in text for one in targets if one[0] == "#")


BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
PROBE = """<script>onload = () => {
  const shown = [...document.images].filter(image => image.naturalWidth > 0).length;
  const fits = document.documentElement.scrollWidth <= innerWidth;
  const heading = document.querySelector("h2").innerText;
  document.title = [heading, shown, fits, document.scripts.length].join("|");
}</script>"""


@pytest.mark.skipif(BROWSER is None, reason="Chromium is not installed")
def test_the_page_opens_in_a_browser(page, tmp_path):
    copy = tmp_path / "copy.html"
    copy.write_text(page.read_text(encoding="utf-8") + PROBE, encoding="utf-8")
    quiet = "gpu", "quic", "background-networking", "component-update", "sync"
    flags = ["--headless", "--no-first-run", *(f"--disable-{name}" for name in quiet)]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={tmp_path}/profile", "--window-size=1280,900", "--dump-dom"]
    dom = subprocess.run([BROWSER, *flags, copy.as_uri()], capture_output=True, timeout=120).stdout
    assert b"<title>Who won where|7|true|1</title>" in dom


def test_someone_elses_report_folder_is_not_replaced(results, tmp_path):
    (tmp_path / "report").mkdir()
    (tmp_path / "report/thesis.tex").touch()
    with pytest.raises(InputError, match="would be overwritten"):
        report.write_report(results, tmp_path)
    assert (tmp_path / "report/thesis.tex").exists()
