"""`wayfare diff`."""
import json
import random
import shutil
import tempfile
import unittest

from harness import TRAVEL_SOURCE, WorldTest, build_world, grid, run, write_source
from test_grid_sources import png

LINKS = TRAVEL_SOURCE["links.csv"]
FERRY, LIFT = "ferry,boat,town,9,0,isle,0,0,,10,60,yes,\n", "lift,lift,isle,4,0,peak,0,0,,1,60,no,\n"


def outline(changes):
    return [(change["change"], change.get("new", change.get("old")).get("name"), change.get("columns"))
            for change in changes]


class DiffTest(WorldTest):
    source = TRAVEL_SOURCE

    def build(self, files):
        return build_world(tempfile.mkdtemp(dir=self.folder), files)

    def patched(self, **tables):
        return self.build({**self.source, **{name + ".csv": text for name, text in tables.items()}})

    def report(self, old, new, *flags, status=1):
        done = run("diff", old, new, "--json", *flags)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return json.loads(done.stdout)


class Rows(DiffTest):
    def test_order_is_no_change(self):
        header, *lines = LINKS.splitlines(keepends=True)
        other = self.patched(links=header + "".join(reversed(lines)))
        done = run("diff", self.world, other)
        self.assertEqual((done.returncode, done.stdout), (0, "No changes\n"))
        self.assertTrue(self.report(self.world, other, status=0)["same"])

    def test_every_table_is_compared(self):
        new = self.build({**self.source, "terrains.csv": "name,id\nmud,3\n", "travellers.json": '{"veteran": {}}',
                          **{file: self.source[file].replace(*words) for file, words in {
                              "zones.csv": ("vault,", "safe,"), "places.csv": ("hoard,vault", "hoard,safe"),
                              "regions.csv": ("key", "pass"), "roads.csv": ("yes,6", "no,6"),
                              "waypoints.csv": ("20,0", "20,1"), "links.csv": (",50,0,", ",55,1,")}.items()}})
        report = self.report(self.world, new)
        self.assertEqual({table: outline(rows) for table, rows in report.items() if isinstance(rows, list)}, {
            "zones": [("changed", "safe", ["name"])], "links": [("changed", "strait", ["cost", "price"])],
            "places": [("changed", "hoard", ["zone"])], "regions": [("changed", "door", ["requires"])],
            "waypoints": [("changed", "bend", ["y"])], "roads": [("changed", None, ["both_ways"])],
            "terrains": [("added", "mud", None)],
            "travellers": [("removed", "landlubber", None), ("removed", "pauper", None),
                           ("changed", "veteran", ["definition"])]})
        text = run("diff", self.world, new).stdout
        for line in ("vault is now named safe", "~ strait  town:8,0 <> isle:0,0  (links.csv:3)", "cost: 50 -> 55",
                     "Travellers: 2 removed, 1 changed", "~ vega > rigel  (roads.csv:5)"):
            self.assertIn(line, text)

    def test_links_are_followed_through_new_names(self):
        head = "name,from_zone,from_x,from_y,to_zone,to_x,to_y\n"
        old = self.patched(links=head + "w1,town,0,0,isle,0,0\nw2,town,1,0,peak,0,0\n,town,2,0,pit,0,0\n"
                                        ",town,3,0,keep,0,0\n")
        new = self.patched(links=head + "w1,town,1,0,peak,0,0\n,town,2,0,pit,1,0\n"
                                        ",town,3,0,keep,1,0\n,town,3,0,keep,2,0\n")
        self.assertCountEqual(outline(self.report(old, new)["links"]), [
            ("removed", "w1", None), ("changed", "w1", ["name"]),
            ("changed", "portal:town:2,0>pit:1,0", ["name", "to_x"]), ("removed", "portal:town:3,0>keep:0,0", None),
            ("added", "portal:town:3,0>keep:1,0", None), ("added", "portal:town:3,0>keep:2,0", None)])

    def test_a_source_folder_will_do(self):
        self.report(self.world, write_source(self.folder / "same", self.source), status=0)
        patch = write_source(self.folder / "patch", {**self.source, "links.csv": LINKS.replace(FERRY, "")})
        self.assertEqual(outline(self.report(self.folder / "same", patch)["links"]), [("removed", "ferry", None)])
        self.report(self.world, write_source(self.folder / "broken", {"zones.csv": "name,file\n"}), status=2)

    def test_bad_input(self):
        for arguments, words in [((self.folder / "absent",), "absent"), (("tcp://127.0.0.1:1",), "is a server"),
                                 ((self.world, "--traveller", "veteren"), 'mean "veteran"'),
                                 ((self.world, "--tag", "sho"), 'tagged "sho"'),
                                 ((self.world, "--after", 10), "are 10")]:
            self.assertIn(words, self.report(self.world, *arguments, status=2)["error"]["message"])


