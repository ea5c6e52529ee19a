"""Entry point. Commands import their heavy modules only when run, so that help is instant."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence

from mias_ros.cli.commands import add_commands
from mias_ros.errors import MiasError

COMMANDS = (
    "booth",
    "simulate",
    "replay",
    "view",
    "fit",
    "photos",
    "measure",
    "export",
    "advise",
    "console",
    "evaluate",
    "train",
    "calibrate",
    "doctor",
)

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small: BLAS threads only spin, and fight the processes that we start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = argparse.ArgumentParser(prog="mias", description="Body sizes and a mannequin, through clothes.")
    add_commands(parser, COMMANDS)
    args = parser.parse_args(argv)
    # Being terminated must stop the rail and remove a half-written result, as Ctrl-C does.
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(args.run(args))
    except (MiasError, OSError) as error:
        print(f"mias {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, earlier)
