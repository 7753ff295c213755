"""Each cause for which a route no longer stands."""
import unittest

from harness import grid
from living import GAP, LIVING_SOURCE, LivingTest


def at(zone, *point):
    return {"zone": zone, "at": list(point)}


class Causes(LivingTest):
    # At the fen's foot a bent road beats the straight way. On the lane, where a diagonal step is no longer than any
    # other, the way round a shut gate is as long as the straight one.
    source = {**LIVING_SOURCE, "field.map": grid(*["." * 31] * 21),
              "zones.csv": LIVING_SOURCE["zones.csv"] + "fen,field.map,\nlane,field.map,1\n",
              "regions.csv": "name,zone,min_x,min_y,max_x,max_y,requires\ngate,lane,5,0,5,3,key\n",
              "waypoints.csv": "name,zone,x,y\na,fen,0,20\nb,fen,5,15\nc,fen,10,20\n",
              "roads.csv": "from,to,speed\na,b,9\nb,c,9\n"}

    def setUp(self):
        super().setUp()
        self.start()

    def verdict(self, route):
        reply = self.public.call("recheck", legs=route["legs"], revision=route["revision"])
        self.assertTrue(reply["ok"], reply)
        return "stands" if reply["stands"] else (reply["cause"], reply["name"])

    def test_what_is_gone_or_made_anew(self):
        self.edit({"do": "add_instance", "name": "run", "of": ["crypt"]})
        by_ferry, inside = self.route("west", "beach"), self.route("run/hall", "run/tomb")
        self.edit({"do": "remove_link", "name": "ferry"}, {"do": "remove_instance", "name": "run"})
        self.assertEqual([self.verdict(by_ferry), self.verdict(inside)],
                         [("removed", "ferry"), ("removed", "run/crypt")])
        self.edit({"do": "add_link", "name": "ferry", "from": "west", "to": "tomb"},
                  {"do": "add_instance", "name": "run", "of": ["crypt"]})
        self.assertEqual([self.verdict(by_ferry), self.verdict(inside)],
                         [("changed", "ferry"), ("changed", "run/crypt")])

    def test_a_breach_that_is_mended(self):
        self.edit({"do": "clear", "name": "breach", "zone": "yard", "rect": [4, 0, 4, 0]})
        through = self.route()
        self.edit({"do": "restore", "name": "breach"})
        self.assertEqual(self.verdict(through), ("changed", "yard"))

    def test_new_terrain_and_triggers_count_only_on_the_way(self):
        route = self.route(at("fen", 0, 2), at("fen", 30, 2))
        mud = {"do": "set_terrain", "zone": "fen", "terrain": "mud"}
        pit = {"do": "add_link", "to": "tomb", "trigger": 1.5}
        self.edit({**mud, "name": "far", "rect": [9, 8, 12, 9]}, {**pit, "name": "far", "from": at("fen", 20, 8)})
        self.assertEqual(self.verdict(route), "stands")
        self.edit({**pit, "name": "near", "from": at("fen", 20, 3)})
        self.assertEqual(self.verdict(route), ("trigger", "fen"))
        self.edit({"do": "remove_link", "name": "near"}, {**mud, "name": "near", "rect": [9, 2, 12, 9]})
        self.assertEqual(self.verdict(route), ("terrain", "near"))

    def test_ends_alone_do_not_vouch_for_the_line_between_them(self):
        self.edit({"do": "set_terrain", "name": "bog", "zone": "fen", "rect": [2, 0, 8, 2], "terrain": "mud"})
        for zone, y, rect in (("fen", 0, [5, 3, 5, 4]), ("fen", 20, [5, 15, 5, 15]), ("lane", 0, [5, 4, 5, 5])):
            with self.subTest(zone=zone, y=y):
                ends = at(zone, 0, y), at(zone, 10, y)
                route = self.route(*ends, path="ends")
                self.edit({"do": "block", "name": f"far {zone} {y}", "zone": zone, "rect": [28, 10, 29, 11]})
                self.assertEqual(self.verdict(route), "stands")
                self.edit({"do": "block", "name": f"near {zone} {y}", "zone": zone, "rect": rect})
                self.assertGreater(self.cost(*ends), route["cost"] + 0.1)
                self.assertEqual(self.verdict(route), ("no_points", zone))

    def test_two_points_are_the_whole_walk_only_if_its_length_says_so(self):
        route = self.route(at("fen", 0, 2), at("fen", 30, 2))
        self.edit({"do": "block", "name": "beside", "zone": "fen", "rect": [9, 3, 12, 9]})
        self.assertEqual(self.verdict(route), "stands")
        del route["legs"][0]["length"]
        self.assertEqual(self.verdict(route), ("no_points", "fen"))

    def test_a_block_that_comes_back_is_new(self):
        self.edit(GAP)
        self.edit({"do": "unblock", "name": "cart", "lifetime": 0.3})
        route = self.route(path="ends")
        if not route["ok"]:
            self.skipTest("the block was back before the route was asked for")
        self.assert_soon(lambda: self.cost() == "no_route")
        self.assertNotEqual(self.verdict(route), "stands")


if __name__ == "__main__":
    unittest.main()
