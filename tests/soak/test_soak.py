"""A short soak passes, and each of its checks can fail."""
import contextlib
import copy
import io
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from random import Random

import levels
from harness import Client
from oracle import Oracle, build_worlds
from questions import Pool
from soak import WAYS, Soak, start_server
from states import CYCLE

LEAKER = """
import sys, threading
kept = []
for line in sys.stdin:
    kept.append(eval(line))
    print(flush=True)
"""


class ShortSoak(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="wayfare-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.worlds, cls.pool = build_worlds(cls.folder), Pool(Random(1), 1)
        cls.oracle = Oracle(cls.worlds, cls.folder, cls.pool.questions)

    def start(self, world="demo", seconds=300):
        server = start_server(self.worlds[world], Path(tempfile.mkdtemp(dir=self.folder)))
        self.addCleanup(server.stop)
        return Soak(server, self.worlds, self.pool, self.oracle, seconds)

    def play(self, soak, requests, rounds=1):
        with contextlib.redirect_stdout(io.StringIO()):
            soak.play(requests, rounds, Random(1))
        return "\n".join(soak.faults)

    def test_it_passes(self):
        soak = self.start()
        self.assertEqual(self.play(soak, 3000, 3), "")
        self.assertGreater(self.oracle.telling(), len(self.pool.questions) / 3)
        self.assertEqual([name for name in (*WAYS[:2], "edits", "lifetimes", "reloads", "dying clients", "scrapes")
                          if not soak.counts[name]], [])
        self.assertEqual(soak.samples[-1].descriptors, soak.samples[0].descriptors)

    def test_a_server_on_the_wrong_world_fails(self):
        self.assertIn("a wrong answer", self.play(self.start("patched"), 3000))

    def test_a_socket_that_stays_open_fails(self):
        soak = self.start(seconds=0.1)
        with Client(soak.urls[0]):
            soak.take_sample()
        self.assertEqual(soak.faults, ["waited in vain for its sockets to be closed"])

    def test_spoilt_replies_fail(self):
        soak, state = self.start(), CYCLE[1]
        question, right = next((question, answer) for question, answer in
                               zip(self.pool.questions, self.oracle.answers[state])
                               if question.kind == "route" and question.request["path"] == "turns"
                               and any(leg.get("zone") == "town" for leg in answer.get("legs", [])[:-1]))
        walk = next(number for number, leg in enumerate(right["legs"]) if leg.get("zone") == "town")
        spoilers = {"nothing": lambda reply: None,
                    "cost": lambda reply: reply.update(cost=reply["cost"] + 0.01),
                    "a leg": lambda reply: reply["legs"].pop(walk),
                    "a walk's end": lambda reply: reply["legs"][walk]["points"].append([1, 1]),
                    "through a block": lambda reply: reply["legs"][walk]["points"].insert(1, [40, 40]),
                    "stale": lambda reply: reply.update(revision=0),
                    "an unasked deadline": lambda reply: reply.update(ok=False, error={"code": "deadline"})}
        for name, spoil in spoilers.items():
            with self.subTest(name):
                reply = {**copy.deepcopy(right), "revision": 1}
                spoil(reply)
                self.assertEqual(soak.verdict_on(question, reply, 1, 1), "same" if name == "nothing" else "wrong")

    def test_many_refusals_fail(self):
        soak = self.start()
        soak.check(self.pool.questions[0], {"ok": False, "error": {"code": "busy"}}, 0, 0, "singly")
        self.assertIn("got busy or deadline", self.play(soak, 0, rounds=0))


class Levels(unittest.TestCase):
    def rising(self, leak):
        """What is found to rise in a process that evaluates `leak` in each round, and keeps the result."""
        with subprocess.Popen([sys.executable, "-c", LEAKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True) as leaker:
            samples = []
            for _ in range(25):
                print(leak, file=leaker.stdin, flush=True)
                leaker.stdout.readline()
                samples.append(levels.sample(leaker.pid))
        return [name for name, _, late, limit in levels.compare(samples) if late > limit]

    def test_each_kind_of_leak_is_told(self):
        self.assertEqual(self.rising("None"), [])
        self.assertEqual(self.rising("b'x' * 500_000"), ["memory_kib"])
        self.assertEqual(self.rising("open(sys.executable, 'rb')"), ["descriptors"])
        self.assertIn("threads", self.rising("threading.Thread(target=threading.Event().wait, daemon=True).start()"))


if __name__ == "__main__":
    unittest.main()
