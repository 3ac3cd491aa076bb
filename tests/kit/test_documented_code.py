"""The code in the README and the docs runs as it stands."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from ioh_lambda.cli import main

ROOT = Path(__file__).parents[2]


def blocks(page):
    return re.findall(r"```(python|sh)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/tutorial.md", "docs/controllers.md", "docs/python.md", "docs/theory.md"],
)
def test_a_page(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "fallback", raising=False)
    names = {"__name__": "page"}
    for language, code in blocks(page):
        if "class Fallback" in code:
            Path("fallback.py").write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, page, "exec"), names)
        else:
            for line in code.replace("\\\n", " ").splitlines():
                program, *words = shlex.split(line)
                assert program in ("ioh-lambda", "scripts/run")
                assert main(["run"] * words[0].startswith("-") + words) == 0, line
    printed = capsys.readouterr()
    assert printed.out
    assert "plain Python" not in printed.err


def test_the_catalogue_is_current():
    catalogue = runpy.run_path(ROOT / "scripts" / "catalogue.py")
    assert catalogue["PAGE"].read_text("utf-8") == catalogue["text"](), "run scripts/catalogue.py"


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]
