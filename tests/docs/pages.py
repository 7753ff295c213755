"""The manual's pages, their fenced blocks, and the marks above those. docs/building.md says what each mark means."""
import re
from dataclasses import dataclass

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKS = {"given", "file", "within", "varies", "printed by", "same as", "run by", "no example"}
OPENING = re.compile(r"( *)(`{3,}|~{3,}) *(\S*).*")


@dataclass
class Block:
    line: int
    language: str
    marks: dict
    text: str = ""


def split_page(text):
    """The page's blocks, and the rest of its text."""
    blocks, prose, marks = [], [], {}
    lines = enumerate(text.splitlines(), 1)
    for number, line in lines:
        if mark := re.fullmatch(r" *<!-- ([a-z ]+): (\S.*) -->", line):
            assert mark[1] in MARKS, f"line {number}: there is no mark {mark[1]!r}"
            marks[mark[1]] = mark[2]
        elif opening := OPENING.fullmatch(line):
            blocks.append(Block(number, opening[3], marks))
            marks = {}
            for _, inner in lines:
                if inner.strip() == opening[2]:
                    break
                blocks[-1].text += inner.removeprefix(opening[1]) + "\n"
            else:
                raise AssertionError(f"line {number}: the block is never closed")
        else:
            assert not marks, f"line {number}: a mark must stand directly above its block"
            prose.append(line)
    return blocks, "\n".join(prose)
