"""The words on cards, tables and maps. They are read back by a reader that shares no code with what wrote them."""

import ast
import json
import operator
import pickle
import re
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace
from typing import Annotated, NamedTuple

import pytest
from card_reader import Reader

from pipwise import Param, PipwiseError, choose, pool, roll, rule, solve, strategy_card, strategy_tables
from pipwise.api.question import pose
from pipwise.strategy.census import census, values_at
from pipwise.strategy.conditions import conditions_on, quantities
from pipwise.strategy.study import Study
from pipwise.strategy.table_report import tables_key
from pipwise.strategy.wording.phrases import formula
from pipwise.strategy.wording.vocabulary import Vocabulary


def situation_words(rule, variables):
    return Vocabulary.of(rule, variables, None).glossary().situation(variables)


LIMIT = 3


class Foe(NamedTuple):
    hit_points: int  # the blows that it can still take
    is_angry: bool


def seen_by(**names):
    return {words.replace("_", " "): operator.attrgetter(name) for words, name in names.items()}


@rule
def tangle():
    myNerve, foe_nerve, hand = roll("d4"), roll([-1, 0, 3]), pool(2, "d3")
    can_flee, boss = roll("d2") == 1, Foe(roll("d2"), roll("d2") == 1)
    foes = (Foe(roll("d2"), False), boss)
    if choose("Go", ["on", "back"]) == "back":
        return roll("d2") * can_flee + hand[-1] + boss.is_angry
    edge = (foes[0].hit_points - myNerve) + (myNerve * 2 - foe_nerve > LIMIT) + (0 < foe_nerve < myNerve)
    return roll("d2") + edge + ({1, 2} <= set(hand)) + abs(foe_nerve - boss.hit_points) + sum(hand) % 3 + hand[0]


def test_every_condition_that_a_card_could_have_reads_back_as_it_is_meant():
    nouns = seen_by(my_nerve="myNerve", foe_nerve="foe_nerve", hand="hand")
    nouns["boss's hit points"] = lambda seen: seen.boss.hit_points
    nouns["the first foe's hit points"] = lambda seen: seen.foes[0].hit_points
    nouns["the number of options"] = lambda _: 2
    clauses = {"can flee": lambda seen: seen.can_flee, "cannot flee": lambda seen: not seen.can_flee}
    clauses |= {"boss is angry": lambda seen: seen.boss.is_angry, "boss is not angry": lambda s: not s.boss.is_angry}
    study = Study.of(pose(tangle, None, None, None), None, None)
    (situations,) = census(study, 0, list(study.nodes(0)))
    rows = Random(1).sample(range(len(situations.nodes)), 60)
    seen = [SimpleNamespace(**values_at(situations.variables, row)) for row in rows]
    vocabulary, told = Vocabulary.at(tangle, situations), []
    for quantity in quantities(study, situations, None):
        for each in conditions_on(quantity, list(range(len(quantity.column.values)))):
            if "Foe (" not in (words := each.in_words(vocabulary)):
                assert list(map(Reader(nouns, clauses).condition(words), seen)) == each.holds(rows).tolist(), words
            told.append(words)
    assert not re.search(r"[_\[\]<>=*+%]|[a-z][A-Z.]| - ", "\n".join(told))
    assert {
        "my nerve is at most 2 more than foe nerve",
        "my nerve is at most foe nerve",
        "foe nerve is at least 1 more than my nerve",
        "(my nerve times 2) minus foe nerve is more than 3",
        "my nerve is exactly 3 more than the first foe's hit points",
        "some of (1, 2) is not in the different items in hand",
        "cannot flee",
        "boss is not angry",
    } <= set(told)


def expression(lot, depth):
    if not depth:
        return lot.choice(["a", "big_b", "a", "big_b", "2", "-3", "len(hand)", "max(hand)", "hand[0]", "hand[-1]"])
    forms = ["{} + {}", "{} - {}", "{} - {}", "{} * {}", "{} // {}", "{} % {}", "-{}", "abs({})", "min({}, {})"]
    return lot.choice(forms).format(*(f"({expression(lot, lot.randrange(depth))})" for _ in range(2)))


def test_generated_expressions_and_their_denials_read_back():
    lot, checked = Random(2), 0
    vocabulary = Vocabulary.of(tangle, {"a": 0, "big_b": 0, "hand": (1, 2)})
    for _ in range(300):
        code = f"{expression(lot, 3)} {lot.choice(['<', '<=', '==', '!=', '>', '>='])} {expression(lot, 2)}"
        for truth in (True, False):
            words = formula(ast.parse(code, mode="eval").body, {}, truth).tell(vocabulary)
            holds = Reader(seen_by(a="a", big_b="big_b", hand="hand")).condition(words)
            for _ in range(6):
                values = {"a": lot.randint(-4, 4), "big_b": lot.randint(-4, 4), "hand": lot.sample(range(1, 7), 3)}
                try:
                    expected = eval(code, dict(values)) == truth
                except ZeroDivisionError:
                    continue
                assert holds(SimpleNamespace(**values)) == expected, (code, words)
                checked += 1
    assert checked > 2500


