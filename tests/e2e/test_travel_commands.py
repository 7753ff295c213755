"""The command line's travellers and route options, and the commands with many goals."""
import csv
import io
import json
import unittest

from harness import TRAVEL_SOURCE, WorldTest, build_world, grid, run
from test_commands import CONTROL, StandIn


class CommandTest(WorldTest):
    source = TRAVEL_SOURCE

    def text(self, words, *more, status=0):
        command, *arguments = words.split()
        done = run(command, self.world, *arguments, *more)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def reply(self, words, *more, status=0):
        return json.loads(self.text(words, *more, "--json", status=status))

    def file(self, content):
        path = self.folder / f"file{len(list(self.folder.iterdir()))}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path


class Requests(unittest.TestCase):
    def sent(self, words, *more):
        command, *arguments = words.split()
        with StandIn(lambda _: {"ok": True}) as server:
            run(command, server.url, *arguments, *more, "--json")
        return server.requests[0]

    def test_every_command_takes_every_traveller_option(self):
        options = ("--budget 5 --speed 2 --radius 0.25 --attr level=40 --attr key --attr a=b=-1.5 --attr on=true "
                   "--attr off=false --avoid boat --avoid lift --avoid-link ferry --avoid-zone pit --avoid-region pond "
                   "--only door --penalty swim=9 --speed-in isle=3 --traveller veteran")
        for command in ("route a b", "chain a b", "nearest a b", "matrix a", "reach a"):
            self.assertEqual(self.sent(f"{command} {options}")["traveller"], {
                "base": "veteran", "budget": 5, "speed": 2, "radius": 0.25,
                "attrs": {"level": 40, "key": 1, "a=b": -1.5, "on": 1, "off": 0},
                "avoid": {"kinds": ["boat", "lift"], "links": ["ferry"], "zones": ["pit"], "regions": ["pond"]},
                "only_kinds": ["door"], "penalties": {"swim": 9}, "speeds": {"isle": 3}})

    def test_options_amend_a_traveller_given_as_json(self):
        given = '{"budget": 1, "attrs": {"a": 1, "b": 1}, "avoid": {"kinds": ["boat"]}, "penalties": []}'
        self.assertEqual(
            self.sent("route a b --budget 2 --attr b=2 --avoid lift --penalty x=1 --traveller", given)["traveller"],
            {"budget": 2, "attrs": {"a": 1, "b": 2}, "avoid": {"kinds": ["boat", "lift"]}, "penalties": {"x": 1}})

    def test_route_options(self):
        self.assertEqual(
            self.sent("route a b --via c --via d:1,2 --within 3 --max-cost 4 --partial --alternatives 5 --explain "
                      "--why-not e"),
            {"op": "route", "from": "a", "to": "b", "via": ["c", {"zone": "d", "at": [1, 2]}], "within": 3,
             "max_cost": 4, "partial": True, "alternatives": 5, "explain": True, "why_not": "e"})


class Travellers(CommandTest):
    def test_by_name_as_json_and_from_a_file(self):
        saved = self.file('\ufeff{\r\n"attrs": {"level": 40}}\r\n')
        self.assertEqual(self.reply("route well summit")["cost"], 24)
        for who in ("veteran", ' {"base": "veteran"}', f"@{saved}"):
            self.assertEqual(self.reply("route well summit --traveller", who)["cost"], 3)

    def test_mistakes_are_named(self):
        for arguments, complaint in [
                (["--traveller", "vetran"], 'did you mean "veteran"?'),
                (["--traveller", "{budget: 1}"], "--traveller is not JSON: at line 1, column 7"),
                (["--traveller", '{"budget": 1, "budget": 2}'], "duplicate"),
                (["--traveller", '{"bugdet": 1}'], 'did you mean "budget"?'),
                (["--traveller", '{"avoid": ["boat"]}', "--avoid", "lift"], '"avoid" must be a map'),
                (["--traveller", f"@{self.folder}/absent"], "absent: No such file"),
                (["--traveller", f"@{self.folder}"], "Is a directory"),
                (["--traveller", f"@{self.file('[1]')}"], "must hold one JSON object"),
                (["--traveller", f"@{self.file('{}'.encode('utf-16'))}"], "is not UTF-8"),
                (["--traveller", f"@{self.file(b' ' * (17 << 20))}"], "is longer than"),
                (["--attr", "level=high"], '--attr takes NAME[=NUMBER], not "level=high"'),
                (["--attr", "=1"], "--attr takes"),
                (["--attr", "level="], "--attr takes"),
                (["--attr", "level=nan"], "--attr takes a number"),
                (["--penalty", "boat"], "--penalty takes KIND=SECONDS"),
                (["--penalty", "boat=-1"], "--penalty takes a number from 0"),
                (["--budget", "-1"], "--budget takes a number"),
                (["--speed", "0"], "--speed takes a number"),
                (["--avoid-zone", "ilse"], 'did you mean "isle"?'),
                (["--via", "town:1"], "zone:x,y"),
                (["--explain", "--no-explain"], "not both")]:
            with self.subTest(arguments):
                self.assertIn(complaint, self.text("route well summit", *arguments, status=2))


