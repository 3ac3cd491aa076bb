"""The report: one HTML page, with its figures as PDF and its tables as CSV and LaTeX."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from ioh_lambda.control.controller import LOOP_SETTINGS
from ioh_lambda.errors import InputError
from ioh_lambda.report import latex, plots
from ioh_lambda.report.analysis import Analysis, Source
from ioh_lambda.report.curves import LEVELS, NO_BUDGET
from ioh_lambda.report.figures import Drawing, render
from ioh_lambda.report.formatting import number
from ioh_lambda.report.significance import ALPHA, Correction
from ioh_lambda.report.statistics import RESAMPLES
from ioh_lambda.report.style import styles
from ioh_lambda.study.exports import replacing
from ioh_lambda.study.filenames import file_names

# Beyond these, a report would take minutes, and nobody would read the rest.
MOST_DRAWN_PROBLEMS = 100
MOST_TESTED_PAIRS = 20_000
MOST_COLUMNS = 20
_MOST_LISTED_FAILURES = 20
# Embedding a PDF's font takes longer than drawing a page, and several files can be made at once.
_PAGES_A_FILE = 20


class Picture(NamedTuple):
    url: str
    file: str
    page: int


Pictures = dict[tuple[str, str], Picture]


class Section(NamedTuple):
    """One problem. Each cell is a row of the summary, with the winner's test against it."""

    problem: str
    outcome: dict[str, Any]
    cells: dict[str, dict[str, Any]]
    budget: int | None


def write_report(
    source: Source,
    out: str | Path | None = None,
    alpha: float = ALPHA,
    correction: Correction = "bonferroni",
) -> Path:
    """Write report.html and report/ into `out`, by default the results' own folder."""
    analysis = Analysis(source, alpha, correction)
    folder = Path(out) if out else analysis.results.folder
    if folder is None:
        raise InputError("these results are in memory: give a folder for the report")
    _require_nothing_to_overwrite(folder)
    tables, sections = _tables(analysis), _sections(analysis)
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / "report") as parts:
        parts.mkdir()
        for name, table in tables.items():
            table.to_csv(parts / f"{name}.csv", index=False)
            (parts / f"{name}.tex").write_text(latex.to_latex(table), encoding="utf-8")
        (parts / "overview.tex").write_text(_overview(analysis, sections), encoding="utf-8")
        pictures = _pictures(analysis, parts)
    with replacing(folder / "report.html") as draft:
        draft.write_text(_html(analysis, tables, sections, pictures), encoding="utf-8")
    return folder / "report.html"


def _require_nothing_to_overwrite(folder: Path) -> None:
    is_ours = (folder / "report" / "overview.tex").exists()
    if (folder / "report").exists() and not is_ours:
        raise InputError(f"{folder / 'report'} is no report of ours, and would be overwritten")


