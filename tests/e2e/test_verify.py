"""The `verify` operation, and `wayfare verify` with its logs and pictures."""
import json
from xml.etree import ElementTree

from harness import WorldTest, build_world, grid, run
from test_surface import BRIDGE, at

# The town's halves are joined by a locked door at x 1, and by a gap at the far end.
SOURCE = {
    "town.map": grid(*["." * 40] * 8, *["@." + "@" * 37 + "."] * 5, *["." * 40] * 8),
    "room.map": grid(*["." * 5] * 3),
    "ford.obj": BRIDGE,
    "zones.csv": "name,file,speed\ntown,town.map,2\nisle,room.map,2\nford,ford.obj,2\n",
    "links.csv": "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost\nferry,town,0,0,isle,0,0,10\n",
    "regions.csv": "name,zone,min_x,min_y,max_x,max_y,requires\ndoor,town,1,10,1,10,key\n",
}


def sample(time, x, y=0, zone="town", **keys):
    return {"t": time, **at(zone, x, y), **keys}


def stroll(speed, count=16):
    return [sample(step * 2 / speed, 2 * step) for step in range(count)]


class Operation(WorldTest):
    source = SOURCE

    def setUp(self):
        super().setUp()
        self.link = self.client(self.serve().url)

    def verify(self, track, **keys):
        return self.link.call("verify", track=track, **keys)

    def outcome(self, track, **keys):
        reply = self.verify(track, **keys)
        self.assertTrue(reply["ok"], reply)
        return reply["valid"] or (reply["reason"], reply["index"])

    def test_replies(self):
        self.assertEqual(set(self.verify(stroll(2))), {"ok", "valid", "carry", "least_time", "revision"})
        reply = self.verify([*stroll(2, 3), sample(3, 35)])
        self.assertEqual((reply["reason"], reply["index"], reply["last_valid"]), ("too_fast", 3, at("town", 4, 0)))
        self.assertTrue(reply["message"])
        reply = self.verify([sample(0, 20, 10)])
        self.assertEqual((reply["reason"], reply["index"], reply["last_valid"]), ("off_floor", 0, None))

    def test_every_key_has_its_effect(self):
        dash, door = [sample(0, 0), sample(1, 30)], [sample(0, 1, 6), sample(5, 1, 14)]
        ferry, leap = [sample(0, 0), sample(10, 0, zone="isle")], [{"t": 0, **at("ford", 2, 9, 20)}]
        for track, keys, changed in [
                (dash, {"tolerance": {"seconds": 20}}, dash), (dash, {"tolerance": {"distance": 30}}, dash),
                (leap, {"tolerance": {"height": 10}}, leap), (door, {"traveller": {"attrs": {"key": 1}}}, door),
                (dash, {}, [{**dash[0], "speed": 15}, dash[1]]), (dash, {}, [dash[0], {**dash[1], "forced": True}])]:
            self.assertIsNot(self.outcome(track), True, keys)
            self.assertIs(self.outcome(changed, **keys), True, keys)
        self.assertIs(self.outcome(ferry), True)
        self.assertIsNot(self.outcome(ferry, links="declared"), True)
        self.assertIs(self.outcome([ferry[0], {**ferry[1], "via": "ferry"}], links="declared"), True)

    def test_a_block_is_not_held_against_an_earlier_revision(self):
        self.world = build_world(self.folder, SOURCE)
        run("edit", self.world, "--block", "fall=town:10,0,20,7").check_returncode()
        self.link = self.client(self.serve().url)
        self.assertIs(self.outcome([{**each, "revision": 0} for each in stroll(2)]), True)
        self.assertIsNot(self.outcome([{**each, "revision": 1} for each in stroll(2)]), True)

    def test_a_stream_is_judged_as_one_track(self):
        track, carry = stroll(3), None
        for index, each in enumerate(track):
            reply = self.verify([each], carry=carry)
            carry = reply["carry"]
            if not reply["valid"]:
                break
        self.assertEqual(self.outcome(track), ("too_fast", index))

    def test_a_proposed_path_gets_its_least_time(self):
        reply = self.verify([at("town", 0, 0), at("town", 10, 0), at("town", 10, 6)])
        self.assertTrue(reply["valid"])
        self.assertTrue(7.5 < reply["least_time"] <= 8, reply)

    def test_long_tracks_and_batches(self):
        self.assertIs(self.outcome([sample(step, step % 2) for step in range(20000)]), True)
        replies = self.link.call("batch", requests=[{"op": "verify", "track": stroll(speed)} for speed in (2, 9) * 50])
        self.assertEqual([reply["valid"] for reply in replies["replies"]], [True, False] * 50)

    def test_refusals_name_the_place(self):
        for track, keys, words in [
                ([sample(0, 0), at("town", 1, 0)], {}, '"track[1]" has no "t"'),
                ([at("town", 1, 0), sample(0, 0)], {}, '"track[1]" has a "t"'),
                ([sample(0, 0), {"t": 1, "at": [0, 0]}], {}, '"track[1]" needs the key "zone"'),
                ([sample(0, 0, speed=0)], {}, '"track[0].speed" must be more than 0'),
                ([sample(0, 0, froced=True)], {}, 'did you mean "forced"'),
                ([sample(0, 0), sample(1, 0, zone="tow")], {}, '"tow"'),
                (stroll(2), {"tolerance": {"seconds": -1}}, '"tolerance.seconds"'),
                (stroll(2), {"links": "some"}, "declared"), (stroll(2), {"carry": "nonsense"}, "carry")]:
            self.assertIn(words, self.verify(track, **keys)["error"]["message"])


