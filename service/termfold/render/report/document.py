"""A result's views, figures and notes, put into the report's template."""

import zlib
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from termfold.model.common import Result
from termfold.model.compression import Compression
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.report import assets
from termfold.render.report.elements import Column, View, spaced
from termfold.render.report.gene_methods import STRATEGIES
from termfold.render.report.gene_tree import gene_tree
from termfold.render.report.methods import Methods, methods_of
from termfold.render.report.notes import notes_of
from termfold.render.report.pictures import InlineFigure, check_choice, pictures_of
from termfold.render.showings import showing_of
from termfold.render.wording import counted

_MOST_TABLES = 12  # whose reading is told, and the most columns of each


@dataclass(frozen=True)
class Variant:
    """All that changes when the reader picks another strategy."""

    name: str
    view: View
    pictures: list[InlineFigure]
    methods: Methods


def document(outcome: Outcome[Result], options: OutputOptions) -> Iterator[str]:
    result = outcome.result
    check_choice(outcome, options)
    chosen = result.provenance.options.get("strategy", "")
    results = {**outcome.alternatives, chosen: result}
    parts = {name: _part(name, replace(outcome, result=each), options) for name, each in results.items()}
    tree = None
    if isinstance(result, Compression) and outcome.matrix is not None and outcome.linkage is not None:
        tree = gene_tree(result, outcome.matrix, outcome.linkage)
    return (
        _environment()
        .get_template("report.html")
        .generate(
            assets=assets,
            result=result,
            parts=parts.values(),
            chosen=parts[chosen],
            strategies=STRATEGIES,
            tree=tree,
            notes=notes_of(result),
            about={
                "symbols": result.symbols,
                "tables": result.tables[:_MOST_TABLES],
                "used": result.provenance,
            },
            most=_MOST_TABLES,
        )
    )


def _part(name: str, outcome: Outcome[Result], options: OutputOptions) -> Variant:
    view = showing_of(type(outcome.result)).view()(outcome)
    view.tables = [table for table in view.tables if table.columns]
    for table in view.tables:
        ids = next((column.cells for column in table.columns if column.title == "Id"), [])
        if any(definitions := [outcome.gloss(term).definition for term in ids]):
            table.columns.append(Column("Definition", "prose", "", definitions))
    return Variant(name, view, pictures_of(outcome, options), methods_of(outcome))


def _packed(value: object) -> Markup:
    """Deflated and in base64, which is small and holds nothing that HTML would read as markup."""
    data = value if isinstance(value, bytes) else msgspec.json.encode(value)
    return Markup(b64encode(zlib.compress(data, 4)).decode())


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"packed": _packed, "spaced": spaced, "counted": counted}
    return environment
