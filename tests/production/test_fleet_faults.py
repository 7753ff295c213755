"""Everything that could make replicas differ, and the procedures of docs/fleet.md."""
import base64
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import unittest
from contextlib import closing
from http.client import HTTPConnection

import msgpack

from fleets import Daemon, FleetTest, Nats, block, until
from harness import PATIENCE, PROGRAM, ROOT, SMALL_SOURCE, Client, build_world, run

TRIP = {"from": "well", "to": "lighthouse"}
PATCHED = {**SMALL_SOURCE, "links.csv": SMALL_SOURCE["links.csv"].replace("0,2,2,0,no", "0,2,7,0,no")}


def readiness(replica):
    with closing(HTTPConnection(re.search(r"http://([\d.:]+)", replica.log)[1], timeout=PATIENCE)) as link:
        link.request("GET", "/readyz")
        return link.getresponse().status


class Order(FleetTest):
    def test_a_write_is_read_on_a_replica_without_admin(self):
        one, = self.fleet(1)
        other = self.replica(admin=False).start()
        for number in range(20):
            revision = one.edit({"do": ("close_link", "open_link")[number % 2], "name": "stairs"})["revision"]
            reply = other.reach(revision - 1).ask("route", min_revision=revision, **TRIP)
            self.assertEqual((reply["revision"], reply["price"]), (number + 1, (200, 0)[number % 2]))

    def test_of_two_edits_that_clash_one_is_made(self):
        replicas = self.fleet(2)
        clients = [self.client(each.admin_url) for each in replicas]
        for number in range(20):
            self.assertTrue(replicas[0].edit(block("rock"))["ok"])
            for client in clients:
                client.send({"op": "edit", "changes": [{"do": "unblock", "name": "rock"}]})
            self.assertCountEqual([client.receive().get("revision") for client in clients], [2 * number + 2, None])

    def test_every_kind_of_change_is_made_as_a_lone_server_makes_it(self):
        one, other = self.fleet(2)
        shutil.copy(self.world, self.folder / "lone.db")
        self.world = self.folder / "lone.db"
        lone = self.client(self.serve("--admin", "tcp://127.0.0.1:0").admin_url)
        for number, edit in enumerate([
                [{"do": "add_instance", "name": "run", "of": ["cave"]}],
                [{"do": "block", "name": "é", "zone": "run/cave", "at": [2, 1, 0], "radius": 0.5}],
                [{"do": "block", "name": "b", "zone": "town", "polygon": [[1, 1], [2, 1], [2, 2]], "heights": [0, 1]}],
                [{"do": "clear", "name": "c", "zone": "town", "rect": [3, 2, 3, 2]}],
                [{"do": "add_link", "name": "l", "from": "well", "to": {"zone": "vault", "at": [1, 1]}, "cost": 2.5,
                  "price": 2 ** 40, "both_ways": True, "kind": "rope", "data": "x\ny", "trigger": 0, "requires": "a"}],
                [{"do": "remove_link", "name": "ferry"}], [{"do": "add_link", "name": "ferry"}],
                [], [block("")], [block("far", zone="moon")], [block("old", lifetime=1e10)]]):
            replies = (one, other)[number % 2].edit(*edit), lone.call("edit", changes=edit)
            self.assertEqual(*(reply.get("revision") or reply["error"]["code"] for reply in replies), replies)
        self.assertEqual(one.admin("edits", since=0), lone.call("edits", since=0))

    def test_a_lifetime_ends_though_its_replica_is_gone(self):
        one, = self.fleet(1)
        one.edit(block("rock", lifetime=0.2))
        one.kill()
        self.assertEqual(self.replica().start().reach(2).admin("edits")["edits"], [])

    def test_worlds_share_a_nats_by_their_streams(self):
        one, = self.fleet(1)
        other = self.replica("--stream", "other", world=build_world(self.folder / "patch", PATCHED)).start()
        self.assertEqual([each.edit(block("rock"), id="a")["revision"] for each in (one, other)], [1, 1])

    def test_an_edit_that_nats_would_not_take_is_refused(self):
        one, = self.fleet(1)
        self.assert_refused(one.edit(*(block(f"{n:0999}") for n in range(1100))), "too_large", "max_payload")
        self.assertEqual(one.edit(block("rock"))["revision"], 1)


