"""Conway's Game of Life and its relatives.

>>> import glidr
>>> glidr.load("acorn").advance(5206).population
633
"""

from . import _native, find
from ._boards import evolve, trajectory
from ._datasets import load_boards
from ._experiments import Collision, CollisionTimeout, collide, glider, identify, stamp_collection, union
from ._identity import Identity
from ._image import Image
from ._pattern import Bounds, Pattern, load
from ._rule import Rule
from ._search import SearchResult, census, search
from ._simulation import Simulation

__all__ = [
    "Bounds",
    "Collision",
    "CollisionTimeout",
    "Identity",
    "Image",
    "Pattern",
    "Rule",
    "SearchResult",
    "Simulation",
    "census",
    "collide",
    "evolve",
    "find",
    "glider",
    "identify",
    "load",
    "load_boards",
    "search",
    "stamp_collection",
    "trajectory",
    "union",
]
__version__: str = _native.VERSION
