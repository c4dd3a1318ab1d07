"""Rules, and the names of Golly's algorithms. glidr chooses its engine whatever the name is."""

import os
import re
from functools import lru_cache
from pathlib import Path

from .. import _native
from ._folders import folder
from ._state import UNMOVED, GollyError, window

# Each algorithm with the rule that it starts with, and the names of the rules that it runs. The first that fits is taken.
_TWO_STATES = r"B[\d\w-]*/S[\d\w-]*|MAP[\w+/=]+|W\d+"
_ALGORITHMS = {
    "QuickLife": ("B3/S23", rf"(?!.*(History|Super|Investigator)$)({_TWO_STATES})"),
    "HashLife": ("B3/S23", rf"(?!.*(History|Super|Investigator)$)({_TWO_STATES})"),
    "Generations": ("12/34/3", r"[\w-]*/[\w-]*/\d+[HV]?|MAP.*/\d+"),
    "Larger than Life": ("R1,C0,M0,S2..3,B3..3,NM", r"R\d+,.*"),
    "JvN": ("JvN29", r"JvN29|Nobili32|Hutton32"),
    "Super": ("LifeSuper", r"(Life|B.*/S.*|MAP.*)(History|Super|Investigator)"),
    "RuleLoader": ("B3/S23", r"B3/S23|[^/,]*"),
}


# The folder of each rule whose file the script has opened.
opened_rules: dict[str, Path] = {}


def _runs(algorithm: str, rule: str) -> bool:
    return re.fullmatch(_ALGORITHMS[algorithm][1], rule.partition(":")[0]) is not None


@lru_cache(maxsize=256)
def _remembered(rule: str, rules_dir: Path, _contents: bytes) -> _native.Pattern:
    try:
        return _native.Pattern.empty(rule, rules_dir)
    except ValueError as error:
        raise GollyError(str(error)) from None


def blank_in(rule: str) -> _native.Pattern:
    """A script may write a rule's file, use it, and write it again."""
    name = rule.partition(":")[0]
    rules_dir = opened_rules.get(name) or folder("rules")
    files = () if "/" in name else (rules_dir / f"{name}.{extension}" for extension in ("rule", "table", "tree"))
    return _remembered(rule, rules_dir, b"".join(file.read_bytes() for file in files if os.path.isfile(file)))


def take_rule(blank: _native.Pattern) -> None:
    """Notes the rule of the current layer, with an algorithm that runs it."""
    world = window.world
    if blank != world.blank:
        world.colours = {}
    world.blank = blank
    if not _runs(world.algorithm, blank.rule()):
        world.algorithm = next((algorithm for algorithm in _ALGORITHMS if _runs(algorithm, blank.rule())), "RuleLoader")
        world.base = None
        world.exponent = 0


def setrule(rule: str) -> None:
    """States that the rule lacks become its highest, and cells off its grid are lost."""
    blank = blank_in(rule or "B3/S23")
    world = window.world
    pattern = world.universe.pattern()
    bounds = pattern.bounds()
    highest = _native.states_of_rule(blank) - 1
    if bounds and highest < world.states - 1:
        cells = world.universe.cells(bounds)
        cells[2::3] = [min(state, highest) for state in cells[2::3]]
        world.replace(blank.with_generation(pattern.generation()))
        world.universe.put(cells, UNMOVED, "or", clips=True)
    else:
        world.replace(pattern.with_rule(blank))
    take_rule(blank)


def getrule() -> str:
    """In Golly's spelling."""
    return window.world.blank.rule()


def setalgo(name: str) -> None:
    """If that algorithm does not run the rule, the rule becomes its usual one."""
    algorithm = "RuleLoader" if name in ("RuleTable", "RuleTree") else name
    if algorithm not in _ALGORITHMS:
        raise GollyError(f"there is no algorithm {name!r}; choose from {', '.join(_ALGORITHMS)}")
    world = window.world
    if algorithm == world.algorithm:
        return
    if not _runs(algorithm, getrule()):
        setrule(_ALGORITHMS[algorithm][0])
    world.algorithm = algorithm
    world.base = None
    world.exponent = 0


def getalgo(index: int | None = None) -> str:
    """The name of the current algorithm, or of the one with that number."""
    if index is not None and not 0 <= index < len(_ALGORITHMS):
        raise GollyError(f"there is no algorithm {index}")
    return window.world.algorithm if index is None else list(_ALGORITHMS)[index]


def numalgos() -> int:
    """How many algorithms have a name."""
    return len(_ALGORITHMS)


def numstates() -> int:
    """How many states a cell can have."""
    return window.world.states


def _side(axis: int) -> int:
    sides = re.findall(r"(?:^[A-Z]|,)(\d+)", getrule().partition(":")[2]) or ["0"]
    return int(sides[axis % len(sides)])


def getwidth() -> int:
    """Of the grid, or 0 if it has no end."""
    return _side(0)


def getheight() -> int:
    """Of the grid, or 0 if it has no end."""
    return _side(1)
