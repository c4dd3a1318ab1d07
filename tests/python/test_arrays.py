import signal
import subprocess
import sys

import glidr
import numpy as np
import pytest


def plain(boards, born, stay, edges):
    padded = np.pad(boards, [(0, 0)] * (boards.ndim - 2) + [(1, 1)] * 2, "wrap" if edges == "wrap" else "constant")
    counts = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (-2, -1)).sum((-2, -1)) - boards
    return np.where(boards, np.isin(counts, stay), np.isin(counts, born)).astype(np.uint8)


def soups(*shape):
    return np.random.default_rng(1).integers(0, 2, shape, np.uint8)


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize(("born", "stay"), [([3], [2, 3]), ([0, 1, 7], [1]), ([0, 4], [3, 8])])
def test_boards_have_their_true_states(born, stay, edges):
    rule = "B{}/S{}".format("".join(map(str, born)), "".join(map(str, stay)))
    boards = soups(2, 5, 7, 33)
    steps = glidr.trajectory(boards, 3, rule=rule, edges=edges)
    assert steps.shape == (4, 2, 5, 7, 33)
    assert np.array_equal(steps[0], boards)
    assert np.array_equal(steps[1:], plain(steps[:-1], born, stay, edges))
    assert np.array_equal(glidr.evolve(boards, 3, rule=rule, edges=edges), steps[3])


@pytest.mark.parametrize("dtype", [bool, np.int8, ">i4", np.float32])
def test_any_dtype_and_strides_give_the_same(dtype):
    boards = soups(4, 10, 12)
    view = boards.astype(dtype).transpose(0, 2, 1)[::-1, ::2]
    assert np.array_equal(glidr.evolve(view), plain(view.astype(np.uint8), [3], [2, 3], "wrap"))


def test_no_boards_and_no_cells_are_fine():
    assert glidr.evolve(soups(0, 8, 8)).shape == (0, 8, 8)
    assert glidr.trajectory(soups(3, 0, 8), 2).shape == (3, 3, 0, 8)


@pytest.mark.parametrize(
    ("boards", "options", "message"),
    [
        ([[0, 2]], {}, "no state 2"),
        ([[0, 256]], {}, "from 0 to 255"),
        ([[0.5]], {}, "whole numbers"),
        ([0, 1], {}, "two dimensions"),
        ([[1]], {"edges": "mirror"}, "wrap"),
        ([[1]], {"rule": "B3/S23:T9,9"}, "no grid"),
    ],
)
def test_bad_boards_are_refused(boards, options, message):
    with pytest.raises(ValueError, match=message):
        glidr.evolve(boards, **options)
    with pytest.raises(ValueError, match=message):
        glidr.trajectory(boards, 0, **options)


def test_ctrl_c_stops_many_boards(interrupt):
    boards = soups(5000, 32, 32)
    interrupt()
    with pytest.raises(KeyboardInterrupt):
        glidr.evolve(boards, 4_000_000)


def test_arrays_hold_the_true_states_under_b0():
    board = soups(8, 8)
    later = glidr.Pattern.from_numpy(board, "B04/S38:T8,8").advance()
    assert np.array_equal(later.to_numpy(), plain(board, [0, 4], [3, 8], "wrap"))
    assert np.array_equal(glidr.Simulation(later).to_numpy(), np.asarray(later))
    assert np.array_equal(later.to_numpy(), 1 - later.to_numpy(true_states=False))


def test_booleans_may_hold_255_as_pillows_do():
    raw = np.array([[0, 255, 0], [0, 0, 255], [255, 255, 255]], np.uint8).view(bool)
    assert glidr.Pattern.from_numpy(raw) == glidr.load("glider")


def test_what_numpy_saves_is_read(tmp_path):
    board = soups(9, 90)
    for dtype in (bool, np.uint8, int, float):
        np.save(tmp_path / "a.npy", np.asfortranarray(board, dtype))
        np.savetxt(tmp_path / "b.txt", board.astype(dtype))
        (tmp_path / "c.txt").write_text(repr(board.astype(dtype)))
        for name in ("a.npy", "b.txt", "c.txt"):
            assert glidr.load(tmp_path / name) == glidr.Pattern.from_numpy(board)


