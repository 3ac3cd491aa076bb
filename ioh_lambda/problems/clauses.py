"""The kernel of a weighted formula of any size."""

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.compiler.layout import read_only
from ioh_lambda.problems.exact import Integers
from ioh_lambda.problems.incidence import Indices, by_position
from ioh_lambda.problems.kernel import Bits, Kernel

# A clause's pairs of variables grow with the square of its length, so longer ones are not listed.
_LONGEST_PAIRED = 5

# Partners are read this many at a time, past the end of a list too. That saves a mispredicted
# branch for each flip, and at worst calls a flip entangled that is not.
_STRIDE = 16

_FLIPPED, _ENTANGLED = 1, 3

# With more than one bit in this many flipped, most flips are entangled and a copy is cheap.
_CROWDED = 32


class Clauses(Kernel):
    """The offset plus the weight of the satisfied clauses.

    `gains` holds the effect of each single flip, and flips that share no clause add up. Only the
    others, the entangled ones, are counted clause by clause.
    """

    def __init__(
        self, n: int, literals: NDArray[np.int32], lengths: Integers, weights: Integers, offset: int
    ) -> None:
        positions = (np.abs(literals) - 1).view(np.uint32)
        clauses = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)
        self._list_partners(n, positions, clauses, (lengths <= _LONGEST_PAIRED)[clauses])
        # A member is 2·position and an occurrence 2·clause, each plus 1 for a negated literal.
        self.starts, self.occurrences = by_position(n, positions, clauses << 1 | (literals < 0))
        self.members = read_only(positions << 1 | (literals < 0))
        self.member_starts = read_only(np.append(0, np.cumsum(lengths)), np.uint32)
        # Equal weights are stored once, which leaves more of the cache to the rest.
        self.weighted = int((weights != weights[:1]).any())
        self.weights = read_only(weights if self.weighted else weights[:1].copy())
        self.offset, self.total = offset, 0
        # For each clause, the sum of its true literals' tokens.
        self.tallies = np.zeros(len(lengths), np.int64)
        self.spare_counts = np.zeros(len(lengths), np.int32)
        self.gains = np.zeros(n, np.int64)
        self.marks = np.zeros(n, np.uint8)
        self.entangled = np.zeros(n, np.int32)

    def _list_partners(
        self, n: int, positions: Indices, clauses: Indices, paired: NDArray[np.bool_]
    ) -> None:
        """List each pair in a clause once. A long or repetitive clause always entangles."""
        earlier, later = _pairs(positions, clauses, paired)
        first_marks = np.full(n, _FLIPPED, np.uint8)
        first_marks[positions[~paired]] = first_marks[later[earlier == later]] = _ENTANGLED
        self.first_marks = read_only(first_marks)
        self.partner_starts, partners = by_position(n, earlier, later)
        self.partners = read_only(np.pad(partners, (0, _STRIDE)))

    def evaluate(self, x: Bits) -> float:
        self.total = self.offset
        for position in range(len(x)):
            self.gains[position] = 0
        for clause in range(len(self.tallies)):
            tally, weight = 0, self.weight(clause)
            for at in range(self.member_starts[clause], self.member_starts[clause + 1]):
                position = self.members[at] >> 1
                tally += _token(position) * ((self.members[at] ^ x[position]) & 1)
            self.tallies[clause] = tally
            if _count(tally):
                self.total += weight
                self.pay_lone_literal(tally, -weight)
            else:
                self.offer(clause, weight)
        return float(self.total)

    def score(self, x: Bits, flips: Bits) -> float:
        if len(flips) > 1 + len(x) // _CROWDED:
            return float(self.total_on_a_copy(x, flips))
        total, marks, gains, found = self.total, self.marks, self.gains, 0
        for index in range(len(flips)):
            position = np.uint32(flips[index])
            marks[position] = self.first_marks[position]
        if len(flips) > 1:
            for index in range(len(flips)):
                self.mark_partners(np.uint32(flips[index]))
        for index in range(len(flips)):
            position = np.uint32(flips[index])
            alone = marks[position] == _FLIPPED
            total += gains[position] * alone
            self.entangled[found] = position
            found += not alone
            marks[position] = 0
        return float(total + self.joint_gain(x, self.entangled[:found]) if found else total)

    def mark_partners(self, position: np.uint32) -> None:
        marks, partners = self.marks, self.partners
        at, stop = np.int64(self.partner_starts[position]), self.partner_starts[position + 1]
        while at < stop:
            met = 0
            for step in range(_STRIDE):
                met |= marks[partners[np.uint64(at + step)]]
            if met:
                marks[position] = _ENTANGLED
                for step in range(_STRIDE):
                    partner = partners[np.uint64(at + step)]
                    marks[partner] = (marks[partner] & _FLIPPED) * _ENTANGLED
            at += _STRIDE

    @out_of_line
    def joint_gain(self, x: Bits, flips: Bits) -> int:
        """Make the flips in the counts alone, and take them back."""
        gain = self.recount(self.tallies, x, flips, 1)
        self.recount(self.tallies, x, flips, 0)
        return gain

    @out_of_line
    def total_on_a_copy(self, x: Bits, flips: Bits) -> int:
        tallies, counts, weights, total = self.tallies, self.spare_counts, self.weights, 0
        for clause in range(len(counts)):
            counts[clause] = _count(tallies[clause])
        self.recount(counts, x, flips, 1)
        for clause in range(len(counts)):
            total += (weights[clause] if self.weighted else weights[0]) * (counts[clause] != 0)
        return self.offset + total

    def recount(self, counts: NDArray[np.integer], x: Bits, flips: Bits, flipped: int) -> int:
        """Add the flips to the counts of true literals, or subtract them. Return the gain."""
        occurrences, weights, weighted, gain = self.occurrences, self.weights, self.weighted, 0
        for index in range(len(flips)):
            position = np.uint32(flips[index])
            bit = x[position] ^ flipped
            for at in range(self.starts[position], self.starts[position + 1]):
                clause, is_true = occurrences[at] >> 1, (occurrences[at] ^ bit) & 1
                before = counts[clause]
                counts[clause] = before + 2 * is_true - 1
                satisfied = _is_zero(_count(before)) - _is_zero(_count(counts[clause]))
                gain += satisfied * weights[np.uint32(clause * weighted)]
        return gain

    def commit(self, x: Bits, flips: Bits) -> None:
        for index in range(len(flips)):
            position = np.uint32(flips[index])
            for at in range(self.starts[position], self.starts[position + 1]):
                occurrence = self.occurrences[at]
                self.toggle(occurrence >> 1, position, (occurrence ^ x[position]) & 1)

    def toggle(self, clause: int, position: np.uint32, was_true: int) -> None:
        """Toggle one literal. The gains change only if at most one other literal is true."""
        others = self.tallies[clause] - _token(position) * was_true
        self.tallies[clause] = others + _token(position) * (1 - was_true)
        weight = self.weight(clause) * (1 - 2 * was_true)
        self.pay_lone_literal(others, weight)
        if _count(others) == 0:
            self.total += weight
            self.gains[position] -= weight
            self.offer(clause, -weight)

    def weight(self, clause: int) -> int:
        weight: int = self.weights[clause * self.weighted]
        return weight

    def pay_lone_literal(self, tally: int, weight: int) -> None:
        """Add to the gain of the tally's only variable, if it has just one. There is no branch."""
        is_lone = _count(tally) == 1
        self.gains[np.uint32(tally >> 32) * is_lone] += weight * is_lone

    def offer(self, clause: int, weight: int) -> None:
        """Add to the gains of a clause's variables. Those of a long clause are never read."""
        start, stop = self.member_starts[clause], self.member_starts[clause + 1]
        if stop - start <= _LONGEST_PAIRED:
            for at in range(start, stop):
                self.gains[self.members[at] >> 1] += weight


def _pairs(
    positions: Indices, clauses: Indices, paired: NDArray[np.bool_]
) -> tuple[Indices, Indices]:
    gaps = range(1, _LONGEST_PAIRED)
    together = {gap: (clauses[:-gap] == clauses[gap:]) & paired[gap:] for gap in gaps}
    earlier = np.concatenate([positions[:-gap][together[gap]] for gap in gaps])
    later = np.concatenate([positions[gap:][together[gap]] for gap in gaps])
    return earlier, later


def _token(position: np.uint32) -> int:
    """In a sum of tokens, the lower half counts them and the upper half names a lone one."""
    return int((np.int64(position) << 32) + 1)


def _count(tally: int) -> int:
    return tally & 0xFFFFFFFF


def _is_zero(count: int) -> int:
    """A comparison here would be compiled to a branch, which no processor can predict."""
    return -((count - 1) >> 63)
