"""`wayfare load`, against the server and against one whose delays and refusals are known. No speed is judged."""
import contextlib
import itertools
import json
import signal
import socket
import struct
import subprocess
import threading
import time

import msgpack
from certificates import Certificates
from harness import PATIENCE, PROGRAM, TRAVEL_SOURCE, Server, WorldTest, build_world, free_url, grid, run

OK, HANG_UP = {"ok": True}, object()
OUTCOMES = ("accepted", "busy", "timeouts", "lost", "unsent")


def failure(code):
    return {"ok": False, "error": {"code": code, "message": "so"}}


class Mock:
    """`answer(number)` gives each request's reply: None for silence, or HANG_UP. A connection takes one at a time."""

    def __init__(self, answer, greeting=b"\0SP\0\0\x31\0\0"):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.answer, self.greeting, self.numbers, self.requests = answer, greeting, itertools.count(), []
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.converse, args=(self.listener.accept()[0],), daemon=True).start()

    def converse(self, link):
        with contextlib.suppress(OSError), link, link.makefile("rb") as stream:
            link.sendall(self.greeting)
            stream.read(8)
            while head := stream.read(12):
                size, tag = struct.unpack(">QI", head)
                self.requests.append(msgpack.unpackb(stream.read(size - 4)))
                reply = self.answer(next(self.numbers))
                if reply is HANG_UP:
                    return
                if reply is not None:
                    body = msgpack.packb(reply)
                    link.sendall(struct.pack(">QI", len(body) + 4, tag) + body)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


