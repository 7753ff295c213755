"""wayfare build: its messages, its progress, and what it leaves on disk."""
import fcntl
import json
import os
import pty
import random
import re
import resource
import signal
import struct
import subprocess
import termios
import time

from harness import PATIENCE, PROGRAM, SMALL_SOURCE, WorldTest, grid, run, write_source

BAD_LINKS = ("name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost\n"
             "good,town,0,0,cave,0,0,1\n"
             "typo,twon,0,0,cave,0,0,1\n"
             "dear,town,0,0,cave,0,0,\x1b[2Jlots\n")


def rubble(zones):
    """A source that takes long enough to build for a test to catch it half way."""
    dice = random.Random(1)
    return {f"z{zone}.map": grid(*("".join(dice.choices(".@", (9, 1), k=64)) for _ in range(64)))
            for zone in range(zones)}


class Build(WorldTest):
    def setUp(self):
        super().setUp()
        (self.folder / "out").mkdir()
        self.output, self.old = self.folder / "out/world", self.world.read_bytes()
        self.output.write_bytes(self.old)

    def build(self, files, *flags, **options):
        return run("build", write_source(self.folder / "source", files), "-o", self.output, *flags, **options)

    def info(self):
        return json.loads(run("info", self.output, "--json").stdout)

    def assert_untouched(self):
        self.assertEqual(self.output.read_bytes(), self.old)
        self.assertEqual(list(self.output.parent.iterdir()), [self.output])

    def test_success_is_one_line(self):
        done = self.build(SMALL_SOURCE)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertRegex(done.stdout, r"^Built \S+/world: 4 zones, 3 links, 2 places \(\d+ kB\) in [\d.]+ s\n$")

    def test_every_bad_row_is_placed(self):
        done = self.build({**SMALL_SOURCE, "links.csv": BAD_LINKS})
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertRegex(done.stderr, r'links\.csv:3:2: error: from_zone: .*"twon".*did you mean "town"\?\n')
        self.assertRegex(done.stderr, r"links\.csv:4:8: error: cost: .*lots")
        self.assertIn("--lenient", done.stderr)
        self.assertNotIn("\x1b", done.stderr)
        self.assert_untouched()

    def test_lenient_warns_and_builds_the_rest(self):
        done = self.build({**SMALL_SOURCE, "links.csv": BAD_LINKS}, "--lenient")
        self.assertEqual(done.returncode, 0)
        self.assertEqual(re.findall(r"links\.csv:(\d:\d): warning: ", done.stderr), ["3:2", "4:8"])
        self.assertIn("2 warnings", done.stdout)
        self.assertEqual(self.info()["links"], 1)

    def test_threads_do_not_change_the_answers(self):
        answers = []
        for threads in (1, 3):
            self.output.unlink(missing_ok=True)  # or the second build would reuse the index, and raise the revision
            self.assertEqual(self.build(rubble(3), "--threads", threads).returncode, 0)
            answers.append((self.info(), run("route", self.output, "z2:3,3", "z2:60,50", "--json").stdout))
        self.assertEqual(answers[0], answers[1])
        self.assertTrue(json.loads(answers[0][1])["ok"])

    def test_missing_folders_are_named(self):
        source = write_source(self.folder / "source", SMALL_SOURCE)
        for folder, output in [(self.folder / "nowhere", self.output), (source, self.folder / "nowhere/world")]:
            done = run("build", folder, "-o", output)
            self.assertEqual(done.returncode, 2)
            self.assertIn("nowhere", done.stderr)
        self.assert_untouched()

    def test_running_out_of_room_leaves_the_old_world(self):
        done = self.build(rubble(1), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)))
        self.assertEqual(done.returncode, 2)
        self.assertIn("error", done.stderr)
        self.assert_untouched()

    def test_a_killed_build_leaves_the_old_world(self):
        command = [PROGRAM, "build", write_source(self.folder / "source", rubble(12)), "-o", self.output]
        for _ in range(20):
            if self.kill_while_writing(command) and self.output.read_bytes() == self.old:
                break
            self.assertEqual(self.info().get("zones"), 12, "too late to stop it, so the new world must be whole")
            self.output.write_bytes(self.old)
        else:
            self.fail("no build was caught while it wrote")
        self.assertEqual(self.info()["zones"], 4)
        self.assertEqual(self.build({}).returncode, 0)
        self.assertEqual(self.info()["zones"], 12)

    def kill_while_writing(self, command):
        """Kills it at the first sign of output. False if it had finished by then."""
        def listing():
            return {path: path == self.output and path.stat().st_mtime_ns for path in self.output.parent.iterdir()}
        before = listing()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as build:
            while build.poll() is None and listing() == before:
                time.sleep(0.0005)
            build.kill()
        return build.returncode == -signal.SIGKILL

    def on_terminal(self, files, *flags, term="xterm", columns=40):
        """All that the build writes to a terminal."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        command = [PROGRAM, "build", write_source(self.folder / "source", files), "-o", self.output, *flags]
        shown = b""
        with subprocess.Popen(command, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": term}) as build:
            os.close(theirs)
            try:
                while more := os.read(ours, 4096):
                    shown += more
            except OSError:  # how a terminal tells that its last writer has gone
                pass
            self.assertEqual(build.wait(PATIENCE), 0)
        return shown.decode()

    def test_progress_fits_the_terminal_and_leaves_nothing_behind(self):
        shown = self.on_terminal({**SMALL_SOURCE, "links.csv": BAD_LINKS}, "--lenient")
        frames = re.findall("\r([^\r\n\x1b]+)\x1b\\[K", shown)
        self.assertTrue(any("%" in frame for frame in frames))
        self.assertLess(max(map(len, frames)), 40)
        *warnings, summary, rest = [line.rpartition("\r\x1b[K")[2] for line in shown.split("\r\n")]
        self.assertEqual([bool(re.match(r"[^\s\x1b]*links\.csv:", line)) for line in warnings], [True, True])
        self.assertEqual((summary[:6], rest), ("Built ", ""))

    def test_no_progress_on_a_dumb_terminal(self):
        self.assertRegex(self.on_terminal(SMALL_SOURCE, term="dumb"), r"^Built [^\r]*\r\n$")
