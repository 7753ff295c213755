"""Warps and points of Tiled maps, and the rectangular triggers that warps become."""
import re
import unittest

from harness import grid, run
from living import LivingTest
from tiled_maps import (TiledTest, as_json, as_xml, box, layer, objects, point, properties, tiled_map, tiles, tileset,
                        warp)

BOX = "trigger_min_x,trigger_min_y,trigger_max_x,trigger_max_y"
CAVE = as_json(tiled_map(5, 5, objects("Marks", point("mouth", 1, 2, type="inn", **properties(tags="safe")))))


def field(*items, **keys):
    return as_xml(tiled_map(7, 7, objects("Marks", *items), **keys))


class Warps(TiledTest):
    def test_walks_go_round_the_whole_rectangle(self):
        self.build({"field.tmx": field(warp("pit", (3, 0, 1, 5), dest_map="cave", dest_x=4, dest_y=3)),
                    "cave.tmj": CAVE})
        self.assertEqual(self.query(f"SELECT name, kind, from_x, from_y, to_zone, to_x, to_y, {BOX} FROM links"),
                         [("field:pit", "warp", 3, 2, "cave", 4, 3, 3, 0, 3, 4)])
        self.assertAlmostEqual(self.route("field:2,0", "field:4,0")["cost"], 12)
        self.assertAlmostEqual(self.route("field:2,2", "cave:4,3")["cost"], 1)

    def test_per_tile_takes_a_warp_from_its_nearest_tile(self):
        self.build({"field.tmx": field(warp("", (3, 0, 1, 7), dest_map="cave", dest_point="mouth"),
                                       **properties(per_tile=True)),
                    "cave.tmj": CAVE})
        self.assertEqual([self.route(f"field:0,{y}", "mouth")["cost"] for y in (0, 3, 6)], [3, 3, 3])

    def test_a_warp_is_reached_from_each_side_of_a_wall_and_in_one(self):
        marks = objects("Marks", warp("wide", (0, 0, 5, 1), dest_map="cave", dest_x=0, dest_y=0),
                        warp("door", (2, 2), dest_map="cave", dest_x=4, dest_y=4))
        told = self.build({"hall.tmx": as_xml(tiled_map(5, 3, layer("Collision", ["..1.."] * 3), marks)),
                           "cave.tmj": CAVE})
        self.assertEqual(self.query("SELECT name, from_x, trigger_max_x FROM links ORDER BY name"),
                         [("hall:door", 2, None), ("hall:wide", 1, 4), ("hall:wide#2", 3, 4)])
        self.assertIn('"door" begins at (2, 2), off the floor', told)
        self.assertEqual(re.findall(r"\[(in_wall|build_warning)\]", run("check", self.world).stdout), ["in_wall"])

    def test_the_check_sees_landings_anywhere_in_a_rectangle(self):
        def flaws(there, back):
            self.build({"a.tmx": field(warp("out", (0, 0, 1, 7), dest_map="b", dest_x=there[0], dest_y=there[1])),
                        "b.tmx": field(warp("home", (1, 5, 6, 2), dest_map="a", dest_x=back[0], dest_y=back[1]))})
            return re.findall(r'"(\S+)" lands .*\[(\w+)\]', run("check", self.world).stdout)

        self.assertEqual(flaws((0, 6), (1, 6)), [])
        self.assertEqual(flaws((6, 6), (1, 6)), [("a:out", "lands_in_trigger")])
        self.assertEqual(flaws((6, 4), (0, 0)), [("b:home", "lands_in_trigger")])
        self.assertEqual(flaws((1, 5), (0, 6)), [("a:out", "warp_loop")])

    def test_terms_places_and_origins(self):
        gate = warp("gate", (1, 1), targetMap="../maps/cave.tmj", dest_point="mouth", kind="door", cost=2.5, price=3,
                    requires="key", data="007")
        text = field(gate, point("well", 5, 5), point("mouth", 0, 0), point("", 1, 1), point("far", 50, 50),
                     box(2, 2, name="area"))
        told = self.build({"field.tmx": text, "cave.tmj": CAVE})
        self.assertEqual(self.query("SELECT kind, cost, price, requires, data, to_x, to_y FROM links"),
                         [("door", 2.5, 3, "key", "007", 1, 2)])
        self.assertEqual(self.query("SELECT name, x, y, tags, source_file FROM places ORDER BY name"),
                         [("cave:mouth", 1, 2, "inn;safe", "cave.tmj"), ("field:mouth", 0, 0, "", "field.tmx"),
                          ("well", 5, 5, "", "field.tmx")])
        self.assertIn('left out: the point "far"', told)
        (file, line), = self.query("SELECT source_file, source_line FROM links")
        self.assertEqual(file, "field.tmx")
        self.assertIn('name="gate"', text.splitlines()[line - 1])
        (line,), = self.query("SELECT source_line FROM places WHERE zone = 'cave'")
        self.assertEqual(CAVE.splitlines()[line - 2].strip(), '"objects": [')

    def test_names_in_any_script_match_however_they_are_typed(self):
        gate = warp("门", (1, 1), dest_map="cafe\u0301", dest_point="mouth", requires="等级 ＞ 3")
        self.build({"field.tmx": field(gate), "caf\u00e9.tmj": CAVE})
        self.assertEqual(self.query("SELECT name, to_zone, requires FROM links"), [("field:门", "caf\u00e9", "等级 > 3")])

    def test_with_tables_and_other_zones(self):
        wilds = tiled_map(1, 1, layer("Ground", chunks=[{"x": -4, "y": -4, **tiles(["1111"] * 4)}]),
                          objects("Marks", point("camp", -4, -3),
                                  warp("out", (-1, -1), dest_map="isle", dest_x=1, dest_y=0)),
                          infinite=True)
        self.build({"zones.csv": "name,file,cell_size,origin_x\n"
                                 "meadow,a/field.tmx,,\nwild,a\\wilds.json,2,100\nisle,isle.map,,\n",
                    "a/field.tmx": field(warp("in", (0, 0), dest_map="wilds", dest_x=-2, dest_y=-1)),
                    "a/wilds.json": as_json(wilds), "isle.map": grid("..."),
                    "places.csv": "name,zone,x,y\ncamp,isle,0,0\n",
                    "links.csv": "name,from_zone,from_x,from_y,to_zone,to_x,to_y\nboat,isle,2,0,meadow,6,6\n"})
        self.assertEqual(self.query("SELECT name, from_x, from_y, to_x, to_y FROM links ORDER BY name"),
                         [("boat", 2, 0, 6, 6), ("meadow:in", 0, 0, 96, -2), ("wild:out", 98, -2, 1, 0)])
        self.assertEqual(self.query("SELECT name, x, y FROM places ORDER BY name"),
                         [("camp", 0, 0), ("wild:camp", 92, -6)])
        self.assertAlmostEqual(self.route("meadow:1,0", "meadow:6,6")["cost"], 4, 4)

    def test_a_bad_warp_is_an_error_or_else_is_walked_round(self):
        files = {"cave.tmj": CAVE, "field.tmx": field(
            warp("lost", (3, 0, 1, 5), dest_map="cavve", dest_x=0, dest_y=0), warp("bare", (0, 6), dest_map="cave"),
            warp("far", (0, 6), dest_map="cave", dest_x=90, dest_y=0), warp("vague", (0, 6), dest_point="nowhere"),
            warp("dear", (0, 6), dest_x=0, dest_y=0, cost=-1), warp("odd", (0, 6), dest_x=0, dest_y=0, requires="a >"))}
        self.assert_refused(files, r'field.tmx:\d+: error: the warp "lost": .*did you mean "cave"', '"bare".*dest_x',
                            '"far".*outside', '"vague".*no point', '"dear".*cost', '"odd".*requires')
        self.assertEqual(self.build(files, "--lenient").count("left out: the warp"), 6)
        self.assertAlmostEqual(self.route("field:2,0", "field:4,0")["cost"], 12)

    def test_what_looks_meant_but_is_not_read_gets_a_warning(self):
        there = {"dest_x": 1, "dest_y": 1}
        doubted = [
            (warp("a", (0, 0), map="cave", **there), '"map" of the object "a" .*"dest_map"'),
            (warp("b", (1, 0), dest_mpa="cave", **there), '"dest_mpa" .*"dest_map"'),
            (warp("c", (2, 0), Require="key", prise=5, **there), '"Require" .*"requires"(?s:.*)"prise" .*"price"'),
            (warp("d", (3, 0), both_ways=True, **there), '"d" is a warp, which leads only one way'),
            (box(4, 0, name="e", type="door", **properties(target="cave")), '"target" .*"dest_map"'),
            (box(5, 0, name="f", type="Teleporter", **properties(**there)), '"f" has a destination, but is no warp'),
            (box(6, 0, name="g", type="gate", **properties(requires="key")), '"g" is no warp.*regions.csv')]
        plain = [warp("h", (0, 6), dest_map="cave", level=3, target_id=7, both_ways=False, **there),
                 box(1, 6, name="lift", type="platform", **properties(**there)),
                 box(2, 6, name="rat", type="spawn", **properties(level=3, requires="night"))]
        layers = [objects("Marks", *(each for each, _ in doubted), *plain), objects("Tree Collisions"),
                  objects("Colision"), objects("No collision", **properties(collides=False))]
        for name, write in ("field.tmx", as_xml), ("field.tmj", as_json):
            said = self.build({"cave.tmj": CAVE, name: write(tiled_map(7, 7, *layers))})
            for message in [*(message for _, message in doubted), 'layer "Tree Collisions"', 'layer "Colision"']:
                self.assertRegex(said, rf"{name}:\d+: warning: .*{message}")
            self.assertEqual(said.count("warning:"), 10, said)

    def test_a_namesake_in_another_folder_is_not_taken_for_the_map_itself(self):
        self.assert_refused({"zones.csv": "name,file\nlow,a/room.tmx\nhigh,b/room.tmx\n", "b/room.tmx": field(),
                             "a/room.tmx": field(warp("up", (0, 0), dest_map="../b/room.tmx", dest_x=3, dest_y=3))},
                            "several zones are made from a map called")

    def test_a_warp_takes_per_tile_from_its_tile(self):
        pad = {"id": 0, "type": "warp", **properties(dest_x=6, dest_y=6, per_tile=True)}
        self.build({"field.tmx": field(box(0, 1, 3, gid=1), tilesets=[tileset(pad, firstgid=1)])})
        self.assertEqual(self.query("SELECT count(*) FROM links"), [(3,)])

    def test_rectangles_in_links_csv(self):
        def source(*rows):
            return {"a.map": grid(*["." * 7] * 7),
                    "links.csv": f"from_zone,from_x,from_y,to_zone,to_x,to_y,both_ways,cost,trigger,{BOX}\n" +
                                 "\n".join(rows)}

        self.build(source("a,3,0,a,6,6,,99,,3,0,3,4"))
        self.assertAlmostEqual(self.route("a:2,0", "a:4,0")["cost"], 12)
        bad = source("a,3,0,a,6,6,,,,3,0,3,", "a,3,0,a,6,6,,,,4,0,5,1", "a,3,0,a,6,6,yes,,,3,0,3,4",
                     "a,3,0,a,6,6,,,,3,0,2,4",
                     ",,,a,6,6,,,,3,0,3,4")
        self.assert_refused(bad, ":2:.*all four", ":3:.*starts outside", ":4:.*its own row", ":5:.*above the maximum",
                            ":6:.*no from_")
        self.assertEqual(self.attempt(bad, "--lenient").stderr.count("cannot be left out after all"), 5)


