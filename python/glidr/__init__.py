"""Conway's Game of Life and its relatives.

>>> import glidr
>>> glidr.load("acorn").advance(5206).population
633
"""

from . import _native, find
from ._boards import evolve, trajectory
from ._datasets import load_boards
from ._identity import Identity
from ._image import Image
from ._pattern import Bounds, Pattern, load
from ._search import SearchResult, census, search
from ._simulation import Simulation

__all__ = [
    "Bounds",
    "Identity",
    "Image",
    "Pattern",
    "SearchResult",
    "Simulation",
    "census",
    "evolve",
    "find",
    "load",
    "load_boards",
    "search",
    "trajectory",
]
__version__: str = _native.VERSION
