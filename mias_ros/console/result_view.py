"""One result, and several side by side."""

from collections.abc import Callable, Sequence
from functools import partial
from math import atan2, hypot, pi
from urllib.parse import quote

from nicegui import binding, ui

from mias_ros.console.archive import Entry
from mias_ros.result import Result
from mias_ros.results import display
from mias_ros.results.exports import EXPORTS
from mias_ros.results.folder import REPORT_FILE, picture_names
from mias_ros.sizes import SIZES

# NiceGUI goes on drawing every scene that it has shown. With no graphics card, that starves the next scan.
DRAW_ONLY_IF_SHOWN = """() => {
    const renderer = getElement(%d).renderer, draw = renderer.render.bind(renderer);
    renderer.render = (...view) => renderer.domElement.isConnected && draw(...view);
}"""


def title(entry: Entry) -> str:
    return f"{entry.name}, {entry.made:%Y-%m-%d %H:%M}"


def show_result(entry: Entry, result: Result, system: ui.toggle) -> None:
    address = f"/results/{quote(entry.folder.name)}"
    ui.label("\n".join(display.cautions(result))).classes("notice whitespace-pre-line")
    with ui.row().classes("items-center gap-2").props("role=group aria-label=Downloads"):
        if (entry.folder / REPORT_FILE).is_file():
            ui.button("Report", icon="print").props(f'href="{address}/files/{REPORT_FILE}" target=_blank')
        for kind, export in EXPORTS.items():
            ui.button(export.title).props(f'outline download href="{address}/exports/{kind}"')
    with ui.element().classes("result"):
        _mannequin(f"{address}/taped.glb", result.sizes["height"])
        _size_table(("Size", "95% interval", "Source"), partial(_described, result), system)
    with ui.row():
        for name in picture_names(entry.folder):
            ui.element("img").props(f'src="{address}/files/{quote(name)}" alt="A measured photo"').classes(
                "h-96"
            )


def show_comparison(results: Sequence[tuple[Entry, Result]], system: ui.toggle) -> None:
    ui.label(
        "Changes are from the oldest result. A star marks one too large to be put down to the intervals."
    )
    first, *later = (title(entry) + " (simulated)" * result.simulated for entry, result in results)
    headings = [first, *(heading for each in later for heading in (each, "Change"))]
    _size_table(headings, partial(_compared, [result for _, result in results]), system)


def _mannequin(address: str, height: float) -> None:
    camera = ui.scene.perspective_camera(fov=25)
    with ui.scene(grid=False, camera=camera, background_color="#eceff1").classes("mannequin") as scene:
        # The scene has z up.
        scene.gltf(address).rotate(pi / 2, 0, 0)
        # A lamp shines along its own x axis.
        for x, y in ((-4, -3), (4, 3)):
            scene.spot_light(intensity=3, decay=0).move(x, y, 2).rotate(0, 0, atan2(-y, -x))
    scene.on("init", js_handler=DRAW_ONLY_IF_SHOWN % scene.id)
    scene.move_camera(x=-0.8 * height, y=-2.45 * height, z=0.7 * height, look_at_z=height / 2, duration=0)


def _size_table(headings: Sequence[str], cells: Callable[[str, str], list[str]], system: ui.toggle) -> None:
    """`cells` gives a size's row, from its name and the system of units."""
    columns = [
        {"name": str(at), "field": str(at), "label": text, "align": "right" if at else "left"}
        for at, text in enumerate(("", *headings))
    ]

    def rows(*_: object) -> list[dict[str, str]]:
        names = SIZES if every.value else display.MAIN_SIZES
        texts = ([display.label(name), *cells(name, system.value)] for name in names)
        return [{str(at): text for at, text in enumerate(row)} for row in texts]

    with ui.column().classes("w-full gap-0 min-w-0"):
        table = ui.table(columns=columns, rows=[], row_key="0").props("flat dense").classes("w-full")
        every = ui.switch("Every size", on_change=lambda: table.update_rows(rows()))
    # Unlike a handler on the toggle, a binding ends with the table.
    binding.bind_from(table, "rows", system, "value", rows)


def _described(result: Result, name: str, system: str) -> list[str]:
    if not (reading := result.readings.get(name)):
        return []
    return [
        display.amount(name, reading.value, system),
        display.interval(name, reading, system),
        reading.source,
    ]


def _compared(results: Sequence[Result], name: str, system: str) -> list[str]:
    readings = [result.readings[name] for result in results if name in result.readings]
    if len(readings) < len(results):
        return []
    first, *later = readings
    cells = [f"{display.amount(name, first.value, system)}, {first.source}"]
    for reading in later:
        change = display.number(name, reading.value - first.value, system, "+")
        doubt = hypot(*(each.interval[1] - each.interval[0] for each in (first, reading))) / 2
        star = " *" if float(change) and abs(reading.value - first.value) > doubt else ""
        cells += [f"{display.amount(name, reading.value, system)}, {reading.source}", change + star]
    return cells
