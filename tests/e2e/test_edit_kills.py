"""A server that is killed at any moment loses no edit that it acknowledged, and keeps no half of one."""
import random
import threading
import unittest

from harness import Client, Server, rounds
from living import GAP, LivingTest, changes_of

KILLS = rounds(200)


def state_after(number):
    """Each edit replaces the last one's blocks and link with its own."""
    return [{**GAP, "name": f"a{number}"}, {**GAP, "name": f"b{number}", "zone": "isle", "rect": [4, 3, 4, 3]},
            {"do": "add_link", "name": f"c{number}", "from": "west", "to": "east", "cost": number}] if number else []


def edit_of(number):
    undo = [{"do": "unblock" if each["do"] == "block" else "remove_link", "name": each["name"]}
            for each in state_after(number - 1)]
    return {"op": "edit", "id": f"edit-{number}", "changes": undo + state_after(number)}


class Kills(LivingTest):
    def check_state(self, admin, acknowledged):
        """Returns the revision, which counts the edits."""
        listing = admin.call("edits")
        revision = listing["revision"]
        self.assertIn(revision - acknowledged, (0, 1))
        self.assertEqual([each["name"] for each in changes_of(listing)],
                         [each["name"] for each in state_after(revision)])
        self.assertEqual(admin.call("route", **{"from": "west", "to": "east"})["cost"], revision or 16)
        return revision

    def test_random_kills_in_a_stream_of_edits(self):
        chance, acknowledged = random.Random(6), 0
        for _ in range(KILLS):
            with Server(self.world, "--threads", 1, "--admin", "tcp://127.0.0.1:0") as server, \
                    Client(server.admin_url) as admin:
                self.check_state(admin, acknowledged)
                # The edit that got no reply is sent again, whether it was made or not.
                acknowledged += 1
                self.assertEqual(admin.ask(edit_of(acknowledged)), {"ok": True, "revision": acknowledged})
                killer = threading.Timer(chance.uniform(0, 0.004), server.process.kill)
                killer.start()
                with self.assertRaises(ConnectionError):
                    while True:
                        self.assertEqual(admin.ask(edit_of(acknowledged + 1)).get("revision"), acknowledged + 1)
                        acknowledged += 1
                killer.join()
        self.start()
        self.assertGreaterEqual(self.check_state(self.admin, acknowledged), KILLS)


if __name__ == "__main__":
    unittest.main()
