"""How long the canvas takes to open a flow of 200 steps, and how smoothly it drags one, beside a flow of 10.

    python -m benchmarks.canvas

It starts its own server, and uses the Chromium on PATH, headless and with no GPU. The flows have no
positions, so opening includes laying them out. Opening is timed from the request for the page to the
first frame after its arrows are drawn.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

import httpx2
from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM
from tests.support.install import free_port

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
PASSWORD = "only for this benchmark"
OPENINGS = 3
WATCH_OPENING = """new MutationObserver((_, observer) => {
  if (!document.querySelector(".cv-label")) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => (window.openedAt = performance.now())));
}).observe(document, { childList: true, subtree: true })"""
# One move a frame, from inside the page, so that the driver's round trips aren't counted.
DRAG = """async (step) => {
  const { x, y } = step.getBoundingClientRect();
  const send = (target, type, by) => target.dispatchEvent(
    new MouseEvent(type, { view: window, bubbles: true, clientX: x + 3 + by, clientY: y + 3 + by }));
  const times = [];
  send(step, "mousedown", 0);
  for (let by = 1; by <= 90; by++) {
    send(window, "mousemove", by);
    times.push(await new Promise(requestAnimationFrame));
  }
  send(window, "mouseup", 90);
  if (step.getBoundingClientRect().x < x + 60) throw new Error("The step didn't move.");
  return times.slice(1).map((time, index) => time - times[index]);
}"""


def flow_of(count):
    """Each step leads to two more, and to the one ending; every fifth also leads back."""
    steps = []
    for n in range(count - 1):
        targets = [f"s{to}" for to in (2 * n + 1, 2 * n + 2) if to < count - 1] + ["bye"]
        targets += [f"s{n // 3}"] if n % 5 == 4 else []
        paths = [{"to": to, "when": "ai", "condition": f"The caller asks about {to}."} for to in targets]
        steps.append({"id": f"s{n}", "kind": "reply", "instructions": f"Explain topic {n}.", "paths": paths})
    return {"format": 1, "name": f"{count} steps", "steps": [*steps, {"id": "bye", "kind": "end"}]}


@contextmanager
def server():
    port = free_port()
    with tempfile.TemporaryDirectory() as home:
        env = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        env |= {"CALLPATH_HOME": home, "CALLPATH_ADMIN_PASSWORD": PASSWORD, "CALLPATH_PRELOAD": "0"}
        command = [sys.executable, MANAGE, "serve", "--port", str(port)]
        url = f"http://127.0.0.1:{port}"
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
            try:
                while process.poll() is None:
                    with suppress(httpx2.TransportError):
                        httpx2.get(f"{url}/healthz", trust_env=False)
                        break
                    time.sleep(0.3)
                yield url
            finally:
                process.terminate()


def measure(page, flow):
    page.goto("/admin/flows/agent/add/?start=file")
    file = {"name": "flow.json", "mimeType": "application/json", "buffer": json.dumps(flow).encode()}
    page.set_input_files("[name=file]", file)
    page.get_by_role("button", name="Create").click()
    page.wait_for_function("window.openedAt")
    openings = []
    for _ in range(OPENINGS):
        page.reload()
        openings.append(page.wait_for_function("window.openedAt").json_value())
    step = page.locator(".react-flow__node[data-id=s0]")
    near = step.evaluate(DRAG)
    page.get_by_role("button", name="Fit view").click()
    page.wait_for_timeout(2000)
    return median(openings), near, step.evaluate(DRAG)


def main():
    with server() as url, sync_playwright() as playwright:
        options = ["--disable-gpu", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=options)
        page = browser.new_page(base_url=url, viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        page.add_init_script(WATCH_OPENING)
        page.goto("/admin/login/")
        page.fill("[name=username]", "admin")
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(lambda url: "/login/" not in url)
        print(
            f"Load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores. At 60 frames a second, one is 17 ms."
        )
        opened = []
        for flow in map(flow_of, (10, 200)):
            opening, *drags = measure(page, flow)
            opened.append(opening)
            paths = sum(len(step.get("paths", [])) for step in flow["steps"])
            print(f"{flow['name']}, {paths} paths: opens in {opening:.0f} ms (median of {OPENINGS})")
            for view, frames in zip(("as opened", "zoomed out to fit"), drags, strict=True):
                slow = quantiles(frames, n=20)[-1]
                print(f"  a frame of dragging, {view}: median {median(frames):.0f} ms, p95 {slow:.0f} ms")
        print(f"200 steps take {opened[1] / opened[0]:.1f} times as long to open as 10.")


if __name__ == "__main__":
    main()
