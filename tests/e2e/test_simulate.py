"""Crowd scenes, through the command and the socket."""
import csv
import itertools
import json
import math
import xml.etree.ElementTree as ET

from harness import ROOT, WorldTest, grid, run

SVG = "{http://www.w3.org/2000/svg}"
WALKER = {"at": [1, 1], "goal": [14, 1], "radius": 0.5, "speed": 5}
BATTLE = {
    "zone": "yard", "tick_hz": 10, "ticks": 120,
    "units": [{**WALKER, "team": 1}, {"at": [14, 2], "goal": [1, 2], "speed": 5, "team": 2}, {"at": [1, 7]}],
    "orders": [{"tick": 60, "do": "unblock", "name": "ice"},
               {"tick": 30, "do": "remove", "unit": 2},
               {"tick": 20, "do": "spawn", "at": [3, 7], "goal": [3, 4]},
               {"tick": 2, "do": "block", "name": "ice", "rect": [8, 0, 8, 3]}]}


def scene(*orders, units=(WALKER,), **keys):
    return {"zone": "yard", "tick_hz": 10, "ticks": 60, "units": list(units), "orders": list(orders), **keys}


class SceneTest(WorldTest):
    source = {"yard.map": grid(*["." * 16] * 8, "@" * 16), "plain.map": grid(*["." * 400] * 400),
              "zones.csv": "name,file,speed,cell_size,origin_x,origin_y\n"
                           "yard,yard.map,2,,,\nsouth,yard.map,2,2,-100,-50\nstars,,,,,\nplain,plain.map,,,,\n",
              "waypoints.csv": "name,zone,x,y\nsol,stars,0,0\n"}

    def simulate(self, played, *flags, where=None):
        file = self.folder / "scene.json"
        file.write_text(played if isinstance(played, str) else json.dumps(played))
        return run("simulate", where or self.world, file, *flags)

    def outcome(self, played, *flags, status=0, **options):
        done = self.simulate(played, *flags, **options)
        self.assertEqual((done.returncode, done.stderr), (status, ""))
        return json.loads(done.stdout)

    def trace(self, played):
        """Each unit's position, or None, on each tick."""
        self.outcome(played, "--trace", self.folder / "trace.csv")
        rows = list(csv.DictReader((self.folder / "trace.csv").read_text().splitlines()))
        count = len(rows) // (played["ticks"] + 1)
        self.assertEqual([(int(row["tick"]), int(row["unit"])) for row in rows],
                         list(itertools.product(range(played["ticks"] + 1), range(count))))
        return [[(float(row["x"]), float(row["y"])) if row["x"] else None for row in rows[unit::count]]
                for unit in range(count)]


