"""Chromium, and what a person does in the console."""

import json
import os
import shutil

import pytest

from tests.support.cli import example

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


def launch(playwright):
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH.")
    return playwright.chromium.launch(executable_path=found, args=FLAGS)


def sign(page, number, pointer="pen", every=3):
    """Writes an example on the pad through the browser's input pipeline, and returns how many points it sent."""
    strokes = json.loads(example("pen", number).read_bytes())["strokes"]
    page.locator(".pad").scroll_into_view_if_needed()
    box = page.locator(".pad canvas").bounding_box()
    xs, ys, pressures = ([value for stroke in strokes for value in stroke[key]] for key in ("x", "y", "pressure"))
    scale = 0.8 * min(box["width"] / (max(xs) - min(xs)), box["height"] / (max(ys) - min(ys)))
    devtools = page.context.new_cdp_session(page)
    start, sent = page.evaluate("Date.now()"), 0
    for stroke in strokes:
        points = list(zip(stroke["x"], stroke["y"], stroke["t"], stroke["pressure"], strict=True))[::every]
        phases = ["Pressed", *["Moved"] * (len(points) - 1), "Released"]
        for phase, (x, y, t, pressure) in zip(phases, [*points, points[-1]], strict=True):
            at = {
                "x": box["x"] + 0.1 * box["width"] + (x - min(xs)) * scale,
                "y": box["y"] + 0.1 * box["height"] + (y - min(ys)) * scale,
                "force": pressure / max(pressures) if pointer == "pen" else 0.5,
            }
            _dispatch(devtools, pointer, phase, at, (start + t) / 1000)
            sent += 1
    return sent


def _dispatch(devtools, pointer, phase, at, timestamp):
    if pointer == "touch":
        kind = {"Pressed": "touchStart", "Moved": "touchMove", "Released": "touchEnd"}[phase]
        event = {"type": kind, "touchPoints": [] if phase == "Released" else [at]}
        devtools.send("Input.dispatchTouchEvent", event | {"timestamp": timestamp})
    else:
        event = {"type": f"mouse{phase}", "button": "left", "buttons": int(phase != "Released"), "pointerType": pointer}
        devtools.send("Input.dispatchMouseEvent", event | at | {"timestamp": timestamp})