def test_a_player_who_follows_the_words_gets_the_score_of_the_card():
    nouns = {"the foe's Health": "foe_health", "your Health": "health", "the effort die": "effort"}
    clauses = {"the white dice hit": lambda seen: seen.hit, "the white dice miss": lambda seen: not seen.hit}
    clauses |= {"effort would hit": lambda seen: seen.with_effort, "effort would miss": lambda s: not s.with_effort}
    reader = Reader({words: operator.attrgetter(name) for words, name in nouns.items()}, clauses)
    card = strategy_card("slay.fight")
    lines = [words.split(": ") for words in card.words]
    tests = [re.split(r", and |, | and ", start[3:]) if start.startswith("If ") else [] for start, _ in lines]
    tests = [list(map(reader.condition, each)) for each in tests]

    def player(prompt, options, health, foe_health, effort, hit, hit_with_effort):
        seen = SimpleNamespace(
            health=health, foe_health=foe_health, effort=effort, hit=hit, with_effort=hit_with_effort
        )
        return next(action for each, (_, action) in zip(tests, lines, strict=True) if all(test(seen) for test in each))

    assert solve("slay.fight", policy=player).score == pytest.approx(card.score) == pytest.approx(0.536, abs=1e-4)
    assert dict(card.key)["your Health"] == "what the hero has left."
    assert pickle.loads(pickle.dumps(card)).key == card.key


def test_programs_keep_the_names_of_the_rule(strategy):
    card = json.loads(strategy("slay.fight --card --json"))
    assert {"hit_with_effort", "not hit"} <= set(card["lines"][0]["conditions"])
    assert "_" not in card["lines"][0]["words"]
    assert {"name": "health", "words": "your Health", "meaning": "what the hero has left"} in card["key"]
    (choice,) = json.loads(strategy("slay.fight --json"))["choices"]
    assert {each["name"] for each in choice["key"]} == choice["situations"][0]["variables"].keys()
    assert "foe_health" in strategy("slay.fight --csv").splitlines()[0].split(",")


@rule
def lookalikes():
    max_hp, maxHp, hit, not_hit, is_hit = (roll("d2") == 1 for _ in range(5))
    first = roll("d2")  # "the die"
    second = roll("d2")  # "the die"
    third = roll("d2")  # "first"
    return choose("Go", [0, 1]) * (max_hp + maxHp + hit + not_hit + is_hit + first + second + third)


def test_two_variables_never_get_the_same_words():
    names = ["max_hp", "maxHp", "hit", "not_hit", "is_hit", "first", "second", "third"]
    clauses = [situation_words(lookalikes, {name: value}) for name in names for value in (True, False, 1)]
    assert len(set(clauses)) == len(clauses)
    assert situation_words(lookalikes, {"hit": False, "not_hit": True}) == 'not hit, "not hit" is true'
    assert situation_words(lookalikes, {"max_hp": 1, "first": 2, "third": 1}) == "max_hp is 1, first is 2, third is 1"
    record = SimpleNamespace(max_hp=1, maxHp=2)
    glossary = Vocabulary.of(tangle, {"boss": record})
    assert [glossary.term(f"boss.{name}").words for name in vars(record)] == ["boss's max_hp", "boss's maxHp"]


@rule
def swing(needed):
    pot = roll("d2")  # what is at stake
    return roll("d3") + pot >= needed if choose("Swing", ["yes", "no"]) == "yes" else pot == 2


@rule
def raid(fate_points: Annotated[int, Param(0, 3, help="Fate points")] = 2, rooms: int = 2):
    pot = 0
    for _ in range(rooms):
        guard = Foe(roll("d2"), False)
        # "the alarm rings" or "all is quiet": by a toss
        alarm = roll("d2") == 1
        bonusDie = roll("d2")
        edge = max(bonusDie - 1, 0)
        if swing(3 + roll("d2")):
            pot += guard.hit_points + edge + alarm
        elif fate_points:
            fate_points -= 1
    return pot + fate_points


def test_the_key_explains_each_name_and_says_what_to_type():
    tables = pickle.loads(pickle.dumps(strategy_tables(raid)))
    key = {label: re.sub(r"\d{2,}", "N", meaning) for label, meaning in tables_key(tables)[1]}
    assert key == {
        "fate points (fate_points)": "Fate points. It changes in play.",
        "pot": "what is at stake.",
        "pot in raid (raid.pot)": "set to 0; goes up by guard's hit points plus edge plus (whether the alarm rings) "
        "(lines N and N).",
        "the alarm rings (alarm)": "by a toss.",
        "edge": "the higher of (bonus die minus 1) and 0 (line N).",
        "bonus die": "a roll of d2 (line N).",
        "needed": "given to swing as 3 plus a roll of d2 (line N).",
        "guard's hit points (guard.hit_points)": "the blows that it can still take.",
        "guard": "a new Foe (line N).",
        "the number of rooms to come (rounds_left)": "not counting this one (the loop at line N).",
    }


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("Fate Points=2 the alarm rings=yes", "fate_points=2 alarm=yes"),
        ("pot=1 pot in raid>=2, guard's hit points=2", "pot=1 raid.pot>=2 guard.hit_points=2"),
        ("number of rooms to come=0 and bonus die=2", "rounds_left=0 bonusDie=2"),
        ({"alarm rings": False, "guard's hit points": 1}, "alarm=no guard.hit_points=1"),
    ],
)
def test_filters_take_the_words(words, names):
    one, other = (strategy_tables(raid, where=where) for where in (words, names))
    assert [each.name for each in one.filters] == re.findall(r"([\w.]+)>?=", names)
    assert one.choices[0].situations == other.choices[0].situations


