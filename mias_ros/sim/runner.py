"""Carries out a protocol in a simulated world, with no wires and no waiting."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from mias_ros.arrays import Floats
from mias_ros.devices.radar.grid import GRIDS
from mias_ros.fusion import review
from mias_ros.scan.booth import RADARS, TOFS
from mias_ros.scan.protocols import FRONT, PROTOCOLS
from mias_ros.scan.record import ScanRecord, Segment, Series, Sweeps
from mias_ros.scan.sighting import Sighting
from mias_ros.scan.steps import TURN_SECONDS, Check, Dwell, Move, Review, Stand
from mias_ros.sim.world import World
from mias_ros.vision.booth import sight

TOF_HZ = 30.0
SCALE_HZ = 5.0
SCALE_STEP_KG = 0.05
RAIL_HZ = 50.0
CAMERA_HZ = 5.0
STAMP_JITTER_S = 0.002


def run_scan(
    world: World, protocol: str, on_prompt: Callable[[Stand], None] | None = None, camera: bool = True
) -> ScanRecord:
    runner = _Runner(world, protocol)
    steps = PROTOCOLS[protocol](world.booth)
    answer: Review | None = None
    sighting: Future[Sighting] | None = None
    # As in the booth, the pictures are studied while the radars go on.
    with ThreadPoolExecutor(1) as vision:
        while True:
            try:
                step, _ = steps.send(answer)
            except StopIteration:
                return replace(runner.record(), sighting=sighting.result() if sighting else None)
            answer = None
            match step:
                case Stand():
                    if on_prompt:
                        on_prompt(step)
                    if camera and step.stance != FRONT and not sighting:
                        sighting = vision.submit(runner.filmed())
                    runner.stand(step)
                case Move():
                    runner.move(step)
                case Dwell():
                    runner.dwell(step)
                case Check():
                    answer = review(runner.record())


class _Runner:
    def __init__(self, world: World, protocol: str) -> None:
        self._world, self._protocol = world, protocol
        self._calibration = world.calibration()
        self._rng = np.random.default_rng(world.scenario.seed)
        self._now = 0.0
        self._path = [(0.0, world.booth.rail_lowest_m)]
        self._stance, self._take = "", -1
        self._segments: list[Segment] = []
        self._stamps: dict[str, list[float]] = defaultdict(list)
        self._values: dict[str, list[Any]] = defaultdict(list)

    def stand(self, step: Stand) -> None:
        self._world.ask(step.stance, self._now)
        self._stance, self._take = step.stance.name, self._take + 1
        self.dwell(Dwell(TURN_SECONDS, ""))

    def filmed(self) -> Callable[[], Sighting]:
        """The study of the pictures so far, while the front stance is held. Few are ever painted."""
        stamps = np.arange(0, self._now, 1 / CAMERA_HZ)
        heights = np.interp(stamps, *np.transpose(self._path))
        held, record = copy(self._world), self.record()
        return lambda: sight(record, stamps, lambda i: held.camera_frame(stamps[i], heights[i]))

    def dwell(self, step: Dwell) -> None:
        self._path.append((self._now + step.seconds, self._path[-1][1]))
        self._read(step.label)

    def move(self, step: Move) -> None:
        start, acceleration = self._path[-1][1], self._world.booth.acceleration_m_s2
        distance = abs(step.height_m - start)
        if distance < 1e-6:
            return
        speed = min(step.speed_m_s, np.sqrt(distance * acceleration))
        seconds = distance / speed + speed / acceleration
        times = np.linspace(0, seconds, 200)
        speeds = np.minimum(speed, acceleration * np.minimum(times, seconds - times))
        done = np.cumsum(speeds[1:] + speeds[:-1])
        self._path += zip(
            self._now + times[1:], start + (step.height_m - start) * done / done[-1], strict=True
        )
        self._read(step.label)

    def record(self) -> ScanRecord:
        world = self._world
        radars = {
            name: Sweeps(np.array(self._stamps[name]), GRIDS[name].ranges_m, np.array(self._values[name]))
            for name in RADARS
        }
        return ScanRecord(
            protocol=self._protocol,
            sex=world.scenario.sex,
            simulated=True,
            booth=world.booth,
            calibration=self._calibration,
            segments=tuple(self._segments),
            radars=radars,
            tofs={name: self._series(name) for name in TOFS},
            rail=self._series("rail"),
            weight=self._series("weight"),
            shoes_m=world.scenario.shoes_m,
        )

    def _series(self, name: str) -> Series:
        return Series(np.array(self._stamps[name]), np.array(self._values[name]))

    def _read(self, label: str | None) -> None:
        """Lets time pass to the end of the rail's path. Sweeps that fusion would not read are not made."""
        world, path = self._world, np.transpose(self._path)
        start, end = self._now, self._path[-1][0]
        self._now = end

        def ticks(rate_hz: float, lag_s: float = 0.0) -> Floats:
            times = np.arange(np.ceil((start - lag_s) * rate_hz), np.ceil((end - lag_s) * rate_hz)) / rate_hz
            return np.column_stack([times + lag_s, np.interp(times + lag_s, *path)])

        for time, height in ticks(RAIL_HZ):
            self._keep("rail", time, height)
        for time, _ in ticks(SCALE_HZ):
            kilograms, stable = world.weight(time)
            if stable:
                self._keep("weight", time, round(kilograms / SCALE_STEP_KG) * SCALE_STEP_KG)
        if not label:
            return
        self._segments.append(Segment(self._stance, self._take, label, start, end))
        # No two sensors share a clock.
        for lag, name in enumerate(RADARS):
            if name == "radar_top" and self._stance != FRONT.name:
                continue
            ranges_m = GRIDS[name].ranges_m
            for time, height in ticks(GRIDS[name].rate_hz, 0.011 * lag):
                self._keep(name, time, world.radar_sweep(name, time, height, ranges_m).round().astype("c8"))
        for lag, name in enumerate(TOFS):
            for time, height in ticks(TOF_HZ, 0.014 * lag):
                self._keep(name, time, np.round(world.tof_range(name, time, height), 3))

    def _keep(self, name: str, time: float, value: object) -> None:
        self._stamps[name].append(time + self._rng.uniform(-STAMP_JITTER_S, STAMP_JITTER_S))
        self._values[name].append(value)
