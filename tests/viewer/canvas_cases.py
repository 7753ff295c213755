"""The map and the graph: what is really drawn, what a click finds, and the layout. test_page.py runs these."""
import json
import math
import random
import shutil

from harness import grid, run, write_source
from page import PageTest, ViewerServer
from tiled_maps import as_xml, objects, tiled_map, warp
from test_travel_sources import png

WIDE, DICE = 600, random.Random(4)
# Three tiles wide, with noise on both sides of the first seam and a thin wall on the seam itself.
STRIP = ["".join(DICE.choice(".@") if 240 <= x < 272 and y > 1 else "." for x in range(WIDE)) for y in range(12)]
DECK = "v 0 0 {0}\nv {1} 0 {0}\nv {1} 10 {0}\nv 0 10 {0}\nf -4 -3 -2 -1\n"
SOURCE = {
    "strip.map": grid(*STRIP),
    "walls.png": png(*[[(255, 0, 0) if (x, y) == (255, 0) else (0, 0, 0) for x in range(WIDE)] for y in range(12)]),
    "islet.map": grid(*["@" * 40 + ("....." if 2 <= y < 7 else "@@@@@") + "@" * 5 for y in range(40)]),
    "ship.obj": DECK.format(0, 20) + DECK.format(6, 10),
    "zones.csv": "name,file,walls,up\nstrip,strip.map,walls.png,\nislet,islet.map,,\nship,ship.obj,,z\nsky,,,\n",
    "waypoints.csv": "name,zone,x,y\nvega,sky,0,0\nrigel,sky,100,50\n",
    "roads.csv": "from,to\nvega,rigel\n",
    "links.csv": "name,from_zone,from_x,from_y,to_zone,to_x,to_y\npunt,strip,0,0,islet,40,2\n",
}


