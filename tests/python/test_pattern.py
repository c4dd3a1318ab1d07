import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import glidr
import numpy as np
import pytest

COMMAND = Path(sys.executable).with_name("glidr")


def press_ctrl_c_soon():
    # A job started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is Python code, so it runs only if the call lets go of the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()


def test_known_facts():
    acorn = glidr.load("acorn")
    assert acorn.advance(5206).population == 633
    assert (acorn.population, acorn.author) == (7, "Charles Corderman")
    assert acorn.identify().lifespan == 5206
    assert acorn.identify(generations=100).kind == "unknown"
    assert glidr.load("r-pentomino").advance(np.int64(1103)).bounds == (-240, -258, 501, 525)
    assert glidr.load("gosper-gun").advance("1e12").population == 166_666_666_713
    assert glidr.load("xq4_6frc").identify().speed == "c/2 orthogonal"


def test_integers_of_any_size():
    glider = glidr.load("glider")
    far = glider.advance(4 * 10**50)
    assert (far.generation, far.bounds.x) == (4 * 10**50, 10**50)
    assert far == glider.shift(10**50, 10**50)


def test_arrays_agree_with_numpys_own_life():
    cells = np.random.default_rng(1).random((37, 131)) < 0.4
    pattern = glidr.Pattern.from_numpy(cells, "B3/S23:T131,37")
    for _ in range(20):
        around = sum(np.roll(cells, (y, x), (0, 1)).astype(int) for y in (-1, 0, 1) for x in (-1, 0, 1))
        cells = (around == 3) | (cells & (around == 4))
    assert np.array_equal(pattern.advance(20).to_numpy(), cells)


def test_moves_agree_with_numpy():
    states = np.random.default_rng(2).integers(1, 4, (70, 45)).T
    pattern = glidr.Pattern.from_numpy(states, "Star Wars")
    assert np.array_equal(pattern.rotate().to_numpy(), np.rot90(states, -1))
    assert np.array_equal(pattern.flip("x").to_numpy(), states[:, ::-1])
    assert np.array_equal(pattern.flip("y").shift(-9, 2).to_numpy(), states[::-1])
    assert np.array_equal(pattern.crop((3, 4, 5, 6)).to_numpy(), states[4:10, 3:8])
    assert (pattern - pattern).to_numpy().shape == (0, 0)


def test_it_is_a_value():
    left = glidr.load("3o!")
    right = glidr.load("b3o!")
    assert (left | right).population == 4
    assert (left & right).population == 2
    assert (left - right).population == 1
    assert (left ^ right).population == 2
    assert len({left, left.advance(2), right, right.shift(-1, 0), glidr.load("3o!", "HighLife")}) == 3
    assert not left - left
    assert left != "3o!"
    with pytest.raises(AttributeError):
        left.population = 1
    with pytest.raises(TypeError):
        left | 1


def test_pickles_keep_everything(tmp_path):
    (tmp_path / "Keep.rule").write_text("@RULE Keep\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n")
    for pattern in (glidr.load("acorn").advance(2**70), glidr.load("A.B!", "Keep", rules_dir=tmp_path)):
        copy = pickle.loads(pickle.dumps(pattern))
        assert (copy, copy.generation, copy.name) == (pattern, pattern.generation, pattern.name)


def test_a_pickle_of_the_first_release_opens():
    macrocell = b"[M2] (glidr)\n#R B3/S23\n#G 7\n***$\n4 0 0 0 1\n"
    stored = b"cglidr._pattern\n_unpickle\nC" + bytes([len(macrocell)]) + macrocell + b"\x85R."
    pattern = pickle.loads(stored)
    assert pattern == glidr.load("$3o!")
    assert pattern.generation == 7


def test_files_and_warnings(tmp_path):
    later = glidr.load("acorn").advance(100)
    later.save(tmp_path / "a.mc.gz")
    assert glidr.load(tmp_path / "a.mc.gz") == later == glidr.load(later.to_rle())
    with pytest.warns(UserWarning, match="generation"):
        later.save(tmp_path / "a.cells")
    with pytest.raises(OSError, match="no folder"):
        later.save(tmp_path / "none" / "a.rle")


def test_a_missing_file_is_named(tmp_path):
    for call in (glidr.load, glidr.load("glider").save):
        with pytest.raises(FileNotFoundError, match="a.rle"):
            call(tmp_path / "none" / "a.rle")


def test_a_refused_file_is_a_permission_error(tmp_path):
    (tmp_path / "a.rle").write_text("3o!")
    (tmp_path / "a.rle").chmod(0)
    tmp_path.chmod(0o755)
    program = """
import os, glidr
if os.geteuid() == 0:
    os.seteuid(65534)  # Nothing is refused to root.
try:
    glidr.load("a.rle")
except PermissionError as error:
    print("a.rle" in str(error))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "True\n"


def test_an_unknown_rule_names_the_argument_that_helps():
    with pytest.raises(ValueError, match="folder with rules_dir"):
        glidr.load("block", "NoSuchRule")
    with pytest.raises(ValueError, match="folder with rules_dir"):
        glidr.search(seed="k", soups=1, rule="NoSuchRule")


def test_an_interrupted_save_leaves_nothing(tmp_path):
    soup = glidr.load("random:20000x20000")
    press_ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        soup.save(tmp_path / "soup.rle.gz")
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("words", [["no-such.rle"], ["acorn", "B39/S23"], ["x = 1, y = 1\n3o%!"]])
def test_bad_input_has_the_commands_message(words):
    with pytest.raises(FileNotFoundError if words == ["no-such.rle"] else ValueError) as raised:
        glidr.load(*words)
    done = subprocess.run([COMMAND, "run", words[0], *(f"--rule={rule}" for rule in words[1:])], capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (1, f"error: {raised.value}\n")


@pytest.mark.parametrize(
    "call",
    [
        lambda glider: glider.advance(-1),
        lambda glider: glider.advance(1, engine="fast"),
        lambda glider: glider.advance(1, threads=0),
        lambda glider: glider.identify(timeout=-1),
        lambda glider: glider.flip("z"),
        lambda glider: glider.to_numpy((0, 0, 2**70, 1)),
        lambda glider: glider.picture(cell_size=10**6),
        lambda glider: glider.from_numpy([[0.5]]),
        lambda glider: glider.from_numpy([[257]]),
        lambda glider: glider.from_numpy([[2]]),
        lambda glider: glider.from_numpy([1]),
    ],
)
def test_bad_arguments_are_value_errors(call):
    with pytest.raises(ValueError):
        call(glidr.load("glider"))


def test_pictures_need_no_network(tmp_path):
    pulsar = glidr.load("pulsar")
    assert pulsar._repr_png_().startswith(b"\x89PNG")
    assert 'src="data:image/gif;base64,R0lGODlh' in pulsar.animation()._repr_html_()
    pulsar.picture(format="svg", size=(50, 40), theme="dark").save(tmp_path / "a.svg")
    assert 'width="50" height="40"' in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    "endless",
    [
        lambda soup: soup.advance(10**30),
        lambda soup: soup.identify(timeout=1e9),
        lambda soup: soup.animation(frames=10**5, step=10**9),
        lambda _: glidr.search(seed="k", soups=10**12),
    ],
)
def test_long_calls_release_the_gil_and_answer_ctrl_c(endless):
    soup = glidr.load("random:200x200", "B34/S34:T200,200")
    press_ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        endless(soup)
