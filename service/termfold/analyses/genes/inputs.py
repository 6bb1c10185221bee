"""The gene lists and rankings of a request, and how each was made of a table of results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, filterfalse, repeat

import numpy as np

from termfold.analyses.genes.contrasts import Contrast, GeneRanking
from termfold.analyses.terms.entries import natural_order
from termfold.errors import Invalid, a_few, check_limit, pointer_to
from termfold.model.common import Notice, Unplaced
from termfold.model.enrichment import AS_SENT, EnrichRequest, GeneResults
from termfold.model.limits import Limits
from termfold.model.terms import Direction

_MARKER_BACKGROUND, _TIMES_A_LIST = 3_000, 10
_ALL_ANNOTATED = "all annotated genes"
_REASONS = np.array(["not_selected", "not_significant", "not_tested"], object)


@dataclass(frozen=True)
class GeneList:
    name: str | None
    genes: list[str]  # distinct
    made: str = AS_SENT
    direction: Direction | None = None
    background: tuple[str, ...] | None = None  # unless the request has one
    background_made: str = _ALL_ANNOTATED


@dataclass
class Inputs:
    lists: list[GeneList] = field(default_factory=list)
    rankings: list[GeneRanking] = field(default_factory=list)
    unplaced: list[Unplaced] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


def inputs_of(request: EnrichRequest, limits: Limits) -> Inputs:
    tables = [Contrast(each, limits) for each in request.gene_results or ()]
    if request.ranks is not None:
        ranked = GeneResults(genes=list(request.ranks), scores=list(request.ranks.values()))
        tables.append(Contrast(ranked, limits, is_ranking=True))
    sent: dict[str | None, list[str]] = {None: request.genes} if request.genes is not None else {}
    if (sent and (tables or request.lists is not None)) or not (sent or tables or request.lists is not None):
        detail = "Send either `genes` for one list, `lists` for several by name, `ranks` or `gene_results`."
        raise Invalid("genes_or_lists", detail, "/genes")
    sent |= (request.lists or {}).items()
    check_limit(len(sent) + len(tables), limits.lists, "lists", "Send fewer lists.", "/lists")
    found = Inputs()
    for name, genes in sent.items():
        check_limit(len(genes), limits.genes, "genes in a list", "Send the top genes.", list_pointer(name))
        found.lists.append(GeneList(name, [gene for gene in set(genes) if gene.strip()]))
    if request.test == "gsea" or (request.test is None and any(table.is_ranking for table in tables)):
        _check_ranked(list(sent), tables, is_asked=request.test == "gsea")
        found.rankings = [table.ranking() for table in tables]
        used = [each.genes for each in found.rankings]
    else:
        found.lists += _lists_of(tables, request, found.warnings)
        used = [each.genes for each in found.lists]
    names = [each.name for each in found.lists] + [each.name for each in found.rankings]
    if len(set(names)) < len(names):
        raise Invalid("list_names_clash", "Two lists have the same name. Give each its own.", "/lists")
    found.lists.sort(key=lambda each: natural_order(each.name or ""))
    found.rankings.sort(key=lambda each: natural_order(each.name))
    found.unplaced = _left_out(tables, set().union(*used))
    found.warnings += _ignored(request, tables if found.lists else [])
    return found


def _check_ranked(lists: Sequence[str | None], tables: Sequence[Contrast], is_asked: bool) -> None:
    if lists:
        what = f"'{a_few([lists[0]])}'" if lists[0] else "The input"
        detail = f"{what} is a plain list, and GSEA needs a score for each gene. Send each kind by itself."
        raise Invalid("not_ranked", detail, "/test")
    for table in () if is_asked else tables:
        if not table.is_ranking:
            detail = f"{table.title} is no ranking, and another is. Send each by itself, or set test=gsea."
            raise Invalid("not_ranked", detail, "/test")
        if table.may_rank_p_values():
            detail = (
                "All scores lie between 0 and 1. If they are p-values, name their column `padj` or `pvalue`. "
                "If the highest are the best, set test=gsea."
            )
            raise Invalid("scores_or_p_values", detail, "/test")


def _ignored(request: EnrichRequest, tables: Sequence[Contrast]) -> list[Notice]:
    """`tables` are those that lists are made of."""
    unused = {
        "gene_max_p": request.gene_max_p and all(each.p is None for each in tables),
        "min_effect": request.min_effect and all(each.effects is None for each in tables),
        "top_genes": request.top_genes and not tables,
    }
    if not (names := [name for name, is_unused in unused.items() if is_unused]):
        return []
    detail = f"No list is cut from a table by such values here, so these do not apply: {a_few(names)}."
    return [Notice("options_ignored", detail)]


def list_pointer(name: str | None) -> str:
    return "/genes" if name is None else pointer_to("lists", name)


def _lists_of(tables: Sequence[Contrast], request: EnrichRequest, warnings: list[Notice]) -> list[GeneList]:
    of_markers: dict[str, set[str]] = {}
    for table in tables:
        if table.markers:
            of_markers.setdefault(table.file, set()).update(table.genes)
    backgrounds = {file: tuple(sorted(genes)) for file, genes in of_markers.items()}
    lists: list[tuple[Contrast, str | None, list[str], str, Direction | None]] = []
    for table in tables:
        for way, sign in (signs := table.signs()).items():
            says_it = len(signs) == 1 and way and way in table.name.casefold().replace("_", " ").split()
            name = (table.name if says_it else " ".join(filter(None, [table.name, way]))) or None
            lists.append((table, name, *table.selected(request, sign), way))
    if tables and not any(genes for _, _, genes, _, _ in lists):
        detail = (
            f"No gene passes the thresholds: a list would be {lists[0][3]}. "
            "Raise `gene_max_p`, or set test=gsea to use the whole table."
        )
        raise Invalid("no_genes", detail, "/gene_results")
    longest = max((len(genes) for table, _, genes, _, _ in lists if table.markers), default=0)
    made = []
    for table, name, genes, rule, way in lists:
        background = backgrounds[table.file] if table.markers else table.tested() if table.is_whole else None
        if table.markers and len(backgrounds[table.file]) < max(_MARKER_BACKGROUND, _TIMES_A_LIST * longest):
            background = None
        what = "the genes of the marker table" if table.markers else "the genes that the table tested"
        made.append(GeneList(name, genes, rule, way, background, what if background else _ALL_ANNOTATED))
    warnings += _notices(made, [table for table, *_ in lists], request)
    return made


def _notices(lists: Sequence[GeneList], tables: Sequence[Contrast], request: EnrichRequest) -> list[Notice]:
    notices = []
    if told := [each for each, table in zip(lists, tables, strict=True) if table.max_p or table.has_sign]:
        told.sort(key=lambda each: natural_order(each.name or ""))
        rules = [
            f"'{a_few([each.name or 'The list'])}' is {each.made} ({len(each.genes):,})" for each in told[:2]
        ]
        detail = "; ".join(rules) + (f"; and so on for {len(told):,} lists." if told[2:] else ".")
        if request.background is None and told[0].background:
            detail += f" The background is {told[0].background_made} ({len(told[0].background):,} names)."
        notices.append(Notice("significant_genes", f"{detail} Genes in no list count as left out."))
    cut = (
        each for each, table in zip(lists, tables, strict=True) if table.p is not None and not each.background
    )
    if request.background is None and next(cut, None):
        detail = (
            "The table holds only some of the genes that were measured, so its lists are tested against all "
            "annotated genes. That favours whatever the tissue expresses. The whole table would be better."
        )
        notices.append(Notice("table_filtered", detail))
    return notices


def _left_out(tables: Sequence[Contrast], used: set[str]) -> list[Unplaced]:
    """Each gene that is in no list, by its best row."""
    if not tables:
        return []
    ranks, p = map(np.concatenate, zip(*(table.standing() for table in tables), strict=True))
    names = np.array([*chain.from_iterable(table.genes for table in tables)], object)
    worst_first = np.lexsort([p, ranks])[::-1]
    best = dict(zip(names[worst_first].tolist(), worst_first.tolist(), strict=True))
    genes = sorted(filter(str.strip, filterfalse(used.__contains__, best)))
    rows = np.fromiter(map(best.__getitem__, genes), np.intp, len(genes))
    reasons, p_values = _REASONS[ranks[rows]], np.where(p[rows] <= 1, p[rows], np.array(None))
    return list(map(Unplaced, genes, reasons.tolist(), repeat(None), p_values.tolist()))
