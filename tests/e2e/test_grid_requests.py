"""Terrain, heights, sizes, smooth paths, named searches and obstacles, through `wayfare call`."""
import json
import math

from harness import WorldTest, grid, run
from test_travel_sources import png

NAMED = ["dfs", "bfs", "dijkstra", "greedy", "astar", "bstar", "jps", "quick"]
COLOURS = {".": (255, 255, 255), "s": (0, 128, 0), "r": (128, 128, 128)}


def rectangle(*corners):
    return "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "f -4 -3 -2 -1\n"


# The fen has a swamp across its middle, with a way round along the last row. The fort has a wall top, too high to
# climb but not to jump from, with steps at its far end. The yard's wall has a narrow gap and a wide one.
LAND_SOURCE = {
    "open.map": grid(*["." * 21] * 11),
    "yard.map": grid(*["." * 10 + "@.@@@@.....@"[y] + "." * 10 for y in range(12)]),
    "split.map": grid(*["..@.."] * 3),
    "fen.map": grid(*["." * 9] * 4),
    "fen-terrain.png": png(*[[COLOURS[c] for c in row] for row in ["...sss..."] * 3 + ["........."]]),
    "fort.map": grid(*["." * 6] * 2),
    "fort-heights.png": png(*[[(h, h, h) for h in row] for row in ([3, 3, 3, 3, 3, 2], [0, 0, 0, 0, 0, 1])]),
    "pen-walls.png": png([(0, 0, 0), (255, 0, 0)] + [(0, 0, 0)] * 4, [(0, 0, 0)] * 6),
    "zones.csv": "name,file,terrain,heights,step_up,step_down,cell_size,diagonal,walls\n"
                 "open,open.map,,,,,,,\nyard,yard.map,,,,,,,\nsplit,split.map,,,,,,,\n"
                 "fen,fen.map,fen-terrain.png,,,,,,\nfort,fort.map,,fort-heights.png,1,5,,,\n"
                 "cliff,fort.map,,fort-heights.png,1,1,,,\nkeep,fort.map,,fort-heights.png,0.5,5,,,\n"
                 "coarse,open.map,,,,,2.5,,\nblocks,open.map,,,,,,none,\npen,fort.map,,,,,,,pen-walls.png\n",
    "terrains.csv": "name,id,weight\nplain,#FFFFFF,1\nswamp,#008000,5\n",
    "links.csv": "name,from_zone,from_x,from_y,to_zone,to_x,to_y\ngate,open,20,0,yard,2,2\n"
                 "hatch,pen,5,1,keep,0,1\n",
}
SHIP_SOURCE = {
    "decks.obj": "".join(rectangle((0, y, 0), (0, y, 10), (20, y, 10), (20, y, 0)) for y in (0, 6)),
    "places.csv": "name,zone,x,y,z\nstern,decks,1,6,5\n",
}


def at(zone, *point):
    return {"zone": zone, "at": list(point)}


