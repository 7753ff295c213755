"""The server's bounds: its queue, lanes, memory and connections."""
import functools
import os
import resource
import select
import shutil
import subprocess
import time
import unittest

import msgpack

from harness import PATIENCE, PROGRAM, SMALL_SOURCE, WorldTest, connect, grid, run

ROUTE = {"op": "route", "from": "well", "to": "lighthouse"}
MATRIX = {"op": "matrix", "from": ["well"], "to": ["lighthouse"]}
BIG_REPLY = {"op": "floor", "zone": "dots"}  # 1.5 MB
# Fifty units that never arrive, for as long as a scene may be: it ends only when its client goes.
ENDLESS = {"op": "simulate", "zone": "field", "tick_hz": 15, "ticks": 1_000_000,
           "units": [{"at": [1, y], "goal": [58, y], "radius": 0.4, "speed": 0.01} for y in range(50)]}
MEBIBYTE = 1 << 20
PATIENT = ("--max-wait-ms", 600_000, "--overload-wait-ms", 600_000)


def outcome(reply):
    return "ok" if reply["ok"] else reply["error"]["code"]


def send_together(client, requests):
    bodies = [msgpack.packb(request) for request in requests]
    client.socket.sendall(b"".join(client.head(len(body)) + body for body in bodies))


class OverloadTest(WorldTest):
    source = {**SMALL_SOURCE, "dots.map": grid(*[".@" * 100, "@." * 100] * 100), "field.map": grid(*["." * 60] * 50),
              "zones.csv": SMALL_SOURCE["zones.csv"] + "dots,dots.map,1\nfield,field.map,1\n"}

    def serve_ipc(self, *flags):
        return self.serve(*flags, listen=[f"ipc://{self.folder}/socket"])

    def assert_cut_off(self, link):
        watch = select.poll()
        watch.register(link, select.POLLRDHUP)
        self.assertTrue(watch.poll(PATIENCE * 1000))

    def assert_soon(self, holds):
        give_up = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), give_up, "it never came to pass")
            time.sleep(0.02)

    def occupy_long_lane(self, url):
        hog = self.client(url)
        hog.send(ENDLESS)
        self.assertEqual(outcome(hog.ask(ROUTE)), "ok")
        return hog


class Queue(OverloadTest):
    def test_long_work_starves_no_quick_request(self):
        server = self.serve("--threads", 1, *PATIENT)
        hog = self.occupy_long_lane(server.url)
        send_together(hog, [ENDLESS, {"op": "batch", "requests": [ENDLESS]}, {"op": "batch", "requests": [ROUTE] * 17}])
        for client in (hog, self.client(server.url)):
            self.assertEqual(client.ask(ROUTE)["cost"], 13)
            self.assertEqual(len(client.call("batch", requests=[ROUTE] * 16)["replies"]), 16)

    def test_a_slow_request_in_the_quick_lane_holds_up_no_other(self):
        server = self.serve("--threads", 1, *PATIENT)
        hog = self.client(server.url)
        # With a longer form of msgpack's string, it is not seen to be long work.
        bodies = [msgpack.packb(ENDLESS).replace(b"\xa8simulate", b"\xd9\x08simulate"), msgpack.packb(ROUTE)]
        hog.socket.sendall(b"".join(hog.head(len(body)) + body for body in bodies))
        self.assertEqual(hog.receive()["cost"], 13)
        other = self.client(server.url)
        for _ in range(3):
            self.assertEqual(other.ask(ROUTE)["cost"], 13)

    def test_a_full_queue_refuses_the_greedy_at_once(self):
        server = self.serve("--threads", 1, "--max-queue", 10, *PATIENT)
        greedy, modest = self.occupy_long_lane(server.url), self.client(server.url)
        send_together(greedy, [ENDLESS] * 30)
        refusals = [greedy.receive() for _ in range(20)]
        self.assertEqual({outcome(reply) for reply in refusals}, {"busy"})
        self.assertIn("overloaded", refusals[0]["error"]["message"])
        send_together(modest, [MATRIX, MATRIX, {**MATRIX, "deadline_ms": 0.01}])
        self.assertEqual([outcome(greedy.receive()) for _ in range(2)], ["busy"] * 2)
        greedy.close()
        self.assertEqual(sorted(outcome(modest.receive()) for _ in range(3)), ["deadline", "ok", "ok"])

    def test_a_wait_is_bounded(self):
        server = self.serve("--threads", 1, "--max-wait-ms", 300)
        hog = self.client(server.url)
        send_together(hog, [ENDLESS] * 2)
        self.assertEqual(outcome(hog.receive()), "busy")

    def test_a_flood_gets_one_reply_for_each_request(self):
        client = self.client(self.serve_ipc("--max-queue", 50).url)
        send_together(client, [ROUTE] * 3000)
        outcomes = {}
        for _ in range(3000):
            head = client.read(13)
            outcomes[head[9:]] = outcome(msgpack.unpackb(client.read(int.from_bytes(head[1:9], "big") - 4)))
        self.assertEqual((len(outcomes), set(outcomes.values()) - {"ok"}), (3000, {"busy"}))
        self.assert_soon(lambda: client.ask(ROUTE)["ok"])


