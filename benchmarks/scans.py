"""Simulated and replayed scans, of the usual size and of ten times it: python benchmarks/scans.py"""

import tempfile
from pathlib import Path

import trimesh
from rclpy.serialization import deserialize_message, serialize_message
from timing import command, show

from mias_ros import api
from mias_ros.nodes import topics
from mias_ros.nodes.bags import BagWriter, read_bag
from mias_ros.scan.protocols import PROTOCOLS

RECORDED = Path(__file__).parents[1].resolve() / "tests" / "nodes" / "format_1"


def repeated_bag(folder: Path, scans: int) -> Path:
    names = {f"/{topic.name}": topic for topic in (topics.SCAN_LOG, *topics.READINGS.values())}
    bag = BagWriter(folder, names)
    for scan in range(scans):
        for name, data in read_bag(RECORDED, names.__contains__):
            if names[name] is topics.SCAN_LOG:
                log = deserialize_message(data, topics.SCAN_LOG.type)
                log.scan_id = f"scan-{scan}"
                data = serialize_message(log)
            bag.write(name, data, scan)
    bag.close()
    return folder


def main(folder: Path) -> None:
    show("mias --help", command("--help", runs=9))
    for protocol in PROTOCOLS:
        show(
            f"mias simulate, {protocol}",
            command("simulate", "--subject=random", "--seed=2027", "--protocol", protocol),
        )
    body = api.fit("male", height=1.83, weight=96)
    mesh = trimesh.Trimesh(body.vertices, body.faces, process=False)
    mesh.export(path := folder / "body.ply")
    show("mias measure", command("measure", path))
    for subject in (mesh, mesh.subdivide().subdivide()):
        subject.export(path)
        show(
            f"mias simulate, a mesh of {len(subject.faces):,} faces",
            command("simulate", "--subject", path, runs=1),
        )
    for scans in (1, 10, 30):
        show(
            f"mias replay, {scans} scans", command("replay", repeated_bag(folder / str(scans), scans), runs=1)
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
