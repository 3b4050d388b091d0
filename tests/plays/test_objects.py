"""Objects as play shows them: by name, with the fields that differ, and twins apart."""

import json
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

import pytest

from pipwise import Limits, PipwiseError, choose, draw, play, reveal, roll, rule, say, show, simulate, solve
from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.language.labels import Lineup, describe, label, option_words
from pipwise.language.values import told_value
from pipwise.plays.match import Match
from pipwise.plays.narration import play_data
from pipwise.plays.players import people
from pipwise.plays.typed_answers import search
from pipwise.render.bars import outcome_cells
from pipwise.render.table import Table
from pipwise.strategy.wording.endings import ending_lines
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.play import Game
from pipwise.workbench.jobs.play import play as play_job
from pipwise.workbench.jobs.scenes import Screen, Seats, ask_of, story_of
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work


@dataclass
class Creature:
    name: str = "Goblin"
    hp: int = 7
    ac: int = 15


class Goblin:
    def __init__(self):
        self.hp, self.ac = 7, 15


class Slotted:
    __slots__ = ("ac", "hp")
    name = "Goblin"

    def __init__(self):
        self.hp, self.ac = 7, 15


class Worded(Creature):
    def __str__(self):
        return f"{self.name} (hp {self.hp})" if self.hp < 7 else self.name


class Unit(NamedTuple):
    name: str = "Goblin"
    hp: int = 7


@dataclass(frozen=True)
class Frozen:
    name: str = "Goblin"
    hp: int = 7


class Stance(Enum):
    ALL_OUT = 1
    GUARD = 2


KINDS = {
    "dataclass": Creature,
    "plain": Goblin,
    "slots": Slotted,
    "worded": Worded,
    "tuple": Unit,
    "frozen": Frozen,
    "dict": lambda: {"name": "Goblin", "hp": 7, "ac": 15},
}


def hp_of(foe):
    return foe["hp"] if isinstance(foe, dict) else foe.hp


def hurt(foe):
    if isinstance(foe, Unit | Frozen):
        return foe._replace(hp=foe.hp - 4) if isinstance(foe, Unit) else replace(foe, hp=foe.hp - 4)
    if isinstance(foe, dict):
        foe["hp"] -= 4
    else:
        foe.hp -= 4
    return foe


@rule
def skirmish(kind="dataclass", blows=4, fails=False):
    foes = [KINDS[kind]() for _ in range(3)]
    for _ in range(blows):
        target = choose("Target", [foe for foe in foes if hp_of(foe) > 0])
        foes = [hurt(foe) if foe is target else foe for foe in foes]
    if fails:
        raise ValueError(Goblin())
    return sum(hp_of(foe) <= 0 for foe in foes)


def stopped(target, picks=(), audience=None, **params):
    """A match, and the choice that it waits at after these picks."""
    match = Match(terms_of(pose(target, params, None, None), None, None), 0, people((0, 1), False), audience=audience)
    part = match.advance()
    for at in picks:
        match.give((at,))
        part = match.advance()
    return match, part


def texts(steps):
    return [step.text for step in steps]


@pytest.mark.parametrize("kind", KINDS)
def test_a_twin_keeps_its_number(kind):
    match, choice = stopped(skirmish, kind=kind)
    assert match.lineup(choice).lines == ["Goblin 1", "Goblin 2", "Goblin 3"]
    match, choice = stopped(skirmish, [0, 0, 1], kind=kind)
    offered = ["Goblin 2" + " (hp 7)" * (kind != "worded"), "Goblin 3 (hp 3)"]
    assert match.lineup(choice).lines == offered
    assert [option.text for option in ask_of(match, choice, Screen()).options] == offered
    assert story_of(match, choice, Screen(), lambda at: "")[-1].result == "Goblin 3"
    assert match.undo() and match.lineup(match.advance()).lines == ["Goblin 2", "Goblin 3"]


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_shown_can_be_given(kind):
    played = play(skirmish, {"kind": kind}, choices=["goblin 2", "Goblin 2 (hp 3)", "#2", "Goblin 3"])
    assert played.outcome == 2 and played.steps[2].text == "Target -> Goblin 3"
    with pytest.raises(PipwiseError, match="'Goblin 1' is not an option"):
        play(skirmish, {"kind": kind}, choices=["Goblin 1"] * 3)


