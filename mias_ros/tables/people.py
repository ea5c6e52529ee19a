"""Reads a table with a row for each person."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from mias_ros.errors import MiasError
from mias_ros.evidence import Evidence, Method, Observation, Sex, sex_named
from mias_ros.tables.columns import ID_HEADINGS, SEX_HEADINGS, size_columns, words_of
from mias_ros.tables.sheets import MOST_ROWS, read_sheet
from mias_ros.units import TABLE_UNITS, factor, parse_observation

BLANKS = ("", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "na", "n/a", "#n/a", "nan", "null", "none", "?")


@dataclass(frozen=True)
class Person:
    id: str
    row: int
    evidence: Evidence | None
    error: str = ""


class PeopleTable:
    """`sex` stands in wherever a row states none."""

    def __init__(self, path: Path, sex: Sex | None = None, method: Method = "statistical") -> None:
        self._sex, self._method = sex, method
        self._rows = read_sheet(path, lambda cells: len(size_columns(cells)))
        self._headings, *below = (cells for _, cells in islice(self._rows(), 2))
        headings, self._heading_rows = self._headings, 1
        if below and _names_units(below[0]):
            headings, self._heading_rows = _with_units(headings, below[0]), 2
        self._sizes = size_columns(headings)
        keys = ["_".join(words_of(heading)) for heading in headings]
        self._id = next((keys.index(key) for key in ID_HEADINGS if key in keys), None)
        self._sex_at = next(
            (index for index, key in enumerate(keys) if key.split("_")[0] in SEX_HEADINGS), None
        )
        used = {*self._sizes, self._id, self._sex_at}
        self.ignored = [
            heading.strip() for index, heading in enumerate(headings) if index not in used and keys[index]
        ]
        self.count = sum(1 for _ in islice(self._filled_rows(), MOST_ROWS + 1))
        if not self.count:
            raise MiasError(f"{path} has headings but no people")
        if self.count > MOST_ROWS:
            raise MiasError(f"{path} has over {MOST_ROWS:,} rows; split the table")

    def __iter__(self) -> Iterator[Person]:
        for row, cells in self._filled_rows():
            name = (cells[self._id] if self._id is not None else "") or f"row {row}"
            try:
                yield Person(name, row, self._evidence(cells))
            except MiasError as error:
                yield Person(name, row, None, str(error))

    def _filled_rows(self) -> Iterator[tuple[int, list[str]]]:
        for row, cells in islice(self._rows(), self._heading_rows, None):
            if any(cell.strip() for cell in cells) and cells != self._headings:
                yield row, [cell.strip() for cell in cells] + [""] * (len(self._headings) - len(cells))

    def _evidence(self, cells: list[str]) -> Evidence:
        if any(cells[len(self._headings) :]):
            raise MiasError("the row has more cells than there are headings; is a decimal comma unquoted?")
        if any(
            cell.count("\n") > 0 and cell.count(",") + cell.count(";") > len(self._headings) for cell in cells
        ):
            raise MiasError("a cell runs on over the following rows; close its quotation mark")
        observations: dict[str, Observation] = {}
        for index, column in self._sizes.items():
            if cells[index].lower() in BLANKS:
                continue
            seen = parse_observation(cells[index], column.size, column.factor)
            first = observations.setdefault(column.size.name, seen)
            if abs(first.value - seen.value) > 0.005 * abs(seen.value):
                raise MiasError(f"two columns give {column.size.name}, and they differ; keep one")
        sex = sex_named(cells[self._sex_at]) if self._sex_at is not None else None
        return Evidence(observations, sex or self._sex, self._method)


def _unit_in(cell: str) -> str:
    return "" if cell.strip().lower() in BLANKS else cell.strip("()[] ")


def _with_units(headings: list[str], cells: list[str]) -> list[str]:
    columns, joined = size_columns(headings), []
    for index, (heading, unit) in enumerate(zip_longest(headings, map(_unit_in, cells), fillvalue="")):
        column = columns.get(index)
        if column and column.factor and unit and factor(unit, column.size.unit) != column.factor:
            raise MiasError(f"the column {heading!r} has the unit {unit} below it; keep the right one")
        joined.append(heading if column and column.factor else f"{heading} {unit}")
    return joined


def _names_units(cells: list[str]) -> bool:
    words = [*filter(None, map(_unit_in, cells))]
    return bool(words) and all(any(factor(word, unit) for unit in TABLE_UNITS) for word in words)
