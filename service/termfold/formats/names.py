"""The length of names. A result may repeat one in each of its rows, so a long one costs many times over."""

from collections.abc import Iterable
from itertools import chain
from operator import attrgetter
from typing import Any

from termfold.errors import a_few, check_limit
from termfold.model.common import DATA_FIELDS, Request
from termfold.model.limits import Limits

_FOR_GROUPS = 5  # a gene may be a protein group, with hundreds of ids
_OF_TERM = attrgetter("id", "name", "list_name", "source")


def check_lengths(names: Iterable[str | None], limits: Limits, pointer: str) -> None:
    _check(names, limits.name_length, "name", pointer)


def check_gene_lengths(genes: Iterable[str], limits: Limits, pointer: str) -> None:
    _check(genes, _FOR_GROUPS * limits.name_length, "gene", pointer)


def _check(names: Iterable[str | None], limit: int, what: str, pointer: str) -> None:
    longest = max(filter(None, names), key=len, default="")
    check_limit(
        len(longest), limit, f"characters of the {what} '{a_few([longest])}…'", "Shorten it.", pointer
    )


def check_request(request: Request, limits: Limits) -> None:
    """All but the genes of terms, which are checked once they are known without repeats."""
    for field in request.__struct_fields__:
        if field in DATA_FIELDS and isinstance(value := getattr(request, field), list | dict):
            names, genes = _names_and_genes(field, value)
            check_lengths(names, limits, f"/{field}")
            check_gene_lengths(chain.from_iterable(genes), limits, f"/{field}")


def _names_and_genes(field: str, value: Any) -> tuple[list[str | None], list[Iterable[str]]]:
    match field:
        case "terms":
            rows = ((each,) if isinstance(each, str) else _OF_TERM(each) for each in value)
            return [*chain.from_iterable(rows)], []
        case "genes" | "background" | "ranks":
            return [], [value]
        case "lists":
            return [*value], [*value.values()]
        case "gene_results":
            names = [name for each in value for name in (each.name, each.table)]
            return names, [each.genes for each in value]
        case "gene_sets" if isinstance(value, list):
            names = [name for each in value for name in (each.id, each.name, each.source)]
            return names, [each.genes for each in value]
        case "gene_sets":
            sources = [each for each in value.values() if isinstance(each, dict)]
            genes = [each for sets in (value, *sources) for each in sets.values() if isinstance(each, list)]
            return [*chain(value, *sources)], [*genes]
    # Samples, labels, and tracks of these.
    cells = chain(value, *value.values()) if isinstance(value, dict) else value
    return [cell for cell in cells if isinstance(cell, str)], []
