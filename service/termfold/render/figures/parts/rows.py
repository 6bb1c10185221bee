"""What could stand in the rows of a figure: each list's clusters or terms, the best first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from termfold.model.clustering import Cluster, Clustering, Member
from termfold.model.enrichment import EnrichResult
from termfold.model.terms import BROAD, Term
from termfold.model.themes import Themes
from termfold.render.figures.parts.findings import NO_LIST, Finding
from termfold.render.figures.parts.words import Words
from termfold.render.wording import ARROWS, marked, strength

_MOST_PARTS = 3  # of one cluster, besides its label


@dataclass(frozen=True, eq=False)
class Row:
    """One term, which may stand for a cluster or for a part of one."""

    term: str
    name: str
    of: str  # the same for the rows of one cluster
    goes_last: bool  # as a cluster does that only a broad term could name
    findings: Mapping[str, Finding]  # the term's own, in the lists where it is significant
    number: int | None = None  # of its cluster
    terms: Sequence[str] = ()  # that it stands for
    source: str = ""

    def rank_in(self, list_name: str) -> tuple[bool, float]:
        return self.goes_last, -self.findings[list_name].merit


class Rows(Protocol):
    names: list[str]  # of all lists
    best: dict[str, Finding]  # of each list that has anything

    def of_lists(self, names: Sequence[str], most: int) -> dict[str, list[Row]]:
        """At least the `most` best of each. A term is the same row in all."""


class EnrichedRows:
    def __init__(self, result: EnrichResult) -> None:
        self._terms = result.terms
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, term in enumerate(result.terms):
            self._positions[term.list_name or NO_LIST].append(position)
        self.names = [each.name or NO_LIST for each in result.lists]
        self.best = {name: _finding(result.terms[its[0]]) for name, its in self._positions.items()}

    def of_lists(self, names: Sequence[str], most: int) -> dict[str, list[Row]]:
        ranked = {name: self._positions.get(name, [])[:most] for name in names}
        first = {self._terms[at].id: at for at in sorted(set().union(*ranked.values()), reverse=True)}
        findings: dict[str, dict[str, Finding]] = {term: {} for term in first}
        for name in names:
            for term in map(self._terms.__getitem__, self._positions.get(name, ())):
                if term.id in findings:
                    findings[term.id][name] = _finding(term)
        rows = {}
        for id_, at in first.items():
            term = self._terms[at]
            label = marked(term.name or id_, term.flags)
            rows[id_] = Row(id_, label, f"term-{at}", False, findings[id_], source=term.source or "")
        return {name: [rows[self._terms[at].id] for at in its] for name, its in ranked.items()}


def _finding(term: Term) -> Finding:
    return Finding(
        strength(term.p_value, term.log10_p),
        direction=term.direction or (term.list_name if term.list_name in ARROWS else None),
        nes=term.nes,
        enrichment=term.enrichment,
        hits=term.hits,
        list_size=term.list_size,
        term_size=term.term_size,
    )


class ClusterRows:
    """A cluster goes by its label in the list where that term is best, and by its best term in any other."""

    def __init__(self, result: Clustering) -> None:
        self._words, self._result = Words(result), result
        self.names = result.lists or [NO_LIST]
        self._members: dict[str, list[Member]] = defaultdict(list)
        if isinstance(result, Themes):
            self.names = list(result.by_list) if result.lists else self.names
            for name, ids in result.by_list.items():
                labels = [self._words.member(result.clusters[id_ - 1].label_term) for id_ in ids]
                self._members[name if result.lists else NO_LIST] = labels
        else:
            for member in (self._words.member(term) for each in result.clusters for term in each.terms):
                for name in member.by_list or [NO_LIST]:
                    self._members[name].append(member)
        self.best = {
            name: max(found, key=lambda each: each.merit)
            for name, members in self._members.items()
            if (found := [each for member in members if (each := self._words.finding(member, name))])
        }

    def of_lists(self, names: Sequence[str], most: int) -> dict[str, list[Row]]:
        rows: dict[tuple[int, str], Row] = {}

        def row(cluster: Cluster, term: str) -> Row:
            if (cluster.id, term) not in rows:
                rows[cluster.id, term] = self._row(cluster, term, names)
            return rows[cluster.id, term]

        found = {}
        for name in names:
            ranked = []
            for cluster, term in self._heads(name)[:most]:
                head = row(cluster, term)
                parts = [
                    part.id for part in self._words.parts(cluster, len(cluster.parts)) if part.id != term
                ]
                here = [part for part in parts if self._words.finding(self._words.member(part), name)]
                ranked += [(head, row(cluster, each)) for each in (term, *here[:_MOST_PARTS])]
            if not isinstance(self._result, Themes):  # a part takes its turn by its p, but after its cluster
                ranked.sort(key=lambda pair: max(each.rank_in(name) for each in pair))
            found[name] = [each for _, each in ranked]
        return found

    def _heads(self, name: str) -> list[tuple[Cluster, str]]:
        """The clusters of a list, with the term that each goes by there."""
        ranks: dict[int, tuple[bool, bool, float, str]] = {}
        for member in self._members.get(name, ()):
            if found := self._words.finding(member, name):
                cluster = self._result.clusters[member.cluster - 1]
                term = member.id if cluster.label_p_value is not None else cluster.label_term
                names_it = (
                    term == cluster.label_term and not found.merit < self._words.best_finding(member).merit
                )
                rank = (not names_it, BROAD in member.flags, -found.merit, term)
                ranks[cluster.id] = min(rank, ranks.get(cluster.id, rank))
        ids = ranks if isinstance(self._result, Themes) else sorted(ranks, key=lambda id_: ranks[id_][1:3])
        return [(self._result.clusters[id_ - 1], ranks[id_][-1]) for id_ in ids]

    def _row(self, cluster: Cluster, term: str, names: Sequence[str]) -> Row:
        words, is_label = self._words, term == cluster.label_term
        led = next((part.terms for part in cluster.parts if part.label_term == term), cluster.terms)
        terms = cluster.terms if is_label else led
        members, findings = list(map(words.member, terms)), {}
        for name in names:
            here = [each for each in members if _is_in(each, name)]
            own = words.finding(words.member(term), name) if term in words.position else None
            # Without p-values, a label speaks for all its terms, and need not be one of them.
            if own is None and here and is_label and cluster.label_p_value is None:
                own = Finding(direction=self.best[name].direction)
            if own:
                findings[name] = own._replace(terms=len(here))
        flags = cluster.flags if is_label else words.member(term).flags
        label = words.label(cluster) if is_label else marked(words.member(term).name, flags)
        return Row(term, label, f"cluster-{cluster.id}", BROAD in flags, findings, cluster.id, terms)


def _is_in(member: Member, list_name: str) -> bool:
    row = member.by_list.get(list_name)
    return row.significant if row else not member.by_list
