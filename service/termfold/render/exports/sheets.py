"""The sheets of each result's workbook."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import msgspec

from termfold.formats.json import encode_json
from termfold.formats.tables.cells import cell_text
from termfold.model.clustering import Cluster, Clustering, InList, Scores
from termfold.model.common import Notice, Result, Unplaced
from termfold.model.comparison import CompareResult, Concordance, MethodResult, MetricsResult
from termfold.model.compression import Compression, GeneCluster, Subtree, Trait, TraitCluster
from termfold.model.enrichment import EnrichResult, ListSummary
from termfold.model.outcome import Outcome
from termfold.model.terms import UNNAMED_LIST, SimilarityResult, Term
from termfold.model.themes import Support, ThemeCluster, Themes
from termfold.render.exports.flat import FlatTable, flat_table, flatten, stacked
from termfold.render.exports.records import Columns, columns_of, integers, numbers, text_lists, texts
from termfold.render.exports.sent import join_by_term
from termfold.render.exports.views import list_columns, main_table, symbol_column
from termfold.render.showings import showing_of
from termfold.render.theme_rows import theme_rows
from termfold.render.wording import symbols_of

_PROFILES = {"eigengene": "Eigengenes", "mean_profile": "Mean profiles"}


@dataclass(frozen=True)
class WorkbookSheet:
    title: str
    grid: FlatTable
    summaries: frozenset[int] = frozenset()  # rows that head a group of the rows below


Sheets = Callable[[Outcome[Any], WorkbookSheet], Iterator[WorkbookSheet]]  # those around the main table


def sheets_of(outcome: Outcome[Result]) -> Iterator[WorkbookSheet]:
    result = outcome.result
    table = WorkbookSheet(main_table(result).title, flatten(outcome))
    yield from showing_of(type(result)).sheets()(outcome, table)
    yield _sheet("Unplaced", columns_of(result.unplaced, Unplaced))
    yield _sheet("Warnings", columns_of(result.warnings, Notice))
    settings = dict(_settings(result))
    yield _sheet("Provenance", {"setting": texts(list(settings)), "value": texts(list(settings.values()))})


def _sheet(title: str, columns: Columns) -> WorkbookSheet:
    return WorkbookSheet(title, flat_table(columns))


def only_the_table(outcome: Outcome[Result], table: WorkbookSheet) -> Iterator[WorkbookSheet]:
    yield table


def clustering(outcome: Outcome[Clustering], table: WorkbookSheet) -> Iterator[WorkbookSheet]:
    result = outcome.result
    yield _summary(outcome)
    yield table
    clusters = _cluster_columns(result.clusters, Cluster)
    symbols = symbol_column((cluster.genes for cluster in result.clusters), result)
    parts = {"parts": text_lists([[part.label for part in cluster.parts] for cluster in result.clusters])}
    yield _sheet("Clusters", clusters | list_columns(result.clusters, result.lists) | symbols | parts)
    yield _sheet("Scores", columns_of([result.scores], Scores))


def themes(outcome: Outcome[Themes], table: WorkbookSheet) -> Iterator[WorkbookSheet]:
    """First a row for each theme of each list."""
    result, rows = outcome.result, theme_rows(outcome.result)
    support, found = [row.support for row in rows], [row.found for row in rows]
    about = columns_of(
        [row.theme for row in rows], ThemeCluster, "id", "label", "label_term", "size", "flags"
    )
    yield _sheet(
        "Themes",
        ({"list": texts([row.list_name or UNNAMED_LIST for row in rows])} if result.lists else {})
        | {"cluster": about["id"], "label": about["label"], "id": about["label_term"]}
        | columns_of(found, InList, "p_value", "log10_p", "enrichment", "nes", "hits", "list_size")
        | {"term_size": integers([row.member.term_size for row in rows])}
        | columns_of(support, Support, "weight", "evidence")
        | {"terms": about["size"], "flags": about["flags"]}
        | columns_of(support, Support, "genes")
        | symbol_column((each.genes for each in support), result),
    )
    yield table
    if result.gene_lists:
        yield _sheet("Lists", columns_of(result.gene_lists, ListSummary))


def _summary(outcome: Outcome[Clustering]) -> WorkbookSheet:
    """As Metascape's: over each group's members, its representative with the group's best p and all genes."""
    result, clusters = outcome.result, outcome.result.clusters
    members = {"GroupID": texts([f"{member.cluster}_Member" for member in result.terms])}
    members |= main_table(result).columns(result)
    if outcome.sent and len(result.lists) <= 1:  # else a term has several rows of them
        members = join_by_term(members, outcome.sent)
    del members["representative"], members["inputs"]
    row_of = {member.id: row for row, member in enumerate(result.terms)}
    best = integers([row_of[cluster.representative] for cluster in clusters])
    heads = (
        {"GroupID": texts([f"{cluster.id}_Summary" for cluster in clusters])}
        | {name: members[name].take(best) for name in ("id", "name", "namespace", "cluster", "cluster_label")}
        | columns_of(clusters, Cluster, "p_value", "log10_p", "genes")
        | symbol_column((cluster.genes for cluster in clusters), result)
        | list_columns(clusters, result.lists)
    )
    order: list[int] = []
    summaries = set()
    for head, cluster in enumerate(clusters, len(result.terms)):
        summaries.add(len(order))
        order += [head, *(row_of[id_] for id_ in cluster.terms)]
    both = stacked(members, heads)
    grid = FlatTable(both.names, [column.take(integers(order)) for column in both.columns])
    return WorkbookSheet("Summary", grid, frozenset(summaries))


