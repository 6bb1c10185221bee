"""The themes of a list whose terms come with their genes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from termfold.analyses.cached import while_loaded
from termfold.analyses.folding.common_cut import explain_ranking
from termfold.analyses.folding.lists import Found, Listed
from termfold.analyses.folding.sizes import sizes_of
from termfold.analyses.terms.breadth import roots, term_sizes
from termfold.analyses.terms.entries import Entry
from termfold.analyses.terms.measures import depths
from termfold.kernels.compiled import Indices, Mask
from termfold.kernels.explaining import Names, explain
from termfold.model.outcome import RankedSet
from termfold.reference.annotations import Annotations
from termfold.reference.catalog import Reference

_NO_PROCESSES = ("molecular_function", "cellular_component")
_FEWEST_LEADING = 3  # genes of a leading edge


@dataclass(frozen=True)
class GeneFolder:
    entries: Sequence[Entry]
    reference: Reference

    def themes(
        self, terms: Sequence[Listed], hits: csr_array[np.bool_], ranked: Sequence[RankedSet] | None
    ) -> list[Found]:
        """`hits` has a row for each term, and so has `ranked` if they come from a ranking."""
        counts, is_root = np.diff(hits.indptr), roots(self.reference.ontology)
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
        names = self._names.at(np.array([term.entry for term in candidates]))
        if ranked:
            nes, is_up = np.array([term.row.nes for term in candidates]), terms[0].row.direction == "up"
            chosen = explain_ranking([ranked[row] for row in rows.tolist()], is_up, nes, names)
        else:
            genes = len(np.flatnonzero(np.bincount(hits.indices)))
            sizes, rates, listed = sizes_of(
                candidates, counts[rows] * 1.0, genes, self.entries, self.reference
            )
            chosen = explain(hits[rows], sizes, rates, names, listed)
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
    def _names(self) -> Names:
        """Of terms that fit alike, a biologist wants the process or pathway with the short, plain name."""
        is_process = np.array([entry.namespace not in _NO_PROCESSES for entry in self.entries], np.bool_)
        plainness = [
            (0.97 if "regulation of" in entry.name.lower() else 1)
            * 0.98 ** min(max(entry.name.count(" ") - 2, 0), 20)
            for entry in self.entries
        ]
        terms = np.array([entry.term for entry in self.entries], np.intp)
        precision = 1 + 1e-5 * depths(self.reference.ontology)[terms]  # only for ties
        if self.reference.annotations:
            precision *= np.where(_says_no_more(self.reference.annotations)[terms], 0.8, 1)
        liking = np.where(is_process, 1, 0.93) * plainness * np.where(terms >= 0, precision, 1)
        return Names(liking, is_process)


@while_loaded
def _says_no_more(annotations: Annotations) -> Mask:
    """The terms that have only the genes of a term below them."""
    sizes, pairs = term_sizes(annotations), annotations.ontology.ancestors.tocoo()
    same = (sizes[pairs.row] == sizes[pairs.col]) & (pairs.row != pairs.col) & (sizes[pairs.row] > 0)
    return np.asarray(np.bincount(pairs.col[same], minlength=len(sizes)) > 0)


def _joined(hits: csr_array[np.bool_], leaders: Indices) -> Indices:
    """The theme whose genes are most like each term's, or −1 if the themes account for little of it."""
    counts, in_theme = np.diff(hits.indptr), hits[leaders].toarray().T
    shared = hits @ in_theme.astype(np.float32)
    themes = (shared**2 / counts[leaders]).argmax(axis=1)
    is_explained = 3 * (hits @ np.sign(in_theme.sum(axis=1))) >= counts
    holds_theme = 2 * shared[np.arange(len(themes)), themes] >= counts[leaders][themes]
    return np.where(is_explained | holds_theme, themes, -1)
