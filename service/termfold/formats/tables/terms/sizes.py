"""The sizes behind a term's test. Themes rest on them, so a doubtful one is better left unread."""

import re
from collections.abc import Sequence
from operator import attrgetter

from termfold.formats.tables.column_names import columns_for, has_role
from termfold.formats.tables.grid import Roles, Table
from termfold.model.terms import Term

_RATIOS = ["hits/term_size", "hits/list_size", "term_size/background_size"]
_ROLES = [*_RATIOS, "hits", "term_size", "list_size", "background_size"]
_COUNT = re.compile(r"(\d{1,9})(?:[.,]00?)?|([1-9]\d{0,2})[,.'’ \u202f](\d{3})")
# Names that mean a size only in this spelling, and beside each other.
_TOGETHER: list[dict[str, str | None]] = [
    {"x": "hits", "n": "term_size", "X": "list_size", "N": "background_size"},  # BiNGO
    {"b": "hits", "B": "term_size", "n": "list_size", "N": "background_size"},  # GOrilla
    {"O": "hits", "C": "term_size", "E": None, "R": None},  # WebGestalt 2017
    {"DE": "hits", "N": "term_size"},  # goana, kegga and missMethyl
    {"N": "term_size", "P.Up": None, "P.Down": None},  # the same, by direction
    {"NGenes": "term_size", "PValue": None},  # camera, fry and mroast; ShinyGO's nGenes are hits
    {"NGENES": "term_size", "BETA": None},  # MAGMA
    {"N_genes": "term_size", "N_overlap": "hits"},  # FUMA
]
# PANTHER heads the counts with their totals: `REFLIST (20592)` and `my list (40)`.
_WITH_TOTAL = re.compile(r"(.+) \((\d{1,9})\)")
_TOTALS = {"term_size": "background_size", "hits": "list_size"}
_AT_MOST = [
    ("hits", "term_size"),
    ("hits", "list_size"),
    ("term_size", "background_size"),
    ("list_size", "background_size"),
]


def size_roles(table: Table, names: Sequence[str], list_name: str | None) -> Roles:
    """`names` has only the columns about this list, or about no list."""
    roles: Roles = {}
    for together in _TOGETHER:
        if together.keys() <= {*table.header}:
            roles |= {role: names.index(name) for name, role in together.items() if role and name in names}
    for at, name in enumerate(table.header if list_name else ()):  # PANTHER's counts, and goana's
        if _without_total(name) == list_name or (name == list_name and name in ("Up", "Down")):
            roles["hits"] = at
    roles = {role: at for role, at in roles.items() if _holds(table, at, role)}
    for role in _ROLES:
        fitting = (
            at for at in columns_for(names, role) if at not in roles.values() and _holds(table, at, role)
        )
        if role not in roles and (column := next(fitting, None)) is not None:
            roles[role] = column
    return roles


def _without_total(name: str) -> str | None:
    return found[1] if (found := _WITH_TOTAL.fullmatch(name[:300])) else None


def _holds(table: Table, at: int, role: str) -> bool:
    """`Total genes` is the term's size in ShinyGO, and the background's in HOMER and ToppGene."""
    if has_role(table.header[at], "term_size") and has_role(table.header[at], "background_size"):
        cells = table.sample(at)
        is_steady = len({*cells}) <= min(len(cells) / 2 + 0.5, 3)  # each namespace may have a background
        if (is_steady and min(map(len, cells), default=0) > 3) != (role == "background_size"):
            return False
    return table.share(at, lambda cell: len(_counts(cell)) == len(role.split("/"))) > 0.5


def _counts(cell: str) -> list[int]:
    """Of 12, 12.0, 16,792 or 12/340. Empty for anything else."""
    found = [_COUNT.fullmatch(part.strip()) for part in cell[:40].split("/")]
    counts = [int("".join(filter(None, each.groups()))) for each in found if each]
    return counts if len(counts) == len(found) else []


def add_sizes(terms: Sequence[Term], table: Table, roles: Roles) -> None:
    for role in (role for role in _ROLES if role in roles):
        fields, cells = role.split("/"), table.columns[roles[role]]
        total = _WITH_TOTAL.fullmatch(table.header[roles[role]][:300]) if role in _TOTALS else None
        counts = {cell: _counts(cell) for cell in {*cells}}
        for term, cell in zip(terms, cells, strict=True):
            if len(counts[cell]) == len(fields):
                for field, count in zip(fields, counts[cell], strict=True):
                    setattr(term, field, count)
            if total:
                setattr(term, _TOTALS[role], int(total[2]))
    for pair in _AT_MOST:
        both = [sizes for sizes in map(attrgetter(*pair), terms) if None not in sizes]
        if 10 * sum(part > whole for part, whole in both) > len(both):  # the names meant something else
            for term in terms:
                term.hits = term.term_size = term.list_size = term.background_size = None
