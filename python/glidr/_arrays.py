"""NumPy's arrays as states and cells, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Rectangle, rectangle

# NumPy is imported where it is used, which spares the command a tenth of a second.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_MOST_ARRAY_CELLS = 2**32


def as_states(cells: ArrayLike) -> NDArray[np.uint8]:
    """As bytes in row order. It copies them only if it must."""
    import numpy as np

    given = np.asarray(cells)
    if given.dtype == np.uint8:
        return np.asarray(given, order="C")
    if given.dtype == np.bool_:
        # Pillow's booleans hold 255 for true.
        raw = np.asarray(given.view(np.uint8), order="C")
        return raw if raw.max(initial=0) <= 1 else np.minimum(raw, 1)
    if given.dtype.kind not in "iuf":
        raise ValueError(f"cells must be numbers, not {given.dtype}")
    with np.errstate(invalid="ignore"):
        states = given.astype(np.uint8, order="C")
    if not np.array_equal(states, given):
        raise ValueError("states must be whole numbers from 0 to 255")
    return states


def as_cells(cells: ArrayLike) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """The x and y of each cell, and its state."""
    import numpy as np

    given = np.asarray(cells)
    if given.size == 0:
        given = np.empty((0, 2))
    if given.ndim != 2 or given.shape[1] not in (2, 3) or given.dtype.kind not in "iuf":
        raise ValueError("cells must be rows of x and y, or of x, y and state, and fit 64 bits")
    with np.errstate(invalid="ignore"):
        places = given[:, :2].astype(np.int64, order="C")
    if not np.array_equal(places, given[:, :2]):
        raise ValueError("x and y must be whole numbers that fit 64 bits")
    states = as_states(given[:, 2]) if given.shape[1] == 3 else np.ones(len(given), np.uint8)
    return places, states


def states_of(pattern: _native.Pattern, region: Rectangle | None, true_states: bool) -> NDArray[np.uint8]:
    x, y, width, height = rectangle(region or pattern.grid() or pattern.bounds() or (0, 0, 0, 0))
    if max(width, height, width * height) > _MOST_ARRAY_CELLS:
        raise ValueError("an array has at most 2^32 cells; ask for a smaller region")
    return pattern.states((x, y), width, height, true_states).reshape(height, width)


def as_counts(counts: list[int]) -> NDArray[Any]:
    """As 64-bit integers if they all fit, and otherwise as Python's."""
    import numpy as np

    return np.array(counts, np.int64 if max(counts) < 2**63 else object)
