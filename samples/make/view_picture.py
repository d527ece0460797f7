"""Takes the README's picture of `scenelint view`. Needs Chromium, and the `test` extra.

python samples/make/view_picture.py OUT.png
"""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

SETTLING = 6000  # milliseconds; without a GPU the camera's flight takes long


def pose(page: Page) -> None:
    page.locator(".mantine-Notification-closeButton").click()  # a warning that there is no GPU
    page.get_by_role("button", name="nonstandard-node-name").click()
    page.get_by_text("Help:").wait_for()
    page.wait_for_timeout(SETTLING)
    page.mouse.move(300, 400)
    page.mouse.wheel(0, 600)
    for button, end in (("right", (470, 350)), ("left", (265, 460))):  # pans, then orbits
        page.mouse.move(300, 400)
        page.mouse.down(button=button)
        page.mouse.move(*end)
        page.mouse.up(button=button)
    for label, value in (("turet yaw", "25"), ("Gun pitch", "14")):
        page.get_by_text(label).locator("xpath=ancestor::*[.//input][1]").get_by_role("textbox").fill(value)
    page.wait_for_timeout(SETTLING)


def main(output: str) -> None:
    command = [sys.executable, "-m", "scenelint", "view", "tank.flt", "--no-browser"]
    folder = Path(__file__).parents[1] / "vehicles" / "wrong"
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1200, "height": 840})
                page.goto(server.stdout.readline())
                pose(page)
                picture = Image.open(io.BytesIO(page.screenshot()))
        finally:
            server.terminate()
    picture.convert("RGB").save(output, optimize=True)


if __name__ == "__main__":
    main(sys.argv[1])
