"""Compares glidr's census with lifelib's, soup by soup, and prints every difference.

python3 bench/compare_census.py [SOUPS]
"""

import json
import sys
from collections import Counter, defaultdict

from peers import GLIDR, lifelib_driver, timed

SYMMETRIES = "C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4".split()
SEED = "k_compare"


def ours(symmetry: str, first: int, soups: int) -> Counter[str]:
    search = ("search", "--seed", SEED, "--symmetry", symmetry, "--first", first, "--soups", soups, "--json")
    return Counter(json.loads(timed(GLIDR, *search).said)["census"])


def compare(symmetry: str, soups: int) -> int:
    theirs: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for line in timed(lifelib_driver(), "list", SEED, soups, symmetry).said.splitlines():
        if len(words := line.split()) == 3:
            theirs[int(words[0])][words[1]] = int(words[2])
    differences = 0
    for soup in range(soups):
        if (own := ours(symmetry, soup, 1)) != theirs[soup]:
            differences += 1
            print(f"soup:{symmetry}:{SEED}{soup}: glidr {dict(own - theirs[soup])}, lifelib {dict(theirs[soup] - own)}")
    return differences


if __name__ == "__main__":
    plain = int(sys.argv[1]) if len(sys.argv) > 1 else 3000
    counts = {symmetry: plain if symmetry == "C1" else plain // 20 for symmetry in SYMMETRIES}
    print(f"{sum(compare(*item) for item in counts.items())} of {sum(counts.values())} soups differ")
