"""What the Python and Lua clients must all do when servers die, freeze or talk nonsense."""
import concurrent.futures
import contextlib
import os
import queue
import shutil
import signal
import socket
import struct
import threading

import msgpack

from harness import PATIENCE, ROOT, TRAVEL_SOURCE, Server, WorldTest, free_url, run

GREETING = b"\0SP\0\0\x31\0\0"
BUSY = {"ok": False, "error": {"code": "busy", "message": "full"}}
SHORT = 0.15  # a timeout that is meant to run out
NAMES = ("桟橋", "مَرسى", "Ünter 🧭 \"x\"")
SOURCE = {**TRAVEL_SOURCE, "terrains.csv": "name,id,weight\nmud,1,2\n",
          "places.csv": TRAVEL_SOURCE["places.csv"] + '桟橋,town,3,0,\nمَرسى,town,5,0,\n"Ünter 🧭 ""x""",town,7,0,\n'}


def frame(number, reply):
    body = reply if isinstance(reply, bytes) else msgpack.packb(reply)
    return struct.pack(">QI", len(body) + 4, number) + body


class Mock:
    """A server that sends whatever bytes `answer(id, request)` gives or yields, and hangs up for None."""

    def __init__(self, answer, greeting=GREETING):
        self.answer, self.greeting, self.requests, self.links = answer, greeting, [], []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                self.links.append(self.listener.accept()[0])
                threading.Thread(target=self.converse, args=self.links[-1:], daemon=True).start()

    def converse(self, link):
        with contextlib.suppress(OSError, struct.error), link, link.makefile("rb") as incoming:
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            link.sendall(self.greeting)
            incoming.read(8)
            while True:
                size, number = struct.unpack(">QI", incoming.read(12))
                request = msgpack.unpackb(incoming.read(size - 4))
                self.requests.append(request)
                sent = self.answer(number, request)
                for piece in [sent] if sent is None or isinstance(sent, bytes) else sent:
                    if piece is None:
                        return
                    link.sendall(piece)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


class ClientTest(WorldTest):
    source = SOURCE

    def mock(self, answer, **options):
        mock = Mock(answer, **options)
        self.addCleanup(mock.close)
        return mock

    def constant(self, reply):
        return self.mock(lambda number, _: frame(number, reply))

    def hang_up_then(self, reply):
        mock = self.mock(lambda number, _: frame(number, reply) if len(mock.requests) > 1 else None)
        return mock

    def serve_admin(self):
        server = Server(shutil.copy(self.world, self.folder), "--admin", "tcp://127.0.0.1:0")
        self.addCleanup(server.stop)
        return server

    def freeze(self, server):
        server.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, server.process.pid, os.WSTOPPED)
        self.addCleanup(server.process.send_signal, signal.SIGCONT)

    def kill(self, server):
        server.process.kill()
        server.process.wait()

    def assert_examples_work(self, output_of):
        self.assertEqual(run("build", ROOT / "data/demo", "-o", self.folder / "demo.db").returncode, 0)
        with Server(self.folder / "demo.db") as server:
            self.assertRegex(output_of("route", server.url), r"(?s)^inn to lighthouse: .*take ferry to isle")
            self.assertRegex(output_of("many_routes", server.url), r"reliquary: .*iron_key")


