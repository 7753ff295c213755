"""Writes Tiled maps for the tests. A map is described once, as Tiled's JSON has it, and comes out in either syntax."""
import base64
import ctypes
import gzip
import json
import shutil
import sqlite3
import struct
import tempfile
import unittest
import zlib
from contextlib import closing
from pathlib import Path
from xml.sax.saxutils import quoteattr

from harness import run, write_source

TILE = 16
GRID_HEADER = 8
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def zstd_frame(content):
    """One segment of one raw block, which needs no compressor."""
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<II", len(content), len(content) << 3 | 1)[:7] + content


PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd_frame}


def tiles(rows, packing=None, legend=None):
    """Rows of digits, with `.` for no tile. Without a packing they stay a list."""
    gids = [(legend or {}).get(cell) or int(cell.replace(".", "0")) for row in rows for cell in row]
    if packing is not None:
        gids = base64.b64encode(PACKERS[packing](struct.pack(f"<{len(gids)}I", *gids))).decode()
    return {"width": len(rows[0]), "height": len(rows), "data": gids}


def layer(name, rows=(), packing=None, legend=None, **keys):
    how = {} if packing is None else {"encoding": "base64", "compression": packing}
    return {"type": "tilelayer", "name": name, **how, **(tiles(rows, packing, legend) if rows else {}), **keys}


def objects(name, *items, **keys):
    return {"type": "objectgroup", "name": name, "objects": list(items), **keys}


def properties(**values):
    return {"properties": [{"name": name, "value": value} for name, value in values.items()]}


def box(x, y, width=1, height=1, **keys):
    """An object, measured in tiles."""
    return {"x": x * TILE, "y": y * TILE, "width": width * TILE, "height": height * TILE, **keys}


def point(name, x, y, **keys):
    return box(x + 0.5, y + 0.5, 0, 0, name=name, point=True, **keys)


def warp(name, area, **values):
    return box(*area, name=name, type="warp", **properties(**values))


def tileset(*described, **keys):
    return {"name": "set", "tilewidth": TILE, "tileheight": TILE, "tiles": list(described), **keys}


def tiled_map(width, height, *layers, **keys):
    return {"type": "map", "orientation": "orthogonal", "width": width, "height": height, "tilewidth": TILE,
            "tileheight": TILE, "tilesets": [tileset(firstgid=1)], "layers": list(layers), **keys}


def xml_tiles(data, as_elements):
    if isinstance(data, str):
        return f"\n  {data}\n"
    if as_elements:
        return "".join(f'\n<tile gid="{gid}"/>' if gid else "\n<tile/>" for gid in data)
    return ",".join(map(str, data))


def xml_member(owner, key, value, as_elements):
    if key == "layers":
        return "".join(as_xml({**each, "type": None}, each["type"].replace("tilelayer", "layer"), as_elements)
                       for each in value)
    if key in ("tilesets", "tiles", "objects"):
        return "".join(as_xml(each, key[:-1]) for each in value)
    if key == "properties":
        return "<properties>" + "".join(as_xml(each, "property") for each in value) + "</properties>"
    if key in ("polygon", "polyline"):
        return as_xml({"points": " ".join(f"{each['x']},{each['y']}" for each in value)}, key)
    if key not in ("data", "chunks"):
        return as_xml({} if value is True else value, key)
    how = "" if as_elements else f' encoding="{owner.get("encoding", "csv")}"'
    how += f' compression="{owner["compression"]}"' if owner.get("compression") else ""
    inside = xml_tiles(value, as_elements) if key == "data" else "".join(
        '<chunk x="{x}" y="{y}" width="{width}" height="{height}">'.format(**each) +
        xml_tiles(each["data"], as_elements) + "</chunk>" for each in value)
    return f"<data{how}>{inside}</data>"


def as_xml(node, tag="map", as_elements=False):
    attributes = inside = ""
    for key, value in node.items():
        if isinstance(value, (list, dict)) or key in ("data", "point", "ellipse"):
            inside += xml_member(node, key, value, as_elements)
        elif value is not None and key not in ("encoding", "compression"):
            attributes += f" {key}={quoteattr(json.dumps(value) if isinstance(value, bool) else str(value))}"
    return f"<{tag}{attributes}>{inside}</{tag}>\n"


def as_json(node, tag="map"):
    return json.dumps({**node, "type": tag}, indent=1)


class TiledTest(unittest.TestCase):
    """Its sources are the folder `maps` of a folder `game`."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="wayfare-"))
        self.addCleanup(shutil.rmtree, self.folder)
        self.maps, self.world = self.folder / "game" / "maps", self.folder / "world.db"

    def attempt(self, files, *flags):
        shutil.rmtree(self.maps.parent, ignore_errors=True)
        self.maps.mkdir(parents=True)
        return run("build", write_source(self.maps, files), "-o", self.world, *flags)

    def build(self, files, *flags):
        built = self.attempt(files, *flags)
        self.assertEqual(built.returncode, 0, built.stderr)
        return built.stderr

    def assert_refused(self, files, *messages):
        built = self.attempt(files)
        self.assertNotIn(built.returncode, (0, -6, -11))
        for message in messages:
            self.assertRegex(built.stderr, message)

    def query(self, sql):
        with closing(sqlite3.connect(self.world)) as world:
            return world.execute(sql).fetchall()

    def route(self, start, goal, *flags):
        return json.loads(run("route", self.world, start, goal, "--json", *flags).stdout)

    def floor(self, zone):
        """The zone's rows, with `.` for floor and `#` for wall."""
        (packed,), = self.query(f"SELECT data FROM zones JOIN maps ON map = id WHERE name = '{zone}'")
        data = ctypes.create_string_buffer(1 << 16)
        ctypes.CDLL("libzstd.so.1").ZSTD_decompress(data, ctypes.c_size_t(len(data)), packed,
                                                    ctypes.c_size_t(len(packed)))
        width, height = struct.unpack_from("<H2xI", data.raw)
        bits, stride = data.raw[GRID_HEADER:], (width + 7) // 8
        return ["".join("#."[bits[y * stride + x // 8] >> x % 8 & 1] for x in range(width)) for y in range(height)]

    def assert_floors(self, cases, files=None):
        """Builds {name: (map, rows)} together, each in both syntaxes."""
        files = dict(files or {})
        for name, (described, _) in cases.items():
            files.update({f"{name}-x.tmx": as_xml(described), f"{name}-j.tmj": as_json(described)})
        self.build(files)
        for name, (_, rows) in cases.items():
            for zone in (f"{name}-x", f"{name}-j"):
                with self.subTest(zone):
                    self.assertEqual(self.floor(zone), rows)
