"""A real Dask scheduler and its workers, as separate processes on loopback."""

import csv
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from pipwise import PipwiseError, simulate, sweep
from pipwise.parallel import cluster
from pipwise.parallel.jobs import run_jobs

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SECRET = """
import os
import time
from pathlib import Path

from pipwise import choose, roll, rule
from secret_armour import ARMOUR

HERE = Path(__file__).parent
CALLER, SIGNS = os.getpid(), HERE.parent / "signs"
for name in ("secret.py", "secret_armour.py"):
    (HERE / name).unlink()

def wait_in_a_worker():
    SIGNS.joinpath(str(os.getpid())).touch()
    while os.getpid() != CALLER and not (SIGNS / "go").exists():
        time.sleep(0.02)

@rule
def strike(bonus: int = 0, defence: int = 0) -> bool:
    if bonus == 3:
        wait_in_a_worker()
    face = roll("d6")
    if choose("Reroll?", [False, True]):
        face = roll("d6")
    return face + bonus > defence + ARMOUR
"""


def soon(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise TimeoutError


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        folder.mkdir()
        about = folder / "scheduler.json"
        self.scheduler = self.start(
            "scheduler", "--port", "0", "--scheduler-file", about, DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="1"
        )
        soon(lambda: about.exists() and about.read_text().strip().endswith("}"))
        self.address = json.loads(about.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def start(self, *arguments, **environment):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)} | environment
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_workers(self, count, **environment):
        started = [
            self.start("worker", self.address, "--nthreads", 1, "--no-nanny", **environment) for _ in range(count)
        ]
        self.client.wait_for_workers(count, timeout=60)
        return started

    def close(self):
        self.client.close()
        for process in self.processes:
            with suppress(psutil.NoSuchProcess):
                family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
                process.kill()
                for child in family:
                    child.kill()
            process.wait()


@pytest.fixture
def dask(tmp_path):
    yield (started := Dask(tmp_path / "dask"))
    started.close()


def sweep_of_the_secret(write, *flags):
    write("own/secret_armour.py", "ARMOUR = 2")
    command = [sys.executable, "-m", "pipwise", "sweep", write("own/secret.py", SECRET), "bonus=0..5", "defence=0..7"]
    return subprocess.Popen([*command, "--csv", *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_sweep_of_a_file_that_workers_cannot_see_outlives_one_of_them(dask, write, tmp_path):
    first, second = dask.add_workers(2)
    (signs := tmp_path / "signs").mkdir()
    with sweep_of_the_secret(write, "--scheduler", dask.address) as running:
        try:
            pids = dask.client.run(os.getpid).values()
            busy = soon(lambda: [pid for pid in pids if (signs / str(pid)).exists()])[0]
            assert not list((tmp_path / "own").glob("*.py"))
            psutil.Process(busy).kill()
            (signs / "go").touch()
            table, said = running.communicate(timeout=90)
        finally:
            running.kill()
    assert running.returncode == 0, said
    assert [first.poll(), second.poll()].count(None) == 1
    with sweep_of_the_secret(write, "--workers", "1") as here:
        assert table == here.communicate(timeout=90)[0]
    rows = list(csv.DictReader(table.splitlines()))
    assert len(rows) == 48
    for row in rows:
        misses = min(6, max(0, int(row["defence"]) + 2 - int(row["bonus"]))) / 6
        assert float(row["score"]) == pytest.approx(1 - misses**2)


def test_a_client_an_address_and_an_executor_give_the_simulation_of_one_core(dask):
    dask.add_workers(2)
    dask.client.run_on_scheduler(forgetful())
    expected = simulate("slay.attack", n=6000, seed=4, workers=1)
    for executor in (dask.client, dask.address, dask.client.get_executor()):
        assert simulate("slay.attack", n=6000, seed=4, executor=executor) == expected
    asked = {"params": {"health": [6, 8]}, "policy": "spend", "n": 100, "seed": 1}
    assert sweep("slay.fight", executor=dask.client, **asked).cells == sweep("slay.fight", workers=1, **asked).cells
    assert dask.client.status == "running"


def test_a_set_that_the_workers_order_otherwise_keeps_the_work_here(dask):
    dask.add_workers(1, PYTHONHASHSEED="4000000001")
    dask.client.run_on_scheduler(forgetful())
    foes, notes = {"orc", "imp", "bat"}, []
    ended = run_jobs(lambda shared, at: list(shared)[at], foes, range(3), executor=dask.client, note=notes.append)
    assert [done.value for done in sorted(ended)] == list(foes)
    assert len(notes) == 1 and "one core" in notes[0]


def test_a_job_that_kills_every_worker_it_meets_fails_and_the_rest_go_on(dask):
    dask.start("worker", dask.address, "--nthreads", 1, "--nworkers", 2)
    dask.client.wait_for_workers(2, timeout=60)
    ended = sorted(run_jobs(lambda _, n: os._exit(9) if n == 2 else n, None, range(6), executor=dask.client))
    assert [done.value for done in ended] == [0, 1, None, 3, 4, 5]
    assert "the worker died" in str(ended[2].error)


def forgetful():
    """A function after which a process cannot import Pipwise."""
    return lambda: __import__("sys").modules.update(pipwise=None)


def test_a_cluster_that_cannot_do_the_work_is_a_clear_error(dask, write, monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.2)
    with pytest.raises(PipwiseError, match=r"has no workers\nStart some with: dask worker tcp://127.0.0.1:"):
        simulate("d6", executor=dask.address)
    old = write("old/pipwise-0.0.1.dist-info/METADATA", "Name: pipwise\nVersion: 0.0.1\n")
    dask.add_workers(1, PYTHONPATH=str(old.parent.parent))
    with pytest.raises(PipwiseError, match=r"has Pipwise 0.0.1 on Python"):
        simulate("d6", executor=dask.address)
    dask.client.run(forgetful())
    with pytest.raises(PipwiseError, match="has no Pipwise"):
        simulate("d6", executor=dask.address)


@pytest.mark.parametrize(("lost", "said"), [("scheduler", "no longer answers"), ("worker", "has no workers")])
def test_losing_the_whole_cluster_on_the_way_is_a_clear_error(dask, monkeypatch, lost, said):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 3)
    victim = {"worker": dask.add_workers(1)[0], "scheduler": dask.scheduler}[lost]
    dask.client.close()
    with pytest.raises(PipwiseError, match=said):
        simulate("3d6", n=10**10, executor=dask.address, progress=lambda _: victim.kill())


def test_an_unreachable_scheduler_is_a_clear_error(python):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        ran = python("-m", "pipwise", "sweep", "mythic.attack", "offence=1..2", "--scheduler", address)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert ran.stderr.startswith(f"cannot reach a scheduler at {address}\n") and len(ran.stderr.splitlines()) == 2


@pytest.mark.parametrize("address", ["", "8786", "tcp://", "tcp://127.0.0.1:99999", "two words:1"])
def test_an_address_that_is_none_is_refused(address):
    with pytest.raises(PipwiseError, match="cannot read"):
        simulate("d6", executor=address)


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with socket.socket() as reserved, pytest.raises(PipwiseError, match=r"dask\[distributed\]"):
        reserved.bind(("127.0.0.1", 0))
        simulate("d6", executor=f"127.0.0.1:{reserved.getsockname()[1]}")
