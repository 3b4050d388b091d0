"""What every built-in rule must do."""

from functools import cache
from importlib import import_module

import pytest

import pipwise
from pipwise import PipwiseError, Rule, load, rule, solve

SLAY = "effort_saves_double_one bank_on_hit skilled"
MYTHOS = "faces drama_faces one_at_a_time"
DUEL = "stats energy foe_stats"
WOUNDS = "foe_die wounds wound_penalty morale"

# Each rule's plain parameters, its rulings, and the fields of its outcome.
RULES = {
    "dune.battle": (
        "troops leaders weapons defences foe_troops foe_leaders foe_weapons foe_defences",
        "wins_ties leader_optional territory troop_value leader_value must_hold",
        "won troops foe_troops leader_lost foe_leader_lost",
    ),
    "dune.bluff": (
        "cards foe_cards deck troops leaders foe_troops foe_leaders",
        "wins_ties leader_optional territory troop_value leader_value must_hold",
        "won troops foe_troops leader_lost foe_leader_lost",
    ),
    "energy.clash": (DUEL, "foe_die", "won energy"),
    "energy.fight": (f"{DUEL} foe_wounds", WOUNDS, "won energy wounds_taken"),
    "energy.day": (f"{DUEL} foe_wounds fights foes", WOUNDS, "won energy wounds_taken"),
    "energy.party": ("heroes foes energy", f"{WOUNDS} share_energy", "won standing energy"),
    "iron.blind_mission": ("level skills objectives attempts hidden", "medal_ones_bite", "done medals"),
    "iron.check": ("level skills medals", "medal_ones_bite", "success medals"),
    "iron.mission": ("level skills objectives attempts feats", "medal_ones_bite", "done medals"),
    "mythic.attack": ("offence defence", "need spares_carry", ""),
    "mythos.challenge": ("trait difficulty drama", f"{MYTHOS} award", "level drama_left"),
    "mythos.classic": ("trait difficulty drama", MYTHOS, "success total drama_left"),
    "mythos.scene": ("difficulties trait drama", f"{MYTHOS} award", "successes drama_left"),
    "slay.task": ("skilled target", "", ""),
    "slay.attack": ("foe_defence", SLAY, "hit dodge"),
    "slay.fight": ("health defence damage foe_health foe_defence foe_damage", f"{SLAY} hero_first", "won health"),
    "slay.party": ("heroes foes", f"{SLAY} hero_first foe_targets", "won standing"),
}
SMALLER = {
    "dune.bluff": {"troops": 4, "foe_troops": 2, "cards": 1, "foe_cards": 1},
    "energy.party": {"energy": 1, "wounds": 1, "foes": [{}]},
    "slay.party": {"heroes": [{"health": 6}, {"health": 6}], "foes": [{"foe_health": 8}]},
}
every_rule = pytest.mark.parametrize("name", RULES)


@cache
def solved(name):
    return solve(load(name), SMALLER.get(name))


@pytest.mark.parametrize("game", sorted({name.split(".")[0] for name in RULES}))
def test_a_game_publishes_its_rules_and_no_others(game):
    module = import_module(f"pipwise.games.{game}")
    published = {f"{game}.{name}" for name in module.__all__ if isinstance(getattr(module, name), Rule)}
    assert published == {name for name in RULES if name.startswith(f"{game}.")}
    assert "unofficial" in module.__doc__


@every_rule
def test_parameters_and_rulings(name):
    parameters = load(name).parameters.values()
    assert {each.name for each in parameters if not each.about.ruling} == set(RULES[name][0].split())
    assert {each.name for each in parameters if each.about.ruling} == set(RULES[name][1].split())


@every_rule
def test_it_describes_itself(name):
    target = load(name)
    assert "Outcome:" in target.__doc__ and "Score:" in target.__doc__
    assert {"score", "title", "measure"} <= set(target.options)
    assert all(each.about.help for each in target.parameters.values())


@every_rule
def test_numbers_have_ranges_that_are_enforced(name):
    for each in load(name).parameters.values():
        items = each.default if isinstance(each.default, tuple) else [each.default]
        if each.about.low is None:
            assert not any(type(item) is int for item in items), each.name
            continue
        for bad in (each.about.low - 1, each.about.high + 1):
            value = bad if type(each.default) is int else [bad] * (len(items) if "stats" in each.name else 6)
            value = dict.fromkeys(each.default, bad) if isinstance(each.default, dict) else value
            with pytest.raises(PipwiseError, match=f"(?s){each.name} cannot be.*{each.about.low} to {each.about.high}"):
                solve(load(name), {each.name: value})


@every_rule
def test_nonsense_is_refused(name):
    for parameter in load(name).parameters:
        with pytest.raises(PipwiseError, match=f"{parameter} cannot be"):
            solve(load(name), {parameter: "nonsense"})


@every_rule
def test_the_outcome_table(name):
    result = solved(name)
    assert sum(result.outcomes.values()) == pytest.approx(1, abs=1e-9)
    assert result.unresolved == 0
    assert {getattr(outcome, "_fields", ()) for outcome in result.outcomes} == {tuple(RULES[name][2].split())}


@every_rule
def test_simulation_agrees_with_the_solver(name):
    result, plays = solved(name), 1000
    sampled = pipwise.simulate(load(name), SMALLER.get(name), n=plays, seed=1)
    for outcome in {*result.outcomes, *sampled.outcomes}:
        chance = result.outcomes[outcome]
        spread = (abs(chance * (1 - chance)) / plays) ** 0.5
        assert sampled.outcomes.get(outcome, 0) == pytest.approx(chance, abs=4 * spread + 2 / plays)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("dune.battle", {"troops": 3, "foe_troops": 2, "leaders": [2, 2], "foe_weapons": ["poison"]}),
        (
            "energy.day",
            {"energy": 6, "stats": [6, 5, 4, 3], "foes": [{"foe_stats": [1, 2, 1, 2]}, {"foe_die": [1, 3]}]},
        ),
        ("dune.bluff", {"troops": 3, "foe_troops": 1, "cards": 1, "deck": {"poison": 2, "snooper": 2}}),
        ("iron.blind_mission", {"hidden": 2}),
        ("iron.mission", {"feats": [1, 2]}),
        ("mythic.attack", {"offence": 3}),
        ("mythos.scene", {"difficulties": ["difficult", "epic"], "faces": [0, 2], "award": [1, 1, 1, 0, 0, 0]}),
        ("slay.fight", {"health": 6}),
        ("slay.party", SMALLER["slay.party"]),
        ("energy.party", SMALLER["energy.party"]),
    ],
)
def test_a_users_rule_may_call_it_with_plain_values(name, params):
    target = load(name)

    def first_field(outcome):
        return outcome[0] if isinstance(outcome, tuple) else outcome

    @rule
    def caller():
        return first_field(target(**params))

    assert solve(caller).score == pytest.approx(solve(target, params, goal=first_field).score, abs=1e-9)
