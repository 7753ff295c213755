"""The options for searches, obstacles and terrain, their pictures, and `wayfare compare`."""
import json
import os
import re
from xml.etree import ElementTree

from harness import grid, run, write_source
from test_grid_requests import LAND_SOURCE, NAMED, LandTest
from test_svg import PictureTest
from test_travel_sources import png


def squares(group):
    """The page's point at the middle of each square that a group's paths fill."""
    left, top, side = map(float, re.findall(r"-?[\d.]+", group.get("transform")))
    filled, column, row = [], 0, 0
    for path in group:
        for move, across, down, length in re.findall(r"([Mm])(\d+) (\d+)h(\d+)", path.get("d")):
            column, row = (int(across), int(down)) if move == "M" else (column + int(across), row)
            filled += [(left + (column + i + 0.5) * side, top + row * side) for i in range(int(length))]
            column += int(length)
    return filled


class Options(LandTest):
    def reply(self, *arguments):
        return json.loads(run("route", self.world, *arguments, "--json").stdout)

    def test_they_fill_the_request(self):
        ends = ("open", (0, 5), (20, 5))
        shapes = [{"at": [10, 5], "radius": 2}, {"zone": "open", "rect": [4, 0, 4, 7]}, {"rect": [15, 4, 15, 10]}]
        self.assertEqual(self.reply("open:0,5", "open:20,5", "--obstacle", "10,5,2", "--obstacle", "open:4,0,4,7",
                                    "--obstacle", json.dumps(shapes[2]), "--algorithm", "greedy", "--show-search",
                                    "--path", "smooth"),
                         self.route(*ends, obstacles=shapes, algorithm="greedy", show_search=True, path="smooth"))
        for typed, weight in (("1.5", 1.5), ("impassable", None)):
            self.assertEqual(self.reply("fen:0,0", "fen:8,0", "--terrain", f"swamp={typed}"),
                             self.route("fen", (0, 0), (8, 0), traveller={"terrains": {"swamp": weight}}))

    def test_the_itinerary_speaks_of_the_search_only_when_there_is_news(self):
        def text(*options):
            return run("route", self.world, "yard:2,4", "yard:18,3", *options).stdout
        self.assertNotIn("optimal", text())
        self.assertRegex(text("--algorithm", "astar"), r"\n\d+ nodes expanded, optimal\n")
        self.assertIn("\nnot proven optimal\n", text("--path", "smooth"))
        self.assertRegex(text("--algorithm", "dfs"), r"\n\d+ nodes expanded, not proven optimal\n")

    def test_mistakes(self):
        for option, value, words in (("--obstacle", "1,2", "takes [zone:]x,y,radius"), ("--obstacle", "{", "not JSON"),
                                     ("--obstacle", "1,2,-3", "0 or more"), ("--terrain", "swamp", "NAME=WEIGHT"),
                                     ("--terrain", "swamp=0", "from 0.001"), ("--algorithm", "astra", '"astar"')):
            with self.subTest(value):
                done = run("route", self.world, "fen:0,0", "fen:8,0", option, value)
                self.assertEqual(done.returncode, 2)
                self.assertIn(words, done.stderr)


class Pictures(PictureTest):
    source = LAND_SOURCE

    def cells(self, panel, name, start, across):
        """Those that a layer fills, given the cell of the start and how many columns on the goal is."""
        (left, top), (right, _) = panel.marks["start"], panel.marks["goal"]
        side = (right - left) / across
        return sorted([start[0] + round((x - left) / side), start[1] + round((y - top) / side)]
                      for x, y in squares(panel.map.find(f".//{{*}}g[@class='{name}']")))

    def key(self):
        return " ".join(self.page.find("{*}g[@class='key']").itertext())

    def test_just_the_searched_cells_are_shaded(self):
        panel, = self.draw(self.world, "yard:2,4", "yard:18,3", "--algorithm", "astar", "--show-search", "--json")
        self.assertEqual(self.cells(panel, "searched", (2, 4), 16),
                         sorted(json.loads(self.done.stdout)["legs"][0]["searched"]))
        self.assertIn("searched", self.key())

    def test_terrain_is_drawn_and_named(self):
        panel, = self.draw(self.world, "fen:0,0", "fen:8,0")
        self.assertEqual(self.cells(panel, "terrain", (0, 0), 8), [[x, y] for x in (3, 4, 5) for y in range(3)])
        self.assertIn("swamp ×5", self.key())
        self.draw(self.world, "fen:0,0", "fen:8,0", "--terrain", "swamp=impassable")
        self.assertIn("swamp, impassable", self.key())

    def test_low_ground_is_shaded_and_cliffs_are_told_from_ledges(self):
        panel, = self.draw(self.world, "fort:0,1", "fort:3,0")
        self.assertEqual(self.cells(panel, "heights", (0, 1), 3), sorted([[x, 1] for x in range(6)] + [[5, 0]]))
        self.assertEqual(("ledge" in self.key(), "cliff" in self.key()), (True, False))
        self.draw(self.world, "cliff:0,1", "cliff:3,0")
        self.assertEqual(("ledge" in self.key(), "cliff" in self.key()), (False, True))

    def test_thin_walls_are_drawn_on_level_ground(self):
        self.draw(self.world, "open:0,0", "open:3,0")
        self.assertNotIn("wall", self.key())
        self.draw(self.world, "pen:0,0", "pen:3,0")
        self.assertIn("wall", self.key())

    def test_obstacles_are_drawn_in_their_zones(self):
        first, second = self.draw(self.world, "open:0,5", "yard:18,3", "--obstacle", "10,5,2")
        shape, = first.map.findall("{*}rect[@class='obstacle']")
        self.assertAlmostEqual(float(shape.get("y")) + float(shape.get("height")) / 2, first.marks["start"][1], 0)
        self.assertEqual(second.map.findall("{*}rect[@class='obstacle']"), [])

    def test_a_large_search_makes_a_small_file(self):
        field = write_source(self.folder / "big", {"field.map": grid(*["." * 300] * 300)})
        run("build", field, "-o", self.folder / "big.world")
        self.draw(self.folder / "big.world", "field:0,0", "field:299,299", "--algorithm", "bfs")
        self.assertIn("searched", self.key())
        self.assertLess((self.folder / "trip.svg").stat().st_size, 50000)

    def test_a_comparison_has_a_panel_each(self):
        panels = self.draw(self.world, "yard:2,4", "yard:18,3", command="compare")
        self.assertEqual([panel.name for panel in panels], ["auto"] + NAMED)
        self.assertEqual(len({panel.marks["start"] for panel in panels}), 1)
        self.assertEqual([panel.map.find("{*}g[@class='searched']") is not None for panel in panels[:3]],
                         [False, True, True])


