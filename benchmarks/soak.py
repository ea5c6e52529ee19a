"""Many scans in a row on one running ROS graph, while the emulated devices fail at random.

    python benchmarks/soak.py --scans 200

Scans take their real time; Ctrl-C gives the report so far. It fails on a hang, on a booth that does
not recover, on growing memory, and on a size that is out of tolerance though marked as measured.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import mias_ros.msg as msg
import numpy as np
import psutil
from mias_ros.action import Scan

from mias_ros.devices.driver import Level
from mias_ros.nodes import topics
from mias_ros.nodes.client import BoothClient, ScanError
from mias_ros.nodes.launcher import Processes, launched
from mias_ros.nodes.options import Options
from mias_ros.scan.protocols import PROTOCOLS, STANCES
from mias_ros.sim.emulators import EmulatedBooth, Fault
from mias_ros.sim.world import Scenario, World

HANG_S = 300.0
RECOVERY_S = 60.0
TOLERANCE = 2.0
"""In half-widths of a size's own 95% interval, about four standard deviations."""
WARM_UP = 10
SETTLING_S = 0.7
"""After the sizes, the nodes still draw the mannequin and free their memory."""
MOST_GROWTH = 0.05
CHECKED = (
    "height",
    *(f"{level}_{kind}" for level in ("chest", "waist", "hip") for kind in ("width", "depth", "girth")),
)
ERRORS = {
    getattr(Scan.Result, name): name for name in dir(Scan.Result) if name.isupper() and name != "SLOT_TYPES"
}


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    misses: dict[bool, list[float]] = field(default_factory=lambda: {False: [], True: []})
    """In half-widths, by whether the scan had a fault."""
    memory_mb: list[float] = field(default_factory=list)
    faults: int = 0


class Soak:
    def __init__(self, booth: EmulatedBooth, processes: Processes, protocol: str) -> None:
        self.tally = Tally()
        self._booth, self._processes, self._protocol = booth, processes, protocol
        self._due: list[tuple[float, str, Fault, float]] = []
        self._deadline = time.monotonic() + HANG_S
        self._levels: dict[str, int] = {}
        self.client = BoothClient(timeout_s=60, while_waiting=self._meanwhile)
        self.client.listen(topics.PROMPT, lambda prompt: prompt.stance and booth.ask(STANCES[prompt.stance]))
        self.client.listen(
            topics.DIAGNOSTICS,
            lambda array: self._levels.update({s.name: ord(s.level) for s in array.status}),
        )

    def scan(self, seed: int, span_s: float) -> str:
        rng, booth = random.Random(seed), self._booth
        scenario = Scenario(
            "random", rng.choice(["female", "male"]), rng.choice(["shirt", "jeans", "coat"]), seed
        )
        booth.world = World(scenario)
        booth.write_calibration()
        truth = booth.world.truth()
        faults = [
            (
                rng.uniform(0, span_s),
                rng.choice(list(booth.devices)),
                rng.choice(list(Fault)),
                rng.uniform(0.2, 4),
            )
            for _ in range(rng.choice([0, 1, 1, 2, 3]))
        ]
        start = time.monotonic()
        self._due, self._deadline = (
            sorted(((start + at, *rest) for at, *rest in faults), key=lambda f: f[0]),
            start + HANG_S,
        )
        try:
            self.client.start(protocol=self._protocol, sex=scenario.sex)
            result = self.client.result()
            outcome, detail = self._judge(result, truth, faulty=len(self._due) < len(faults))
        except ScanError as error:
            blameless = "" if len(self._due) < len(faults) else " with no fault"
            outcome, detail = f"error {ERRORS[error.code]}{blameless}", str(error)
        seconds = time.monotonic() - start
        self._recover()
        self.tally.outcomes[outcome] += 1
        self.client.spin_until(lambda: False, SETTLING_S)
        # Libraries' pages are left out: the system drops them at will, which could hide a leak.
        memory = [psutil.Process(child.pid).memory_info() for child in self._processes.children.values()]
        self.tally.memory_mb.append(sum(each.rss - each.shared for each in memory) / 1e6)
        injected = ", ".join(
            f"{name} {fault.name} at {at:.0f} s for {s:.1f}" for at, name, fault, s in faults
        )
        return f"{seconds:3.0f} s {self.tally.memory_mb[-1]:.0f} MB  {outcome}  [{injected}]  {detail}"

    def _judge(self, result: msg.Measurements, truth: dict[str, float], faulty: bool) -> tuple[str, str]:
        sizes = {size.name: size for size in result.sizes if size.name in CHECKED}
        misses = {
            name: 2 * abs(size.value - truth[name]) / (size.high - size.low) for name, size in sizes.items()
        }
        self.tally.misses[faulty] += misses.values()
        worst = max(misses, key=misses.__getitem__)
        detail = f"worst {worst} {misses[worst]:.1f}  {' '.join(result.warnings)}"
        if misses[worst] <= TOLERANCE:
            return "within tolerance", detail
        warned = all(sizes[name].source == "inferred" for name, miss in misses.items() if miss > TOLERANCE)
        return "out of tolerance, but marked inferred" if warned else "WRONG", detail

    def _meanwhile(self) -> None:
        self._processes.check()
        if time.monotonic() > self._deadline:
            sys.exit("HANG")
        while self._due and self._due[0][0] < time.monotonic():
            _, name, fault, seconds = self._due.pop(0)
            self._booth.devices[name].inject(fault, seconds)
            self.tally.faults += 1

    def _recover(self) -> None:
        """The operator releases the rail after an alarm. All else must mend itself."""
        self._due = []
        for device in self._booth.devices.values():
            device.mend()
        deadline = time.monotonic() + RECOVERY_S
        while time.monotonic() < deadline:
            self.client.release()
            if self.client.spin_until(lambda: max(self._levels.values(), default=0) < Level.ERROR, 3.0):
                return
        sys.exit(f"NO RECOVERY {self._levels}")


