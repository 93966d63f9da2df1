"""A user's table, whatever it was read from."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from ctn.util.errors import InputError, UnknownNameError, unknown
from ctn.util.progress import log

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none", ".", "-")

Row = tuple[int, list[Any]]
"""A line's number, and its cells."""


class Grid(NamedTuple):
    """One sheet, or one way of splitting a text into cells, as far as that went before its `failure`."""

    rows: list[Row]
    sheet: str | None = None
    failure: InputError | None = None


def as_text(cell: Any) -> str:
    """Return a cell as a spreadsheet shows it: 7.0 is "7", and None and NaN are empty."""
    if isinstance(cell, str):
        return cell
    if pd.isna(cell) is True:
        return ""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def column_key(name: Any) -> str:
    """Return what the spellings of a column's name share."""
    return re.sub(r"[\s_-]+", "_", as_text(name).strip().casefold())


@dataclass(frozen=True)
class Table:
    """A user's table. `cells` holds each cell as it was, and is indexed by line number."""

    name: str
    cells: pd.DataFrame

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The cells as text."""
        return self.cells.astype(object).map(as_text)

    def heading(self, wanted: str) -> str:
        """Return the column that `wanted` names, in any letter case."""
        columns = list(self.cells.columns)
        found = [c for c in columns if c == wanted] or [c for c in columns if column_key(c) == column_key(wanted)]
        if len(found) > 1:
            raise InputError(f"{self.name}: {len(found)} columns are called {wanted!r}. Rename all but one.")
        if not found:
            raise UnknownNameError(f"{self.name}: {unknown('column', str(wanted), map(str, columns))}")
        return found[0]

    def text(self, column: str) -> "pd.Series[str]":
        """Return a column's cells without the space around them."""
        return self.cells[self.heading(column)].astype(object).map(as_text).str.strip()

    def has_value(self, column: str) -> "pd.Series[bool]":
        """Mark the cells of a column of numbers that are not empty, or NA or the like."""
        return ~self.text(column).str.casefold().isin(_NO_VALUE)

    def numbers(self, column: str) -> "pd.Series[float]":
        """Return a column's numbers, whether written with a decimal point or a decimal comma."""
        cells = self.text(column).str.replace("\N{MINUS SIGN}", "-")
        for line, cell in cells.items():
            if not NUMBER.fullmatch(cell):
                problem = f"is {cell!r}, not a number" if cell else "is empty"
                raise InputError(f"{self.name}:{line}: {column} {problem}. Give a number, or remove the row.")
        commas = cells[cells.str.contains(",")]
        if len(commas) and commas.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all():
            raise InputError(
                f"{self.name}:{commas.index[0]}: the comma in {commas.iloc[0]!r} could mark thousands or decimals. "
                f"Write {column} with decimal points and no other marks."
            )
        return cells.str.replace(",", ".").astype(float)

    def where(self, chosen: "pd.Series[bool]") -> "Table":
        """Return the table of some rows."""
        return Table(self.name, self.cells[chosen])


def unused(wanted: str, taken: Collection[str]) -> str:
    """Return a name, with an ending such as ``_2`` if it is taken."""
    name, copy = wanted, 1
    while name in taken:
        name = f"{wanted}_{(copy := copy + 1)}"
    return name


def with_columns(frame: pd.DataFrame, added: Iterable[tuple[str, Any]]) -> pd.DataFrame:
    """Return a frame with more columns, never in place of the user's own: many tables have a `frequency`."""
    frame = frame.copy()
    for wanted, values in added:
        if (name := unused(wanted, frame.columns)) != wanted:
            log.warning("The table has a column %r already, so ctn's is called %r.", wanted, name)
        frame[name] = values
    return frame
