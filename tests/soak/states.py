"""The states through which the soak's edits take the demo world, round and round."""
import collections

State = collections.namedtuple("State", "world groups")

GROUPS = {
    "blocks": [{"do": "block", "name": "cart", "zone": "town", "rect": [38, 36, 44, 46]},
               {"do": "block", "name": "rockfall", "zone": "wilds", "rect": [60, 60, 90, 70]},
               {"do": "block", "name": "boulder", "zone": "gorge", "at": [20, 7], "radius": 1}],
    "links": [{"do": "close_link", "name": "ferry"},
              {"do": "add_link", "name": "rift", "from": "mill", "to": "grotto", "cost": 3, "both_ways": True}],
    "ground": [{"do": "clear", "name": "breach", "zone": "crypt2", "rect": [10, 10, 40, 30]},
               {"do": "set_terrain", "name": "flood", "zone": "moor", "rect": [15, 10, 30, 40], "terrain": "swamp"}],
    "instance": [{"do": "add_instance", "name": "run", "of": ["crypt2", "crypt3"]},
                 {"do": "add_link", "name": "run-door", "from": "temple", "to": "run/grotto", "cost": 1}],
    "curfew": [{"do": "close_link", "name": "west-gate"}],
    "fire": [{"do": "block", "name": "fire", "zone": "town", "rect": [50, 15, 62, 40]}],
}
FLEETING = {"curfew", "fire"}  # these are given a lifetime, and the server takes them back
UNDOING = {"block": "unblock", "close_link": "open_link", "add_link": "remove_link", "clear": "restore",
           "set_terrain": "restore", "add_instance": "remove_instance"}

# Each step raises the revision by one, so the revision alone tells the state.
CYCLE = [State(world, tuple(groups.split())) for world, groups in [
    ("demo", ""),
    ("demo", "blocks"),
    ("demo", "blocks curfew"),
    ("demo", "blocks"),
    ("demo", "blocks links"),
    ("patched", "blocks links"),
    ("patched", "links ground instance"),
    ("patched", "links ground instance fire"),
    ("patched", "links ground instance"),
    ("demo", "links ground instance"),
]]


def state_at(revision):
    return CYCLE[revision % len(CYCLE)]


def changes_of(groups):
    return [change for group in groups for change in GROUPS[group]]


def changes_between(old, new, lifetime):
    undone = [{"do": UNDOING[change["do"]], "name": change["name"]}
              for change in reversed(changes_of(group for group in old.groups if group not in new.groups))]
    return undone + [{**change, "lifetime": lifetime} if group in FLEETING else change
                     for group in new.groups if group not in old.groups for change in GROUPS[group]]


def patch(source):
    """Turns a copy of the demo's source into the world "patched"."""
    for file, old, new in [("links.csv", "wilds,82,95,,yes,1,", "wilds,82,95,,yes,9,"),
                           ("zones.csv", "isle,isle.png,4,", "isle,isle.png,2,")]:
        text = (source / file).read_text("utf-8")
        if old not in text:
            raise AssertionError(f"the demo's {file} no longer holds {old}")
        (source / file).write_text(text.replace(old, new), "utf-8")
