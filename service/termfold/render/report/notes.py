"""What a report says of its input: the warnings, and all that is not in the result, with the reason."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from termfold.model.common import Notice, Reason, Result, Unplaced
from termfold.render.report.elements import Field, Listing, spaced, table

_REASONS: dict[Reason, str] = {
    "unknown": "not in the reference data",
    "malformed": "not a valid id",
    "ambiguous": "with several meanings",
    "no_genes": "without genes",
    "no_ortholog": "without a human ortholog",
    "unannotated": "without annotations",
    "not_in_background": "not in the background",
    "date": "turned into a date by a spreadsheet",
    "constant": "the same in every sample",
    "empty": "without values",
    "weak": "in no theme, and too weak to be one",
    "broad": "in no theme, and too broad to be one",
    "depleted": "depleted rather than enriched",
    "not_tested": "without a p-value or an effect",
    "not_selected": "not among the genes chosen by effect or rank",
}
_URGENT = "none_significant"
# These only tell what was done. Any other may call the answer into question.
_INFORMING = frozenset(
    {"significant_genes", "organism_recognised", "orthologs_used", "set_orthologs_used", "file_role"}
    | {"genes_by_alias", "genes_merged", "genes_unknown", "genes_ambiguous", "genes_unannotated"}
    | {"genes_without_ortholog", "sheet_chosen", "max_p_default", "older_release", "measure_kappa"}
    | {"best_splitter", "refined", "normalized", "rows_left_out"}
)


class Notes(NamedTuple):
    urgent: list[Notice]  # these stand above the headline
    warnings: list[Notice]
    informing: list[Notice]
    left_out: Listing
    left_out_in_words: str


def notes_of(result: Result) -> Notes:
    reasons = Counter(each.reason for each in result.unplaced)
    return Notes(
        [each for each in result.warnings if each.code == _URGENT],
        [each for each in result.warnings if each.code != _URGENT and each.code not in _INFORMING],
        [each for each in result.warnings if each.code in _INFORMING],
        _left_out(result.unplaced),
        "; ".join(f"{count:,} {_in_words(reason)}" for reason, count in reasons.most_common()),
    )


def _left_out(unplaced: Sequence[Unplaced]) -> Listing:
    """The rarer reasons come first, or thousands of genes that were not significant would hide them."""
    reasons = Counter(each.reason for each in unplaced)
    return table(
        "Left out",
        sorted(unplaced, key=lambda each: (reasons[each.reason], each.reason)),
        [
            Field("Input", "id", lambda each: each.input),
            Field("Name", "text", lambda each: each.name),
            Field("List", "list", lambda each: each.list_name),
            Field("Reason", "prose", lambda each: _in_words(each.reason)),
            Field("p", "p", lambda each: each.p_value),
            Field("Replaced by", "words", lambda each: each.replaced_by),
        ],
    )


def _in_words(reason: Reason) -> str:
    return _REASONS.get(reason, spaced(reason))
