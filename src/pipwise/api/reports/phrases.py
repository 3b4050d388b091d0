"""A user's names and short expressions in plain words. Each function gives None for what it cannot say."""

import ast
import re

from pipwise.errors import in_a_row

OUTCOME = "the outcome"

_SPELLINGS = {
    "wins": "win won victory victorious",
    "loses": "lose lost loss",
    "draws": "draw drawn",
    "ties": "tie tied",
    "succeeds": "succeed succeeded success successful",
    "fails": "fail failed failure",
    "passes": "pass passed",
    "survives": "survive survived survival alive",
    "dies": "die died dead death",
    "escapes": "escape escaped",
    "flees": "flee fled",
    "hits": "hit",
    "misses": "miss missed",
    "crits": "crit",
    "fumbles": "fumble fumbled",
    "busts": "bust busted",
}
VERBS = {word: verb for verb, words in _SPELLINGS.items() for word in (verb, *words.split())}
"""What a word that stands alone says that the player does."""

_EMPTY_NAMES = {"result", "results", "outcome", "value", "val", "out", "res", "ret", "ans", "answer", "flag", "ok"}
_EMPTY_NAMES |= {"status", "state", "end", "ending", "done", "over", "tmp", "temp", "acc", "num", "final", "best"}
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
_TOTALS = {"len": "number of", "sum": "sum of", "max": "highest of", "min": "lowest of"}
_BESIDE_A_NUMBER: dict[type, str] = {ast.GtE: "is {} or more", ast.LtE: "is {} or less"}
_RELATIONS: dict[type, str] = {
    ast.GtE: "is at least {}",
    ast.LtE: "is at most {}",
    ast.Gt: "is above {}",
    ast.Lt: "is below {}",
    ast.Eq: "is {}",
    ast.Is: "is {}",
    ast.NotEq: "is not {}",
    ast.IsNot: "is not {}",
    ast.In: "is {}",
}


def words_in(text: str) -> list[str]:
    """The words of a name, or of any code, in small letters."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())


def is_telling(name: str) -> bool:
    """Whether a name says what it holds, as `x` and `result` do not."""
    return len(name.strip("_0123456789")) > 1 and name.lower() not in _EMPTY_NAMES


def verb_in(name: str) -> str | None:
    """ "wins" for `won`, `has_won` and "victory"."""
    words = words_in(name)
    words = words[1:] if words[:1] in (["is"], ["has"], ["did"]) and words[1:] != ["hit"] else words
    return VERBS.get(words[0]) if len(words) == 1 else None


class Phrases:
    """For the expressions of one function. `outcome` is its argument that holds the outcome, if it has one."""

    def __init__(self, outcome: str | None = None, called: str | None = None) -> None:
        self._outcome, self._called = outcome, called or OUTCOME

    def name(self, node: ast.expr) -> str | None:
        """A variable or a field."""
        match node:
            case ast.Name(name):
                return self._called if name == self._outcome else " ".join(words_in(name))
            case ast.Attribute(owner, field) | ast.Subscript(owner, ast.Constant(str(field))):
                if self._is_outcome(owner):
                    return " ".join(words_in(field))
                return (whose := self.name(owner)) and f"{whose} {' '.join(words_in(field))}"
        return None

    def _is_outcome(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and (node.id == self._outcome or node.id.lower() in _EMPTY_NAMES)

    def amount(self, node: ast.expr) -> str | None:
        """A name, a number, a roll, a total, or a short sum of these."""
        match node:
            case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
                return str(number)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return f"-{number}"
            case ast.Call(ast.Name("roll"), [ast.Constant(str(dice))], []):
                return dice
            case ast.Call(ast.Name(total), [items], []) if total in _TOTALS:
                return (name := self.name(items)) and f"{_TOTALS[total]} {name}"
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                parts = [self._term(left, isinstance(sign, ast.Mult)), self._term(right, not isinstance(sign, ast.Add))]
                return f"{parts[0]} {_SIGNS[type(sign)]} {parts[1]}" if all(parts) else None
        return self.name(node)

    def _term(self, node: ast.expr, binds: bool) -> str | None:
        told = self.amount(node)
        is_sum = isinstance(node, ast.Call) or (isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Mult))
        return f"({told})" if told and binds and is_sum and re.search("[-+]", told) else told

    def clause(self, node: ast.expr) -> str | None:
        """What is so when the expression is true."""
        match node:
            case ast.UnaryOp(ast.Not(), inner):
                name = self.name(inner)
                verb = name and verb_in(name)
                return _denied(verb) if verb else name and f'"{name}" is no'
            case ast.BoolOp(word, values) if not any(isinstance(each, ast.BoolOp) for each in values):
                parts = [part for each in values if (part := self.clause(each))]
                return (
                    (" or " if isinstance(word, ast.Or) else " and ").join(parts) if parts[len(values) - 1 :] else None
                )
            case ast.Compare(left, [sign], [right]) if type(sign) in _RELATIONS:
                return self._comparison(left, sign, right)
        name = self.name(node)
        return verb_in(name) or name if name and is_telling(name) and name != OUTCOME else None

    def _comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> str | None:
        subject = self.amount(left)
        if subject is None or subject in ("won", "lost") or (isinstance(left, ast.Name) and len(subject) == 1):
            return None
        items = [right]
        if isinstance(sign, ast.In):
            items = right.elts if isinstance(right, ast.Tuple | ast.List | ast.Set) else []
        words = [word for each in items if (word := _word(each))]
        verbs = [verb for word in words if (verb := verb_in(word))]
        if items and len(verbs) == len(items) and (subject == OUTCOME or subject in _EMPTY_NAMES):
            if isinstance(sign, ast.Eq | ast.Is | ast.In):
                return in_a_row(verbs, "or")
            if isinstance(sign, ast.NotEq | ast.IsNot):
                return _denied(verbs[0])
        told = [each for item in items if (each := f'"{word}"' if (word := _word(item)) else self.amount(item))]
        if not told or len(told) < len(items):
            return None
        is_number = told[0].lstrip("-").replace(".", "").isdecimal()
        relation = (is_number and _BESIDE_A_NUMBER.get(type(sign))) or _RELATIONS[type(sign)]
        if re.fullmatch(r"[a-z]{2,}[^\Wsui]s", subject):
            relation = relation.replace("is", "are", 1)
        return f"{subject} {relation.format(in_a_row(told, 'or'))}"


def _word(node: ast.expr) -> str | None:
    """Text, or the member of an enum as tables show it."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Attribute(ast.Name(kind), member) if kind[0].isupper() and member.isupper():
            return " ".join(words_in(member))
    return None


def _denied(verb: str) -> str:
    return f"does not {stem(verb)}"


def stem(verb: str) -> str:
    return _SPELLINGS[verb].split()[0] if verb in _SPELLINGS else verb.removesuffix("s")
