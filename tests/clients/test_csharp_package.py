"""The C# package as Unity and a newcomer meet it: its files, exporter, samples and manual."""
import json
import re
import runpy
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, Server, build_world, run
from mono import CHECK, PACKAGE, RUNTIME, TESTS, compile_csharp, run_mono

META = runpy.run_path(str(ROOT / "tools/setup/unity_meta.py"))


class Files(unittest.TestCase):
    def test_every_asset_has_a_meta_file_and_a_guid_of_its_own(self):
        metas = set(PACKAGE.rglob("*.meta"))
        self.assertEqual(metas, set(map(META["meta_file"], META["assets"](PACKAGE))), "run tools/setup/unity_meta.py")
        guids = {re.search(r"^guid: ([0-9a-f]{32})$", meta.read_text(), re.M)[1] for meta in metas}
        self.assertEqual(len(guids), len(metas))

    def test_the_manifest_has_the_programs_version_and_real_samples(self):
        manifest = json.loads((PACKAGE / "package.json").read_text())
        self.assertIn(f'#define WF_VERSION "{manifest["version"]}"', (ROOT / "include/wayfare.h").read_text())
        for sample in manifest["samples"]:
            self.assertTrue(list((PACKAGE / sample["path"]).glob("*.cs")))

    def test_assemblies_refer_to_each_other_by_their_names(self):
        definitions = [json.loads(path.read_text()) for path in PACKAGE.rglob("*.asmdef")]
        wanted = {name for definition in definitions for name in definition.get("references", [])}
        self.assertLessEqual(wanted | {"Wayfare", "Wayfare.Editor"}, {definition["name"] for definition in definitions})


class Programs(unittest.TestCase):
    """These see only what is public, and an undocumented public member fails the library's build."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="wayfare-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        sources = [path for path in RUNTIME if path.parent.name != "Native"]
        cls.library = f"-r:{compile_csharp(cls.folder / 'Wayfare.dll', sources, f'-doc:{cls.folder}/Wayfare.xml')}"
        scripts = [*PACKAGE.glob("Editor/*.cs"), *PACKAGE.glob("Samples~/Walker/*.cs")]
        cls.unity = compile_csharp(cls.folder / "unity.exe",
                                   [*scripts, CHECK, TESTS / "UnityStandIns.cs", TESTS / "UnityHost.cs"], cls.library)
        run("build", ROOT / "data/demo", "-o", cls.folder / "demo.world").check_returncode()
        cls.server = Server(cls.folder / "demo.world")
        cls.addClassCleanup(cls.server.stop)

    def test_an_exported_navmesh_builds_with_its_areas(self):
        run_mono(self.unity, "export", SAVE_IN=str(self.folder))
        world = build_world(self.folder, {
            "yard.obj": (self.folder / "yard.obj").read_text(), "zones.csv": "name,file,speed\nyard,yard.obj,1\n",
            "terrains.csv": "id,name,weight\n0,grass,1\n3,mud,2.5\n",
            "places.csv": "name,zone,x,y,z\nwest,yard,0.5,0.25,5\neast,yard,20.5,0.25,5\n"})
        route = json.loads(run("route", world, "west", "east", "--json").stdout)
        self.assertAlmostEqual(route["cost"], 10 + 10 * 2.5, places=2)

    def test_the_unity_sample_walks_to_its_destination(self):
        self.assertRegex(run_mono(self.unity, "walk", self.server.url), r"Walking \nArrived \n$")

    def test_the_console_example(self):
        example = compile_csharp(self.folder / "example.exe", [PACKAGE / "Samples~/Console/Example.cs"], self.library)
        self.assertRegex(run_mono(example, self.server.url), r"take the \S+ .*\n  walk to isle \(58, 13\)\n$")

    def test_the_manuals_examples(self):
        code = "".join(re.findall(r"```csharp\n(.*?)```", (ROOT / "docs/client-csharp.md").read_text(), re.S))
        usings = "".join(re.findall(r"^using [\w.]+;\n", code, re.M))
        with Server(shutil.copy(self.folder / "demo.world", self.folder / "edited.world"),
                    "--admin", "tcp://127.0.0.1:0") as server:
            body = code.replace(usings, "").replace("tcp://127.0.0.1:7400", server.url)
            body = body.replace("tcp://127.0.0.1:7401", server.admin_url)
            source = self.folder / "Manual.cs"
            source.write_text(f"{usings}class Manual {{ static void Main() {{ Run().Wait(); Check.Finish(); }}\n"
                              f"static async System.Threading.Tasks.Task Run() {{\n{body}}} }}")
            printed = run_mono(compile_csharp(self.folder / "manual.exe", [source, CHECK], self.library))
        self.assertRegex(printed, r"take the \S+\nwalk to isle \(58, 13\)\n[\d.,]+\n$")
