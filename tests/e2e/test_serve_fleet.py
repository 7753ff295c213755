"""Two replicas and NATS, small enough for the sanitizers. tests/production has the rest."""
import unittest

from fleets import FleetTest, block, until
from harness import SMALL_SOURCE, build_world, run


class TwoReplicas(FleetTest):
    def test_they_share_edits_lifetimes_and_reloads_across_an_outage(self):
        one, other = self.fleet(2)
        ferry = {"do": "close_link", "name": "ferry"}
        self.assertEqual(one.edit(ferry, id="storm"), {"ok": True, "revision": 1})
        self.assertEqual(other.edit(ferry, id="storm"), {"ok": True, "revision": 1})
        self.assert_refused(other.edit(block("rock"), id="storm"), "conflict", "other changes")
        self.assert_refused(other.edit(block("rock"), {**ferry, "name": "raft"}), "unknown_name", "changes[1]")
        self.assertEqual(other.edit(block("rock", lifetime=0.05))["revision"], 2)
        self.assertEqual([each.reach(3).revision for each in (one, other)], [3, 3])

        self.nats.kill()
        one.says("taking no edits")
        self.assert_refused(one.edit(block("rock")), "io_error", "nothing was stored")
        self.assertTrue(one.ask("route", **{"from": "well", "to": "lighthouse"})["ok"])
        self.nats.start()
        self.assertEqual(until(lambda: one.edit(block("rock"), id="again").get("revision")), 4)

        links = SMALL_SOURCE["links.csv"].replace("ferry", "barge")
        patch = build_world(self.folder / "patch", {**SMALL_SOURCE, "links.csv": links})
        reply = one.admin("reload", world=str(patch))
        self.assertEqual((reply["revision"], [each["change"] for each in reply["dropped"]]), (5, [ferry]))
        self.assertEqual(other.reach(5).admin("edits"), one.admin("edits"))
        self.assertEqual([one.stop(), other.stop()], [0, 0], one.log + other.log)

    def test_bad_flags_are_refused_without_showing_a_password(self):
        empty = self.folder / "empty"
        empty.touch()
        good = ["--edits", "nats://me:hunter2@127.0.0.1:1"]
        for flags, words in [
                (["--edits", "http://me:hunter2@127.0.0.1:1"], "URL 1 of --edits"),
                (["--edits", "nats://127.0.0.1:1,nats://me:hunter2"], "URL 2 of --edits"),
                (["--edits", "nats://127.0.0.1:70000"], "URL 1 of --edits"),
                (good * 17, "at most 16"),
                ([*good, "--stream", "a.b"], "a stream's name"),
                ([*good, "--nats-credentials", empty], "USER:PASSWORD"),
                ([*good, "--nats-credentials", self.folder / "none"], "cannot read"),
                (["--stream", "a"], "--stream needs --edits")]:
            result = run("serve", self.world, "--listen", "tcp://127.0.0.1:0", *flags)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(words, result.stderr)
            self.assertNotIn("hunter2", result.stderr)


if __name__ == "__main__":
    unittest.main()
