"""What the readers found in a request's files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from termfold.errors import a_few
from termfold.formats.tables.cells import is_date
from termfold.formats.tables.grid import Grid
from termfold.model.common import Notice, TableReading, Unplaced
from termfold.model.outcome import SentRows


@dataclass
class Contents:
    fields: dict[str, Any] = field(default_factory=dict)  # of the request
    unplaced: list[Unplaced] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    tables: list[TableReading] = field(default_factory=list)
    sent: SentRows | None = None
    table_of_list: dict[str | None, str] = field(default_factory=dict)  # when there are several of terms

    def warn(self, code: str, detail: str) -> None:
        self.warnings.append(Notice(code, detail))

    def chosen_sheets(self, grids: Sequence[Grid], chosen: list[Grid]) -> list[Grid]:
        """Says which of a workbook's sheets are read."""
        names = [grid.sheet for grid in chosen]
        detail = f"Read from '{grids[0].file}': {a_few(names, 20)}"
        detail += ", each as a list." if len(chosen) > 1 else "."
        if others := [grid.sheet for grid in grids if grid.sheet not in names]:
            detail += f" Left out: {a_few(others, 20)}."
        self.warn("sheet_chosen", f"{detail} Name another sheet with `sheet`.")
        return chosen

    def report_dates(self, genes: Iterable[str], file: str) -> None:
        if dates := sorted(filter(is_date, set(genes))):
            detail = (
                f"{len(dates):,} genes in '{file}' look like dates that a spreadsheet made of names such as "
                f"SEPT2 or MARCH1: {a_few(dates)}. Export the file again, with the genes as text."
            )
            self.warn("genes_are_dates", detail)
