"""What the API says of an analysis."""

from collections.abc import Mapping
from dataclasses import dataclass

from termfold.model.common import Request, Result
from termfold.model.files import KINDS, PARTS, Kind


@dataclass(frozen=True, kw_only=True)
class Operation:
    name: str
    path: str
    summary: str
    request: type[Request]  # its docstring is the manual of the analysis
    result: type[Result]
    inputs: tuple[Kind, ...]  # what its `data` may be. A file of another kind is read as the first
    example: Mapping[str, object]  # a tiny request, which the OpenAPI document shows and the warm-up runs

    @property
    def parts(self) -> list[str]:
        return [name for name, part in PARTS.items() if part.needs in self.request.__struct_fields__]

    @property
    def takes(self) -> str:
        return "; or ".join(KINDS[kind] for kind in self.inputs)
