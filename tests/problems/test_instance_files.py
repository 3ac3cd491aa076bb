"""Each format against its meaning, however the file was saved, and the errors of broken files."""

import bz2
import gzip
import lzma
import pickle
import random
import re
import tracemalloc

import naive
import pytest

import ioh_lambda
from ioh_lambda import InputError, Problem, registry
from ioh_lambda.problems.files import text

CLAUSES = [(1, [1, -2]), (1, [-1, 2, 3, -4]), (1, [4]), (1, [])]
WEIGHTED = [(None, [1, -2]), (7, [-1, 2, 3]), (0, []), (0, [2]), (3, [-4]), (None, [4, 3])]
EDGES = [(0, 1, 1.5), (1, 2, -2), (3, 2, 0.25), (0, 3, 0)]

# The spec, a clean file and what it means.
FILES = {
    "cnf": (
        "maxsat:",
        "p cnf 4 4\n1 -2 0\n-1 2\n3 -4 0 4 0\n0\n",
        lambda x: naive.max_sat(x, CLAUSES),
    ),
    "satlib": (
        "maxsat:",
        "c SATLIB\np cnf 4  3 \n 1 -2 0\n-1 2 3 -4 0\n4 0\n%\n0\n",
        lambda x: naive.max_sat(x, CLAUSES[:3]),
    ),
    "wcnf": (
        "maxsat:",
        "p wcnf 4 2\n5 1 -2 0\n9 -4 0\n",
        lambda x: naive.max_sat(x, [(5, [1, -2]), (9, [-4])]),
    ),
    "wcnf-top": (
        "maxsat:",
        "p wcnf 4 6 11\n11 1 -2 0\n7 -1 2 3 0\n0 0\n0 2 0\n3 -4 0\n99 4 3 0\n",
        lambda x: naive.max_sat(x, WEIGHTED),
    ),
    "wcnf-2022": (
        "maxsat:",
        'c{"n": 4}\n0 0\nh 1 -2 0\n7 -1 2 3 0\n0 2 0\n3 -4 0\nh 4 3 0\n',
        lambda x: naive.max_sat(x, WEIGHTED),
    ),
    "p3": (
        "ising:",
        "-3 0011\n3\n0 1 1\n1 2 -1\n2 3 1\n",
        lambda x: naive.energy(x, [(0, 1, 1), (1, 2, -1), (2, 3, 1)]),
    ),
    "edge-list": (
        "ising:format=edge-list,",
        "1 2 1.5\n2 3 -2\n4 3 2.5e-1\n1 4 0\n2 2 -1\n",
        lambda x: naive.energy(x, [*EDGES, (1, 1, -1)]),
    ),
    "rudy": (
        "ising:format=rudy,",
        "4 4\n1 2 1.5\n2 3 -2\n4 3 .25\n1 4 0\n",
        lambda x: naive.cut(x, EDGES),
    ),
    "plain": ("partition:", "078 5 0.5 4e9\n", lambda x: naive.heavier_side(x, [78, 5, 0.5, 4e9])),
    "counted": (
        "partition:format=counted,",
        "4\n8 500 300 100\n",
        lambda x: naive.heavier_side(x, [8, 500, 300, 100]),
    ),
}

SAVED = {
    "clean": str.encode,
    "windows": lambda clean: clean.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda clean: clean.replace("\n", "\r").encode(),
    "tabs and gaps": lambda clean: (
        "\n" + clean.replace(" ", "\t").replace("\n", " \n\n")
    ).encode(),
    "no final newline": lambda clean: clean.rstrip().encode(),
    "commas": lambda clean: clean.replace(" ", ",").encode(),
    "comments": lambda clean: clean.replace("\n", " # 1 2\nc é 3\n% 4\n").encode("latin-1"),
    "gzip": lambda clean: gzip.compress(clean.encode()),
    "bzip2": lambda clean: bz2.compress(clean.encode()),
    "xz": lambda clean: lzma.compress(clean.encode()),
}


@pytest.fixture
def load(tmp_path):
    def load(spec, content):
        path = tmp_path / "instance"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ioh_lambda.problem(f"{spec}file={path}")

    return load


