"""`--engine auto` beside each fixed engine, over Golly's collection at short and long horizons."""

from collections.abc import Iterator
from pathlib import Path

from peers import GLIDR, GOLLY, soup, timed

# Each pattern with its horizons, as powers of two.
COLLECTION = {
    "Life/Methuselahs/blom.rle": (12, 40),
    "Life/Methuselahs/lidka-predecessor.rle": (15, 20),
    "Life/Methuselahs/ark1.rle": (14, 24),
    "Life/Breeders/rake-breeder.rle": (12, 30),
    "Life/Breeders/spacefiller.rle": (10, 30),
    "Life/Breeders/switch-engine-breeder-MR.rle": (12, 22),
    "Life/Guns/golly-ticker.rle": (10, 24),
    "Life/Guns/2c5-spaceship-gun-p690.rle": (10, 24),
    "Life/Puffers/puffer-train.rle": (13, 24),
    "Life/Puffers/line-puffer-unstable.rle": (10, 14),
    "Life/Oscillators/low-period.rle": (12, 20),
    "Life/Miscellaneous/infinity-hotel3.rle": (12, 17),
    "Life/Signal-Circuitry/Turing-Machine-3-state.rle": (8, 14, 30),
    "Life/Signal-Circuitry/Unit-Life-Cell-512x512.rle": (12, 24),
    "HashLife/unlimited-novelty.mc": (12, 15, 18),
    "HashLife/hashlife-oddity2.mc": (12, 16, 25),
    "HashLife/metacatacryst.mc": (14, 26),
    "HashLife/metapixel-galaxy.mc.gz": (6, 12, 24),
    "HashLife/linear-propagator-p237228340.mc.gz": (6, 12, 20),
    "HashLife/jagged.mc": (14, 20),
}
SOUPS = {
    (256, "B3/S23"): (12, 18),
    (2048, "B3/S23"): (8, 15, 20),
    (64, "B34/S34"): (12,),
    (2048, "B3/S23:T2048,2048"): (10, 16),
    (1024, "B34/S34:T1024,1024"): (14,),
}
LONGEST_SECONDS = 8


def jobs() -> Iterator[tuple[str, Path, int]]:
    for name, powers in COLLECTION.items():
        yield from ((Path(name).name, GOLLY / "Patterns" / name, power) for power in powers)
    for (side, rule), powers in SOUPS.items():
        yield from ((f"{side}² soup, {rule}", soup(side, rule), power) for power in powers)


def milliseconds(path: Path, power: int, engine: str, limit: float) -> float:
    """The least CPU time of three runs; infinite if the engine cannot do the job within `limit` seconds."""
    command = ("run", path, "-g", f"2^{power}", "--engine", engine, "--threads", 1, "--memory", "4G")
    least = float("inf")
    for _ in range(3):
        run = timed("timeout", "-s", "KILL", f"{limit:.2f}", GLIDR, *command, must_succeed=False)
        if not run.succeeded:
            break
        least = min(least, 1000 * run.cpu)
    return least


def table() -> Iterator[str]:
    yield "| Pattern | Generations | auto | tiles | hashlife or grid | auto over the best |"
    yield "|---|---|---|---|---|---|"
    for name, path, power in jobs():
        auto = milliseconds(path, power, "auto", LONGEST_SECONDS)
        limit = min(LONGEST_SECONDS, 0.1 + 2 * auto / 1000)
        fixed = [
            milliseconds(path, power, engine, limit) for engine in ("tiles", "grid" if ":" in name else "hashlife")
        ]
        times = " | ".join("slower" if time == float("inf") else f"{time:.0f}" for time in (auto, *fixed))
        ratio = "< 0.5" if min(fixed) == float("inf") else f"{auto / min(fixed):.2f}"
        yield f"| {name} | 2^{power} | {times} | {ratio}{' (over)' if auto > 1.3 * min(fixed) + 20 else ''} |"
