"""The manual's links lead somewhere, and its picture is what the program draws."""
import re
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, run
from pages import PAGES, split_page


def prose_of(page):
    return split_page(page.read_text("utf-8"))[1]


def anchors_of(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", prose_of(page))}


class Pages(unittest.TestCase):
    def test_the_readme_lists_every_page(self):
        table = prose_of(PAGES[0]).partition("## Manual")[2]
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in table], [])

    def test_every_link_leads_to_a_file_and_its_heading(self):
        broken = []
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
                target = page.parent / name if name else page
                if not target.exists() or (anchor and anchor not in anchors_of(target)):
                    broken.append(f"{page.name}: {name}#{anchor}")
        self.assertEqual(broken, [])

    def test_no_example_escapes_by_being_indented_or_quoted(self):
        self.assertEqual([page.name for page in PAGES if re.search(r"\n\n {4}|\n *> *```|<pre", prose_of(page))], [])

    def test_every_file_that_is_named_exists(self):
        folders = "|".join(path.name for path in ROOT.iterdir() if path.is_dir() and path.name.isalpha()
                           and path.name != "build")
        self.assertEqual([f"{page.name}: {name}" for page in PAGES
                          for name in re.findall(rf"`((?:{folders})/[a-z_/]+\.(?:c|h|py|sh|mk))`", prose_of(page))
                          if not (ROOT / name).exists()], [])

    def test_the_picture_is_the_demo_as_it_is(self):
        with tempfile.TemporaryDirectory() as folder:
            world, picture = Path(folder, "demo.db"), Path(folder, "trip.svg")
            run("build", ROOT / "data/demo", "-o", world)
            run("route", world, "lighthouse", "vault", "--svg", picture)
            self.assertTrue(picture.read_bytes() == (ROOT / "docs/trip.svg").read_bytes(),
                            "draw it again: wayfare route WORLD lighthouse vault --svg docs/trip.svg")
