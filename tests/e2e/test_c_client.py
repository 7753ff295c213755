"""The C client on tcp, through its example and the commands: a real server, and stand-ins that misbehave."""
import contextlib
import json
import select
import socket
import struct
import subprocess
import tempfile
import unittest

from harness import PATIENCE, PROGRAM, ROOT, Server, free_url, run
from test_commands import StandIn

EXAMPLE = PROGRAM.with_name("example-route")
GREETING = b"\0SP\0\0\x31\0\0"
WALK = {"type": "walk", "zone": "z", "cost": 1, "length": 1, "points": [[0, 0], [1, 0]]}
ROUTE = {"ok": True, "cost": 1, "time": 1, "price": 0, "revision": 0, "legs": [WALK]}
BUSY = {"ok": False, "error": {"code": "busy", "message": "full"}}


def example(*urls):
    return subprocess.run([EXAMPLE, *urls], capture_output=True, text=True, timeout=PATIENCE, check=False)


def info_after(sent):
    """What `wayfare info` says of a server that sends these bytes on each connection."""
    with socket.create_server(("127.0.0.1", 0)) as listener, contextlib.ExitStack() as links:
        command = [PROGRAM, "info", f"tcp://127.0.0.1:{listener.getsockname()[1]}"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            while select.select([listener, process.stderr], [], [], PATIENCE)[0] == [listener]:
                links.enter_context(listener.accept()[0]).sendall(sent)
            return process.communicate(timeout=PATIENCE)[1]


class CClient(unittest.TestCase):
    def test_the_example_and_the_commands_pass_over_a_server_that_is_down(self):
        with tempfile.TemporaryDirectory() as folder:
            run("build", ROOT / "data/demo", "-o", f"{folder}/demo.world")
            with Server(f"{folder}/demo.world") as server:
                self.assertIn("take teleporter to isle", example(free_url(), server.url).stdout)
                self.assertEqual(run("info", f"{free_url()},{server.url}").returncode, 0)
        self.assertEqual(run("info", f"{free_url()},{free_url()}").stderr.count("nothing is listening"), 2)

    def test_a_busy_server_is_left_for_another(self):
        with StandIn(lambda _: BUSY) as busy, StandIn(lambda _: ROUTE) as free:
            with subprocess.Popen([PROGRAM, "call", f"{busy.url},{free.url}"], stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE, text=True, bufsize=1) as process:
                while not (busy.requests and free.requests):
                    process.stdin.write("{}\n")
                    process.stdout.readline()
                asked = len(busy.requests)
                while len(busy.requests) == asked:
                    process.stdin.write("{}\n")
                    self.assertTrue(json.loads(process.stdout.readline())["ok"])

    def test_replies_are_checked(self):
        for reply, words in [
                ({**ROUTE, "later": [1]}, "walk 1.0 in z"),
                (BUSY, "busy: full"),
                ({"ok": False, "error": {"code": "later", "message": "so"}}, "later: so"),
                ({"ok": False, "error": {"code": "ok", "message": "so"}}, "ok: so"),
                (b"\xdd\xff\xff\xff\xff", "bad_reply: the reply cannot be read"),
                ({**ROUTE, "cost": float("nan")}, 'bad_reply: the reply\'s "cost"'),
                ({**ROUTE, "legs": [None] * 9999}, '"legs" must be made of whole items'),
                ({**ROUTE, "legs": [{**WALK, "points": []}]}, '"points" must be at least one'),
                ({**ROUTE, "legs": [{**WALK, "times": [0]}]}, '"times" must be as many'),
                ({**ROUTE, "legs": [{**WALK, "zone": "a\0b"}]}, '"zone" must be text')]:
            with StandIn(lambda _, reply=reply: reply) as server:
                done = example(server.url)
            self.assertIn(words, done.stdout + done.stderr)
            self.assertEqual(done.returncode, 0 if words.startswith("walk") else 1)

    def test_greetings_and_lengths_are_checked(self):
        self.assertIn("not a Wayfare server", info_after(b"HTTP/1.1 400\r\n"))
        self.assertIn("too large", info_after(GREETING + struct.pack(">Q", 1 << 40)))
        self.assertIn("Protocol error", info_after(GREETING + struct.pack(">Q", 3)))
