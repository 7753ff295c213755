"""Three replicas under load, while a replica and then NATS are killed and brought back."""
import itertools
import sys
import threading
import time
import unittest

from fleets import FleetTest, until
from harness import PATIENCE, ROOT, SMALL_SOURCE, grid

sys.path.insert(0, str(ROOT / "clients/python"))
import wayfare  # noqa: E402
from wayfare import Position, Shape, changes  # noqa: E402

SIDE = 60


class Load:
    """Readers and writers, each dialled to all of the replicas."""

    def __init__(self, replicas):
        self.urls, self.admin_urls = [each.url for each in replicas], [each.admin_url for each in replicas]
        self.ending = threading.Event()
        self.reads, self.faults, self.outages, self.acknowledged = [], [], [], {}
        jobs = [self.read, self.read, *(lambda n=n: self.write(n) for n in range(3))]
        self.threads = [threading.Thread(target=self.guard, args=(job,), daemon=True) for job in jobs]
        for thread in self.threads:
            thread.start()

    def guard(self, job):
        try:
            job()
        except Exception as fault:
            self.faults.append(repr(fault))

    def read(self):
        with wayfare.Client(self.urls, timeout=PATIENCE) as client:
            while not self.ending.wait(0.002):
                route = client.route(Position("field", (0, 0)), Position("field", (SIDE - 1, SIDE - 1)))
                self.reads.append((route.revision, round(route.cost, 6)))

    def write(self, writer):
        """Each prefers another replica, and sends an edit again, with its id, until it is acknowledged."""
        urls = self.admin_urls[writer:] + self.admin_urls[:writer]
        with wayfare.Client(urls, timeout=PATIENCE) as client:
            for number in itertools.count():
                if self.ending.wait(0.005):
                    return
                name, spot = f"{writer}-{number}", 3 * number + writer
                x, y = 1 + spot * 7 % (SIDE - 2), 1 + spot * 11 % (SIDE - 3)
                edit = [changes.block(name, Shape("field", rect=(x, y, x, y)))]
                if number % 5 == 0:
                    edit.append(changes.block(f"brief-{name}", Shape("field", rect=(y, x, y, x)), lifetime=0.1))
                self.acknowledged[name] = until(lambda: self.send(client, edit, name))

    def send(self, client, edit, name):
        try:
            return client.call("edit", changes=edit, id=name)["revision"]
        except (wayfare.ServerIOError, wayfare.InDoubtError, wayfare.NoConnectionError) as failure:
            self.outages.append(failure.message)
            time.sleep(0.02)
            return None

    def goes_on(self, edits):
        wanted = len(self.reads) + 100, len(self.acknowledged) + edits
        until(lambda: self.faults or (len(self.reads) >= wanted[0] and len(self.acknowledged) >= wanted[1]))

    def end(self):
        self.ending.set()
        for thread in self.threads:
            thread.join()


class ThreeReplicas(FleetTest):
    source = {**SMALL_SOURCE, "field.map": grid(*["." * SIDE] * SIDE),
              "zones.csv": SMALL_SOURCE["zones.csv"] + "field,field.map,1\n"}

    def test_no_read_fails_and_no_acknowledged_edit_is_lost(self):
        replicas = self.fleet(3)
        load = Load(replicas)
        self.addCleanup(load.end)
        load.goes_on(60)
        replicas[0].kill()
        load.goes_on(60)
        self.nats.kill()
        until(lambda: any("nothing was stored" in each for each in load.outages))
        replicas[0].begin().says("waiting to catch up")
        load.goes_on(0)
        self.assertNotIn("listening on", replicas[0].log)
        seen = max(load.acknowledged.values())
        self.nats.start()
        self.assertGreaterEqual(replicas[0].ready().revision, seen)
        load.goes_on(60)
        for replica in replicas[1:]:
            replica.kill()
            load.goes_on(10)
            replica.start()
        load.goes_on(30)
        load.end()
        self.assertEqual(load.faults, [])
        self.assert_alike(replicas, load)

    def assert_alike(self, replicas, load):
        def in_force(replica):
            return [change["name"] for edit in replica.admin("edits")["edits"] for change in edit["changes"]]

        until(lambda: not any(name.startswith("brief") for each in replicas for name in in_force(each)))
        lifetimes = sum(int(name.split("-")[1]) % 5 == 0 for name in load.acknowledged)
        self.assertEqual([each.revision for each in replicas], [len(load.acknowledged) + lifetimes] * 3)
        spots = [{"zone": "field", "at": [x, y]} for x in (0, SIDE - 1) for y in range(0, SIDE, 9)]
        answers = [each.ask("matrix", **{"from": spots, "to": spots}) for each in replicas]
        for replica, answer in zip(replicas, answers):
            log = replica.admin("edits", since=0)["edits"]
            self.assertEqual({edit["id"]: edit["revision"] for edit in log if "id" in edit}, load.acknowledged)
            self.assertEqual(log, replicas[0].admin("edits", since=0)["edits"])
            self.assertCountEqual(in_force(replica), load.acknowledged)
            self.assertTrue(answer["ok"], answer)
            self.assertEqual(answer, answers[0])
        costs = dict(load.reads)
        self.assertEqual([read for read in load.reads if costs[read[0]] != read[1]], [])
        self.assertGreater(len(set(costs.values())), 1)


if __name__ == "__main__":
    unittest.main()
