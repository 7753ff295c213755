"""Standing blocks on each kind of ground, as every sort of question finds them."""
import math
import unittest

from harness import ROOT, grid
from living import LivingTest

DEMO = ROOT / "data/demo"


def at(zone, *point):
    return {"zone": zone, "at": list(point)}


class Blocked(LivingTest):
    def setUp(self):
        super().setUp()
        self.start()

    def block(self, name, zone, **shape):
        self.edit({"do": "block", "name": name, "zone": zone, **shape})

    def unblock(self, name):
        self.edit({"do": "unblock", "name": name})

    def ask(self, op, start, **keys):
        reply = self.public.call(op, **{"from": start}, **keys)
        self.assertTrue(reply["ok"], reply)
        return reply

    def end_of(self, *ends, **keys):
        return self.ask("route", ends[0], to=ends[1], **keys)["legs"][-1]["points"][-1]

    def reached(self, start):
        return {place["name"] for place in self.ask("reach", start)["places"]}


class Gorge(Blocked):
    """A road runs along z, between x = 16 and 24, and under a bridge that runs along x at a height of 4."""

    source = {"gorge.obj": (DEMO / "gorge.obj").read_bytes(),
              "terrains.csv": "name,id,weight\nroad,1,1\ngrass,2,1\nmarsh,3,1\n",
              "zones.csv": "name,file,bake\ngorge,gorge.obj,yes\n",
              "places.csv": "name,zone,x,y,z\nnorth,gorge,20,0,2\nsouth,gorge,20,0,30\n"
                            "west,gorge,12,4,12\neast,gorge,28,4,12\n"}

    def test_heights_keep_a_block_to_one_storey(self):
        below, above = self.cost("north", "south"), self.cost("west", "east")
        for heights, costs in (([3, 5], [below, "no_route"]), ([-1, 1], ["no_route", above]), (None, ["no_route"] * 2)):
            self.block("fire", "gorge", rect=[15, 8, 25, 16], heights=heights)
            for algorithm in ("auto", "exact"):
                self.assertEqual([self.cost("north", "south", algorithm=algorithm),
                                  self.cost("west", "east", algorithm=algorithm)], costs)
            self.assertEqual([self.ask("raycast", start, to=goal)["blocked"]
                              for start, goal in (("north", "south"), ("west", "east"))],
                             [cost == "no_route" for cost in costs])
            self.unblock("fire")

    def test_the_shape_is_cut_out(self):
        self.block("cart", "gorge", rect=[18, 20, 21, 24])
        for algorithm in ("auto", "exact"):
            route = self.route("north", "south", algorithm=algorithm)
            self.assertAlmostEqual(route["legs"][0]["length"], math.hypot(1, 18) + 4 + math.hypot(1, 6), delta=0.02)
        moved = self.public.call("locate", position=at("gorge", 20.5, 0, 22))
        self.assertAlmostEqual(moved["position"]["at"][0], 21, delta=0.01)
        self.assert_refused(self.route("north", at("gorge", 20, 0, 22), snap=0.5), "off_map", "cart")
        self.assertAlmostEqual(self.ask("raycast", "north", to="south")["position"]["at"][2], 20, delta=0.01)
        slid = self.ask("slide", at("gorge", 18.5, 0, 19), to=at("gorge", 20, 0, 21))["position"]["at"]
        self.assertLess(math.dist(slid[::2], [20, 20]), 0.01)

    def test_a_wide_unit_keeps_clear(self):
        self.block("left", "gorge", rect=[15, 6, 19, 7], heights=[-1, 1])
        self.block("right", "gorge", rect=[21, 6, 25, 7], heights=[-1, 1])
        self.assertEqual([self.cost("north", "south", traveller={"radius": radius}) for radius in (0.9, 1.1)],
                         [self.cost("north", "south"), "no_route"])

    def test_a_sealed_goal(self):
        self.block("slide", "gorge", polygon=[[15, 6], [25, 6], [25, 7], [15, 7]], heights=[-1, 1])
        self.assert_refused(self.route("south", "north", explain=True), "no_route", "slide")
        self.assertEqual(self.reached("south"), {"south", "west", "east"})
        self.assertAlmostEqual(self.end_of("south", "north", partial=True)[2], 7, delta=0.02)
        self.assertAlmostEqual(self.end_of("south", "north", within=6)[2], 8, delta=0.1)
        self.assertEqual(self.cost("south", "north", within=4), "no_route")
        for seed in range(40):
            self.assertLessEqual(self.ask("random_point", "north", within=30, seed=seed)["position"]["at"][2], 6)


