"""What must hold of an installed copy, however it was installed. test_install.py and distcheck.py each make one."""
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import msgpack

from harness import PATIENCE, ROOT, Server

TRIP = r"\b(47\.6|49\.8) s"  # from the inn to the lighthouse: by the teleporter, or for the pilgrim by the ferry


def execute(*command, status=0, patience=PATIENCE, **options):
    """Returns what it printed: its output, or if it is meant to fail its complaint."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="surrogateescape",
                          stdin=subprocess.DEVNULL, timeout=patience, check=False, **options)
    if done.returncode != status:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stderr if status else done.stdout


def scratch_folder(add_cleanup):
    folder = Path(tempfile.mkdtemp(prefix="wayfare-")).resolve()
    add_cleanup(shutil.rmtree, folder)
    return folder


def files_under(folder):
    return sorted(path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())


class InstalledCopy:
    """Mixed into a TestCase, whose setUpClass calls `begin`."""

    @classmethod
    def begin(cls, prefix, *checkouts):
        """Builds the demo world and serves it. The checkouts are where nothing may be looked for."""
        cls.prefix, cls.checkouts = prefix, [str(ROOT), *map(str, checkouts)]
        cls.folder = scratch_folder(cls.addClassCleanup)
        cls.program, cls.clients = prefix / "bin/wayfare", prefix / "share/wayfare/clients"
        cls.libraries = next(prefix.rglob("libwayfare.so")).parent
        cls.variables = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(cls.folder), "LC_ALL": "C.UTF-8",
                         "PYTHONDONTWRITEBYTECODE": "1", "PKG_CONFIG_PATH": str(cls.libraries / "pkgconfig")}
        cls.use(cls.program, "build", prefix / "share/wayfare/demo", "-o", "demo.world")
        cls.server = Server(cls.folder / "demo.world", program=cls.program)
        cls.addClassCleanup(cls.server.stop)

    @classmethod
    def use(cls, *command, **variables):
        """Runs a command as a user would, and fails if it so much as looks at a checkout."""
        log = cls.folder / "trace"
        said = execute("strace", "-f", "--seccomp-bpf", "-e", "trace=%file", "-o", log, *command, cwd=cls.folder,
                       env={**cls.variables, **variables})
        trace = log.read_text().splitlines()
        strays = [line for line in trace if any(f'"{checkout}/' in line for checkout in cls.checkouts)]
        if strays or not trace:
            raise AssertionError(f"{command} looked at {strays}")
        return said

    def compile_c(self, source, *packages, static=False):
        flags = shlex.split(self.use("pkg-config", f"--define-variable=prefix={self.prefix}".replace(" ", "\\ "),
                                     "--cflags", "--libs", *["--static"] * static, *packages))
        if static:
            flags = [*(f"-l:lib{name}.a" for name in packages), "-Wl,--as-needed", *flags]
        self.use("cc", "-std=c11", "-Wall", "-Werror", source, *flags, "-o", "program")
        self.assertEqual("libwayfare" in execute("readelf", "-d", self.folder / "program"), not static)
        return self.folder / "program"

    def run_c(self, source, packages, *arguments):
        """What it prints, which must be the same with shared libraries and with archives."""
        shared = self.use(self.compile_c(source, *packages), *arguments, LD_LIBRARY_PATH=self.libraries)
        self.assertEqual(self.use(self.compile_c(source, *packages, static=True), *arguments), shared)
        return shared

    def example(self, language, pattern):
        return next((self.clients / language).glob(pattern))

    def test_the_program_answers_from_the_server_and_from_the_demo_world(self):
        for world in self.server.url, self.prefix / "share/wayfare/demo.world":
            self.assertRegex(self.use(self.program, "route", world, "inn", "lighthouse"), TRIP)

    def test_the_server_has_nothing_of_a_checkout_and_its_own_nng(self):
        mapped = Path(f"/proc/{self.server.process.pid}/maps").read_text()
        self.assertEqual([checkout for checkout in self.checkouts if f"{checkout}/" in mapped], [])
        if (self.libraries / "wayfare/libnng.so").exists():
            self.assertEqual({Path(path).parent for path in re.findall(r"/.*/lib(?:nng|mbed).*", mapped)},
                             {self.libraries / "wayfare"})
            self.assertEqual({path.parent.name for path in self.prefix.glob("share/doc/wayfare/licences/*/*")},
                             {"nng", "mbedtls"})

    def test_no_file_names_a_checkout(self):
        pattern = re.compile(b"|".join(re.escape(f"{path}/".encode()) + b"|" + re.escape(f"{path}\0".encode())
                                       for path in [*self.checkouts, "-L.deps"]))
        self.assertEqual([path for path in files_under(self.prefix) if pattern.search(path.read_bytes())], [])

    def test_libraries_have_a_soname_and_only_our_names(self):
        for archive in self.libraries.glob("*.a"):
            shared = archive.with_suffix(".so")
            self.assertIn(f"soname: [{shared.name}.0]", execute("readelf", "-d", shared))
            for flag, library in ("-g", archive), ("-D", shared):
                names = re.findall(r"^\w+ \w (\S+)$", execute("nm", flag, "--defined-only", library), re.M)
                self.assertIn("wf_trip_leg", names)
                self.assertEqual([name for name in names if not name.startswith("wf_")], [], library)

    def test_the_library_from_c(self):
        manual = (self.prefix / "share/doc/wayfare/docs/library.md").read_text("utf-8")
        (self.folder / "trip.c").write_text(re.search(r"```c\n(.*?)```", manual, re.S)[1])
        self.assertRegex(self.run_c("trip.c", ["wayfare"], "demo.world"), r"[\d.]+ s  walk")

    def test_the_core_from_c(self):
        (self.folder / "core.c").write_text("#include <stdio.h>\n#include <wayfare.h>\n"
                                            "int main(void) { wf_crowd_destroy(NULL); puts(wf_version()); }\n")
        self.assertEqual(f"wayfare {self.run_c('core.c', ['wayfare-core'])}", self.use(self.program, "--version"))

    def test_the_client_in_c(self):
        example = self.example("c", "examples/route.c")
        self.assertRegex(self.run_c(example, ["wayfare-client"], self.server.url), TRIP)

    def test_the_client_links_beside_the_library(self):
        (self.folder / "both.c").write_text("#include <wayfare_client.h>\n"
                                            "int main(void) { wf_client_close(NULL); wf_world_close(NULL); }\n")
        self.use(self.compile_c("both.c", "wayfare-client", "wayfare", static=True))

    def test_the_client_in_python_where_it_was_put(self):
        example = self.example("python", "examples/route.py")
        packages = next(self.prefix.glob("lib/python3*/*-packages"))
        self.assertRegex(self.use(sys.executable, example, self.server.url, PYTHONPATH=packages), TRIP)

    def test_the_client_in_python_by_pip(self):
        example = self.example("python", "examples/route.py")
        shutil.copytree(self.clients / "python", self.folder / "package")
        self.use(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
        self.use("venv/bin/python", "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-compile",
                 "./package")
        shutil.rmtree(self.folder / "package")
        self.assertTrue(list(self.folder.glob("venv/lib/*/site-packages/wayfare/py.typed")))
        self.assertRegex(self.use("venv/bin/python", example, self.server.url), TRIP)

    def test_the_client_in_csharp(self):
        example = self.example("csharp", "Samples~/Console/*.cs")
        self.use("mcs", "-unsafe", "-out:route.exe", example, *(self.clients / "csharp/Runtime").rglob("*.cs"))
        self.assertRegex(self.use("mono", "route.exe", self.server.url), TRIP)

    def test_the_client_in_lua(self):
        example = shutil.copy(self.example("lua", "examples/route.lua"), self.folder)
        modules = self.prefix / "share/lua/5.4"
        self.assertRegex(self.use("lua5.4", example, self.server.url, LUA_PATH=f"{modules}/?.lua;;"), TRIP)

    def test_nngcat(self):
        (self.folder / "request").write_bytes(msgpack.packb({"op": "route", "from": "inn", "to": "lighthouse"}))
        said = self.use("nngcat", "--req", "--dial", self.server.url, "--file", "request", "--hex")
        reply = msgpack.unpackb(bytes.fromhex(re.sub(r'\\x|"', "", said)))
        self.assertRegex(f"{reply['time']:.1f} s", TRIP)

    def test_everyone_can_read_it_and_only_its_owner_write(self):
        self.assertEqual([path for path in self.prefix.glob("*/**/*") if os.stat(path).st_mode & 0o026 != 0o004], [])
