"""Runs glidr, bgolly and lifelib as whole processes, and makes the patterns that they are given."""

import gzip
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
GLIDR = HERE.parent / "target/release/glidr"
CACHE = HERE.parent / "target/bench"
GOLLY = Path(os.environ.get("GOLLY_DIR", "/usr/share/golly"))
LIFELIB_MODULUS = 2**30 + 3


@dataclass(frozen=True)
class Run:
    """What one process cost, and what it said."""

    cpu: float
    wall: float
    megabytes: float
    said: str
    succeeded: bool
    population: int = 0


Peer = Callable[[Path, int], Run]


def timed(*command: object, must_succeed: bool = True) -> Run:
    CACHE.mkdir(parents=True, exist_ok=True)
    # GNU time is the parent, since a child of Python would inherit Python's peak memory.
    words = ["/usr/bin/time", "-f", "%M", "-o", str(CACHE / "peak"), *map(str, command)]
    start = time.perf_counter()
    child = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, cwd=CACHE)
    assert child.stdout
    said = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.perf_counter() - start
    if status != 0 and must_succeed:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    kilobytes = int((CACHE / "peak").read_text().split()[-1])
    return Run(usage.ru_utime + usage.ru_stime, wall, kilobytes / 1024, said, status == 0)


def cached(name: str, make: Callable[[Path], object]) -> Path:
    path = CACHE / re.sub(r"[^\w.-]", "_", name)
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"unfinished-{path.name}")
        make(unfinished)
        unfinished.rename(path)
    return path


def compiled(name: str, *flags: str) -> Path:
    return cached(name, lambda to: timed("g++", "-O3", "-march=native", "-w", *flags, HERE / f"{name}.cpp", "-o", to))


def soup(side: int, rule: str = "B3/S23") -> Path:
    """Half the cells alive, as RLE that all three programs place alike."""

    def write(to: Path) -> None:
        bits = random.Random(1)
        rows = (format(bits.getrandbits(side), f"0{side}b").replace("0", "b").replace("1", "o") for _ in range(side))
        body = re.sub(r"bb+|oo+", lambda run: f"{len(run[0])}{run[0][0]}", "$".join(rows))
        to.write_text(f"x = {side}, y = {side}, rule = {rule}\n" + re.sub(r"(.{60,}?[bo])", "\\1\n", body) + "!\n")

    return cached(f"soup-{side}-{rule}.rle", write)


def collected(name: str) -> Path:
    """A file of Golly's collection, in a form that all three programs read."""
    source = GOLLY / "Patterns" / name
    if name.endswith(".mc"):
        return source
    if name.endswith(".mc.gz"):
        return cached(source.stem, lambda to: to.write_bytes(gzip.decompress(source.read_bytes())))
    return cached(f"{source.stem}.rle", lambda to: timed("bgolly", "-m", 0, "-o", to, source))


def glidr(source: object, generations: int, *options: object, threads: int = 1) -> Run:
    run = timed(GLIDR, "run", source, "-g", generations, "--threads", threads, "--json", *options)
    return replace(run, population=json.loads(run.said)["population"])


def bgolly(algorithm: str) -> Peer:
    def peer(path: Path, generations: int) -> Run:
        run = timed("bgolly", "-a", algorithm, "-M", 8192, "-s", f"{GOLLY}/Rules/", "-m", generations, path)
        return replace(run, population=int(run.said.split()[-1].replace(",", "")))

    return peer


def lifelib_driver() -> Path:
    def install(to: Path) -> None:
        timed(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", to, "python-lifelib==2.5.6")

    return compiled("lifelib_driver", "-std=c++14", f"-I{cached('lifelib', install)}/lifelib")


def lifelib(engine: str, torus: int = 0) -> Peer:
    def peer(path: Path, generations: int) -> Run:
        run = timed(lifelib_driver(), engine, path, generations, torus)
        return replace(run, population=int(run.said))

    return peer
