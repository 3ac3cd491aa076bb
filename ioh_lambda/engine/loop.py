"""The one generation loop. Line numbers are those of Hevia Fajardo and Sudholt's Algorithm 1.

Their Algorithm 2 is the case without children, and Algorithm 3 differs only in its controller.
Compiled code only. `&` and `|` stand where a branch would be as random as the offspring.
"""

import math
from dataclasses import dataclass

import numpy as np

from ioh_lambda.compiler.branchless import choose
from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.control.step import CROSSOVER, MUTATION, check_step, shares_flips
from ioh_lambda.engine import routes
from ioh_lambda.engine.state import (
    CHILDREN,
    CONSULT,
    FINISH,
    GENERATION,
    MUTANTS,
    NEW_PARENT,
    NO_CANDIDATE,
    OWN_SIZE,
    RESAMPLE,
    SHIFT,
    Run,
)
from ioh_lambda.engine.tally import Tally


def advance(run: Run, tally: Tally) -> None:
    """Go on until the run is over, or until the run or the tally asks for a pause."""
    if run.stage == FINISH:
        routes.reveal_points(run)
        return
    tally.last_owner = run.index
    if run.stage >= GENERATION:
        _publish_step(run, tally)
    while not tally.over:
        if run.stage <= NEW_PARENT:
            if tally.evaluations >= tally.pause_at:
                return
            _start(run, tally)
            if run.pause_after_phase:
                return
        elif run.stage == CONSULT:
            _consult(run, tally)
        elif (
            not _generation(run, tally)
            or tally.generations >= run.pause_generation
            or tally.evaluations >= run.stall_at
        ):
            return


@dataclass
class Arrival(Struct):
    """The first offspring of a generation that beats the parent, as fast-forward drew it."""

    tally: Tally
    crossing: bool = False
    earlier: int = 0
    pool_size: int = 0
    pool_ones: int = 0
    size: int = 0
    ones: int = 0


def arrive(run: Run, arrival: Arrival) -> None:
    """Put a run on counts just behind that offspring. All before it lose, so they do not matter."""
    tally, size, ones = arrival.tally, arrival.size, arrival.ones
    _publish_step(run, tally)
    _begin_mutation(run)
    if arrival.crossing:
        run.top_size, run.top_ones = arrival.pool_size, arrival.pool_ones
        run.top_value = tally.sign * routes.count_value(run, run.top_size, run.top_ones)
        _begin_crossover(run)
    elif run.shared_size != OWN_SIZE:
        run.shared_size = size
    value = tally.sign * routes.count_value(run, size, ones)
    run.left -= arrival.earlier + 1
    run.last_size, run.last_ones = size, ones
    _charge(run, tally, value)
    _compete(run, True, value, _ticket(run), size, ones)
    tally.generations += tally.over


def _start(run: Run, tally: Tally) -> None:
    """Line 1."""
    tally.lam = tally.p = tally.c = math.nan
    run.fitness = tally.sign * routes.draw_parent(run)
    _charge(run, tally, run.fitness)
    _check_parent(run, tally)
    run.link.starting, run.stage = True, CONSULT
    tally.spend(run.n)


def _consult(run: Run, tally: Tally) -> None:
    link = run.link
    link.fitness = tally.sign * run.fitness
    run.controller.call()
    link.starting, link.generations, link.evaluations = False, 0, 0
    if link.restart:
        run.stage = NEW_PARENT
    else:
        check_step(link, run.n)
        _publish_step(run, tally)
        run.stage = GENERATION


def _publish_step(run: Run, tally: Tally) -> None:
    link = run.link
    tally.lam = link.lam if link.lam else link.mutants
    tally.p = link.flips / run.n if link.flips else link.rate
    tally.c = link.bias if link.children else math.nan


