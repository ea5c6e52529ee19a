"""The cost of the report, the exports and size advice: python benchmarks/report.py"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import cold_and_warm, command, show

from mias_ros import api
from mias_ros.results.exports import EXPORTS
from mias_ros.results.folder import write_result
from mias_ros.results.report import report_html

CHART = "size,chest_cm,waist_cm,hip_cm\n" + "".join(
    f"{n},{80 + 6 * n},{62 + 7 * n},{88 + 5 * n}\n" for n in range(9)
)


def main(folder: Path) -> None:
    result = api.fit("male", height=1.95, weight=140)
    show("The report", cold_and_warm(partial(report_html, result)))
    show(
        "Every export in turn", cold_and_warm(lambda: [each.content(result, "") for each in EXPORTS.values()])
    )
    saved, chart, people = (
        write_result(result, folder / "result"),
        folder / "chart.csv",
        folder / "people.csv",
    )
    chart.write_text(CHART)
    show("mias export", command("export", saved, "--to=valentina", "--out=sizes.vit"))
    show("mias advise, one result", command("advise", saved, "--chart", chart))
    rng = np.random.default_rng(8)
    for count in (1000, 10_000):
        heights = rng.uniform(1.55, 1.9, count)
        rows = np.c_[heights, rng.uniform(19, 35, count) * heights**2]
        np.savetxt(people, rows, "%.2f", ",", header="height_m,weight_kg", comments="")
        show(
            f"mias advise, {count:,} people",
            command("advise", people, "--chart", chart, "--sex=male", runs=1),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
