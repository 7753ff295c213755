"""The Python clients, against real servers and faulty ones."""
import asyncio
import concurrent.futures
import dataclasses
import gc
import os
import pickle
import signal
import sys
import threading
import warnings
from fractions import Fraction

from failover_cases import NAMES, SHORT, ClientTest, FailoverCases, frame
from harness import PATIENCE, ROOT, free_url

sys.path.insert(0, str(ROOT / "clients/python"))
import wayfare  # noqa: E402
from wayfare import Position, Sample, Shape, Traveller, changes, questions  # noqa: E402


def as_caller(client, finish):
    def call(request, timeout=PATIENCE):
        try:
            return finish(client.with_timeout(timeout).call(request["op"], request))
        except wayfare.WayfareError as error:
            return vars(error)
    return call


class Blocking(FailoverCases, ClientTest):
    def connect(self, urls):
        client = wayfare.Client(urls, PATIENCE)
        self.addCleanup(client.close)
        return client

    def caller(self, urls):
        return as_caller(self.connect(urls), lambda reply: reply)

    def test_routes_are_typed_and_frozen(self):
        client = self.connect(self.serve().url)
        route = client.route("well", Position("isle", [4, 0]), alternatives=1, why_not="strait")
        self.assertEqual((route.cost, route.time, route.price, route.revision, route.reached), (23, 23, 60, 0, True))
        self.assertEqual(route.legs[:2], (
            wayfare.Walk("town", 9, 9, ((0, 0), (9, 0))),
            wayfare.Link("ferry", "boat", 10, 60, Position("town", (9, 0)), Position("isle", (0, 0)))))
        self.assertEqual(route.legs[0].end, route.legs[1].start)
        self.assertEqual((route.alternatives[0].legs[1].name, route.why_not[0].link), ("strait", "strait"))
        self.assertEqual(hash(pickle.loads(pickle.dumps(route))), hash(route))
        with self.assertRaises(dataclasses.FrozenInstanceError):
            route.cost = 0
        self.assertFalse(client.route("well", "cellar", partial=True).reached)

    def test_travellers_and_options(self):
        client = self.connect(self.serve().url)
        for who in ("pauper", {"budget": 0}, Traveller(budget=Fraction(1, 2)), Traveller(avoid={"kinds": {"boat"}})):
            self.assertEqual(client.route("well", "lighthouse", traveller=who).legs[1].name, "strait")
        mage = Traveller(casts=[wayfare.Cast("blink", Position("vault", (0, 0)), cost=2)], terrains={"mud": None})
        self.assertEqual(client.route("well", "hoard", traveller=mage).cost, 2)
        self.assertGreater(client.route("well", "market", obstacles=[Shape(at=(3, 0), radius=0.5)]).cost, 6)
        self.assertEqual(client.route("well", "well", via=iter(["market"])).cost, 12)

    def test_the_other_questions(self):
        client = self.connect(self.serve().url)
        self.assertEqual(client.info().zones, 8)
        self.assertEqual(client.chain("town", "isle").hops, 1)
        self.assertEqual(client.nearest("well", tag="shop").target, "market")
        near = client.nearest("well", ["market", Position("town", (1, 0))])
        self.assertEqual((near.target, near.target_index), (Position("town", (1, 0)), 1))
        self.assertEqual(client.matrix(["well"], ["hoard", *NAMES]), [[None, 3, 5, 7]])
        self.assertEqual(client.call("reach", {"from": NAMES[0]}, max_cost=0.5)["places"][0]["name"], NAMES[0])
        verdict = client.verify([Sample("town", (0, 0), t=0), Sample("town", (9, 1), t=1)])
        self.assertEqual((verdict.valid, verdict.index, verdict.last_valid), (False, 1, Position("town", (0, 0))))
        route, error, info = client.batch(
            [questions.route("well", "market"), questions.route("well", "hoard"), questions.info()])
        self.assertEqual((route.cost, type(error), info.protocol), (6, wayfare.NoRouteError, 1))

    def test_errors_have_a_class_for_each_code(self):
        client = self.connect(self.serve().url)
        with self.assertRaises(wayfare.NoRouteError) as caught:
            client.route("well", "cellar", explain=True)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.code, error.reasons[0].region), ("no_route", "door"))
        self.assertRaisesRegex(wayfare.UnknownNameError, "灯台", client.route, "well", "灯台")
        self.assertRaisesRegex(wayfare.BadRequestError, "pth", client.route, "well", "market", pth="ends")
        self.assertRaises(wayfare.OffMapError, client.route, "well", Position("town", (500, 0)))
        self.assertRaises(wayfare.ForbiddenError, client.edit, changes.close_link("ferry"))
        for unsendable in (object(), "\ud800", 2 ** 70):
            self.assertRaises(wayfare.BadRequestError, client.route, "well", unsendable)
        client.close()
        self.assertRaisesRegex(wayfare.NoConnectionError, "closed", client.info)

    def test_unknown_keys_are_passed_over_and_missing_ones_are_not(self):
        reply = self.client(self.serve().url).ask({"op": "route", "from": "well", "to": "lighthouse"})
        reply["new"] = reply["legs"][1]["new"] = reply["legs"][1]["to"]["new"] = 1
        client = self.connect(self.constant(reply).url)
        self.assertEqual(client.route("a", "b").reply["new"], 1)
        self.assertRaises(wayfare.BadReplyError, client.info)

    def test_every_change_and_recheck(self):
        client = self.connect(self.serve_admin().admin_url)
        route, spot = client.route("well", "lighthouse"), Shape("plain", rect=(1, 1, 2, 2))
        self.assertTrue(client.recheck(route.legs, route.revision).best)
        self.assertEqual(client.edit(
            changes.close_link("ferry", lifetime=600), changes.block("cart", spot), changes.clear("gap", spot),
            changes.set_terrain("bog", spot, "mud"), changes.add_instance("run", ["pit"]),
            changes.add_link("rope", "well", Position("vault", (0, 0)), cost=2)), 1)
        stale = client.recheck(route.legs, route.revision)
        self.assertEqual((stale.stands, stale.leg, stale.cause, stale.name), (False, 1, "closed", "ferry"))
        self.assertEqual(client.route("well", "hoard").cost, 2)
        client.edit(changes.open_link("ferry"), changes.unblock("cart"), changes.restore("gap"), changes.restore("bog"),
                    changes.remove_instance("run"), changes.remove_link("rope"), durable=False)
        self.assertEqual(client.route("well", "lighthouse").legs, route.legs)
        client.call("backup", to=self.folder / "copy.db")
        self.assertTrue((self.folder / "copy.db").exists())

    def test_threads_and_a_forked_child_get_their_own_answers(self):
        client = self.connect(self.serve().url)

        def right(x):
            return all(client.route("well", Position("town", (x, 0))).cost == x for _ in range(40))
        with concurrent.futures.ThreadPoolExecutor(6) as pool:
            self.assertTrue(all(pool.map(right, range(6))))
        if not (child := os.fork()):
            try:
                os._exit(0 if right(7) else 1)
            finally:
                os._exit(2)
        self.assertTrue(right(8))
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_bad_settings_are_refused(self):
        for urls in ([], "a:1", "http://a:1", "tcp://a", "tcp://a:0", "tcp://a:65536", "tcp://a..b:1", "ipc://"):
            self.assertRaises(ValueError, wayfare.Client, urls)
        for timeout in (0, -1, float("nan"), float("inf")):
            self.assertRaises(ValueError, wayfare.AsyncClient, "tcp://[::1]:1", timeout)