class SharedBatches(OverloadTest):
    # Every reply differs from its neighbours', and some are failures.
    REQUESTS = [{"op": "route", "from": {"zone": "field", "at": [i % 67, i % 50]},
                 "to": {"zone": "field", "at": [0, 0]}} for i in range(1001)]

    def serve_a_copy(self, *flags):
        self.world = shutil.copy(self.world, self.folder)
        return self.serve(*flags, "--admin", "tcp://127.0.0.1:0")

    def test_helpers_change_no_reply(self):
        alone, helped = (self.client(self.serve("--threads", threads).url) for threads in (1, 4))
        for size in (255, 256, 257, 1001, 1001):
            replies = []
            for client in (alone, helped):
                client.send({"op": "batch", "requests": self.REQUESTS[:size]})
                replies.append(client.receive_bytes())
            self.assertTrue(replies[0] == replies[1], size)
        self.assertEqual({outcome(reply) for reply in msgpack.unpackb(replies[1])["replies"]}, {"ok", "off_map"})

    def test_helpers_keep_to_the_batchs_world(self):
        server = self.serve_a_copy("--threads", 3)
        client, admin = self.client(server.url), self.client(server.admin_url)
        for turn in range(6):
            client.send({"op": "batch", "requests": [ROUTE] * 1000})
            for change in ("close_link", "open_link"):
                self.assertTrue(admin.call("edit", changes=[{"do": change, "name": "tunnel"}], durable=False)["ok"])
            seen = {(reply["revision"], reply["cost"]) for reply in client.receive()["replies"]}
            self.assertEqual(len(seen), 1, (turn, seen))

    def test_a_helpers_trouble_is_the_whole_batchs(self):
        server = self.serve_a_copy("--threads", 3, "--max-reply-mib", 1)
        client, many = self.client(server.url), [ROUTE] * 300
        self.assertEqual(outcome(client.call("batch", requests=[*many, BIG_REPLY])), "too_large")
        self.assertEqual(outcome(client.call("batch", requests=[*many, ENDLESS], deadline_ms=50)), "deadline")
        admin = self.client(server.admin_url)
        client.send({"op": "batch", "requests": [*many, {**ROUTE, "min_revision": 1}]})
        admin.call("edit", changes=[{"do": "close_link", "name": "ferry"}], durable=False)
        seen = {reply.get("revision", "conflict") for reply in client.receive()["replies"]}
        self.assertIn(seen, [{1}, {0, "conflict"}])  # the latter if the edit took over a second


class Memory(OverloadTest):
    def test_replies_that_outrun_their_reader_arrive_whole(self):
        for url in self.serve(*PATIENT, listen=["tcp://127.0.0.1:0", f"ipc://{self.folder}/socket"]).urls:
            client, expected = self.client(url), []
            for request in (ROUTE, BIG_REPLY):
                client.send(request)
                expected.append(client.receive_bytes())
            send_together(client, [ROUTE] * 1500 + [BIG_REPLY, ROUTE] * 4)
            self.assertEqual(outcome(self.client(url).ask(BIG_REPLY)), "ok")  # meanwhile its socket fills
            replies = [client.receive_bytes() for _ in range(1508)]
            self.assertEqual([replies.count(each) for each in expected], [1504, 4])

    def test_replies_are_capped(self):
        client = self.client(self.serve("--max-reply-mib", 1).url)
        error = client.ask(BIG_REPLY)["error"]
        self.assertEqual(error["code"], "too_large")
        self.assertIn(str(MEBIBYTE), error["message"])
        self.assertEqual(client.ask(ROUTE)["cost"], 13)

    def test_a_reply_must_fit_the_buffers(self):
        done = run("serve", self.world, "--listen", "tcp://127.0.0.1:0", "--max-buffer-mib", 64, "--max-reply-mib", 33)
        self.assertEqual(done.returncode, 2)
        self.assertIn("at most half of --max-buffer-mib", done.stderr)

    def test_half_sent_messages_count_and_their_senders_go_first(self):
        url = self.serve_ipc("--max-buffer-mib", 64, "--stall-ms", 600_000).url
        client, hoarders = self.client(url), [self.client(url) for _ in range(2)]
        for hoarder in hoarders:
            hoarder.socket.sendall(hoarder.head(24 * MEBIBYTE - 4096) + bytes(17 * MEBIBYTE))
        big = {**ROUTE, "to": "x" * 100_000}
        self.assertIn("too many bytes", client.ask(big)["error"]["message"])
        self.assertEqual(client.ask(ROUTE)["cost"], 13)
        self.assertEqual(outcome(client.ask(BIG_REPLY)), "ok")  # requests leave room for replies
        self.assert_soon(lambda: outcome(client.ask(big)) != "busy")
        self.assertEqual(len(client.ask(BIG_REPLY)), len(self.client(url).ask(BIG_REPLY)))