class Command(WorldTest):
    source = SOURCE
    CHEAT = "t,zone,x,y\n0,town,10,3\n2,town,14,4\n4,town,17,7\n6,town,17,14\n8,town,20,14\n"

    def verify(self, log, *flags):
        (self.folder / "log.csv").write_text(log, "utf-8")
        return run("verify", self.world, "log.csv", *flags, cwd=self.folder)

    def marks(self):
        groups = ElementTree.parse(self.folder / "out.svg").getroot().findall(".//{*}g[@class='zone']")
        return [{mark.get("class"): mark.get("transform") for mark in group.iter()} for group in groups]

    def test_an_honest_log_in_any_order_of_columns(self):
        done = self.verify("\ufeffY;X;Z;Zone;T;Via;Forced;Speed;Revision;vx\r\n"
                           "0;30;0;town;0;;;15;0;a\r\n0;0;0;town;1;;;;;\r\n"
                           "0;0;0;isle;11;ferry;;;;\r\n0;2;20;ford;11;;yes;;;\r\n", "--links", "declared")
        self.assertEqual(done.returncode, 0, done)
        self.assertRegex(done.stdout, "^valid: 4 samples")
        self.assertIn('column "vx" is ignored', done.stderr)

    def test_an_offence_has_its_line(self):
        done = self.verify(self.CHEAT)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"^\w+ at line 5: .+\n  put back at town:17,7\n$")
        done = run("verify", self.serve().url, "-", "--json", stdin=self.CHEAT)
        reply = json.loads(done.stdout)
        self.assertEqual((done.returncode, reply["valid"], reply["index"], reply["line"]), (1, False, 3, 5))
        self.assertEqual(self.verify(self.CHEAT, "--speed", 20).returncode, 0)
        self.assertEqual(self.verify(self.CHEAT, "--tolerance-seconds", 60).returncode, 0)

    def test_a_long_log_goes_on_from_message_to_message(self):
        rows = "t,zone,x,y\n" + "".join(f"{step},town,{step % 2},0\n" for step in range(4000))
        reply = json.loads(self.verify(rows + "4000,town,39,0\n", "--json", "--svg", "out.svg").stdout)
        self.assertEqual((reply["reason"], reply["index"], reply["line"]), ("too_fast", 4000, 4002))

    def test_each_player_is_judged_alone(self):
        log = "player,t,zone,x,y\nAnn,0,town,0,0\n猫,0,town,30,0\nAnn,1,town,2,0\n猫,1,town,3,0\n"
        done = self.verify(log, "--json", "--svg", "out.svg")
        self.assertEqual([(each["player"], each.get("line")) for each in json.loads(done.stdout)["players"]],
                         [("Ann", None), ("猫", 5)])
        self.assertEqual(done.returncode, 1)
        self.assertIn("猫: too_fast at line 5", (self.folder / "out.svg").read_text("utf-8"))
        self.assertIn("1 of 2 players failed", self.verify(log).stdout)
        self.assertEqual([self.verify(log, "--player", name).returncode for name in ("Ann", "猫", "Bo")], [0, 1, 2])

    def test_a_path_must_be_said_to_have_no_times(self):
        path = "zone,x,y\ntown,0,0\ntown,20,0\n"
        done = self.verify(path)
        self.assertEqual(done.returncode, 2)
        self.assertIn("--untimed", done.stderr)
        self.assertRegex(self.verify(path, "--untimed").stdout, r"at least (9\.\d|10\.0) s")

    def test_mistakes_have_their_line_and_column(self):
        done = self.verify("t,zone,x,y,z,forced,revision\nsoon,town,0,0,,,\n1,twon,0,0,,,\n2,ford,1,0,,,\n"
                           "3,town,,0,,,\n4,town,0,0,,maybe,\n5,town,0,0,,,1.5\n6,town,0,0,,,,9\n")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertEqual([line.split(": ")[0] for line in done.stderr.splitlines()[:-1]],
                         [f"log.csv:{place}" for place in ("2:1", "3:2", "4:5", "5:3", "6:6", "7:7", "8:8")])
        reply = json.loads(self.verify("t,zone,x,y\nsoon,town,0,0\n", "--json").stdout)
        self.assertIn("log.csv:2:1", reply["error"]["message"])
        for log, words in [("", "no samples"), ("t,zone,x,y\n", "no samples"),
                           ("t,zone,x,y,sped\n0,town,0,0,2\n", 'did you mean "speed"'),
                           ("t,zone,x,y,via\n0,town,0,0,\n\n20,isle,0,0,fery\n", "log.csv:4: "),
                           ("t,zone,x,y,player\n0,town,0,0,\n", "log.csv:2:5")]:
            done = self.verify(log)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)

    def test_the_picture_marks_the_offence_and_the_way_back(self):
        self.verify(self.CHEAT, "--svg", "out.svg")
        (marks,) = self.marks()
        back, offence = ([float(word) for word in marks[name][10:-1].split()] for name in ("put-back", "offence"))
        self.assertEqual(back[0], offence[0])
        self.assertGreater(offence[1], back[1])
        self.verify("t,zone,x,y,z\n0,town,0,0,\n1,ford,2,0,20\n", "--svg", "out.svg")
        self.assertEqual([("put-back" in panel, "offence" in panel) for panel in self.marks()],
                         [(True, False), (False, True)])
        self.verify("t,zone,x,y\n0,town,20,10\n", "--svg", "out.svg")
        self.assertEqual({"offence", "put-back", "start"} & set(self.marks()[0]), {"offence"})
        self.verify(self.CHEAT, "--speed", 20, "--svg", "out.svg")
        self.assertEqual({"offence", "goal", "start"} & set(self.marks()[0]), {"start", "goal"})

    def test_the_picture_never_replaces_the_log(self):
        self.assertEqual(self.verify(self.CHEAT, "--svg", "log.csv").returncode, 2)
        self.assertEqual((self.folder / "log.csv").read_text(), self.CHEAT)


class ALinkInPlainSight(WorldTest):
    source = {"lane.map": grid("." * 21), "links.csv": "from_zone,from_x,from_y,to_zone,to_x,to_y,cost\n"
                                                       "lane,5,0,lane,15,0,1\n"}

    def test_a_proposed_path_takes_the_quicker_of_the_link_and_the_walk(self):
        def least_time(*columns, **options):
            request = {"op": "verify", "track": [{"zone": "lane", "at": [x, 0]} for x in columns], **options}
            return json.loads(run("call", self.world, stdin=json.dumps(request)).stdout)["least_time"]
        self.assertAlmostEqual(least_time(0, 5, 15, 20), 11)
        self.assertAlmostEqual(least_time(0, 5, 15, 20, links="declared"), 20)
        self.assertAlmostEqual(least_time(20, 15, 5, 0), 20)
        self.assertAlmostEqual(least_time(0, 20), 20)
