"""Read, analyse and write: the steps of every job, in the library, the command and the workers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from termfold.analyses import Analysis
from termfold.analyses.context import Context
from termfold.analyses.terms.glossary import Glossary
from termfold.errors import check_limit
from termfold.formats.envelope import Part, open_envelope, open_files
from termfold.formats.kinds import kind_or_unknown
from termfold.formats.query import Query
from termfold.formats.request import read_request, sorted_by_kind
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare
from termfold.model.common import Request, Result
from termfold.model.files import FileKind, Inspection
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityResult
from termfold.model.transfer import OutputOptions
from termfold.reference.catalog import Catalog, OwnReference, open_catalog
from termfold.reference.known_genes import known_genes
from termfold.reference.uploads import own_reference
from termfold.render.output import Format, write
from termfold.settings import Settings

__all__ = ["Job", "analyse", "check_format", "inspect", "read", "write"]


@dataclass(frozen=True)
class Job:
    """A request that has been read."""

    analysis: Analysis
    request: Request
    context: Context
    contents: Contents
    output: OutputOptions

    def within(self, **means: object) -> "Job":
        """With other fields of its context, such as a deadline."""
        return replace(self, context=replace(self.context, **means))  # type: ignore[arg-type]


def read(
    analysis: Analysis, parts: Sequence[Part], query: Query, settings: Settings, cache: Path | None = None
) -> Job:
    """`cache` is a folder that keeps uploaded ontologies between requests."""
    limits, catalog, contents = settings.limits, open_catalog(settings.reference), Contents()
    envelope = open_envelope(parts, query, analysis, limits)
    known_share = _known_share(catalog, Request(), OwnReference())
    envelope = sorted_by_kind(envelope, analysis, limits, known_share, contents)
    own = own_reference(envelope.reference_files, limits, cache)
    request = read_request(envelope, analysis, limits, _known_share(catalog, envelope.choice, own), contents)
    context = Context(catalog.select(request, own), limits, table_of_list=contents.table_of_list)
    return Job(analysis, request, context, contents, envelope.output)


def analyse(job: Job) -> Outcome[Result]:
    outcome, contents = job.analysis.function()(job.request, job.context), job.contents
    result = outcome.result
    result.unplaced = [*contents.unplaced, *result.unplaced]
    used = job.context.reference.annotated_by(result.provenance.annotations or "")
    result.warnings = [*contents.warnings, *result.warnings]
    result.warnings.sort(key=lambda notice: notice.code != "none_significant")
    result.warnings += [notice for notice in used.warnings if notice not in result.warnings]
    result.tables = contents.tables
    return replace(outcome, sent=contents.sent, gloss=Glossary(job.request, used.ontology))


def check_format(job: Job, format: Format) -> None:
    """Refuse before the work what could not be written after it."""
    if job.analysis.result is SimilarityResult and format.matrix_as_text:
        terms, limit = job.analysis.need(job.request, job.context).items, job.context.limits.text_matrix_terms
        advice = "Ask for Arrow instead, with `format=arrow`."
        check_limit(terms, limit, "terms in a text matrix", advice, "/terms")


def inspect(parts: Sequence[Part], settings: Settings) -> Inspection:
    """What each file is, by the rule that `read` follows too."""
    known_share = _known_share(open_catalog(settings.reference), Request(), OwnReference())
    files = zip(parts, open_files(parts, settings.limits), strict=True)
    return Inspection(
        [
            FileKind(part.filename or part.name, kind_or_unknown(file, settings.limits, known_share))
            for part, file in files
        ]
    )


def _known_share(catalog: Catalog, choice: Request, own: OwnReference) -> KnownShare:
    return KnownShare(lambda names: known_genes(names, catalog, choice, own))
