import importlib.metadata
import json
import os
import pickle
import signal
import subprocess
import sys
import time
import warnings

import dask
import glidr
import glidr.dask
import pytest
from distributed import Client


@pytest.fixture
def client():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        yield client


def test_ranges_add_up_to_the_commands_census(tmp_path):
    head = glidr.search(seed="k", soups=300)
    tail = glidr.search(seed="k", first=300, soups=200, threads=1)
    head.save(tmp_path / "head.json")
    words = ["search", "--seed", "k", "--soups", "500", "--json", "--resume", tmp_path / "head.json"]
    said = json.loads(subprocess.check_output([sys.executable, "-m", "glidr", *words]))
    whole = pickle.loads(pickle.dumps(head + tail))
    assert (whole.soups, whole.census, whole.samples) == (500, said["census"], said["samples"])
    with pytest.raises(ValueError, match="twice"):
        whole + tail


def test_a_checkpoint_of_another_search_is_refused_and_kept(tmp_path):
    path = tmp_path / "census.json"
    first = glidr.search(seed="k", soups=10, checkpoint=path)
    with pytest.raises(ValueError, match="does not belong"):
        glidr.search(seed="other", soups=10, checkpoint=path)
    assert glidr.SearchResult.load(path) == first


def test_a_pickle_of_the_first_release_opens():
    census = (
        b'{"format":"glidr-census","version":1,"seed":"k","rule":"B3/S23","symmetry":"C1","ranges":[[0,2]],'
        b'"objects":{"xs4_33":{"count":7,"soups":[0]}},"unsettled":[1],"longest":[[0,90]]}'
    )
    result = pickle.loads(b"cglidr._search\n_unpickle\nC" + bytes([len(census)]) + census + b"\x85R.")
    assert result.soups == 2
    assert result.census == {"xs4_33": 7}
    assert result.samples == {"xs4_33": ["k0"]}
    assert result.unsettled == ["k1"]
    assert result.longest_lived == [("k0", 90)]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_checkpoint_has_one_owner_who_saves_it_when_told_to_stop(tmp_path, number):
    path = tmp_path / "census.json"
    program = f"""
import signal, glidr
signal.signal({int(number)}, signal.SIG_DFL)  # The tests may be running under nohup.
glidr.search(seed="k", soups=10**12, threads=1, checkpoint="census.json")
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) as owner:
        try:
            while not path.exists() and owner.poll() is None:
                time.sleep(0.01)
            with pytest.raises(OSError, match="another job"):
                glidr.search(seed="k", soups=1, checkpoint=path)
            # Only a save at the end brings the file back.
            path.unlink()
        finally:
            owner.send_signal(number)
    assert owner.returncode == -number
    assert os.listdir(tmp_path) == ["census.json"]
    assert glidr.search(seed="k", soups=1, checkpoint=path).soups >= 1


def test_no_soup_is_lost_or_counted_twice_when_a_worker_is_killed(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill(done):
        if victims and 1000 < done < 15_000:
            os.kill(victims.pop(), signal.SIGKILL)

    spread = glidr.dask.search(client, seed="k", soups=20_000, progress=kill)
    assert not victims
    assert spread == glidr.search(seed="k", soups=20_000)


def test_a_vast_search_keeps_few_tasks_and_resumes(client, tmp_path):
    path = tmp_path / "census.json"
    tasks = []

    def stop_soon(done):
        tasks.append(len(client.futures))
        if len(tasks) == 5:
            raise KeyboardInterrupt

    search = {"seed": "k", "rule": "B38/S23", "symmetry": "C2_1"}
    with pytest.raises(KeyboardInterrupt):
        glidr.dask.search(client, soups=10**12, checkpoint=path, progress=stop_soon, **search)
    assert max(tasks) <= 6
    stored = json.loads(path.read_text())
    soups = stored["ranges"][-1][1] + 300
    # A mark in the checkpoint shows that its soups are not run again.
    stored["objects"]["mark"] = {"count": 1, "soups": []}
    path.write_text(json.dumps(stored))
    resumed = glidr.dask.search(client, soups=soups, checkpoint=path, **search)
    assert resumed.census == glidr.search(soups=soups, **search).census | {"mark": 1}


def test_a_checkpoint_alone_resumes_a_search(tmp_path):
    path = tmp_path / "census.json"
    first = glidr.search(soups=20, rule="HighLife", symmetry="D2_x", checkpoint=path)
    more = glidr.search(soups=30, checkpoint=path)
    assert more == glidr.search(seed=first.seed, soups=30, rule="HighLife", symmetry="D2_x")


def test_any_patterns_have_a_census():
    assert glidr.census(map(glidr.load, ["block", "blinker", "block"])).census == {"xs4_33": 2, "xp2_7": 1}


def test_with_no_workers_it_says_so_saves_and_waits(client, tmp_path):
    path = tmp_path / "census.json"
    counted = []
    saved = []

    def lose_the_workers(done):
        if not counted:
            client.cluster.scale(0)
        counted.append(done)

    def bring_one_back(message, *_):
        if "no workers" in str(message):
            saved.append((glidr.SearchResult.load(path).soups, counted[-1]))
            client.cluster.scale(1)

    with warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = bring_one_back
        spread = glidr.dask.search(client, seed="k", soups=60_000, checkpoint=path, progress=lose_the_workers)
    [(in_file, in_memory)] = saved
    assert 0 < in_file == in_memory < 60_000
    assert spread == glidr.search(seed="k", soups=60_000)


def test_another_version_is_refused_at_the_start_and_later(client, monkeypatch):
    def pretend_to_be_old():
        glidr._native.VERSION = "0.0.1"

    client.run(pretend_to_be_old)
    with pytest.raises(RuntimeError, match="a worker has glidr 0.0.1"):
        glidr.dask.search(client, seed="k", soups=10)
    monkeypatch.setattr(glidr._native, "VERSION", "9.9.9")
    with pytest.raises(RuntimeError, match=f"has glidr {importlib.metadata.version('glidr')} and the client has 9.9.9"):
        glidr.dask.search(client, seed="k", soups=10)


def test_sigterm_saves_a_search_on_a_cluster(client, tmp_path):
    program = f"""
