"""The linker takes the first of two archive members that define a name, and says nothing of the second."""
import collections
import os
import re
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("WAYFARE", ROOT / "build/wayfare")).resolve().parent


def definitions(files):
    """The place and name of each function that other files can call."""
    listing = subprocess.run(["nm", "-A", "-g", "--defined-only", *files], capture_output=True, text=True, check=True)
    return re.findall(r"^(.*):[0-9a-f]+ T (\S+)$", listing.stdout, re.M)


class Names(unittest.TestCase):
    def assert_defined_once(self, tool):
        objects = [BUILD / "obj" / path.relative_to(ROOT).with_suffix(".o")
                   for path in (ROOT / "tools" / tool).rglob("*") if path.suffix in (".c", ".cpp")]
        places = collections.defaultdict(list)
        for place, name in definitions([BUILD / "libwayfare.a", BUILD / "libservice.a", *objects]):
            places[name].append(place)
        self.assertLessEqual({"main", "wf_route", "wf_op_recheck"}, set(places))
        self.assertEqual({name: found for name, found in places.items() if len(found) > 1}, {})

    def test_the_command_has_no_function_twice(self):
        self.assert_defined_once("wayfare")

    def test_nor_have_the_benchmarks(self):
        self.assert_defined_once("bench")