class Itineraries(CommandTest):
    def test_a_cast_a_hub_ride_and_a_penalty(self):
        self.assertEqual(self.text("route bottom hall --attr magic --penalty ring=30"), """\
From bottom to hall
41.0 s with 30.0 s of penalties, 2 links, 3 on foot, price 7

pit
        4.0 s  1. spell from 0,0 to town:0,0  [home]

town
        1.0 s  walk 1 from 0,0 to 0,1
       34.0 s  2. ring hub to keep:0,0, price 7  [ring-town -> ring-keep]

keep
        2.0 s  walk 2 from 0,0 to 2,0
""")

    def test_a_road(self):
        self.assertIn("1 link, 4 on foot, 146.9 by road\n", self.text("route farm station"))
        self.assertIn("""\
        2.0 s  walk 2 from 0,4 to 2,4
        4.0 s  road 36.9 from 2,4 to 38,4
""", self.text("route farm station"))

    def test_stops(self):
        self.assertEqual(self.text("route well market --via well --via town:8.2,0 --via market"), """\
From well via well and town:8.2,0 and market to market
10.0 s, no links, 10 on foot

town
               stop at well
        8.0 s  walk 8 from 0,0 to 8,0
               stop at town:8.2,0
        2.0 s  walk 2 from 8,0 to 6,0
               stop at market
""")

    def test_alternatives(self):
        best, other = self.text("route well lighthouse --alternatives 1").split("\nAlternative 1, 39.0 s more\n")
        self.assertIn("[ferry]", best)
        self.assertIn("[strait]", other)
        self.assertIn("There is no alternative.", self.text("route hoard vault:1,1 --alternatives 3"))

    def test_a_partial_route_is_an_answer_of_no(self):
        text = self.text("route well cellar --partial", status=1)
        self.assertIn("From well towards cellar\n", text)
        self.assertIn("This does not reach cellar. It ends as near as it can, at town:4,1.\n", text)
        self.assertIn("The start is as near as it gets", self.text("route town:4,1 cellar --partial", status=1))
        self.assertIs(self.reply("route well market --partial")["reached"], True)


class Explanations(CommandTest):
    def test_a_person_is_told_why(self):
        done = run("route", self.world, "well", "cellar")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, r"^wayfare: [^\n]*:\n  - entering door needs key[^\n]*\n$")
        self.assertEqual(done.stderr.count("needs"), 1)
        self.assertNotIn("needs", self.text("route well cellar --no-explain", status=1))
        self.assertIn("\n  - entering door needs key", self.text("route well cellar --partial", status=1))

    def test_a_script_has_to_ask(self):
        self.assertNotIn("reasons", self.reply("route well cellar", status=1)["error"])
        self.assertEqual(self.reply("route well cellar --explain", status=1)["error"]["reasons"][0]["region"], "door")

    def test_why_not(self):
        for options, status in (("", 0), ("--budget 0", 1)):
            self.assertIn("\nWhy not portal?\n  - portal needs level >= 40",
                          self.text(f"route well summit --why-not portal {options}", status=status))

    def test_more_reasons_than_a_message_holds(self):
        rows = "".join(f"{'港' * 20}{x},z{x},0,0,z{x + 1},0,0,key{x}\n" for x in range(30))
        world = build_world(self.folder, {
            "room.map": grid("."), "zones.csv": "name,file\n" + "".join(f"z{x},room.map\n" for x in range(31)),
            "links.csv": "name,from_zone,from_x,from_y,to_zone,to_x,to_y,requires\n" + rows})
        error = json.loads(run("route", world, "z0:0,0", "z30:0,0", "--explain", "--json").stdout)["error"]
        self.assertTrue(error["message"].endswith(f'; {30 - error["message"].count("needs")} more in "reasons"'))
        self.assertEqual(run("route", world, "z0:0,0", "z30:0,0").stderr.count("needs"), 30)


