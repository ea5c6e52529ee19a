"""A UVC camera, through OpenCV. It is open only while the driver is active."""

import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from mias_ros.arrays import Floats
from mias_ros.devices.clock import STALE_S
from mias_ros.devices.driver import DeviceError, Driver, wall_time
from mias_ros.devices.port import BUSY, FORBIDDEN, MISSING
from mias_ros.devices.readings import Picture
from mias_ros.devices.settings import CameraSettings

WATCH_S = 1.0


def upright(bgr: Floats, settings: CameraSettings) -> Floats:
    return np.ascontiguousarray(np.rot90(bgr, -settings.rotate_deg // 90))


class Camera(Driver):
    patience_s = 3.0

    def __init__(self, name: str, settings: CameraSettings, on_reading: Callable[[Picture], object]) -> None:
        super().__init__(name, settings.device or "", on_reading)
        self._settings = settings
        self._woken = threading.Event()

    def _wake(self) -> None:
        self._woken.set()

    def _session(self) -> None:
        while not self._closing.is_set():
            self._woken.clear()
            if not Path(self.address).exists():
                raise DeviceError(MISSING)
            if not os.access(self.address, os.R_OK):
                raise DeviceError(FORBIDDEN)
            if not self._active:
                self._heard()
                self._woken.wait(WATCH_S)
                continue
            capture = self._open()
            try:
                self._film(capture)
            finally:
                capture.release()

    def _open(self) -> cv2.VideoCapture:
        if Path(self.address).is_char_device():
            capture = cv2.VideoCapture(self.address, cv2.CAP_V4L2)
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._settings.width)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._settings.height)
            # Focusing would change the focal length that calibration found.
            capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        else:
            capture = cv2.VideoCapture(self.address, cv2.CAP_FFMPEG)
        if not capture.isOpened():
            raise DeviceError(f"it is not a camera, or {BUSY}")
        return capture

    def _film(self, capture: cv2.VideoCapture) -> None:
        period_s, due, last_taken = 1 / self._settings.rate_hz, 0.0, 0.0
        while self._active and not self._closing.is_set():
            # Every frame is taken off the device's queue, so that none grows old there; few are decoded.
            if not capture.grab():
                raise DeviceError(f"its pictures stopped. {self.remedy}")
            # Video4Linux stamps each frame on the monotonic clock.
            taken = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if taken <= last_taken or abs(time.monotonic() - taken) > STALE_S:
                if last_taken:
                    self._warn("stale", "it sent an old picture.")
                self._require_recent_message()
                continue
            last_taken = taken
            self._heard()
            if taken >= due:
                due = taken + 0.9 * period_s
                self._decode(capture, wall_time(taken))

    def _decode(self, capture: cv2.VideoCapture, stamp: float) -> None:
        whole, bgr = capture.retrieve()
        if not whole:
            self._warn("corrupt", "it sent a damaged picture. If this lasts, check its cable.")
            return
        rows, columns = bgr.shape[:2]
        if (columns, rows) != (self._settings.width, self._settings.height):
            raise DeviceError(f"its pictures are {columns} by {rows}. Give that size in the hardware file.")
        self._deliver(Picture(stamp, upright(bgr, self._settings)))
