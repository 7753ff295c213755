"""`wayfare export`: what it writes is built again, and must give the same routes."""
import json
import math
import random
import resource
import struct
import zlib

from harness import ROOT, WorldTest, build_world, grid, run
from test_grid_sources import png
from test_surface import BRIDGE, at, obj


def chunks(file):
    data, found, place = file.read_bytes(), {}, 8
    while place < len(data):
        size, name = struct.unpack_from(">I4s", data, place)
        found[name] = found.get(name, b"") + data[place + 8:place + 8 + size]
        place += size + 12
    return found


def picture(file, signs="@" + "." * 255):
    """Rows of signs, from a PNG with a byte for each pixel and no filter."""
    found = chunks(file)
    length, raw = struct.unpack_from(">I", found[b"IHDR"])[0] + 1, zlib.decompress(found[b"IDAT"])
    return ["".join(signs[value] for value in raw[first + 1:first + length]) for first in range(0, len(raw), length)]


def call(world, **request):
    return json.loads(run("call", world, stdin=json.dumps(request)).stdout)


DICE = random.Random(5)
RUINS = ["".join("@" if DICE.random() < 0.02 else "." for _ in range(70)) for _ in range(20)]
RUIN_WALLS = [[DICE.randrange(1, 4) if DICE.random() < 0.02 else 0 for _ in row] for row in RUINS]
WALL_COLOURS = ((0, 0, 0), (255, 0, 0), (0, 255, 0), (255, 255, 0))
YARD = ("....@", ".@...", ".....")


