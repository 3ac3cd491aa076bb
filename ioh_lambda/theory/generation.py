"""The exact law of one generation of the loop, from a parent with a given number of ones.

`expect` reads who wins and the mean cost. Fast-forward makes every improvement a goal, and reads
the chance of one, the law of the cost without one, and a sample of the first. Compiled code only.
"""

import math
from dataclasses import dataclass

from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.control.step import CROSSOVER, MUTATION
from ioh_lambda.theory.offspring import NO_RANK, Floats, Offspring


@dataclass
class Question(Struct):
    """A step, the counting rules and how much to find out."""

    compiled_as = "the law of a generation"

    n: int
    resample: bool
    shift: bool
    charge_copies: bool
    mutant_competes: bool
    keep_copies: bool
    stop_on_hit: bool

    ones: int = 0
    mutants: int = 1
    children: int = 0
    rate: float = 0.0
    flips: int = 0
    bias: float = 0.0
    shared: bool = False

    goal_rank: int = 0
    lowest_rank: int = 0
    """Winners below this rank are reported as the parent itself."""
    gains_needed: int = 0
    losses_needed: int = 0
    """With fewer gains and fewer losses than these, an offspring is below `lowest_rank`."""
    floor: float = -math.inf
    by_distance: bool = False
    quiet_costs: bool = False
    pick: float = math.inf
    """Describe the way to the goal at which the sum of their chances passes this."""


@dataclass
class Answer(Struct):
    """The chance of a winner is `total`·e^`scale`, at [its ones, 2·distance + phase]."""

    mutant: Offspring
    child: Offspring
    spare: Offspring
    scale: Floats
    total: Floats
    quiet_cost: Floats
    """The chance of each cost together with reaching no goal."""
    fewest_ones: int = 0
    most_ones: int = -1
    mean_cost: float = 0.0
    goal_chance: float = 0.0

    # The way to the goal that was picked.
    crossing: bool = False
    pool_gains: int = 0
    pool_losses: int = 0
    gains: int = 0
    losses: int = 0
    chance_per_draw: float = 0.0
    quiet_charge: float = 0.0
    """The chance that an earlier offspring of that phase was charged."""


def answer(question: Question, law: Answer) -> None:
    _clear(question, law)
    mutant, floor = law.mutant, question.floor - math.log(question.mutants)
    _set_mutation_sizes(question, mutant, floor)
    if question.shared or question.mutants == 1:
        for size in range(mutant.smallest, mutant.largest + 1):
            log_weight, mutant.count = mutant.log_size[size], 0
            mutant.add(question.n - question.ones, question.ones, size, 0.0, floor - log_weight)
            _mutation_phase(question, law, log_weight, 1.0 if size else 0.0)
    else:
        mutant.count = 0
        for size in range(mutant.smallest, mutant.largest + 1):
            mutant.add(
                question.n - question.ones, question.ones, size, mutant.log_size[size], floor
            )
        changed = -math.expm1(mutant.log_size[0]) if mutant.smallest == 0 else 1.0
        _mutation_phase(question, law, 0.0, changed)


def _clear(question: Question, law: Answer) -> None:
    for ones in range(law.fewest_ones, law.most_ones + 1):
        for column in range(law.total.shape[1]):
            law.total[ones, column] = 0.0
    law.fewest_ones = law.most_ones = question.ones
    law.mean_cost = law.goal_chance = 0.0
    for cost in range(question.mutants + question.children + 1 if question.quiet_costs else 0):
        law.quiet_cost[cost] = 0.0
    law.mutant.ones = law.child.ones = question.ones
    law.mutant.goal_rank = law.child.goal_rank = question.goal_rank
    # Even a poor best mutant shapes the children.
    law.mutant.lowest_rank = 0 if question.children else question.lowest_rank
    law.child.lowest_rank = question.lowest_rank


def _set_mutation_sizes(question: Question, mutant: Offspring, floor: float) -> None:
    if question.flips:
        mutant.set_size(question.flips)
        return
    log_changed = math.log(-math.expm1(question.n * math.log1p(-question.rate)))
    lift = log_changed if question.resample else 0.0
    mutant.set_sizes(question.n, question.rate, floor + lift)
    if question.resample:
        for size in range(mutant.smallest, mutant.largest + 1):
            mutant.log_size[size] -= lift
    if mutant.smallest == 0 and (question.resample or question.shift):
        mutant.smallest = 1
        if question.shift:
            mutant.log_size[1] = math.log(
                math.exp(mutant.log_size[0]) + math.exp(mutant.log_size[1])
            )


@out_of_line
def _mutation_phase(question: Question, law: Answer, log_weight: float, changed: float) -> None:
    """Follow the listed mutants, each of which differs from the parent with chance `changed`."""
    mutant, draws = law.mutant, question.mutants
    mutant.compete(draws, NO_RANK, mutant.lowest_rank == 0)
    charge = 1.0 if question.charge_copies else changed
    _add_cost(question, law, mutant, draws, log_weight, charge)
    for index in range(mutant.count):
        gains, losses = mutant.gains[index], mutant.losses[index]
        log_best = log_weight + mutant.log_win(index)
        if mutant.rank[index] == question.goal_rank:
            if _reach_goal(question, law, mutant, index, log_best, charge):
                law.crossing = False
            if question.children and not question.stop_on_hit:
                unstopped = question.children * _child_charge(question, gains + losses)
                law.mean_cost += math.exp(log_best) * unstopped
        elif question.children == 0:
            _record(question, law, gains, losses, MUTATION, log_best)
        elif log_best >= question.floor:
            _crossover_phase(question, law, gains, losses, log_best)
    if question.children == 0:
        _record(question, law, 0, 0, MUTATION, log_weight + mutant.log_no_winner)
        _add_quiet_costs(question, law, mutant, draws, log_weight, charge, 0)


