"""Walls, conditions, hubs, casts, regions, roads and travellers, from a source through the world file to a route."""
import json
import re
import sqlite3
import struct
import zlib
from contextlib import closing

from harness import WorldTest, build_world, grid, run, write_source

BLACK, RED, GREEN, YELLOW = (0, 0, 0), (255, 0, 0), (0, 255, 0), (255, 255, 0)
LINKS = "name,hub,from_zone,from_x,from_y,to_zone,to_x,to_y,both_ways,requires,not_in,trigger\n"
REGIONS = "name,zone,min_x,min_y,max_x,max_y,requires\n"


def png(*rows):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
    pixels = b"".join(b"\0" + bytes(channel for pixel in row for channel in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b""))


PLAIN = {
    "field.map": grid(*["." * 10] * 3),
    "zones.csv": "name,file\nfield,field.map\nyard,field.map\n",
    "places.csv": "name,zone,x,y\nwell,field,0,0\n",
}
FULL = {
    **PLAIN,
    "zones.csv": PLAIN["zones.csv"] + "stars,\n",
    "links.csv": LINKS + "home,,,,,field,0,0,,,pit,\nring-in,ring,field,0,2,,,,,,,\nring-out,ring,,,,stars,0,0,,,,\n"
                         "trap,,field,5,0,yard,0,0,,level >= 3,,0\n",
    "regions.csv": REGIONS + "pit,yard,,,3,,\ndoor,yard,8,0,8,1,\ndoor,yard,8,2,8,2,key\n",
    "waypoints.csv": "name,zone,x,y\nsol,stars,0,0\nvega,stars,30,40\ndeneb,stars,90,0\n"
                     "west,field,1,1\neast,field,9,1\n",
    "roads.csv": "from,to,both_ways,speed,cost\nsol,vega,yes,10,\nvega,deneb,,,7\nwest,east,,4,\n",
    "travellers.json": json.dumps({
        "thief": {"attrs": {"key": True, "level": 3}, "speed": 1.6, "avoid": {"kinds": ["b", "a"]}},
        "mage": {"base": "thief", "casts": [{"name": "blink", "to": "well", "cost": 0}],
                 "avoid": {"links": ["blink"]}}}),
}


def at(zone, *point):
    return {"zone": zone, "at": list(point)}


class SourceTest(WorldTest):
    source = FULL

    def ask(self, request, world=None):
        return json.loads(run("call", world or self.world, stdin=json.dumps(request) + "\n").stdout)

    def route(self, start, goal, world=None, **keys):
        return self.ask({"op": "route", "from": start, "to": goal, **keys}, world)

    def cost(self, *question, **keys):
        reply = self.route(*question, **keys)
        return round(reply["cost"], 3) if reply["ok"] else reply["error"]["code"]

    def build(self, files, *flags):
        """Builds PLAIN with these files. Returns the process, and sets `self.built`."""
        folder = self.folder / str(len(list(self.folder.iterdir())))
        self.built = folder / "world.db"
        return run("build", write_source(folder / "source", {**PLAIN, **files}), "-o", self.built, *flags)

    def assert_findings(self, done, status, *expected):
        """Each expected finding is its place and a part of its message, and there are no others."""
        found = re.findall(r"^(?!wayfare)(\S+): (?:error|warning): (.*)$", done.stderr, re.M)
        self.assertEqual([place for place, _ in found], [place for place, _ in expected], done.stderr)
        for (_, message), (_, part) in zip(found, expected):
            self.assertIn(part, message)
        self.assertEqual(done.returncode, status, done.stderr)

    def names(self, table):
        with closing(sqlite3.connect(self.built)) as database:
            return [name for name, in database.execute(f"SELECT name FROM {table} ORDER BY name")]


