"""A gene cluster's significant terms, folded into its themes, and the label that the first gives it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from termfold.analyses.context import Context
from termfold.analyses.folding.fold import fold
from termfold.model.compression import Theme
from termfold.model.terms import BROAD, Term

_FEW_GENES = 3
_MEMBER = re.compile(r"\d+[A-Za-z]?$")  # as in MT1A and MTRNR2L10
_LARGEST_FAMILY = 0.1  # of all genes. A commoner stem is the organism's, as in CNAG_00002


class Labeller:
    def __init__(self, names: Sequence[str], symbols: Mapping[str, str], context: Context) -> None:
        self._names, self._symbols = names, symbols
        self._context = Context(context.reference, context.limits)

    def fields(self, terms: Sequence[Term]) -> dict[str, Any]:
        """Those of a `GeneCluster` that name it."""
        by_id = {term.id: term for term in reversed(terms)}
        themes = [
            Theme(
                label=each.label,
                representative=each.representative,
                terms=each.terms,
                p_value=each.p_value or 0.0,
                hits=by_id[each.representative].hits or 0,
            )
            for each in fold(terms, 1.0, self._context).result.clusters
        ]
        themes.sort(key=lambda theme: (bool(by_id[theme.representative].flags), theme.p_value))
        term = by_id[themes[0].representative] if themes else terms[0]
        genes = term.genes or []
        family = self._family(genes) if len(genes) > _FEW_GENES else None
        doubts = {"few_genes": len(genes) <= _FEW_GENES, "one_family": family, BROAD: term.flags}
        return {
            "themes": themes,
            "label": themes[0].label if themes else term.name or term.id,
            "label_term": term.id,
            "label_p_value": term.p_value,
            "label_hits": len(genes),
            "label_family": family,
            "flags": [flag for flag, holds in doubts.items() if holds],
        }

    def _family(self, genes: Sequence[str]) -> str | None:
        """Paralogues share their reads and their annotations, so six of them say little more than one."""
        stem, *others = set(map(self._stem, genes))
        is_family = not others and len(stem) > 1
        return stem if is_family and self._stems[stem] < _LARGEST_FAMILY * len(self._names) else None

    def _stem(self, name: str) -> str:
        return _MEMBER.sub("", self._symbols.get(name, name)[:50])

    @cached_property
    def _stems(self) -> Counter[str]:
        return Counter(map(self._stem, self._names))
