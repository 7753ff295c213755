"""Makes the changes that `edit` takes. A `lifetime` takes the change back after that many seconds."""
from __future__ import annotations

from typing import Sequence

from ._answers import Map, Where
from ._inputs import Shape, present


def _change(do: str, name: str, lifetime: float | None, **keys: object) -> Map:
    return present({"do": do, "name": name, "lifetime": lifetime, **keys})


def block(name: str, shape: Shape, *, lifetime: float | None = None) -> Map:
    """Nobody walks in the shape, which must name its zone."""
    return _change("block", name, lifetime, **vars(shape))


def unblock(name: str, *, lifetime: float | None = None) -> Map:
    """Takes back a `block`."""
    return _change("unblock", name, lifetime)


def clear(name: str, shape: Shape, *, lifetime: float | None = None) -> Map:
    """A grid's blocked cells in the shape become floor."""
    return _change("clear", name, lifetime, **vars(shape))


def set_terrain(name: str, shape: Shape, terrain: str, *, lifetime: float | None = None) -> Map:
    """The floor in the shape gets this terrain."""
    return _change("set_terrain", name, lifetime, terrain=terrain, **vars(shape))


def restore(name: str, *, lifetime: float | None = None) -> Map:
    """Takes back a `clear` or a `set_terrain`."""
    return _change("restore", name, lifetime)


def close_link(name: str, *, lifetime: float | None = None) -> Map:
    """Nobody takes the link."""
    return _change("close_link", name, lifetime)


def open_link(name: str, *, lifetime: float | None = None) -> Map:
    """Takes back a `close_link`."""
    return _change("open_link", name, lifetime)


def add_link(name: str, start: Where | None = None, end: Where | None = None, *, lifetime: float | None = None,
             **columns: object) -> Map:
    """A new link, with `kind`, `cost`, `both_ways` and so on as in links.csv. A name alone brings a built one back."""
    return _change("add_link", name, lifetime, start=start, end=end, **columns)


def remove_link(name: str, *, lifetime: float | None = None) -> Map:
    """The link is gone, even one that the world was built with."""
    return _change("remove_link", name, lifetime)


def add_instance(name: str, of: Sequence[str], *, lifetime: float | None = None) -> Map:
    """A copy of these zones, each called `name/zone`."""
    return _change("add_instance", name, lifetime, of=of)


def remove_instance(name: str, *, lifetime: float | None = None) -> Map:
    """Takes back an `add_instance`."""
    return _change("remove_instance", name, lifetime)
