"""Publishes the sliding camera's pictures as JPEG, from the device or from another driver's raw topic."""

import time
from array import array
from collections import Counter

import cv2
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image

from mias_ros.devices.camera import upright
from mias_ros.devices.driver import Health, Level
from mias_ros.devices.readings import Picture
from mias_ros.devices.settings import CameraSettings
from mias_ros.errors import MiasError
from mias_ros.nodes.device import DeviceNode
from mias_ros.nodes.messages import header, to_seconds
from mias_ros.nodes.topics import PICTURE

SILENCE_S = 3.0


class Camera(DeviceNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._frame = self.frame("camera_optical")
        self._quality = self.setting("jpeg_quality", 90, "Of the published pictures.", (10, 100))
        self._pictures = self.output(PICTURE)
        if (settings := self.hardware.camera) and settings.topic:
            self._borrow(settings, settings.topic)
        elif settings:
            self.run(self.hardware.driver(name, self._publish))

    def _publish(self, picture: Picture) -> None:
        _, jpeg = cv2.imencode(".jpg", picture.bgr, [cv2.IMWRITE_JPEG_QUALITY, self._quality])
        head, data = header(picture.stamp, self._frame), array("B", jpeg.tobytes())
        self._pictures.publish(CompressedImage(header=head, format="bgr8; jpeg compressed bgr8", data=data))

    def _borrow(self, settings: CameraSettings, topic: str) -> None:
        try:
            from cv_bridge import CvBridge, CvBridgeError
        except ImportError as error:
            raise MiasError(
                f"The camera's `topic` needs cv_bridge ({error}). It comes with stock ROS 2; "
                "without that, give the camera's `device` in the hardware file."
            ) from error
        bridge, counts = CvBridge(), Counter(readings=0)
        heard_at, due, fault = time.monotonic(), 0.0, ""

        def on_image(image: Image) -> None:
            nonlocal heard_at, due, fault
            heard_at = time.monotonic()
            if heard_at < due or not self._pictures.get_subscription_count():
                return
            due = heard_at + 0.9 / settings.rate_hz
            try:
                bgr, fault = bridge.imgmsg_to_cv2(image, "bgr8"), ""
            except (CvBridgeError, TypeError) as error:
                fault = f"its {image.encoding} pictures cannot be read ({error}). Have its driver send rgb8."
                return
            counts["readings"] += 1
            self._publish(Picture(to_seconds(image.header.stamp), upright(bgr, settings)))

        def report() -> None:
            heard = time.monotonic() - heard_at < SILENCE_S
            problem = fault if heard else "no pictures arrive. Start its driver, or check the topic's name."
            level = Level.ERROR if problem else Level.OK
            self.report(Health(level, f"camera on {topic}: {problem or 'reading'}", counts, heard), topic)

        self.create_subscription(Image, topic, on_image, qos_profile_sensor_data)
        self.every(1.0, report)