import signal, glidr.dask, distributed
def stop(done):
    print(done, flush=True)
    signal.raise_signal(signal.SIGTERM)
client = distributed.Client("{client.scheduler.address}")
glidr.dask.search(client, seed="k", soups=10**12, checkpoint="census.json", progress=stop)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, stdout=subprocess.PIPE, check=False)
    assert done.returncode == -signal.SIGTERM
    assert glidr.SearchResult.load(tmp_path / "census.json").soups == int(done.stdout) > 0


def test_ctrl_c_saves_a_search_that_has_no_checkpoint(interrupt, capsys):
    interrupt()
    with pytest.raises(KeyboardInterrupt):
        glidr.search(seed="k", soups=10**12)
    assert "checkpoint='glidr-search.json'" in capsys.readouterr().err
    assert glidr.SearchResult.load("glidr-search.json").soups > 0


def test_a_census_is_in_the_rule_of_its_patterns():
    in_seeds = glidr.load("o$bo!", "B2/S")
    assert glidr.census([in_seeds]).census == {"xp2_12": 1}
    assert glidr.census([in_seeds], rule="Life").census == {}
    with pytest.raises(ValueError, match="pattern 2 is in the rule B2/S"):
        glidr.census([glidr.load("block"), in_seeds])


def test_a_task_that_dask_gives_up_is_sent_again():
    settings = {"distributed.scheduler.allowed-failures": 0}
    with (
        dask.config.set(settings),
        Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(_soups):
            if victims:
                os.kill(victims.pop(), signal.SIGKILL)

        result = glidr.dask.search(client, seed="k", soups=6000, progress=kill_one)
    assert result == glidr.search(seed="k", soups=6000)
