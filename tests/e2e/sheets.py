"""A small source as rows of cells, and ways to save it as text or as workbooks."""
import csv
import io
import json
import shutil
import zipfile
from xml.sax.saxutils import escape, quoteattr

from harness import WorldTest, grid, run, write_source

MAPS = {"room.map": grid(".....", ".....", ".....")}
TABLES = {
    "zones": [["name", "file", "speed"], ["001-1", "room.map", 1], ["大厅", "room.map", 2.5]],
    "links": [["name", "from_zone", "from_x", "from_y", "to_zone", "to_x", "to_y", "cost", "price", "both_ways",
               "requires", "data"],
              ["渡船", "001-1", 1, 2, "大厅", 4, 0, 1.5, 1200, True, "等级 >= 30 and (钥匙 or staff)", " ring, twice "],
              ["stairs", "大厅", 0, 0, "001-1", 3, 1, 1.125, 12, False, "", "two\nlines"]],
    "places": [["name", "zone", "x", "y", "tags"], ["café", "大厅", 2, 1, "rest;shop"]],
}


def as_text(rows, delimiter=",", end="\n", spell=str):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\r\n").writerows([map(spell, row) for row in rows])
    return text.getvalue().replace("\r\n", end)


CLEAN = {f"{name}.csv": as_text(rows) for name, rows in TABLES.items()}


def changed(table, row, **cells):
    """The table's rows, with some cells of one replaced."""
    rows = [list(each) for each in TABLES[table]]
    for title, value in cells.items():
        rows[row][rows[0].index(title)] = value
    return rows


class Stored:
    """A cell as a workbook stores it."""

    def __init__(self, attributes, inside):
        self.attributes, self.inside = attributes, inside


DATE, OWN_DATE, PADDED, DAYS = 's="1"', 's="2"', 's="3"', 's="4"'
STYLES = ('<styleSheet><numFmts><numFmt numFmtId="164" formatCode="m&quot;月&quot;d"/><numFmt numFmtId="165" '
          'formatCode="000"/><numFmt numFmtId="166" formatCode="[Red]0.0 &quot;days&quot;\\s"/></numFmts>'
          '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>'
          + "".join(f'<xf numFmtId="{number}"/>' for number in (0, 16, 164, 165, 166)) + "</cellXfs></styleSheet>")


def stored(value, strings):
    if isinstance(value, Stored):
        return value
    if isinstance(value, bool):
        return Stored('t="b"', f"<v>{value:d}</v>")
    if not isinstance(value, str):
        return Stored("", f"<v>{value}</v>")
    if strings is None:
        return Stored('t="inlineStr"', f"<is><t>{escape(value)}</t></is>")
    strings.append(f"<si><t>{escape(value)}</t></si>")
    return Stored('t="s"', f"<v>{len(strings) - 1}</v>")


def sheet_xml(rows, strings=None, after=""):
    text = ""
    for number, row in enumerate(rows, 1):
        cells = [(chr(ord("A") + column), stored(value, strings)) for column, value in enumerate(row) if value != ""]
        inside = "".join(f'<c r="{letter}{number}" {cell.attributes}>{cell.inside}</c>' for letter, cell in cells)
        text += f'<row r="{number}">{inside}</row>' if cells else ""
    return f"<worksheet><sheetData>{text}</sheetData>{after}</worksheet>"


def relationships(targets):
    return "<Relationships>" + "".join(f'<Relationship Id="r{number}" Type="x/{kind}" Target="{target}"/>'
                                       for number, (kind, target) in enumerate(targets)) + "</Relationships>"


def workbook(sheets, inline=False, root="/"):
    """The bytes of an .xlsx file, from {name: rows or XML}. `root` leads from xl/ to the top of the package."""
    strings = []
    parts = {f"xl/s{number}.xml": rows if isinstance(rows, str) else sheet_xml(rows, None if inline else strings)
             for number, rows in enumerate(sheets.values())}
    parts["xl/_rels/book.xml.rels"] = relationships([("worksheet", root + part) for part in parts]
                                                    + [("sharedStrings", "strings.xml"), ("styles", "styles.xml")])
    parts["_rels/.rels"] = relationships([("officeDocument", "xl/book.xml")])
    parts["xl/book.xml"] = "<workbook><sheets>" + "".join(
        f'<sheet name={quoteattr(name)} r:id="r{number}"/>' for number, name in enumerate(sheets)
    ) + "</sheets></workbook>"
    parts["xl/strings.xml"], parts["xl/styles.xml"] = f"<sst>{''.join(strings)}</sst>", STYLES
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def hash_of(world):
    return json.loads(run("info", world, "--json").stdout)["world"]


class SheetTest(WorldTest):
    """Builds the clean source with some files replaced: links.tsv takes the place of links.csv, and None removes."""

    source = MAPS | CLEAN

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.clean_hash = hash_of(cls.world)

    def build(self, files, *flags):
        stems = {name.split(".")[0].lower() for name in files}
        kept = {name: text for name, text in self.source.items() if name.split(".")[0] not in stems}
        shutil.rmtree(self.folder / "source", ignore_errors=True)
        write_source(self.folder / "source", kept | {name: text for name, text in files.items() if text is not None})
        return run("build", self.folder / "source", "-o", self.folder / "world", *flags)

    def built_hash(self, files, *flags, says=None):
        done = self.build(files, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stderr, says or r"\A\Z")
        return hash_of(self.folder / "world")

    def assert_same(self, files, *flags, like=None, says=None):
        self.assertEqual(self.built_hash(files, *flags, says=says), self.built_hash(like) if like else self.clean_hash)

    def assert_refused(self, files, says, *flags):
        done = self.build(files, *flags)
        self.assertIn(done.returncode, (1, 2), done.stderr)
        self.assertRegex(done.stderr, says)
