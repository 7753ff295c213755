"""Which tiles of a Tiled map are floor, and which maps are refused."""
import base64
import os
import unittest

from harness import run
from tiled_maps import (ACROSS, DIAGONAL, DOWN, PACKERS, TILE, TiledTest, as_json, as_xml, box, layer, objects,
                        properties, tiled_map, tiles, tileset)

WALLS, FLOOR = ["1...", ".11.", "...1"], ["#...", ".##.", "...#"]


def shaped(number, *shapes, **keys):
    return {"id": number, "objectgroup": {"objects": list(shapes)}, **keys}


def corners(*pairs):
    return [{"x": x * TILE, "y": y * TILE} for x, y in pairs]


def obstacles(*items, **keys):
    return tiled_map(4, 4, objects("Collision", *items), **keys)


class Encodings(TiledTest):
    def test_every_encoding_gives_the_same_floor(self):
        cases = {f"as-{packing}": (tiled_map(4, 3, layer("Collision", WALLS, packing)), FLOOR)
                 for packing in (None, *PACKERS)}
        plain = cases["as-None"][0]
        self.assert_floors(cases, {"elements.tmx": as_xml(plain, as_elements=True), "old.json": as_json(plain),
                                   "marked.tmj": "\ufeff" + as_json(plain), "set.json": as_json(tileset(), "tileset")})
        self.assertEqual([self.floor(zone) for zone in ("elements", "old", "marked")], [FLOOR] * 3)
        self.assertEqual(self.query("SELECT count(*) FROM zones WHERE name = 'set'"), [(0,)])

    def test_infinite_maps_keep_their_coordinates(self):
        def chunked(name, packing, *chunks):
            return layer(name, packing=packing,
                         chunks=[{"x": x, "y": y, **tiles(rows, packing)} for x, y, rows in chunks])

        cases = {f"as-{packing}": (tiled_map(9, 9, chunked("Collision", packing, (-2, -2, ["1.", ".."]),
                                                           (0, 0, ["..", ".1"])),
                                             infinite=True), ["#...", "....", "....", "...#"])
                 for packing in (None, *PACKERS)}
        land = chunked("Ground", None, (-2, -2, ["11", ".1"]), (0, -2, ["1.", "11"]))
        cases["void"] = tiled_map(9, 9, land, infinite=True), ["...#", "#..."]
        cases["meadow"] = tiled_map(9, 9, land, infinite=True, **properties(empty_blocks=False)), ["...."] * 2
        self.assert_floors(cases, {"elements.tmx": as_xml(cases["as-None"][0], as_elements=True)})
        self.assertEqual(self.floor("elements"), cases["as-None"][1])
        self.assertEqual(self.query("SELECT DISTINCT origin_x, origin_y FROM zones"), [(-2, -2)])


