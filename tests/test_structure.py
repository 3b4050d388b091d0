"""The shape of the package: no circles, and a core that needs little."""

import graphlib
import json
import subprocess
import sys

import grimp
import pytest

from pipwise import solve

BARE = """
import json, sys, threading

sys.modules.update(dict.fromkeys(["llvmlite", "scipy", "highspy", "psutil", "nicegui"]))

def refuse(thread):
    raise RuntimeError("can't start new thread")

threading.Thread.start = refuse
from pipwise import *
"""


def bare(code):
    done = subprocess.run([sys.executable, "-c", BARE + code], capture_output=True, text=True, check=False)
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)


def test_no_files_import_each_other():
    graph = grimp.build_graph("pipwise", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) - {name} for name in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(graph.modules)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("dune.battle", {}),
        ("energy.clash", {}),
        ("iron.mission", {}),
        ("mythic.attack", {"offence": 4, "defence": 5}),
        ("mythos.scene", {}),
        ("slay.fight", {}),
    ],
)
def test_the_core_needs_no_threads_and_no_heavy_library(name, params):
    asked = f"{name!r}, {params!r}"
    found = bare(
        f"found = review({asked}, budget=2)\n"
        f"print(json.dumps([solve({asked}).score, strategy_card({asked}).best, found.score, len(found.findings)]))"
    )
    assert found[:3] == pytest.approx([solve(name, params).score] * 3, abs=1e-9)
    assert found[3] > 0


def test_a_large_rule_is_solved_there_in_python():
    score, path = bare("found = solve('energy.day')\nprint(json.dumps([found.score, found.stats.path]))")
    assert (score, path) == (pytest.approx(solve("energy.day").score, abs=1e-9), "python")


def test_the_limit_on_time_holds_there():
    code = "try: solve('energy.day', {'fights': 6}, limits=Limits(seconds=0.05))\n"
    assert "more than 0.05 seconds" in bare(code + "except LimitError as error: print(json.dumps(error.message))")


def test_plays_are_sampled_there_too():
    code = "print(json.dumps(simulate('slay.task', {'target': 7}, n=2000, seed=1).score))"
    assert bare(code) == pytest.approx(7 / 12, abs=0.04)
