"""The typed Python client of termfold. The types of results are in `termfold_client.models`."""

from .errors import (
    Busy,
    InvalidInput,
    ServiceError,
    TermfoldError,
    TermfoldWarning,
    TooLarge,
    Unauthorized,
    Unreachable,
)
from .models import GeneSet, Term
from .operations import AsyncClient, Client

__all__ = [
    "AsyncClient",
    "Busy",
    "Client",
    "GeneSet",
    "InvalidInput",
    "ServiceError",
    "Term",
    "TermfoldError",
    "TermfoldWarning",
    "TooLarge",
    "Unauthorized",
    "Unreachable",
]
