"""The finding of skill and luck, in sentences."""

from pipwise.errors import capitalised, in_a_row
from pipwise.render.figures import number
from pipwise.reviews.measures import Skill, SkillAt
from pipwise.reviews.skill_tables import figure_words
from pipwise.reviews.subject import ENDLESS
from pipwise.reviews.voices import Voice

_MOST_NAMED = 3
_LEADS = {
    "all luck": "it is all luck",
    "almost all luck": "it is almost all luck",
    "mostly luck": "luck counts for more than skill",
    "skill and luck": "skill and luck both count",
    "mostly skill": "it is mostly skill",
    "all skill": "it is all skill",
    "neither": "neither skill nor luck counts",
}


def skill_sentences(found: Skill, voice: Voice) -> list[str]:
    told = skill_gist(found, voice)
    if found.side is not None:
        told += [*_against_luck(found, voice), *_choices(found, voice)]
    if found.side in voice.question.policies:
        told.append("Only the choices that its policy leaves open count.")
    return told


def skill_gist(found: Skill, voice: Voice) -> list[str]:
    """The verdict, and random play beside the best."""
    if found.side is None:
        if found.verdict == "neither":
            return ["Neither skill nor luck counts: nobody has a choice to make, and the score is always the same."]
        return ["It is all luck: nobody has a choice to make."]
    lead = _LEADS.get(found.verdict or "", "")
    if lead and voice.has_rivals:
        lead = f"for side {found.side}, {lead}"
    if lead and found.n:
        lead = f"going by the sample, {lead}"
    return [f"{capitalised(lead)}."] * bool(lead) + voice.aim(found.side) + _ends(found, voice)


def _ends(found: Skill, voice: Voice) -> list[str]:
    """Random play beside the top of the ladder."""
    random, top, side = found.ladder[0], found.ladder[-1], found.side
    assert top.score is not None
    noun = "it" if voice.aim(side) else voice.noun(side)
    whose = f" by side {side}" * voice.has_rivals
    best = figure_words(top.score, top.interval, voice.is_chance)
    if random.why == ENDLESS:
        needs = f"It takes some skill just to finish: if {voice.who(side)} picks at random, play might never end."
        return [needs, f"With {top.name}, {noun} is {best}."]
    if random.score is None:
        return [f"With {top.name}, {noun} is {best}. Random play{whose} could not be measured."]
    others = "the others keep" if voice.question.aim.sides > 2 else "the other side keeps"
    against = f", while {others} to the same way of playing" * (voice.has_rivals and bool(found.n))
    if found.gain == 0 and not found.n:
        return [f"Random play{whose} does as well as {top.name}: either way, {noun} is {best}."]
    worst = figure_words(random.score, random.interval, voice.is_chance)
    told = [f"{capitalised(noun)} is {worst} with random play{whose}, and {best} with {top.name}{against}."]
    if found.gain and found.gain < 0 and not found.n:
        told.append("So it pays to be known to pick at random, since the others then play differently.")
    return told


def _against_luck(found: Skill, voice: Voice) -> list[str]:
    gain, luck, top = found.gain, found.luck, found.ladder[-1].name
    if gain is None or (gain <= 0 and not found.n):
        return []
    if found.gain_interval and found.gain_interval[0] <= 0:
        if found.gain_interval[1] < 0:
            return ["Random play did better, so the player has not learnt this rule well. It may need more time."]
        most = _gap(found, voice, found.gain_interval[1])
        return [f"These plays cannot tell the two apart: skill is worth {most} at most."]
    skill = f"Skill, or what {top} gains over random play, is worth {_gap(found, voice, gain)}."
    if luck is None:
        return [skill]
    if not luck and (n := found.n or found.luck_n):
        return [skill, f"With {top}, all {n:,} sampled plays scored the same."]
    if not luck:
        return [skill, f"Luck has no part: with {top} the score is always the same."]
    size = _gap(found, voice, luck)
    if found.luck_n:
        size = f"about {voice.gap(float(f'{luck:.2g}'))}, going by {found.luck_n:,} sampled plays"
    told = [skill, f"Luck, or how far one play typically strays from the average, is {size}."]
    if (plays := float(f"{(luck / gain) ** 2:.2g}")) >= 1.5:
        told.append(f"Skill catches up with luck over about {number(round(plays), 0)} plays.")
    return told


def _gap(found: Skill, voice: Voice, gap: float) -> str:
    return f"about {voice.gap(float(f'{gap:.2g}'))}" if found.n else voice.gap(gap)


def _choices(found: Skill, voice: Voice) -> list[str]:
    if len(found.choices) < 2:
        return []
    endless = [f'"{each.prompt}"' for each in found.choices if each.why == ENDLESS]
    told = [f"It is random play at {in_a_row(endless[:_MOST_NAMED], 'or')} that might never end."] if endless else []
    if not (dear := [each for each in found.choices if _is_dear(each)][:_MOST_NAMED]):
        is_joint = not found.n and (found.gain or 0) > 0 and all(each.cost == 0 for each in found.choices)
        return told + ["No one choice carries that, since the others can make up for it."] * is_joint
    first, *rest = [(f'"{each.prompt}"', _gap(found, voice, each.cost or 0)) for each in dear]
    is_known = all(each.cost is not None for each in found.choices)
    lead = "The choice that matters most" if is_known else "Of those measured, the choice that matters most"
    lead = "The choice that seems to matter most" if found.n else lead
    others = f", against {in_a_row([f'{cost} at {name}' for name, cost in rest])}" if rest else ""
    return [*told, f"{lead} is {first[0]}: making it alone at random costs {first[1]}{others}."]


def _is_dear(choice: SkillAt) -> bool:
    return (choice.cost_interval[0] if choice.cost_interval else choice.cost or 0) > 0
