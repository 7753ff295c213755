"""The viewer in headless Chromium, worked by mouse and keyboard."""
import http.server
import json
import re
import threading
from urllib.parse import urlencode

from canvas_cases import CanvasViews  # noqa: F401 (run from here, to share the browser)
from harness import ROOT, TRAVEL_SOURCE, grid, run
from page import PageTest, ViewerServer


class Trips(PageTest):
    source = TRAVEL_SOURCE

    def test_clicks_in_two_zones_give_a_route_and_its_itinerary(self):
        self.open()
        self.expect("#census", "8 zones · 9 links · 10 places")
        self.click_on("town", count=2)
        self.expect("#crumbs", "town")
        self.click_on([4.2, 0.9])
        self.expect("#route-pane", "Now choose a goal")
        self.assertEqual(self.value("#from"), "town (4, 1)")
        self.browser.click(".crumb", "World")
        self.click_on("isle")
        self.browser.click("#details button", "Open the map")
        self.click_on([0, 2])
        self.expect("#summary", "17.4 s")  # 4 + √2 to the pier, 10 aboard, and 2 ashore
        self.assertEqual(self.texts(".stay"), ["town", "isle"])
        self.assertEqual(self.texts(".leg"), ["Walk 5.4 from (4, 1) to (9, 0) 5.4 s",
                                              "1 ferry boat to isle (0, 0) · price 60 10 s",
                                              "Walk 2 from (0, 0) to (0, 2) 2 s"])
        self.browser.click(".leg", "ferry")
        self.expect_centred("town", [9, 0])
        self.browser.click("#stepper [title='Next zone']")
        self.expect("#stepper", "Zone 2 of 2")
        self.assertEqual(self.state("zone"), "isle")
        self.browser.click("#swap")
        self.expect(".leg", "boat to town (9, 0)")
        self.browser.click("#clear")
        self.expect("#route-pane", "Choose a start")
        self.assertEqual(self.texts("#summary, #stepper"), [])

    def test_the_manuals_address_is_a_trip(self):
        fragment = re.search(r"PORT/#(.*)", (ROOT / "docs/viewer.md").read_text("utf-8"))[1]
        run("build", ROOT / "data/demo", "-o", self.folder / "demo.db").check_returncode()
        with ViewerServer(self.folder / "demo.db") as server:
            self.open(fragment, server)
            self.expect(".leg", "ferry")
            self.assertEqual([self.state("zone"), self.value("#traveller")], ["town", "pilgrim"])
            self.browser.open("about:blank")

    def test_ends_are_typed_as_coordinates_or_zones_and_survive_a_double_click(self):
        self.open('custom={"penalties":{"boat":5}}')
        self.pick("#from", "town：9，0")
        self.pick("#to", "isle")
        self.click_on([0, 2])
        self.expect("#summary", "12 s")
        self.assertEqual(self.texts("#summary, .arrival"),
                         ["12 s 1 link · 2 on foot · price 60 · 17 s with penalties", "B Arrive at isle (0, 2)"])
        self.click_on([3, 1], count=2)
        self.browser.click("#zoom-fit")
        self.browser.click("#from")
        self.click_on([3, 2])
        self.expect(".leg", "from (3, 2) to (0, 2)")

    def test_no_route_gives_reasons_that_the_form_can_meet(self):
        self.open("zone=town")
        self.click_on([0, 0])
        self.pick("#to", "cell")
        self.expect("#summary", "No route")
        self.assertEqual(self.texts(".reason p"), ["entering door needs key, but key is 0"])
        self.browser.click(".reason button", "Show the region")
        self.expect("#details", "regions.csv:2")
        self.browser.click("#route-pane button", "Edit the traveller")
        self.assertEqual(self.texts(".attribute"), ["key", "level", "magic"])
        self.browser.click("[type=checkbox][name='attrs.key']")
        self.expect("#summary", "7.4 s")
        self.assertEqual(json.loads(self.value("#traveller-json")), {"attrs": {"key": True}})

    def test_a_traveller_is_chosen_and_edited_as_a_form_or_as_json(self):
        self.open("from=well&to=lighthouse&tab=traveller")
        self.expect("#summary", "23 s")
        self.browser.run("document.getElementById('traveller').focus()")
        self.browser.press("p")
        self.expect("#summary", "62 s")
        self.assertEqual((self.state("traveller"), self.value("[name=budget]")), ("pauper", "0"))
        self.enter("[name=speed]", "2")
        self.expect("#summary", "56 s")
        self.browser.click(".chip", "swim")
        self.expect("#summary", "No route")
        self.assertEqual(self.state("traveller"), {"budget": 0, "speed": 2, "avoid": {"kinds": ["swim"]}})
        self.enter("#traveller-json", '{"budget": ')
        self.expect("#traveller-pane .problem", "Not applied")
        self.browser.type('{"base": "veteran", "sped": 4}')
        self.browser.click("#summary button", "No answer")
        self.expect("#route-pane", 'did you mean "speed"?')
        self.browser.click("#traveller-tab")
        self.enter("#traveller-json", '{"base": "veteran", "speed": 4}')
        self.expect("#summary", "13.3 s")
        self.assertEqual(self.value("[name='attrs.level']"), "50")

    def test_a_clicked_link_shows_its_row_and_why_it_is_not_taken(self):
        self.open("zone=town&from=well&to=lighthouse")
        self.click_on([8, 0])
        self.expect("#details h3", "strait")
        facts = dict(zip(self.texts("#details dt"), self.texts("#details dd")))
        self.assertLessEqual({"to": "isle (0, 0)", "cost": "50", "source": "links.csv:3"}.items(), facts.items())
        self.browser.click("#details button", "Why not")
        self.expect(".verdict", "39")
        self.browser.press("Escape")
        self.browser.click(".layer", "links")
        self.click_on([8, 0])  # with its layer off, there is only floor
        self.expect("#summary", "8 s")
        self.assertEqual(self.texts("#details"), [])

    def test_the_url_holds_the_view_and_the_history_its_steps(self):
        self.open("zone=town&from=well")
        self.click_on([4, 1])
        self.expect_url("to=4,1&to_zone=town")
        self.pick("#search", "farm")
        self.browser.click(".layer", "regions")
        self.browser.click("#traveller-tab")
        self.enter("[name=budget]", "7")
        self.browser.click("#zoom-in")
        self.settle()
        self.browser.wait("Math.abs(location.hash.split(',').at(-1) / wayfare.stage.map.getCamera().scale - 1) < 1e-4")
        keys = ("zone", "from", "to", "traveller", "layers", "selection.name", "tab")
        before, spot = [self.state(key) for key in keys], self.on_screen([3, 3])
        self.open(self.browser.run("location.hash.slice(1)"))
        self.assertEqual([self.state(key) for key in keys], before)
        for now, then in zip(self.on_screen([3, 3]), spot):
            self.assertAlmostEqual(now, then, delta=1)
        for move, zone, goal in (("go(-2)", "town", "town (4, 1)"), ("back()", "town", ""),
                                 ("go(2)", "plain", "town (4, 1)")):
            self.browser.run(f"history.{move}")
            self.browser.wait(f"wayfare.store.state.zone === '{zone}' && "
                              f"document.getElementById('to').value === '{goal}'")

    def test_a_garbled_url_does_no_harm(self):
        self.open("zone=%E0%A4%A&camera=1,NaN,-3&from=1,,x&from_zone=town&custom={{&select=link&tab=9&hide=&%=%")
        self.assertEqual([self.state(key) for key in ("zone", "from", "traveller", "selection", "tab")],
                         [None, None, None, None, "route"])
        for fragment, words in (
                ("zone=town&camera=1e12,-1e12,1e-300&from=wel&to=well", 'did you mean "well"?'),
                ("zone=town&camera=0,0,1e12&from=well&to=1,2&to_zone=__proto__", "__proto__"),
                ("from=well&to=hall&traveller=constructor&select=zone:toString", "constructor"),
                ('from=well&to=hall&custom={"attrs":7,"avoid":{"kinds":{}},"budget":{"toString":0}}', "attrs")):
            self.browser.run(f"location.hash = {json.dumps(fragment)}")
            self.expect("#route-pane .problem", words)

    def test_the_page_follows_edits_and_outlives_its_server(self):
        world = self.folder / "edited.db"
        world.write_bytes(self.world.read_bytes())
        with ViewerServer(world, "--admin", "tcp://127.0.0.1:0") as server:
            self.open("from=well&to=lighthouse", server)
            self.expect(".leg", "ferry")
            reply = self.client(server.admin_url).call("edit", changes=[{"do": "close_link", "name": "ferry"}])
            self.assertTrue(reply["ok"], reply)
            self.expect(".leg", "strait")
            self.expect("#census", "revision 1")
        self.expect("#outage", "The server does not answer")
        with ViewerServer(self.world, port=server.port):
            self.expect(".leg", "ferry")
            self.assertEqual(self.texts("#outage"), [])
            self.browser.open("about:blank")
        self.browser.errors[:] = [error for error in self.browser.errors if "net::ERR_" not in error]

    def test_a_page_of_another_origin_cannot_read_the_port(self):
        class Blank(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>another site")

        attempts = """(page => Promise.all([
            fetch(page + "api", {method: "POST", headers: {"Content-Type": "application/json"}, body: '{"op":"info"}'}),
            fetch(page + "api", {method: "POST", body: '{"op": "info"}'}),
            fetch(page),
        ].map(attempt => attempt.then(() => "read", () => "refused"))))""" + f"('{self.server.page}')"
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Blank) as other:
            threading.Thread(target=other.serve_forever, args=(0.05,)).start()
            try:
                self.browser.open(f"http://127.0.0.1:{other.server_port}/")
                self.assertEqual(self.browser.run(attempts), ["refused"] * 3)
            finally:
                other.shutdown()
        self.open()
        self.assertEqual(self.browser.run(attempts), ["read"] * 3)
        self.browser.errors.clear()


