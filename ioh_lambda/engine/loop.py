"""The one generation loop. Line numbers are those of Hevia Fajardo and Sudholt's Algorithm 1.

Their Algorithm 2 is the case without children, and Algorithm 3 differs only in its controller.
Compiled code only.
"""

import math

from ioh_lambda.control.step import CROSSOVER, MUTATION, WITH_CROSSOVER, check_step
from ioh_lambda.engine import routes
from ioh_lambda.engine.sampling import below
from ioh_lambda.engine.state import (
    CHILDREN,
    CONSULT,
    FINISH,
    GENERATION,
    MUTANTS,
    NEW_PARENT,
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
        elif not _generation(run, tally) or tally.generations >= run.pause_generation:
            return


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
        _begin_mutation(run)
    while True:
        if not _breed(run, tally) or run.pause_after_phase:
            tally.generations += tally.over
            return False
        if run.stage == CHILDREN or run.link.children == 0:
            _select(run, tally)
            return True
        _begin_crossover(run)


def _begin_mutation(run: Run) -> None:
    """Line 4."""
    link = run.link
    run.stage, run.left, run.ties = MUTANTS, int(link.mutants), 0
    run.pool_start, run.pool_size, run.pool_ones = 0, run.n, run.ones
    if link.flips:
        run.shared_size = int(link.flips)
        return
    run.mutation_law.set(run.n, link.rate)
    shared = link.children if link.shared_flips == WITH_CROSSOVER else link.shared_flips
    run.shared_size = _mutation_size(run) if shared or link.rate == 1 else OWN_SIZE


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
    run.ties = int(run.mutant_competes and (size > 0 or run.keep_copies))
    if size == 0 or link.bias == 1:
        run.shared_size = size
    else:
        run.shared_size = OWN_SIZE
        run.crossover_law.set(size, link.bias)


def _breed(run: Run, tally: Tally) -> bool:
    """Lines 5-6 and 8-9. Say whether the phase got to its end."""
    crossing = run.stage == CHILDREN
    all_alike = run.shared_size == 0 or run.shared_size == run.pool_size
    while run.left > 0:
        if tally.evaluations >= tally.pause_at:
            return False
        size = run.shared_size
        if size == OWN_SIZE:
            size = run.crossover_law.draw(run.variation) if crossing else _mutation_size(run)
        ones = routes.draw_offspring(run, size)
        is_copy = size == 0 or (crossing and size == run.pool_size)
        charged = run.charge_copies or not is_copy
        if is_copy and not (charged and run.black_box):
            value = run.mutant_value if size else run.fitness
        else:
            value = tally.sign * routes.score_offspring(run, size, ones)
        run.left -= 1
        if charged:
            run.last_start, run.last_size, run.last_ones = run.pool_start, size, ones
            _charge(run, tally, value)
        if size > 0 or run.keep_copies or not crossing:
            _compete(run, value, size, ones, all_alike)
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


def _compete(run: Run, value: float, size: int, ones: int, all_alike: bool) -> None:
    """Keep a uniform choice among the best candidates (lines 7 and 10)."""
    if run.ties == 0 or value > run.top_value:
        run.ties = 1
    elif value < run.top_value or all_alike:
        return
    else:
        run.ties += 1
        same_counts = run.on_counts and size == run.top_size and ones == run.top_ones
        if same_counts or below(run.tie_breaking, run.ties) > 0:
            return
    run.top_value, run.top_size, run.top_ones = value, size, ones
    routes.keep_offspring(run, size)


def _select(run: Run, tally: Tally) -> None:
    """Lines 11-14, but for the change of λ, which is the controller's."""
    link = run.link
    if run.ties == 0:
        run.top_value, run.top_size, run.top_ones = run.fitness, 0, 0
    is_mutant = run.stage == MUTANTS or run.top_size == run.pool_size
    link.improved, link.equal = run.top_value > run.fitness, run.top_value == run.fitness
    link.phase, link.distance = MUTATION if is_mutant else CROSSOVER, run.top_size
    link.generations += 1
    tally.generations += 1
    if link.improved:
        run.fitness = run.top_value
    if link.improved or tally.solved:
        _check_parent(run, tally)
    # A finished run keeps its old parent, from which the last evaluated point is rebuilt.
    if (link.improved or (link.equal and link.accept_ties)) and run.top_size and not tally.over:
        routes.replace_parent(run, run.n if is_mutant else 2 * run.n, run.top_size, run.top_ones)
    spent = link.evaluations if link.patience_in_evaluations else link.generations
    run.stage = CONSULT if link.improved or spent >= link.patience else GENERATION


def _check_parent(run: Run, tally: Tally) -> None:
    if tally.solved:
        tally.end()
    elif run.fitness == tally.stop_at and not run.trapped:
        run.trapped = True
        tally.trap()
