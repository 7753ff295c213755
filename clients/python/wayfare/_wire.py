"""Addresses, and the bytes of nng's request protocol. Nothing here does I/O."""
from __future__ import annotations

import re
import ssl
import struct
from dataclasses import dataclass

import msgpack

from ._answers import Map
from ._errors import BadReplyError, BadRequestError, TooLargeError
from ._inputs import plain

GREETING = b"\0SP\0\0\x30\0\0"
SERVER_GREETING = b"\0SP\0\0\x31\0\0"
MAX_REQUEST = 16 << 20
MAX_REPLY = 128 << 20
HEAD = struct.Struct(">QI")
ID_SIZE = 4
ID_BIT = 1 << 31


@dataclass(frozen=True)
class Address:
    """A host and port, or else the path of a socket."""
    url: str
    host: str = ""
    port: int = 0
    path: str = ""
    tls: ssl.SSLContext | None = None


def parse_address(url: str, tls: ssl.SSLContext | None = None) -> Address:
    if match := re.fullmatch(r"ipc://([^\0]+)", url):
        return Address(url, path=match[1])
    match = re.fullmatch(r"(tls\+)?tcp://(?:\[([\w:.%]+)\]|((?:[\w-]{1,63}\.)*[\w-]{1,63}\.?)):([0-9]{1,5})", url,
                         re.ASCII)
    if not match or not 0 < int(match[4]) < 65536:
        raise ValueError(f"{url!r} is neither tcp://HOST:PORT nor ipc://PATH nor tls+tcp://HOST:PORT")
    context = (tls or ssl.create_default_context()) if match[1] else None
    return Address(url, match[2] or match[3], int(match[4]), tls=context)


def pack_request(request: Map) -> bytes:
    try:
        body: bytes = msgpack.packb(request, default=plain)
    except (OverflowError, TypeError, ValueError) as error:
        raise BadRequestError(f"the {request['op']} request cannot be packed: {error}") from error
    if len(body) > MAX_REQUEST:
        raise TooLargeError(f"the request has {len(body)} bytes, and the limit is {MAX_REQUEST}")
    return body


def unpack_reply(body: bytearray) -> Map:
    try:
        reply = msgpack.unpackb(body)
    except (TypeError, ValueError, msgpack.UnpackException) as error:
        raise BadReplyError(f"the reply is not msgpack: {error!r}") from error
    if not isinstance(reply, dict) or not isinstance(reply.get("ok"), bool):
        raise BadReplyError("the reply is not a map with `ok`")
    return reply


class Stream:
    """One connection's bytes: it numbers the requests, and cuts what arrives into replies."""

    def __init__(self, address: Address) -> None:
        self.greeted = False
        self._prefix = b"\1" if address.path else b""
        self._count = 0
        self._buffer = bytearray()

    def frame(self, body: bytes) -> tuple[int, bytes]:
        """The id that the reply will have, and the bytes to send."""
        self._count = (self._count + 1) % ID_BIT
        number = ID_BIT | self._count
        return number, self._prefix + HEAD.pack(ID_SIZE + len(body), number) + body

    def feed(self, data: bytes) -> list[tuple[int, Map]]:
        """The replies that these bytes complete, with their ids."""
        self._buffer += data
        if not self.greeted:
            if not SERVER_GREETING.startswith(self._buffer[:len(SERVER_GREETING)]):
                raise BadReplyError("the greeting is not that of a Wayfare server")
            if len(self._buffer) < len(SERVER_GREETING):
                return []
            del self._buffer[:len(SERVER_GREETING)]
            self.greeted = True
        return list(iter(self._take_reply, None))

    def _take_reply(self) -> tuple[int, Map] | None:
        start = len(self._prefix) + HEAD.size
        if len(self._buffer) < start:
            return None
        size, number = HEAD.unpack_from(self._buffer, len(self._prefix))
        if not self._buffer.startswith(self._prefix) or not ID_SIZE < size <= ID_SIZE + MAX_REPLY:
            raise BadReplyError(f"a reply has a bad head, which claims {size} bytes")
        end = start + size - ID_SIZE
        if len(self._buffer) < end:
            return None
        body = self._buffer[start:end]
        del self._buffer[:end]
        return number, unpack_reply(body)
