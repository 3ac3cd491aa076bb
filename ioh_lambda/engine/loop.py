"""The one generation loop. Line numbers are those of Hevia Fajardo and Sudholt's Algorithm 1.

Their Algorithm 2 is the case without children, and Algorithm 3 differs only in its controller.
Compiled code only; `&`, `|` and `choose` stand where a branch would be as random as the offspring.
"""

import math
from dataclasses import dataclass

from ioh_lambda.compiler.branchless import choose
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.control.step import CROSSOVER, MUTATION, shares_flips
from ioh_lambda.engine.counts import CountsRun
from ioh_lambda.engine.sampling import below
from ioh_lambda.engine.state import (
    CHILDREN,
    CONSULT,
    FINISH,
    GENERATION,
    MUTANTS,
    NEW_PARENT,
    OWN_SIZE,
    Run,
)
from ioh_lambda.engine.tally import Tally


def advance(run: Run, tally: Tally) -> None:
    """Go on until the run is over, or until the run or the tally asks for a pause."""
    if run.stage == FINISH:
        run.reveal_points()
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


def _start(run: Run, tally: Tally) -> None:
    """Line 1."""
    tally.lam = tally.p = tally.c = math.nan
    run.fitness = run.last_value = tally.sign * run.draw_parent()
    _charge(run, tally, 1)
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
        _publish_step(run, tally)
        run.stage = GENERATION


def _publish_step(run: Run, tally: Tally) -> None:
    link = run.link
    tally.lam = link.lam if link.lam else link.mutants
    tally.p = link.flips / run.n if link.flips else link.rate
    tally.c = link.bias if link.children else math.nan


def _generation(run: Run, tally: Tally) -> bool:
    """Begin or continue a generation, and say whether it got to its end."""
    link = run.link
    if run.stage == GENERATION:
        _begin_mutation(run)
        if link.patience > 2 and (link.mutants == 1) & (link.children == 0):
            _series(run, tally)
    while True:
        if not _breed(run, tally) or run.pause_after_phase:
            tally.generations += tally.over
            return False
        if run.stage == CHILDREN or link.children == 0:
            _select(run, tally)
            return True
        _begin_crossover(run)


def _begin_mutation(run: Run) -> None:
    """Line 4."""
    link = run.link
    run.stage, run.left, run.pool_size, run.ties = MUTANTS, int(link.mutants), run.n, 0
    if link.flips or link.rate == 1:
        run.shared_size = int(link.flips) if link.flips else run.n
    else:
        shared = shares_flips(link) and (link.children > 0 or link.mutants > 1)
        run.mutation_law.set_binomial(run.n, link.rate, 1 if shared else run.left)
        run.shared_size = run.mutation_size() if shared else OWN_SIZE
    run.begin_mutants()


def _series(run: Run, tally: Tally) -> None:
    """Many generations of one mutant in a short loop. The run is the same without this."""
    link = run.link
    spent = link.evaluations if link.patience_in_evaluations else link.generations
    work = 1 + int(link.flips + link.rate * run.n)
    room = min(
        int(min(link.patience - spent, tally.fuel // work)),
        min(tally.pause_at, run.stall_at) - tally.evaluations,
        run.pause_generation - tally.generations,
    )
    if room > 1 and not (run.all_alike() or run.pause_after_phase):
        drawn, charged = run.series(room, tally.sign, link.accept_ties != 0)
        link.generations += drawn - 1
        tally.generations += drawn - 1
        _account(run, tally, 1, charged, drawn * work)


def _begin_crossover(run: Run) -> None:
    """Line 7 has chosen the best mutant."""
    link, size = run.link, run.top_size
    run.stage, run.left, run.pool_size, run.ties = CHILDREN, int(link.children), size, 0
    run.mutant_value = run.top_value
    run.shared_size = choose((size == 0) | (link.bias == 1), size, OWN_SIZE)
    run.begin_children()


def _breed(run: Run, tally: Tally) -> bool:
    """Lines 5-6 and 8-9. Say whether the phase got to its end."""
    while run.left > 0:
        room = tally.pause_at - tally.evaluations
        if room <= 0:
            return False
        drawn, charged, work = run.best_of(min(run.left, room), tally.sign, tally.best, tally.fuel)
        _account(run, tally, drawn, charged, work)
    return True


def _account(run: Run, tally: Tally, offspring: int, charged: int, work: int) -> None:
    run.left -= offspring
    if charged:
        _charge(run, tally, charged)
    tally.spend(work)


def _charge(run: Run, tally: Tally, count: int) -> None:
    """Count evaluations of which only the last can be a new best."""
    run.link.evaluations += count
    tally.evaluations += count - 1
    if tally.record(run.last_value):
        tally.best_owner = run.index
        run.remember_best()


def _mutant_wins(run: Run) -> bool:
    """Line 10, between the best mutant and the best children."""
    competes = run.mutant_competes & ((run.pool_size > 0) | run.keep_copies)
    lucky = below(run.tie_breaking, run.ties + 1) == 0
    tied = run.mutant_value == run.top_value
    return competes & ((run.ties == 0) | (run.mutant_value > run.top_value) | (tied & lucky))


def _select(run: Run, tally: Tally) -> None:
    """Lines 10-14, but for the change of λ, which is the controller's."""
    link, value, size, by_mutant = run.link, run.top_value, run.top_size, False
    link.phase = MUTATION
    if run.stage == CHILDREN:
        by_mutant = _mutant_wins(run)
        value = choose(by_mutant, run.mutant_value, choose(run.ties > 0, value, run.fitness))
        size = choose(by_mutant, run.pool_size, choose(run.ties > 0, size, 0))
        link.phase = choose(size == run.pool_size, MUTATION, CROSSOVER)
    improved, equal = value > run.fitness, value == run.fitness
    link.improved, link.equal, link.distance = improved, equal, size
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
    run.replace_parent(moves, by_mutant)


def _check_parent(run: Run, tally: Tally) -> None:
    run.improved_at, run.stall_at = tally.evaluations, tally.evaluations + run.stall_after
    if tally.solved:
        tally.end()
    elif run.fitness == tally.stop_at and not run.trapped:
        run.trapped = True
        tally.trap()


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


def arrive(run: CountsRun, arrival: Arrival) -> None:
    """Put a run just behind that offspring. All before it lose, so they do not matter."""
    tally = arrival.tally
    _publish_step(run, tally)
    _begin_mutation(run)
    if arrival.crossing:
        run.repeat(1, tally.sign, math.inf, arrival.pool_size, arrival.pool_ones)
        _begin_crossover(run)
    elif run.shared_size != OWN_SIZE:
        run.shared_size = arrival.size
        run.begin_mutants()
    run.repeat(1, tally.sign, math.inf, arrival.size, arrival.ones)
    run.left -= arrival.earlier + 1
    _charge(run, tally, 1)
    tally.generations += tally.over


arrive.compiled_as = "fast-forward"  # type: ignore[attr-defined]
