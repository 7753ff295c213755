"""Every fenced block of the README and the manual is run, or says plainly why it is not."""
import tempfile
import unittest
from pathlib import Path

from desk import Desk
from harness import ROOT, run
from pages import PAGES, split_page
from reader import Reader


class Examples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.demo = Path(folder.name, "demo.db")
        run("build", ROOT / "data/demo", "-o", cls.demo).check_returncode()

    def faults(self, name, text):
        found = []
        with Desk(self.demo, text) as desk:
            reader = Reader(desk, name)
            for block in [*split_page(text)[0], None]:
                try:
                    reader.read(block) if block else reader.finish()
                except AssertionError as fault:
                    found.append(f"{name}:{block.line if block else 'end'}: {fault}")
        return found

    def test_a_wrong_or_untried_block_is_a_fault(self):
        request = '```json\n{"op": "route", "from": "inn", "to": "%s"}\n```\n'
        for page, fault in [
                ("```\nwayfare info demo.world\n```", "no test runs"),
                ("- a list\n  ~~~csv\n  name\n  ~~~", "no test runs"),
                ("```sh\nwayfare route demo.world inn nowhere\ntrue\n```", "exit status 2"),
                ("```console\n$ wayfare locate demo.world inn\nposition  town:1,1\n```", "+position  town:16,42"),
                (request % "nowhere", "is refused"),
                (request % "inn" + '```json\n{"ok": true}\n```', '+ "cost"'),
                ("<!-- file: maps/zones.csv -->\n```csv\nname,file\ntown,absent.png\n```", "absent.png"),
                ("```c\nint main(void) { return 3; }\n```", "exit status 3"),
                ("<!-- printed by: echo yes -->\n```\nno\n```", "it prints"),
                ("<!-- same as: LICENSE -->\n```\nno such line\n```", "differs"),
                ("<!-- run by: make coffee -->\n```sh\nmake coffee\n```", "CI does not run"),
                ("<!-- run by: tests/test_layers.py -->\n```python\npass\n```", "does not read")]:
            with self.subTest(page):
                self.assertIn(fault, "".join(self.faults("trial.md", page)))


def case_for(page):
    def case(self):
        if found := self.faults(page.name, page.read_text("utf-8")):
            self.fail("\n\n".join(found))
    return case


for each in PAGES:
    setattr(Examples, f"test_{each.stem.replace('-', '_')}", case_for(each))
