"""The time of each call that Golly's scripts make most, on a small pattern. It prints the rows of a table."""

from collections.abc import Callable

import glidr.golly as g
from arrays import seconds
from tables import header, row

REPEATS = 100_000
GLIDER = g.parse("bo$2bo$3o!")


def toggle() -> None:
    g.setcell(30, 30, 1 - g.getcell(30, 30))


def step_and_look() -> None:
    g.run(1)
    g.getpop()


def step_and_hash() -> None:
    g.run(1)
    g.hash(g.getrect())


def experiment() -> None:
    g.new("")
    g.putcells(GLIDER)
    g.run(4)
    g.getcells(g.getrect())


CALLS: dict[str, Callable[[], object]] = {
    "`getcell`": lambda: g.getcell(3, 0),
    "`getcell` and `setcell`": toggle,
    "`getpop`": g.getpop,
    "`run(1)`": lambda: g.run(1),
    "`run(1)` and `getpop`": step_and_look,
    "`run(1)`, `getrect` and `hash`": step_and_hash,
    "`evolve` of a glider, by 4": lambda: g.evolve(GLIDER, 4),
    "`new`, `putcells`, `run(4)` and `getcells`": experiment,
}


def main() -> None:
    print(header("Calls", "Time"))
    for name, call in CALLS.items():
        g.new("")
        g.putcells(g.parse("b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"))
        g.run(1)
        print(row(name, f"{1e6 * seconds(call, REPEATS):.1f} µs"))


if __name__ == "__main__":
    main()