def _generation(run: Run, tally: Tally) -> bool:
    """Begin or continue a generation, and say whether it got to its end."""
    if run.stage == GENERATION:
        if run.link.patience > 2 and run.on_counts and _has_one_offspring(run):
            _pass_failures(run, tally)
        _begin_mutation(run)
    while True:
        if not _breed(run, tally) or run.pause_after_phase:
            tally.generations += tally.over
            return False
        if run.stage == CHILDREN or run.link.children == 0:
            _select(run, tally)
            return True
        _begin_crossover(run)


def _has_one_offspring(run: Run) -> bool:
    return (run.link.mutants == 1) & (run.link.children == 0) & (run.link.rate < 1)


@out_of_line
def _pass_failures(run: Run, tally: Tally) -> None:
    """Get past the generations of one offspring that leave the count as it is, in a short loop.

    It stops before the first draw that matters and takes that draw back, and it leaves the last
    generation before any limit alone. So the run is the same as it would be without this.
    """
    link, rng = run.link, run.variation
    spent = link.evaluations if link.patience_in_evaluations else link.generations
    room = min(
        int(min(link.patience - spent, 2.0**20)),
        min(tally.pause_at, run.stall_at) - tally.evaluations,
        run.pause_generation - tally.generations,
    )
    _begin_pool(run)
    flips, fitness, sign, free = int(link.flips), run.fitness, tally.sign, not run.charge_copies
    generations = copies = 0
    while generations < room - 1:
        before = rng.a, rng.b, rng.c, rng.counter
        size = flips if flips else _mutation_size(run)
        ones = routes.draw_offspring(run, size)
        value = sign * routes.count_value(run, size, ones)
        if (value > fitness) | ((value == fitness) & (size != 2 * ones)):
            rng.a, rng.b, rng.c, rng.counter = before
            break
        generations += 1
        copies += free & (size == 0)
    link.generations += generations
    tally.generations += generations
    link.evaluations += generations - copies
    tally.evaluations += generations - copies
    tally.fuel -= generations


def _begin_pool(run: Run) -> None:
    run.pool_start, run.pool_size, run.pool_ones = 0, run.n, run.ones
    if not run.link.flips:
        run.mutation_law.set(run.n, run.link.rate)


def _begin_mutation(run: Run) -> None:
    """Line 4."""
    link = run.link
    run.stage, run.left = MUTANTS, int(link.mutants)
    run.top_value, run.top_ticket = -math.inf, NO_CANDIDATE
    _begin_pool(run)
    if link.flips:
        run.shared_size = int(link.flips)
        return
    run.shared_size = _mutation_size(run) if shares_flips(link) or link.rate == 1 else OWN_SIZE


def _mutation_size(run: Run) -> int:
    if run.zero_flips == RESAMPLE:
        return run.mutation_law.draw_positive(run.variation)
    return max(run.mutation_law.draw(run.variation), int(run.zero_flips == SHIFT))


def _begin_crossover(run: Run) -> None:
    """Line 7 has chosen the best mutant, whose flips become the pool."""
    link, size = run.link, run.top_size
    run.stage, run.left = CHILDREN, int(link.children)
    run.pool_start, run.pool_size, run.pool_ones = run.n, size, run.top_ones
    run.mutant_value = run.top_value
    competes = run.mutant_competes & ((size > 0) | run.keep_copies)
    run.top_value = choose(competes, run.top_value, -math.inf)
    run.top_ticket = choose(competes, _ticket(run), NO_CANDIDATE)
    if size == 0 or link.bias == 1:
        run.shared_size = size
    else:
        run.shared_size = OWN_SIZE
        run.crossover_law.set(size, link.bias)


