"""What has been public stays as it was, and what becomes public is listed."""
import re
import struct
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import renew
from harness import ROOT
from layouts import describe_headers, output
from messages import LEAST, server_code
from surface import only_in, present_surface, promised_surface


@unittest.skipUnless(struct.calcsize("P") == 8, "the layouts listed are those of 64-bit Linux")
class Listings(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.present, cls.promised = present_surface(), promised_surface()

    def test_nothing_promised_is_gone_or_changed(self):
        self.assertIn("operation route public", self.promised["operations.txt"])
        broken = only_in(self.promised, self.present)
        self.assertFalse(broken, "\n".join(["these promises are broken:", *broken]))

    def test_everything_public_is_listed(self):
        added = only_in(self.present, self.promised)
        self.assertFalse(added, "\n".join(["if these are meant to last for ever, run `make promises`:", *added]))

    def test_the_requests_that_are_tried_miss_no_key(self):
        self.assertEqual(set(LEAST), {line.split()[1] for line in self.present["operations.txt"]})
        for file, calls, unseen in (("requests.txt", "WF_REQUIRED|WF_OPTIONAL", {"op"}),
                                    ("replies.txt", r"wf_put_literal|wf_pack_text|\w+_key|add_text", {"truncated"})):
            written = set(re.findall(rf'\b(?:{calls})\((?:[\w&>.-]+, )?"(\w+)"', server_code()))
            if file == "replies.txt":
                written |= set(re.findall(r'{"(\w+)", reason->', server_code()))
            listed = set(re.findall(r"\w+", " ".join(self.present[file])))
            self.assertEqual(written - listed, unseen, f"messages.py needs a request that brings these into {file}")

    def test_the_headers_and_every_initialiser_suit_cpp(self):
        headers = "".join(path.read_text("utf-8") for path in (ROOT / "include").glob("*.h"))
        made = [f"{kind} a_{kind} = {macro};"
                for macro, kind in re.findall(r"define (\w+_INIT) {sizeof\((\w+)", headers)]
        self.assertEqual(len(made), sum(line.endswith("_INIT") for line in self.present["types.txt"]))
        output("c++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", f"-I{ROOT}/include",
               "-x", "c++", "-", source="\n".join(["#include <wayfare_client.h>", *made]))

    def test_renewing_drops_a_promise_only_by_force(self):
        with tempfile.TemporaryDirectory() as folder, mock.patch("builtins.print"), mock.patch.multiple(
                renew, LISTINGS=Path(folder), freeze=mock.Mock(), present_surface=lambda: {"a.txt": {"new"}},
                promised_surface=lambda: {"a.txt": {"old"}}):
            self.assertEqual((renew.main(force=False), list(Path(folder).iterdir())), (1, []))
            self.assertEqual((renew.main(force=True), Path(folder, "a.txt").read_text()), (0, "new\n"))


class Noticing(unittest.TestCase):
    HEADER = """typedef struct wf_pair { int a, b; } wf_pair;
                typedef struct wf_options { unsigned long size; char name[4]; } wf_options;
                typedef enum wf_mode { WF_OFF, WF_ON } wf_mode;
                typedef void wf_visit_fn(const wf_pair *pair);
                int wf_go(wf_mode mode, double far);
                #define WF_NONE (-1)\n"""

    def describe(self, text):
        with tempfile.TemporaryDirectory() as folder:
            header = Path(folder, "header.h")
            header.write_text(text)
            lines, functions = describe_headers([header], ["wf_go"])
        return lines | set(functions.values())

    def test_each_kind_of_break_loses_a_line(self):
        before = self.describe(self.HEADER)
        for old, new in [("a, b", "b, a"), ("a, b", "a, b, c"), ("[4]", "[8]"), ("WF_OFF,", "WF_OFF, WF_LOW,"),
                         ("const wf_pair", "wf_pair"), ("double far", "float far"), ("(-1)", "(-2)"),
                         ("[4];", "[4]; char more;")]:
            self.assertTrue(before - self.describe(self.HEADER.replace(old, new)), new)

    def test_growth_loses_none(self):
        grown = self.HEADER.replace("[4];", "[4]; double more;").replace("WF_ON", "WF_ON, WF_HIGH")
        self.assertLess(self.describe(self.HEADER), self.describe(grown.replace("far", "distance")))
