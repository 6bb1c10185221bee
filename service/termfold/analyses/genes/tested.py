"""What the tests of some lists or rankings found."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from termfold.errors import check_limit
from termfold.model.common import Notice, Reason
from termfold.model.enrichment import ListSummary
from termfold.model.limits import Limits
from termfold.model.outcome import RankedSet
from termfold.model.terms import Term


@dataclass
class Tested:
    limits: Limits
    terms: list[Term] = field(default_factory=list)
    lists: list[ListSummary] = field(default_factory=list)
    reasons: dict[str, Reason] = field(default_factory=dict)  # why a name counts in no test
    warnings: list[Notice] = field(default_factory=list)
    count: int = 0  # of the largest family of tests
    background_size: int = 0  # the largest
    ranked_sets: dict[tuple[str, str], RankedSet] = field(default_factory=dict)  # by list and term
    _hits: int = 0

    def note(self, warnings: Sequence[Notice], count: int, background_size: int) -> None:
        self.warnings += [each for each in warnings if each not in self.warnings]
        self.count, self.background_size = max(self.count, count), max(self.background_size, background_size)

    def make_room(self, terms: int, hits: int) -> None:
        self._hits += hits
        check_result_size(len(self.terms) + terms, self._hits, self.limits)


def check_result_size(terms: int, hits: int, limits: Limits) -> None:
    advice = "Lower `alpha`, or limit the terms' sizes."
    check_limit(terms, limits.found_terms, "terms found", advice, "/alpha")
    check_limit(hits, limits.memberships, "hit genes over all terms", advice, "/alpha")
