"""Headless Chromium, driven over its DevTools pipe with real mouse and key events."""
import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

PATIENCE = 60  # seconds; only a hang should ever use them up
FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
         "--disable-dev-shm-usage", "--no-proxy-server", "--force-prefers-reduced-motion",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39,
             "ArrowDown": 40}
# The middle of the first visible match, provided that nothing covers it.
MIDDLE = """((selector, text) => {
    const found = [...document.querySelectorAll(selector)].find(e => e.offsetWidth && e.textContent.includes(text));
    if (!found) return null;
    found.scrollIntoView({block: "nearest"});
    const box = found.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
    return found.contains(document.elementFromPoint(x, y)) && [x, y];
})"""


def find_chromium():
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else ["chromium", "chromium-browser", "google-chrome"]
    for path in filter(None, map(shutil.which, names)):
        return path
    raise AssertionError(f"none of {', '.join(names)} is on the PATH; set CHROMIUM to the browser's program")


class Browser:
    """One page. `errors` gathers its console errors, failed loads and uncaught exceptions."""

    def __init__(self, width=1280, height=800):
        self.errors, self.sent, self.unread, self.session = [], 0, b"", None
        self.profile = tempfile.mkdtemp(prefix="wayfare-browser-")
        self._start()
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(width, height)

    def _start(self):
        its_input, self.requests = os.pipe()
        self.replies, its_output = os.pipe()

        def place_pipes():  # Chromium reads descriptor 3 and writes 4
            for number, end in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (its_input, its_output)], 3):
                os.dup2(end, number)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen([find_chromium(), *FLAGS, *as_root, f"--user-data-dir={self.profile}",
                                         "--no-startup-window"], preexec_fn=place_pipes, close_fds=False,
                                        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)

    def _receive(self):
        while b"\0" not in self.unread:
            more = select.select([self.replies], [], [], PATIENCE)[0] and os.read(self.replies, 1 << 20)
            if not more:
                raise AssertionError("the browser has ended, or does not answer")
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def _note(self, method, event):
        if method == "Runtime.exceptionThrown":
            details = event["exceptionDetails"]
            self.errors.append(details.get("exception", {}).get("description", details["text"]))
        elif method == "Runtime.consoleAPICalled" and event["type"] in ("error", "assert"):
            self.errors.append(" ".join(str(part.get("value", part.get("description"))) for part in event["args"]))
        elif method == "Log.entryAdded" and event["entry"]["level"] == "error":
            self.errors.append(f"{event['entry']['text']} {event['entry'].get('url', '')}")

    def call(self, method, **parameters):
        """The result of one DevTools command."""
        self.sent += 1
        session = {"sessionId": self.session} if self.session else {}
        command = {"id": self.sent, "method": method, "params": parameters, **session}
        os.write(self.requests, json.dumps(command).encode() + b"\0")
        while (message := self._receive()).get("id") != self.sent:
            self._note(message.get("method"), message.get("params"))
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']['message']}")
        return message["result"]

    def run(self, script):
        """The value of a JavaScript expression, awaited if it is a promise."""
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def wait(self, script):
        """The expression's value, once it is truthy. It may throw until then, as it does while a page loads."""
        deadline, last = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            try:
                if last := self.run(script):
                    return last
            except RuntimeError as error:
                last = error
            time.sleep(0.03)
        raise AssertionError(f"never true: {script}\nlast: {last}\nconsole: {self.errors}")

    def open(self, url):
        """Loads the page afresh, even if only its fragment differs."""
        if self.run("window.left = true, location.href").split("#")[0] == url.split("#")[0]:
            self.run(f"history.replaceState(null, '', {json.dumps(url)}), location.reload()")
        else:
            self.call("Page.navigate", url=url)
        self.wait("!window.left && document.readyState === 'complete'")

    def resize(self, width, height, scale=1):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=scale,
                  mobile=False)

    def set_dark(self, dark):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)

    def hover(self, x, y):
        self.mouse("mouseMoved", x, y)

    def click_at(self, x, y, count=1):
        for number in range(1, count + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.mouse(kind, x, y, button="left", clickCount=number)

    def click(self, selector, text=""):
        """Clicks the first visible element that matches and holds the text, once there is one."""
        self.click_at(*self.wait(f"{MIDDLE}({json.dumps(selector)}, {json.dumps(text)})"))

    def drag(self, start, end):
        self.mouse("mousePressed", *start, button="left", clickCount=1)
        for share in (0.5, 1):
            self.mouse("mouseMoved", *(a + (b - a) * share for a, b in zip(start, end)), button="left", buttons=1)
        self.mouse("mouseReleased", *end, button="left", clickCount=1)

    def wheel(self, x, y, delta):
        self.mouse("mouseWheel", x, y, deltaX=0, deltaY=delta)

    def press(self, key):
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text if kind == "keyDown" else "",
                      windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def type(self, text):
        """Replaces the text of the field that has the focus."""
        self.run("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def close(self):
        os.close(self.requests)  # which tells Chromium to end
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            os.close(self.replies)
            shutil.rmtree(self.profile, ignore_errors=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
