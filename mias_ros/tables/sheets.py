"""The cells of a CSV, TSV or xlsx file, from its heading row on."""

import csv
import fnmatch
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from mias_ros.errors import MiasError

MOST_BYTES = 100_000_000
MOST_ROWS = 200_000
HEADING_WITHIN_ROWS = 30
DELIMITERS = ",;\t|"
_FILLED_ROW_END = re.compile(rb"</(?:v|is)></c>(?:<c [^>]*/>)*</row>")

Rows = Iterator[list[str]]


def read_sheet(
    path: Path, score: Callable[[list[str]], int]
) -> Callable[[], Iterator[tuple[int, list[str]]]]:
    """Gives the numbered rows afresh at each call. The heading is the early row that `score` likes best."""
    if path.stat().st_size > MOST_BYTES:
        raise MiasError(f"{path} is over {MOST_BYTES // 10**6} MB; split the table")
    readings = _workbook_sheets(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _text_dialects(path)
    candidates = [
        (score(cells), -start, -order)
        for order, rows in enumerate(readings)
        for start, cells in enumerate(islice(rows(), HEADING_WITHIN_ROWS))
    ]
    best, start, order = max(candidates, default=(0, 0, 0))
    if not best:
        raise MiasError(
            f"{path} has no heading that names a size; head the columns like height_cm or Weight (kg)"
        )
    return lambda: islice(enumerate(readings[-order](), 1), -start, None)


def _text_dialects(path: Path) -> list[Callable[[], Rows]]:
    from charset_normalizer import from_path

    text = from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None:
        raise MiasError(f"{path} is not a text table; save it as CSV (UTF-8) or xlsx")
    content = str(text).encode()

    def split_by(delimiter: str) -> Callable[[], Rows]:
        def rows() -> Rows:
            lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", newline="")
            try:
                yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            except csv.Error as error:
                raise MiasError(
                    f"{path} is not a well-formed table ({error}); look for an unclosed quote"
                ) from error

        return rows

    return [split_by(delimiter) for delimiter in DELIMITERS]


def _workbook_sheets(path: Path) -> list[Callable[[], Rows]]:
    from openpyxl import load_workbook

    try:
        if _longest_sheet(path) > MOST_ROWS + HEADING_WITHIN_ROWS:
            raise MiasError(f"{path} has over {MOST_ROWS:,} rows in a sheet; split the table")
        workbook = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (BadZipFile, KeyError, ValueError) as error:
        raise MiasError(f"{path} is not an xlsx workbook ({error}); save it again") from error

    def rows_of(name: str) -> Callable[[], Rows]:
        return lambda: (["" if cell is None else str(cell) for cell in row] for row in workbook[name].values)

    return [rows_of(sheet.title) for sheet in workbook.worksheets]


def _longest_sheet(path: Path) -> int:
    """Its filled rows, about: openpyxl takes twenty times as long to count them."""
    counts = [0]
    with ZipFile(path) as archive:
        for name in fnmatch.filter(archive.namelist(), "*.xml"):
            with archive.open(name) as part:
                counts.append(0)
                while counts[-1] <= 2 * MOST_ROWS and (chunk := part.read(1 << 22)):
                    counts[-1] += len(_FILLED_ROW_END.findall(chunk))
    return max(counts)
