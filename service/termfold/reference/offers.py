"""What `termfold reference fetch` offers, and where its makers publish it."""

import re
from dataclasses import dataclass
from typing import Literal

from termfold.errors import Invalid, a_few

_GO = "https://current.geneontology.org"
_MSIGDB = "2026.1.Hs"
_BY, _ZERO = "CC BY 4.0", "CC0 1.0"
# GO names a file by UniProt's code for the organism. Those of an organism's own database have its ids.
_ANNOTATIONS = {
    "human": "HUMAN-uniprot",
    "mouse": "MOUSE-mod",
    "rat": "RAT-mod",
    "zebrafish": "DANRE-mod",
    "cow": "BOVIN-uniprot",
    "pig": "PIG-uniprot",
    "chicken": "CHICK-uniprot",
    "dog": "CANLF-uniprot",
    "xenopus": "XENTR-mod",
    "xenopus-laevis": "XENLA-mod",
    "fly": "DROME-mod",
    "worm": "CAEEL-mod",
    "yeast": "YEAST-mod",
    "fission-yeast": "SCHPO-mod",
    "candida": "CANAL-mod",
    "dictyostelium": "DICDI-mod",
    "arabidopsis": "ARATH-mod",
    "ecoli": "ECOLI-mod",
}


@dataclass(frozen=True)
class Offer:
    name: str
    kind: Literal["ontology", "annotations", "gene sets"]
    what: str
    licence: str
    folder: str  # the address of the maker's folder
    file: str  # a * stands for the date of the release, which the folder's index tells
    release: str | None = None  # where the file does not say


def _annotations(name: str, file: str) -> Offer:
    what = f"GO annotations ({file})"
    return Offer(name, "annotations", what, _BY, f"{_GO}/annotations/gaf", f"{file}.gaf.gz")


def _msigdb(name: str, what: str, collection: str) -> Offer:
    folder = f"https://data.broadinstitute.org/gsea-msigdb/msigdb/release/{_MSIGDB}"
    return Offer(name, "gene sets", what, _BY, folder, f"{collection}.all.v{_MSIGDB}.symbols.gmt", _MSIGDB)


OFFERS = [
    Offer("go", "ontology", "The current Gene Ontology", _BY, f"{_GO}/ontology", "go-basic.obo"),
    Offer(
        "Reactome",
        "gene sets",
        "Reactome's human pathways",
        _ZERO,
        "https://reactome.org/download/current",
        "ReactomePathways.gmt.zip",
    ),
    Offer(
        "WikiPathways",
        "gene sets",
        "WikiPathways' human pathways",
        _ZERO,
        "https://data.wikipathways.org/current/gmt",
        "wikipathways-*-gmt-Homo_sapiens.gmt",
    ),
    _msigdb("hallmarks", "MSigDB's hallmarks", "h"),
    _msigdb("cell-types", "MSigDB's cell type signatures", "c8"),
    *(_annotations(name, file) for name, file in _ANNOTATIONS.items()),
]


def offer_named(name: str) -> Offer:
    for offer in OFFERS:
        if name.lower() == offer.name.lower() or (name.isupper() and offer.file.startswith(f"{name}-")):
            return offer
    if re.fullmatch(r"[A-Z\d]{3,5}", name):
        return _annotations(name, f"{name}-uniprot")
    names = ", ".join(each.name.lower() for each in OFFERS)
    detail = (
        f"Nothing is offered as {a_few([name])}. Use one of: {names}; "
        "or the code that GO's download page has for an organism, such as ANOGA."
    )
    raise Invalid("unknown_offer", detail)
