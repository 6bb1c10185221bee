"""The ways in which files spell a gene's name."""

import re

_ENSEMBL_VERSION = re.compile(r"(?<=^ENS)([A-Z]*\d+)\.\d+(_PAR_Y)?$")
_DECORATED = re.compile(
    r"(\d+)\.0+"  # an Entrez id that was read as a number
    r"|(ENS[A-Z]*\d+)[._].*"  # GENCODE's .17_4 and _PAR_Y
    r"|([A-Z]\d[A-Z\d]{3}\d(?:[A-Z][A-Z\d]{2}\d)?)[-.]\d+"  # a UniProt isoform or version
    r"|(AT[1-5CM]G\d{5})\.\d+"  # a gene model of Arabidopsis
    r"|(?:MGI(?=:MGI)|ZFIN|FB|FLYBASE|WB|WORMBASE|SGD|TAIR|UNIPROTKB|NCBIGENE|GENEID|ENSEMBL):(.+)"
)
_BETWEEN_NAMES = re.compile(r"\||///|[,;](?!\d{1,2}\b)")  # PIP1;2 is one name
_MARK = re.compile(r"[-.,;:|/_]")

# The mitochondrion's proteins, as the nomenclature committees and as NCBI call them.
_MITOCHONDRIAL = [
    *((f"MT-{name}", name) for name in ["ATP6", "ATP8", "ND1", "ND2", "ND3", "ND4", "ND4L", "ND5", "ND6"]),
    *((f"MT-CO{number}", f"COX{number}") for number in "123"),
    ("MT-CYB", "MT-CYTB", "CYTB"),
]
MITOCHONDRIAL = {key: keys for keys in _MITOCHONDRIAL for key in keys}


def gene_key(name: str) -> str:
    """A gene's name without letter case, padding or Ensembl version."""
    key = name.strip().upper()
    return _ENSEMBL_VERSION.sub(r"\1", key) if "." in key and key.startswith("ENS") else key


def names_within(cell: str, bars_split: bool = True) -> list[str]:
    """What to try, in this order, for a cell that is no gene's name as it stands."""
    if not _MARK.search(cell) or (not bars_split and "|" in cell):
        return []
    parts = _BETWEEN_NAMES.split(cell)
    names = []
    for part in map(str.strip, parts):
        names += [part] if part and parts[1:] else []
        if decorated := _DECORATED.fullmatch(part.upper()):
            names.append(next(filter(None, decorated.groups())))
    return names
