"""All that the loop knows, so that it can return at any evaluation and resume."""

from dataclasses import dataclass

from ioh_lambda.compiler.callee import Callee
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.control.randomness import Random
from ioh_lambda.engine.sampling import Binomial, Floats
from ioh_lambda.engine.steering import Link
from ioh_lambda.problems.kernel import Bits, Port

# What the loop does next.
FIRST_PARENT, NEW_PARENT, CONSULT, GENERATION, MUTANTS, CHILDREN, FINISH = range(7)

ALLOW, RESAMPLE, SHIFT = range(3)

# Where the first parent comes from, if not from a given number of ones.
UNIFORM, GIVEN_POINT = -1, -2

OWN_SIZE = NO_CANDIDATE = -1
NEVER = 2**63 - 1


@dataclass
class Run(Struct):
    """One parent and its generation in progress. Values are oriented as in the tally.

    An offspring is a subset of a pool of positions, flipped in the parent. A mutant's pool is all
    n positions and a child's is the flips of the best mutant. `port.positions` has three rows of n:
    all positions, the best mutant's and the best child's. On counts there are no positions, and a
    set is known by its size and by how many of its bits are ones in the parent.
    """

    compiled_as = "the generation loop"

    n: int
    index: int
    link: Link
    controller: Callee
    port: Port
    kernel: Callee
    # Ties have a stream of their own, so that a phase's points do not depend on their values.
    variation: Random
    tie_breaking: Random
    mutation_law: Binomial
    crossover_law: Binomial
    log_factorial: Floats

    # The route.
    on_counts: bool
    black_box: bool
    table: Floats

    # The counting rules.
    zero_flips: int
    charge_copies: bool
    mutant_competes: bool
    keep_copies: bool
    start_ones: int

    # The best point differs from the parent only at `stale[:stale_count]`, unless that overflowed.
    best_x: Bits
    stale: Bits
    stale_count: int = 0
    best_ones: int = 0

    stage: int = FIRST_PARENT
    fitness: float = 0.0
    ones: int = 0
    trapped: bool = False

    # The phase.
    left: int = 0
    pool_start: int = 0
    pool_size: int = 0
    pool_ones: int = 0
    shared_size: int = OWN_SIZE
    mutant_value: float = 0.0

    # The best candidate so far. Among equals it is the one with the highest random ticket.
    top_ticket: int = NO_CANDIDATE
    top_value: float = 0.0
    top_size: int = 0
    top_ones: int = 0

    # The last offspring that was charged.
    last_start: int = 0
    last_size: int = 0
    last_ones: int = 0

    # Reasons to return early.
    pause_after_phase: bool = False
    pause_generation: int = NEVER
    # Pause after the generation that reaches `stall_at` evaluations. A new or better parent moves
    # that to `stall_after` from then.
    stall_after: int = 2**62 - 1
    stall_at: int = NEVER
    improved_at: int = 0
