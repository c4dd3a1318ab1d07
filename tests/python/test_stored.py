"""Pickles that a release has written open in every later one. The files are never written again."""

import pickle
from pathlib import Path

import glidr

STORED = Path(__file__).parent / "stored"


def test_a_rule_a_collision_and_a_finding_of_release_0_2_open():
    rule, collision, finding = pickle.loads((STORED / "0.2.pickle").read_bytes())
    assert (rule, rule.states) == ("B36/S23", 2)
    assert collision.identity.census == {"xs4_33": 1}
    assert collision.pattern.advance(collision.identity.lifespan).canonical() == glidr.load("block").canonical()
    assert (finding.outcome, finding.partial.population) == ("none", 24)
    assert finding.continuation.startswith("....O....\n...O.O...\n")
