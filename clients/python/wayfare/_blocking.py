"""The blocking client. A call has a connection to itself, so threads need no lock and a fork inherits none."""
from __future__ import annotations

import copy
import os
import socket
import ssl
import time
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Callable, Iterable, TypeVar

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

READ_SIZE = 1 << 16


def _time_left(attempt: Attempt) -> float:
    seconds = attempt.seconds_left()
    if seconds <= 0:
        raise socket.timeout()
    return seconds


def _open_socket(address: Address, seconds: float) -> socket.socket:
    if not address.path:
        link = socket.create_connection((address.host, address.port), seconds)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return address.tls.wrap_socket(link, server_hostname=address.host) if address.tls else link
    link = socket.socket(socket.AF_UNIX)
    try:
        link.settimeout(seconds)
        link.connect(address.path)
    except BaseException:
        link.close()
        raise
    return link


class _Connection:
    def __init__(self, attempt: Attempt) -> None:
        self._socket = _open_socket(attempt.address, _time_left(attempt))
        self._stream = Stream(attempt.address)
        self._process = os.getpid()

    def usable(self) -> bool:
        """Not once the server has hung up, nor in a child, which would take its parent's replies."""
        if self._process != os.getpid():
            return False
        self._socket.settimeout(0)
        try:
            self._socket.recv(1)
        except OSError as error:
            return isinstance(error, (BlockingIOError, ssl.SSLWantReadError))
        return False

    def exchange(self, attempt: Attempt) -> Map:
        if not self._stream.greeted:
            self._send(GREETING, attempt)
        while not self._stream.greeted:
            self._receive(attempt)
        number, message = self._stream.frame(attempt.body)
        attempt.sending()
        self._send(message, attempt)
        while True:
            if reply := self._receive(attempt).get(number):
                return reply

    def close(self) -> None:
        self._socket.close()

    def _send(self, data: bytes, attempt: Attempt) -> None:
        self._socket.settimeout(_time_left(attempt))
        self._socket.sendall(data)

    def _receive(self, attempt: Attempt) -> dict[int, Map]:
        self._socket.settimeout(_time_left(attempt))
        data = self._socket.recv(READ_SIZE)
        if not data:
            raise ConnectionError("the server hung up")
        return dict(self._stream.feed(data))


def _method(question: Callable[P, Question[T]]) -> Callable[Concatenate[Client, P], T]:
    def method(self: Client, /, *arguments: P.args, **keys: P.kwargs) -> T:
        return self.ask(question(*arguments, **keys))
    describe(method, question)
    return method


class Client:
    """Asks the first of `urls` that answers, and gives each call `timeout` seconds. Threads may share it."""

    def __init__(self, urls: str | Iterable[str], timeout: float = 5.0, *, tls: ssl.SSLContext | None = None,
                 token: str | None = None) -> None:
        self._servers, self._timeout = Servers(urls, tls, token), checked_timeout(timeout)
        self._idle: dict[Address, deque[_Connection]] = {address: deque() for address in self._servers.addresses}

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

    def ask(self, question: Question[T]) -> T:
        """Sends something made by `wayfare.questions`, and waits for its answer."""
        call = Call(self._servers, question.request, self._timeout)
        for attempt in call.attempts():
            if attempt.pause:
                time.sleep(attempt.pause)
            try:
                reply = self._exchange(attempt)
            except socket.timeout:
                call.failed(attempt, CallTimeoutError("no reply in time"))
            except OSError as error:
                call.failed(attempt, NoConnectionError(str(error)))
            except WayfareError as error:
                call.failed(attempt, error)
            else:
                if call.accepts(attempt, reply):
                    return question.answer(reply)
        raise call.error()

    def with_timeout(self, timeout: float) -> Client:
        """The same client and connections, with another timeout."""
        view = copy.copy(self)
        view._timeout = checked_timeout(timeout)
        return view

    def close(self) -> None:
        """Calls that are under way may finish, and later ones fail."""
        self._servers.closed = True
        for idle in self._idle.values():
            with suppress(IndexError):
                while True:
                    idle.pop().close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _connection(self, attempt: Attempt) -> _Connection:
        with suppress(IndexError):
            while not (connection := self._idle[attempt.address].pop()).usable():
                connection.close()
            return connection
        return _Connection(attempt)

    def _exchange(self, attempt: Attempt) -> Map:
        connection = self._connection(attempt)
        try:
            reply = connection.exchange(attempt)
        except BaseException:
            connection.close()
            raise
        self._idle[attempt.address].append(connection)
        if self._servers.closed:
            self.close()
        return reply
