"""The server's life: its addresses, rough clients and signals."""
import contextlib
import os
import select
import signal
import socket
import sqlite3
import stat
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgpack

from harness import PATIENCE, PROGRAM, SMALL_SOURCE, Client, Server, WorldTest, connect, grid, run

ROUTE = {"op": "route", "from": "well", "to": "lighthouse"}
BIG_REPLY = {"op": "floor", "zone": "dots"}  # 1.5 MB
MEBIBYTE = 1 << 20


def status_of(process, key):
    return Path(f"/proc/{process.pid}/status").read_text().split(f"{key}:")[1].split()[0]


def descriptors(process):
    return len(os.listdir(f"/proc/{process.pid}/fd"))


class ServeTest(WorldTest):
    source = {**SMALL_SOURCE, "dots.map": grid(*[".@" * 100, "@." * 100] * 100),
              "zones.csv": SMALL_SOURCE["zones.csv"] + "dots,dots.map,1\n"}

    def setUp(self):
        super().setUp()
        self.path = self.folder / "socket"
        self.ipc = f"ipc://{self.path}"

    def serve_both(self, *flags):
        return self.serve(*flags, listen=("tcp://127.0.0.1:0", self.ipc))

    def need_fit_nng(self, server):
        if "nng 1.10 or later" in "".join(server.log):
            self.skipTest("this nng is too old to survive it")

    def assert_serving(self, url):
        with Client(url) as client:
            self.assertEqual(client.ask(ROUTE)["cost"], 13)

    def assert_soon(self, holds):
        give_up = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), give_up, "it never came to pass")
            time.sleep(0.01)

    def assert_will_not_start(self, words, *flags, world=None):
        done = run("serve", world or self.world, *flags)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(words, done.stderr)
        self.assertNotIn("listening", done.stderr)


class Addresses(ServeTest):
    def test_tcp_and_ipc_at_once(self):
        server = self.serve_both("--threads", 3)
        self.assertEqual(server.log[-1],
                         f"wayfare: serving 5 zones with 3 threads, listening on {server.url}, {self.ipc}\n")
        for url in server.urls:
            self.assert_serving(url)

    def test_bad_usage(self):
        self.assert_will_not_start("--listen")
        self.assert_will_not_start("tcp://HOST:PORT", "--listen", "7400")
        self.assert_will_not_start("port", "--listen", "tcp://127.0.0.1:70000")
        self.assert_will_not_start("too long", "--listen", self.ipc + "x" * 200)
        self.assert_will_not_start("folder does not exist", "--listen", f"{self.ipc}/inner")
        self.assert_will_not_start("at most 16", *["--listen", self.ipc] * 17)
        self.assert_will_not_start("on loopback or ipc", "--listen", self.ipc, "--admin", "tcp://:0", world="absent.db")

    def test_a_bad_world_opens_no_socket(self):
        (self.folder / "notes.txt").write_text("not a world\n" * 100)
        self.assert_will_not_start("notes.txt", "--listen", self.ipc, world=self.folder / "notes.txt")
        self.assertFalse(self.path.exists())

    def test_a_second_server_leaves_the_first_alone(self):
        for url in self.serve_both().urls:
            self.assert_will_not_start("another server", "--listen", url)
            self.assert_serving(url)

    def test_a_failed_start_removes_the_sockets_that_it_opened(self):
        self.assert_will_not_start("another server", "--listen", self.ipc, "--listen", self.serve().url)
        self.assertFalse(self.path.exists())

    def test_ipc_never_replaces_a_file(self):
        self.path.write_text("precious")
        self.assert_will_not_start("not a socket", "--listen", self.ipc)
        self.assertEqual(self.path.read_text(), "precious")

    def test_ipc_replaces_a_dead_servers_socket(self):
        with socket.socket(socket.AF_UNIX) as dead:
            dead.bind(str(self.path))
        self.assert_serving(self.serve(listen=[self.ipc]).url)

    def test_ipc_is_private_whatever_the_umask(self):
        self.addCleanup(os.umask, os.umask(0))
        self.serve(listen=[self.ipc])
        self.assertEqual(stat.S_IMODE(self.path.stat().st_mode), 0o600)