class Playing(SceneTest):
    def test_the_outcome_is_the_same_however_it_is_asked_for(self):
        outcome = self.outcome(BATTLE)
        self.assertEqual((outcome["ticks"], outcome["arrived"]), (120, 3))
        self.assertRegex(outcome["hash"], "^[0-9a-f]{16}$")
        url, made = self.serve().url, []
        self.assertEqual(self.client(url).call("simulate", **BATTLE), outcome)
        for where in (self.world, url):
            files = self.folder / "trace.csv", self.folder / "film.svg"
            self.assertEqual(self.outcome(BATTLE, "--trace", files[0], "--svg", files[1], "--threads", 2, where=where),
                             outcome)
            made.append([file.read_text() for file in files])
        self.assertEqual(made[0], made[1])
        self.assertNotEqual(self.outcome({**BATTLE, "orders": BATTLE["orders"][1:3]})["hash"], outcome["hash"])

    def test_orders_apply_before_their_ticks_step(self):
        first, second, removed, spawned = self.trace(BATTLE)
        self.assertEqual(removed, [(1, 7)] * 31 + [None] * 90)
        self.assertEqual([tick for tick, at in enumerate(spawned) if at is None], list(range(21)))
        self.assertLess(math.dist(spawned[-1], (3, 4)), 0.5)
        self.assertGreaterEqual(min(map(math.dist, first, second)), 0.9999)
        self.assertGreaterEqual(min(y for x, y in first[:60] if abs(x - 8) <= 0.5), 3.9999)

    def test_orders_of_one_tick_apply_as_listed(self):
        move, stop = {"tick": 0, "do": "move", "unit": 0, "goal": [1, 6]}, {"tick": 0, "do": "stop", "unit": 0}
        self.assertEqual(self.trace(scene(move, stop))[0][-1], (1, 1))
        self.assertLess(math.dist(self.trace(scene(stop, move))[0][-1], (1, 6)), 0.5)

    def test_spawned_units_are_numbered_as_listed(self):
        paths = self.trace(scene({"tick": 9, "do": "spawn", "at": [5, 5]},
                                 {"tick": 3, "do": "spawn", "at": [5, 5], "ignores_units": [1]},
                                 {"tick": 12, "do": "remove", "unit": 1}))
        self.assertEqual([(path[5], path[10], path[-1]) for path in paths[1:]], [(None, (5, 5), None), ((5, 5),) * 3])

    def test_a_unit_walks_through_what_it_ignores(self):
        for ignoring in ({"ignores": [7]}, {"ignores_units": [1]}):
            path, _ = self.trace(scene(units=[{**WALKER, **ignoring}, {"at": [7, 1], "team": 7}]))
            self.assertEqual({y for _, y in path}, {1})

    def test_lengths_and_the_default_speed_are_the_zones(self):
        path, = self.trace(scene(zone="south", units=[{"at": [-98.25, -48], "goal": [-72, -48], "radius": 1}]))
        self.assertEqual(path[0], (-98.25, -48))
        self.assertAlmostEqual(max(map(math.dist, path, path[1:])), 0.2, 3)

    def test_both_modes_get_crossing_units_there(self):
        units = [{**WALKER, "at": [4, 4], "goal": [12, 4]}, {**WALKER, "at": [7, 1], "goal": [7, 6.5]}]
        steer, reserve = (self.outcome(scene(units=units, mode=mode, search_steps=500))
                          for mode in ("steer", "reserve"))
        self.assertEqual((steer["arrived"], reserve["arrived"]), (2, 2))
        self.assertNotEqual(steer["hash"], reserve["hash"])

    def test_everyone_arrives_in_the_demos_scene(self):
        demo = self.folder / "demo.world"
        run("build", ROOT / "data/demo", "-o", demo)
        self.assertEqual(self.outcome((ROOT / "data/demo/skirmish.json").read_text(), where=demo)["arrived"], 26)

    def test_an_empty_scene(self):
        self.assertEqual(self.outcome(scene(units=[], ticks=0))["arrived"], 0)

    def test_the_animation_follows_the_trace(self):
        paths = self.trace(BATTLE)
        self.outcome(BATTLE, "--svg", self.folder / "film.svg")
        film = ET.parse(self.folder / "film.svg")
        units = film.findall(f".//{SVG}circle[@class='unit']")
        self.assertEqual(len({unit.get("fill") for unit in units}), 3)
        self.assertEqual([unit.find(SVG + "animate") is not None for unit in units], [False, False, True, True])
        scale = float(units[0].get("r")) / 0.5
        moves = units[0].find(SVG + "animateTransform").get("values").split(";")
        self.assertGreater(len(moves), len(paths[0]))
        for move, (x, y) in zip(moves, paths[0]):
            self.assertLess(math.dist([float(part) / scale for part in move.split()], (x - 1, y - 1)), 0.05)
        times = film.find(f".//{SVG}path[@class='obstacle']/{SVG}animate").get("keyTimes").split(";")
        self.assertEqual([round(float(time) * (len(moves) - 1)) for time in times], [0, 2, 60])

    def test_a_small_fight_on_a_wide_plain_is_shown_close_up(self):
        self.outcome(scene(zone="plain"), "--svg", self.folder / "film.svg")
        self.assertGreater(float(ET.parse(self.folder / "film.svg").find(f".//{SVG}circle").get("r")), 10)

    def test_a_long_animation_is_thinned(self):
        self.outcome(scene(ticks=30001), "--svg", self.folder / "film.svg")
        self.assertLess((self.folder / "film.svg").stat().st_size, 50000)


class Checkpoints(SceneTest):
    def setUp(self):
        super().setUp()
        self.played = self.outcome(BATTLE, "--hashes-every", 25)
        self.checkpoints = {key: self.played[key] for key in ("rules", "hashes")}

    def test_each_hash_is_that_of_a_scene_that_ends_there(self):
        self.assertEqual([each["tick"] for each in self.played["hashes"]], [0, 25, 50, 75, 100, 120])
        self.assertEqual(self.played["hashes"][2]["hash"], self.outcome({**BATTLE, "ticks": 50})["hash"])
        self.assertTrue(self.outcome({**BATTLE, "checkpoints": self.checkpoints})["agrees"])

    def test_the_first_that_differs_is_named(self):
        cheat = {"tick": 60, "do": "move", "unit": 0, "goal": [9, 6]}
        forged = {**BATTLE, "orders": [*BATTLE["orders"], cheat], "checkpoints": self.checkpoints}
        outcome = self.outcome(forged, status=1)
        self.assertEqual([outcome[key] for key in ("agrees", "agreed_at", "differs_at", "ticks")], [False, 50, 75, 75])

    def test_other_rules_are_an_error(self):
        self.checkpoints["rules"] += 1
        error = self.outcome({**BATTLE, "checkpoints": self.checkpoints}, "--json", status=2)["error"]
        self.assertEqual(error["code"], "conflict")
        self.assertIn(f"under rules {self.checkpoints['rules']}", error["message"])