class Field(Blocked):
    source = {"field.map": grid(*["." * 21] * 11), "zones.csv": "name,file\nfield,field.map\nstars,\n",
              "travellers.json": '{"ogre": {"radius": 1.2}}',
              "places.csv": "name,zone,x,y\nwest,field,2,5\neast,field,18,5\nsol,stars,0,0\nvega,stars,40,0\n",
              "waypoints.csv": "name,zone,x,y\na,field,0,0\nb,field,20,0\nc,field,10,9\nd,field,10.2,9\n"
                               "sol,stars,0,0\nvega,stars,40,0\nrigel,stars,20,15\n",
              "roads.csv": "from,to,cost\na,b,10\nc,d,0\nsol,vega,1\nsol,rigel,2\nrigel,vega,2\n"}

    def test_overlapping_blocks_come_off_one_by_one(self):
        self.block("comet", "stars", at=[20, 0], radius=2)
        for first, second in (("a", "b"), ("b", "a")):
            self.block("a", "field", rect=[10, 0, 10, 6])
            self.block("b", "field", rect=[10, 4, 10, 10])
            self.assertEqual(self.cost(), "no_route")
            self.unblock(first)
            rows = {y for x, y in self.route(path="cells")["legs"][0]["points"] if x == 10}
            self.assertEqual(rows, {3 if first == "a" else 7})
            # As many blocks as before, under the same name.
            self.edit({"do": "unblock", "name": second},
                      {"do": "block", "name": second, **at("field", 3, 9), "radius": 1})
            self.assertEqual((self.cost(), self.cost("sol", "vega")), (16, 4))
            self.unblock(second)

    def test_a_graph_loses_roads_and_waypoints(self):
        self.block("comet", "stars", at=[20, 3], radius=2)
        self.assertEqual([self.cost("sol", "vega", traveller={"radius": radius}) for radius in (0, 0.9, 1.1)],
                         [1, 1, 4])
        self.block("nova", "stars", rect=[19, -1, 21, 16])
        self.assert_refused(self.route("sol", "vega", explain=True), "no_route", "nova")
        self.assertEqual((self.reached("sol"), self.cost("sol", at("stars", 20, 15))), ({"sol"}, "off_map"))

    def test_a_road_over_a_grid_is_cut(self):
        ends = at("field", 0, 0), at("field", 20, 0)
        self.block("beside", "field", rect=[10, 1, 10, 1])
        self.assertEqual(self.cost(*ends), 10)
        self.block("across", "field", rect=[10, 0, 10, 0])
        self.assertAlmostEqual(self.cost(*ends), 16 + 4 * math.sqrt(2), places=2)

    def test_every_way_of_walking_goes_through_the_gap(self):
        self.block("north", "field", rect=[10, 0, 10, 7])
        self.block("south", "field", rect=[10, 9, 10, 10])
        best = round(10 + 6 * math.sqrt(2), 3)
        for algorithm in ("auto", "exact", "dijkstra", "astar", "jps", "dfs", "bfs", "greedy", "bstar", "quick"):
            cells = self.route(algorithm=algorithm, path="cells")["legs"][0]["points"]
            self.assertEqual([y for x, y in cells if x == 10], [8], algorithm)
        self.assertEqual({self.cost(algorithm=name) for name in ("auto", "dijkstra", "astar", "jps")}, {best})
        smooth = self.route(path="smooth")["legs"][0]
        self.assertLess(smooth["length"], best)
        for start, goal in zip(smooth["points"], smooth["points"][1:]):
            self.assertTrue(self.ask("raycast", at("field", *start), to=at("field", *goal))["reached"])
        self.assertEqual([self.cost(traveller={"radius": radius}) for radius in (0.5, 0.6)], [best, "no_route"])

    def test_a_wall_across_a_grid(self):
        self.block("wall", "field", rect=[10, 0, 10, 10])
        self.assertEqual(self.reached("west"), {"west"})
        self.assertEqual((self.end_of("west", "east", partial=True), self.cost(within=8)), ([9, 5], "no_route"))
        self.assertEqual(self.end_of("west", "east", within=9), [9, 5])
        self.assertAlmostEqual(self.ask("raycast", "west", to="east")["position"]["at"][0], 9.5, delta=0.01)
        slid = self.ask("slide", at("field", 9, 5), to=at("field", 12, 7))["position"]["at"]
        self.assertLess(math.dist(slid, [9.5, 7]), 0.01)
        for seed in range(40):
            self.assertLessEqual(self.ask("random_point", "west", within=30, seed=seed)["position"]["at"][0], 9.5)

    def test_the_floor_is_the_same_after_a_wide_unit_has_asked(self):
        self.block("wall", "field", rect=[10, 0, 10, 10])
        asked = [{"op": "random_point", "from": "west", "within": 30, "seed": seed} for seed in range(8)]
        asked += [{"op": op, "from": "west", "to": "east"} for op in ("raycast", "slide")]
        wide = {"op": "route", "from": "west", "to": at("field", 4, 5), "traveller": "ogre"}
        replies = self.public.call("batch", requests=[*asked, wide, *asked])["replies"]
        self.assertTrue(all(reply["ok"] for reply in replies), replies)
        self.assertEqual(replies[-len(asked):], replies[:len(asked)])

    def test_a_road_of_no_length_is_no_way_past_a_trigger(self):
        self.block("wall", "field", rect=[10, 0, 10, 8])
        self.edit({"do": "add_link", "name": "pit", "from": at("field", 10, 10), "to": "sol", "trigger": 1.2})
        self.assertEqual(self.cost(), "no_route")


if __name__ == "__main__":
    unittest.main()