class Asyncio(FailoverCases, ClientTest):
    def setUp(self):
        super().setUp()
        self.loop, complaints = asyncio.new_event_loop(), []
        self.loop.set_exception_handler(lambda _, context: complaints.append(context))
        self.addCleanup(self.assertEqual, complaints, [])
        self.addCleanup(self.loop.close)

    def finish(self, coroutine):
        self.loop.run_until_complete(asyncio.sleep(0))  # as a running loop would, it sees what came while it stood
        return self.loop.run_until_complete(coroutine)

    def connect(self, urls):
        client = wayfare.AsyncClient(urls, PATIENCE)
        self.addCleanup(lambda: self.finish(client.close()))
        return client

    def caller(self, urls):
        return as_caller(self.connect(urls), self.finish)

    def test_calls_share_a_connection_and_replies_come_in_any_order(self):
        held = []

        def backwards(number, request):
            held.insert(0, frame(number, {"ok": True, "n": request["n"]}))
            return held if len(held) == 200 else []
        mock = self.mock(backwards)
        client = self.connect(mock.url)
        tasks = [self.loop.create_task(client.call("echo", n=n)) for n in range(200)]
        self.assertEqual([reply["n"] for reply in self.finish(asyncio.gather(*tasks))], list(range(200)))
        self.assertEqual(len(mock.links), 1)

    def test_cancelling_at_any_moment_harms_no_other_call(self):
        client = self.connect(self.serve().url)

        async def ask_and_cancel():
            for turns in range(12):
                tasks = [asyncio.create_task(client.route("well", Position("town", (x, 0)))) for x in range(10)]
                for _ in range(turns):
                    await asyncio.sleep(0)
                for task in tasks[::2]:
                    task.cancel()
                self.assertEqual([route.cost for route in await asyncio.gather(*tasks[1::2])], [1, 3, 5, 7, 9])
        self.finish(ask_and_cancel())

    def test_one_timeout_does_not_cut_off_other_calls(self):
        arrived, release = threading.Event(), threading.Event()

        def when_released(number, _):
            arrived.set()
            release.wait(PATIENCE)
            return frame(number, {"ok": True})
        client = self.connect(self.mock(when_released).url)
        reload = self.loop.create_task(client.call("reload"))
        self.finish(asyncio.to_thread(arrived.wait, PATIENCE))
        self.assertRaises(wayfare.CallTimeoutError, self.finish, client.with_timeout(SHORT).info())
        release.set()
        self.assertEqual(self.finish(reload), {"ok": True})

    def test_calls_in_flight_move_on_when_their_server_is_killed(self):
        first = self.serve()
        client = self.connect([first.url, self.serve().url])
        self.finish(client.info())
        self.freeze(first)
        tasks = [self.loop.create_task(client.route("well", Position("town", (x, 0)))) for x in range(10)]
        self.loop.call_soon(first.process.send_signal, signal.SIGKILL)
        self.assertEqual([route.cost for route in self.finish(asyncio.gather(*tasks))], list(range(10)))

    def test_closing_ends_the_calls_under_way(self):
        for url in (self.mock(lambda *_: []).url, free_url()):
            client = self.connect(url)
            task = self.loop.create_task(client.info())
            self.finish(client.close())
            self.assertRaisesRegex(wayfare.NoConnectionError, "closed", self.finish, task)

    def test_a_client_outlives_its_event_loop(self):
        client = self.connect(self.serve().url)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ResourceWarning)
            self.assertEqual(asyncio.run(client.info()), self.finish(client.info()))
            gc.collect()
