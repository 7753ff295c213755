"""Patch day: reloads, SIGHUP, builds and backups under a running server."""
import contextlib
import os
import resource
import signal
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import Client
from living import BREACHED, GAP, NO_FERRY, LivingTest

ASIDE = {**GAP, "rect": [1, 3, 1, 3]}


class Reload(LivingTest):
    @contextlib.contextmanager
    def steady_requests(self):
        """Each batch must be answered, and all of it from one world. Yields the costs seen."""
        done, seen = threading.Event(), set()

        def ask():
            with Client(self.server.url) as client:
                while not done.wait(0.001):
                    replies = client.call("batch", requests=[{"op": "route", "from": "west", "to": "east"}] * 20)
                    (cost, _), = {(reply["cost"], reply["revision"]) for reply in replies["replies"]}
                    seen.add(round(cost))

        with ThreadPoolExecutor(2) as pool:
            askers = [pool.submit(ask) for _ in range(2)]
            try:
                self.assert_soon(lambda: seen)
                yield seen
            finally:
                done.set()
            for asker in askers:
                asker.result()

    def test_a_build_over_a_served_world_then_a_reload(self):
        self.start()
        self.edit(ASIDE, NO_FERRY)
        with self.steady_requests() as seen:
            self.rebuild(BREACHED)
            before = self.edit({**ASIDE, "name": "late"})
            self.assertEqual(self.cost(), 16)
            reply = self.admin.call("reload")
            self.assertEqual(self.cost(), 8)
            self.assert_soon(lambda: seen == {8, 16})
        self.assertGreater(reply["revision"], before)
        self.assertEqual([(each["change"], "ferry" in each["problem"]) for each in reply["dropped"]],
                         [(NO_FERRY, True)])
        self.server.stop()
        self.start()
        self.assertEqual((self.cost(), self.in_force()), (8, [ASIDE, {**ASIDE, "name": "late"}]))

    def test_reloads_of_other_files_among_edits(self):
        self.rebuild(BREACHED, self.folder / "8.db")
        self.rebuild({}, self.folder / "16.db")
        self.start()
        patcher = self.client(self.server.admin_url)
        with self.steady_requests():
            for number, cost in enumerate([8, 16] * 3):
                patcher.send({"op": "reload", "world": str(self.folder / f"{cost}.db")})
                self.edit({**ASIDE, "name": f"rock{number}"}, durable=False)
                self.assertEqual((patcher.receive().get("dropped"), self.cost()), ([], cost))
        self.assertEqual(len(self.in_force()), 6)

    def check_sighup(self, admin):
        self.command("edit", self.world, "--close-link", "ferry", "--block", "door=crypt:2,0,2,0")
        self.start(admin=admin)
        with self.steady_requests() as seen:
            self.rebuild(BREACHED)
            self.server.process.send_signal(signal.SIGHUP)
            self.assert_logged("reloaded at revision")
            self.assert_soon(lambda: seen == {8, 16})
        self.assert_logged('close_link "ferry" no longer applies')
        self.assertNotIn("door", "".join(self.server.log))
        self.assertEqual(self.cost("hall", "tomb"), 10)
        (self.folder / "junk").write_text("not a world\n" * 100)
        os.replace(self.folder / "junk", self.world)
        self.server.process.send_signal(signal.SIGHUP)
        self.assert_logged("the old world is still served")
        self.assertEqual((self.cost(), self.server.stop()), (8, 0))

    def test_sighup_with_admin(self):
        self.check_sighup(admin=True)

    def test_sighup_without_admin(self):
        self.check_sighup(admin=False)

    def test_a_bad_file_leaves_the_old_world(self):
        self.start()
        revision = self.edit(NO_FERRY)
        (self.folder / "junk").write_text("not a world\n" * 100)
        self.assert_refused(self.admin.call("reload", world=str(self.folder / "junk")), "bad_world", "junk")
        self.assert_refused(self.admin.call("reload", world=str(self.folder / "absent")), "io_error", "absent")
        self.assertEqual((self.cost(), self.route()["revision"], self.edit(GAP)), (16, revision, revision + 1))

    def test_a_lifetime_ends_without_admin(self):
        self.command("edit", self.world, "--close-link", "ferry", "--lifetime", 0.3)
        self.start(admin=False)
        self.assert_soon(lambda: self.cost("west", "beach") == 5)
        self.command("route", self.world, "west", "beach")

    def test_each_lifetime_has_its_revision_whoever_ends_it(self):
        self.command("edit", self.world, "--close-link", "ferry", "--block", "cart=yard:4,4,4,4", "--lifetime", 0.05)
        for admin in (False, True):
            self.start(admin=admin)
            self.assert_soon(lambda: self.cost() == 16)
            self.assertEqual(self.route()["revision"], 3)
            self.server.stop()


class Files(LivingTest):
    def test_several_servers_share_a_read_only_file(self):
        self.command("edit", self.world, "--close-link", "ferry")
        before = self.world.read_bytes()
        self.world.chmod(0o444)
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        for _ in range(2):
            self.start(admin=False)
            self.assertEqual((self.cost(), self.cost("west", "beach")), (16, "no_route"))
        self.assertEqual(self.world.read_bytes(), before)

    @unittest.skipIf(os.geteuid() == 0, "root may write to any file")
    def test_a_read_only_file_refuses_edits(self):
        self.world.chmod(0o444)
        self.start()
        self.assert_refused(self.admin.call("edit", changes=[GAP]), "io_error")
        self.assertEqual((self.cost(), self.in_force()), (16, []))

    def test_a_full_disk_leaves_memory_and_file_alike(self):
        self.start()
        self.edit(NO_FERRY)
        unlimited = resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited[1]))
        self.assert_refused(self.admin.call("edit", changes=[GAP], id="a"), "io_error")
        self.assertEqual((self.cost(), self.in_force()), (16, [NO_FERRY]))
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, unlimited)
        self.edit(ASIDE, id="a")
        self.server.process.kill()
        self.server.stop()
        self.start()
        self.assertEqual(self.in_force(), [NO_FERRY, ASIDE])

    def test_only_one_server_takes_edits(self):
        self.start()
        self.command("serve", self.world, "--listen", "tcp://127.0.0.1:0", "--admin", "tcp://127.0.0.1:0", status=2)
        self.edit(GAP)
        self.start(admin=False)
        self.assertEqual(self.cost(), "no_route")

    def test_backups_while_serving(self):
        self.start()
        self.edit(GAP, durable=False)
        for name, where in (("by-file.db", self.world), ("by-server.db", self.server.admin_url)):
            self.command("backup", where, name, cwd=self.folder)
            self.command("route", self.folder / name, "west", "east", status=1)
            self.command("backup", where, self.world, status=2)
        self.edit({"do": "unblock", "name": "cart"})
        self.assertIn("cart", self.command("edits", self.folder / "by-server.db").stdout)


if __name__ == "__main__":
    unittest.main()
