"""`make distcheck`: installs from a fresh clone and from the package, deletes the sources, and uses what is left."""
import os
import shutil
import unittest

from harness import ROOT
from installed import InstalledCopy, execute, scratch_folder

BUILD_SECONDS = 3600


def make(folder, *arguments):
    print(f"make {' '.join(arguments)}", flush=True)
    variables = {name: value for name, value in os.environ.items()
                 if name not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD", "DESTDIR")}
    execute("make", *arguments, cwd=folder, env=variables, patience=BUILD_SECONDS)


def clone(folder):
    execute("git", "clone", "--quiet", ROOT.as_uri(), folder / "clone")
    return folder / "clone"


class FromClone(InstalledCopy, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = scratch_folder(cls.addClassCleanup)
        checkout = clone(folder)
        make(checkout, "install", f"PREFIX={folder}/prefix")
        shutil.rmtree(checkout)
        cls.begin(folder / "prefix", checkout)


class FromPackage(InstalledCopy, unittest.TestCase):
    """The package is built from the source archive, which has no git, and unpacked so that the system is left alone."""

    @classmethod
    def setUpClass(cls):
        folder = scratch_folder(cls.addClassCleanup)
        checkout, unpacked = clone(folder), folder / "source"
        make(checkout, "dist", f"OUT={folder}")
        shutil.rmtree(checkout)
        unpacked.mkdir()
        execute("tar", "-xf", *folder.glob("*.tar.gz"), "--strip-components=1", cwd=unpacked)
        make(unpacked, "deb", f"OUT={folder}")
        shutil.rmtree(unpacked)
        [cls.package] = folder.glob("*.deb")
        execute("dpkg-deb", "-x", cls.package, folder / "root")
        cls.begin(folder / "root/usr", checkout, unpacked)

    def test_apt_would_install_it(self):
        self.assertIn("Inst wayfare", execute("apt-get", "install", "--simulate", "--reinstall", self.package))


if __name__ == "__main__":
    unittest.main(verbosity=2)
