"""The operator's page, from a click until Chromium shows the answer: python benchmarks/page.py"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from photos import photo_sets
from playwright.sync_api import Page, expect, sync_playwright
from timing import cold_and_warm, show

PATIENCE_MS = 180_000


@contextmanager
def console(results: Path) -> Iterator[str]:
    line = [sys.executable, "-m", "mias_ros", "console", "--port=0", f"--results={results}"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)


def fill_in(page: Page, tab: str, **sizes: str) -> None:
    page.get_by_role("tab", name=tab).click()
    page.get_by_label("Name", exact=True).fill("Benchmark")
    page.get_by_role("checkbox", name="agrees").click()
    for label, text in sizes.items():
        page.get_by_label(label, exact=True).fill(text)


def await_sizes(page: Page) -> None:
    page.get_by_role("cell", name="Hip girth", exact=True).wait_for()


def make(page: Page, paths: list[Path]) -> None:
    if paths:
        page.locator("input[type=file]").set_input_files(paths)
        expect(page.locator(".q-uploader__file--uploaded")).to_have_count(len(paths), timeout=PATIENCE_MS)
    page.get_by_role("button", name="Make the mannequin").click()
    await_sizes(page)


def download(page: Page) -> None:
    with page.expect_download() as started:
        page.get_by_role("link", name="Valentina").click()
    started.value.path()


def list_results(page: Page) -> None:
    page.get_by_role("tab", name="Results").click()
    page.get_by_role("cell", name="Benchmark").first.wait_for()


def scan(page: Page) -> float:
    """Seconds from the end of the last sweep until the sizes are shown."""
    fill_in(page, "Booth")
    page.get_by_role("button", name="Start the scan").click()
    page.wait_for_function("document.body.innerText.includes('Making the mannequin')", polling=20)
    start = time.perf_counter()
    await_sizes(page)
    return time.perf_counter() - start


def main(folder: Path, page: Page) -> None:
    sets, height_m = photo_sets(folder)
    height, results, start = f"{100 * height_m:.1f}", folder / "results", time.perf_counter()
    with console(results) as address:
        page.goto(address)
        expect(page.get_by_role("button", name="Start the scan")).to_be_enabled(timeout=PATIENCE_MS)
        show("mias console, until a scan can start", f"{time.perf_counter() - start:7.2f} s")
        typed = partial(fill_in, page, "Typed sizes", Height=height, Weight="66")
        show("Typed sizes", cold_and_warm(partial(make, page, []), typed))
        show("A download", cold_and_warm(partial(download, page)))
        for name, paths in sets.items():
            show(
                name,
                cold_and_warm(partial(make, page, paths), partial(fill_in, page, "Photos", Height=height)),
            )
        show("A scan, from its last reading", f"{scan(page):7.2f} s first, {scan(page):.2f} s later")
        for count in (200, 2000):
            stored = list(results.iterdir())
            for number in range(len(stored), count):
                shutil.copytree(stored[0], results / str(number), copy_function=os.link)
            leave = page.get_by_role("tab", name="Booth").click
            show(f"The list of {count:,} results", cold_and_warm(partial(list_results, page), leave))
        page.close()


if __name__ == "__main__":
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    if not (chromium := shutil.which("chromium")):
        sys.exit("The page is timed in Chromium: apt install chromium")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
        tab = driver.chromium.launch(executable_path=chromium, args=flags).new_page()
        tab.set_default_timeout(PATIENCE_MS)
        main(Path(scratch), tab)
