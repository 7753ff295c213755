"""Tables in .xlsx workbooks."""
import re

from sheets import (CLEAN, DATE, DAYS, OWN_DATE, PADDED, TABLES, SheetTest, Stored, as_text, changed, sheet_xml,
                    workbook)

LINKS = TABLES["links"]
NO_TEXT = dict.fromkeys(CLEAN)


def links(sheet):
    return {"links.xlsx": workbook({"Sheet1": sheet})}


class Workbooks(SheetTest):
    def test_a_workbook_for_each_table(self):
        for inline in (False, True):
            self.assert_same({f"{name}.xlsx": workbook({"Sheet1": rows, "Sheet2": []}, inline)
                              for name, rows in TABLES.items()})

    def test_a_sheet_for_each_table(self):
        sheets = {"Read me": [["by Ann"]]} | {name.title(): rows for name, rows in TABLES.items()}
        self.assert_same(NO_TEXT | {"世界.XLSX": workbook(sheets), "~$世界.xlsx": "Ann"})

    def test_parts_named_by_relative_paths(self):
        for root in ("../", "./a/./../../", "../../../", "/xl/../"):
            self.assert_same({"links.xlsx": workbook({"Sheet1": LINKS}, root=root)})
        self.assert_refused({"links.xlsx": workbook({"Sheet1": LINKS}, root="../a../")}, 'lacks "a../xl/s0.xml"')

    def test_which_sheet(self):
        self.assert_same({"links.xlsx": workbook({"old": LINKS[:2], "links": LINKS})})
        self.assert_refused({"links.xlsx": workbook({"old": LINKS[:2], "new": LINKS})}, 'call the table\'s "links"')
        self.assert_same({"all.xlsx": workbook({"links": LINKS[:2]})}, says=r"all.xlsx\[links\]: warning: .*ignored")
        self.assert_refused(NO_TEXT | {"a.xlsx": workbook(TABLES), "b.xlsx": workbook(TABLES)}, "keep only one")
        self.assert_refused({"all.xlsx": workbook({"Region": []})}, "call the sheet regions")
        self.assert_same({"links.csv": workbook({"Sheet1": LINKS})})

    def test_rich_text_formulas_and_formats(self):
        self.assert_same(links(changed(
            "links", 1,
            name=Stored('t="inlineStr"', "<is><r><rPr/><t>渡</t></r><r><t>船</t></r><rPh><t>dù</t></rPh></is>"),
            from_zone=Stored('t="str"', '<f>"001-"&amp;1</f><v>001_x002D_1</v>'),
            cost=Stored(DAYS, "<f>0.1*15</f><v>1.5000000000000002</v>"), price="1200.0", both_ways="是")))

    def test_numbers_as_names(self):
        rows = changed("places", 1, name=Stored(PADDED, "<v>7</v>"), tags=Stored("", "<v>1.1000000000000001</v>"))
        self.assert_same({"places.xlsx": workbook({"a": rows})},
                         like={"places.csv": as_text(changed("places", 1, name="007", tags="1.1"))})

    def test_prefixes_and_cells_without_addresses(self):
        bare = re.sub(r' r="\w+"', "", sheet_xml(TABLES["zones"]))
        self.assert_same({"zones.xlsx": workbook({"a": re.sub("<(/?)", r"<\1x:", bare)})})

    def test_a_cell_merged_down_holds_for_its_rows(self):
        merged = sheet_xml(LINKS, after='<mergeCells><mergeCell ref="K2:K3"/></mergeCells>')
        self.assert_same(links(merged), like={"links.csv": as_text(changed("links", 2, requires=LINKS[1][10]))})

    def test_spoilt_cells_are_named_by_their_real_row(self):
        for cells, says in [({"from_zone": Stored(DATE, "<v>36892</v>")}, "2: error: .*date.*as Text"),
                            ({"to_zone": Stored(OWN_DATE, "<v>36892</v>")}, "5: error: .*date"),
                            ({"cost": Stored('t="d"', "<v>00:30:00</v>")}, "8: error: .*date.*as a Number"),
                            ({"requires": Stored('t="e"', "<f>Z9</f><v>#REF!</v>")}, "11: error: .*formula's error"),
                            ({"cost": Stored("", "<f>1+1</f><v/>")}, "8: error: .*without its result")]:
            rows = [["Links"], [], LINKS[0], LINKS[2], [], changed("links", 1, **cells)[1]]
            self.assert_refused({"links.csv": None, "w.xlsx": workbook({"Links": rows})}, r"w.xlsx\[Links\]:6:" + says)

    def test_notes_beside_the_table(self):
        self.assert_same(links([LINKS[0], LINKS[1] + ["", Stored(DATE, "<v>1</v>")], LINKS[2]]), says="no title")

    def test_damaged_workbooks(self):
        whole = workbook({"a": LINKS})
        for file, says in [(whole[:-40], "damaged or cut short"), (whole[:90] + b"xx" + whole[92:], "damaged"),
                           (b"\xd0\xcf\x11\xe0....", "password"), (CLEAN["links.csv"], "not an .xlsx"),
                           (workbook({"a": [[Stored('t="s"', "<v>9</v>")]]}), "string that the workbook lacks"),
                           (workbook({"a": sheet_xml([[1]]).replace("A1", "XFE1")}), "no address")]:
            self.assert_refused({"links.xlsx": file}, "links.xlsx: error: .*" + says, "--lenient")
        self.assert_same({"notes.xlsx": "junk"}, says="warning: the file is ignored")
        self.assert_refused(NO_TEXT | {"world.xlsx": whole[:-40]}, "world.xlsx: error")

    def test_entities_and_bombs(self):
        far = "".join(f'<row><c r="XFD{row}"><v>1</v></c></row>' for row in range(1, 3000))
        for sheet, says in [('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "entities"), ("<a>" * 200, "limit of 128"),
                            ("<a>" + " " * (24 << 20) + "</a>", "unpacks to more than the limit"),
                            (f"<worksheet><sheetData>{far}</sheetData></worksheet>", r"limit of \d+ cells")]:
            self.assert_refused(links(sheet), says)
