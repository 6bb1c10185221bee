"""Finding terms in an ontology, by id or by name, and saying why one is not there."""

import re
from collections.abc import Collection

from termfold.analyses.cached import while_loaded
from termfold.model.common import Reason
from termfold.reference.ontology import Ontology

AMBIGUOUS = -2
_MSIGDB_NAME = re.compile(r"(GOBP|GOMF|GOCC|GO|HP)_(?!\d+$)(.+)", re.IGNORECASE)
_MSIGDB_NAMESPACES = {
    "GOBP": "biological_process",
    "GOMF": "molecular_function",
    "GOCC": "cellular_component",
}
_PREFIXED = re.compile(r"([A-Z]+)[:_. ]?(?=\d|$)|([A-Z]+):")
_NOT_A_WORD = re.compile(r"[\W_]+")


def find_by_id(ids: Collection[str], ontology: Ontology) -> dict[str, int]:
    index, found = ontology.index, {}
    for sent in ids:
        if (term := index.get(sent)) is not None or (term := index.get(_plain_id(sent))) is not None:
            found[sent] = term
    return found


def find_by_name(texts: Collection[str], ontology: Ontology) -> dict[str, int]:
    """The term, or AMBIGUOUS, of each text that is a name.

    Bare names count only if most of them match, since KEGG's "Cell cycle" is not GO's.
    """
    texts = [text for text in texts if not _looks_like_an_id(text)]
    if not texts:
        return {}
    names, marked, bare = _terms_by_name(ontology), {}, {}
    for text in texts:
        if match := _MSIGDB_NAME.fullmatch(text.strip()):
            marked[text] = _only(names.get(_plain_name(match[2]), []), ontology, match[1].upper())
        else:
            bare[text] = _only(names.get(_plain_name(text), []), ontology, "")
    if 2 * sum(term is not None for term in bare.values()) < len(bare):
        bare = {}
    return {text: term for text, term in (marked | bare).items() if term is not None}


def why_missing(text: str, ontology: Ontology) -> Reason | None:
    """Why the ontology lacks what is meant as one of its terms; None for a set from elsewhere."""
    plain = _plain_id(text)
    if match := _PREFIXED.match(plain):
        widths = _id_widths(ontology).get(match[1] or match[2])
        if widths is not None:
            number = plain.partition(":")[2]
            return "unknown" if number.isdecimal() and len(number) in widths else "malformed"
    if match := _MSIGDB_NAME.fullmatch(text.strip()):
        return "unknown" if match[1][:2].upper() in _id_widths(ontology) else None
    return None if plain else "malformed"


def _plain_id(text: str) -> str:
    return re.sub(r"^([A-Z]+)[_.](?=\d)", r"\1:", text.strip().upper())


def _looks_like_an_id(text: str) -> bool:
    return bool(re.fullmatch(r"[^\s:]+:\S+|[A-Za-z-]*[_.]?\d{3,}", text.strip()))


def _plain_name(name: str) -> str:
    return _NOT_A_WORD.sub(" ", name.lower()).strip().removeprefix("obsolete ")


def _only(terms: list[int], ontology: Ontology, collection: str) -> int | None:
    if namespace := _MSIGDB_NAMESPACES.get(collection):
        terms = [term for term in terms if ontology.info.namespaces[ontology.namespace[term]] == namespace]
    terms = [term for term in terms if not ontology.obsolete[term]] or terms[:1]
    return None if not terms else terms[0] if len(terms) == 1 else AMBIGUOUS


@while_loaded
def _terms_by_name(ontology: Ontology) -> dict[str, list[int]]:
    terms: dict[str, list[int]] = {}
    for term, name in enumerate(ontology.names):
        terms.setdefault(_plain_name(name), []).append(term)
    return terms


@while_loaded
def _id_widths(ontology: Ontology) -> dict[str, set[int]]:
    """The lengths of the numbers behind each prefix."""
    widths: dict[str, set[int]] = {}
    for id_ in ontology.ids:
        prefix, _, number = id_.partition(":")
        widths.setdefault(prefix.upper(), set()).add(len(number))
    return widths
