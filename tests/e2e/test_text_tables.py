"""Text tables as people save them give the world of a clean file, or a message that names the cause."""
import json
import unicodedata

from harness import grid
from sheets import CLEAN, MAPS, TABLES, SheetTest, as_text, changed

LINKS = TABLES["links"]


def with_comma(value):
    return str(value).replace(".", ",") if isinstance(value, float) else str(value)


def links(row=1, delimiter=",", **cells):
    return {"links.csv": as_text(changed("links", row, **cells), delimiter)}


class Layouts(SheetTest):
    def test_a_changed_cell_is_another_world(self):
        self.assertNotEqual(self.built_hash(links(cost=1.25)), self.clean_hash)

    def test_delimiters_and_line_ends(self):
        for name, text in [("links.csv", as_text(LINKS, ";", "\r\n")), ("links.csv", as_text(LINKS, "\t", "\r")),
                           ("Links.TSV", as_text(LINKS, "\t")), ("links.csv", "sep=;\r\n" + as_text(LINKS, ";")),
                           ("links.csv", "sep=|\n" + as_text(LINKS, "|").rstrip())]:
            with self.subTest(text):
                self.assert_same({name: text})

    def test_titles_in_any_case_spacing_or_width(self):
        titles = ["ＮＡＭＥ", "From\u3000Zone", "FROM X", "from-y", "ToZone", "to\xa0x", "\u200bto_y", *LINKS[0][7:]]
        self.assert_same({"links.csv": as_text([titles, *LINKS[1:]])})

    def test_headings_comments_and_empty_rows(self):
        rows = [["Our links"] + [""] * 11, [], ["# name", "cost", "price"], LINKS[0], [""] * 12, LINKS[1],
                ["# shut for now", " by order"], ["#todo"], ["＃ 备注", "x"],
                ["# " + LINKS[2][0], *LINKS[2][1:]], LINKS[2]]
        self.assert_same({"links.csv": as_text(rows)})

    def test_rows_that_may_be_data_are_not_dropped_in_silence(self):
        self.assert_same({"links.csv": "Name,Portals,by Ann\n" + CLEAN["links.csv"]}, says=":1: warning: .*above the")
        self.assert_refused({"links.csv": as_text([LINKS[1], LINKS[0], LINKS[2]])}, ":1: error: .*looks like data")
        self.built_hash(links(name="#ferry"), says=":2:1: warning: the row is read, though it begins with #")

    def test_shifted_and_swapped_cells_are_pointed_out(self):
        def source(row):
            return {"links.csv": "from_zone,from_x,from_y,to_zone,to_x,to_y,price,hub\n" + row, "places.csv": None,
                    "zones.csv": None, "wide.map": grid("." * 9, "." * 9)}
        self.assert_refused(source("wide,0,0,wide,8,1,,15"), "hub: .*cells shifted by a column")
        self.assert_refused(source("wide,0,0,wide,1,8,15,"), "to_x: .*with x and y swapped it is on the floor")
        self.assert_refused(source("wide,0,0,wide,8,8,15,"), "to_x: .*snap is 2\n")

    def test_a_split_cell_that_pushes_an_empty_one_over_the_end(self):
        def source(*ends):
            return {"links.csv": "from_zone,from_x,from_y,to_zone,to_x,to_y,cost,price\n" + "".join(
                f"大厅,0,{y},001-1,1,1,{end}\n" for y, end in enumerate(ends))}
        self.built_hash(source("1,5,", "2,"), says=":2: warning: .*more cells than the header and line 3")
        self.built_hash(source("2,", "1,5,"), says=":3: warning: .*more cells than the header and line 2")
        self.assertNotIn("warning", self.build(source("1,5,", "2,7,")).stderr)

    def test_stray_quotes_that_swallow_a_row(self):
        text = 'from_zone,from_x,from_y,to_zone,to_x,to_y,data\n大厅,0,0,001-1,1,1,"Knock\n大厅,0,1,001-1,1,1,6"\n'
        self.built_hash({"links.csv": text}, says=":2:7: warning: .*looks like a row")

    def test_one_table_in_two_files(self):
        self.assert_refused({"links.csv": CLEAN["links.csv"], "links.tsv": as_text(LINKS, "\t")}, "keep only one")