MARKUP = "<img src=x onerror=window.attacked=1>"
ZONE, PLACE, LINK, KIND, REGION, TRAVELLER = (f"{word}{MARKUP}&#%" for word in "z p l k r t".split())


class Names(PageTest):
    source = {
        "room.map": grid(*["." * 12] * 8),
        "zones.csv": f"name,file\n{ZONE},room.map\n长安城,room.map\n__proto__,room.map\n",
        "links.csv": "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,requires,data\n"
                     f"{LINK},{KIND},{ZONE},9,2,长安城,1,1,等级 >= 30 and not __proto__,{MARKUP} Silk Road\n",
        "regions.csv": f"name,zone,min_x,min_y,max_x,max_y\n{REGION},{ZONE},0,6,3,7\n",
        "places.csv": f"name,zone,x,y\n{PLACE},{ZONE},1,2\n长安客栈,长安城,7,5\nCafé Élan,长安城,3,3\nOld café,长安城,5,3\n"
                      + "".join(f"cell {number},__proto__,{number % 12},{number // 12 % 8}\n"
                                for number in range(250)),
        "travellers.json": json.dumps({TRAVELLER: {"attrs": {"等级": 30}}}),
    }

    def test_names_are_text_wherever_they_show(self):
        self.open(urlencode({"zone": ZONE, "from": PLACE, "to": "长安客栈", "traveller": TRAVELLER}))
        self.assertEqual((self.texts(".stay"), self.texts(".quote")), ([ZONE, "长安城"], [f"{MARKUP} Silk Road"]))
        self.browser.hover(*self.on_screen([9, 2]))
        self.expect("#tooltip", LINK)
        self.click_on([9, 2])
        self.expect("#details", KIND)
        self.enter("#search", "<img")
        self.assertEqual(self.texts(".option .name"), [ZONE, PLACE, REGION, LINK])
        self.browser.click("#traveller-tab")
        self.assertEqual(self.texts(".attribute, .chip"), ["__proto__", "等级", KIND])
        self.browser.click("[name='attrs.__proto__']")
        self.browser.click("#summary button", "No route")
        self.expect(".reason", LINK)
        self.assertEqual(self.browser.run("[document.images.length, window.attacked ?? 0]"), [1, 0])  # the logo
        self.open(self.browser.run("location.hash.slice(1)"))
        self.assertEqual([self.state(key) for key in ("zone", "from", "selection.name")], [ZONE, PLACE, LINK])

    def test_search_takes_any_script_and_the_keyboard(self):
        self.open()
        self.browser.press("/")
        for query, names in (("ＣＡＦＥ", ["Café Élan", "Old café"]), ("elan caf", ["Café Élan"]), ("nowhere", []),
                             ("silk", [LINK]), ("长安城 7 5", ["长安城 (7, 5)"]), ("长安", ["长安城", "长安客栈"])):
            self.browser.type(query)
            self.assertEqual(self.texts(".option .name"), names)
        self.browser.press("ArrowDown")
        self.browser.press("Enter")
        self.expect_centred("长安城", [7, 5])
        self.expect("#details", "places.csv:3")
        self.enter("#search", "cell")
        self.assertEqual((len(self.texts(".option")), self.texts(".menu .aside")), (50, ["200 more: keep typing"]))

    def test_a_long_list_grows_as_it_is_scrolled(self):
        self.open("select=zone:__proto__")
        self.assertEqual(len(self.texts(".relative")), 100)
        self.browser.wait("document.querySelector('#details .more')?.scrollIntoView(),"
                          "document.querySelectorAll('.relative').length === 250")

    def test_a_finding_leads_to_its_spot_and_its_row(self):
        self.open("tab=findings")
        self.expect("#findings-count", "")
        findings = self.client(self.server.url).call("check")["findings"]
        self.assertEqual(self.texts("#findings-count"), [str(len(findings))])
        self.enter("#findings-pane .filter", "places.csv:3 长安客栈")
        self.assertEqual(len(self.texts(".finding")), 1)
        self.browser.click(".finding", PLACE)  # its message names the way in
        self.expect_centred("长安城", [7, 5])
        self.assertEqual(self.texts("#details h3, #details .source"), ["长安客栈", "places.csv:3"])
        self.expect_url("select=place:长安客栈")
        self.assertEqual(self.browser.run("document.images.length"), 1)
