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
