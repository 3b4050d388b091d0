"""The words for a field or an item of a variable, such as `foes[0].hp`."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pipwise.language.blame import USER_FAULTS
from pipwise.language.outcomes import fields_of
from pipwise.language.params import fields_of_record
from pipwise.language.spellings import spaced
from pipwise.strategy.study import root_name
from pipwise.strategy.wording.formulas import is_plural
from pipwise.strategy.wording.sources import File, Note
from pipwise.strategy.wording.terms import Term, bare, guarded, natural, verbatim

_STEP = re.compile(r"\.([^.\[]+)|\[(-?\d+)\]")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_PLACES = dict(enumerate(_ORDINALS)) | {-1: "last", -2: "last but one"}
_SINGULARS = ((r"(hero)es$", r"\1"), (r"(enem|all|arm|part|cit|sp)ies$", r"\1y"), (r"(foe|\w+[^\Waeious])s$", r"\1"))


class Fields:
    """Gives the words and the meaning of a record's field. Its class may be in any of the `files`."""

    def __init__(self, files: Sequence[File]) -> None:
        self._files = files
        self._known: dict[int, tuple[Any, dict[str, tuple[str, str]]]] = {}
        """By the record's identity, with the record, since it may have no hash."""

    def told(self, record: Any, field: str) -> tuple[str, str]:
        if id(record) not in self._known:
            self._known[id(record)] = record, self._of(record)
        return self._known[id(record)][1].get(field) or (guarded(spaced(field)), "")

    def _of(self, record: Any) -> dict[str, tuple[str, str]]:
        """Fields that would read alike keep their names."""
        kinds = () if isinstance(record, Mapping) else type(record).__mro__
        notes = {name: self._note(kinds, name) for name in fields_of(record) or ()}
        with suppress(*USER_FAULTS):  # its annotations may be anything
            for name, declared in (fields_of_record(type(record)) or {}).items():
                if declared.about.help and name in notes and not notes[name].words:
                    notes[name] = Note(meaning=declared.about.help)
        words = {name: guarded(note.words or spaced(name)) for name, note in notes.items()}
        holders = Counter(text for name in words for text in {bare(name), bare(words[name])})
        return {name: (name if holders[bare(told)] > 1 else told, notes[name].meaning) for name, told in words.items()}

    def _note(self, kinds: Sequence[type], field: str) -> Note:
        notes = (file.field_notes.get((kind.__name__, field), Note()) for kind in kinds for file in self._files)
        return next(filter(any, notes), Note())


def part_of(
    start: Term, sample: Any, rest: str, fields: Fields, sample_for: Callable[[str], Any], is_by_side: bool
) -> Term:
    """`rest` leads from the variable to the part. `sample` is a value of the variable, or None."""
    term, meaning, name = start, "", start.name + rest
    while rest:
        if isinstance(sample, Mapping) and rest.count(".") > 1 and rest[1:] in (fields_of(sample) or {}):
            told = f"{term.words} at {rest[1:]}"  # The key has a dot in it.
            return Term(name, told, f"{told} is yes", f"{told} is no", related=(start,))
        if not (step := _STEP.match(rest)):
            return verbatim(name)
        rest, meaning = rest[step.end() :], ""
        if step[1] is None:
            told = _item_words(term.words, int(step[2]), sample, is_by_side and term is start, rest[:1] == ".")
            term = Term(term.name + step[0], told, f"{told} is yes", f"{told} is no")
        else:
            told, meaning = fields.told(sample, step[1])
            term = _field_term(term.name + step[0], term.words, told, step[1].isidentifier())
        if rest and (sample := sample_of(f"it{step[0]}", {"it": sample})) is None:
            sample = sample_for(term.name)
    return term._replace(meaning=meaning, related=(start,))


def sample_of(name: str, samples: Mapping[str, Any]) -> Any:
    """None if it is not known."""
    root = root_name(name)
    value = samples.get(root)
    for field, place in _STEP.findall(name[len(root) :]):
        whole, value = value, None
        with suppress(LookupError):
            if field or isinstance(whole, Mapping):
                value = (fields_of(whole) or {})[field or place]
            elif isinstance(whole, list | tuple):
                value = whole[int(place)]
    return value


def _item_words(whole: str, place: int, sample: Any, is_by_side: bool, is_record: bool) -> str:
    if not isinstance(sample, list | tuple) or place not in _PLACES:
        return f"{whole} at {place}"
    if is_by_side and place >= 0:
        return f"side {place}'s {'entry in ' * is_record}{whole.removeprefix('the ')}"
    for plural, singular in _SINGULARS if is_record and re.fullmatch(r"(the )?\w+", whole) else ():
        if re.search(plural, whole):
            return f"the {_PLACES[place]} {re.sub(plural, singular, whole.removeprefix('the '))}"
    return f"the {_PLACES[place]} of {whole}"


def _field_term(name: str, whole: str, field: str, is_word: bool) -> Term:
    field = field.removeprefix("the ")
    if not is_word:
        told = f"{whole} at {field}"
    elif re.search(r"""["']|\b(of|in|at|what)\b""", whole):
        told = f"the {field} of {whole}"
    else:
        told = f"{whole}'{'s' * (not is_plural(whole) or whole[-1] != 's')} {field}"
    if is_word and field.startswith(("is ", "has ", "can ")):
        return natural(name, f"{whole} {field}")
    return Term(name, told, f"{told} is yes", f"{told} is no")
