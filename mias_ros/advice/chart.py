"""Reads a maker's size chart, with the sizes down the side or across the top."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from mias_ros.errors import MiasError
from mias_ros.evidence import Sex, sex_named
from mias_ros.results.text import one_line
from mias_ros.tables.columns import SEX_HEADINGS, SizeColumn, size_columns, words_of
from mias_ros.tables.people import BLANKS
from mias_ros.tables.sheets import read_sheet
from mias_ros.units import FRACTIONS, factor, parse, shown

MOST_ROWS = 1000

Span = tuple[float, float]

_RANGE = re.compile(r"\s*(?:[-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}~]|\bto\b)\s*", re.IGNORECASE)
_END_WORDS = ("min", "max", "minimum", "maximum", "from", "to")


@dataclass(frozen=True)
class ChartSize:
    label: str
    sex: Sex | None
    spans: dict[str, Span]
    """The bodies that it is made for, by the names of `mias_ros.sizes`."""

    @property
    def title(self) -> str:
        return f"{self.label} ({self.sex})" if self.sex else self.label


@dataclass(frozen=True)
class Chart:
    sizes: list[ChartSize]
    ignored: list[str]
    """The headings that name nothing that we know."""


def read_chart(path: Path, length_unit: str | None = None) -> Chart:
    """`length_unit` is for a chart that does not state its own."""
    headings, *rows = _upright(path)
    columns = _columns(headings)
    words = [words_of(heading) for heading in headings]
    sex_at = next((at for at, each in enumerate(words) if each and each[0] in SEX_HEADINGS), None)
    others = [at for at in range(len(headings)) if at not in columns and at != sex_at]
    if not columns or not others:
        raise MiasError(f"{path} is no size chart; give it headings like Size, Chest (cm), Waist (cm)")
    label_at = next((at for at in others if "size" in words[at]), others[0])
    # As in a corner cell that reads "Size (cm)".
    stated = (factor(word, "m") for word in reversed([length_unit or "", *words[label_at]]))
    scale = next(filter(None, stated), None)

    sizes = []
    for cells in rows:
        label = cells[label_at]
        try:
            if spans := _spans(cells, columns, scale):
                sizes.append(ChartSize(label, None if sex_at is None else sex_named(cells[sex_at]), spans))
        except MiasError as error:
            raise MiasError(f"{path}, size {label!r}: {error}") from error
    _check(path, sizes)
    ignored = [headings[at] for at in others if at != label_at and headings[at]]
    return Chart([_widened(size, sizes) for size in sizes], ignored)


def _upright(path: Path) -> list[list[str]]:
    """The headings, and then a row for each size."""
    rows: list[list[str]] = []
    for number, cells in read_sheet(path, _heading_score)():
        if number > MOST_ROWS and any(cells):
            raise MiasError(
                f"{path} has over {MOST_ROWS} rows; is it the table of people, and not the chart?"
            )
        if any(tidy := [one_line(cell) for cell in cells]) and tidy not in rows[:1]:
            if rows and any(tidy[len(rows[0]) :]):
                raise MiasError(
                    f"{path}, row {number}: more cells than headings; is a decimal comma unquoted?"
                )
            rows.append(tidy)
    columns = [list(column) for column in zip_longest(*rows, fillvalue="") if any(column)]
    return [list(row) for row in zip(*columns, strict=True)] if _columns(rows[0]) else columns


def _heading_score(cells: list[str]) -> int:
    """Best is a row of measurements' names. Failing that, the widest one holds the sizes' labels."""
    if any(";" in cell or "\t" in cell for cell in cells):
        return 0
    if not (columns := _columns(cells)):
        return max((at for at, cell in enumerate(cells) if cell.strip()), default=0)
    numbers = any(re.match(r"\s*\d", cell) for cell in cells)
    return 0 if numbers or len(cells) == 1 else MOST_ROWS * len(columns)


def _columns(headings: list[str]) -> dict[int, SizeColumn]:
    """A measurement may have two, such as chest_min_cm and chest_max_cm."""
    bare = [" ".join(word for word in words_of(heading) if word not in _END_WORDS) for heading in headings]
    return size_columns(bare) | size_columns(headings)


def _spans(cells: list[str], columns: dict[int, SizeColumn], length_scale: float | None) -> dict[str, Span]:
    spans: dict[str, Span] = {}
    for at, column in columns.items():
        if cells[at].lower() not in BLANKS:
            scale = column.factor or (length_scale if column.size.unit == "m" else None)
            ends = [*_ends(cells[at], column, scale), *spans.get(column.size.name, ())]
            spans[column.size.name] = min(ends), max(ends)
    return spans


def _ends(cell: str, column: SizeColumn, scale: float | None) -> list[float]:
    size, texts = column.size, _RANGE.split(cell.translate(FRACTIONS))
    if len(texts) > 2 or not all(texts):
        raise MiasError(f"{size.name} {cell!r} is neither a number nor a range such as 88-92")
    # In "88-92 cm" the unit is that of both.
    scale = factor(re.split(r"\d", cell)[-1], size.unit) or scale
    if scale is None and re.fullmatch(r"[\d\s.,/]+", texts[-1]):
        raise MiasError(f"{size.name} {cell!r} has no unit; put it in the heading, or add --chart-unit")
    ends = [parse(text, size, scale) for text in texts]
    if ends != sorted(ends):
        raise MiasError(f"{size.name} {cell!r} runs backwards; write the lesser end first")
    if not all(size.low <= end <= size.high for end in ends):
        raise MiasError(
            f"{size.name} {cell!r} is outside the range of adults, {shown(size.low, size.unit)} to "
            f"{shown(size.high, size.unit)}; check the unit, and that the chart is of bodies, "
            "not of garments laid flat"
        )
    return ends


def _check(path: Path, sizes: list[ChartSize]) -> None:
    if len(sizes) < 2:
        raise MiasError(f"{path} lists fewer than two sizes; give each size a row or a column")
    titles = [size.title for size in sizes]
    for size in sizes:
        if not size.label:
            raise MiasError(f"{path} has a size with no label; name each, as in S, M, L")
        if titles.count(size.title) > 1:
            raise MiasError(f"{path} lists the size {size.label!r} twice; give each size a label of its own")
        # A size with no chest would suit any chest.
        if gaps := {name for other in sizes if other.sex == size.sex for name in other.spans} - {*size.spans}:
            raise MiasError(
                f"{path} gives size {size.label!r} no {min(gaps)}; fill it in, or leave it out of all"
            )


def _widened(size: ChartSize, sizes: list[ChartSize]) -> ChartSize:
    """A single number stands for the bodies halfway to the next size on either side."""
    spans = dict(size.spans)
    for name, (low, high) in size.spans.items():
        ends = [end for other in sizes if other.sex == size.sex for end in other.spans.get(name, ())]
        below = min((low - end for end in ends if end < low), default=0.0)
        above = min((end - high for end in ends if end > high), default=0.0)
        if low == high:
            spans[name] = low - (below or above) / 2, high + (above or below) / 2
    return ChartSize(size.label, size.sex, spans)
