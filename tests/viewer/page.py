"""What the viewer's tests share: one browser, a served world, and the page as a user handles it."""
import atexit
import json
import re

from browser import Browser
from harness import Server, WorldTest

SETTLED = "window.wayfare && !wayfare.store.state.routing && !document.querySelector('[data-busy=true]:not([hidden])')"
shared = []


def shared_browser():
    if not shared:
        shared.append(Browser(1100, 640))
        atexit.register(shared[0].close)  # it serves the cases of several modules
    return shared[0]


class ViewerServer(Server):
    """`wayfare serve --http`, whose page is at `page`."""

    def __init__(self, world, *flags, port=0):
        super().__init__(world, "--http", port, *flags)
        self.page, self.port = re.search(r"http://[^\s/]+:(\d+)/", "".join(self.log)).group(0, 1)


class PageTest(WorldTest):
    """Serves `source` for the class. Any error on the browser's console fails the test."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.browser, cls.server = shared_browser(), ViewerServer(cls.world)
        cls.addClassCleanup(cls.server.stop)
        cls.addClassCleanup(cls.browser.open, "about:blank")

    def setUp(self):
        super().setUp()
        self.browser.errors.clear()

    def tearDown(self):
        self.browser.run("new Promise(requestAnimationFrame)")
        self.assertEqual(self.browser.errors, [])

    def settle(self):
        self.browser.wait(SETTLED)

    def open(self, fragment="", server=None):
        self.browser.open(f"{(server or self.server).page}#{fragment}")
        self.settle()

    def state(self, key):
        return self.browser.run(f"wayfare.store.state.{key}")

    def texts(self, selector):
        """Of the visible elements that match, with white space as a reader sees it."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})].filter(e => e.offsetWidth)"
        return [" ".join(text.split()) for text in self.browser.run(f"{found}.map(e => e.innerText)")]

    def value(self, selector):
        return self.browser.run(f"document.querySelector({json.dumps(selector)}).value")

    def expect(self, selector, text):
        """Waits until a visible element that matches holds the text."""
        self.browser.wait(f"[...document.querySelectorAll({json.dumps(selector)})]"
                          f".some(e => e.offsetWidth && e.textContent.includes({json.dumps(text)}))")

    def expect_url(self, text):
        self.browser.wait(f"decodeURIComponent(location.hash).includes({json.dumps(text)})")

    def on_screen(self, target):
        """Where in the window the map has a point, or the graph a zone."""
        self.settle()
        return self.browser.run(f"""(() => {{
            const [x, y] = wayfare.stage.view.toScreen({json.dumps(target)});
            const box = document.getElementById("stage").getBoundingClientRect();
            return [box.x + x, box.y + y];
        }})()""")

    def click_on(self, target, count=1):
        self.browser.click_at(*self.on_screen(target), count)

    def enter(self, selector, text):
        self.browser.click(selector)
        self.browser.type(text)

    def pick(self, selector, text):
        """Types into a field, and takes its first match."""
        self.enter(selector, text)
        self.browser.press("Enter")

    def expect_centred(self, zone, at):
        self.expect("#crumbs", zone)
        self.settle()
        self.assertEqual(self.state("zone"), zone)
        camera = self.browser.run("wayfare.stage.map.getCamera()")
        self.assertAlmostEqual(camera["x"], at[0], delta=0.5)
        self.assertAlmostEqual(camera["y"], at[1], delta=0.5)