class Clients(ServeTest):
    def test_every_pipelined_request_is_answered(self):
        client = self.client(self.serve().url)
        with ThreadPoolExecutor(1) as sender:
            sender.submit(lambda: [client.send(ROUTE) for _ in range(2000)])
            self.assertEqual({client.receive()["cost"] for _ in range(2000)}, {13})

    def test_pipelined_big_replies_all_arrive(self):
        client = self.client(self.serve().url)
        for _ in range(30):
            client.send(BIG_REPLY)
        sizes = {len(client.receive_bytes()) for _ in range(30)}
        self.assertEqual([size > MEBIBYTE for size in sizes], [True])

    def test_clients_get_their_own_answers(self):
        url = self.serve("--threads", 4).url

        def costs_from(x):
            with Client(url) as client:
                return {client.ask({**ROUTE, "from": {"zone": "town", "at": [x, 0]}, "to": "well"})["cost"]
                        for _ in range(100)}

        with ThreadPoolExecutor(8) as clients:
            self.assertEqual(list(clients.map(costs_from, range(8))), [{x} for x in range(8)])

    def test_a_deadline_counts_the_wait_for_a_worker(self):
        client = self.client(self.serve("--threads", 1, "--overload-wait-ms", 60000, "--max-wait-ms", 60000).url)
        bodies = [msgpack.packb({"op": "batch", "requests": [BIG_REPLY] * 1000}),
                  msgpack.packb({**BIG_REPLY, "deadline_ms": 5})]
        client.socket.sendall(b"".join(client.head(len(body)) + body for body in bodies))
        self.assertEqual([client.receive()["error"]["code"] for _ in bodies], ["too_large", "deadline"])

    def test_dying_clients_leave_nothing_behind(self):
        server = self.serve_both()
        self.need_fit_nng(server)
        before = descriptors(server.process)
        for url in server.urls * 50:
            client = Client(url)
            for _ in range(32):
                client.send(ROUTE)
            client.vanish()
        self.assert_soon(lambda: descriptors(server.process) <= before)
        for url in server.urls:
            self.assert_serving(url)

    def test_strangers_and_half_messages_harm_nobody(self):
        server = self.serve_both()
        self.need_fit_nng(server)
        for url in server.urls:
            connect(url).close()
            with connect(url) as browser:
                browser.sendall(b"GET / HTTP/1.1\r\n\r\n")
            stalled = self.client(url)
            stalled.socket.sendall(stalled.head(1000) + b"\x81")
            with connect(url):
                self.assert_serving(url)

    def test_a_huge_claim_is_cut_off_unread(self):
        for url in self.serve_both().urls:
            client = self.client(url)
            client.socket.sendall(client.head(33 * MEBIBYTE))
            self.assertRaises(ConnectionError, client.receive)
            self.assert_serving(url)

    def assert_cut_off(self, client):
        watch = select.poll()
        watch.register(client.socket, select.POLLHUP)
        self.assertTrue(watch.poll(PATIENCE * 1000))

    def test_a_client_that_stops_reading_holds_no_worker_and_is_cut_off(self):
        server = self.serve("--threads", 1, "--stall-ms", 3000, listen=[self.ipc])
        deaf = self.client(server.url)
        for _ in range(50):
            deaf.send(BIG_REPLY)
        self.assert_serving(server.url)
        deaf.send(ROUTE)  # still connected, so the other client did not have to wait for its end
        self.assert_cut_off(deaf)
        self.assert_serving(server.url)

    def test_a_client_that_fills_the_server_without_reading_is_cut_off(self):
        server = self.serve("--stall-ms", 500, "--max-queue", 100, listen=[self.ipc])
        self.need_fit_nng(server)
        deaf = self.client(server.url)
        deaf.send(BIG_REPLY)  # the flood alone may be refused whole, and its refusals would fit in the socket
        self.assertTrue(select.select([deaf.socket], [], [], PATIENCE)[0])
        with contextlib.suppress(ConnectionError):
            for _ in range(600):
                deaf.send(BIG_REPLY)
        self.assert_serving(server.url)
        self.assert_cut_off(deaf)

    @unittest.skipIf(b"__asan_init" in PROGRAM.read_bytes() or b"__tsan_init" in PROGRAM.read_bytes(),
                     "sanitizers hold on to freed memory")
    def test_big_buffers_are_given_back(self):
        server = self.serve()
        client = self.client(server.url)
        before = int(status_of(server.process, "VmRSS"))
        for request in [{"op": "batch", "requests": [BIG_REPLY] * 40}, [0.5] * 1_500_000] * 3:
            client.send(request)
            client.receive_bytes()
        self.assert_soon(lambda: int(status_of(server.process, "VmRSS")) < before + 20 * 1024)


class Signals(ServeTest):
    def launch(self, **options):
        """A server that is not waited for."""
        process = subprocess.Popen([PROGRAM, "serve", self.world, "--listen", self.ipc], **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_an_orderly_end_removes_the_socket(self):
        for ending in (signal.SIGTERM, signal.SIGINT):
            server = self.serve(listen=[self.ipc])
            self.client(server.url).ask(ROUTE)
            server.process.send_signal(ending)
            self.assertEqual(server.process.wait(PATIENCE), 0)
            self.assertFalse(self.path.exists())

    def test_it_ends_under_load(self):
        for _ in range(5):
            with Server(self.world) as server, Client(server.url) as client:
                for _ in range(100):
                    client.send({"op": "batch", "requests": [ROUTE] * 50})
                self.assertEqual(server.stop(), 0)

    def test_it_ends_while_loading(self):
        with contextlib.closing(sqlite3.connect(self.world, isolation_level=None)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the server waiting for its world
            database.execute("BEGIN EXCLUSIVE")
            process = self.launch()
            self.assert_soon(lambda: int(status_of(process, "SigBlk"), 16) & 1 << (signal.SIGTERM - 1))
            self.assertFalse(self.path.exists())
            process.terminate()
            self.assertEqual(process.wait(PATIENCE), 0)

    def test_a_closed_log_does_not_end_it(self):
        unread, log = os.pipe()
        os.close(unread)
        process = self.launch(stderr=log)
        os.close(log)
        self.assert_soon(self.path.exists)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 0)
