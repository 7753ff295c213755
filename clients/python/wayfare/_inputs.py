"""The parts of requests. A field that is None is left to the server's default."""
from __future__ import annotations

from dataclasses import dataclass, is_dataclass
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any, Collection, Iterable, Mapping, Sequence

from ._answers import Link, Map, Walk, Where


@dataclass(frozen=True)
class Cast:
    """A teleport of the traveller's own."""
    name: str
    to: Where
    cost: float | None = None
    price: int | None = None
    kind: str | None = None


@dataclass(frozen=True)
class Traveller:
    """Who is asking. `avoid` has the keys kinds, links, zones and regions; a terrain of weight None is impassable."""
    base: str | None = None
    attrs: Mapping[str, float] | None = None
    budget: float | None = None
    speed: float | None = None
    speeds: Mapping[str, float] | None = None
    radius: float | None = None
    avoid: Mapping[str, Collection[str]] | None = None
    only_kinds: Collection[str] | None = None
    penalties: Mapping[str, float] | None = None
    casts: Sequence[Cast] | None = None
    terrains: Mapping[str, float | None] | None = None


@dataclass(frozen=True)
class Shape:
    """A circle (`at` and `radius`), a `rect` or a convex `polygon`."""
    zone: str | None = None
    at: Sequence[float] | None = None
    radius: float | None = None
    rect: Sequence[float] | None = None
    polygon: Sequence[Sequence[float]] | None = None
    heights: Sequence[float] | None = None


@dataclass(frozen=True)
class Sample:
    """Where a player was at the time `t`."""
    zone: str
    at: Sequence[float]
    t: float | None = None
    speed: float | None = None
    via: str | None = None
    forced: bool | None = None
    revision: int | None = None


def present(keys: Mapping[str, Any]) -> Map:
    """The keys that have a value, under the protocol's names."""
    renamed = {"start": "from", "end": "to"}
    return {renamed.get(key, key): value for key, value in keys.items() if value is not None}


def plain(value: object) -> object:
    """What to send for a value that msgpack does not know."""
    if isinstance(value, (Walk, Link)):
        return {"type": "walk" if isinstance(value, Walk) else "link", **present(vars(value))}
    if is_dataclass(value):
        return present(vars(value))
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, Iterable):
        return list(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent")