BRAWL = """
from pipwise import choose, rule

class Rat:
    hp = 9

@rule
def brawl():
    rats = [Rat(), Rat()]
    for _ in range(3):
        choose("Bite", rats).hp -= 1
    return rats[0].hp
"""


def test_the_workbench_goes_on_after_objects_have_changed(tmp_path):
    (tmp_path / "brawl.py").write_text(BRAWL)
    work, game = Work(Folder(tmp_path), Limits(), lambda note: None), Game(Topic("brawl.py:brawl"), 1)
    for _ in range(3):
        game, scene = play_job(work, game, Seats())
        game = game._replace(answers={**game.answers, scene.ask.spot: "0"})
    assert play_job(work, game, Seats())[1].ending == ["Outcome: 6"]


def test_the_words_that_python_writes_still_serve():
    raw = ["#2", "Creature(name='Goblin', hp=3, ac=15)", Creature(), "#1"]
    assert play(skirmish, choices=raw).outcome == 2
    assert label(Creature()) == "Creature(name='Goblin', hp=7, ac=15)"


def test_a_number_names_a_twin_and_not_its_health():
    match, choice = stopped(skirmish, [2, 2, 0], blows=5)
    assert match.lineup(choice).lines == ["Goblin 1 (hp 3)", "Goblin 2 (hp 7)"]
    found = [search(text, match.lineup(choice)) for text in ("goblin 3", "gob 2", "hp 3", "gob")]
    assert found == [[], [1], [0], [0, 1]]


def test_twins_are_numbered_by_their_list_though_some_were_never_offered():
    @rule
    def ambush():
        foes = [Goblin() for _ in range(3)]
        foes[0].hp = 0
        _, foe = choose("Do", [(verb, foe) for verb in ("attack", "shove") for foe in foes[:0:-1]])
        say(f"{foe} reels.")
        say(foe)
        show(roll(foes[1:]))
        return "won", foe

    match, choice = stopped(ambush)
    assert match.lineup(choice).lines == ["attack Goblin 3", "attack Goblin 2", "shove Goblin 3", "shove Goblin 2"]
    assert texts(play(ambush, choices=["shove goblin 3"], dice=["Goblin 2"]).steps) == [
        "Do -> shove Goblin 3",
        "Goblin 3 reels.",
        "Goblin 3 (hp 7, ac 15)",
        "roll -> Goblin 2",
        "shown -> Goblin 2 (hp 7, ac 15)",
    ]
    assert ending_lines(stopped(ambush, [0])[0]) == ["Outcome: won", "Foe: Goblin 3 (hp 7, ac 15)"]


@dataclass
class Attack:
    target: Creature


def test_moves_against_twins_are_told_by_their_targets():
    @rule
    def melee():
        foes = [Creature(), Creature()]
        moves = [Attack(foe) for foe in foes]
        return choose("Do", moves).target.hp

    match, choice = stopped(melee)
    assert match.lineup(choice).lines == ["Attack (target Goblin 1)", "Attack (target Goblin 2)"]


def test_advice_and_policies_use_the_words():
    assert play(skirmish, choices=[None, "Goblin 2"], advise=True).steps[1].labels[1:] == (
        "Goblin 2 (hp 7)",
        "Goblin 3 (hp 7)",
    )
    played = play(skirmish, {"blows": 1}, policy=lambda prompt, options: "Goblin #2")
    assert texts(played.steps) == ["Target -> Goblin 2"]


def test_errors_tell_the_way_there():
    params = {"kind": "plain", "blows": 3, "fails": True}
    with pytest.raises(PipwiseError) as played:
        play(skirmish, params, choices=["#1", "#1", "#2"])
    assert played.value.trail == ["Target -> Goblin 1", "Target -> Goblin 1", "Target -> Goblin 3"]
    assert played.value.message == "the rule raised ValueError: Goblin"
    with pytest.raises(PipwiseError) as sampled:
        simulate(skirmish, params, n=1, policy=lambda prompt, options: options[-1])
    assert sampled.value.trail == [f"Target -> Goblin #{place} (ac 15)" for place in (3, 3, 2)]
    with pytest.raises(PipwiseError) as solved:
        solve(skirmish, params)
    assert "Reached by: Target -> Goblin #" in str(solved.value) and "0x" not in str(solved.value)


