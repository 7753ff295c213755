"""Navmesh zones from their files to a route: each format, baking, and the links that maps provide."""
import contextlib
import json
import math
import os
import pty
import sqlite3
import struct
import subprocess
import unittest

from harness import PATIENCE, PROGRAM, WorldTest, grid, run, write_source


def slab(x0, z0, x1, z1, y=0):
    """A level rectangle with vertices of its own, facing up."""
    return f"v {x0} {y} {z0}\nv {x0} {y} {z1}\nv {x1} {y} {z1}\nv {x1} {y} {z0}\nf -4 -3 -2 -1\n"


def wall(x, z0, z1, top):
    return f"v {x} 0 {z0}\nv {x} 0 {z1}\nv {x} {top} {z1}\nv {x} {top} {z0}\nf -4 -3 -2 -1\n"


# An L whose foot meets the leg in a T-junction, 0.4 mm off. The way from end to end turns at (2, 0, 2).
ELL = slab(0, 0, 2, 10) + slab(2.0004, 0, 10, 2)
ROUND_THE_CORNER = 2 * math.hypot(1, 7)
LEDGE = slab(0, 0, 10, 10, y=3) + wall(10, 0, 10, 3) + slab(10, 0, 20, 10)


def detour_set(connections):
    """One tile: squares of side 4 from x = 0 and 4, which join, and one from x = 12. The second has area 5.

    A connection is its start, its end, whether it goes both ways, and its user id.
    """
    vertices = [(x, 0, z) for x in (0, 4, 8, 12, 16) for z in (0, 4)]
    squares = [(0, (0, 0, 2, 0), 0), (2, (1, 0, 0, 0), 5), (6, (0, 0, 0, 0), 0)]
    polygons = details = moves = b""
    for number, (first, neighbours, area) in enumerate(squares):
        polygons += struct.pack("<I13H2B", 0, first, first + 1, first + 3, first + 2, 0, 0, *neighbours, 0, 0, 1, 4,
                                area)
        details += struct.pack("<2I2B2x", 0, 2 * number, 0, 2)
    for number, (start, end, both_ways, user) in enumerate(connections, len(squares)):
        polygons += struct.pack("<I13H2B", 0, len(vertices), len(vertices) + 1, *[0] * 10, 1, 2, 1 << 6)
        moves += struct.pack("<7fH2BI", *start, *end, 0.5, number, both_ways, 255, user)
        vertices += [start, end]
    links = 12 + 4 * len(connections)
    tile = struct.pack("<4s14i10f", b"VAND", 7, 0, 0, 0, 0, 3 + len(connections), len(vertices), links, 3, 0, 6, 0,
                       len(connections), 3, 2, 0.6, 0.9, 0, 0, 0, 16, 1, 16, 4)
    tile += b"".join(struct.pack("<3f", *vertex) for vertex in vertices) + polygons + bytes(12 * links) + details
    tile += bytes([0, 1, 2, 5, 0, 2, 3, 20]) * 3 + moves
    return struct.pack("<4s2i5f2i2I", b"TESM", 1, 1, 0, 0, 0, 16, 16, 1, 64, 64, len(tile)) + tile


