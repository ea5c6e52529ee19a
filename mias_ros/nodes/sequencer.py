"""The Scan action: one scan at a time, with a coded result."""

import math

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup

import mias_ros.msg as msg
from mias_ros.action import Scan
from mias_ros.evidence import SEXES
from mias_ros.nodes import topics
from mias_ros.nodes.base import BoothNode, return_free_memory
from mias_ros.nodes.client import ScanError
from mias_ros.nodes.conductor import Conductor
from mias_ros.scan.protocols import HIGHEST_HEEL_M, PROTOCOLS


class Sequencer(BoothNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._conductor = Conductor(self)
        self._busy = False
        ActionServer(
            self,
            Scan,
            topics.SCAN,
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self.get_logger().info("Ready to scan.")

    def close(self) -> None:
        if self._busy:
            self._conductor.end(ScanError(Scan.Result.CANCELED, "The booth was shut down."))

    async def _execute(self, goal: ServerGoalHandle) -> Scan.Result:
        try:
            measurements = await self._scan(goal)
        except ScanError as error:
            self.get_logger().warning(f"Error {error.code}: {error}")
            goal.canceled() if goal.is_cancel_requested else goal.abort()
            return Scan.Result(error_code=error.code, error_msg=str(error))
        goal.succeed()
        return Scan.Result(measurements=measurements)

    async def _scan(self, goal: ServerGoalHandle) -> msg.Measurements:
        if self._busy:
            raise ScanError(Scan.Result.BUSY, "Another scan is under way. Wait for it, or cancel it.")
        if problem := _problem_with(goal.request):
            raise ScanError(Scan.Result.INVALID_GOAL, problem)
        self._busy = True
        try:
            return await self._conductor.scan(goal)
        finally:
            self._busy = False
            return_free_memory()


def _problem_with(goal: Scan.Goal) -> str:
    if goal.protocol not in ("", *PROTOCOLS):
        return f"There is no protocol called {goal.protocol!r}. Choose from: {', '.join(PROTOCOLS)}."
    if goal.sex not in ("", *SEXES):
        return f"The sex is {goal.sex!r}. Give {' or '.join(SEXES)}, or leave it empty."
    if math.isnan(goal.shoes) or not 0 <= goal.shoes <= HIGHEST_HEEL_M:
        return f"A heel of {goal.shoes} m is not possible. Give its height in metres, up to {HIGHEST_HEEL_M}."
    if "/" in goal.name or goal.name in (".", ".."):
        return f"The name {goal.name!r} is a path. Give a folder's bare name."
    return ""
