"""The Play view, in a real browser."""

import re
import shutil
from urllib.parse import parse_qsl

import leaky
import seated_plays
from browsing import NARROW
from playwright.sync_api import expect

from pipwise import play, roll_dice
from pipwise.workbench.game_addresses import game_of
from pipwise.workbench.topic import Topic

RULES = """
from pipwise import choose, draw, pool, reveal, roll, rule, say

@rule(policies={"timid": lambda prompt, options: "keep"})
def gamble(bonus: int = 0):
    first = roll("3d6kh2")
    say(f"<b>Rolled</b> {first}")
    if choose("Keep it?", ["keep", "again"]) == "keep":
        return first + bonus
    return roll("2d6")

@rule
def steps():
    return sum(choose(f"Step {number}", [0, 1]) for number in range(3))

@rule(policies={"low": lambda prompt, options: 0})
def turns():
    return sum(choose("Ours", [0, 1]) + roll("d6") - choose("Theirs", [0, 10], by=1) for _ in range(3))

@rule
def pennies():
    ours, theirs = reveal("Show", ["raven", "otter"], ["heads", "tails"])
    return {("raven", "heads"): 3, ("otter", "tails"): 1}.get((ours, theirs), 0)

@rule
def kinds():
    total = len(pool(2, [0, 0, 0, 1, 2, 3])) + roll("d20")
    return total + len(draw(2, ["ace", "king", "queen"])) + len(roll(["hit", "miss"]))

@rule
def brittle():
    return 1 // choose("Divide by", [0, 1])
"""


def opened(tab, folder, address):
    (folder / "mine.py").write_text(RULES)
    page = tab.open(f"/play?rule=mine.py:{address}")
    run_it(tab)
    return page


def run_it(tab):
    tab.button("Run it").click()
    expect(tab.page.locator(".prompt h2")).to_be_visible()
    tab.settle()


def option(page, words):
    return page.locator(".option").filter(has=page.get_by_text(words, exact=True))


def told(page):
    return page.locator(".story li").evaluate_all("lines => lines.map(line => line.dataset.text)")


def dice(line):
    return line.get_by_role("img").evaluate_all("dice => dice.map(die => die.ariaLabel)")


def type_dice(page, text, label="Your dice"):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def pick(page, menu, words):
    page.get_by_label(menu, exact=True).click()
    page.get_by_role("option", name=words).click()


def test_typed_dice_are_drawn_and_advised_on(tab, folder):
    page = opened(tab, folder, "gamble&real=yes&seed=1")
    type_dice(page, "2 7 6")
    expect(page.locator(".refusal")).to_contain_text("cannot show 7")
    type_dice(page, "2 5 6")
    expect(page.locator(".told-say")).to_have_text("<b>Rolled</b> 11")
    assert dice(page.locator(".told-roll")) == ["2, dropped", "5", "6"]
    assert [die.locator("circle").count() for die in page.locator(".die").all()] == [2, 5, 6]
    expect(page.locator(".prompt h2")).to_be_focused()
    expect(page.locator(".worth")).to_have_count(0)
    page.get_by_role("switch", name="Advice").click()
    expect(page.locator(".worth")).to_have_text(["11", "7"])
    expect(page.locator(".option.best")).to_contain_text(re.compile("keep.*best"))
    option(page, "again").click()
    type_dice(page, "9")
    expect(page.locator(".ending")).to_have_text("Outcome: 9")
    assert dice(page.locator(".told-roll").last) == []
    tab.button("Undo").click()
    tab.button("Roll for me").click()
    expect(page.locator(".told-roll").last.get_by_role("img")).to_have_count(2)
    expect(page.locator(".ending")).to_have_text(f"Outcome: {sum(map(int, dice(page.locator('.told-roll').last)))}")


def test_a_seed_gives_the_play_of_the_command_line_after_undo_and_reload(tab):
    page = tab.open("/play?rule=slay.fight&seed=3&p.foe_health=8")
    for number in range(1, 30):
        option(page, "attack").click()
        expect(page.locator(".told-choice")).to_have_count(number)
        if page.locator(".ending").count():
            break
    story = told(page)
    assert story == [
        step.text for step in play("slay.fight", {"foe_health": 8}, seed=3, choices=["attack"] * number).steps
    ]
    drawn = dice(page.locator(".story"))
    tab.button("Undo").click()
    option(page, "attack").click()
    expect(page.locator(".ending")).to_be_visible()
    page.reload()
    expect(page.locator(".ending")).to_be_visible()
    assert (told(page), dice(page.locator(".story"))) == (story, drawn)
    page.get_by_role("link", name="Start").click()
    page.get_by_role("link", name="Play", exact=True).first.click()
    expect(page.locator(".ending")).to_be_visible()
    tab.button("New game").click()
    expect(page.locator(".told-choice")).to_have_count(0)
    expect(page.get_by_label("Seed")).not_to_have_value("3")
    page.get_by_label("Seed").fill("three")
    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_contain_text("A seed is a whole number")


