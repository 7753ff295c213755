"""The asyncio client. Calls share one connection to a server, and their replies are told apart by id."""
from __future__ import annotations

import asyncio
import copy
import ssl
from typing import TYPE_CHECKING, Any, Callable, Coroutine, Iterable, TypeVar, cast

from . import questions
from ._answers import Map
from ._errors import CallTimeoutError, NoConnectionError, WayfareError
from ._failover import Attempt, Call, Servers, checked_timeout
from ._methods import describe
from ._wire import GREETING, Address, Stream
from .questions import Question

if TYPE_CHECKING:
    from typing_extensions import Concatenate, ParamSpec
    P = ParamSpec("P")
T = TypeVar("T")


class _Connection(asyncio.Protocol):
    """No call reads or writes by itself, so one that is cancelled leaves no half of a message behind."""

    def __init__(self, address: Address, living: set[_Connection]) -> None:
        self.loop = asyncio.get_running_loop()
        self.retired = False  # it takes no more calls, and ends with the last that it has
        self._stream = Stream(address)
        self._transport: asyncio.Transport | None = None
        self._full = False
        self._reads = 0
        self._unsent: dict[asyncio.Future[Map | WayfareError], Attempt] = {}
        self._sent: dict[int, asyncio.Future[Map | WayfareError]] = {}
        self._numbers: dict[asyncio.Future[Map | WayfareError], int] = {}
        self._living = living
        living.add(self)
        self.opening = self.loop.create_task(self._open(address))

    async def exchange(self, attempt: Attempt) -> Map | WayfareError:
        outcome: asyncio.Future[Map | WayfareError] = self.loop.create_future()
        self._unsent[outcome] = attempt
        self._flush()
        reads = self._reads
        try:
            # Sending may put the attempt's end later.
            while not outcome.done() and attempt.seconds_left() > 0:
                await asyncio.wait([outcome], timeout=attempt.seconds_left())
            if outcome.done():
                return outcome.result()
            self.retired |= self._reads == reads  # a silent peer may be gone without a word
            return CallTimeoutError("no reply in time")
        finally:
            self._unsent.pop(outcome, None)
            self._sent.pop(self._numbers.pop(outcome, 0), None)
            if self.retired and not self._unsent and not self._sent:
                self.end(NoConnectionError("the connection was given up"))

    def end(self, error: WayfareError) -> None:
        self.retired = True
        self._living.discard(self)
        if self.loop.is_closed():
            return
        self.opening.cancel()
        if self._transport:
            self._transport.abort()
            self._transport = None
        for outcome in (*self._unsent, *self._sent.values()):
            outcome.set_result(error)
        self._unsent.clear()
        self._sent.clear()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.write(GREETING)

    def connection_lost(self, error: Exception | None) -> None:
        self._transport = None
        self.end(NoConnectionError(str(error or "the server hung up")))

    def eof_received(self) -> None:
        self.end(NoConnectionError("the server hung up"))

    def data_received(self, data: bytes) -> None:
        self._reads += 1
        try:
            replies = self._stream.feed(data)
        except WayfareError as error:
            self.end(error)
            return
        for number, reply in replies:
            if outcome := self._sent.pop(number, None):
                outcome.set_result(reply)
        self._flush()

    def pause_writing(self) -> None:
        self._full = True

    def resume_writing(self) -> None:
        self._full = False
        self._flush()

    async def _open(self, address: Address) -> None:
        try:
            if address.path:
                await self.loop.create_unix_connection(lambda: self, address.path)
            else:
                await self.loop.create_connection(lambda: self, address.host, address.port, ssl=address.tls)
        except OSError as error:
            self.end(NoConnectionError(str(error) or "the server hung up"))

    def _flush(self) -> None:
        while self._unsent and self._stream.greeted and not self._full:
            if not self._transport or self._transport.is_closing():
                return
            outcome = next(iter(self._unsent))
            attempt = self._unsent.pop(outcome)
            number, message = self._stream.frame(attempt.body)
            self._sent[number], self._numbers[outcome] = outcome, number
            attempt.sending()
            self._transport.write(message)


def _method(question: Callable[P, Question[T]]) -> Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]]:
    async def method(self: AsyncClient, /, *arguments: P.args, **keys: P.kwargs) -> T:
        return await self.ask(question(*arguments, **keys))
    describe(method, question)
    return method


class AsyncClient:
    """`Client` for one event loop at a time. Any number of calls may be in flight, and any may be cancelled."""

    def __init__(self, urls: str | Iterable[str], timeout: float = 5.0, *, tls: ssl.SSLContext | None = None,
                 token: str | None = None) -> None:
        self._servers, self._timeout = Servers(urls, tls, token), checked_timeout(timeout)
        self._newest: dict[Address, _Connection] = {}
        self._living: set[_Connection] = set()

    call = _method(questions.call)
    info = _method(questions.info)
    route = _method(questions.route)
    chain = _method(questions.chain)
    nearest = _method(questions.nearest)
    matrix = _method(questions.matrix)
    verify = _method(questions.verify)
    recheck = _method(questions.recheck)
    edit = _method(questions.edit)
    batch = _method(questions.batch)

    async def ask(self, question: Question[T]) -> T:
        """Sends something made by `wayfare.questions`, and waits for its answer."""
        call = Call(self._servers, question.request, self._timeout)
        for attempt in call.attempts():
            if attempt.pause:
                await asyncio.sleep(attempt.pause)
            if self._servers.closed:
                break
            outcome = await self._connection(attempt.address).exchange(attempt)
            if isinstance(outcome, WayfareError):
                call.failed(attempt, outcome)
            elif call.accepts(attempt, outcome):
                return question.answer(outcome)
        raise call.error()

    def with_timeout(self, timeout: float) -> AsyncClient:
        """The same client and connections, with another timeout."""
        view = copy.copy(self)
        view._timeout = checked_timeout(timeout)
        return view

    async def close(self) -> None:
        """Calls that are under way fail, and so do later ones."""
        self._servers.closed = True
        connections = list(self._living)
        for connection in connections:
            connection.end(NoConnectionError("the client is closed"))
        if openings := [each.opening for each in connections if not each.opening.done()]:
            await asyncio.wait(openings)
        await asyncio.sleep(0)  # transports close their sockets on the loop's next turn

    async def __aenter__(self) -> AsyncClient:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _connection(self, address: Address) -> _Connection:
        connection = self._newest.get(address)
        if connection and connection.loop.is_closed():
            connection.end(NoConnectionError("the event loop has ended"))
        if not connection or connection.retired:
            connection = self._newest[address] = _Connection(address, self._living)
        return connection
