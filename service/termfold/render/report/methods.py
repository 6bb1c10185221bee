"""The methods paragraph: what was done, with which data and options, and whom to cite."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from termfold.model.common import Result
from termfold.model.outcome import Outcome
from termfold.render.report.papers import PAPERS, Paper
from termfold.render.showings import showing_of

Options = Mapping[str, Any]


@dataclass(frozen=True)
class Methods:
    steps: str
    reference: str
    papers: list[Paper]
    options: dict[str, str]


def methods_of(outcome: Outcome[Result]) -> Methods:
    options = outcome.result.provenance.options
    steps, reference = " ".join(showing_of(type(outcome.result)).methods()(outcome)), _reference(outcome)
    return Methods(
        steps,
        reference,
        [paper for paper in PAPERS if paper.cited_as in steps + reference],
        {name: option_text(value) for name, value in options.items() if value not in (None, [])},
    )


def _reference(outcome: Outcome[Result]) -> str:
    used = outcome.result.provenance
    release = f"release {used.ontology_release or 'not stated'}"
    data = (
        f"the Gene Ontology ({release}; Ashburner et al. 2000; Gene Ontology Consortium 2023)"
        if re.match(r"go\b", used.ontology, re.IGNORECASE)
        else f"the ontology “{used.ontology}” ({release})"
    )
    if used.annotations and "annotations" in outcome.used:  # a plant's terms do not rest on the human ones
        data += f" and the annotations “{used.annotations}”"
        data += f" (release {used.annotations_release})" if used.annotations_release else ""
        if codes := used.options.get("exclude_evidence"):
            data += f", leaving out the evidence codes {option_text(codes)}"
    said = f"This was done with termfold {used.version}, using {data}."
    if used.orthologs and "annotations" in outcome.used:
        said += (
            f" Each {used.annotations} gene took the annotations of its best-supported human ortholog "
            f"({used.orthologs}). `termfold reference fetch {used.annotations}` gets the organism's own."
        )
    return said


def option_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(option_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
