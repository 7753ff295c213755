"""The follower leaves one track in the demo world: in C with a planner, in C over the network, and in C#."""
import random
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PATIENCE, PROGRAM, ROOT, Client, Server, run
from mono import CHECK, RUNTIME, TESTS, compile_csharp, run_mono

PLAYER = Path(PROGRAM).parent / "follower-player"
PLACES = "inn temple mill stones lighthouse grotto vault bridge lookout moor-edge cliff-foot beacon".split()
LINKS = "ferry west-gate east-gate toll-bridge crypt-door moor-gate".split()


def trip(dice):
    """Orders of four words each, which leave the world as they found it."""
    link = dice.choice(LINKS)
    yield f"start {dice.choice(PLACES)} {dice.randint(0, 1)} 0"
    yield f"as {dice.choice(['pilgrim', 'mage', 'rider', 'ogre'])} {dice.choice([0, 1, 3])} {dice.randint(0, 1)}"
    yield f"go {dice.choice(PLACES)} 0 0"
    edits = {12: "block rock 1.5 0", 25: f"close {link} 0 0", 50: "unblock rock 0 0", 60: f"open {link} 0 0"}
    for step in range(80):
        yield f"advance - {dice.uniform(0, 3)} 0"
        if step in edits:
            yield "advance - 9 0"  # past any wait, which a server's answers would otherwise end a step later
            yield edits[step]
            yield "advance - 0 0"
        reach = dice.choice([0.05, 0.6, 0.6, 2])
        if dice.random() < 0.2:
            yield f"push - {dice.uniform(-reach, reach)} {dice.uniform(-reach, reach)}"
            yield "advance - 0 0"
        yield f"link - {int(dice.random() < 0.8)} 0"
        if dice.random() < 0.01:
            yield "stop - 0 0"


class Follower(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="wayfare-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.world = cls.folder / "demo.world"
        run("build", ROOT / "data/demo", "-o", cls.world).check_returncode()
        sources = [path for path in RUNTIME if "Native" not in path.parts]
        cls.program = compile_csharp(cls.folder / "player.exe", [*sources, CHECK, *TESTS.glob("Follower[PC]*.cs"),
                                                                 TESTS / "PromptSource.cs"])

    def fresh_world(self):
        return shutil.copy(self.world, tempfile.mkdtemp(dir=self.folder))

    def serve(self):
        server = Server(self.fresh_world(), "--admin", "tcp://127.0.0.1:0")
        self.addCleanup(server.stop)
        return server.admin_url

    def assert_same_track(self, orders, expected, actual):
        self.assertEqual(len(actual), len(orders))
        for number, (order, ours, theirs) in enumerate(zip(orders, expected, actual)):
            where = f"order {number}, {order}:\n{ours}\n{theirs}"
            self.assertEqual(ours.split()[:2], theirs.split()[:2], where)
            for a, b in zip(ours.split()[2:], theirs.split()[2:]):
                self.assertAlmostEqual(float(a), float(b), delta=1e-9, msg=where)

    def test_every_way_leaves_the_same_track(self):
        dice = random.Random(1)
        orders = [order for _ in range(25) for order in trip(dice)]
        orders += ["start vault 1 0", "as pilgrim 0 1", "go reliquary 0 0", "advance - 99 0"]  # behind a locked door
        script = self.folder / "script.txt"
        script.write_text("\n".join(orders), encoding="utf-8")
        local, remote = (subprocess.check_output([PLAYER, source, script], encoding="utf-8", timeout=PATIENCE)
                         .splitlines() for source in (self.fresh_world(), self.serve()))
        self.assertEqual({line.split()[2] for line in local}, set("0123456"))
        self.assert_same_track(orders, local, remote)
        self.assert_same_track(orders, local, run_mono(self.program, self.serve(), script).splitlines())

    def test_csharp_never_waits_for_an_answer(self):
        self.assertEqual(run_mono(self.program, self.serve()), "")

    def test_a_timed_route_adds_up(self):
        with Client(self.serve()) as client:
            asked = {"from": "inn", "to": "beacon", "traveller": {"penalties": {"gate": 7}}}
            plain, timed = client.call("route", **asked), client.call("route", **asked, timed=True)
            poor = client.call("route", **{"from": "inn", "to": "lighthouse"}, traveller="pilgrim", spent=6)
        self.assertFalse(any("time" in leg or "times" in leg for leg in plain["legs"]))
        self.assertEqual(timed["cost"], plain["cost"])
        self.assertAlmostEqual(sum(leg["time"] if leg["type"] == "link" else leg["times"][-1] for leg in timed["legs"]),
                               plain["time"])
        self.assertIn("on a budget of 14", poor["error"]["message"])