class Export(WorldTest):
    source = {
        "ruins.map": grid(*RUINS), "yard.map": grid(*YARD),
        "ruin-walls.png": png([[WALL_COLOURS[wall] for wall in row] for row in RUIN_WALLS]),
        "ford.obj": BRIDGE,
        "hall.obj": obj((0, 4, 0, 4, 0, 0)) + "usemtl lava\nv 6 0 0\nv 6 0 4\nf 4 3 6 5\n",
        "dune.obj": "v 0 0 0\nv 9 0 0\nv 9 9 0\nv 0 9 0\nv 3 5 2\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n",
        "zones.csv": "name,file,speed,walls,cell_size,origin_x,origin_y,diagonal,up,mirror_x\n"
                     "ruins,ruins.map,2,ruin-walls.png,0.5,-10.25,3,1.5,,\n"
                     '"yard, ""old""",yard.map,,,,,,none,,\nyard,yard.map,,,,,,,,\n'
                     "ford,ford.obj,3,,,,,,,\nhall,hall.obj,,,,,,,,\ndune,dune.obj,,,,,,,z,yes\nsky,,,,,,,,,\n",
        "regions.csv": "name,zone,min_x,min_y,min_z,max_x,max_y,max_z,requires\n"
                       "door,yard,2,0,,2,2,,key\ngate,hall,2,,0,2,,4,key\n",
        "terrains.csv": "name,id,weight\nlava,3,5\n",
        "waypoints.csv": "name,zone,x,y\nsol,sky,0,0\n",
    }

    def export(self, zone, name, *flags, world=None):
        done = run("export", world or self.world, zone, "-o", self.folder / name, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def rebuilt(self, zone, name, *flags, world=None):
        settings = self.export(zone, name, *flags, world=world).stdout.split("In zones.csv:\n")[1]
        files = {file.name: file.read_bytes() for file in self.folder.iterdir() if file.suffix in (".png", ".obj")}
        return build_world(self.folder / "again", {**files, "zones.csv": settings})

    def assert_same_costs(self, world, again, points, within=1e-6, **keys):
        asked = {"op": "matrix", "from": points, "to": points, "algorithm": "exact"}
        replies = call(world, **asked, **keys), call(again, **asked)
        self.assertEqual([reply.get("error") for reply in replies], [None, None])
        wanted, got = (sum(reply["costs"], []) for reply in replies)
        self.assertGreaterEqual(sum(bool(cost) for cost in wanted), len(points))
        self.assertEqual([cost is None for cost in got], [cost is None for cost in wanted])
        self.assertLessEqual(max(abs(a - b) for a, b in zip(got, wanted) if a is not None), within)

    def edited(self, *flags):
        copy = self.folder / "edited.db"
        run("backup", self.world, copy).check_returncode()
        run("edit", copy, *flags).check_returncode()
        return copy

    def test_a_grid_builds_back_to_the_travellers_routes(self):
        world = self.edited("--block", "cart=ruins:5,8,1.2")
        for radius in (0, 0.4):
            again = self.rebuilt("ruins", "out.png", "--radius", radius, world=world)
            cells = [at("ruins", x / 2 - 10.25, y / 2 + 3) for y, row in enumerate(picture(self.folder / "out.png"))
                     for x, sign in enumerate(row) if sign == "."]
            self.assert_same_costs(world, again, random.Random(1).sample(cells, 25), traveller={"radius": radius})

    def test_pixels_are_cells_and_walls_a_second_picture(self):
        self.export("ruins", "out.png")
        self.assertEqual(picture(self.folder / "out.png"), RUINS)
        floor = {(x, y) for y, row in enumerate(RUINS) for x, sign in enumerate(row) if sign == "."}
        wanted = ["".join(str(wall & ((x + 1, y) in floor) + 2 * ((x, y + 1) in floor) if (x, y) in floor else 0)
                          for x, wall in enumerate(row)) for y, row in enumerate(RUIN_WALLS)]
        self.assertEqual(picture(self.folder / "out-walls.png", "0123"), wanted)
        self.assertIn(b"ruins,out.png,2,0.5,-10.25,3,1.5,out-walls.png", chunks(self.folder / "out.png")[b"iTXt"])
        self.assertIn("does not go with it", self.export("yard", "out.png").stderr)

    def test_doors_are_shut_to_those_without_the_key(self):
        url = self.serve().url
        self.export("yard", "shut.png", world=url)
        self.export("yard", "open.png", "--attr", "key", world=url)
        self.assertEqual(picture(self.folder / "shut.png"), ["..@.@", ".@@..", "..@.."])
        self.assertEqual(picture(self.folder / "open.png"), list(YARD))
        self.assertEqual(self.client(url).call("export", zone="yard")["rows"], ["2.#.#", ".2#2.", "2.#2."])

    def test_odd_names_and_four_ways_survive(self):
        name = 'yard, "old"'
        points = [at(name, 0, 0), at(name, 4, 2), at(name, 2, 1)]
        self.assert_same_costs(self.world, self.rebuilt(name, "a,b.png"), points)

    def test_a_storey_is_the_floor_between_its_heights(self):
        self.assertEqual(self.export("ford", "low.png", "--heights", "-1,0", "--cell-size", 1).stderr, "")
        low = picture(self.folder / "low.png")
        self.assertEqual((len(low), low[20], low[16]), (40, "." * 30, "@" * 26 + "...."))
        self.export("ford", "deck.png", "--heights", "3.99,5", "--cell-size", 1)
        self.assertEqual(picture(self.folder / "deck.png")[20], "@" * 13 + "...." + "@" * 13)

    def test_seen_from_above_a_bridge_is_walled_off_from_the_road(self):
        self.assertIn("at 16 cells", self.export("ford", "top.png", "--cell-size", 1).stderr)
        self.assertEqual(picture(self.folder / "top-walls.png", " |_+")[20].rstrip(), " " * 12 + "|   |")

    def test_a_storey_heeds_radius_terrain_and_thin_doors(self):
        def rows(*flags):
            self.export("hall", "hall.png", "--cell-size", 1, *flags)
            return picture(self.folder / "hall.png")
        self.assertEqual(rows(), ["......"] * 4)
        self.assertEqual(picture(self.folder / "hall-walls.png", " |_+"), [" |    "] * 4)
        self.assertEqual(rows("--terrain", "lava=impassable"), ["....@@"] * 4)
        self.assertEqual(rows("--radius", 0.5), ["......"] * 4)
        self.assertEqual(rows("--radius", 1, "--terrain", "lava=impassable"), ["@@@@@@", "@..@@@", "@..@@@", "@@@@@@"])

    def test_a_mesh_builds_back_to_the_same_routes(self):
        points = [at("ford", 1, 0, 20), at("ford", 15, 4, 20), at("ford", 15, 0, 39), at("ford", 28, 0, 2)]
        self.assert_same_costs(self.world, self.rebuilt("ford", "out.obj"), points)
        points = [at("hall", 1, 0, 1), at("hall", 1, 0, 3), at("hall", 3, 0, 1), at("hall", 5, 0, 3)]
        again = self.rebuilt("hall", "out.obj")
        self.assert_same_costs(self.world, again, points, traveller={"terrains": {"lava": 1}})
        self.assertEqual([call(again, op="locate", position=point)["terrain"]["id"] for point in points[2:4]], [0, 3])

    def test_a_hill_keeps_its_axes_and_heights_round_a_block(self):
        world = self.edited("--block", "hut=dune:-6,2,-5,7")
        points = [at("dune", -1, 5, 0.5), at("dune", -8, 3, 0.3), at("dune", -3, 5, 2), at("dune", -4, 8, 0.5)]
        self.assert_same_costs(world, self.rebuilt("dune", "out.obj", world=world), points, within=0.01)

    def test_a_baked_level_builds_back(self):
        world = self.folder / "demo.db"
        run("build", ROOT / "data/demo", "-o", world).check_returncode()
        points = [call(world, op="random_point", **{"from": "bridge"}, within=99, seed=seed)["position"]
                  for seed in range(6)]
        again = self.rebuilt("gorge", "out.obj", world=world)
        self.assert_same_costs(world, again, points, within=0.01, traveller={"terrains": {"grass": 1, "marsh": 1}})

    def test_faces_look_up(self):
        self.export("ford", "out.obj")
        lines = [line.split() for line in (self.folder / "out.obj").read_text().splitlines()]
        vertices = [(float(line[1]), float(line[3])) for line in lines if line[0] == "v"]
        faces = [[vertices[int(corner) - 1] for corner in line[1:]] for line in lines if line[0] == "f"]
        areas = [math.fsum(a[1] * b[0] - a[0] * b[1] for a, b in zip(face, face[1:] + face[:1])) / 2 for face in faces]
        self.assertGreater(min(areas), 0)
        self.assertAlmostEqual(sum(areas), 388)

    def test_refusals_leave_the_old_file_whole(self):
        for name in ("out.png", "out.obj"):
            (self.folder / name).write_text("old")
        for words, complaint in [
                ("ruin -o out.png", 'did you mean "ruins"'), ("sky -o out.png", "no floor to export"),
                ("yard -o out.obj", "only a navmesh"), ("yard -o out.jpg", "must end in .png or .obj"),
                ("yard -o out.png --cell-size 2", "is a grid"), ("ford -o out.obj --heights 0,1", "exported whole"),
                ("ford -o out.png --heights 3", "LOW,HIGH"), ("ford -o out.png --heights 3,1", "LOW,HIGH"),
                ("ford -o out.png --heights 50,60", "no cell to stand on"),
                ("ford -o out.png --cell-size 0.001", "too small"),
                ("yard -o gone/out.png", "cannot write gone/out.png")]:
            done = run("export", self.world, *words.split(), cwd=self.folder)
            self.assertEqual((done.returncode, done.stdout), (2, ""), words)
            self.assertIn(complaint, done.stderr)
        url = self.serve().url
        for zone, name in (("ruins", "out.png"), ("ford", "out.obj")):
            done = run("export", url, zone, "-o", name, cwd=self.folder,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
            self.assertEqual(done.returncode, 2)
            self.assertIn("File too large", done.stderr)
        left = {file.name: file.read_text() for file in self.folder.iterdir()}
        self.assertEqual(left, {"out.png": "old", "out.obj": "old"})
