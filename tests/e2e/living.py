"""What the tests of edits share: a small world that each test has to itself, and a server that takes edits."""
import shutil
import time

from harness import PATIENCE, Server, WorldTest, grid, run, write_source

# A wall splits the yard but for a gap at its foot, so west to east is 8 straight and 16 as it stands: no step is
# diagonal. The crypt has a door in the middle of its wall, and a long way round.
LIVING_SOURCE = {
    "yard.map": grid(*["....@...."] * 4, "........."),
    "crypt.map": grid(".....", "..@..", "..@..", "....."),
    "zones.csv": "name,file,diagonal\nyard,yard.map,none\ncrypt,crypt.map,none\nisle,crypt.map,none\n",
    "links.csv": "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,cost,both_ways\n"
                 "ferry,boat,yard,0,0,isle,0,0,5,yes\nstairs,door,crypt,4,3,yard,0,0,1,no\n",
    "places.csv": "name,zone,x,y\nwest,yard,0,0\neast,yard,8,0\nbeach,isle,0,0\nhall,crypt,0,0\ntomb,crypt,4,0\n",
    "terrains.csv": "name,id,weight\nmud,7,3\n",
}
BREACHED = {"yard.map": grid(*["........."] * 5), "links.csv": LIVING_SOURCE["links.csv"].replace("ferry", "barge")}
GAP = {"do": "block", "name": "cart", "zone": "yard", "rect": [4, 4, 4, 4]}
NO_FERRY = {"do": "close_link", "name": "ferry"}


def changes_of(listing):
    return [change for edit in listing["edits"] for change in edit["changes"]]


class LivingTest(WorldTest):
    source = LIVING_SOURCE

    def setUp(self):
        super().setUp()
        self.world = shutil.copy(self.world, self.folder / "world.db")

    def start(self, *flags, admin=True):
        """Sets `server`, and the clients `public` and `admin`."""
        self.server = Server(self.world, "--threads", 2, *flags, *["--admin", "tcp://127.0.0.1:0"] * admin)
        self.addCleanup(self.server.stop)
        self.public = self.client(self.server.url)
        self.admin = self.client(self.server.admin_url) if admin else None

    def edit(self, *changes, **keys):
        reply = self.admin.call("edit", changes=changes, **keys)
        self.assertTrue(reply["ok"], reply)
        return reply["revision"]

    def route(self, start="west", goal="east", **keys):
        return self.public.call("route", **{"from": start, "to": goal}, **keys)

    def cost(self, *ends, **keys):
        """Or the code of the error."""
        reply = self.route(*ends, **keys)
        return round(reply["cost"], 3) if reply["ok"] else reply["error"]["code"]

    def in_force(self):
        return changes_of(self.admin.call("edits"))

    def command(self, *words, status=0, **options):
        done = run(*words, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def rebuild(self, files, world=None):
        source = write_source(self.folder / "patch", {**self.source, **files})
        return self.command("build", source, "-o", world or self.world)

    def assert_refused(self, reply, code, words=""):
        self.assertEqual(reply.get("error", {}).get("code"), code, reply)
        self.assertIn(words, reply["error"]["message"])

    def assert_soon(self, holds):
        give_up = time.monotonic() + PATIENCE / 6
        while not holds():
            self.assertLess(time.monotonic(), give_up, "it never came to pass: " + "".join(self.server.log))
            time.sleep(0.005)

    def assert_logged(self, words, times=1):
        self.assert_soon(lambda: "".join(self.server.log).count(words) >= times)
