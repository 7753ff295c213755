"""The shared library exports what its header declares."""
import re
import subprocess
import unittest

from harness import PROGRAM, ROOT


class Exports(unittest.TestCase):
    def test_the_header_is_all_that_is_exported(self):
        declared = re.findall(r"^WF_API [^(]*?(wf_\w+)\(", (ROOT / "include/wayfare.h").read_text("utf-8"), re.M)
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", PROGRAM.with_name("libwayfare.so")], text=True)
        self.assertIn("wf_route", declared)
        self.assertEqual(sorted(re.findall(r" T (\w+)$", symbols, re.M)), sorted(declared))
