"""Where a reader tries a page: a scratch copy of the checkout after `make demo`, a shell, and a server."""
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PATIENCE, PROGRAM, ROOT, Server

ADDRESS = re.compile(r"\b(?:tls\+tcp|tcp|ipc|https?)://[^\s/'\"),]*")
SERVING = re.compile(r"(?m)^(?:build/)?wayfare ((?:serve|view) .*)\n")
PUBLIC, ADMIN, HTTP = "tcp://127.0.0.1:7400", "tcp://127.0.0.1:7401", "http://127.0.0.1:7480"


class Desk:
    def __init__(self, demo, page_text):
        self.folder = Path(tempfile.mkdtemp(prefix="wayfare-docs-"))
        self.server, self.addresses = None, {}
        (self.folder / "build").mkdir()
        (self.folder / "build/wayfare").symlink_to(PROGRAM)
        for library in PROGRAM.parent.glob("libwayfare*"):
            (self.folder / "build" / library.name).symlink_to(library)
        for name in ("data", "include", "clients"):
            (self.folder / name).symlink_to(ROOT / name)
        for name in ("build/demo.db", "demo.world", "served.world"):
            first_mention = re.search(f"(-o )?{re.escape(name)}", page_text)
            if not (first_mention and first_mention[1]):  # a build over an old world would raise its revision
                shutil.copy(demo, self.folder / name)
        path = [str(self.folder / "build"), os.path.dirname(sys.executable), os.environ["PATH"]]
        self.environment = {**os.environ, "PATH": os.pathsep.join(path), "PYTHONDONTWRITEBYTECODE": "1",
                            "no_proxy": "127.0.0.1", "CHECKOUT": str(ROOT), "PYTHONPATH": str(ROOT / "tests/e2e")}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")

    def localise(self, text):
        """Puts the addresses of this desk's server in place of the manual's, and starts one if the page has not."""
        shown = set(ADDRESS.findall(text))
        assert shown <= {PUBLIC, ADMIN, HTTP}, f"an example may ask only {PUBLIC}, {ADMIN} and {HTTP}, not {shown}"
        if shown and not self.server:
            self.serve(f"serve served.world --listen {PUBLIC} --admin {ADMIN} &")
        assert shown <= set(self.addresses), f"the page's server does not listen on all of {shown}"
        return ADDRESS.sub(lambda address: self.addresses[address[0]], text)

    def serve(self, line):
        """With `&` the server stays, in place of the last. Without, it is stopped once it listens, as by Ctrl-C."""
        line = re.sub(r"--http 7480\b", "--http 0", line.replace(PUBLIC, "ANY").replace(ADMIN, "ANY"))
        assert not ADDRESS.search(line) and not re.search(r"--http (?!0)", line), "serve on the manual's own addresses"
        command, world, *flags = shlex.split(line.replace("ANY", "tcp://127.0.0.1:0"), comments=True)
        flags = [self.folder / flag if (self.folder / flag).is_file() else flag for flag in flags]
        if flags[-1:] != ["&"]:
            assert Server(self.folder / world, *flags, listen=(), command=command).stop() == 0, "the server ended badly"
            return
        self.stop_server()
        self.server = Server(self.folder / world, *flags[:-1], listen=(), command=command)
        pages = re.findall(r"http://[\d.:]+", "".join(self.server.log))
        found = {PUBLIC: "--listen" in flags and self.server.url, ADMIN: self.server.admin_url,
                 HTTP: pages and pages[0]}
        self.addresses = {shown: real for shown, real in found.items() if real}

    def stop_server(self):
        server, self.server = self.server, None
        assert not server or server.stop() == 0, "the server ended badly"

    def attempt(self, script):
        """The exit status, and both outputs as a terminal shows them."""
        done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", self.localise(script)], cwd=self.folder,
                              env=self.environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, encoding="utf-8", timeout=PATIENCE, check=False)
        return done.returncode, done.stdout

    def run(self, script):
        """What the commands printed. Each must succeed."""
        printed = ""
        for number, part in enumerate(SERVING.split(script)):
            if number % 2:
                self.serve(part)
            elif part.strip():
                status, output = self.attempt(part)
                assert status == 0, f"exit status {status} from\n{part}\n{output}"
                printed += output
        return printed

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.stop_server()
        finally:
            shutil.rmtree(self.folder)
