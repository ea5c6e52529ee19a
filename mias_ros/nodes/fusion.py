"""Gathers a scan's readings, reviews each take, and publishes the sizes that they give."""

import time
from functools import partial

from rclpy.subscription import Subscription

import mias_ros.msg as msg
import mias_ros.srv as srv
from mias_ros.evidence import SEXES
from mias_ros.fusion import fuse, review
from mias_ros.fusion.surface import surface
from mias_ros.nodes import topics
from mias_ros.nodes.clouds import Clouds
from mias_ros.nodes.gathering import Gathering, Reading
from mias_ros.nodes.messages import evidence_message, or_nan
from mias_ros.nodes.stage import Stage

HEARTBEAT_S = 0.1


class Fusion(Stage):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._results_dir = self.results_dir()
        self._patience_s = self.setting(
            "silence_timeout", 30.0, "Seconds with no reading at all before a scan is given up.", (1.0, 600.0)
        )
        self._vision_s = self.setting(
            "vision_timeout", 15.0, "Seconds that a complete scan waits for the camera's sizes.", (0.0, 600.0)
        )
        self._scan: Gathering | None = None
        self._vision_deadline = 0.0
        self._heard = self.get_clock().now()
        # Only during a scan: sensors that nobody listens to stay idle.
        self._listening: list[Subscription] = []
        self._heartbeat = self.every(HEARTBEAT_S, self._beat)
        self._heartbeat.cancel()
        self._intake = self.offer(topics.INTAKE)
        self._evidence = self.offer(topics.EVIDENCE)
        self._clouds = Clouds(self)
        self.create_service(srv.Review, topics.REVIEW, self._review)
        self.listen(topics.SCAN_LOG, self._on_log)
        self.listen(topics.SIGHTING, self._on_sighting)

    def _on_log(self, log: msg.ScanLog) -> None:
        if self._scan and self._scan.log.scan_id == log.scan_id:
            self._scan.log = log
            if log.state == log.FAILED:
                self._give_up(self._scan)
            elif log.state == log.CANCELED:
                self._stop_listening()
            else:
                self._vision_deadline = time.monotonic() + self._vision_s
                self._fuse_if_whole(self._scan)
        elif log.state == log.RUNNING:
            self._stop_listening()
            self._scan = scan = Gathering(log)
            self._listening = [
                self.listen(topic, partial(self._on_reading, scan, sensor))
                for sensor, topic in topics.READINGS.items()
            ]
            self._heard = self.get_clock().now()
            self._heartbeat.reset()
            self._clouds.clear()
            self.rehearse(lambda: [surface(sex) for sex in SEXES if log.sex in (sex, "")])

    def _on_reading(self, scan: Gathering, sensor: str, reading: Reading) -> None:
        if scan is self._scan:
            scan.add(sensor, reading)
            self._heard = self.get_clock().now()
            self._fuse_if_whole(scan)

    def _on_sighting(self, sighting: msg.Sighting) -> None:
        if self._scan:
            self._scan.see(sighting)
            self._fuse_if_whole(self._scan)

    def _beat(self) -> None:
        if not (scan := self._scan):
            return
        newest = {sensor: kept[-1].header.stamp for sensor, kept in scan.readings.items() if kept}
        self._intake.publish(
            msg.Intake(scan_id=scan.log.scan_id, sensors=list(newest), newest=[*newest.values()])
        )
        with self.working_on(scan.log.scan_id):
            self._clouds.update(scan)
        # On ROS time, so that a paused replay is not given up. It is zero until /clock is first heard.
        if scan.is_whole():
            self._fuse_if_whole(scan)
        elif (
            newest
            and self._heard.nanoseconds
            and (self.get_clock().now() - self._heard).nanoseconds > self._patience_s * 1e9
        ):
            self._give_up(scan)

    def _review(self, request: srv.Review.Request, response: srv.Review.Response) -> srv.Review.Response:
        response.height = or_nan(None)
        if self._scan and self._scan.log.scan_id == request.log.scan_id:
            with self.working_on(request.log.scan_id):
                verdict = review(self._scan.record(request.log))
                response.height, response.problem, response.reviewed = (
                    or_nan(verdict.height_m),
                    verdict.problem,
                    True,
                )
        self._heard = self.get_clock().now()
        return response

    def _fuse_if_whole(self, scan: Gathering) -> None:
        if scan.is_whole() and not self._awaits_vision(scan):
            self._stop_listening()
            with self.working_on(scan.log.scan_id):
                self._evidence.publish(evidence_message(fuse(scan.record()), scan.log.scan_id, scan.log.name))

    def _awaits_vision(self, scan: Gathering) -> bool:
        expected = scan.lacks_sighting() and self.count_publishers(topics.SIGHTING.name) > 0
        return expected and time.monotonic() < self._vision_deadline

    def _give_up(self, scan: Gathering) -> None:
        self._stop_listening()
        with self.working_on(scan.log.scan_id):
            folder = self._results_dir.resolve() / f"{scan.log.scan_id}-unfinished"
            scan.save(folder)
            self.fail(scan.log.scan_id, f"The readings of the unfinished scan are in the bag {folder}.")

    def _stop_listening(self) -> None:
        self._scan = None
        self._heartbeat.cancel()
        while self._listening:
            self.destroy_subscription(self._listening.pop())
