"""What all our nodes share."""

import ctypes
import difflib
from collections.abc import Callable
from typing import TypeVar

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher
from rclpy.subscription import Subscription
from rclpy.timer import Timer

from mias_ros.errors import MiasError
from mias_ros.nodes.options import Options
from mias_ros.nodes.topics import Topic

Setting = TypeVar("Setting", bool, int, float, str)


def return_free_memory() -> None:
    """After heavy work. glibc would keep the holes in its heap, which grow from scan to scan."""
    ctypes.CDLL(None).malloc_trim(0)


class BoothNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)

    def setting(
        self, name: str, default: Setting, description: str, limits: tuple[Setting, Setting] | None = None
    ) -> Setting:
        """Declare a parameter that is read once, at the start."""
        descriptor = ParameterDescriptor(description=description, read_only=True)
        if limits and isinstance(default, float):
            descriptor.floating_point_range = [FloatingPointRange(from_value=limits[0], to_value=limits[1])]
        elif limits:
            descriptor.integer_range = [IntegerRange(from_value=limits[0], to_value=limits[1])]
        given = self._parameter_overrides.get(name)
        if isinstance(default, float) and given and given.type_ is Parameter.Type.INTEGER:
            self._parameter_overrides[name] = Parameter(name, value=float(given.value))
        try:
            return self.declare_parameter(name, default, descriptor).value
        except ParameterException as error:
            raise MiasError(
                f"{error.args[0]} Write {name} in the manner of its default, {default!r}."
            ) from None

    def refuse_misspelt_settings(self) -> None:
        """ROS ignores a parameter that nobody declares. Most such are for other nodes; a near miss is not."""
        declared = list(self.get_parameters_by_prefix(""))
        for name in self._parameter_overrides.keys() - {*declared, *Options().parameters()}:
            if near := difflib.get_close_matches(name, declared, n=1, cutoff=0.8):
                raise MiasError(f"{self.get_name()} has no parameter {name}. Did you mean {near[0]}?")

    def frame(self, link: str) -> str:
        """The frame of a link of the URDF. Declares `frame_prefix`, so call it once."""
        return self.setting("frame_prefix", "", "Put before every frame's name.") + link

    def offer(self, topic: Topic) -> Publisher:
        return self.create_publisher(topic.type, topic.name, topic.qos)

    def listen(self, topic: Topic, callback: Callable[..., None], *, raw: bool = False) -> Subscription:
        return self.create_subscription(topic.type, topic.name, callback, topic.qos, raw=raw)

    def every(self, seconds: float, callback: Callable[[], None]) -> Timer:
        """A timer on the steady clock: watchdogs must not pause with simulated time."""
        return self.create_timer(seconds, callback, clock=self._steady)

    def halt(self) -> None:
        """Stop all motion. Called from another thread as soon as the process is told to end."""

    def close(self) -> None:
        """Leave hardware and files safe. Called once at exit, while messages can still be sent."""
