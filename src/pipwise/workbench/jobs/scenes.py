"""A play in progress as a page shows it: the story so far, and what is asked. Play and Table share it."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from pipwise.errors import PipwiseError
from pipwise.language.advice import Advice
from pipwise.language.labels import Lineup, describe
from pipwise.language.outcomes import fields_of
from pipwise.language.pauses import Choice, Handful, Picks, Reveal, Roll
from pipwise.language.seats import OPPOSED
from pipwise.plays.match import Match
from pipwise.plays.narration import Scale, advice_rank, advice_words
from pipwise.plays.players import Part, parts_of
from pipwise.plays.sides import side_name
from pipwise.plays.steps import Step, is_all_seen
from pipwise.plays.typed_answers import listing, read_dice, single_dice
from pipwise.plays.veils import TABLE
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.faces import Line, dice_line, seeded_dice, typed_dice, veiled_line

_LONGEST_STORY = 200
_FEW_OPTIONS = 12
_MOST_PICKERS, _LONGEST_PICKER = 6, 200


class Seats(NamedTuple):
    """What people do in a play."""

    people: frozenset[int] = frozenset({0})
    real_dice: bool = False
    advise: bool = False

    def waits_for(self, part: Part) -> bool:
        return part.side in self.people if isinstance(part, Choice) else self.real_dice

    def asks_more_than(self, other: "Seats") -> bool:
        return self.real_dice > other.real_dice or bool(self.people - other.people)


class Spot(NamedTuple):
    """Where in a play something is asked."""

    pause: int
    part: int
    """Which of the picks of a reveal, in the order in which the rule lists them."""


class Option(NamedTuple):
    text: str
    fields: Sequence[str] = ()
    """Its value for each picker."""
    worth: str = ""
    verdict: str = ""
    rank: int = 0


class Ask(NamedTuple):
    """What a person is asked: a choice if it has options, or else dice, unless it `calls` for the screen."""

    spot: Spot
    """Not for the browser, since it counts hidden pauses too."""
    key: str
    """Differs between any two questions, so that an answer cannot be taken for that of another."""
    prompt: str
    help: str = ""
    options: Sequence[Option] = ()
    pickers: Sequence[str] = ()
    side: int | None = None
    """Whose choice it is, in a play with several sides."""
    follows: int | None = None
    """The side of someone else at this screen who has just picked in secret."""
    calls: bool = False
    """Whether all that is asked is that `side` take the screen. Its secrets are sent only after that."""
    draws: bool = False
    advice: str = ""
    """What the worths are, or why there are none."""
    refusal: str = ""
    """What was wrong with the last answer."""
    looks: bool = False
    """Whether play is over, and all that is asked is that `side` read what has come to it in private."""


class Screen(NamedTuple):
    """Where several people with secrets share one."""

    holder: int = TABLE
    """The side that has it."""
    looked: frozenset[int] = frozenset()
    """The sides that have had their last look."""

    def after(self, ask: Ask) -> "Screen | None":
        """As it is once `ask` is answered. None if that is a question of the play."""
        if ask.side is None or not (ask.calls or ask.looks):
            return None
        return Screen(ask.side, self.looked) if ask.calls else Screen(TABLE, self.looked | {ask.side})


class Scene(NamedTuple):
    heading: list[str]
    story: list[Line]
    ask: Ask | None
    ending: list[str]
    seed: int | None
    """None where it would give secrets away."""
    can_undo: bool
    sides: int = OPPOSED
    names: Sequence[str] = ()
    """Who each side is, where that is known."""
    doubts: Sequence[str] = ()
    """Notes on the rule's likely slips."""


Typed = Callable[[int], str | None]
"""For the number of a pause: the dice that were typed, nothing if the seed rolled them, or None if nobody knows."""


def digest(words: Iterable[str]) -> str:
    return f"{zlib.crc32(chr(0).join(words).encode(errors='replace')):08x}"


def spot_of(match: Match, part: Part | None) -> Spot:
    parts = match.pause if isinstance(match.pause, Reveal) else ()
    return Spot(len(match.history), next((at for at, each in enumerate(parts) if each is part), 0))


