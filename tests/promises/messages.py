"""The keys and words of requests and replies, found by asking a server."""
import re
import tempfile

from frozen import EDITS, SOURCE, TABLES
from harness import ROOT, TRAVEL_SOURCE, Client, Server, build_world
from test_surface import at

TRIP = {"from": "well", "to": "tor"}
MOVE = {"from": "well", "to": at("town", 9, 1)}
BOX = {"zone": "town", "rect": [9, 1, 9, 1]}
SAMPLE = at("town", 0, 0)
HASH = {"tick": 1, "hash": "0"}
SCENE = {"zone": "town", "ticks": 3, "units": [{"at": [0, 0]}]}

# The least that each operation needs. All must succeed, so a key that comes to be required is noticed.
LEAST = {
    "route": TRIP, "chain": TRIP, "nearest": {"from": "well", "tag": "gold"}, "info": {}, "check": {}, "edits": {},
    "matrix": {"from": ["well"], "to": ["tor"]}, "reach": {"from": "well"}, "batch": {"requests": [{"op": "info"}]},
    "floor": {"zone": "town"}, "cells": {"zone": "moor"}, "locate": {"position": "tor"}, "raycast": MOVE, "slide": MOVE,
    "random_point": {"from": "tor", "within": 2, "seed": 1}, "recheck": {"legs": [], "revision": 0},
    "verify": {"track": [SAMPLE]}, "export": {"zone": "town"}, "simulate": SCENE, "list": {"table": "links"},
    "edit": {"changes": [{"do": "close_link", "name": "pit"}]}, "reload": {}, "backup": {"to": "/dev/null/copy"},
}
CHANGES = {"block": BOX, "unblock": {}, "clear": BOX, "set_terrain": {**BOX, "terrain": "swamp"}, "restore": {},
           "close_link": {}, "open_link": {}, "add_link": {}, "remove_link": {}, "add_instance": {"of": ["cave"]},
           "remove_instance": {}}
ORDERS = {"move": {"unit": 0, "goal": [1, 0]}, "stop": {"unit": 0}, "spawn": {"at": [2, 0]}, "remove": {"unit": 0},
          "block": {"name": "fire", "rect": [3, 0, 3, 0]}, "unblock": {"name": "fire"}}

# The maps within requests: the operation, the way down to each, and the keys that it has anyway.
INNER = [
    ("position", "locate", ["position"], SAMPLE), ("shape", "route", ["obstacles", 0], BOX),
    ("traveller", "route", ["traveller"], {}), ("traveller.avoid", "route", ["traveller", "avoid"], {}),
    ("traveller.casts[]", "route", ["traveller", "casts", 0], {"name": "hop", "to": "tor"}),
    ("verify.track[]", "verify", ["track", 0], SAMPLE), ("verify.tolerance", "verify", ["tolerance"], {}),
    ("recheck.legs[walk]", "recheck", ["legs", 0], {"type": "walk", "zone": "town", "points": [[0, 0], [1, 0]]}),
    ("recheck.legs[link]", "recheck", ["legs", 0], {"type": "link", "name": "strait"}),
    ("simulate.units[]", "simulate", ["units", 0], {"at": [0, 0]}),
    ("simulate.checkpoints", "simulate", ["checkpoints"], {"rules": 0, "hashes": [HASH]}),
    ("simulate.checkpoints.hashes[]", "simulate", ["checkpoints", "hashes", 0], HASH),
    *((f"simulate.orders[{verb}]", "simulate", ["orders", 0], {"tick": 0, "do": verb, **keys})
      for verb, keys in ORDERS.items()),
    *((f"edit.changes[{verb}]", "edit", ["changes", 0], {"do": verb, "name": "x", **keys})
      for verb, keys in CHANGES.items()),
]

