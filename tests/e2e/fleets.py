"""A NATS server on loopback, and replicas that follow it."""
import json
import os
import re
import shutil
import socket
import subprocess
import time

from harness import PATIENCE, PROGRAM, Client, WorldTest

NATS_SERVER = shutil.which("nats-server", path=os.environ["PATH"] + ":/usr/sbin") or "nats-server"


def until(condition, explain=lambda: "it never came about"):
    """Waits for the condition to give something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(explain())
        time.sleep(0.01)
    return result


class Daemon:
    """A process whose standard error goes to a file, which each start begins anew."""

    def __init__(self, log_file):
        self.log_file, self.process = log_file, None

    def launch(self, *words, **options):
        with open(self.log_file, "wb") as log:
            self.process = subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=log, **options)
        return self

    @property
    def log(self):
        return self.log_file.read_text("utf-8", "replace")

    def says(self, text):
        until(lambda: text in self.log or self.process.poll() is not None, lambda: self.log)
        if text not in self.log:
            raise AssertionError(f"it ended without saying {text!r}: {self.log}")
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)


class Nats(Daemon):
    """It keeps its port and its store from start to start."""

    def __init__(self, folder, name="nats"):
        super().__init__(folder / f"{name}.log")
        self.store, self.port = folder / name, -1

    def start(self, *flags):
        self.launch(NATS_SERVER, "-js", "-sd", self.store, "-a", "127.0.0.1", "-p", self.port, *flags)
        self.says("Server is ready")
        self.port = int(re.search(r"client connections on 127.0.0.1:(\d+)", self.log)[1])
        self.url = f"nats://127.0.0.1:{self.port}"
        return self

    def request(self, subject, body=b""):
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as link, link.makefile("rb") as lines:
            link.sendall(b'CONNECT {"verbose":false}\r\nSUB answer 1\r\nPUB %s answer %d\r\n%s\r\n'
                         % (subject.encode(), len(body), body))
            head = next(line for line in lines if line.startswith(b"MSG"))
            reply = json.loads(lines.read(int(head.split()[-1])))
        assert "error" not in reply, reply
        return reply

    def manage(self, verb, **keys):
        """Asks JetStream's own interface about the default stream."""
        return self.request(f"$JS.API.STREAM.{verb}.wayfare", json.dumps(keys).encode() if keys else b"")

    def append(self, body):
        return self.request("wayfare.edits.wayfare", body)["seq"]


class Replica(Daemon):
    """It works in a folder of its own, and keeps its addresses from start to start."""

    def __init__(self, folder, flags, admin):
        super().__init__(folder / "log")
        self.folder, self.world = folder, folder / "world.db"
        self.url, self.admin_url = f"ipc://{folder}/public", f"ipc://{folder}/admin"
        self.flags = [*flags, *(["--admin", self.admin_url] if admin else [])]

    def begin(self, **options):
        return self.launch(PROGRAM, "serve", self.world, "--threads", 1, "--listen", self.url, *self.flags,
                           cwd=self.folder, **options)

    def ready(self):
        return self.says("listening on")

    def start(self):
        return self.begin().ready()

    def refusal(self):
        """Starts it, and returns what it said on giving up."""
        assert self.begin().process.wait(PATIENCE) != 0
        return self.log

    def ask(self, op, **keys):
        with Client(self.url) as client:
            return client.call(op, **keys)

    def admin(self, op, **keys):
        with Client(self.admin_url) as client:
            return client.call(op, **keys)

    def edit(self, *changes, **keys):
        return self.admin("edit", changes=changes, **keys)

    @property
    def revision(self):
        return self.ask("info")["revision"]

    def reach(self, revision):
        until(lambda: self.revision >= revision, lambda: self.log)
        return self


def block(name, x=1, y=1, **keys):
    return {"do": "block", "name": name, "zone": "town", "rect": [x, y, x, y], **keys}


class FleetTest(WorldTest):
    def setUp(self):
        super().setUp()
        self.nats = self.own(Nats(self.folder))
        self.count = 0

    def own(self, daemon):
        self.addCleanup(daemon.kill)
        return daemon

    def replica(self, *flags, world=None, urls=None, admin=True):
        """On a copy of the world, and not yet started."""
        self.count += 1
        folder = self.folder / str(self.count)
        folder.mkdir()
        replica = self.own(Replica(folder, ["--edits", urls or self.nats.url, *flags], admin))
        shutil.copy(world or self.world, replica.world)
        return replica

    def fleet(self, count):
        self.nats.start()
        return [replica.ready() for replica in [self.replica().begin() for _ in range(count)]]

    def assert_refused(self, reply, code, words):
        self.assertEqual(reply.get("error", {}).get("code"), code, reply)
        self.assertIn(words, reply["error"]["message"])
