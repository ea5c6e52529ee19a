"""Measures shoulders, arms and legs in the front stance's pictures, and serves `measure_photos`."""

import traceback
from array import array
from functools import partial
from pathlib import Path

import numpy as np
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage

import mias_ros.msg as msg
import mias_ros.srv as srv
from mias_ros.errors import MiasError
from mias_ros.nodes import topics
from mias_ros.nodes.base import BoothNode, return_free_memory
from mias_ros.nodes.gathering import Gathering
from mias_ros.nodes.messages import measurements_message, sighting_message, to_seconds
from mias_ros.scan.protocols import FRONT
from mias_ros.scan.sighting import Sighting


class Vision(BoothNode):
    """The models are imported when first needed, so that the graph starts quickly and idles small."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._scan_id = ""
        self._scan: Gathering | None = None
        self._pictures: list[CompressedImage] = []
        self._listening: list[Subscription] = []
        self._sightings = self.offer(topics.SIGHTING)
        self.listen(topics.SCAN_LOG, self._on_log)
        self.create_service(srv.MeasurePhotos, topics.MEASURE_PHOTOS, self._measure_photos)

    def _on_log(self, log: msg.ScanLog) -> None:
        if log.state in (log.CANCELED, log.FAILED) or not log.camera:
            self._forget()
        elif log.scan_id != self._scan_id and log.state == log.RUNNING:
            self._forget()
            self._scan_id, self._scan = log.scan_id, Gathering(log)
            self._listening = [
                self.listen(topics.PICTURE, self._pictures.append),
                *(
                    self.listen(topic, partial(self._scan.add, name))
                    for name, topic in topics.READINGS.items()
                ),
            ]
        # Only when another stance is being read is it certain that the front one will not be repeated.
        elif self._scan and any(
            each.label and each.stance != FRONT.name for each in (*log.segments, log.reading)
        ):
            scan, pictures = self._scan, self._pictures
            self._forget()
            log.segments = [each for each in log.segments if each.stance == FRONT.name]
            self._sightings.publish(sighting_message(self._sight(scan, log, pictures), log.scan_id))
            return_free_memory()

    def _sight(self, scan: Gathering, log: msg.ScanLog, pictures: list[CompressedImage]) -> Sighting:
        try:
            from mias_ros.vision.booth import sight
            from mias_ros.vision.pictures import read_picture

            stamps = np.array([to_seconds(picture.header.stamp) for picture in pictures])
            return sight(
                scan.record(log),
                stamps,
                lambda index: read_picture(bytes(pictures[index].data), reduce=False).bgr,
            )
        except Exception as error:
            return Sighting.missing(self._explain(error))

    def _measure_photos(
        self, request: srv.MeasurePhotos.Request, response: srv.MeasurePhotos.Response
    ) -> srv.MeasurePhotos.Response:
        try:
            from mias_ros.api import photos

            files = [bytes(photo.data) for photo in request.photos]
            result = photos(*files, height=request.height, weight=request.weight or None, sex=request.sex)
        except Exception as error:
            response.message = self._explain(error)
            return response
        response.success, response.measurements = True, measurements_message(result, "", Path())
        response.measurements.folder = ""
        response.overlays = [
            CompressedImage(format="jpeg", data=array("B", each)) for each in result.pictures.values()
        ]
        return response

    def _explain(self, error: Exception) -> str:
        """Whatever goes wrong here, the booth must go on."""
        if isinstance(error, MiasError):
            return str(error)
        self.get_logger().error(traceback.format_exc())
        return f"the vision node failed ({error!r}). Please report this"

    def _forget(self) -> None:
        self._scan, self._pictures = None, []
        while self._listening:
            self.destroy_subscription(self._listening.pop())
