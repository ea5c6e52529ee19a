"""Deforms the fitted body to the sizes seen, writes the result folder, and publishes the result."""

import numpy as np
from geometry_msgs.msg import Point
from visualization_msgs.msg import MarkerArray

import mias_ros.msg as msg
from mias_ros.api import reconstruct
from mias_ros.body.deform import finish
from mias_ros.body.fit import Draft
from mias_ros.evidence import Evidence, Observation, Sex
from mias_ros.nodes import markers, topics
from mias_ros.nodes.base import return_free_memory
from mias_ros.nodes.messages import evidence_from, folder_name, measurements_message
from mias_ros.nodes.stage import Stage
from mias_ros.result import Result
from mias_ros.results.folder import free_folder, write_result
from mias_ros.results.report import report_html
from mias_ros.tape import measure

REHEARSED = {"height": Observation(1.7, source="measured")}


def _load_models(sex: Sex | None) -> None:
    report_html(reconstruct(Evidence(REHEARSED, sex)))
    markers.triangles()


class Deformation(Stage):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._results_dir = self.results_dir()
        self._frame = self.frame("booth")
        self._measurements, self._mesh = self.offer(topics.MEASUREMENTS), self.offer(topics.MESH)
        self._marker, self._tape = self.offer(topics.MARKER), self.offer(topics.TAPE)
        # The next scan may begin before the last one's draft has come.
        self._calibrations: dict[str, str] = {}
        self._showing = False
        self.listen(topics.DRAFT, self._finish)
        self.listen(topics.SCAN_LOG, self._on_log)

    def _finish(self, draft: msg.Draft) -> None:
        scan_id = draft.evidence.scan_id
        with self.working_on(scan_id):
            result = finish(Draft(evidence_from(draft.evidence), draft.sex, np.array(draft.shape)))
            out = self._results_dir.resolve() / folder_name(draft.evidence.name)
            folder = write_result(result, out, calibration=self._calibrations.get(scan_id, ""))
            points = markers.booth_points(result.vertices)
            # First, so that whoever hears of the sizes finds this person's mesh latched, not the one before.
            self._mesh.publish(markers.mesh_message(points))
            self._measurements.publish(measurements_message(result, scan_id, folder))
            self._show(result, points)
            self.get_logger().info(f"The result is in {folder}")
        return_free_memory()

    def _show(self, result: Result, points: list[Point]) -> None:
        taped = measure(result.vertices, markers.TAPED)
        self._marker.publish(markers.body_marker(self._frame, points, result.faces))
        self._tape.publish(markers.tape_markers(self._frame, taped.lines, taped.values))
        self._showing = True

    def _on_log(self, log: msg.ScanLog) -> None:
        known = log.scan_id in self._calibrations
        self._calibrations = dict([*self._calibrations.items(), (log.scan_id, log.calibration)][-3:])
        if known or log.state != log.RUNNING:
            return
        self.rehearse(lambda: _load_models(log.sex or None))
        with self.working_on(log.scan_id):  # So that nobody is scanned in vain.
            self._results_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            free_folder(self._results_dir / folder_name(log.name))
        if self._showing:  # The next person must not see the last one's body.
            self._showing = False
            self._marker.publish(markers.eraser(self._frame))
            self._tape.publish(MarkerArray(markers=[markers.eraser(self._frame)]))
