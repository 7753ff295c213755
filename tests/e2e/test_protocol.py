"""Every operation and every refusal, over a socket."""
import math
import random
import struct

import msgpack

from harness import SMALL_SOURCE, Server, WorldTest, grid

MEBIBYTE = 1 << 20


def at(zone, *point):
    return {"zone": zone, "at": list(point)}


def route(start="well", goal="lighthouse", **keys):
    return {"op": "route", "from": start, "to": goal, **keys}


def chain(start="town", goal="isle", **keys):
    return {**route(start, goal, **keys), "op": "chain"}


def batch(requests, **keys):
    return {"op": "batch", "requests": requests, **keys}


class ProtocolTest(WorldTest):
    source = {**SMALL_SOURCE, "dots.map": grid(*[".@" * 100, "@." * 100] * 100),
              "zones.csv": SMALL_SOURCE["zones.csv"] + "dots,dots.map,1\n"}

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.server = Server(cls.world)
        cls.addClassCleanup(cls.server.stop)

    def setUp(self):
        self.ask = self.client(self.server.url).ask

    def assert_refused(self, request, code, *words):
        reply = self.ask(request)
        self.assertEqual((reply["ok"], reply.get("error", {}).get("code")), (False, code), str(reply)[:300])
        for word in words:
            self.assertIn(word, reply["error"]["message"])


