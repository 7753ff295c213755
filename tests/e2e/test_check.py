"""`wayfare check`: each code on a small source, and the command's options."""
import json
import unittest

from harness import ROOT, WorldTest, grid, run, write_source

HEAD = "name,from_zone,from_x,from_y,to_zone,to_x,to_y,both_ways,cost,price,requires,trigger,hub,not_in,data,kind\n"
ROOMS = {"room.map": grid(*["." * 40] * 39, "@" + "." * 39), "zones.csv": "name,file\na,room.map\nb,room.map\n",
         "places.csv": "name,zone,x,y\nwell,a,1,1\ninn,a,2,1\n"}


def link(name, start, end, **cells):
    cells.update(name=name)
    for side, site in (("from", start), ("to", end)):
        cells.update(zip((f"{side}_zone", f"{side}_x", f"{side}_y"), site.split()))
    return ",".join(str(cells.get(column, "")) for column in HEAD.strip().split(",")) + "\n"


DOOR = link("door", "a 0 0", "b 0 0", both_ways="yes")
CHUTE = link("chute", "a 5 5", "b 5 5")
BOATS = [link(f"boat{i}", f"a {i} 9", f"b {i} 9", kind="boat", cost=10 + i) for i in range(10)]


class Check(WorldTest):
    def source_of(self, *links, **files):
        return write_source(self.folder / "source", {**ROOMS, "links.csv": HEAD + "".join(links), **files})

    def findings(self, *links, **files):
        return json.loads(run("check", self.source_of(*links, **files), "--json").stdout)["findings"]

    def expect(self, wanted, *links, **files):
        self.assertEqual([f"{each['code']} {each['name']}".strip() for each in self.findings(*links, **files)], wanted)

    def test_the_demo_is_clean(self):
        done = run("check", ROOT / "data/demo")
        self.assertEqual((done.returncode, done.stdout), (0, "0 errors, 0 warnings, 0 notes\n"))

    def test_a_finding_names_its_row_and_position(self):
        [found] = self.findings(DOOR, link("stuck", "a 3 3", "b 0 39"))
        self.assertIn("ends in a wall at b:0,39; routes use b:0,38", found.pop("message"))
        self.assertEqual(found, {"severity": "warning", "code": "in_wall", "table": "links", "name": "stuck",
                                 "source": {"file": "links.csv", "line": 3}, "position": {"zone": "b", "at": [0, 39]}})

    def test_rows_that_a_build_refuses_come_with_the_rest(self):
        self.expect(["left_out", "trap chute"], link("far", "b 900 0", "a 0 0"), CHUTE)

    def test_duplicates(self):
        self.expect(["duplicate_link back", "duplicate_link again", "goes_nowhere still", "duplicate_place spring"],
                    DOOR, link("back", "b 0 0", "a 0 0", both_ways="yes"), CHUTE,
                    link("again", "a 5 5", "b 5 5", cost=2),
                    link("gated", "a 5 5", "b 5 5", requires="key"), link("still", "a 7 7", "a 7 7"),
                    link("slow", "a 8 8", "b 8 8", cost=9), link("dear", "a 8 8", "b 8 8", price=9),
                    **{"places.csv": "name,zone,x,y,tags\nwell,a,1,1,\nspring,a,1,1,\nbank,a,1,1,bank\n"})

    def test_a_chain_with_no_way_in_is_told_at_its_full_size(self):
        [found] = self.findings(link("hatch", "b 0 0", "c 0 0"), link("hall", "c 1 1", "d 1 1", both_ways="yes"),
                                link("lift", "a 5 5", "a 9 9", both_ways="yes"),
                                **{"zones.csv": "name,file\n" + "".join(f"{zone},room.map\n" for zone in "abcd")})
        self.assertIn("or the 1 beyond it (in 3 zones)", found["message"])

    def test_casts_and_conditions_soften_a_trap(self):
        self.expect(["exit_by_cast chute"], CHUTE, link("home", "", "a 0 0"))
        self.expect(["trap chute"], CHUTE, link("home", "", "a 0 0", not_in="b"))
        self.expect(["exit_by_condition chute"], CHUTE, link("rope", "b 1 1", "a 1 1", requires="agility"))
        self.expect([], link("rope", "b 1 1", "a 1 1", requires="agility", both_ways="yes"))

    def test_warps(self):
        onward = link("onward", "b 6 5", "a 20 20", trigger=1)
        self.expect(["lands_in_trigger chute"], CHUTE, onward)
        self.expect(["warp_loop back"], onward, link("back", "a 20 21", "b 6 6", trigger=1))
        self.expect(["warp_loop hop"], DOOR, link("hop", "a 9 9", "a 9 10", trigger=2))
        self.expect([], link("gate", "a 9 9", "b 9 9", trigger=2, both_ways="yes"), CHUTE)

    def test_hubs(self):
        found = self.findings(DOOR, link("in", "a 3 3", "", hub="rings"), link("out", "", "b 3 3", hub="ring"))
        self.assertEqual([each["code"] for each in found], ["hub_without_exit", "hub_without_entrance"])
        self.assertIn('did you mean "ring"?', found[0]["message"])

    def test_places_and_floor_with_no_way_in(self):
        self.expect(["no_way_in hut", "cut_off_place shed"],
                    **{"places.csv": ROOMS["places.csv"] + "mill,a,3,1\nhut,b,1,1\nshed,b,2,1\n"})
        self.expect(["unlinked_zone b"])
        self.expect(["unused_area a", "unused_area b"], DOOR, **{"room.map": grid(*["." * 9 + "@" + "." * 9] * 20)})

    def test_attributes(self):
        needs = ["magic > 1", "magic > 2", "magci > 3", "key1", "key2", "quest_ii", "quest_iii", "Magic"]
        self.expect(["similar_attribute l2", "similar_attribute l7"], DOOR,
                    *(link(f"l{i}", f"a {i} 3", f"b {i} 3", requires=need) for i, need in enumerate(needs)))

    def test_slipped_values(self):
        self.expect([], DOOR, *BOATS)
        self.expect(["wrong_column slid", "odd_value huge", "wrong_column number", "wrong_column open"], DOOR, *BOATS,
                    link("slid", "a 1 2", "b 1 2", kind="boat", price=12),
                    link("huge", "a 2 2", "b 2 2", kind="boat", cost=3000),
                    link("number", "a 3 2", "b 3 2", requires=25), link("open", "a 4 2", "b 4 2", data="level >= 3"),
                    link("shut", "a 5 2", "b 5 2", requires="level >= 3"))

    def test_swapped_axes(self):
        there = link("there", "a 10 10", "b 3 35")
        self.expect([], there, link("back", "b 3 36", "a 10 11"))
        self.assertEqual(len(self.findings(there, link("back", "b 36 3", "a 10 11"))), 1)
        self.expect(["swapped_axes back"], there, link("other", "a 30 30", "b 4 35"), link("back", "b 36 3", "a 10 11"))

    def test_the_exit_status(self):
        source = self.source_of(CHUTE)
        done = run("check", source)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout,
                         r'^\S+/source/links.csv:2: warning: "chute" leads .* \[trap\]\n\n0 errors, 1 warning')
        for flags, status in [("--fail-on error", 0), ("--fail-on never", 0), ("--fail-on note", 1),
                              ("--ignore trap", 0), ("--ignore trpa", 2), ("--baseline missing", 2),
                              (f"--baseline {source}/links.csv", 2)]:
            self.assertEqual(run("check", source, *flags.split()).returncode, status, flags)
        done = run("check", self.source_of(CHUTE, **{"room.map": "type octile\n"}))
        self.assertEqual(done.returncode, 2)
        self.assertIn("room.map", done.stderr)

    def test_a_baseline_accepts_only_what_it_has_seen(self):
        baseline, far = self.folder / "accepted.json", link("far", "b 900 0", "a 0 0")
        self.assertEqual(run("check", self.source_of(CHUTE, far), "--write-baseline", baseline).returncode, 0)
        done = run("check", self.source_of(far, CHUTE), "--baseline", baseline)
        self.assertEqual((done.returncode, done.stdout), (0, "0 errors, 0 warnings, 0 notes; 2 accepted\n"))
        done = run("check", self.source_of(far, CHUTE, link("new", "a 7 7", "a 7 7")), "--baseline", baseline, "--json")
        self.assertEqual(done.returncode, 1)
        self.assertEqual([each["name"] for each in json.loads(done.stdout)["findings"]], ["new"])

    def test_long_lists_are_cut_short(self):
        source = self.source_of(DOOR, *(link(f"l{i}", f"a {i} 7", f"a {i} 7") for i in range(12)))
        self.assertIn("and 2 more [goes_nowhere]", run("check", source).stdout)
        self.assertEqual(run("check", source, "--all").stdout.count("ends where it starts"), 12)

    def test_a_server_answers_as_the_file_does(self):
        served, filed = (run("check", where, "--json", "--fail-on", "note") for where in (self.serve().url, self.world))
        self.assertEqual((served.returncode, served.stdout), (1, filed.stdout))
        self.assertIn('"vault"', served.stdout)


if __name__ == "__main__":
    unittest.main()
