"""Layers."""

from copy import copy
from dataclasses import replace

from .. import _native
from ._state import GollyError, Layer, World, window

_MOST_LAYERS = 10


def _add(world: World, name: str) -> int:
    if len(window.layers) == _MOST_LAYERS:
        raise GollyError(f"there can be only {_MOST_LAYERS} layers")
    index = window.index + 1
    window.layers.insert(index, Layer(world, name, copy(window.layer.view), window.layer.cursor))
    window.choose(index)
    return index


def addlayer() -> int:
    """Adds an empty layer with the same rule after the current one, and goes there. Returns its number."""
    blank = window.world.blank
    return _add(World(blank, _native.Universe(blank), window.world.algorithm), "untitled")


def clone() -> int:
    """The same, but the new layer shares the current one's universe."""
    return _add(window.world, window.layer.name)


def duplicate() -> int:
    """The same, but the new layer has a copy of the current one's universe."""
    world = window.world
    return _add(
        replace(world, universe=_native.Universe(world.universe.pattern()), colours=dict(world.colours)),
        window.layer.name,
    )


def dellayer() -> None:
    """Deletes the current layer, and goes to the one before it."""
    if len(window.layers) == 1:
        raise GollyError("the only layer cannot be deleted")
    index = window.index
    del window.layers[index]
    window.choose(max(0, index - 1))


def movelayer(fromindex: int, toindex: int) -> None:
    """Moves a layer to another place in the order, and goes there."""
    layer = window.layer_at(fromindex)
    window.layer_at(toindex)
    del window.layers[fromindex]
    window.layers.insert(toindex, layer)
    window.choose(toindex)


def setlayer(index: int) -> None:
    """Goes to a layer."""
    window.choose(index)


def getlayer() -> int:
    """The number of the current layer."""
    return window.index


def numlayers() -> int:
    """How many layers there are."""
    return len(window.layers)


def maxlayers() -> int:
    """How many layers there can be."""
    return _MOST_LAYERS


def setname(string: str, index: int | None = None) -> None:
    """Names the current layer, or another."""
    window.layer_at(index).name = string


def getname(index: int | None = None) -> str:
    """The name of the current layer, or of another."""
    return window.layer_at(index).name
