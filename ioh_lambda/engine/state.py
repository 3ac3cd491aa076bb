"""All that the loop knows, so that it can return at any evaluation and resume."""

from dataclasses import dataclass

from ioh_lambda.compiler.callee import Callee
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.control.randomness import Random
from ioh_lambda.engine.sampling import CountLaw
from ioh_lambda.engine.steering import Link
from ioh_lambda.problems.kernel import Bits, Port

# What the loop does next.
FIRST_PARENT, NEW_PARENT, CONSULT, GENERATION, MUTANTS, CHILDREN, FINISH = range(7)

ALLOW, RESAMPLE, SHIFT = range(3)

# Where the first parent comes from, if not from a given number of ones.
UNIFORM, GIVEN_POINT = -1, -2

OWN_SIZE = -1
NEVER = 2**63 - 1


@dataclass
class Run(Struct):
    """One parent and its generation in progress. Values are oriented as in the tally.

    An offspring is a subset of a pool of positions, flipped in the parent. A mutant's pool is all
    n positions and a child's is the flips of the best mutant. A route's subclass holds the parent.
    """

    n: int
    index: int
    link: Link
    controller: Callee
    port: Port
    # Ties have a stream of their own, so that a phase's points do not depend on their values.
    variation: Random
    tie_breaking: Random
    mutation_law: CountLaw
    best_x: Bits

    # The counting rules.
    zero_flips: int
    charge_copies: bool
    mutant_competes: bool
    keep_copies: bool
    start_ones: int

    stage: int = FIRST_PARENT
    fitness: float = 0.0
    trapped: bool = False

    # The phase. `shared_size` is the number of flips, if all its offspring have the same.
    left: int = 0
    pool_size: int = 0
    shared_size: int = OWN_SIZE
    mutant_value: float = 0.0

    # The phase's best offspring so far, and how many were as good.
    top_value: float = 0.0
    top_size: int = 0
    ties: int = 0

    # The last offspring that was charged.
    last_value: float = 0.0
    last_size: int = 0

    # Reasons to return early.
    pause_after_phase: bool = False
    pause_generation: int = NEVER
    # Pause after the generation that reaches `stall_at` evaluations. A new or better parent moves
    # that to `stall_after` from then.
    stall_after: int = 2**62 - 1
    stall_at: int = NEVER
    improved_at: int = 0

    def mutation_size(self) -> int:
        if self.zero_flips == RESAMPLE:
            return self.mutation_law.draw_positive(self.variation)
        return max(self.mutation_law.draw(self.variation), int(self.zero_flips == SHIFT))

    def first_ones(self) -> int:
        """The number of ones of a new parent, or GIVEN_POINT."""
        if self.stage == FIRST_PARENT and self.start_ones != UNIFORM:
            return self.start_ones
        self.mutation_law.set_binomial(self.n, 0.5, 1)
        return self.mutation_law.draw(self.variation)

    def is_copy(self, size: int) -> bool:
        """Whether an offspring is the parent or, as a child, the best mutant."""
        return (size == 0) | ((self.stage == CHILDREN) & (size == self.pool_size))

    def all_alike(self) -> bool:
        return (self.shared_size == 0) | (self.shared_size == self.pool_size)

    def copies_compete(self) -> bool:
        """Line 10 drops children that equal the parent. Line 7 does not drop such mutants."""
        return self.keep_copies | (self.stage == MUTANTS)

    # What a route does.

    def draw_parent(self) -> float:
        """Make a new parent and return its value, as the problem gives it."""
        raise NotImplementedError

    def begin_mutants(self) -> None:
        raise NotImplementedError

    def begin_children(self) -> None:
        """The phase's best offspring becomes the pool."""
        raise NotImplementedError

    def best_of(self, count: int, sign: float, record: float, fuel: int) -> tuple[int, int, int]:
        """Draw offspring and keep a uniform choice among the best of the phase.

        Stop after `count`, when the work reaches `fuel`, or after a value that is not at most
        `record`. Return how many were drawn, how many of them are charged, and the work.
        """
        raise NotImplementedError

    def series(self, count: int, sign: float, accept_ties: bool) -> tuple[int, int]:
        """Make up to `count` generations of one mutant, and stop at one that improves.

        The last mutant is left as the phase's best, for the loop to select. Return how many were
        drawn and how many of them are charged.
        """
        raise NotImplementedError

    def replace_parent(self, moves: bool, by_mutant: bool) -> None:
        """If it moves, flip the bits of the phase's best offspring, or else all of the pool."""
        raise NotImplementedError

    def remember_best(self) -> None:
        """Make the last charged offspring the best point."""
        raise NotImplementedError

    def reveal_points(self) -> None:
        """At the end of a run, leave the best point in `best_x` and the last one in `port.x`."""
        raise NotImplementedError
