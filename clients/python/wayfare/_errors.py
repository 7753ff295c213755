"""One exception class for each error code."""
from __future__ import annotations

from typing import Any, Mapping

from ._answers import Map, read_reasons


class WayfareError(Exception):
    """Any failed call. A code that this version does not know is raised as this class itself."""
    code = "internal"

    def __init__(self, message: str, reply: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.reply = reply or {}
        self.code = self.reply.get("error", {}).get("code", self.code)
        self.reasons = read_reasons(self.reply.get("error", {}).get("reasons"))
        self.edit_id: str | None = None  # of an edit that got no answer, so that it can safely be sent again


class BadRequestError(WayfareError):
    """A key or value is wrong."""
    code = "bad_request"


class UnknownNameError(WayfareError):
    """The world has no such zone, place, tag, link, region, terrain or traveller."""
    code = "unknown_name"


class OffMapError(WayfareError):
    """A position has no floor within `snap`."""
    code = "off_map"


class NoRouteError(WayfareError):
    """No way exists for this traveller. With `explain`, `reasons` says why."""
    code = "no_route"


class TooLargeError(WayfareError):
    """One of the protocol's limits was passed."""
    code = "too_large"


class DeadlineError(WayfareError):
    """`deadline_ms` ran out on the server."""
    code = "deadline"


class ConflictError(WayfareError):
    """The world has not reached `min_revision`, or an edit clashes with it."""
    code = "conflict"


class ForbiddenError(WayfareError):
    """The operation is taken only at the admin address, or that address wants another token."""
    code = "forbidden"


class BusyError(WayfareError):
    """Every server that answered is full, and has done nothing."""
    code = "busy"


class ServerIOError(WayfareError):
    """The server cannot read or write a file."""
    code = "io_error"


class InDoubtError(WayfareError):
    """The edit may have been made. Send it again with the same id."""
    code = "in_doubt"


class BadWorldError(WayfareError):
    """A file is not a world."""
    code = "bad_world"


class InternalError(WayfareError):
    """The server ran out of memory, or has a bug."""
    code = "internal"


class CallTimeoutError(WayfareError):
    """No reply came in time. The request may still have been carried out."""
    code = "timeout"


class NoConnectionError(WayfareError):
    """No server could be reached, or the client is closed."""
    code = "no_connection"


class BadReplyError(WayfareError):
    """What came back is not Wayfare's protocol."""
    code = "bad_reply"


_BY_CODE = {kind.code: kind for kind in WayfareError.__subclasses__()}


def read_error(reply: Map) -> WayfareError:
    return _BY_CODE.get(reply["error"]["code"], WayfareError)(reply["error"]["message"], reply)