def test_a_board_on_each_row_loads_as_an_array(tmp_path):
    path = tmp_path / "train.csv"
    path.write_text("id,delta,start_0,start_1,start_2,start_3,stop_0,stop_1,stop_2,stop_3\n7,1,0,1,1,1,1,1,1,1\n")
    assert glidr.load_boards(path, "start").tolist() == [[[0, 1], [1, 1]]]
    assert glidr.load_boards(path, "stop", width=4).shape == (1, 1, 4)
    with pytest.raises(ValueError, match="columns='start' or columns='stop'"):
        glidr.load_boards(path)
    with pytest.raises(ValueError, match="load_boards"):
        glidr.load(path)


def test_a_script_that_runs_again_goes_on_from_its_checkpoint_and_spares_other_files(tmp_path):
    acorn = glidr.load("acorn")
    for _ in range(2):
        run = glidr.Simulation(acorn)
        for generation in (100, 200):
            run.advance(to=generation, checkpoint=tmp_path / "a.mc")
            assert run.pattern == acorn.advance(generation)
    with pytest.raises(ValueError, match="another job"):
        glidr.Simulation(glidr.load("glider")).advance(checkpoint=tmp_path / "a.mc")
    assert glidr.load(tmp_path / "a.mc").generation == 200


FORKING = """
import os, signal, glidr
run = glidr.Simulation(glidr.load("random:2000x2000", "B3/S23:T2000,2000"), threads=2)
run.advance(50)
if os.fork() == 0:
    signal.alarm(60)
    run.advance(50)
    print(run.generation)
else:
    os.wait()
"""


def test_a_forked_child_can_use_a_simulation():
    assert subprocess.check_output([sys.executable, "-c", FORKING], text=True) == "100\n"


def test_a_simulation_steps_counts_and_settles():
    run = glidr.Simulation(glidr.load("r-pentomino"))
    assert list(run.populations(3, 2)) == [5, 7, 9]
    run.advance()
    assert np.array_equal(run.to_numpy(), glidr.load("r-pentomino").advance(4).to_numpy())
    with pytest.warns(UserWarning, match="not settled"):
        run.advance_until_stable(96)
    assert run.generation == 100
    run.advance_until_stable()
    assert (run.generation, run.population) == (1103, 116)
    with pytest.raises(ValueError, match="past"):
        run.advance(to=5)
    with pytest.raises(ValueError, match="does not settle"):
        glidr.Simulation(glidr.load("gosper-gun")).advance_until_stable()


def test_ctrl_c_keeps_the_generation_reached_and_saves_it(interrupt, tmp_path):
    start = glidr.load("random:200x200", "B34/S34:T200,200")
    run = glidr.Simulation(start)
    interrupt()
    with pytest.raises(KeyboardInterrupt):
        run.advance("1e15", checkpoint=tmp_path / "state.mc")
    saved = glidr.load(tmp_path / "state.mc")
    assert saved.generation == run.generation > 0
    assert saved == run.pattern == start.advance(run.generation)


def test_sigterm_saves_a_simulation(tmp_path):
    program = """
import glidr, signal, threading
threading.Timer(0.5, signal.raise_signal, [signal.SIGTERM]).start()
glidr.Simulation(glidr.load("random:200x200", "B34/S34:T200,200")).advance("1e15", checkpoint="state.mc")
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=False).returncode == -signal.SIGTERM
    assert glidr.load(tmp_path / "state.mc").generation > 0


def test_cells_go_out_and_come_back():
    soup = glidr.load("random:20x20", "345/2/4").advance(2)
    assert glidr.Pattern.from_cells(soup.cells(states=True), soup.rule) == soup
    assert all(soup.get(x, y) == state for x, y, state in soup.cells(states=True))
    assert glidr.Pattern.from_cells({(0, 0), (1, 0), (2, 0)}) == glidr.load("3o!")
    assert glidr.Pattern.from_cells([]).cells().shape == (0, 2)
    for bad in ([(0.5, 1)], [(2**63, 0)], [(2**70, 0)], [1, 2], [(0, 0, 2)]):
        with pytest.raises(ValueError, match="whole numbers|rows of x and y|no state"):
            glidr.Pattern.from_cells(bad)


def test_vast_populations_keep_all_their_digits():
    assert glidr.load("gosper-gun").populations(30 * 10**20, 30 * 10**20)[-1] == 36 + 5 * 10**20