@rule
def last_stand(lives: int = 2):
    dice = pool(2, "d3")[::-1]
    lives -= roll("d2") > 1
    return choose("Go", [0, 1]) * (dice[0] + lives - roll("d6"))


def test_the_key_tells_what_it_can_of_an_odd_expression():
    key = dict(tables_key(strategy_tables(last_stand))[1])
    assert key["dice"].startswith('worked out from a pool of 2 rolls of "d3" (line ')
    assert key["lives"].startswith("a parameter of last stand; goes down by 1 if a roll of d2 is more than 1 (lines ")


def test_words_that_are_not_known_are_refused():
    for where in ("fat points=2", "guard's hat=1", "guard's hit points"):
        with pytest.raises(PipwiseError, match="cannot read the filter"):
            strategy_tables(raid, where=where)
    with pytest.raises(PipwiseError, match="Did you mean fate points"):
        strategy_tables(raid, where="fat points=2")


@rule
def market():
    stock = {"iron ore": roll("d2")}
    is_rich = roll("d2") == 1  # <i>coins</i> to spare

    @rule
    def haggle(price):
        return choose("Buy", [0, 1]) * (roll("d2") + 2 * is_rich - price)

    return haggle(stock["iron ore"] + 1) + sum(stock.values())


def test_a_key_with_a_space_can_be_typed_and_a_comment_stays_text(strategy):
    tables = strategy_tables(market, where="stock at iron ore=2")
    assert {each.variables["stock.iron ore"] for each in tables.choices[0].situations} == {2}
    assert "stock at iron ore=1" in json.dumps(strategy_tables(market).chart("stock at iron ore, is rich").to_dict())
    assert "&lt;i&gt;coins&lt;/i&gt; to spare" in strategy(f"{__file__}:market --card --html")


def test_axes_take_the_words_and_the_map_has_a_key():
    tables = strategy_tables(raid)
    spec = tables.chart("fate_points,guard.hit_points").to_dict()
    assert tables.chart("fate points, guard's hit points").to_dict() == spec
    assert tables.chart(["Fate points", "guard's hit points"]).to_dict() == spec
    assert "fate points (fate_points): Fate points. It changes in play." in spec["vconcat"][-1]["title"]["subtitle"]


@rule(sides=3)
def last_word():
    gold = [roll("d2"), roll("d2"), roll("d2")]
    for side in range(1):
        gold[side] += choose("Take", [0, 1], by=side) * roll([-1, 1])
    return [each == max(gold) for each in gold]


def test_an_entry_goes_by_its_side_only_where_the_rule_looks_it_up_so():
    (table,) = strategy_tables(last_word, where="side 2's gold=1").choices
    assert [table.glossary[name].words for name in table.varying] == ["side 0's gold", "side 1's gold"]
    assert situation_words(tangle, {"hand[1]": 3}) == "the second of hand is 3"


@dataclass
class Creature:
    name: str
    hit_points: int
    armour: int = 3


@rule
def brawl():
    foes = [Creature("Goblin", roll("d2")), Creature("Orc", 2)]
    choose("Target", foes).hit_points -= roll("d2") - 1
    return sum(foe.hit_points == 0 for foe in foes)


def test_objects_are_shown_by_name_and_by_what_differs(strategy):
    target = f"{__file__}:brawl"
    for more in ("", "--policy random"):
        told = strategy(f"{target} {more}")
        assert "Goblin (hit points 1)" in told
        assert not re.search("armour|hit_points", told)
    shown = "Goblin (hit points 1), Orc (hit points 2)"
    assert len(strategy_tables(brawl, where=f"foes={shown}").choices[0].situations) == 1
    assert "name Orc, hit_points 2, armour 3" in strategy(f"{target} --json")


@pytest.mark.parametrize(
    "target", ["mythic.attack offence=4", "iron.blind_mission level=2", "mythos.scene", "energy.fight energy=3"]
)
def test_the_games_cards_have_no_code_and_need_no_line_numbers(strategy, target):
    assert not re.search(r"_|\w\.\w*[a-z]|\[|\w [-+<>] |\blines? \d", strategy(f"{target} --card"))
