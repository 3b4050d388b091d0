"""No scene has what its side has not seen."""

import shutil

import leaky
import pytest

from pipwise import Campaign, PipwiseError
from pipwise import play as play_rule
from pipwise.limits import Limits
from pipwise.workbench.folder import Folder
from pipwise.workbench.game_addresses import game_of, loss_words, query_of
from pipwise.workbench.jobs.play import Game, play
from pipwise.workbench.jobs.scenes import Seats
from pipwise.workbench.jobs.table.actions import Doing, Reply, act
from pipwise.workbench.jobs.table.campaign_file import Place
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work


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


def last_looks(scene, answer):
    """Plays `parting` out, and gives the side and the cards of each last look."""
    looks = []
    while ask := scene.ask:
        assert not (ask.calls and leaky.CARDS.search(repr(scene)))
        looks += [(ask.side, len(cards := set(leaky.CARDS.findall(repr(scene)))), "amber" in cards)] * ask.looks
        scene = answer(ask)
    assert scene.ending and not leaky.CARDS.search(repr(scene))
    return looks


def test_two_people_each_get_a_last_look(worker):
    work, both = worker(), Seats(frozenset({0, 1}))
    game, scene = play(work, Game(Topic("mine.py:parting"), 1), both)

    def answer(ask):
        nonlocal game
        screen = game.screen.after(ask)
        given = {"screen": screen} if screen else {"answers": {**game.answers, ask.spot: "1"}}
        game, scene = play(work, game._replace(**given), both)
        return scene

    assert last_looks(scene, answer) == [(0, 2, True), (1, 1, False)]
    game, scene = play(work, game.undone(), both)
    assert last_looks(scene, answer) == [(0, 2, True), (1, 1, False)]


def test_the_table_gives_last_looks_and_writes_the_action_once(worker):
    Campaign("camp.pip").add("Ada", "mine.py")
    work, place, both = worker(), Place("camp.pip", ("mine.py",)), Seats(frozenset({0, 1}))
    doing, scene = act(work, place, Doing("one", "Ada", "part", {}, 7, 1), both, None)
    looks = last_looks(scene, lambda ask: act(work, place, doing, both, Reply(ask.key, "1"))[1])
    assert looks == [(0, 2, True), (1, 1, False)] and len(Campaign("camp.pip").log()) == 2


def test_the_table_sends_a_hand_only_once_its_side_has_the_screen(worker):
    Campaign("camp.pip").add("Ada", "mine.py")
    work, place, both = worker(), Place("camp.pip", ("mine.py",)), Seats(frozenset({0, 1}))
    doing, scene = act(work, place, Doing("one", "Ada", "deal", {}, 7, 1), both, None)
    for own in ({"raven", "otter"}, {"amber", "jade"}):
        assert scene.ask.calls and not leaky.CARDS.search(repr(scene))
        doing, scene = act(work, place, doing, both, Reply(scene.ask.key, ""))
        assert set() < set(leaky.CARDS.findall(repr(scene))) < own
        doing, scene = act(work, place, doing, both, Reply(scene.ask.key, "1"))
    assert not scene.ask and scene.seed is None and not leaky.CARDS.search(repr(scene))
    assert act(worker(), place, doing, both, None)[1].ending == scene.ending and len(Campaign("camp.pip").log()) == 2


def test_a_pick_that_the_server_has_forgotten_is_asked_again_with_a_word(worker):
    seats = Seats(frozenset({0, 1}))
    game, scene = play(worker(), Game(Topic("dune.battle", {"troops": "1", "foe_troops": "1"}), 1), seats)
    game, _ = play(worker(), game._replace(answers={scene.ask.spot: "3"}), seats)
    query = query_of(game, "kept", is_open=True)
    assert query.keys() == {"seed", "at", "game"} and not loss_words(query)
    assert game_of(game.topic, query).answers == {(0, 0): "3"}
    query["game"] = "forgotten"
    assert "made again" in loss_words(query)
    assert play(worker(), game_of(game.topic, query), seats)[1].ask == scene.ask


def test_a_game_with_secrets_goes_on_under_a_new_policy(worker):
    for seed in range(3):
        game, scene = play(worker(), Game(Topic("example:kuhn.py"), seed), Seats())
        game, before = play(worker(), game._replace(answers={scene.ask.spot: "0"}), Seats())
        _, after = play(worker(), game.under(game.topic._replace(foe_policy="sloppy-100")), Seats())
        assert (after.story, after.ending) == (before.story, before.ending)


def test_a_policy_that_would_never_have_bet_gives_no_advice_and_loses_nothing(worker):
    work, caller = worker(), Seats(frozenset({1}), advise=True)
    game, scene = play(work, Game(Topic("example:kuhn.py", policy="always_pay"), 0), caller)
    checking = game.under(game.topic._replace(policy="first"))
    _, after = play(work, checking, caller)
    assert after.story == scene.story and scene.story[-1].text == "Check or bet -> bet"
    assert "the policy never makes" in after.ask.advice and not any(each.worth for each in after.ask.options)
    assert play(work, checking._replace(answers={after.ask.spot: "0"}), caller)[1].ending[0].endswith("winnings: 1")
    with pytest.raises(PipwiseError, match="the policy never makes"):
        play(work, checking, Seats(frozenset()))
