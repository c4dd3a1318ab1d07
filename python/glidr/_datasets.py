"""Tables that have a whole board on each row, as the Kaggle contests on reversing Life had."""

from __future__ import annotations

import csv
import math
import re
from typing import TYPE_CHECKING

from ._arguments import StrPath

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Such as `stop_17` or `start.1`.
_CELL_COLUMN = re.compile(r"(.*?)[._ ]?\d+")


def load_boards(path: StrPath, columns: str | None = None, *, width: int | None = None) -> NDArray[np.uint8]:
    """The boards of a CSV file with a heading and a board on each row, as an array indexed [board, y, x].

    A board's cells are in numbered columns such as `stop_0` to `stop_624`, row by row. If there are several such
    sets, `columns` names one, such as "stop". Boards are square unless `width` is given.
    """
    import numpy as np

    with open(path, encoding="utf-8-sig", newline="") as file:
        heading = next(csv.reader(file), [])
        try:
            places = _places_of_cells(heading, columns)
            shape = _shape_of_board(len(places), width)
            cells = np.loadtxt(file, np.uint8, delimiter=",", usecols=places, quotechar='"', ndmin=2)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    return cells.reshape(-1, *shape)


def _places_of_cells(heading: list[str], wanted: str | None) -> list[int]:
    sets: dict[str, list[int]] = {}
    for place, name in enumerate(heading):
        if match := _CELL_COLUMN.fullmatch(name.strip()):
            sets.setdefault(match[1], []).append(place)
    if not sets:
        raise ValueError("its first line names no numbered columns, such as stop_0")
    if wanted is None and len(sets) == 1:
        [wanted] = sets
    if wanted not in sets:
        raise ValueError("give " + " or ".join(f"columns={name!r}" for name in sets))
    return sets[wanted]


def _shape_of_board(cells: int, width: int | None) -> tuple[int, int]:
    if width is None and math.isqrt(cells) ** 2 == cells:
        width = math.isqrt(cells)
    if not width or cells % width:
        raise ValueError(f"a board has {cells} cells, so give a width that divides that")
    return cells // width, width