def _breed(run: Run, tally: Tally) -> bool:
    """Lines 5-6 and 8-9. Say whether the phase got to its end."""
    crossing = run.stage == CHILDREN
    all_alike = (run.shared_size == 0) | (run.shared_size == run.pool_size)
    unrivalled = all_alike | ((run.link.mutants == 1) & (not crossing))
    copies_compete = run.keep_copies | (not crossing)
    while run.left > 0:
        if tally.evaluations >= tally.pause_at:
            return False
        size = run.shared_size
        if size == OWN_SIZE:
            size = run.crossover_law.draw(run.variation) if crossing else _mutation_size(run)
        ones = routes.draw_offspring(run, size)
        is_copy = (size == 0) | (crossing & (size == run.pool_size))
        charged = run.charge_copies | (not is_copy)
        if run.on_counts or not is_copy or (charged and run.black_box):
            value = tally.sign * routes.score_offspring(run, size, ones)
        else:
            value = run.mutant_value if size else run.fitness
        run.left -= 1
        if charged:
            run.last_start, run.last_size, run.last_ones = run.pool_start, size, ones
            _charge(run, tally, value)
        ticket = 0 if unrivalled else _ticket(run)
        _compete(run, copies_compete | (size > 0), value, ticket, size, ones)
        if all_alike and not (charged and run.black_box):
            _repeat(run, tally, charged)
        tally.spend(1 if run.on_counts else 1 + size)
    return True


def _charge(run: Run, tally: Tally, value: float) -> None:
    run.link.evaluations += 1
    if tally.record(value):
        tally.best_owner = run.index
        routes.remember_best(run)


def _repeat(run: Run, tally: Tally, charged: bool) -> None:
    """The rest of the phase is the point just scored, again and again."""
    count = min(run.left, tally.pause_at - tally.evaluations) if charged else run.left
    run.left -= count
    if charged:
        tally.evaluations += count
        run.link.evaluations += count


def _ticket(run: Run) -> int:
    return np.int64(run.tie_breaking.word() >> 1)  # type: ignore[return-value]


def _compete(run: Run, admitted: bool, value: float, ticket: int, size: int, ones: int) -> None:
    """Keep a uniform choice among the best candidates (lines 7 and 10)."""
    top_value, top_ticket, top_size, top_ones = (
        run.top_value,
        run.top_ticket,
        run.top_size,
        run.top_ones,
    )
    wins = admitted & ((value > top_value) | ((value == top_value) & (ticket > top_ticket)))
    run.top_value = choose(wins, value, top_value)
    run.top_ticket = choose(wins, ticket, top_ticket)
    run.top_size = choose(wins, size, top_size)
    run.top_ones = choose(wins, ones, top_ones)
    if not run.on_counts and wins:
        routes.keep_offspring(run, size)


def _select(run: Run, tally: Tally) -> None:
    """Lines 11-14, but for the change of λ, which is the controller's."""
    link = run.link
    found = run.top_ticket != NO_CANDIDATE
    value, size = choose(found, run.top_value, run.fitness), choose(found, run.top_size, 0)
    is_mutant = (run.stage == MUTANTS) | (size == run.pool_size)
    improved, equal = value > run.fitness, value == run.fitness
    link.improved, link.equal, link.distance = improved, equal, size
    link.phase = choose(is_mutant, MUTATION, CROSSOVER)
    link.generations += 1
    tally.generations += 1
    spent = link.evaluations if link.patience_in_evaluations else link.generations
    run.stage = CONSULT if spent >= link.patience else GENERATION
    if improved:
        run.fitness, run.stage = value, CONSULT
    if improved or tally.solved:
        _check_parent(run, tally)
    # A finished run keeps its old parent, from which the last evaluated point is rebuilt.
    moves = (improved | (equal & (link.accept_ties != 0))) & (size > 0) & (not tally.over)
    routes.replace_parent(run, moves, run.n if is_mutant else 2 * run.n, size, run.top_ones)


def _check_parent(run: Run, tally: Tally) -> None:
    run.improved_at, run.stall_at = tally.evaluations, tally.evaluations + run.stall_after
    if tally.solved:
        tally.end()
    elif run.fitness == tally.stop_at and not run.trapped:
        run.trapped = True
        tally.trap()
