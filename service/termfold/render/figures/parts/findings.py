"""What one list says of one term, and the colour that this gets."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from termfold.model.common import SIGNIFICANT_P, UNFILTERED_P, Result
from termfold.render.figures.parts.guides import Key, RampKey, SwatchKey
from termfold.render.figures.parts.palette import FALL, GREY, RISE, RULE, SIGNIFICANCE, Ramp
from termfold.render.wording import ARROWS, MINUS_LOG_P, number, p_text, strength

NO_LIST = ""  # stands for the one list of a result that names none


class Finding(NamedTuple):
    strength: float = math.nan  # −log10 p: infinite for a p of 0
    bound: float = math.nan  # for a p of 0, the greatest finite strength in its list
    direction: str | None = None
    nes: float | None = None
    enrichment: float | None = None
    hits: int | None = None
    list_size: int | None = None
    term_size: int | None = None
    terms: int = 1  # that it stands for

    @property
    def is_tested(self) -> bool:
        return not math.isnan(self.strength)

    @property
    def merit(self) -> float:
        """Higher is better. Without a p-value, the number of terms decides."""
        return self.strength if self.is_tested else -1 / max(self.terms, 1)

    @property
    def falls(self) -> bool:
        return self.direction in ("down", "depleted")

    @property
    def p_text(self) -> str:
        return p_text(self.strength, self.bound)


def ceiling(strengths: Iterable[float]) -> float:
    """Where a scale of them ends, so that a few extreme ones do not wash out the rest."""
    finite = [value for value in strengths if math.isfinite(value)] or [0]
    return math.ceil(max(2, min(max(finite), 2 * float(np.quantile(finite, 0.75, method="lower")))))


class Shading:
    """Colours by p-value: red for up and blue for down. What was kept but is not significant has none."""

    def __init__(self, findings: Iterable[Finding], result: Result) -> None:
        self._findings = list(findings)
        options = result.provenance.options
        cut = options.get("max_p") or options.get("alpha") or 1
        self._cut = cut if cut <= UNFILTERED_P else SIGNIFICANT_P
        high = ceiling(each.strength for each in self._findings if not self.is_faint(each))
        self._ramps = {
            way: Ramp({"▲": RISE, "▼": FALL}.get(ARROWS.get(way or "", ""), SIGNIFICANCE), 0, high)
            for way in (*ARROWS, None)
        }

    def is_faint(self, finding: Finding) -> bool:
        return finding.strength < strength(self._cut) - 1e-9

    def colour(self, finding: Finding) -> str:
        if self.is_faint(finding):
            return RULE
        return self._ramps[finding.direction].colour(finding.strength) if finding.is_tested else GREY

    def keys(self, absent: str = "") -> list[Key]:
        """`absent` is what the figure means by pale grey, besides what is not significant."""
        keys: list[Key] = []
        for way, ramp in self._ramps.items():
            values = [
                each.strength
                for each in self._findings
                if each.direction == way and each.is_tested and not self.is_faint(each)
            ]
            if values:
                title = f"{MINUS_LOG_P}, {way}" if way else MINUS_LOG_P
                keys.append(RampKey(title, ramp, above=max(values) > ramp.high))
        faint = f"p > {number(self._cut)}" if any(map(self.is_faint, self._findings)) else ""
        untested = "" if all(each.is_tested for each in self._findings) else "no p-value"
        swatches = [(name, colour) for name, colour in [(absent or faint, RULE), (untested, GREY)] if name]
        return [*keys, SwatchKey("", swatches)] if swatches else keys
