"""Traps and places with no way in, against a search of every cell of seeded random worlds."""
import json
import random
import tempfile
import unittest
from collections import Counter

from harness import grid, rounds, run, write_source
from test_grid_sources import png

SIDE, ZONES = 6, "abc"


def closure(starts, steps):
    seen, waiting = set(starts), list(starts)
    while waiting:
        for other in steps(waiting.pop()):
            if other not in seen:
                seen.add(other)
                waiting.append(other)
    return frozenset(seen)


class RandomWorld:
    """Zone c has ledges, which can be dropped from but not climbed."""

    def __init__(self, seed):
        dice = random.Random(seed)
        self.heights = {(zone, x, y): 5 * (zone == "c" and dice.random() < 0.4) for zone in ZONES for x in range(SIDE)
                        for y in range(SIDE) if dice.random() < 0.7}
        cells = sorted(self.heights)
        self.places = dice.sample(cells, 8)
        self.links = [(*dice.sample(cells, 2), dice.random() < 0.3) for _ in range(dice.randint(3, 9))]
        self.casts = [(dice.choice(cells), dice.choice(ZONES)) for _ in range(dice.randint(0, 2))]
        self.steps = {}
        for (zone, x, y), height in self.heights.items():
            beside = [(zone, x + 1, y), (zone, x - 1, y), (zone, x, y + 1), (zone, x, y - 1)]
            self.steps[zone, x, y] = [near for near in beside if self.heights.get(near, 99) <= height]
        for start, end, both_ways in self.links:
            self.steps[start].append(end)
            self.steps[end] += [start] * both_ways

    def files(self):
        def site(cell):
            return ",".join(map(str, cell))
        span = range(SIDE)
        return {
            **{f"{zone}.map": grid(*("".join("@."[(zone, x, y) in self.heights] for x in span) for y in span))
               for zone in ZONES},
            "heights.png": png([[self.heights.get(("c", x, y), 0) for x in span] for y in span], kind=0),
            "zones.csv": "name,file,heights,step_down\na,a.map,,\nb,b.map,,\nc,c.map,heights.png,any\n",
            "places.csv": "name,zone,x,y\n" + "".join(f"p{i},{site(cell)}\n" for i, cell in enumerate(self.places)),
            "links.csv": "from_zone,from_x,from_y,to_zone,to_x,to_y,both_ways,not_in\n"
                         + "".join(f"{site(start)},{site(end)},{int(both)},\n" for start, end, both in self.links)
                         + "".join(f",,,{site(end)},0,{barred}\n" for end, barred in self.casts)}

    def with_casts(self, cell):
        return self.steps[cell] + [end for end, barred in self.casts if barred != cell[0]]


class Reach(unittest.TestCase):
    def test_against_a_search_of_every_cell(self):
        seen = Counter()
        for seed in range(rounds(60)):
            world = RandomWorld(seed)
            onward = {cell: closure([cell], world.steps.get) for cell in world.steps}  # equal within a district
            held = [*world.places, *(end for each in world.links for end in each[:2]), *(end for end, _ in world.casts)]
            ranking = Counter(onward[cell] for cell in held).most_common(2)
            if len(ranking) == 2 and ranking[0][1] == ranking[1][1]:
                continue
            home = next(cell for cell in held if onward[cell] == ranking[0][0])
            reached = closure([home], world.with_casts)
            dead_ends = {onward[cell] for cell in reached if all(cell in onward[other] for other in onward[cell])}
            wanted = Counter(("exit_by_cast" if home in closure(cells, world.with_casts) else "trap", cells)
                             for cells in dead_ends if home not in cells)
            with tempfile.TemporaryDirectory() as folder:
                found = json.loads(run("check", write_source(folder, world.files()), "--json").stdout)["findings"]
            where = [(each["code"], each["name"], (each["position"]["zone"], *map(int, each["position"]["at"][:2])))
                     for each in found if each["code"] in ("trap", "exit_by_cast", "no_way_in", "cut_off_place")]
            traps = [(code, onward[cell]) for code, _, cell in where if code in ("trap", "exit_by_cast")]
            self.assertEqual(Counter(traps), wanted, seed)
            self.assertEqual(sorted(name for _, name, _ in where if name[1:].isdigit()),
                             [f"p{i}" for i, cell in enumerate(world.places) if cell not in reached], seed)
            cut_off = {onward[cell] for cell in held if cell not in reached}
            self.assertEqual(Counter(onward[cell] for code, _, cell in where if code == "no_way_in"),
                             Counter(cells for cells in cut_off if not any(cells < other for other in cut_off)), seed)
            seen.update(code for code, _, _ in where)
        self.assertEqual(len(seen), 4)


if __name__ == "__main__":
    unittest.main()
