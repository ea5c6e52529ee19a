"""Runs some of the booth's nodes in one process: `nodes NAME... [--ros-args ...]`."""

import argparse
import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from mias_ros.errors import MiasError
from mias_ros.nodes.graph import EXIT_SIGNALS, LEAVING, NODES, STARTED

PR_SET_PDEATHSIG = 1
BRAKING_S = 0.1
"""All processes get the signal at once, and none may crowd out the rail's with its tidying."""


class _Signals:
    """rclpy's own handler would end the context before the rail is stopped, and a second Ctrl-C would
    interrupt the stopping. So no thread but this one sees a signal."""

    def __init__(self) -> None:
        self.on_arrival: Callable[[], object] = lambda: os._exit(0)
        signal.pthread_sigmask(signal.SIG_BLOCK, EXIT_SIGNALS)
        threading.Thread(target=self._await, daemon=True).start()

    def _await(self) -> None:
        signal.sigwait(EXIT_SIGNALS)
        self.on_arrival()


def main() -> int:
    signals = _Signals()  # Before any import starts a thread, so that all threads inherit the mask.
    import rclpy
    from rclpy.signals import SignalHandlerOptions
    from rclpy.utilities import remove_ros_args

    parser = argparse.ArgumentParser(prog="nodes", description=__doc__)
    parser.add_argument("names", nargs="+", choices=NODES, metavar="NAME", help=", ".join(NODES))
    parser.add_argument("--parent", type=int, metavar="PID", help="end when this process, our parent, does")
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        parser.exit(1, f"{error}\nA parameters file must be laid out as config/params.yaml is.\n")
    args = parser.parse_args(remove_ros_args()[1:])
    if args.parent:
        # A launcher that is killed cannot end its nodes, so Linux is asked to.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
        if not Path(f"/proc/{args.parent}").exists():
            return 1
    try:
        _spin({name: _node_class(name) for name in args.names}, signals)
    except (MiasError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    finally:
        rclpy.try_shutdown()
    return 0


def _node_class(name: str) -> type:
    module, kind = NODES[name].split(":")
    return getattr(import_module(f"mias_ros.nodes.{module}"), kind)


def _spin(kinds: dict[str, type], signals: _Signals) -> None:
    from rclpy.executors import SingleThreadedExecutor

    executor = SingleThreadedExecutor()
    signals.on_arrival = LEAVING.set  # From here on there may be something to tidy.
    with ExitStack() as destroying, ExitStack() as closing:
        for name, kind in kinds.items():
            node = kind(name)
            destroying.callback(node.destroy_node)
            closing.callback(node.close)
            node.refuse_misspelt_settings()
            executor.add_node(node)
        wake = node.create_guard_condition(lambda: None)

        def leave() -> None:
            for each in executor.get_nodes():
                each.halt()
            time.sleep(BRAKING_S)
            LEAVING.set()
            wake.trigger()

        signals.on_arrival = leave
        print(STARTED, *kinds, flush=True)
        while not LEAVING.is_set():
            executor.spin_once()


if __name__ == "__main__":
    sys.exit(main())
