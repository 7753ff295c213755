"""wayfare route --svg."""
import itertools
import json
import math
import re
from xml.etree import ElementTree

from harness import SMALL_SOURCE, TRAVEL_SOURCE, WorldTest, build_world, grid, run
from test_commands import StandIn


def points(path):
    numbers = [float(number) for number in re.findall(r"-?[\d.]+", path)]
    return list(zip(numbers[::2], numbers[1::2]))


def edges(polygon):
    return zip(polygon, polygon[1:] + polygon[:1])


def area(polygon):
    """Positive when it runs clockwise on the page."""
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in edges(polygon)) / 2


class Panel:
    def __init__(self, element):
        self.name = element.find("{*}text").text
        self.text = " ".join(element.itertext())
        self.map = element.find("{*}g[@clip-path]")
        self.width, self.height = (float(self.map.find("{*}rect").get(side)) for side in ("width", "height"))
        paths = self.map.findall("{*}defs/{*}path") + self.map.findall("{*}g[@class='mesh']/{*}path[@fill]")
        self.floor = [points(piece) for path in paths for piece in path.get("d").split("z") if piece.strip()]
        self.walks = [points(walk.get("d")) for walk in self.map.findall("{*}path[@class='walk']")]
        self.marks = {(mark.get("class") + "".join(mark.itertext())): points(mark.get("transform"))[0]
                      for mark in self.map.findall("{*}g[@transform]")}

    def shows(self, point):
        return 0 < point[0] < self.width and 0 < point[1] < self.height

    def is_floor(self, point):
        return any(all(area([a, b, point]) >= 0 for a, b in edges(piece)) for piece in self.floor)


class PictureTest(WorldTest):
    def draw(self, world, *arguments, command="route", status=0):
        self.done = run(command, world, *arguments, "--svg", self.folder / "trip.svg")
        self.assertEqual(self.done.returncode, status, self.done.stderr)
        self.page = ElementTree.parse(self.folder / "trip.svg").getroot()
        return [Panel(element) for element in self.page.findall("{*}g[@class='zone']")]


class Picture(PictureTest):
    def test_panels_follow_the_trip(self):
        panels = self.draw(self.world, "well", "lighthouse")
        self.assertEqual([(panel.name, set(panel.marks)) for panel in panels],
                         [("town", {"start", "departure1"}), ("cave", {"arrival1", "departure2"}),
                          ("isle", {"arrival2", "goal"})])
        self.assertEqual(panels[0].walks, [[panels[0].marks["start"], panels[0].marks["departure1"]]])
        self.assertIn("door to cave", panels[0].text)
        self.assertEqual(self.page.find("{*}title").text, "well → lighthouse")
        self.assertIn("13.0 s · 2 links", "".join(self.page.itertext()))
        self.assertIn("From well to lighthouse", self.done.stdout)

    def test_the_floor_is_the_map_with_rows_running_down(self):
        town, = self.draw(self.world, "town:0,0", "town:7,0")
        (left, top), (right, _) = town.walks[0]
        cell = (right - left) / 7
        drawn = ["".join(".@"[not town.is_floor((left + x * cell, top + y * cell))] for x in range(8))
                 for y in range(5)]
        self.assertEqual(grid(*drawn), SMALL_SOURCE["town.map"])
        self.assertTrue(all(town.shows(corner) for piece in town.floor for corner in piece))

    def test_path_ends_still_draws_the_turns(self):
        town, = self.draw(self.world, "town:2,4", "town:4,4", "--path", "ends", "--json")
        self.assertEqual(len(json.loads(self.done.stdout)["legs"][0]["points"]), 2)
        self.assertGreater(len(town.walks[0]), 2)

    def test_a_server_draws_the_same(self):
        self.draw(self.world, "well", "lighthouse")
        from_file = ElementTree.tostring(self.page)
        self.draw(self.serve().url, "well", "lighthouse")
        self.assertEqual(ElementTree.tostring(self.page), from_file)

    def test_a_trip_of_no_length(self):
        self.assertEqual(self.draw(self.world, "well", "well"), [])
        self.assertIn("already there", "".join(self.page.itertext()))

    def test_a_second_visit_shares_the_panel_and_marks_keep_apart(self):
        source = {**SMALL_SOURCE, "links.csv": "from_zone,from_x,from_y,to_zone,to_x,to_y\n"
                                               "town,0,0,cave,2,2\ncave,2,2,town,5,4\ntown,5,4,town,7,4\n"}
        town, cave = self.draw(build_world(self.folder, source), "well", "town:7,4")
        self.assertEqual((len(town.marks), len(cave.marks), len(town.map.findall("{*}path[@class='jump']"))), (6, 2, 1))
        for panel in (town, cave):
            for a, b in itertools.combinations(panel.marks.values(), 2):
                self.assertGreater(math.dist(a, b), 20)

    def test_a_big_map_is_cropped_round_the_walk(self):
        world = build_world(self.folder, {"halls.map": grid(*["." * 150, "." * 150, "..@" * 50] * 50)})
        for goal in ["halls:148,147", "halls:110,132"]:
            halls, = self.draw(world, "halls:148,148", goal)
            self.assertTrue(all(halls.shows(point) and halls.is_floor(point) for point in halls.walks[0]))
            self.assertTrue(100 <= len(halls.floor) <= 1000, len(halls.floor))

    def test_names_stay_text(self):
        zone, kind = "<script>&amp;港", "]]>\ufffe" + "long " * 40
        world = build_world(self.folder, {
            "room.map": grid("....."), "zones.csv": f"name,file\n{zone},room.map\n",
            "links.csv": f"kind,from_zone,from_x,from_y,to_zone,to_x,to_y\n{kind}end,{zone},0,0,{zone},4,0\n"})
        panel, = self.draw(world, f"{zone}:0,0", f"{zone}:4,0")
        self.assertEqual(panel.name, zone)
        self.assertRegex(panel.text, r"]]>\?long [a-z ]*…")

    def test_failures_leave_files_alone(self):
        kept, world = self.folder / "kept.svg", self.world.read_bytes()
        kept.write_text("old")
        for goal, file, status, complaint in [("vault:1,1", kept, 1, "wayfare: "),
                                              ("lighthouse", self.world, 2, "overwrite the world"),
                                              ("lighthouse", self.folder / "no/trip.svg", 2, "no/trip.svg: No such"),
                                              ("lighthouse", "/dev/full", 2, "No space")]:
            done = run("route", self.world, "well", goal, "--svg", file)
            self.assertEqual((done.returncode, done.stdout), (status, ""))
            self.assertIn(complaint, done.stderr)
        self.assertEqual((kept.read_text(), self.world.read_bytes()), ("old", world))

    def draw_mesh(self, up, refuse_floor=False):
        """A sloping square of two triangles wound opposite ways, and a walk along its diagonal."""
        def lift(first, second):
            point = [first, second]
            point.insert(up, 500 - 30 * first)
            return point

        def answer(request):
            if request["op"] == "route":
                return {"ok": True, "legs": [{"type": "walk", "zone": "hill", "points": [lift(1, 1), lift(9, 9)]}]}
            if refuse_floor and any(request["rect"]):
                return {"ok": False, "error": {"code": "too_large", "message": "too many polygons"}}
            return {"ok": True, "kind": "navmesh", "axes": 3, "up": up, "min": lift(0, 0), "max": lift(10, 10),
                    "polygons": [[lift(0, 0), lift(*corner), lift(10, 10)] for corner in [(0, 10), (10, 0)]]}
        with StandIn(answer) as server:
            return self.draw(server.url, "foot", "top")[0]

    def test_a_3d_zone_is_seen_from_above(self):
        for up, downward in [(0, -1), (1, 1), (2, -1)]:
            hill = self.draw_mesh(up)
            start, goal = hill.walks[0]
            self.assertAlmostEqual((goal[1] - start[1]) / (goal[0] - start[0]), downward, places=2)
            self.assertEqual([area(piece) > 0 for piece in hill.floor], [True, True])

    def test_too_much_floor_leaves_the_walk(self):
        hill = self.draw_mesh(1, refuse_floor=True)
        self.assertEqual((hill.floor, len(hill.walks)), ([], 1))
        self.assertIn("warning: zone hill is drawn without its floor", self.done.stderr)


