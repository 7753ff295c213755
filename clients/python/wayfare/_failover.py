"""Which server a call tries next, for how long, and when it gives up. Nothing here does I/O."""
from __future__ import annotations

import ssl
import time
import uuid
from dataclasses import dataclass
from typing import Any, Iterable, Iterator, Mapping

from ._answers import Map
from ._errors import (BadReplyError, BusyError, CallTimeoutError, DeadlineError, InDoubtError, NoConnectionError,
                      ServerIOError, WayfareError)
from ._wire import Address, pack_request, parse_address

FIRST_PAUSE = 0.02
LONGEST_PAUSE = 0.5
LONGEST_TIMEOUT = 1e6


def checked_timeout(seconds: float) -> float:
    if not 0 < seconds <= LONGEST_TIMEOUT:
        raise ValueError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT:.0f} seconds, not {seconds}")
    return seconds


class Servers:
    """A client's addresses, and the one that calls begin with."""

    def __init__(self, urls: str | Iterable[str], tls: ssl.SSLContext | None, token: str | None) -> None:
        self.addresses = [parse_address(url, tls) for url in dict.fromkeys([urls] if isinstance(urls, str) else urls)]
        if not self.addresses:
            raise ValueError("a client needs at least one URL")
        if tls and not any(address.tls for address in self.addresses):
            raise ValueError("`tls` guards only tls+tcp:// addresses; there is none")
        self.credentials = {"token": token.strip()} if token else {}
        self.current = 0
        self.closed = False

    def in_order(self) -> list[Address]:
        current = self.current
        return self.addresses[current:] + self.addresses[:current]

    def leave(self, address: Address) -> None:
        index = self.addresses.index(address)
        if self.current == index:
            self.current = (index + 1) % len(self.addresses)


def _with_edit_ids(request: Any) -> Any:
    if not isinstance(request, Mapping):
        return request
    if request.get("op") == "edit" and request.get("id") is None:
        return {**request, "id": uuid.uuid4().hex}
    if request.get("op") == "batch" and isinstance(request.get("requests"), Iterable):
        return {**request, "requests": [_with_edit_ids(each) for each in request["requests"]]}
    return request


def _holds(request: Any, *operations: str) -> bool:
    if not isinstance(request, Mapping):
        return False
    if request.get("op") == "batch" and isinstance(request.get("requests"), list):
        return any(_holds(each, *operations) for each in request["requests"])
    return request.get("op") in operations


@dataclass
class Attempt:
    """One try at one server. The transport waits `pause` seconds first, and calls `sending` before it sends."""
    address: Address
    body: bytes
    pause: float
    until: float
    until_once_sent: float
    sent: bool = False

    def sending(self) -> None:
        self.sent, self.until = True, self.until_once_sent

    def seconds_left(self) -> float:
        return self.until - time.monotonic()


class Call:
    """One request, from its first attempt to its reply or its error."""

    def __init__(self, servers: Servers, request: Map, timeout: float) -> None:
        self._servers, self._timeout = servers, timeout
        self._request: Map = _with_edit_ids(request)
        self._repeatable = not _holds(self._request, "reload", "backup")
        self._may_be_made = False  # it has an edit, which was sent and not answered
        self._body = pack_request({**servers.credentials, **self._request})
        self._deadline = time.monotonic() + timeout
        self._failures: dict[Address, WayfareError] = {}

    def attempts(self) -> Iterator[Attempt]:
        """Goes round the servers. Report each attempt to `accepts` or `failed`; after the last, raise `error`."""
        pause = 0.0
        while True:
            order = self._servers.in_order()
            for turn, address in enumerate(order):
                wait = 0.0 if turn else pause
                start = time.monotonic() + wait
                if self._servers.closed or start >= self._deadline:
                    return
                # A frozen server must leave time for those after it.
                until = start + (self._deadline - start) / (len(order) - turn)
                attempt = Attempt(address, self._body, wait, until, until if self._repeatable else self._deadline)
                yield attempt
                if attempt.sent and not self._repeatable:
                    return
            kinds = set(map(type, self._failures.values()))
            if BusyError in kinds or kinds == {BadReplyError}:
                return
            pause = min(max(2 * pause, FIRST_PAUSE), LONGEST_PAUSE)

    def accepts(self, attempt: Attempt, reply: Map) -> bool:
        """Whether this reply ends the call."""
        error = reply.get("error")
        if reply["ok"] or not isinstance(error, dict):
            return True
        code, message = error.get("code"), str(error.get("message"))
        if code == InDoubtError.code:
            raise self._with_id(InDoubtError(message, reply))
        if self._may_be_made and code in (ServerIOError.code, DeadlineError.code):
            raise self._doubt(message)
        if code != BusyError.code:
            return True
        attempt.sent = False  # a busy server has done nothing
        self.failed(attempt, BusyError(message))
        return False

    def failed(self, attempt: Attempt, error: WayfareError) -> None:
        self._servers.leave(attempt.address)
        self._may_be_made |= attempt.sent and _holds(self._request, "edit")
        # The last moments of a call may be too few to be refused in, which says nothing new.
        if attempt.sent or not isinstance(error, CallTimeoutError) or attempt.address not in self._failures:
            self._failures[attempt.address] = error

    def error(self) -> WayfareError:
        """Why the call has failed, server by server."""
        kinds = set(map(type, self._failures.values()))
        ranked = (BusyError, CallTimeoutError, BadReplyError, NoConnectionError)
        kind = next((each for each in ranked if each in kinds), CallTimeoutError)
        causes = "; ".join(f"{address.url}: {error}" for address, error in self._failures.items())
        error = kind(f"{self._request['op']} failed, with a timeout of {self._timeout:g} s: {causes or 'no time'}")
        if self._servers.closed:
            error = NoConnectionError("the client is closed")
        return self._doubt(causes) if kind is BusyError and self._may_be_made else self._with_id(error)

    def _doubt(self, refusal: str) -> WayfareError:
        """A refusal says that its own try changed nothing, but not what became of an earlier one."""
        return self._with_id(InDoubtError(f"the edit may have been made by an earlier try; the last got: {refusal}"))

    def _with_id(self, error: WayfareError) -> WayfareError:
        error.edit_id = self._request.get("id")
        return error