class Load(WorldTest):
    source = TRAVEL_SOURCE
    BRIEF = ("--rate", "1000", "--seconds", "0.1", "--warm-up", "0")

    def mock(self, *arguments):
        mock = Mock(*arguments)
        self.addCleanup(mock.close)
        return mock

    def load(self, url, *flags, requests=({"op": "info"},), status=0):
        """By default, a hundred requests."""
        given = {**dict(zip(self.BRIEF[::2], self.BRIEF[1::2])), **dict(zip(flags[::2], flags[1::2]))}
        done = run("load", url, *itertools.chain(*given.items()), "--json", *(("--requests", "-") if requests else ()),
                   stdin="".join(json.dumps(request) + "\n\n" for request in requests))
        self.assertEqual((done.returncode, done.stderr), (status, ""), done.stdout)
        report = json.loads(done.stdout)
        self.assertEqual((sum(report[key] for key in OUTCOMES), report["passed"]), (report["offered"], status == 0))
        return report

    def test_makes_its_own_routes_for_tcp_and_ipc(self):
        server = self.serve(listen=("tcp://127.0.0.1:0", f"ipc://{self.folder}/a,b"))
        first = self.load(f"{server.url},ipc://{self.folder}/a,b", requests=())
        self.assertEqual((first["accepted"], set(first["errors"])), (100, {"no_route"}))
        self.assertLess(first["errors"]["no_route"], 100)
        self.assertEqual(list(first["latency_ms"].values()), sorted(first["latency_ms"].values()))
        self.assertEqual(self.load(server.url, "--batch", 10, requests=())["errors"], first["errors"])

    def test_speaks_tls_and_verifies_the_server(self):
        files = Certificates(self.folder)
        url = self.serve(*files.serving(), "--tls-client-ca", files.ca, listen=("tls+tcp://127.0.0.1:0",)).url
        known = ("--tls-ca", files.ca, *files.serving(files.client))
        self.assertEqual(self.load(url, *known, requests=())["accepted"], 100)
        large = [{"op": "route", "from": "well", "to": "market", "token": "x" * 20000}]
        self.assertEqual(self.load(url, *known, "--batch", 100, requests=())["accepted"], 100)
        self.assertEqual(self.load(url, *known, requests=large)["accepted"], 100)
        misnamed = self.serve(*files.serving(files.misnamed), listen=("tls+tcp://127.0.0.1:0",)).url
        for arguments in ((url, *known[:2]), (url, "--tls-ca", files.impostor, *known[2:]), (misnamed, *known)):
            done = run("load", *arguments, "--requests", "-", stdin="{}")
            self.assertEqual(done.returncode, 2, done.stdout)
            self.assertIn("TLS handshake", done.stderr)

    def test_makes_routes_on_a_bare_map(self):
        world = build_world(self.folder, {"a.map": grid("@@@@", "@..@", "@@@@"), "zones.csv": "name,file\na,a.map\n"})
        with Server(world) as server:
            report = self.load(server.url, requests=())
        self.assertEqual((report["accepted"], report["errors"]), (100, {}))

    def test_counts_errors_by_code_inside_batches_too(self):
        url = self.serve().url
        requests = [{"op": "route", "from": "well", "to": to} for to in ("market", "hoard", "nowhere", "hoard")]
        for batch in (1, 5):
            report = self.load(url, "--batch", batch, requests=requests, status=1)
            self.assertEqual((report["accepted"], report["errors"]), (100, {"no_route": 50, "unknown_name": 25}))

    def test_counts_refusals_apart_and_allows_a_share(self):
        url = self.mock(lambda n: (failure("busy"), OK, OK, OK, [1])[n % 5]).url
        report = self.load(url, "--max-failed", 39.9, status=1)
        self.assertEqual((report["busy"], report["accepted"], report["errors"]), (20, 80, {"malformed": 20}))
        self.load(url, "--max-failed", 40)

    def test_the_warm_up_is_sent_but_not_counted(self):
        mock = self.mock(lambda n: failure("busy") if n < 50 else OK)
        report = self.load(mock.url, "--warm-up", 0.05, "--connections", 1, requests=[{"n": 0}, {"n": 1}, {"n": 2}])
        self.assertEqual((report["accepted"], mock.requests), (100, [{"n": n % 3} for n in range(150)]))

    def test_one_stall_shows_in_all_that_it_delays(self):
        url = self.mock(lambda n: time.sleep(0.3 if n == 0 else 0) or OK).url
        report = self.load(url, "--connections", 1, "--max-p99-ms", 250, status=1)
        for rank, least in (("p50", 250), ("p90", 290), ("p99", 299), ("max", 300)):
            self.assertGreaterEqual(report["latency_ms"][rank], least - 1)
        self.assertEqual((report["accepted"], report["achieved_rate"]), (100, 0))

    def test_requests_are_spread_over_the_run_and_the_servers(self):
        times = []
        mocks = [self.mock(lambda _: times.append(time.monotonic()) or OK) for _ in range(2)]
        began = time.monotonic()
        self.load(",".join(mock.url for mock in mocks))
        self.assertTrue(all(mock.requests for mock in mocks))
        self.assertTrue(all(at - began >= n / 1000 for n, at in enumerate(sorted(times))))

    def test_silence_ends_in_timeouts(self):
        report = self.load(self.mock(lambda _: None).url, "--timeout", 0.1, "--max-failed", 100, status=1)
        self.assertEqual((report["timeouts"], report["latency_ms"]), (100, None))

    def test_outstanding_requests_are_bounded(self):
        mock = self.mock(lambda _: None)
        report = self.load(mock.url, "--outstanding", 7, "--timeout", 0.3, "--rate", 4000, "--seconds", 0.01, status=1)
        self.assertEqual((report["timeouts"], report["unsent"]), (7, 33))

    def test_a_broken_connection_loses_its_requests(self):
        report = self.load(self.mock(lambda n: HANG_UP if n == 0 else OK).url, "--connections", 1, status=1)
        self.assertGreaterEqual(report["lost"], 1)
        self.assertEqual(report["timeouts"], 0)

    def test_a_broken_connection_is_dialled_again(self):
        url = self.mock(lambda n: HANG_UP if n == 0 else OK).url
        report = self.load(url, "--connections", 1, "--rate", 100, "--seconds", 1, "--max-failed", 100)
        self.assertTrue(report["lost"] > 0 and report["accepted"] > 0, report)

    def test_a_late_reply_is_not_taken_for_another(self):
        """The second request has the first one's slot when the first one's reply comes, and is never answered."""
        url = self.mock(lambda n: None if n else time.sleep(0.55) or OK).url
        report = self.load(url, "--connections", 1, "--rate", 2, "--seconds", 1, "--timeout", 0.2, status=1)
        self.assertEqual(report["timeouts"], 2)

    def test_says_when_it_could_not_keep_up(self):
        def freeze(number):
            if number == 0:
                launched.wait(PATIENCE)
                process.send_signal(signal.SIGSTOP)
                time.sleep(0.2)
                process.send_signal(signal.SIGCONT)
            return OK

        launched = threading.Event()
        (self.folder / "requests").write_text("{}")
        with subprocess.Popen([PROGRAM, "load", self.mock(freeze).url, "--seconds", "0.6", "--warm-up", "0", "--rate",
                               "200", "--requests", self.folder / "requests"], stdout=subprocess.PIPE,
                              text=True) as process:
            launched.set()
            self.assertRegex(process.stdout.read(), r"(?s)p99.9 .*accepted +120 +100.00%.*DID NOT KEEP UP")

    def test_bad_usage_names_the_cause(self):
        url, piped = self.mock(lambda _: failure("forbidden")).url, ["--requests", "-"]
        for arguments, text, cause in (
                ([], "", "URL"), ([self.world], "", "is not an address"),
                (["tls+tcp://127.0.0.1:1"], "", "needs --tls-ca"),
                ([free_url(), *piped], "{}", "refused"), ([url], "", "give --requests FILE"),
                ([self.mock(None, b"HTTP/1.1 400").url, *piped], "{}", "not a Wayfare socket"),
                ([url, *piped], "{}\n\n{]", "standard input:3:"), ([url, *piped], "[1]", "JSON object"),
                ([url, *piped], " \n", "holds no request"), ([url, "--requests", self.folder], "", "cannot read"),
                ([url, "--rate", 0], "", "--rate"), ([url, "--rate", 1, "--batch", 50], "", "not one message")):
            with self.subTest(arguments):
                done = run("load", *arguments, stdin=text)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)
