"""Ways to split at least three rows in two. Each says which rows go together."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from termfold.kernels.compiled import Floats, Indices, Mask
from termfold.kernels.splitting.gram import TIE, Gram, condensed_distances
from termfold.kernels.splitting.medoids import lowest, nearer_to_second, pam
from termfold.kernels.splitting.sparse_gram import SparseGram

_KMEANS_STARTS, _KMEANS_ROUNDS = 3, 100


@dataclass(frozen=True)
class Basis:
    """What a split leaves to that of its larger half."""

    gram: Gram | SparseGram
    dense_splits: int  # in a row


@dataclass(frozen=True)
class Splitter:
    split: Callable[[Gram, int], Mask]  # with a seed
    takes_drafts: bool = False
    split_sparse: Callable[[SparseGram, int], Mask] | None = None

    def halve(
        self, similarity: Floats, terms: Indices, parent: Basis | None, seed: int
    ) -> tuple[Basis, Mask]:
        """It uses up the parent's Gram matrix."""
        gram, dense_splits = (parent.gram, parent.dense_splits) if parent else (None, 0)
        # Terms may turn sparse as others leave. To look costs a pass, so it is done ever more seldom.
        if self.split_sparse and dense_splits.bit_count() <= 1:
            sparse = gram.only(terms) if isinstance(gram, SparseGram) else None
            if sparse := sparse or SparseGram.of(similarity, terms):
                return Basis(sparse, 0), self.split_sparse(sparse, seed)
        gram = gram.only(terms) if isinstance(gram, Gram) else Gram.of(similarity, terms, self.takes_drafts)
        return Basis(gram, dense_splits + 1), self.split(gram, seed)


def ward(gram: Gram, seed: int) -> Mask:
    """The last merge of Ward's linkage, which is R's `ward.D2`."""
    from scipy.cluster.hierarchy import leaves_list, linkage  # slow to import, and seldom used

    # Rounded, so that noise does not settle a tie.
    tree = linkage(condensed_distances(gram.products, gram.norms).round(9), "ward")
    left = int(tree[-1, 0]) - len(gram.terms)
    together = np.zeros(len(gram.terms), np.bool_)
    together[leaves_list(tree)[: int(tree[left, 3]) if left >= 0 else 1]] = True
    return together


def kmeans(gram: Gram | SparseGram, seed: int) -> Mask:
    """Lloyd's algorithm from the best of a few k-means++ starts (Arthur and Vassilvitskii 2007)."""
    random = np.random.default_rng([seed, len(gram.terms)])
    runs = [_lloyd(gram, _first_split(gram, random)) for _ in range(_KMEANS_STARTS)]
    explained = np.array([share for _, share in runs])
    return runs[lowest(explained.max() - explained, False)][0]


def _first_split(gram: Gram | SparseGram, random: np.random.Generator) -> Mask:
    first = int(random.integers(len(gram.terms)))
    to_first = gram.distances(first)
    weights = to_first**2 + TIE
    weights[first] = 0
    second = int(random.choice(len(weights), p=weights / weights.sum()))
    return nearer_to_second(to_first, gram.distances(second), second)


def _lloyd(gram: Gram | SparseGram, side: Mask) -> tuple[Mask, float]:
    """The split that it settles on, and the sum of squares that its two means explain."""
    with_all = gram.times(np.ones(len(side)))
    for _ in range(_KMEANS_ROUNDS):
        inside = np.count_nonzero(side)
        outside = len(side) - inside
        with_inside = gram.times(side.astype(np.float64))
        to_inside, to_outside = with_inside / inside, (with_all - with_inside) / outside
        inside_norm, outside_norm = to_inside @ side / inside, to_outside @ ~side / outside
        lead = 2 * (to_inside - to_outside) - inside_norm + outside_norm
        moved = np.where(np.abs(lead) > TIE, lead > 0, side)
        if np.array_equal(moved, side):
            break
        side = moved
    return side, float(inside * inside_norm + outside * outside_norm)


SPLITTERS = {
    "pam": Splitter(pam, takes_drafts=True, split_sparse=pam),
    "kmeans": Splitter(kmeans, split_sparse=kmeans),
    "ward": Splitter(ward),
}
