"""Neither the page nor anything that is sent to it has what its side has not seen."""

import re
import shutil

import leaky
import pytest
from playwright.sync_api import expect

from pipwise import Campaign
from pipwise import play as play_rule
from pipwise.limits import Limits
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.play import Game, play
from pipwise.workbench.jobs.scenes import Seats
from pipwise.workbench.jobs.table.actions import Doing, Reply, act
from pipwise.workbench.jobs.table.campaign_file import Place
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

SECRETS = re.compile("raven|otter|amber|jade")


@pytest.fixture
def worker(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(leaky.__file__, "mine.py")
    return lambda: Work(Folder(tmp_path), Limits(), lambda note: None)


def sent(scene):
    return scene._replace(ask=scene.ask and scene.ask._replace(spot=None))


def test_scenes_that_differ_in_a_secret_are_the_same(worker):
    work, seen = worker(), set()
    for seed in leaky.seeds(lambda seed: play_rule(leaky.gossip, seed=seed, policy=["first"] * 2).steps[1].value, 3):
        game, scenes = Game(Topic("mine.py:gossip", foe_policy="first"), seed), []
        while not scenes or scenes[-1].ask:
            game, scene = play(work, game, Seats(real_dice=True, advise=True))
            game = game._replace(answers={**game.answers, scene.ask.spot: "1"}) if scene.ask else game
            scenes.append(sent(scene))
        seen.add(repr(scenes))
    assert len(seen) == 1 and "They frown." in seen.pop() and scene.seed is None


def test_the_table_sends_a_hand_only_once_its_side_has_the_screen(worker):
    Campaign("camp.pip").add("Ada", "mine.py")
    work, place, both = worker(), Place("camp.pip", ("mine.py",)), Seats(frozenset({0, 1}))
    doing, scene = act(work, place, Doing("one", "Ada", "deal", {}, 7, 1), both, None)
    for own in ({"raven", "otter"}, {"amber", "jade"}):
        assert scene.ask.calls and not SECRETS.search(repr(scene))
        doing, scene = act(work, place, doing, both, Reply(scene.ask.key, ""))
        assert set() < set(SECRETS.findall(repr(scene))) < own
        doing, scene = act(work, place, doing, both, Reply(scene.ask.key, "1"))
    assert not scene.ask and scene.seed is None and not SECRETS.search(repr(scene))
    assert act(worker(), place, doing, both, None)[1].ending == scene.ending and len(Campaign("camp.pip").log()) == 2


def test_two_people_hand_the_page_over(tab, folder):
    shutil.copy(leaky.__file__, folder / "mine.py")
    frames = []
    tab.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(str(frame))))
    page = tab.open("/play?rule=mine.py:hands&people=01")
    tab.button("Run it").click()
    for side, own in enumerate(({"raven", "otter"}, {"amber", "jade"})):
        expect(tab.button(f"I am side {side}")).to_be_visible()
        assert not SECRETS.search("".join(frames) + page.content())
        tab.button(f"I am side {side}").click()
        expect(page.locator(".story")).to_contain_text(f"seen by side {side} alone")
        tab.settle()
        assert set() < set(SECRETS.findall("".join(frames) + page.content())) < own
        assert not re.search("seed=|answers=|spot", "".join(frames) + page.url)
        expect(page.get_by_label("Seed")).to_have_value("")
        frames.clear()
        page.locator(".option").last.click()
    expect(page.locator(".ending")).to_be_visible()
    tab.settle()
    page.reload()
    tab.button("Run it").click()
    expect(page.locator(".story")).to_contain_text("call")
    assert not SECRETS.search("".join(frames) + page.content())