class Edited(LivingTest):
    source = {"field.map": grid(*["." * 7] * 7), "cave.map": grid("..."),
              "hall.tmx": field(warp("pit", (3, 0, 1, 5), dest_map="cave", dest_x=0, dest_y=0))}

    def across(self, zone):
        return self.cost({"zone": zone, "at": [2, 0]}, {"zone": zone, "at": [4, 0]})

    def test_added_links_and_instances_keep_their_rectangles(self):
        self.start()
        pit = {"do": "add_link", "name": "pit", "from": {"zone": "field", "at": [3, 1]},
               "to": {"zone": "cave", "at": [0, 0]},
               "trigger_box": [3, 0, 3, 4]}
        for wrong, words in (({"both_ways": True}, "link of its own"),
                             ({"trigger_box": [4, 0, 5, 4]}, "starts outside")):
            self.assert_refused(self.admin.call("edit", changes=[{**pit, **wrong}]), "bad_request", words)
        self.edit(pit, {"do": "add_instance", "name": "run", "of": ["hall"]})
        self.assertEqual([self.across("field"), self.across("run/hall")], [12, 12])
        self.server.stop()
        self.start()
        self.assertEqual(self.across("field"), 12)
        self.assertEqual(self.in_force()[0]["trigger_box"], [3, 0, 3, 4])


if __name__ == "__main__":
    unittest.main()
