"""The `list` operation and command, and what the world file remembers of its source."""
import csv
import io
import json
import sqlite3
import unittest
from contextlib import closing

from harness import SMALL_SOURCE, TRAVEL_SOURCE, WorldTest, build_world, grid, run, write_source
from living import LivingTest


def rows_of(world, table, *flags):
    return json.loads(run("list", world, table, "--json", *flags).stdout)["rows"]


def select(world, query):
    with closing(sqlite3.connect(world)) as database:
        return database.execute(query).fetchall()


class Listing(WorldTest):
    source = {**TRAVEL_SOURCE, "terrains.csv": "name,id,weight\nmud,#00ff7f,3\n",
              "travellers.json": '{\n"veteran": {"speed": 2},\n\n"pauper": {"budget": 0}}'}

    def test_every_table_is_in_the_sources_terms_and_cites_its_line(self):
        client = self.client(self.serve().url)
        for table, file, line, row in [
                ("links", "links.csv", 6, {"name": "ring-town", "kind": "ring", "from_zone": "town", "from_x": 0,
                                           "from_y": 1, "both_ways": False, "cost": 1, "price": 2, "hub": "rings"}),
                ("places", "places.csv", 3, {"name": "market", "zone": "town", "x": 6, "y": 0, "tags": "shop"}),
                ("regions", "regions.csv", 3, {"name": "pond", "zone": "isle", "min_x": 2, "min_y": 0, "max_x": 2,
                                               "max_y": 1}),
                ("waypoints", "waypoints.csv", 3, {"name": "bend", "zone": "plain", "x": 20, "y": 0}),
                ("waypoints", "waypoints.csv", 8, {"name": "deneb", "zone": "stars", "x": 60, "y": -10}),
                ("roads", "roads.csv", 5, {"from": "vega", "to": "rigel", "both_ways": True, "cost": 6,
                                           "zone": "stars"}),
                ("terrains", "terrains.csv", 2, {"name": "mud", "id": "#00ff7f", "weight": 3}),
                ("travellers", "travellers.json", 4, {"name": "pauper", "definition": '{"budget": 0}'})]:
            self.assertIn({**row, "source": {"file": file, "line": line}}, client.call("list", table=table)["rows"])
        zones = {row["name"]: row for row in client.call("list", table="zones")["rows"]}
        self.assertEqual([zones["town"][key] for key in ("kind", "cell_size", "max_x", "source")],
                         ["grid", 1, 9.5, {"file": "zones.csv", "line": 2}])
        self.assertEqual(zones["isle"]["map_hash"], zones["peak"]["map_hash"])
        self.assertNotEqual(zones["isle"]["map_hash"], zones["town"]["map_hash"])
        self.assertFalse({"map_hash", "cell_size", "baked_radius"} & set(zones["stars"]))

    def test_pages_add_up_and_bad_requests_are_refused(self):
        client = self.client(self.serve().url)
        whole = client.call("list", table="links", zone="isle")
        self.assertEqual([row["name"] for row in whole["rows"]], ["ferry", "lift", "strait"])
        first = client.call("list", table="links", zone="isle", limit=2)
        last = client.call("list", table="links", zone="isle", limit=1, after=first["next"])
        self.assertEqual(first["rows"] + last["rows"], whole["rows"])
        self.assertNotIn("next", last)
        for keys, words in [({"table": "link"}, "no table"), ({"table": "links", "zone": "twon"}, 'mean "town"'),
                            ({"table": "links", "limit": 0}, "limit"),
                            ({"table": "terrains", "zone": "town"}, "no zone")]:
            self.assertIn(words, client.call("list", **keys)["error"]["message"])

    def test_csv_keeps_text_as_text(self):
        world = build_world(self.folder, {
            "a.map": grid(".."), "zones.csv": "name,file,origin_x\n@a,a.map,-1\n",
            "links.csv": 'name,to_zone,to_x,to_y,cost,data\n=1+1,@a,-1,0,0.1,"say ""嗨"",\ntwice"\nplain,@a,0,0,2,\n'})
        rows = list(csv.DictReader(io.StringIO(run("list", world, "links").stdout)))
        keys = "name", "to_zone", "to_x", "cost", "data", "source_line"
        self.assertEqual([[row[key] for key in keys] for row in rows],
                         [["'=1+1", "'@a", "-1", "0.1", 'say "嗨",\ntwice', "2"], ["plain", "'@a", "0", "2", "", "4"]])
        empty = run("list", world, "places")
        self.assertEqual((empty.returncode, empty.stdout), (0, ""))
        self.assertIn("no places", empty.stderr)

    def test_the_command_joins_pages(self):
        tags = "t" * 60000
        world = build_world(self.folder, {"a.map": grid("."), "places.csv": "name,zone,x,y,tags\n" + "".join(
            f"p{number:03},a,0,0,{tags}\n" for number in range(80))})
        self.assertEqual([row["name"] for row in rows_of(world, "places")], [f"p{number:03}" for number in range(80)])