def test_a_double_click_answers_one_pause(tab, folder):
    page = opened(tab, folder, "steps")
    option(page, "1").dblclick(delay=120)
    expect(page.locator(".prompt h2")).to_have_text("Step 1")
    option(page, "0").evaluate("button => { button.click(); button.click(); }")
    expect(page.locator(".prompt h2")).to_have_text("Step 2")
    pick(page, "Side 0", "the solver")
    expect(page.locator(".ending")).to_have_text("Outcome: 2")
    assert told(page) == ["Step 0 -> 1", "Step 1 -> 0", "Step 2 -> 1"]


def test_a_changed_setting_or_file_never_goes_on_with_the_old_game(tab, folder):
    page = opened(tab, folder, "gamble&real=yes")
    type_dice(page, "1 1 2")
    expect(page.locator(".prompt h2")).to_have_text("Keep it?")
    page.get_by_label("bonus", exact=True).fill("5")
    expect(page.locator(".note")).to_contain_text("this is a new game")
    expect(page.locator(".prompt h2")).to_have_text("Roll 3d6kh2")
    tab.button("Go back to the last one").click()
    option(page, "keep").click()
    expect(page.locator(".ending")).to_have_text("Outcome: 3")
    tab.button("New game").click()
    pick(page, "Side 0", "policy timid")
    type_dice(page, "1 1 1")
    expect(page.locator(".ending")).to_have_text("Outcome: 2")
    (folder / "mine.py").write_text(RULES.replace("first + bonus", "-first"))
    page.reload()
    tab.button("Run it").click()
    expect(page.locator(".problem")).to_contain_text("The rule has changed")
    tab.button("New game").click()
    type_dice(page, "4 4 4")
    expect(page.locator(".ending")).to_have_text("Outcome: -8")


def test_no_switch_in_mid_game_loses_an_answer(tab, folder):
    page = tab.open("/play?rule=mythic.attack&seed=1")
    expect(page.locator(".story .die").first).to_be_visible()
    page.get_by_role("switch", name="Real dice").click()
    expect(page.get_by_label("Your dice")).to_be_visible()
    assert told(page) == []

    page = opened(tab, folder, "turns&seed=1")
    option(page, "0").click()
    expect(page.locator(".told-choice")).to_have_count(2)
    story = told(page)
    page.get_by_role("switch", name="Real dice").click()
    expect(page.locator(".note")).to_contain_text("so far stands")
    tab.settle()
    assert told(page) == story
    tab.button("Replay from the last answer").click()
    type_dice(page, "6")
    expect(page.locator(".told-choice")).to_have_count(2)
    pick(page, "Side 1, if any", "policy low")
    expect(page).to_have_url(re.compile("settled="))
    page.reload()
    run_it(tab)
    option(page, "1").click()
    type_dice(page, "2")
    expect(page.locator(".told-choice")).to_have_count(4)
    assert told(page) == ["Ours -> 0", "d6 -> 6", "Theirs -> 10", "Ours -> 1", "d6 -> 2", "Theirs -> 0"]
    tab.button("New game").click()
    expect(page.locator(".told-choice")).to_have_count(0)
    tab.button("Go back to the last one").click()
    expect(page.locator(".told-choice")).to_have_count(4)


def test_the_first_secret_pick_leaves_no_trace(tab, folder):
    page = opened(tab, folder, "pennies&people=01&advice=yes&seed=1")
    expect(page.locator(".how-good")).to_contain_text(["25", "75"])
    expect(page.locator(".worth")).to_have_text(["0.75", "0.75"])
    seen = []
    for first in ("raven", "otter"):
        option(page, first).click()
        expect(page.locator(".hand-over h2")).to_be_focused()
        tab.settle()
        assert first not in page.content()
        expect(page.locator(".option")).to_have_count(0)
        seen.append((page.url, page.locator(".stage").inner_html()))
        if first == "raven":
            tab.button("Undo").click()
    assert seen[0] == seen[1]
    page.reload()
    run_it(tab)
    page.get_by_role("link", name="Start").click()
    page.get_by_role("link", name="Play", exact=True).first.click()
    expect(page.locator(".hand-over h2")).to_have_text("Side 0 has picked")
    assert "otter" not in page.content() + page.url and "answers" not in page.url
    tab.button("I am side 1").click()
    assert "otter" not in page.content()
    option(page, "tails").click()
    expect(page.locator(".ending")).to_have_text("Outcome: 1")
    assert told(page) == ["Show -> otter", "Show -> tails"]


def test_three_people_pick_in_secret_round_the_table(tab, folder):
    shutil.copy(seated_plays.__file__, folder / "mine.py")
    page = tab.open("/play?rule=mine.py:market&people=012&advice=yes&seed=1")
    run_it(tab)
    expect(page.locator(".seats .way:visible")).to_have_count(3)
    expect(page.locator(".worth")).to_have_text(["1", "2"])
    for side, pick, following in ((1, "raven", 2), (2, "amber", 0)):
        option(page, pick).click()
        expect(page.locator(".hand-over h2")).to_have_text(f"Side {side} has picked")
        tab.settle()
        assert pick not in page.content() and "answers" not in page.url
        tab.button(f"I am side {following}").click()
    option(page, "fern").click()
    expect(page.locator(".ending > *")).to_have_text(["Scores:", "Side 0: 100", "Side 1: 1", "Side 2: 10"])
    expect(page).to_have_url(re.compile("answers="))
    assert game_of(Topic(), dict(parse_qsl(page.url))).answers == {(0, part): "0" for part in range(3)}