class Operations(ProtocolTest):
    def test_info(self):
        reply = self.ask({"op": "info"})
        self.assertRegex(reply.pop("world"), "^[0-9a-f]{16,}$")
        self.assertRegex(reply.pop("version"), r"^\d+\.\d+\.\d+")
        self.assertIsInstance(reply.pop("revision"), int)
        self.assertEqual(reply, {"ok": True, "protocol": 1, "zones": 5, "links": 3, "places": 2})

    def test_a_route_has_walks_and_links(self):
        reply = self.ask(route())
        self.assertEqual([leg.get("zone") or leg["name"] for leg in reply["legs"]],
                         ["town", "stairs", "cave", "tunnel", "isle"])
        self.assertEqual((reply["cost"], reply["time"], reply["price"]), (13, 13, 0))
        self.assertEqual(reply["legs"][3:], [
            {"type": "link", "name": "tunnel", "kind": "door", "cost": 2, "price": 0, "data": "",
             "from": at("cave", 4, 0), "to": at("isle", 0, 2)},
            {"type": "walk", "zone": "isle", "cost": 2, "length": 4, "points": [[0, 2], [4, 2]]}])

    def test_costs_are_floats_and_whole_coordinates_are_integers(self):
        reply = self.ask(route())
        walk, link = reply["legs"][:2]
        self.assertEqual({type(n) for n in (reply["cost"], reply["time"], walk["cost"], walk["length"], link["cost"])},
                         {float})
        self.assertEqual({type(n) for n in (reply["price"], link["price"], *walk["points"][1], *link["to"]["at"])},
                         {int})

    def test_path_shapes(self):
        def points(**keys):
            return self.ask(route(at("town", 2, 4), at("town", 4, 4), **keys))["legs"][0]["points"]

        self.assertEqual(points(), [[2, 4], [2, 1], [4, 1], [4, 4]])
        self.assertEqual(points(path="turns", algorithm="exact"), points(algorithm="auto"))
        self.assertEqual(points(path="cells"), [[2, 4], [2, 3], [2, 2], [2, 1], [3, 1], [4, 1], [4, 2], [4, 3], [4, 4]])
        self.assertEqual(points(path="ends"), [[2, 4], [4, 4]])

    def test_snap(self):
        self.assertEqual(self.ask(route(at("town", -1, 0)))["legs"][0]["points"][0], [0, 0])
        self.assert_refused(route(at("town", -1, 0), snap=0), "off_map")
        self.assert_refused(route(at("town", -9, 0)), "off_map")
        self.assertTrue(self.ask(route(at("town", -9, 0), snap=9.5))["ok"])

    def test_answers_of_no(self):
        self.assertEqual(self.ask(route("well", "well"))["legs"], [])
        self.assert_refused(route(goal=at("vault", 0, 0)), "no_route")
        self.assert_refused(chain(goal="vault"), "no_route")
        self.assert_refused(route("wel"), "unknown_name", 'did you mean "well"')
        self.assert_refused(route(at("z" * 100_000, 0, 0)), "unknown_name")

    def test_chain_by_each_measure(self):
        for by, names, price in ((None, ["ferry"], 200), ("hops", ["ferry"], 200), ("cost", ["stairs", "tunnel"], 0),
                                 ("price", ["stairs", "tunnel"], 0)):
            reply = self.ask(chain(by=by))
            self.assertEqual(([leg["name"] for leg in reply["legs"]], reply["hops"], reply["price"]),
                             (names, len(names), price))
        self.assertEqual(self.ask(chain(at("town", 1, 1), "lighthouse"))["legs"][0]["data"], "pier 3")

    def test_a_batch_answers_in_order_whatever_fails(self):
        requests = [route(), {"op": "rout"}, 7, chain(), route(goal="nowhere"), {"op": "info"}]
        self.assertEqual(self.ask(batch(requests)), {"ok": True, "replies": [self.ask(each) for each in requests]})
        self.assertEqual(self.ask(batch([]))["replies"], [])
        self.assertIn("another batch", self.ask(batch([batch([])]))["replies"][0]["error"]["message"])

    def test_floor_covers_just_the_floor(self):
        reply = self.ask({"op": "floor", "zone": "town"})
        boxes = [(min(xs), min(ys), max(xs), max(ys)) for xs, ys in (zip(*each) for each in reply.pop("polygons"))]
        drawn = ["".join("." if any(a < x < c and b < y < d for a, b, c, d in boxes) else "@" for x in range(8))
                 for y in range(5)]
        self.assertEqual(grid(*drawn), SMALL_SOURCE["town.map"])
        self.assertEqual(reply, {"ok": True, "kind": "grid", "axes": 2, "up": 2, "cell_size": 1, "blocks": [],
                                 "min": [-0.5, -0.5], "max": [7.5, 4.5]})

    def test_floor_in_a_rect(self):
        polygons = self.ask({"op": "floor", "zone": "dots", "rect": [0, 0, 3, 3]})["polygons"]
        self.assertIn(len(polygons), range(8, 10_000))
        self.assertEqual(self.ask({"op": "floor", "zone": "dots", "rect": [1e9, 0, 1e300, 3]})["polygons"], [])
        self.assert_refused({"op": "floor", "zone": "dots", "rect": [3, 0, 0, 3]}, "bad_request", "minimum")
        self.assert_refused({"op": "floor", "zone": "twon"}, "unknown_name", '"town"')

    def test_any_kind_of_number_will_do(self):
        request = route(at("town", 1.0, 0.25), min_revision=0.0)
        expected = self.ask(route(at("town", 1, 0)))
        self.assertEqual(self.ask(request), expected)
        self.assertEqual(self.ask(msgpack.packb(request, use_single_float=True)), expected)

    def test_nil_is_absent(self):
        self.assertEqual(self.ask(route(path=None, snap=None, traveller=None, deadline_ms=None)), self.ask(route()))
        self.assert_refused(route(goal=None), "bad_request", 'needs the key "to"')

    def test_deadlines(self):
        self.assertTrue(self.ask(route(deadline_ms=1e9))["ok"])
        self.assert_refused(route(deadline_ms=0), "deadline")
        self.assert_refused(batch([{"op": "floor", "zone": "dots"}] * 10_000, deadline_ms=2), "deadline")
        replies = self.ask(batch([route(deadline_ms=0), route("wel"), route()]))["replies"]
        self.assertEqual([each["ok"] or each["error"]["code"] for each in replies], ["deadline", "unknown_name", True])

    def test_min_revision(self):
        revision = self.ask({"op": "info"})["revision"]
        self.assertEqual(self.ask(route(min_revision=revision))["revision"], revision)
        self.assert_refused(route(min_revision=revision + 1, deadline_ms=10), "conflict")
        self.assert_refused({"op": "info", "min_revision": 2**64 - 1}, "conflict")