class Connections(OverloadTest):
    def is_greeted(self, url):
        with connect(url) as link:
            return bool(link.recv(8))

    def test_connections_are_capped_but_not_the_admins(self):
        server = self.serve("--max-connections", 2, "--admin", "tcp://127.0.0.1:0")
        first, second = self.client(server.url), self.client(server.url)
        self.assertFalse(self.is_greeted(server.url))
        self.assertTrue(self.is_greeted(server.admin_url))
        self.assertEqual(first.ask(ROUTE)["cost"], 13)
        second.close()
        self.assert_soon(lambda: self.is_greeted(server.url))

    def test_the_stalled_are_dropped_and_the_idle_are_not(self):
        url = self.serve("--stall-ms", 500).url
        idle, in_head, in_body = (self.client(url) for _ in range(3))
        in_head.socket.sendall(b"\0\0\0")
        in_body.socket.sendall(in_body.head(1000) + b"\x81")
        with connect(url) as silent, connect(url) as stammering:
            stammering.sendall(b"\0SP")
            for link in (silent, stammering, in_head.socket, in_body.socket):
                self.assert_cut_off(link)
        self.assertEqual(idle.ask(ROUTE)["cost"], 13)

    def test_an_idle_connection_is_probed_within_a_minute(self):
        client = self.client(self.serve().url)
        ports = [f"{end[1]:04X}" for end in (client.socket.getpeername(), client.socket.getsockname())]

        def seconds_to_probe():
            with open("/proc/net/tcp", encoding="ascii") as table:
                timers = [row[5] for row in map(str.split, table) if [row[1][-4:], row[2][-4:]] == ports]
            return [int(timer[3:], 16) / os.sysconf("SC_CLK_TCK") for timer in timers if timer.startswith("02:")]

        self.assert_soon(lambda: any(seconds <= 60 for seconds in seconds_to_probe()))

    def test_it_asks_for_the_descriptors_that_it_needs_or_takes_fewer_connections(self):
        for hard_limit, words in ((1000, "listening on"), (200, "takes 100 connections rather than 500")):
            limits = functools.partial(resource.setrlimit, resource.RLIMIT_NOFILE, (100, hard_limit))
            command = [PROGRAM, "serve", self.world, "--listen", "tcp://127.0.0.1:0", "--max-connections", "500"]
            with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", preexec_fn=limits) as process:
                line = next((line for line in process.stderr if "listening on" in line or "connections" in line), "")
                allowed = resource.prlimit(process.pid, resource.RLIMIT_NOFILE)[0]
                process.kill()
            self.assertIn(words, line)
            self.assertEqual(allowed, min(hard_limit, 948))

    def test_it_outlasts_a_lack_of_descriptors(self):
        server = self.serve()
        client, pid = self.client(server.url), server.process.pid
        client.ask(ROUTE)
        limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (len(os.listdir(f"/proc/{pid}/fd")) + 3, limits[1]))
        crowd = [connect(server.url) for _ in range(20)]
        self.assertEqual(client.ask(ROUTE)["cost"], 13)
        self.assertFalse(select.select([crowd[-1]], [], [], 0.2)[0])
        for link in crowd:
            link.close()
        self.assertEqual(self.client(server.url).ask(ROUTE)["cost"], 13)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)


if __name__ == "__main__":
    unittest.main()
