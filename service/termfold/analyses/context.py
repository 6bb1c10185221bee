"""What an analysis may use beside its request."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from msgspec.structs import asdict

from termfold import __version__
from termfold.model.common import DATA_FIELDS, Provenance, Request
from termfold.model.limits import Limits
from termfold.reference.catalog import Reference

T = TypeVar("T")


class Isolated(Protocol):
    def __call__(self, name: str, until: float, work: Callable[[], T]) -> T:
        """Do some work that may crash, or must be stopped at `until`, without harm to the rest."""


@dataclass(frozen=True)
class Context:
    reference: Reference
    limits: Limits
    deadline: float = math.inf  # on the clock of time.monotonic
    memory: float = math.inf  # the most bytes that the job can be given
    progress: Callable[[str], None] = lambda stage: None
    isolated: Isolated = lambda name, until, work: work()
    for_report: bool = False  # a report may be written, so also work out what only it shows
    table_of_list: Mapping[str | None, str] = field(default_factory=dict)  # of terms from several tables

    def provenance(self, request: Request, **resolved: object) -> Provenance:
        """The releases and options in force. `resolved` has what defaults decided from the data."""
        ontology, annotations = self.reference.ontology, self.reference.annotations
        names = {"ontology": ontology.name, "annotations": annotations.name if annotations else None}
        options = {name: value for name, value in asdict(request).items() if name not in DATA_FIELDS}
        return Provenance(
            version=__version__,
            ontology=ontology.name,
            ontology_release=ontology.release,
            annotations=names["annotations"],
            annotations_release=annotations.release if annotations else None,
            orthologs=annotations.orthologs if annotations else None,
            options=options | names | resolved,
        )
