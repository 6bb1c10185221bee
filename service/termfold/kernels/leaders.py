"""Groups around leaders, as REVIGO forms them."""

import numpy as np

from termfold.kernels.compiled import Floats, Indices, kernel


@kernel
def follow_leaders(similarity: Floats, rows: Indices, may_lead: int, alike: float) -> Indices:
    """The leader of each of `rows`, as a position in them.

    In turn, each of the first `may_lead` leads unless it is `alike` an earlier leader. The others follow the
    most similar.
    """
    leaders, nearest = np.zeros(len(rows), np.intp), np.full(len(rows), -np.inf)
    for at in range(may_lead):
        if nearest[at] < alike:
            own = similarity[rows[at]]
            for other in range(len(rows)):
                if own[rows[other]] > nearest[other]:
                    leaders[other], nearest[other] = at, own[rows[other]]
            leaders[at], nearest[at] = at, np.inf
    return leaders