class FailoverCases:
    """Needs `caller(urls)`: a function of (request, timeout) that gives the reply, or {code, message, edit_id}."""

    def test_a_dead_server_is_passed_over(self):
        first, second = self.serve(), self.serve(listen=[f"ipc://{self.folder}/socket"])
        call = self.caller([free_url(), first.url, second.url])
        self.assertEqual(call({"op": "info"})["zones"], 8)
        self.kill(first)
        self.assertEqual(call({"op": "info"})["zones"], 8)

    def test_a_frozen_server_is_left_and_not_asked_again(self):
        frozen, spare = self.serve(), self.constant({"ok": True, "spare": True})
        connected, new = self.caller([frozen.url, spare.url]), self.caller([frozen.url, spare.url])
        self.assertIn("zones", connected({"op": "info"}))
        self.freeze(frozen)
        self.assertIn("spare", connected({"op": "info"}, 1.5))
        self.assertIn("spare", new({"op": "info"}, 1.5))
        frozen.process.send_signal(signal.SIGCONT)
        self.assertIn("spare", connected({"op": "info"}))

    def test_a_late_reply_is_not_taken_for_the_next(self):
        server = self.serve()
        call = self.caller([server.url])
        call({"op": "info"})
        self.freeze(server)
        self.assertEqual(call({"op": "route", "from": "well", "to": "market"}, SHORT)["code"], "timeout")
        server.process.send_signal(signal.SIGCONT)
        self.assertEqual(call({"op": "route", "from": "well", "to": NAMES[0]})["cost"], 3)

    def test_a_reply_to_another_id_is_passed_over_and_ours_may_come_byte_by_byte(self):
        def answer(number, _):
            sent = frame(number + 9, {"ok": True, "n": 1}) + frame(number, {"ok": True, "n": "x" * 300})
            return [bytes([byte]) for byte in sent]
        self.assertEqual(self.caller([self.mock(answer).url])({"op": "info"})["n"], "x" * 300)

    def test_large_messages_arrive_whole(self):
        echo = self.mock(lambda number, request: frame(number, {"ok": True, **request}))
        text = os.urandom(3 << 20).hex()
        self.assertTrue(self.caller([echo.url])({"op": "echo", "text": text})["text"] == text)

    def test_a_call_waits_for_a_restart(self):
        url = f"ipc://{self.folder}/socket"
        server, call = self.serve(listen=[url]), self.caller([url])
        call({"op": "info"})
        self.kill(server)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            waiting = pool.submit(call, {"op": "info"})
            self.serve(listen=[url])
            self.assertEqual(waiting.result()["zones"], 8)

    def test_no_server_is_not_a_timeout(self):
        urls = [free_url(), f"ipc://{self.folder}/none"]
        error = self.caller(urls)({"op": "edit", "id": "mine", "changes": []}, 0.5)
        self.assertEqual((error["code"], error["edit_id"]), ("no_connection", "mine"))
        for url in urls:
            self.assertIn(url, error["message"])

    def test_an_edit_in_doubt_gives_its_id(self):
        server = self.constant({"ok": False, "error": {"code": "in_doubt", "message": "it may have been stored"}})
        error = self.caller([server.url])({"op": "edit", "changes": []})
        self.assertEqual(error["code"], "in_doubt")
        self.assertRegex(error["edit_id"], r"\w{16}")

    def test_a_refusal_does_not_clear_an_edit_that_went_unanswered(self):
        edit = {"op": "edit", "changes": []}
        for code in ("busy", "io_error", "deadline"):
            refusal = {"ok": False, "error": {"code": code, "message": "not now"}}
            for request, expected in ((edit, "in_doubt"), ({"op": "batch", "requests": [edit]}, "in_doubt"),
                                      ({"op": "info"}, code)):
                server = self.hang_up_then(refusal)
                error = self.caller([server.url])(request)
                self.assertEqual((error["code"], error.get("edit_id")), (expected, server.requests[0].get("id")))
                self.assertIn("not now", error["message"])
            self.assertEqual(self.caller([free_url(), server.url])(edit)["code"], code)

    def test_garbage_is_an_error_or_a_reason_to_move_on(self):
        good = self.constant({"ok": True})
        bodies = (b"", b"\xc1", b"\x01", b"\x80", b"\x81\xa2ok\x01", b"\x81\xa2ok\xc3\0", b"\x81\xa2ok", b"\x91" * 5000,
                  b"\xdd\xff\xff\xff\xff", b"\xdb\xff\xff\xff\xffx", b"\x81\x90\x01")
        mocks = [*map(self.constant, bodies), self.mock(None, greeting=b"HTTP/1.1 400 Bad Request\r\n")]
        for size in (0, (128 << 20) + 5, 2 ** 64 - 1):
            mocks.append(self.mock(lambda number, _, size=size: struct.pack(">QI", size, number)))
        for index, mock in enumerate(mocks):
            with self.subTest(index):
                self.assertEqual(self.caller([mock.url])({"op": "info"})["code"], "bad_reply")
                self.assertEqual(self.caller([mock.url, good.url])({"op": "info"}), {"ok": True})

    def test_errors_may_be_new_or_misshapen(self):
        for error, code in (({"code": "moon_phase", "message": "wait", "new": 1}, "moon_phase"), (7, "bad_reply")):
            self.assertEqual(self.caller([self.constant({"ok": False, "error": error}).url])({"op": "x"})["code"], code)

    def test_busy_tries_the_others_once(self):
        busy, good = self.constant(BUSY), self.constant({"ok": True})
        self.assertEqual(self.caller([busy.url, good.url])({"op": "reload"}), {"ok": True})
        self.assertEqual(self.caller([busy.url, free_url()])({"op": "info"})["code"], "busy")
        self.assertEqual(len(busy.requests), 2)

    def test_an_edit_whose_reply_is_lost_is_made_once(self):
        admin = self.client(self.serve_admin().admin_url)

        def lose_every_other(number, request):
            whole = frame(number, admin.ask(request))
            return [whole[:-1], None] if len(relay.requests) % 2 else whole
        relay = self.mock(lose_every_other)
        call, edit = self.caller([relay.url]), {"op": "edit", "changes": [{"do": "close_link", "name": "ferry"}]}
        self.assertEqual([call(edit)["revision"], call(edit)["revision"]], [1, 2])
        replies = call({"op": "batch", "requests": [edit, edit]})["replies"]
        self.assertEqual([reply["revision"] for reply in replies], [3, 4])
        self.assertEqual((len(relay.requests), admin.call("info")["revision"]), (6, 4))

    def test_reload_and_backup_are_sent_once(self):
        for request in ({"op": "reload"}, {"op": "backup"}, {"op": "batch", "requests": [{"op": "reload"}]}):
            rude, spare = self.mock(lambda *_: None), self.constant({"ok": True})
            self.assertEqual(self.caller([rude.url, spare.url])(request)["code"], "no_connection")
            self.assertEqual((rude.requests, spare.requests), ([request], []))

    def test_a_reload_may_outlast_its_share_of_the_timeout(self):
        def slowly(number, _):
            threading.Event().wait(0.8)
            return frame(number, {"ok": True})
        urls = [self.mock(slowly).url, *(f"ipc://{self.folder}/{index}" for index in range(PATIENCE * 2))]
        self.assertEqual(self.caller(urls)({"op": "reload"}), {"ok": True})

    def test_a_reload_is_not_lost_to_a_connection_that_died_while_idle(self):
        hung_up = queue.Queue()

        def answer_and_hang_up(number, _):
            link = mock.links[-1]
            yield frame(number, {"ok": True})
            hung_up.put(link.shutdown(socket.SHUT_RDWR))
        mock = self.mock(answer_and_hang_up)
        call = self.caller([mock.url])
        call({"op": "info"})
        hung_up.get(timeout=PATIENCE)
        self.assertEqual(call({"op": "reload"}), {"ok": True})

    def test_a_request_that_is_too_large_is_not_sent(self):
        self.assertEqual(self.caller([free_url()])({"op": "x", "text": "x" * (16 << 20)})["code"], "too_large")
