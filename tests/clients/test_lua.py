"""The Lua client, against real servers and faulty ones."""
import os
import random
import re
import resource
import struct
import subprocess

import msgpack

from failover_cases import SHORT, ClientTest, FailoverCases
from harness import PATIENCE, ROOT

FOLDER, TESTS = ROOT / "clients/lua", ROOT / "tests/clients/lua"
ENVIRONMENT = {**os.environ, "LUA_PATH_5_4": f"{FOLDER}/?.lua;{FOLDER}/examples/?.lua;;"}


def random_value(dice, depth=0):
    size = dice.choice((1, 2, 15, 16, 31, 32) if depth < 2 else (1, 2))
    makers = [lambda: dice.choice((-1, 1)) * (2 ** dice.randrange(63) - dice.randrange(2)), dice.random,
              lambda: dice.random() < 0.5, lambda: "é\0x"[dice.randrange(3)] * dice.choice((0, size, 255, 256)),
              lambda: [random_value(dice, depth + 1) for _ in range(size)],
              lambda: {f"k{index}": random_value(dice, depth + 1) for index in range(size)}]
    return dice.choice(makers if depth < 3 else makers[:4])()


class Lua(FailoverCases, ClientTest):
    def lua(self, *arguments, stdin=b""):
        done = subprocess.run(["lua5.4", *arguments], input=stdin, env=ENVIRONMENT, capture_output=True,
                              timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, 0, done.stderr.decode(errors="replace"))
        return done.stdout

    def caller(self, urls):
        process = subprocess.Popen(["lua5.4", TESTS / "caller.lua", *urls], env=ENVIRONMENT, stdin=subprocess.PIPE,
                                   stdout=subprocess.PIPE)
        self.addCleanup(process.communicate, timeout=PATIENCE)

        def call(request, timeout=PATIENCE):
            body = msgpack.packb([request, timeout])
            process.stdin.write(struct.pack(">I", len(body)) + body)
            process.stdin.flush()
            return msgpack.unpackb(process.stdout.read(*struct.unpack(">I", process.stdout.read(4))))
        return call

    def test_the_cases_written_in_lua(self):
        server = self.serve_admin()
        for case in ("questions", "errors", "coroutines", "abandoned", "truncated", "edits"):
            with self.subTest(case):
                self.lua(TESTS / "cases.lua", case, server.url, server.admin_url)

    def test_a_process_with_more_descriptors_than_select_takes(self):
        server = self.serve()
        self.freeze(server)  # so that the call has to wait
        crowded = ("local socket, held = require 'socket', {}; "
                   "repeat held[#held + 1] = assert(socket.tcp4()) until held[#held]:getfd() >= socket._SETSIZE; "
                   f"local client = require('wayfare').client('{server.url}', {{ timeout = {SHORT} }}); "
                   "io.write(select(2, client:info()).code)")
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
        self.assertEqual(self.lua("-e", crowded), b"timeout")

    def test_the_codec_agrees_with_pythons(self):
        dice = random.Random(1)
        values = [*(random_value(dice) for _ in range(150)), "x" * 65536, [0] * 65536, -2 ** 63, 2 ** 63 - 1, 3.0]
        again = "local m = require 'wayfare.msgpack'; io.write(m.encode(m.decode(io.read 'a')))"
        back = msgpack.unpackb(self.lua("-e", again, stdin=msgpack.packb([*values, 2 ** 64 - 1, None, {"a": None}])))
        self.assertTrue(back == [*values, 2.0 ** 64, False, []])
        self.assertEqual(list(map(type, back[:len(values)])), list(map(type, values)))

    def test_the_rockspec_lists_every_module_at_the_projects_version(self):
        version = re.search(r'WF_VERSION "(.*)"', (ROOT / "include/wayfare.h").read_text())[1]
        listing = self.lua("-e", f"dofile [[{FOLDER}/wayfare-{version}-1.rockspec]]; print(require('wayfare').version)"
                                 "for name, file in pairs(build.modules) do require(name); print(file) end")
        files = [str(path.relative_to(FOLDER)) for path in (FOLDER / "wayfare.lua", *FOLDER.glob("wayfare/*.lua"))]
        self.assertCountEqual(listing.decode().split(), [version, *files])

    def test_the_examples(self):
        self.assert_examples_work(lambda name, url: self.lua(FOLDER / f"examples/{name}.lua", url).decode())
