"""The jobs behind Play and Table, without a browser: honest dice, lost workers and writes that run twice."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from pipwise import Campaign, PipwiseError
from pipwise.limits import Limits
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.faces import logged_line, seeded_dice, typed_dice
from pipwise.workbench.jobs.play import Game, play, roll
from pipwise.workbench.jobs.scenes import Seats
from pipwise.workbench.jobs.table import edits, forms
from pipwise.workbench.jobs.table.actions import Doing, Reply, act
from pipwise.workbench.jobs.table.campaign_file import Place
from pipwise.workbench.jobs.table.overview import look
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work
from pipwise.workbench.workers import Pool
from pipwise.workbench.write_queue import WritingLane

CAMP = Place("camp.pip")
REAL = Seats(real_dice=True)


@pytest.fixture
def worker(tmp_path, monkeypatch):
    """Makes a worker that remembers nothing."""
    monkeypatch.chdir(tmp_path)
    return lambda: Work(Folder(tmp_path), Limits(), lambda note: None)


@pytest.fixture
def camp(tmp_path):
    campaign = Campaign(tmp_path / "camp.pip")
    campaign.add("Ada", "slay")
    campaign.add("Grik", "slay", {"kind": "bandit"}, foe=True)
    return campaign


def faces(rolled):
    return tuple(die.value for die in rolled.pools[0].dice)


def test_single_dice_have_their_true_chances_given_the_total():
    seen = Counter(faces(seeded_dice("3d6kh2", 3, str(seed))) for seed in range(300))
    assert seen.keys() == {(2, 1, 1), (1, 2, 1), (1, 1, 2)}
    assert all(70 < count < 130 for count in seen.values())


def test_no_dice_are_made_up():
    assert seeded_dice("20d6", 120, "1") is None
    assert typed_dice("2d6", 7, "7") is None
    assert typed_dice("2d6", 8, "3 4") is None
    assert faces(typed_dice("2d6+1", 8, "3+4")) == (3, 4)
    assert not logged_line("pool", "pool of 1 -> 1 2", None).throws
    assert [face.text for face in logged_line("pool", "2d6 -> 1 2", None).throws[0].faces] == ["1", "2"]


def test_notation_is_rolled_in_the_chosen_dialect(worker):
    rolled = roll(worker(), Topic("4d6k3", dialect="avrae"), 1, 20)
    assert {face.text for line in rolled.lines for face in line.throws[0].faces if face.counts} == {"3"}


def test_options_made_of_records_get_a_picker_for_each_inner_field(worker):
    edits.begin(worker(), "camp")
    edits.add(worker(), CAMP, "Atreides", "dune", {"leaders": "Paul:5, Gurney:4", "weapons": "poison"}, False)
    edits.add(worker(), CAMP, "Harkonnen", "dune", {}, True)
    _, scene = act(worker(), CAMP, Doing("one", "Atreides", "battle", {}, 1, 2), Seats(), None)
    assert scene.ask.pickers == ["dial", "leader", "weapon"]
    assert ["8", "Paul", "poison"] in [option.fields for option in scene.ask.options]


@pytest.mark.parametrize("rule", ["slay.fight", "energy.fight", "dune.battle", "mythic.attack", "example:duel.py"])
def test_a_lost_worker_loses_nothing_of_a_play(worker, rule):
    kept, game, seats = worker(), Game(Topic(rule), 5), Seats(frozenset({0, 1}))
    for _ in range(12):
        now, scene = play(kept, game, seats)
        assert play(worker(), game, seats) == (now, scene)
        if not scene.ask:
            break
        game = now._replace(answers={**now.answers, scene.ask.spot: str(len(scene.ask.options) - 1)})
    assert game.answers


def test_every_step_of_an_action_may_be_run_twice_on_a_new_worker(worker, camp):
    doing = Doing("one", "Ada", "attack", {}, 1, 2)
    doing, scene = act(worker(), CAMP, doing, REAL, None)
    for answer in ("1 3", "5", "1"):
        before, reply = doing, Reply(scene.ask.key, answer)
        act(worker(), CAMP, before, REAL, reply)
        doing, scene = act(worker(), CAMP, before, REAL, reply)
    assert scene.ask is None
    assert [line.text for line in scene.story if line.kind != "say"] == ["2d6 -> 4", "d6 -> 5", "Effort die -> attack"]
    assert (len(camp.log()), camp.sheets()["Grik"]["health"]) == (3, 2)


def test_an_action_that_was_dropped_elsewhere_is_not_begun_again(worker, camp):
    doing, scene = act(work := worker(), CAMP, Doing("one", "Ada", "attack", {}, 1, 2), Seats(), None)
    camp.drop("Ada")
    for each in (work, worker()):
        with pytest.raises(PipwiseError, match="dropped elsewhere"):
            act(each, CAMP, doing, Seats(), Reply(scene.ask.key, "1"))
    assert len(camp.log()) == 2


def test_undo_takes_back_only_the_entry_that_was_seen(worker, camp):
    seen = look(worker(), CAMP, False, None).last
    camp.set("Ada", {"wealth": 4})
    with pytest.raises(PipwiseError, match="has changed meanwhile"):
        edits.undo(worker(), CAMP, seen)
    assert camp.sheets()["Ada"]["wealth"] == 4


@pytest.mark.parametrize("game", ["dune", "energy", "iron", "mythic", "mythos", "slay"])
def test_what_a_form_shows_reads_back_as_the_same_sheet(worker, game):
    given = {"dune": {"leaders": "Paul:5, Gurney:4"}, "mythos": {"traits": "Wits:3"}, "slay": {"skills": "Lore, Bows"}}
    edits.begin(worker(), "camp")
    edits.add(worker(), CAMP, "Ada", game, given.get(game, {}), False)
    form = forms.sheet_form(worker(), CAMP, "Ada", True)
    values = {control.name: control.default for control in (*form.controls, *form.rulings)}
    assert edits.edit(worker(), CAMP, "Ada", values, form.seen) == (["No change."], [])


def test_the_writing_lane_does_every_job_in_order_though_the_view_is_left(tmp_path, camp):
    async def write():
        pool, notes = Pool(Folder(tmp_path), Limits()), asyncio.Queue()
        lane = WritingLane(pool)
        try:
            for seen, wealth in pairwise([camp.sheets()["Ada"]["wealth"], 2, 3, 4]):
                lane.start(edits.edit, (CAMP, "Ada", {"wealth": str(wealth)}, {"wealth": seen}), notes.put_nowait)
            lane.leave()
            return [(await asyncio.wait_for(notes.get(), 60)).kind for _ in range(3)]
        finally:
            pool.close()

    with ThreadPoolExecutor() as thread:  # Playwright may be running its own loop in this one.
        assert thread.submit(asyncio.run, write()).result() == ["done"] * 3
    assert [entry.changes[0].after.fields["wealth"] for entry in camp.log()[2:]] == [2, 3, 4]
