"""The set-up scripts on a pretend machine, the Makefile on a tiny project, and the test runner."""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import PATIENCE, PROGRAM, ROOT, write_source

# The pretend machine's PATH holds these real programs and its stand-ins, so nothing is really installed.
REAL_PROGRAMS = "sh sed tr env mkdir mktemp rm cp mv find touch ln cat".split()

APT_GET = r"""
echo "apt-get $*" >>"$MACHINE/log"
[ ! -e "$MACHINE/apt-fails" ] || exit 100
[ "$1" != update ] || touch "$MACHINE/lists"
for word; do
    [ ! -d "$MACHINE/archive/$word" ] || cp -R "$MACHINE/archive/$word/." "$MACHINE"
done
"""
APT_CACHE = r"""
[ -e "$MACHINE/lists" ] && [ -d "$MACHINE/archive/$2" ] && echo "  Candidate: $(cat "$MACHINE/archive/$2/version")"
"""
MICROMAMBA = r"""
echo "micromamba $*" >>"$MACHINE/log"
[ ! -e "$MACHINE/offline" ] || exit 1
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/include/nng" "$2/lib"
cd "$2" && touch include/nng/nng.h lib/libnng.so.1 lib/libmbedtls.so.21 lib/libstdc++.so.6 lib/libgcc_s.so.1
ln -s libnng.so.1 lib/libnng.so
mkdir -p conda-meta "$MACHINE/cache/info/licenses" && touch "$MACHINE/cache/info/licenses/LICENSE"
for name in nng mbedtls; do echo "\"extracted_package_dir\": \"$MACHINE/cache\"," >"conda-meta/$name-1.json"; done
"""
HEADERS = {"libc6-dev": "stdio.h", "libsqlite3-dev": "sqlite3.h", "libpng-dev": "png.h", "libcsv-dev": "csv.h",
           "libexpat1-dev": "expat.h", "libzip-dev": "zip.h", "zlib1g-dev": "zlib.h", "libutf8proc-dev": "utf8proc.h",
           "libjansson-dev": "jansson.h", "libzstd-dev": "zstd.h", "libxxhash-dev": "xxhash.h",
           "libmicrohttpd-dev": "microhttpd.h", "libnats-dev": "nats/nats.h",
           "libgnutls28-dev": "gnutls/x509.h",
           "librecast-dev": "recastnavigation/Recast.h"}


def nng_header(minor, major=1):
    return {"include/nng/nng.h": f"#define NNG_MAJOR_VERSION {major}\n#define NNG_MINOR_VERSION {minor}\n"}


def execute(command, folder, variables):
    return subprocess.run(command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          timeout=PATIENCE, check=False)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="wayfare-"))
        self.addCleanup(shutil.rmtree, self.folder)
        self.project = self.folder / "a project"
        shutil.copytree(ROOT / "tools/setup", self.project / "tools/setup")

    def program(self, name, script):
        path = write_source(self.folder, {f"bin/{name}": f"#!/bin/sh\n{script}\n"}) / "bin" / name
        path.chmod(0o755)
        return path


