"""A name of the rule's as it is shown: its words, and what the key says of it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from pipwise.render.bars import words
from pipwise.render.layout import INDENT, Page, one_line
from pipwise.strategy.wording.records import Rewording

T = TypeVar("T")

_GRAMMAR = re.compile(r"\b(and|or|not|plus|minus|than|equals)\b", re.IGNORECASE)
"""A name with one of these in it could be taken for a part of the sentence."""
_CLAUSE = re.compile(r"(?:(.+?) )?(is|are|was|were|has|can) (.+)")
_HARD_TO_DENY = re.compile(r"\b(no|non|none|never|all|any|some|every|each|both|either|one|a|an)\b", re.IGNORECASE)
_DONE = re.compile(r"(\w{2,}ed|taken|been|won|lost|spent|shot|cast|drawn|run)\b")
_MOST_RELATED, _BRIEF = 4, 100

Key = list[tuple[str, str]]
"""Words that are shown, each with what it means."""


class Term(NamedTuple):
    name: str
    """What a policy or a filter calls it."""
    words: str
    yes: str
    """If it is a yes or a no, the clause that says yes."""
    no: str
    meaning: str = ""
    """Empty if the words say all that is known."""
    related: tuple["Term", ...] = ()
    """What the words or the meaning speak of."""
    is_paired: bool = False
    """Whether the designer has given words for no, as well as for yes."""

    @property
    def head(self) -> str:
        """For a column or an axis."""
        return self.words.removeprefix("the ")

    def having(self, value: Any) -> str:
        return (self.yes if value else self.no) if isinstance(value, bool) else f"{self.words} is {words(value)}"


class Glossary(dict[str, Term]):
    """The terms of one choice, by name. A name that it lacks is shown as it is."""

    def __init__(self, terms: Mapping[str, Term] | None = None) -> None:
        super().__init__(terms or {})
        self.options: Rewording = {}
        self.records: dict[str, Rewording] = {}
        """For each variable that holds objects."""

    def __missing__(self, name: str) -> Term:
        return verbatim(name)

    def option(self, label: str) -> str:
        return self.options.get(label, label)

    def by_option(self, figures: Mapping[str, T]) -> dict[str, T]:
        return {self.option(label): figure for label, figure in figures.items()}

    def value(self, name: str, value: Any) -> str:
        return self.records.get(name, {}).get(told := words(value), told)

    def conditions(self, conditions: Iterable[tuple[str, str, str]]) -> str:
        """Names, signs and values in words, as they could be typed for a filter."""
        told = [f"{self[name].head}{sign}{value}" for name, sign, value in conditions]
        return (", " if any(" " in each for each in told) else " ").join(told)

    def situation(self, variables: Mapping[str, Any]) -> str:
        """Variables and their values, as clauses."""
        told = [
            self[name].having(value if isinstance(value, bool) else self.value(name, value))
            for name, value in variables.items()
        ]
        return one_line(("; " if any("," in each for each in told) else ", ").join(told))


def guarded(text: str) -> str:
    return f'"{text}"' if _GRAMMAR.search(text) else text


def verbatim(name: str) -> Term:
    return Term(name, name, name, f"not {name}")


def stiff(name: str, text: str) -> Term:
    """With clauses that suit any words."""
    return Term(name, guarded(text), f'"{text}" is true', f'"{text}" is false')


def natural(name: str, text: str) -> Term:
    """With clauses that are made from the verb, if the words have one."""
    if _GRAMMAR.search(text) or (_HARD_TO_DENY.search(text) and " " in text):
        return stiff(name, text)
    if not (clause := _CLAUSE.fullmatch(text)):
        return Term(name, text, text, f"not {text}")
    who, verb, rest = clause.groups()
    if verb == "is" and not who:
        return Term(name, text, rest, f"not {rest}")
    denial = "cannot" if verb == "can" else "has no" if verb == "has" and not _DONE.match(rest) else f"{verb} not"
    return Term(name, text, text, " ".join(filter(None, (who, denial, rest))))


def bare(text: str) -> str:
    """Words without what makes no odds to a reader, or to someone who types them."""
    return " ".join(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").casefold().split()).removeprefix("the ")


def named(text: str, terms: Iterable[Term], after: str) -> str:
    """The text with each term's name in place of its words, where the pattern `after` follows them.

    A name that is typed stays as it is, and so do words that stand straight after a sign, since they are a value.
    """
    terms = list(terms)
    names, typed = {bare(term.words.strip('"')): term.name for term in reversed(terms)}, {term.name for term in terms}
    if not names:
        return text
    ways = (r"\s+".join(map(re.escape, each.split())) for each in sorted(names, key=len, reverse=True))
    pattern = rf"""([=<>]\s*[^\s,=<>]*)|(?<![\w.'])"?((?:the\s+)?(?:{"|".join(ways)}))"?(?={after})"""

    def name_of(found: re.Match[str]) -> str:
        return found[0] if found[1] or found[2] in typed else names.get(bare(found[2]), found[0])

    return re.sub(pattern, name_of, text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"), flags=re.IGNORECASE)


def key_of(terms: Iterable[Term], with_names: bool = False) -> Key:
    """An entry for each term that needs one, and then for a few that those speak of.

    `with_names` puts the name to type after words that differ from it.
    """
    shown = list(dict.fromkeys(terms))
    related = dict.fromkeys(each for term in shown for each in _related(term))
    entries: dict[str, dict[str, None]] = {}
    for term in shown:
        label = term.words + f" ({term.name})" * (with_names and term.words != term.name)
        if term.is_paired and term.meaning and not with_names:
            label = f"{term.yes} / {term.no}"
        if term.meaning or label != term.words:
            entries.setdefault(label, {})[term.meaning] = None
    told = {term.words for term in shown}
    for term in [each for each in related if 0 < len(each.meaning) <= _BRIEF and each.words not in told][
        :_MOST_RELATED
    ]:
        entries.setdefault(term.words, {})[term.meaning] = None
    return [
        (one_line(label), one_line(" At another choice: ".join(map(_sentence, filter(None, meanings)))))
        for label, meanings in entries.items()
    ]


def _related(term: Term) -> list[Term]:
    return [*term.related, *(further for each in term.related for further in _related(each))]


def _sentence(text: str) -> str:
    return text + "." * (not text.endswith((".", "!", "?")))


def entry_words(label: str, meaning: str) -> str:
    return f"{label}: {meaning}" if meaning else label


def key_title(key: Key, terms: Iterable[Term]) -> str:
    labels = {label for label, _ in key}
    has_names = any(f"{term.words} ({term.name})" in labels for term in terms)
    return "Key, with the names to type in brackets" if has_names else "Key"


def key_lines(key: Key, page: Page, title: str = "Key") -> list[str]:
    """For a terminal."""
    return [title, *(line for entry in key for line in page.wrap(entry_words(*entry), f"{INDENT}- "))] if key else []


def key_data(terms: Iterable[Term]) -> list[dict[str, str]]:
    """For JSON."""
    entries = dict.fromkeys((term.name, term.words, term.meaning) for term in terms)
    return [{"name": name, "words": told, "meaning": meaning} for name, told, meaning in entries]
