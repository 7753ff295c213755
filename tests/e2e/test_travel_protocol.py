"""Travellers, a route's options, explanations and the operations with many goals, over a socket."""
import math
import random

import msgpack

from harness import TRAVEL_SOURCE
from test_protocol import ProtocolTest, at, batch, chain, route


def links(reply):
    return [leg["name"] for leg in reply["legs"] if leg["type"] == "link"]


def nearest(start="well", **keys):
    return {"op": "nearest", "from": start, **keys}


def matrix(starts, goals, **keys):
    return {"op": "matrix", "from": starts, "to": goals, **keys}


def reach(start="well", **keys):
    return {"op": "reach", "from": start, **keys}


class TravelTest(ProtocolTest):
    source = TRAVEL_SOURCE

    def assert_trip(self, request, names, cost):
        reply = self.ask(request)
        self.assertTrue(reply["ok"], reply)
        self.assertEqual(links(reply), names)
        self.assertAlmostEqual(reply["cost"], cost, places=3)
        return reply

    def assert_mistakes(self, code, *cases):
        for request, words in cases:
            with self.subTest(str(request)[:200]):
                self.assert_refused(request, code, words)


class Travellers(TravelTest):
    def test_attributes_are_numbers_or_booleans(self):
        self.assert_trip(route(goal="summit", traveller={"attrs": {"level": 39.5}}), ["ferry", "lift"], 24)
        self.assert_trip(route(goal="summit", traveller={"attrs": {"level": 40, "unheard of": -1}}), ["portal"], 3)
        self.assert_trip(route("bottom", "well", traveller={"attrs": {"magic": True}}), ["home"], 4)
        self.assert_refused(route("bottom", "well", traveller={"attrs": {"magic": False}}), "no_route")

    def test_any_number_of_attributes_with_names_of_any_length(self):
        for count in (40, 50_000):
            attrs = {"é" * (i % 2) + "x" * (i % 40) + str(i): i for i in range(count)}
            self.assert_trip(route(goal="summit", traveller={"attrs": {**attrs, "level": 40}}), ["portal"], 3)

    def test_stored_travellers_and_bases(self):
        self.assert_trip(route(goal="summit", traveller="veteran"), ["portal"], 3)
        self.assert_trip(chain("town", "peak", by="cost", traveller="veteran"), ["portal"], 2)
        demoted = {"base": "veteran", "attrs": {"level": 1, "key": None}}
        self.assert_trip(route(goal="summit", traveller=demoted), ["ferry", "lift"], 24)
        self.assertTrue(self.ask(route(goal="cellar", traveller=demoted))["ok"])

    def test_an_empty_list_replaces_the_bases_but_nil_does_not(self):
        self.assert_trip(route(traveller={"base": "landlubber", "avoid": {"kinds": None}}), ["strait"], 62)
        self.assert_trip(route(traveller={"base": "landlubber", "avoid": {"kinds": []}}), ["ferry"], 23)

    def test_a_budget_covers_the_whole_trip(self):
        self.assert_trip(route(goal="summit", traveller={"budget": 120}), ["ferry", "lift"], 24)
        reply = self.assert_trip(route(goal="summit", traveller={"budget": 100}), ["strait", "lift"], 63)
        self.assertEqual(reply["price"], 60)
        self.assert_refused(route(goal="summit", traveller={"budget": 59}), "no_route")
        self.assert_trip(chain("town", "isle", by="cost", traveller="pauper"), ["strait"], 50)

    def test_speeds(self):
        self.assert_trip(route(traveller={"speed": 2}), ["ferry"], 16.5)
        self.assert_trip(route(traveller={"speed": 2, "speeds": {"isle": 0.5}}), ["ferry"], 22.5)

    def test_avoiding(self):
        for traveller in ({"avoid": {"kinds": ["boat"]}}, {"avoid": {"links": ["ferry"]}}, {"only_kinds": ["swim"]}):
            self.assert_trip(route(traveller=traveller), ["strait"], 62)
        self.assert_refused(route(traveller={"only_kinds": []}), "no_route")
        self.assert_refused(route(goal="summit", traveller={"avoid": {"zones": ["isle"]}}), "no_route")
        self.assert_trip(route(traveller={"avoid": {"regions": ["pond"]}}), ["ferry"], 23 + 2 * math.sqrt(2))

    def test_a_penalty_is_cost_but_not_time(self):
        reply = self.assert_trip(route(traveller={"penalties": {"boat": 7}}), ["ferry"], 30)
        self.assertEqual((reply["time"], reply["legs"][1]["cost"]), (23, 17))
        self.assert_trip(route(traveller={"penalties": {"boat": 40}}), ["strait"], 62)

    def test_own_casts(self):
        casts = [{"name": "hearth", "to": "hoard", "cost": 6},
                 {"name": "scroll", "kind": "paper", "to": at("vault", 0, 0), "cost": 1, "price": 9}]
        leg, = self.assert_trip(route(goal="hoard", traveller={"casts": casts}), ["scroll"], 1)["legs"]
        self.assertEqual((leg["kind"], leg["price"], leg["from"]), ("paper", 9, at("town", 0, 0)))
        leg, = self.assert_trip(route(goal="hoard", traveller={"casts": casts, "budget": 8}), ["hearth"], 6)["legs"]
        self.assertEqual(leg["kind"], "cast")

    def test_only_a_hub_ride_has_an_entrance(self):
        ride = self.assert_trip(route(goal="hall"), ["ring-keep"], 7)["legs"][1]
        self.assertEqual((ride["entrance"], ride["cost"], ride["price"]), ("ring-town", 4, 7))
        self.assertNotIn("entrance", self.ask(route())["legs"][1])

    def test_only_a_road_says_so(self):
        legs = self.assert_trip(route("farm", "station"), ["rocket"], 24)["legs"]
        self.assertEqual([leg.get("road") for leg in legs], [None, True, None, None, True])
        self.assertEqual(legs[1]["points"], [[2, 4], [20, 0], [38, 4]])

    def test_lua_has_one_empty_table(self):
        for empty in ([], {}):
            keys = ("attrs", "penalties", "speeds", "avoid", "casts")
            for traveller in (empty, dict.fromkeys(keys, empty), {"avoid": {"zones": empty}}):
                self.assert_trip(route(traveller=traveller, via=empty), ["ferry"], 23)

    def test_mistakes_are_named_with_their_place(self):
        cast = {"name": "hearth", "to": "well"}
        self.assert_mistakes("bad_request", *((route(traveller=traveller), words) for traveller, words in [
            (7, '"traveller" must be a name or a map, not a number'),
            (["veteran"], "not a list"),
            ({"budgte": 1}, 'did you mean "budget"?'),
            ({"budget": -1}, '"traveller.budget" must be 0 or more'),
            ({"radius": -1}, '"traveller.radius" must be 0 or more'),
            ({"speed": -1}, '"traveller.speed" must be more than 0'),
            ({"speed": 1e9}, "speed must be from"),
            ({"speeds": {"isle": 0}}, '"traveller.speeds.isle" must be more than 0'),
            ({"penalties": {"boat": -1}}, '"traveller.penalties.boat" must be 0 or more'),
            ({"attrs": {"level": "40"}}, '"traveller.attrs.level" must be a number, true or false, not text'),
            ({"attrs": {"level": math.nan}}, "finite"),
            ({"attrs": ["key"]}, '"traveller.attrs" must be a map'),
            ({"attrs": {1: 1}}, "keys must be text"),
            ({"avoid": ["boat"]}, '"traveller.avoid" must be a map'),
            ({"avoid": {"kind": []}}, 'did you mean "kinds"?'),
            ({"avoid": {"kinds": "boat"}}, '"traveller.avoid.kinds" must be a list'),
            ({"only_kinds": ["boat", None]}, '"traveller.only_kinds[1]" must be text'),
            ({"casts": [{"name": "hearth"}]}, '"traveller.casts[0]" needs the key "to"'),
            ({"casts": [{**cast, "cost": -1}]}, '"traveller.casts[0].cost" must be 0 or more'),
            ({"casts": [{**cast, "price": 0.5}]}, "whole number"),
            ({"casts": [{**cast, "price": 2**64 - 1}]}, "price"),
        ]))
        self.assert_mistakes("unknown_name", *((route(traveller=traveller), f'"{meant}"') for traveller, meant in [
            ("vetran", "veteran"), ({"base": "paupre"}, "pauper"), ({"speeds": {"ilse": 1}}, "isle"),
            ({"avoid": {"links": ["fery"]}}, "ferry"), ({"avoid": {"zones": ["peek"]}}, "peak"),
            ({"avoid": {"regions": ["pnod"]}}, "pond"), ({"casts": [{**cast, "to": "wel"}]}, "well")]))
        self.assert_refused(route(traveller={"casts": [cast] * 257}), "too_large", "256")

    def test_a_bad_byte_is_found_anywhere_in_a_name(self):
        for length in range(1, 14):
            for place in range(length):
                for byte in (b"\0", b"\xff"):
                    name = b"q" * place + byte + b"q" * (length - place - 1)
                    body = msgpack.packb(route(traveller={"attrs": {"#" * length: 1}})).replace(b"#" * length, name)
                    self.assert_refused(body, "bad_request", "UTF-8 with no NUL")


