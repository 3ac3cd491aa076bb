"""The cycle that a controller falls into while it keeps failing."""

import math
from dataclasses import dataclass, field

from ioh_lambda.control.controller import Controller
from ioh_lambda.control.step import ImpossibleStep
from ioh_lambda.errors import NotAnalysable
from ioh_lambda.theory.machine import Machine, Node

# The most steps in a cycle, counting every result of its draws.
MOST_STEPS = 20_000


@dataclass(eq=False)
class Walk:
    """The nodes that failures lead through from a first one, found only as far as was asked."""

    machine: Machine
    fitness: float
    upcoming: Node
    positions: dict[Node, int] = field(default_factory=dict)
    steps: int = 0
    obstacle: str = ""

    def cycle(self, most_steps: float, most_states: float = math.inf) -> list[Node] | None:
        """The cycle, if the walk closes within these limits. Earlier calls do not matter."""
        most_steps = min(most_steps, MOST_STEPS)
        while not (self.obstacle or self.upcoming in self.positions):
            steps = self.steps + len(self.upcoming.branches)
            if steps > most_steps or len(self.positions) + 1 > most_states:
                return None
            try:
                self._advance()
            except (NotAnalysable, ImpossibleStep) as reason:
                self.obstacle = str(reason)
        if self.obstacle or self.steps > most_steps or len(self.positions) > most_states:
            return None
        return list(self.positions)[self.positions[self.upcoming] :]

    def _advance(self) -> None:
        node = self.upcoming
        self.positions[node] = len(self.positions)
        self.steps += len(node.branches)
        following = set()
        for branch in node.branches:
            if branch.step.restart:
                raise NotAnalysable("it restarts")
            if self.machine.repeats(branch.step) >= 2**53:
                raise NotAnalysable(WAITS)
            following.add(self.machine.reaction(branch, False, self.fitness).only)
        successor = following.pop()
        if following or successor is None:
            raise NotAnalysable("its next state after a failure is random")
        self.upcoming = successor


WAITS = "it waits out a step's patience"


def new_machine(prepared: Controller, n: int) -> Machine:
    return Machine(prepared, n, MOST_STEPS)


def stall_behaviour(prepared: Controller, n: int) -> tuple[bool, str]:
    """Whether fast-forward covers a controller that fails from its start on, and how or why not."""
    try:
        machine = new_machine(prepared, n)
        walk = Walk(machine, n / 2, machine.started(machine.initial, n / 2))
    except (NotAnalysable, ImpossibleStep) as reason:
        return False, str(reason)
    cycle = walk.cycle(math.inf)
    if any(branch.step.patience > n for node in walk.positions for branch in node.branches):
        otherwise = walk.obstacle not in ("", WAITS)
        return True, f"but only while {WAITS}; {walk.obstacle}" if otherwise else WAITS
    if cycle is None:
        return False, walk.obstacle or f"its state does not repeat within {MOST_STEPS:,} steps"
    if len(cycle) > 1:
        return True, f"its state cycles through {len(cycle)} steps"
    return True, "its step is redrawn" if len(cycle[0].branches) > 1 else "its state stays fixed"
