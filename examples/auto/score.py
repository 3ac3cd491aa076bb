"""Compare `auto` with its rivals, under the paper's counting and the implementation-aware one.

python examples/auto/score.py examples/auto/test.toml --out results/auto-test
python examples/auto/score.py pbo --out results/auto-pbo
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from ioh_lambda import Study, report

COUNTING = {"paper": {}, "aware": {"zero_flips": "resample", "charge_copies": False}}
TEST_SET = Path(__file__).with_name("test.toml")
RESAMPLES = 2000


def counted(study: Study, rules: dict[str, object]) -> Study:
    """The study under these counting rules, which `multi-start` takes through its inner spec."""
    inner = ",".join(f"{key}={str(value).lower()}" for key, value in rules.items())
    multi_start = {"spec": f"multi-start:algorithm='ea:{inner}'", "label": "multi-start"}
    algorithms = [
        multi_start if rules and entry.spec == "multi-start" else entry
        for entry in study.design.algorithms
    ]
    return study.replace(algorithms=algorithms, settings=rules)


def family_erts(runs: pd.DataFrame, rng: np.random.Generator | None = None) -> pd.DataFrame:
    """The geometric-mean ERT of each algorithm (a column) in each family (a row).

    No success counts as one, which caps an ERT at runs × budget. With `rng`, the table is made for
    each of many bootstrap resamples. All algorithms get the same resample of run numbers, because
    run r met the same instance in all of them.
    """
    log_erts = {}
    for problem, cell in runs.groupby("problem", sort=False):
        table = cell.pivot(index="run", columns="algorithm", values=["evaluations", "solved"])
        table, count = table.astype(float), len(table)
        even = np.ones((1, count))
        weights = even if rng is None else rng.multinomial(count, even[0] / count, RESAMPLES)
        sums = pd.DataFrame(weights @ table.to_numpy(), columns=table.columns)
        family = problem.split()[0]
        log_erts[family, problem] = np.log(sums.evaluations / sums.solved.clip(lower=1))
    stacked = pd.concat(log_erts, names=["family", "problem", "resample"])
    by = ["family"] if rng is None else ["family", "resample"]
    return np.exp(stacked.groupby(by, sort=False).mean())


def with_overall(erts: pd.DataFrame) -> pd.DataFrame:
    """Add the family `All`, in which the families weigh equally."""
    families = dict(tuple(erts.groupby("family", sort=False)))
    logs = [np.log(table.to_numpy()) for table in families.values()]
    tables = [*logs, np.mean(logs, axis=0)]
    frames = [pd.DataFrame(np.exp(table), columns=erts.columns) for table in tables]
    return pd.concat(frames, keys=[*families, "All"], names=["family", None]).droplevel(1)


def against_best_rival(runs: pd.DataFrame) -> pd.DataFrame:
    """For each family and for all: `auto`'s ERT over the best rival's, with a 95% interval.

    The best rival is chosen afresh in each resample.
    """
    erts = with_overall(family_erts(runs))
    rivals = erts.drop(columns="auto")
    resampled = with_overall(family_erts(runs, np.random.default_rng(0)))
    ratios = (resampled["auto"] / resampled.drop(columns="auto").min(axis=1)).groupby("family")
    columns = {
        "auto": erts["auto"],
        "best rival": rivals.idxmin(axis=1),
        "its ERT": rivals.min(axis=1),
        "ratio": erts["auto"] / rivals.min(axis=1),
        "low": ratios.quantile(0.025),
        "high": ratios.quantile(0.975),
    }
    return pd.DataFrame(columns, index=erts.index)


def pbo_ranking(results: report.Results) -> pd.DataFrame:
    """The report's ranking by AOCC, and the mean rank by ERT and then by best value."""
    analysis = report.Analysis(results)
    standings = pd.DataFrame(
        {name: contest.standing(name) for name in analysis.algorithms}
        for contest in map(analysis.contest, analysis.problems)
    )
    ranks = standings.apply(pd.Series.rank, axis=1).mean().rename("mean_rank_by_ert")
    return analysis.ranking().join(ranks, on="algorithm")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", help="a study file whose labels start with a family, or pbo")
    parser.add_argument("--out", type=Path, help="keep the runs in this folder, and resume from it")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    options = parser.parse_args(arguments)
    is_suite = options.study == "pbo"
    study = Study.from_file(TEST_SET if is_suite else options.study)
    if is_suite:
        study = Study(study.design.algorithms, suite="pbo", seed=study.design.seed)
    for name, rules in COUNTING.items():
        results = counted(study, rules).run(options.out and options.out / name, jobs=options.jobs)
        if not results.failures.empty:
            raise SystemExit(f"some runs failed:\n{results.failures}")
        print(f"\nCounting: {name}\n")
        if is_suite:
            print(pbo_ranking(results).round(4).to_string(index=False))
            continue
        erts = with_overall(family_erts(results.runs)).T.sort_values("All")
        print(erts.round().astype(int).to_string(), end="\n\n")
        print(against_best_rival(results.runs).round(2).to_string(), flush=True)


if __name__ == "__main__":
    main()