class RouteOptions(TravelTest):
    def test_within(self):
        self.assertEqual(self.assert_trip(route(within=3), ["ferry"], 20)["legs"][-1]["points"][-1], [1, 0])

    def test_max_cost(self):
        self.assert_trip(route(max_cost=23), ["ferry"], 23)
        self.assert_refused(route(max_cost=22.9), "no_route")

    def test_partial(self):
        reply = self.ask(route(goal="cellar", partial=True))
        self.assertEqual((reply["reached"], reply["legs"][-1]["points"][-1]), (False, [4, 1]))
        self.assertIs(self.ask(route(partial=True))["reached"], True)
        self.assert_refused(route(goal="cellar", partial=False), "no_route")

    def test_via(self):
        self.assert_trip(route(goal="market", via=["lighthouse", at("isle", 0, 0)]), ["ferry", "ferry"], 40)

    def test_alternatives(self):
        other, = self.assert_trip(route(alternatives=1), ["ferry"], 23)["alternatives"]
        self.assertEqual((links(other), other["cost"], other["time"], other["price"]), (["strait"], 62, 62, 0))
        self.assertEqual(self.ask(route(alternatives=0))["alternatives"], [])
        self.assertEqual(set(self.ask(route())), {"ok", "cost", "time", "price", "optimal", "revision", "legs"})

    def test_mistakes(self):
        self.assert_mistakes("bad_request",
                             (route(max_cost=-1), '"max_cost" must be 0 or more'),
                             (route(within=-1), '"within" must be 0 or more'),
                             (route(partial=1), '"partial" must be true or false'),
                             (route(via="market"), '"via" must be a list'),
                             (route(via=["market", at("town", 1)]), '"via[1].at"'),
                             (route(alternatives=1.5), "whole number"),
                             (route(explain="yes"), '"explain" must be true or false'),
                             (route(why_not=["ferry"]), '"why_not" must be text'))
        self.assert_refused(route(via=["markte"]), "unknown_name", '"market"')
        for request in (route(alternatives=17), route(alternatives=2**32), route(alternatives=2**64 - 1),
                        route(via=["well"] * 101)):
            self.assert_refused(request, "too_large")


