"""Those who use the server during a round of the soak. Each is a function that runs on a thread of its own."""
import contextlib
import http.client
import json
import re
import socket
import struct

import msgpack
from harness import PATIENCE, Client, connect
from states import CYCLE, FLEETING, changes_between, state_at

PACKED_INFO = msgpack.packb({"op": "info"})
REQUESTS_AN_EDIT, REQUESTS_A_DEATH, REQUESTS_A_POST = 500, 500, 100
REPAIR_PAUSE = 0.7  # blocks are indexed only once they have stood for half a second


def packed_batch(questions, revision):
    """The `info` in front tells the revision of the replies that name none."""
    packer = msgpack.Packer()
    keys = b"".join(map(packer.pack, ["op", "batch", "min_revision", revision, "requests"]))
    return b"".join([packer.pack_map_header(3), keys, packer.pack_array_header(len(questions) + 1), PACKED_INFO,
                     *(question.packed for question in questions)])


def ask_some(soak, random, client):
    """Keeps several messages in flight, whose replies may come in any order."""
    since, waiting, wire = soak.acknowledged, {}, []
    for _ in range(random.randint(1, 16)):
        questions = soak.pool.draw(random, random.choice([5, 12, 100]) if random.random() < 0.07 else 1)
        batched = len(questions) > 1
        questions = [each for each in questions if each.request is not None or not batched]
        body = packed_batch(questions, since) if batched else questions[0].packed
        wire += [client.head(len(body)), body]
        waiting[client.sent] = batched, questions
    client.socket.sendall(b"".join(wire))
    while waiting:
        size, number = struct.unpack(">QI", client.read(len(client.prefix) + 12)[-12:])
        reply = msgpack.unpackb(client.read(size - 4))
        batched, questions = waiting.pop(number & 0x7FFFFFFF)
        if batched:
            soak.check_batch(questions, reply, since)
        else:
            soak.check(questions[0], reply, since, soak.announced, "singly")


def reader(soak, random):
    while soak.goes_on():
        with Client(random.choice(soak.urls)) as client:
            for _ in range(50):
                if soak.goes_on():
                    ask_some(soak, random, client)


def browser(soak, random):
    with contextlib.closing(http.client.HTTPConnection(soak.http_address, timeout=PATIENCE)) as link:
        for turn in soak.turns(REQUESTS_A_POST):
            since, question = soak.acknowledged, soak.pool.draw(random, 1)[0]
            if turn % 20 == 0:
                link.request("GET", "/metrics")
                found = re.search(rb"(?m)^wayfare_revision (\d+)", link.getresponse().read())
                soak.expect(found and since <= int(found[1]) <= soak.announced, f"/metrics has the revision {found}")
                soak.count("scrapes")
                link.close()
            elif question.request is not None:
                body = json.dumps(question.request).encode()
                link.request("POST", "/api", body, {"Content-Type": "application/json"})
                soak.check(question, json.load(link.getresponse()), since, soak.announced, "by HTTP")


def take_step(soak, random, admin):
    revision = soak.acknowledged + 1
    old, new = state_at(revision - 1), state_at(revision)
    fleeting = bool(FLEETING.intersection(new.groups))
    soak.announced = revision + fleeting
    if old.world != new.world:
        request = {"op": "reload", "world": str(soak.worlds[new.world])}
    else:
        request = {"op": "edit", "id": f"step-{revision}", "durable": random.random() < 0.2,
                   "changes": changes_between(old, new, random.uniform(0.01, 0.08))}
    for _ in range(2 if "id" in request and random.random() < 0.1 else 1):
        reply = admin.ask(request)
        soak.expect(reply.get("revision") == revision and not reply.get("dropped"), f"{request} got {reply}")
    soak.acknowledged = revision
    soak.count(request["op"] + "s")
    if fleeting:
        soak.wait_for(lambda: admin.call("info", min_revision=revision + 1)["ok"], "a lifetime to end")
        soak.acknowledged = revision + 1
        soak.count("lifetimes")


def editor(soak, random):
    """Ends in the first state, so that the rounds' samples can be compared."""
    with Client(soak.admin_url) as admin:
        for _ in soak.turns(REQUESTS_AN_EDIT):
            take_step(soak, random, admin)
            if random.random() < 0.03:
                soak.round_over.wait(REPAIR_PAUSE)
        while soak.acknowledged % len(CYCLE) and not soak.faults:
            take_step(soak, random, admin)


def mid_greeting(soak, random):
    link = connect(random.choice(soak.urls))
    link.sendall(b"\0SP\0\0\x30\0\0"[:random.randrange(8)])
    return link


def mid_message(soak, random):
    client = Client(random.choice([*soak.urls, soak.admin_url]))
    client.socket.sendall((client.head(200_000) + bytes(100_000))[:random.choice([3, 20, 100_000])])
    return client.socket


def with_requests_outstanding(soak, random):
    client = Client(random.choice(soak.urls))
    for question in soak.pool.draw(random, 10):
        client.send(question.packed)
    client.send({"op": "batch", "requests": [each.request or {} for each in soak.pool.draw(random, 20)]})
    return client.socket


def never_reading(soak, _):
    """Asks for more than an ipc socket holds."""
    client = Client(soak.urls[-1])
    client.send({"op": "batch", "requests": [{"op": "list", "table": "links"}] * 150})
    return client.socket


def mid_post(soak, _):
    link = connect(f"tcp://{soak.http_address}")
    link.sendall(f"POST /api HTTP/1.1\r\nHost: {soak.http_address}\r\nContent-Type: application/json\r\n"
                 "Content-Length: 5000\r\n\r\n{\"op\":".encode())
    return link


DEATHS = [mid_greeting, mid_message, with_requests_outstanding, never_reading, mid_post]


def mortal(soak, random):
    """Half go at once, by a reset or a close. The rest hang until the round ends, or the server cuts them off."""
    hanging = []
    for _ in soak.turns(REQUESTS_A_DEATH):
        link = DEATHS[soak.counts["dying clients"] % len(DEATHS)](soak, random)
        soak.count("dying clients")
        if random.random() < 0.5:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        if random.random() < 0.5:
            hanging.append(link)
        else:
            link.close()
    for link in hanging:
        link.close()


CAST = [reader, reader, reader, browser, editor, mortal]
