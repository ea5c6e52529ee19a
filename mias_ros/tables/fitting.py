"""Fits everyone in a table, on all cores, writing as it goes."""

import csv
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice, repeat
from multiprocessing import parent_process
from pathlib import Path
from threading import Thread

from mias_ros.api import reconstruct
from mias_ros.errors import MiasError
from mias_ros.results.folder import TABLE_FILE, staged
from mias_ros.results.meshes import mesh_bytes
from mias_ros.results.table import HEADINGS, cell, row
from mias_ros.results.text import as_cell, file_stem
from mias_ros.sizes import SIZES
from mias_ros.tables.people import PeopleTable, Person
from mias_ros.units import TABLE_UNITS

INTERVALS_FILE = "intervals.csv"
ROWS_PER_TASK = 16
ROWS_IN_FLIGHT = 1024
MOST_WORKERS = 8


@dataclass(frozen=True)
class Outcome:
    id: str
    error: str
    sizes: list[str]
    """The row of the table of sizes, and likewise of intervals."""
    intervals: list[str]


def fit_table(table: PeopleTable, folder: Path, meshes: bool, on_row: Callable[[Outcome], None]) -> None:
    units = {name: TABLE_UNITS[size.unit] for name, size in SIZES.items()}
    with (
        staged(folder) as stage,
        (stage / TABLE_FILE).open("w", encoding="utf-8", newline="") as sizes_file,
        (stage / INTERVALS_FILE).open("w", encoding="utf-8", newline="") as intervals_file,
    ):
        sizes, intervals = csv.writer(sizes_file), csv.writer(intervals_file)
        sizes.writerow(HEADINGS)
        intervals.writerow(
            ["id", *(f"{name}_{end}_{unit}" for name, unit in units.items() for end in ("low", "high"))]
        )
        paths = _mesh_paths(table, stage) if meshes else repeat(None)
        for outcome in _outcomes(zip(table, paths, strict=False), table.count):
            sizes.writerow(outcome.sizes)
            intervals.writerow(outcome.intervals)
            on_row(outcome)


def _outcomes(jobs: Iterator[tuple[Person, Path | None]], count: int) -> Iterator[Outcome]:
    workers = min(os.cpu_count() or 1, MOST_WORKERS, count // (2 * ROWS_PER_TASK))
    if workers < 2:
        yield from map(_fit_one, jobs)
        return
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent)
    try:
        while batch := list(islice(jobs, ROWS_IN_FLIGHT)):
            yield from pool.map(_fit_one, batch, chunksize=ROWS_PER_TASK)
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it however that ends."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=watch, daemon=True).start()


def _fit_one(job: tuple[Person, Path | None]) -> Outcome:
    person, mesh_path = job
    name = as_cell(person.id)
    try:
        if person.evidence is None:
            raise MiasError(person.error)
        result = reconstruct(person.evidence)
    except MiasError as error:
        return Outcome(
            person.id,
            str(error),
            [name, *[""] * (len(SIZES) + 2), str(error)],
            [name, *[""] * 2 * len(SIZES)],
        )
    if mesh_path:
        mesh_path.write_bytes(mesh_bytes(result.vertices, result.faces, "glb"))
    bounds = [cell(size, bound) for size, reading in result.readings.items() for bound in reading.interval]
    return Outcome(person.id, "", row(person.id, result), [name, *bounds])


def _mesh_paths(people: Iterable[Person], folder: Path) -> Iterator[Path]:
    """`<id>.glb`, with what a file name cannot hold replaced, and the row's number added to a repeated id."""
    taken = set()
    for person in people:
        stem = file_stem(person.id)
        while stem.casefold() in taken:
            stem += f"_row{person.row}"
        taken.add(stem.casefold())
        yield folder / f"{stem}.glb"
