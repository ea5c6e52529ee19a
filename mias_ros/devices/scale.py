"""Scales that send lines of text, and the A&D FG series among them."""

import math
import re
import time
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from mias_ros.devices.driver import wall_time
from mias_ros.devices.lines import Lines
from mias_ros.devices.port import Port, SerialDriver
from mias_ros.devices.readings import Weight
from mias_ros.units import POUND

RATE_HZ = 5.0
IDLE_PERIOD_S = 0.6
AGREEMENT_KG = 0.15
"""The lines have no checksum, so a reading counts only if the one before lies this near."""
AGREEMENT_S = 1.0
LONGEST_LINE = 80
KG_PER_UNIT = {"kg": 1.0, "lb": POUND, "oz": POUND / 16}


@dataclass(frozen=True)
class Display:
    """What a scale shows."""

    kg: float
    """Infinite when out of range; NaN when it shows something other than a weight."""
    stable: bool


class LineScale(SerialDriver):
    request: ClassVar[bytes] = b""
    """What makes the scale send a line; nothing, if it sends them unasked."""

    @staticmethod
    @abstractmethod
    def parse(line: bytes) -> Display | None:
        """None for a line that is not a reading."""

    def _serve(self, port: Port) -> None:
        lines, asked_at = Lines(LONGEST_LINE), -math.inf
        previous = Weight(-math.inf, math.nan, stable=False)
        while not self._closing.is_set():
            period = 1 / RATE_HZ if self._active else IDLE_PERIOD_S
            if time.monotonic() >= asked_at + period:
                port.write(self.request)
                asked_at = time.monotonic()
            for line in lines.feed(port.read(asked_at + period - time.monotonic())):
                if (display := self._checked(line)) is None:
                    continue
                # At 2400 baud the answer takes 70 ms; the weight was taken when it was asked for.
                stamp = wall_time(asked_at) if self.request else time.time()
                if stamp - previous.stamp < 0.01:
                    continue
                agrees = (
                    abs(display.kg - previous.kg) <= AGREEMENT_KG and stamp - previous.stamp < AGREEMENT_S
                )
                previous = Weight(stamp, display.kg, display.stable and agrees)
                self._deliver(previous)
            self._require_recent_message()

    def _checked(self, line: bytes) -> Display | None:
        if (display := self.parse(line)) is None:
            self._warn("corrupt", "it sent a damaged line. If this lasts, check its cable.")
            return None
        self._heard()
        if math.isinf(display.kg):
            self._warn(
                "overloads",
                "the load is out of its range. If nobody too heavy is on it, clear it and press ZERO.",
            )
        elif math.isnan(display.kg):
            self._warn("invalid", "it is not showing a weight. Press MODE until it shows kg.")
        else:
            return display
        return None


class AndScale(LineScale):
    baud = 2400
    line_settings: ClassVar[dict[str, Any]] = {"bytesize": 7, "parity": "E"}
    request = b"Q\r\n"
    # With a decimal comma the separator becomes a semicolon.
    _LINE = re.compile(rb"(ST|US|OL|QT)[,;]([+-](?=.{11}\Z)\d+(?:[.,]\d+)?) (kg|lb|oz|PC)")

    @staticmethod
    def parse(line: bytes) -> Display | None:
        if line.startswith((b"OL,", b"OL;")):
            return Display(math.inf, stable=False)
        if not (match := AndScale._LINE.fullmatch(line)):
            return None
        header, number, unit = (group.decode() for group in match.groups())
        if header == "QT" or unit == "PC":
            return Display(math.nan, stable=False)
        return Display(float(number.replace(",", ".")) * KG_PER_UNIT[unit], stable=header == "ST")
