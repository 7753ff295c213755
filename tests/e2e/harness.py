"""What the end-to-end tests share: running the program, small worlds, servers, and a plain socket client."""
import os
import queue
import re
import shutil
import socket
import struct
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

import msgpack

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("WAYFARE", ROOT / "build/wayfare")).resolve()
PATIENCE = 60  # seconds; only a hang should ever use them up


def rounds(count):
    """How many rounds of a long seeded loop to play; see tests/support/rounds.h."""
    return (count + 2) // 3 if os.environ.get("WAYFARE_ROUNDS") == "few" else count


def run(*arguments, stdin="", **options):
    """Runs the program to its end, and returns subprocess's CompletedProcess with text output."""
    return subprocess.run([PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8",
                          timeout=PATIENCE, check=False, **options)


def grid(*rows):
    """A Moving AI map of these rows, in which `.` is floor and `@` is wall."""
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "".join(row + "\n" for row in rows)


# From town to isle there is a slow, dear ferry in one hop, and a quick, free way through the cave in two.
# Nothing leads to the vault, or to the town's walled corner.
SMALL_SOURCE = {
    "town.map": grid("........", "........", "...@....", "...@..@@", "...@..@."),
    "room.map": grid(".....", ".....", "....."),
    "zones.csv": "name,file,speed\ntown,town.map,1\ncave,room.map,1\nisle,room.map,2\nvault,room.map,1\n",
    "links.csv": "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,cost,price,both_ways,data\n"
                 "ferry,boat,town,7,0,isle,0,0,30,200,yes,pier 3\n"
                 "stairs,door,town,0,4,cave,0,0,1,0,yes,\n"
                 "tunnel,door,cave,4,0,isle,0,2,2,0,no,\n",
    "places.csv": "name,zone,x,y,tags\nwell,town,0,0,water\nlighthouse,isle,4,2,\n",
}


# One of everything that tells travellers apart. Every zone's speed is 1, so a straight walk costs its length.
# The isle is reached by a quick, dear ferry or a slow, free swim; the peak by a dear lift from the isle or by a portal
# for the experienced; the keep by a hub; the cellar through a locked door. Nothing leads out of the pit but a spell,
# and nothing leads to the vault. The plain has a road, and the stars are only waypoints.
TRAVEL_SOURCE = {
    "town.map": grid("..........", "..........", "@@@@.@@@@@", "..........", ".........."),
    "room.map": grid(".....", ".....", "....."),
    "plain.map": grid(*["." * 41] * 9),
    "zones.csv": "name,file\ntown,town.map\nplain,plain.map\nstars,\n"
                 + "".join(f"{name},room.map\n" for name in ("isle", "peak", "keep", "pit", "vault")),
    "links.csv": "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,hub,cost,price,both_ways,requires\n"
                 "ferry,boat,town,9,0,isle,0,0,,10,60,yes,\n"
                 "strait,swim,town,8,0,isle,0,0,,50,0,yes,\n"
                 "lift,lift,isle,4,0,peak,0,0,,1,60,no,\n"
                 "portal,portal,town,1,0,peak,0,0,,2,0,no,level >= 40\n"
                 "ring-town,ring,town,0,1,,,,rings,1,2,no,\n"
                 "ring-keep,ring,,,,keep,0,0,rings,3,5,no,\n"
                 "chute,slide,town,2,0,pit,0,0,,1,0,no,\n"
                 "home,spell,,,,town,0,0,,4,0,no,magic\n"
                 "rocket,flight,plain,40,4,stars,0,0,,5,0,no,\n",
    "regions.csv": "name,zone,min_x,min_y,max_x,max_y,requires\ndoor,town,4,2,4,2,key\npond,isle,2,0,2,1,\n",
    "waypoints.csv": "name,zone,x,y\nwest,plain,2,4\nbend,plain,20,0\neast,plain,38,4\n"
                     "sol,stars,0,0\nvega,stars,30,40\nrigel,stars,90,40\ndeneb,stars,60,-10\n",
    "roads.csv": "from,to,both_ways,cost\nwest,bend,yes,2\nbend,east,yes,2\n"
                 "sol,vega,yes,5\nvega,rigel,yes,6\nsol,deneb,yes,20\n",
    "places.csv": "name,zone,x,y,tags\nwell,town,0,0,\nmarket,town,6,0,shop\ncellar,town,4,4,wine\n"
                  "lighthouse,isle,4,0,shop\nsummit,peak,0,0,\nhall,keep,2,0,\nbottom,pit,0,0,\nhoard,vault,0,0,gold\n"
                  "farm,plain,0,4,\nstation,stars,90,40,\n",
    "travellers.json": '{"veteran": {"attrs": {"level": 50, "key": 1}}, "pauper": {"budget": 0},'
                       ' "landlubber": {"avoid": {"kinds": ["boat"]}}}',
}


def write_source(folder, files):
    """Writes {name: text or bytes} into the folder, and returns it."""
    folder = Path(folder)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def build_world(folder, files):
    """Writes a source under the folder and builds it. Returns the world file."""
    world = Path(folder) / "world.db"
    built = run("build", write_source(Path(folder) / "source", files), "-o", world)
    if built.returncode != 0:
        raise AssertionError(f"the build failed: {built.stderr}")
    return world


def free_url():
    """A loopback address on which nothing listens."""
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return f"tcp://127.0.0.1:{holder.getsockname()[1]}"


def connect(url):
    """A connected socket that has not yet said hello."""
    scheme, address = url.split("://")
    link = socket.socket(socket.AF_UNIX if scheme == "ipc" else socket.AF_INET)
    link.settimeout(PATIENCE)
    host, _, port = address.rpartition(":")
    try:
        link.connect(address if scheme == "ipc" else (host, int(port)))
    except OSError:
        link.close()
        raise
    return link


class Client:
    """nng's request protocol on a plain socket, so that tests can pipeline, stall and vanish."""

    def __init__(self, url):
        self.socket, self.sent = connect(url), 0
        self.prefix = b"\x01" if url.startswith("ipc:") else b""
        self.socket.sendall(b"\0SP\0\0\x30\0\0")
        if self.read(8) != b"\0SP\0\0\x31\0\0":
            raise ConnectionError("not a reply socket")

    def read(self, size):
        data = bytearray()
        while len(data) < size:
            more = self.socket.recv(min(size - len(data), 1 << 20))
            if not more:
                raise ConnectionError("the server hung up")
            data += more
        return bytes(data)

    def head(self, size):
        """What goes before a body of this size."""
        self.sent += 1
        return self.prefix + struct.pack(">QI", size + 4, 0x80000000 | self.sent)

    def send(self, request):
        """Sends bytes as they are, and anything else as msgpack."""
        body = request if isinstance(request, bytes) else msgpack.packb(request)
        self.socket.sendall(self.head(len(body)) + body)

    def receive_bytes(self):
        size, _ = struct.unpack(">QI", self.read(len(self.prefix) + 12)[-12:])
        return self.read(size - 4)

    def receive(self):
        return msgpack.unpackb(self.receive_bytes())

    def ask(self, request):
        self.send(request)
        return self.receive()

    def call(self, op, **keys):
        return self.ask({"op": op, **keys})

    def vanish(self):
        """Resets the connection, as when a process is killed."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()

    def close(self):
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Server:
    """`wayfare serve`, ready once constructed. `urls` are the addresses that it got, and `url` is the first."""

    def __init__(self, world, *flags, listen=("tcp://127.0.0.1:0",), command="serve", program=PROGRAM):
        arguments = [program, command, world, *flags, *(word for url in listen for word in ("--listen", url))]
        self.process = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                                        encoding="utf-8")
        self.log, ready = [], queue.Queue()
        self.reader = threading.Thread(target=self._read_log, args=(ready,))
        self.reader.start()
        try:
            self.urls = re.findall(r"(?:tls\+tcp|tcp|ipc|http)://[^\s,\"]+", ready.get(timeout=PATIENCE))
            self.url = self.urls[0]
            self.admin_url = "".join(re.findall(r"taking edits on ([^\s\"]+)", "".join(self.log)))
        except (queue.Empty, IndexError):
            self.stop()
            raise AssertionError(f"the server did not start: {''.join(self.log)}") from None

    def _read_log(self, ready):
        with self.process.stderr as lines:
            for line in lines:
                self.log.append(line)
                if "listening on" in line:
                    ready.put(line)
        ready.put("")

    def stop(self):
        """Ends it with SIGTERM, and returns its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.reader.join()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class WorldTest(unittest.TestCase):
    """Builds `source` once for the class, as `self.world`. Each test has a `self.folder` of its own."""

    source = SMALL_SOURCE

    @classmethod
    def setUpClass(cls):
        folder = tempfile.mkdtemp(prefix="wayfare-")
        cls.addClassCleanup(shutil.rmtree, folder)
        cls.world = build_world(folder, cls.source)

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="wayfare-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def serve(self, *flags, **options):
        """A server on the class's world, stopped when the test ends."""
        server = Server(self.world, *flags, **options)
        self.addCleanup(server.stop)
        return server

    def client(self, url):
        client = Client(url)
        self.addCleanup(client.close)
        return client
