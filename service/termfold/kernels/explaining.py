"""The few terms that explain a list: each must stay enriched once the others' genes are accounted for.

A hit belongs to the densest chosen term that has it. Every term gives up the hits that belong to a chosen
one, and with each the part of its size that such a hit stands for. docs/methods-themes.md has the whole rule.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from termfold.kernels.compiled import Floats, Indices, Mask, kernel

MOST_THEMES = 100
_ROUNDS = 5

_Term = int | np.intp


class Rule(NamedTuple):
    """Tuned on planted processes, hallmarks and published signatures; see docs/validation.md."""

    evidence: float = 6.2  # that a theme needs
    per_gene: float = 0.006  # more for each gene of its term, times the fold enrichment of the best fit
    most_fold: float = 20.0
    relief: float = 4.5  # less, times the share of terms that it accounts for and √ of the list's length
    most_relief: float = 8.0
    least_evidence: float = 2.5
    tiny: int = 10  # in a longer list, a theme needs three hits of its own
    short: int = 40  # a list this short is mostly signal, and its themes are chosen by their strength
    long: int = 100  # and one this long by their fit
    smallness: float = 80.0  # below about this size, a larger term is a better name
    per_listed: float = 0.28  # and more for each gene of the list
    largeness: float = 500.0  # above this size, it is a worse one
    reach: float = 0.4  # a term's strength is its evidence times this power of its hits
    sharp: float = 12.0  # the fold enrichment from which a term replaces its fragments
    inside: float = 0.75  # the share of its hits that a fragment has within that term
    adds: float = 4.5  # the evidence beyond the themes with which it replaces even one
    core: float = 16.0  # the evidence, against the density of a theme, that a term within it needs
    alike: float = 0.72  # the cosine of their hits from which a process renames a theme
    snug: float = 0.15  # lowered by this power of how much larger it is


class _Terms(NamedTuple):
    offsets: Indices
    genes: Indices
    gene_offsets: Indices
    gene_terms: Indices
    hits: Floats
    sizes: Floats
    rates: Floats
    liking: Floats
    is_process: Mask
    fewest_hits: int
    shortness: float
    relief: float
    smallness: float
    cost_per_gene: float


class _Rest(NamedTuple):
    """What the chosen terms leave unexplained."""

    owners: Indices  # by gene, or −1
    chosen: Floats  # by term: its density if it is chosen, or else 0
    hits: Floats
    sizes: Floats


class Names(NamedTuple):
    """What a reader would make of each term as a name."""

    liking: Floats  # at most 1
    is_process: Mask  # or a pathway, and not a component or a function

    def at(self, rows: Indices) -> Names:
        return Names(self.liking[rows], self.is_process[rows])


class Explanation(NamedTuple):
    """The chosen terms, the weightiest first. Both measures are log-likelihood ratios."""

    terms: Indices
    weight: Floats  # of the hits that belong to it
    evidence: Floats  # of the hits that no other chosen term has


RULE = Rule()


def explain(
    hits: csr_array[np.bool_], sizes: Floats, rates: Floats, names: Names, listed: float, rule: Rule = RULE
) -> Explanation:
    """At least one term is chosen. Of two that tie, the earlier wins.

    `hits` is terms × genes, with no empty row. `rates` is the share of each term that chance would hit,
    and `listed` is the length of the list, or 0 for a ranking.
    """
    by_gene, counts = hits.tocsc(), np.diff(hits.indptr).astype(np.float64)
    offsets, genes, gene_offsets, gene_terms = (
        each.astype(np.intp) for each in (hits.indptr, hits.indices, by_gene.indptr, by_gene.indices)
    )
    sizes, rates = np.maximum(sizes, counts), np.clip(rates, 1e-9, 0.99)
    shortness = float(np.interp(listed, (rule.short, rule.long), (1, 0))) if listed else 0.0
    smallness = rule.smallness + rule.per_listed * listed
    best_fold = np.clip(((counts / rates - sizes) / (sizes + smallness)).max(), 0, rule.most_fold)
    terms = _Terms(
        offsets,
        genes,
        gene_offsets,
        gene_terms,
        counts,
        sizes,
        rates,
        names.liking * np.minimum(rule.largeness / sizes, 1) ** 0.25,
        names.is_process,
        2 if 0 < listed <= rule.tiny else 3,
        shortness,
        rule.relief * np.sqrt(np.clip(listed or 300, 100, 1_000)),
        smallness,
        rule.per_gene * best_fold * (1 - shortness),
    )
    rest = _Rest(np.full(hits.shape[1], -1), np.zeros(len(counts)), counts.copy(), sizes.copy())
    chosen, weight, evidence = _choose(terms, rest, rule)
    order = np.lexsort((chosen, -weight.round(6)))
    return Explanation(chosen[order], weight[order], evidence[order])


@kernel
def log_likelihood_ratio(hits: float, size: float, rate: float) -> float:
    """Of a binomial at its own rate against `rate`; 0 unless its own is higher."""
    size = max(size, hits)
    own = min(hits / size, 0.999) if hits > 0 else 0.0
    if own <= rate:
        return 0.0
    return float(hits * np.log(own / rate) + (size - hits) * np.log((1 - own) / (1 - rate)))


@kernel
def _choose(terms: _Terms, rest: _Rest, rule: Rule) -> tuple[Indices, Floats, Floats]:
    for _ in range(_ROUNDS):
        before = rest.chosen.copy()
        for _ in range(MOST_THEMES - np.count_nonzero(before)):
            if not _add_best(terms, rest, rule):
                break
        for term in np.flatnonzero(rest.chosen):  # each must win its place again, against the others
            _set(terms, rest, term, False)
            _add_best(terms, rest, rule)
        if (before == rest.chosen).all():
            break
    while _unite(terms, rest, rule):
        pass
    for term in np.flatnonzero(rest.chosen):
        _add_core(terms, rest, rule, term)
    for term in np.flatnonzero(rest.chosen):
        _rename(terms, rest, rule, term)
    evidence = np.zeros(len(terms.hits))
    if not rest.chosen.any():
        for each in range(len(evidence)):
            evidence[each] = _evidence(terms, rest, each)
        _set(terms, rest, int(evidence.argmax()), True)
    chosen, weight = np.flatnonzero(rest.chosen), np.zeros(len(evidence))
    for term in chosen:
        owned = float(np.count_nonzero(rest.owners == term))
        weight[term] = log_likelihood_ratio(owned, owned / rest.chosen[term], terms.rates[term])
        _set(terms, rest, term, False)
        evidence[term] = _evidence(terms, rest, term)
        _set(terms, rest, term, True)
    return chosen, weight[chosen], evidence[chosen]


@kernel
def _genes(terms: _Terms, term: _Term) -> Indices:
    return terms.genes[terms.offsets[term] : terms.offsets[term + 1]]


@kernel
def _terms_of(terms: _Terms, gene: _Term) -> Indices:
    return terms.gene_terms[terms.gene_offsets[gene] : terms.gene_offsets[gene + 1]]


@kernel
def _evidence(terms: _Terms, rest: _Rest, term: _Term) -> float:
    return log_likelihood_ratio(rest.hits[term], rest.sizes[term], terms.rates[term])


@kernel
def _add_best(terms: _Terms, rest: _Rest, rule: Rule) -> bool:
    """Of the terms with enough evidence, if any, choose the one that fits the unexplained genes best."""
    merits, lacking = np.zeros(len(terms.hits)), np.zeros(len(terms.hits))
    for term in range(len(merits)):
        hits, size = rest.hits[term], max(rest.sizes[term], rest.hits[term])
        evidence, breadth = _evidence(terms, rest, term), (size + terms.sizes[term]) / 2
        lacking[term] = rule.evidence + terms.cost_per_gene * breadth - evidence
        if lacking[term] < rule.most_relief and evidence > rule.least_evidence and hits >= terms.fewest_hits:
            fit = (hits - terms.rates[term] * size) / (breadth + terms.smallness)  # as F1, above chance
            fit = fit ** (1 - terms.shortness) * (evidence * hits**rule.reach) ** terms.shortness
            merits[term] = np.float32(fit * terms.liking[term])  # so that rounding settles no tie
    for _ in range(np.count_nonzero(merits)):
        best = int(merits.argmax())
        if lacking[best] < 0 or lacking[best] < terms.relief * _share_accounted(terms, rest, best):
            _set(terms, rest, best, True)
            return True
        merits[best] = 0
    return False


@kernel
def _unite(terms: _Terms, rest: _Rest, rule: Rule) -> bool:
    """Let a sharply enriched term replace its fragments: the themes that lie within it."""
    chosen = np.flatnonzero(rest.chosen)
    shared = np.zeros((len(chosen), len(terms.hits)))
    for at, theme in enumerate(chosen):
        shared[at] = _shared_hits(terms, _genes(terms, theme))
    merits, within = np.zeros(len(terms.hits)), rule.inside * terms.hits[chosen]
    alone = np.zeros(len(merits))
    for term in range(len(alone)):
        alone[term] = log_likelihood_ratio(terms.hits[term], terms.sizes[term], terms.rates[term])
    alone *= terms.hits**rule.reach
    for sharp in np.flatnonzero(terms.hits >= rule.sharp * terms.rates * terms.sizes):
        fragments = chosen[shared[:, sharp] >= within]
        # Two dense themes may be all that there is to their parent.
        fewest = 1 if _evidence(terms, rest, int(sharp)) > rule.adds else 3
        if len(fragments) >= fewest and alone[sharp] > alone[fragments].max():
            merits[sharp] = terms.liking[sharp] * alone[sharp]
    best = int(merits.argmax())
    if merits[best] == 0:
        return False
    for at, theme in enumerate(chosen):
        _set(terms, rest, theme, shared[at, best] < within[at])
    _set(terms, rest, best, True)
    return True


@kernel
def _add_core(terms: _Terms, rest: _Rest, rule: Rule, theme: _Term) -> None:
    """A loose theme that has a far denser term within it has a core, which is a theme too."""
    density, merits, highest = rest.chosen[theme], np.zeros(len(terms.hits)), 0.0
    if density < rule.sharp * terms.rates[theme]:
        owned = _shared_hits(terms, np.flatnonzero(rest.owners == theme))
        for term in np.flatnonzero(owned >= rule.inside * terms.hits):
            evidence = log_likelihood_ratio(terms.hits[term], terms.sizes[term], density)
            fit = terms.hits[term] / (terms.sizes[term] + terms.smallness)
            merits[term], highest = (
                fit * terms.liking[term] * (evidence > rule.evidence),
                max(highest, evidence),
            )
    if highest > rule.core:
        _set(terms, rest, merits.argmax(), True)


@kernel
def _rename(terms: _Terms, rest: _Rest, rule: Rule, theme: _Term) -> None:
    """A component or a function gives way to a process with nearly the same hits, and not many more genes."""
    shared = _shared_hits(terms, _genes(terms, theme))
    alike = shared / np.sqrt(terms.hits * terms.hits[theme])
    alike *= np.minimum(terms.sizes[theme] / terms.sizes, 1) ** rule.snug
    merits = (alike * terms.liking * terms.is_process * (rest.chosen == 0)).astype(np.float32)
    if not terms.is_process[theme] and merits.max() >= rule.alike:
        _set(terms, rest, theme, False)
        _set(terms, rest, (merits * np.sqrt(shared) * (merits >= rule.alike)).argmax(), True)


@kernel
def _shared_hits(terms: _Terms, genes: Indices) -> Floats:
    shared = np.zeros(len(terms.hits))
    for gene in genes:
        for other in _terms_of(terms, gene):
            shared[other] += 1
    return shared


@kernel
def _share_accounted(terms: _Terms, rest: _Rest, term: _Term) -> float:
    """The share of all terms that would, only with this one, have half of their hits explained."""
    left, count = rest.hits.copy(), 0
    for gene in _genes(terms, term):
        if rest.owners[gene] < 0:
            for other in _terms_of(terms, gene):
                left[other] -= 1
                count += 2 * left[other] <= terms.hits[other] < 2 * left[other] + 2
    return count / len(left)


@kernel
def _set(terms: _Terms, rest: _Rest, term: _Term, is_chosen: bool) -> None:
    rest.chosen[term] = is_chosen * terms.hits[term] / terms.sizes[term]
    for gene in _genes(terms, term):
        others = _terms_of(terms, gene)
        old, new = rest.owners[gene], -1
        for other in others:
            if rest.chosen[other] > (rest.chosen[new] if new >= 0 else 0):
                new = other
        if new != old:
            rest.owners[gene] = new
            for owner, sign in ((old, 1), (new, -1)):
                if owner >= 0:
                    stands_for = terms.sizes[owner] / terms.hits[owner]
                    for other in others:
                        rest.hits[other] += sign
                        rest.sizes[other] += sign * min(stands_for, terms.sizes[other] / terms.hits[other])


@kernel
def implied_rates(hits: Floats, sizes: Floats, evidence: Floats) -> Floats:
    """The rate of chance hits at which each term would have this evidence."""
    low, high = np.full(len(hits), 1e-7), np.minimum(hits / sizes, 0.999)
    for term in range(len(hits)):
        for _ in range(30):
            middle = np.sqrt(low[term] * high[term])
            is_low = log_likelihood_ratio(hits[term], sizes[term], middle) > evidence[term]
            (low if is_low else high)[term] = middle
    return low


@kernel
def implied_sizes(hits: Floats, rate: float, evidence: Floats) -> Floats:
    """The size at which each term would have this evidence."""
    low, high = hits.copy(), hits / rate
    for term in range(len(hits)):
        for _ in range(30):
            middle = np.sqrt(low[term] * high[term])
            is_low = log_likelihood_ratio(hits[term], middle, rate) > evidence[term]
            (low if is_low else high)[term] = middle
    return low
