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

    def test_every_place_reaches_every_other(self):
        places = [row["name"] for row in csv.DictReader(self.source["places.csv"].decode().splitlines())]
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
