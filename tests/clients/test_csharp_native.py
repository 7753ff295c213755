"""The C# bindings of libwayfare-core, and the examples of docs/embedding.md."""
import re
import subprocess

from harness import PATIENCE, PROGRAM, ROOT, Client, WorldTest, grid
from mono import CHECK, RUNTIME, TESTS, compile_csharp, run_mono

BUILD = PROGRAM.parent
TOWN = ["......@.....", "......@.....", "......@.....", "............", "............", "......@.....", "............"]
SCENE = {
    "zone": "town", "ticks": 120, "hashes_every": 1,
    "units": [{"at": [i % 2 * 11, i // 2], "goal": [11 - i % 2 * 11, 5 - i // 2], "radius": 0.4, "speed": 3,
               "team": i % 2} for i in range(12)],
    "orders": [{"tick": 10, "do": "block", "name": "fire", "rect": [6, 6, 7, 6]}, {"tick": 20, "do": "stop", "unit": 0},
               {"tick": 30, "do": "remove", "unit": 1}, {"tick": 40, "do": "unblock", "name": "fire"}],
}


def run_native(program, *arguments):
    return run_mono(program, *arguments, LD_LIBRARY_PATH=str(BUILD), LC_ALL="C.UTF-8")


class Native(WorldTest):
    source = {
        "town.map": grid(*TOWN),
        "tower.json": '{"vertices": [0,1,0, 8,1,0, 8,1,8, 0,1,8], "indices": [0,1,2, 0,2,3], "areas": [5, 5]}',
        "zones.csv": "name,file,speed\ntown,town.map,2\n塔,tower.json,\nsea,,5\n",
        "terrains.csv": "name,id,weight\nmud,5,2\n",
        "waypoints.csv": "name,zone,x,y\nquay,sea,0,0\nisle,sea,30,40\n",
        "roads.csv": "from,to,both_ways\nquay,isle,yes\n",
        "regions.csv": "name,zone,min_x,min_y,max_x,max_y,requires\nyard,town,3,0,4,2,level >= 2\n",
        "links.csv": "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,to_z,both_ways,cost,price,data\n"
                     "boat,ferry,town,11,0,sea,0,0,,,3,7,é\nstair,,sea,30,40,塔,1,1,1,yes,,,\n",
        "places.csv": "name,zone,x,y,z,tags\ninn,town,0,0,,\ntop,塔,7,1,6,view\n",
    }

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.program = compile_csharp(cls.world.parent / "native.exe",
                                     [*RUNTIME, CHECK, TESTS / "PromptSource.cs", *TESTS.glob("Native*.cs")])

    def compile_c(self, text, *flags):
        done = subprocess.run(["cc", "-std=c11", "-Wall", "-Werror", f"-I{ROOT}/include", "-x", "c", "-", "-x", "none",
                               *flags], input=text, capture_output=True, text=True, timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_routes_and_crowd_hashes_are_the_servers(self):
        server = self.serve()
        with Client(server.url) as client:
            reply = client.call("simulate", **SCENE)
        self.assertTrue(reply["ok"], reply)
        hashes = [each["hash"] for each in reply["hashes"]]
        self.assertEqual(len(set(hashes)), 121)
        self.assertEqual(run_native(self.program, server.url, *TOWN).split(), hashes)

    def test_structs_are_laid_out_as_in_c(self):
        claims = run_native(self.program)
        self.assertIn("offsetof(wf_unit_def, ignores)", claims)
        self.compile_c(claims, "-fsyntax-only")

    def test_the_examples_agree(self):
        blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/embedding.md").read_text(), re.M | re.S))
        self.compile_c(blocks["c"], BUILD / "libwayfare-core.a", "-lm", "-pthread", "-o", self.folder / "yard")
        said = subprocess.run([self.folder / "yard"], capture_output=True, text=True, timeout=PATIENCE, check=True)
        self.assertRegex(said.stdout, r"^6\.83 seconds\nhash [0-9a-f]{16}\n$")

        # Two assemblies, as Unity makes them: the first must need nothing of the second.
        native = [path for path in RUNTIME if path.parent.name == "Native"]
        managed = compile_csharp(self.folder / "Wayfare.dll", [path for path in RUNTIME if path not in native])
        bindings = compile_csharp(self.folder / "Wayfare.Native.dll", native, f"-r:{managed}")
        (self.folder / "Yard.cs").write_text(blocks["csharp"])
        example = compile_csharp(self.folder / "yard.exe", [self.folder / "Yard.cs"], f"-r:{managed},{bindings}")
        self.assertEqual(run_native(example), said.stdout)
