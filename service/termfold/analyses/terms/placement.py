"""Which of a request's terms take part, as what, and why the others do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from termfold.analyses.context import Context
from termfold.analyses.terms.entries import UNTESTED, Entry, TermRow, list_names, merge_rows, rows_of
from termfold.analyses.terms.filtering import filtered
from termfold.analyses.terms.gene_table import has_genes, known_sets
from termfold.analyses.terms.measures import SEMANTIC
from termfold.analyses.terms.releases import best_release
from termfold.analyses.terms.term_lookup import AMBIGUOUS, find_by_id, find_by_name, why_missing
from termfold.errors import Invalid, a_few, check_limit
from termfold.model.clustering import OWN_MATRIX
from termfold.model.common import Notice, Reason, Unplaced
from termfold.model.terms import Term, TermRequest
from termfold.reference.catalog import Reference
from termfold.reference.ontology import Ontology

BY_GENES = "gene_sets"  # the namespace of terms from elsewhere, under a semantic measure


@dataclass
class Placement:
    context: Context  # with the release that suits the terms
    measure: str
    lists: list[str]
    max_p: float | None = None
    entries: list[Entry] = field(default_factory=list)  # in request order
    borrowed: dict[str, list[str]] = field(default_factory=dict)  # genes that a collection lends, by id
    unplaced: list[Unplaced] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)

    def leave_out(self, entry: Entry, reason: Reason, replaced_by: Sequence[str] = ()) -> None:
        """Each id once in each of its lists, with its own name and p-value."""
        name = entry.name if entry.name != entry.id and len(entry.inputs) < 2 else None
        best: dict[tuple[str, str], TermRow] = {}
        for row in entry.rows:
            best.setdefault((row.id, row.list_name), row)
        self.unplaced += [
            Unplaced(
                row.id,
                "not_significant" if row.fails else reason,
                row.term.name or name,
                row.found.stated_p,
                list(replaced_by),
                row.list_name if self.lists else None,
            )
            for row in best.values()
        ]


def place(
    terms: Sequence[str | Term], measure: str | None, max_p: float | None, context: Context
) -> Placement:
    """`max_p` is None for the default rule."""
    limits = context.limits
    check_limit(len(terms), limits.term_rows, "rows of terms", "Send the significant ones.", "/terms")
    rows = rows_of(terms)
    lists = list_names(rows)
    check_limit(len(lists), limits.lists, "lists", "Send fewer lists.", "/terms")
    sent = {row.id for row in rows}
    own_genes = any(has_genes(row.term.genes) for row in rows if row.term.genes)
    plain = measure == OWN_MATRIX or (own_genes and measure is not None and measure not in SEMANTIC)
    context, warnings = (context, []) if plain else best_release(sent, context)
    ontology = context.reference.ontology
    by_id = find_by_id(sent, ontology)
    found = by_id if plain else by_id | find_by_name(sent - by_id.keys(), ontology)
    placement = Placement(context, measure or "rel", lists, warnings=warnings)
    if measure is None and not found and (own_genes or context.reference.own_sets):
        placement.measure, plain = "kappa", own_genes
        detail = f"No id is in '{ontology.name}', so terms are compared by their genes, with kappa."
        placement.warnings.append(Notice("measure_kappa", detail))

    if not plain:  # an obsolete term stands for its one successor, where the ontology names it
        found = {
            text: term if term < 0 or (live := ontology.successor(term)) is None else live
            for text, term in found.items()
        }
    mapped = {} if plain else {text: ontology.ids[term] for text, term in found.items() if term >= 0}
    cut = filtered(rows, max_p, mapped, context.table_of_list)
    placement.max_p = cut.max_p
    placement.warnings += cut.warnings
    for entry in merge_rows(cut.left_out, {}):
        placement.leave_out(entry, "not_significant")
    kept = {row.id for row in cut.kept} if cut.left_out else sent
    check_limit(len(kept), limits.terms, "terms", "Send fewer, or set a lower `max_p`.", "/terms")
    entries = merge_rows(cut.kept, mapped)
    _look_up(entries, found, by_id, ontology, plain)
    if plain:
        for entry in entries:
            _admit(placement, entry, None if measure == OWN_MATRIX or has_genes(entry.genes) else "no_genes")
    else:
        _place_in_ontology(placement, entries, context.reference)
    if not placement.entries and not found and any(each.reason == "no_genes" for each in placement.unplaced):
        detail = (
            f"No id ({a_few(sorted(sent), 3)}) is in '{ontology.name}', and no term lists its genes. "
            "Add each term's genes, or send their ontology as `obo` or their gene sets as `gmt`."
        )
        raise Invalid("no_genes", detail, "/terms")
    return placement


def placed_terms(request: TermRequest, context: Context) -> int:
    """How many terms of any request take part."""
    measure = getattr(request, "measure", "kappa") if getattr(request, "matrix", None) is None else OWN_MATRIX
    return len(place(request.terms, measure, getattr(request, "max_p", 1.0), context).entries)


def _look_up(
    entries: list[Entry], found: dict[str, int], by_id: dict[str, int], ontology: Ontology, plain: bool
) -> None:
    terms = [found.get(entry.rows[0].id, -1) for entry in entries]
    namespaces = np.array(ontology.info.namespaces, object)[
        ontology.namespace[np.array(terms, np.intp).clip(0)]
    ]
    for entry, term, namespace in zip(entries, terms, namespaces.tolist(), strict=True):
        entry.term = term
        if term >= 0:
            entry.namespace = namespace
            if entry.inputs:
                _name_other_ids(entry, by_id, ontology)
            if entry.name == entry.id or entry.name.endswith("..."):  # topGO cuts long names short
                entry.name = ontology.names[term].removeprefix("obsolete " * plain)


def _name_other_ids(entry: Entry, by_id: dict[str, int], ontology: Ontology) -> None:
    """The name that came with another term's id is not this term's."""
    number = entry.id.partition(":")[2]
    own = {sent for sent in entry.inputs if sent in by_id and sent.rstrip().endswith(number)}
    entry.name = next((row.term.name for row in entry.rows if row.id in own and row.term.name), entry.id)
    entry.flags = sorted(
        {_how_matched(by_id.get(sent), ontology) for sent in entry.inputs if sent not in own}
    )


def _how_matched(term: int | None, ontology: Ontology) -> str:
    return "matched_by_name" if term is None else "replaced" if ontology.obsolete[term] else "secondary_id"


def _admit(placement: Placement, entry: Entry, obstacle: Reason | None) -> None:
    if obstacle:
        placement.leave_out(entry, obstacle)
    else:
        placement.entries.append(entry)


def _place_in_ontology(placement: Placement, entries: list[Entry], reference: Reference) -> None:
    ontology, annotations = reference.ontology, reference.annotations
    semantic = placement.measure in SEMANTIC
    sets = known_sets([entry for entry in entries if entry.term < 0 and not entry.genes], reference)
    for entry in entries:
        if entry.term >= 0 and ontology.obsolete[entry.term]:
            placement.leave_out(entry, "obsolete", ontology.replaced_by(entry.term))
        elif entry.term >= 0 and semantic:
            placement.entries.append(entry)
        elif entry.term >= 0:
            offsets = annotations.term_genes.indptr[entry.term : entry.term + 2] if annotations else (0, 0)
            _admit(placement, entry, None if offsets[1] > offsets[0] else "no_genes")
        elif entry.term == AMBIGUOUS:
            placement.leave_out(entry, "ambiguous")
        elif reason := why_missing(entry.id, ontology):
            placement.leave_out(entry, reason)
        else:
            if entry.id in sets:
                name, placement.borrowed[entry.id] = sets[entry.id]
                entry.name = name if entry.name == entry.id else entry.name
            if semantic:
                entry.namespace, entry.flags = BY_GENES, ["by_genes"]
            genes = placement.borrowed.get(entry.id, entry.genes)
            is_a_bare_word = entry.id.isalpha() and entry.name == entry.id and entry.best is UNTESTED
            lack: Reason = "malformed" if is_a_bare_word else "no_genes"
            _admit(placement, entry, None if has_genes(genes) else lack)
