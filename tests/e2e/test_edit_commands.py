"""The commands edit, edits, reload and recheck, and blocks in pictures."""
import json
import shutil
import unittest
from xml.etree import ElementTree

from living import BREACHED, GAP, NO_FERRY, LivingTest, changes_of


class Commands(LivingTest):
    def listed(self, where=None, *flags):
        return changes_of(json.loads(self.command("edits", where or self.world, "--json", *flags).stdout))

    def test_short_forms(self):
        done = self.command("edit", self.world, "--block", "cart=yard:4,4,4,4", "--close-link", "ferry",
                            "--add-instance", "a=crypt,isle", "--clear", "hole=yard:4,0,0.5",
                            "--remove-link", "stairs")
        self.assertRegex(done.stdout, r"^Revision 1: 5 changes, id \w{16}\n$")
        self.assertEqual(self.listed(), [GAP, NO_FERRY, {"do": "add_instance", "name": "a", "of": ["crypt", "isle"]},
                                         {"do": "clear", "name": "hole", "zone": "yard", "at": [4, 0], "radius": 0.5},
                                         {"do": "remove_link", "name": "stairs"}])
        for _ in range(2):
            self.command("edit", self.world, "--unblock", "cart", "--open-link", "ferry", "--remove-instance", "a",
                         "--restore", "hole", "--id", "undo")
        self.assertEqual(self.command("edits", self.world).stdout,
                         "Revision 2, with 1 change in force\n       1  remove_link     stairs\n")
        self.assertEqual(len(self.listed(None, "--since", 1)), 4)

    def test_json_in_each_form(self):
        twin = shutil.copy(self.world, self.folder / "twin.db")
        changes = [{**GAP, "name": name} for name in "abc"]
        self.command("edit", self.world, stdin=json.dumps(changes[0]))
        self.command("edit", self.world, "-", stdin=json.dumps([changes[1]]))
        (self.folder / "edit.json").write_text("\ufeff" + json.dumps({"id": "mine", "changes": [changes[2]]}))
        self.assertIn("id mine", self.command("edit", self.world, self.folder / "edit.json").stdout)
        self.command("edit", twin, stdin=self.command("edits", self.world, "--json").stdout)
        self.assertEqual(self.listed(twin), changes)

    def test_a_listing_of_several_pages(self):
        many = [{**GAP, "name": f"rock{number}"} for number in range(10000)]
        self.command("edit", self.world, stdin=json.dumps(many))
        self.command("edit", self.world, "--close-link", "ferry")
        self.assertEqual(self.listed(), [*many, NO_FERRY])

    def test_bad_input(self):
        for words, stdin, complaint in [
                ([], "[{", "standard input is not JSON: at line 1"), ([], '{"changes": 3}', "must be a list"),
                (["--block", "cart"], "", "NAME=SHAPE"), (["--block", "cart=yard:1"], "", "--block takes"),
                (["--block", "cart=1,1,1"], "", '"zone"'), (["-", "--unblock", "a"], "", "not both"),
                (["--close-link", "ferry", "--close-link", "fery"], "", "fery")]:
            self.assertIn(complaint, self.command("edit", self.world, *words, stdin=stdin, status=2).stderr)
        self.assertEqual(self.listed(), [])

    def test_call_takes_no_edits_on_a_file(self):
        reply = json.loads(self.command("call", self.world, stdin=json.dumps({"op": "edit", "changes": [GAP]})).stdout)
        self.assert_refused(reply, "forbidden", "wayfare edit")

    def test_a_served_file_is_refused_with_advice(self):
        for admin in (False, True):
            self.start(admin=admin)
            for where in (self.world, self.server.url):
                self.assertIn("--admin", self.command("edit", where, "--close-link", "ferry", status=2).stderr)
            self.assertEqual(self.listed(), [])
            self.server.stop()
        self.command("edit", self.world, "--close-link", "ferry")

    def test_patch_day(self):
        self.start()
        self.command("edit", self.server.admin_url, "--close-link", "ferry")
        self.rebuild(BREACHED, self.folder / "next.db")
        self.assertRegex(self.command("reload", self.server.admin_url, "next.db", cwd=self.folder).stdout,
                         r"^Reloaded at revision \d+, with 1 change dropped\n  - close_link ferry: .+\n$")
        self.assertEqual(self.cost(), 8)
        self.assertIn("SIGHUP", self.command("reload", self.world, status=2).stderr)

    def test_recheck(self):
        route = self.command("route", self.world, "beach", "east", "--json").stdout
        self.assertEqual(self.command("recheck", self.world, stdin=route).stdout, "At revision 0 the route stands\n")
        self.command("edit", self.world, "--block", "cart=yard:4,4,4,4")
        self.assertRegex(self.command("recheck", self.world, stdin=route, status=1).stdout, r"leg 2 of 2: \w+ \[cart\]")
        self.assertIn('"legs"', self.command("recheck", self.world, stdin="{}", status=2).stderr)

    def test_a_picture_shows_the_blocks_of_its_zones(self):
        self.start()
        self.edit({**GAP, "rect": [2, 1, 2, 2]}, {**GAP, "name": "far", "zone": "isle", "rect": [1, 1, 1, 1]},
                  {"do": "block", "name": "wedge", "zone": "yard", "polygon": [[7, 2], [8, 2], [8, 4]]})
        self.command("route", self.server.url, "west", "east", "--svg", self.folder / "trip.svg")
        drawn = ElementTree.parse(self.folder / "trip.svg").findall(".//*[@class='block']")
        self.assertEqual([each.tag.split("}")[1] for each in drawn], ["rect", "polygon"])


if __name__ == "__main__":
    unittest.main()
