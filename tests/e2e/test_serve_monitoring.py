"""Probes, metrics, logs, draining, and what systemd is told."""
import contextlib
import fcntl
import json
import os
import re
import select
import signal
import socket
import sqlite3
import subprocess
from unittest import mock

from fleets import until
from harness import PATIENCE, PROGRAM, ROOT, connect, free_url
from living import GAP, LivingTest
from scraping import link_to, probe, scrape

JSON = {"Content-Type": "application/json"}
ROUTE = {"op": "route", "from": "west", "to": "east"}
HOPELESS = {"op": "route", "from": "west", "to": "tomb"}


class MonitoredTest(LivingTest):
    def start(self, *flags, admin=True):
        super().start("--http", 0, *flags, admin=admin)
        self.url = self.server.urls[-1]

    def launch(self, *flags, stderr=subprocess.DEVNULL):
        """A server that nobody waits for, but for its HTTP port."""
        self.url = free_url()
        process = subprocess.Popen([PROGRAM, "serve", self.world, "--http", self.url[6:], *flags], stderr=stderr)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        until(self.is_listening)
        return process

    def is_listening(self):
        with contextlib.suppress(ConnectionError), connect(self.url):
            return True
        return False

    def await_metric(self, key, least):
        until(lambda: scrape(self.url).get(key, 0) >= least, lambda: key)

    def events(self, name):
        return [line for line in map(json.loads, self.server.log) if line["event"] == name]


