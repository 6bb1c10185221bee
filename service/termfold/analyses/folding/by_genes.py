"""The themes of a list whose terms come with their genes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from termfold.analyses.folding.common_cut import at_common_cut
from termfold.analyses.folding.lists import Found, Listed
from termfold.analyses.folding.sizes import sizes_of
from termfold.analyses.terms.breadth import roots
from termfold.analyses.terms.entries import Entry
from termfold.kernels.compiled import Floats, Indices
from termfold.kernels.explaining import explain
from termfold.model.outcome import RankedSet
from termfold.reference.catalog import Reference

_FEWEST_LEADING = 3  # genes of a leading edge


@dataclass(frozen=True)
class GeneFolder:
    entries: Sequence[Entry]
    reference: Reference

    def themes(
        self, terms: Sequence[Listed], hits: csr_array[np.bool_], ranked: Sequence[RankedSet] | None
    ) -> list[Found]:
        """`hits` has a row for each term, and so has `ranked` if they come from a ranking."""
        basis, at_cut = at_common_cut(ranked, terms[0].row.direction == "up") if ranked else (hits, None)
        counts, is_root = np.diff(basis.indptr), roots(self.reference.ontology)
        entries = [self.entries[term.entry] for term in terms]
        takes_part = np.array(
            [
                term.row.direction != "depleted" and (entry.term < 0 or not is_root[entry.term])
                for term, entry in zip(terms, entries, strict=True)
            ]
        )
        is_led = [term.row.nes is None or len(term.genes) >= _FEWEST_LEADING for term in terms]
        may_name = takes_part & is_led & (counts > 0)
        specific = may_name & [not entry.is_broad for entry in entries]
        if not len(rows := np.flatnonzero(specific if specific.any() else may_name)):
            return []
        candidates = [terms[row] for row in rows.tolist()]
        if at_cut:
            sizes, rates, listed = at_cut.sizes[rows], at_cut.rates[rows], at_cut.listed
        else:
            genes = len(np.flatnonzero(np.bincount(hits.indices)))
            sizes, rates, listed = sizes_of(
                candidates, counts[rows] * 1.0, genes, self.entries, self.reference
            )
        chosen = explain(basis[rows], sizes, rates, self._liking[[term.entry for term in candidates]], listed)
        leaders = rows[chosen.terms if specific.any() else chosen.terms[:1]]
        measures = zip(leaders.tolist(), chosen.weight.tolist(), chosen.evidence.tolist(), strict=False)
        found = [Found(terms[row], [], weight, evidence) for row, weight, evidence in measures]
        themes = np.where(takes_part, _joined(hits, leaders), -1)
        themes[leaders] = -1
        for term, theme in zip(terms, themes.tolist(), strict=True):
            if theme >= 0:
                found[theme].followers.append(term)
        return found

    @cached_property
    def _liking(self) -> Floats:
        """Of terms that fit alike, a biologist wants the process or pathway with the short, plain name."""
        return np.array(
            [
                (0.93 if entry.namespace in ("molecular_function", "cellular_component") else 1.0)
                * (0.85 if entry.name.endswith("binding") else 1.0)
                * (0.97 if "regulation of" in entry.name.lower() else 1.0)
                * 0.98 ** min(max(entry.name.count(" ") - 2, 0), 20)
                for entry in self.entries
            ]
        )


def _joined(hits: csr_array[np.bool_], leaders: Indices) -> Indices:
    """The theme whose genes are most like each term's, or −1 if the themes account for little of it."""
    counts, in_theme = np.diff(hits.indptr), hits[leaders].toarray().T
    shared = hits @ in_theme.astype(np.float32)
    themes = (shared**2 / counts[leaders]).argmax(axis=1)
    is_explained = 3 * (hits @ np.sign(in_theme.sum(axis=1))) >= counts
    holds_theme = 2 * shared[np.arange(len(themes)), themes] >= counts[leaders][themes]
    return np.where(is_explained | holds_theme, themes, -1)
