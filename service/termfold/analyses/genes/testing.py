"""The enrichment test, for a gene list and for a node of a dendrogram alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from termfold.analyses.genes.corrections import CORRECTIONS, Family, Group, ListSizes
from termfold.analyses.genes.families import FamilyCheck
from termfold.analyses.genes.library import Library
from termfold.errors import Invalid, a_few, check_limit
from termfold.formats.tables.cells import is_date
from termfold.kernels.compiled import Floats, Indices, Mask
from termfold.kernels.hypergeometric import log_factorials
from termfold.kernels.tally import Tally
from termfold.model.common import Notice, Reason
from termfold.model.enrichment import EnrichmentOptions
from termfold.model.limits import Limits
from termfold.model.terms import BROAD, Direction, Term
from termfold.reference.genes import AMBIGUOUS, NO_ORTHOLOG

UNTESTED = -1
# A p-value of exactly alpha counts, though its logarithm may be a last digit off.
_ROUNDING = 1e-10


@dataclass(slots=True)
class SignificantTerms:
    """The significant terms of one list, by rising p. P-values are natural logarithms."""

    terms: Indices
    hits: Indices
    log_p: Floats
    log_adjusted: Floats  # not capped, so that it still ranks
    f1: Floats
    list_sizes: Indices


class TermTester:
    """Every term that has a gene of the background and fits the size limits."""

    def __init__(
        self, request: EnrichmentOptions, library: Library, measured: Sequence[str] | None = None
    ) -> None:
        self.library, self.warnings = library, list(library.warnings)
        self.log_alpha = math.log(request.alpha) + _ROUNDING
        self._correction = CORRECTIONS[request.correction or "discrete"]
        self._cutoffs: dict[ListSizes, float] = {}
        names = measured if request.background is None else request.background
        genes = None if names is None else library.index.find(names)
        self._annotated = self._background = of_ontology = library.ontology_genes()
        if genes is not None:
            self._background = of_ontology = library.ontology_genes(genes)
        if library.sets:
            self._annotated, self._background = library.set_genes(), library.set_genes(genes)
        if request.background is not None and genes is not None:
            self._check_background(request.background, genes)

        self._families = FamilyCheck(library, self._background, names)
        background = self.tally(np.flatnonzero(self._background))
        self.background_size, sizes = background.size, background.hits
        self.term_sizes = np.where(library.chosen & within_size_limits(sizes, request), sizes, 0)
        # Gene sets may count genes that the ontology does not, and never change its background.
        self._only_for_sets = np.flatnonzero(self._background & ~of_ontology & of_ontology.any())
        groups = [_group(self.term_sizes, background.size)]
        if len(self._only_for_sets):
            groups = [
                _group(self.term_sizes * library.is_set, background.size),
                _group(self.term_sizes * ~library.is_set, background.size - len(self._only_for_sets)),
            ]
        self.count = int(np.count_nonzero(self.term_sizes))
        self._family = Family(self.count, groups)
        if background.size and not self.count:
            detail = "No term fits `min_term_size` and `max_term_size`, so nothing was tested."
            self.warnings.append(Notice("no_terms", detail))

    def _check_background(self, names: Sequence[str], genes: Indices) -> None:
        unknown = sorted({name for name, gene in zip(names, genes, strict=True) if gene < 0 and name.strip()})
        if not self._background.any():
            detail = (
                f"No gene of the background ({a_few(sorted(set(names))) or 'it is empty'}) is annotated in "
                f"{a_few(self.library.sources)}. List all genes that could have been found, or leave it out."
            )
            raise Invalid("empty_background", detail, "/background")
        if unknown:
            detail = (
                f"{len(unknown):,} genes of the background are unknown, and do not count: {a_few(unknown)}."
            )
            self.warnings.append(Notice("background_unknown", detail))

    def place(self, names: Sequence[str]) -> tuple[Indices, dict[str, Reason]]:
        """The gene of each name, or UNTESTED; and why each of those does not count."""
        genes = self.library.index.find(names)
        counts = genes >= 0
        counts[counts] = self._background[genes[counts]]
        reasons = {names[at]: self._reason(names[at], genes[at]) for at in np.flatnonzero(~counts).tolist()}
        return np.where(counts, genes, UNTESTED), reasons

    def _reason(self, name: str, gene: int) -> Reason:
        if gene >= 0:
            return "not_in_background" if self._annotated[gene] else "unannotated"
        if gene == NO_ORTHOLOG:
            return "no_ortholog"
        if is_date(name.strip()):
            return "date"
        if gene == AMBIGUOUS:
            return "ambiguous"
        return "unknown" if self.library.index.known else "unannotated"

    def tally(self, genes: Indices) -> Tally:
        tally = Tally(self.library.memberships, len(self.library.chosen))
        tally.add(genes)
        return tally

    def significant(self, tally: Tally, leaders: bool = False) -> SignificantTerms | None:
        """With `leaders`, terms may be left out that another beats in both p and F1, which is quicker."""
        if tally.size < 2 or not self.count:
            return None
        groups = self._family.groups
        n = (tally.size, tally.size - tally.among(self._only_for_sets)) if groups[1:] else (tally.size,)
        cutoff = self._cutoff(n)
        found = [
            tally.at_most(cutoff, each.term_sizes, size, each.factorials)
            for size, each in zip(n, groups, strict=True)
        ]
        terms, log_p = map(np.concatenate, zip(*found, strict=True)) if found[1:] else found[0]
        if not len(terms):
            return None
        list_sizes = np.where(self.library.is_set[terms], n[0], n[-1])
        f1, order = 2 * tally.hits[terms] / (list_sizes + self.term_sizes[terms]), log_p.argsort()
        f1[self.library.is_root[terms]] = 0  # so that it beats none
        if leaders and not self._correction.by_rank:
            order = order[f1[order] == np.maximum.accumulate(f1[order])]
        adjusted = self._correction.adjust(log_p[order], n, self._family)
        if not (count := np.count_nonzero(np.minimum(adjusted, 0) <= self.log_alpha)):
            return None
        kept, adjusted = order[:count], adjusted[:count]
        holds = ~self.library.is_root[its := terms[kept]]
        if self.log_alpha < 0:
            limit = max(log_p[kept[-1]], self.log_alpha - math.log(self.count))
            holds &= self._families.holds(its, self.term_sizes[its], tally.hits[its], n[0], limit)
        if not len(kept := kept[holds]):
            return None
        hits = tally.hits[terms[kept]]
        return SignificantTerms(terms[kept], hits, log_p[kept], adjusted[holds], f1[kept], list_sizes[kept])

    def _cutoff(self, n: ListSizes) -> float:
        if n not in self._cutoffs:
            everything = self.log_alpha >= 0
            self._cutoffs[n] = 0.0 if everything else self._correction.cutoff(self.log_alpha, n, self._family)
        return self._cutoffs[n]

    def terms(
        self,
        found: SignificantTerms,
        genes: Indices,
        names: Sequence[str],
        list_name: str | None = None,
        direction: Direction | None = None,
    ) -> list[Term]:
        """The findings of these genes, by p-value. A gene that came under several names takes the first."""
        name_of = {gene: name for name, gene in sorted(zip(names, genes.tolist(), strict=True), reverse=True)}
        name_of.pop(UNTESTED, None)
        rows = sorted(name_of, key=name_of.__getitem__)
        members = self.library.gene_terms[np.array(rows)][:, found.terms].tocsc()
        hit_names = np.array([name_of[gene] for gene in rows], dtype=object)[members.indices].tolist()
        sizes, log_adjusted = self.term_sizes[found.terms], np.minimum(found.log_adjusted, 0)
        columns = zip(
            map(self.library.label, found.terms.tolist()),
            pairwise(members.indptr.tolist()),
            sizes.tolist(),
            found.log_p.tolist(),
            log_adjusted.tolist(),
            found.f1.tolist(),
            found.list_sizes.tolist(),
            (self.background_size - len(self._only_for_sets) * ~self.library.is_set[found.terms]).tolist(),
            self.library.is_broad[found.terms].tolist(),
            strict=True,
        )
        ranked = []
        for label, (start, end), size, log_p, adjusted, f1, list_size, total, is_broad in columns:
            enrichment = (end - start) * total / (list_size * size)
            term = Term(
                id=label.id,
                name=label.name,
                genes=hit_names[start:end],
                p_value=math.exp(adjusted),
                log10_p=adjusted / math.log(10),
                enrichment=enrichment,
                list_name=list_name,
                direction=direction,
                source=label.source,
                raw_p_value=math.exp(log_p),
                hits=end - start,
                list_size=list_size,
                term_size=size,
                background_size=total,
                f1=f1,
                flags=[BROAD] if is_broad else [],
            )
            ranked.append(((log_p, -enrichment, label.id, label.source), term))
        return [term for _, term in sorted(ranked, key=lambda pair: pair[0])]


def within_size_limits(sizes: Indices, request: EnrichmentOptions) -> Mask:
    return (sizes >= (request.min_term_size or 1)) & (sizes <= (request.max_term_size or math.inf))


def check_options(request: EnrichmentOptions, limits: Limits) -> None:
    if request.background is not None:
        advice = "List each gene once."
        check_limit(len(request.background), limits.distinct_genes, "background genes", advice, "/background")
    if (request.min_term_size or 1) > (request.max_term_size or math.inf):
        detail = (
            f"`min_term_size` ({request.min_term_size}) is above `max_term_size` ({request.max_term_size})."
        )
        raise Invalid("invalid_value", detail, "/min_term_size")


def _group(term_sizes: Indices, background_size: int) -> Group:
    distinct, counts = np.unique(term_sizes[term_sizes > 0], return_counts=True)
    return Group(term_sizes, distinct, counts, log_factorials(background_size))
