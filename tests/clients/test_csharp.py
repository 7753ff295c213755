"""The C# client, against real servers and a mock. The cases themselves are in csharp/Client*.cs."""
import contextlib
import os
import shutil
import signal
import socket
import struct
import subprocess
import threading
import time

import msgpack
from harness import PATIENCE, TRAVEL_SOURCE, Server, WorldTest, free_url
from mono import CHECK, RUNTIME, TESTS, compile_csharp, run_mono

GREETING = b"\0SP\0\0\x31\0\0"


def frame(request_id, reply):
    body = reply if isinstance(reply, bytes) else msgpack.packb(reply)
    return struct.pack(">QI", len(body) + 4, request_id) + body


def failure(code):
    return {"ok": False, "error": {"code": code, "message": "no"}}


class Mock:
    """Gives each request to the next of `answers`, which makes the bytes to send from its id. None hangs up."""

    def __init__(self, answers, greeting):
        self.answers, self.greeting, self.requests = list(answers), greeting, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.talk, args=(self.listener.accept()[0],), daemon=True).start()

    def talk(self, link):
        with link, link.makefile("rb") as stream, contextlib.suppress(OSError, struct.error):
            link.sendall(self.greeting)
            stream.read(8)
            while True:
                size, request_id = struct.unpack(">QI", stream.read(12))
                self.requests.append(msgpack.unpackb(stream.read(size - 4)))
                answer = self.answers.pop(0)
                if answer is None:
                    return
                link.sendall(answer(request_id))

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


def says(reply):
    return lambda request_id: frame(request_id, reply)


def freeze(server):
    server.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, server.process.pid, os.WSTOPPED)


def kill(server):
    server.process.kill()
    server.process.wait()


class CSharpClient(WorldTest):
    source = TRAVEL_SOURCE

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.program = compile_csharp(cls.world.parent / "cases.exe",
                                     [*RUNTIME, CHECK, TESTS / "ClientTests.cs", TESTS / "ClientFaults.cs"])

    def mock(self, *answers, greeting=GREETING):
        mock = Mock(answers, greeting)
        self.addCleanup(mock.close)
        return mock

    def doomed(self, *flags):
        """A server with a world of its own, which may be left frozen."""
        world = self.folder / "own.db"
        if not world.exists():
            shutil.copy(self.world, world)
        server = Server(world, *flags)
        self.addCleanup(server.stop)
        self.addCleanup(server.process.kill)
        return server

    def direct(self, case, urls, **deeds):
        """Runs a case, and does each deed as it asks for it."""
        with subprocess.Popen(["mono", "--debug", self.program, case, *urls], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
            watchdog = threading.Timer(PATIENCE, process.kill)
            watchdog.start()
            self.addCleanup(watchdog.cancel)
            for line in process.stdout:
                deeds[line.strip()]()
                print("done", file=process.stdin, flush=True)
            self.assertEqual(process.wait(), 0, process.stderr.read())

    def test_typed_questions(self):
        run_mono(self.program, "Routes,Options,Travellers,Errors,Tracks,ManyInFlight", self.serve().url)

    def test_edits_over_ipc(self):
        run_mono(self.program, "Edits", self.doomed("--admin", f"ipc://{self.folder}/admin").admin_url)

    def test_blocking_with_a_stuck_main_thread_and_a_full_pool(self):
        run_mono(self.program, "BlockingNeedsNoOtherThread", self.serve().url)

    def test_calls_in_flight_outlast_a_restart_but_a_reload_is_not_sent_again(self):
        admin = f"ipc://{self.folder}/admin"
        server = self.doomed("--admin", admin)
        self.direct("Restart", [admin], freeze=lambda: freeze(server), kill=lambda: kill(server),
                    start=lambda: self.doomed("--admin", admin))

    def test_a_killed_or_frozen_server_is_left_for_the_next(self):
        spare = self.serve()
        for fault in (kill, freeze):
            with self.subTest(fault.__name__):
                first = self.doomed()
                self.direct("FailOver", [first.url, spare.url], fault=lambda: fault(first))

    def test_timeout_cancellation_and_disposal(self):
        server = self.doomed()
        self.direct("Frozen", [server.url], freeze=lambda: freeze(server),
                    thaw=lambda: server.process.send_signal(signal.SIGCONT))

    def test_nobody_listens(self):
        run_mono(self.program, "Unreachable", free_url())

    def test_every_kind_of_bad_server_is_passed_over(self):
        garbage = [None, says(failure("busy")), says(b"\xc1"), says(b"\x91" * 100000), says(b"\xdd\xff\xff\xff\xff"),
                   says([1]), says({}), says(b"\x80\x80"), lambda i: struct.pack(">QI", 1 << 62, i),
                   lambda i: struct.pack(">QI", 1, i)]
        mocks = [self.mock(answer) for answer in garbage]
        stranger = self.mock(greeting=b"HTTP/1.1 400 Bad Request\r\n\r\n")
        run_mono(self.program, "Answered", free_url(), stranger.url, *(mock.url for mock in mocks), self.serve().url)
        self.assertEqual([len(mock.requests) for mock in mocks], [1] * len(mocks))
        self.assertEqual(stranger.requests, [])

    def test_a_slow_server_is_not_taken_for_a_frozen_one(self):
        def slowly(request_id):
            time.sleep(4.5)  # longer than it takes to leave a frozen one
            return frame(request_id, {"ok": True, "slow": True})
        run_mono(self.program, "SlowServerIsKept", self.mock(slowly).url, self.serve().url)

    def test_new_codes_missing_keys_and_late_replies(self):
        mock = self.mock(says(failure("from_the_future")), says(failure("busy")), says({"ok": True}),
                         lambda i: frame(i - 1, {"ok": True, "whose": "old"}) + frame(i, {"ok": True, "whose": "mine"}))
        run_mono(self.program, "OddReplies", mock.url)

    def test_an_edit_keeps_its_id_when_sent_again(self):
        mock = self.mock(None, says({"ok": True, "replies": []}))
        run_mono(self.program, "EditsOnce", mock.url)
        first, second = mock.requests
        self.assertEqual(first, second)
        self.assertTrue(first["requests"][0]["id"])

    def test_a_failed_edit_gives_its_id_and_is_in_doubt_once_it_went_unanswered(self):
        refusals = [says(failure(code)) for code in ("busy", "io_error", "deadline")]
        mock = self.mock(*(answer for refusal in refusals for answer in (refusal, None, refusal)))
        ids = run_mono(self.program, "EditsInDoubt", mock.url).split()
        self.assertEqual(ids, [request["id"] for number, request in enumerate(mock.requests) if number % 3 < 2])

    def test_the_codec_agrees_with_the_msgpack_package(self):
        edges = [sign * 2 ** bits + step for bits in range(63) for sign in (1, -1) for step in (-1, 0, 1)]
        sizes = (0, 15, 16, 31, 32, 255, 256, 65536)
        values = [None, True, False, 0.1, -1e300, 2 ** 64 - 1, -2 ** 63, "é回😀\0", *edges, *("x" * n for n in sizes),
                  *([0] * n for n in sizes), *({str(key): key for key in range(n)} for n in sizes)]
        mock = self.mock(says({"ok": True, "values": values}), says({"ok": True}))
        run_mono(self.program, "Echo,DamagedMsgpack", mock.url)
        self.assertTrue(mock.requests[1]["values"] == values)
