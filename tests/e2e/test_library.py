"""The manual's C program, compiled against the shared library and run on the demo world."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PATIENCE, PROGRAM, ROOT, run

LIBRARY = PROGRAM.with_name("libwayfare.so")


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True, **options).stdout


class Library(unittest.TestCase):
    def test_the_first_program_prints_a_route(self):
        source = re.search(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8"), re.S).group(1)
        sanitizers = ["-fsanitize=address,undefined"] if "__asan" in output("nm", "-D", LIBRARY) else []
        with tempfile.TemporaryDirectory() as folder:
            program, world = Path(folder, "trip"), Path(folder, "demo.db")
            self.assertEqual(run("build", ROOT / "data/demo", "-o", world).returncode, 0)
            output("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", *sanitizers, "-x", "c", "-",
                   f"-I{ROOT}/include", f"-L{LIBRARY.parent}", "-lwayfare", "-o", program, input=source)
            printed = output(program, world, env={**os.environ, "LD_LIBRARY_PATH": str(LIBRARY.parent)})
        self.assertRegex(printed, r"\A +[\d.]+ s  walk\n +[\d.]+ s  [\w-]+\n +[\d.]+ s  walk\n")

    def test_the_header_is_all_that_is_exported(self):
        declared = re.findall(r"^WF_API [^(]*?(wf_\w+)\(", (ROOT / "include/wayfare.h").read_text("utf-8"), re.M)
        exported = re.findall(r" T (\w+)$", output("nm", "-D", "--defined-only", LIBRARY), re.M)
        self.assertIn("wf_route", declared)
        self.assertEqual(sorted(exported), sorted(declared))
