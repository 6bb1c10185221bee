"""OBO ontologies, parsed by fastobo, which follows no `import:`."""

import io
import re
from dataclasses import dataclass, field
from typing import Any

import fastobo

from termfold.errors import Unreadable, a_few, check_limit
from termfold.formats.names import check_lengths
from termfold.formats.text import text_of
from termfold.model.limits import Limits

# The relations that matter, under their ids in the Relation Ontology.
_RELATIONS = {
    "BFO:0000050": "part_of",
    "RO:0002211": "regulates",
    "RO:0002212": "negatively_regulates",
    "RO:0002213": "positively_regulates",
}
# With these qualifiers a clause says "of nothing else", or holds only in some taxon or tissue.
_NO_EDGE = {"all_only", "gci_relation", "gci_filler"}
_USED = "id|name|namespace|def|alt_id|is_a|relationship|is_obsolete|replaced_by"
# fastobo is strict, and files that people edit are not. No rule changes a line's number.
_LENIENCE: dict[str, Any] = {
    r"\r\n?": "\n",
    r"^[ \t]*!.*|^[ \t]+|(?<!\\)\\++$": "",  # it panics at a line that is only a comment
    rf"^(?!(?:{_USED}|data-version|default-namespace|ontology):[ \t]*\S)[\w-]+:.*": "",
    r"^\[(?!Term\]).*(?:\n(?!\[).*)*+": lambda frame: "\n" * frame[0].count("\n"),
    r"^\[Term\].+": "[Term]",
    r'^def:(?: *("(?:[^"\\\n]|\\.)*+"))?.*': lambda line: f"def: {line[1]} []" if line[1] else "",
    r"^name:.*\{.*": lambda line: re.sub(r'(?<!\\)\{(?![\w:/.#-]+=")', r"\\{", line[0]),
    r'^((?:is_a|relationship):[^{\n]*)\{[^"\n]*$': r"\1",
    r"^((?:default-)?namespace:)([^!{\n]*)": lambda line: line[1] + "_".join(line[2].split()),
    r"^is_obsolete:.*": lambda line: line[0].lower(),
}


@dataclass
class OboTerm:
    id: str
    name: str
    namespace: str | None
    definition: str = ""
    obsolete: bool = False
    alt_ids: set[str] = field(default_factory=set)
    replaced_by: set[str] = field(default_factory=set)
    parents: set[tuple[str, str]] = field(default_factory=set)  # relation and id


@dataclass(frozen=True)
class OboFile:
    release: str | None
    terms: list[OboTerm]


def read_obo(data: bytes, limits: Limits) -> OboFile:
    text = text_of(data, "/obo")
    if not (count := text.count("[Term]")):
        detail = "The ontology has no [Term]. Send an OBO file; `robot convert` makes one of OWL."
        raise Unreadable("bad_obo", detail, "/obo")
    check_limit(count, limits.ontology_terms, "terms", "Send a part of the ontology.", "/obo")
    for sloppy, strict in _LENIENCE.items():
        text = re.sub(sloppy, strict, text, flags=re.MULTILINE)
    terms: dict[str, OboTerm] = {}
    try:
        frames = fastobo.iter(io.BytesIO(f"{text}\n".encode()), threads=1)
        header = {clause.raw_tag(): clause.raw_value()[:200] for clause in frames.header()}
        namespace = header.get("default-namespace") or header.get("ontology")
        for frame in frames:
            id_ = str(frame.id)
            _describe(terms.setdefault(id_, OboTerm(id_, id_, namespace)), frame)
    except SyntaxError as error:
        detail = f"Line {error.lineno} of the ontology is not valid OBO ({error.msg}): {a_few([error.text])}"
        raise Unreadable("bad_obo", detail, f"/obo/{error.lineno}") from None
    names = (
        name for each in terms.values() for name in (each.id, each.name, each.namespace, *each.replaced_by)
    )
    check_lengths(names, limits, "/obo")
    version = header.get("data-version")
    date = re.search(r"\d{4}-\d\d-\d\d", version or "")
    return OboFile(date[0] if date else version, list(terms.values()))


def _describe(term: OboTerm, frame: Any) -> None:
    for clause in frame:
        match clause.raw_tag():
            case "name":
                term.name = clause.name.strip() or term.id
            case "namespace":
                term.namespace = str(clause.namespace)
            case "def":
                term.definition = clause.definition
            case "is_obsolete":
                term.obsolete = clause.obsolete
            case "alt_id":
                term.alt_ids.add(str(clause.alt_id))
            case "replaced_by":
                term.replaced_by.add(str(clause.term))
            case "is_a" | "relationship" as tag:
                if _NO_EDGE.isdisjoint(str(each.key) for each in clause.qualifiers or ()):
                    relation = tag if tag == "is_a" else str(clause.typedef)
                    term.parents.add((_RELATIONS.get(relation, relation), str(clause.term)))