class Explanations(TravelTest):
    def reasons(self, request):
        error = self.ask({**request, "explain": True})["error"]
        self.assertEqual((error["code"], set(self.ask(request)["error"])), ("no_route", {"code", "message"}))
        for reason in error["reasons"]:
            self.assertIn(reason.pop("message"), error["message"])
        return error["reasons"]

    def test_granting_the_reason_opens_a_way(self):
        for request, expected, granted in [
                (route(goal="cellar"), {"cause": "requires", "region": "door", "condition": "key"},
                 {"traveller": {"attrs": {"key": 1}}}),
                (route("lighthouse", at("keep", 0, 0), traveller={"budget": 3}),
                 {"cause": "budget", "amount": 4}, {"traveller": {"budget": 7}}),
                (route(max_cost=20), {"cause": "max_cost", "amount": 3}, {"max_cost": 23}),
                (route(goal="hall", traveller={"avoid": {"links": ["ring-keep"]}}),
                 {"cause": "avoid_link", "link": "ring-keep", "kind": "ring"}, {"traveller": {}})]:
            reason, = self.reasons(request)
            self.assertLessEqual(expected.items(), reason.items())
            self.assertNotIn("", reason.values())
            self.assertTrue(self.ask({**request, **granted})["ok"])

    def test_nothing_connects(self):
        self.assertEqual([reason["cause"] for reason in self.reasons(route(goal="hoard"))], ["disconnected"])

    def test_explain_changes_no_other_answer(self):
        for request in (route(), route(partial=True), route("wel")):
            self.assertEqual(self.ask({**request, "explain": True}), self.ask(request))

    def test_a_partial_route_says_why_it_falls_short(self):
        reply = self.ask(route(goal="cellar", partial=True, explain=True, alternatives=1))
        self.assertEqual(reply.pop("reasons")[0]["region"], "door")
        self.assertEqual(reply, self.ask(route(goal="cellar", partial=True, alternatives=1)))

    def test_why_not_leaves_the_route_as_it_is(self):
        for link, cause, amount in (("strait", "costlier", 39), ("portal", "requires", None), ("ferry", "used", None)):
            reply = self.ask(route(why_not=link, alternatives=1))
            reason, = reply.pop("why_not")
            self.assertEqual((reason["cause"], reason["link"], reason.get("amount")), (cause, link, amount))
            self.assertEqual(reply, self.ask(route(alternatives=1)))

    def test_why_not_when_there_is_no_route(self):
        for explain in (False, True):
            request = route(goal="summit", traveller="pauper", explain=explain)
            reply, after = self.ask(batch([{**request, "why_not": "portal"}, route()]))["replies"]
            self.assertEqual(reply.pop("why_not")[0]["condition"], "level >= 40")
            self.assertEqual((reply, after), (self.ask(request), self.ask(route())))

    def test_why_not_of_an_unknown_link(self):
        for goal in ("lighthouse", "hoard"):
            self.assert_refused(route(goal=goal, why_not="fery"), "unknown_name", '"ferry"')


