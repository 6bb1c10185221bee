"""Counts, p-values and measures, as figures and reports word them."""

import math
from collections.abc import Iterable, Sequence

from termfold.model.clustering import OWN_MATRIX, Clustering
from termfold.model.common import Keyword, Result
from termfold.model.terms import BROAD
from termfold.model.themes import Themes

MINUS_LOG_P = "−log₁₀ p"
ARROWS = {"up": "▲", "enriched": "▲", "down": "▼", "depleted": "▼"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def number(value: float) -> str:
    return f"{round(value, 10) + 0:g}".replace("-", "−")


def strength(p_value: float | None, log10_p: float | None = None) -> float:
    """−log10 p: infinite for a p of 0, and NaN for none."""
    if log10_p is not None:
        return -log10_p if log10_p > -1e6 else math.inf  # no axis has room for more
    if p_value is None:
        return math.nan
    return -math.log10(p_value) if p_value else math.inf


def strongest(strengths: Iterable[float]) -> float:
    """Where a scale of them ends."""
    return max([2.0, *filter(math.isfinite, strengths)])


def p_text(strength: float, bound: float = math.nan) -> str:
    """No p-value is truly 0. One that was sent as 0 is worded by the `bound` that it lies beyond."""
    if strength == math.inf:
        return "p ≈ 0" if math.isnan(bound) else p_text(bound).replace("=", "<")
    if math.isnan(strength):
        return ""
    if strength <= 3:
        return f"p = {10**-strength:.2g}"
    mantissa, carry = f"{10 ** (-strength % 1):.1e}".split("e")
    return f"p = {mantissa}×10{f'{math.floor(-strength) + int(carry):.6g}'.translate(_RAISED)}"


def nes_text(nes: float, digits: int = 2) -> str:
    return f"{nes:.{digits}f}".replace("-", "−") if abs(nes) < 1000 else number(nes)


def marked(name: str, flags: Sequence[str] | None) -> str:
    """A term's name, with a warning if it says little."""
    return f"{name} (broad)" if BROAD in (flags or ()) else name


def keyword_text(keywords: Sequence[Keyword], said: str, most: int = 4) -> str:
    """The best keywords that add to what was said."""
    return ", ".join(
        [keyword.word for keyword in keywords if keyword.word.lower() not in said.lower()][:most]
    )


def symbols_of(result: Result, genes: Iterable[str]) -> list[str]:
    return [result.symbols.get(gene, gene) for gene in genes]


def level_text(level: str | float) -> str:
    """A value of an annotation of the samples."""
    return level if isinstance(level, str) else number(level)


def measure_name(result: Result) -> str:
    options = result.provenance.options
    measure = "kappa" if "min_kappa" in options else options.get("measure")
    irregular = {
        None: "Similarity",
        OWN_MATRIX: "Similarity",
        "kappa": "Kappa",
        "xgrasm": "XGraSM similarity",
    }
    return irregular.get(measure, f"{str(measure).title()} similarity")


def group_noun(result: Result) -> str:
    return "theme" if isinstance(result, Themes) else "cluster"


def summary(result: Clustering) -> str:
    return f"{counted(len(result.terms), 'term')} in {counted(len(result.clusters), group_noun(result))}"


def left_out(sizes: Sequence[int], how: str, noun: str = "term", group: str = "cluster") -> str:
    """Says which clusters a figure does not name, given their sizes."""
    if not sizes:
        return ""
    return f"{how}: {counted(len(sizes), f'other {group}')} with {counted(sum(sizes), noun)}."


def not_shown(count: int, noun: str, rest: str = "") -> str:
    return f"Not shown: {counted(count, noun)}{rest}." if count > 0 else ""
