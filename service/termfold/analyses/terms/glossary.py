"""The names and definitions of terms, looked up only when a report shows them."""

from dataclasses import dataclass
from functools import cached_property

from termfold.model.common import Request
from termfold.model.outcome import Gloss
from termfold.model.terms import Term, TermRequest
from termfold.reference.ontology import Ontology


@dataclass(frozen=True)
class Glossary:
    request: Request
    ontology: Ontology

    def __call__(self, term: str) -> Gloss:
        if (at := self.ontology.index.get(term)) is None:
            return Gloss(self._sent_names.get(term))
        return Gloss(self.ontology.names[at], self.ontology.definition(at))

    @cached_property
    def _sent_names(self) -> dict[str, str | None]:
        terms = self.request.terms if isinstance(self.request, TermRequest) else []
        return {term.id: term.name for term in terms if isinstance(term, Term) and term.name}
