"""The analyses as functions. They are the client's methods, run in this process in place of a service."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import httpx
import msgspec

from termfold import steps
from termfold.analyses import ANALYSES, Analysis
from termfold.client.calls import Operation, call_of, finished
from termfold.client.errors import error_for
from termfold.client.operations import Client
from termfold.client.results import Origin, OutputOptions
from termfold.errors import Refusal
from termfold.formats.envelope import Part
from termfold.formats.json import encode_json
from termfold.formats.query import output_options
from termfold.model.common import Result
from termfold.model.outcome import Outcome
from termfold.render.output import negotiate
from termfold.settings import load_settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class _Kept(Origin):
    """All that a result's files and figures need, so that none runs the analysis again."""

    analysis: Analysis
    outcome: Outcome[Result]

    def file(self, options: OutputOptions) -> bytes:
        with _as_client_errors():
            output, sink = output_options(_query(options)), io.BytesIO()
            steps.write(self.outcome, negotiate(self.analysis, output.format, None), output, sink)
            return sink.getvalue()

    def figure(self, options: OutputOptions) -> Figure:
        from termfold.render.figures.choice import draw

        with _as_client_errors():
            return draw(self.outcome, output_options(_query(options))).figure()


class _Here(Client):
    def __init__(self) -> None:
        """There is nothing to connect to."""

    def _run(self, operation: Operation[T], arguments: Mapping[str, Any]) -> T:
        call = call_of(operation, arguments)
        parts = [Part(part, name, kind, data) for part, (name, data, kind) in call.parts]
        parts = parts or [Part("data", None, None, call.json or b"")]
        analysis = next((each for each in ANALYSES.values() if each.path == call.path), None)
        with _as_client_errors():
            if analysis is None:
                return msgspec.json.decode(
                    encode_json(steps.inspect(parts, load_settings())), type=operation.result
                )
            job = steps.read(analysis, parts, _query(call.query), load_settings())
            outcome = steps.analyse(job.within(for_report=True))
        # By way of JSON, so that it equals a service's result. A matrix stays an array.
        fields = msgspec.structs.asdict(outcome.result)
        arrays = {name: fields[name] for name in fields.keys() & {"matrix"}}
        result: Any = msgspec.json.decode(encode_json(fields | dict.fromkeys(arrays)), type=operation.result)
        return finished(msgspec.structs.replace(result, **arrays), _Kept(analysis, outcome))  # type: ignore[no-any-return]


def _query(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    return httpx.QueryParams(options).multi_items()


@contextmanager
def _as_client_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise error_for(refusal.status, refusal.code, refusal.detail, refusal.pointer) from None


def _here(method: Callable[Concatenate[Client, P], T]) -> Callable[P, T]:
    @wraps(method)
    def function(*args: P.args, **kwargs: P.kwargs) -> T:
        return method(_Here(), *args, **kwargs)

    vars(function)["__signature__"] = signature(method.__get__(_Here()))
    function.__module__, function.__qualname__ = "termfold", method.__name__
    return function


themes = _here(Client.themes)
similarity = _here(Client.similarity)
binary_cut = _here(Client.binary_cut)
kappa_hierarchical = _here(Client.kappa_hierarchical)
enrich = _here(Client.enrich)
compress = _here(Client.compress)
cutoffs = _here(Client.cutoffs)
compare = _here(Client.compare)
cluster = _here(Client.cluster)
metrics = _here(Client.metrics)
inspect = _here(Client.inspect)
