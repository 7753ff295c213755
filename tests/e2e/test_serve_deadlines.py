"""Work that would take hours ends at its deadline, when its client goes, or when it has taken too much memory."""
import http.client
import json
from urllib.parse import urlsplit

from harness import PATIENCE, WorldTest, grid, run

SIDE = 401


def spot(x, y):
    return {"zone": "maze", "at": [x, y]}


def lane(y):
    wall = "@" * (SIDE - 1)
    return "." * SIDE if y % 2 == 0 else wall + "." if y % 4 == 1 else "." + wall


ROUTE = {"op": "route", "from": spot(0, 0), "to": spot(0, SIDE - 1)}
SHORT = {**ROUTE, "to": spot(3, 0)}
SMALL_MATRIX = {"op": "matrix", "from": [spot(0, 0)], "to": [spot(3, 0)]}
# The index knows nothing of the obstacle that shuts the maze, so each pair takes a search of its own.
ENDLESS = {"op": "matrix", "from": [spot(i % SIDE, i // SIDE * 2) for i in range(2000)],
           "to": [spot(i % SIDE, SIDE - 1 - i // SIDE * 2) for i in range(2000)],
           "obstacles": [{"at": [9, 150], "radius": 0.4}]}


class Deadlines(WorldTest):
    source = {"maze.map": grid(*map(lane, range(SIDE))), "zones.csv": "name,file\nmaze,maze.map\n"}

    def assert_late(self, reply, milliseconds):
        self.assertEqual(reply["error"]["code"], "deadline", reply)
        self.assertIn(f"deadline of {milliseconds} ms", reply["error"]["message"])

    def post(self, server, request):
        link = http.client.HTTPConnection(urlsplit(server.urls[-1]).netloc, timeout=PATIENCE)
        self.addCleanup(link.close)
        link.request("POST", "/api", json.dumps(request), {"Content-Type": "application/json"})
        return link

    def answer(self, server, request):
        return json.load(self.post(server, request).getresponse())

    def test_a_deadline_interrupts_the_work(self):
        server = self.serve("--threads", 1, "--http", 0)
        client = self.client(server.url)
        self.assert_late(client.ask({**ENDLESS, "deadline_ms": 60}), 60)
        self.assert_late(self.answer(server, {**ENDLESS, "deadline_ms": 60}), 60)
        self.assert_late(client.call("batch", requests=[SHORT, ENDLESS], deadline_ms=60), 60)
        late, prompt = client.call("batch", requests=[{**ENDLESS, "deadline_ms": 60}, SHORT])["replies"]
        self.assert_late(late, 60)
        self.assertEqual(prompt["cost"], 3)

    def test_a_deadline_changes_no_scene_and_no_check(self):
        client = self.client(self.serve("--threads", 1).url)
        scene = {"op": "simulate", "zone": "maze", "tick_hz": 15, "ticks": 40, "search_steps": 100_000,
                 "hashes_every": 7, "frames_every": 9, "units": [{"at": [0, 0], "goal": [9, 0], "radius": 0.4}],
                 "orders": [{"tick": 11, "do": "move", "unit": 0, "goal": [0, 0]}]}
        checkpoints = {"rules": client.ask(scene)["rules"], "hashes": [{"tick": 5, "hash": "0" * 16}]}
        self.assert_late(client.ask({**scene, "ticks": 1_000_000, "hashes_every": 0, "frames_every": 0,
                                     "deadline_ms": 5}), 5)
        for request in (scene, {**scene, "checkpoints": checkpoints}, {"op": "check"}):
            expected = client.ask(request)
            self.assertTrue(expected["ok"], expected)
            self.assertEqual(client.ask({**request, "deadline_ms": 1e9}), expected)

    def test_the_operator_sets_a_default_and_a_longest(self):
        server = self.serve("--deadline-ms", 30, "--max-deadline-ms", 50, "--http", 0)
        client = self.client(server.url)
        self.assert_late(client.ask(ENDLESS), 30)
        self.assert_late(client.ask({**ENDLESS, "deadline_ms": 40}), 40)
        self.assert_late(client.ask({**ENDLESS, "deadline_ms": 1e9}), 50)
        self.assert_late(self.answer(server, ENDLESS), 30)
        refused = run("serve", self.world, "--http", 0, "--deadline-ms", 9, "--max-deadline-ms", 8)
        self.assertNotEqual(refused.returncode, 0)
        self.assertIn("more than --max-deadline-ms", refused.stderr)

    def test_the_admin_address_is_not_bound_by_them(self):
        server = self.serve("--max-deadline-ms", 0.1, "--admin", "tcp://127.0.0.1:0")
        slow = {**ROUTE, "algorithm": "dijkstra"}
        self.assert_late(self.client(server.url).ask(slow), 0.1)
        self.assertTrue(self.client(server.admin_url).ask(slow)["ok"])

    def test_work_ends_when_its_client_goes(self):
        server = self.serve("--threads", 1, "--http", 0, "--max-wait-ms", 600000)
        leaving, staying = self.client(server.url), self.client(server.url)
        leaving.send(ENDLESS)
        self.assertTrue(leaving.call("info")["ok"])  # by the other lane, so the matrix has been read
        leaving.close()
        self.assertTrue(staying.ask(SMALL_MATRIX)["ok"])
        self.post(server, ENDLESS).close()
        for _ in range(2):  # the first may overtake it
            self.assertTrue(self.answer(server, SMALL_MATRIX)["ok"])

    def test_long_work_over_http_starves_no_quick_request(self):
        server = self.serve("--threads", 1, "--http", 0)
        scene = {"op": "simulate", "zone": "maze", "tick_hz": 15, "ticks": 1_000_000,
                 "units": [{"at": [x, 0], "goal": [x + 200, 0], "radius": 0.4, "speed": 0.001} for x in range(50)]}
        self.post(server, ENDLESS)  # known by its size
        self.post(server, scene)  # by its operation
        for _ in range(3):
            self.assertEqual(self.answer(server, SHORT)["cost"], 3)

    def test_a_search_is_held_to_its_memory(self):
        client = self.client(self.serve("--max-search-mib", 1).url)
        error = client.ask({**ROUTE, "algorithm": "dijkstra"})["error"]
        self.assertEqual(error["code"], "too_large")
        self.assertIn("1 MiB", error["message"])
        self.assertTrue(client.ask(ROUTE)["ok"])
