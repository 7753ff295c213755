"""The manual's C programs, compiled against the shared library and run on the demo world."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PATIENCE, PROGRAM, ROOT, run

LIBRARY = PROGRAM.with_name("libwayfare.so")
EXAMPLES = re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8"), re.S)


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True, **options).stdout


def run_on_demo(source):
    sanitizers = ["-fsanitize=address,undefined"] if "__asan" in output("nm", "-D", LIBRARY) else []
    with tempfile.TemporaryDirectory() as folder:
        program, world = Path(folder, "trip"), Path(folder, "demo.db")
        run("build", ROOT / "data/demo", "-o", world).check_returncode()
        output("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", *sanitizers, "-x", "c", "-",
               f"-I{ROOT}/include", f"-L{LIBRARY.parent}", "-lwayfare", "-o", program, input=source)
        return output(program, world, env={**os.environ, "LD_LIBRARY_PATH": str(LIBRARY.parent)})


class Library(unittest.TestCase):
    def test_the_first_program_prints_a_route(self):
        self.assertRegex(run_on_demo(EXAMPLES[0]), r"\A +[\d.]+ s  walk\n +[\d.]+ s  [\w-]+\n +[\d.]+ s  walk\n")

    def test_the_search_in_steps_arrives(self):
        search = next(example for example in EXAMPLES if "search_by_frames" in example)
        source = EXAMPLES[0].replace("int main", search + "int main").replace("lighthouse", "temple")
        source = source.replace("wf_route(planner, &from, &to, NULL, &trip,", "search_by_frames(planner, &from, &to,")
        self.assertRegex(run_on_demo(source), r"\A( +[\d.]+ s  so far\n)+ +[\d.]+ s  arrived\n\Z")

    def test_the_crowd_reaches_the_market(self):
        march = next(example for example in EXAMPLES if "wf_crowd_create" in example)
        source = EXAMPLES[0].replace("int main", march + "int main")
        source = source.replace("    for (size_t", "    status = march(world, &error);\n    for (size_t")
        self.assertRegex(run_on_demo(source), r"\A((2[89]|3[01])\.\d\d, 3[6-9]\.\d\d  arrived\n){3} ")

    def test_the_header_is_all_that_is_exported(self):
        declared = re.findall(r"^WF_API [^(]*?(wf_\w+)\(", (ROOT / "include/wayfare.h").read_text("utf-8"), re.M)
        exported = re.findall(r" T (\w+)$", output("nm", "-D", "--defined-only", LIBRARY), re.M)
        self.assertIn("wf_route", declared)
        self.assertEqual(sorted(exported), sorted(declared))
