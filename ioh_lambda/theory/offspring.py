"""The law of one offspring, and of the best of many. Compiled code only.

Chances are natural logarithms, so that none underflows. Terms below a floor are left out.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.errors import NotAnalysable

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

NO_RANK = -1
_UNUSED = -1.0


@dataclass
class Offspring(Struct):
    """The kinds of offspring of one phase. A kind flips `gains` zeros and `losses` ones.

    `ranks` orders the numbers of ones by value, with all that end the run at `goal_rank`. Kinds
    below `lowest_rank` are not listed: together they are the rest.
    """

    ranks: Integers
    log_factorial: Floats
    gains: Integers
    losses: Integers
    rank: Integers
    log_chance: Floats
    # By rank.
    mass: Floats
    mass_to: Floats
    log_factor: Floats
    # By the number of flips, from `smallest` to `largest`.
    log_size: Floats
    smallest: int = 0
    largest: int = 0

    ones: int = 0
    goal_rank: int = 0
    lowest_rank: int = 0
    count: int = 0
    work: int = 0

    # What `compete` finds.
    goal_chance: float = 0.0
    draws_until_goal: float = 0.0
    log_no_winner: float = 0.0

    @out_of_line
    def set_sizes(self, trials: int, chance: float, floor: float) -> None:
        """Make the number of flips binomial."""
        if not 0 < chance < 1:
            self.set_size(trials if chance > 0 else 0)
            return
        logs, log_odds = self.log_factorial, math.log(chance) - math.log1p(-chance)
        base = logs[trials] + trials * math.log1p(-chance)
        mode = min(int((trials + 1) * chance), trials)
        self.smallest = self.largest = mode
        for direction in (-1, 1):
            size = mode
            while 0 <= size <= trials:
                self.log_size[size] = base - logs[size] - logs[trials - size] + size * log_odds
                self.smallest, self.largest = min(self.smallest, size), max(self.largest, size)
                if self.log_size[size] < floor and size != mode:
                    break
                size += direction

    def set_size(self, size: int) -> None:
        self.smallest = self.largest = size
        self.log_size[size] = 0.0

    @out_of_line
    def add(self, zeros: int, ones: int, size: int, log_weight: float, floor: float) -> None:
        """List the ways to flip `size` bits of a pool with this many zeros and ones."""
        logs, total = self.log_factorial, zeros + ones
        base = log_weight + logs[zeros] + logs[ones] + logs[size] + logs[total - size] - logs[total]
        fewest, most = max(0, size - ones), min(size, zeros)
        mode = (size + 1) * (zeros + 1) // (total + 2)
        for direction in (-1, 1):
            gains = mode if direction < 0 else mode + 1
            while fewest <= gains <= most:
                losses = size - gains
                log_chance = base - logs[gains] - logs[zeros - gains]
                log_chance -= logs[losses] + logs[ones - losses]
                if log_chance < floor:
                    break
                self.append(gains, losses, log_chance)
                gains += direction

    def append(self, gains: int, losses: int, log_chance: float) -> None:
        self.work += 1
        rank, index = self.rank_of(gains, losses), self.count
        if rank < self.lowest_rank:
            return
        if index == len(self.gains):
            raise NotAnalysable("one generation has too many kinds of offspring")
        self.gains[index], self.losses[index], self.rank[index] = gains, losses, rank
        self.log_chance[index] = log_chance
        self.count += 1

    def rank_of(self, gains: int, losses: int) -> int:
        return int(min(self.ranks[self.ones + gains - losses], self.goal_rank))

    def log_win(self, index: int) -> float:
        """The chance that the winner is of this kind; for a goal, that the first one is."""
        return float(self.log_chance[index] + self.log_factor[self.rank[index]])

    @out_of_line
    def compete(self, draws: int, incumbent: int, complete: bool) -> None:
        """Find the law of a uniform choice among the best of `draws` offspring and an incumbent.

        `log_no_winner` is the chance that the incumbent stays or, without one, that all offspring
        are of the rest. `complete` says that there is no rest.
        """
        low, high = self.weigh(complete)
        self.goal_chance, self.draws_until_goal = 0.0, float(draws)
        above, log_level, log_stays = 0.0, 0.0, 0.0
        for rank in range(high, low - 1, -1):
            mass = self.mass[rank]
            if mass == _UNUSED:
                continue
            # With A the chance of at most this rank, one of its share x wins with A^(d−1)·ways.
            share = min(mass / math.exp(log_level), 1.0) if mass > 0 else 0.0
            log_others = (draws - 1) * log_level if draws > 1 else 0.0
            if rank > incumbent:
                ways = _any_of(share, draws)
                above += mass
                below = self.mass_to[rank]
                log_level = math.log1p(-above) if above < 0.5 else math.log(below)
            elif rank == incumbent:
                stays = _any_of(share, draws + 1) / (draws + 1)
                few = share * draws < 1e-5
                ways = draws / 2 * (1 - (draws - 1) * share / 3) if few else (1 - stays) / share
                log_stays = math.log(stays)
            else:
                ways = 0.0
            self.log_factor[rank] = log_others + math.log(ways)
            if rank == self.goal_rank:
                self.goal_chance, self.draws_until_goal = min(mass, 1.0), ways
        self.log_no_winner = draws * log_level + log_stays

    def weigh(self, complete: bool) -> tuple[int, int]:
        """Fill `mass`, and `mass_to` with all that is strictly lower. Return the ranks' range."""
        low, high = self.goal_rank + 1, NO_RANK
        for index in range(self.count):
            low, high = min(low, self.rank[index]), max(high, self.rank[index])
        for rank in range(low, high + 1):
            self.mass[rank] = _UNUSED
        listed = 0.0
        for index in range(self.count):
            chance, rank = math.exp(self.log_chance[index]), self.rank[index]
            self.mass[rank] = max(self.mass[rank], 0.0) + chance
            listed += chance
        lower = 0.0 if complete or listed > 1 - 1e-13 else 1 - listed
        for rank in range(low, high + 1):
            self.mass_to[rank] = lower
            lower += max(self.mass[rank], 0.0)
        return low, high


def _any_of(chance: float, draws: int) -> float:
    """(1 − (1 − chance)^draws) / chance, which is also the mean number of draws up to a success."""
    if chance * draws < 1e-17 or draws == 1:
        return float(draws)
    return -math.expm1(draws * math.log1p(-chance)) / chance


def new_offspring(ranks: Integers, log_factorial: Floats, kinds: int) -> Offspring:
    gains, losses, rank = np.empty((3, kinds), np.int64)
    mass, mass_to, log_factor = np.empty((3, len(ranks) + 1))
    log_size = np.empty(len(log_factorial))
    return Offspring(
        ranks,
        log_factorial,
        gains,
        losses,
        rank,
        np.empty(kinds),
        mass,
        mass_to,
        log_factor,
        log_size,
    )
