"""What a cell says: nothing, a number, a date or a list of genes."""

import datetime
import re
from collections.abc import Iterable, Sequence

MISSING = frozenset(
    spelling
    for word in ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "None", "-", "--", "–", "—", ".", "?"]
    for spelling in (word, word.lower(), word.upper())
)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?", re.I)
HIGHEST_P = 1 + 1e-6  # HOMER and goseq sum a tail to 1.00000000004
_LONGEST_NUMBER = 400
_TIMES_TEN = re.compile(r"[×x*·]10\^?(?=[-+]?\d+$)")
TOTAL = re.compile(r"(?i:(grand )?totals?:?)|Sum")  # the last row of a spreadsheet
_TYPESET = str.maketrans("−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "---0123456789", " \xa0\u202f\u2009'’<>≤=")
_MONTH = "(?:jan|feb|m[aä]r|mrz|apr|may|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]?"
_DATE = re.compile(
    rf"\d\d?[-./ ] ?{_MONTH}(?:[-./ ]\d{{2,4}})?|(?!oct-[1-9]$){_MONTH}[- ]\d\d?"
    r"|\d{4}-\d\d-\d\d(?:[ T][\d:]+)?|\d\d?[/.]\d\d?[/.]\d{2,4}",
    re.I,
)
_ANY_SEPARATOR = re.compile(r"[,;/|] ?")
_COLONS = re.compile(r"(?<!MGI):[\w.-]+:[^:]")  # FUMA's TP53:ATM:MYC, and not HGNC:11998 or MGI:MGI:98834
_DESCRIBED_GENE = re.compile(r"(?:^\[|, )(\S+)  -  ")  # [TP53  -  tumor protein p53, ATM  -  ...]
_PRINTED_LIST = re.compile(
    r"""^c\(|^[\[({](?=['"])|(?<=['"])[\])}]$|^\[(?=.*\]$)|\]$|['"](?!\w)|(?<!\w)['"]"""
)


def cell_text(value: object) -> str:
    """A value of a workbook or an Arrow table, as a text table would have it."""
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return "" if value is None else str(value).strip()


def number(cell: str, decimal: str | None = None) -> float | None:
    """The value of 1e-3, `< 0,001`, 1.2×10⁻³ or 5%, or None. Left out, `decimal` is the cell's last mark."""
    if (decimal != "," or "." not in cell) and len(cell) <= _LONGEST_NUMBER and _NUMBER.fullmatch(cell):
        return float(cell)
    if len(cell) > _LONGEST_NUMBER or not any(map(str.isdigit, cell)):
        return None
    text = _TIMES_TEN.sub("e", cell.translate(_TYPESET))
    decimal = decimal or ("," if text.count(",") == 1 and text.rfind(",") > text.rfind(".") else ".")
    thousands = "." if decimal == "," else ","
    if thousands in text:
        if not re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{decimal}\d*)?", text):
            return None
        text = text.replace(thousands, "")
    digits = text.replace(decimal, ".").removesuffix("%")
    if not _NUMBER.fullmatch(digits):
        return None
    return float(f"{digits}e-2" if text.endswith("%") and digits.replace(".", "").isdigit() else digits)


def is_number(cell: str) -> bool:
    return cell.isdecimal() or number(cell) is not None


def is_whole_number(cell: str) -> bool:
    """As an Entrez id is, also after it was read as a float."""
    return cell.removesuffix(".0").isdigit()


def is_probability(cell: str) -> bool:
    return (value := number(cell)) is not None and 0 <= value <= HIGHEST_P


def is_date(cell: str) -> bool:
    """Whether a spreadsheet may have made this of a gene such as SEPT2 or MARCH1."""
    return not cell.isalnum() and _DATE.fullmatch(cell) is not None


def present(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell not in MISSING]


def gene_lists(cells: Sequence[str]) -> list[list[str]]:
    """The genes in each cell of a column. Only its commonest separator splits, since PIP1;2 is one gene."""
    sample = "\t".join(cell[:2_000] for cell in cells[:: len(cells) // 300 + 1])
    if "  -  " in sample:
        return [_DESCRIBED_GENE.findall(cell) for cell in cells]
    separator: str | None = "\n"
    if not any(cell.endswith("\n") for cell in cells):  # Arrow's lists need no guess
        cells = [
            _PRINTED_LIST.sub("", cell) if cell.startswith(("[", "c(", "('", "{'")) else cell
            for cell in cells
        ]
        mark = max(",/|;\n", key=sample.count)
        gaps = len(re.findall(" +", sample))
        if mark not in sample and not gaps and _COLONS.search(sample):
            mark = ":"
        separator = mark if 0 < sample.count(mark) >= gaps / 3 else None
    lists = [[*filter(None, map(str.strip, cell.split(separator)))] for cell in cells]
    if separator != "\n":  # rows that were pasted in from another tool have another separator
        lists = [_split_again(genes[0]) if len(genes) == 1 else genes for genes in lists]
    # NA is what R writes for an id without a symbol.
    lists = [[gene for gene in genes if gene != "NA"] if "NA" in genes else genes for genes in lists]
    return [[] if cell in MISSING else genes for cell, genes in zip(cells, lists, strict=True)]


def _split_again(gene: str) -> list[str]:
    genes = _ANY_SEPARATOR.split(gene)
    return [*filter(None, genes)] if len(genes) > 2 or ", " in gene else [gene]
