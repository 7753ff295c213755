"""Edits, their listing and rechecks, as messages."""
import unittest

from living import GAP, NO_FERRY, LivingTest, changes_of

EVERY_FORM = [
    GAP,
    {"do": "block", "name": "pit", "zone": "isle", "at": [4, 3], "radius": 0.5, "heights": [-1, 1]},
    {"do": "block", "name": "wedge", "zone": "isle", "polygon": [[0, 2], [1, 3], [0, 3]]},
    {"do": "clear", "name": "breach", "zone": "yard", "rect": [4, 0, 4, 0]},
    {"do": "set_terrain", "name": "flood", "zone": "crypt", "rect": [0, 0, 4, 3], "terrain": "mud"},
    NO_FERRY,
    {"do": "add_link", "name": "rift", "from": {"zone": "yard", "at": [1, 1]}, "to": {"zone": "isle", "at": [1, 1]},
     "kind": "rift", "both_ways": True, "cost": 3, "price": 2, "requires": "magic > 1", "trigger": 0.5, "data": "é"},
    {"do": "add_link", "name": "ring", "from": {"zone": "yard", "at": [2, 2]}, "hub": "rings", "kind": "ring"},
    {"do": "add_link", "name": "home", "to": {"zone": "yard", "at": [2, 2]}, "not_in": "crypt", "kind": "spell"},
    {"do": "add_instance", "name": "run7", "of": ["crypt"]},
    {"do": "remove_link", "name": "stairs"},
]


class Served(LivingTest):
    def setUp(self):
        super().setUp()
        self.start()


