"""Makes a frozen world: a small one with something in every table, and the answers that it must always give."""
import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from harness import Client, Server, build_world, grid, run
from test_grid_sources import png
from test_surface import BRIDGE, at

WORLDS = Path(__file__).resolve().parent / "worlds"
TABLES = "zones links places regions waypoints roads terrains travellers".split()


def picture(colours, *rows):
    return png([[colours[letter] for letter in row] for row in rows])


SOURCE = {
    "town.map": grid("..........", "......@...", "@@@@.@@@@@", "..........", ".........."),
    "room.map": grid(*["......"] * 4),
    "walls.png": picture({".": (0, 0, 0), "x": (255, 0, 0), "y": (0, 255, 0)}, ".x....", ".x....", "y.....", "......"),
    "terrain.png": picture({".": (7, 7, 7), "s": (0x33, 0x66, 0)}, "...ss.", "...ss.", "......", "......"),
    "heights.png": picture({".": (0, 0, 0), "1": (2, 2, 2), "9": (40, 40, 40)}, ".....9", ".....1", "....11", "......"),
    "ford.obj": BRIDGE,
    "plaza.obj": "v 0 0 0\nv 0 0 8\nv 8 1 8\nv 8 1 0\nf 1 2 3 4\n",
    "zones.csv": "name,file,speed,snap,origin_x,origin_y,diagonal,cell_size,walls,terrain,heights,height_scale,step_up,"
                 "step_down,baked_radius,bake\n"
                 "town,town.map,2,,,,,,,,,,,,,\ncave,room.map,1,1,100,200,none,2,,,,,,,,\n"
                 "moor,room.map,1,,,,1.5,,walls.png,terrain.png,heights.png,0.25,0.75,any,,\n"
                 "ford,ford.obj,4,,,,,,,,,,,,0.25,\nplaza,plaza.obj,1,,,,,,,,,,,,,yes\nstars,,10,,,,,,,,,,,,,\n",
    "links.csv": "name,kind,from_zone,from_x,from_y,from_z,to_zone,to_x,to_y,to_z,both_ways,cost,price,hub,requires,"
                 "not_in,trigger,trigger_min_x,trigger_min_y,trigger_max_x,trigger_max_y,data,unknown\n"
                 "ferry,boat,town,9,0,,moor,0,0,,yes,10,60,,,,,,,,,Überfahrt 渡し,\n"
                 "strait,swim,town,8,0,,moor,0,0,,yes,50,,,,,,,,,,,\n"
                 "stairs,door,town,0,4,,cave,100,200,,yes,1,,,,,,,,,,,\n"
                 "hatch,door,town,2,1,,cave,110,206,,no,1,,,,,0.5,,,,,,\n"
                 "old,door,town,1,0,,moor,5,1,,no,1,,,,,,,,,,,\n"
                 "pit,fall,moor,2,3,,cave,104,200,,no,1,,,,,,2,3,3,3,,\n"
                 "gate,door,moor,5,3,,ford,2,0,20,yes,2,,,,,,,,,,,\n"
                 "arch,door,ford,15,0,38,plaza,4,0.5,4,yes,2,,,,,,,,,,,\n"
                 "rocket,flight,town,9,4,,stars,0,0,0,yes,5,,,level >= 40,,,,,,,,\n"
                 "ring-town,ring,town,0,1,,,,,,yes,1,2,rings,magic,,,,,,,,\n"
                 "ring-ford,ring,ford,28,0,2,,,,,yes,3,5,rings,magic,,,,,,,,\n"
                 "home,spell,,,,,town,0,0,,no,4,,,magic,deep,,,,,,,\n",
    "regions.csv": "name,zone,min_x,min_y,min_z,max_x,max_y,max_z,requires\ndoor,town,4,2,,4,2,,key\n"
                   "deep,cave,104,,,,,,\ntoll,ford,13,3,24,17,5,26,not outlaw\n",
    "waypoints.csv": "name,zone,x,y,z\nwest,town,1,3,\neast,town,8,3,\nsol,stars,0,0,0\nvega,stars,30,40,120\n",
    "roads.csv": "from,to,both_ways,speed,cost\nwest,east,no,7,\nsol,vega,yes,,6\n",
    "places.csv": "name,zone,x,y,z,tags\nwell,town,0,0,,water;rest\ncellar,town,9,3,,\nhoard,cave,110,202,,gold\n"
                  "tor,moor,5,1,,\ndeck,ford,15,4,20,\nfountain,plaza,5,0.6,5,water\nstation,stars,30,40,120,\n",
    "terrains.csv": "name,id,weight\ncobbles,0,1.5\nheath,7,1.25\nswamp,#336600,3\n",
    "travellers.json": json.dumps({
        "pauper": {"budget": 0, "radius": 0.3, "only_kinds": ["door", "swim"], "terrains": {"swamp": None}},
        "veteran": {"attrs": {"level": 50, "key": 1}, "speed": 2, "speeds": {"moor": 0.5}, "penalties": {"boat": 7}},
        "mage": {"base": "veteran", "attrs": {"magic": 1}, "avoid": {"links": ["strait"]},
                 "casts": [{"name": "blink", "to": "tor", "cost": 3, "price": 1}]}}),
}

