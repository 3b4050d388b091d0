"""The commands on a real terminal."""

import os
import select
import subprocess
import sys
from contextlib import contextmanager, suppress

import leaky
import pytest

pty = pytest.importorskip("pty")

RULE = """
from pipwise import reveal, rule

@rule
def hands():
    first, second = reveal("Hand", ["rock", "paper"], ["lizard", "scissors"])
    return (first, second) == ("rock", "scissors")
"""
PATIENCE = 30
WIPE = "\x1b[2J\x1b[3J"


class Terminal:
    def __init__(self, end):
        self.end = end

    def read_until(self, text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([self.end], [], [], PATIENCE)[0], seen
            seen += os.read(self.end, 4096)
        return seen.decode()

    def type(self, text):
        os.write(self.end, text.encode())


@contextmanager
def terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    kept = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    process = subprocess.Popen(
        [sys.executable, "-m", "pipwise", *arguments],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
        env=kept | {"TERM": "xterm"} | environment,
    )
    try:
        yield Terminal(ours)
        assert process.wait(PATIENCE) == 0
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_two_people_at_one_keyboard_do_not_see_each_others_pick(tmp_path):
    (tmp_path / "hands.py").write_text(RULE)
    with terminal("play", str(tmp_path / "hands.py"), "--side", "both") as screen:
        screen.read_until("(hidden) > ")
        screen.type("rokc\n")
        seen = screen.read_until("(hidden) > ")
        screen.type("rock\n")
        seen += screen.read_until("(hidden) > ")
        assert "side 1" in seen
        assert "rock" not in seen
        assert "rokc" not in seen
        screen.type("sci\n")
        seen = screen.read_until("Side 0 wins")
        assert "Side 0: Hand -> rock" in seen
        assert "Side 1: Hand -> scissors" in seen


def test_ctrl_d_leaves_a_play():
    with terminal("play", "slay.attack") as screen:
        screen.read_until("\n> ")
        screen.type("\x04")


@pytest.mark.parametrize(("environment", "styled"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_the_title_is_bold_unless_colour_is_turned_off(environment, styled):
    with terminal("odds", "2d6", **environment) as screen:
        assert ("\x1b[" in screen.read_until("median")) == styled


def test_the_screen_is_wiped_before_it_is_handed_over():
    with terminal("play", f"{leaky.__file__}:hands", "--side", "both") as screen:
        for side, own, other in ((0, "raven otter", "amber jade"), (1, "amber jade", "raven otter")):
            before = screen.read_until(f"Hand the screen to side {side}")
            assert (WIPE in before) == bool(side) and "->" not in before
            screen.type("\n")
            seen = screen.read_until("\n> ")
            assert any(word in seen for word in own.split()) and not any(word in seen for word in other.split())
            screen.type("2\n")
        assert "alone" not in screen.read_until("Outcome").split(WIPE)[1]
