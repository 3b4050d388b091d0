"""What a score means where the rule has no `measure=`, worked out from the rule's own words.

It says no more than those words do. "Wins" needs a name that says so, or a yes that the player plays for with nothing
to suggest that it is a mishap.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter, itemgetter
from types import FunctionType
from typing import TYPE_CHECKING, Any

from pipwise.api.loader import NotationRule
from pipwise.api.reports.givings import Giving, Written, written
from pipwise.api.reports.phrases import OUTCOME, VERBS, Phrases, is_telling, verb_in, words_in
from pipwise.language import verbs
from pipwise.language.aims import with_parameters
from pipwise.language.blame import blaming
from pipwise.language.bytecode import names_in
from pipwise.language.reach import PLAIN, Reach
from pipwise.language.rules import AnyRule

if TYPE_CHECKING:
    from pipwise.api.question import Question

_LONGEST = 60
_DEEPEST = 3

_FRIENDS = {"hero", "heroes", "party", "player", "players", "my", "me", "mine", "our", "you", "pc", "pcs"}
_FRIENDS |= {"team", "squad", "ally", "allies", "adventurer", "adventurers", "character", "characters"}
_FOES = {"foe", "foes", "enemy", "enemies", "monster", "monsters", "opponent", "boss", "their", "theirs", "target"}
_FOES |= {"dragon", "goblin", "goblins", "orc", "orcs", "troll", "ogre"}
_MISHAPS = {word for word, verb in VERBS.items() if verb in ("loses", "fails", "dies", "misses", "fumbles", "busts")}
_MISHAPS -= {"die"}
_MISHAPS |= {"tpk", "wipe", "wiped", "defeat", "defeated", "killed", "slain", "caught", "ruin", "ruined", "broke"}
_MISHAPS |= {"bankrupt", "doom", "doomed", "botch", "botched", "risk", "downed", "falls", "fallen", "mishap", "farkle"}
_TASKS = {"check", "test", "save", "task", "attempt", "climb", "heist", "lock", "mission", "sneak", "skill", "ritual"}
_COUNTS = "damage|hits|wounds|kills|successes|turns|rounds|rolls|gold|loot|points|winnings|profit|casualties|losses"
_NAMES_A_COUNT = re.compile(
    rf"(?:expected |average |mean )?((?:total )?(?:{_COUNTS})(?: (?:dealt|taken|to|per|until)\b.*)?)"
)
_SAYS_WHEN = re.compile(
    r"(?:^|[.:] )(?:(?:(?:returns?|gives) )?(?:true|yes) (?:if|when)|(?:returns?|gives) whether) "
    r"([^.,;:()]+?)(?:\.(?: |$)|$|[,;] (?:and |or )?(?:else|otherwise|false))",
    re.IGNORECASE,
)


def event(question: Question) -> str | None:
    """What happens when the score is a yes, as a clause. It has no subject if that is the player."""
    rule = written(question.rule)
    if question.aim.function:
        return _short(_scored_event(question, rule))
    if rule is None:
        return None
    if told := _short(_returned_event(rule, _DEEPEST)):
        return told
    if question.aim.sides:
        return "yes" if any(_MISHAPS & set(words_in(ast.unparse(each.value))) for each in rule.givings) else None
    return None if question.aim.minimize else _victory(question, rule)


def quantity(question: Question) -> str | None:
    """What the score counts, as a noun."""
    rule = written(question.rule)
    if _may_call_score(question):
        return _short(_tallied(question, rule)) if rule else None
    counted = rule and _returned_quantity(rule, _DEEPEST)
    if not question.aim.function:
        return _short(counted)
    function = _score_function(question)
    if field := _field_got(function):
        return _short(" ".join(words_in(field)))
    scorer = written(function, question.rule)
    if not scorer or not scorer.arguments:
        return None
    told = _named_amount(scorer, _about_outcome(scorer, rule), Phrases(scorer.arguments[0], counted))
    return _short(told or _count_in(scorer.function.__name__))


def score_names(question: Question) -> tuple[str, ...]:
    """What reports call the score, as a number or as a chance. Nothing if it takes more than the outcome to know it."""
    if isinstance(question.rule, NotationRule):
        return ("score", "total")
    if _may_call_score(question):
        return ()
    if own := question.rule.options.get("measure"):
        with blaming("measure="):
            fill = with_parameters(own, question.values, 0, "measure=") if callable(own) else None
            return (str(fill()) if fill else str(own).format_map(question.values),)
    amount = quantity(question)
    happening = verb_in(amount) if amount else event(question)
    return tuple(dict.fromkeys([amount or "score", *filter(None, [happening])]))


def has_score(question: Question, scores: Iterable[Any] = ()) -> bool:
    """Once the rule has been solved or played. Calls of `score` count, also where they cancel or are avoided."""
    if any(scores) or not question.aim.all_worthless:
        return True
    reach = Reach(question.rule, question.rule.__name__, question.values)
    return question.aim.counts_score_calls and "score" in reach.names and reach.has(verbs.score)


def _may_call_score(question: Question) -> bool:
    return question.aim.counts_score_calls and _may_call(question, verbs.score)


def _short(words: str | None) -> str | None:
    return words if words and len(words) <= _LONGEST and words.isprintable() else None


def _score_function(question: Question) -> Any:
    return question.aim.goal or question.rule.options.get("score")


def _field_got(function: Any) -> str | None:
    """The name in `attrgetter("won")`."""
    found = (
        re.fullmatch(r"operator\.\w+\('(\w+)'\)", repr(function))
        if type(function) in (attrgetter, itemgetter)
        else None
    )
    return found[1] if found else None


def _about_outcome(scorer: Written, rule: Written | None) -> list[Giving]:
    """What a score function gives, with `outcome[0]` as the name that the rule always returns in that place."""

    def named(node: ast.expr) -> ast.expr:
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(int(at))) if rule and name == scorer.arguments[0]:
                rows = [each.value.elts if isinstance(each.value, ast.Tuple) else [] for each in rule.givings]
                items = [row[at] for row in rows if at < len(row) and not any(isinstance(e, ast.Starred) for e in row)]
                if items and len(items) == len(rows) and len(set(map(ast.unparse, items))) == 1:
                    return items[0]
                return ast.Name("outcome") if all(_is_verb(each) for each in items) and items else node
            case ast.Compare(left, signs, rights):
                return ast.Compare(named(left), signs, rights)
        return node

    return [each._replace(value=named(each.value)) for each in scorer.givings]


def _is_verb(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and bool(verb_in(node.value))


def _scored_event(question: Question, rule: Written | None) -> str | None:
    function = _score_function(question)
    if field := _field_got(function):
        return Phrases().clause(ast.Name(field))
    name = getattr(function, "__name__", "<lambda>")
    scorer = written(function, question.rule)
    givings = _about_outcome(scorer, rule) if scorer and scorer.arguments else []
    if not scorer or len(givings) != 1:
        return verb_in(name) or (None if name == "<lambda>" else f'"{" ".join(words_in(name))}" is yes')
    outcome, value = scorer.arguments[0], givings[0].value
    if isinstance(value, ast.Name) and value.id == outcome and rule:
        return _returned_event(rule, _DEEPEST)
    told = _short(Phrases(outcome).clause(value)) or verb_in(name)
    code = re.sub(rf"(?<![\w.'\"]){re.escape(outcome)}\b(?!['\"])", "outcome", ast.unparse(scorer.givings[0].value))
    return told or f'"{code}" holds'


def _returned_event(rule: Written, depth: int) -> str | None:
    if said := _SAYS_WHEN.search(" ".join((rule.function.__doc__ or "").split())):
        return said[1]
    givings = rule.givings
    values = [each.value for each in givings if not isinstance(each.value, ast.Constant)]
    if len(givings) == len(values) == 1:
        value = values[0]
        if isinstance(value, ast.Name) and not is_telling(value.id):
            value = rule.only_value_of(value.id) or value
        sums = [each for each in ast.walk(value) if isinstance(each, ast.BinOp)]
        if all(_is_readable(each, Phrases()) for each in sums) and (told := Phrases().clause(value)):
            return _event_in(rule.function.__name__) or told if isinstance(value, ast.Compare) else told
        if depth and (callee := rule.callee(value)) and (told := _returned_event(callee, depth - 1)):
            return _event_in(rule.function.__name__) or told
    names = {Phrases().name(value) or "" for value in values}
    if len(names) == 1 and words_in(name := names.pop())[-1:] and words_in(name)[-1] in VERBS:
        return verb_in(name) or name
    return _event_in(rule.function.__name__)


def _event_in(name: str) -> str | None:
    """From the name of a rule such as `survives` or `hero_dies`. One such as `hit` or `draw` may only name a step."""
    words = words_in(name)
    if words and words[-1] in VERBS.values() and len(words) <= 2 and (len(words) == 1 or words[0] in _FRIENDS | _FOES):
        return " ".join(["the"] * (len(words) - 1) + words)
    return None


def _victory(question: Question, rule: Written) -> str | None:
    """For a yes with no name."""
    names = set(words_in(rule.function.__name__))
    for _ in range(_DEEPEST):
        if len(givings := rule.givings) == 1 and (callee := rule.callee(givings[0].value)):
            rule, names = callee, names | set(words_in(callee.function.__name__))
    signs = {_sign(each) for each in rule.givings}
    if -1 in signs or names & _MISHAPS or (names & _FOES and names & set(VERBS)):
        return None
    if 1 in signs or _may_call(question, verbs.choose, verbs.reveal):
        return "succeeds" if names & _TASKS else "wins"
    return None


def _sign(giving: Giving) -> int:
    """1 if this shows that a yes is good for the player, -1 if it suggests otherwise, and 0 if it tells nothing."""
    is_yes = isinstance(giving.value, ast.Constant) and giving.value.value
    if is_yes and giving.guard and re.fullmatch(r"(hp|health|lives|life) (<= 0|== 0|< 1)", ast.unparse(giving.guard)):
        return -1  # It may well be the player's own.
    if not isinstance(giving.value, ast.Constant):
        return _fortune(giving.value)
    return (1 if giving.value.value else -1) * _fortune(giving.guard) if giving.guard else 0


def _fortune(test: ast.expr) -> int:
    """1 if a test says that a foe is down, and -1 if it says that the player is, or that a foe has won."""
    code = ast.unparse(test)
    words = set(words_in(code))
    is_foes, is_ours = bool(words & _FOES), bool(words & _FRIENDS)
    if is_foes and is_ours:
        return 0
    is_mishap = bool(words & _MISHAPS)
    is_out = bool(re.search(r"(<= 0|== 0|< 1|< 0)(?![\d.])", code)) or is_mishap
    is_up = bool(re.search(r"> 0(?![\d.])", code) or words & {"alive", "won", "wins"})
    if is_out == is_up or not (is_foes or is_ours or is_mishap):
        return 0
    is_down = is_out != (len(re.findall(r"\bnot\b", code)) % 2 == 1)
    return 1 if is_down == is_foes else -1


def _returned_quantity(rule: Written, depth: int) -> str | None:
    givings = rule.givings
    told = _named_amount(rule, givings, Phrases())
    if not told and depth and len(givings) == 1 and (callee := rule.callee(givings[0].value)):
        told = _returned_quantity(callee, depth - 1)
    named = _count_in(rule.function.__name__)
    is_plain = not told or told in ("total", "count") or not told.replace(" ", "").isalpha()
    return named or told if is_plain else told


def _named_amount(owner: Written, givings: list[Giving], phrases: Phrases) -> str | None:
    """The one amount that is given wherever the result is not simply 0."""
    values = [each.value for each in givings if not (isinstance(each.value, ast.Constant) and not each.value.value)]
    told = set()
    for value in values:
        if isinstance(value, ast.Name) and not is_telling(value.id):
            value = owner.only_value_of(value.id) or value
        value = _uncapped(value, owner.arguments)
        name = phrases.name(value)
        if name is None and len(givings) > 1:
            return None
        told.add(name or (phrases.amount(value) if _is_readable(value, phrases) else None))
    words = told.pop() if len(told) == 1 else None
    return words if words and words != OUTCOME and is_telling(words) and re.search(r"[^\W\d]", words) else None


def _is_readable(formula: ast.expr, phrases: Phrases) -> bool:
    """Whether its names say what they hold, as those of `t + r + bonus` do not."""
    owners = {node.value for node in ast.walk(formula) if isinstance(node, ast.Attribute | ast.Subscript)}
    names = [node for node in ast.walk(formula) if isinstance(node, ast.Name) and node not in owners]
    return all(is_telling(phrases.name(each) or "") for each in names)


def _uncapped(value: ast.expr, arguments: list[str]) -> ast.expr:
    """The variable in `min(slain, models)` or `max(0, damage)`, which is only kept within a limit."""
    match value:
        case ast.Call(ast.Name("min" | "max"), [_, _] as both, []):
            free = [e for e in both if not (isinstance(e, ast.Constant) or ast.unparse(e) in arguments)]
            if len(free) == 1 and isinstance(inner := _uncapped(free[0], arguments), ast.Name | ast.Attribute):
                return inner
    return value


def _count_in(name: str) -> str | None:
    found = _NAMES_A_COUNT.fullmatch(" ".join(words_in(name)))
    return found[1] if found else None


def _tallied(question: Question, rule: Written) -> str | None:
    """For a rule that returns nothing, and makes every call of `score` itself."""
    if question.aim.function or any(ast.unparse(each.value) != "None" for each in rule.givings):
        return None
    calls = [node for node in ast.walk(rule.tree) if isinstance(node, ast.Call)]
    scored = [Giving(call.args[0]) for call in calls if ast.unparse(call.func) == "score" and call.args]
    reach = Reach(rule.function, "", question.values)
    functions = [each for each in reach.values() if isinstance(each, FunctionType)]
    others = [each for each in functions if each is not rule.function and each is not verbs.score]
    is_shared = reach.open or any("score" in names_in(each.__code__) for each in others)
    name = None if is_shared else _named_amount(rule, scored, Phrases())
    total = name and is_telling(name) and name.replace(" ", "").isalpha() and f"total {name.removeprefix('total ')}"
    return _count_in(rule.function.__name__) or (total if total and name != "total" else None)


def _may_call(question: Question, *wanted: Any) -> bool:
    values = {name: value for name, value in question.values.items() if not isinstance(value, PLAIN)}
    return _reaches(question.rule, values, wanted) if values else _reaches_alone(question.rule, wanted)


def _reaches(rule: AnyRule, values: dict[str, Any], wanted: tuple[Any, ...]) -> bool:
    reach = Reach(rule, rule.__name__, values)
    return any(map(reach.has, wanted)) or (reach.open and verbs.score in wanted)


@lru_cache(maxsize=8)
def _reaches_alone(rule: AnyRule, wanted: tuple[Any, ...]) -> bool:
    """A sweep asks for each of its cells."""
    return _reaches(rule, {}, wanted)
