"""Measures glidr beside lifelib and bgolly, and prints the tables of docs/performance.md and bench/auto.md.

    python3 bench/run.py [--write] [TABLE...]

It needs cargo, g++, pip, GNU time, and Golly with its patterns (Debian: golly, time), on x86-64.
The table `frames` also needs Chromium and `npm ci`.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import auto
from peers import (
    GLIDR,
    GOLLY,
    HERE,
    LIFELIB_MODULUS,
    Peer,
    Run,
    bgolly,
    collected,
    compiled,
    glidr,
    lifelib,
    lifelib_driver,
    soup,
    timed,
)

ROUNDS = 5
RACE_HEAD = "| Job | glidr | Peer | Peer's time | Speed-up | Memory, glidr / peer |\n|---|---|---|---|---|---|"


def race_row(job: str, peer: str, pairs: list[tuple[Run, Run]]) -> str:
    """Each ratio comes from two runs side by side, since the machine's speed drifts."""
    ours, theirs = (statistics.median(pair[side].cpu for pair in pairs) for side in (0, 1))
    ratio = statistics.median(other.cpu / own.cpu for own, other in pairs)
    memory = " / ".join(f"{run.megabytes:.0f}" for run in pairs[0])
    return f"| {job} | {ours:.3f} s | {peer} | {theirs:.3f} s | {ratio:.1f} | {memory} MiB |"


def race(name: str, path: Path, power: int, peers: dict[str, Peer]) -> Iterator[str]:
    first = {label: peer(path, 2**power) for label, peer in peers.items()}
    best = min(first, key=lambda label: first[label].cpu)
    pairs = [(glidr(path, 2**power), peers[best](path, 2**power)) for _ in range(ROUNDS)]
    if any((ours.population - theirs.population) % LIFELIB_MODULUS for ours, theirs in pairs):
        sys.exit(f"{name}: glidr and {best} disagree about the population")
    yield race_row(f"{name}, 2^{power}", best, pairs)


def life() -> Iterator[str]:
    yield RACE_HEAD
    for side, power in ((4096, 10), (1024, 14)):
        torus = soup(side, f"B3/S23:T{side},{side}")
        yield from race(f"{side}² torus", torus, power, {"lifelib": lifelib("torus", side)})
    peers = {"lifelib": lifelib("plane"), "bgolly": bgolly("QuickLife")}
    yield from race("2048² soup on the plane", soup(2048), 15, peers)
    yield from race("Lidka", collected("Life/Methuselahs/lidka-predecessor.rle"), 15, peers)


def deep() -> Iterator[str]:
    yield RACE_HEAD
    for name, power in (
        ("HashLife/unlimited-novelty.mc", 18),
        ("HashLife/hashlife-oddity2.mc", 25),
        ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 30),
        ("HashLife/metapixel-galaxy.mc.gz", 24),
        ("HashLife/linear-propagator-p237228340.mc.gz", 20),
        ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 20),
        ("HashLife/loafer-gun-p8388608-linear.mc.gz", 20),
        ("HashLife/metacatacryst.mc", 26),
        ("Life/Guns/golly-ticker.rle", 24),
    ):
        peers = {"lifelib": lifelib("hash"), "bgolly": bgolly("HashLife")}
        yield from race(Path(name).name.split(".")[0], collected(name), power, peers)


def rules() -> Iterator[str]:
    yield RACE_HEAD
    for name, path, power, algorithm in (
        ("B37/S2-i34q, 2048² soup", soup(2048, "B37/S2-i34q"), 13, "QuickLife"),
        ("Star Wars, 256² soup", soup(256, "345/2/4"), 10, "Generations"),
        ("Bosco, 1024² soup", soup(1024, "R5,C0,M1,S34..58,B34..45,NM"), 9, "Larger than Life"),
        ("WireWorld primes", collected("WireWorld/primes.mc"), 18, "RuleLoader"),
        ("Langton's loops", GOLLY / "Patterns/Loops/Langtons-Loops.rle", 14, "RuleLoader"),
    ):
        yield from race(name, path, power, {"bgolly": bgolly(algorithm)})


