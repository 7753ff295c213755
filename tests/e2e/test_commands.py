"""The commands that ask questions, the help, and mistakes on the command line."""
import json
import os
import re
import select
import socket
import struct
import subprocess
import threading
import unittest

import msgpack

from harness import PATIENCE, PROGRAM, ROOT, Server, WorldTest, free_url, grid, run

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class StandIn:
    """A server for one client. `answer(request)` gives the reply: bytes as they are, or None for silence."""

    def __init__(self, answer):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(PATIENCE)
        self.url = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.requests = []
        self.thread = threading.Thread(target=self._serve, args=(answer,))
        self.thread.start()

    def _serve(self, answer):
        with self.listener, self.listener.accept()[0] as link, link.makefile("rb") as stream:
            link.sendall(b"\0SP\0\0\x31\0\0")
            stream.read(8)
            while head := stream.read(12):
                size, tag = struct.unpack(">QI", head)
                self.requests.append(msgpack.unpackb(stream.read(size - 4)))
                reply = answer(self.requests[-1])
                if reply is not None:
                    body = reply if isinstance(reply, bytes) else msgpack.packb(reply)
                    link.sendall(struct.pack(">QI", len(body) + 4, tag) + body)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.thread.join()


class Questions(WorldTest):
    def ask(self, command, *arguments, status=0):
        done = run(command, self.world, *arguments, "--json")
        self.assertEqual((done.returncode, done.stderr, done.stdout.count("\n")), (status, "", 1))
        return json.loads(done.stdout)

    def test_info(self):
        reply = self.ask("info")
        self.assertEqual((reply["zones"], reply["links"]), (4, 3))
        text = run("info", self.world).stdout
        self.assertRegex(text, r"(?m)^zones +4$")
        self.assertIn(reply["world"], text)

    def test_itinerary(self):
        self.assertEqual(run("route", self.world, "well", "lighthouse").stdout, """\
From well to lighthouse
13.0 s, 2 links, 12 on foot

town
        4.0 s  walk 4 from 0,0 to 0,4
        1.0 s  1. door to cave:0,0  [stairs]

cave
        4.0 s  walk 4 from 0,0 to 4,0
        2.0 s  2. door to isle:0,2  [tunnel]

isle
        2.0 s  walk 4 from 0,2 to 4,2
""")

    def test_chain_shows_where_each_link_starts_with_its_price_and_data(self):
        self.assertEqual(run("chain", self.world, "town", "isle").stdout, """\
From town to isle
30.0 s, 1 link, price 200

town
       30.0 s  1. boat from 7,0 to isle:0,0, price 200  [ferry]
                  pier 3
""")

    def test_chain_by_each_measure(self):
        for by, links in [("hops", ["ferry"]), ("cost", ["stairs", "tunnel"]), ("price", ["stairs", "tunnel"])]:
            self.assertEqual([leg["name"] for leg in self.ask("chain", "town:1,1", "isle", "--by", by)["legs"]], links)

    def test_path(self):
        self.assertEqual(len(self.ask("route", "well", "town:3,0", "--path", "cells")["legs"][0]["points"]), 4)
        self.assertEqual(len(self.ask("route", "well", "town:5,1", "--path=ends")["legs"][0]["points"]), 2)
        self.assertIn(" 0,0 1,0 2,0 3,0\n", run("route", self.world, "well", "town:3,0", "--path", "cells").stdout)

    def test_snap(self):
        self.assertEqual(self.ask("route", "town:-5,0", "well", status=2)["error"]["code"], "off_map")
        self.assertEqual(self.ask("route", "town:-5,0", "well", "--snap", "5.5")["legs"], [])

    def test_no_route_is_status_1(self):
        for question in [("route", "well", "town:7,4"), ("chain", "town", "vault")]:
            self.assertEqual(self.ask(*question, status=1)["error"]["code"], "no_route")
            done = run(question[0], self.world, *question[1:])
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertTrue(done.stderr.startswith("wayfare: "))

    def test_mistyped_names(self):
        for typed, meant in [("wel", "well"), ("twon:1,1", "town")]:
            done = run("route", self.world, typed, "lighthouse")
            self.assertEqual(done.returncode, 2)
            self.assertIn(f'did you mean "{meant}"?', done.stderr)

    def test_a_slip_in_a_point_is_explained(self):
        for typed in ["town:1", "town:1,", "town:1,x", "town:1,2,3,4", "town:nan,1", "town:1e999,1", "town,1,1"]:
            done = run("route", self.world, typed, "well")
            self.assertEqual(done.returncode, 2)
            self.assertIn("zone:x,y", done.stderr, typed)

    def test_json_covers_every_error(self):
        self.assertEqual(self.ask("route", "--snap", "far", "well", status=2)["error"]["code"], "bad_request")
        self.assertIn("UTF-8", self.ask("route", os.fsdecode(b"\xff"), "well", status=2)["error"]["message"])
        (self.folder / "letter").write_text("Dear reader, " * 100)
        for where, code in [(self.folder / "absent", "io_error"), (self.folder / "letter", "bad_world"),
                            (free_url(), "no_connection")]:
            done = run("info", where, "--json")
            self.assertEqual((done.returncode, json.loads(done.stdout)["error"]["code"]), (2, code))

    def test_a_server_answers_as_the_file_does(self):
        server = self.serve(listen=("tcp://127.0.0.1:0", f"ipc://{self.folder}/socket"))
        for command, *rest in [("info",), ("route", "well", "lighthouse"), ("route", "well", "vault:1,1", "--json"),
                               ("chain", "town", "isle"), ("call",)]:
            results = [run(command, where, *rest, stdin='{"op": "info"}\n[\n') for where in (self.world, *server.urls)]
            self.assertTrue(results[0].stdout)
            self.assertEqual(len({(done.returncode, done.stdout, done.stderr) for done in results}), 1, command)

    def test_a_failed_write_is_an_error(self):
        for arguments in [("route", self.world, "well", "lighthouse"), ("call", self.world), ("--help",)]:
            with open("/dev/full", "wb") as full:
                done = subprocess.run([PROGRAM, *arguments], input=b"{}\n{}\n", stdout=full, stderr=subprocess.PIPE,
                                      timeout=PATIENCE, check=False)
            self.assertEqual(done.returncode, 2)
            self.assertEqual(done.stderr.count(b"cannot write to standard output: No space"), 1)

    def test_options_may_stand_anywhere(self):
        done = run("route", "--json", self.world, "well", "--snap", "1", "lighthouse",
                   env={**os.environ, "POSIXLY_CORRECT": "1"})
        self.assertEqual(json.loads(done.stdout)["cost"], 13)


