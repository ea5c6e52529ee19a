"""The page in a real browser, with no booth."""

import io
import json
import time
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mias_ros import api
from mias_ros.results.folder import write_person, write_result
from tests.console.support import admit, button, console, size_row, tab

AWKWARD = "=1+1 <b>x</b> ../x {{7*7}}"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console") / "results"
    for key, waist in (("spring", 0.71), ("autumn", 0.75)):
        write_person(folder / key, f"Fitting in {key}")
        write_result(api.fit("female", height=1.65, waist_girth=waist), folder / key)
    return folder


@pytest.fixture(scope="module")
def address(results):
    with console(results, "--no-booth") as address:
        yield address


def get(address, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request(method, path, headers={name.replace("_", "-"): text for name, text in headers.items()})
    return connection.getresponse()


def tape_pixels(page):
    picture = Image.open(io.BytesIO(page.locator(".mannequin canvas").screenshot())).convert("RGB")
    red, green, _ = np.asarray(picture, int).T
    return (green > red + 50).sum() if (red > green + 10).mean() > 0.03 else 0


def test_a_mannequin_that_is_out_of_sight_is_not_drawn(page, address):
    page.add_init_script("""
        window.draws = 0;
        const draw = WebGL2RenderingContext.prototype.drawElements;
        WebGL2RenderingContext.prototype.drawElements = function (...all) { draws++; draw.apply(this, all); };
    """)
    page.goto(address)
    tab(page, "Results")
    page.get_by_role("cell", name="Fitting in spring").click()
    page.wait_for_function("draws > 0")
    tab(page, "Booth")
    expect(page.locator(".mannequin canvas")).to_have_count(0)
    before = page.evaluate("draws")
    page.wait_for_timeout(1000)
    assert page.evaluate("draws") == before


def test_typed_sizes_become_a_mannequin_and_downloads_that_keep_the_name_as_text(page, address, results):
    page.goto(address)
    tab(page, "Typed sizes")
    page.get_by_label("Height", exact=True).fill("5'5\"")
    page.get_by_label("Waist girth").fill("28")
    page.get_by_label("Name", exact=True).fill(AWKWARD)
    button(page, "Make the mannequin").click()
    expect(page.get_by_text("Ask for the person's consent")).to_be_visible()
    admit(page, AWKWARD)
    button(page, "Make the mannequin").click()
    expect(page.get_by_text("inches taken for centimetres")).to_be_visible()
    assert {folder.name for folder in results.iterdir()} == {"spring", "autumn"}

    button(page, "inches").click()
    button(page, "Make the mannequin").click()
    expect(page.get_by_role("heading")).to_contain_text(AWKWARD)
    expect(size_row(page, "Height")).to_contain_text("65.00 in")
    button(page, "cm").click()
    expect(size_row(page, "Height")).to_contain_text("165.1 cm")
    expect(size_row(page, "Hip girth")).to_contain_text("inferred")
    deadline = time.monotonic() + 120
    while tape_pixels(page) < 200:
        assert time.monotonic() < deadline, "the 3D view shows no mannequin with tape lines"

    with page.expect_download() as started:
        page.get_by_role("link", name="Valentina").click()
    assert "/" not in started.value.suggested_filename and started.value.suggested_filename.endswith(".vit")
    assert ElementTree.parse(started.value.path()).findtext("personal/given-name") == AWKWARD
    with page.context.expect_page() as report:
        page.get_by_role("link", name="Report").click()
    tab(page, "Typed sizes")
    expect(report.value.locator("h1")).to_have_text(AWKWARD)
    expect(page.get_by_role("checkbox", name="agrees")).not_to_be_checked()
    (person,) = (file for file in results.glob("2*/person.json"))
    assert json.loads(person.read_text())["consented"] and list(results.parent.iterdir()) == [results]


def test_results_are_compared_reopened_and_deleted(page, address, results):
    write_person(results / "doomed", "<i>Doomed</i>")
    page.goto(address)
    tab(page, "Results")
    for season in ("spring", "autumn"):
        page.get_by_role("row", name=season).get_by_role("checkbox").click()
    button(page, "Compare").click()
    expect(size_row(page, "Waist girth")).to_contain_text("+4.0 *")
    expect(size_row(page, "Neck girth")).not_to_contain_text("*")

    button(page, "All results").click()
    page.get_by_role("cell", name="Fitting in autumn").click()
    expect(size_row(page, "Waist girth")).to_contain_text("75.0 cm")

    button(page, "All results").click()
    page.get_by_role("row", name="<i>Doomed</i>").get_by_role("checkbox").click()
    button(page, "Delete").click()
    expect(button(page, "Delete for good")).to_be_visible()
    assert (results / "doomed").exists()
    button(page, "Delete for good").click()
    expect(page.get_by_role("row", name="spring")).to_be_visible()
    assert not (results / "doomed").exists() and (results / "spring").exists()


def test_stop_is_always_in_sight_and_says_when_nothing_heard_it(page, address):
    page.goto(address)
    tab(page, "Typed sizes")
    for width, height in ((1366, 500), (768, 500)):
        page.set_viewport_size({"width": width, "height": height})
        button(page, "Make the mannequin").scroll_into_view_if_needed()
        expect(button(page, "STOP")).to_be_in_viewport(ratio=1)
        assert page.evaluate("scrollY > 0 && document.documentElement.scrollWidth <= innerWidth")
    button(page, "STOP").click()
    expect(page.get_by_text("Press its emergency stop")).to_be_visible()


def test_another_site_in_the_browser_gets_nothing(page, address, tmp_path):
    (tmp_path / "index.html").write_text("<body></body>")
    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=site.serve_forever, daemon=True).start()
    tries = """async address => {
        const socket = address.replace("http", "ws") + "_nicegui_ws/socket.io/?EIO=4&transport=websocket";
        const open = (onopen, onerror) => Object.assign(new WebSocket(socket), {onopen, onerror});
        const reached = promise => promise.then(() => true, () => false);
        return [
            await reached(fetch(address + "results/spring/exports/csv")),
            await reached(fetch(address + "results/spring/files/report.html", {mode: "no-cors"})),
            await reached(new Promise(open)),
        ];
    }"""
    try:
        page.goto(address)
        assert page.evaluate(tries, address) == [True, True, True]
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        assert page.evaluate(tries, address) == [False, False, False]
        page.set_content(f'<iframe src="{address}"></iframe>')
        assert "STOP" not in page.frames[1].content()
    finally:
        site.shutdown()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "shop.example"},
        {"Origin": "http://shop.example"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_requests_from_elsewhere_are_refused(address, headers):
    assert get(address, "/results/spring/exports/csv", **headers).status == 403
    assert get(address, "/stop", "POST", **headers).status == 403


def test_only_a_results_own_files_are_served_and_never_cached(address, results):
    assert get(address, "/results/spring/exports/csv").getheader("Cache-Control") == "no-store"
    for path in (
        "spring/files/person.json",
        "%2E%2E/files/report.html",
        "gone/taped.glb",
        "spring/exports/x",
    ):
        assert get(address, f"/results/{path}").status == 404
