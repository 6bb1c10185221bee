"""PAM's costs from a sparse Gram matrix, without a look at each pair.

A row that shared nothing with any other would cost a sum that depends on its norm alone: its lone cost.
The true cost is that, less what its few products save. The lone cost is concave in the norm, so chords
bound it from below, and it is summed only for the norms of the rows that could win.
"""

import numpy as np

from termfold.kernels.compiled import Floats, Indices, kernel, summing_kernel
from termfold.kernels.splitting.gram import distance, tolerance
from termfold.kernels.splitting.sparse_gram import Entries

_KNOTS = 6


@kernel
def sparse_costs(entries: Entries, alive: Indices, medoid: int, caps: Floats) -> Floats:
    """Each row's summed distances, none counting above its cap. Exact if it could win, and else too low.

    `caps` are the distances to `medoid`, or infinite where that is −1.
    """
    norms, spread_caps = entries.norms[alive], np.zeros(len(entries.norms))
    spread_caps[alive] = caps
    # From the medoid's norm on, each distance of a lone row is capped.
    lightest, heaviest = norms.min(), norms[medoid] if medoid >= 0 else norms.max()
    levels = np.minimum(norms, heaviest)
    costs = _chords(levels, lightest, heaviest, norms, caps)
    if medoid >= 0:
        costs[medoid] = np.inf

    first = costs.argmin()
    ceiling = _lone_cost(levels[first], norms, caps) - _saving(entries, alive[first], heaviest, spread_caps)
    savings = np.empty(len(alive))
    for row, a in enumerate(alive):
        savings[row] = 2 * entries.sums[a] / np.sqrt(max(norms[row] + lightest, 1e-300))  # at most
        if costs[row] - savings[row] <= ceiling + 2 * tolerance(ceiling):
            savings[row] = _saving(entries, a, heaviest, spread_caps)
    costs -= savings

    unsure = costs.copy()
    while True:
        first = unsure.argmin()
        if unsure[first] > ceiling + 2 * tolerance(ceiling):
            return costs
        level = levels[first]
        lone = _lone_cost(level, norms, caps)
        for row in range(len(alive)):
            if levels[row] == level and unsure[row] <= ceiling + 2 * tolerance(ceiling):
                costs[row], unsure[row] = lone - savings[row], np.inf
        ceiling = min(ceiling, costs[first])


@kernel
def _chords(levels: Floats, lowest: float, highest: float, norms: Floats, caps: Floats) -> Floats:
    step = (highest - lowest) / (_KNOTS - 1)
    knots = np.array([_lone_cost(lowest + step * knot, norms, caps) for knot in range(_KNOTS)])
    bounds = np.empty(len(levels))
    for row in range(len(levels)):
        place = (levels[row] - lowest) / step if step else 0.0
        knot = min(int(place), _KNOTS - 2)
        bounds[row] = knots[knot] + (place - knot) * (knots[knot + 1] - knots[knot])
    return bounds


@summing_kernel
def _lone_cost(norm: float, norms: Floats, caps: Floats) -> float:
    total = 0.0
    for b in range(len(norms)):
        total += min(distance(norm, norms[b], 0.0), caps[b])
    return total


@kernel
def _saving(entries: Entries, a: int, heaviest: float, caps: Floats) -> float:
    starts, others, products, ceilings, _, norms = entries
    total, norm = 0.0, norms[a]
    for at in range(np.uintp(starts[a]), np.uintp(starts[a + 1])):
        if 2 * ceilings[at] <= norm - heaviest:  # too small to bring a row under its cap, as are the rest
            break
        other, cap = norms[others[at]], caps[others[at]]
        total += min(distance(norm, other, 0.0), cap) - min(distance(norm, other, products[at]), cap)
    return total
