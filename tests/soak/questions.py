"""A seeded pool of requests of every kind, for the demo world."""
import collections
import csv
import itertools

import msgpack
from harness import ROOT

# `request` is None where `packed` is not a map. `patient` is what the oracle is asked: the same with no deadline.
Question = collections.namedtuple("Question", "number kind request packed patient")

TRAVELLERS = [None, None, "pilgrim", "mage", "mage", "rider"]
FLAT_ZONES = ("town", "wilds", "isle", "crypt2", "crypt3", "moor")


class Asker:
    """Each method named in SHARES makes one request."""

    def __init__(self, random):
        self.random, self.pick = random, random.choice
        with open(ROOT / "data/demo/places.csv", encoding="utf-8") as table:
            self.places = list(csv.DictReader(table))

    def point(self, zones=None):
        place = self.pick([each for each in self.places if not zones or each["zone"] in zones])
        return self.near({"zone": place["zone"], "at": [float(place[axis]) for axis in "xyz" if place[axis]]}, 3)

    def near(self, point, spread):
        at = [each + self.random.randint(-spread, spread) for each in point["at"]]
        return {"zone": point["zone"], "at": at if len(at) == 2 else [at[0], point["at"][1], at[2]]}

    def position(self):
        lot = self.random.random()
        return "run/vault" if lot < 0.03 else self.pick(self.places)["name"] if lot < 0.5 else self.point()

    def route(self):
        return {"op": "route", "from": self.position(), "to": self.position(), "traveller": self.pick(TRAVELLERS),
                "path": self.pick(["turns", "turns", "cells", "ends"])}

    def route_with_options(self):
        return {**self.route(), **self.pick([
            {"path": "smooth"}, {"algorithm": self.pick(["exact", "astar", "jps", "dijkstra"])}, {"snap": 6},
            {"within": 4.5}, {"max_cost": 40.01}, {"partial": True}, {"via": [self.position()]}, {"alternatives": 1},
            {"timed": True}, {"traveller": "pilgrim", "spent": 10}, {"refused": ["east-gate"]}, {"explain": True},
            {"why_not": "ferry"}, {"obstacles": [{**self.point(FLAT_ZONES), "radius": 2}]}])}

    def stranger(self):
        return {**self.route(), "traveller": self.pick([
            "ogre", {"attrs": {"magic": self.random.randrange(40)}, "budget": self.random.randrange(200)},
            {"base": "mage", "penalties": {"waystone": self.random.randrange(60)}, "speed": 1.5},
            {"avoid": {"zones": ["isle"], "kinds": ["bridge"]}},
            {"casts": [{"name": "hearth", "to": "mill", "cost": 7}]}])}

    def hurried(self):
        return {**self.stranger(), "deadline_ms": self.pick([1, 20])}

    def chain(self):
        return {"op": "chain", "from": self.position(), "to": self.pick(FLAT_ZONES),
                "by": self.pick(["hops", "cost", "price"]), "traveller": self.pick(TRAVELLERS)}

    def nearest(self):
        goals = self.pick([{"tag": self.pick(["rest", "shop", "treasure"])}, {"targets": [self.position(), "beacon"]}])
        return {"op": "nearest", "from": self.position(), "traveller": self.pick(TRAVELLERS), **goals}

    def many(self):
        return self.pick([{"op": "reach", "from": self.position(), "max_cost": 45.01},
                          {"op": "matrix", "from": [self.position() for _ in range(3)],
                           "to": [self.position() for _ in range(3)], "traveller": self.pick(TRAVELLERS)}])

    def verify(self):
        track = [self.point(FLAT_ZONES)]
        for _ in range(6):
            track.append(self.near(track[-1], self.pick([1, 1, 2, 12])))
        # With any seconds of tolerance, a block that has only just fallen would be ignored.
        return {"op": "verify", "tolerance": {"seconds": 0},
                "track": [{"t": t, **point} for t, point in enumerate(track)]}

    def floor(self):
        start = self.point()
        return self.pick([{"op": "locate", "position": start}, {"op": "info"},
                          {"op": self.pick(["raycast", "slide"]), "from": start, "to": self.near(start, 25)},
                          {"op": "random_point", "from": start, "within": 8, "seed": self.random.getrandbits(60)}])

    def survey(self):
        return {"op": self.pick(["floor", "cells", "export"]), "zone": self.pick(["isle", "crypt2", "moor"])}

    def scene(self):
        start = self.point(["town"])
        return {"op": "simulate", "zone": "town", "ticks": 20,
                "units": [{"at": self.near(start, 3)["at"], "goal": self.near(start, 9)["at"]} for _ in range(3)]}

    def bad(self):
        return self.pick([{**self.route(), "pth": "cells"}, {**self.route(), "to": "nowhere"}, {"op": "fly"}, {},
                          {**self.route(), "from": {"zone": "town", "at": [1e9, 0]}}, {**self.route(), "snap": "far"},
                          {"op": "edit", "changes": [{"do": "close_link", "name": "ferry"}]}])

    def garbled(self):
        packed = msgpack.packb(self.route())
        return self.pick([packed[:self.random.randrange(len(packed))], packed + b"\xc0", b"\x91" * 50, b"\xc1"])


# In a thousand requests, and how many different ones there are of each in a pool of scale 1.
SHARES = {"route": (480, 24), "route_with_options": (60, 24), "stranger": (20, 6), "hurried": (3, 1), "chain": (60, 5),
          "nearest": (50, 4), "many": (15, 3), "verify": (120, 6), "floor": (150, 10), "survey": (1, 1),
          "scene": (4, 2), "bad": (32, 5), "garbled": (5, 2)}


class Pool:
    def __init__(self, random, scale):
        asker, self.questions = Asker(random), []
        for kind, (_, count) in SHARES.items():
            for _ in range(count * scale):
                self.add(kind, getattr(asker, kind)())
        shares = (SHARES[each.kind] for each in self.questions)
        self.weights = list(itertools.accumulate(share / count for share, count in shares))

    def add(self, kind, request):
        if isinstance(request, bytes):
            forms = None, request, request
        else:
            patient = {key: value for key, value in request.items() if key != "deadline_ms"}
            forms = request, msgpack.packb(request), msgpack.packb(patient)
        self.questions.append(Question(len(self.questions), kind, *forms))

    def draw(self, random, count):
        return random.choices(self.questions, cum_weights=self.weights, k=count)
