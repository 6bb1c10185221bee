"""Which annotations serve a request's genes, or why none can."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from termfold.errors import Invalid, a_few
from termfold.model.common import Notice
from termfold.reference.annotations import Annotations
from termfold.reference.catalog import LEAST_KNOWN, Reference
from termfold.reference.genes import NO_ORTHOLOG
from termfold.reference.organisms import HUMAN, ORGANISMS
from termfold.reference.recognition import Recognised, sample_of

# Shorter lists say too little to be judged apart from the others: of their organism, and of their ids.
_NAMING_LIST, _TELLING_LIST = 5, 20
_MOSTLY = 0.7
_OWN_REFERENCE = (
    "upload its `annotations` (GAF, or a table of genes and terms) or its gene sets "
    "(`gmt` or `gene_sets`, with `sources` left out)"
)

Lists = Mapping[str, Sequence[str]]  # by JSON pointer


@dataclass(frozen=True)
class Choice:
    reference: Reference
    objection: Invalid | None = None  # why its annotations cannot serve the genes
    warnings: list[Notice] = field(default_factory=list)
    unserved: bool = False  # whether the genes are known to be of an organism without annotations


def choose_annotations(names: list[str], lists: Lists, default: Reference) -> Choice:
    """`names` are the distinct names of all lists."""
    if default.annotations is None:
        detail = (
            f"No genes are annotated to the ontology '{default.ontology.name}'. Upload its `annotations` "
            "(GAF, or a table of genes and terms), or send gene sets (`gmt` or `gene_sets`)."
        )
        return Choice(default, Invalid("no_annotations", detail, "/annotations"))
    pointer = next(iter(lists)) if len(lists) == 1 else "/lists"
    found = default.recognise(names)
    reference = default.annotated_by(found.name)
    assert reference.annotations
    served = reference.annotations.name == found.name
    doubtful = _doubtful(names, lists, reference.annotations) if len(lists) > 1 else {}
    if not default.annotations_chosen and (mixed := _mixed(doubtful, lists, found.name, served, default)):
        raise mixed
    if not served:
        return Choice(default, _unserved(names, found.name, pointer), unserved=True)
    telling = {at: genes for at, genes in doubtful.items() if len(genes) >= _TELLING_LIST}
    for at, genes in (telling | {pointer: names}).items():
        if unknown := _unknown(genes, reference.annotations, default.annotations_chosen, at):
            return Choice(default, unknown)
    if default.annotations_chosen:
        return Choice(default)
    if found.name == HUMAN:
        return Choice(default, None, _recased(sample_of(names), default.annotations))
    new = [notice for notice in reference.warnings if notice not in default.warnings]
    return Choice(reference, None, [_recognised(found), *new])


def _doubtful(names: list[str], lists: Lists, annotations: Annotations) -> dict[str, list[str]]:
    """The lists that do not look like the annotations' genes. The others need no look of their own."""
    odd = set(compress(names, ~annotations.genes.official(names)))
    distinct = {at: set(genes) for at, genes in sorted(lists.items())} if odd else {}
    return {
        at: [name for name in genes if name.strip()]
        for at, genes in distinct.items()
        if len(genes) >= _NAMING_LIST and 2 * len(odd & genes) > len(genes)
    }


def _mixed(doubtful: Lists, lists: Lists, overall: str, served: bool, default: Reference) -> Invalid | None:
    assert default.annotations
    owners = {}
    if served and (fitting := [at for at in lists if at not in doubtful and len(lists[at]) >= _NAMING_LIST]):
        owners[overall] = min(fitting)
    for at in doubtful if served else sorted(lists):
        names = {name for name in lists[at] if name.strip()}
        found = default.recognise(names)
        name = overall if overall in found.alike else found.name
        # Human is also what is assumed of names that tell nothing.
        is_told = name != HUMAN or 2 * default.annotations.genes.official(list(names)).sum() > len(names)
        if is_told and len(names) >= _NAMING_LIST:
            owners.setdefault(name, at)
        if len(owners) > 1:
            first, second = sorted(owners, key=[*ORGANISMS, *owners].index)
            detail = (
                f"The lists are of two organisms: {first} ({a_few(sorted(lists[owners[first]]), 3)}) and "
                f"{second} ({a_few(sorted(lists[owners[second]]), 3)}). Send each in a request of its own."
            )
            return Invalid("mixed_organisms", detail, owners[second])
    return None


def _unserved(names: list[str], organism: str, pointer: str) -> Invalid:
    detail = (
        f"The genes ({a_few(sorted(names))}) look like those of {organism}, which the '{HUMAN}' annotations "
        f"cannot serve. Run `{ORGANISMS[organism].fetch_command}` where termfold is installed, or "
        f"{_OWN_REFERENCE}. If they are human after all, set annotations={HUMAN}."
    )
    if organism == "yeast":
        detail += f" A plant's symbols can look alike: see `{ORGANISMS['arabidopsis'].fetch_command}`."
    return Invalid("unknown_genes", detail, pointer)


def _unknown(names: list[str], annotations: Annotations, chosen: bool, pointer: str) -> Invalid | None:
    genes, by_alias = annotations.genes.match(names)
    known = (genes >= 0) | (genes == NO_ORTHOLOG)
    mapped, aliases = np.count_nonzero(known), np.count_nonzero(known & by_alias)
    # Any organism's symbols hit some human aliases by chance, and then fewer human symbols.
    by_chance = 2 * aliases > mapped and mapped < _MOSTLY * len(names) and len(names) - mapped >= _NAMING_LIST
    if mapped >= LEAST_KNOWN * len(names) and (chosen or not by_chance):
        return None
    few = f"Only {mapped:,}" if mapped else "None"
    weakly = ", most only as aliases" if by_chance else ""
    assumed = f"'{annotations.name}'" + ("" if chosen else ", the organism that was assumed")
    detail = (
        f"{few} of {len(names):,} genes are known in {assumed}{weakly}. "
        f"Unknown are {a_few(sorted(compress(names, ~known)))}. Use symbols, or Entrez, Ensembl or UniProt "
        f"ids, and not probe ids. For another organism, {_OWN_REFERENCE}, or fetch them, as "
        f"`{ORGANISMS['arabidopsis'].fetch_command}` does."
    )
    return Invalid("unknown_genes", detail, pointer)


def _recased(names: list[str], annotations: Annotations) -> list[Notice]:
    genes, by_alias = annotations.genes.match(names)
    known = (genes >= 0) & ~by_alias
    recased = list(compress(names, known & ~annotations.genes.official(names)))
    detail = (
        f"Most genes ({a_few(recased)}) match '{annotations.name}' only if letter case is ignored, and were "
        f"read as such. For another organism, name it, as in annotations=zebrafish, or {_OWN_REFERENCE}."
    )
    return [Notice("case_ignored", detail)] if 2 * len(recased) > known.sum() else []


def _recognised(found: Recognised) -> Notice:
    detail = f"The genes were recognised as '{found.name}'."
    if found.alike:
        detail += (
            f" They fit {' and '.join(found.alike)} as well: for that, set annotations={found.alike[0]}."
        )
    return Notice("organism_recognised", detail)