class Probes(MonitoredTest):
    def test_they_answer_while_the_world_loads(self):
        path = self.folder / "socket"
        with contextlib.closing(sqlite3.connect(self.world, isolation_level=None)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the server waiting for its world
            database.execute("BEGIN EXCLUSIVE")
            self.launch("--listen", f"ipc://{path}")
            self.assertEqual(probe(self.url, "/healthz"), (200, "ok\n"))
            self.assertEqual(probe(self.url, "/readyz"), (503, "loading the world\n"))
            self.assertEqual(probe(self.url, "/api", JSON, "POST", json.dumps(ROUTE))[0], 503)
            self.assertEqual((scrape(self.url)["wayfare_ready"], path.exists()), (0, False))
        until(lambda: probe(self.url, "/readyz") == (200, "ok\n"))
        self.assertTrue(path.exists())

    def test_a_replica_without_nats_is_catching_up(self):
        self.launch("--edits", free_url().replace("tcp", "nats"))
        until(lambda: probe(self.url, "/readyz") == (503, "catching up with the fleet\n"))
        self.assertEqual(scrape(self.url)["wayfare_fleet_connected"], 0)

    def test_any_name_will_do_but_not_for_a_page(self):
        self.start()
        named = {"Host": "wayfare.game.svc:7480"}
        for path in "/healthz", "/readyz", "/metrics":
            self.assertEqual(probe(self.url, path, {**named, "User-Agent": "Prometheus/2.42"})[0], 200)
            self.assertEqual(probe(self.url, path, {"Origin": "http://other.example"})[0], 403)
            self.assertEqual(probe(self.url, path, method="POST")[0], 405)
        for mark in {"User-Agent": "Mozilla/5.0"}, {"Accept-Language": ""}, {"Sec-Fetch-Site": "same-origin"}:
            self.assertEqual(probe(self.url, "/metrics", {**named, **mark})[0], 403)
            self.assertEqual(probe(self.url, "/metrics", mark)[0], 200)
        self.assertEqual(probe(self.url, "/", named)[0], 403)

    def test_a_trickle_is_cut_off(self):
        self.start("--http-request-ms", 300)
        for head in b"GET /healthz HTTP/1.1\r\nX: ", b"POST /api HTTP/1.1\r\nContent-Length: 9999\r\n\r\n":
            with connect(self.url.replace("http", "tcp")[:-1]) as link, contextlib.suppress(ConnectionError):
                link.sendall(head)
                until(lambda link=link: link.send(b"x") and select.select([link], [], [], 0)[0])
        self.await_metric('wayfare_connections_stalled_total{socket="http"}', 2)


class Metrics(MonitoredTest):
    def test_requests_are_counted_once_by_operation_and_code(self):
        self.start()
        for request in ROUTE, ROUTE, HOPELESS, {**HOPELESS, "explain": True}, {"op": 'x"y'}, b"\xc1":
            self.public.ask(request)
        probe(self.url, "/api", JSON, "POST", json.dumps(ROUTE))
        self.public.send({"op": "batch", "requests": [ROUTE, HOPELESS, {"op": "info", "min_revision": 1}, HOPELESS]})
        self.edit(GAP)
        replies = self.public.receive()["replies"]
        metrics = scrape(self.url)

        def counted(name):
            return {tuple(re.findall(r'"(\w+)"', key)): value for key, value in metrics.items()
                    if key.startswith(name + "{") and value}

        messages = {("route", "ok"): 3, ("route", "no_route"): 2, ("unknown", "bad_request"): 2, ("batch", "ok"): 1,
                    ("edit", "ok"): 1}
        self.assertEqual(counted("wayfare_requests_total"), messages)
        self.assertEqual(counted("wayfare_request_duration_seconds_count"), messages)
        batched = counted("wayfare_batched_requests_total")
        self.assertEqual((sum(batched.values()), sum(n for (_, code), n in batched.items() if code == "ok")),
                         (4, sum(reply["ok"] for reply in replies)))
        self.assertEqual(metrics["wayfare_queue_wait_seconds_count"], 9)

    def test_a_batch_that_workers_share_is_counted_whole(self):
        self.start()
        self.public.call("batch", requests=[ROUTE, HOPELESS] * 1000)
        self.assertEqual({key: value for key, value in scrape(self.url).items() if key.startswith("wayfare_batched")},
                         {f'wayfare_batched_requests_total{{op="route",code="{code}"}}': 1000
                          for code in ("ok", "no_route")})

    def test_the_world_and_its_upkeep(self):
        self.start()
        self.edit(GAP, {"do": "add_link", "name": "raft", "from": "east", "to": "beach", "cost": 1})
        self.assertTrue(self.admin.call("reload")["ok"])
        self.assertFalse(self.admin.call("reload", world=str(self.folder / "absent"))["ok"])
        info, metrics = self.public.call("info"), scrape(self.url)
        expected = {"wayfare_revision": info["revision"], "wayfare_changes_in_force": 2, "wayfare_world_zones": 3,
                    'wayfare_reloads_total{result="ok"}': 1, 'wayfare_reloads_total{result="failed"}': 1,
                    'wayfare_connections{socket="public"}': 1, "wayfare_ready": 1}
        self.assertEqual({key: metrics[key] for key in expected}, expected)
        self.assertGreater(metrics["process_resident_memory_bytes"], 1 << 20)
        page = (ROOT / "docs/monitoring.md").read_text("utf-8")
        self.assertEqual([key for key in metrics if re.sub(r"(_bucket|_sum|_count)?(\{.*)?$", "", key) not in page], [])


class Logs(MonitoredTest):
    def test_json_lines_tell_a_servers_life(self):
        self.start("--log-format", "json")
        self.edit(GAP, id='a"\nb\x1b')
        self.server.process.send_signal(signal.SIGHUP)
        until(lambda: self.events("reload"))
        self.assertEqual(self.server.stop(), 0)
        story = ["start", "admin", "ready", "edit", "reload", "draining", "drained"]
        self.assertEqual([event for line in self.server.log if (event := json.loads(line)["event"]) in story], story)
        self.assertEqual(self.events("edit")[0]["id"], 'a"\nb\x1b')

    def test_a_slow_request_can_be_repeated_and_shows_no_token(self):
        self.start("--log-format", "json", "--slow-ms", 0, "--log-level", "warning")
        self.public.ask(ROUTE)
        self.public.call("batch", requests=[{**ROUTE, "token": "sesame"}] * 500)
        self.admin.call("info", tokn="sesame")
        self.server.stop()
        slow = {line["op"]: line for line in self.events("slow_request")}
        self.assertEqual((slow["route"]["request"], slow["route"]["code"]), (ROUTE, "ok"))
        self.assertEqual((slow["batch"]["request"]["requests"][0], slow["batch"]["request_cut"]), (ROUTE, True))
        self.assertGreater(slow["batch"]["work_ms"], 0)
        self.assertNotIn("sesame", "".join(self.server.log))
        self.assertEqual(self.events("draining"), [])

    def test_an_unread_log_stalls_nobody(self):
        unread, log = os.pipe()
        self.addCleanup(os.close, unread)
        os.write(log, b"x" * fcntl.fcntl(log, fcntl.F_GETPIPE_SZ))
        process = self.launch("--slow-ms", "0", "--listen", f"ipc://{self.folder}/s", stderr=log)
        os.close(log)
        self.await_metric("wayfare_ready", 1)
        client = self.client(f"ipc://{self.folder}/s")
        for _ in range(200):
            self.assertTrue(client.call("batch", requests=[{"op": "route", "from": "x" * 3000, "to": "east"}])["ok"])
        self.assertGreater(scrape(self.url)["wayfare_log_lines_dropped_total"], 0)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 0)