# With LEAST and EDITS, these draw out every key of a reply, and the codes that can be had at will.
TOUR = [
    {"op": "route", **TRIP, "alternatives": 2, "timed": True, "why_not": "ferry", "algorithm": "astar",
     "show_search": True},
    {"op": "route", "from": "well", "to": "deck", "traveller": {"attrs": {"magic": 1}}},
    {"op": "route", "from": "well", "to": "station", "traveller": "veteran"},
    {"op": "route", "from": "well", "to": "station", "explain": True, "why_not": "rocket"},
    {"op": "route", "from": "well", "to": "cellar", "explain": True, "partial": True,
     "traveller": {"avoid": {"zones": ["cave"]}}},
    {"op": "route", **TRIP, "explain": True, "max_cost": 1},
    {"op": "route", **TRIP, "explain": True, "traveller": {"only_kinds": []}},
    {"op": "edit", "changes": [
        {"do": "block", "name": "wall", "zone": "cave", "rect": [106, 200, 106, 206]},
        {"do": "add_link", "name": "trap", "from": "well", "to": "cellar", "trigger_box": [0, 0, 0, 0],
         "requires": "rope"},
        {"do": "add_link", "name": "rune", "from": "deck", "hub": "rings", "trigger": 1},
        {"do": "add_link", "name": "wish", "to": "deck", "not_in": "deep", "requires": "lamp"}]},
    {"op": "route", "from": at("cave", 100, 200), "to": "hoard", "explain": True, "traveller": {"only_kinds": []},
     "why_not": "hatch"},
    {"op": "route", "from": at("cave", 100, 200), "to": "hoard", "explain": True,
     "traveller": {"avoid": {"zones": ["town"]}}},
    {"op": "nearest", "from": "well", "targets": [SAMPLE]},
    {"op": "floor", "zone": "ford"}, {"op": "cells", "zone": "moor", "cover": True},
    {"op": "export", "zone": "ford", "as": "mesh"},
    {"op": "recheck", "legs": [{"type": "link", "name": "ferry"}], "revision": 0},
    {"op": "verify", "track": [{**SAMPLE, "t": 0}, {**at("town", 9, 0), "t": 0.1}]},
    {"op": "simulate", **SCENE, "hashes_every": 1, "frames_every": 1},
    *({"op": "list", "table": table} for table in TABLES), {"op": "list", "table": "links", "limit": 1},
    {"op": "edits", "since": 0}, {"op": "edits", "since": 0, "limit": 1},
    {"op": "route"}, {"op": "locate", "position": "nowhere"}, {"op": "locate", "position": at("town", 99, 99)},
    {"op": "simulate", **SCENE, "ticks": 2 ** 40}, {"op": "info", "deadline_ms": 0},
    {"op": "recheck", "legs": [], "revision": 99}, {"op": "backup", **LEAST["backup"]},
]
TYPES = {bool: "switch", int: "number", float: "number", str: "text"}
MISFIT = b""  # no key takes bytes, so a request that has them is never carried out


def server_code():
    return "".join(path.read_text("utf-8") for path in (ROOT / "service/ops").rglob("*.[ch]"))


def nest(way, value):
    for step in reversed(way):
        value = [value] if step == 0 else {step: value}
    return value


def complaints(client, requests):
    alone = requests[0]["op"] == "batch"  # a batch takes no batch
    replies = map(client.ask, requests) if alone else client.call("batch", requests=requests)["replies"]
    return [reply.get("error", {}).get("message", "") for reply in replies]


def describe_map(client, words, name, op, way, keys):
    """Tries each word as a key. The server complains of the value only if it knows the key."""
    def complaints_about(additions):
        return complaints(client, [{"op": op, **LEAST[op], **nest(way, {**keys, **more})} for more in additions])

    words = [word for word in words if way or word != "op"]
    known = [word for word, said in zip(words, complaints_about({word: MISFIT} for word in words))
             if re.match(rf'"([^"]*\.)?{word}" must be', said)]
    for key, said in zip(known, complaints_about({key: "??????", "?": MISFIT} for key in known) if known else []):
        yield f"request {name}.{key}"
        if choices := re.search(r'cannot be "\?+"; expected one of: (.*)', said):
            yield from (f"request {name}.{key} takes {choice}" for choice in choices[1].split(", ") if key != "do")
    if way and "needs the key" not in complaints_about([{}])[0]:
        yield f"request {name} needs no more than {{{', '.join(keys)}}}"


def describe_value(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from describe_value(f"{path}.{key}", inner)
    elif isinstance(value, list):
        yield f"reply {path}: list"
        for item in value:
            yield from describe_value(f"{path}[]", item)
    elif value is not None:
        yield f"reply {path}: {TYPES[type(value)]}"
        if path.endswith((".error.code", ".legs[].type")):
            yield f"reply {path} may be {value}"


def name_of(request, reply):
    if not reply["ok"]:
        return "refusal"
    return f"list[{request['table']}]" if request["op"] == "list" else request["op"]


def tour(admin, public, folder):
    """Yields requests, each with its reply."""
    least = [{"op": op, **keys} for op, keys in LEAST.items() if op != "backup"]
    other = build_world(tempfile.mkdtemp(dir=folder), TRAVEL_SOURCE)
    for request in [*EDITS, *least, {"op": "backup", "to": f"{folder}/copy"}]:
        reply = admin.ask(request)
        assert reply["ok"], f"{request} failed: {reply['error']}"
        yield request, reply
    played = admin.call("simulate", **SCENE, hashes_every=1)
    checkpoints = {"rules": played["rules"], "hashes": [played["hashes"][0], HASH]}
    checked = {"op": "simulate", **SCENE, "checkpoints": checkpoints}
    for request in [checked, *TOUR, *({"op": "reload", "world": str(world)} for world in (__file__, other))]:
        yield request, admin.ask(request)
    yield {"op": "reload"}, public.call("reload")


def describe_messages():
    """The lines about requests, and those about replies."""
    words = sorted(set(re.findall(r'"([a-z][a-z0-9_]*)"', server_code())))
    maps = [*((op, op, [], {}) for op in LEAST), *INNER]
    with tempfile.TemporaryDirectory() as folder, \
            Server(build_world(folder, SOURCE), "--admin", "tcp://127.0.0.1:0") as server, \
            Client(server.admin_url) as admin, Client(server.url) as public:
        replies = {line for request, reply in tour(admin, public, folder)
                   for line in describe_value(name_of(request, reply), reply)}
        return {line for each in maps for line in describe_map(admin, words, *each)}, replies
