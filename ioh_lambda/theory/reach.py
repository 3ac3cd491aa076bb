"""Which controller states a run can be in at each value. Any outcome is taken to be possible."""

from collections.abc import Iterable, Iterator

import numpy as np

from ioh_lambda.errors import NotAnalysable
from ioh_lambda.theory.law import Levels
from ioh_lambda.theory.machine import Branch, Machine, Node
from ioh_lambda.theory.states import State

MOST_STATES = 20_000
_MOST_STEPS = 2_000_000
_MOST_RESTART_STATES = 50


class Reach:
    """`nodes[rank]` holds the nodes at one value, and `restarts` the states that ask for one."""

    def __init__(self, machine: Machine, levels: Levels, start_ones: int | None) -> None:
        self._machine, self._levels = machine, levels
        order = np.argsort(levels.ranks, kind="stable")
        open_levels = order[~levels.ends[order]]
        self.levels_at: dict[int, list[int]] = {}
        for ones in open_levels.tolist():
            self.levels_at.setdefault(int(levels.ranks[ones]), []).append(ones)
        self.restarts: dict[State, None] = {}
        known = -1
        while known < len(self.restarts):
            known = len(self.restarts)
            self._sweep(start_ones, list(self.restarts))

    def resumed(self, branch: Branch, ones: int) -> Node | None:
        """The rest of a step's patience, where a tie can move the parent in the middle of it."""
        step = branch.step
        if not (step.accept_ties and self._levels.is_tied(ones)):
            return None
        repeats = self._machine.repeats(step)
        if repeats == 1:
            return None
        rest = step._replace(patience=repeats - 1, patience_in_evaluations=False)
        return self._machine.alike((Branch(1.0, rest, branch.state, resumed=True),))

    def _sweep(self, start_ones: int | None, restarts: list[State]) -> None:
        machine = self._machine
        self.nodes: dict[int, list[Node]] = {}
        self.steps = 0
        below: dict[Branch, None] = {}
        arriving: dict[Node, None] = {}
        by_fitness: list[Branch] = []
        for rank, levels in self.levels_at.items():
            value = float(self._levels.values[levels[0]])
            starts = [machine.initial] * (start_ones is None or start_ones in levels) + restarts
            entries = [machine.started(state, value) for state in starts]
            candidates, by_fitness = by_fitness, []
            for branch in candidates:
                reaction = machine.reaction(branch, True, value)
                if reaction.reads_fitness:
                    by_fitness.append(branch)
                    entries += reaction.nodes.values()
                else:
                    arriving |= dict.fromkeys(reaction.nodes.values())
            nodes = self._closure([*entries, *arriving], levels[0], value)
            for branch in _generations(nodes):
                self.steps += len(levels)
                if branch not in below:
                    below[branch] = None
                    by_fitness.append(branch)
            if self.steps > _MOST_STEPS:
                raise NotAnalysable(f"the chain has more than {_MOST_STEPS:,} states and steps")
            if nodes:
                self.nodes[rank] = nodes

    def _closure(self, entries: list[Node], ones: int, value: float) -> list[Node]:
        found = dict.fromkeys(entries)
        pending = list(found)
        while pending:
            for branch in pending.pop().branches:
                for node in self._after_failure(branch, ones, value):
                    if node not in found:
                        found[node] = None
                        pending.append(node)
            if max(len(found), len(self._machine)) > MOST_STATES:
                raise NotAnalysable(f"it has more than {MOST_STATES:,} states")
        return list(found)

    def _after_failure(self, branch: Branch, ones: int, value: float) -> Iterable[Node]:
        if branch.step.restart:
            self.restarts[branch.state] = None
            if len(self.restarts) > _MOST_RESTART_STATES:
                raise NotAnalysable(f"it restarts from more than {_MOST_RESTART_STATES} states")
            return ()
        if rest := self.resumed(branch, ones):
            return (rest,)
        if branch.step.patience == np.inf:
            return ()
        return self._machine.reaction(branch, False, value).nodes.values()


def _generations(nodes: list[Node]) -> Iterator[Branch]:
    return (branch for node in nodes for branch in node.branches if not branch.step.restart)
