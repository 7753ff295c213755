"""Terrain, heights and cell sizes, from tables and pictures to routes."""
import json
import shutil
import sqlite3
import struct
import tempfile
import unittest
import zlib
from contextlib import closing
from pathlib import Path

from harness import grid, run, write_source

GREY, RGB, PALETTE, RGBA = 0, 2, 3, 6
COLOURS = {".": (255, 255, 255), "s": (0x33, 0x66, 0), "b": (0, 0, 255), "g": (7, 7, 7), "k": (0, 0, 0)}
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def png(rows, kind=RGB, depth=8, interlaced=False, **chunks):
    """Each pixel is a number, or a tuple of them."""
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    def pack(pixel):
        return b"".join(value.to_bytes(depth // 8, "big") for value in (pixel if isinstance(pixel, tuple) else [pixel]))
    passes = ADAM7 if interlaced else [(0, 0, 1, 1)]
    lines = [row[x::across] for x, y, across, down in passes for row in rows[y::down]]
    pixels = b"".join(b"\0" + b"".join(map(pack, line)) for line in lines if line)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), depth, kind, 0, 0, interlaced)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(pixels), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(name.encode(), body) for name, body in parts.items())


def painted(*rows):
    return [[COLOURS[letter] for letter in row] for row in rows]


def zones(**columns):
    return f"name,file,{','.join(columns)}\nland,land.map,{','.join(map(str, columns.values()))}\n"


def plain_frame(content):
    """A zstd frame of one block that is not compressed."""
    sizes = struct.pack("<II", len(content), len(content) << 3 | 1)[:7]
    return b"\x28\xb5\x2f\xfd\xa0" + sizes + content


SWAMP = {"land.map": grid(".....", "....."), "zones.csv": zones(terrain="paint.png", diagonal="none"),
         "paint.png": png(painted(".sss.", ".....")),
         "terrains.csv": "name,id,weight\nplain,#FFFFFF,\nswamp,#336600,3\n"}
LANE = {**SWAMP, "land.map": grid(".....")}


def hill(*levels, depth=8, **columns):
    return {"land.map": grid("." * len(levels)), "zones.csv": zones(heights="hill.png", **columns),
            "hill.png": png([list(levels)], GREY, depth, gAMA=struct.pack(">I", 100000))}


class GridSource(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.source, self.world = Path(folder.name, "source"), Path(folder.name, "world.db")

    def build(self, files, status=0):
        shutil.rmtree(self.source, ignore_errors=True)
        built = run("build", write_source(self.source, files), "-o", self.world)
        self.assertEqual(built.returncode, status, built.stderr)
        return built.stderr

    def ask(self, **request):
        return json.loads(run("call", self.world, stdin=json.dumps(request) + "\n").stdout)

    def route(self, start, goal, **keys):
        start, goal = (end if isinstance(end, str) else {"zone": "land", "at": end} for end in (start, goal))
        return self.ask(op="route", **{"from": start, "to": goal}, **keys)

    def cost(self, *ends, **keys):
        reply = self.route(*ends, **keys)
        return round(reply["cost"], 4) if reply["ok"] else reply["error"]["code"]

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.world)) as database, database:
            return database.execute(statement, values).fetchall()


