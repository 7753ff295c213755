"""Folders depend only downward, and each outside library stays in its own rooms."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# From the bottom. Folders of one level do not know each other.
LEVELS = ["core", "index", "grid navmesh waypoints", "hierarchy crowd", "tables unicode", "data", "api", "service",
          "clients", "tools"]
LEVEL_OF = {folder: level for level, folders in enumerate(LEVELS) for folder in folders.split()}

ROOMS_OF_LIBRARY = {"sqlite3": {"data"}, "csv": {"data", "tools"}, "png": {"data", "tools"},
                    "nng": {"service", "clients"},
                    "msgpack": {"service", "clients", "tools"}, "jansson": {"data", "service", "tools"},
                    "microhttpd": {"service"}, "gnutls": {"service"}, "nats": {"service"},
                    "expat": {"data"}, "zip": {"data"}, "zlib": {"data", "service", "tools"},
                    "utf8proc": {"data", "unicode"}, "iconv": {"data"}}


def includes():
    """Yields each including file, its top folder, and the header that it names."""
    for folder in LEVEL_OF:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in (".c", ".cpp", ".h"):
                for header in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', path.read_text("utf-8"), re.M):
                    yield str(path.relative_to(ROOT)), folder, header


class Layers(unittest.TestCase):
    def test_folders_depend_only_downward(self):
        crossings = [(path, folder, header.split("/")[0]) for path, folder, header in includes()]
        crossings = [each for each in crossings if each[2] in LEVEL_OF and each[2] != each[1]]
        self.assertTrue(crossings)
        self.assertEqual([(path, used) for path, folder, used in crossings if LEVEL_OF[used] >= LEVEL_OF[folder]], [])

    def test_no_header_is_named_by_a_way_round(self):
        self.assertEqual([(path, header) for path, _, header in includes() if ".." in header], [])

    def test_the_service_goes_through_the_public_header(self):
        inner = set(LEVEL_OF) - {"core", "unicode", "service"}
        self.assertEqual([(path, header) for path, folder, header in includes()
                          if folder == "service" and header.split("/")[0] in inner], [])

    def test_only_one_folder_of_the_api_knows_of_files(self):
        self.assertEqual([(path, header) for path, folder, header in includes() if folder == "api" and
                          not path.startswith("api/stored/") and header.startswith(("data/", "api/stored/"))], [])

    def test_libraries_stay_in_their_rooms(self):
        self.assertEqual([(path, header) for path, folder, header in includes()
                          if not path.startswith("tools/fuzz/")  # which writes the files that others read
                          and path != "tools/bench/echo.c"  # the bare server that ours is measured against
                          and folder not in ROOMS_OF_LIBRARY.get(re.split(r"[/.]", header)[0], {folder})], [])