class Call(WorldTest):
    def test_a_bad_line_gets_an_error_and_the_rest_go_on(self):
        lines = ['{"op": "info"}\r', "", '{"op": ', "[1]", '{"op": "dance"}', "\0", "[" * 10000,
                 '{"op": "route", "from": "well", "to": "lighthouse"}']
        done = run("call", self.world, stdin="\n".join(lines))
        replies = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual((done.returncode, [reply["ok"] for reply in replies]), (0, [True] + [False] * 5 + [True]))
        self.assertIn("line 3", replies[1]["error"]["message"])
        self.assertEqual(replies[-1]["cost"], 13)

    def test_a_line_past_the_limit(self):
        done = run("call", self.world, stdin="x" * ((64 << 20) + 1) + '\n{"op": "info"}\n')
        refusal, info = map(json.loads, done.stdout.splitlines())
        self.assertEqual((refusal["error"]["code"], info["ok"]), ("too_large", True))

    def test_each_reply_comes_before_the_next_request(self):
        with subprocess.Popen([PROGRAM, "call", self.world], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as call:
            for line, ok in [(b'{"op": "info"}\n', True), (b"?\n", False)]:
                call.stdin.write(line)
                call.stdin.flush()
                self.assertTrue(select.select([call.stdout], [], [], PATIENCE)[0])
                self.assertEqual(json.loads(call.stdout.readline())["ok"], ok)
        self.assertEqual(call.returncode, 0)


class OddNames(WorldTest):
    source = {
        "room.map": grid("....", "...."),
        "zones.csv": "name,file\n1@keep:east,room.map\n港,room.map\n",
        "links.csv": "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,data\n"
                     'gate,door,1@keep:east,3,0,港,0,0,"\x1b[2J\x9b31m\nbell\x07"\n',
        "places.csv": "name,zone,x,y\n-cellar,港,1,1\ngate:2,港,3,1\n",
    }

    def test_names_with_colons_and_dashes(self):
        for ends in [("1@keep:east:-0.4,+0", "港:3,1"), ("--", "-cellar", "gate:2")]:
            done = run("route", self.world, "--json", *ends)
            self.assertEqual(json.loads(done.stdout)["legs"][-1]["points"][-1], [3, 1])

    def test_control_characters_never_reach_the_terminal(self):
        for arguments in [("chain", self.world, "1@keep:east", "港"), ("route", self.world, "\x1b[2Jbell", "gate:2"),
                          ("chain", self.world, "1@keep:east", "港", "--json"), ("info", "\x1b[2Jbell"),
                          ("\x1b[2Jbell",), ("info", "--\x1b[2Jbell")]:
            done = run(*arguments)
            self.assertIn("bell", done.stdout + done.stderr)
            self.assertNotRegex(done.stdout + done.stderr, CONTROL)


class OtherServers(unittest.TestCase):
    def test_the_request_holds_what_was_typed(self):
        with StandIn(lambda _: {"ok": True, "legs": [], "cost": 3725, "later": 1}) as server:
            done = run("route", server.url, "a:b:-1,2.5,-3e2", "inn", "--snap", "0.5")
        self.assertEqual(server.requests,
                         [{"op": "route", "from": {"zone": "a:b", "at": [-1, 2.5, -300]}, "to": "inn", "snap": 0.5,
                           "explain": True}])
        self.assertIn("1 h 02 min", done.stdout)

    def test_durations_carry_when_rounded(self):
        for cost, words in [(59.94, "59.9 s"), (59.96, "1 min 00 s"), (119.7, "2 min 00 s"), (3599.7, "1 h 00 min")]:
            with StandIn(lambda _, cost=cost: {"ok": True, "legs": [], "cost": cost}) as server:
                self.assertIn(f"\n{words}, ", run("route", server.url, "a", "b").stdout)

    def test_silence_times_out(self):
        for command in ["info", "call"]:
            with StandIn(lambda _: None) as server:
                done = run(command, server.url, "--timeout", "0.05", stdin="{}\n{}\n")
            self.assertEqual((done.returncode, done.stdout, len(server.requests)), (2, "", 1))
            self.assertIn("reply", done.stderr)

    def test_nonsense_is_an_error(self):
        for reply in [b"\xc1", [], {"ok": False}, {"ok": True}, {"ok": True, "legs": [{"type": "walk"}]},
                      {"ok": False, "error": {"code": "busy", "message": "\x1b[2J"}}]:
            with StandIn(lambda _, reply=reply: reply) as server:
                done = run("route", server.url, "a", "b")
            self.assertEqual((done.returncode, done.stdout), (2, ""), reply)
            self.assertNotRegex(done.stderr, CONTROL)


class Usage(unittest.TestCase):
    def test_mistakes_are_named(self):
        for words, complaint in [
                ("", "Usage: wayfare COMMAND"),
                ("rotue", 'did you mean "route"?'),
                ("--verison", 'did you mean "--version"?'),
                ("route w a b --jsno", 'did you mean "--json"?'),
                ("route w a b --js", 'did you mean "--json"?'),
                ("route w a b -json", 'did you mean "--json"?'),
                ("route w a b -x", 'unknown option "-x"'),
                ("route w a b --json=yes", "--json takes no value"),
                ("route w a b --svg", "--svg needs a value"),
                ("route w a b --svg=", "--svg is empty"),
                ("route w a b --snap 1 --snap 2", "--snap is given twice"),
                ("route w a b --snap -1", "--snap takes a number"),
                ("route w a b --timeout nan", "--timeout takes a number"),
                ("route w a b --path cell", 'did you mean "cells"?'),
                ("route w a", "TO is missing"),
                ("route w a b c", 'unexpected argument "c"'),
                ("build folder", "--output is missing"),
                ("build folder -o", "-o needs a value"),
                ("build folder -o w --threads 1.5", "--threads takes a whole number"),
                ("info gopher://127.0.0.1", "tcp://")]:
            done = run(*words.split())
            self.assertEqual((done.returncode, done.stdout), (2, ""), words)
            self.assertIn(complaint, done.stderr)

    def test_version(self):
        self.assertRegex(run("--version").stdout, r"^wayfare \d+\.\d+\.\d+\n$")


class Help(WorldTest):
    def pages(self):
        overview = run("--help").stdout
        commands = re.findall(r"(?m)^  (\w+) ", overview.split("Commands:")[1].split("Options:")[0])
        self.assertLessEqual({"build", "info", "route", "chain", "call", "serve"}, set(commands))
        return {"": overview, **{command: run(command, "--help").stdout for command in commands}}

    def test_every_example_works(self):
        (self.folder / "data").symlink_to(ROOT / "data")
        (self.folder / "wayfare").symlink_to(PROGRAM)
        environment = {**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}"}
        examples = [line for page in self.pages().values()
                    for line in re.findall(r"(?m)^  (.*)", page.split("Examples:")[1])]
        for example in dict.fromkeys(examples):
            with self.subTest(example):
                if example.startswith("wayfare view"):
                    self.check_view_example(example)
                    continue
                if example.startswith("wayfare serve"):
                    self.check_serve_example(example)
                    continue
                if example.startswith("wayfare load"):
                    self.check_load_example(example)
                    continue
                if example.startswith("wayfare reload"):
                    self.check_reload_example(example)
                    continue
                done = subprocess.run(example, shell=True, cwd=self.folder, env=environment, capture_output=True,
                                      text=True, timeout=PATIENCE, check=False)
                complaints = re.sub(r"(?m)^gorge\.obj: note: baked .*\n", "", done.stderr)
                self.assertEqual((done.returncode, complaints), (0, ""))
                self.assertTrue(done.stdout)
                self.assertNotIn('"error"', done.stdout)

    def check_load_example(self, example):
        with Server(self.folder / "demo.world") as server:
            done = run("load", server.url, *example.split()[3:], "--seconds", "0.02", "--warm-up", "0")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def check_reload_example(self, example):
        with Server(self.folder / "demo.world", "--admin", f"ipc://{self.folder}/admin.sock"):
            self.assertEqual(run(*example.split()[1:], cwd=self.folder).returncode, 0)

    def check_view_example(self, example):
        _, _, world, *flags = re.sub(r"--http \d+", "--http 0", example).split()
        with Server(self.folder / world, *flags, listen=(), command="view") as server:
            self.assertTrue(server.url.startswith("http://127.0.0.1:"))

    def check_serve_example(self, example):
        """On addresses of the test's own, since the example's may be taken."""
        example = re.sub(r"tcp://\S+", "tcp://127.0.0.1:0", re.sub(r"--http \d+", "--http 0", example))
        _, _, world, *flags = re.sub(r"ipc://\S+", f"ipc://{self.folder}/socket", example).split()
        with Server(self.folder / world, *flags, listen=()) as server:
            self.assertEqual(run("route", server.url, "inn", "vault").returncode, 0)

    def test_the_manual_has_every_command_and_option(self):
        manual = (ROOT / "docs/commands.md").read_text()
        for command, page in self.pages().items():
            self.assertIn(f"## {command}", manual)
            for option in re.findall(r"--[a-z-]+", page):
                self.assertTrue(option in manual, option)

    def test_every_way_to_ask(self):
        page = run("route", "--help").stdout
        self.assertTrue(page.startswith("Usage: wayfare route WORLD|URL FROM TO"))
        for words in ["help route", "route -h", "route --nonsense --help"]:
            done = run(*words.split())
            self.assertEqual((done.returncode, done.stdout), (0, page))
