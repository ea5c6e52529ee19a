"""Input past a limit is refused in far less memory than reading it would take."""

import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

CAP_BYTES = 400_000_000


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


def long_workbook(path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["height_cm"])
    workbook.save(short := path.with_name("short.xlsx"))
    rows = b"<row><c><v>170</v></c></row>" * 1_000_000
    with zipfile.ZipFile(short) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))


@pytest.mark.parametrize(
    ("name", "write", "command", "words"),
    [
        ("a.csv", lambda path: path.write_text("height_cm\n" + "170\n" * 2_000_000), "fit", "200,000 rows"),
        ("a.csv", lambda path: sparse(path, 2**31), "fit", "100 MB"),
        ("a.xlsx", long_workbook, "fit", "200,000 rows in a sheet"),
        ("a.stl", lambda path: sparse(path, 150_000_084), "measure", "2,000,000 faces"),
        (
            "a.obj",
            lambda path: path.write_text("v 0 0 0" + "\nf 1 1 1" * 9_000_000),
            "measure",
            "2,000,000 faces",
        ),
        ("a.ply", lambda path: path.write_text("ply\nelement face 3000000\n"), "measure", "2,000,000 faces"),
        ("a.glb", lambda path: sparse(path, 2**31), "measure", "200 MB"),
        ("a.png", lambda path: Image.new("1", (13_000, 10_000)).save(path), "photos", "120 megapixels"),
        ("a.mcap", lambda path: sparse(path, 21 * 10**9), "replay", "20 GB"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path, name, write, command, words):
    if command == "replay":
        pytest.importorskip("rclpy", reason="ROS 2 is not installed")
    write(path := tmp_path / name)
    more = [path, "--height=170cm"] if command == "photos" else []
    done = subprocess.run(
        [sys.executable, "-m", "mias_ros", command, path, *more, "--out", tmp_path / "out"],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES)),
    )
    path.unlink()
    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (1, True, False), (
        done.stderr
    )
    assert not (tmp_path / "out").exists()
