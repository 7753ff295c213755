"""The Python client as pip installs it, with no network."""
import os
import shutil
import subprocess
import sys

from failover_cases import ClientTest
from harness import PATIENCE, ROOT, run

FOLDER = ROOT / "clients/python"


class Package(ClientTest):
    def python(self, program, *arguments):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run([program, *arguments], cwd=self.folder, env=environment, capture_output=True, text=True,
                              timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_it_installs_into_a_venv_and_runs_the_examples(self):
        source, python = shutil.copytree(FOLDER, self.folder / "source"), self.folder / "venv/bin/python"
        self.python(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
        self.python(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-cache-dir",
                    "--ignore-installed", "--no-deps", source)
        shutil.rmtree(source)
        self.assertEqual(len(list(self.folder.glob("venv/lib/*/site-packages/wayfare/py.typed"))), 1)
        versions = "import wayfare, importlib.metadata as m; print(wayfare.__version__, m.version('wayfare'))"
        self.assertEqual(self.python(python, "-c", versions).split(), [run("--version").stdout.split()[1]] * 2)
        self.assert_examples_work(lambda name, url: self.python(python, FOLDER / f"examples/{name}.py", url))
