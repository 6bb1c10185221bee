"""Random sets of one size, each drawn with a chance in proportion to the product of its genes' odds.

The genes of a bin have the same odds. So first draw how many each bin gives, and then which.
"""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from termfold.kernels.compiled import Floats, Indices, Singles, kernel, summing_kernel
from termfold.kernels.gsea.running_sum import Ranking, extreme


@kernel
def _uniform(state: int) -> tuple[int, float]:
    """Knuth's 64-bit congruential generator, since a call to NumPy's costs as much as drawing a gene.

    It stays clear of 1, so that no rounding lets a draw pass the last of its choices.
    """
    state = state * 6364136223846793005 + 1442695040888963407
    return state, (state >> 24 & 2**40 - 1) / 2**40


@kernel
def draw_hits(widths: Floats, size: int, log_odds: Floats, state: int, hits: Singles) -> float:
    """Fill each row of `hits` with a set's genes per bin. The odds must make `size` the expected total.

    Gives ln of the sum, over all sets, of the product of their genes' odds.
    """
    reach = min(size, int(3 * math.sqrt(size)) + 6)  # six standard deviations of a running total, or more
    masses, fewest, most, log_sum = _binomials(widths, log_odds, 4 * reach + 1)
    totals, lowest = _running_totals(masses, fewest, most, 2 * reach + 1)
    left = np.empty(len(hits), np.intp)
    for row in range(len(hits)):
        left[row] = size
    for at in range(len(widths) - 1, -1, -1):
        mass, earlier, upto = masses[at], totals[at], totals[at + 1]
        least, top, low, shift = fewest[at], most[at], lowest[at], lowest[at + 1]
        for row in range(len(hits)):
            state, share = _uniform(state)
            rest, before = share * upto[np.uintp(left[row] - shift)], left[row] - low
            here, last = max(least, before - 2 * reach), min(top, before)
            # Four steps to a test, and unsigned indices, which need none: branches cost the most here.
            while here < last and rest >= 0:
                for n in range(here, min(here + 4, last)):
                    rest -= mass[np.uintp(n - least)] * earlier[np.uintp(before - n)]
                    here += rest >= 0
            hits[row, at] = here
            left[row] -= here
    return log_sum + math.log(totals[-1, size - lowest[-1]])


@kernel
def _binomials(widths: Floats, log_odds: Floats, room: int) -> tuple[Floats, Indices, Indices, float]:
    """Each bin's chances of giving `fewest` to `most` genes, and ln ∏(1 + odds) over all genes."""
    bins, log_sum = len(widths), 0.0
    masses, fewest, most = np.empty((bins, room)), np.empty(bins, np.intp), np.empty(bins, np.intp)
    for at in range(bins):
        width, odds = widths[at], math.exp(log_odds[at])
        mean = width * odds / (1 + odds)
        n = fewest[at] = max(0, int(mean - 6 * math.sqrt(mean / (1 + odds)) - 4))
        log_whole = width * math.log1p(odds)
        log_ways = math.lgamma(width + 1) - math.lgamma(n + 1) - math.lgamma(width - n + 1) if n else 0.0
        mass = math.exp(log_ways + n * log_odds[at] - log_whole)
        while n - fewest[at] < room and (n <= mean or mass > 1e-9):
            masses[at, n - fewest[at]] = mass
            mass, n = mass * odds * (width - n) / (n + 1), n + 1
        most[at], log_sum = n - 1, log_sum + log_whole
    return masses, fewest, most, log_sum


@summing_kernel
def _running_totals(masses: Floats, fewest: Indices, most: Indices, band: int) -> tuple[Floats, Indices]:
    """The chance that the bins before `at` give `lowest[at] + i` genes in all, for i within the band."""
    totals, lowest = np.zeros((len(masses) + 1, band)), np.zeros(len(masses) + 1, np.intp)
    totals[0, 0], expected = 1, 0.0
    for at in range(len(masses)):
        for n in range(fewest[at], most[at] + 1):
            expected += n * masses[at, n - fewest[at]]
        lowest[at + 1] = max(0, round(expected) - band // 2)
        for n in range(fewest[at], most[at] + 1):
            mass, shift = masses[at, n - fewest[at]], lowest[at] + n - lowest[at + 1]
            source, target = totals[at, max(0, -shift) :], totals[at + 1, max(0, shift) :]
            for i in range(band - abs(shift)):
                target[i] += mass * source[i]
    return totals, lowest


@kernel
def draw_scores(ranking: Ranking, edges: Indices, size: int, hits: Singles, state: int) -> Floats:
    """The enrichment score of a random set for each row of genes per bin."""
    scores, members = np.empty(len(hits)), np.empty(size, np.intp)
    taken = np.zeros(edges[-1] // 64 + 1, np.intp)  # a bit for each gene, which sorts them for free
    copies = np.empty(edges[-1], np.intp)
    for gene in range(len(copies)):
        copies[gene] = 1
    for row in range(len(hits)):
        for at in range(len(edges) - 1):
            first, past, here = edges[at], edges[at + 1], int(hits[row, at])
            if ranking.past[first] == past:  # all tied, so the first can stand for any
                taken[first >> 6] |= (here > 0) << (first & 63)
                copies[first] = here
                continue
            for last in range(past - here, past):  # Floyd's sampling without replacement
                state, share = _uniform(state)
                gene = first + int(share * (last + 1 - first))
                gene = last if taken[gene >> 6] >> (gene & 63) & 1 else gene
                taken[gene >> 6] |= 1 << (gene & 63)
        count = 0
        for word in range(len(taken)):
            bits, taken[word] = taken[word], 0
            while bits:
                members[count] = 64 * word + trailing_zeros(bits)
                bits, count = bits & (bits - 1), count + 1
        scores[row] = extreme(ranking, members[:count], copies)[0]
    return scores
