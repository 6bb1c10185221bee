"""Partitioning around two medoids (Kaufman and Rousseeuw 1990), with the tie rules of R's `pam`."""

from functools import cache

import numpy as np

from termfold.kernels.compiled import Floats, Mask, in_parallel, kernel, summing_kernel
from termfold.kernels.splitting.gram import TIE, Gram, Reals, distance, distances_to, tolerance
from termfold.kernels.splitting.sparse_costs import sparse_costs
from termfold.kernels.splitting.sparse_gram import SparseGram

_MOST_CONTENDERS = 100


def pam(gram: Gram | SparseGram, seed: int) -> Mask:
    """Once one medoid is the best partner of the other, only that other can gain from a swap.

    So BUILD and SWAP come down to finding each medoid's best partner in turn.
    """
    search = _Search(gram) if isinstance(gram, Gram) else _SparseSearch(gram)
    older = lowest(search.costs_beside(None), True)
    costs = search.costs_beside(older)
    newer = lowest(costs, True)
    while True:
        cost, costs = costs[newer], search.costs_beside(newer)
        partner = lowest(costs, False)
        if costs[partner] >= cost - tolerance(cost):
            first, second = sorted([older, newer])
            return nearer_to_second(search.distances(first), search.distances(second), second)
        older, newer = newer, partner


class _SparseSearch:
    def __init__(self, gram: SparseGram) -> None:
        self._gram, self.distances = gram, cache(gram.distances)

    def costs_beside(self, medoid: int | None) -> Floats:
        entries, alive = self._gram.entries, self._gram.alive
        if medoid is None:
            return sparse_costs(entries, alive, -1, np.full(len(alive), np.inf))
        return sparse_costs(entries, alive, medoid, self.distances(medoid))


class _Search:
    def __init__(self, gram: Gram) -> None:
        self._gram, self._norms = gram, gram.norms
        self._known: dict[int, Floats] = {}

    def distances(self, row: int) -> Floats:
        if row not in self._known:
            self._known[row] = distances_to(self._gram.products, self._norms, row)
        return self._known[row]

    def costs_beside(self, medoid: int | None) -> Floats:
        """For each row as the other medoid: the summed distance to the nearer one. Exact, if it could win."""
        gram, norms = self._gram, self._norms
        caps = np.full(len(norms), np.inf) if medoid is None else self.distances(medoid)
        costs = _costs(gram.products, norms if gram.slack is None else norms - gram.slack, caps)
        if medoid is not None:
            costs[medoid] = np.inf
        if gram.slack is None:
            return costs
        # A draft gives lower bounds. Only those under the best row's upper bound need measuring.
        ceiling = np.minimum(distances_to(gram.products, norms + gram.slack, int(costs.argmin())), caps).sum()
        contenders = np.flatnonzero(costs <= ceiling + 2 * tolerance(ceiling)).tolist()
        if len(contenders) > _MOST_CONTENDERS:
            gram.sharpen()
            self._norms = gram.norms
            return self.costs_beside(medoid)
        if new := [row for row in contenders if row not in self._known]:
            self._known.update(zip(new, gram.exact_distances(np.array(new, np.intp)), strict=True))
        costs[contenders] = [np.minimum(self._known[row], caps).sum() for row in contenders]
        return costs


def _costs(products: Reals, norms: Floats, caps: Floats) -> Floats:
    shares: list[Floats] = []
    in_parallel(
        lambda part, parts: shares.append(_cost_share(products, norms, caps, part, parts)), products.size // 2
    )
    return sum(shares[1:], shares[0])


@summing_kernel
def _cost_share(products: Reals, norms: Floats, caps: Floats, part: int, parts: int) -> Floats:
    costs = np.zeros(len(norms))
    for a in range(part, len(norms), parts):
        row, norm, cap, total = products[a], norms[a], caps[a], 0.0
        for b in range(a):
            between = distance(norm, norms[b], row[b])
            total += min(between, caps[b])
            costs[b] += min(between, cap)
        costs[a] += total
    return costs


@kernel
def lowest(costs: Floats, last: bool) -> int:
    """The first or the last of the costs that tie for lowest."""
    least, found = np.inf, -1
    for cost in costs:
        least = min(least, cost)
    for row in range(len(costs)):
        if costs[row] <= least + tolerance(least) and (last or found < 0):
            found = row
    return found


def nearer_to_second(to_first: Floats, to_second: Floats, second: int) -> Mask:
    nearer = to_second < to_first - TIE
    nearer[second] = True
    return nearer
