"""The demo world, and the script behind `make demo`."""
import csv
import json
import re
import subprocess

from harness import PATIENCE, PROGRAM, ROOT, WorldTest, connect, run

DEMO = ROOT / "data/demo"


class Demo(WorldTest):
    source = {path.name: path.read_bytes() for path in DEMO.iterdir()}

    def links(self, *question):
        reply = json.loads(run(question[0], self.world, *question[1:], "--json").stdout)
        return [leg["name"] for leg in reply["legs"] if leg["type"] == "link"]

    def demo(self, program):
        return subprocess.run(["sh", "tools/demo.sh", program, self.folder / "demo.db"], cwd=ROOT, text=True,
                              capture_output=True, timeout=PATIENCE, check=False)

    def assert_server_is_gone(self, output):
        with self.assertRaises(ConnectionRefusedError):
            connect(re.search(r"listening on (tcp://[\d.]+:\d+)", output)[1]).close()

    def test_builds_without_a_warning(self):
        built = run("build", DEMO, "-o", self.folder / "demo.db")
        self.assertEqual(built.returncode, 0)
        self.assertNotIn("warning", built.stderr)

    def test_every_place_outside_the_iron_door_reaches_every_other(self):
        places = [row["name"] for row in csv.DictReader(self.source["places.csv"].decode().splitlines())]
        places.remove("reliquary")
        requests = [json.dumps({"op": "route", "from": a, "to": b, "snap": 0}) for a in places for b in places]
        replies = run("call", self.world, stdin="\n".join(requests) + "\n").stdout.splitlines()
        self.assertEqual([json.loads(reply)["ok"] for reply in replies], [True] * len(requests))

    def test_the_best_way_across_the_river_leaves_the_wilds(self):
        self.assertEqual(self.links("route", "mill", "orchard"), ["west-gate", "east-gate"])

    def test_the_lighthouse_is_a_ferry_ride_from_the_market(self):
        self.assertEqual(self.links("route", "market", "lighthouse"), ["ferry"])

    def test_from_under_the_bridge_to_its_top_is_round_by_the_ramp(self):
        [walk] = json.loads(run("route", self.world, "underpass", "bridge", "--json").stdout)["legs"]
        self.assertEqual([walk["points"][0], walk["points"][-1]], [[20, 0, 12], [20, 4, 12]])
        self.assertGreater(max(z for _, _, z in walk["points"]), 30)

    def test_a_trip_runs_from_grids_into_the_baked_gorge(self):
        self.assertEqual(self.links("route", "inn", "lookout"), ["west-gate", "gorge-road"])

    def test_the_recall_is_one_way(self):
        self.assertEqual(self.links("route", "vault", "inn"), ["recall"])
        self.assertNotIn("recall", self.links("route", "inn", "vault"))

    def trip(self, traveller, start, goal, **keys):
        request = {"op": "route", "from": start, "to": goal, "traveller": traveller, **keys}
        return json.loads(run("call", self.world, stdin=json.dumps(request) + "\n").stdout)

    def ways(self, *question):
        """The links and roads that a traveller takes."""
        return [leg.get("name", "road") for leg in self.trip(*question)["legs"] if "name" in leg or leg.get("road")]

    def test_the_pilgrim_takes_the_road_and_the_mage_the_waystones(self):
        below = ["crypt-door", "upper-stairs", "lower-stairs"]
        self.assertEqual(self.ways("pilgrim", "inn", "vault"), ["east-gate", "road", *below])
        self.assertEqual(self.ways("mage", "inn", "vault"), ["crypt-waystone", *below])

    def test_only_the_mage_opens_the_iron_door(self):
        self.assertEqual(self.trip("pilgrim", "inn", "reliquary")["error"]["code"], "no_route")
        self.assertTrue(self.trip("mage", "inn", "reliquary")["ok"])

    def test_the_toll_is_beyond_the_pilgrim(self):
        self.assertIn("toll-bridge", self.ways("rider", "stones", "vault"))
        self.assertNotIn("toll-bridge", self.ways("pilgrim", "stones", "vault"))

    def test_the_home_spell_works_everywhere_but_in_the_crypts(self):
        self.assertEqual(self.ways("mage", "lookout", "inn"), ["home-spell"])
        self.assertNotEqual(self.ways("mage", "grotto", "inn")[0], "home-spell")

    def across_the_moor(self, traveller):
        [walk] = self.trip(traveller, "moor-edge", "cliff-foot", path="cells")["legs"]
        return {(x, y) for x, y, _ in walk["points"]}

    def test_the_pilgrim_keeps_to_the_track_and_the_ogre_wades_to_the_wide_gap(self):
        stile, swamp = (46, 38), {(27, y) for y in range(12, 34)}
        pilgrim, ogre = self.across_the_moor("pilgrim"), self.across_the_moor("ogre")
        self.assertEqual([stile in pilgrim, bool(swamp & pilgrim)], [True, False])
        self.assertEqual([stile in ogre, bool(swamp & ogre)], [False, True])

    def test_the_beacon_is_reached_by_the_ramp_and_not_up_the_cliff(self):
        [walk] = self.trip("pilgrim", "cliff-foot", "beacon")["legs"]
        self.assertEqual([walk["points"][0], walk["points"][-1]], [[51, 22, 0], [57, 22, 6]])
        self.assertGreater(walk["length"], 30)

    def test_script_prints_a_trip_and_a_chain_and_stops_its_server(self):
        done = self.demo(PROGRAM)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"(?s)route tcp:.*crypt-door.*chain tcp:.*teleporter")
        self.assert_server_is_gone(done.stdout)

    def test_script_stops_its_server_when_a_question_fails(self):
        program = self.folder / "failing"
        program.write_text(f'#!/bin/sh\n[ "$1" != route ] || exit 2\nexec "{PROGRAM}" "$@"\n')
        program.chmod(0o755)
        done = self.demo(program)
        self.assertEqual(done.returncode, 2)
        self.assert_server_is_gone(done.stdout)
