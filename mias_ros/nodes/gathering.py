"""One scan's messages, gathered live or from a bag, and the record that they make."""

import json
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import TypeAlias

import numpy as np
from rclpy.serialization import serialize_message
from sensor_msgs.msg import JointState, Range

import mias_ros.msg as msg
from mias_ros.errors import MiasError
from mias_ros.nodes.bags import BagWriter
from mias_ros.nodes.messages import sighting_from, to_seconds
from mias_ros.nodes.topics import RAIL, READINGS, SCALE, SCAN_LOG, SLIDER_JOINT
from mias_ros.scan.booth import RADARS, TOFS, Booth
from mias_ros.scan.calibration_file import from_json
from mias_ros.scan.record import ScanRecord, Segment, Series, Sweeps
from mias_ros.scan.sighting import Sighting

Reading: TypeAlias = msg.RadarSweep | Range | msg.Weight | JointState

MOST_READINGS = 45_000
"""Of each sensor: a quarter of an hour. A recording may go on for days after a scan that never ended."""


class Gathering:
    def __init__(self, log: msg.ScanLog) -> None:
        self.log = log
        """The scan's latest `ScanLog`."""
        self.readings: dict[str, list[Reading]] = {sensor: [] for sensor in READINGS}
        self.sighting: msg.Sighting | None = None

    def add(self, sensor: str, reading: Reading) -> None:
        # Other robots of the same namespace may share `joint_states`.
        if sensor == RAIL and SLIDER_JOINT not in reading.name:
            return
        kept = self.readings[sensor]
        if len(kept) < MOST_READINGS and (not kept or _stamp(reading) > _stamp(kept[-1])):
            kept.append(reading)

    def is_whole(self) -> bool:
        """Whether the scan is complete and every sensor's last reading of it has arrived."""
        if self.log.state != msg.ScanLog.COMPLETE or not self.log.segments:
            return False
        end = to_seconds(self.log.segments[-1].end)
        return all(kept and _stamp(kept[-1]) >= end for kept in self.readings.values())

    def see(self, sighting: msg.Sighting) -> None:
        if sighting.scan_id == self.log.scan_id:
            self.sighting = sighting

    def lacks_sighting(self) -> bool:
        return self.log.camera and self.sighting is None

    def record(self, log: msg.ScanLog | None = None) -> ScanRecord:
        """Of the segments in `log`, by default the latest.

        It holds just the readings that span them, so it is the same whenever the listening began and ended.
        """
        log = log or self.log
        segments = tuple(
            Segment(each.stance, each.take, each.label, to_seconds(each.start), to_seconds(each.end))
            for each in log.segments
        )
        spanned = {sensor: self._spanning(sensor, segments[0].start, segments[-1].end) for sensor in READINGS}
        stable = [reading for reading in spanned[SCALE] if reading.stable]
        heights = [joints.position[joints.name.index(SLIDER_JOINT)] for joints in spanned[RAIL]]
        return ScanRecord(
            protocol=log.protocol,
            sex=log.sex or None,
            simulated=log.simulated,
            booth=Booth(**json.loads(log.booth)),
            calibration=from_json(log.calibration),
            segments=segments,
            radars={name: _sweeps(spanned[name]) for name in RADARS},
            tofs={name: _series(spanned[name], [each.range for each in spanned[name]]) for name in TOFS},
            rail=_series(spanned[RAIL], heights),
            weight=_series(stable, [each.weight for each in stable]),
            shoes_m=log.shoes,
            sighting=self._sighting(),
        )

    def save(self, folder: Path) -> None:
        """As a bag: the log, then the readings in order of time."""
        bag = BagWriter(folder, {f"/{topic.name}": topic for topic in (SCAN_LOG, *READINGS.values())})
        rows = [
            (_stamp(each), READINGS[sensor], each) for sensor, kept in self.readings.items() for each in kept
        ]
        rows.sort(key=lambda row: row[0])
        # A reading that was on its way as the scan began bears an earlier stamp than the log.
        start = min([to_seconds(self.log.start), *(row[0] for row in rows[:1])]) - 0.001
        for stamp, topic, message in [(start, SCAN_LOG, self.log), *rows]:
            bag.write(f"/{topic.name}", serialize_message(message), round(stamp * 1e9))
        bag.close()

    def _sighting(self) -> Sighting | None:
        if self.lacks_sighting():
            return Sighting.missing("the vision node was off, or did not answer in time")
        return self.sighting and sighting_from(self.sighting)

    def _spanning(self, sensor: str, start: float, end: float) -> list[Reading]:
        kept = self.readings[sensor]
        first = bisect_right(kept, start, key=_stamp) - 1
        if first < 0:
            raise MiasError(
                f"The readings of {sensor} begin after the scan did. Start listening before the scan."
            )
        return kept[first : bisect_left(kept, end, key=_stamp) + 1]


def _stamp(reading: Reading) -> float:
    return to_seconds(reading.header.stamp)


def _series(readings: list[Reading], values: list[float]) -> Series:
    return Series(np.array([_stamp(reading) for reading in readings]), np.array(values))


def _sweeps(sweeps: list[Reading]) -> Sweeps:
    counts = np.frombuffer(b"".join(sweep.iq for sweep in sweeps), np.int16).reshape(len(sweeps), -1)
    iq = counts.astype(np.float32).view(np.complex64)
    ranges_m = sweeps[0].start + sweeps[0].step * np.arange(iq.shape[1])
    return Sweeps(np.array([_stamp(sweep) for sweep in sweeps]), ranges_m, iq)
