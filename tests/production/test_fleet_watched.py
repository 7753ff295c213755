"""A replica as it is run for real: with a token, probes, metrics and a log."""
import base64
import re
import signal
import unittest

import msgpack

from fleets import FleetTest, block, until
from scraping import probe, scrape

TOKEN = "a-token-that-must-stay-secret"
RELOADS = 'wayfare_reloads_total{result="%s"}'


class WatchedReplica(FleetTest):
    def setUp(self):
        super().setUp()
        token_file = self.folder / "token"
        token_file.write_text(TOKEN)
        token_file.chmod(0o600)
        self.nats.start()
        self.one = self.replica("--admin-token-file", token_file, "--http", 0, "--slow-ms", 0.001).start()
        self.http = re.search(r"http://\S+", self.one.log)[0]

    def test_the_token_guards_it_and_is_written_nowhere(self):
        self.assert_refused(self.one.edit(block("pebble")), "forbidden", "token")
        self.assertEqual(self.one.edit(block("boulder"), token=TOKEN), {"ok": True, "revision": 1})
        self.one.says("boulder")  # as a slow request
        self.assertEqual(self.one.stop(), 0)
        self.nats.stop()
        for folder in (self.nats.store, self.one.folder):
            written = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
            self.assertEqual([word.encode() in written for word in ("boulder", TOKEN)], [True, False], folder)

    def test_its_reloads_are_counted_but_not_a_sighup(self):
        self.one.process.send_signal(signal.SIGHUP)
        self.one.says("whole fleet")
        self.assertFalse(self.one.admin("reload", world=str(self.folder / "none"), token=TOKEN)["ok"])
        self.assertTrue(self.one.admin("reload", world=str(self.world), token=TOKEN)["ok"])
        metrics = scrape(self.http)
        self.assertEqual([metrics[RELOADS % result] for result in ("ok", "failed")], [1, 1])

    def test_an_entry_from_another_history_is_reported(self):
        for name in "ab":
            self.assertTrue(self.one.edit(block(name), token=TOKEN)["ok"])
        line, packed = base64.b64decode(self.nats.manage("MSG.GET", seq=3)["message"]["data"]).split(b"\n", 1)
        sent = msgpack.unpackb(packed)
        self.assertEqual(sent["seen"], 2)
        for shift in (0, 0.001):
            tick = {"kind": "tick", "seen": 2, "seen_time": sent["seen_time"] + shift}
            self.nats.append(line + b"\n" + msgpack.packb(tick))
        self.one.says("the sender of entry 5 had another entry 2")
        until(lambda: scrape(self.http)["wayfare_fleet_position"] == 5)
        self.assertEqual(until(lambda: scrape(self.http)["wayfare_fleet_forks_total"]), 1)
        self.assertEqual(probe(self.http, "/readyz"), (200, "ok\n"))

    def test_an_outage_shows_in_the_metrics_and_leaves_it_ready(self):
        before = scrape(self.http)
        self.assertEqual((before["wayfare_fleet_connected"], before["wayfare_fleet_lag_entries"]), (1, 0))
        self.assertTrue(self.one.edit(block("boulder"), token=TOKEN)["ok"])
        until(lambda: scrape(self.http)["wayfare_fleet_position"] > before["wayfare_fleet_position"])
        self.nats.kill()
        until(lambda: scrape(self.http)["wayfare_fleet_connected"] == 0)
        self.assertEqual(probe(self.http, "/readyz"), (200, "ok\n"))


if __name__ == "__main__":
    unittest.main()