EDITS = [
    {"op": "edit", "id": "works", "changes": [
        {"do": "block", "name": "cart", "zone": "town", "at": [5, 0], "radius": 0.6},
        {"do": "block", "name": "crate", "zone": "ford", "polygon": [[8, 18], [10, 18], [9, 21]], "heights": [-1, 1]},
        {"do": "block", "name": "gone", "zone": "town", "rect": [7, 0, 7, 1]},
        {"do": "block", "name": "ivy", "zone": "town", "rect": [3, 4, 3, 4], "lifetime": 1e9},
        {"do": "clear", "name": "breach", "zone": "town", "rect": [6, 1, 6, 1]},
        {"do": "set_terrain", "name": "flood", "zone": "moor", "rect": [0, 1, 1, 2], "terrain": "swamp"}]},
    {"op": "edit", "id": "links", "changes": [
        {"do": "unblock", "name": "gone"}, {"do": "close_link", "name": "ferry"}, {"do": "remove_link", "name": "old"},
        {"do": "add_instance", "name": "run", "of": ["cave"]},
        {"do": "add_link", "name": "rift", "from": "tor", "to": at("run/cave", 102, 200), "cost": 2, "price": 3,
         "kind": "portal", "both_ways": True, "requires": "key", "data": "hum"}]},
]

PLACES = "well cellar hoard tor deck fountain station run/hoard".split()
# Costs, rather than paths: of several best ways a later version may choose another.
QUESTIONS = [
    {"op": "info"}, {"op": "edits"}, {"op": "edits", "since": 0},
    *({"op": "list", "table": table} for table in TABLES),
    *({"op": "cells", "zone": zone} for zone in ("town", "cave", "moor")),
    *({"op": "locate", "position": place} for place in PLACES),
    *({"op": "matrix", "from": PLACES, "to": PLACES, "algorithm": "exact", **who}
      for who in ({}, {"traveller": "pauper"}, {"traveller": "veteran"}, {"traveller": "mage"})),
    {"op": "route", "from": "well", "to": "tor", "path": "ends"},
    {"op": "route", "from": "well", "to": "station", "path": "ends", "traveller": "veteran"},
    EDITS[0],
]
PASSING = {"version", "protocol", "lifetime", "optimal", "uptime"}


def lasting(reply):
    if isinstance(reply, dict):
        return {key: lasting(value) for key, value in reply.items() if key not in PASSING}
    return [lasting(item) for item in reply] if isinstance(reply, list) else reply


def ask(world, requests):
    """Returns the replies of a server that takes edits."""
    with Server(world, "--admin", "tcp://127.0.0.1:0") as server, Client(server.admin_url) as client:
        replies = [client.ask(request) for request in requests]
    for request, reply in zip(requests, replies):
        if not reply["ok"]:
            raise AssertionError(f"{request} failed: {reply['error']}")
    return replies


def query(world, statement):
    with closing(sqlite3.connect(world, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def frozen_file(world):
    """Where a world of this one's format is kept."""
    return WORLDS / f"format-{query(world, 'PRAGMA user_version')[0][0]}.world"


def freeze(overwrite):
    """Returns the file, if one was written."""
    with tempfile.TemporaryDirectory() as folder:
        world, copy = build_world(folder, SOURCE), Path(folder, "copy.world")
        target = frozen_file(world)
        if target.exists() and not overwrite:
            return None
        ask(world, EDITS)
        run("backup", world, copy).check_returncode()
        answers = [json.dumps({"request": request, "reply": lasting(reply)}, ensure_ascii=False) + "\n"
                   for request, reply in zip(QUESTIONS, ask(world, QUESTIONS))]
        shutil.copyfile(copy, target)
        target.with_suffix(".jsonl").write_text("".join(answers), "utf-8")
        return target