class BadInput(SceneTest):
    def test_each_mistake_is_named_with_its_place(self):
        def order(verb, tick=5, **keys):
            return {"tick": tick, "do": verb, **keys}

        def checked(*hashes):
            return scene(checkpoints={"rules": 1, "hashes": [{"tick": tick, "hash": text} for tick, text in hashes]})

        rock = order("block", name="rock", at=[5, 5], radius=1)
        client = self.client(self.serve().url)
        for played, code, *words in [
            (scene(units=[WALKER, {"at": [3, 8]}]), "off_map", "units[1]"),
            (scene(units=[WALKER, {"at": [1.5, 1]}]), "conflict", "units[1]", "(1, 1)"),
            (scene(units=[{"at": [1e12, 1]}]), None, "units[0]"),
            (scene(units=[{**WALKER, "goal": [1e300, 1]}]), None, "units[0]"),
            (scene(units=[WALKER, {"at": [5, 5], "radius": 1e9}]), None, "units[1]", "radius"),
            (scene(units=[{**WALKER, "speed": 1e9}]), None, "units[0]", "speed"),
            (scene(units=[{**WALKER, "team": 64}]), "bad_request", "units[0].team", "0 to 63"),
            (scene(units=[{**WALKER, "ignores_units": [4]}]), "unknown_name", "units[0]", "no unit 4"),
            (scene(units=[{**WALKER, "ignores_units": [0] * 5}]), "bad_request", "4 units at most"),
            (scene(units=[{**WALKER, "ignores_units": [5]}] * 6), "too_large", "units[4]", "unit 5 would pass"),
            (scene(units=[{**WALKER, "gaol": [1, 1]}]), "bad_request", "units[0]", '"goal"'),
            (scene(rock, order("stop", unit=1)), "unknown_name", "orders[1]", "no unit 1"),
            (scene(order("stop", 9, unit=0), order("remove", unit=0)), "unknown_name", 'removed by "orders[1]"'),
            (scene(order("stop", unit=1), order("spawn", at=[5, 5])), "unknown_name", "orders[0]", "not been spawned"),
            (scene(rock, order("spawn", at=[5, 5])), "off_map", "orders[1]", "tick 5"),
            (scene(order("move", unit=0)), "bad_request", "orders[0]", '"goal"'),
            (scene(order("dance")), "bad_request", "orders[0].do"),
            (scene(rock, rock), "conflict", "orders[1]", "already stands"),
            (scene(rock, order("unblock", name="rokc")), "unknown_name", "orders[1]", 'did you mean "rock"'),
            (scene({**rock, "zone": "south"}), "bad_request", "orders[0]", "south"),
            (scene(order("block", name="a", polygon=[[0, 0], [1, 0], [0, 1]])), "bad_request", "circles and boxes"),
            (checked((5, "xyz")), "bad_request", "checkpoints.hashes[0].hash"),
            (checked((61, "1f")), "bad_request", "checkpoints.hashes[0]", "ends at 60"),
            (checked((5, "1f"), (5, "1f")), "bad_request", "checkpoints.hashes[1]"),
            (checked(), "bad_request", "nothing would be compared"),
            (scene(zone="yrad"), "unknown_name", '"yard"'),
            (scene(zone="stars"), "bad_request", "grid"),
            (scene(tick_hz=0), "bad_request", "tick_hz"),
            (scene(ticks=10**6 + 1), "too_large", "ticks"),
            (scene(ticks=10**6, units=[WALKER] * 51), "too_large", "51 units"),
            (scene(ticks=10**6, units=[WALKER] * 3, frames_every=1), "too_large", "frames"),
            (scene(units=[{"at": [1, 1]}] * 100001), "too_large", "100000 units"),
            (scene(ticks=10**6, units=[{"at": [x, y]} for x in range(8) for y in range(6)], deadline_ms=5), "deadline"),
        ]:
            with self.subTest(words):
                error = client.call("simulate", **played)["error"]
                self.assertIn(error["code"], [code] if code else ["bad_request", "too_large", "off_map"], error)
                for word in words:
                    self.assertIn(word, error["message"])

    def test_a_file_that_is_no_scene(self):
        for text, complaint in (("[]", "one JSON object"), ('{"zone": ', "line 1"), ("{}", '"zone"')):
            done = self.simulate(text)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(complaint, done.stderr)

    def test_a_failure_leaves_old_files_alone(self):
        old = self.folder / "old.csv"
        old.write_text("old")
        in_a_wall = scene({"tick": 5, "do": "spawn", "at": [3, 8]})
        done = self.simulate(in_a_wall, "--trace", old, "--svg", self.folder / "a.svg")
        self.assertEqual((done.returncode, old.read_text()), (2, "old"))
        self.assertEqual(sorted(file.name for file in self.folder.iterdir()), ["old.csv", "scene.json"])

    def test_no_input_is_overwritten(self):
        for flag, file in itertools.product(("--trace", "--svg"), (self.world, self.folder / "scene.json")):
            self.assertIn("would overwrite", self.simulate(BATTLE, flag, file).stderr)
