"""`ioh-lambda reproduce`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ioh_lambda.cli.display import ProgressDisplay, say, showing_notes
from ioh_lambda.cli.run import Flag
from ioh_lambda.errors import InputError

if TYPE_CHECKING:
    from ioh_lambda.papers.findings import Findings

_WIDTH = 100


def reproduce(
    *experiments: str,
    out: Path = Path("results/papers"),
    quick: Flag = False,
    full: Flag = False,
    ising: Path | None = None,
    seed: int = 1,
    jobs: Annotated[int | None, Parameter(alias="-j")] = None,
    scheduler: str | None = None,
) -> None:
    """Repeat experiments of the papers, and test their claims.

    Parameters
    ----------
    experiments
        fig1 to fig8, table1, or all (of Hevia Fajardo and Sudholt); wegener, or wegener-1 etc.
    out
        Each experiment writes its figure, table, claims and runs into a folder of this one.
    quick
        Ten runs on the smallest sizes, to see that everything works.
    full
        Give fig7 and fig8 the paper's budget, 2.1e9. It takes days, and can be continued.
    ising
        A folder with the paper's spin glasses, for fig7. Without it they are generated.
    seed
        The seed of every study.
    jobs
        Processes. The default is one for each core.
    scheduler
        The address of a Dask scheduler to run on.
    """
    if quick and full:
        raise InputError("give --quick or --full, not both")
    from ioh_lambda.papers import catalogue

    with showing_notes(), ProgressDisplay() as display:
        for folder, findings in catalogue.reproduce(
            experiments,
            out,
            "quick" if quick else "full" if full else "default",
            seed=seed,
            ising=ising,
            jobs=jobs,
            client=scheduler,
            progress=display,
        ):
            display.close()
            _print(findings)
            say(f"figure, table and claims in {folder}\n")


def _print(findings: "Findings") -> None:
    from ioh_lambda.cli.tables import print_table
    from ioh_lambda.report.formatting import number

    table = findings.table if findings.digest is None else findings.digest
    rows = [
        [value if isinstance(value, str) else number(value) for value in row]
        for row in table.itertuples(index=False)
    ]
    labels = next(at for at, kind in enumerate(table.dtypes) if kind.kind in "if")
    print(f"{findings.title}\n")
    print_table([name.replace("_", " ") for name in table], rows, left=labels)
    if findings.digest is not None:
        print(f"These are {len(table):,} of the table's {len(findings.table):,} rows.")
    print()
    for note in findings.notes:
        print(textwrap.fill(note, _WIDTH), end="\n\n")
    for claim in findings.claims:
        line = f"{claim.verdict:<15}{claim.text} [{claim.evidence}]"
        print(textwrap.fill(line, _WIDTH, subsequent_indent=" " * 15), flush=True)