class FreshMachine(InFolder):
    def setUp(self):
        super().setUp()
        self.program("apt-get", APT_GET)
        self.program("apt-cache", APT_CACHE)
        self.program("id", "echo 0")
        self.program("pkg-config", '[ -e "$MACHINE/modules/$2" ]')
        self.program("cc", f'PATH="{os.environ["PATH"]}" exec cc -nostdinc -I"$MACHINE/include" "$@"')
        for name in REAL_PROGRAMS:
            (self.folder / "bin" / name).symlink_to(shutil.which(name))
        for package, header in HEADERS.items():
            self.offer(package, {f"include/{header}": ""})
        self.program("g++", "")
        self.offer("libmsgpack-dev", {"modules/msgpack": ""})
        self.offer("libnng-dev", nng_header(5), "1.5.2-2")
        write_source(self.folder, {"log": ""})

    def offer(self, package, files, version="1.0"):
        write_source(self.folder / "archive" / package, {**files, "version": version})

    def script(self, name, *arguments, **variables):
        return execute([self.folder / "bin/sh", f"tools/setup/{name}", *arguments], self.project,
                       {"PATH": str(self.folder / "bin"), "MACHINE": str(self.folder), **variables})

    def calls(self, pattern=""):
        return [line for line in (self.folder / "log").read_text().splitlines() if re.search(pattern, line)]

    def test_installs_what_is_missing_once_and_says_so(self):
        write_source(self.folder, {"include/png.h": ""})
        done = self.script("packages.sh", "build")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stderr, "Installing with apt: .*libsqlite3-dev")
        self.assertEqual(self.script("packages.sh", "build").stderr, "")
        [install] = self.calls("install")
        self.assertIn(" libmsgpack-dev", install)
        self.assertNotRegex(install, "libpng-dev|cmocka|clang")

    def test_takes_msgpack_under_its_newer_name(self):
        self.offer("libmsgpack-c-dev", {"modules/msgpack-c": ""})
        self.assertEqual(self.script("packages.sh", "build").returncode, 0)
        self.assertEqual(len(self.calls("install.* libmsgpack-c-dev")), 1)

    def test_uses_sudo_when_not_root(self):
        self.program("id", "echo 1000")
        self.program("sudo", 'echo "sudo $*" >>"$MACHINE/log"; exec "$@"')
        self.assertEqual(self.script("packages.sh", "build").returncode, 0)
        self.assertEqual(len(self.calls("^sudo")), len(self.calls("^apt-get")))

    def assert_advises(self, done):
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "apt-get install .*libsqlite3-dev")

    def test_advises_without_root_or_sudo(self):
        self.program("id", "echo 1000")
        self.assert_advises(self.script("packages.sh", "build"))
        self.assertEqual(self.calls(), [])

    def test_advises_when_apt_fails(self):
        write_source(self.folder, {"apt-fails": ""})
        self.assert_advises(self.script("packages.sh", "build"))

    def test_installs_nothing_when_told_not_to(self):
        self.program("micromamba", MICROMAMBA)
        self.assert_advises(self.script("packages.sh", "build", SETUP="no"))
        self.assertEqual(self.script("nng.sh", SETUP="no").returncode, 1)
        self.assertEqual(self.calls(), [])

    def test_keeps_a_sound_system_nng(self):
        self.program("micromamba", MICROMAMBA)
        write_source(self.folder, nng_header(10))
        done = self.script("nng.sh")
        self.assertEqual((done.stdout, done.stderr, self.calls()), ("system\n", "", []))

    def test_prefers_a_sound_nng_from_apt(self):
        self.program("micromamba", MICROMAMBA)
        self.offer("libnng-dev", nng_header(10), "1.10.1-1")
        self.assertEqual(self.script("nng.sh").stdout, "system\n")
        self.assertEqual((len(self.calls("install.* libnng-dev")), self.calls("micromamba")), (1, []))

    def test_takes_only_nng_from_conda_forge_when_the_systems_is_old(self):
        self.program("micromamba", MICROMAMBA)
        write_source(self.folder, nng_header(9))
        self.assertEqual([self.script("nng.sh").stdout for _ in range(2)], ["private\n"] * 2)
        self.assertEqual(len(self.calls()), 1)
        self.assertEqual(os.listdir(self.project / ".deps"), ["nng"])
        self.assertEqual(sorted(os.listdir(self.project / ".deps/nng/lib")),
                         ["libmbedtls.so.21", "libnng.so", "libnng.so.1"])
        self.assertTrue((self.project / ".deps/nng/licences/mbedtls/LICENSE").exists())

    def test_warns_when_only_an_old_nng_can_be_had(self):
        done = self.script("nng.sh")
        self.assertEqual(done.stdout, "system\n")
        self.assertIn("warning: building with nng 1.5", done.stderr)

    def test_tries_an_unreachable_conda_forge_once(self):
        self.program("micromamba", MICROMAMBA)
        write_source(self.folder, {"offline": ""})
        for _ in range(2):
            self.assertIn("warning: building with nng 1.5", self.script("nng.sh").stderr)
        self.assertEqual(len(self.calls("micromamba")), 1)

    def test_refuses_nng_2(self):
        write_source(self.folder, nng_header(0, major=2))
        done = self.script("nng.sh")
        self.assertEqual(done.returncode, 1)
        self.assertIn("found 2.0", done.stderr)


