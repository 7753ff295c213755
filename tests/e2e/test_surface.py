"""locate, raycast, slide and random_point, on a grid and on a navmesh with a bridge over a road; and its picture."""
import json
import math
from xml.etree import ElementTree

from harness import WorldTest, grid, run
from test_svg import Panel, points


def obj(*slabs):
    """Each slab is its two x, its two z, and the heights at those z."""
    text = ""
    for number, (x0, x1, z0, z1, y0, y1) in enumerate(slabs):
        text += f"v {x0} {y0} {z0}\nv {x0} {y1} {z1}\nv {x1} {y1} {z1}\nv {x1} {y0} {z0}\n"
        text += "f " + " ".join(str(4 * number + corner) for corner in (1, 2, 3, 4)) + "\n"
    return text


# A road along x. A bridge 4 high crosses it along z, and a path leads round from the bridge's foot to the road's end.
BRIDGE = obj((0, 26, 18, 22, 0, 0), (26, 30, 18, 22, 0, 0), (26, 30, 4, 18, 0, 0), (26, 30, 0, 4, 0, 0),
             (17, 26, 0, 4, 0, 0), (13, 17, 0, 4, 0, 0), (13, 17, 4, 14, 0, 4), (13, 17, 14, 26, 4, 4),
             (13, 17, 26, 36, 4, 0), (13, 17, 36, 40, 0, 0))


def at(zone, *point):
    return {"zone": zone, "at": list(point)}


