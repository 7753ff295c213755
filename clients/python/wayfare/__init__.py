"""Clients for the Wayfare pathfinding service: `Client` blocks, and `AsyncClient` is for asyncio."""
from . import changes, questions
from ._answers import Info, Leg, Link, Point, Position, Reason, Recheck, Route, Verdict, Walk, Where
from ._asyncio import AsyncClient
from ._blocking import Client
from ._errors import (BadReplyError, BadRequestError, BadWorldError, BusyError, CallTimeoutError, ConflictError,
                      DeadlineError, ForbiddenError, InDoubtError, InternalError, NoConnectionError, NoRouteError,
                      OffMapError, ServerIOError, TooLargeError, UnknownNameError, WayfareError)
from ._inputs import Cast, Sample, Shape, Traveller

__version__ = "0.1.0"
__all__ = [
    "AsyncClient", "Client", "changes", "questions",
    "Cast", "Point", "Position", "Sample", "Shape", "Traveller", "Where",
    "Info", "Leg", "Link", "Reason", "Recheck", "Route", "Verdict", "Walk",
    "WayfareError", "BadReplyError", "BadRequestError", "BadWorldError", "BusyError", "CallTimeoutError",
    "ConflictError", "DeadlineError", "ForbiddenError", "InDoubtError", "InternalError", "NoConnectionError",
    "NoRouteError", "OffMapError", "ServerIOError", "TooLargeError", "UnknownNameError",
]
