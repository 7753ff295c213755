"""`make install`, `uninstall`, `deb` and `dist`, from the objects that are already built. See docs/installing.md."""
import os
import re
import shutil
import tarfile
import unittest

from harness import PROGRAM, ROOT, run, write_source
from installed import TRIP, InstalledCopy, execute, files_under, scratch_folder

FOLDERS = "PREFIX=/opt/games", "LIBDIR=/opt/games/lib/64"


def make(*arguments, **options):
    return execute("make", "-C", ROOT, "SETUP=no", f"BUILD={os.path.relpath(PROGRAM.parent, ROOT)}", *arguments,
                   patience=500, **options)


class Installed(InstalledCopy, unittest.TestCase):
    """Installed for one place and run from another, as from a package."""

    @classmethod
    def setUpClass(cls):
        cls.root = scratch_folder(cls.addClassCleanup) / "a root"
        earlier = {"bin/old": "", "lib/64/wayfare/installed.txt": "/opt/games/bin/old\n"}
        make("install", f"DESTDIR={write_source(cls.root / 'opt/games', earlier).parents[1]}", *FOLDERS, umask=0o077)
        cls.begin(cls.root / "opt/games")

    def test_what_an_earlier_version_installed_is_gone(self):
        self.assertEqual(os.listdir(self.prefix / "bin"), ["wayfare"])

    def test_uninstalling_leaves_only_what_others_put_there(self):
        root = shutil.copytree(self.root, self.folder / "wayfare", symlinks=True)
        prefix = write_source(root / "opt/games", {"bin/other": "", "share/wayfare/mine.world": ""})
        write_source(next(prefix.glob("lib/python3*/*-packages/wayfare")), {"__pycache__/changes.pyc": ""})
        make("uninstall", f"DESTDIR={root}", *FOLDERS)
        self.assertEqual(files_under(prefix), [prefix / "bin/other", prefix / "share/wayfare/mine.world"])
        self.assertEqual(list(prefix.rglob("wayfare")), [prefix / "share/wayfare"])
        self.assertIn("There is no", make("uninstall", f"DESTDIR={root}", *FOLDERS, status=2))

    def test_pkg_config_names_the_prefix_and_not_the_staging_folder(self):
        self.assertEqual(self.use("pkg-config", "--cflags", "--libs", "wayfare").split(),
                         ["-I/opt/games/include", "-L/opt/games/lib/64", "-lwayfare"])

    def test_a_look_at_the_checkout_would_be_noticed(self):
        self.assertRaisesRegex(AssertionError, "looked at", self.use, "cat", ROOT / "LICENSE")

    def test_the_manual_page_has_all_that_the_help_has(self):
        page = execute("groff", "-man", "-Tascii", "-P-cbou", "-ww", self.prefix / "share/man/man1/wayfare.1")
        self.assertIn("/opt/games/share/wayfare/demo.world", page)
        for example in re.findall(r"^  (.*wayfare .*)", run("--help").stdout, re.M):
            self.assertIn(example, page)
        for option in re.findall(r"^  (--[\w-]+)", run("route", "--help").stdout, re.M):
            self.assertIn(option, page)

    def assert_completes(self, complete):
        for line, expected in [("rou", {"route"}), ("route x --avoid-l", {"--avoid-link"}),
                               ("build --ou", {"--output"}), ("info --bud", set()),
                               ("route x --path ", {"turns", "cells", "smooth", "ends"})]:
            self.assertEqual(set(complete(f"wayfare {line}")), expected, line)

    def test_bash_completes(self):
        script = ('. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _wayfare wayfare "${@: -1}" "${@: -2:1}"; '
                  'echo "${COMPREPLY[@]}"')
        file = self.prefix / "share/bash-completion/completions/wayfare"
        self.assert_completes(lambda line: execute("bash", "-c", script, file, *line.split(" ")).split())

    def test_the_unit_starts_the_installed_program(self):
        unit = (self.prefix / "lib/systemd/system/wayfare.service").read_text("utf-8")
        self.assertIn('\nExecStart="/opt/games/bin/wayfare" serve ', unit)  # without DESTDIR

    def test_fish_completes(self):
        file = self.prefix / "share/fish/vendor_completions.d/wayfare.fish"
        fish = "fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", file
        self.assert_completes(lambda line: re.findall(r"^\S+", execute(*fish, line, env=self.variables), re.M))

    def test_zsh_completes(self):
        # zsh completes only on a terminal, so a second one is given a pseudo-terminal and a tab.
        script = """zmodload zsh/zpty; zpty shell zsh -f -i
                    zpty -w shell "fpath+=(${(q)1}); autoload -Uz compinit; compinit -D -u"
                    zpty -w shell "wayfare() { echo got \\$* end }"
                    zpty -w shell 'PS1=ready$?:'; zpty -r shell said '*ready0:*'
                    zpty -w shell $'wayfare rou\\t x y z --avoid-l\\tferry --path=sm\\t'
                    zpty -r shell said '*got r* end*'; print -r -- $said"""
        said = execute("zsh", "-f", "-c", script, "zsh", self.prefix / "share/zsh/site-functions", env=self.variables)
        self.assertIn("got route x y z --avoid-link=ferry --path=smooth end", said)


class Goals(unittest.TestCase):
    def setUp(self):
        self.folder = scratch_folder(self.addCleanup)

    def test_a_relative_prefix_is_refused(self):
        self.assertIn("must be absolute", make("install", f"DESTDIR={self.folder}/", "PREFIX=here", status=2))

    def test_the_package_runs_and_names_what_it_links(self):
        make("deb", f"OUT={self.folder}", env={**os.environ, "DPKG_DEB_COMPRESSOR_TYPE": "none"})
        [package] = self.folder.glob("wayfare_*.deb")
        execute("dpkg-deb", "-x", package, self.folder)
        depends = execute("dpkg-deb", "-f", package, "Depends")
        self.assertRegex(depends, r"libjansson4 \(>= ")
        self.assertEqual("libnng" in depends, not list(self.folder.rglob("libnng.so")))
        world = self.folder / "usr/share/wayfare/demo.world"
        self.assertRegex(execute(self.folder / "usr/bin/wayfare", "route", world, "inn", "lighthouse"), TRIP)

    def test_an_archive_makes_itself_again_without_git(self):
        make("dist", f"OUT={self.folder}")
        [archive] = self.folder.glob("*.tar.gz")
        with tarfile.open(archive) as members:
            self.assertEqual({(member.uid, member.mode & ~0o111) for member in members}, {(0, 0o644)})
        execute("tar", "-xf", archive, "--no-same-permissions", cwd=self.folder, umask=0o077)
        unpacked = self.folder / archive.name.removesuffix(".tar.gz")
        execute("make", "dist", "BUILD=build", cwd=unpacked)
        self.assertTrue((unpacked / "build" / archive.name).read_bytes() == archive.read_bytes())
