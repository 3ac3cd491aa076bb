"""A controller as a state machine, found by stepping the controller itself."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ioh_lambda.control.controller import Controller
from ioh_lambda.control.step import CROSSOVER, MUTATION, Step, check_step
from ioh_lambda.errors import NotAnalysable, described
from ioh_lambda.theory.probes import EveryDraw, PartialOutcome, Unread
from ioh_lambda.theory.states import State, changing_fields, frozen

# What a controller may read of an outcome beyond `improved`: equal, phase, distance.
Details = tuple[bool | None, int | None, int | None]


class Branch(NamedTuple):
    """One result of `propose`. A resumed one has already spent some of its patience."""

    chance: float
    step: Step
    state: State
    resumed: bool = False


@dataclass(eq=False)
class Node:
    """All states that propose alike."""

    branches: tuple[Branch, ...]


@dataclass
class Reaction:
    """The next node after an improvement or a failure, for each case that the controller reads."""

    nodes: dict[Details, Node] = field(default_factory=dict)
    reads_fitness: bool = False

    @property
    def only(self) -> Node | None:
        """The next node, if it is the same in all cases."""
        first, *others = self.nodes.values()
        return first if all(other is first for other in others) else None

    @property
    def reads_winner(self) -> bool:
        return self.only is None and any(key[1:] != (None, None) for key in self.nodes)

    def after(self, equal: bool, phase: int, distance: int) -> Node:
        for a in (None, equal):
            for b in (None, phase):
                for c in (None, distance):
                    if (a, b, c) in self.nodes:
                        return self.nodes[a, b, c]
        raise AssertionError("the cases of a reaction are exhaustive")


class Machine:
    """Steps a prepared controller as plain Python. `identify` says which states are the same."""

    def __init__(
        self,
        prepared: Controller,
        n: int,
        most_branches: int,
        identify: Callable[[State], State] = lambda state: state,
    ) -> None:
        self.n, self._most_branches, self._identify = n, most_branches, identify
        self._charge_copies = prepared.charge_copies
        self._scratch = prepared.fresh()
        self._fields = changing_fields(prepared)
        self._fixed = {
            name: value for name, value in vars(self._scratch).items() if name not in self._fields
        }
        self.initial = self.read(prepared)
        self._nodes: dict[State, Node] = {}
        self._alike: dict[tuple[Branch, ...], Node] = {}
        self._reactions: dict[tuple[Any, ...], Reaction] = {}

    def __len__(self) -> int:
        return len(self._nodes)

    def read(self, controller: object) -> State:
        values = (getattr(controller, name) for name in self._fields)
        return tuple(map(frozen, values))

    def write(self, controller: object, state: State) -> None:
        for name, value in zip(self._fields, state, strict=True):
            held = getattr(controller, name)
            if isinstance(held, list | deque):
                held.clear()
                held.extend(value)
            elif not isinstance(held, np.ndarray):
                setattr(controller, name, value)
            elif held.flags.writeable:
                held.flat[:] = value

    def started(self, state: State, fitness: float) -> Node:
        """The node after `start`."""
        self.write(self._scratch, state)
        self._call(self._scratch.start, fitness)
        return self._node()

    def updated(self, state: State, outcome: Any) -> Node:
        """The node after `update`."""
        self.write(self._scratch, state)
        self._call(self._scratch.update, outcome)
        return self._node()

    def alike(self, branches: tuple[Branch, ...]) -> Node:
        return self._alike.setdefault(branches, Node(branches))

    def repeats(self, step: Step) -> float:
        """The generations after which a step that never improves reports."""
        cost = step.mutants + step.children if step.patience_in_evaluations else 1
        if step.patience == math.inf:
            return math.inf
        if step.patience_in_evaluations and not self._charge_copies:
            raise NotAnalysable("its patience is in evaluations, which free copies make random")
        return math.ceil(step.patience / cost)

    def reaction(self, branch: Branch, improved: bool, fitness: float) -> Reaction:
        """Where a step leads, given the parent's value after it."""
        found = self._reactions.get((branch, improved))
        if found is None or found.reads_fitness:
            found = self._reactions.get((branch, improved, fitness))
        if found is None:
            found = self._react(branch, improved, fitness)
            self._reactions[branch, improved] = found
            if found.reads_fitness:
                self._reactions[branch, improved, fitness] = found
        return found

    def _react(self, branch: Branch, improved: bool, fitness: float) -> Reaction:
        known: dict[str, Any] = {"improved": improved}
        repeats = self.repeats(branch.step)
        if not branch.resumed and (repeats == 1 or not improved):
            known["generations"] = repeats
            if self._charge_copies:
                known["evaluations"] = repeats * int(branch.step.mutants + branch.step.children)
        if improved:
            known |= {"equal": False, "worse": False}
        reaction, cases = Reaction(), [known]
        while cases:
            case = cases.pop()
            try:
                node = self.updated(branch.state, PartialOutcome(case))
            except Unread as unread:
                reaction.reads_fitness |= unread.name == "fitness"
                cases += [case | more for more in self._cases(unread.name, fitness)]
            else:
                equal = None if improved else case.get("equal")
                reaction.nodes[equal, case.get("phase"), case.get("distance")] = node
        return reaction

    def _cases(self, name: str, fitness: float) -> list[dict[str, Any]]:
        if name == "fitness":
            return [{name: fitness}]
        if name in ("equal", "worse"):
            return [{"equal": equal, "worse": not equal} for equal in (True, False)]
        if name in ("phase", "distance"):
            values = (MUTATION, CROSSOVER) if name == "phase" else range(self.n + 1)
            return [{name: value} for value in values]
        raise NotAnalysable(f"it reads outcome.{name} where that is random")

    def require_repeatable(self) -> None:
        """Step some states again, to notice a controller that remembers things elsewhere."""
        states = list(self._nodes)
        for state in states[:: len(states) // 10 + 1]:
            node = self._nodes[state]
            if len(node.branches) < 100 and tuple(self._branches(state)) != node.branches:
                raise NotAnalysable("it depends on something other than its fields")

    def _call(self, method: Callable[[int, Any], Any], argument: object) -> Any:
        try:
            result = method(self.n, argument)
        except NotAnalysable:
            raise
        except Exception as error:
            raise NotAnalysable(f"it raises {described(error)}") from error
        present = vars(self._scratch)
        if len(present) > len(self._fields) + len(self._fixed):
            name = min(present.keys() - {*self._fields, *self._fixed})
            raise NotAnalysable(f"the class does not declare `{name}` with a value")
        for name, value in self._fixed.items():
            if present[name] is not value:
                raise NotAnalysable(f"it replaces `{name}`; choose between tables with a number")
        return result

    def _node(self) -> Node:
        state = self._identify(self.read(self._scratch))
        if state not in self._nodes:
            self._nodes[state] = self.alike(tuple(self._branches(state)))
        return self._nodes[state]

    def _branches(self, state: State) -> Iterator[Branch]:
        draws = EveryDraw(self._most_branches)
        while draws.next_path():
            self.write(self._scratch, state)
            step = self._call(self._scratch.propose, draws)
            if not isinstance(step, Step):
                raise NotAnalysable(f"propose must return a Step, not {type(step).__name__}")
            if not step.restart:
                check_step(step, self.n)
            if draws.chance > 0:
                yield Branch(draws.chance, step, self._identify(self.read(self._scratch)))
