"""What an experiment gives, and its files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from ioh_lambda.papers.claims import Claim


class Findings(NamedTuple):
    """`digest` is what to print in place of a table that is too long for that."""

    title: str
    figure: Figure
    table: pd.DataFrame
    claims: Sequence[Claim]
    notes: Sequence[str] = ()
    digest: pd.DataFrame | None = None

    def provisional(self) -> "Findings":
        """For the quick form, whose few runs and small sizes neither bear out nor refute."""
        note = "This is the quick form, which is too small to decide a claim."
        claims = [claim._replace(holds=None) for claim in self.claims]
        return self._replace(claims=claims, notes=[*self.notes, note])

    def save(self, folder: Path) -> None:
        self.table.to_csv(folder / "table.csv", index=False)
        rows = [(claim.text, claim.verdict, claim.evidence) for claim in self.claims]
        claims = pd.DataFrame(rows, columns=["claim", "verdict", "evidence"])
        claims.to_csv(folder / "claims.csv", index=False)
        notes = "".join(f"{line}\n" for line in (self.title, *self.notes))
        (folder / "notes.txt").write_text(notes, encoding="utf-8")
        with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "pdf.fonttype": 42}):
            self.figure.savefig(folder / "figure.pdf", metadata={"CreationDate": None})
            self.figure.savefig(folder / "figure.svg", metadata={"Date": None})
