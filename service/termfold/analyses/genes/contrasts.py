"""A table of results by gene, from which lists or a ranking are made."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from termfold.errors import Invalid, a_few, check_limit
from termfold.kernels.compiled import Floats, Indices, Mask
from termfold.model.common import SIGNIFICANT_P, UNFILTERED_P
from termfold.model.enrichment import EnrichRequest, GeneResults
from termfold.model.limits import Limits
from termfold.model.terms import Direction

_TOP_MARKERS = 200
_WHOLE_P, _GAP = 0.5, 0.1
_SIGNED_RANKING, _UNSIGNED_RANKING = 50, 2_000  # with fewer genes, a table without p-values is a list
_ANY_RANKING = 5_000  # with more, it is a ranking even without its middle


@dataclass(frozen=True)
class GeneRanking:
    name: str
    genes: list[str]  # distinct, and sorted
    scores: Floats
    made: str


class Contrast:
    """One contrast or group, as arrays."""

    def __init__(self, results: GeneResults, limits: Limits, is_ranking: bool = False) -> None:
        self.name, self.file = results.name, results.table
        self.title = f"'{a_few([self.name])}'" if self.name else "The table"
        self.genes, self.markers = results.genes, results.markers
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
        is_signed = self.effects is not None and bool((self.effects < 0).any())
        fewest = _SIGNED_RANKING if is_signed else _UNSIGNED_RANKING
        has_range = sizes.min() < sizes.max()
        is_long = has_range and len(self.genes) >= (_ANY_RANKING if has_gap else fewest)
        self.is_ranking = is_ranking or (self.p is None and not self.markers and is_long)
        self.is_whole = self.is_ranking or (self.highest_p > _WHOLE_P and not has_gap)
        self.has_sign = effects is not None or is_signed

    def _array(self, values: list[float | None] | None) -> Floats | None:
        if values is not None and len(values) != len(self.genes):
            detail = f"{self.title} has {len(self.genes):,} genes, but {len(values):,} values in a column."
            raise Invalid("length_mismatch", detail, "/gene_results")
        return None if values is None else np.array(values, np.float64)

    def signs(self) -> dict[Direction | None, int]:
        """That of each list that it makes, by its direction. A list of 0 has both."""
        if self.markers or self.effects is None or not self.has_sign:
            return {None: int(self.markers)}
        ways: dict[Direction | None, int] = {"up": 1, "down": -1}
        return {way: sign for way, sign in ways.items() if (sign * self.effects > 0).any()} or {"up": 1}

    def standing(self) -> tuple[Indices, Floats]:
        """Each row's rank and p-value. The rank is 0 if it is significant, 1 if not, and 2 if untested."""
        p = np.full(len(self.genes), np.inf) if self.p is None else np.nan_to_num(self.p, nan=np.inf)
        return np.where(self.is_tested, p > (self.max_p or np.inf), 2), p

    def may_rank_p_values(self) -> bool:
        return self.scores is not None and not ((self.scores < 0) | (self.scores > 1)).any()

    def tested(self) -> tuple[str, ...]:
        return tuple(sorted(dict.fromkeys(compress(self.genes, self.is_tested.tolist()))))

    def ranking(self) -> GeneRanking:
        """A gene with several rows has their mean."""
        if self.scores is None:
            detail = f"{self.title} has no score or signed effect for GSEA. Name one with `effect_column`."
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
        return GeneRanking(self.name, genes, scores, made)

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
        top = request.top_genes or (_TOP_MARKERS if self.markers or self.is_ranking else None)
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
