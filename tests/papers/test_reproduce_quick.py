"""The quick form of every experiment, through the command."""

import xml.etree.ElementTree as ET

import pandas as pd
import pytest
from scipy import stats
from support import P

import ioh_lambda
from ioh_lambda.cli import main
from ioh_lambda.papers.catalogue import EXPERIMENTS
from ioh_lambda.papers.lab import STUDIES

WITH_PUBLISHED = [f"fig{number}" for number in range(2, 9)]


def quick(out, *arguments):
    return main(["reproduce", *map(str, arguments), "--quick", "--jobs", "1", "--out", str(out)])


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_quick_form_gives_a_figure_a_table_and_undecided_claims(name, tmp_path, capsys):
    assert quick(tmp_path, name) == 0
    folder, printed = tmp_path / f"{name}-quick", " ".join(capsys.readouterr().out.split())
    table, claims = (pd.read_csv(folder / f"{file}.csv") for file in ("table", "claims"))
    title = (folder / "notes.txt").read_text(encoding="utf-8").splitlines()[0]
    assert title in ET.parse(folder / "figure.svg").getroot().itertext()
    assert (folder / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert set(claims.verdict) == {"undecided"}
    assert all(claim in printed for claim in claims.claim)
    if name in WITH_PUBLISHED:
        compared = table[table.problem != "Jump(160, 2)"]
        assert compared.p_published.notna().all()
        # Ten runs tell little of one cell, but a wrong rule would shift most cells.
        assert compared.p_published.median() > 0.1
    if name == "bounds":
        tight = table[table.source == "Theorems 3.4c and 4.1"]
        assert list(tight.ratio) == pytest.approx([1] * 6, abs=0.001)
    if name == "trap":
        assert table.exact.iloc[-1] == pytest.approx(16 * 2**16, rel=0.001)
    if name == "large-f":
        runs = pd.read_csv(folder / "runs.csv")
        assert runs.largest_lambda.between(2, runs.n).all()
    if name == "fig1":
        assert list(table.query("n == 125 and k == 6 and local_minimum").lam) == [6, 52]
    if name == "fig4":
        runs = pd.read_csv(folder / "runs.csv").merge(table, on=["algorithm", "problem"])
        ratios = (runs.evaluations - 1) / runs.exact
        assert stats.ttest_1samp(ratios, 1).pvalue > P


def test_the_runs_are_those_of_the_study_file_less_the_start_point(tmp_path):
    quick(tmp_path, "fig2", "--seed", 5)
    folder = tmp_path / "fig2-quick"
    assert (folder / "study.toml").read_bytes() == (STUDIES / "fig2.toml").read_bytes()
    own = ioh_lambda.run("capping:lambda_max=7,stop=generation", "jump:n=60,k=4", runs=10, seed=5)
    means = pd.read_csv(folder / "table.csv", index_col="algorithm")["mean"]
    assert means["capping 7"] == pytest.approx(own.evaluations.mean() - 1, abs=0.01)


def write_ferromagnets(folder, sizes, count):
    folder.mkdir()
    for n in sizes:
        ring = "".join(f"{spin} {(spin + 1) % n} 1\n" for spin in range(n))
        for number in range(100, 100 + count):
            path = folder / f"IsingSpinGlass_pm_{n}_{number}.txt"
            path.write_text(f"{-n} {'1' * n}\n{n}\n{ring}")


def test_figure_7_takes_its_instances_from_a_folder_and_continues(tmp_path, capsys):
    files, out = tmp_path / "glasses [a], b", tmp_path / "out"
    write_ferromagnets(files, (16, 25), 10)
    assert quick(out, "fig7", "--ising", files) == 0
    runs = pd.read_csv(out / "fig7-quick/runs.csv").query("solved")
    assert set(runs.best + runs.n) == {0}
    assert quick(out, "fig7", "--ising", files) == 0
    assert "280 are stored already" in capsys.readouterr().err
    assert quick(out, "fig7") == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "name an experiment"),
        ("fig1 fig9", "fig9"),
        ("fig7 --quick --full", "not both"),
        ("fig1 --full", "--full is for fig7 and fig8"),
        ("fig1 --ising .", "--ising is for fig7"),
        ("fig1 fig7 --ising .", "has 0 files IsingSpinGlass_pm_16_"),
        ("fig1 --seed -1", "seed"),
        ("fig1 --jobs 0", "jobs"),
    ],
)
def test_bad_input_is_refused_before_any_work(line, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["reproduce", *line.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


def test_other_results_are_not_overwritten(tmp_path, capsys):
    assert quick(tmp_path, "wegener-1") == 0
    table = tmp_path / "wegener-1-quick/table.csv"
    before = table.read_bytes()
    assert quick(tmp_path, "wegener-1", "--seed", 2) == 2
    assert '"seed": 1' in capsys.readouterr().err
    (table.parent / "options.json").unlink()
    assert quick(tmp_path, "wegener-1") == 2
    assert "holds other files" in capsys.readouterr().err
    assert quick(table, "wegener-1") == 2
    assert table.read_bytes() == before