class Walls(TiledTest):
    def test_layers_groups_and_offsets(self):
        inner = {"type": "group", "name": "inner", "offsety": TILE,
                 "layers": [layer("a", ["1..."] + ["...."] * 2), objects("b", box(1, 1))]}
        self.assert_floors({
            "hidden": (tiled_map(4, 3, layer("Ground", ["1111"] * 3), layer("collisions", WALLS, visible=False)),
                       FLOOR),
            "marked": (tiled_map(4, 3, layer("Rocks", WALLS, **properties(collides=True))), FLOOR),
            "unmarked": (tiled_map(4, 3, layer("Collision", WALLS, **properties(collides=False))), ["...."] * 3),
            "empty": (tiled_map(4, 3, layer("Ground", WALLS), **properties(empty_blocks=True)),
                      [".###", "#..#", "###."]),
            "grouped": (tiled_map(4, 3, {"type": "group", "name": "Collision", "offsetx": TILE + 1, "layers": [inner]}),
                        ["....", ".#..", "..#."])})

    def test_tiles_properties_from_tilesets_near_and_far(self):
        rocks = tileset({"id": 0, **properties(collides=True)}, {"id": 1, **properties(Walkable=False)},
                        {"id": 2, **properties(solid=False)})
        ground = layer("Ground", ["1567", "8A3."], legend={"A": 5 | ACROSS | DIAGONAL})
        cases = {name: (tiled_map(4, 2, ground, tilesets=[tileset(firstgid=1), {"firstgid": 5, **how}]),
                        [".##.", ".#.."])
                 for name, how in {"inline": rocks, "tsx": {"source": "../sets/rocks.tsx"},
                                   "tsj": {"source": "sets\\rocks.tsj"}, "json": {"source": "rocks.json"}}.items()}
        cases["excused"] = tiled_map(4, 1, layer("Collision", ["34.1"]), tilesets=[{"firstgid": 1, **rocks}]), [".#.#"]
        self.assert_floors(cases, {"../sets/rocks.tsx": as_xml(rocks, "tileset"),
                                   "sets/rocks.tsj": as_json(rocks, "tileset"),
                                   "rocks.json": as_json(rocks, "tileset")})

    def test_shapes_flip_with_their_tiles(self):
        big = [tileset(shaped(0, box(1, 0)), firstgid=1, tilewidth=3 * TILE, tileheight=3 * TILE)]
        big[0]["tiles"][0]["objectgroup"]["objects"].append(box(0, 0))
        expected = {0: "##./.../...", ACROSS: ".##/.../...", DOWN: ".../.../##.", ACROSS | DOWN: ".../.../.##",
                    DIAGONAL: "#../#../...", DIAGONAL | ACROSS: "..#/..#/...", DIAGONAL | DOWN: ".../#../#..",
                    DIAGONAL | ACROSS | DOWN: ".../..#/..#"}
        cases = {f"flip{flips}": (tiled_map(3, 3, layer("Trees", ["...", "...", "A.."], legend={"A": 1 | flips}),
                                            tilesets=big), rows.split("/")) for flips, rows in expected.items()}
        cases["object"] = (tiled_map(3, 3, objects("Trees", box(0, 3, 3, 3, gid=1 | ACROSS)), tilesets=big),
                           expected[ACROSS].split("/"))
        cases["moved"] = (tiled_map(3, 3, layer("Trees", ["...", "...", "1.."]),
                                    tilesets=[{**big[0], "tileoffset": {"x": 0, "y": TILE}}]), ["...", "##.", "..."])
        self.assert_floors(cases)

    def test_objects_block_what_they_overlap(self):
        self.assert_floors({
            "sloppy": (obstacles(box(0.95, 0.95, 2.1, 1.1)), ["....", ".##.", "....", "...."]),
            "thin": (obstacles(box(1, 0, 0.0625, 3)), [".#..", ".#..", ".#..", "...."]),
            "turned": (obstacles(box(3, 1, 2, 1, rotation=90)), ["....", "..#.", "..#.", "...."]),
            "triangle": (obstacles(box(0, 0, 0, 0, polygon=corners((0, 0), (4, 0), (0, 4)))),
                         ["####", "###.", "##..", "#..."]),
            "fence": (obstacles(box(0, 2, 0, 0, polyline=corners((0, 0), (2.5, 0), (2.5, -9)))),
                      ["..#.", "..#.", "###.", "...."]),
            "pond": (tiled_map(8, 8, objects("Collision", box(0, 0, 8, 8, ellipse=True))),
                     [".######."] + ["#" * 8] * 6 + [".######."]),
            "crate": (obstacles(box(1, 2, gid=1), box(3, 3, point=True)), ["....", ".#..", "....", "...."]),
            "chosen": (tiled_map(4, 1, objects("Things", box(0, 0), box(1, 0, type="wall"),
                                               box(3, 0, **properties(solid=True)))),
                       [".#.#"])})

    def test_templates_give_shapes_properties_and_tiles(self):
        rock = {"object": box(0, 0, 2, 1, **properties(collides=True))}
        crate = {"tileset": {"firstgid": 1, "source": "solid.tsx"}, "object": {"gid": 1, "width": TILE, "height": TILE}}
        things = objects("Things", {"template": "../kit/rock.tx", "x": 0, "y": 0},
                         {"template": "../kit/rock.tj", "x": 0, "y": TILE, "width": TILE},
                         {"template": "../kit/rock.tx", "x": 0, "y": 2 * TILE, **properties(collides=False)},
                         {"template": "../kit/crate.tx", "x": 3 * TILE, "y": 3 * TILE})
        self.assert_floors({"made": (tiled_map(4, 3, things), ["##..", "#...", "...#"])},
                           {"../kit/rock.tx": as_xml(rock, "template"), "../kit/rock.tj": as_json(rock, "template"),
                            "../kit/crate.tx": as_xml(crate, "template"),
                            "../kit/solid.tsx": as_xml(tileset(**properties(solid=True)), "tileset")})