class NavmeshSources(WorldTest):
    def build(self, files, *flags, status=0):
        """Returns what the build wrote on standard error."""
        self.world = self.folder / "world.db"
        built = run("build", write_source(self.folder / "source", files), "-o", self.world, *flags)
        self.assertEqual(built.returncode, status, built.stderr)
        return built.stderr

    def call(self, op, **keys):
        return json.loads(run("call", self.world, stdin=json.dumps({"op": op, **keys})).stdout)

    def route(self, zone, start, goal):
        return self.call("route", **{"from": {"zone": zone, "at": start}, "to": {"zone": zone, "at": goal}})

    def sql(self, statement):
        with contextlib.closing(sqlite3.connect(self.world)) as database, database:
            return database.execute(statement).fetchall()

    def test_an_export_is_mended_and_the_build_says_how(self):
        told = self.build({"ell.obj": ELL + slab(20, 0, 22, 2)})
        self.assertRegex(told, r"^ell\.obj: note: 3 faces became 3 polygons in 2 islands; .*stitched 1 seam\n$")
        self.assertAlmostEqual(self.route("ell", [1, 0, 9], [9, 0, 1])["cost"], ROUND_THE_CORNER, 2)
        self.assertEqual(self.route("ell", [1, 0, 9], [21, 0, 1])["error"]["code"], "no_route")

    def test_json_and_obj_give_one_world(self):
        vertices = [{"x": x, "y": 0, "z": z} for x, z in ((0, 0), (0, 4), (8, 4), (8, 0))]
        self.build({"zones.csv": "name,file\na,a.obj\n", "a.obj": "g area_2\n" + slab(0, 0, 8, 4)})
        from_obj = self.call("info")["world"]
        self.build({"zones.csv": "name,file,up,baked_radius\na,a.json,y,0\n",
                    "a.json": json.dumps({"vertices": vertices, "indices": [[0, 1, 2, 3]], "areas": [2]})})
        self.assertEqual(self.call("info")["world"], from_obj)
        self.sql("UPDATE zones SET baked_radius = 0.5")
        self.assertNotEqual(self.call("info")["world"], from_obj)

    def test_a_route_runs_from_a_grid_through_a_mirrored_mesh(self):
        self.build({"zones.csv": "name,file,mirror_x,speed\nyard,yard.map,,\nell,ell.obj,yes,2\n",
                    "yard.map": grid("....."), "ell.obj": ELL,
                    "links.csv": "name,from_zone,from_x,from_y,to_zone,to_x,to_y,to_z,cost\ngate,yard,4,0,ell,-1,0,9,1",
                    "places.csv": "name,zone,x,y,z\nwell,yard,0,0,\ntoe,ell,-9,0,1\n"})
        reply = self.call("route", **{"from": "well", "to": "toe"})
        self.assertAlmostEqual(reply["cost"], 4 + 1 + ROUND_THE_CORNER / 2, 2)
        self.assertEqual(reply["legs"][-1]["points"][-1], [-9, 0, 1])

    def test_terrains_weigh_areas_and_are_checked_again_on_opening(self):
        self.build({"lane.obj": slab(0, 0, 4, 2) + "usemtl mud\n" + slab(4, 0, 8, 2),
                    "terrains.csv": "name,id,weight\nmud,7,3\nroad,1,0.5\n"})
        self.assertAlmostEqual(self.route("lane", [1, 0, 1], [7, 0, 1])["cost"], 3 + 3 * 3, 3)
        self.sql("UPDATE terrains SET weight = 2 WHERE name = 'mud'")
        self.assertAlmostEqual(self.route("lane", [1, 0, 1], [7, 0, 1])["cost"], 3 + 3 * 2, 3)
        self.sql("UPDATE terrains SET id = 7")
        self.assertIn('row "road", column id: another terrain has this id', run("info", self.world).stderr)

    def test_off_mesh_connections_are_links_of_every_zone(self):
        hop, lost = ((7, 0, 2.1), (13, 0, 2.1), False, 41), ((1, 0, 1), (10, 0, 12), True, 0)
        told = self.build({"zones.csv": "name,file,speed,mirror_x\na,set.bin,,\nb,set.bin,2,yes\n",
                           "set.bin": detour_set([hop, lost]), "terrains.csv": "name,id,weight\nmud,5,2\n"})
        self.assertEqual(told.count("set.bin: warning: left out: 1 off-mesh connection with no floor"), 1)
        self.assertEqual(self.sql("SELECT name, kind, cost, both_ways, data FROM links ORDER BY name"),
                         [("off_mesh:a:7,0,2.1>a:13,0,2.1", "off_mesh", 6, 0, "41"),
                          ("off_mesh:b:-7,0,2.1>b:-13,0,2.1", "off_mesh", 3, 0, "41")])
        self.assertAlmostEqual(self.route("a", [1, 0, 2.1], [15, 0, 2.1])["cost"], 3 + 2 * 3 + 6 + 2, 1)
        self.assertAlmostEqual(self.route("b", [-1, 0, 2.1], [-15, 0, 2.1])["cost"], (3 + 2 * 3 + 6 + 2) / 2, 1)
        self.assertEqual(self.route("a", [15, 0, 2], [1, 0, 2])["error"]["code"], "no_route")

    def test_a_made_name_gives_way_to_a_written_one(self):
        name = "off_mesh:set:7,0,2>set:13,0,2"
        self.build({"set.bin": detour_set([((7, 0, 2), (13, 0, 2), True, 0)]),
                    "links.csv": f'name,from_zone,from_x,from_y,from_z,to_zone,to_x,to_y,to_z\n'
                                 f'"{name}",set,1,0,1,set,2,0,2\n'})
        self.assertEqual(self.sql("SELECT name, both_ways FROM links ORDER BY name"), [(name, 0), (name + "#2", 1)])

    def test_a_level_is_baked_for_each_agent(self):
        told = self.build({"zones.csv": "name,file,bake,agent_radius,jump_down,mirror_x\n"
                                        "cat,ledge.obj,yes,0.3,4,\nox,ledge.obj,yes,1,,\ntac,ledge.obj,yes,0.3,4,yes\n",
                           "ledge.obj": LEDGE})
        self.assertRegex(told, r"ledge\.obj: note: baked in \d+ tiles? for an agent of radius 0.3, .*jumps? down")
        self.assertEqual(self.sql("SELECT baked_radius FROM zones ORDER BY name"), [(0.3,), (1,), (0.3,)])
        for zone, side in (("cat", 1), ("tac", -1)):
            legs = self.route(zone, [5 * side, 3, 5], [15 * side, 0, 5])["legs"]
            self.assertEqual([leg.get("kind") for leg in legs], [None, "jump_down", None])
            self.assertAlmostEqual(legs[1]["cost"], math.dist(legs[1]["from"]["at"], legs[1]["to"]["at"]))
        self.assertEqual(self.route("cat", [15, 0, 5], [5, 3, 5])["error"]["code"], "no_route")
        self.assertEqual(self.route("ox", [5, 3, 5], [15, 0, 5])["error"]["code"], "no_route")

    def test_baking_shows_progress_on_a_terminal(self):
        source = write_source(self.folder / "source", {"zones.csv": "name,file,bake\na,ledge.obj,yes\n",
                                                       "ledge.obj": LEDGE})
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        shown = b""
        with subprocess.Popen([PROGRAM, "build", source, "-o", self.folder / "world.db"], stdout=theirs, stderr=theirs,
                              env={**os.environ, "TERM": "xterm"}) as build:
            os.close(theirs)
            with contextlib.suppress(OSError):  # how a terminal tells that its last writer has gone
                while more := os.read(ours, 4096):
                    shown += more
            self.assertEqual(build.wait(PATIENCE), 0)
        self.assertRegex(shown.decode(), r"\d+% \[[# ]+\] baking ledge\.obj")

    def test_bad_meshes_are_refused_by_place_and_cause(self):
        fan = "v 0 0 0\nv 0 0 4\nv 4 0 2\nv -4 0 2\nv 4 1 2\nf 1 2 3\nf 2 1 4\nf 1 2 5\n"
        whole = detour_set([])
        self.assertRegex(self.build({
            "cut.bin": whole[:-9],
            "empty.obj": "",
            "fan.obj": fan,
            "fan2.json": json.dumps({"vertices": [[0, 0, 0], [0, 0, 4], [4, 0, 2], [-4, 0, 2], [4, 1, 2]],
                                     "indices": [0, 1, 2, 1, 0, 3, 0, 1, 4]}),
            "level.obj": LEDGE + wall(0, 0, 10, 3) + wall(20, 0, 10, 3),
            "line.obj": "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n",
            "nan.obj": ELL + "v 0 nan 0\n",
            "wide.obj": ELL.encode("utf-16"),
        }, status=2), r"""(?x)
            ^cut\.bin:\ error:.*tile.*\n
            empty\.obj:\ error:\ the\ file\ is\ empty\n
            fan\.obj:[678]:\ error:.*manifold.*\n
            fan2\.json:\ error:\ the\ face\ at\ indices\[[036]\]:.*manifold.*\n
            level\.obj(:\d+)?:\ error:.*level\ geometry.*bake.*\n
            line\.obj:4:\ error:.*degenerate.*\n
            nan\.obj:11:5:\ error:\ "nan"\ is\ not\ a\ finite\ number\n
            wide\.obj:\ error:.*UTF-16""")
        self.assertFalse(self.world.exists())

    def test_a_detour_set_takes_no_other_axis_and_no_baking(self):
        told = self.build({"zones.csv": "name,file,up,bake\na,set.bin,z,\nb,set.bin,,yes\n", "set.bin": detour_set([])},
                          status=2)
        self.assertIn('"up" must be y', told)
        self.assertIn('"bake" must be no', told)

    def test_a_lenient_build_leaves_a_bad_mesh_out(self):
        self.build({"good.obj": ELL, "bad.obj": ELL + "f 1 2 99\n"}, "--lenient")
        self.assertEqual(self.sql("SELECT name FROM zones"), [("good",)])


if __name__ == "__main__":
    unittest.main()