def read_answer(part: Part, text: str, lineup: Lineup) -> Picks | None:
    """An option by its position, or dice as they were typed. Without any, the seed rolls them."""
    if not isinstance(part, Choice):
        return read_dice(part, text, lineup) if text else None
    if not (text.isdecimal() and len(text) < 10 and int(text) < len(part.options)):
        raise PipwiseError("that is not one of the options")
    return (int(text),)


def _shows_sides(match: Match, eyes: int | None) -> bool:
    at_choice = isinstance(match.pause, Choice) and match.pause.side == 1
    return at_choice or match.shows_sides(eyes) or (match.has_secrets and 1 in (match.audience or ()))


def _last_look(match: Match, screen: Screen) -> int | None:
    return next((side for side in match.last_looks() if side not in screen.looked), None)


def _eyes(match: Match, part: Part | None, screen: Screen) -> int | None:
    """Whose view comes next."""
    looker = _last_look(match, screen) if part is None else None
    return match.eyes(part, screen.holder) if looker is None else looker


def _must_hand_over(match: Match, part: Part | None, screen: Screen) -> bool:
    return len(match.audience or ()) > 1 and _eyes(match, part, screen) not in (screen.holder, TABLE)


def next_screen(match: Match, part: Part | None, screen: Screen) -> Screen:
    """Of several people, the one who has the screen keeps it for as long as the questions are theirs."""
    keeps = len(match.audience or ()) > 1 and _eyes(match, part, screen) == screen.holder
    return Screen(screen.holder if keeps else TABLE, screen.looked if part is None else frozenset())


def story_of(match: Match, part: Part | None, screen: Screen, typed: Typed) -> list[Line]:
    """The end of a long story, or all of a short one, for whoever has the screen when `part` is asked."""
    eyes = TABLE if _must_hand_over(match, part, screen) else _eyes(match, part, screen)
    shows_sides, told = _shows_sides(match, eyes), list(_with_parts(match, eyes))

    def line(step: Step, at: int, part: Part | None) -> Line:
        if part is None:
            return veiled_line(step, shows_sides, match.side_names)
        if isinstance(part, Choice):
            picked = step.text.removeprefix(f"{part.prompt} -> ")
            return Line(step.kind, step.text, part.prompt, picked, part.side if shows_sides else None)
        rolled = None
        if isinstance(part, Roll) and (notation := part.die.name) and (text := typed(at)) is not None:
            seed = f"{match.seed}:{at}:dice"
            rolled = typed_dice(notation, step.value, text) if text else seeded_dice(notation, step.value, seed)
        return dice_line(part, step.value, step.text, rolled)

    untold = len(told) - _LONGEST_STORY
    lines = [line(*each) for each in told[-_LONGEST_STORY:]]
    return [Line("score", f"{untold:,} earlier step{'s are' if untold > 1 else ' is'} left out.")] * (
        untold > 0
    ) + lines


def _with_parts(match: Match, eyes: int | None) -> Iterator[tuple[Step, int, Part | None]]:
    """Each step, with the pause that it tells of, up to the first that is hidden. An empty pool has no step."""
    opening = match.history[: len(match.veil.opening) if match.veil else None]
    parts = ((at, part) for at, (pause, picks) in enumerate(opening) if picks for part in parts_of(pause))
    for step in match.view(eyes):
        at, part = (0, None) if step.kind in ("say", "score", "show") else next(parts, (0, None))
        yield step, at, part


def ask_of(match: Match, part: Part | None, screen: Screen, refusal: str = "") -> Ask | None:
    """None once the play is over, and everyone has had a last look."""
    spot, eyes = spot_of(match, part), _eyes(match, part, screen)
    if _must_hand_over(match, part, screen):
        return Ask(spot, digest([str(eyes), *map(str, match.view(TABLE))]), "", side=eyes, calls=True)
    if part is None:
        return None if _last_look(match, screen) is None else Ask(spot, f"look {eyes}", "", side=eyes, looks=True)
    so_far = [str((match.told_seed, eyes if match.has_secrets else spot)), *map(str, match.view(eyes))]
    if not isinstance(part, Choice):
        draws = isinstance(part, Handful) and part.drawn
        return Ask(
            spot, digest([part.name, *so_far]), *_dice_words(part, match.lineup(part)), draws=draws, refusal=refusal
        )
    labels = match.lineup(part).lines
    pickers = _pickers(part) if not match.veil or is_all_seen(part.options) else {}
    options = [Option(text, [values[at] for values in pickers.values()]) for at, text in enumerate(labels)]
    earlier = [*takewhile(lambda side: side != part.side, match.pickers(match.audience or ()))]
    return Ask(
        spot,
        digest([part.prompt, *labels, *so_far]),
        part.prompt,
        f"{'All' if match.terms.aim.sides > 2 else 'Both'} sides pick in secret." * match.at_reveal(part.side),
        options,
        [name.replace("_", " ") for name in pickers],
        part.side if _shows_sides(match, eyes) else None,
        earlier[-1] if earlier and not match.has_secrets else None,
        refusal=refusal,
    )