class Refusals(TiledTest):
    def assert_each_refused(self, cases, files=None):
        """{name: (map, message)}, in both syntaxes."""
        files, messages = dict(files or {}), []
        for name, (described, message) in cases.items():
            files.update({f"{name}-x.tmx": as_xml(described), f"{name}-j.tmj": as_json(described)})
            messages += [rf"{name}-{ending}:\d+: error: .*{message}" for ending in ("x.tmx", "j.tmj")]
        self.assert_refused(files, *messages)

    def test_orientations_are_refused_by_name(self):
        self.assert_each_refused({name: (tiled_map(2, 2, orientation=name), f'"{name}" is not supported')
                                  for name in ("isometric", "staggered", "hexagonal")})

    def test_bad_data_and_bombs(self):
        def holding(data, packing=None, **keys):
            return tiled_map(2, 2, {**layer("a", ["..", ".."], packing), "data": data, **keys})

        cases = {f"bomb-{packing}": (holding(base64.b64encode(PACKERS[packing](bytes(100000))).decode(), packing),
                                     "more than the 4 tiles") for packing in ("zlib", "gzip", "zstd")}
        self.assert_each_refused({
            **cases, "short": (holding([1, 2, 3]), "holds 3 tiles, but its size calls for 4"),
            "long": (holding([1] * 5), "more than the 4 tiles"), "negative": (holding([1, -2, 3, 4]), 'tile 2 .* "-2"'),
            "damaged": (holding("AAAAAAAA", "zlib"), "damaged"), "letters": (holding("A*", ""), "not base64"),
            "lzma": (holding("AAAA", "zlib", compression="lzma"), '"lzma" is unknown'),
            "vast": (tiled_map(30000, 30000), "30000 by 30000"),
            "wide": (holding([], width=90000, height=90000), "the limit"),
            "flag": (tiled_map(2, 2, objects("a", **properties(solid="perhaps"))), "true or false")})

    def test_broken_files_are_named_with_their_lines(self):
        self.assert_refused({
            "a.tmx": '<!DOCTYPE map [<!ENTITY a "aaaa">]>\n<map>&a;</map>', "b.tmx": "<map>\n<layer>\n</map>",
            "c.tmj": '{\n"layers": [,]}', "d.tmx": as_xml(tileset(), "tileset"),
            "e.tmx": as_xml(tiled_map(2, 2, tilesets=[{"firstgid": 1, "source": "../set.tsx"}])),
            "../set.tsx": '<tileset>\n\n<tile id="x"/></tileset>'},
            r"a.tmx:1: error: .*entit", r"b.tmx:3: error", r"c.tmj:2: error: the JSON is broken",
            r"d.tmx:1: error: .*but a tileset", r'\.\./set.tsx:3: error: .*"x"')

    def test_paths_stay_in_the_tree(self):
        secret = self.folder / "secret.tsx"
        secret.write_text(as_xml(tileset(), "tileset"))

        def naming(path):
            return tiled_map(2, 2, tilesets=[{"firstgid": 1, "source": path}])

        self.assert_each_refused({
            "absolute": (naming(str(secret)), "must be relative"),
            "climb": (naming("../../secret.tsx"), "lies outside"),
            "probe": (naming("../../absent.tsx"), "lies outside"), "missing": (naming("../absent.tsx"), "no such file"),
            "other": (naming("../notes.txt"), "must end in"),
            "template": (tiled_map(2, 2, objects("a", {"template": "../../secret.tsx"})), "lies outside")},
            {"../notes.txt": "<tileset/>"})
        self.build({"a.tmx": as_xml(naming("link.tsx")), "link.tsx": secret.read_text()})
        (self.maps / "link.tsx").unlink()
        os.symlink(secret, self.maps / "link.tsx")
        self.assertIn("lies outside", run("build", self.maps, "-o", self.world).stderr)


if __name__ == "__main__":
    unittest.main()
