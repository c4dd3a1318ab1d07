"""Running the pattern."""

from copy import copy

from ._rules import take_rule
from ._state import GollyError, Start, number_of, spelt, window

_BASE_OF_QUICKLIFE = 10
_BASE_OF_OTHERS = 8
_LARGEST_BASE = 2_000_000_000


def run(numgens: int) -> None:
    """Advances by so many generations, unless the universe is empty."""
    world = window.world
    if numgens <= 0:
        return
    if world.start is None and world.universe.population():
        world.start = Start(
            world.universe.pattern(), world.algorithm, world.base, world.exponent, copy(window.layer.view)
        )
    window.has_worked = True
    world.universe.run(numgens)


def step() -> None:
    """Advances by the base to the power of the exponent."""
    run(getbase() ** max(0, window.world.exponent))


def setstep(exp: int) -> None:
    """Sets the exponent of the step."""
    window.world.exponent = exp


def getstep() -> int:
    """The exponent of the step."""
    return window.world.exponent


def setbase(base: int) -> None:
    """Sets the base of the step."""
    window.world.base = min(max(base, 2), _LARGEST_BASE)


def getbase() -> int:
    """The base of the step."""
    world = window.world
    return world.base or (_BASE_OF_QUICKLIFE if world.algorithm == "QuickLife" else _BASE_OF_OTHERS)


def reset() -> None:
    """Goes back to the pattern, the rule and the view from which it began to run."""
    world = window.world
    if world.start is None:
        return
    pattern, algorithm, base, exponent, window.layer.view = world.start
    world.replace(pattern)
    take_rule(pattern.blank())
    world.algorithm = algorithm
    world.base = base
    world.exponent = exponent
    world.start = None


def getgen(sepchar: str = "") -> str:
    """The generation, as text."""
    return spelt(window.world.universe.generation(), sepchar)


def setgen(gen: str) -> None:
    """Gives the pattern another generation's number. With a sign it counts from the present one."""
    world = window.world
    pattern = world.universe.pattern()
    gen = str(gen)
    is_relative = gen.lstrip().startswith(("+", "-"))
    generation = max(0, number_of(gen) + (pattern.generation() if is_relative else 0))
    renumbered = pattern.with_generation(generation)
    if renumbered.is_inverted() != pattern.is_inverted():
        raise GollyError(f"under {pattern.rule()}, an odd generation cannot become even, nor an even one odd")
    world.replace(renumbered)
    if world.start and generation <= world.start.pattern.generation():
        world.start = None
