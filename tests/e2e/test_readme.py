"""The README shows what the program really prints and draws, and the manual's links lead somewhere."""
import re
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, run

README = (ROOT / "README.md").read_text("utf-8")


class Readme(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.world = Path(folder.name, "demo.db")
        self.assertEqual(run("build", ROOT / "data/demo", "-o", self.world).returncode, 0)

    def test_each_transcript_is_true(self):
        transcripts = re.findall(r"^\$ build/wayfare (.*)\n((?:(?![$`]).*\n)*)", README, re.M)
        self.assertEqual(len(transcripts), 3)
        for command, shown in transcripts:
            done = run(*(self.world if word == "build/demo.db" else word for word in command.split()))
            self.assertEqual(done.stdout + done.stderr, shown)

    def test_the_picture_is_the_demo_as_it_is(self):
        picture = self.world.with_name("trip.svg")
        run("route", self.world, "lighthouse", "vault", "--svg", picture)
        self.assertTrue(picture.read_bytes() == (ROOT / "docs/trip.svg").read_bytes(),
                        "draw it again: wayfare route WORLD lighthouse vault --svg docs/trip.svg")

    def test_every_page_is_listed_and_every_link_leads_to_a_file(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            self.assertTrue(page.name == "README.md" or f"(docs/{page.name})" in README, page.name)
            for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