class Origins(WorldTest):
    def test_sorting_a_table_changes_only_the_lines(self):
        header, *lines = SMALL_SOURCE["links.csv"].splitlines(keepends=True)
        other = build_world(self.folder, {**SMALL_SOURCE, "links.csv": header + "".join(reversed(lines))})
        self.assertEqual(run("info", other).stdout, run("info", self.world).stdout)
        keys = "SELECT key, checksum FROM index_cache ORDER BY key"
        self.assertEqual(select(other, keys), select(self.world, keys))
        ferry = "SELECT source_file, source_line FROM links WHERE name = 'ferry'"
        self.assertEqual(select(self.world, ferry) + select(other, ferry), [("links.csv", 2), ("links.csv", 4)])

    def test_a_zone_without_a_table_cites_its_map(self):
        world = build_world(self.folder, {"yard.map": grid("..")})
        self.assertEqual(rows_of(world, "zones")[0]["source"], {"file": "yard.map", "line": 0})

    def test_warnings_are_kept_up_to_a_limit(self):
        places = "name,zone,x,y\n" + "".join(f"p{number},town,x,0\n" for number in range(10003))
        source, world = write_source(self.folder / "source", {**SMALL_SOURCE, "places.csv": places}), self.folder / "w"
        self.assertEqual(run("build", source, "-o", world, "--lenient").returncode, 0)
        kept = select(world, "SELECT source_file, source_line, header, message FROM build_warnings ORDER BY number")
        self.assertEqual((len(kept), kept[0][:3]), (10001, ("places.csv", 2, "x")))
        self.assertRegex(kept[0][3], "^left out: ")
        self.assertIn("3 more warnings", kept[-1][3])
        self.assertEqual(select(self.world, "SELECT * FROM build_warnings"), [])

    def test_odd_origins_do_not_stop_a_world_from_opening(self):
        world = build_world(self.folder, SMALL_SOURCE)
        with closing(sqlite3.connect(world)) as database, database:
            database.execute("UPDATE places SET source_file = CAST(x'61ff1b' AS TEXT), source_line = -5")
        self.assertEqual(rows_of(world, "places")[0]["source"], {"file": "a??", "line": 0})


class LivingLists(LivingTest):
    def test_edits_and_instances_are_listed(self):
        self.start()
        self.assertTrue(self.admin.call("edit", changes=[
            {"do": "close_link", "name": "ferry"}, {"do": "add_instance", "name": "run", "of": ["crypt"]},
            {"do": "add_link", "name": "rift", "to": {"zone": "isle", "at": [1, 0]}}])["ok"])
        links = {row["name"]: row for row in rows_of(self.server.url, "links")}
        self.assertEqual([name for name, row in links.items() if row.get("closed")], ["ferry"])
        self.assertEqual(links["rift"], {"name": "rift", "kind": "portal", "to_zone": "isle", "to_x": 1, "to_y": 0,
                                         "both_ways": False, "cost": 0, "price": 0})
        self.assertEqual(links["run/stairs"], {**links["stairs"], "name": "run/stairs", "from_zone": "run/crypt"})
        template, copy = (self.public.call("list", table="zones", zone=name)["rows"] for name in ("crypt", "run/crypt"))
        self.assertEqual(copy, [{**template[0], "name": "run/crypt"}])
        self.assertEqual(copy[0]["diagonal"], "none")

    def test_building_over_a_served_world_replaces_origins_and_warnings(self):
        self.start()
        places = "name,zone,x,y\nlost,nowhere,0,0\n\nwest,yard,0,0\n"
        source = write_source(self.folder / "next", {**self.source, "places.csv": places})
        self.assertEqual(run("build", source, "-o", self.world, "--lenient").returncode, 0)
        self.assertTrue(self.admin.call("reload")["ok"])
        self.assertEqual([row["source"]["line"] for row in self.public.call("list", table="places")["rows"]], [4])
        self.assertEqual(select(self.world, "SELECT source_line FROM build_warnings"), [(2,)])


if __name__ == "__main__":
    unittest.main()
