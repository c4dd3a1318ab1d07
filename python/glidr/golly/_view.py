"""The calls of the window. They keep their state, and draw nothing."""

import sys
from collections.abc import Sequence

from .. import _native
from .._arguments import Rectangle
from ._rules import getalgo, numalgos
from ._state import NEAREST_MAGNIFICATION, Colour, GollyError, View, number_of, rectangle_of, spelt, window

_CURSORS = ("Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out")
_OFF = "autofit fullscreen hashing hyperspeed showallstates showcellborders showexact showhashinfo showicons showlayerbar showoverlay showpatterns showscripts showtimeline smartscale stacklayers swapcolors syncviews tilelayers"
_ON = "restoreview savexrle showboldlines showeditbar showfiles showgrid showpopulation showprogress showscrollbars showstatusbar showtoolbar switchlayers synccursors"
_options = {
    **dict.fromkeys(_OFF.split(), 0),
    **dict.fromkeys(_ON.split(), 1),
    "boldspacing": 10,
    "drawingstate": 1,
    "maxdelay": 2000,
    "mindelay": 250,
    "opacity": 80,
    "showbuttons": 0,
}
# The least and the greatest value of each option that has a fixed range.
_RANGES = {
    "boldspacing": (2, 1000),
    "maxdelay": (0, 5000),
    "mindelay": (0, 5000),
    "opacity": (1, 100),
    "showbuttons": (0, 4),
}

_WHITE = (255, 255, 255)
_BACKGROUND = (48, 48, 48)
_RED = (255, 0, 0)
_YELLOW = (255, 255, 0)
_colours: dict[str, Colour] = {
    "border": (128, 128, 128),
    "paste": _RED,
    "select": (75, 175, 0),
    **dict.fromkeys(map(getalgo, range(numalgos())), _WHITE),
}


def setpos(x: str, y: str) -> None:
    """Puts that cell in the middle of the view."""
    view = window.layer.view
    view.x = number_of(x)
    view.y = number_of(y)


def getpos(sepchar: str = "") -> tuple[str, str]:
    """The cell in the middle of the view, as text."""
    view = window.layer.view
    return spelt(view.x, sepchar), spelt(view.y, sepchar)


def setmag(mag: int) -> None:
    """Makes a cell 2^mag pixels wide."""
    window.layer.view.magnification = min(mag, NEAREST_MAGNIFICATION)


def getmag() -> int:
    """A cell is two to this power pixels wide."""
    return window.layer.view.magnification


def _fit(rectangle: Rectangle) -> None:
    x, y, width, height = rectangle
    window.layer.view = View(x + width // 2, y + height // 2)
    while not visrect(rectangle):
        window.layer.view.magnification -= 1


def fit() -> None:
    """Brings all of the pattern into view."""
    _fit(window.world.universe.bounds() or (0, 0, 1, 1))


def fitsel() -> None:
    """Brings all of the selection into view."""
    _fit(window.world.selected())


def visrect(rect_list: Sequence[int]) -> bool:
    """Whether all of the rectangle is in view."""
    x, y, width, height = rectangle_of(rect_list)
    view = window.layer.view

    def fits(first: int, cells: int, middle: int, pixels: int) -> bool:
        reach = (pixels << max(0, -view.magnification) >> max(0, view.magnification)) // 2
        return middle - reach <= first and first + cells <= middle + reach

    return fits(x, width, view.x, window.size[0]) and fits(y, height, view.y, window.size[1])


def setview(wd: int, ht: int) -> None:
    """Sets the size of the view, in pixels."""
    window.size = (max(wd, 1), max(ht, 1))


def getview(index: int = -1) -> tuple[int, int]:
    """The size of the view, in pixels. It is the same for every layer."""
    window.layer_at(None if index < 0 else index)
    return window.size


def update() -> None:
    """There is nothing to draw."""


def autoupdate(_is_on: bool) -> None:
    """There is nothing to draw."""


def check(_is_on: bool) -> None:
    """There are no events to check for."""


def setcursor(cursor: str | int) -> str:
    """Returns the one before."""
    name = _CURSORS[cursor] if isinstance(cursor, int) else cursor
    if name not in _CURSORS:
        raise GollyError(f"there is no cursor {cursor!r}; choose from {', '.join(_CURSORS)}")
    before = window.layer.cursor
    window.layer.cursor = name
    return before


def getcursor() -> str:
    """The name of the cursor."""
    return window.layer.cursor


def getoption(name: str) -> int:
    """The value of one of Golly's options."""
    if name not in _options:
        raise GollyError(f"there is no option {name!r}")
    return _options[name]


def setoption(name: str, value: int) -> int:
    """Returns the value before. One outside the option's range becomes the nearest inside."""
    before = getoption(name)
    if name == "drawingstate":
        if not 0 <= value < window.world.states:
            raise GollyError(f"the rule has no state {value}")
        _options[name] = int(value)
    elif name in _RANGES:
        least, greatest = _RANGES[name]
        _options[name] = min(max(int(value), least), greatest)
    else:
        _options[name] = int(bool(value))
    return before


def getcolor(name: str) -> Colour:
    """The colour of a part of the window."""
    if name not in _colours:
        raise GollyError(f"there is no colour {name!r}")
    return _colours[name]


def setcolor(name: str, r: int, g: int, b: int) -> Colour:
    """Returns the colour before."""
    before = getcolor(name)
    _colours[name] = (r, g, b)
    return before


def _gradient(first: Sequence[int], last: Sequence[int]) -> dict[int, Colour]:
    steps = max(1, window.world.states - 2)

    def colour_of(state: int) -> Colour:
        red, green, blue = (
            start + (end - start) * (state - 1) // steps for start, end in zip(first, last, strict=True)
        )
        return red, green, blue

    return {state: colour_of(state) for state in range(1, window.world.states)}


def setcolors(color_list: Sequence[int]) -> None:
    """Takes a state and its colour, any number of times; or two colours for a gradient; or [] for the usual ones."""
    world = window.world
    if not color_list:
        world.colours = {}
    elif len(color_list) == 6:
        world.colours |= _gradient(color_list[:3], color_list[3:])
    elif len(color_list) % 4:
        raise GollyError("a list of colours has 6 numbers, or 4 for each state")
    else:
        for start in range(0, len(color_list), 4):
            state, red, green, blue = color_list[start : start + 4]
            world.colours |= dict.fromkeys(range(1, world.states) if state == -1 else [state], (red, green, blue))


def getcolors(state: int = -1) -> list[int]:
    """A state and its colour, or all of them."""
    world = window.world
    if not -1 <= state < world.states:
        raise GollyError(f"the rule has no state {state}")
    usual = _gradient(_RED, _YELLOW) if world.states > 2 else {1: _WHITE}
    usual[0] = _BACKGROUND
    numbers: list[int] = []
    for each in range(world.states) if state == -1 else [state]:
        colour = world.colours.get(each) or _native.colour_in_rule(world.blank, each) or usual[each]
        numbers += (each, *colour)
    return numbers


def os() -> str:
    """The kind of system: Windows, Mac or Linux."""
    return {"win32": "Windows", "darwin": "Mac"}.get(sys.platform, "Linux")