class Meaning(SourceTest):
    def test_a_graph_has_no_terrain(self):
        self.assertIsNone(self.ask({"op": "locate", "position": at("stars", 0, 0)})["terrain"]["id"])

    def test_walls_stand_on_the_side_that_their_colour_says(self):
        for colour, across, down in ((BLACK, 1, 1), ((255, 255, 255), 1, 1), (RED, 3, 1), ((237, 28, 36), 3, 1),
                                     (GREEN, 1, 3),
                                     ((0, 128, 0), 1, 3), (YELLOW, "no_route", "no_route")):
            with self.subTest(colour):
                world = build_world(self.folder, {"a.map": grid("..", ".."),
                                                  "w.png": png([colour, BLACK], [BLACK, BLACK]),
                                                  "zones.csv": "name,file,walls\na,a.map,w.png\n"})
                self.assertEqual([self.cost(at("a", 0, 0), at("a", *goal), world) for goal in ((1, 0), (0, 1))],
                                 [across, down])

    def test_zones_of_one_map_have_their_own_origins_and_diagonals(self):
        self.build({"zones.csv": "name,file,origin_x,origin_y,diagonal\nfield,field.map,,,\nfar,field.map,100,-7,1\n"
                                 "rook,field.map,,,None\n"})
        self.assertEqual(self.cost(at("field", 0, 0), at("field", 2, 2), self.built), 2.828)
        self.assertEqual(self.cost(at("far", 100, -7), at("far", 102, -5), self.built), 2)
        self.assertEqual(self.cost(at("rook", 0, 0), at("rook", 2, 2), self.built), 4)

    def test_a_hub_leads_to_a_graph_whose_roads_have_speeds_costs_and_directions(self):
        self.assertEqual(self.cost("well", at("stars", 90, 0)), 2 + 5 + 7)
        self.assertEqual([leg.get("name") for leg in self.route(at("stars", 90, 0), at("stars", 0, 0))["legs"]],
                         ["home", None, "ring-out"])

    def test_a_road_over_a_grid_is_joined(self):
        self.assertEqual(self.cost(at("field", 0, 1), at("field", 9, 1)), 1 + 2)

    def test_a_cast_waits_until_its_region_is_left(self):
        self.assertEqual(self.cost(at("yard", 1, 1), "well"), 3)

    def test_a_walk_goes_round_a_trigger(self):
        self.assertGreater(self.cost(at("field", 4, 0), at("field", 6, 0)), 2.5)

    def test_one_row_gives_the_whole_door_its_condition(self):
        self.assertEqual(self.cost(at("yard", 7, 0), at("yard", 9, 0)), "no_route")

    def test_a_graph_with_z_has_three_axes_and_needs_no_file_column(self):
        world = build_world(self.folder, {"zones.csv": "name\nsky\n", "roads.csv": "from,to\na,b\n",
                                          "waypoints.csv": "name,zone,x,y,z\na,sky,0,0,0\nb,sky,0,0,12\n"})
        self.assertEqual(self.cost(at("sky", 0, 0, 0), at("sky", 0, 0, 12), world), 12)

    def test_casts_need_no_from_columns_and_get_names(self):
        self.assert_findings(self.build({"links.csv": "kind,to_zone,to_x,to_y\nspell,yard,1,2\n"}), 0)
        self.assertEqual(self.names("links"), ["spell:*>yard:1,2"])


