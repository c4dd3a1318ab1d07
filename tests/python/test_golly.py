import random
import subprocess
import sys
from pathlib import Path

import glidr
import glidr.golly as g
import pytest

GLIDER = [1, 0, 2, 1, 0, 2, 1, 2, 2, 2]


@pytest.fixture(autouse=True)
def an_empty_universe(tmp_path):
    g.setdir("rules", str(tmp_path))
    yield
    # The universe and its rule outlive a test, and the manual's examples use them too.
    g.setpattern(glidr.load("!"))


def everything():
    return g.getcells(g.getrect())


def run_script(text, *arguments):
    Path("scripts").mkdir(exist_ok=True)
    Path("scripts/mine.py").write_text("import golly as g\n" + text)
    command = [sys.executable, "-m", "glidr.golly", "scripts/mine.py", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23:T9,8", "345/2/4", "LifeHistory"])
def test_edits_and_runs_in_any_order_agree_with_a_pattern(rule):
    dice = random.Random(1)
    g.setrule(rule)
    cells = {}
    for _ in range(600):
        x, y, choice = dice.randrange(-4, 4), dice.randrange(-4, 4), dice.random()
        if choice < 0.7:
            cells[x, y] = dice.randrange(g.numstates())
            g.setcell(x, y, cells[x, y])
        elif choice < 0.8 and any(cells.values()):
            later = glidr.Pattern.from_cells([(*place, state) for place, state in cells.items()], rule).advance(2)
            cells = {(x, y): state for x, y, state in later.cells(states=True).tolist()}
            g.run(2)
        elif choice < 0.85:
            assert {(x, y) for x, y in g.getpattern().cells().tolist()} == {place for place in cells if cells[place]}
        assert (g.getcell(x, y), int(g.getpop())) == (cells.get((x, y), 0), sum(map(bool, cells.values())))


def test_lists_have_two_forms():
    assert g.parse("bo$2bo$3o!") == g.parse("\n.*.\n..*\n***\n") == GLIDER
    assert g.parse("A.pB", 10, 20) == [10, 20, 1, 12, 20, 26, 0]
    assert g.join([1, 2], [0]) == [1, 2, 1]
    assert g.join([], [0]) == []
    assert g.transform([1, 2], 10, 0, 0, -1, 1, 0) == [8, 1]
    assert g.evolve(GLIDER, 4) == g.transform(GLIDER, 1, 1)


@pytest.mark.parametrize(
    ("mode", "states"),
    [("or", [1, 2, 1, 3]), ("copy", [0, 2, 1, 3]), ("xor", [1, 3, 0, 3]), ("and", [0, 0, 1, 0]), ("not", [3, 1, 2, 0])],
)
def test_each_mode_of_putcells(mode, states):
    g.setrule("WireWorld")
    g.putcells(g.parse("3o"))
    g.putcells([0, 0, 0, 1, 0, 2, 2, 0, 1, 3, 0, 3, 0], 0, 0, 1, 0, 0, 1, mode)
    assert [g.getcell(x, 0) for x in range(4)] == states


def test_a_selection_is_turned_copied_and_pasted_with_its_margins():
    g.putcells(GLIDER)
    g.select([-1, -2, 7, 5])
    before = g.hash(g.getselrect())
    for turn in (0, 0, 1, 0, 0, 0):
        g.rotate(turn)
    g.flip(0)
    g.flip(0)
    assert (everything(), g.getselrect()) == (GLIDER, [-1, -2, 7, 5])
    g.cut()
    assert g.empty()
    assert g.getclipstr().endswith("\n2$2bo$3bo$b3o!\n")
    assert g.getclip() == [7, 5, *g.transform(GLIDER, 1, 2)]
    g.setcell(100, 100, 1)
    g.paste(100, 100, "copy")
    assert (g.getpop(), g.hash([100, 100, 7, 5])) == ("5", before)


def test_time_goes_by_steps_and_back():
    g.putcells(GLIDER)
    g.setbase(2)
    g.setstep(12)
    g.step()
    g.setrule("HighLife")
    assert (g.getgen(","), g.getrect()) == ("4,096", [1024, 1024, 3, 3])
    g.reset()
    assert (g.getgen(), g.getrule(), everything()) == ("0", "B3/S23", GLIDER)


def test_a_clone_shares_its_universe_and_a_duplicate_does_not():
    g.putcells(GLIDER)
    assert (g.clone(), g.duplicate()) == (1, 2)
    g.new("")
    g.dellayer()
    g.run(4)
    g.dellayer()
    assert (g.numlayers(), g.getrect()) == (1, [1, 1, 3, 3])


def test_rules_bring_their_algorithms_and_may_be_written_again():
    for rule, algorithm in [("/2/3", "Generations"), ("B3/S23:T30,20", "QuickLife"), ("LifeHistory", "Super")]:
        g.setrule(rule)
        assert g.getalgo() == algorithm
    for state in (1, 2):
        table = f"@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{state}\n"
        Path(g.getdir("rules"), "Mine.rule").write_text(table)
        g.setrule("Mine")
        assert g.evolve([0, 0], 1) == [0, 0, state]
    with pytest.raises(RuntimeError, match="Yours"):
        g.setrule("Yours")


def test_files_are_saved_and_read_in_place():
    g.putcells(GLIDER, 5, -9)
    g.save("no extension", "mc.gz")
    g.store(everything(), "stored.rle")
    g.new("")
    g.open("no extension")
    assert (g.getrect(), g.load("stored.rle")) == ([5, -9, 3, 3], GLIDER)


def test_the_runner_answers_selects_and_saves():
    script = "g.show('first')\ng.run(int(g.getstring('How far?')) + int(g.getstring('More?', '4')))\ng.show(str(g.getselrect()))"
    done = run_script(script, "glider", "--select", "-1,-1,2,2", "--answer", "8", "-o", "left.rle")
    assert (done.returncode, done.stdout) == (0, "[-1, -1, 2, 2]\n")
    assert "More?" in done.stderr
    assert glidr.load("left.rle") == glidr.load("glider").shift(3, 3)


def test_a_query_is_answered_with_a_label():
    script = "g.note(g.query('Again?', '') + g.query('Which?', '', '1', '2'))"
    assert run_script(script, "--answer", "no").stdout == "No1\n"
    assert "one of Yes, No, Cancel" in run_script(script, "--answer", "perhaps").stderr


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("while not g.getevent().startswith('click'): g.doevent('')", "needs Golly's window"),
        ("g.exit('There is no selection.')", "error: There is no selection."),
        ("print 'old'", "Python 2"),
        ("g.setlayer(3)", 'mine.py", line 2'),
    ],
)
def test_a_script_that_cannot_go_on_says_why(script, message):
    done = run_script(script)
    assert done.returncode == 1
    assert message in done.stderr