class Floors(DiffTest):
    def test_grids_agree_with_a_plain_count(self):
        dice, zones = random.Random(9), [f"z{number}" for number in range(12)]
        floors, worlds = [], []
        for _ in range(2):
            sizes = {zone: (dice.randint(1, 90), dice.randint(1, 40), dice.choice([0, -3, 30])) for zone in zones}
            cells = {zone: {(x + left, y) for x in range(width) for y in range(height)
                            if dice.random() < 0.7 or x + y == 0}
                     for zone, (width, height, left) in sizes.items()}
            floors.append(cells)
            worlds.append(self.build({
                "zones.csv": "name,file,origin_x\n"
                             + "".join(f"{zone},{zone}.map,{sizes[zone][2]}\n" for zone in zones),
                **{f"{zone}.map": grid(*["".join(".@"[(x + left, y) not in cells[zone]] for x in range(width))
                                         for y in range(height)]) for zone, (width, height, left) in sizes.items()}}))
        found = {change["new"]["name"]: change["floor"] for change in self.report(*worlds)["zones"]}
        for zone in zones:
            old, new, floor = floors[0][zone], floors[1][zone], found[zone]
            self.assertEqual((floor["opened"], floor["closed"], floor["altered"]), (len(new - old), len(old - new), 0))
            for x, y in old ^ new:
                self.assertTrue(any(a <= x <= c and b <= y <= d for a, b, c, d in floor["boxes"]))

    def test_terrain_is_found_and_far_changes_stay_apart(self):
        white, green = (255, 255, 255), (0, 255, 0)
        files = {"zones.csv": "name,file,terrain\nlawn,a.map,t.png\n",
                 "terrains.csv": "name,id\nsnow,#ffffff\ngrass,#00ff00\n"}
        old = self.build({**files, "a.map": grid("." * 30), "t.png": png([[white] * 30])})
        new = self.build({**files, "a.map": grid("." * 29 + "@"), "t.png": png([[green] * 2 + [white] * 28])})
        self.assertEqual(self.report(old, new)["zones"][0]["floor"],
                         {"unit": "cells", "opened": 0, "closed": 1, "altered": 2,
                          "boxes": [[0, 0, 1, 0], [29, 0, 29, 0]]})
        text = run("diff", old, new).stdout
        self.assertIn("1 cell closed, 2 cells changed in terrain", text)
        self.assertIn("no places in common", text)

    def test_thin_walls_and_heights_are_found(self):
        black = (0, 0, 0)

        def room(column, middle):
            return self.build({"zones.csv": f"name,file,{column},origin_y\nroom,a.map,t.png,-7\n",
                               "a.map": grid(*["..."] * 3),
                               "t.png": png([[black] * 3, [black, middle, black], [black] * 3])})
        for column, level in (("walls", (255, 0, 0)), ("walls", (0, 255, 0)), ("heights", (1, 1, 1))):
            floor = self.report(room(column, black), room(column, level))["zones"][0]["floor"]
            self.assertEqual((floor["altered"], floor["boxes"]), (1, [[1, -6, 1, -6]]), column)

    def test_a_navmesh_is_measured_from_above(self):
        def hall(length, height=0):
            corners = (0, 0), (0, 10), (length, 10), (length, 0)
            return self.build({"hall.obj": "".join(f"v {x} {height} {z}\n" for x, z in corners) + "f 1 2 3 4\n"})
        old = hall(10)
        floor = self.report(old, hall(14))["zones"][0]["floor"]
        self.assertEqual((floor["unit"], floor["opened"], floor["closed"]), ("area", 40, 0))
        self.assertEqual([round(bound) for bound in floor["boxes"][0]], [10, 0, 14, 10])
        self.assertIn("covers the same ground", run("diff", old, hall(10, 1)).stdout)

    def test_edits_count(self):
        edited = shutil.copy(self.world, self.folder / "edited")
        changes = [{"do": "block", "name": "slide", "zone": "keep", "rect": [0, 0, 4, 2]},
                   {"do": "close_link", "name": "lift"}]
        self.assertEqual(run("edit", edited, stdin=json.dumps(changes)).returncode, 0)
        report = self.report(self.world, edited)
        self.assertEqual(report["zones"][0]["floor"]["closed"], 15)
        self.assertEqual(outline(report["links"]), [("changed", "lift", ["closed"])])
        self.assertEqual({trip["to"] for trip in report["trips"]["impossible"]}, {"hall", "summit"})
        self.report(edited, edited, status=0)

    def test_terrain_set_by_an_edit_is_found(self):
        old = self.build({"a.map": grid("....."), "terrains.csv": "name,id,weight\nmud,7,3\n"})
        new = shutil.copy(old, self.folder / "edited")
        change = {"do": "set_terrain", "name": "rain", "zone": "a", "rect": [2, 0, 3, 0], "terrain": "mud"}
        self.assertEqual(run("edit", new, stdin=json.dumps(change)).returncode, 0)
        self.assertEqual(self.report(old, new)["zones"][0]["floor"]["boxes"], [[2, 0, 3, 0]])


