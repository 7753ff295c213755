"""A name means the same in a request however its accents are typed."""
import json
import unicodedata

from harness import WorldTest, grid, run


def apart(text):
    return unicodedata.normalize("NFD", text)


class ComposedNames(WorldTest):
    source = {"été.map": grid("..@.."), "places.csv": "name,zone,x,y\né,été,0,0\n마을,été,4,0\n",
              "links.csv": "name,from_zone,from_x,from_y,to_zone,to_x,to_y,requires\nが,été,1,0,été,3,0,门é\n"}

    def call(self, request):
        return json.loads(run("call", self.world, stdin=json.dumps(request)).stdout)

    def test_a_request_gets_the_same_reply_in_either_form(self):
        start = {"zone": "été", "at": [0, 0]}
        for request in ({"op": "route", "from": "é", "to": "마을", "traveller": {"attrs": {"门é": 1}}},
                        {"op": "route", "from": start, "to": "é", "traveller": {"avoid": {"links": ["が"]}}},
                        {"op": "verify", "track": [start, start, start]},
                        {"op": "list", "table": "places", "zone": "été"}):
            with self.subTest(request):
                reply = self.call(request)
                self.assertTrue(reply["ok"], reply)
                self.assertEqual(self.call(json.loads(apart(json.dumps(request, ensure_ascii=False)))), reply)

    def test_an_obstacle_is_drawn(self):
        picture = self.folder / "trip.svg"
        done = run("route", self.world, apart("é"), apart("été:1,0"), "--obstacle", apart("été:4,0,0.5"),
                   "--svg", picture)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn('class="obstacle"', picture.read_text("utf-8"))

    def test_an_edit_is_composed_but_for_its_data_and_paths(self):
        copy = self.folder / apart("copié.world")
        self.assertEqual(run("backup", self.world, copy).returncode, 0)
        link = {"do": "add_link", "name": "gué", "from": "é", "to": "마을", "requires": "clé", "data": "é"}
        done = run("edit", copy, stdin=apart(json.dumps(link, ensure_ascii=False)))
        self.assertEqual(done.returncode, 0, done.stderr)
        leg = json.loads(run("route", copy, "é", "마을", "--attr", "clé=1", "--json").stdout)["legs"][0]
        self.assertEqual((leg["name"], leg["data"]), ("gué", apart("é")))
