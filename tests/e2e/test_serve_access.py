"""TLS, the admin token, and who may open an ipc socket."""
import os
import shutil
import signal
import socket
import ssl
import stat
import time
import unittest

import msgpack

from certificates import OTHER_TOKEN, TOKEN, Certificates
from harness import PATIENCE, Client, WorldTest, connect, run

TLS, TCP = "tls+tcp://127.0.0.1:0", "tcp://127.0.0.1:0"
CLOSE = {"op": "edit", "changes": [{"do": "close_link", "name": "ferry"}]}


class AccessTest(WorldTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.files = Certificates(cls.world.parent)

    def assert_fails(self, done, words):
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(words, done.stderr)
        self.assertNotIn(TOKEN, done.stdout + done.stderr)

    def assert_refused(self, words, *flags):
        """There is no such world, so no socket could open even if the check were broken."""
        self.assert_fails(run("serve", self.folder / "absent.db", "--listen", TCP, *flags), words)

    def hang_up_and_await(self, server, words):
        seen, give_up = len(server.log), time.monotonic() + PATIENCE
        server.process.send_signal(signal.SIGHUP)
        while words not in "".join(server.log[seen:]):
            self.assertLess(time.monotonic(), give_up, server.log)
            time.sleep(0.01)

    def test_the_server_proves_its_name(self):
        files = self.files
        server = self.serve(*files.serving(), listen=(TLS, TCP))
        stalled = [connect(server.url) for _ in range(3)]
        stalled[0].sendall(b"\x16\x03\x01\x02\x00\x01")
        self.assert_fails(run("info", server.url, "--tls-ca", files.impostor), "TLS handshake")
        self.assert_fails(run("info", server.url), "needs --tls-ca")
        self.assert_fails(run("info", server.url.removeprefix("tls+")), "tls+tcp://")
        self.assert_fails(run("info", "tls+" + server.urls[1], "--tls-ca", files.ca), "TLS handshake")
        self.assert_fails(run("info", server.urls[1], "--tls-ca", files.ca), "only tls+tcp://")
        self.assertEqual(run("info", server.url, env={**os.environ, "WAYFARE_TLS_CA": str(files.ca)}).returncode, 0)
        for link in stalled:
            link.close()
        self.assertEqual(server.stop(), 0)

    def test_connections_that_break_at_any_stage_are_let_go(self):
        server = self.serve(*self.files.serving(), listen=(TLS,))
        descriptors, context = f"/proc/{server.process.pid}/fd", ssl.create_default_context(cafile=self.files.ca)
        at_rest, give_up = len(os.listdir(descriptors)), time.monotonic() + PATIENCE
        for first_bytes in (b"", b"\x16\x03\x01", b"no handshake") * 8:
            with connect(server.url) as link:
                link.sendall(first_bytes)
            with context.wrap_socket(connect(server.url), server_hostname="localhost") as link:
                link.sendall(b"\0SP\0\0\x30\0\0")
                self.assertEqual(link.recv(3), b"\0SP")
        while len(os.listdir(descriptors)) > at_rest + 1:  # nng opens /dev/urandom when it first needs it
            self.assertLess(time.monotonic(), give_up)
            time.sleep(0.02)

    def test_large_messages_pass_both_ways(self):
        server = self.serve(*self.files.serving(), listen=(TLS,))
        batch = '{"op": "batch", "requests": [%s]}' % ",".join(['{"op":"route","from":"well","to":"lighthouse"}'] * 999)
        self.assertEqual(run("call", server.url, "--tls-ca", self.files.ca, stdin=batch).stdout.count('"legs"'), 999)

    def test_an_edit_needs_both_a_certificate_and_the_token(self):
        files, world = self.files, shutil.copy(self.world, self.folder)
        self.world = world
        server = self.serve(*files.serving(), "--tls-client-ca", files.ca, "--admin", TLS, "--admin-token-file",
                            files.token)
        reload = ("reload", server.admin_url, "--tls-ca", files.ca)
        self.assert_fails(run(*reload, "--token-file", files.token), "TLS handshake")
        self.assert_fails(run(*reload, "--tls-cert", files.impostor, "--tls-key", files.other_key), "TLS handshake")
        reload += files.serving(files.client)
        self.assert_fails(run(*reload, "--token-file", files.other_token), '"token"')
        self.assertEqual(run(*reload, env={**os.environ, "WAYFARE_TOKEN_FILE": str(files.token)}).returncode, 0)

    def test_certificates_are_renewed_without_a_restart(self):
        shown = shutil.copy(self.files.misnamed, self.folder / "shown.pem")
        server = self.serve(*self.files.serving(shown), listen=(TLS,))
        self.assert_fails(run("info", server.url, "--tls-ca", self.files.ca), "TLS handshake")
        shutil.copy(self.files.server, shown)
        self.hang_up_and_await(server, "reloaded")
        context = ssl.create_default_context(cafile=self.files.ca)
        context.wrap_socket(connect(server.url), server_hostname="localhost").close()
        shown.write_text("")
        self.hang_up_and_await(server, "the old certificates still hold")
        with context.wrap_socket(connect(server.url), server_hostname="localhost") as link:
            self.assertEqual(link.version(), "TLSv1.2")

    def test_unfit_files_are_named(self):
        files = self.files
        files.openssl("pkey", "-in", files.key, "-aes128", "-passout", "pass:word", "-out", "locked.key")
        damaged = files.secret("damaged.pem", files.server.read_text().replace("MII", "AAA", 1))
        for words, certificate, key in (("cannot read the key", files.server, self.folder / "absent"),
                                        ("does not belong", files.server, files.other_key),
                                        ("is encrypted", files.server, files.folder / "locked.key"),
                                        ("must be PEM", files.key, files.key), ("damaged", damaged, files.key),
                                        ("expired on", files.issue("old", "DNS:localhost", days=-1), files.key),
                                        ("expires in", files.issue("brief", "DNS:localhost", days=2), files.key)):
            self.assert_refused(words, "--listen", TLS, "--tls-cert", certificate, "--tls-key", key)
        self.assert_refused("needs --tls-cert", "--listen", TLS)
        self.assert_refused("only tls+tcp://", "--tls-client-ca", files.ca)
        for words, text in (("holds no token", "# none\n\n"), ("unfit:2: a token must have 16", TOKEN + "\nshort"),
                            ("without spaces", TOKEN + " x"), ("at most 16", (TOKEN + "\n") * 17)):
            self.assert_refused(words, "--admin", TCP, "--admin-token-file", files.secret("unfit", text))
        exposed = files.secret("exposed", TOKEN)
        exposed.chmod(0o644)
        self.assert_refused("open to every user", "--admin", TCP, "--admin-token-file", exposed)

    def test_an_admin_address_beyond_this_machine_needs_a_token(self):
        for url in ("tcp://:0", "tcp://0.0.0.0:0", "tcp://[::]:0", "tcp://127.0.0.1.invalid:0", "tls+tcp://*:0"):
            self.assert_refused("needs --admin-token-file", "--admin", url)
        self.assert_refused("absent.db", "--admin", "tcp://localhost:0")
        self.assert_refused("in the clear", "--admin", "tcp://:0", "--admin-token-file", self.folder / "absent")

    def test_nothing_is_done_or_told_without_the_token(self):
        self.world = shutil.copy(self.world, self.folder)
        tokens = self.files.secret("rotating", f"# in use\r\n {TOKEN}\r\n")
        server = self.serve("--admin", TCP, "--admin-token-file", tokens)
        admin = self.client(server.admin_url)
        wrong = (None, "", 7, OTHER_TOKEN, TOKEN[:-1], TOKEN + "0", TOKEN + "\0", TOKEN.encode(), [TOKEN], "x" * 300)
        refusals = [admin.ask(request) for request in (
            CLOSE, b"\xc1", [], {"op": "nonsense"}, {"op": "batch", "requests": [{**CLOSE, "token": TOKEN}]},
            *({**CLOSE, "token": token} for token in wrong))]
        self.assertEqual(refusals[0]["error"]["code"], "forbidden")
        self.assertEqual(refusals, refusals[:1] * len(refusals))
        self.assertEqual(admin.call("info", token=TOKEN)["revision"], 0)
        self.assertEqual(admin.call("batch", token=TOKEN, requests=[CLOSE])["replies"][0]["revision"], 1)
        self.assertEqual(self.client(server.url).ask({**CLOSE, "token": TOKEN})["error"]["code"], "forbidden")
        for text, words, admitted in ((f"{OTHER_TOKEN}\n{TOKEN}", "reloaded", [True, True]),
                                      (OTHER_TOKEN, "reloaded", [False, True]), ("", "old tokens", [False, True])):
            tokens.write_text(text)
            self.hang_up_and_await(server, words)
            self.assertEqual([admin.call("info", token=each)["ok"] for each in (TOKEN, OTHER_TOKEN)], admitted)
        told = msgpack.packb(admin.call("edits", token=OTHER_TOKEN))
        server.stop()
        for kept in (told, "".join(server.log).encode(), *(each.read_bytes() for each in self.folder.iterdir())):
            self.assertNotIn(TOKEN.encode(), kept)

    def test_an_ipc_socket_is_opened_only_to_the_group_named_for_it(self):
        self.world = shutil.copy(self.world, self.folder)
        public, admin = self.folder / "public", self.folder / "admin"
        group = 4321 if os.geteuid() == 0 else os.getegid()
        self.addCleanup(os.umask, os.umask(0))
        server = self.serve("--ipc-group", group, "--admin", f"ipc://{admin}", listen=(f"ipc://{public}",))
        self.assertEqual([stat.S_IMODE(each.stat().st_mode) for each in (public, admin)], [0o660, 0o600])
        self.assertEqual(public.stat().st_gid, group)
        with Client(server.url) as client:
            self.assertTrue(client.call("info")["ok"])
        self.assert_refused("has no group", "--admin", f"ipc://{admin}", "--admin-ipc-group", "no such group")
        self.assert_refused("needs --listen ipc://", "--ipc-group", group)

    def test_an_ipc_socket_replaces_no_link_nor_its_target(self):
        target, link = self.folder / "target", self.folder / "link"
        with socket.socket(socket.AF_UNIX) as dead:
            dead.bind(str(target))
        link.symlink_to(target)
        self.assert_fails(run("serve", self.world, "--listen", f"ipc://{link}"), "not a socket")
        self.assertTrue(link.is_symlink() and target.is_socket())


if __name__ == "__main__":
    unittest.main()