def report(tally: Tally) -> bool:
    print(f"\n{len(tally.memory_mb)} scans, {tally.faults} faults, no hang, load {os.getloadavg()[2]:.1f}")
    for outcome, count in tally.outcomes.most_common():
        print(f"{count:5}  {outcome}")
    for faulty, misses in tally.misses.items():
        if misses:
            share = np.mean(np.array(misses) <= 1)
            print(
                f"Intervals held {share:.1%} of {len(misses)} sizes {'with' if faulty else 'without'} faults"
            )
    warm = tally.memory_mb[WARM_UP:] or tally.memory_mb
    first, last = np.median(warm[:WARM_UP]), np.median(warm[-WARM_UP:])
    print(f"Private memory of the graph: {first:.0f} MB when warm, {last:.0f} MB at the end")
    return not tally.outcomes["WRONG"] and last < first * (1 + MOST_GROWTH)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--scans", type=int, default=200)
    parser.add_argument("--protocol", choices=PROTOCOLS, default="quick")
    parser.add_argument("--seed", type=int, default=5000, help="of the first scan")
    parser.add_argument("--span", type=float, default=20.0, help="faults begin within this many seconds")
    args = parser.parse_args()
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    with (
        tempfile.TemporaryDirectory(prefix="mias-soak-") as folder,
        EmulatedBooth(World(Scenario(subject="empty")), Path(folder)) as booth,
    ):
        options = Options(
            use_mock_hardware=False, hardware_file=str(booth.hardware_path), results_dir=f"{folder}/results"
        )
        with launched(options, quiet=True) as processes:
            soak = Soak(booth, processes, args.protocol)
            with soak.client, suppress(KeyboardInterrupt):
                soak.client.wait_until_ready()
                for seed in range(args.seed, args.seed + args.scans):
                    print(seed, soak.scan(seed, args.span), flush=True)
    return 0 if report(soak.tally) else 1


if __name__ == "__main__":
    sys.exit(main())
