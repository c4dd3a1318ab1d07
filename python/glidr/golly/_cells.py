"""Single cells, and lists of them."""

from collections.abc import Iterable, Sequence

from .. import _native
from ._state import GollyError, rectangle_of, spelt, window


def setcell(x: int, y: int, state: int) -> None:
    """Gives one cell a state."""
    window.world.universe.set(x, y, state)


def getcell(x: int, y: int) -> int:
    """The state of one cell."""
    return window.world.universe.get(x, y)


def getpop(sepchar: str = "") -> str:
    """The population, as text."""
    population = window.world.universe.population()
    return spelt(population, sepchar) if sepchar else str(population)


def empty() -> bool:
    """Whether every cell is dead."""
    return not window.world.universe.population()


def getrect() -> list[int]:
    """The bounds of the pattern, or [] if it is empty."""
    return list(window.world.universe.bounds() or ())


def getcells(rect_list: Sequence[int]) -> list[int]:
    """The live cells in a rectangle, row by row."""
    return window.world.universe.cells(rectangle_of(rect_list)) if len(rect_list) else []


def hash(rect_list: Sequence[int]) -> int:
    """A number that is the same for the same cells in a rectangle anywhere."""
    return window.world.universe.hash(rectangle_of(rect_list))


def putcells(
    cell_list: Iterable[int],
    x0: int = 0,
    y0: int = 0,
    axx: int = 1,
    axy: int = 0,
    ayx: int = 0,
    ayy: int = 1,
    mode: str = "or",
) -> None:
    """Puts the transformed cells into the universe. Whatever the mode, no other cell changes."""
    window.has_worked = True
    window.world.universe.put(cell_list, (x0, y0, axx, axy, ayx, ayy), mode)


def parse(string: str, x0: int = 0, y0: int = 0, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1) -> list[int]:
    """The transformed cells of some RLE, or of rows of * and dots."""
    return _native.parse_cells(string, (x0, y0, axx, axy, ayx, ayy))


def transform(
    cell_list: Iterable[int], x0: int, y0: int, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1
) -> list[int]:
    """Takes each (x, y) to (x0 + x * axx + y * axy, y0 + x * ayx + y * ayy)."""
    return _native.transform_cells(cell_list, (x0, y0, axx, axy, ayx, ayy))


def join(cell_list1: Iterable[int], cell_list2: Iterable[int]) -> list[int]:
    """The cells of both. The list has states if either has."""
    return _native.join_cells(cell_list1, cell_list2)


def evolve(cell_list: Iterable[int], numgens: int) -> list[int]:
    """Those cells after so many generations of the current rule."""
    if numgens < 0:
        raise GollyError("a pattern cannot evolve backwards")
    window.has_worked = True
    return window.world.universe.evolve(cell_list, numgens)
