"""One way to drive Chromium and WebKit, so that a flow is written once.

Playwright drives Chromium. It cannot drive a system's own WebKit, so Selenium does that, on a
virtual screen. Both find things by the words on them, and press with real input events.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests.conftest import missing

PATIENCE = 30  # seconds
CONTROLS = "button, a, summary, label"
# The first element in view with these words, in the dialog if that is open.
FIND = """([selector, words, within]) => {
    const tidy = (text) => (text ?? "").replace(/\\s+/g, " ").trim();
    const top = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
    const roots = within ? [...top.querySelectorAll("[aria-label]")].filter((it) => it.getAttribute("aria-label") === within) : [top];
    const folded = (it) => [...document.querySelectorAll("details:not([open])")].some((fold) => fold.contains(it) && !fold.firstElementChild.contains(it));
    const names = (it) => [it.textContent, it.getAttribute("aria-label"), it.name, ...[...(it.labels ?? [])].map((label) => label.textContent)];
    return document.readyState === "complete" && roots.flatMap((root) => [...root.querySelectorAll(selector)]).find(
        (it) => it.getClientRects().length && !it.disabled && !folded(it) && names(it).map(tidy).includes(words)) || null;
}"""


def until(look, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.05)
    return found


class Screen:
    """One person's browser. An engine gives `open`, `run`, `_element`, `_click` and `_type`."""

    def text(self):
        return self.run("() => document.body?.innerText ?? ''") or ""

    def find(self, selector, words, within=None):
        return until(
            lambda: self._element([selector, words, within]),
            lambda: f"There is no {words!r} in:\n{self.text()}",
        )

    def tap(self, *names, within=None):
        for name in names:
            until(
                lambda name=name: self._click(self.find(CONTROLS, name, within)),
                lambda name=name: f"{name} is covered.",
            )

    def fill(self, label, text):
        self._type(self.find("input, textarea", label), text)

    def sees(self, text):
        until(
            lambda: text.lower() in self.text().lower(),
            lambda: f"There is no {text!r} in:\n{self.text()}",
        )

    def dialog_closes(self):
        until(lambda: self.run("() => !document.querySelector('dialog[open]')"), self.text)

    def width(self):
        """How far the page is wider than its window."""
        return self.run(
            "() => document.documentElement.scrollWidth - document.documentElement.clientWidth"
        )


class ChromiumScreen(Screen):
    def __init__(self, page):
        self.page = page

    def _unless_leaving(self, work):
        from playwright.sync_api import Error

        try:
            return work()
        except Error:  # the page is changing under the question, which is then asked again
            return None

    def open(self, address):
        self.page.goto(address)

    def run(self, function):
        return self._unless_leaving(lambda: self.page.evaluate(function))

    def _element(self, wanted):
        return self._unless_leaving(lambda: self.page.evaluate_handle(FIND, wanted).as_element())

    def _click(self, element):
        return self._unless_leaving(lambda: element.click() or True)

    def _type(self, element, text):
        element.fill(text.removesuffix("\n"))
        if text.endswith("\n"):
            element.press("Enter")

    def upload(self, label, path):
        self.find("input", label).set_input_files(path)


class WebKitScreen(Screen):
    def __init__(self, driver):
        self.driver = driver

    def _unless_leaving(self, work):
        from selenium.common import WebDriverException

        try:
            return work()
        except WebDriverException:
            return None

    def open(self, address):
        self.driver.get(address)

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self._unless_leaving(lambda: self.driver.execute_script(script, *arguments))

    def _element(self, wanted):
        return self.run(FIND, wanted)

    def _click(self, element):
        self.run("(it) => it.scrollIntoView({ block: 'center' })", element)
        return self._unless_leaving(lambda: element.click() or True)

    def _type(self, element, text):
        element.clear()
        element.send_keys(text.replace("\n", "\ue007"))

    def upload(self, label, path):
        self.find("input", label).send_keys(str(path))


@contextmanager
def virtual_display():
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        missing("WebKit needs WebKitWebDriver and Xvfb: on Debian, webkit2gtk-driver and xvfb.")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1800x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


@contextmanager
def webkit(display, width, height):
    from selenium import webdriver

    environment = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    if os.geteuid() == 0:  # its sandbox does not start as root in a container
        environment["WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS"] = "1"
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), ""))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
    with webdriver.WebKitGTK(options=options, service=service) as driver:
        driver.set_window_size(width, height)  # its toolbar keeps it at least 447 wide
        yield WebKitScreen(driver)
