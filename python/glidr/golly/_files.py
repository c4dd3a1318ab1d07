"""Patterns coming and going: files, and values of `glidr.Pattern`."""

import gzip
import os
import runpy
import sys
from collections.abc import Iterable
from pathlib import Path

from .. import _native
from .._arguments import StrPath
from .._pattern import Pattern
from ._dialogue import NeedsWindow, terminal
from ._folders import folder
from ._rules import opened_rules, setrule, take_rule
from ._state import UNMOVED, GollyError, View, cells_at_origin, window
from ._view import fit

_FORMATS = ("rle", "rle.gz", "mc", "mc.gz")
_FOR_READING = (".htm", ".html", ".txt", ".doc")


def _begin(pattern: _native.Pattern) -> None:
    world = window.world
    world.replace(pattern)
    world.base = None
    world.exponent = 0
    world.selection = None
    world.start = None
    world.path = ""
    world.comments = ""
    world.colours = {}
    window.has_worked = True


def new(title: str) -> None:
    """Empties the universe, which keeps its rule. An empty title keeps the name too."""
    _begin(window.world.blank)
    window.layer.name = title or window.layer.name
    window.layer.view = View()


def getpattern() -> Pattern:
    """The universe as a `glidr.Pattern`. Golly has no such call."""
    return Pattern._of(window.world.universe.pattern())


def setpattern(pattern: Pattern) -> None:
    """Makes a `glidr.Pattern` the universe, with its rule and its generation. Golly has no such call."""
    _begin(pattern._core)
    take_rule(pattern._core.blank())
    notes = [("N", pattern.name), ("O", pattern.author), *(("C", line) for line in pattern.comments)]
    window.world.comments = "".join(f"#{mark} {text}\n" for mark, text in notes if text is not None)
    window.layer.name = pattern.name or "untitled"
    fit()


def read(input: StrPath) -> Pattern:
    """Any input of the command."""
    try:
        pattern, warnings = _native.Pattern.load(input, None, folder("rules"), 0, 0.5, (None, None))
    except (ValueError, OSError) as error:
        raise GollyError(str(error)) from None
    for warning in warnings:
        terminal.say(f"warning: {warning}")
    return Pattern._of(pattern)


def _existing(filename: str) -> Path:
    if not Path(filename).is_file():
        raise GollyError(f"there is no file {filename!r}")
    return Path(filename).absolute()


def run_script(path: Path) -> None:
    """As in Golly, the script has the module `golly` before it imports it."""
    runpy.run_path(str(path), {"golly": sys.modules["glidr.golly"]}, "__main__")


def open(filename: str, remember: bool = False) -> None:
    """Opens a pattern in the current layer, takes the rule of a .rule file, or runs a Python script."""
    path = _existing(filename)
    if path.suffix == ".py":
        run_script(path)
    elif path.suffix == ".lua":
        raise NeedsWindow(f"{filename} is a Lua script, which needs Golly")
    elif path.suffix == ".rule":
        opened_rules[path.stem] = path.parent
        setrule(path.stem)
    elif path.suffix.lower() in _FOR_READING:
        terminal.say(f"The script wants you to read {path}")
    else:
        open_pattern(path)


def open_pattern(input: StrPath) -> None:
    setpattern(read(input))
    if os.path.isfile(input):
        window.world.path = str(Path(input).absolute())
        window.layer.name = Path(input).name


def load(filename: str) -> list[int]:
    """The cells of a file, with the corner of their bounds at (0, 0)."""
    return cells_at_origin(read(_existing(filename))._core)


def _write(pattern: _native.Pattern, filename: str, format: str) -> None:
    if format not in _FORMATS:
        raise GollyError(f"the format is one of {', '.join(_FORMATS)}, and not {format!r}")
    contents = pattern.written(format.removesuffix(".gz"))
    _native.write(filename, gzip.compress(contents) if format.endswith(".gz") else contents)


def save(filename: str, format: str, remember: bool = False) -> None:
    """Saves the universe as "rle", "rle.gz", "mc" or "mc.gz"."""
    _write(window.world.universe.pattern(), filename, format.lower())
    window.world.path = str(Path(filename).absolute())
    window.layer.name = Path(filename).name


def store(cell_list: Iterable[int], filename: str, description: str | None = None) -> None:
    """Saves the cells as RLE, in the current rule."""
    universe = _native.Universe(window.world.blank)
    universe.put(cell_list, UNMOVED, "or")
    _write(universe.pattern(), filename, "rle")


def getinfo() -> str:
    """The comments of the file that was opened."""
    return window.world.comments


def getpath() -> str:
    """The file that was last opened or saved, or ""."""
    return window.world.path
