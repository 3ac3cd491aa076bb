"""A controller as a state machine, found by stepping the controller itself."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ioh_lambda.compiler.layout import Struct
from ioh_lambda.control.controller import LOOP_SETTINGS, Controller
from ioh_lambda.control.randomness import Distribution
from ioh_lambda.control.step import CROSSOVER, MUTATION, Step, check_step
from ioh_lambda.errors import NotAnalysable
from ioh_lambda.stateful import state_fields

State = tuple[Any, ...]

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
        self._fields, self._attributes = _fields(prepared), set(vars(prepared))
        self.initial = self.read(prepared)
        self._nodes: dict[State, Node] = {}
        self._alike: dict[tuple[Branch, ...], Node] = {}
        self._reactions: dict[tuple[Any, ...], Reaction] = {}

    def __len__(self) -> int:
        return len(self._nodes)

    def read(self, controller: object) -> State:
        values = (getattr(controller, name) for name in self._fields)
        return tuple(
            tuple(value.ravel().tolist()) if isinstance(value, np.ndarray) else value
            for value in values
        )

    def write(self, controller: object, state: State) -> None:
        for name, value in zip(self._fields, state, strict=True):
            held = getattr(controller, name)
            if not isinstance(held, np.ndarray):
                setattr(controller, name, value)
            elif held.flags.writeable:
                held.flat[:] = value

    def started(self, state: State, fitness: float) -> Node:
        """The node after `start`."""
        self.write(self._scratch, state)
        self._scratch.start(self.n, fitness)
        return self._node()

    def updated(self, state: State, outcome: Any) -> Node:
        """The node after `update`."""
        self.write(self._scratch, state)
        self._scratch.update(self.n, outcome)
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
                node = self.updated(branch.state, _PartialOutcome(case))
            except _Unread as unread:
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

    def _node(self) -> Node:
        if undeclared := vars(self._scratch).keys() - self._attributes:
            raise NotAnalysable(f"the class does not declare `{min(undeclared)}` with a value")
        state = self._identify(self.read(self._scratch))
        if state not in self._nodes:
            self._nodes[state] = self.alike(tuple(self._branches(state)))
        return self._nodes[state]

    def _branches(self, state: State) -> Iterator[Branch]:
        draws = _EveryDraw(self._most_branches)
        while draws.next_path():
            self.write(self._scratch, state)
            step = self._scratch.propose(self.n, draws)  # type: ignore[arg-type]
            if not isinstance(step, Step):
                raise NotAnalysable(f"propose must return a Step, not {type(step).__name__}")
            if not step.restart:
                check_step(step, self.n)
            if draws.chance > 0:
                yield Branch(draws.chance, step, self._identify(self.read(self._scratch)))


def _fields(prepared: Controller) -> list[str]:
    """The fields that can change. Any number can, whether or not it is declared as state."""
    declared, names = state_fields(type(prepared)), []  # type: ignore[arg-type]
    for name, value in vars(prepared).items():
        if name in LOOP_SETTINGS or isinstance(value, Struct):
            continue
        if isinstance(value, np.ndarray):
            names += [name] * value.flags.writeable
        elif value is None or isinstance(value, int | float | str | tuple | np.generic):
            names.append(name)
        elif name in declared or name not in prepared.declared_settings():
            raise NotAnalysable(f"its field `{name}` is a {type(value).__name__}, not numbers")
    return names


class _Unread(BaseException):
    """Not an Exception, so that a controller's own `except` does not swallow it."""

    def __init__(self, name: str) -> None:
        self.name = name


class _PartialOutcome:
    """An outcome that reveals which of its other fields a controller reads."""

    def __init__(self, known: dict[str, Any]) -> None:
        vars(self).update(known)

    def __getattr__(self, name: str) -> NoReturn:
        raise _Unread(name)


class _EveryDraw:
    """Stands in for `rng`, and takes each sequence of finite draws in turn, like an odometer."""

    def __init__(self, most_paths: int) -> None:
        self._most_paths, self._paths = most_paths, 0
        self._choices: list[int] = []
        self._sizes: list[int] = []
        self.chance = 1.0

    def next_path(self) -> bool:
        while self._choices and self._choices[-1] + 1 == self._sizes[len(self._choices) - 1]:
            self._choices.pop()
        if self._choices:
            self._choices[-1] += 1
        elif self._paths:
            return False
        self._paths += 1
        self._sizes, self.chance = [], 1.0
        return True

    def _choose(self, size: int) -> int:
        self._sizes.append(size)
        if max(math.prod(self._sizes), self._paths) > self._most_paths:
            raise NotAnalysable(f"one step's draws have more than {self._most_paths:,} results")
        if len(self._choices) < len(self._sizes):
            self._choices.append(0)
        return self._choices[len(self._sizes) - 1]

    def draw(self, distribution: Distribution) -> Any:
        choice = self._choose(len(distribution.values))
        self.chance *= float(distribution.probabilities[choice])
        return distribution.values[choice].item()

    def integers(self, low: int, high: int) -> int:
        self.chance /= high - low
        return low + self._choose(high - low)

    def __getattr__(self, name: str) -> NoReturn:
        raise NotAnalysable(f"rng.{name} is no draw from a finite table")


def within_drift(anchors: Sequence[float]) -> Callable[[State], State]:
    """Identify states whose floats agree to ten digits.

    A rule may compare a float with a round number or with a setting, so a value that has drifted
    to one side of such an anchor is kept apart from it.
    """
    seen: dict[tuple[str, int], float] = {}
    by_digits = {f"{anchor:.10g}": anchor for anchor in anchors}

    def identify(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(identify, value))
        if not isinstance(value, float):
            return value
        digits = f"{value:.10g}"
        anchor = by_digits.get(digits, float(digits))
        near = abs(value - anchor) <= 1e-13 * abs(anchor)
        side = int(value > anchor) - int(value < anchor) if near else 2
        return seen.setdefault((digits, side), value)

    return identify
