"""The two ways to run a job: in this process, or on a service. Either runs it once for all its formats."""

import gc
import io
import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import BinaryIO

import click
import msgspec

from termfold.analyses import Analysis
from termfold.cli.exits import InputRefused, NoService
from termfold.cli.terminal import Progress, printable
from termfold.formats.envelope import Part
from termfold.formats.query import Query
from termfold.model.common import Notice
from termfold.render.output import Format
from termfold.settings import load_settings

Notes = tuple[Sequence[Notice], int]  # the warnings, and how many inputs are unplaced


@dataclass(frozen=True)
class Order:
    analysis: Analysis
    parts: Sequence[Part]
    query: Query
    sinks: Sequence[tuple[Format, BinaryIO]]


class _Ending(msgspec.Struct):
    warnings: list[Notice]
    unplaced: list[msgspec.Raw]


def run_here(order: Order, progress: Progress) -> Notes:
    # Looking for cycles among the libraries' objects, as they load and at exit, takes a fifth of a small job.
    gc.disable()
    try:
        from termfold import steps

        progress("Reading")
        job = steps.read(order.analysis, order.parts, order.query, load_settings())
        for format, _ in order.sinks:
            steps.check_format(job, format)
        for_report = any(format.reports for format, _ in order.sinks)
        outcome = steps.analyse(job.within(progress=progress, for_report=for_report))
        progress("Writing")
        for format, sink in order.sinks:
            steps.write(outcome, format, job.output, sink)
    finally:
        gc.freeze()
        gc.enable()
    return outcome.result.warnings, len(outcome.result.unplaced)


def run_there(url: str, order: Order, progress: Progress) -> Notes:
    import httpx

    from termfold.client import errors, transport

    if not url.startswith(("http://", "https://")):
        raise click.BadParameter("Expected one such as http://127.0.0.1:8000.", param_hint="'--url'")
    names = list(dict.fromkeys(format.name for format, _ in order.sinks))
    query = httpx.QueryParams((*order.query, ("format", ",".join(names))))
    parts = [
        (part.name, (part.filename or "", part.data, "application/octet-stream")) for part in order.parts
    ]
    progress("Waiting for the service")
    try:
        # The service has a deadline of its own.
        server = transport.Server(url, os.environ.get("TERMFOLD_API_KEY"), 3600, retries=4, verify=True)
        with httpx.Client(**server.httpx_settings()) as http:
            reply = transport.send(http, server, transport.Call(order.analysis.path, query, parts=parts))
        notes = _notes(
            reply.head.headers.get("Termfold-Warnings"),
            reply.head.headers.get("Termfold-Unplaced"),
            reply.body,
        )
    except (errors.InvalidInput, errors.TooLarge) as refusal:
        raise InputRefused(refusal.code, refusal.detail, refusal.pointer) from None
    except errors.TermfoldError as error:
        advice = " Set TERMFOLD_API_KEY." if isinstance(error, errors.Unauthorized) else ""
        raise NoService(printable(f"{error}{advice}")) from None
    except msgspec.DecodeError:
        raise NoService("The reply is not from termfold.") from None
    for format, sink in order.sinks:
        sink.write(
            zipfile.ZipFile(io.BytesIO(reply.body)).read(format.file_name) if names[1:] else reply.body
        )
    return notes


def _notes(warnings: str | None, unplaced: str | None, body: memoryview) -> Notes:
    if warnings and unplaced:
        return msgspec.json.decode(warnings, type=list[Notice]), int(unplaced)
    ending = msgspec.json.decode(body, type=_Ending)
    return ending.warnings, len(ending.unplaced)
