"""The length of the longest prefix of ones."""

from ioh_lambda.problems.kernel import Bits, Kernel, flip


class Prefix(Kernel):
    """Only an offspring that gains a leading one is read any further than its flips."""

    def __init__(self) -> None:
        self.length = 0

    def evaluate(self, x: Bits) -> float:
        self.length = _first_zero(x, 0)
        return float(self.length)

    def score(self, x: Bits, flips: Bits) -> float:
        return float(self.length_after(x, flips))

    def commit(self, x: Bits, flips: Bits) -> None:
        self.length = self.length_after(x, flips)

    def length_after(self, x: Bits, flips: Bits) -> int:
        leftmost = len(x)
        for index in range(len(flips)):
            leftmost = min(leftmost, flips[index])
        if leftmost != self.length:
            return min(leftmost, self.length)
        flip(x, flips)
        length = _first_zero(x, leftmost)
        flip(x, flips)
        return length


def _first_zero(x: Bits, start: int) -> int:
    while start < len(x) and x[start]:
        start += 1
    return start