def test_a_side_that_leaves_the_table_takes_its_policy_along(tab, folder):
    shutil.copy(seated_plays.__file__, folder / "mine.py")
    page = tab.open("/play?rule=mine.py:harvest&people=none&policy_2=timid&seed=1")
    run_it(tab)
    for players, picks in (("2", ["gamble"] * 2), ("4", ["gamble", "gamble", "keep", "gamble"])):
        page.get_by_role("textbox", name="players").fill(players)
        expect(page.locator(".told-choice strong")).to_have_text(picks)
        expect(page.locator(".seats .way:visible")).to_have_count(len(picks))


def test_many_options_are_narrowed_down_on_a_phone(tabs):
    tab = tabs(viewport=NARROW, color_scheme="dark")
    page = tab.open("/play?rule=energy.clash&p.energy=20&seed=1")
    expect(page.get_by_text("48 of 84 options")).to_be_visible()
    tab.button("Show more").click()
    expect(page.locator(".option")).to_have_count(84)
    page.get_by_label("Search").fill("mag 1")
    expect(page.locator(".option")).to_have_text(["magic with 1 energy"])
    page.get_by_label("Search").fill("")
    page.locator(".narrowing").get_by_label("energy").select_option("12")
    page.locator(".narrowing").get_by_label("stat").select_option("speed")
    expect(page.locator(".option")).to_have_text(["speed with 12 energy"])
    page.locator(".option").click()
    expect(page.locator(".ending")).to_contain_text(re.compile("The hero .*Energy.*: 8"))
    expect(page.locator(".told-reveal .whose")).to_have_count(2)
    assert tab.fits()


def test_blanks_shapes_cards_and_words(tab, folder):
    page = opened(tab, folder, "kinds&real=yes")
    type_dice(page, "blank 3")
    expect(page.locator(".prompt h2")).to_have_text("Roll d20")
    type_dice(page, "17")
    type_dice(page, "queen, ace", "Your cards")
    type_dice(page, "miss")
    expect(page.locator(".ending")).to_have_text("Outcome: 25")
    assert dice(page.locator(".story")) == ["blank", "3", "17", "ace", "queen", "miss"]
    assert [page.locator(f".die-{shape}").count() for shape in ("pips", "d20", "card", "plain")] == [2, 1, 2, 1]


def test_play_goes_on_after_a_fault_in_the_rule(tab, folder):
    page = opened(tab, folder, "brittle&advice=yes")
    expect(page.locator(".advice")).to_contain_text("There is no advice")
    option(page, "0").click()
    expect(page.locator(".problem")).to_contain_text("ZeroDivisionError")
    option(page, "1").click()
    expect(page.locator(".ending")).to_have_text("Outcome: 1")


def test_notation_is_a_roller(tab):
    page = tab.open("/play?rule=4d6kh3&seed=7")
    rolled = roll_dice("4d6kh3", seed=7)
    expect(page.locator(".rolls strong")).to_have_text([f"= {rolled.total}"])
    assert dice(page.locator(".rolls")) == [", ".join([str(die.value), *die.marks]) for die in rolled.pools[0].dice]
    tab.button("Roll again").click()
    expect(page.locator(".rolls .dropped")).to_have_count(2)
    page.get_by_label("Seed").fill("8")
    page.get_by_label("Seed").blur()
    expect(page.locator(".rolls strong")).to_have_text([f"= {roll_dice('4d6kh3', seed=8).total}"])


def test_two_people_hand_the_page_over_and_no_secret_is_sent_before(tab, folder):
    shutil.copy(leaky.__file__, folder / "mine.py")
    frames = []
    tab.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(str(frame))))
    page = tab.open("/play?rule=mine.py:hands&people=01")
    tab.button("Run it").click()
    for side, own in enumerate(({"raven", "otter"}, {"amber", "jade"})):
        expect(tab.button(f"I am side {side}")).to_be_visible()
        assert not leaky.CARDS.search("".join(frames) + page.content())
        tab.button(f"I am side {side}").click()
        expect(page.locator(".story")).to_contain_text(f"seen by side {side} alone")
        tab.settle()
        assert set() < set(leaky.CARDS.findall("".join(frames) + page.content())) < own
        assert not re.search("seed=|answers=|spot", "".join(frames) + page.url)
        expect(page.get_by_label("Seed")).to_have_value("")
        frames.clear()
        page.locator(".option").last.click()
    expect(page.locator(".ending")).to_be_visible()
    tab.settle()
    page.reload()
    tab.button("Run it").click()
    expect(page.locator(".story")).to_contain_text("call")
    assert not leaky.CARDS.search("".join(frames) + page.content())
