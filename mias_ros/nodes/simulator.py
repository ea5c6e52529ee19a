"""Runs the emulated devices, and has the simulated person follow the prompts. No other node knows of it."""

from contextlib import ExitStack
from pathlib import Path
from typing import cast

import mias_ros.msg as msg
from mias_ros.evidence import Sex
from mias_ros.nodes.base import BoothNode, Setting
from mias_ros.nodes.messages import size_message
from mias_ros.nodes.options import Options, describe
from mias_ros.nodes.topics import PROMPT, TRUTH
from mias_ros.result import Reading
from mias_ros.scan.protocols import HIGHEST_HEEL_M, STANCES
from mias_ros.sim.emulators import EmulatedBooth
from mias_ros.sim.scenario import Scenario
from mias_ros.sim.world import World


class Simulator(BoothNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        hardware_file = self.setting(
            "hardware_file", "", "The hardware file to write; the ports go beside it."
        )
        scenario = Scenario(
            subject=self._option("subject", Options.subject),
            sex=cast("Sex | None", self._option("sex", Options.sex) or None),
            clothing=self._option("clothing", Options.clothing),
            seed=self._option("seed", Options.seed, (0, 2**63 - 1)),
            shoes_m=self._option("shoes", Options.shoes, (0.0, HIGHEST_HEEL_M)),
            mishaps=tuple(filter(None, self._option("mishaps", Options.mishaps).split(","))),
        )
        world = World(scenario)
        self._stack = ExitStack()
        self._booth = self._stack.enter_context(EmulatedBooth(world, Path(hardware_file).parent))
        truth = world.truth().items()
        sizes = [size_message(size, Reading(value, "given", (value, value))) for size, value in truth]
        self.offer(TRUTH).publish(msg.Measurements(sizes=sizes, simulated=True))
        self.listen(PROMPT, self._on_prompt)

    def close(self) -> None:
        self._stack.close()

    def _option(self, name: str, default: Setting, limits: tuple[Setting, Setting] | None = None) -> Setting:
        return self.setting(name, default, describe(name), limits)

    def _on_prompt(self, prompt: msg.Prompt) -> None:
        if prompt.stance in STANCES:
            self._booth.ask(STANCES[prompt.stance])
