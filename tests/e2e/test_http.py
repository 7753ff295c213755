"""The HTTP port of `serve --http` and `wayfare view`."""
import gzip
import http.client
import json
import signal
import socket
import subprocess
import time
from urllib.parse import urlsplit

from harness import PATIENCE, PROGRAM, ROOT, SMALL_SOURCE, Client, Server, WorldTest, run, write_source

JSON = {"Content-Type": "application/json"}
ROUTE = {"op": "route", "from": "well", "to": "lighthouse"}
MOST_BODY = 4 << 20


class HttpTest(WorldTest):
    def connection(self, url=None):
        link = http.client.HTTPConnection(urlsplit(url or self.server.urls[-1]).netloc, timeout=PATIENCE)
        self.addCleanup(link.close)
        return link

    def fetch(self, method, path, body=None, headers=None, link=None):
        link = link or self.connection()
        link.request(method, path, body, headers or {})
        response = link.getresponse()
        response.body = response.read()
        return response

    def post(self, request, headers=None, link=None):
        body = json.dumps(request) if isinstance(request, dict) else request
        return self.fetch("POST", "/api", body, {**JSON, **(headers or {})}, link)

    def ask(self, request, **options):
        response = self.post(request, **options)
        self.assertEqual((response.status, response.headers["Content-Type"]), (200, "application/json"))
        return json.loads(response.body)

    def assert_refused(self, response, status, code, words):
        error = json.loads(response.body)["error"]
        self.assertEqual((response.status, error["code"]), (status, code))
        self.assertIn(words, error["message"])

    def begin_post(self, size, more="", url=None):
        """A socket on which only a request's head has been sent."""
        link = self.connection(url)
        link.connect()
        link.sock.sendall(f"POST /api HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
                          f"Content-Length: {size}\r\n{more}\r\n".encode())
        return link.sock


