"""Decides whether a scan may go on: is the link up, and does every sensor reach fusion?"""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from std_msgs.msg import Bool

import mias_ros.msg as msg
from mias_ros.action import Scan
from mias_ros.nodes import topics
from mias_ros.nodes.base import BoothNode
from mias_ros.nodes.client import ScanError
from mias_ros.nodes.messages import to_seconds


class Watchdog:
    def __init__(self, node: BoothNode) -> None:
        limits = (0.2, 120.0)
        self._startup_s = node.setting(
            "startup_timeout", 20.0, "Seconds for each node's first sign of life.", limits
        )
        self._sensor_s = node.setting("sensor_timeout", 3.0, "Seconds that a sensor may be silent.", limits)
        self._link_s = node.setting("link_timeout", 2.0, "Seconds that fusion may be silent.", limits)
        self._prefix = node.get_namespace().rstrip("/") + "/"
        self._faults: dict[str, str] = {}
        self._stopped = False
        self.begin("")
        node.listen(topics.INTAKE, self._on_intake)
        node.listen(topics.STOPPED, self._on_stopped)
        node.listen(topics.DIAGNOSTICS, self._on_diagnostics)

    def begin(self, scan_id: str) -> None:
        self._scan_id = scan_id
        self._began = self._beat_at = time.monotonic()
        self._linked = False
        self._cautions: dict[str, str] = {}
        self._newest: dict[str, float] = {}
        self._advanced_at: dict[str, float] = {}

    def resume(self) -> None:
        """After fusion has been too busy for its heartbeat."""
        self._beat_at = time.monotonic()
        self._advanced_at = dict.fromkeys(self._advanced_at, self._beat_at)

    def has_readings(self, since: float, sensors: tuple[str, ...] = tuple(topics.READINGS)) -> bool:
        return all(self._newest.get(sensor, -1.0) >= since for sensor in sensors)

    def check_stop(self) -> None:
        if self._stopped:
            raise ScanError(
                Scan.Result.STOPPED, "The booth was stopped. Make it safe, then call rail/release."
            )

    def check(self) -> None:
        now = time.monotonic()
        if now - self._beat_at > (self._link_s if self._linked else self._startup_s):
            raise ScanError(
                Scan.Result.LINK_LOST,
                "The fusion node does not answer. Check that it runs, and the network to it.",
            )
        for sensor in topics.READINGS:
            if sensor in self._advanced_at:
                # Measured to the last heartbeat, so that a cut link is not blamed on a sensor.
                lost = self._beat_at - self._advanced_at[sensor] > self._sensor_s
            else:
                # The rail has no position until it has homed, and its action reports its faults.
                allowed_s = self._sensor_s if sensor in self._faults else self._startup_s
                lost = sensor != topics.RAIL and now - self._began > allowed_s
            if lost:
                silent = f"{sensor} sends no readings. Run `mias doctor`. {self._cautions.get(sensor, '')}"
                faults = {sensor: silent.strip(), **self._faults}
                raise ScanError(Scan.Result.SENSOR_LOST, "\n".join(faults.values()))

    def _on_intake(self, intake: msg.Intake) -> None:
        if intake.scan_id != self._scan_id:
            return
        self._beat_at, self._linked = time.monotonic(), True
        for sensor, stamp in zip(intake.sensors, map(to_seconds, intake.newest), strict=True):
            if stamp != self._newest.get(sensor):
                self._newest[sensor], self._advanced_at[sensor] = stamp, self._beat_at

    def _on_stopped(self, stopped: Bool) -> None:
        self._stopped = stopped.data

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        for status in report.status:
            # Another booth's names keep their slash, and so match no sensor.
            sensor = status.name.removeprefix(self._prefix)
            if sensor not in topics.READINGS or sensor == status.name:
                continue
            # A rail that has restarted warns only briefly, and says no more of its position.
            if status.level == DiagnosticStatus.WARN:
                self._cautions[sensor] = status.message
            if status.level != DiagnosticStatus.ERROR:
                self._faults.pop(sensor, None)
            else:
                self._faults[sensor] = status.message
