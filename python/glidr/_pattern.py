"""Patterns as values."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, final

from . import _native
from ._arguments import (
    Count,
    Rectangle,
    StrPath,
    count,
    most_generations,
    positive,
    rectangle,
    rule_bearer,
    warn,
    whole,
)
from ._arrays import as_cells, as_counts, as_states, states_of
from ._identity import Identity
from ._image import Image, draw

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, DTypeLike, NDArray


class Bounds(NamedTuple):
    """A rectangle of cells. x grows rightwards and y downwards."""

    x: int
    y: int
    width: int
    height: int


def load(
    input: StrPath,
    rule: str | None = None,
    *,
    rules_dir: StrPath | None = None,
    seed: int = 0,
    density: float = 0.5,
    input_format: str | None = None,
    alive: str | None = None,
) -> Pattern:
    """Loads a file, a name such as "acorn", an apgcode, RLE, "soup:SEED" or "random:WxH".

    `rule` replaces the input's rule and grid. `seed` and `density` are those of "random:WxH".
    `input_format`, such as "grid" or "pairs", forces how a file is read. `alive` is the symbol of a grid's
    live cells, or for an image "dark" or "light".
    Bad input, and input with two meanings, raises ValueError. A file that cannot be read raises an OSError.
    """
    native, doubts = _native.Pattern.load(input, rule, rules_dir, whole("seed", seed), density, (input_format, alive))
    warn(doubts)
    return Pattern._of(native)


def _unpickle(macrocell: bytes) -> Pattern:
    """Stored pickles name this function, so it stays where it is."""
    return Pattern._of(_native.Pattern.read(macrocell))


@final
class Pattern:
    """Cells at a position, under a rule, at a generation. It never changes; `glidr.load` makes one.

    Two patterns are equal if they have the same cells in the same place under the same rule. The operators
    `|`, `&`, `-` and `^` work as on sets of cells, and keep the left side's rule and generation.
    """

    __slots__ = ("_core",)
    _core: _native.Pattern

    def __init__(self) -> None:
        raise TypeError("make a pattern with glidr.load, Pattern.from_numpy or Pattern.from_cells")

    @staticmethod
    def _of(native: _native.Pattern) -> Pattern:
        pattern = object.__new__(Pattern)
        pattern._core = native
        return pattern

    @staticmethod
    def from_numpy(cells: ArrayLike, rule: str = "B3/S23", *, true_states: bool = True) -> Pattern:
        """From states indexed [y, x]. The first is at (0, 0), or the array is centred on a bounded grid.

        1 is a live cell, also under a rule with B0. With `true_states=False` it is one that differs from the background.
        """
        states = as_states(cells)
        if states.ndim != 2:
            raise ValueError(f"cells must be numbers in two dimensions, not in {states.ndim}")
        return Pattern._of(_native.Pattern.from_states(states, rule_bearer(rule), true_states))

    def to_numpy(self, region: Rectangle | None = None, *, true_states: bool = True) -> NDArray[np.uint8]:
        """The states of (x, y, width, height), indexed [y, x]: by default a bounded grid, or else `bounds`.

        `true_states` is as in `from_numpy`.
        """
        return states_of(self._core, region, true_states)

    @staticmethod
    def from_cells(cells: ArrayLike | Iterable[Sequence[int]], rule: str = "B3/S23") -> Pattern:
        """From rows of x and y, or of x, y and state, in any order. They may be an array, a list or a set."""
        rows: Any = cells
        if isinstance(cells, Iterable) and not hasattr(cells, "__array__"):
            rows = list(cells)
        return Pattern._of(_native.Pattern.from_cells(*as_cells(rows), rule_bearer(rule)))

    def cells(self, *, states: bool = False) -> NDArray[np.int64]:
        """A row of x and y, and if asked its state, for each cell that `population` counts, in reading order."""
        rows = self._core.cells().reshape(-1, 3)
        return rows if states else rows[:, :2].copy()

    def get(self, x: int, y: int) -> int:
        """The state of one cell. It is 0 for any that `cells` does not list."""
        return self._core.get(operator.index(x), operator.index(y))

    @property
    def rule(self) -> str:
        """The rule and the grid, in Golly's spelling."""
        return self._core.rule()

    @property
    def generation(self) -> int:
        """How many generations lie behind it."""
        return self._core.generation()

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self._core.population()

    @property
    def inverted(self) -> bool:
        """Whether the background is alive, as under a rule with B0. The cells counted are then the dead ones."""
        return self._core.is_inverted()

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle that holds every cell; None if there is none."""
        bounds = self._core.bounds()
        return None if bounds is None else Bounds(*bounds)

    @property
    def name(self) -> str | None:
        """The name that its file gives."""
        return self._core.name()

    @property
    def author(self) -> str | None:
        """The author that its file gives."""
        return self._core.author()

    @property
    def comments(self) -> tuple[str, ...]:
        """The comment lines of its file."""
        return tuple(self._core.comments())

    def advance(
        self,
        generations: Count = 1,
        *,
        engine: str = "auto",
        threads: int | None = None,
        memory: int | None = None,
    ) -> Pattern:
        """The pattern so many generations later: an integer of any size, or text such as "1e12". `memory` is in bytes."""
        simulation = _native.Simulation(self._core, engine, positive("threads", threads), positive("memory", memory))
        warn(simulation.run(self.generation + count("generations", generations), False, None))
        return Pattern._of(simulation.pattern())

    def populations(self, generations: Count, step: Count = 1) -> NDArray[Any]:
        """The population now, after every `step` generations, and after `generations`."""
        simulation = _native.Simulation(self._core, "auto", None, None)
        counts, doubts = simulation.populations(count("generations", generations), count("step", step))
        warn(doubts)
        return as_counts(counts)

    def envelope(self, generations: int) -> Pattern:
        """In state 1, every cell that is not dead now or in one of the next `generations`."""
        return Pattern._of(self._core.envelope(whole("generations", generations)))

    def objects(self) -> list[Pattern]:
        """Its still lifes, oscillators and spaceships, and each cluster of its other cells, all in their places."""
        return [Pattern._of(part) for part in self._core.objects()]

    def matches(self, other: Pattern, *, any_orientation: bool = False, any_phase: bool = False) -> list[Pattern]:
        """Each copy of `other` that no other cell touches, in its place."""
        return [Pattern._of(part) for part in self._core.matches(other._core, any_orientation, any_phase)]

    def replace(self, old: Pattern, new: Pattern, *, any_orientation: bool = False, any_phase: bool = False) -> Pattern:
        """With `new` for each match of `old`. It lies as it does beside `old`, turned and advanced like the match."""
        return Pattern._of(self._core.replace(old._core, new._core, any_orientation, any_phase))

    def with_rule(self, rule: str, *, rules_dir: StrPath | None = None) -> Pattern:
        """The same cells under another rule. States that it lacks become 1, and cells off its grid are left out."""
        return Pattern._of(self._core.with_rule(rule_bearer(rule, rules_dir)))

    def with_generation(self, generation: Count) -> Pattern:
        """The same cells at another generation."""
        return Pattern._of(self._core.with_generation(count("generation", generation)))

    def with_name(self, name: str | None) -> Pattern:
        """The same pattern by another name, or by none."""
        return Pattern._of(self._core.with_name(name or ""))

    def identify(self, *, generations: int | None = None, timeout: float = 20) -> Identity:
        """What it is and what becomes of it. Past so many generations or seconds, the kind is "unknown"."""
        return Identity._from_json(_native.identify(self._core, most_generations(generations), timeout))

    def orientations(self) -> list[Pattern]:
        """Its different turns and mirror images that the rule treats alike, itself first, with the same top-left corner."""
        return [Pattern._of(image) for image in self._core.orientations()]

    def phases(self) -> list[Pattern]:
        """Each generation of one period of a still life, an oscillator or a spaceship."""
        return [Pattern._of(phase) for phase in self._core.phases()]

    def canonical(self) -> Pattern:
        """One form for all its places and orientations. For one form of all the phases too, take the apgcode."""
        return Pattern._of(self._core.canonical())

    def grow(self, distance: int = 1) -> Pattern:
        """In state 1, every cell that is at most `distance` from one of its own in x and in y."""
        return Pattern._of(self._core.grow(whole("distance", distance, bits=32)))

    def rewind(self, generations: Count = 1) -> Pattern:
        """So many generations earlier, for still lifes, oscillators and spaceships that have not met in that time."""
        return Pattern._of(self._core.rewind(whole("generations", count("generations", generations))))

    def period_map(self, theme: Literal["light", "dark"] = "light") -> tuple[Pattern, dict[int, str]]:
        """An oscillator's cells in a colour for each period, ready to be drawn, and the colour of each period."""
        coloured, key = self._core.period_map(theme)
        return Pattern._of(coloured), {period: "#" + bytes(colour).hex() for period, colour in key}

    def shift(self, dx: int, dy: int) -> Pattern:
        """Moved right and down. It is an error for a cell to leave a bounded grid."""
        return Pattern._of(self._core.shift(operator.index(dx), operator.index(dy)))

    def rotate(self, quarter_turns: int = 1, *, about: tuple[int, int] | None = None) -> Pattern:
        """Turned clockwise round the cell `about`, such as (0, 0). By default the top-left corner of its bounds stays."""
        turns = operator.index(quarter_turns) % 4
        if about is None:
            return Pattern._of(self._core.rotate(turns))
        x, y = about
        return Pattern._of(self._core.rotate_about(turns, operator.index(x), operator.index(y)))

    def flip(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """Mirrored within its bounds: "x" exchanges left and right, and "y" top and bottom."""
        if axis == "x":
            return Pattern._of(self._core.flip_left_right())
        if axis == "y":
            return Pattern._of(self._core.flip_top_bottom())
        raise ValueError(f'the axis is "x" or "y", not {axis!r}')

    def crop(self, region: Rectangle) -> Pattern:
        """The cells within (x, y, width, height)."""
        return Pattern._of(self._core.crop(rectangle(region)))

    def save(self, path: StrPath) -> None:
        """Writes the format that the extension names, whole or not at all, unless the pattern would then act otherwise."""
        warn(self._core.save(path))

    def to_rle(self) -> str:
        """The text of an RLE file."""
        return self._core.written("rle").decode()

    def picture(
        self,
        *,
        format: Literal["png", "svg"] = "png",
        cell_size: int | None = None,
        size: tuple[int, int] | None = None,
        region: Rectangle | None = None,
        theme: Literal["light", "dark"] = "light",
        grid_lines: bool | None = None,
    ) -> Image:
        """A still image, with the options of `glidr render`."""
        return draw(
            self._core, format, cell_size=cell_size, size=size, region=region, theme=theme, grid_lines=grid_lines
        )

    def animation(
        self,
        frames: int | None = None,
        step: int = 1,
        *,
        delay: float | None = None,
        cell_size: int | None = None,
        size: tuple[int, int] | None = None,
        region: Rectangle | None = None,
        theme: Literal["light", "dark"] = "light",
        grid_lines: bool | None = None,
    ) -> Image:
        """A GIF: by default one period, or else 100 frames. `delay` is the seconds for each frame."""
        return draw(
            self._core,
            "gif",
            cell_size=cell_size,
            size=size,
            region=region,
            theme=theme,
            grid_lines=grid_lines,
            frames=frames,
            step=step,
            delay=delay,
        )

    def _repr_png_(self) -> bytes:
        return self.picture().data

    def __or__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return Pattern._of(self._core.union(other._core))

    def __and__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return Pattern._of(self._core.intersection(other._core))

    def __sub__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return Pattern._of(self._core.difference(other._core))

    def __xor__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return Pattern._of(self._core.symmetric_difference(other._core))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """The true states, of the region that `to_numpy` takes."""
        if copy is False:
            raise ValueError("a pattern does not keep its cells as an array, so they must be copied")
        states = states_of(self._core, None, True)
        return states if dtype is None else states.astype(dtype, copy=False)

    def __bool__(self) -> bool:
        return self.bounds is not None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._core == other._core

    def __hash__(self) -> int:
        return hash(self._core)

    def __reduce__(self) -> tuple[Callable[[bytes], Pattern], tuple[bytes]]:
        return _unpickle, (self._core.written("mc"),)

    def __str__(self) -> str:
        """A small pattern is drawn below its description."""
        bounds = self.bounds
        if bounds is None:
            return repr(self)
        return f"{self!r}\n{self._core.text()}"

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<glidr.Pattern{name}: {self.rule}, generation {self.generation:,}, population {self.population:,}>"


def as_pattern(given: Pattern | str) -> Pattern:
    """The pattern itself, or the one that a text names."""
    return given if isinstance(given, Pattern) else load(given)
