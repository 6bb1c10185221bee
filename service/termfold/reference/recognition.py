"""Which organism some genes are of. Official symbols and ids tell; aliases do not, since all share them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from termfold.reference.genes import UNKNOWN, Genes
from termfold.reference.organisms import HUMAN, ORGANISMS

_SAMPLE = 200
_LEAST_SHARE, _LEAST_SHARE_TO_REFUSE, _LEAST_PLANT_SHARE = 0.2, 0.5, 0.1
_NEARLY = 0.8
# Every standard name of a yeast gene is three letters and a number.
_YEAST_NAME = re.compile(r"[A-Z]{3}\d{1,3}[AB]?")
# Arabidopsis' prefix, and families of genes that only plants have.
_PLANT_NAME = re.compile(
    r"(?:At[A-Z]|AT(?!(?:P|G|F|AD|OH|XN|E|L)\d)[A-Z]{2,}\d|LHC[AB]\d|CYP[7-9]\d[A-Z]\d|UGT[7-9]\d[A-Z]).*"
    r"|(?:WRKY|A?NAC|bZIP|BZIP|bHLH|BHLH|MYB|ERF|IAA|SAUR|PIF|JAZ|AGL|EXP[AB]|XTH|LBD|ARR|CESA|DREB|CBF"
    r"|CIPK|CPK|CML|CRK|GST[UF]|PYL|YUC|WOX|CLV|GA\d+OX|NCED|RBCS|PP2C|ABI|EIN|COR|RD|HY)\d+[A-Z]?"
    r"|PHY[A-E]|PS[AB][A-Z]\d?|RBOH[A-J]|[PTN]IP\d[;-]\d|LHY|CCA1|TOC1|FLC|SOC1|LFY|WUS"
)


@dataclass(frozen=True)
class Recognised:
    name: str  # of an organism, or of a mounted set
    alike: Sequence[str] = ()  # others that fit as well


def sample_of(names: Collection[str]) -> list[str]:
    """The same names in whatever order they came."""
    return sorted(names)[:: len(names) // _SAMPLE + 1]


def recognise(names: Collection[str], human: Genes, mounted: Mapping[str, Genes]) -> Recognised:
    """The organism that has the most of these distinct names. `mounted` has sets of further organisms.

    A rarer one must lead clearly, and human is assumed when none fits.
    """
    sample = sample_of(names)
    lead, is_human = max(2, len(sample) // 50), human.official(sample)
    others = list(compress(sample, ~is_human))
    if len(others) < lead and is_human.any():
        return Recognised(HUMAN)
    candidates = [*(name for name in ORGANISMS if name != HUMAN), *mounted]
    in_human = human.match(sample)
    unknown, any_case = in_human.genes == UNKNOWN, (in_human.genes >= 0) & ~in_human.by_alias

    def count(name: str, among: NDArray[np.bool_]) -> int:
        if name in ORGANISMS and ORGANISMS[name].spelled_as_human:  # their tables keep former human symbols
            among = among & ~in_human.by_alias
        names = list(compress(sample, among))
        if name in mounted:
            return int(mounted[name].official(names).sum())
        known = names_of(name, names)
        if name == "yeast":  # its table has only the genes with an ortholog
            known |= unknown[among] & _fit(_YEAST_NAME, names)
        return int(known.sum())

    counts, best = {HUMAN: int(is_human.sum())}, HUMAN
    for name in candidates:
        # Most lists are human, and a glance at their few other names settles that.
        if (gain := count(name, ~is_human)) >= (needed := min(lead, counts[best] + 1)):
            counts[name] = gain + count(name, is_human)
            best = name if counts[name] >= max(counts[best] + needed, _least(name) * len(sample)) else best
    plant = np.count_nonzero(_fit(_PLANT_NAME, sample) & ~any_case) if 2 * any_case.sum() < len(sample) else 0
    if plant >= max(2, _LEAST_PLANT_SHARE * len(sample)) and counts[best] < _NEARLY * len(sample):
        return Recognised(best if best in mounted else "arabidopsis")
    # People type human symbols in lower case too, as the zebrafish's are.
    if best == HUMAN or (best == "zebrafish" and any_case.sum() > counts[best]):
        return Recognised(HUMAN)
    if own := [name for name in mounted if counts.get(name, 0) >= _NEARLY * counts[best]]:
        return Recognised(max(own, key=counts.__getitem__))
    return Recognised(best, [name for name in counts if name != best and counts[name] >= counts[best]])


def names_of(organism: str, names: Sequence[str]) -> NDArray[np.bool_]:
    """Which names are official symbols or ids of an organism other than human."""
    genes, ids = ORGANISMS[organism].genes, ORGANISMS[organism].ids
    shaped = np.array([ids.search(name) is not None for name in names], np.bool_)
    return shaped | genes.official(names) if genes else shaped


def _fit(shape: re.Pattern[str], names: Sequence[str]) -> NDArray[np.bool_]:
    return np.array([shape.fullmatch(name.strip()[:50]) is not None for name in names], np.bool_)


def _least(name: str) -> float:
    is_served = name in ORGANISMS and ORGANISMS[name].by_orthologs
    return _LEAST_SHARE if is_served else _LEAST_SHARE_TO_REFUSE