def test_a_comment_is_not_taken_for_cells_by_copy():
    g.setpattern(glidr.load("#C Look! A glider\nbo$2bo$3o!"))
    g.select(g.getrect())
    g.copy()
    assert g.getclip() == [3, 3, *GLIDER]


def test_a_cell_off_the_grid_is_refused_and_not_dropped():
    g.setrule("B3/S23:T10,8")
    for call in (lambda: g.putcells(GLIDER, 3, 2), lambda: g.evolve([5, 3], 1), lambda: g.setcell(5, 3, 1)):
        with pytest.raises(ValueError, match="outside the grid"):
            call()
    assert g.empty()


def test_states_start_with_the_colours_of_their_rule(tmp_path):
    table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    (tmp_path / "Painted.rule").write_text(f"@RULE Painted\n{table}@COLORS\n2 10 20 30\n")
    g.setrule("Painted")
    assert g.getcolors(2) == [2, 10, 20, 30]
    g.setcolors([2, 1, 1, 1])
    assert g.getcolors(2) == [2, 1, 1, 1]
    g.setcolors([])
    assert g.getcolors()[-4:] == [2, 10, 20, 30]


def test_an_option_stays_in_its_range():
    for name, given, kept in [("opacity", 500, 100), ("boldspacing", 0, 2), ("showgrid", 7, 1)]:
        before = g.setoption(name, given)
        assert g.setoption(name, before) == kept
    with pytest.raises(g.GollyError, match="no state 2"):
        g.setoption("drawingstate", 2)


def test_the_older_names_of_folders_work(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GOLLY_DIR", str(tmp_path))
    assert Path(g.appdir()) == tmp_path
    assert g.datadir() == g.getdir("data")