class CanvasViews(PageTest):
    source = SOURCE

    def inks(self, points):
        """For each point of the map, the names of the palette's colours that its pixel has."""
        self.settle()
        return self.browser.run(f"""{json.dumps(points)}.map(at => {{
            const {{map}} = wayfare.stage, [x, y] = map.toScreen(at).map(Math.floor);
            const colour = "#" + [...map.pen.getImageData(x, y, 1, 1).data.slice(0, 3)]
                .map(channel => channel.toString(16).padStart(2, "0")).join("");
            return Object.keys(map.palette).filter(name => map.palette[name] === colour).join(" ");
        }})""")

    def test_a_warp_that_was_left_out_leads_to_its_spot(self):
        field = tiled_map(9, 9, objects("Marks", warp("lost", (6, 2), dest_map="atlantis", dest_x=0, dest_y=0)))
        source = write_source(self.folder / "tiled", {"field.tmx": as_xml(field), "b.map": grid("..")})
        run("build", source, "--lenient", "-o", self.folder / "tiled.db").check_returncode()
        with ViewerServer(self.folder / "tiled.db") as server:
            self.open("tab=findings", server=server)
            self.browser.click(".finding", "atlantis")
            self.expect_centred("field", [6, 2])
            self.browser.open("about:blank")

    def test_a_row_that_was_left_out_has_a_badge_in_the_graph(self):
        source = write_source(self.folder, {**SOURCE, "places.csv": "name,zone,x,y\nwreck,atlantis,1,1\n"})
        run("build", source, "--lenient", "-o", self.folder / "lenient.db").check_returncode()
        badged = """((graph) => "#" + [...graph.pen.getImageData(28, 28, 1, 1).data.slice(0, 3)]
            .map(channel => channel.toString(16).padStart(2, "0")).join("") === graph.palette.error)
            (wayfare.stage.view)"""
        with ViewerServer(self.folder / "lenient.db") as server:
            self.open(server=server)
            self.browser.wait(badged)
            self.browser.click("#layers *", "findings")
            self.browser.wait(f"!{badged}")
            self.browser.open("about:blank")

    def test_the_background_fills_a_page_that_is_zoomed_out(self):
        self.browser.resize(1100, 640, scale=0.5)
        self.addCleanup(self.browser.resize, 1100, 640)
        self.open("zone=islet")
        self.browser.wait("(pen => pen.getImageData(pen.canvas.width - 2, pen.canvas.height - 2, 1, 1).data.join()"
                          " === pen.getImageData(1, 1, 1, 1).data.join())(wayfare.stage.map.pen)")

    def camera(self):
        self.settle()
        return self.browser.run("wayfare.stage.view.getCamera()")

    def test_cells_and_thin_walls_are_drawn_where_they_are_across_a_seam(self):
        self.open("zone=strip&camera=256,6,11")
        cells = [[x, y] for y in range(12) for x in range(238, 274)]
        wanted = ["floor" if STRIP[y][x] == "." else "wall" for x, y in cells] + ["edge", "floor", "floor"]
        points = cells + [[255.5, 0], [255.5, 1], [254.5, 0]]
        self.assertEqual(self.inks(points), wanted)
        self.browser.click("#flip")
        self.expect_url("flip=1")
        self.assertGreater(self.on_screen([256, 0])[1], self.on_screen([256, 9])[1])
        self.assertEqual(self.inks(points), wanted)

    def test_the_first_view_fits_the_floor_and_gestures_move_it(self):
        self.open("zone=islet")
        first, (x, y) = self.camera(), self.on_screen([44, 6])
        self.assertEqual((first["x"], first["y"]), (42, 4))
        self.browser.wheel(x, y, 200)
        self.browser.wait(f"wayfare.stage.map.getCamera().scale < {first['scale']}")
        self.assertLess(math.dist(self.on_screen([44, 6]), (x, y)), 1)
        self.browser.drag((x, y), (x + 30, y - 20))
        self.assertLess(math.dist(self.on_screen([44, 6]), (x + 30, y - 20)), 1)
        self.assertIsNone(self.state("from"))
        before = self.camera()["scale"]
        for kind, reach in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)):
            fingers = [{"id": i, "x": x + side * reach, "y": y} for i, side in enumerate((-1, 1)) if reach]
            self.browser.call("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)
        self.browser.wait(f"Math.abs(wayfare.stage.map.getCamera().scale / {before} - 2) < 0.01")
        self.browser.press("0")
        self.assertEqual(self.camera(), first)

    def test_a_route_is_drawn_and_its_pin_can_be_carried(self):
        self.open("zone=islet&from=41,6&from_zone=islet&to=44,6&to_zone=islet")
        self.assertEqual(self.inks([[42.2, 6], [42.2, 5.3]]), ["route", "floor"])
        (x, y), (to_x, to_y) = self.on_screen([41, 6]), self.on_screen([44, 4])
        self.browser.drag((x, y - 20), (to_x, to_y - 20))
        self.expect_url("from=44,4&")
        self.assertEqual(self.inks([[42.2, 6], [44, 5.1]]), ["floor", "route"])

    def test_a_block_shows_once_it_is_made_and_goes_with_its_layer(self):
        world = shutil.copy(self.world, f"{self.world}.edited")
        redness = """(() => {
            const {map} = wayfare.stage, [red, , blue] = map.pen.getImageData(...map.toScreen([42, 4]), 1, 1).data;
            return red - blue;
        })()"""
        with ViewerServer(world, "--admin", "tcp://127.0.0.1:0") as server:
            self.open("zone=islet", server)
            self.assertEqual(self.inks([[42, 4]]), ["floor"])
            rock = {"do": "block", "name": "rock", "zone": "islet", "at": [42, 4], "radius": 1}
            reply = self.client(server.admin_url).call("edit", changes=[rock])
            self.assertTrue(reply["ok"], reply)
            self.browser.wait(f"{redness} > 50")
            self.browser.click(".layer", "blocks")
            self.browser.wait(f"{redness} < 50")
            self.browser.open("about:blank")

    def test_a_lower_deck_is_picked_under_a_lowered_ceiling(self):
        self.open("zone=ship")
        self.assertLess(self.on_screen([5, 9, 0])[1], self.on_screen([5, 1, 0])[1])  # with z up, y runs up the page
        self.click_on([5, 2, 6])
        self.expect_url("from_zone=ship")
        self.assertEqual(self.inks([[3, 7, 6]]), ["floor"])
        self.browser.click(".ceiling input")
        self.assertEqual(self.inks([[3, 7, 0]]), self.inks([[15, 7, 0]]))
        self.click_on([5, 8, 0])
        self.expect_url("to_zone=ship")
        self.assertEqual([[round(value) for value in self.state(f"{end}.at")] for end in ("from", "to")],
                         [[5, 2, 6], [5, 8, 0]])

    def test_a_flight_takes_time_and_lands_on_its_target(self):
        self.open("zone=strip&camera=20,6,11")
        self.browser.run("window.matchMedia = () => ({matches: false})")  # the browser asks for reduced motion
        self.assertEqual(self.browser.run("wayfare.stage.map.flyTo([[500, 6]]), wayfare.stage.map.getCamera().x"), 20)
        self.assertAlmostEqual(self.camera()["x"], 500)
        self.expect_url("camera=500,6,")

    def test_a_click_near_a_waypoint_takes_it(self):
        self.open("zone=sky")
        self.assertEqual(self.inks([[20, 10]]), ["road"])
        self.click_on([99, 49])
        self.expect_url("from=100,50&")

    def test_the_layout_repeats_itself_and_keeps_neighbours_near_but_nodes_apart(self):
        side, dice = 12, random.Random(2)
        lattice = [(i, i + step) for i in range(side * side) for step in (1, side)
                   if i + step < side * side and (step == side or (i + 1) % side)]
        star = [(144, leaf) for leaf in range(145, 205)]
        trees = [(node, dice.randrange(node - node % 5, node)) for node in range(205, 260) if node % 5]
        neighbours = [[a + b - node for a, b in lattice + star + trees if node in (a, b)] for node in range(300)]
        self.open()
        points, again, empty = self.browser.run(
            f"import('./graph_layout.js').then(({{layOut}}) => {json.dumps([neighbours, neighbours, []])}.map(layOut))")
        self.assertEqual((points, empty), (again, []))
        self.assertGreater(min(math.dist(a, b) for i, a in enumerate(points) for b in points[:i]), 0.9)
        longest = max(math.dist(points[a], points[b]) for a, b in lattice)
        self.assertGreater(min(math.dist(points[0], points[143]), math.dist(points[11], points[132])), 10 * longest)

    def test_names_never_overlap(self):
        self.open()
        boxes = self.browser.run("""import("./labels.js").then(({Labels}) => {
            const labels = new Labels(wayfare.stage.graph);
            for (let i = 0; i < 300; i++) labels.add("名w".repeat(1 + i % 7), [i * 37 % 300, i * 91 % 200], {});
            return labels.placed.map(label => label.box);
        })""")
        self.assertTrue(20 < len(boxes) < 300, len(boxes))
        self.assertEqual([(a, b) for i, a in enumerate(boxes) for b in boxes[:i]
                          if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]], [])