class Refusals(ProtocolTest):
    def test_mistakes_are_named_with_their_place(self):
        for request, words in [
            ([], "must be a map, not a list"),
            ({}, 'needs the key "op"'),
            ({"op": 7}, '"op" must be text, not a number'),
            ({"op": "rotue"}, '"rotue"; did you mean "route"?'),
            ({"op": "dance"}, "one of: route, chain"),
            ({"op": "info", b"x": 1}, "keys must be text"),
            ({"op": "info", "deadline_sm": 1}, 'did you mean "deadline_ms"?'),
            (route(pth="ends"), 'unknown key "pth"; did you mean "path"?'),
            (route(by=None), 'unknown key "by"'),
            (route(path="cell"), 'did you mean "cells"?'),
            (route(snap=-1), '"snap" must be 0 or more'),
            (route(snap=True), '"snap" must be a number, not true'),
            (route(deadline_ms=math.inf), '"deadline_ms" must be a finite number'),
            (route(min_revision=0.5), '"min_revision" must be a whole number'),
            (route(b"well"), "not bytes"),
            (route("well\0x"), r'"well\x00x"'),
            (route({"zone": "town"}), '"from" needs the key "at"'),
            (route({"zome": "town"}), '"from" has an unknown key "zome"; did you mean "zone"?'),
            (route(at("town", 1)), '"from.at" must be [x, y] or [x, y, z], not a list of 1'),
            (route(goal=at("town", 1, math.nan)), '"to.at[1]" must be a finite number'),
            (route(goal=at("town", "1", 2)), '"to.at[0]" must be a number, not text'),
            (batch(3), '"requests" must be a list'),
            (b"\x82" + b"\xa2op\xa4info" * 2, '"op" is given twice'),
            (b"\x83\xa2op\xa5floor\xa4zone\xc0\xa4zone\xa4town", '"zone" is given twice'),
            (b"\x82\xa2op\xa5floor\xa4zone\xa2\xff\x1b", r'"\xFF\x1B"'),
            (b"", "empty"),
            (b"\xc1", "not msgpack"),
            (b'{"op": "info"}', "JSON"),
            (b"\xdd\xff\xff\xff\xff", "cut short"),
            (msgpack.packb(route())[:-1], "cut short"),
            (msgpack.packb(route()) + b"\0", "more follows"),
        ]:
            with self.subTest(request):
                self.assert_refused(request, "bad_request", words)

    def test_garbled_requests_all_get_a_sound_reply(self):
        rng = random.Random(1)
        sound = msgpack.packb(batch([route(at("town", 1, 2.5), path="cells", snap=3), chain(by="cost"),
                                     {"op": "floor", "zone": "town", "rect": [0, 0, 2, 2]}]))
        for _ in range(2000):
            body = bytearray(sound)
            for _ in range(rng.randint(1, 3)):
                body[rng.randrange(len(body))] = rng.randrange(256)
            reply = self.ask(bytes(body))
            for each in reply.get("replies", [reply]):
                self.assertTrue(each["ok"] or each["error"]["message"] and each["error"]["code"] != "internal", body)

    def test_message_size(self):
        def of_size(size):
            head = b"\x82\xa2op\xa5floor\xa4zone\xdb"
            return head + struct.pack(">I", size - len(head) - 4) + b"z" * (size - len(head) - 4)

        self.assert_refused(of_size(16 * MEBIBYTE), "unknown_name")
        self.assert_refused(of_size(16 * MEBIBYTE + 1), "too_large", str(16 * MEBIBYTE))
        self.assert_refused(of_size(32 * MEBIBYTE), "too_large")

    def test_batch_length(self):
        self.assertEqual(len(self.ask(batch([{"op": "info"}] * 10_000))["replies"]), 10_000)
        self.assert_refused(batch([{"op": "info"}] * 10_001), "too_large", "10000")

    def test_nesting_and_value_count(self):
        self.assert_refused(b"\x91" * 10_000 + b"\0", "too_large", "nested")
        self.assert_refused(batch([[0] * 2_000_000]), "too_large", "2000000 values")

    def test_reply_size(self):
        self.assert_refused(batch([{"op": "floor", "zone": "dots"}] * 10_000), "too_large", "reply")
        self.assertTrue(self.ask(route())["ok"])
