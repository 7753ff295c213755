"""Grids whose origin is a decimal fraction, so that their cells' centres are not exact in binary."""
import json

from harness import WorldTest, build_world, grid, run

# Each zone is two rows of 20 cells, with something to test at one column's x.
CASES = [(f"{origin}/{column}", origin, round(origin + column, 2))
         for origin in (0.1, -0.1, -10.1, -3.7, 15.1, 100.35) for column in range(2, 16)]


def table(header, row):
    return header + "\n" + "".join(row.format(zone=zone, origin=origin, x=x) + "\n" for zone, origin, x in CASES)


class Origins(WorldTest):
    source = {"strip.map": grid("." * 20, "." * 20),
              "zones.csv": table("name,file,origin_x,origin_y", "{zone},strip.map,{origin},{origin}")}

    def crossings(self, world, **keys):
        """The replies to a route along each zone's first row."""
        requests = [{"op": "route", "from": {"zone": zone, "at": [origin, origin]},
                     "to": {"zone": zone, "at": [round(origin + 19, 2), origin]}, **keys} for zone, origin, _ in CASES]
        done = run("call", world, stdin=json.dumps({"op": "batch", "requests": requests}) + "\n")
        return json.loads(done.stdout)["replies"]

    def assert_all_shut(self, files):
        replies = self.crossings(build_world(self.folder, {**self.source, **files}))
        self.assertEqual([reply.get("error", {}).get("code") for reply in replies], ["no_route"] * len(CASES))

    def test_centres_come_back_as_they_would_be_written(self):
        for (_, origin, _), reply in zip(CASES, self.crossings(self.world, path="cells")):
            self.assertEqual(reply["legs"][0]["points"], [[round(origin + i, 2), origin] for i in range(20)])

    def test_within_holds_the_centres_on_its_rim(self):
        for within in range(1, 16):
            self.assertEqual({reply["cost"] for reply in self.crossings(self.world, within=within)}, {19 - within})

    def test_a_door_holds_the_centres_on_its_bounds(self):
        self.assert_all_shut({"regions.csv": table("name,zone,min_x,max_x,requires", "door,{zone},{x},{x},key")})
        self.assertNotIn("warning", run("build", self.folder / "source", "-o", self.folder / "again.db").stderr)

    def test_a_trigger_holds_the_centres_on_its_rim(self):
        self.assert_all_shut({"links.csv": table("from_zone,from_x,from_y,to_zone,to_x,to_y,trigger",
                                                 "{zone},{x},{origin},{zone},{origin},{origin},1")})
