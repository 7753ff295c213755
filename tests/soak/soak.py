"""`make soak`: mixed requests, edits, reloads and dying clients against one server. See docs/building.md."""
import argparse
import collections
import shutil
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path
from random import Random

import levels
from actors import CAST
from harness import PATIENCE, Server
from oracle import Oracle, build_worlds, timeless
from questions import Pool
from states import state_at

WAYS = ("singly", "in batches", "by HTTP")
MOST_REFUSED = 0.01
MOST_FAULTS = 3


class Soak:
    """One server under test. The world is at least at the revision `acknowledged`, and at most at `announced`."""

    def __init__(self, server, worlds, pool, oracle, seconds):
        self.worlds, self.pool, self.oracle = worlds, pool, oracle
        self.pid, self.admin_url = server.process.pid, server.admin_url
        self.urls = [url for url in server.urls if not url.startswith("http")]
        self.http_address = next(url.split("/")[2] for url in server.urls if url.startswith("http"))
        self.idle_sockets = levels.count_sockets(self.pid)
        self.acknowledged = self.announced = self.answered = self.goal = 0
        self.counts, self.faults, self.samples = collections.Counter(), [], []
        self.lock, self.round_over = threading.Lock(), threading.Event()
        self.time_limit = time.monotonic() + seconds

    def count(self, name):
        with self.lock:
            self.counts[name] += 1

    def expect(self, holds, fault):
        if not holds:
            self.faults.append(fault)

    def goes_on(self):
        if self.answered >= self.goal or self.faults:
            self.round_over.set()
        return not self.round_over.is_set()

    def turns(self, requests):
        """Yields at once, and then whenever so many more have been answered: the mix is the same on any machine."""
        start, turn = self.answered, 0
        while turn == 0 or self.goes_on():
            if self.answered >= start + turn * requests:
                yield turn
                turn += 1
            else:
                self.round_over.wait(0.005)

    def wait_for(self, condition, what):
        limit = min(time.monotonic() + PATIENCE, self.time_limit)
        while not condition():
            if time.monotonic() > limit:
                self.faults.append(f"waited in vain for {what}")
                return
            time.sleep(0.005)

    def verdict_on(self, question, reply, earliest, latest):
        code = reply.get("error", {}).get("code")
        if code == "busy" or (code == "deadline" and question.kind == "hurried"):
            return code
        revision = timeless(reply)
        if revision is not None and not earliest <= revision <= latest:
            self.faults.append(f"a reply names revision {revision}, but the world was at {earliest} to {latest}")
            return "wrong"
        revisions = range(earliest, latest + 1) if revision is None else [revision]
        for each in revisions:
            verdict = code != "internal" and self.oracle.judge(question, reply, state_at(each))
            if verdict:
                return verdict
        state = state_at(revisions[0])
        self.faults.append(f"a wrong answer at revision {revisions[0]}, {state}\n  asked    "
                           f"{question.request or question.packed}\n  got      {str(reply)[:800]}\n  expected "
                           f"{str(self.oracle.answers[state][question.number])[:800]}")
        return "wrong"

    def check(self, question, reply, earliest, latest, way):
        verdict = self.verdict_on(question, reply, earliest, latest)
        with self.lock:
            self.answered += 1
            self.counts[way] += 1
            self.counts[verdict] += 1

    def check_batch(self, questions, reply, since):
        if reply["ok"]:
            info, *replies = reply["replies"]
            revision = info["revision"]
            self.expect(since <= revision <= self.announced, f"a batch sent at revision {since} names {revision}")
        else:
            revision, replies = since, [reply] * len(questions)
        self.expect(len(replies) == len(questions), f"a batch of {len(questions)} got {len(replies)} replies")
        for question, each in zip(questions, replies):
            self.check(question, each, revision, revision, "in batches")

    def act(self, actor, random):
        try:
            actor(self, random)
        except Exception:  # a lost connection, or a reply of the wrong form
            self.faults.append(f"the {actor.__name__} failed: {traceback.format_exc()}")

    def play_round(self, goal, random):
        """Ends with a sample of the server at rest."""
        self.goal = goal
        self.round_over.clear()
        threads = [threading.Thread(target=self.act, args=(actor, Random(random.random())), daemon=True)
                   for actor in CAST]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(0, self.time_limit - time.monotonic()))
        self.expect(not any(thread.is_alive() for thread in threads), "the time limit has passed")
        if not self.faults:
            self.take_sample()

    def take_sample(self):
        self.wait_for(lambda: levels.count_sockets(self.pid) <= self.idle_sockets, "its sockets to be closed")
        self.samples.append(levels.sample(self.pid))

    def play(self, requests, rounds, random):
        print(f"{'requests':>9} {'revision':>9} {'memory_kib':>11} {'descriptors':>12} {'threads':>8}")
        while len(self.samples) < rounds and not self.faults:
            self.play_round(requests * (len(self.samples) + 1) // rounds, random)
            if not self.faults:
                row = self.answered, self.acknowledged, *self.samples[-1]
                print("{:9} {:9} {:11} {:12} {:8}".format(*row), flush=True)
        refused = self.counts["busy"] + self.counts["deadline"]
        self.expect(refused <= MOST_REFUSED * self.answered, f"{refused} of {self.answered} got busy or deadline")

    def judge_levels(self):
        for name, early, late, limit in levels.compare(self.samples):
            print(f"{name}: {early} after the warm-up, {late} at the end; the limit is {limit}")
            self.expect(late <= limit, f"{name} rose from {early} to {late}")

    def print_counts(self):
        for title, names in [("requests", WAYS), ("replies", ("same", "as good", "busy", "deadline", "wrong")),
                             ("meanwhile", ("edits", "lifetimes", "reloads", "dying clients", "scrapes"))]:
            print(f"{title}: " + ", ".join(f"{self.counts[name]} {name}" for name in names))


def start_server(world, folder):
    shutil.copyfile(world, folder / "served.db")
    return Server(folder / "served.db", "--admin", f"ipc://{folder}/admin", "--http", "127.0.0.1:0", "--threads", "2",
                  "--stall-ms", "4000", listen=("tcp://127.0.0.1:0", f"ipc://{folder}/socket"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=900, help="the time limit")
    options = parser.parse_args()
    if options.requests < 100_000:
        parser.error("give 100000 requests or more; the server's memory takes about half as many to settle")
    random, began = Random(options.seed), time.monotonic()
    with tempfile.TemporaryDirectory(prefix="wayfare-") as name:
        folder, pool = Path(name), Pool(random, min(20, options.requests // 25_000))
        worlds = build_worlds(folder)
        oracle = Oracle(worlds, folder, pool.questions)
        print(f"seed {options.seed}: {len(pool.questions)} questions in {len(oracle.answers)} states; "
              f"the state matters to {oracle.telling()}")
        with start_server(worlds["demo"], folder) as server:
            soak = Soak(server, worlds, pool, oracle, began + options.seconds - time.monotonic())
            soak.play(options.requests, 25, random)
            soak.print_counts()
            if not soak.faults:
                soak.judge_levels()
            status = server.stop()
    soak.expect(status == 0, f"the server ended with status {status}:\n{''.join(server.log[-30:])}")
    for fault in soak.faults[:MOST_FAULTS]:
        print(f"FAULT: {fault}")
    print(f"{'failed' if soak.faults else 'passed'} in {time.monotonic() - began:.0f} s")
    return bool(soak.faults)


if __name__ == "__main__":
    sys.exit(main())