class Surface(WorldTest):
    source = {
        "yard.map": grid("...@..", "...@..", "...@..", "......"),
        "ford.obj": BRIDGE,
        "terrains.csv": "name,id,weight\ncobbles,0,1.5\n",
        "places.csv": "name,zone,x,y,z\nwell,yard,1,1,\ndeck,ford,15,4,20\n",
    }

    def setUp(self):
        super().setUp()
        self.link = self.client(self.serve().url)

    def move(self, op, start, target):
        return self.link.call(op, **{"from": start, "to": target})

    def pick(self, start, within, seed):
        return self.link.call("random_point", **{"from": start}, within=within, seed=seed)["position"]["at"]

    def assert_at(self, reply, *point):
        self.assertLess(math.dist(reply["position"]["at"], point), 0.0021, reply)

    def test_locate_on_a_grid(self):
        self.assertEqual(self.link.call("locate", position=at("yard", 1.25, 0.5)),
                         {"ok": True, "position": at("yard", 1.25, 0.5), "distance": 0, "height": 0,
                          "terrain": {"id": None, "name": "", "weight": 1}})
        moved = self.link.call("locate", position=at("yard", 3.25, 0))
        self.assertEqual((moved["position"], moved["distance"]), (at("yard", 4, 0), 0.75))
        self.assertEqual(self.link.call("locate", position="well")["position"], at("yard", 1, 1))

    def test_locate_finds_the_storey_and_the_terrain(self):
        for height, floor in [(0.5, 0), (3, 4)]:
            self.assertEqual(self.link.call("locate", position=at("ford", 15, height, 20)),
                             {"ok": True, "position": at("ford", 15, floor, 20), "distance": abs(height - floor),
                              "height": floor, "terrain": {"id": 0, "name": "cobbles", "weight": 1.5}})
        self.assertAlmostEqual(self.link.call("locate", position=at("ford", 15, 1, 9))["height"], 2)

    def test_a_ray_stops_where_a_slide_goes_on(self):
        ray, slide = (self.move(op, at("yard", 2.25, 0), at("yard", 3.25, 2)) for op in ("raycast", "slide"))
        self.assert_at(ray, 2.5, 0.5)
        self.assert_at(slide, 2.5, 2)
        for reply in ray, slide:
            self.assertEqual((reply["reached"], reply["blocked"], reply["normal"]), (False, True, [-1, 0]))
        ray, slide = (self.move(op, at("ford", 15, 0, 2), at("ford", 19, 0, 22)) for op in ("raycast", "slide"))
        self.assert_at(ray, 17, 3.2, 12)
        self.assert_at(slide, 17, 4, 22)
        self.assertEqual((ray["normal"], slide["normal"]), ([-1, 0, 0], [-1, 0, 0]))

    def test_another_storey_is_not_reached(self):
        road, foot = at("ford", 2, 0, 20), at("ford", 15, 0, 2)
        for op in "raycast", "slide":
            for start, target, height, reached in [(road, "deck", 0, False), (foot, "deck", 4, True),
                                                   (road, at("ford", 15, 1, 20), 0, True),
                                                   (foot, at("ford", 15, 1, 20), 4, False),
                                                   (foot, at("ford", 15, 50, 20), 4, False)]:
                reply = self.move(op, start, target)
                self.assert_at(reply, 15, height, 20)
                self.assertEqual((reply["reached"], reply["blocked"], reply["normal"]), (reached, False, None))

    def test_ticks_of_sliding_cross_the_bridge(self):
        position = at("ford", 16, 0, 2)
        for _ in range(200):
            x, y, z = position["at"]
            position = self.move("slide", position, at("ford", x + 0.1, y, z + 0.25))["position"]
        self.assert_at({"position": position}, 17, 0, 40)

    def test_random_points_keep_to_their_own_floor(self):
        self.assertEqual({self.pick("deck", 5, seed)[1] for seed in range(50)}, {4})
        self.assertTrue(all(self.pick(at("yard", 2, 0), 2.4, seed)[0] < 2.5 for seed in range(200)))
        self.assertTrue(any(self.pick(at("yard", 2, 0), 1e300, seed)[0] > 3.5 for seed in range(50)))

    def test_a_seed_gives_the_same_point_on_every_machine(self):
        self.assertEqual(self.pick("well", 3, 2**64 - 1), [3.522743141274333, 0.9649683606790234])

    def test_mistakes_are_named(self):
        for op, keys, code, words in [
                ("locate", {"position": at("ford", 15, 20)}, "bad_request", "3 coordinates"),
                ("locate", {"position": at("ford", 15, 1, 20), "snap": 0.5}, "off_map", "within 0.5"),
                ("locate", {"position": "well", "snap": 1e6}, "bad_request", "snap"),
                ("raycast", {"from": "well", "to": "deck"}, "bad_request", "one zone"),
                ("raycast", {"from": "well", "to": at("yrad", 1, 1)}, "unknown_name", "did you mean"),
                ("raycast", {"from": "well", "to": at("yard", 1, 1, 1)}, "bad_request", "2 coordinates"),
                ("slide", {"from": "deck", "to": at("ford", 1e300, 0, 0)}, "bad_request", "coordinates"),
                ("slide", {"from": "well", "to": "well", "traveller": {}}, "bad_request", "not supported"),
                ("random_point", {"from": "well", "within": 3}, "bad_request", "seed"),
                ("random_point", {"from": "well", "within": -1, "seed": 1}, "bad_request", "within")]:
            error = self.link.call(op, **keys)["error"]
            self.assertEqual(error["code"], code, keys)
            self.assertIn(words, error["message"])

    def test_the_commands(self):
        for words, status, shown in [("locate ford:15,3,20", 0, "distance  1\nheight    4\nterrain   cobbles"),
                                     ("raycast ford:15,0,2 deck", 0, "yes"),
                                     ("raycast ford:2,0,20 deck", 1, "another height"),
                                     ("raycast well yard:5,1", 1, "yard:2.499,1"),
                                     ("slide well yard:5,2", 0, "yard:2.499,2")]:
            command, *rest = words.split()
            done = run(command, self.world, *rest)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn(shown, done.stdout)
        done = run("random_point", self.world, "deck", "--within", 9, "--seed", 7, "--json")
        self.assertEqual(json.loads(done.stdout)["position"]["at"], self.pick("deck", 9, 7))

    def test_a_route_heeds_radius_and_algorithm(self):
        def length(*flags):
            done = run("route", self.world, "ford:2,0,20", "ford:28,0,10", "--json", *flags)
            return json.loads(done.stdout)["legs"][0]["length"] if done.returncode == 0 else None
        self.assertAlmostEqual(length("--algorithm", "exact"), math.hypot(24, 2) + math.hypot(2, 8))
        self.assertGreater(length("--radius", 1), length() + 0.5)
        self.assertIsNone(length("--radius", 2.5))

    def draw(self, start, goal):
        done = run("route", self.world, start, goal, "--svg", self.folder / "trip.svg")
        self.assertIn(f"from {start[5:]} to {goal[5:]}", done.stdout)
        page = ElementTree.parse(self.folder / "trip.svg").getroot()
        panel = Panel(page.find("{*}g[@class='zone']"))
        under = [points(path.get("d")) for path in panel.map.findall("{*}path[@class='under']")]
        self.assertEqual("under another floor" in "".join(page.itertext()), bool(under))
        return panel, under

    def test_the_picture_tells_over_from_under(self):
        self.assertEqual(self.draw("ford:15,0,2", "ford:15,0,38")[1], [])
        panel, (under,) = self.draw("ford:2,0,20", "ford:28,0,20")
        deck = panel.map.findall("{*}g/{*}path[@class='raised']")[-1]
        sides = [x for x, _ in points(deck.get("d"))]
        self.assertAlmostEqual(under[0][0], min(sides), delta=2)
        self.assertAlmostEqual(under[-1][0], max(sides), delta=2)
        road = next(piece for piece in panel.floor if min(piece)[0] < panel.marks["start"][0])
        self.assertGreater(panel.floor.index(points(deck.get("d"))), panel.floor.index(road))
        self.assertIn("height 0", panel.text)
