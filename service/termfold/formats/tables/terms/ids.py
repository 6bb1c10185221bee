"""Term ids, from the many ways in which tools write them."""

import re
from urllib.parse import unquote

_GO = re.compile(r"(?<![^\W_])GO[:_. -] ?(\d{7})(?!\d)(?!_(?:up|down|dn)$)|^GO(\d{7})$", re.I)
_OBO = re.compile(r"([A-Z][A-Za-z]{1,9})[_.](\d{7})|(DOID|CHEBI|NCBITaxon)_(\d+)")
# An ontology's or database's prefix, Reactome, KEGG, WikiPathways, InterPro and Pfam.
_OTHER = re.compile(
    r"(?<![\w-])([A-Z][A-Za-z]{1,9}:(?:R-[A-Z]{3}-|WP|[a-z]{2,4})?\d{3,}|R-[A-Z]{3}-\d+"
    r"|[a-z]{2,4}\d{5}|WP\d+|IPR\d{6}|PF\d{5})(?![\w-])"
)
_GENE_ID = re.compile(r"(HGNC|MGI|RGD|SGD|ZFIN|GeneID|Entrez|NCBIGene|UniProtKB):", re.I)
_SET_NAME = re.compile(r"(HALLMARK|GO[A-Z]{2}|GO|HP|KEGG|REACTOME|WP|BIOCARTA|PID)_[A-Z0-9]\w+", re.I)
_PADDING = " \t~:;,|-_"
_LONGEST = 2_000


def split_id(cell: str) -> tuple[str | None, str | None]:
    """The id in a cell, and the name beside it. Without an id, there is no name."""
    if len(cell) > _LONGEST or not cell.strip("0123456789.-e"):
        return None, None
    if cell.startswith(("http://", "https://")):
        last = re.split("[/=#?]", unquote(cell).rstrip("/"))[-1]
        return split_id(last)[0] or split_id(unquote(cell).partition("://")[2])[0], None
    name, *rest = cell.split("%")
    if len(rest) >= 2 and rest[-1] and rest[-2][:1].isalpha():  # NAME%SOURCE%ID
        return split_id(rest[-1])[0] or rest[-1], name
    if found := _GO.search(cell):
        return f"GO:{found[1] or found[2]}", _around(cell, found)
    if found := _OBO.fullmatch(cell):
        return ":".join(filter(None, found.groups())), None
    if found := _OTHER.search(cell.removeprefix("path:").removeprefix("Path:")):
        return found[1], _around(found.string, found)
    before, tilde, after = cell.partition("~")  # DAVID's KW-0227~DNA damage
    if tilde and after and re.fullmatch(r"[A-Z]+-?\d+", before):
        return before, after
    return None, None


def has_id(cell: str) -> bool:
    return split_id(cell)[0] is not None


def is_term(text: str) -> bool:
    return (has_id(text) and not _GENE_ID.match(text)) or bool(_SET_NAME.fullmatch(text))


def has_go_id(cell: str) -> bool:
    return _GO.search(cell) is not None


def _around(cell: str, found: re.Match[str]) -> str | None:
    before, after = cell[: found.start()], cell[found.end() :]
    if before.endswith(("(", "[")) and after.startswith((")", "]")):
        before, after = before[:-1], after[1:]
    return f"{before.strip(_PADDING)} {after.strip(_PADDING)}".strip() or None