class Files(FleetTest):
    def test_a_replica_that_starts_from_something_else_is_refused(self):
        self.fleet(1)
        self.assertIn("began from", self.replica(world=build_world(self.folder / "patch", PATCHED)).refusal())
        edited = self.replica()
        self.assertEqual(run("edit", edited.world, "--close-link", "ferry").returncode, 0)
        self.assertIn("at revision 1", edited.refusal())

    def test_only_the_fleet_changes_a_replicas_file(self):
        one, = self.fleet(1)
        one.process.send_signal(signal.SIGHUP)
        one.says("reloads with its whole fleet")
        self.assertEqual(one.stop(), 0)
        for words in (["edit", one.world, "--close-link", "ferry"],
                      ["serve", one.world, "--listen", one.url, "--admin", one.admin_url],
                      ["build", self.world.parent / "source", "-o", one.world]):
            result = run(*words)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("a replica's file", result.stderr)
        self.assertEqual(one.start().revision, 0)

    def test_a_full_disk_stops_a_replica_until_there_is_room(self):
        one, = self.fleet(1)
        other = self.replica("--http", 0).begin(restore_signals=False).ready()  # Python ignores SIGXFSZ
        limits = resource.prlimit(other.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(other.process.pid, resource.RLIMIT_FSIZE, (4096, limits[1]))
        self.assert_refused(other.edit(block("a"), id="a"), "in_doubt", "stored as entry 2")
        self.assertEqual(one.edit(block("b"))["revision"], 2)
        self.assert_refused(other.says("not ready").edit(block("c")), "io_error", "nothing was stored")
        self.assertEqual((other.revision, readiness(other)), (0, 503))
        resource.prlimit(other.process.pid, resource.RLIMIT_FSIZE, limits)
        self.assertEqual(until(lambda: other.edit(block("a"), id="a").get("revision")), 1)
        self.assertEqual((other.revision, readiness(other)), (2, 200))

    def test_patch_day(self):
        one, other = self.fleet(2)
        cost = one.ask("route", **TRIP)["cost"]
        one.edit(block("rock", 7, 1), id="old")
        shutil.copy(build_world(self.folder / "patch", PATCHED), one.folder / "next.db")
        shutil.copy(self.world, other.folder / "next.db")
        self.assert_refused(one.admin("reload", world="log"), "bad_world", "log")
        self.assertEqual(one.admin("reload", world="next.db"), {"ok": True, "dropped": [], "revision": 2})
        self.assertEqual(one.edit(block("log", 6, 1))["revision"], 3)
        self.assertEqual(other.says("next.db holds the world").ask("route", **TRIP)["cost"], cost)
        self.assertIn("not ready", other.log)
        self.assert_refused(other.ask("info", min_revision=2), "conflict", "min_revision")
        shutil.copy(one.folder / "next.db", other.folder / "coming.db")
        os.rename(other.folder / "coming.db", other.folder / "next.db")
        self.assertEqual(run("backup", one.admin_url, self.folder / "copy.db").returncode, 0)
        self.assertEqual(one.edit(block("bush", 5, 1))["revision"], 4)
        for replica in one, other, self.replica(world=self.folder / "copy.db").start():
            self.assertAlmostEqual(replica.reach(4).ask("route", **TRIP)["cost"], cost + 5)
            self.assertEqual(until(lambda: replica.edit(block("rock", 7, 1), id="old").get("revision")), 1)


class Streams(FleetTest):
    def test_no_entry_has_a_message_id_and_a_second_beginning_is_harmless(self):
        """Dropping a duplicate makes the copies in a cluster of NATS 2.9 differ after a restart."""
        one, = self.fleet(1)
        one.edit(block("rock", lifetime=0.01), id="a")
        one.reach(2)
        entries = [self.nats.manage("MSG.GET", seq=number)["message"] for number in (1, 2, 3)]
        self.assertEqual([b"Nats-Msg-Id" in base64.b64decode(entry["hdrs"]) for entry in entries], [False] * 3)
        self.nats.append(base64.b64decode(entries[0]["data"]))
        self.assertEqual(one.edit(block("log"))["revision"], 3)
        self.assertEqual(self.replica().start().revision, 3)

    def test_a_stream_that_has_lost_its_beginning_needs_a_backup(self):
        one, = self.fleet(1)
        for name in "abc":
            one.edit(block(name))
        self.assertEqual(run("backup", one.world, self.folder / "copy.db").returncode, 0)
        self.nats.manage("PURGE")
        self.assertEqual(one.edit(block("d"))["revision"], 4)
        self.assertIn("no longer has entry 1", self.replica().refusal())
        self.assertEqual(self.replica(world=self.folder / "copy.db").start().revision, 4)

    def test_an_entry_that_was_deleted_is_not_skipped(self):
        one, = self.fleet(1)
        for name in "abc":
            one.edit(block(name))
        self.nats.manage("MSG.DELETE", seq=3)
        self.assertIn("no longer has entry 3", self.replica().refusal())

    def test_a_stream_that_is_made_anew_is_not_followed_and_the_fleet_moves(self):
        one, = self.fleet(1)
        one.edit(block("a"), id="a")
        self.nats.manage("DELETE")
        self.assert_refused(one.edit(block("b")), "io_error", "nothing was stored")
        one.says("not ready")
        usurper = self.replica().start()
        for name in "xyz":
            usurper.edit(block(name))
        one.says("made anew")
        self.assertEqual((one.revision, one.stop()), (1, 0))
        self.assertIn("made anew", one.refusal())
        self.assertEqual(run("backup", one.world, self.folder / "seed.db", "--detach").returncode, 0)
        heirs = [self.replica("--stream", "second", world=self.folder / "seed.db").start() for _ in range(2)]
        self.assertEqual([heirs[0].edit(block("b"))["revision"], heirs[1].edit(block("a"), id="a")["revision"]], [2, 1])

    def test_a_stream_that_was_put_back_to_an_earlier_day_is_noticed(self):
        one, other = self.fleet(2)
        other.stop()
        self.nats.stop()
        shutil.copytree(self.nats.store, self.folder / "earlier")
        self.nats.start()
        until(lambda: one.edit(block("lost"), id="lost")["ok"])
        one.stop()
        self.nats.stop()
        self.nats.store = self.folder / "earlier"
        self.nats.start()
        self.assertIn("lost its end", one.refusal())
        self.assertEqual([other.start().edit(block("a"))["revision"], other.edit(block("b"))["revision"]], [1, 2])
        self.assertIn("lost its end", one.refusal())

    def test_what_no_replica_wrote_is_passed_over_but_a_later_version_is_waited_for(self):
        one, = self.fleet(1)
        self.nats.append(b"hello")
        self.assertEqual(one.says("passed over entry 2").edit(block("a"))["revision"], 1)
        later = msgpack.packb({"kind": "edit", "changes": [block("b", colour="red")]})
        self.nats.append(b"wayfare 1\n" + later)
        self.assert_refused(one.says("not ready").edit(block("c")), "io_error", "cannot read entry 4")
        self.assertEqual(one.revision, 1)
        self.assertIn("colour", self.replica().refusal())

    def test_a_later_format_is_not_read(self):
        self.fleet(1)
        self.nats.append(b"wayfare 2\n" + msgpack.packb({"kind": "tick"}))
        self.assertIn("a later format", self.replica().refusal())


class Manual(FleetTest):
    def test_its_commands_work_in_order(self):
        self.nats.start()  # in the place of the page's, whose port may be taken
        (self.folder / "data").symlink_to(ROOT / "data")
        run("build", "data/demo", "-o", "demo.world", cwd=self.folder).check_returncode()
        blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/fleet.md").read_text("utf-8"))
        lines = "".join(blocks).replace("nats://127.0.0.1:4222", self.nats.url).splitlines()
        self.assertTrue(lines[0].startswith("nats-server"))
        for number, line in enumerate(lines[1:]):
            words = [PROGRAM if word == "wayfare" else word for word in shlex.split(line)]
            if words[-1] == "&":
                self.own(Daemon(self.folder / f"{number}.log")).launch(*words[:-1], cwd=self.folder).says("listening")
            else:
                result = subprocess.run(words, cwd=self.folder, capture_output=True, timeout=PATIENCE, check=False)
                self.assertEqual(result.returncode, 0, (line, result.stderr))
        for name in "one", "two", "three", "seed":
            self.assertEqual(self.client(f"ipc://{self.folder}/{name}").call("info", min_revision=2)["revision"], 2)


class Connections(FleetTest):
    def test_credentials_are_used_and_never_shown(self):
        self.nats.start("--user", "game", "--pass", "hunter2")
        secret = self.folder / "secret"
        secret.write_text("game:hunter2\n")
        by_url = self.replica(urls=self.nats.url.replace("//", "//game:hunter2@")).start()
        by_file = self.replica("--nats-credentials", secret).start()
        self.assertEqual([by_url.edit(block("a"))["revision"], by_file.edit(block("b"))["revision"]], [1, 2])
        wrong = self.replica(urls=self.nats.url.replace("//", "//game:hunter3@")).refusal()
        self.assertIn("credentials", wrong)
        self.nats.kill()
        refusal = by_url.says("taking no edits").edit(block("c"))["error"]["message"]
        self.assertNotIn("hunter", wrong + refusal + by_url.log + by_file.log)

    def test_any_of_several_urls_will_do(self):
        gone = self.own(Nats(self.folder, "gone")).start("--auth", "sesame")
        self.nats.start("--auth", "sesame")
        gone.kill()
        (self.folder / "token").write_text("sesame")
        one = self.replica("--nats-credentials", self.folder / "token", urls=f"{gone.url},{self.nats.url}").start()
        self.assertEqual(one.edit(block("a"))["revision"], 1)

    def test_tls_trusts_only_a_known_certificate_for_that_host(self):
        key, certificate = self.folder / "key.pem", self.folder / "certificate.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-keyout", key, "-out", certificate, "-subj", "/CN=localhost"], capture_output=True, check=True)
        port = self.nats.start("--tls", "--tlscert", certificate, "--tlskey", key).port
        trusting = {**os.environ, "SSL_CERT_FILE": str(certificate)}
        self.replica(urls=f"tls://localhost:{port}").begin().says("no TLS certificate")
        self.replica(urls=f"tls://127.0.0.1:{port}").begin(env=trusting).says("no TLS certificate")
        one = self.replica(urls=f"tls://localhost:{port}").begin(env=trusting).ready()
        self.assertEqual(one.edit(block("a"))["revision"], 1)

    def test_an_edit_that_nats_never_answers_is_in_doubt(self):
        settings = self.folder / "nats.conf"
        settings.write_text('authorization {users = [{user: a, password: a},'
                            ' {user: b, password: b, permissions: {publish: {deny: "wayfare.>"}}}]}')
        self.nats.start("-c", settings)
        one, other = (self.replica(urls=self.nats.url.replace("//", f"//{user}:{user}@")).start() for user in "ab")
        self.assert_refused(other.edit(block("a"), id="a"), "in_doubt", "may have been stored")
        self.assertEqual(one.edit(block("a"), id="a")["revision"], 1)

    def test_reads_go_on_while_nats_hangs(self):
        one, = self.fleet(1)
        self.nats.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.nats.process.pid, os.WUNTRACED)
        with Client(one.admin_url) as admin:
            admin.send({"op": "edit", "changes": [block("a")]})
            self.assertTrue(one.ask("route", **TRIP)["ok"])
            self.assert_refused(admin.receive(), "io_error", "nothing was stored")
        self.nats.process.send_signal(signal.SIGCONT)
        self.assertEqual(until(lambda: one.edit(block("b"), id="b").get("revision")), 1)


if __name__ == "__main__":
    unittest.main()
