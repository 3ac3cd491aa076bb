"""A folder over several sittings."""

import contextlib
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ioh_lambda
from ioh_lambda import InputError, Study
from ioh_lambda.report import Analysis
from ioh_lambda.study import store
from ioh_lambda.study.exports import export
from ioh_lambda.study.fingerprint import fingerprint
from ioh_lambda.study.results import Results
from ioh_lambda_plugins.controllers.ea import EA

RULE = '''
from ioh_lambda import Controller, Step

FLIPS = 1

def rate(n):
    return FLIPS / n

class Rule(Controller):
    """A rule."""

    def propose(self, n, rng):
        return Step(mutants=1, rate=rate(n))
'''


def made(folder, *arguments, **keys):
    """The results, and how many runs were made for them."""
    seen = []
    results = Study(*arguments, **keys).run(folder, jobs=1, progress=seen.append)
    return results, seen[-1].finished


def dump(folder):
    with contextlib.closing(sqlite3.connect(folder / "results.sqlite")) as db:
        return list(db.iterdump())


def test_only_what_is_new_is_computed(tmp_path):
    first, count = made(tmp_path, "ea", "onemax:n=20", runs=3)
    assert count == 3
    assert made(tmp_path, "ea", "onemax:n=20", runs=3)[1] == 0
    more = ["ea", "reset"], ["onemax:n=20", "jump:n=8,k=2"]
    grown, count = made(tmp_path, *more, runs=5)
    assert count == 4 * 5 - 3
    at_once = ioh_lambda.run(*more, runs=5, seed=first.seed)
    pd.testing.assert_frame_equal(*(one.drop(columns="seconds") for one in (grown.runs, at_once)))


def test_a_smaller_study_returns_its_own_runs_and_loses_none(tmp_path):
    made(tmp_path, ["ea", "reset"], "onemax:n=9", runs=4)
    assert list(made(tmp_path, "reset", "onemax:n=9", runs=2)[0].runs.run) == [1, 2]
    assert len(pd.read_csv(tmp_path / "runs.csv")) == 8


def test_the_typed_text_is_only_a_label(tmp_path):
    made(tmp_path, "capping", "jump:n=8,k=2", runs=2)
    assert made(tmp_path, ["capping:lambda_max=4", "capping:F=3/2"], "jump:k=2,n=8", runs=2)[1] == 0
    labels = pd.read_csv(tmp_path / "runs.csv").algorithm
    assert list(labels) == ["capping:lambda_max=4"] * 2 + ["capping:F=3/2"] * 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "seed 1, not 2"),
        ({"budget": "60*n"}, "a budget of 500, not a budget of 540"),
        ({"budget": None}, "not no budget"),
        ({"fast_forward": False}, "made with fast-forward"),
        ({"settings": {"stop": "generation"}}, "stop=generation in place of stop=hit"),
        ({"algorithms": "reset", "budget": 7}, "a budget of 500"),
        (
            {"problems": "onemax:n=10", "settings": {"zero_flips": "shift"}},
            "zero_flips=shift in place of zero_flips=allow",
        ),
        ({"problems": {"spec": "trap:n=9", "label": "onemax:n=9"}}, "trap in place of onemax"),
    ],
)
def test_a_change_is_refused_and_the_folder_is_untouched(tmp_path, change, message):
    study = Study("ea", "onemax:n=9", runs=2, seed=1, budget=500)
    study.run(tmp_path, jobs=1)
    before = dump(tmp_path)
    with pytest.raises(InputError, match=message):
        study.replace(**change).run(tmp_path, jobs=1)
    assert dump(tmp_path) == before


def test_an_instance_file_counts_by_its_content(tmp_path):
    first, moved = tmp_path / "a.txt", tmp_path / "b.txt"
    first.write_text("5\n7\n11\n13\n")
    keys = {"runs": 2, "budget": 20}
    made(tmp_path / "out", "ea", f"partition:file={first}", **keys)
    first.rename(moved)
    assert made(tmp_path / "out", "ea", f"partition:file={moved}", **keys)[1] == 0
    moved.write_text("5\n7\n11\n14\n")
    with pytest.raises(InputError, match="file contents"):
        made(tmp_path / "out", "ea", f"partition:file={moved}", **keys)


