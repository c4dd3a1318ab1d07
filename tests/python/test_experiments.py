import pickle

import glidr
import pytest


def test_a_batch_gives_what_each_pattern_gives():
    patterns = [glidr.load("random:6x6", seed=seed) for seed in range(200)]
    patterns += [glidr.load("pulsar"), glidr.load("gosper-gun"), glidr.load("glider", "B36/S23:T9,9")]
    assert glidr.identify(iter(patterns), threads=3) == [pattern.identify() for pattern in patterns]
    with pytest.raises(TypeError, match="glidr.load"):
        glidr.identify(["glider"])


def test_forms_of_a_glider():
    glider = glidr.glider("NW", lane=3, timing=-7)
    assert glider.identify().displacement == (-1, -1)
    assert glider.advance(7) == glidr.glider("NW", lane=3)
    assert glider.rewind(100).advance(100) == glider
    assert len({image.canonical() for phase in glider.phases() for image in phase.orientations()}) == 2
    assert glidr.load("o!").grow(2).population == 25
    assert glidr.union(glider.shift(9 * place, 0) for place in range(100)).population == 500


def test_two_gliders_collide_in_71_ways():
    collisions = glidr.collide(gliders=2)
    assert (len(collisions), sum(one.identity.kind == "dies" for one in collisions)) == (71, 28)
    assert len(glidr.collide(gliders=2, makes=glidr.load("block"), clean=True)) == 6
    with pytest.raises(glidr.CollisionTimeout):
        glidr.collide(gliders=4, timeout=0.05)


def test_a_search_takes_a_name_for_a_pattern():
    assert glidr.collide("block", makes="block") == glidr.collide(glidr.load("block"), makes=glidr.load("block"))
    assert glidr.find.predecessor("beehive").pattern.advance(1) == glidr.load("beehive")


def test_a_synthesis_and_a_rule_do_what_was_asked():
    pond = glidr.load("pond")
    assert glidr.find.synthesis(pond).pattern.advance(200) == pond
    ship = glidr.find.rule(glidr.load("b2o$o$obo!"), "c/3d").pattern
    assert ship.identify().speed == "c/3 diagonal"


def test_a_rule_is_a_value():
    life = glidr.Rule("Life")
    assert (
        life == glidr.Rule("b3s23") == glidr.Rule.from_transitions(life.transitions) == pickle.loads(pickle.dumps(life))
    )
    assert len(list(glidr.Rule.between(life, "B36/S23"))) == 2**6
    assert glidr.load("glider", life).rule == "B3/S23"