class Draining(MonitoredTest):
    def hold_a_reply(self, *flags):
        """Leaves a server with a reply that is too big for its socket, and returns the client."""
        self.process = self.launch("--listen", f"ipc://{self.folder}/s", "--stall-ms", "600000", *flags)
        self.await_metric("wayfare_ready", 1)
        client = self.client(f"ipc://{self.folder}/s")
        client.send({"op": "batch", "requests": [{"op": "info"}] * 5000})
        self.await_metric('wayfare_requests_total{op="batch",code="ok"}', 1)
        return client

    def terminate(self):
        self.process.terminate()
        until(lambda: probe(self.url, "/readyz") == (503, "draining\n"))

    def test_accepted_work_is_sent_and_new_work_is_refused(self):
        client = self.hold_a_reply("--drain-seconds", "600")
        late = self.client(f"ipc://{self.folder}/s")
        self.terminate()
        self.assertEqual(probe(self.url, "/healthz")[0], 200)
        self.assertEqual(probe(self.url, "/api", JSON, "POST", json.dumps(ROUTE))[0], 503)
        until(lambda: late.ask(ROUTE).get("error", {}).get("code") == "busy")
        self.assertEqual(len(client.receive()["replies"]), 5000)
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_http_work_is_finished_and_probes_need_no_worker(self):
        self.start("--drain-seconds", 600)
        links = [self.enterContext(contextlib.closing(link_to(self.url))) for _ in range(3)]
        for link in links:
            link.request("POST", "/api", json.dumps({**ROUTE, "min_revision": 9}), JSON)
        accepted = 'wayfare_requests_in_flight{socket="http"}', 'wayfare_requests_total{op="route",code="conflict"}'
        until(lambda: sum(map(scrape(self.url).get, accepted)) >= 3)
        self.server.process.terminate()
        self.assertEqual([json.load(link.getresponse())["error"]["code"] for link in links], ["conflict"] * 3)
        self.assertEqual(self.server.process.wait(PATIENCE), 0)

    def test_it_ends_when_its_time_is_up(self):
        self.hold_a_reply("--drain-seconds", "0.1")
        self.process.terminate()
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_a_second_signal_does_not_wait(self):
        self.hold_a_reply("--drain-seconds", "600")
        self.terminate()
        self.process.terminate()
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_systemd_is_told(self):
        for name in f"{self.folder}/notify", f"@{self.folder}":
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
                systemd.bind(name.replace("@", "\0"))
                systemd.settimeout(PATIENCE)
                with mock.patch.dict(os.environ, NOTIFY_SOCKET=name, WATCHDOG_USEC="150000"):
                    process = self.launch()
                for state in b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1":
                    until(lambda state=state, systemd=systemd: systemd.recv(99) == state)
                self.assertEqual(probe(self.url, "/readyz")[0], 200)
                process.terminate()
                until(lambda systemd=systemd: systemd.recv(99) == b"STOPPING=1")
                self.assertEqual(process.wait(PATIENCE), 0)
