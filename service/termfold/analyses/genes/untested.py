"""What to tell the caller about genes that do not count in the tests."""

from collections.abc import Mapping

from termfold.analyses.genes.library import Library
from termfold.errors import Invalid, a_few
from termfold.model.common import Notice, Reason

_EXPLANATIONS: dict[Reason, tuple[str, str]] = {
    "unknown": ("genes_unknown", "are unknown"),
    "ambiguous": ("genes_ambiguous", "may each mean several genes"),
    "date": ("genes_are_dates", "look like dates, which a spreadsheet makes of names such as SEPT2"),
    "no_ortholog": ("genes_without_ortholog", "have no human ortholog"),
    "unannotated": ("genes_unannotated", "have no term in the sources"),
    "not_in_background": ("genes_not_in_background", "are not in the background"),
}


def untested_warnings(reasons: Mapping[str, Reason]) -> list[Notice]:
    warnings = []
    for reason, (code, explanation) in _EXPLANATIONS.items():
        if names := sorted(name for name in reasons if reasons[name] == reason):
            detail = f"{len(names):,} gene names {explanation}, so they are not counted: {a_few(names)}."
            warnings.append(Notice(code, detail))
    return warnings


def check_some_count(names: set[str], reasons: Mapping[str, Reason], library: Library, pointer: str) -> None:
    """When no gene can be tested because ids or background do not fit, an empty result would mislead."""
    if len(reasons) < len(names):
        return
    if "not_in_background" in reasons.values():
        detail = (
            f"None of the genes ({a_few(sorted(names))}) is in the background. It must list all genes that "
            "could have been found, and so these too."
        )
        raise Invalid("not_in_background", detail, "/background")
    if library.index.known is None:
        detail = (
            f"None of the genes ({a_few(sorted(names))}) is in a gene set of {a_few(library.sources)}. "
            "Use the same kind of id in both."
        )
        raise Invalid("unknown_genes", detail, pointer)
