"""How to bias random sets, so that they reach high enrichment scores in the ways that unbiased ones do.

The ranking is cut into bins, each with its number of genes (`widths`) and their mean weight. A tilt gives
each bin's genes log odds of being drawn. Its depth is its Kullback–Leibler divergence from equal odds:
roughly −ln p of the scores that it draws. A poor tilt costs precision, but biases nothing.
"""

import math

import numpy as np

from termfold.kernels.compiled import Floats, Indices, summing_kernel

_TURNS = 8  # of a tilt's direction, at most
_STEPS = 10  # of its strength for each direction, at most


@summing_kernel
def best_tilts(
    widths: Floats, weights: Floats, size: int, depth: float, cuts: Indices
) -> tuple[Floats, Floats, Floats, Floats]:
    """For each rising cut, the tilt of this depth that most raises the running sum after that many bins.

    Also the sum of its average set, the depth that a unit more of it would cost, and the standard deviation
    of its log likelihood ratio. Cuts too late to rival an earlier one are left out.
    """
    bins, genes, hopeless = len(widths), 0.0, -np.inf
    for width in widths:
        genes += width
    log_odds, chances, gains = np.empty((len(cuts), bins)), np.empty(bins), np.empty(bins)
    sums, costs, spreads = np.empty(len(cuts)), np.empty(len(cuts)), np.empty(len(cuts))
    for row in range(len(cuts)):
        cut, cost, spread, surplus, previous, passed = cuts[row], 0.0, 0.0, 0.0, -2.0, 0.0
        for at in range(bins):
            chances[at], passed = size / genes, passed + widths[at] * (at < cut)
        if 1 - (passed - size) / (genes - size) < hopeless:
            return log_odds[:row], sums[:row], costs[:row], spreads[:row]
        for turn in range(_TURNS + 1):  # a tilt along the sum's gradient moves the gradient, so repeat
            total, head, misses = 1e-100, 0.0, 0.0
            for at in range(bins):
                total += widths[at] * chances[at] * weights[at]
                head += widths[at] * chances[at] * weights[at] * (at < cut)
                misses += widths[at] * (1 - chances[at]) * (at < cut)
            sums[row] = head / total - misses / (genes - size) - surplus
            if turn == _TURNS or (sums[row] - previous) * max(cost, 100) < 0.3:
                break
            for at in range(bins):
                gains[at] = weights[at] / total * ((at < cut) - head / total) + (at < cut) / (genes - size)
            cost, spread, reached = _deepen(widths, gains, size, depth, cost, log_odds[row], chances)
            previous, surplus = sums[row], (reached - depth) / cost if abs(reached - depth) < 1 else 0.0
        costs[row], spreads[row], hopeless = cost, spread, max(hopeless, sums[row] - 5 / cost)
    return log_odds, sums, costs, spreads


@summing_kernel
def _deepen(
    widths: Floats, gains: Floats, size: int, depth: float, strength: float, log_odds: Floats, chances: Floats
) -> tuple[float, float, float]:
    """Make the log odds a multiple of the gains, as near this depth as they get.

    Starts from `strength`, unless that is 0. Gives the multiple, the spread and the depth reached.
    """
    # Odds are bounded, so measure from the gain at which the best `size` genes end.
    threshold, above = np.inf, 0.0
    while above < size:
        below = -np.inf
        for gain in gains:
            below = max(below, gain if gain < threshold else -np.inf)
        threshold = below
        for at in range(len(gains)):
            above += widths[at] * (gains[at] == threshold)
    strength = strength or math.sqrt(depth) / _spread(widths, chances, gains)
    weak, strong = 0.0, np.inf
    for step in range(_STEPS):
        for at in range(len(widths)):
            log_odds[at] = min(max(strength * (gains[at] - threshold), -40.0), 25.0)
        reached = _fill(widths, size, log_odds, chances)
        spread = _spread(widths, chances, log_odds)
        spent = reached < depth and spread**2 < 0.02 * min(reached, 5)  # more strength would change little
        if abs(reached - depth) < 0.1 * math.sqrt(depth) or spent or step == _STEPS - 1:
            break
        weak, strong = (strength, strong) if reached < depth else (weak, strength)
        strength *= math.exp(min(max(math.log(depth / reached) * reached / spread**2, -2.0), 2.0))
        if not weak <= strength <= strong:
            strength = math.sqrt(weak * strong)
    return strength, spread, reached


@summing_kernel
def _spread(widths: Floats, chances: Floats, values: Floats) -> float:
    """The standard deviation of the values' sum over a set, roughly."""
    mass, mean, squares = 0.0, 0.0, 1e-30
    for at in range(len(widths)):
        mass += widths[at] * chances[at] * (1 - chances[at])
        mean += widths[at] * chances[at] * (1 - chances[at]) * values[at]
    for at in range(len(widths)):
        squares += widths[at] * chances[at] * (1 - chances[at]) * (values[at] - mean / mass) ** 2
    return math.sqrt(squares)


@summing_kernel
def _fill(widths: Floats, size: int, log_odds: Floats, chances: Floats) -> float:
    """Shift the log odds so that `size` genes are expected, set each bin's chance, and give the depth."""
    genes, total = 0.0, 0.0
    for at in range(len(widths)):
        chances[at] = math.exp(log_odds[at])
        genes, total = genes + widths[at], total + widths[at] * chances[at]
    scale, short = size / total, 1.0
    while short > 1e-3:  # Newton's method, which cannot overshoot from below
        short, slope = float(size), 0.0
        for at in range(len(widths)):
            absent = 1 / (1 + scale * chances[at])
            short -= widths[at] * (1 - absent)
            slope += widths[at] * chances[at] * absent * absent
        scale += short / slope
    shift, depth = (
        math.log(scale),
        -size * math.log(size / genes) - (genes - size) * math.log(1 - size / genes),
    )
    for at in range(len(widths)):
        odds = scale * chances[at]
        log_odds[at], chances[at] = log_odds[at] + shift, odds / (1 + odds)
        depth += widths[at] * (chances[at] * log_odds[at] - math.log(1 + odds))
    return max(depth, 1e-9)