class ManyGoals(CommandTest):
    def test_nearest(self):
        self.assertEqual(self.text("nearest well --tag shop"), self.text("route well market"))
        self.assertEqual(self.text("nearest well hoard isle:1,1 summit"), self.text("route well isle:1,1"))
        reply = self.reply("nearest well hoard --targets-file", self.file("summit\nhall\n"))
        self.assertEqual(reply["target_index"], 2)
        self.assertIn('"gold"', self.text("nearest well --tag gold", status=1))

    def test_matrix(self):
        self.assertEqual(self.text("matrix well lighthouse pit:0,0"), """\
Seconds from each row to each column; - is no way

            well  lighthouse  pit:0,0
well         0.0        23.0      3.0
lighthouse  23.0         0.0     22.0
pit:0,0        -           -      0.0
""")
        self.assertEqual(self.reply("matrix well --to market --to hoard")["costs"], [[6, None]])

    def test_a_wide_matrix_is_folded(self):
        goals = [f"plain:{x},4" for x in range(40)]
        lines = self.text("matrix farm --to-file", self.file("\n".join(goals))).splitlines()
        self.assertLessEqual(max(map(len, lines)), 100)
        self.assertEqual([word for line in lines if line.startswith(" ") for word in line.split()], goals)

    def test_files_of_positions(self):
        for content in ("well\nisle:0,0", "\ufeffwell\r\n\r\n  isle:0,0\t\r\n", "well\risle:0,0\r"):
            self.assertEqual(self.reply("matrix --from-file", self.file(content))["costs"], [[0, 19], [19, 0]])

    def test_csv(self):
        self.assertEqual(self.text("matrix well bottom --to town:1,1 --to hall --csv"),
                         'from,"town:1,1","hall"\n"well",1.4142,7\n"bottom",,\n')

    def test_names_stay_text(self):
        names = ["=1+1", "+a", "-b", "@c", 'say "hi", 港']
        places = io.StringIO()
        csv.writer(places).writerows([("name", "zone", "x", "y"), *((name, "room", 0, 0) for name in names)])
        world = build_world(self.folder, {"room.map": grid(".."), "places.csv": places.getvalue()})
        rows = list(csv.reader(run("matrix", world, "--csv", "--", *names).stdout.splitlines()))
        expected = ["from", "'=1+1", "'+a", "'-b", "'@c", names[-1]]
        self.assertEqual((rows[0], [row[0] for row in rows]), (expected, expected))
        table = run("matrix", world, "--", *names).stdout.replace("港", "##").splitlines()[2:]
        self.assertEqual(len({len(line) for line in table}), 1)

    def test_reach(self):
        self.assertEqual(self.text("reach well --max-cost 6 --budget 0"), """\
From well, within 6.0 s

2 zones
        0.0 s  town
        3.0 s  pit

3 places
        0.0 s  well
        3.0 s  bottom
        6.0 s  market
""")

    def test_mistakes_are_named(self):
        for words, complaint in [("nearest well", "give --tag or some targets"),
                                 ("nearest well hall --tag shop", "not both"),
                                 ("matrix --to well", "FROM is missing"),
                                 ("matrix well --csv --json", "not both"),
                                 ("matrix well town:1", "zone:x,y"),
                                 (f"matrix --from-file {self.file(' ')}", "lists no positions"),
                                 (f"matrix well --to-file {self.folder}/absent", "No such file"),
                                 ("reach well --max-cost soon", "--max-cost takes a number")]:
            self.assertIn(complaint, self.text(words, status=2))

    def test_a_server_answers_as_the_file_does(self):
        url = self.serve().url
        for words in ("nearest well --tag shop", "matrix well hall", "reach well", "route well hall --via market"):
            command, *arguments = words.split()
            self.assertEqual(run(command, url, *arguments).stdout, self.text(words))

    def test_strange_replies(self):
        for command in ("nearest a b", "matrix a b", "reach a"):
            name, *arguments = command.split()
            with StandIn(lambda _: {"ok": True, "costs": [[1]]}) as server:
                done = run(name, server.url, *arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
        listed = [{"name": "\x1b[2Jbell", "cost": 1}]
        with StandIn(lambda _: {"ok": True, "zones": listed, "places": listed}) as server:
            text = run("reach", server.url, "a").stdout
        self.assertIn("bell", text)
        self.assertNotRegex(text, CONTROL)
