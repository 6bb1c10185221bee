"""The lists and rows that a figure has room for, and what it says of the rest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

from termfold.errors import Invalid
from termfold.model.clustering import Clustering
from termfold.model.enrichment import EnrichResult
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.findings import Finding
from termfold.render.figures.parts.list_names import a_few_lists
from termfold.render.figures.parts.rows import ClusterRows, EnrichedRows, Row, Rows
from termfold.render.wording import counted, dotted, group_noun, left_out, not_shown, summary

T = TypeVar("T")
Listed = Clustering | EnrichResult


def shown_lists(rows: Rows, most: int) -> list[str]:
    """All, or those with the lowest p-values, in the result's order."""
    if len(rows.names) <= most:
        return list(rows.names)
    filled = [name for name in rows.names if name in rows.best]
    kept = set(sorted(filled, key=lambda name: -rows.best[name].merit)[:most])
    return [name for name in filled if name in kept]


def list_notes(rows: Rows, shown: Sequence[str]) -> Iterator[str]:
    if empty := [name for name in rows.names if name not in rows.best]:
        yield f"Nothing to show for {a_few_lists(empty)}."
    yield not_shown(
        len(rows.best.keys() - shown), "other list", ", whose best terms are no better than these"
    )


class Selection:
    """The lists take turns, so that a strong one cannot crowd out the others.

    With `repeats`, a row takes room again in each list that has it.
    """

    def __init__(self, result: Listed, top: int | None, most_lists: int, repeats: bool = False) -> None:
        self.result, self._terms = result, len({term.id for term in result.terms})
        self._all: Rows = EnrichedRows(result) if isinstance(result, EnrichResult) else ClusterRows(result)
        self.noun = "term" if isinstance(result, EnrichResult) else group_noun(result)
        self.lists = shown_lists(self._all, most_lists)
        self.ways = {name: self._all.best[name].direction for name in self.lists if name in self._all.best}
        top = top or max(20, min(4 * len(self.ways), most_lists + 6))
        self.by_list = _take_turns(self._all.of_lists(self.lists, top), top, repeats)
        self.rows = self._by_best_list()

    @property
    def findings(self) -> list[Finding]:
        return [finding for row in self.rows for finding in row.findings.values()]

    @property
    def subtitle(self) -> str:
        result, lists = self.result, len(self._all.names)
        held = counted(self._terms, "enriched term") if isinstance(result, EnrichResult) else summary(result)
        return dotted(held, counted(lists, "list") if lists > 2 else "")

    def arrange(self, value: Callable[[Finding], float]) -> None:
        """Puts the clusters of each list in falling order of a value, each before its parts."""
        for name, rows in self.by_list.items():
            values = {row: value(row.findings[name]) for row in {row.of: row for row in rows[::-1]}.values()}
            ranks = {
                row.of: (row.goes_last, -each if each > 0 else 0, row.number) for row, each in values.items()
            }
            rows.sort(key=lambda row: ranks[row.of])
        self.rows = self._by_best_list()

    def notes(self) -> Iterator[str]:
        numbers = [row.number for row in self.rows]
        if isinstance(self.result, EnrichResult):
            yield not_shown(self._terms - len(self.rows), "other term")
        else:
            if len(set(numbers)) < len(numbers):
                yield f"Terms with the same number are parts of one {self.noun}."
            rest = [cluster.size for cluster in self.result.clusters if cluster.id not in numbers]
            yield left_out(rest, "Not shown", group=self.noun)
        yield from list_notes(self._all, self.lists)

    def _by_best_list(self) -> list[Row]:
        """Each row with the list that it is best in, of those that chose it. So a grid has a diagonal."""
        places: dict[Row, tuple[tuple[bool, float], int, int]] = {}
        for column, (name, rows) in enumerate(self.by_list.items()):
            for at, row in enumerate(rows):
                place = (row.rank_in(name), column, at)
                places[row] = min(place, places.get(row, place))
        return sorted(places, key=lambda row: places[row][1:])


def _together(rows: Sequence[Row]) -> list[Row]:
    """In the same order, but with the parts of a cluster after its first."""
    first = {row.of: at for at, row in reversed(list(enumerate(rows)))}
    return sorted(rows, key=lambda row: first[row.of])


def _take_turns(ranked: Mapping[str, list[Row]], top: int, repeats: bool) -> dict[str, list[Row]]:
    """Up to `top` clusters, and half as many further rows for those."""
    taken: dict[str, list[Row]] = {name: [] for name in ranked}
    named, rows, further = set[str](), set[Row](), max(3, top // 2)
    for turn in zip_longest(*ranked.values()):
        offers = [(name, row) for name, row in zip(ranked, turn, strict=True) if row]
        for name, row in sorted(offers, key=lambda offer: offer[1].rank_in(offer[0])):
            if row.of not in named:
                if len(named) == top:
                    continue
            elif (repeats or row not in rows) and taken[name]:
                if not further:
                    continue
                further -= 1
            named.add(row.of)
            rows.add(row)
            taken[name].append(row)
    return {name: _together(rows) for name, rows in taken.items()}


def chosen_cluster(clusters: Sequence[T], options: OutputOptions, noun: str) -> T:
    """The one that a figure of a single cluster is about."""
    if (wanted := options.cluster or 1) > len(clusters):
        detail = f"There is no {noun} {wanted}. Choose from 1 to {len(clusters)}."
        raise Invalid("unknown_cluster", detail, "/cluster")
    return clusters[wanted - 1]
