"""Each function as its definition reads, in plain Python, with no code shared with the package."""

import functools
import itertools
import math


def bits(text):
    return [int(character) for character in text]


def all_points(n):
    return [list(x) for x in itertools.product((0, 1), repeat=n)]


def distance(x, y):
    return sum(a != b for a, b in zip(x, y, strict=True))


def prefix(i, n):
    return [1] * i + [0] * (n - i)


def leading_ones(x):
    return [*x, 0].index(0)


def jump(x, k):
    n, ones = len(x), sum(x)
    return k + ones if ones <= n - k or ones == n else n - ones


def wegener_jump(x, m):
    n, ones = len(x), sum(x)
    return ones if ones <= n - m or ones == n else n - ones


def linear(x, weights, constant=0):
    return constant + sum(weight * bit for weight, bit in zip(weights, x, strict=True))


def heavier_side(x, weights):
    return max(linear(x, weights), linear([1 - bit for bit in x], weights))


def quadratic(x, terms, constant=0):
    return constant + sum(weight * x[i] * x[j] for i, j, weight in terms)


def energy(x, edges):
    s = [2 * bit - 1 for bit in x]
    return -sum(weight * s[i] * (1 if i == j else s[j]) for i, j, weight in edges)


def cut(x, edges):
    return sum(weight for i, j, weight in edges if x[i] != x[j])


def max_sat(x, clauses):
    """A clause is (weight, literals), and a hard one has the weight None."""
    soft = sum(weight or 0 for weight, _ in clauses)
    broken = [w for w, literals in clauses if not any(x[abs(k) - 1] == (k > 0) for k in literals)]
    return soft - sum(soft + 1 if weight is None else weight for weight in broken)


def peaks(x, landscape, nearest_only):
    pairs = [(distance(x, p), a * (len(x) - distance(x, p)) + b) for p, a, b in landscape]
    least = min(pairs)[0]
    return max(weight for far, weight in pairs if far == least or not nearest_only)


def trap_star(x):
    n, x = len(x) // 2 + 1, [None, *x]
    triples = [(x[n - i], x[n + i - 1], x[n + i]) for i in range(1, n - 1)]
    penalty = sum(a * b + c * (3 - 2 * a - 2 * b) for a, b, c in triples)
    return -sum(x[1 : n + 1]) + (n + 1) * (x[1] * x[2 * n - 2] - penalty)


@functools.cache
def long_path_points(n, k):
    if n == 1:
        return [[0], [1]]
    inner = long_path_points(n - k, k)
    bridge = [[0] * (k - j) + [1] * j + inner[-1] for j in range(1, k)]
    return [[0] * k + v for v in inner] + bridge + [[1] * k + v for v in reversed(inner)]


def long_path(x, k):
    n, path = len(x), long_path_points(len(x), k)
    return n * n + 1 + path.index(x) if x in path else n * n - n * sum(x[:k]) - sum(x[k:])


def spp(x):
    n, ones = len(x), sum(x)
    return 2 * n if ones == n else n if x == prefix(ones, n) else n - ones


def holes(n):
    s = math.isqrt(n)
    return [math.ceil(n / 4) + t * s for t in range(1, s // 5 + 1)]


def _on_path_with_holes(n, ones):
    return 3 * n if ones == n else 0 if ones in holes(n) else n + ones


def mpt(x):
    n, ones = len(x), sum(x)
    if x == prefix(ones, n):
        return _on_path_with_holes(n, ones)
    length = int(n**0.25 + 1e-9)
    for hole, j in itertools.product(holes(n), range(1, length + 1)):
        if x == prefix(hole - 1, n - j) + [1] * j:
            return 2 * n if j == length else n + hole - 1
    return n - ones


def pj(x):
    n, ones = len(x), sum(x)
    k, q = math.ceil(math.log2(n)), n // 4
    if ones == k and not any(x[:k]):
        return 3 * n
    if ones < q:
        return 2 * n - ones if x == prefix(ones, n) else ones
    return n + sum(x[:q]) if ones == q else n - ones


def pt(x):
    n, ones = len(x), sum(x)
    if x == prefix(ones, n):
        return _on_path_with_holes(n, ones)
    far = [x[:i].count(0) + x[i:].count(1) for i in range(n + 1)]
    middle = min(far[i] for i in range(n + 1) if n <= 4 * i <= 3 * n)
    return 2 * n if 16 * min(far) >= n and 8 * middle <= n else n - ones