def test_an_edited_controller_is_refused_unless_it_gets_a_new_label(tmp_path):
    file, out = tmp_path / "rule.py", tmp_path / "out"
    file.write_text(RULE)
    made(out, f"{file}:Rule", "onemax:n=9", runs=2)
    file.write_text("# A comment.\n" + RULE.replace("A rule.", "The same rule."))
    assert made(out, f"{file}:Rule", "onemax:n=9", runs=2)[1] == 0
    file.write_text(RULE.replace("FLIPS = 1", "FLIPS = 2"))
    with pytest.raises(InputError, match="code or data of the algorithm"):
        made(out, f"{file}:Rule", "onemax:n=9", runs=2)
    assert made(out, {"spec": f"{file}:Rule", "label": "v2"}, "onemax:n=9", runs=2)[1] == 2


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("FLIPS / n", "FLIPS * n", False),
        ("FLIPS = 1", "FLIPS = 1.5", False),
        ("mutants=1", "mutants=2", False),
        ("mutants=1, ", "\n    mutants=1,  # One.\n", True),
    ],
)
def test_edits_are_noticed_also_under_another_python(tmp_path, old, new, same):
    codes = []
    for number, text in enumerate((RULE, RULE.replace(old, new))):
        (file := tmp_path / f"rule{number}.py").write_text(text)
        codes.append(fingerprint(ioh_lambda.registry.configure("algorithm", f"{file}:Rule")))
    assert codes[0].matches(codes[1]) == same
    assert codes[0]._replace(python="other", bytecode="").matches(codes[1]) == same


def test_objects_that_differ_in_plain_attributes_are_kept_apart(tmp_path):
    one, other = EA(), EA()
    one.weights, other.weights = np.zeros(3), np.ones(3)
    made(tmp_path, one, "onemax:n=9", runs=2)
    with pytest.raises(InputError, match="code or data"):
        made(tmp_path, other, "onemax:n=9", runs=2)


def test_a_mended_plugin_may_take_the_place_of_one_that_only_failed(tmp_path):
    file = tmp_path / "rule.py"
    file.write_text(RULE.replace("FLIPS = 1", "FLIPS = 100"))
    assert len(made(tmp_path, f"{file}:Rule", "onemax:n=9", runs=2)[0].failures) == 2
    file.write_text(RULE)
    assert made(tmp_path, f"{file}:Rule", "onemax:n=9", runs=2)[1] == 2
    assert not (tmp_path / "failures.csv").exists()


def test_a_second_writer_is_refused_and_a_reader_is_not(tmp_path):
    made(tmp_path, "ea", "onemax:n=9", runs=1)
    with store.open_store(tmp_path):
        with pytest.raises(InputError, match="another process is writing"):
            made(tmp_path, "ea", "onemax:n=9", runs=2)
        assert len(Results.open(tmp_path).runs) == 1


@pytest.mark.parametrize("name", ["runs.csv", "ioh", "results.sqlite"])
def test_other_peoples_files_are_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("precious, and long enough not to be an empty database")
    with pytest.raises(InputError, match=name):
        made(tmp_path, "ea", "onemax:n=9", runs=1)
    assert (tmp_path / name).read_text().startswith("precious")


def test_a_full_disk_keeps_the_runs_that_were_committed(tmp_path, monkeypatch):
    def small_database(folder, create):
        db = connect(folder, create)
        db.execute("PRAGMA max_page_count = 60")
        return db

    connect, study = store.connect, Study("ea", "onemax:n=20", runs=2000, seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(store, "connect", small_database)
        patch.setattr(store, "_COMMIT_SECONDS", 0)
        with pytest.raises(OSError, match="disk is full"):
            study.run(tmp_path, jobs=1)
    assert 0 < len(Results.open(tmp_path).runs) < 2000
    resumed = study.run(tmp_path, jobs=1).runs
    assert list(resumed.evaluations) == list(study.run(jobs=1).runs.evaluations)


def version_one(folder):
    with contextlib.closing(sqlite3.connect(folder / "results.sqlite")) as db:
        db.executescript(Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))
    return folder


def test_a_folder_of_format_1_opens_exports_and_grows(tmp_path):
    results = Results.open(version_one(tmp_path))
    assert results.runs.evaluations.tolist() == [40, 15, 28, 16]
    assert Analysis(results).aocc().aocc.between(0, 1).all()
    export(tmp_path)
    assert (tmp_path / "ioh/reset/data_f3001_jump_k2/IOHprofiler_f3001_DIM5.dat").exists()
    made(tmp_path, "ea", "onemax:n=4", runs=1)
    assert len(Results.open(tmp_path).runs) == len(results.runs) + 1


def test_a_folder_of_a_later_format_is_refused(tmp_path):
    with contextlib.closing(sqlite3.connect(version_one(tmp_path) / "results.sqlite")) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="format 2, which needs a newer"):
        Results.open(tmp_path)
