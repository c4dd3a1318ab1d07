"""What Golly's window would hold: the layers, each with a world and a view."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .. import _native
from .._arguments import Rectangle, rule_bearer

UNMOVED = (0, 0, 1, 0, 0, 1)
NEAREST_MAGNIFICATION = 5
Colour = tuple[int, int, int]


class GollyError(RuntimeError):
    """A call that Golly would refuse, or that needs its window."""


@dataclass
class View:
    """The cell in the middle, and the zoom."""

    x: int = 0
    y: int = 0
    magnification: int = NEAREST_MAGNIFICATION


class Start(NamedTuple):
    """What `reset` goes back to."""

    pattern: _native.Pattern
    algorithm: str
    base: int | None
    exponent: int
    view: View


@dataclass
class World:
    """All that a layer shares with its clones."""

    blank: _native.Pattern
    """An empty pattern in its rule."""
    universe: _native.Universe
    algorithm: str = "QuickLife"
    base: int | None = None
    """Of the step. By default it is the algorithm's."""
    exponent: int = 0
    selection: Rectangle | None = None
    start: Start | None = None
    """There is none until the pattern has run."""
    colours: dict[int, Colour] = field(default_factory=dict)
    path: str = ""
    comments: str = ""

    @property
    def states(self) -> int:
        return _native.states_of_rule(self.blank)

    def replace(self, pattern: _native.Pattern) -> None:
        self.universe = _native.Universe(pattern)

    def selected(self) -> Rectangle:
        if self.selection is None:
            raise GollyError("there is no selection")
        return self.selection


@dataclass
class Layer:
    world: World
    name: str = "untitled"
    view: View = field(default_factory=View)
    cursor: str = "Draw"


class Window:
    def __init__(self) -> None:
        life = rule_bearer("B3/S23")
        self.layers = [Layer(World(life, _native.Universe(life)))]
        self.layer = self.layers[0]
        self.world = self.layer.world
        self.size = (800, 600)
        self.clipboard = ""
        self.has_offered_text = False
        """Whether the script has put text on the clipboard for its user."""
        self.has_worked = False
        """Whether any pattern has been run or made since the script last asked for an event."""

    def choose(self, index: int) -> None:
        self.layer = self.layer_at(index)
        self.world = self.layer.world

    def layer_at(self, index: int | None) -> Layer:
        """By default the current one."""
        if index is None:
            return self.layer
        if not 0 <= index < len(self.layers):
            raise GollyError(f"there is no layer {index}")
        return self.layers[index]

    @property
    def index(self) -> int:
        return next(index for index, layer in enumerate(self.layers) if layer is self.layer)


window = Window()


def rectangle_of(numbers: Sequence[int]) -> Rectangle:
    if len(numbers) != 4:
        raise GollyError("a rectangle is a list of x, y, width and height")
    x, y, width, height = map(operator.index, numbers)
    if min(width, height) <= 0:
        raise GollyError("the width and the height of a rectangle must be at least 1")
    return x, y, width, height


def cells_at_origin(pattern: _native.Pattern) -> list[int]:
    bounds = pattern.bounds() or (0, 0, 1, 1)
    return _native.transform_cells(_native.Universe(pattern).cells(bounds), (-bounds[0], -bounds[1], 1, 0, 0, 1))


def number_of(text: str) -> int:
    """Golly's counts may have any punctuation between their digits."""
    digits = "".join(filter(str.isdigit, text))
    if not digits or any(map(str.isalpha, text)):
        raise GollyError(f"{text!r} is not a whole number")
    return -int(digits) if text.lstrip().startswith("-") else int(digits)


def spelt(number: int, separator: str) -> str:
    return f"{number:,}".replace(",", separator) if separator and separator != "\0" else str(number)
