"""Keeps the answers of an action in words, so that they can be given again after the sheets have changed."""

from collections import Counter
from hashlib import sha256

from pipwise.campaigns.records import Answer
from pipwise.language.pauses import Choice, Handful, Pause, Picks, Reveal, Roll, label
from pipwise.plays.players import Part, parts_of


def _asked(pause: Pause) -> str:
    return pause.name if isinstance(pause, Roll | Handful) else pause.prompt


def _labels(part: Part) -> list[str]:
    """The label of each face or option. One that repeats is numbered."""
    seen = Counter[str]()
    labels = []
    for text in map(label, part.options if isinstance(part, Choice) else part.die.faces):
        seen[text] += 1
        labels.append(text if seen[text] == 1 else f"{text} #{seen[text]}")
    return labels


def _menus(pause: Pause) -> list[list[str]]:
    """What each of the picks is from."""
    menus = [_labels(part) for part in parts_of(pause)]
    return menus * pause.size if isinstance(pause, Handful) else menus


def in_words(pause: Pause, picks: Picks) -> Answer:
    return Answer(_asked(pause), [menu[at] for menu, at in zip(_menus(pause), picks, strict=True)])


def _seals(reveal: Reveal) -> list[str]:
    words = (f"{reveal.prompt}\n{text}".encode(errors="replace") for text in _labels(reveal.first))
    return [sha256(each).hexdigest()[:16] for each in words]


def seal(reveal: Reveal, picks: Picks) -> str:
    """The first pick of a reveal, in a form that cannot be read at a glance."""
    return _seals(reveal)[picks[0]]


def unseal(sealed: str, pause: Pause, part: Part) -> Picks | None:
    """None if it is no pick of this part."""
    if isinstance(pause, Reveal) and part is pause.first and sealed in (seals := _seals(pause)):
        return (seals.index(sealed),)
    return None


def picks_for(answer: Answer, pause: Pause, part: Part) -> Picks | None:
    """The picks that the answer gives to one part of a pause. None if it does not fit the pause."""
    menus = _menus(pause)
    if answer.asked != _asked(pause) or len(menus) != len(answer.given):
        return None
    if any(word not in menu for menu, word in zip(menus, answer.given, strict=True)):
        return None
    picks = tuple(menu.index(word) for menu, word in zip(menus, answer.given, strict=True))
    if isinstance(pause, Reveal):
        return (picks[part is pause.second],)
    if isinstance(pause, Handful) and pause.drawn and any(picks.count(at) > pause.die.weights[at] for at in picks):
        return None
    return tuple(sorted(picks))