class Changes(Served):
    def test_every_shape_blocks_and_is_an_obstacle(self):
        for shape in ({"rect": [4, 4, 4, 4]}, {"at": [4, 4], "radius": 0.4}, {"polygon": [[4, 3], [5, 5], [3, 5]]}):
            self.assertEqual((self.cost(), self.cost(obstacles=[shape])), (16, "no_route"))
            self.edit({"do": "block", "name": "cart", "zone": "yard", **shape})
            self.assertEqual(self.cost(), "no_route")
            revision = self.edit({"do": "unblock", "name": "cart"})
            self.assertEqual(self.route()["revision"], revision)

    def test_overlapping_blocks_come_off_one_by_one(self):
        self.edit(GAP, {**GAP, "name": "mule"})
        for name, cost in (("cart", "no_route"), ("mule", 16)):
            self.edit({"do": "unblock", "name": name})
            self.assertEqual(self.cost(), cost)

    def test_breaches_and_terrain_are_restored(self):
        self.edit({"do": "clear", "name": "breach", "zone": "yard", "rect": [4, 0, 4, 0]})
        self.assertEqual(self.cost(), 8)
        self.edit({"do": "set_terrain", "name": "flood", "zone": "yard", "rect": [0, 0, 8, 4], "terrain": "mud"})
        self.assertEqual(self.cost(), 24)
        for name, cost in (("breach", 48), ("flood", 16)):
            self.edit({"do": "restore", "name": name})
            self.assertEqual(self.cost(), cost)

    def test_links(self):
        rift = {"do": "add_link", "name": "rift", "from": "west", "to": "beach", "cost": 2, "requires": "magic"}
        for change, costs in ((NO_FERRY, ["no_route"] * 2), (rift, ["no_route", 2]),
                              ({"do": "open_link", "name": "ferry"}, [5, 2]),
                              ({"do": "remove_link", "name": "rift"}, [5, 5])):
            self.edit(change)
            self.assertEqual([self.cost("west", "beach", traveller={"attrs": {"magic": n}}) for n in (0, 1)], costs)

    def test_a_matrix_does_not_take_a_closed_link(self):
        self.server.stop()
        self.rebuild({"links.csv": "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost\n"
                                   "quick,yard,1,0,isle,1,0,1\nslow,yard,1,0,isle,1,0,3\n"})
        self.start()
        ends = {"from": [{"zone": "yard", "at": [1, 0]}], "to": [{"zone": "isle", "at": [1, 0]}]}
        for name, cost in (("quick", 3), ("slow", None)):
            self.edit({"do": "close_link", "name": name})
            self.assertEqual(self.public.call("matrix", **ends)["costs"], [[cost]])

    def test_a_link_does_not_stand_once_it_lands_on_barred_terrain(self):
        self.edit({"do": "add_link", "name": "rift", "from": "west", "to": "beach"})
        route = self.route("west", "beach")
        self.edit({"do": "set_terrain", "name": "flood", "zone": "isle", "rect": [0, 0, 9, 9], "terrain": "mud"})
        ask = {"legs": route["legs"], "revision": route["revision"]}
        self.assertTrue(self.public.call("recheck", **ask)["stands"])
        self.assertEqual(self.public.call("recheck", **ask, traveller={"terrains": {"mud": None}})["cause"], "terrain")

    def test_two_instances_with_the_door_shut_in_one(self):
        self.edit(*({"do": "add_instance", "name": name, "of": ["crypt"]} for name in "ab"),
                  {"do": "block", "name": "door", "zone": "a/crypt", "rect": [2, 0, 2, 0]})
        self.assertEqual([self.cost(f"{run}hall", f"{run}tomb") for run in ("a/", "b/", "")], [10, 4, 4])
        self.assertEqual((self.cost("b/tomb", "west"), self.cost("west", "b/tomb")), (4, "no_route"))
        self.edit({"do": "remove_instance", "name": "a"})
        self.assertEqual((self.cost("a/hall", "a/tomb"), self.cost("b/hall", "b/tomb")), ("unknown_name", 4))

    def test_a_lifetime_ends(self):
        revision = self.edit({**GAP, "lifetime": 0.05}, {**NO_FERRY, "lifetime": 1000})
        self.assert_soon(lambda: self.cost(min_revision=revision + 1) == 16)
        self.assertEqual([(each["name"], 900 < each["lifetime"] <= 1000) for each in self.in_force()],
                         [("ferry", True)])

    def test_a_bad_change_applies_none(self):
        for bad, code, words in [
                ({"do": "blok", "name": "x"}, "bad_request", 'did you mean "block"'),
                ({"do": "unblock"}, "bad_request", '"name"'),
                ({"do": "unblock", "name": "cart", "zone": "yard"}, "bad_request", 'unknown key "zone"'),
                ({"do": "block", "name": "x", "rect": [0, 0, 1, 1]}, "bad_request", '"zone"'),
                ({"do": "block", "name": "x", "zone": "yard", "polygon": [[0, 0]]}, "bad_request", "3 corners"),
                ({**GAP, "do": "set_terrain"}, "bad_request", '"terrain"'),
                ({**NO_FERRY, "lifetime": 0}, "bad_request", "lifetime"),
                ({**GAP, "name": "x", "zone": "yrad"}, "unknown_name", "yrad"),
                ({"do": "block", "name": "x", "zone": "yrad", "at": [0, 0, 0], "radius": 1}, "unknown_name", "yrad"),
                ({"do": "close_link", "name": "fery"}, "unknown_name", "fery")]:
            reply = self.admin.call("edit", changes=[GAP, bad])
            self.assert_refused(reply, code, words)
            self.assertIn("changes[1]", reply["error"]["message"])
        self.assertEqual((self.cost(), self.route()["revision"], self.in_force()), (16, 0, []))

    def test_an_edit_sent_again_is_made_once(self):
        first = self.edit(GAP, id="one")
        self.edit({"do": "unblock", "name": "cart"}, durable=False)
        self.assertEqual((self.edit(GAP, id="one"), self.cost()), (first, 16))
        self.assert_refused(self.admin.call("edit", changes=[NO_FERRY], id="one"), "conflict")
        self.server.stop()
        self.start()
        self.assertEqual((self.edit(GAP, id="one"), self.cost()), (first, 16))