def function(name):
    return f"int {name}(void);\nint {name}(void) {{ return 0; }}\n"


class TinyProject(InFolder):
    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "Makefile", self.project)
        (self.project / ".deps").symlink_to(ROOT / ".deps")
        write_source(self.project, {"core/one.c": function("wf_one"), "navmesh/two.c": function("wf_two"),
                                    "tools/wayfare/main.c": "#include <nng/nng.h>\n"
                                                            "int main(void) { return !nng_version(); }\n"})

    def make(self, *arguments):
        variables = {name: value for name, value in os.environ.items() if name not in ("BUILD", "CFLAGS", "V")}
        done = execute(["make", "SETUP=no", *arguments], self.project, variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_builds_a_program_that_runs_from_anywhere(self):
        self.make()
        self.assertEqual(execute([self.project / "build/wayfare"], self.folder, {}).returncode, 0)

    def test_rebuilds_only_when_flags_change(self):
        self.assertIn("core/one.c", self.make())
        self.assertNotIn("core/one.c", self.make())
        self.assertIn("core/one.c", self.make("CFLAGS=-O0"))

    def test_sanitizes_only_the_scripts_that_drive_the_program(self):
        write_source(self.project, {"tests/e2e/test_inner.py": "", "tests/viewer/test_outer.py": ""})
        self.assertRegex(self.make("-n", "test"), "run.py .*test_inner.py .*test_outer.py")
        self.assertRegex(self.make("-n", "test-memory"), r"run.py tests/e2e/test_inner.py\s*$")

    def test_forgets_a_deleted_source(self):
        self.make()
        self.assertIn(b"wf_two", (self.project / "build/libwayfare.a").read_bytes())
        (self.project / "navmesh/two.c").unlink()
        self.make()
        self.assertNotIn(b"wf_two", (self.project / "build/libwayfare.a").read_bytes())


class SharedLibrary(unittest.TestCase):
    def test_exports_exactly_the_public_header(self):
        declared = re.findall(r"^WF_API [^(]*?(\w+)\(", (ROOT / "include/wayfare.h").read_text("utf-8"), re.M)
        listing = execute(["nm", "-D", "--defined-only", PROGRAM.with_name("libwayfare.so")], ROOT, None).stdout
        self.assertEqual(sorted(re.findall(r" ([a-zA-Z]\w*)$", listing, re.M)), sorted(declared))


class Runner(InFolder):
    PASSES = "echo '[ RUN      ] a'; echo '[       OK ] a'"

    def assert_ends(self, test, status, last_line):
        done = execute([sys.executable, ROOT / "tests/run.py", test], self.folder, None)
        self.assertEqual((done.returncode, done.stdout.splitlines()[-1]), (status, last_line))

    def test_counts_a_pass(self):
        self.assert_ends(self.program("unit", self.PASSES), 0, "1 passed, 0 failed")

    def test_counts_a_bad_exit_after_passes(self):
        self.assert_ends(self.program("unit", f"{self.PASSES}; exit 3"), 1, "1 passed, 1 failed")

    def test_counts_a_program_that_tests_nothing(self):
        self.assert_ends(self.program("unit", "true"), 1, "0 passed, 1 failed")

    def test_counts_a_sanitizers_report_from_a_child(self):
        report = 'path=${ASAN_OPTIONS#*log_path=}; echo "SUMMARY: leak" >"${path%%:*}.1"'
        self.assert_ends(self.program("unit", f"{self.PASSES}; {report}"), 1, "1 passed, 1 failed")

    def test_lends_the_harness_to_any_folder(self):
        write_source(self.folder, {"test_one.py": "import harness, unittest\nclass One(unittest.TestCase):\n"
                                                  "    def test_a(self): self.assertTrue(harness.ROOT)\n"})
        self.assert_ends(self.folder / "test_one.py", 0, "1 passed, 0 failed")

    def test_counts_python_tests(self):
        write_source(self.folder, {"test_two.py": "import unittest\nclass Two(unittest.TestCase):\n"
                                                  "    def test_a(self): self.assertTrue(1)\n"
                                                  "    def test_b(self): self.assertTrue(0)\n"})
        self.assert_ends(self.folder / "test_two.py", 1, "1 passed, 1 failed")
