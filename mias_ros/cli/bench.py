"""What `mias calibrate` and `mias doctor` share: a booth's drivers, and someone to do the chores."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mias_ros.errors import MiasError
from mias_ros.scan.bench import Ask, Bench, Chore
from mias_ros.scan.hardware import load_hardware


@contextmanager
def open_bench(hardware_path: Path | None) -> Iterator[tuple[Bench, Ask]]:
    """The booth that the hardware file describes and its operator, or simulated ones if there is no file."""
    if sys.platform != "linux":
        raise MiasError("The booth's drivers need Linux.")
    with ExitStack() as stack:
        if hardware_path:
            yield stack.enter_context(Bench(load_hardware(hardware_path))), _ask_operator
            return

        from mias_ros.sim.emulators import EmulatedBooth
        from mias_ros.sim.emulators.chores import do_chore
        from mias_ros.sim.world import Scenario, World

        def ask(chore: Chore) -> None:
            print(chore.value, "(Done by the simulator.)", flush=True)
            do_chore(booth, chore)

        print("The booth is simulated. For a real one, give --hardware.", flush=True)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mias-")))
        booth = stack.enter_context(EmulatedBooth(World(Scenario(subject="empty")), folder))
        yield stack.enter_context(Bench(booth.hardware)), ask


def _ask_operator(chore: Chore) -> None:
    try:
        input(f"{chore.value}\nThen press Enter. ")
    except EOFError:
        raise MiasError("Nobody answered. Run this in a terminal.") from None
