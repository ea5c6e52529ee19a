"""The one list of nodes, and how they share processes. `booth.launch.py` and `mias booth` both start it.

Nothing here imports ROS.
"""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mias_ros.errors import MiasError
from mias_ros.nodes.options import Options
from mias_ros.scan.booth import RADARS, TOFS

NODES = {
    "simulator": "simulator:Simulator",
    **dict.fromkeys(RADARS, "sensors:Radar"),
    **dict.fromkeys(TOFS, "sensors:Tof"),
    "scale": "sensors:Scale",
    "camera": "camera:Camera",
    "rail": "rail:Rail",
    "sequencer": "sequencer:Sequencer",
    "vision": "vision:Vision",
    "fusion": "fusion:Fusion",
    "fitting": "fitting:Fitting",
    "deformation": "deformation:Deformation",
    "recorder": "recorder:Recorder",
}
"""By name: the module in this package, and the class."""

# Each Python process costs half a second and 80 MB, so nodes share one unless they could hold each other up.
# The sequencer runs beside the devices: all stamps then come from one clock, and no network lies between it
# and the rail.
PROCESSES: dict[str, dict[str, tuple[str, ...]]] = {
    "devices": {
        "simulator": ("simulator",),
        "sensors": (*RADARS, *TOFS, "scale", "camera", "sequencer"),
        "rail": ("rail",),
    },
    "reconstruction": {
        "vision": ("vision",),
        "reconstruction": ("recorder", "fusion", "fitting", "deformation"),
    },
}
"""By role, then by process."""

EXIT_SIGNALS = {signal.SIGINT, signal.SIGTERM}
if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As it is under nohup.
    EXIT_SIGNALS.add(signal.SIGHUP)
LEAVING = threading.Event()
"""Set once one of those has come."""
SIMULATOR_START_S = 120.0
STARTED = "Started:"
"""What a process prints once its nodes exist."""


class AlreadyRunning(MiasError):
    pass


@dataclass(frozen=True)
class Graph:
    processes: dict[str, tuple[str, ...]]
    """The nodes of each."""
    parameters: dict[str, Any]
    """For all nodes; each takes those that it declares."""
    environment: dict[str, str]

    def arguments(self, process: str) -> list[str]:
        """For `mias_ros.nodes.host`."""
        return [*self.processes[process], f"--parent={os.getpid()}"]


@contextmanager
def prepared(options: Options) -> Iterator[Graph]:
    """Holds the namespace and the simulator's folder for as long as the graph runs."""
    roles = list(PROCESSES) if options.role == "all" else [options.role]
    left_out = {
        "simulator": not options.use_mock_hardware,
        "recorder": not options.record,
        "vision": not options.vision,
    }
    processes = {
        process: wanted
        for role in roles
        for process, nodes in PROCESSES[role].items()
        if (wanted := tuple(node for node in nodes if not left_out.get(node)))
    }
    parameters = options.parameters()
    with ExitStack() as stack:
        for role in roles:
            stack.enter_context(_claim(role, options.namespace))
        if "simulator" in processes:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="mias-")))
            parameters |= {"hardware_file": str(folder / "hardware.yaml"), "hardware_wait": SIMULATOR_START_S}
        yield Graph(processes, parameters, _environment(options))


def _claim(role: str, namespace: str) -> socket.socket:
    """Two booths under one name would take each other's goals: a simulated scan could move a real rail."""
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    # A name in Linux's abstract space is let go however its owner ends. Nothing listens on it.
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(f"\0mias_ros/{domain}/{role}/{namespace.strip('/')}"[:107])
    except OSError:
        lock.close()
        raise AlreadyRunning(
            f"A booth is already running in the namespace /{namespace.strip('/')} of ROS domain {domain}. "
            "Stop it, or give this one another namespace."
        ) from None
    return lock


def _environment(options: Options) -> dict[str, str]:
    # The nodes' matrices are small, and idle BLAS threads spin.
    environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Stock ROS sets this to SUBNET for every shell, so what is inherited says nothing of the user's wish.
    environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = options.discovery_range.upper()
    if options.discovery_range == "localhost":
        environment |= {"ROS_STATIC_PEERS": "", "ROS_DISCOVERY_SERVER": ""}
    return environment | _discovery_profile()


def _discovery_profile() -> dict[str, str]:
    """The user's own Fast DDS profile, if there is one, stays in force."""
    current, jazzys = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"
    if os.environ.get(current) or os.environ.get(jazzys):
        return {}
    # Jazzy knows only its own name for the variable, and later releases warn against that one.
    jazzy = any(rclpy.version.startswith("7.") for rclpy in distributions(name="rclpy"))
    return {jazzys if jazzy else current: str(Path(__file__).with_name("discovery.xml"))}