class ManyGoals(TravelTest):
    places = ["well", "market", "cellar", "lighthouse", "summit", "hall", "bottom", "hoard", "farm", "station"]

    def test_nearest_by_tag(self):
        reply = self.ask(nearest(tag="shop", path="cells"))
        self.assertEqual(reply, {**self.ask(route(goal="market", path="cells")), "target": "market"})
        self.assertEqual(self.ask(nearest(at("isle", 0, 0), tag="shop"))["target"], "lighthouse")
        self.assert_refused(nearest(tag="shop", max_cost=5), "no_route")
        self.assert_refused(nearest(tag="wine"), "no_route")
        self.assertEqual(self.ask(nearest(tag="wine", traveller="veteran"))["target"], "cellar")

    def test_nearest_hands_back_the_target_as_it_was_given(self):
        targets = ["hoard", at("isle", 0.25, 0), "summit"]
        for traveller, index in ((None, 1), ("veteran", 2)):
            reply = self.ask(nearest(targets=targets, traveller=traveller))
            self.assertEqual((reply["target"], reply["target_index"]), (targets[index], index))

    def test_a_matrix_has_each_routes_cost(self):
        starts = self.places[:7]
        for traveller in (None, "veteran", {"budget": 100, "attrs": {"magic": 1}, "penalties": {"ring": 3}}):
            costs = self.ask(matrix(starts, self.places, traveller=traveller))["costs"]
            self.assertEqual([len(row) for row in costs], [len(self.places)] * len(starts))
            for start, row in zip(starts, costs):
                for goal, cost in zip(self.places, row):
                    reply = self.ask(route(start, goal, traveller=traveller))
                    self.assertAlmostEqual(cost, reply.get("cost"), places=3)

    def test_matrix_sizes(self):
        self.assertEqual(self.ask(matrix(["well"], ["market", "lighthouse"], max_cost=10))["costs"], [[6, None]])
        self.assertEqual(self.ask(matrix([], ["well"]))["costs"], [])
        self.assertEqual(self.ask(matrix(["well"], []))["costs"], [[]])
        self.assertEqual(self.ask(matrix(["well"] * 400, ["lighthouse"] * 400))["costs"], [[23] * 400] * 400)
        self.assert_refused(matrix(["well"] * 2001, ["well"] * 2000), "too_large", "4000000")

    def test_reach(self):
        def listed(**keys):
            reply = self.ask(reach(**keys))
            return [[(each["name"], each["cost"]) for each in reply[kind]] for kind in ("zones", "places")]

        self.assertEqual(listed(max_cost=6.5), [[("town", 0), ("pit", 3), ("keep", 5)],
                                                [("well", 0), ("bottom", 3), ("market", 6)]])
        self.assertEqual([name for name, _ in listed(traveller="pauper")[0]], ["town", "pit", "isle"])
        self.assertEqual(listed(start=at("vault", 4, 2), max_cost=0), [[("vault", 0)], []])

    def test_mistakes(self):
        self.assert_mistakes("bad_request",
                             (nearest(), 'needs the key "tag" or the key "targets"'),
                             (nearest(tag="shop", targets=["well"]), "not both"),
                             (nearest(targets=[]), "at least one target"),
                             (nearest(tag="shop", via=[]), 'unknown key "via"'),
                             (matrix("well", ["well"]), '"from" must be a list'),
                             (matrix(["well"], ["well", 3]), '"to[1]"'),
                             (reach(max_cost=-1), '"max_cost" must be 0 or more'),
                             ({"op": "reach"}, 'needs the key "from"'))
        self.assert_mistakes("unknown_name", (nearest(tag="shpo"), '"shop"'), (reach("wel"), '"well"'),
                             (matrix(["well"], ["well", "x"]), "to[1]"))
        self.assert_refused(nearest(targets=["well", at("town", 99, 99)]), "off_map", "targets[1]")

    def test_garbled_requests_all_get_a_sound_reply(self):
        rng = random.Random(4)
        traveller = {"base": "veteran", "attrs": {"magic": True}, "budget": 70, "speeds": {"isle": 2},
                     "avoid": {"regions": ["pond"]}, "casts": [{"name": "c", "to": "hall", "cost": 2}]}
        sound = msgpack.packb(batch([
            route(traveller=traveller, via=["market"], within=1, alternatives=2, partial=True, why_not="strait"),
            route(goal="summit", max_cost=9, explain=True), nearest(targets=["hall", at("isle", 1, 1)]),
            matrix(["well", "farm"], ["station"]), reach(max_cost=20)]))
        for _ in range(2000):
            body = bytearray(sound)
            body[rng.randrange(len(body))] = rng.randrange(256)
            reply = self.ask(bytes(body))
            for each in reply.get("replies", [reply]):
                self.assertTrue(each["ok"] or each["error"]["message"] and each["error"]["code"] != "internal", body)
