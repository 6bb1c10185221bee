"""A clustering's clusters, in words and colours."""

import math
from collections import Counter, defaultdict
from functools import cached_property

from termfold.model.clustering import Cluster, Clustering, InList, KappaClustering, Member
from termfold.model.common import SIGNIFICANT_P
from termfold.model.terms import BROAD, UNNAMED_LIST
from termfold.model.themes import Themes
from termfold.render.figures.parts.findings import NO_LIST, Finding
from termfold.render.figures.parts.list_names import contrast_of, short_names
from termfold.render.figures.parts.palette import cluster_colour
from termfold.render.figures.parts.text import QUIET
from termfold.render.wording import ARROWS, counted, group_noun, left_out, marked, strength

_MOST_CONTRASTS = 3


class Words:
    """What the figures of a clustering say about it, and in which colour."""

    def __init__(self, result: Clustering) -> None:
        self.result, self.noun = result, group_noun(result)
        self.position = {term.id: position for position, term in enumerate(result.terms)}
        self.by_size = sorted(result.clusters, key=lambda cluster: (-cluster.size, cluster.id))
        # In the order in which the main figures name clusters, so that the first ones all differ.
        named = result.clusters if isinstance(result, KappaClustering | Themes) else self.notable()
        self.colours = {cluster.id: cluster_colour(rank) for rank, cluster in enumerate(named, 1)}

    def member(self, term: str) -> Member:
        return self.result.terms[self.position[term]]

    def finding(self, member: Member, list_name: str) -> Finding | None:
        """None unless the list has the term, and it is significant there."""
        row: Member | InList | None = member.by_list.get(list_name) if member.by_list else member
        if row is None or (isinstance(row, InList) and not row.significant):
            return None
        value = strength(row.p_value, row.log10_p)
        return Finding(
            value,
            self._bounds.get(list_name, math.nan) if value == math.inf else math.nan,
            row.direction,
            row.nes,
            row.enrichment,
            row.hits,
            row.list_size,
            member.term_size if len(member.by_list) < 2 else None,  # lists may differ in their backgrounds
        )

    def best_finding(self, member: Member) -> Finding:
        found = filter(None, (self.finding(member, name) for name in member.by_list or [NO_LIST]))
        return max(found, key=lambda each: each.merit, default=Finding())

    def notable(self) -> list[Cluster]:
        """The largest and the most significant clusters, in turn."""
        turns = (
            cluster.id for pair in zip(self.by_size, self.result.clusters, strict=True) for cluster in pair
        )
        by_id = {cluster.id: cluster for cluster in self.by_size}
        return [by_id[cluster] for cluster in dict.fromkeys(turns)]

    def label(self, cluster: Cluster) -> str:
        label = marked(cluster.label, cluster.flags)
        return label if cluster.own_label is None else f"[{str(cluster.own_label)[:40]}] {label}"

    def parts(self, cluster: Cluster, most: int) -> list[Member]:
        """The terms that name its best parts, besides its label."""
        parts = sorted(cluster.parts, key=lambda part: -len(part.terms) * (part.label_p_value is None))
        return [self.member(part.label_term) for part in parts if part.label_term != cluster.label_term][
            :most
        ]

    def representative(self, cluster: Cluster) -> str:
        """Empty when the label or the parts say it better."""
        member = self.member(cluster.representative)
        adds_nothing = member.name == cluster.label or BROAD in member.flags or cluster.parts
        return "" if adds_nothing else f"e.g. {member.name}"

    def directions(self, cluster: Cluster) -> list[str]:
        """Its terms by direction, in each contrast."""
        tallies = defaultdict[str, Counter[str]](Counter)
        for term in cluster.terms:
            for name, row in self.member(term).by_list.items():
                if row.direction and row.significant:
                    tallies[contrast_of(name, row.direction)][row.direction] += 1
        if len(tallies) > _MOST_CONTRASTS:
            lists = Counter(way for tally in tallies.values() for way in tally)
            return [f"{ARROWS[way]} {way} in {counted(lists[way], 'list')}" for way in ARROWS if way in lists]
        several = len(self._contrasts) > 1
        return [
            _tallied(tallies[name]) + f" in {short}" * several
            for name, short in self._contrasts.items()
            if name in tallies
        ]

    def facts(self, cluster: Cluster) -> list[str]:
        """The p-value is that of the term that names it."""
        tested = cluster.label_p_value is not None
        p = self.best_finding(self.member(cluster.label_term)).p_text if tested else ""
        return [p, counted(cluster.size, "term"), *self.directions(cluster)]

    def left_out(self, clusters: list[Cluster], how: str = "Not shown") -> str:
        return left_out([cluster.size for cluster in clusters], how, group=self.noun)

    @cached_property
    def _contrasts(self) -> dict[str, str]:
        """The short name of each list, without its direction."""
        ways = {name: row.direction for term in self.result.terms for name, row in term.by_list.items()}
        names = list(
            dict.fromkeys(contrast_of(name, ways[name]) for name in self.result.lists if name in ways)
        )
        return {name: short or UNNAMED_LIST for name, short in short_names(names, QUIET, 90).items()}

    @cached_property
    def _bounds(self) -> dict[str, float]:
        """A tool writes 0 for a p-value below all that it could state: in each list, the least of those."""
        bounds: dict[str, float] = {}
        for term in self.result.terms:
            for name, row in term.by_list.items() or [(NO_LIST, term)]:
                value = strength(row.p_value, row.log10_p)
                if bounds.get(name, strength(SIGNIFICANT_P)) < value < math.inf:
                    bounds[name] = value
        return bounds


def _tallied(tally: Counter[str]) -> str:
    ways = [way for way in ARROWS if way in tally]
    return ", ".join(f"{ARROWS[way]} {f'{tally[way]:,} ' * (len(ways) > 1)}{way}" for way in ways)
