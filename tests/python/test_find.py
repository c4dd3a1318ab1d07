import glidr
import pytest


def test_each_kind_is_found():
    beehive = glidr.load("beehive")
    assert glidr.find.predecessor(beehive, 2).pattern.advance(2) == beehive
    assert glidr.find.still_life(glidr.load("2o$o!")).pattern == glidr.load("block")
    assert glidr.find.spaceship(period=4, displacement=(-1, 1)).pattern.identify().name == "glider"
    assert [one.identify().period for one in glidr.find.oscillator(2, size=(4, 4), count=2).patterns] == [2, 2]


def test_none_and_unknown_are_told_apart(tmp_path):
    assert glidr.find.predecessor(glidr.load("2o!", "B/S0")).orphan
    assert glidr.find.spaceship("c/4", width=10, symmetry="mirror").outcome == "none"
    with pytest.raises(TimeoutError) as stopped:
        glidr.find.spaceship("c/19", width=9, timeout=0.3, checkpoint=tmp_path / "search.json")
    assert stopped.value.finding.outcome == "unknown"
    with pytest.raises(ValueError, match="another search"):
        glidr.find.spaceship("c/17", width=9, checkpoint=tmp_path / "search.json")


def test_ctrl_c_saves_a_search_that_has_no_checkpoint(interrupt):
    interrupt()
    with pytest.raises(KeyboardInterrupt):
        glidr.find.spaceship("c/19", width=9)
    with pytest.raises(ValueError, match="another search"):
        glidr.find.spaceship("c/17", width=9, checkpoint="glidr-find.json")


def test_what_is_known_narrows_a_search(tmp_path):
    assert glidr.find.oscillator(5, size=(8, 8), symmetry="D8_4").pattern.identify().name == "octagon 2"
    assert glidr.find.oscillator(2, size=(4, 4), max_population=2).outcome == "none"
    (tmp_path / "hive.txt").write_text(".OO.\nO??O\n????\n")
    for like in (".OO.\nO??O\n????", tmp_path / "hive.txt", str(tmp_path / "hive.txt")):
        assert glidr.find.still_life(like=like).pattern == glidr.load("b2o$o2bo$b2o!")
    with pytest.raises(ValueError, match="D8_4"):
        glidr.find.oscillator(2, symmetry="round")


def test_a_partial_result_is_a_picture_for_the_next_search():
    narrow = glidr.find.spaceship("c/3", width=7)
    assert narrow.outcome == "none"
    assert {"O", "?"} <= set(narrow.continuation)
    assert glidr.find.spaceship("c/3", like=narrow.continuation).outcome in ("found", "none")


def test_an_eater_is_a_catalyst_for_a_glider():
    glider = glidr.load("glider")
    found = glidr.find.catalysts(glider, using=["eater 1"], count=None)
    assert all(one & glider == glider for one in found.patterns)
    eaten, *caught_as_boats = sorted(one.advance(150).population for one in found.patterns)
    assert (eaten, set(caught_as_boats)) == (7, {12})