def search() -> Iterator[str]:
    yield RACE_HEAD
    ours = (GLIDR, "search", "--seed", "k_bench", "--soups", 20_000, "--threads", 1, "--json")
    pairs = [(timed(*ours), timed(lifelib_driver(), "count", "k_bench", 20_000, "C1")) for _ in range(ROUNDS)]
    yield race_row("20,000 soups", "lifelib", pairs)


def grid() -> Iterator[str]:
    def rate(side: int, generations: int) -> tuple[float, float]:
        torus = ("--rule", f"B3/S23:T{side},{side}", "--engine", "grid")
        start, whole = (glidr(f"random:{side}x{side}", count, *torus).cpu for count in (1, 1 + generations))
        updates = side * side * generations / (whole - start)
        return updates / (float(timed(compiled("logic_rate")).said) * 256 / 19), updates / 1e9

    yield "| Instructions | 4096² | 32768² |\n|---|---|---|"
    for level in ("avx512", "avx2", "sse2"):
        os.environ["GLIDR_SIMD"] = level
        if timed(GLIDR, "run", "glider", must_succeed=False).succeeded:
            medians = [sorted(rate(*job) for _ in range(ROUNDS))[ROUNDS // 2] for job in ((4096, 2048), (32768, 64))]
            yield f"| {level} | " + " | ".join(f"{speed:.0f} G/s ({share:.2f})" for share, speed in medians) + " |"
        del os.environ["GLIDR_SIMD"]


def threads() -> Iterator[str]:
    yield "| Job | Two threads over one |\n|---|---|"
    jobs: dict[str, tuple[object, ...]] = {
        "grid, 8192² torus": ("run", "random:8192x8192", "--rule", "B3/S23:T8192", "-g", 2048),
        "tiles, 4096² soup": ("run", "random:4096x4096", "--engine", "tiles", "-g", 2048),
        "hashlife, unlimited-novelty": ("run", collected("HashLife/unlimited-novelty.mc"), "-g", "2^18"),
        "search": ("search", "--seed", "k_bench", "--soups", 20_000),
    }
    for name, job in jobs.items():
        walls = [[timed(GLIDR, *job, "--threads", count).wall for count in (1, 2)] for _ in range(ROUNDS)]
        yield f"| {name} | {statistics.median(one / two for one, two in walls):.2f} |"


def reading() -> Iterator[str]:
    yield "| File | Whole command, `-g 0` |\n|---|---|"
    for name, path in (("RLE of a 4096² soup", soup(4096, "B3/S23:T4096,4096")),):
        seconds = statistics.median(glidr(path, 0).cpu for _ in range(ROUNDS))
        yield f"| {name} | {path.stat().st_size / seconds / 1e6:.0f} MB/s |"


def frames() -> Iterator[str]:
    yield timed("node", HERE / "frames.js").said.strip()


def sparse() -> Iterator[str]:
    yield timed(GLIDR.parent / "examples/sparse_scaling").said.strip()


TABLES: dict[str, Callable[[], Iterator[str]]] = {
    table.__name__: table for table in (life, deep, rules, search, grid, threads, reading, frames, sparse)
} | {"auto": auto.table}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}; all by default")
    parser.add_argument("--write", action="store_true", help="put the tables into the documents too")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()}")
    subprocess.run(["cargo", "build", "--release", "--bins", "--examples"], cwd=HERE, check=True)
    for name in arguments.tables or TABLES:
        table = "\n".join(TABLES[name]())
        print(f"\n{name}\n{table}", flush=True)
        if arguments.write:
            page = HERE / "auto.md" if name == "auto" else HERE.parent / "docs/performance.md"
            page.write_text(re.sub(rf"(?<=<!-- {name} -->\n)(\|.*\n)*", f"{table}\n", page.read_text(), count=1))


if __name__ == "__main__":
    main()
