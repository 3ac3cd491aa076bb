"""The expected cost from every state, level by level from the best value down.

A value is a vector of logarithms: evaluations, generations, the chance to end before any restart,
the generations spent at the present value, and the chance of each kind of restart.
"""

import math
from collections.abc import Iterator

import numpy as np

from ioh_lambda.control.controller import Controller
from ioh_lambda.errors import NotAnalysable
from ioh_lambda.theory.elimination import Row, log_add, solve
from ioh_lambda.theory.factorials import log_factorials
from ioh_lambda.theory.law import Law, Levels, Winners
from ioh_lambda.theory.machine import Branch, Machine, Node, Reaction
from ioh_lambda.theory.offspring import Floats, Integers
from ioh_lambda.theory.reach import Reach
from ioh_lambda.theory.states import State, within_drift

EVALUATIONS, GENERATIONS, ENDS, STAY, RESTARTS = range(5)

_MOST_BRANCHES = 20_000
_MOST_WORK = 2e10
_MOST_VALUES = 10**8

# A term is left out only if its chance, times all that it could change, is below this.
_NEGLIGIBLE = math.log(1e-15)
_FIRST_FLOOR = math.log(1e-19)

Place = tuple[int, Node]


class Chain:
    """A controller on a function of the number of ones."""

    def __init__(self, prepared: Controller, levels: Levels) -> None:
        anchors = [value for value in vars(prepared).values() if isinstance(value, float)]
        self._machine = Machine(prepared, levels.n, _MOST_BRANCHES, within_drift(anchors))
        self._levels, self._start_ones = levels, prepared.start_ones
        self._law = Law(levels, prepared)
        self._reach = Reach(self._machine, levels, prepared.start_ones)
        self._machine.require_repeatable()
        self._restarts = {state: RESTARTS + i for i, state in enumerate(self._reach.restarts)}
        self._nothing = np.full(RESTARTS + len(self._restarts), -math.inf)
        self._ended = self._nothing.copy()
        self._ended[ENDS] = 0.0
        self._values: dict[Node, Floats] = {}
        self._largest = self._ended

    def logarithms(self) -> tuple[float, float]:
        """ln of the expected evaluations and generations of a whole run."""
        self._refuse_if_large()
        for rank in reversed(self._reach.nodes):
            self._solve_rank(rank)
        rows: dict[State | None, Row[State | None]] = {
            state: self._start_row(state, None) for state in self._restarts
        }
        rows[None] = self._start_row(self._machine.initial, self._start_ones)
        value = solve(rows)[None]
        return float(value[EVALUATIONS]), float(value[GENERATIONS])

    def _refuse_if_large(self) -> None:
        reach, n = self._reach, self._levels.n
        nodes = {node for nodes in reach.nodes.values() for node in nodes}
        work = 0.0
        if reach.steps > 1000:
            rank = list(reach.nodes)[len(reach.nodes) // 2]
            steps = [one.step for node in reach.nodes[rank] for one in node.branches]
            sample = [step for step in steps[:: len(steps) // 8 + 1] if not step.restart]
            for step in sample:
                self._law.winners(reach.levels_at[rank][0], step, _FIRST_FLOOR, rank + 1)
            work = self._law.work / max(len(sample), 1) * reach.steps
        if work > _MOST_WORK or len(nodes) * n * len(self._nothing) > _MOST_VALUES:
            raise NotAnalysable(
                f"the chain is too large: {reach.steps:,} pairs of a level and a step. "
                "Try a smaller n, or start_ones= near the optimum"
            )

    def _start_row(self, state: State, ones: int | None) -> Row[State | None]:
        n, logs = self._levels.n, log_factorials(self._levels.n)
        gain = self._nothing.copy()
        gain[EVALUATIONS] = 0.0
        for level in range(n + 1) if ones is None else [ones]:
            uniform = logs[n] - logs[level] - logs[n - level] - n * math.log(2)
            value = self._ended
            if not self._levels.ends[level]:
                node = self._machine.started(state, float(self._levels.values[level]))
                value = self._values[node][level]
            gain = np.logaddexp(gain, value + (uniform if ones is None else 0.0))
        row: Row[State | None] = Row(gain, exit=float(gain[ENDS]))
        for restart, column in self._restarts.items():
            row.add_move(restart, float(gain[column]))
        return row

    def _solve_rank(self, rank: int) -> None:
        """Solve with a floor, and again with a lower one if the result shows the need."""
        places = [
            (ones, node) for ones in self._reach.levels_at[rank] for node in self._reach.nodes[rank]
        ]
        floor = _FIRST_FLOOR
        while True:
            self._winners: dict[tuple[object, ...], Winners] = {}
            solved = solve({place: self._row(place, floor) for place in places})
            table = np.array(list(solved.values()))
            needed = self._floor_needed(table)
            if floor <= needed:
                break
            # Without any exit there is no telling how low to go.
            floor = needed - 5 if needed > -math.inf or floor < -700 else 4 * floor
            if self._law.work > 2 * _MOST_WORK:
                raise NotAnalysable("the chain is too large for the accuracy that it needs")
        self._largest = np.maximum(self._largest, table.max(axis=0))
        for (ones, node), value in solved.items():
            self._values_of(node)[ones] = value
            self._values[node][ones, STAY] = -math.inf

    def _floor_needed(self, table: Floats) -> float:
        kept = table[:, :STAY] if self._restarts else table[:, :ENDS]
        with np.errstate(invalid="ignore"):
            spread = self._largest[: kept.shape[1]] - kept
        spread = np.nan_to_num(spread, nan=0.0, posinf=math.inf).max(axis=1).clip(0)
        return _NEGLIGIBLE - float((table[:, STAY].clip(0) + spread).max())

    def _values_of(self, node: Node) -> Floats:
        if node not in self._values:
            self._values[node] = np.where(self._levels.ends[:, None], self._ended, self._nothing)
        return self._values[node]

    def _row(self, place: Place, floor: float) -> Row[Place]:
        row: Row[Place] = Row(self._nothing)
        for branch in place[1].branches:
            if branch.step.restart:
                gain = self._nothing.copy()
                gain[self._restarts[branch.state]] = math.log(branch.chance)
                row.add_gain(gain)
                row.exit = log_add(row.exit, math.log(branch.chance))
            else:
                self._add_step(row, place[0], branch, floor)
        return row

    def _add_step(self, row: Row[Place], ones: int, branch: Branch, floor: float) -> None:
        levels, step, rank = self._levels, branch.step, int(self._levels.ranks[ones])
        resumed = self._reach.resumed(branch, ones)
        repeats = 1 if resumed else self._machine.repeats(step)
        failure = None
        if repeats < math.inf and not resumed:
            failure = self._machine.reaction(branch, False, float(levels.values[ones]))
        law = self._generation(ones, branch, failure, floor - math.log(branch.chance))
        winners = np.arange(law.first, law.first + len(law.log_chances))
        better = levels.ranks[winners] > rank
        log_leaves = float(np.logaddexp.reduce(law.log_chances[better], axis=None))
        log_length, log_last = _patience(log_leaves, repeats)
        weight = math.log(branch.chance)

        gain = self._after_improvement(branch, winners[better], law.log_chances[better])
        gain[EVALUATIONS] = log_add(gain[EVALUATIONS], _log(law.mean_cost))
        gain[GENERATIONS], gain[STAY] = log_add(gain[GENERATIONS], 0.0), 0.0
        gain[gain > -math.inf] += weight + log_length
        row.add_gain(gain)
        # A step that waits for ever is an exit too: its gain is already infinite.
        leaves = 0.0 if repeats == math.inf else log_leaves + log_length
        row.exit = log_add(row.exit, weight + leaves)

        if repeats == math.inf:
            return
        for index, column in np.argwhere((law.log_chances > -math.inf) & ~better[:, None]).tolist():
            equal = levels.ranks[winners[index]] == rank
            level = int(winners[index]) if equal and step.accept_ties else ones
            node = resumed or failure.only or failure.after(equal, column % 2, column // 2)  # type: ignore[union-attr]
            row.add_move((level, node), weight + log_last + law.log_chances[index, column])

    def _generation(
        self, ones: int, branch: Branch, failure: Reaction | None, floor: float
    ) -> Winners:
        """The law, in no more detail than the controller and the table call for."""
        step, rank = branch.step, int(self._levels.ranks[ones])
        by_distance = self._success(branch, rank) is None and self._reads_winner(branch, rank)
        lowest = rank if step.accept_ties and self._levels.is_tied(ones) else rank + 1
        if failure is not None and failure.only is None:
            lowest, by_distance = 0, by_distance or failure.reads_winner
        key = ones, step[:6], lowest, by_distance, floor
        if key not in self._winners:
            floor = min(floor, _FIRST_FLOOR + 20)
            self._winners[key] = self._law.winners(ones, step, floor, lowest, by_distance)
        return self._winners[key]

    def _open_values_above(self, rank: int) -> Iterator[float]:
        for other, levels in self._reach.levels_at.items():
            if other > rank:
                yield float(self._levels.values[levels[0]])

    def _success(self, branch: Branch, rank: int) -> Node | None:
        """The node after any improvement, if that is always the same."""
        top = next(reversed(self._reach.levels_at))
        if rank == top:
            return Node(())
        value = float(self._levels.values[self._reach.levels_at[top][0]])
        reaction = self._machine.reaction(branch, True, value)
        return None if reaction.reads_fitness else reaction.only

    def _reads_winner(self, branch: Branch, rank: int) -> bool:
        values = self._open_values_above(rank)
        return any(self._machine.reaction(branch, True, value).reads_winner for value in values)

    def _after_improvement(self, branch: Branch, winners: Integers, log_chances: Floats) -> Floats:
        """The sum over better winners of their chance times the value that follows."""
        rows, columns = np.nonzero(log_chances > -math.inf)
        levels = winners[rows]
        if not len(levels):
            return self._nothing.copy()
        if self._levels.ends[levels].all():
            following = np.broadcast_to(self._ended, (len(levels), len(self._ended)))
        elif node := self._success(branch, -1):
            following = self._values_of(node)[levels]
        else:
            following = np.array(
                [
                    self._following(branch, *pair)
                    for pair in zip(levels.tolist(), columns.tolist(), strict=True)
                ]
            )
        terms = following + log_chances[rows, columns, None]
        total: Floats = np.logaddexp.reduce(terms, axis=0)
        return total

    def _following(self, branch: Branch, ones: int, column: int) -> Floats:
        if self._levels.ends[ones]:
            return self._ended
        reaction = self._machine.reaction(branch, True, float(self._levels.values[ones]))
        value: Floats = self._values[
            reaction.only or reaction.after(False, column % 2, column // 2)
        ][ones]
        return value


def _patience(log_leaves: float, repeats: float) -> tuple[float, float]:
    """ln of a step's mean length in generations, and of the chance that it gets to the last."""
    if repeats == 1:
        return 0.0, 0.0
    if repeats == math.inf:
        return -log_leaves, -math.inf
    if log_leaves + math.log(repeats) < -40:
        return math.log(repeats), 0.0
    stays = -math.inf if log_leaves >= 0 else _log_complement(log_leaves)
    return math.log(-math.expm1(repeats * stays)) - log_leaves, (repeats - 1) * stays


def _log_complement(log_chance: float) -> float:
    if log_chance < -1:
        return math.log1p(-math.exp(log_chance))
    return math.log(-math.expm1(log_chance))


def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf
