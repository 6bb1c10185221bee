"""A check on terms whose gene families are larger in the organism than in humans.

Three mouse genes share each human olfactory receptor, so a random list has it three times as often as the
background, which counts it once, expects.
"""

from collections.abc import Sequence

import numpy as np

from termfold.analyses.genes.library import Library
from termfold.kernels.compiled import Floats, Indices, Mask
from termfold.reference.orthologs import OrthologGenes

_EXPANDED = 1.05


class FamilyCheck:
    def __init__(self, library: Library, counted: Mask, background: Sequence[str] | None) -> None:
        """`counted` are the genes of the test's background, and `background` the names that were sent."""
        genes = library.index.known
        copies = genes.copies(background) if isinstance(genes, OrthologGenes) else np.zeros(0, np.intp)
        self._shared = np.flatnonzero((copies > 1) & counted[: len(copies)])
        self._copies, self._total = copies[self._shared], np.count_nonzero(counted)
        self._gene_terms = library.gene_terms
        self._surpluses: dict[int, tuple[Floats, float]] = {}

    def holds(self, terms: Indices, sizes: Indices, hits: Indices, list_size: int, log_p: float) -> Mask:
        """Which terms still reach this raw p-value when each gene weighs as often as chance draws it."""
        if not len(self._shared):
            return np.ones(len(terms), np.bool_)
        from scipy.special import bdtrc

        by_term, overall = self._surplus(2 ** int(np.log2(list_size)))
        share = (sizes + by_term[terms]) / (self._total + overall)
        is_usual = share <= _EXPANDED * sizes / self._total
        return np.asarray(is_usual | (bdtrc(hits - 1, list_size, share) <= np.exp(log_p)))

    def _surplus(self, list_size: int) -> tuple[Floats, float]:
        """How many genes more each term, and the background, in effect has for a list of about this size."""
        if list_size not in self._surpluses:
            drawn = list_size / (self._total + (self._copies - 1).sum())
            surplus = (1 - (1 - drawn) ** self._copies) / drawn - 1
            self._surpluses[list_size] = surplus @ self._gene_terms[self._shared], surplus.sum()
        return self._surpluses[list_size]