@out_of_line
def _crossover_phase(
    question: Question, law: Answer, gains: int, losses: int, log_weight: float
) -> None:
    child, draws, size = law.child, question.children, gains + losses
    child.count = 0
    if gains >= question.gains_needed or losses >= question.losses_needed:
        floor = question.floor - log_weight - math.log(draws)
        child.set_sizes(size, question.bias, floor)
        for flips in range(max(child.smallest, int(not question.keep_copies)), child.largest + 1):
            child.add(gains, losses, flips, child.log_size[flips], floor)
    incumbent = child.rank_of(gains, losses)
    competes = question.mutant_competes and (size > 0 or question.keep_copies)
    competes = competes and incumbent >= question.lowest_rank
    child.compete(draws, incumbent if competes else NO_RANK, False)
    charge = _child_charge(question, size)
    _add_cost(question, law, child, draws, log_weight, charge)
    for index in range(child.count):
        log_best = log_weight + child.log_win(index)
        if child.rank[index] != question.goal_rank:
            phase = MUTATION if child.gains[index] + child.losses[index] == size else CROSSOVER
            _record(question, law, child.gains[index], child.losses[index], phase, log_best)
        elif _reach_goal(question, law, child, index, log_best, charge):
            law.crossing, law.pool_gains, law.pool_losses = True, gains, losses
    log_stays = log_weight + child.log_no_winner
    if competes:
        _record(question, law, gains, losses, MUTATION, log_stays)
    else:
        _record(question, law, 0, 0, CROSSOVER if size else MUTATION, log_stays)
    _add_quiet_costs(question, law, child, draws, log_weight, charge, question.mutants * (size > 0))


def _child_charge(question: Question, size: int) -> float:
    """The chance that a child is charged."""
    if question.charge_copies:
        return 1.0
    if size <= 1:
        return 0.0
    return max(-math.expm1(size * math.log1p(-question.bias)) - question.bias**size, 0.0)


def _add_cost(
    question: Question, law: Answer, kinds: Offspring, draws: int, log_weight: float, charge: float
) -> None:
    # By Wald's identity, stopping at the first hit changes only the mean number of draws.
    made = kinds.draws_until_goal if question.stop_on_hit else draws
    law.mean_cost += math.exp(log_weight) * made * charge


def _quiet_charge(kinds: Offspring, charge: float) -> float:
    """The chance of a charge given no goal. A goal is never a free copy."""
    quiet = 1 - kinds.goal_chance
    return min(max(charge - kinds.goal_chance, 0.0) / quiet, 1.0) if quiet > 0 else 1.0


@out_of_line
def _add_quiet_costs(
    question: Question,
    law: Answer,
    kinds: Offspring,
    draws: int,
    log_weight: float,
    charge: float,
    already: int,
) -> None:
    if question.quiet_costs:
        log_quiet = log_weight + draws * math.log1p(-kinds.goal_chance)
        costs = law.spare
        costs.set_sizes(draws, _quiet_charge(kinds, charge), question.floor - log_quiet)
        for cost in range(costs.smallest, costs.largest + 1):
            law.quiet_cost[already + cost] += math.exp(log_quiet + costs.log_size[cost])


@out_of_line
def _reach_goal(
    question: Question, law: Answer, kinds: Offspring, index: int, log_chance: float, charge: float
) -> bool:
    """Count one way to the goal, and say whether it is the one to describe so far."""
    _record(question, law, kinds.gains[index], kinds.losses[index], MUTATION, log_chance)
    chance = math.exp(log_chance)
    picked = law.goal_chance <= question.pick and chance > 0
    law.goal_chance += chance
    if picked:
        law.gains, law.losses = kinds.gains[index], kinds.losses[index]
        law.chance_per_draw, law.quiet_charge = kinds.goal_chance, _quiet_charge(kinds, charge)
    return picked


@out_of_line
def _record(
    question: Question, law: Answer, gains: int, losses: int, phase: int, log_chance: float
) -> None:
    if not log_chance > -math.inf:
        return
    ones = question.ones + gains - losses
    column = 2 * (gains + losses) + phase if question.by_distance else 0
    law.fewest_ones, law.most_ones = min(law.fewest_ones, ones), max(law.most_ones, ones)
    total, scale = law.total[ones, column], law.scale[ones, column]
    if total > 0 and log_chance <= scale:
        law.total[ones, column] = total + math.exp(log_chance - scale)
    else:
        law.total[ones, column] = 1 + total * math.exp(scale - log_chance) if total > 0 else 1.0
        law.scale[ones, column] = log_chance