class Mistakes(SourceTest):
    def test_links(self):
        done = self.build({"regions.csv": REGIONS + "swamp,field,,,,,\n", "links.csv": LINKS + (
            "a,,field,0,0,yard,0,0,,level >= and,,\n" "b,ring,field,0,0,yard,0,0,,,,\n" "c,ring,,,,,,,,,,\n"
            "d,,field,0,0,,,,,,,\n" "e,,,,,yard,0,0,yes,,,\n" "f,,field,0,0,yard,0,0,,,swamp,\n"
            "g,,,,,yard,0,0,,,yard;swanp,\n" "h,,,,,yard,0,0,,,,1\n" "i,,,0,0,yard,0,0,,,,\n"
            "j,in,field,0,0,,,,,,,\n" "k,out,,,,yard,0,0,,,,\n" "l,both,field,0,0,,,,yes,,,\n")})
        self.assert_findings(
            done, 2, ("links.csv:2:10", "at character 10"), ("links.csv:3:2", "has one end"),
            ("links.csv:4:2", "needs an end"),
            ("links.csv:5:6", "leads nowhere"), ("links.csv:6:9", "cannot go both ways"),
            ("links.csv:7:11", "is for casts"),
            ("links.csv:8:11", 'did you mean "swamp"'), ("links.csv:9:12", "no from_*"),
            ("links.csv:10:3", "needs a value"),
            ("links.csv:11:2", "has no exit"), ("links.csv:12:2", "has no entrance"))

    def test_a_start_under_unknown_titles_does_not_make_casts(self):
        done = self.build({"links.csv": "source,to_zone,to_x,to_y\nfield,yard,0,0\n"}, "--lenient")
        self.assertEqual(done.returncode, 2)
        self.assertIn('"from_zone" is missing', done.stderr)

    def test_regions(self):
        done = self.build({"regions.csv": REGIONS.strip() + ",min_z\n" + (
            "a,field,5,,4,,,\n" "b,field,,,,,key,\n" "b,yard,,,,,gem,\n" "c,feild,,,,,,\n" "d,field,,,,,(key,\n"
            "e,field,1.2,,1.8,,,\n" "f,field,,,,,,1\n" "B,field,,,,,,\n")})
        self.assert_findings(
            done, 2, ("regions.csv:2:3", "5 is above the maximum 4"), ("regions.csv:4:7", 'requires "key"'),
            ("regions.csv:5:2", 'did you mean "field"'), ("regions.csv:6:7", "at character 5"),
            ("regions.csv:7:2", "no cell"), ("regions.csv:8:8", "is flat"), ("regions.csv:9:1", "case matters"))

    def test_zones_and_walls(self):
        done = self.build({
            "small.png": png([RED]), "blue.png": png(*[[BLACK] * 10] * 2, [BLACK] * 9 + [(0, 0, 255)]),
            "zones.csv": "name,file,walls,diagonal\nfield,field.map,small.png,\nb,field.map,blue.png,\n"
                         "c,field.map,bleu.png,\nd,field.map,,0\ne,,,1\nf,,,\n"})
        self.assert_findings(
            done, 2, ("zones.csv:4:3", 'did you mean "blue.png"'), ("zones.csv:5:4", 'from 1 to 2 nor "none"'),
            ("zones.csv:6:4", "has no file"), ("zones.csv:7:2", "needs a map file, or else"),
            ("small.png", "1 by 1, but its map is 10 by 3"), ("blue.png", "pixel (9, 2) is #0000FF"))

    def test_waypoints_and_roads(self):
        files = {"zones.csv": FULL["zones.csv"],
                 "waypoints.csv": "name,zone,x,y,z\nsol,stars,0,0,1\ntwin,stars,0,0,1\nflat,stars,5,5,\n"
                                  "west,field,0,0,\n"
                                  "sea,field,50,0,\n",
                 "roads.csv": "from,to,speed\nsol,west,\nwest,wets,\nsol,sol,0\nsol,twin,\n"}
        self.assert_findings(
            self.build(files), 2, ("waypoints.csv:3:3", '"sol", on line 2, is on the same spot'),
            ("waypoints.csv:4:5", "needs it too"), ("waypoints.csv:6:3", "outside"),
            ("roads.csv:2:2", "stays in one zone"),
            ("roads.csv:3:2", 'did you mean "west"'), ("roads.csv:4:2", "to itself"), ("roads.csv:4:3", "out of range"))
        self.assertEqual(self.build(files, "--lenient").returncode, 0)
        self.assertEqual(self.names("waypoints"), ["sol", "west"])

    def test_travellers(self):
        cases = [('{"budgit": 1}', '"budgit"', 'did you mean "budget"'),
                 ('{"avoid": {"kind": []}}', '"kind"', 'did you mean "kinds"'),
                 ('{"base": "nobody"}', '"base"', 'no traveller "nobody"'),
                 ('{"base": "t3"}', '"base"', "circle"),
                 ('{"attrs": {"é\\"": 1}, "speed": 0}', '"speed"', "from 0.001 to 1000"),
                 ('{"budget": -1}', '"budget"', "0 or more"),
                 ('{"attrs": {"a": true, "b": "1"}}', '"b"', "a number, true or false"),
                 ('{"speeds": {"yadr": 2}}', '"yadr"', 'did you mean "yard"'),
                 ('{"avoid": {"zones": ["yard", "moon"]}}', '"moon"', "no zone"),
                 ('{"avoid": {"links": ["ferry"]}}', '"ferry"', "no link"),
                 ('{"avoid": {"regions": ["bog"]}}', '"bog"', "no region"),
                 ('{"only_kinds": "door"}', '"only_kinds"', "a list of names"),
                 ('{"penalties": {"boat": -2}}', '"boat"', "from 0"),
                 ('{"terrains": {"bog": 2}}', '"bog"', 'there is no terrain "bog"'),
                 ('{"casts": [{"name": "c", "to": "wel"}]}', '"to"', 'did you mean "well"'),
                 ('{"casts": [{"name": "c", "to": {"zone": "yard", "at": [50, 0]}}]}', '"at"', "outside"),
                 ('{"casts": [{"name": "c", "to": {"zone": "yard", "at": [0, 0, 0]}}]}', '"at"', "2 coordinates"),
                 ('{"casts": [{"name": "c", "to": "well", "price": 1.5}]}', '"price"', "whole number"),
                 ('{"casts": [{"to": "well"}]}', '{"to"', "needs a"),
                 ("7", '"t19"', "must be an object")]
        lines = [f'"t{number}": {text},' for number, (text, _, _) in enumerate(cases)]
        files = {"travellers.json": "\ufeff{\r\n" + "\r\n".join(lines)
                 + '"heir": {"base": "t0"}, "good": {"base": null}}'}
        self.assert_findings(self.build(files), 2, *[
            (f"travellers.json:{number + 2}:{lines[number].index(mark) + 1}", part)
            for number, (_, mark, part) in enumerate(cases)])
        self.assertEqual(self.build(files, "--lenient").returncode, 0)
        self.assertEqual(self.names("travellers"), ["good"])


