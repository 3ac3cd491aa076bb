"""One generation of Algorithm 1 on bit strings, with every random choice enumerated."""

import itertools
from collections import defaultdict

import numpy as np


def subsets(mask, n):
    return [part for part in range(2**n) if part & ~mask == 0]


def mutant_tuples(n, step, zero_flips):
    """Each sequence of mutants, as flip masks, with its probability."""
    by_size = defaultdict(list)
    for mask in range(2**n):
        by_size[mask.bit_count()].append(mask)
    sizes = np.array(
        [len(by_size[s]) * step.rate**s * (1 - step.rate) ** (n - s) for s in range(n + 1)]
    )
    if step.flips:
        sizes = np.eye(n + 1)[step.flips]
    elif zero_flips == "resample":
        sizes = np.append(0, sizes[1:] / (1 - sizes[0]))
    elif zero_flips == "shift":
        sizes = np.append([0, sizes[0] + sizes[1]], sizes[2:])
    shared = step.children > 0 if step.shared_flips == -1 else step.shared_flips
    for masks in itertools.product(range(2**n), repeat=step.mutants):
        counts = [mask.bit_count() for mask in masks]
        places = np.prod([1 / len(by_size[count]) for count in counts])
        chance = sizes[counts[0]] * (len(set(counts)) == 1) if shared else np.prod(sizes[counts])
        if chance:
            yield masks, chance * places


def generation(table, x, step, rules):
    """The law of (winner's ones or "hit", distance, is the mutant), and the mean cost."""
    n, law, cost = len(table) - 1, defaultdict(float), 0.0

    def value(mask):
        return table[(x ^ mask).bit_count()]

    def best(masks):
        top = [mask for mask in masks if value(mask) == max(map(value, masks))]
        return [(mask, 1 / len(top)) for mask in top]

    def finish(chance, masks, free, winners):
        nonlocal cost
        hits = [value(mask) == max(table) for mask in masks]
        made = hits.index(True) + 1 if any(hits) and rules.stop == "hit" else len(masks)
        cost += chance * sum(rules.charge_copies or not copy for copy in free[:made])
        for key, share in [("hit", 1)] if any(hits) else winners:
            law[key] += chance * share

    def described(choices, mutant):
        return [
            (((x ^ mask).bit_count(), mask.bit_count(), mask == mutant or mutant is None), share)
            for mask, share in choices
        ]

    for mutants, chance in mutant_tuples(n, step, rules.zero_flips):
        free = [mask == 0 for mask in mutants]
        if not step.children:
            finish(chance, mutants, free, described(best(mutants), None))
            continue
        for mutant, share in best(mutants):
            for children in itertools.product(subsets(mutant, n), repeat=step.children):
                taken = sum(child.bit_count() for child in children)
                left = step.children * mutant.bit_count() - taken
                weight = chance * share * step.bias**taken * (1 - step.bias) ** left
                pool = [*children, *[mutant] * (rules.best_mutant == "compete")]
                pool = [mask for mask in pool if mask or rules.parent_copies == "keep"] or [0]
                copies = [child in (0, mutant) for child in children]
                finish(weight, mutants + children, free + copies, described(best(pool), mutant))
    return law, cost


def expected_evaluations(table, step, rules):
    """The mean runtime of a fixed step from a uniform start, by one linear system."""
    n = len(table) - 1
    matrix, costs = np.eye(n + 1), np.zeros(n + 1)
    for ones in range(n + 1):
        if table[ones] < max(table):
            law, costs[ones] = generation(table, 2**ones - 1, step, rules)
            for key, chance in law.items():
                if key != "hit":
                    gain = table[key[0]] - table[ones]
                    moves = gain > 0 or (gain == 0 and step.accept_ties)
                    matrix[ones, key[0] if moves else ones] -= chance
    starts = np.bincount([x.bit_count() for x in range(2**n)]) / 2**n
    return 1 + starts @ np.linalg.solve(matrix, costs)
