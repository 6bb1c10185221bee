"""An annotation of the samples, as the tests that can be made of it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betainc

from termfold.kernels.association import Design
from termfold.kernels.compiled import Floats
from termfold.model.compression import Trait
from termfold.model.sample_groups import Value, group_levels

_FEWEST_SAMPLES = 3
_LEAST_UNEXPLAINED = 1e-16  # so that a perfect fit has a finite F


@dataclass(frozen=True)
class Annotation:
    name: str
    levels: list[str | float]
    line: Design | None  # if it is numbers
    groups: Design | None  # if it has `levels`

    @classmethod
    def of(cls, name: str, values: Sequence[Value]) -> "Annotation":
        present = np.array([value is not None for value in values])
        if present.sum() < _FEWEST_SAMPLES or len(set(values) - {None}) < 2:
            return cls(name, [], None, None)
        line = groups = None
        if not any(isinstance(value, str) for value in values):
            numbers = np.array([value or 0 for value in values], np.float64)
            numbers /= 2 ** np.floor(np.log2(abs(numbers).max()))  # or squares may overflow
            line = Design(present.astype(np.intp) - 1, (numbers - numbers[present].mean()) * present)
        if levels := group_levels(values):
            number: dict[Value, int] = {level: at for at, level in enumerate(levels)}
            groups = Design(np.array([number.get(value, -1) for value in values]), np.ones(len(values)))
        return cls(name, levels, line, groups)

    @property
    def designs(self) -> list[Design]:
        """A line through two groups is the same test as theirs."""
        return [each for each in (self.line, self.groups) if each][: 1 if len(self.levels) == 2 else 2]

    @property
    def lowest_p(self) -> float:
        """The share of the samples' orders that its tests cannot tell from the true one."""
        design = self.designs[0]
        sizes = Counter(zip(design.groups.tolist(), design.weights.tolist(), strict=True))
        alike = [*sizes.values()]
        if design is self.groups or len(self.levels) == 2:  # groups of one size can also change places
            alike += Counter(size for (group, _), size in sizes.items() if group >= 0).values()
        return math.exp(sum(math.lgamma(size + 1) for size in alike) - math.lgamma(len(design.groups) + 1))

    def trait(self, eigengene: Floats, explained: Floats, p_values: Floats) -> Trait:
        """From the R² and the corrected p-value of each of `designs`."""
        facts: dict[str, Any] = {}
        if self.line:
            facts["correlation"] = math.copysign(math.sqrt(explained[0]), eigengene @ self.line.weights)
        if self.groups:
            groups = self.groups.groups + 1
            means = np.bincount(groups, eigengene)[1:] / np.bincount(groups)[1:]
            facts["highest"] = self.levels[means.argmax()]
        traits = [Trait(annotation=self.name)]
        for design, share, p_value in zip(self.designs, explained.tolist(), p_values.tolist(), strict=True):
            is_line, rest = design is self.line, max(1 - share, _LEAST_UNEXPLAINED)
            between = 1 if is_line else len(self.levels) - 1
            within = int(np.count_nonzero(design.groups >= 0)) - between - 1
            trait = Trait(
                annotation=self.name,
                p_value=p_value,
                test="pearson" if is_line else "anova",
                statistic=facts["correlation"] if is_line else share / between / (rest / within),
                raw_p_value=float(betainc(within / 2, between / 2, rest)),
                explained=share,
                **facts,
            )
            traits.append(trait)
        return min(traits[1:] or traits, key=lambda each: (each.p_value, each.raw_p_value))