@pytest.mark.parametrize("name", FILES)
def test_a_file_means_the_same_however_it_was_saved(load, name):
    spec, clean, meaning = FILES[name]
    points = naive.all_points(4)
    for way, save in SAVED.items():
        problem = load(spec, save(clean))
        assert problem(points).tolist() == [meaning(x) for x in points], way
    assert problem.target == (-3 if name == "p3" else None)
    minimises = problem.meta_data.optimization_type.name == "MIN"
    assert minimises == (name in ("p3", "edge-list", "plain", "counted"))


def test_a_broken_hard_clause_is_worse_than_no_soft_weight_at_all(load):
    problem = load("maxsat:", "h 1 0\n5 -1 0\n6 -1 0\n")
    assert problem([0]) < problem([1]) == 0


@pytest.mark.parametrize(
    ("spec", "content", "message"),
    [
        ("maxsat:", "c nothing\n", "has no data"),
        ("maxsat:", "p cnf 0 1\n0\n", "line 1: the formula has no variables"),
        ("maxsat:", "c\np sat 3 1\n", "line 2: the header should be"),
        ("maxsat:", "p cnf 2 2\n1 2 0\n", "line 1: the header announces 2 clauses"),
        ("maxsat:", "p cnf 2 1\n\nc\n1 -3 0\n", "line 4: the literal -3 is out of range"),
        ("maxsat:", "p cnf 2 2\n1 0\n1 x 0\n", "line 3: 'x' is not a number"),
        ("maxsat:", "p cnf 2 1\n1 nan 0\n", "line 2: 'nan' is not a number"),
        ("maxsat:", "p cnf 2 1\n1 1.5 0\n", "line 2: a literal is a whole number, not 1.5"),
        ("maxsat:", "p cnf 2 2\n1 0\n1\n2\n", "line 3: the last clause does not end with 0"),
        ("maxsat:", "p cnf 2 1\nh 1 0\n", "line 2: only a weighted clause's first word can be h"),
        ("maxsat:", "1 1 0\n%\n2 2 0\n", "line 2: a lone % ends the formula"),
        ("maxsat:", "1 2 0\n-1 2 0\n", "line 2: a weight is a whole number from 0, not -1; a CNF"),
        ("maxsat:", "1,500 2 0\n", "line 1: a comma may part two numbers or be part of one"),
        ("maxsat:", f"1 1 0\n{2**53} 1 0\n", "line 2: the soft weight"),
        ("maxsat:", f"{2**52} 1 0\n{2**52} 1 0\n", "instance: the values reach 2^53"),
        ("maxsat:", "p cnf 1 1\n1 0\n".encode("utf-16"), "save it as UTF-8"),
        ("maxsat:", gzip.compress(b"p cnf 1 1\n1 0\n", mtime=0)[:-6], "damaged or cut short"),
        ("ising:", "1 2 1\n", "give format=edge-list"),
        ("ising:", "2 1\n1 2 1\n", "or format=rudy"),
        ("ising:", "-2 00\n1\n0 1 1\n", "line 1: the stated ground energy is -2"),
        ("ising:", "-1 00\n1\n0 2 1\n", "line 3: there is no node 2"),
        ("ising:format=p3,", "2 1\n1 2 1\n", "line 1: P3's files start with"),
        ("ising:format=rudy,", "1 2 1\n", "line 1: rudy's header is"),
        ("ising:format=rudy,", "2 2\n1 2 1\n", "line 1: the header announces 2 edges"),
        ("ising:format=rudy,", "2 2\n1 2 1\n2 2 5\n", "line 3: an edge from node 2 to itself"),
        ("ising:format=edge-list,", "2 1\n1 2 1\n", "line 1: expected the 3 numbers"),
        ("ising:format=edge-list,", "1 2 1\n0 1 1\n", "line 2: there is no node 0"),
        ("ising:format=edge-list,", "1 2 1\n2 3 0,5\n", "line 2: a comma may part"),
        ("partition:", "2 5 7", "give format=counted or format=plain"),
        ("partition:", "4\n5 7 9", "give format=counted or format=plain"),
        ("partition:format=counted,", "4\n5 7 9", "line 1: the count is 4, and 3 numbers follow"),
        ("partition:", "5\n-7\n", "line 2: a weight is finite and not negative, not -7"),
        ("partition:", "12\n0,5\n", "line 2: a comma may part"),
        ("partition:", "1,200 3,400", "line 1: a comma may part"),
        ("partition:", "5\n#DIV/0!\n7", "line 2: '#DIV/0!' is not a number"),
        ("partition:", "weight\n5\n", "line 1: 'weight' is not a number"),
    ],
)  # fmt: skip
def test_a_malformed_file_names_the_line_and_the_cause(load, spec, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(spec, content)


@pytest.mark.parametrize(
    ("spec", "content"),
    [
        ("maxsat:", f"p cnf {10**12} 1\n1 0\n"),
        ("maxsat:", f"p cnf 1 {10**12}\n1 0\n"),
        ("maxsat:", f"1 {10**12} 0\n"),
        ("ising:format=rudy,", f"{10**12} 1\n1 2 1\n"),
        ("ising:format=edge-list,", f"1 {10**12} 1\n"),
        ("partition:format=counted,", f"{10**12} 1 2\n"),
    ],
)
def test_a_huge_announced_size_allocates_nothing(load, spec, content):
    load("maxsat:", "1 1 0")
    tracemalloc.start()
    with pytest.raises(InputError, match=r"line 1: .*0,000,000"):
        load(spec, content)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5e6


def test_lines_are_counted_across_blocks(load, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK", 7)
    body = "p cnf 2 40\n" + "1 -2 0\n\nc note\n" * 39
    assert load("maxsat:", body + "2 0")([0, 0]) == 39
    for last in ("3 0", "x 0"):
        with pytest.raises(InputError, match="line 119"):
            load("maxsat:", body + last)


def test_a_damaged_file_is_read_or_refused_and_never_crashes(load):
    rng, refused = random.Random(1), 0
    for spec, clean, _ in list(FILES.values()) * 40:
        words = re.split(r"(\s+)", clean)
        for _ in range(2):
            words[rng.randrange(len(words))] = rng.choice([*"0h%p,\n ", "", "-1", "1e999", ".5"])
        try:
            problem = load(spec, "".join(words))
        except InputError:
            refused += 1
        else:
            assert abs(problem([1] * problem.meta_data.n_variables)) < 2**63
    assert 0 < refused < 400


@pytest.fixture
def folder(tmp_path):
    for number in (10, 9, 1):
        (tmp_path / f"list-{number}.txt").write_text(f"{number} 100 200")
    (tmp_path / "LICENSE.txt").write_text("words")
    (tmp_path / ".DS_Store").write_text("words")
    return tmp_path


@pytest.mark.parametrize("pattern", ["", "list-*.txt"])
def test_runs_meet_the_files_in_turn(folder, pattern):
    origin = Problem.configured(f"partition:file={folder / pattern}")
    met = [origin.create(origin.instance_for(run)) for run in (1, 2, 3, 4)]
    assert [problem([0, 0, 0]) for problem in met] == [301, 309, 310, 301]
    assert [problem.meta_data.instance for problem in met] == [1, 2, 3, 1]
    with pytest.raises(InputError, match="has instances 1 to 3, not 4"):
        ioh_lambda.problem(f"partition:file={folder / pattern},instance=4")


def test_files_count_by_content(folder):
    def key(pattern):
        return registry.canonical(Problem.configured(f"partition:file={folder / pattern}"))

    before = key("")
    (folder / "list-10.txt").rename(folder / "list-11.txt")
    assert key("list-*") == before
    (folder / "list-9.txt").write_text("5 6 7")
    assert key("") != before


def test_a_pickled_problem_takes_its_files_along(tmp_path):
    path = tmp_path / "weights.gz"
    path.write_bytes(gzip.compress(b"11 22 44"))
    sent = pickle.dumps(Problem.configured(f"partition:file={path}"))
    path.unlink()
    assert ioh_lambda.problem(pickle.loads(sent))([1, 1, 0]) == 44


def test_a_built_problem_can_be_pickled_after_its_file_is_gone(load, tmp_path):
    problem = load("partition:", "11 22 55")
    (tmp_path / "instance").unlink()
    assert pickle.loads(pickle.dumps(problem))([1, 1, 0]) == 55


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file found at .*\.cnf"):
        ioh_lambda.problem(f"maxsat:file={tmp_path}/*.cnf")