class Sockets(Served):
    def test_only_the_admin_address_takes_them(self):
        requests = [{"op": "edit", "changes": [GAP]}, {"op": "edits"}, {"op": "reload"},
                    {"op": "backup", "to": str(self.folder / "copy")}]
        for reply in [*map(self.public.ask, requests), *self.public.call("batch", requests=requests)["replies"]]:
            self.assert_refused(reply, "forbidden", "--admin")
        self.assertEqual((self.cost(), (self.folder / "copy").exists()), (16, False))
        self.assertEqual([reply["ok"] for reply in self.admin.call("batch", requests=requests)["replies"]], [True] * 4)

    def test_a_batch_sees_its_own_edits_and_makes_them_once(self):
        route = {"op": "route", "from": "west", "to": "east"}
        requests = [route, {"op": "edit", "changes": [GAP]}, route, {"op": "info", "min_revision": 9}]
        replies = self.admin.call("batch", requests=requests)["replies"]
        self.assertEqual([reply.get("error", {}).get("code") for reply in replies],
                         [None, None, "no_route", "conflict"])

    def test_waiting_for_a_revision_takes_no_worker(self):
        waiting = self.client(self.server.url)
        for _ in range(10):
            waiting.send({"op": "info", "min_revision": 1})
        waiting.send({"op": "batch", "requests": [{"op": "info"}, {"op": "info", "min_revision": 1}]})
        self.assertEqual(waiting.call("info")["revision"], 0)
        self.edit(GAP)
        replies = [inner for _ in range(11) for reply in [waiting.receive()] for inner in reply.get("replies", [reply])]
        self.assertEqual([reply.get("revision") for reply in replies], [1] * 12)
        self.assert_refused(waiting.call("info", min_revision=2, deadline_ms=20), "conflict", "revision 1")


class Listing(Served):
    def test_what_is_listed_can_be_sent_again(self):
        self.edit(*EVERY_FORM, id="all")
        self.assertEqual(self.in_force(), EVERY_FORM)
        self.assertEqual(self.admin.call("edits", since=0)["edits"],
                         [{"revision": 1, "id": "all", "changes": EVERY_FORM}])
        self.server.stop()
        self.start()
        self.assertEqual(self.in_force(), EVERY_FORM)

    def test_the_log_has_what_was_taken_back(self):
        undo = {"do": "unblock", "name": "cart"}
        for change in (NO_FERRY, GAP, undo):
            self.edit(change)
        self.assertEqual((self.in_force(), changes_of(self.admin.call("edits", since=1))), ([NO_FERRY], [GAP, undo]))

    def test_pages_end_between_edits(self):
        for number in range(5):
            self.edit({**GAP, "name": f"a{number}"}, {**GAP, "name": f"b{number}"}, durable=False)
        for keys in ({}, {"since": 0}):
            pages = [self.admin.call("edits", limit=3, **keys)]
            while "next" in pages[-1]:
                pages.append(self.admin.call("edits", limit=3, after=pages[-1]["next"], **keys))
            self.assertEqual([[edit["revision"] for edit in page["edits"]] for page in pages], [[1, 2], [3, 4], [5]])
            self.assertEqual([change for page in pages for change in changes_of(page)], self.in_force())


class Recheck(Served):
    def verdict(self, legs, revision=0):
        reply = self.public.call("recheck", legs=legs, revision=revision, traveller={"speed": 2})
        self.assertTrue(reply["ok"], reply)
        return [reply[key] for key in ("stands", "best", "leg", "name") if key in reply]

    def test_a_route_or_the_rest_of_it(self):
        legs = self.route("beach", "east")["legs"]
        self.edit({**GAP, "name": "aside", "rect": [2, 2, 2, 2], "zone": "crypt"})
        self.assertEqual(self.verdict(legs), [True, True])
        self.edit(NO_FERRY)
        self.assertEqual((self.verdict(legs), self.verdict(legs[1:])), ([False, False, 0, "ferry"], [True, True]))
        self.edit({"do": "clear", "name": "breach", "zone": "yard", "rect": [4, 0, 4, 0]})
        self.assertEqual(self.verdict(legs[1:]), [True, False])
        self.edit(GAP)
        self.assertEqual(self.verdict(legs[1:]), [False, False, 0, "cart"])

    def test_bad_legs_are_named(self):
        for leg, words in (({"type": "hop"}, "legs[0].type"), ({"type": "link"}, '"name"'),
                           ({"type": "walk", "zone": "yard", "points": [[0, 0], [1, 1, 1]]}, "points[1]")):
            self.assert_refused(self.public.call("recheck", legs=[leg], revision=0), "bad_request", words)


if __name__ == "__main__":
    unittest.main()