class Numbers(SheetTest):
    def test_decimal_commas(self):
        for delimiter in ";,\t":
            self.assert_same({"links.csv": as_text(LINKS, delimiter, spell=with_comma)},
                             says='"1,125" is read as 1.125, since line 2 has a decimal comma')

    def test_thousands(self):
        self.assert_same(links(price="1,200"), says='"1,200" is read as 1200, since line 2 has a decimal point')
        for price in ("1,200.00", "1 200", "1\u202f200", "1'200", "1.2E+03", "1200.0", "１２００"):
            with self.subTest(price):
                self.assert_same(links(price=price))
        self.assert_same({"links.csv": as_text(changed("links", 1, price="1.200"), ";", spell=with_comma)}, says="1200")

    def test_a_number_that_reads_both_ways(self):
        def zones(speed, diagonal=""):
            return {"zones.csv": f"name;file;speed;diagonal\n001-1;room.map\t;1;\n大厅;room.map;{speed};{diagonal}\n"}
        for speed in ("1,234", "1.234"):
            self.assert_refused(zones(speed), r"zones.csv:3:3: error: .*decimals or thousands.*1\.2340 or 1234")
        self.assert_same(zones(2, "1,414"), like=zones(2, "1.4140"))
        self.assert_refused(links(cost="1,5"), ':3:8: error: .*"1.125" may have decimals or thousands')

    def test_yes_and_no(self):
        for yes, no in [("TRUE", "false"), ("yes", "No"), ("1", "0,0"), ("是", "否"), ("WAHR", "ЛОЖЬ"), ("Ｙ", "")]:
            rows = changed("links", 1, both_ways=yes)
            rows[2][rows[0].index("both_ways")] = no
            self.assert_same({"links.csv": as_text(rows)})


class Names(SheetTest):
    def test_full_width_signs_are_understood(self):
        self.assert_same(links(requires="等级\u3000＞＝ ３０ and （钥匙 or staff）", cost="１．５")
                         | {"places.csv": as_text(changed("places", 1, tags="rest；shop"))})
        self.assert_same(links(requires="等级 ≥ 30 and (钥匙 or staff)"))

    def test_full_width_signs_are_pointed_out(self):
        self.assert_refused(links(requires="钥匙１"), ":2:11: error: .*character 3.*full-width")
        self.assert_refused({"places.csv": "name，zone，x，y\n"}, ":1: error: .*full-width")
        self.assert_refused({"places.csv": "name,zone,x,y\ninn，大厅,1,1\n"}, ":2: error: .*full-width comma")

    def test_kinds_and_tags_that_differ_only_in_their_spelling(self):
        def source(*words):
            return {"links.csv": "from_zone,from_x,from_y,to_zone,to_x,to_y,kind\n" + "".join(
                        f"大厅,{x},0,001-1,1,1,{word}\n" for x, word in enumerate(words)),
                    "places.csv": "name,zone,x,y,tags\n" + "".join(
                        f"p{x},大厅,{x},0,inn;{word}\n" for x, word in enumerate(words))}
        said = self.build(source("sea_boat", "Sea Boat", "Sea Boat", "1-11", "11-1")).stderr
        self.assertIn('links.csv:2: warning: the kind "sea_boat" does not match "Sea Boat" of links.csv:3', said)
        self.assertIn('places.csv:3: warning: the tag "Sea Boat" does not match "sea_boat" of places.csv:2', said)
        self.assertEqual(said.count("warning:"), 2)

    def test_decomposed_names(self):
        composed, decomposed = "clé", unicodedata.normalize("NFD", "clé")

        def source(name, file):
            return {"places.csv": f"name,zone,x,y\n{name},{name},1,1\n", "links.csv": None, "room.map": None,
                    "zones.csv": None, file + ".map": MAPS["room.map"],
                    "travellers.json": '{"%s": {"attrs": {"%s": 1}}}' % (name, name)}
        self.assert_same(source(decomposed, composed), like=source(composed, composed), says="note: .*composed form")
        self.assert_same(source(composed, decomposed), like=source(composed, composed))
        escaped = {"travellers.json": json.dumps({decomposed: {"attrs": {decomposed: 1}}, "b": {"base": decomposed}})}
        self.assert_same(escaped, like={name: text.replace("e\\u0301", "é") for name, text in escaped.items()})
        self.assert_refused({"travellers.json": json.dumps({composed: {}, decomposed: {}})}, '"clé" is given twice')

    def test_a_path_finds_its_file_in_either_form(self):
        for typed, saved in (("NFC", "NFD"), ("NFD", "NFC")):
            self.assert_same({"zones.csv": CLEAN["zones.csv"].replace("room", unicodedata.normalize(typed, "été")),
                              unicodedata.normalize(saved, "été.map"): MAPS["room.map"]})

    def test_a_name_like_a_date(self):
        self.assert_same({"zones.csv": CLEAN["zones.csv"].replace("001-1", '="001-1"')})
        for date in ("1-Jan", "1月1日", "1/1/2001"):
            self.assert_refused(links(from_zone=date), ":2:2: error: .*made a date of the name")
