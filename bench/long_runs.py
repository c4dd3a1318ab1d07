"""glidr beside bgolly on runs from Golly's collection that take bgolly about a second or more."""

import statistics
from collections.abc import Iterator

from collection import PATTERNS, Job, race
from tables import header, row

# Each file with bgolly's best algorithm for it, and the power of two that it runs to.
RUNS = (
    ("Generations/Burst.mcl", "Generations", 16),
    ("Generations/Lines.mcl", "Generations", 16),
    ("Generations/Steeplechase.mcl", "Generations", 18),
    ("HashLife/gotts-dots.mc", "HashLife", 22),
    ("HashLife/linear-propagator-p237228340.mc.gz", "HashLife", 22),
    ("HashLife/metapixel-parity64.mc.gz", "HashLife", 20),
    ("HashLife/totalperiodic.mc", "HashLife", 20),
    ("Larger-than-Life/BugCollection.rle", "Larger than Life", 14),
    ("Larger-than-Life/GunCollection.rle", "Larger than Life", 12),
    ("Larger-than-Life/SlowShip.rle", "Larger than Life", 18),
    ("Life/Bounded-Grids/herringbone-agar-p14.rle", "HashLife", 16),
    ("Life/Breeders/pi-blink-breeder2.rle", "HashLife", 26),
    ("Life/Guns/2c5-spaceship-gun-p690.rle", "HashLife", 16),
    ("Life/Methuselahs/iwona.rle", "HashLife", 42),
    ("Life/Miscellaneous/four-primers.rle.gz", "HashLife", 14),
    ("Life/Oscillators/DRH-oscillators.rle", "HashLife", 14),
    ("Life/Oscillators/phase-shift.rle", "HashLife", 22),
    ("Life/Rakes/c3-forward-rake-p159.rle", "HashLife", 42),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", "HashLife", 18),
    ("Life/Signal-Circuitry/high-bandwidth-telegraph.rle.gz", "QuickLife", 12),
    ("Life/Signal-Circuitry/traffic-lights-extruder.rle", "HashLife", 22),
    ("Life/Spaceships/smallest-low-period.rle", "HashLife", 26),
    ("Life-Like/ice-nine.rle", "QuickLife", 16),
    ("Loops/Langtons-Loops.rle", "RuleLoader", 24),
    ("Margolus/DLA.rle", "RuleLoader", 10),
    ("Margolus/TripATron_BlockAligned.rle", "RuleLoader", 12),
    ("Other-Rules/HPP-demo.rle", "RuleLoader", 8),
    ("Patersons-Worms/worm-1042015.rle", "RuleLoader", 20),
    ("Self-Rep/Codd/Goucher-replicator.mc.gz", "RuleLoader", 24),
    ("Self-Rep/JvN/Boustrophedon-replicator.rle", "JvN", 14),
    ("Self-Rep/JvN/codon5-auto-retract.rle", "JvN", 24),
    ("Turmites/ComputerArt.rle", "RuleLoader", 20),
    ("Turmites/WormTrails.rle", "RuleLoader", 20),
    ("WireWorld/gate-AND.mcl", "RuleLoader", 18),
    ("WireWorld/unary-multiplier.mcl", "RuleLoader", 14),
)


def table() -> Iterator[str]:
    results = [race(Job(PATTERNS / name, algorithm, power)) for name, algorithm, power in RUNS]
    yield header("Job", "glidr", "bgolly", "Speed-up")
    for result in sorted(results, key=lambda result: result.speed_up):
        job = f"{result.job.path.name.partition('.')[0]}, 2^{result.job.power}"
        yield row(job, f"{result.our_seconds:.3f} s", f"{result.their_seconds:.2f} s", f"{result.speed_up:.1f}")
    yield row("The median", "", "", f"{statistics.median(result.speed_up for result in results):.1f}")
