"""The tabs that need no booth: photos, and typed sizes."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from nicegui import events, ui

from mias_ros import api
from mias_ros.console.archive import Archive
from mias_ros.console.person_form import PersonForm
from mias_ros.console.widgets import Refusal, SizeInput
from mias_ros.errors import MiasError
from mias_ros.evidence import Evidence, Observation, sex_named
from mias_ros.result import Result
from mias_ros.results.display import label
from mias_ros.results.folder import write_result
from mias_ros.sizes import SIZES
from mias_ros.vision.dimensions import MOST_PHOTOS

FIRST_SIZES = ("height", "weight", "chest_girth", "waist_girth", "hip_girth", "leg_length")
MOST_PHOTO_BYTES = 80_000_000

_one_at_a_time = asyncio.Lock()


class _Entry:
    def __init__(self, archive: Archive, system: ui.toggle, on_result: Callable[[Path], None]) -> None:
        self._archive, self._system, self._on_result = archive, system, on_result
        self._inputs: dict[str, SizeInput] = {}
        with ui.card().classes("form"):
            self._person = PersonForm()
            self._grid = ui.element().classes("sizes")
            self._lay_out()
            self._refusal = Refusal()
            self._button = ui.button("Make the mannequin", on_click=self._make).props("size=lg")

    def _lay_out(self) -> None:
        raise NotImplementedError

    def _job(self, sex: str, sizes: dict[str, Observation]) -> Callable[[], Result]:
        raise NotImplementedError

    def _add(self, *names: str) -> None:
        with self._grid:
            self._inputs |= {
                name: SizeInput(name, self._system) for name in names if name not in self._inputs
            }

    def _clear(self) -> None:
        self._person.clear()
        for field in self._inputs.values():
            field.value = ""

    async def _make(self) -> None:
        self._button.props("loading").disable()
        try:
            with self._refusal.catching():
                name, sex = self._person.person()
                sizes = {size: seen for size, field in self._inputs.items() if (seen := field.observation())}
                job = self._job(sex, sizes)
                # In a thread, so that Stop is still heard.
                async with _one_at_a_time:
                    with self._archive.admitting(name) as folder:
                        await asyncio.to_thread(lambda: write_result(job(), folder))
                self._clear()
                self._on_result(folder)
        finally:
            self._button.props(remove="loading").enable()


class TypedTab(_Entry):
    def _lay_out(self) -> None:
        self._add(*FIRST_SIZES)
        ui.label("Any few sizes will do. The others are inferred, and marked so.")
        choices = {name: label(name) for name in SIZES if name not in FIRST_SIZES}
        more = ui.select(choices, label="Add another size", with_input=True).props("outlined").classes("w-64")
        more.on_value_change(lambda event: self._add(event.value) if event.value else None)

    def _job(self, sex: str, sizes: dict[str, Observation]) -> Callable[[], Result]:
        return partial(api.reconstruct, Evidence(sizes, sex_named(sex)))


class PhotosTab(_Entry):
    def _lay_out(self) -> None:
        self._photos: list[tuple[str, bytes]] = []
        self._add("height", "weight")
        ui.label(
            "One photo from the front and one from the side, from head to feet, with the arms away from "
            "the body. Photos measure the clothes, so they must fit closely. The weight may be left out."
        )
        self._upload = ui.upload(
            label="Photos",
            multiple=True,
            auto_upload=True,
            max_files=MOST_PHOTOS,
            max_file_size=MOST_PHOTO_BYTES,
            on_upload=self._receive,
            on_rejected=lambda: self._refusal.set_text(
                f"Choose up to {MOST_PHOTOS} different photos, each under {MOST_PHOTO_BYTES // 10**6} MB."
            ),
        )
        self._upload.props('accept="image/*,.heic,.heif" batch no-thumbnails flat bordered').classes("w-full")
        self._upload.on("removed", self._forget, js_handler="files => emit(files.map(file => file.name))")

    async def _receive(self, upload: events.UploadEventArguments) -> None:
        self._photos.append((upload.file.name, await upload.file.read()))

    def _forget(self, removal: events.GenericEventArguments) -> None:
        self._photos = [photo for photo in self._photos if photo[0] not in removal.args]

    def _job(self, sex: str, sizes: dict[str, Observation]) -> Callable[[], Result]:
        if "height" not in sizes:
            raise MiasError("Enter the height: it gives the photos their scale.")
        photos = (content for _, content in self._photos)
        weight = sizes["weight"].value if "weight" in sizes else None
        return partial(api.photos, *photos, height=sizes["height"].value, weight=weight, sex=sex or None)

    def _clear(self) -> None:
        super()._clear()
        self._photos = []
        self._upload.reset()
