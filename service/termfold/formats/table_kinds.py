"""What kind of table it is, by what its columns are named and hold."""

import re
from collections.abc import Callable, Sequence

from termfold.formats.tables.column_names import has_role, split_list
from termfold.formats.tables.gene_column import KnownShare
from termfold.formats.tables.grid import Table
from termfold.formats.tables.terms.ids import has_id, is_term
from termfold.model.files import Kind

_TERM_HEADER = re.compile(r"term|pathway|gene.?set|^go\b|^go.?id|categor|function|^set", re.I)
NAME = re.compile(r"[^\s,;|\"'()\[\]]+")
MOST_COLUMNS = 40


class TableClues:
    """Its columns, sorted by what they may be."""

    def __init__(self, table: Table, known_share: KnownShare) -> None:
        self.table, self.names = table, [split_list(name)[0] for name in table.header]
        used = [at for at in range(len(self.names)) if table.sample(at) and not table.counts_rows(at)]
        self.numbers = [at for at in used if table.is_numeric(at) and not self.named([at], "gene")]
        self.texts = [at for at in used if at not in self.numbers and not self.named([at], "direction")]
        self.terms = [at for at in self.texts if table.share(at, lambda cell: is_term(cell[:200])) > 0.3]
        single = self.mostly([at for at in self.texts if at not in self.terms], lambda cell: " " not in cell)
        self.members = self.mostly(
            self.named([at for at in self.texts if at], "genes"),
            lambda cell: NAME.fullmatch(cell) is None or "/" in cell,
        )
        self.known = [
            at
            for at in single
            if known_share(names := sorted({*table.sample(at)})) > 0.4
            and (names[3:] or not self.table.repeats(at))
        ]
        self.single = [at for at in single if at not in self.members]
        self.genes = [at for at in self.single if at in self.known or self.named([at], "gene", "query")]

    def named(self, columns: Sequence[int], *roles: str) -> list[int]:
        return [at for at in columns if has_role(self.names[at], *roles)]

    def mostly(self, columns: Sequence[int], fits: Callable[[str], object]) -> list[int]:
        return [at for at in columns if self.table.share(at, fits) > 0.5]

    def kind(self) -> Kind | None:
        tests, effects = self.named(self.numbers, "p_value", "test"), self.named(self.numbers, "effect")
        if tests and not effects and self.lists_the_genes_of_terms():
            return "terms"
        genes = [at for at in self.genes if not self.table.repeats(at)]
        if (
            genes
            and (effects or tests)
            and genes[0] < min([*self.terms, *self.members], default=MOST_COLUMNS)
        ):
            is_named = _TERM_HEADER.search(self.names[genes[0]]) or self.named(self.numbers, "signed_score")
            if genes[0] in self.known or (
                not is_named and not self.terms and (effects or self.named(genes, "symbol"))
            ):
                return "gene_results"
        if self.terms:
            return "annotations" if not tests and self.annotates() else "terms"
        if effects and (self.single or not self.texts) and not self.members:
            return "gene_results"
        if tests or (self.members and not genes):
            return "terms"
        return self.kind_without_tests()

    def lists_the_genes_of_terms(self) -> bool:
        """In whichever order the columns stand."""
        names = [at for at in self.named(self.texts, "name") if _TERM_HEADER.search(self.names[at])]
        lists = self.mostly(self.named(self.texts, "genes"), lambda cell: len(NAME.findall(cell[:200])) > 2)
        return bool(lists) and not all(map(self.table.repeats, names))

    def bears_out(self, kind: Kind) -> bool:
        if kind == "terms":
            return bool(self.terms or self.members or self.named(self.numbers, "signed_score"))
        is_of_genes = self.known or self.named(self.numbers, "effect")
        return kind in ("gene_results", "ranks", "matrix") and bool(is_of_genes)

    def annotates(self) -> bool:
        """Whether each row gives a gene its terms."""
        term = self.terms[-1]
        has_several = (
            self.table.share(term, lambda cell: sum(map(has_id, NAME.findall(cell[:200]))) > 1) > 0.2
        )
        named = [at for at in self.genes if at < term or (at in self.known and self.table.repeats(term))]
        leads = 0 in self.single and (
            has_several or len(self.names) > 12 or len({*self.table.sample(0)}) > 10
        )
        return not self.members and (leads or bool(named))

    def kind_without_tests(self) -> Kind | None:
        table, first = self.table, min([*self.texts, *self.numbers], default=0)
        factors = [at for at in self.texts if at != first and self.table.repeats(at)]
        is_named = self.named([first], "sample") and not self.named(self.genes, "gene")
        if is_named or (factors and any(table.header) and len(self.numbers) < 3 and not self.genes):
            return "samples"
        if self.named(self.numbers, "abundance") or len(self.numbers) >= 3:
            return "matrix"
        if len(self.numbers) == 1 and self.single and len(table.header) <= 3:
            if not table.holds_counts(self.numbers[0]):
                return "ranks"
            return "matrix" if max(table.sampled_numbers(self.numbers[0])) > 100 else "genes"
        ids = self.named(self.texts, "gene", "query", "alias", "transcript")
        return (
            "gene_ids"
            if len(ids) > 1 and not self.numbers and len({self.names[at] for at in ids}) > 1
            else None
        )
