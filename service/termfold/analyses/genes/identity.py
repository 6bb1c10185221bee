"""Which gene a name means."""

from collections.abc import Sequence

import numpy as np

from termfold.errors import a_few
from termfold.kernels.compiled import Indices
from termfold.model.common import Notice
from termfold.reference.gene_names import gene_key, names_within
from termfold.reference.genes import AMBIGUOUS, UNKNOWN, Genes


class GeneIndex:
    """Numbers the genes of the annotations, and after them those that only gene sets know."""

    def __init__(self, known: Genes | None, in_sets: Sequence[str] = (), further: Sequence[str] = ()) -> None:
        """`further` are names that count as genes even if nothing knows them."""
        self.known, self.size = known, len(known) if known else 0
        self._others: dict[str, int] = {}
        self._bars_split = True
        self._add(in_sets)
        self._add(further)

    def _add(self, names: Sequence[str]) -> None:
        new = {names[at].strip() for at in np.flatnonzero(self.find(names) < 0).tolist()} - {""}
        exact = {name: number for number, name in enumerate(sorted(new), self.size)}
        # Spellings that the sets tell apart stay apart, since the fly has both dl and Dl.
        folded: dict[str, int] = {}
        for name, number in exact.items():
            key = gene_key(name)
            folded[key] = AMBIGUOUS if key in folded else number
        self._others = folded | self._others | exact
        self._bars_split &= not any("|" in name for name in exact)
        self.size += len(exact)

    def find(self, names: Sequence[str]) -> Indices:
        """The gene of each name, or UNKNOWN, AMBIGUOUS or NO_ORTHOLOG."""
        genes = self.known.find(names) if self.known else np.full(len(names), UNKNOWN)
        for at in np.flatnonzero(genes < 0).tolist() if self._others else ():
            if (gene := self._other(names[at])) is None:
                within = map(self._other, names_within(names[at], self._bars_split))
                gene = next((each for each in within if each is not None), genes[at])
            genes[at] = gene
        return genes

    def _other(self, name: str) -> int | None:
        return self._others.get(name.strip(), self._others.get(gene_key(name)))


def alias_notices(names: Sequence[str], known: Genes) -> list[Notice]:
    """An alias may be another gene's name in the user's mind, so none is followed silently."""
    genes, by_alias = known.match(names)
    if not (aliases := sorted(names[at] for at in np.flatnonzero(by_alias & (genes >= 0)).tolist())):
        return []
    shown = aliases[:11]
    pairs = (f"{name} as {symbol}" for name, symbol in zip(shown, known.symbols_of(shown), strict=True))
    detail = f"{len(aliases):,} gene names are aliases, and were read as these genes: {a_few(pairs, 10)}."
    return [Notice("genes_by_alias", detail)]
