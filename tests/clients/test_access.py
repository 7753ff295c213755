"""TLS and the token, in the Python, Lua and C# clients. tests/e2e/test_serve_access.py tries the C one."""
import asyncio
import os
import re
import shutil
import ssl
import subprocess
import sys
import unittest

from certificates import OTHER_TOKEN, RSA, TOKEN, Certificates
from harness import PATIENCE, ROOT, Server, WorldTest
from mono import CHECK, RUNTIME, TESTS, compile_csharp, run_mono

sys.path.insert(0, str(ROOT / "clients/python"))
import wayfare  # noqa: E402

TLS = "tls+tcp://127.0.0.1:0"
ROUTES = [wayfare.questions.route("well", "lighthouse")] * 500


class Access(WorldTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        files = cls.files = Certificates(cls.world.parent, RSA)  # Mono reads no other kind
        cls.guarded = cls.start(shutil.copy(cls.world, files.folder / "copy.db"), *files.serving(), "--tls-client-ca",
                                files.ca, "--admin", TLS, "--admin-token-file", files.token)
        cls.open = cls.start(cls.world, *files.serving())
        cls.misnamed = cls.start(cls.world, *files.serving(files.misnamed))

    @classmethod
    def start(cls, world, *flags):
        server = Server(world, *flags, listen=(TLS,))
        cls.addClassCleanup(server.stop)
        return server

    def assert_ends(self, pattern, ask, url, ca, certified=False, token=""):
        """A client goes on trying until its timeout, so a failure gets a short one, and more on a slow machine."""
        for timeout in (0.15, 0.6, 2.5, 10) if pattern.startswith("no_connection") else (PATIENCE / 2,):
            outcome = ask(url, timeout, ca, certified, token)
            if re.match(pattern, outcome) or outcome.startswith("cost"):
                break
        self.assertRegex(outcome, pattern)
        self.assertNotIn(TOKEN, outcome)

    def try_client(self, ask):
        ca, admin = self.files.ca, self.guarded.admin_url
        self.assert_ends("cost 13", ask, admin, ca, True, TOKEN + "\n")
        self.assert_ends("cost 13", ask, self.open.url.replace("127.0.0.1", "localhost"), ca)
        self.assert_ends("forbidden", ask, admin, ca, True, OTHER_TOKEN)
        self.assert_ends("no_connection", ask, admin, ca, False, TOKEN)
        self.assert_ends("no_connection.*certificate", ask, self.open.url, self.files.impostor)
        self.assert_ends("no_connection.*(certificate|tls.ca)", ask, self.open.url, "")
        self.assert_ends("no_connection.*not (valid )?for", ask, self.misnamed.url, ca)
        self.assert_ends("no_connection|bad_reply", ask, self.open.url.removeprefix("tls+"), "")

    def try_python(self, batches):
        def ask(url, timeout, ca, certified, token):
            context = ssl.create_default_context(cafile=ca) if ca else None
            if certified:
                context.load_cert_chain(self.files.client, self.files.key)
            try:
                return f"cost {batches(url, timeout, tls=context, token=token)[-1].cost}"
            except wayfare.WayfareError as error:
                return f"{error.code}: {error}"
        self.try_client(ask)

    def test_python(self):
        def batches(*arguments, **keys):
            with wayfare.Client(*arguments, **keys) as client:
                return client.batch(ROUTES) + client.batch(ROUTES)
        self.try_python(batches)

    def test_asyncio(self):
        async def batches(*arguments, **keys):
            async with wayfare.AsyncClient(*arguments, **keys) as client:
                return await client.batch(ROUTES) + await client.batch(ROUTES)
        self.try_python(lambda *arguments, **keys: asyncio.run(batches(*arguments, **keys)))

    def test_lua(self):
        def ask(url, timeout, ca, certified, token):
            own = (self.files.client, self.files.key) if certified else ("", "")
            done = subprocess.run(["lua5.4", ROOT / "tests/clients/lua/access.lua", url, str(timeout), ca, *own, token],
                                  env={**os.environ, "LUA_PATH": f"{ROOT}/clients/lua/?.lua;;"}, capture_output=True,
                                  encoding="utf-8", timeout=PATIENCE, check=False)
            return done.stdout + done.stderr
        self.try_client(ask)

    def test_csharp(self):
        program = compile_csharp(self.folder / "access.exe", [*RUNTIME, CHECK, TESTS / "Access.cs"])
        bundle = self.folder / "client.pfx"
        self.files.openssl("pkcs12", "-export", "-in", self.files.client, "-inkey", self.files.key, "-out", bundle,
                           "-passout", "pass:word", "-keypbe", "PBE-SHA1-3DES", "-certpbe", "NONE", "-macalg", "sha1")
        self.try_client(lambda url, timeout, ca, certified, token:
                        run_mono(program, url, max(timeout, 0.5), ca, bundle if certified else "", token))


if __name__ == "__main__":
    unittest.main()
