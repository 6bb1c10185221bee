"""The release of GO that a list of terms was made with."""

from collections.abc import Collection
from dataclasses import replace

from termfold.analyses.context import Context
from termfold.analyses.terms.term_lookup import find_by_id
from termfold.model.common import Notice
from termfold.reference.ontology import Ontology

_BETTER = 1.05


def best_release(ids: Collection[str], context: Context) -> tuple[Context, list[Notice]]:
    """Another release is used if it places clearly more of the terms, unless the request names one."""
    reference = context.reference
    placed = _live_terms(ids, reference.ontology)
    if len(ids) <= _BETTER * placed:
        return context, []
    counts = [(_live_terms(ids, other), other.name) for other in reference.other_ontologies]
    most, name = max(counts, default=(0, ""))
    if most <= _BETTER * placed:
        return context, []
    other = reference.catalog.ontologies[name]
    if reference.ontology_chosen or not reference.catalog.is_embedded(other):
        detail = f"ontology={name} would place {most:,} of these terms, and not {placed:,}."
        return context, [Notice("better_release", detail)]
    detail = (
        f"'{name}' was used, since it places {most:,} of these terms and '{reference.ontology.name}' only "
        f"{placed:,}. Set `ontology` to choose."
    )
    return replace(context, reference=reference.in_release(other)), [Notice("older_release", detail)]


def _live_terms(ids: Collection[str], ontology: Ontology) -> int:
    return sum(ontology.successor(term) is not None for term in find_by_id(ids, ontology).values())
