"""The mannequin's speed, beside libigl's Laplace deformation of the same mesh: python benchmarks/fit.py"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import igl
import numpy as np
from timing import command, show

from mias_ros import api
from mias_ros.ansur import COLUMNS
from mias_ros.tape import measure

REPEATS = 40
PEER_HANDLES = 629
ELEVEN = list(COLUMNS)[:11]


def people(count: int) -> list[tuple[str, dict[str, float]]]:
    """Bodies of every build, with each size disturbed as by a tape."""
    rng = np.random.default_rng(2027)
    found = []
    for index in range(count):
        sex, height = ("female", "male")[index % 2], rng.uniform(1.5, 1.95)
        sizes = api.fit(sex, height=height, weight=rng.uniform(18, 40) * height**2).sizes
        found.append((sex, {name: sizes[name] * rng.normal(1, 0.012) for name in COLUMNS}))
    return found


def warm(group: list[tuple[str, dict[str, float]]]) -> None:
    body = api.fit("female", height=1.65)
    faces = np.array(body.faces, np.int64)
    handles = np.random.default_rng(0).choice(len(body.vertices), PEER_HANDLES, replace=False)

    def fit(names: list[str]) -> Callable[[int], object]:
        return lambda index: api.fit(group[index][0], **{name: group[index][1][name] for name in names})

    jobs: dict[str, Callable[[int], object]] = {
        "libigl harmonic, deformation alone": lambda _: igl.harmonic(
            body.vertices, faces, handles, body.vertices[handles] * 0.01, 2
        ),
        "api.fit, height and weight": fit(ELEVEN[:2]),
        "api.fit, 11 sizes": fit(ELEVEN),
        f"api.fit, {len(COLUMNS)} sizes": fit(list(COLUMNS)),
        "api.edit": lambda _: api.edit(body, waist_girth=body.sizes["waist_girth"] + 0.02),
        "tape.measure, every size": lambda _: measure(body.vertices),
    }
    # Interleaved, so that a busy machine slows all alike.
    seconds: dict[str, list[float]] = {label: [] for label in jobs}
    for index in range(REPEATS):
        for label, job in jobs.items():
            start = time.perf_counter()
            job(index)
            seconds[label].append(time.perf_counter() - start)
    for label, times in seconds.items():
        show(label, f"{median(times) * 1000:7.1f} ms")


def cold(group: list[tuple[str, dict[str, float]]], row_counts: list[int]) -> None:
    show("mias fit, one person", command("fit", "--sex=female", "--height=165cm", "--weight=58kg", runs=7))
    heading = ["sex", *(f"{name}_{'kg' if name == 'weight' else 'm'}" for name in ELEVEN)]
    rows = [",".join([sex, *(f"{sizes[name]:.3f}" for name in ELEVEN)]) for sex, sizes in group]
    for count in row_counts:
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder) / "people.csv"
            table.write_text(
                "\n".join([",".join(heading), *(rows[index % len(rows)] for index in range(count))])
            )
            show(f"mias fit, {count:,} rows of 11 sizes", command("fit", table, runs=1))


if __name__ == "__main__":
    everyone = people(200)
    warm(everyone)
    cold(everyone, [int(count) for count in sys.argv[1:]] or [500, 5000])
