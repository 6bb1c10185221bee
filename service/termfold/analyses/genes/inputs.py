"""The gene lists and rankings of a request, and how each was made of a table of results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from termfold.analyses.terms.entries import natural_order
from termfold.errors import Invalid, a_few, check_limit, pointer_to
from termfold.kernels.compiled import Floats, Mask
from termfold.model.common import SIGNIFICANT_P, UNFILTERED_P, Notice, Reason, Unplaced
from termfold.model.enrichment import AS_SENT, EnrichRequest, GeneResults
from termfold.model.limits import Limits
from termfold.model.terms import Direction

TOP_MARKERS = 200
_WHOLE_P, _GAP = 0.5, 0.1
_MARKER_BACKGROUND, _TIMES_A_LIST = 3_000, 10
_SIGNED_RANKING, _UNSIGNED_RANKING = 50, 2_000  # with fewer genes, a table without p-values is a list
_ALL_ANNOTATED = "all annotated genes"


@dataclass(frozen=True)
class GeneList:
    name: str | None
    genes: list[str]  # distinct
    made: str = AS_SENT
    direction: Direction | None = None
    background: tuple[str, ...] | None = None  # unless the request has one
    background_made: str = _ALL_ANNOTATED


@dataclass(frozen=True)
class Ranking:
    name: str
    genes: list[str]  # distinct, and sorted
    scores: Floats
    made: str


@dataclass
class Inputs:
    lists: list[GeneList] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    unplaced: list[Unplaced] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


def inputs_of(request: EnrichRequest, limits: Limits) -> Inputs:
    tables = [_Table(each, limits) for each in request.gene_results or ()]
    if request.ranks is not None:
        ranked = GeneResults(genes=list(request.ranks), scores=list(request.ranks.values()))
        tables.append(_Table(ranked, limits, is_ranking=True))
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
        if sent or (request.test is None and not all(table.is_ranking for table in tables)):
            detail = (
                "GSEA needs a score for each gene. Send rankings or whole tables alone, and set test=gsea."
            )
            raise Invalid("not_ranked", detail, "/test")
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
    return found


def list_pointer(name: str | None) -> str:
    return "/genes" if name is None else pointer_to("lists", name)


class _Table:
    """One contrast or group, as arrays."""

    def __init__(self, results: GeneResults, limits: Limits, is_ranking: bool = False) -> None:
        self.name, self.genes, self.markers, self.file = (
            results.name,
            results.genes,
            results.markers,
            results.table,
        )
        check_limit(len(self.genes), limits.gene_rows, "rows of genes", "Send fewer.", "/gene_results")
        self.p, effects, scores = map(self._array, (results.p_values, results.effects, results.scores))
        self.effects = scores if effects is None else effects
        self.scores = effects if scores is None else scores
        self.is_tested = np.fromiter(map(bool, map(str.strip, self.genes)), np.bool_, len(self.genes))
        for values in (self.p, self.effects):
            self.is_tested &= values is None or np.isfinite(values)
        self.highest_p = 0.0 if self.p is None else float(self.p[self.is_tested].max(initial=0))
        self.max_p: float | None = None  # in force
        sizes = (
            np.zeros(1)
            if self.effects is None or not self.is_tested.any()
            else abs(self.effects[self.is_tested])
        )
        has_gap = sizes.min() > _GAP * max(1, np.median(sizes))
        self.is_signed = self.effects is not None and bool((self.effects < 0).any())
        fewest = _SIGNED_RANKING if self.is_signed else _UNSIGNED_RANKING
        is_long = self.effects is not None and not has_gap and len(self.genes) >= fewest
        self.is_ranking = is_ranking or (self.p is None and not self.markers and is_long)
        self.is_whole = self.is_ranking or (self.highest_p > _WHOLE_P and not has_gap)
        self.has_sign = effects is not None or self.is_signed

    def _array(self, values: list[float | None] | None) -> Floats | None:
        if values is not None and len(values) != len(self.genes):
            detail = (
                f"'{a_few([self.name])}' has {len(self.genes):,} genes, and {len(values):,} of some value."
            )
            raise Invalid("length_mismatch", detail, "/gene_results")
        return None if values is None else np.array(values, np.float64)

    def tested(self) -> tuple[str, ...]:
        return tuple(sorted(dict.fromkeys(compress(self.genes, self.is_tested.tolist()))))

    def ranking(self) -> Ranking:
        """A gene with several rows has their mean."""
        if self.scores is None:
            detail = (
                "GSEA needs a score or a signed effect for each gene. Name its column with `effect_column`."
            )
            raise Invalid("not_ranked", detail, "/test")
        rows = np.flatnonzero(self.is_tested & np.isfinite(self.scores))
        rows = rows[np.argsort(self.scores[rows], kind="stable")]  # so that no sum depends on the order sent
        genes = sorted({self.genes[row] for row in rows.tolist()})
        position = {gene: at for at, gene in enumerate(genes)}
        owners = np.array([position[self.genes[row]] for row in rows.tolist()], np.intp)
        scores = np.bincount(owners, self.scores[rows].clip(-1e150, 1e150)) / np.bincount(owners)
        made = (
            "all genes, by their scores"
            if self.is_whole or self.p is None
            else "the genes of a filtered table"
        )
        return Ranking(self.name, genes, scores, made)

    def selected(self, request: EnrichRequest, sign: int) -> tuple[list[str], str]:
        """The genes of one sign, or with 0 of any, and the rule in words."""
        kept, rules = self.is_tested.copy(), []
        self.max_p = request.gene_max_p or (SIGNIFICANT_P if self.highest_p > UNFILTERED_P else None)
        if self.p is not None and self.max_p:
            kept &= self.p <= self.max_p
            rules.append(f"p ≤ {self.max_p:g}")
        if self.effects is not None:
            least, size = request.min_effect or 0, sign * self.effects if sign else abs(self.effects)
            kept &= (size >= least) & ((size > 0) | (not sign))
            ways = {1: f"an effect above {least:g}", -1: f"an effect below {0 - least:g}"}
            rules += [ways.get(sign, f"an effect of at least {least:g}")] if sign or least else []
        made = f"the genes with {' and '.join(rules)}" if rules else "all genes of the table"
        genes = set(compress(self.genes, kept.tolist()))
        top = request.top_genes or (TOP_MARKERS if self.markers or self.is_ranking else None)
        if top and len(genes) > top and (self.effects is not None or self.p is not None):
            made = f"the best {top:,} of {made}, by {'p-value' if self.effects is None else 'effect'}"
            return self._best(kept)[:top], made
        return list(genes), made

    def _best(self, kept: Mask) -> list[str]:
        keys = [(-abs(self.effects) if self.effects is not None else None), self.p]
        columns = [each[kept].tolist() for each in keys if each is not None]
        return list(
            dict.fromkeys(row[-1] for row in sorted(zip(*columns, compress(self.genes, kept), strict=True)))
        )


def _lists_of(tables: Sequence[_Table], request: EnrichRequest, warnings: list[Notice]) -> list[GeneList]:
    of_markers: dict[str, set[str]] = {}
    for table in tables:
        if table.markers:
            of_markers.setdefault(table.file, set()).update(table.genes)
    backgrounds = {file: tuple(sorted(genes)) for file, genes in of_markers.items()}
    lists: list[tuple[_Table, str | None, list[str], str, Direction | None]] = []
    for table in tables:
        ways: dict[Direction | None, int] = {"up": 1, "down": -1} if table.is_signed else {"up": 1}
        ways = {None: 1} if table.markers else ways if table.has_sign else {None: 0}
        for way, sign in ways.items():
            name = " ".join(filter(None, [table.name, way])) or None
            lists.append((table, name, *table.selected(request, sign), way))
    if tables and not any(genes for _, _, genes, _, _ in lists):
        detail = (
            f"There are none of {lists[0][3]}. Raise `gene_max_p`, or set test=gsea to use the whole table."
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


def _notices(lists: Sequence[GeneList], tables: Sequence[_Table], request: EnrichRequest) -> list[Notice]:
    notices = []
    if told := [each for each, table in zip(lists, tables, strict=True) if table.max_p or table.has_sign]:
        told.sort(key=lambda each: natural_order(each.name or ""))
        rules = [
            f"'{a_few([each.name or 'The list'])}' is {each.made} ({len(each.genes):,})" for each in told[:2]
        ]
        detail = "; ".join(rules) + (f"; and so on for {len(told):,} lists." if told[2:] else ".")
        if request.background is None and told[0].background:
            detail += f" The background is {told[0].background_made} ({len(told[0].background):,})."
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


def _left_out(tables: Sequence[_Table], used: set[str]) -> list[Unplaced]:
    """Each gene that is in no list, by its best row."""
    best: dict[str, tuple[int, float]] = {}
    for table in tables:
        p = np.full(len(table.genes), np.inf) if table.p is None else np.nan_to_num(table.p, nan=np.inf)
        ranks = np.where(table.is_tested, p > (table.max_p or np.inf), 2)
        for gene, row in zip(table.genes, zip(ranks.tolist(), p.tolist(), strict=True), strict=True):
            if gene not in used and row < best.get(gene, (3, 0)):
                best[gene] = row
    reasons: list[Reason] = ["not_selected", "not_significant", "not_tested"]
    return [
        Unplaced(gene, reasons[rank], p_value=p if p <= 1 else None)
        for gene in sorted(filter(str.strip, best))
        for rank, p in [best[gene]]
    ]
