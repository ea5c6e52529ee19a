"""What fusion, fitting and deformation share."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import mias_ros.msg as msg
from mias_ros.errors import MiasError
from mias_ros.nodes.base import BoothNode
from mias_ros.nodes.options import Options, describe
from mias_ros.nodes.topics import FAILURE


class Stage(BoothNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._failures = self.offer(FAILURE)
        self._rehearsed = False

    def rehearse(self, job: Callable[[], object]) -> None:
        """Once, in the background: it loads the models while the first person is still being scanned."""
        if not self._rehearsed:
            self._rehearsed = True
            Thread(target=job, daemon=True).start()

    def results_dir(self) -> Path:
        return Path(self.setting("results_dir", Options.results_dir, describe("results_dir")))

    def fail(self, scan_id: str, message: str) -> None:
        self.get_logger().warning(message)
        self._failures.publish(msg.Failure(scan_id=scan_id, message=message))

    @contextmanager
    def working_on(self, scan_id: str) -> Iterator[None]:
        """An error within ends this scan, and leaves the booth ready for the next."""
        try:
            yield
        except (MiasError, OSError) as error:
            self.fail(scan_id, str(error))
        except Exception as error:
            self.get_logger().error(traceback.format_exc())
            self.fail(scan_id, f"The {self.get_name()} node failed ({error!r}). Please report this.")