@dataclass
class Spell:
    name: str
    stance: Stance
    notes: str = field(default="long", repr=False)


class Step(NamedTuple):
    x: int
    y: int


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ([Creature("Ann", 3), Creature("Bo", 4), "pass"], ["Ann (hp 3)", "Bo (hp 4)", "pass"]),
        ([Creature(), Creature(hp=2), Creature()], ["Goblin #1 (hp 7)", "Goblin #2 (hp 2)", "Goblin #3 (hp 7)"]),
        ([Step(0, 1), Step(0, 2)], ["Step (x 0, y 1)", "Step (x 0, y 2)"]),
        ([{"gold": 1, "stance": Stance.GUARD}, {}], ["gold 1, stance guard", "none"]),
        (
            [Spell("Zap", Stance.ALL_OUT), Spell("Zap", Stance.GUARD, "")],
            ["Zap (stance all out)", "Zap (stance guard)"],
        ),
        ([[Creature("Ann"), Creature("Bo")], []], ["Ann, Bo", "none"]),
        ([3, 3, (1, 2), Stance.ALL_OUT, object()], ["3", "3", "1 2", "all out", "object"]),
    ],
)
def test_options_alone(options, lines):
    assert option_words(options) == lines


def test_objects_that_hold_each_other():
    @rule
    def feud():
        ann, bo = Creature("Ann"), Creature("Bo")
        left, right = Goblin(), Goblin()
        left.foe, right.foe, left.owner, right.owner = right, left, ann, bo
        return choose("Who", [left, right])

    match, _ = stopped(feud, [1])
    assert "Bo" in match.steps[0].text
    assert json.loads(json.dumps(play_data(match)))["outcome"]["foe"]["foe"] == "Goblin"


def test_like_cards_can_be_typed_by_their_name():
    @rule
    def deal():
        return len(draw(2, [Goblin(), Goblin(), Creature("Ann")]))

    assert texts(play(deal, dice=["goblin, goblin"]).steps) == ["draw 2 -> " + ", ".join(["Goblin (hp 7, ac 15)"] * 2)]
    with pytest.raises(PipwiseError, match="the deck has only 1 of Ann"):
        play(deal, dice=["ann, ann"])


def test_a_table_shows_the_fields_that_differ():
    @rule
    def survivor():
        last = Slotted()
        last.hp = roll("d2")
        return {"last": last, "hero": Creature("Ann", last.hp)}

    for table in (Table(solve(survivor).table), Table(simulate(survivor, n=30, seed=1).table)):
        assert [outcome_cells(table, each)[1] for each in table.outcomes] == ["Ann (hp 1)", "Ann (hp 2)"]
        assert len(table.outcomes) == 2


class Masked:
    def __init__(self, prize):
        self.prize = prize

    def __str__(self):
        return "Door"


@rule
def shell_game():
    """The twins are met in the open, and then swapped or not in secret."""
    twins = [Creature(), Creature()]
    first = choose("Mark", twins)
    swapped = roll([False, True], seen_by=[])
    twins = twins[::-1] if swapped else twins
    choose("Taunt", [first, Creature(hp=3 + swapped), Creature(ac=swapped)], by=1)
    show(first, {"a": 1, "b": 2} if swapped else {"b": 2, "a": 1})
    reveal("Open", [Masked(swapped), Masked(not swapped)], ["wait"])
    return choose("Find", twins) is first


def test_words_give_no_secret_away():
    views = [
        texts(play(shell_game, dice=[swapped], choices=["#1", "#1", "#2", "#2"]).view(0)) for swapped in (False, True)
    ]
    assert views[0] == views[1]
    assert views[0][1:4] == [
        "Taunt -> Goblin (hp 7, ac 15)",
        "shown -> Goblin (hp 7, ac 15), a 1, b 2",
        "Open -> Door #2",
    ]
    assert views[0][-1] == "Find -> Goblin #2"


def test_one_object_has_all_its_fields():
    assert describe(Slotted()) == "Goblin (ac 15, hp 7)"
    assert told_value([Creature("Ann")]) == "Ann (hp 7, ac 15)"
    assert Lineup([Slotted()]).lines == ["Goblin"]