class Compare(LandTest):
    def rows(self, *arguments, **options):
        done = run("compare", *arguments, "--json", **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        rows = {row.pop("algorithm"): row for row in json.loads(done.stdout)["algorithms"]}
        self.assertTrue(all(row.pop("seconds") > 0 for row in rows.values()))
        return rows

    def test_it_reports_what_routes_do(self):
        rows = self.rows(self.world, "yard:2,4", "yard:18,3", "--obstacle", "10,1,1")
        self.assertEqual(list(rows), ["auto"] + NAMED)
        for name, row in rows.items():
            reply = self.route("yard", (2, 4), (18, 3), algorithm=name, obstacles=[{"at": [10, 1], "radius": 1}])
            self.assertEqual((row["cost"], row["expanded"], row["optimal"]),
                             (reply["cost"], reply.get("expanded"), reply["optimal"]))
            self.assertAlmostEqual(row["excess"], reply["cost"] / rows["auto"]["cost"] - 1)
        self.assertEqual(rows, self.rows(self.serve().url, "2,4", "18,3", "--zone", "yard", "--obstacle", "10,1,1"))
        self.assertRegex(run("compare", self.world, "yard:2,4", "yard:18,3").stdout,
                         r"\nastar +[\d.]+ +0\.0% +\d+ +[\d.]+ [um]s  proven\n")

    def test_a_lone_map_leaves_nothing_behind(self):
        write_source(self.folder, {"my yard.map": LAND_SOURCE["yard.map"], "strip.PNG": png([(255, 255, 255)] * 5),
                                   "spare/.keep": ""})
        options = {"cwd": self.folder, "env": {**os.environ, "TMPDIR": str(self.folder / "spare")}}
        before = sorted(self.folder.rglob("*"))
        self.assertEqual(self.rows("my yard.map", "2,4", "18,3", **options),
                         self.rows(self.world, "yard:2,4", "yard:18,3"))
        self.assertEqual(self.rows("strip.PNG", "0,0", "4,0", **options)["bfs"]["cost"], 4)
        self.assertEqual(sorted(self.folder.rglob("*")), before)

    def test_random_pairs_follow_the_seed_and_all_have_routes(self):
        first, again, other = (self.rows(self.world, "--zone", "split", "--pairs", 9, "--seed", seed)
                               for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        self.assertTrue(1 <= first["astar"]["cost"] < 2.5)
        done = run("compare", self.world, "--zone", "yard", "--svg", self.folder / "all.svg")
        self.assertIn("Means of 20 random pairs in yard", done.stdout)
        self.assertEqual(len(ElementTree.parse(self.folder / "all.svg").findall("{*}g[@class='zone']")), 9)

    def test_mistakes(self):
        write_source(self.folder, {"torn.map": grid("...", "...").replace("height 2", "height 3"),
                                   "dot.map": grid(".")})
        dot = self.folder / "dot.map"
        for arguments, status, words in (((self.world, "split:0,0", "split:4,0"), 1, "no way"),
                                         ((self.world, "yard:2,4"), 2, "TO is missing"),
                                         ((self.world,), 2, "--zone"),
                                         ((self.world, "--zone", "yrad"), 2, 'did you mean "yard"'),
                                         ((self.world, "yard:2,4", "yard:3,4", "--seed", 1), 2, "for random pairs"),
                                         ((self.folder / "lost.map",), 2, "cannot read"),
                                         ((self.folder / "torn.map",), 2, "torn.map:"),
                                         ((dot,), 2, "give FROM and TO"),
                                         ((dot, "--svg", dot), 2, "would overwrite")):
            with self.subTest(words):
                done = run("compare", *arguments)
                self.assertEqual((done.returncode, done.stdout), (status, ""))
                self.assertIn(words, done.stderr)
