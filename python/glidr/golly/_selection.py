"""The selection, and the clipboard."""

import re
from collections.abc import Sequence
from random import Random

from .. import _native
from .._arguments import Rectangle
from ._state import UNMOVED, GollyError, cells_at_origin, rectangle_of, window

_INSIDE = 0
_HEADER = re.compile(r"^\s*x\s*=\s*(\d+)\s*,\s*y\s*=\s*(\d+)", re.MULTILINE)

# A script's own use of `random` neither changes it nor is changed by it.
dice = Random()


def select(rect_list: Sequence[int]) -> None:
    """Selects a rectangle, or with [] nothing."""
    window.world.selection = rectangle_of(rect_list) if len(rect_list) else None


def getselrect() -> list[int]:
    """The selection, or [] if there is none."""
    return list(window.world.selection or ())


def _clear(rectangle: Rectangle) -> None:
    whole = window.world.universe.pattern()
    window.world.replace(whole.difference(whole.crop(rectangle)))


def clear(where: int) -> None:
    """Clears the cells inside the selection (0), or outside it (1)."""
    world = window.world
    if where == _INSIDE:
        _clear(world.selected())
    else:
        world.replace(world.universe.pattern().crop(world.selected()))


def shrink(remove_if_empty: bool = False) -> None:
    """Shrinks the selection to the bounds of its live cells."""
    world = window.world
    bounds = world.universe.pattern().crop(world.selected()).bounds()
    if bounds or remove_if_empty:
        world.selection = bounds


def randfill(percentage: int) -> None:
    """Fills the selection at random, so that about that share of it is alive."""
    if not 1 <= percentage <= 100:
        raise GollyError("the percentage must be from 1 to 100")
    world = window.world
    left, top, width, height = world.selected()
    _clear(world.selected())
    states = world.states
    for y in range(top, top + height):
        columns = [x for x in range(left, left + width) if dice.random() * 100 < percentage]
        row = [number for x in columns for number in (x, y, dice.randrange(1, states) if states > 2 else 1)]
        world.universe.put(row if len(row) % 2 else [*row, 0], UNMOVED, "or")


def _move_selection(goal: Rectangle, affine: tuple[int, int, int, int, int, int]) -> None:
    world = window.world
    cells = world.universe.cells(world.selected())
    _clear(world.selected())
    _clear(goal)
    world.universe.put(cells, affine, "or")
    world.selection = goal


def flip(direction: int) -> None:
    """Exchanges left and right (0) or top and bottom (1) in the selection."""
    x, y, width, height = selection = window.world.selected()
    left_right = (2 * x + width - 1, 0, -1, 0, 0, 1)
    top_bottom = (0, 2 * y + height - 1, 1, 0, 0, -1)
    _move_selection(selection, left_right if direction == 0 else top_bottom)


def rotate(direction: int) -> None:
    """Turns the selection about its middle, clockwise (0) or against the clock (1). What it then covers is lost."""
    x, y, width, height = window.world.selected()
    overhang = (width - 1) // 2 - (height - 1) // 2
    left = x + overhang
    top = y - overhang
    grid = window.world.blank.grid()
    if grid and not (grid[0] <= left <= grid[0] + grid[2] - height and grid[1] <= top <= grid[1] + grid[3] - width):
        raise GollyError("the turned selection would be outside the grid")
    clockwise = (left + y + height - 1, top - x, 0, -1, 1, 0)
    anticlockwise = (left - y, top + x + width - 1, 0, 1, -1, 0)
    _move_selection((left, top, height, width), clockwise if direction == 0 else anticlockwise)


def advance(where: int, numgens: int) -> None:
    """Runs only the cells inside the selection (0), or outside it (1). The generation stays."""
    world = window.world
    selection = world.selected()
    whole = world.universe.pattern()
    inside = whole.crop(selection)
    moving, still = (inside, whole.difference(inside)) if where == _INSIDE else (whole.difference(inside), inside)
    for _ in range(numgens):
        alone = _native.Universe(moving)
        alone.run(1)
        later = alone.pattern()
        moving = later.crop(selection) if where == _INSIDE else later.difference(later.crop(selection))
    world.replace(still.union(moving))


def _run_of(count: int, symbol: str) -> str:
    return f"{count}{symbol}" if count > 1 else symbol * count


def _indented(row: str, margin: int, dead: str) -> str:
    """A row of RLE with so many more dead cells before it."""
    own = re.match(rf"(\d*){re.escape(dead)}", row)
    return _run_of(margin + int(own[1] or 1), dead) + row[own.end() :] if own else _run_of(margin, dead) + row


def copy() -> None:
    """Puts the selection on the clipboard as RLE, with its dead margins."""
    world = window.world
    x, y, width, height = world.selected()
    cells = world.universe.pattern().crop(world.selected())
    left, top, *_ = cells.bounds() or (x, y)
    lines = cells.written("rle").decode().splitlines()
    rows = "".join(line for line in lines if not line.startswith(("#", "x ="))).partition("!")[0].split("$")
    dead = "b" if world.states == 2 else "."
    body = _run_of(top - y, "$") + "$".join(_indented(row, left - x, dead) for row in rows)
    window.clipboard = f"x = {width}, y = {height}, rule = {cells.rule()}\n{body}!\n"


def cut() -> None:
    """Copies the selection, and clears it."""
    copy()
    clear(_INSIDE)


def getclip() -> list[int]:
    """The width and the height of the pattern on the clipboard, and then its cells."""
    text = window.clipboard
    header = _HEADER.search(text)
    if header:
        cells = _native.parse_cells(text, UNMOVED)
        length = 2 + len(cells) % 2
        sides = [
            max(int(header[1 + axis]), max(cells[axis : len(cells) - length + 2 : length], default=0) + 1)
            for axis in (0, 1)
        ]
        return sides + cells
    try:
        pattern = _native.Pattern.read(text.encode())
    except ValueError as error:
        raise GollyError(f"the clipboard holds no pattern: {error}") from None
    _, _, width, height = pattern.bounds() or (0, 0, 1, 1)
    return [width, height, *cells_at_origin(pattern)]


def paste(x: int, y: int, mode: str) -> None:
    """Pastes the clipboard with its top-left corner at (x, y), in the mode "and", "copy", "or" or "xor"."""
    if mode.lower() not in ("and", "copy", "or", "xor"):
        raise GollyError(f'the mode is "and", "copy", "or" or "xor", and not {mode!r}')
    world = window.world
    width, height, *cells = getclip()
    if len(cells) % 2:
        cells[2::3] = [min(state, world.states - 1) for state in cells[2::3]]
    target = (x, y, width, height)
    if mode.lower() == "and":
        pasted = _native.Universe(world.blank)
        pasted.put(cells, (x, y, 1, 0, 0, 1), "or", clips=True)
        whole = world.universe.pattern()
        world.replace(whole.difference(whole.crop(target).difference(pasted.pattern())))
    elif mode.lower() == "copy":
        _clear(target)
    world.universe.put(cells, (x, y, 1, 0, 0, 1), mode, clips=True)


def getclipstr() -> str:
    """The text on the clipboard, which is the script's own and not the system's."""
    return window.clipboard


def setclipstr(string: str) -> None:
    """Puts any text on the clipboard."""
    window.clipboard = string
    window.has_offered_text = True
