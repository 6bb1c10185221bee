"""The input that is not in the result, with each reason in plain words."""

from collections import Counter
from collections.abc import Sequence

from termfold.model.common import Reason, Unplaced
from termfold.render.report.elements import Field, Listing, plain, table

_REASONS: dict[Reason, str] = {
    "unknown": "not in the reference data",
    "malformed": "not a valid id",
    "ambiguous": "with several meanings",
    "no_genes": "without genes",
    "not_in_background": "not in the background",
    "date": "turned into a date by a spreadsheet",
    "constant": "the same in every sample",
    "empty": "without values",
}


def unplaced_table(unplaced: Sequence[Unplaced]) -> Listing:
    return table(
        "Left out",
        unplaced,
        [
            Field("Input", "id", lambda each: each.input),
            Field("Name", "text", lambda each: each.name),
            Field("Reason", "text", lambda each: _in_words(each.reason)),
            Field("p", "p", lambda each: each.p_value),
            Field("Replaced by", "words", lambda each: each.replaced_by),
        ],
    )


def unplaced_summary(unplaced: Sequence[Unplaced]) -> str:
    reasons = Counter(each.reason for each in unplaced)
    return ", ".join(f"{count:,} {_in_words(reason)}" for reason, count in reasons.most_common())


def _in_words(reason: Reason) -> str:
    return _REASONS.get(reason, plain(reason))
