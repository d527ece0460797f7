"""Takes the README's picture of the HTML report, in Chromium: python report_picture.py SAMPLES OUT.png"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

_FILES = ("broken/hangar-lost-uvs.flt", "broken/hangar-wrong-case.flt", "airfield")


def main(samples: Path, output: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder, "report.html")
        options = ["--no-cache", "--profile", "strict", "--format", "html", "-o", str(report)]
        subprocess.run([sys.executable, "-m", "scenelint", "check", *_FILES, *options], cwd=samples, check=False)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(report.as_uri())
        page.screenshot(path=output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