class Terrain(GridSource):
    def test_a_walk_goes_round_a_swamp_unless_the_traveller_wades(self):
        self.assertNotIn("warning", self.build({**SWAMP, "travellers.json": '{"frog": {"terrains": {"swamp": 0.5}}}'}))
        self.assertEqual(self.cost([0, 0], [4, 0]), 6)
        self.assertEqual(self.cost([0, 0], [4, 0], traveller="frog"), 2.5)

    def test_null_is_impassable_and_a_traveller_built_on_it_may_differ(self):
        self.build({**LANE, "paint.png": png(painted(".sss.")), "travellers.json": json.dumps({
            "cart": {"terrains": {"swamp": None}}, "wagon": {"base": "cart"},
            "barge": {"base": "cart", "terrains": {"swamp": 2}}})})
        self.assertEqual([self.cost([0, 0], [4, 0], traveller=name) for name in ({}, "cart", "wagon", "barge")],
                         [10, "no_route", "no_route", 7])

    def test_how_the_picture_is_saved_changes_nothing(self):
        rows = painted(".ss.b", "b....")
        palette = [COLOURS[letter] for letter in "bs."]
        hashes = []
        for picture in (png(rows), png(rows, interlaced=True), png([[(*p, 255) for p in row] for row in rows], RGBA),
                        png([[tuple(257 * v for v in p) for p in row] for row in rows], depth=16),
                        png([[palette.index(p) for p in row] for row in rows], PALETTE, PLTE=bytes(sum(palette, ()))),
                        png(painted(".ss.b", "b...s"))):
            self.build({**SWAMP, "paint.png": picture})
            hashes.append(self.ask(op="info")["world"])
        self.assertEqual([found == hashes[0] for found in hashes], [True] * 5 + [False])

    def test_a_number_is_a_grey_unless_a_colour_names_it_and_is_never_a_blue(self):
        for letter, table, weight in (("g", "a,7,2", 2), ("g", "a,7,2\nb,#070707,5", 5), ("b", "a,255,2", 1),
                                      ("b", "a,255,2\nb,0x0000ff,4", 4), ("k", "a,0,3", 3)):
            self.build({**LANE, "paint.png": png(painted(letter * 5)), "terrains.csv": f"name,id,weight\n{table}\n"})
            self.assertEqual(self.cost([0, 0], [4, 0]), 4 * weight, table)

    def test_a_colour_without_a_name_weighs_one_and_is_pointed_at(self):
        told = self.build({**LANE, "land.map": grid("....@"), "paint.png": png(painted(".bbgk"))})
        self.assertIn("paint.png: warning: terrains.csv has no id #0000FF, the colour of pixel (1, 0)", told)
        self.assertIn("#070707 or 7, the colour of pixel (3, 0)", told)
        self.assertNotIn("#000000", told)
        self.assertEqual(self.cost([0, 0], [3, 0]), 3)

    def test_transparent_ground_is_plain(self):
        self.assertNotIn("warning", self.build({**LANE, "paint.png": png([[(0x33, 0x66, 0, 0)] * 5], RGBA)}))
        self.assertEqual(self.cost([0, 0], [4, 0]), 4)

    def test_only_colours_on_the_floor_count_towards_the_limit(self):
        files = {**LANE, "paint.png": png([[(x % 256, x // 256, 9) for x in range(257)]])}
        self.assertIn("lacks 256 of its colours", self.build({**files, "land.map": grid("." * 256 + "@")}))
        self.assertRegex(self.build({**files, "land.map": grid("." * 257)}, 2),
                         r"256 colours.*\(256, 0\).*anti-aliasing")


class Heights(GridSource):
    def test_a_wall_top_is_not_reached_from_its_foot(self):
        self.build(hill(0, 1, 2, 4))
        self.assertEqual(self.route([0, 0], [2, 0], path="cells")["legs"][0]["points"],
                         [[0, 0, 0], [1, 0, 1], [2, 0, 2]])
        self.assertEqual([self.cost([2, 0], [3, 0]), self.cost([3, 0], [2, 0])], ["no_route"] * 2)

    def test_the_steps_and_their_defaults(self):
        for columns, expected in (({"step_up": 3}, [True, True]), ({"step_down": "any"}, [False, True]),
                                  ({"step_up": "Any", "step_down": 0}, [True, False]), ({"cell_size": 3}, [True, True]),
                                  ({"height_scale": 0.1, "step_up": 0.3, "step_down": 0.29}, [True, False])):
            self.build(hill(0, 3, **columns))
            foot, top = [0, 0], [columns.get("cell_size", 1), 0]
            self.assertEqual([self.route(foot, top)["ok"], self.route(top, foot)["ok"]], expected, columns)

    def test_sixteen_bits_are_exact(self):
        self.build(hill(255, 256, 65535, depth=16, height_scale=0.5, step_up="any"))
        points = self.route([0, 0], [2, 0], path="cells")["legs"][0]["points"]
        self.assertEqual([z for _, _, z in points], [127.5, 128, 32767.5])

    def test_tables_may_leave_z_out(self):
        told = self.build({**hill(50, 50, 200, 200),
                           "places.csv": "name,zone,x,y,z\nfoot,land,0,0,\ntop,land,3,0,200\n",
                           "links.csv": "from_zone,from_x,from_y,to_zone,to_x,to_y,cost\nland,1,0,land,2,0,5\n",
                           "waypoints.csv": "name,zone,x,y\npost,land,0,0\n",
                           "travellers.json":
                               '{"imp": {"casts": [{"name": "hop", "to": {"zone": "land", "at": [3, 0]}}]}}'})
        self.assertNotIn("warning", told)
        link = self.route("foot", "top")["legs"][1]
        self.assertEqual([link["name"], link["to"]["at"]], ["portal:land:1,0>land:2,0", [2, 0, 200]])
        self.assertEqual([self.cost("foot", "top"), self.cost("foot", "top", traveller="imp")], [7, 0])


class UnderWalls(GridSource):
    def breach(self, files):
        self.assertNotIn("warning", self.build(files))
        change = {"do": "clear", "name": "breach", "zone": "land", "rect": [0, 0, 2, 0]}
        edited = run("edit", self.world, stdin=json.dumps([change]))
        self.assertEqual(edited.returncode, 0, edited.stderr)
        return self.cost([0, 0], [2, 0])

    def test_a_breach_on_a_plateau_is_no_pit(self):
        self.assertEqual(self.breach({**hill(90, 90, 90), "land.map": grid(".@.")}), 2)

    def test_a_breach_has_the_terrain_painted_there(self):
        self.assertEqual(self.breach({**SWAMP, "land.map": grid(".@."), "paint.png": png(painted(".s."))}), 4)

    def test_of_very_many_colours_only_those_of_the_floor_are_kept(self):
        paint = [painted("sks")[0] + [(1, x % 256, x // 256) for x in range(300)]]
        self.assertEqual(self.breach({**SWAMP, "land.map": grid(".@." + "@" * 300), "paint.png": png(paint)}), 4)


class Settings(GridSource):
    def test_lengths_and_the_default_snap_follow_the_cell_size(self):
        self.build({"land.map": grid("...@@@"), "zones.csv": zones(cell_size=32)})
        self.assertEqual([self.cost([0, 0], [x, 0]) for x in (64, 128, 160)], [64, 64, "off_map"])
        self.build({"land.map": grid("...@@@"), "zones.csv": zones(cell_size=32, snap=2)})
        self.assertEqual(self.cost([0, 0], [128, 0]), "off_map")

    def test_zones_share_a_map_only_if_their_pictures_agree(self):
        self.build({**SWAMP, "copy.png": SWAMP["paint.png"], "zones.csv": "name,file,terrain,cell_size\n"
                    "a,land.map,paint.png,\nb,land.map,copy.png,2\nc,land.map,,\n"})
        a, b, c = self.sql("SELECT map FROM zones ORDER BY name")
        self.assertEqual([a == b, a == c], [True, False])

    def test_bad_sources(self):
        for files, message in (
                ({"paint.png": png(painted("..."))},
                 "paint.png: error: the picture of terrain is 3 by 1, but its map is 5 by 2"),
                ({"paint.png": SWAMP["paint.png"][:-20]}, "paint.png: error: the PNG is damaged"),
                ({"paint.png": png([[1, 2, 1, 1, 1]] * 2, GREY, 16)},
                 "pixel (1, 0) differs from another only beyond 8 bits"),
                ({"zones.csv": zones(terrain="pain.png")}, 'did you mean "paint.png"'),
                ({"zones.csv": zones(heights="paint.png")}, "pixel (1, 0) is #336600, but heights are shades of grey"),
                ({**hill(1, 2), "land.map": grid("...")}, "hill.png: error: the picture of heights is 2 by 1"),
                ({"zones.csv": zones(step_up=2)}, 'for grids with "heights"'),
                (hill(1, step_down="none"), 'nor "any"'),
                ({"zones.csv": zones(cell_size=0)}, "0 is out of range"),
                ({"terrains.csv": "name,id\na,000080\n"}, "a colour such as #000080"),
                ({"terrains.csv": "name,id\na,#12345\n"}, "a colour such as #336600"),
                ({"terrains.csv": "name,id\na,#ABCDEF\nb,#abcdef\n"}, "the id #abcdef is already used on line 2"),
                ({"travellers.json": '{"a": {"terrains": {"swmap": 2}}}'}, 'did you mean "swamp"'),
                ({"travellers.json": '{"a": {"terrains": {"swamp": 0}}}'}, '"swamp" must be from 0.001 to 1000'),
                ({"travellers.json": '{"a": {"terrains": {"swamp": false}}}'}, "or null for impassable")):
            with self.subTest(message):
                self.assertIn(message, self.build({**SWAMP, **files}, 2))

    def test_stored_terrain_is_checked_on_opening(self):
        def stored(overlays=2, count=2, colours=(0x336600, 0xFFFFFF), cells=b"\0\1"):
            return struct.pack("<HHIBI2I", 2, overlays, 1, 3, count, *colours) + bytes(4 * 254) + cells
        self.build(SWAMP)
        self.sql("UPDATE maps SET data = ?", plain_frame(stored()))
        self.assertEqual(self.cost([0, 0], [1, 0]), 2)
        for damage, message in (({"overlays": 6}, "not a grid"), ({"overlays": 10}, "not a grid"),
                                ({"cells": b"\0"}, "not a grid"), ({"cells": b"\0\2"}, "colour number 2"),
                                ({"count": 257}, "257 colours"), ({"count": 0}, "0 colours"),
                                ({"colours": (5, 5)}, "out of order"), ({"colours": (5, 1 << 24)}, "out of range")):
            self.sql("UPDATE maps SET data = ?", plain_frame(stored(**damage)))
            self.assertIn(message, run("info", self.world).stderr)

    def test_stored_settings_are_checked_on_opening(self):
        for change in ("terrains SET id = 1 << 25 WHERE name = 'swamp'", "zones SET step_up = -1",
                       "zones SET cell_size = 0"):
            self.build(SWAMP)
            self.sql(f"UPDATE {change}")
            self.assertRegex(run("info", self.world).stderr, f"column {change.split()[2]}: .* out of range")