class Trips(DiffTest):
    def test_they_agree_with_single_routes(self):
        new = self.patched(links=LINKS.replace(FERRY, "").replace(LIFT, "").replace("pit,0,0,,1", "pit,0,0,,0")
                           + "hatch,door,pit,0,0,vault,0,0,,1,0,no,\n")
        names = [line.split(",")[0] for line in self.source["places.csv"].splitlines()[1:]]
        pairs = [(a, b) for a in names for b in names if a != b]
        for traveller in ({}, "veteran"):
            asked = "".join(json.dumps({"op": "route", "from": a, "to": b, "traveller": traveller}) + "\n"
                            for a, b in pairs)
            old_costs, new_costs = (
                [json.loads(line).get("cost") for line in run("call", world, stdin=asked).stdout.splitlines()]
                for world in (self.world, new))
            costs = list(zip(pairs, old_costs, new_costs))
            lost = {pair for pair, was, now in costs if was is not None and now is None}
            rises = {pair: now - was for pair, was, now in costs if None not in (was, now)}
            trips = self.report(self.world, new, "--worst", 99, "--traveller", traveller or "{}")["trips"]
            self.assertEqual(trips["counts"], {
                "impossible": len(lost), "dearer": sum(rise > 0.001 for rise in rises.values()),
                "cheaper": sum(rise < -0.001 for rise in rises.values()),
                "possible": sum(was is None and now is not None for _, was, now in costs)})
            self.assertEqual({(trip["from"], trip["to"]) for trip in trips["impossible"]}, lost)
            listed = [round(rises[trip["from"], trip["to"]], 2) for trip in trips["dearer"]]
            self.assertEqual(listed, sorted((round(rise, 2) for rise in rises.values() if rise > 0.001), reverse=True))
            self.assertEqual(trips["cut_off"], [] if traveller else [{"to": "summit", "trips": 3}])

    def test_many_places_are_taken_in_parts(self):
        new = self.patched(links=LINKS.replace(FERRY, ""))
        whole, first = (self.report(self.world, new, *flags)["trips"] for flags in ((), ("--starts", 6)))
        rest = self.report(self.world, new, "--after", first["next"])["trips"]
        self.assertEqual((first["compared"], rest["compared"], "next" in rest), (54, 36, False))
        self.assertCountEqual(first["dearer"] + rest["dearer"], whole["dearer"])
        self.assertEqual(self.report(self.world, new, "--tag", "shop")["trips"]["compared"], 2)
        text = run("diff", self.world, new, "--starts", 6, "--worst", 1).stdout
        self.assertRegex(text, r"\(\+39(\.\d)? s\)\n    and \d+ more")
        self.assertIn("go on with --after 6", text)


if __name__ == "__main__":
    unittest.main()
