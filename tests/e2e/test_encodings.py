"""Tables in any encoding give the world that UTF-8 gives, and no guess is silent."""
from sheets import CLEAN, SheetTest


def places(*names, encoding="utf-8"):
    return {"places.csv": ("name,zone,x,y\n" + "".join(f"{name},001-1,1,1\n" for name in names)).encode(encoding)}


class Encodings(SheetTest):
    def test_unicode_with_or_without_a_mark(self):
        plain = CLEAN | {"travellers.json": '{"法师": {"attrs": {"等级": 30}}}'}
        expected = self.built_hash(plain)
        for mark in ("", "\ufeff"):
            for encoding in ("utf-8", "utf-16-le", "utf-16-be") + (("utf-32-le", "gb18030") if mark else ()):
                with self.subTest(encoding=encoding, mark=mark):
                    files = {name: (mark + text).encode(encoding) for name, text in plain.items()}
                    self.assertEqual(self.built_hash(files), expected)

    def test_gb18030(self):
        self.assert_same({"links.csv": CLEAN["links.csv"].encode("gb18030")},
                         says='links.csv:2: note: read as GB18030, which gives "渡船"')
        self.assert_same(places("𠮷野家", encoding="gb18030"), like=places("𠮷野家"), says="GB18030")

    def test_windows_1252(self):
        # All but the first are valid GB18030 too.
        for names in (["café", "l’œuf à 5 €"], ["forêt"], ["Estação"], ["Größe"]):
            with self.subTest(names):
                self.assert_same(places(*names, encoding="cp1252"), like=places(*names), says="as Windows-1252")

    def test_bytes_that_read_both_ways(self):
        both = places("NPC门", encoding="gb18030")
        self.assert_refused(both, ':2: error: .*"NPC门" in GB18030 and "NPCÃÅ" in Windows-1252.*--encoding')
        self.assert_same(both, "--encoding", "gb18030", like=places("NPC门"))
        self.assert_same(both, "--encoding", "Windows-1252", like=places("NPCÃÅ"))

    def test_chinese_that_is_utf8_by_chance(self):
        stone = places("石头", encoding="gb18030")
        self.built_hash(stone, says='warning: .*in GB18030 this is "石头"')
        self.assert_same(stone, "--encoding", "gb18030", like=places("石头"))

    def test_other_encodings_are_not_guessed_but_can_be_named(self):
        for name, encoding in (("はじまりの村", "shift_jis"), ("Таверна", "cp1251"), ("Wrocław", "cp1250")):
            with self.subTest(encoding):
                self.assert_refused(places(name, encoding=encoding), ":2: error: the encoding cannot be told")
                self.assert_same(places(name, encoding=encoding), "--encoding", encoding, like=places(name))

    def test_damage_is_placed(self):
        self.assert_refused({"places.csv": places("大厅")["places.csv"] + b"caf\xe9,001-1,0,0\n"}, ":3: .*mixes")
        self.assert_refused({"places.csv": places("inn", encoding="utf-16")["places.csv"] + b"x"}, ":3: .*UTF-16")
        self.assert_refused({"places.csv": places("inn")["places.csv"] + bytes(64)}, ":3: .*NUL")

    def test_an_unknown_encoding(self):
        for name in ("klingon", "utf-8//IGNORE"):
            self.assert_refused({}, "unknown encoding", "--encoding", name)
