"""The `cover` of a `cells` reply, against a count of the map's own cells."""
import json
import random

from harness import WorldTest, grid, run

WIDTH, HEIGHT, CELL, ORIGIN = 150, 70, 0.3, (-7, 100)
DICE = random.Random(9)
# Solid rock with one thin way through it, then noise, then open floor with one pillar.
ROWS = ["".join(("." if y == 33 else "@") if x < 50 else DICE.choice(".@") if x < 100 else
                ("@" if (x, y) == (121, 21) else ".") for x in range(WIDTH)) for y in range(HEIGHT)]


def counted_digit(left: int, top: int, side: int) -> str:
    floor = sum(row[left:left + side].count(".") for row in ROWS[top:top + side])
    nearest = (30 * floor + side * side) // (2 * side * side)
    return "0" if floor == 0 else "f" if floor == side * side else f"{min(max(nearest, 1), 14):x}"


class Cover(WorldTest):
    source = {"land.map": grid(*ROWS),
              "zones.csv": f"name,file,cell_size,origin_x,origin_y\nland,land.map,{CELL},{ORIGIN[0]},{ORIGIN[1]}\n"}

    def cells(self, *requests):
        lines = "".join(json.dumps({"op": "cells", "zone": "land", **keys}) + "\n" for keys in requests)
        return [json.loads(line) for line in run("call", self.world, stdin=lines).stdout.splitlines()]

    def test_it_agrees_with_a_count_in_any_view(self):
        views = [(0, 0, WIDTH - 1, HEIGHT - 1, samples) for samples in (1, 5, 150)]
        for _ in range(60):
            (left, right), (top, bottom) = (sorted(DICE.choices(range(size), k=2)) for size in (WIDTH, HEIGHT))
            views.append((left, top, right, bottom, DICE.randint(1, 40)))
        replies = self.cells(*({"rect": [ORIGIN[i % 2] + view[i] * CELL for i in range(4)], "samples": view[4],
                                "cover": True} for view in views))
        for (left, top, right, bottom, _), reply in zip(views, replies, strict=True):
            side = round(reply["spacing"] / CELL)
            self.assertEqual(reply["cover"], ["".join(counted_digit(x, y, side) for x in range(left, right + 1, side))
                                              for y in range(top, bottom + 1, side)])

    def test_a_thin_way_and_a_pillar_show_where_the_samples_miss_them(self):
        [reply] = self.cells({"samples": 15, "cover": True})
        self.assertFalse([stretch for stretch in reply["runs"] if stretch[0] < 5])
        self.assertEqual((reply["cover"][3][:5], reply["cover"][2][10:]), ("22222", "ffeff"))

    def test_it_is_given_only_on_request_and_is_empty_off_the_map(self):
        plain, outside = self.cells({"samples": 4}, {"rect": [900, 900, 950, 950], "cover": True})
        self.assertNotIn("cover", plain)
        self.assertEqual(outside["cover"], [])