class Requests(HttpTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.server = Server(cls.world, "--http", "0", "--http-host", "Maps.example", "--threads", "2")
        cls.addClassCleanup(cls.server.stop)

    def test_replies_are_the_sockets_over_one_connection(self):
        link, client = self.connection(), self.client(self.server.url)
        link.connect()
        first = link.sock
        for request in ROUTE, {"op": "info"}, {"op": "rout"}, {**ROUTE, "to": "<井>"}, {"op": "floor", "zone": "town"}:
            self.assertEqual(self.ask(request, link=link), client.ask(request))
            self.fetch("GET", "/absent", link=link)
        self.assertIs(link.sock, first)

    def test_bodies_that_are_not_one_json_value(self):
        for body in b"", b"{", b"{}{}", b'{"op":"\xff"}', b'{"op":1,"op":2}', b"[" * 100000:
            self.assert_refused(self.post(body), 400, "bad_request", "bad JSON")
        self.assertEqual(self.ask(b"[" * 40 + b"]" * 40)["error"]["code"], "too_large")

    def test_paths_methods_and_types(self):
        for path in "/absent", "/../Makefile", "/%2e%2e/Makefile", "/api/", "/%ff%0a":
            self.assert_refused(self.fetch("GET", path), 404, "bad_request", "nothing at")
        for method in "GET", "PUT", "OPTIONS":
            response = self.fetch(method, "/api")
            self.assert_refused(response, 405, "bad_request", "POST")
            self.assertEqual(response.headers["Allow"], "POST")
        for kind in "text/plain", "application/x-www-form-urlencoded", "text/plain; application/json", \
                "application/jsonp":
            self.assert_refused(self.post(ROUTE, {"Content-Type": kind}), 415, "bad_request", "application/json")
        self.assertEqual(self.fetch("POST", "/api", "{}").status, 415)
        self.assertEqual(self.post(ROUTE, {"Content-Encoding": "gzip"}).status, 415)
        self.assertTrue(self.ask(ROUTE, headers={"Content-Type": "Application/JSON; charset=utf-8"})["ok"])

    def test_the_viewers_files_are_served_as_written(self):
        types = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
        folder, link = ROOT / "tools/viewer", self.connection()
        files = {f"/{path.name}": path for path in folder.iterdir() if path.suffix in types}
        for address, path in {**files, "/?zone=town": folder / "index.html"}.items():
            response = self.fetch("GET", address, link=link)
            self.assertEqual((response.headers.get_content_type(), response.body),
                             (types[path.suffix], path.read_bytes()))
        self.assertEqual(self.fetch("HEAD", "/").status, 200)
        self.assertEqual(self.fetch("POST", "/", "{}").status, 405)

    def test_every_response_is_kept_from_other_sites(self):
        preflight = {"Origin": "http://other.example", "Access-Control-Request-Method": "POST"}
        for response in self.post(ROUTE), self.fetch("GET", "/"), self.fetch("OPTIONS", "/api", None, preflight):
            self.assertEqual(response.headers["X-Content-Type-Options"], "nosniff")
            self.assertEqual(response.headers["Cross-Origin-Resource-Policy"], "same-origin")
            self.assertRegex(response.headers["Content-Security-Policy"], "default-src 'self'.*frame-ancestors 'none'")
            self.assertNotIn("access-control", str(response.headers).lower())

    def test_hosts(self):
        for host in "localhost", "LOCALHOST:1", "127.0.0.1:80", "[::1]:80", "maps.example", "maps.example:443":
            self.assertTrue(self.ask(ROUTE, headers={"Host": host})["ok"])
        for host in "other.example", "localhost.other.example", "127.0.0.1.other.example", "localhost:1@x", "[", \
                "x.maps.example", "a" * 300:
            self.assert_refused(self.post(ROUTE, {"Host": host}), 403, "forbidden", "--http-host")
        self.assertEqual(self.fetch("GET", "/", None, {"Host": "other.example"}).status, 403)

    def test_origins(self):
        for origin in self.server.urls[-1].rstrip("/"), "https://maps.example":
            self.assertTrue(self.ask(ROUTE, headers={"Origin": origin, "Sec-Fetch-Site": "same-origin"})["ok"])
        for origin in "null", "http://other.example", "http://127.0.0.1:1", "https://maps.example.other.example":
            self.assert_refused(self.post(ROUTE, {"Origin": origin}), 403, "forbidden", origin)

    def test_other_sites_may_only_link_to_the_viewer(self):
        for site in "cross-site", "same-site":
            for destination, status in ("document", 200), ("iframe", 403), ("script", 403):
                headers = {"Sec-Fetch-Site": site, "Sec-Fetch-Dest": destination}
                self.assertEqual(self.fetch("GET", "/", None, headers).status, status)
                self.assert_refused(self.post(ROUTE, headers), 403, "forbidden", "other sites")

    def test_size_is_limited_whether_announced_or_chunked(self):
        link = self.connection()
        longest = b'{"op": "info"}'.ljust(MOST_BODY)
        for form in bytes, lambda body: iter([body[:5], body[5:]]):
            self.assert_refused(self.post(form(longest + b" "), link=link), 413, "too_large", str(MOST_BODY))
            self.assertTrue(self.ask(form(longest), link=link)["ok"])
        self.assertIn(b" 413 ", self.begin_post(1 << 40).recv(100))

    def test_expect_continue(self):
        self.assertIn(b" 413 ", self.begin_post(MOST_BODY + 1, "Expect: 100-continue\r\n").recv(100))
        link = self.begin_post(2, "Expect: 100-continue\r\n")
        self.assertIn(b" 100 ", link.recv(100))
        link.sendall(b"{}")
        self.assertIn(b" 200 ", link.recv(100))

    def test_big_replies_are_compressed_for_those_who_ask(self):
        batch = {"op": "batch", "requests": [ROUTE] * 100}
        plain = self.post(batch).body
        for accepted in "gzip", "br, GZIP;q=0.5":
            response = self.post(batch, {"Accept-Encoding": accepted})
            self.assertEqual((response.headers["Content-Encoding"], gzip.decompress(response.body)), ("gzip", plain))
        for accepted in "gzip;q=0", "br, gzipped", ",":
            self.assertEqual(self.post(batch, {"Accept-Encoding": accepted}).body, plain)

    def test_clients_that_stall_or_vanish_hinder_nobody(self):
        for _ in range(20):
            self.begin_post(100).sendall(b"{")
            with self.begin_post(2) as link:
                link.sendall(b"{}")
        self.assertTrue(self.ask(ROUTE)["ok"])

    def test_clients_that_fill_the_port_make_way_for_a_probe(self):
        with Server(self.world, "--http", "127.0.0.1:0") as server:
            url = server.urls[-1]
            holders = [self.begin_post(2, url=url) for _ in range(300)]
            self.assertEqual(self.fetch("GET", "/healthz", link=self.connection(url)).status, 200)
            metrics = self.fetch("GET", "/metrics", link=self.connection(url)).body.decode()
            # Had they only been silent for long enough, none would count as stalled.
            self.assertRegex(metrics, r'wayfare_connections_stalled_total{socket="http"} [1-9]')
            self.assertEqual(holders[0].recv(1), b"")

    def test_connections_past_the_limit_wait_their_turn(self):
        holders = [self.begin_post(2) for _ in range(300)]
        for link in holders:
            link.sendall(b"{}")
        statuses = []
        for link in holders:
            with link:
                statuses.append(link.recv(100)[9:12])
        self.assertGreaterEqual(statuses.count(b"200"), 224)  # past that many in hand, the rest is kept for probes
        self.assertLessEqual(set(statuses), {b"200", b"503"})


class Life(HttpTest):
    def test_it_only_reads_but_sees_edits(self):
        world = self.folder / "copy.world"
        world.write_bytes(self.world.read_bytes())
        edit = {"op": "edit", "changes": [{"do": "close_link", "name": "ferry"}]}
        with Server(world, "--http", ":0", "--admin", "tcp://127.0.0.1:0", "--threads", "1", listen=()) as self.server:
            for request in edit, {"op": "reload"}, {"op": "backup", "to": str(self.folder / "backup")}:
                self.assertEqual(self.ask(request)["error"]["code"], "forbidden")
                replies = self.ask({"op": "batch", "requests": [request]})["replies"]
                self.assertEqual(replies[0]["error"]["code"], "forbidden")
            self.assertEqual(self.ask({**ROUTE, "min_revision": 1, "deadline_ms": 20})["error"]["code"], "conflict")
            with Client(self.server.admin_url) as admin:
                self.assertEqual(admin.ask(edit)["revision"], 1)
            self.assertEqual(self.ask({**ROUTE, "min_revision": 1})["revision"], 1)

    def test_it_routes_while_workers_are_busy_and_ends_cleanly(self):
        self.server = self.serve("--http", "localhost:0", "--threads", "1", listen=())
        body = b'{"op": "info", "min_revision": 9}'  # keeps the worker for a second
        waiting = [self.begin_post(len(body)) for _ in range(10)]
        for link in waiting:
            link.sendall(body)
        self.assertEqual(self.fetch("GET", "/absent").status, 404)
        self.assertEqual(self.server.stop(), 0)
        self.assertEqual(self.server.log[-1], "wayfare: all accepted work is done\n")

    def test_view_prints_its_address(self):
        with subprocess.Popen([PROGRAM, "view", self.world], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              text=True) as viewer:
            try:
                url = viewer.stdout.readline()
                self.assertRegex(url, r"^http://127\.0\.0\.1:\d+/\n$")
                self.assertTrue(self.ask(ROUTE, link=self.connection(url.strip()))["ok"])
            finally:
                viewer.send_signal(signal.SIGINT)
            self.assertEqual(viewer.wait(PATIENCE), 0)

    def test_view_takes_a_source_folder_and_builds_it_again_on_hangup(self):
        write_source(self.folder, SMALL_SOURCE)
        with Server(self.folder, listen=(), command="view") as self.server:
            self.assertEqual(self.ask({"op": "info"})["places"], 2)
            write_source(self.folder, {"places.csv": SMALL_SOURCE["places.csv"] + "gate,town,7,0,\n"})
            self.server.process.send_signal(signal.SIGHUP)
            until = time.monotonic() + PATIENCE
            while self.ask({"op": "info"}, link=self.connection())["places"] != 3:
                self.assertLess(time.monotonic(), until)
                time.sleep(0.1)
        self.assertEqual({path.name for path in self.folder.iterdir()}, set(SMALL_SOURCE))

    def test_what_stops_it_from_starting(self):
        with socket.create_server(("127.0.0.1", 0)) as holder:
            cases = [(["--http", holder.getsockname()[1]], "in use"),
                     (["--http", "0", "--http-host", "https://maps.example"], "no scheme or port"),
                     (["--listen", "tcp://127.0.0.1:0", "--http-host", "maps.example"], "needs --http"),
                     *((["--http", bad], "HOST:PORT") for bad in ("localhost", "70000", "::1:80", "tcp://:0"))]
            for flags, words in cases:
                done = run("serve", self.world, *flags)
                self.assertEqual(done.returncode, 2)
                self.assertIn(words, done.stderr)
