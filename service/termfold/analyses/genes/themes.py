"""A gene cluster's significant terms, folded into its themes."""

from collections.abc import Sequence

from termfold.analyses.context import Context
from termfold.analyses.folding.fold import fold
from termfold.model.compression import Theme
from termfold.model.terms import Term


def themes(terms: Sequence[Term], context: Context) -> list[Theme]:
    return [
        Theme(
            label=each.label,
            representative=each.representative,
            terms=each.terms,
            p_value=each.p_value or 0.0,
        )
        for each in fold(terms, 1.0, Context(context.reference, context.limits)).result.clusters
    ]
