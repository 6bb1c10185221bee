"""One job, from bytes to bytes. The server's workers and the command line both run it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO

from termfold.analyses.context import Context
from termfold.errors import check_limit
from termfold.formats.envelope import Part, open_envelope
from termfold.formats.request import read_request
from termfold.model.common import Notice, Request, Result
from termfold.model.operations import Operation
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityResult, TermRequest
from termfold.reference.catalog import open_catalog
from termfold.reference.known_genes import known_genes
from termfold.reference.organisms import HUMAN
from termfold.reference.uploads import own_reference
from termfold.render.output import Format, negotiate, write
from termfold.runtime.needs import Need, genes_need, items_of, matrix_need
from termfold.settings import Settings


@dataclass(frozen=True)
class JobReport:
    format: Format  # a form field may have chosen another than the caller of `run_job`
    warnings: Sequence[Notice]
    unplaced: int
    items: int  # the terms or genes that were sent


def run_job(
    operation: Operation,
    parts: Sequence[Part],
    query: Sequence[tuple[str, str]],
    format: Format,
    settings: Settings,
    sink: BinaryIO,
    *,
    progress: Callable[[str], None] = lambda stage: None,
    admit: Callable[[Need], None] = lambda need: None,
    memory: float = math.inf,
    deadline: float = math.inf,
    cache: Path | None = None,
) -> JobReport:
    """`admit` hears what the job needs before that is spent, and may raise.

    `memory` is the most that it could be given, and `cache` is a folder for uploaded ontologies.
    """
    limits, catalog = settings.limits, open_catalog(settings.reference)
    progress("Reading")
    envelope = open_envelope(parts, query, operation, limits)
    if envelope.output.format:
        format = negotiate(operation, envelope.output.format, None)
    own = own_reference(envelope.reference_files, limits, cache)

    def known_share(names: Sequence[str]) -> float:
        return float(known_genes(names, catalog, envelope.choice, own).mean()) if names else 0.0

    reading = read_request(envelope, operation, limits, known_share)
    request = reading.request
    context = Context(catalog.select(request, own), limits, deadline, memory, progress)

    def before_matrix(request: TermRequest, terms: int) -> None:
        if operation.result is SimilarityResult and format.matrix_as_text:
            advice = "Ask for Arrow instead, with `format=arrow`."
            check_limit(terms, limits.text_matrix_terms, "terms in a text matrix", advice, "/terms")
        admit(matrix_need(request, terms, format))

    if isinstance(request, TermRequest):  # only the analysis knows how many terms pass its filters
        context = replace(context, before_matrix=partial(before_matrix, request))
    else:
        admit(genes_need(request, format))
    outcome = replace(run_analysis(operation, request, context), sent=reading.sent)
    result = outcome.result
    result.unplaced = [*reading.unplaced, *result.unplaced]
    result.warnings = [*reading.warnings, *result.warnings]
    result.tables = list(reading.tables)

    progress("Writing")
    write(outcome, format, envelope.output, sink)
    return JobReport(format, result.warnings, len(result.unplaced), items_of(request))


def run_analysis(operation: Operation, request: Request, context: Context) -> Outcome[Result]:
    analysis = resolve_name(f"termfold.analyses.{operation.name}:{operation.name}")
    outcome: Outcome[Result] = analysis(request, context)
    result, reference = outcome.result, context.reference
    used = reference.annotated_by(result.provenance.annotations or HUMAN)
    result.warnings += [notice for notice in used.warnings if notice not in result.warnings]
    return outcome