class Travel(PictureTest):
    source = TRAVEL_SOURCE

    def words(self):
        return " ".join(self.page.itertext())

    def test_hubs_casts_and_penalties(self):
        pit, town, _ = self.draw(self.world, "bottom", "hall", "--attr", "magic", "--penalty", "ring=30")
        self.assertEqual(set(pit.marks), {"start", "departure1"})
        self.assertIn("spell to town", pit.text)
        self.assertIn("ring hub to keep", town.text)
        self.assertIn("41.0 s with 30.0 s of penalties", self.words())

    def test_roads_and_a_zone_of_waypoints(self):
        plain, stars = self.draw(self.world, "farm", "station")
        for panel in (plain, stars):
            road, = panel.map.findall("{*}path[@class='road']")
            self.assertEqual(len(points(road.get("d"))), 3)
        dots = points(stars.map.find("{*}path[@class='waypoints']").get("d").replace("h0.1", " "))
        self.assertEqual([stars.shows(dot) for dot in dots], [True] * 4)
        self.assertLessEqual(set(stars.walks[0]), set(dots))
        self.assertIn("walk 4.0 s · road 4.0 s", plain.text)

    def test_waypoints_with_no_extent(self):
        world = build_world(self.folder, {
            "zones.csv": "name\nlone\nline\n", "waypoints.csv": "name,zone,x,y\na,lone,5,5\nb,line,0,0\nc,line,9,0\n",
            "roads.csv": "from,to\nb,c\n",
            "links.csv": "from_zone,from_x,from_y,to_zone,to_x,to_y\nlone,5,5,line,0,0\n"})
        panels = self.draw(world, "lone:5,5", "line:9,0")
        self.assertEqual([panel.shows(mark) for panel in panels for mark in panel.marks.values()], [True] * 4)

    def test_a_partial_route_marks_both_its_end_and_its_goal(self):
        town, = self.draw(self.world, "well", "cellar", "--partial", status=1)
        self.assertEqual(town.marks["short"], town.walks[0][-1])
        self.assertGreater(town.marks["goal"][1], town.marks["short"][1])
        self.assertIn("not reached", self.page.find("{*}title").text)

    def test_stops_are_lettered(self):
        town, isle = self.draw(self.world, "well", "isle:0,2", "--via", "market", "--via", "isle:4,2")
        self.assertEqual((town.marks["stopA"], isle.marks["stopB"]), (town.walks[0][-1], isle.walks[0][-1]))

    def test_each_alternative_has_panels_of_its_own(self):
        panels = self.draw(self.world, "well", "lighthouse", "--alternatives", "1")
        self.assertEqual([panel.name for panel in panels], ["town", "isle"] * 2)
        self.assertIn("swim to isle", panels[2].text)
        self.assertIn("Alternative 1, 39.0 s more", self.words())
        ids = [element.get("id") for element in self.page.iter() if element.get("id")]
        self.assertEqual(len(ids), len(set(ids)))

    def test_nearest_is_drawn_too(self):
        self.draw(self.world, "well", "--tag", "shop", command="nearest")
        self.assertEqual(self.page.find("{*}title").text, "well → market")