def _cluster_columns(clusters: list[Cluster] | list[GeneCluster], kind: type[msgspec.Struct]) -> Columns:
    columns = columns_of(clusters, kind)
    keywords = text_lists([[keyword.word for keyword in cluster.keywords] for cluster in clusters])
    first = {"cluster": columns.pop("id"), "label": columns.pop("label"), "keywords": keywords}
    return first | _without_profiles(columns)


def _without_profiles(columns: Columns) -> Columns:
    return {name: column for name, column in columns.items() if name not in _PROFILES}


def compression(outcome: Outcome[Compression], table: WorkbookSheet) -> Iterator[WorkbookSheet]:
    result, clusters, subtrees = outcome.result, outcome.result.clusters, outcome.result.subtrees
    yield _sheet("Clusters", _cluster_columns(clusters, GeneCluster) | _hub_symbols(result, clusters))
    yield table
    owners, themes = [], []
    for cluster in clusters:
        theme_of = {id_: theme.label for theme in cluster.themes for id_ in theme.terms}
        owners += [cluster.id] * len(cluster.terms)
        themes += [theme_of.get(term.id) for term in cluster.terms]
    terms = columns_of([term for cluster in clusters for term in cluster.terms], Term)
    del terms["list"], terms["direction"]
    yield _sheet("Terms", {"cluster": integers(owners), "theme": texts(themes)} | terms)
    for field, title in _PROFILES.items():
        profiles = {f"cluster {cluster.id}": numbers(getattr(cluster, field)) for cluster in subtrees}
        yield _sheet(title, {"sample": texts(result.samples.names)} | profiles)
    if pairs := [(cluster, trait) for cluster in subtrees for trait in cluster.traits]:
        about = columns_of([cluster for cluster, _ in pairs], Subtree, "id", "label", "one_sample")
        highest = texts([None if trait.highest is None else cell_text(trait.highest) for _, trait in pairs])
        traits = columns_of([trait for _, trait in pairs], Trait) | {"highest": highest}
        yield _sheet("Traits", {"cluster": about.pop("id")} | about | traits)
    if followers := result.trait_clusters:
        about = _without_profiles(columns_of(followers, TraitCluster))
        yield _sheet("Trait clusters", {"cluster": about.pop("id")} | about | _hub_symbols(result, followers))


def _hub_symbols(result: Compression, clusters: Sequence[Subtree]) -> Columns:
    symbols = [symbols_of(result, cluster.hub_genes) for cluster in clusters]
    return {"hub_symbols": text_lists(symbols)} if result.symbols else {}


def enrichment(outcome: Outcome[EnrichResult], table: WorkbookSheet) -> Iterator[WorkbookSheet]:
    yield table
    yield _sheet("Lists", columns_of(outcome.result.lists, ListSummary))


def similarity(outcome: Outcome[SimilarityResult], table: WorkbookSheet) -> Iterator[WorkbookSheet]:
    result = outcome.result
    yield table
    yield _sheet("Mapped", {"input": texts(list(result.mapped)), "id": texts(list(result.mapped.values()))})
    yield _sheet("Flags", {"id": texts(list(result.flags)), "flags": text_lists(list(result.flags.values()))})


def comparison(outcome: Outcome[CompareResult], table: WorkbookSheet) -> Iterator[WorkbookSheet]:
    methods = outcome.result.methods
    about = columns_of(methods, MethodResult, "name", "error")
    scores = columns_of([method.scores for method in methods], Scores)
    yield _sheet("Scores", {"method": about["name"], **scores, "error": about["error"]})
    yield table
    yield _concordance(outcome.result.concordance)


def metrics(outcome: Outcome[MetricsResult], table: WorkbookSheet) -> Iterator[WorkbookSheet]:
    yield table
    yield _concordance(outcome.result.concordance)


def _concordance(concordance: Concordance) -> WorkbookSheet:
    names = concordance.names
    pairs = list(combinations(range(len(names)), 2))
    columns = {"first": texts([names[a] for a, _ in pairs]), "second": texts([names[b] for _, b in pairs])}
    for measure, matrix in msgspec.structs.asdict(concordance).items():
        if matrix is not names:
            columns[measure] = numbers([matrix[a][b] for a, b in pairs])
    return _sheet("Concordance", columns)


def _settings(result: Result) -> Iterator[tuple[str, str | None]]:
    provenance = msgspec.structs.asdict(result.provenance)
    options = provenance.pop("options")
    tables = {f"table {number}": reading for number, reading in enumerate(result.tables, 1)}
    for name, value in (provenance | options | tables).items():
        yield name, value if isinstance(value, str | None) else encode_json(value).decode()