def _tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    sizes = [len(analysis.contest(problem).runs) for problem in analysis.problems]
    pairs = sum(size * (size - 1) // 2 for size in sizes)
    return {
        "winners": analysis.winners(),
        "summary": analysis.summary().merge(analysis.aocc()),
        "tests": analysis.tests(winners_only=pairs > MOST_TESTED_PAIRS),
        "ranking": analysis.ranking(),
    }


def _sections(analysis: Analysis) -> list[Section]:
    summary = _by_cell(analysis.summary().merge(analysis.aocc()), "algorithm")
    tests = _by_cell(analysis.tests(winners_only=True), "rival")
    sections = []
    for outcome in analysis.winners().to_dict("records"):
        problem = outcome["problem"]
        contest = analysis.contest(problem)
        cells = {
            name: summary[problem, name] | {"test": tests.get((problem, name))}
            for name in contest.order
        }
        budget = max(int(runs["budget"].max()) for runs in contest.runs.values())
        outcome["winner"] = None if pd.isna(outcome["winner"]) else outcome["winner"]
        sections.append(Section(problem, outcome, cells, None if budget == NO_BUDGET else budget))
    return sections


def _by_cell(table: pd.DataFrame, column: str) -> dict[tuple[str, str], dict[str, Any]]:
    return {(row["problem"], row[column]): row for row in table.to_dict("records")}


def _score(section: Section, algorithm: str) -> str:
    cell = section.cells[algorithm]
    if section.outcome["measure"] == "ERT":
        return number(cell["ert"])
    return number(cell["mean_best"], digits=5)


def _overview(analysis: Analysis, sections: list[Section]) -> str:
    """Problems by algorithms. The winner is bold, and starred if it beats all significantly."""

    def entry(section: Section, name: str) -> str:
        text = latex.escaped(_score(section, name)) if name in section.cells else ""
        star = "$^*$" if section.outcome["significant"] else ""
        return rf"\textbf{{{text}}}{star}" if name == section.outcome["winner"] else text

    names = analysis.algorithms
    rows = (
        [latex.escaped(one.problem), one.outcome["measure"], *(entry(one, name) for name in names)]
        for one in sections
    )
    header = ["problem", "measure", *map(latex.escaped, names)]
    return latex.tabular(header, rows, "ll" + "r" * len(names))


def _pictures(analysis: Analysis, folder: Path) -> Pictures:
    """The pictures by kind and name."""
    files: dict[str, dict[tuple[str, str], Drawing]] = {}
    for setting, name in file_names(analysis.swept_settings).items():
        drawing = functools.partial(plots.plot_scaling, analysis, setting)
        files[f"scaling-{name}.pdf"] = {("scaling", setting): drawing}
    if analysis.shared_problems:
        files["ecdf.pdf"] = {("ecdf", ""): functools.partial(plots.plot_ecdf, analysis)}
    drawn = analysis.problems[:MOST_DRAWN_PROBLEMS]
    for start in range(0, len(drawn), _PAGES_A_FILE):
        problems = drawn[start : start + _PAGES_A_FILE]
        files[f"problems-{start + 1}-{start + len(problems)}.pdf"] = {
            ("problem", one): functools.partial(plots.plot_problem, analysis, one)
            for one in problems
        }
    urls = render({folder / name: list(pages.values()) for name, pages in files.items()})
    return {
        key: Picture(urls[folder / name][index], name, index + 1)
        for name, pages in files.items()
        for index, key in enumerate(pages)
    }


def _tally(analysis: Analysis, sections: list[Section]) -> list[tuple[str, int, int]]:
    """Each algorithm with its wins and its significant wins, the most first."""
    wins: dict[str, list[bool]] = {name: [] for name in analysis.algorithms}
    for outcome in (section.outcome for section in sections):
        if outcome["winner"] is not None and outcome["rivals"]:
            wins[outcome["winner"]].append(outcome["significant"])
    counted = [(name, len(won), sum(won)) for name, won in wins.items()]
    return sorted(counted, key=lambda row: (-row[1], -row[2]))


def _counting(analysis: Analysis) -> dict[str, list[str]]:
    """The algorithms that share each set of counting rules."""
    groups: dict[str, dict[str, None]] = {}
    for cell in analysis.results.cells:
        settings = cell.algorithm_settings
        names = sorted(LOOP_SETTINGS & settings.keys() - {"start_ones"})
        rules = ", ".join(f"{name}={str(settings[name]).lower()}" for name in names)
        groups.setdefault(rules or "a loop of its own", {})[cell.algorithm] = None
    return {rules: list(names) for rules, names in groups.items()}


def _html(
    analysis: Analysis,
    tables: dict[str, pd.DataFrame],
    sections: list[Section],
    pictures: Pictures,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = number
    results, tally = analysis.results, _tally(analysis, sections)
    failures, finished = list(results.failed_runs()), int(tables["summary"].runs.sum())
    return environment.get_template("report.html.jinja").render(
        analysis=analysis,
        results=results,
        sections=sections,
        tally=tally,
        columns=[name for name, *_ in tally[:MOST_COLUMNS]],
        ranking=tables["ranking"].to_dict("records"),
        pictures=pictures,
        looks=styles(analysis.algorithms),
        score=_score,
        finished=finished,
        missing=sum(cell.runs for cell in results.cells) - finished - len(failures),
        failed=len(failures),
        failures=failures[:_MOST_LISTED_FAILURES],
        counting=_counting(analysis),
        specs={cell.algorithm: cell.algorithm_spec for cell in results.cells},
        levels=len(LEVELS),
        resamples=RESAMPLES,
        most_lines=plots.MOST_LINES,
        most_panels=plots.MOST_PANELS,
    )