def _dice_words(dice: Roll | Handful, lineup: Lineup) -> tuple[str, str]:
    shows = listing(lineup)
    if isinstance(dice, Handful) and dice.drawn:
        return f"Draw {dice.size}", f"Type each card, with commas between them. The deck has {shows}."
    if isinstance(dice, Handful):
        what = dice.name if dice.name[0].isdigit() else f"{dice.size} {'die' if dice.size == 1 else 'dice'}"
        return f"Roll {what}", f"Type each die, with spaces between them. A die shows {shows}."
    if single_dice(dice) > 1:
        return f"Roll {dice.name}", "Type each die, with spaces between them, or the total."
    return f"Roll {dice.die.name or 'the die'}", f"Type the result: {shows}."


def _flat_fields(option: object) -> dict[str, object]:
    """A field that is a named tuple gives its own fields, but for those whose names the option has too."""
    fields = fields_of(option) or {}
    flat: dict[str, object] = {}
    for name, value in fields.items():
        flat |= (isinstance(value, tuple) and fields_of(value)) or {name: value}
    return {name: fields.get(name, value) for name, value in flat.items()}


def _pickers(choice: Choice) -> dict[str, list[str]]:
    """Where many options have the same fields: each field that narrows them down, with every option's value."""
    if len(choice.options) <= _FEW_OPTIONS:
        return {}
    records = list(map(_flat_fields, choice.options))
    if any(record.keys() != records[0].keys() for record in records):
        return {}
    columns = {
        name: [describe(record[name], sorts=True) for record in records]
        for name in records[0]
        if not name.startswith("_")
    }
    telling = [(name, values) for name, values in columns.items() if 1 < len(set(values)) <= _LONGEST_PICKER]
    return dict(telling[:_MOST_PICKERS])


def advised(match: Match, ask: Ask, choice: Choice, about: Callable[[bool], str]) -> Ask:
    """With what each option is worth. `about` says what the figures are, given whether they are chances."""
    try:
        advice: Sequence[Advice] = match.worths(choice.side)
    except PipwiseError as error:
        return ask._replace(advice=f"There is no advice, since {for_page(error.message)}.")
    if not advice:
        return ask._replace(advice="No rule advises this choice.")
    scale = Scale.of(match, advice, choice.side, match.at_reveal(choice.side))
    order = sorted(range(len(advice)), key=lambda at: advice_rank(advice[at], scale.lowest))
    ranks = {at: rank for rank, at in enumerate(order)}
    options = []
    for at, (option, each) in enumerate(zip(ask.options, advice, strict=True)):
        worth, verdict = advice_words(each, scale)
        options.append(option._replace(worth=worth, verdict=verdict, rank=ranks[at]))
    words = [about(scale.is_chance), *["They leave out the score so far."] * match.hides_score]
    whose = side_name(match.scoring_side(choice.side), match.side_names)
    is_said = f"are {whose}'s " in words[0] or f" for {whose}," in words[0]
    words += [f"They are {whose}'s."] * (ask.side is not None and not is_said)
    words += ["Lower is better."] * scale.lowest
    if match.at_reveal(choice.side):
        others = "sides' mixes" if match.terms.aim.sides > 2 else "side's mix"
        words.append(f"Each is against the other {others} of picks.")
    words += scale.cautions(advice)
    if any(0 < each.chance < 1 for each in advice if scale.is_starred(each)):
        words.append("Pick at random among the starred options, as often as each says.")
    return ask._replace(options=options, advice=" ".join(words))
