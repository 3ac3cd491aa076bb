"""Spin glasses and cuts: P3's files, edge lists with fields, and rudy (Gset, Biq Mac)."""

import math
from typing import Literal

import numpy as np

from ioh_lambda.problems.definition import LARGEST_N
from ioh_lambda.problems.files.source import Source
from ioh_lambda.problems.files.text import Numbers, Text, is_fraction, open_text
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.problems.quadratic import Graph, ising_problem, max_cut_problem

GraphFormat = Literal["p3", "edge-list", "rudy"]

MOST_EDGES = 5 * 10**7


def read_spin_glass(source: Source, format: GraphFormat | None = None) -> KernelProblem:
    """The problem that a file holds. Only P3's format can be told from the content."""
    with open_text(source) as text:
        if format == "edge-list":
            return ising_problem(_edges(text, text.numbers(), first=1, n=None))
        if format == "rudy":
            return max_cut_problem(_rudy(text))
        return _p3(text, chosen=format is not None)


def _p3(text: Text, chosen: bool) -> KernelProblem:
    first, first_line = text.peek(), text.take()
    second = text.peek()
    if len(first) != 2 or set(first[1]) - set("01") or len(second) != 1:
        cause = (
            "P3's files start with the ground energy and its bits, and then the number of edges"
            if chosen
            else "`i j w` lines have two meanings: give format=edge-list (no header; minimise "
            "the energy) or format=rudy (header `nodes edges`; maximise the cut)"
        )
        raise text.error(cause, first_line)
    n = text.count(str(len(first[1])), "the number of spins", 1, LARGEST_N)
    graph = _announced_edges(text, second[0], first=0, n=n)
    built = ising_problem(graph, ground_state=np.frombuffer(first[1].encode(), "S1") == b"1")
    if not math.isclose(text.number(first[0], first_line), built.optimum.y, rel_tol=1e-5):
        cause = f"the stated ground energy is {first[0]}, and its bits have {built.optimum.y:.12g}"
        raise text.error(cause, first_line)
    return built


def _rudy(text: Text) -> Graph:
    words = text.peek()
    if len(words) != 2:
        raise text.error("rudy's header is `nodes edges`; a file without one is format=edge-list")
    n = text.count(words[0], "the number of nodes", 1, LARGEST_N)
    return _announced_edges(text, words[1], first=1, n=n, loops=False)


def _announced_edges(text: Text, count: str, first: int, n: int, loops: bool = True) -> Graph:
    edges, line = text.count(count, "the number of edges", 0, MOST_EDGES), text.take()
    numbers = text.numbers()
    graph = _edges(text, numbers, first, n)
    if not loops:
        cause = "an edge from node {} to itself: this looks like a QUBO matrix, not a graph to cut"
        numbers.refuse(graph.pairs[:, 0] == graph.pairs[:, 1], cause, lambda edge: 3 * edge)
    if (found := len(graph.weights)) != edges:
        raise text.error(f"the header announces {edges:,} edges, and the file has {found:,}", line)
    return graph


def _edges(text: Text, numbers: Numbers, first: int, n: int | None) -> Graph:
    """Lines of `i j w`, whose nodes count from `first`. Without n, the largest node sets it."""
    wrong = (numbers.counts != 0) & (numbers.counts != 3)
    if wrong.any():
        numbers.refuse_doubtful_comma()
        line = int(wrong.argmax())
        count = numbers.counts[line]
        hint = "; a file with a header is format=rudy or p3" if n is None and line == 0 else ""
        cause = f"expected the 3 numbers `i j w`, and found {count}{hint}"
        raise text.error(cause, numbers.first_line + line)
    rows = numbers.values.reshape(-1, 3)
    nodes, last = rows[:, :2], first + (n or LARGEST_N) - 1
    numbers.refuse(
        (nodes < first) | (nodes > last) | is_fraction(nodes),
        f"there is no node {{}}: nodes are whole numbers from {first} to {last:,}",
        lambda end: end + end // 2,
    )
    numbers.refuse(np.isinf(numbers.values), "a weight is too large")
    pairs = nodes.astype(np.int64) - first
    return Graph(n or int(pairs.max()) + 1, pairs, rows[:, 2])
