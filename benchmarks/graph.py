"""What the ROS graph costs, and how soon it stops the rail. Run it on a quiet machine."""

import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from mias_ros.nodes.client import BoothClient, ScanError
from mias_ros.nodes.launcher import Processes, launched
from mias_ros.nodes.messages import to_seconds
from mias_ros.nodes.options import Options
from mias_ros.nodes.replay import scans_in
from mias_ros.sim.emulators import EmulatedBooth
from mias_ros.sim.world import Scenario, World

MIAS = [sys.executable, "-m", "mias_ros"]
RUNS = 5
IDLE_S = 15.0
JOG_CANCEL = b"\x85"


def show(what: str, figure: str, target: str = "") -> None:
    print(f"{what:<52}{figure:<34}{target}", flush=True)


def spread(values: list[float], unit: str, digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} {unit} median, {max(values):.{digits}f} worst"


def cpu_seconds(processes: Processes) -> np.ndarray:
    """Of the simulator, and of all else."""
    spent = {
        name: sum(psutil.Process(child.pid).cpu_times()[:2]) for name, child in processes.children.items()
    }
    return np.array([spent.pop("simulator"), sum(spent.values())])


def seconds_to_ready(options: Options) -> float:
    """Until the action answers and reconstruction is listening, for a client started as `mias booth`'s is."""
    start = time.monotonic()
    with launched(options, quiet=True) as processes:
        os.environ.update(processes.graph.environment)
        with BoothClient() as client:
            client.wait_until_ready()
            client.spin_until(
                lambda: all(map(client.node.count_publishers, ("measurements", "scale/weight"))), 60
            )
            return time.monotonic() - start


def running_costs(folder: Path) -> None:
    options = Options(results_dir=str(folder / "results"), record=str(folder / "bag"))
    with launched(options, quiet=True) as processes, BoothClient() as client:

        def share_of_a_core(work: Callable[[], object]) -> np.ndarray:
            before, start = cpu_seconds(processes), time.monotonic()
            work()
            return (cpu_seconds(processes) - before) / (time.monotonic() - start)

        client.wait_until_ready()
        time.sleep(5)
        simulator, rest = share_of_a_core(lambda: time.sleep(IDLE_S))
        show("Idle, share of a core", f"{rest:.1%}, simulator {simulator:.1%}", "under 10%")
        client.start()
        start = time.monotonic()
        simulator, rest = share_of_a_core(client.result)
        scan_s, finished = time.monotonic() - start, time.time()
        show(
            "Scanning and recording, share of a core", f"{rest:.0%}, simulator {simulator:.0%}", "under 100%"
        )
        memory = [psutil.Process(child.pid).memory_full_info() for child in processes.children.values()]
        rss, pss = sum(each.rss for each in memory) / 1e6, sum(each.pss for each in memory) / 1e6
        show("Memory after a scan, simulator included", f"{rss:.0f} MB RSS, {pss:.0f} MB PSS", "under 1 GB")

    (scan,) = scans_in(folder / "bag")
    show(
        "Last reading to the result at the client",
        f"{finished - to_seconds(scan.log.segments[-1].end):.2f} s",
    )
    for sensor, kept in scan.readings.items():
        if sensor.startswith(("radar", "tof")):
            steps = np.diff([to_seconds(reading.header.stamp) for reading in kept])
            period = np.median(steps)
            lost = int(np.maximum(np.round(steps / period) - 1, 0).sum())
            show(f"Readings lost, {sensor} at {1 / period:.0f} Hz", f"{lost} of {len(kept)}", "none")
    replays = []
    for run in range(RUNS):
        start = time.monotonic()
        subprocess.run(
            [*MIAS, "replay", folder / "bag", "--out", folder / str(run)], check=True, capture_output=True
        )
        replays.append(time.monotonic() - start)
    speed = f"{scan_s / statistics.median(replays):.0f} times as fast"
    show(
        f"mias replay, cold, of that {scan_s:.0f} s scan",
        f"{statistics.median(replays):.2f} s, {speed}",
        "20 times",
    )


def milliseconds_to_stop(booth: EmulatedBooth, interrupt: Callable[[], object]) -> float:
    """From the request, in mid-move, until the stop byte reaches the controller."""

    def moving() -> bool:
        return any(b"$J" in data and time.monotonic() - at < 0.1 for at, data in list(booth.rail.received))

    while not moving():
        time.sleep(0.02)
    time.sleep(np.random.default_rng().uniform(0.05, 0.1))
    asked = time.monotonic()
    interrupt()
    time.sleep(1)
    return 1000 * (
        next(at for at, data in list(booth.rail.received) if at > asked and JOG_CANCEL in data) - asked
    )


def stops(booth: EmulatedBooth, options: Options) -> None:
    with launched(options, quiet=True), BoothClient() as client:
        client.wait_until_ready()
        for name, interrupt in (("Cancel of a scan", client.cancel), ("rail/stop", client.stop)):
            times = []
            for _ in range(2 * RUNS):
                client.start()
                times.append(milliseconds_to_stop(booth, interrupt))
                try:
                    client.result()
                except ScanError:
                    client.release()
                    client.spin_until(lambda: False, 0.2)
            show(f"{name} to the stop byte", spread(times, "ms", 0), "100 ms")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        times = []
        for _ in range(RUNS):
            with subprocess.Popen(
                [*MIAS, "booth", "--hardware", options.hardware_file], stderr=subprocess.PIPE
            ) as run:
                times.append(
                    milliseconds_to_stop(booth, lambda run=run, number=number: run.send_signal(number))
                )
        show(f"{number.name} to `mias booth`, to the stop byte", spread(times, "ms", 0), "100 ms")


def main() -> None:
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}. The booth is simulated.")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        times = [seconds_to_ready(Options()) for _ in range(RUNS)]
        show("Launch to ready, with the simulator to start too", spread(times, "s", 1), "3 s")
        running_costs(folder)
        with EmulatedBooth(World(Scenario()), folder / "booth") as booth:
            options = Options(use_mock_hardware=False, hardware_file=str(booth.hardware_path))
            times = [seconds_to_ready(options) for _ in range(RUNS)]
            show("Launch to ready, devices already there", spread(times, "s", 1), "3 s")
            stops(booth, options)


if __name__ == "__main__":
    main()