class LandTest(WorldTest):
    source = LAND_SOURCE

    def ask(self, *requests):
        done = run("call", self.world, stdin="".join(json.dumps(request) + "\n" for request in requests))
        self.assertEqual(done.returncode, 0, done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def try_route(self, zone, start, goal, **keys):
        return self.ask({"op": "route", "from": at(zone, *start), "to": at(zone, *goal), **keys})[0]

    def route(self, *ends, **keys):
        reply = self.try_route(*ends, **keys)
        self.assertTrue(reply["ok"], reply)
        return reply

    def points(self, *ends, **keys):
        return self.route(*ends, **keys)["legs"][0]["points"]


class Ground(LandTest):
    def test_terrain_is_weighed_and_a_traveller_may_differ(self):
        across = ("fen", (0, 0), (8, 0))
        round_it = 2 + 6 * math.sqrt(2)
        self.assertAlmostEqual(self.route(*across)["cost"], round_it, 3)
        self.assertAlmostEqual(self.route(*across, traveller={"terrains": {"swamp": 1.5}})["cost"], 9.5, 3)
        wader = {"terrains": {"swamp": None}}
        self.assertTrue(all(y == 3 or not 3 <= x <= 5 for x, y in self.points(*across, traveller=wader, path="cells")))
        self.assertFalse(self.try_route("fen", (0, 0), (4, 0), traveller=wader, snap=0)["ok"])

    def test_a_wall_top_is_jumped_from_but_reached_by_its_steps(self):
        self.assertEqual(self.points("fort", (0, 0), (0, 1)), [[0, 0, 3], [0, 1, 0]])
        self.assertIn([5, 0, 2], self.points("fort", (0, 1), (0, 0), path="cells"))
        self.assertIn([5, 0, 2], self.points("cliff", (0, 0), (0, 1), path="cells"))

    def test_a_located_point_keeps_its_place_and_gains_its_height(self):
        wall, coarse, ray = self.ask({"op": "locate", "position": at("fort", 0.25, 0)},
                                     {"op": "locate", "position": at("coarse", 3.6, 0)},
                                     {"op": "raycast", "from": at("fort", 0, 0), "to": at("fort", 5, 0)})
        self.assertEqual((wall["position"]["at"], wall["height"], wall["distance"]), ([0.25, 0, 3], 3, 0))
        self.assertEqual(coarse["position"]["at"], [3.6, 0])
        self.assertEqual((ray["reached"], ray["position"]["at"]), (True, [5, 0, 2]))

    def test_cell_size_and_four_ways(self):
        self.assertAlmostEqual(self.route("coarse", (0, 0), (10, 10))["cost"], 10 * math.sqrt(2), 3)
        self.assertAlmostEqual(self.route("blocks", (0, 0), (4, 3))["cost"], 7, 3)

    def test_a_big_unit_takes_the_wide_gap_after_a_link_too(self):
        def gap(radius):
            reply, = self.ask({"op": "route", "from": at("yard", 2, 2), "to": at("yard", 18, 2), "path": "cells",
                               "traveller": {"radius": radius}})
            return [y for x, y in reply["legs"][-1]["points"] if x == 10]
        self.assertEqual((gap(0), gap(1.2)), ([1], [7]))
        small, big = self.ask(*({"op": "route", "from": at("open", 10, 5), "to": at("yard", 18, 2),
                                 "traveller": {"radius": radius}} for radius in (0, 1.2)))
        self.assertTrue(small["ok"])
        self.assertEqual(big["error"]["code"], "no_route")  # the gate stands in a corner

    def test_smooth_walks_go_straight_but_not_through_walls(self):
        straight = self.route("open", (0, 0), (20, 7), path="smooth")
        self.assertEqual(straight["legs"][0]["points"], [[0, 0], [20, 7]])
        self.assertAlmostEqual(straight["cost"], math.hypot(20, 7))
        ends = ("yard", (2, 4), (18, 3))
        self.assertTrue(16.5 < self.route(*ends, path="smooth")["cost"] < self.route(*ends)["cost"])

    def test_a_ledge_is_told_from_no_connection(self):
        def causes(start, goal):
            [reply] = self.ask({"op": "route", "from": start, "to": goal, "explain": True})
            return [reason["cause"] for reason in reply["error"]["reasons"]]
        self.assertEqual(causes(at("keep", 0, 1), at("keep", 0, 0)), ["ledge"])
        self.assertEqual(causes(at("pen", 0, 0), at("keep", 0, 0)), ["ledge"])
        self.assertEqual(causes(at("open", 0, 0), at("keep", 0, 0)), ["disconnected"])
        self.assertEqual(causes(at("split", 0, 0), at("split", 4, 0)), ["disconnected"])

    def test_cells_gives_thin_walls(self):
        self.assertEqual(self.ask({"op": "cells", "zone": "pen"})[0]["cliffs"], [[1, 0, 0, 3]])

    def test_cells_gives_terrain_heights_and_cliffs(self):
        fen, fort, cliff, coarse, part, none = self.ask(
            *({"op": "cells", "zone": zone} for zone in ("fen", "fort", "cliff")),
            {"op": "cells", "zone": "coarse", "samples": 7}, {"op": "cells", "zone": "split", "rect": [1, 2, 3, 9]},
            {"op": "cells", "zone": "fen", "samples": 0})
        names = {terrain["id"]: (terrain["name"], terrain["weight"]) for terrain in fen["terrains"]}
        self.assertEqual([run[:3] for run in fen["runs"] if names[run[3]] == ("swamp", 5)],
                         [[3, row, 3] for row in range(3)])
        self.assertEqual(fort["runs"], [[0, 0, 5, None, 3], [5, 0, 1, None, 2], [0, 1, 5, None, 0], [5, 1, 1, None, 1]])
        self.assertEqual(fort["cliffs"], [[column, 0, 1, 2] for column in range(5)])
        self.assertEqual(cliff["cliffs"], [[column, 0, 1, 3] for column in range(5)])
        self.assertEqual((coarse["spacing"], coarse["runs"]), (7.5, [[0, row, 7, None, 0] for row in range(4)]))
        self.assertEqual((part["first"], part["runs"]), ([1, 2], [[0, 0, 1, None, 0], [2, 0, 1, None, 0]]))
        self.assertIn('"samples" must be from 1', none["error"]["message"])


class Searches(LandTest):
    def test_every_algorithm_finds_a_way_and_says_how_good_it_is(self):
        ends = ("yard", (2, 4), (18, 3))
        best = self.route(*ends)
        self.assertEqual((best["optimal"], "expanded" in best), (True, False))
        replies = {name: self.route(*ends, algorithm=name) for name in NAMED}
        for name, reply in replies.items():
            with self.subTest(name):
                self.assertGreater(reply["expanded"], 0)
                self.assertGreater(reply["cost"], best["cost"] - 1e-3)
                self.assertTrue(not reply["optimal"] or reply["cost"] < best["cost"] + 1e-3)
                self.assertNotIn("searched", reply["legs"][0])
                self.assertEqual(self.try_route("split", (0, 0), (4, 0), algorithm=name)["error"]["code"], "no_route")
        self.assertTrue(all(replies[name]["optimal"] for name in ("dijkstra", "astar", "jps")))
        self.assertTrue(replies["jps"]["expanded"] < replies["astar"]["expanded"] < replies["dijkstra"]["expanded"])

    def test_the_search_is_shown_walk_by_walk(self):
        reply, = self.ask({"op": "route", "from": at("open", 0, 5), "to": at("yard", 18, 3), "algorithm": "astar",
                           "show_search": True})
        first, _, second = reply["legs"]
        self.assertEqual((first["searched"][0], second["searched"][0]), ([0, 5], [2, 2]))
        self.assertEqual(len(first["searched"]) + len(second["searched"]), reply["expanded"])

    def test_nearest_counts_expansions_too(self):
        reply, = self.ask({"op": "nearest", "from": at("yard", 2, 4), "targets": [at("yard", 18, 3)],
                           "algorithm": "dijkstra"})
        self.assertGreater(reply["expanded"], 100)


class Obstacles(LandTest):
    def test_circles_and_boxes_count_for_one_request(self):
        request = {"op": "route", "from": at("open", 0, 5), "to": at("open", 20, 5), "path": "cells"}
        circle, box, elsewhere, shut, after = self.ask(
            {**request, "obstacles": [{"at": [10, 5], "radius": 2}]},
            {**request, "obstacles": [{"rect": [9, 0, 11, 9]}]},
            {**request, "obstacles": [{"zone": "yard", "rect": [9, 0, 11, 10]}]},
            {**request, "obstacles": [{"rect": [9, 0, 11, 10]}]}, {**request, "obstacles": []})
        self.assertTrue(all(math.dist(point, (10, 5)) >= 2 for point in circle["legs"][0]["points"]))
        self.assertIn([10, 10], box["legs"][0]["points"])
        self.assertEqual((elsewhere["cost"], shut["error"]["code"], after["cost"]), (20, "no_route", 20))

    def test_questions_with_many_goals_heed_them(self):
        start, goals = at("open", 8, 5), [at("open", 12, 5), at("open", 0, 5)]
        wall = {"obstacles": [{"rect": [10, 0, 10, 10]}]}
        nearest, matrix, reach, unclear = self.ask(
            {"op": "nearest", "from": start, "targets": goals, **wall},
            {"op": "matrix", "from": [start], "to": goals, **wall}, {"op": "reach", "from": start, **wall},
            {"op": "matrix", "from": [start, at("yard", 0, 0)], "to": goals,
             "obstacles": [{"at": [10, 5, 0], "radius": 1}]})
        self.assertEqual((nearest["target_index"], matrix["costs"]), (1, [[None, 8]]))
        self.assertEqual([zone["name"] for zone in reach["zones"]], ["open"])
        self.assertIn("zone", unclear["error"]["message"])
        self.assertIn("yard", run("reach", self.world, "open:8,5").stdout)
        self.assertEqual(json.loads(run("reach", self.world, "open:8,5", "--obstacle", "10,0,10,10", "--json").stdout),
                         reach)


class Navmesh(LandTest):
    source = SHIP_SOURCE

    def test_it_has_no_cells_to_give_or_to_compare_on(self):
        self.assertIn("only a grid has cells", self.ask({"op": "cells", "zone": "decks"})[0]["error"]["message"])
        self.assertIn("not a grid", run("compare", self.world, "--zone", "decks").stderr)

    def test_obstacles_keep_to_their_storey(self):
        shapes = {"both": {"at": [10, 5], "radius": 2}, "upper": {"at": [10, 7, 5], "radius": 2},
                  "lower": {"at": [10, 0, 5], "radius": 2}, "spanned": {"rect": [9, 3, 11, 7], "heights": [-1, 1]}}
        replies = self.ask(*({"op": "route", "from": "stern", "to": at("decks", 19, 6, 5), "obstacles": [shape]}
                             for shape in shapes.values()))
        self.assertEqual({name for name, reply in zip(shapes, replies) if reply["cost"] > 18.1}, {"both", "upper"})


class Mistakes(LandTest):
    def test_each_names_its_place(self):
        cases = [
            ({"obstacles": {"at": [1, 1]}}, '"obstacles" must be a list'),
            ({"obstacles": [{}]}, '"obstacles[0]" needs "at" and "radius"'),
            ({"obstacles": [{"at": [1, 1]}]}, 'needs the key "radius"'),
            ({"obstacles": [{"at": [1, 1], "radius": 1, "rect": [0, 0, 1, 1]}]}, "only one of them"),
            ({"obstacles": [{"at": [1, 1], "radius": -1}]}, '"obstacles[0].radius" must be 0 or more'),
            ({"obstacles": [{"rect": [2, 0, 1, 1]}]}, "minimum above its maximum"),
            ({"obstacles": [{"rect": [0, 0, 1, 1], "heights": [2, 1]}]}, "2 is above 1"),
            ({"obstacles": [{"rect": [0, 0, 1, 1], "zone": "opne"}]}, 'did you mean "open"'),
            ({"obstacles": [{"at": [0, 0, 1], "radius": 1, "zone": "opne"}]}, 'did you mean "open"'),
            ({"obstacles": [{"rect": [9, 9, 9, 9]}] * 5000}, "4096"),
            ({"algorithm": "a*"}, '"algorithm" cannot be "a*"'),
            ({"show_search": True}, "needs a named"),
            ({"traveller": {"terrains": {"swamp": 0}}}, '"traveller.terrains.swamp" must be more than 0'),
            ({"traveller": {"terrains": {"swmap": 2}}}, 'did you mean "swamp"'),
        ]
        replies = self.ask(*({"op": "route", "from": at("open", 0, 5), "to": at("open", 3, 5), **keys}
                             for keys, _ in cases))
        for (_, words), reply in zip(cases, replies, strict=True):
            with self.subTest(words):
                self.assertIn(words, reply["error"]["message"])


class BesideANavmesh(LandTest):
    """The deck is 2 s from either end of the lane."""
    source = {
        "lane.map": grid("." * 41),
        "deck.obj": rectangle((0, 0, 0), (0, 0, 10), (60, 0, 10), (60, 0, 0)),
        "links.csv": "from_zone,from_x,from_y,from_z,to_zone,to_x,to_y,to_z,cost,both_ways\n"
                     "lane,0,0,,deck,1,0,5,2,yes\nlane,40,0,,deck,59,0,5,2,yes\n",
        "places.csv": "name,zone,x,y,z\nmast,deck,30,0,5\n",
    }

    def test_a_walk_is_proven_where_the_navmesh_is_too_far_to_help(self):
        def proven(start, goal, **options):
            return self.route("lane", (start, 0), (goal, 0), **options)["optimal"]
        self.assertTrue(proven(18, 22))
        self.assertTrue(proven(0, 10, algorithm="astar"))  # 2 s there, and 12 s from there to the goal
        self.assertFalse(proven(0, 10, within=1))
        self.assertFalse(proven(1, 39))
        self.assertTrue(proven(1, 39, algorithm="exact"))
        self.assertTrue(proven(15, 32, traveller={"speed": 2}))
        self.assertFalse(proven(15, 32, traveller={"casts": [{"name": "leap", "to": "mast", "cost": 1}]}))
