"""That the benchmarks run and check their answers. No timing is judged."""
import re
import subprocess

from harness import PATIENCE, PROGRAM, ROOT, WorldTest, write_source


class Bench(WorldTest):
    def bench(self, *arguments, program=PROGRAM, work="work"):
        command = [PROGRAM.with_name("wayfare-bench"), "--program", program, "--work", self.folder / work,
                   "--routes", "30", "--checks", "8", "--units", "100", "--spell-ms", "2", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)

    def generated(self, seed, work):
        self.assertEqual(self.bench("--zones", "2", "--seed", seed, "build", work=work).returncode, 0)
        return {path.name: path.read_bytes() for path in (self.folder / work / "source").iterdir()}

    def test_measures_a_generated_world(self):
        done = self.bench("--zones", "5", "--polygons", "200", "--checks", "2", "--instances", "5", "--side", "64")
        self.assertEqual(done.returncode, 0, done.stderr)
        for line in ("5 zones", "CPU time", "world file", "costs agree", "ratio", "path: cells", "path: ends",
                     "by price", "99th percentile", "start", "peak memory", "Detour", "40 rockfalls standing",
                     "a breach", "among 5 instances", "KB each", "steer, 10 units", "reserve, 100 units"):
            self.assertIn(line, done.stdout)
        self.assertNotIn("scale:", done.stdout)
        self.assertRegex(done.stdout, r"an advance.*\([1-9]\d+ ticks")
        self.assertRegex(done.stdout, r"(?s)bare nng echo.*half of capacity.*% refused.*two threads.*not durable")
        self.assertEqual(re.findall(r"target at (.*): (?:met|MISSED)", done.stdout),
                         ["least 0.70", "least 0.70", "most 10.00", "least 1.80"])

    def test_runs_detour_on_a_flat_mesh_and_a_baked_one(self):
        done = self.bench("--polygons", "400", "detour")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"(?s)flat city.*Detour's length over exact.*baked tower.*Wayfare's length over")

    def test_measures_a_navmesh_beside_one_a_tenth_its_size(self):
        done = self.bench("--large", "3000", "scale")
        self.assertEqual(done.returncode, 0, done.stderr)
        small, large = map(int, re.findall(r"of (\d+) polygons", done.stdout))
        self.assertTrue(300 <= small < 450 and 3000 <= large < 3600, done.stdout)
        self.assertEqual(done.stdout.count("peak memory"), 4)

    def test_measures_each_algorithm_and_a_large_grid(self):
        done = self.bench("--checks", "1", "--side", "200", "algorithms", "large")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"(?s)200 by 200 cells.*server CPU a route.*peak memory")
        self.assertEqual(len(re.findall(r"(?:dijkstra|astar|jps) .* expanded, 0.0% longer", done.stdout)), 18)
        self.assertEqual(done.stdout.count("quick"), 6)

    def test_measures_travellers_and_many_goals(self):
        done = self.bench("--zones", "40", "--routes", "100", "travellers", "many")
        self.assertEqual(done.returncode, 0, done.stderr)
        for line in ("40 zones, 400 links", "a stored traveller", "a new stranger", "half the best route's price",
                     "10 by 10", "nearest", "reach"):
            self.assertIn(line, done.stdout)
        self.assertEqual(done.stdout.count("costs agree"), 3)

    def test_checks_tracks_in_the_library_and_through_the_socket(self):
        done = self.bench("--zones", "3", "--polygons", "200", "verify")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(len(re.findall(r"(?:library|server), .* million", done.stdout)), 15)

    def test_measures_many_zones_beside_a_tenth_of_them(self):
        done = self.bench("--most-zones", "30", "zones")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(re.findall(r"(\d+) zones, (\d+) links", done.stdout), [("3", "30"), ("30", "300")])
        self.assertEqual(done.stdout.count("peak memory"), 4)

    def test_a_seed_gives_one_world(self):
        first = self.generated("1", "a")
        self.assertEqual(first, self.generated("1", "b"))
        self.assertNotEqual(first, self.generated("2", "c"))

    def test_measures_one_section_of_a_given_source(self):
        done = self.bench("--source", ROOT / "data/demo", "routes")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("on grids alone, and never cheaper", done.stdout)
        self.assertNotIn("percentile", done.stdout)

    def test_pairs_without_a_route_are_timed_apart(self):
        done = self.bench("--source", write_source(self.folder / "source", self.source), "routes")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("no route", done.stdout)

    def test_fails_when_the_server_disagrees(self):
        slower = {**self.source, "zones.csv": self.source["zones.csv"].replace(".map,1", ".map,0.5")}
        program = self.folder / "serves-another-world"
        program.write_text(f'#!/bin/sh\n[ "$1" != serve ] || {{ shift 2; set -- serve "{self.world}" "$@"; }}\n'
                           f'exec "{PROGRAM}" "$@"\n')
        program.chmod(0o755)
        done = self.bench("--source", write_source(self.folder / "source", slower), "routes", program=program)
        self.assertEqual(done.returncode, 1)
        self.assertIn("costs disagree", done.stderr)

    def test_bad_usage_names_the_cause(self):
        for arguments, cause in ((["--zones", "0"], "--zones"), (["--routes", "9x"], '"9x"'), (["nope"], '"nope"'),
                                 (["--source", self.folder / "absent"], "absent")):
            with self.subTest(arguments):
                done = self.bench(*arguments)
                self.assertEqual(done.returncode, 2)
                self.assertIn(cause, done.stderr)