class Leniency(SourceTest):
    def test_a_gate_or_trigger_is_never_left_out(self):
        for files in ({"regions.csv": REGIONS + "door,field,5,,5,,key and\n"},
                      {"regions.csv": REGIONS + "door,field,5,0,5,0,key\ndoor,field,5,one,5,2,\n"},
                      {"regions.csv": REGIONS + "door,feild,5,,5,,key\n"},
                      {"regions.csv": REGIONS + ",field,5,,5,,\n"},
                      {"regions.csv": REGIONS + "door,field,5,0,5,0,5,,key\n"},
                      {"links.csv": LINKS + "trap,,field,5,0,moon,0,0,,,,2\n"}):
            with self.subTest(files):
                done = self.build(files, "--lenient")
                self.assertEqual(done.returncode, 2)
                self.assertIn("cannot be left out", done.stderr)

    def test_what_names_a_broken_region_or_link_goes_with_it(self):
        done = self.build({
            "regions.csv": REGIONS + "yard,field,0,0,1,1,\nyard,field,9,,8,,\nbog,field,,,,,\n",
            "links.csv": LINKS + "home,,,,,field,0,0,,,yard,\nhop,,,,,field,0,0,,,bog,\n",
            "travellers.json": json.dumps({"a": {"avoid": {"regions": ["yard"]}}, "b": {"avoid": {"links": ["home"]}},
                                           "c": {"avoid": {"regions": ["bog"]}}})}, "--lenient")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual([self.names(table) for table in ("regions", "links", "travellers")], [["bog"], ["hop"], ["c"]])

    def test_a_gate_stays_shut_when_the_row_with_its_condition_goes_with_its_zone(self):
        self.build({"zones.csv": "name,file\nfield,field.map\nyard,lost.map\n",
                    "regions.csv": REGIONS + "door,yard,,,,,key\ndoor,field,5,,5,,\n"}, "--lenient")
        self.assertEqual(self.cost("well", at("field", 9, 0), self.built), "no_route")


class WorldFile(SourceTest):
    def edited(self, sql):
        copy = self.folder / "edited.db"
        copy.write_bytes(self.world.read_bytes())
        with closing(sqlite3.connect(copy)) as database:
            database.executescript(sql)
        return copy

    def hash(self, world):
        return self.ask({"op": "info"}, world)["world"]

    def test_travellers_are_kept_readably(self):
        with closing(sqlite3.connect(self.world)) as database:
            self.assertEqual(database.execute("SELECT definition FROM travellers WHERE name = 'thief'").fetchone()[0],
                             '{"attrs": {"key": 1, "level": 3}, "avoid": {"kinds": ["a", "b"]}, "speed": 1.6}')

    def test_the_hash_ignores_order_and_spelling(self):
        files = {name: "".join(text.splitlines(True)[:1] + text.splitlines(True)[:0:-1])
                 if name.endswith(".csv") else text
                 for name, text in FULL.items()}
        files["travellers.json"] = json.dumps({
            "mage": {"avoid": {"links": ["blink"]}, "casts": [{"to": "well", "name": "blink", "kind": "cast"}],
                     "base": "thief"},
            "thief": {"speed": 1.6, "attrs": {"level": 3.0, "key": 1}, "avoid": {"kinds": ["a", "b"]},
                      "speeds": {}}}, indent=2)
        self.build(files)
        self.assertEqual(self.hash(self.built), self.hash(self.world))

    def test_the_hash_follows_every_table(self):
        edits = ["", "UPDATE zones SET origin_x = 0.25 WHERE name = 'yard'",
                 "UPDATE zones SET diagonal = 0 WHERE map = 1",
                 "UPDATE links SET trigger = NULL", "UPDATE links SET requires = ''", "UPDATE links SET not_in = ''",
                 "UPDATE regions SET min_y = 0 WHERE name = 'pit'", "UPDATE waypoints SET x = 2 WHERE name = 'west'",
                 "UPDATE roads SET cost = 0 WHERE speed = 4", "UPDATE travellers SET definition = '{}'"]
        self.assertEqual(len({self.hash(self.edited(sql)) for sql in edits}), len(edits))

    def test_bad_edits_are_refused_by_name(self):
        for sql, part in (
                ("UPDATE zones SET diagonal = 3", "column diagonal"),
                ("UPDATE zones SET origin_y = 3 WHERE name = 'stars'", 'row "stars", column origin_y'),
                ("UPDATE zones SET map = NULL", 'row "field", column map|row "yard", column map'),
                ("UPDATE links SET requires = 'a b'", "column requires: .* character 3"),
                ("UPDATE links SET hub = 'x' WHERE name = 'trap'", 'row "trap", column hub'),
                ("UPDATE links SET to_x = NULL WHERE name = 'trap'", 'row "trap", column to_x'),
                ("UPDATE links SET trigger = 1 WHERE name = 'home'", 'row "home", column trigger'),
                ("DELETE FROM regions", '"home" .* "pit"'),
                ("UPDATE regions SET min_x = 9", 'row "door", column min_x'),
                ("UPDATE regions SET requires = 'gem' WHERE min_y = 2", 'row "door", column requires'),
                ("UPDATE waypoints SET x = 0, y = 0 WHERE name = 'vega'", "on this spot"),
                ("UPDATE waypoints SET z = 1 WHERE name = 'vega'", 'row "deneb", column z'),
                ("UPDATE roads SET to_waypoint = 'east'", 'table roads, row "sol", column to_waypoint'),
                ("DELETE FROM waypoints WHERE name = 'east'", 'no waypoint "east"'),
                ("UPDATE travellers SET definition = '{'", 'row "mage", column definition: the JSON is broken'),
                ("UPDATE travellers SET definition = '{\"sped\": 1}'", 'did you mean "speed"'),
                ("DELETE FROM travellers WHERE name = 'thief'", 'traveller "mage": .*"thief"')):
            with self.subTest(sql):
                done = run("info", self.edited(sql))
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, part)
