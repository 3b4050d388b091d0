"""A play at the terminal: tells what happens, and asks people for their dice and choices."""

from collections.abc import Sequence
from typing import TextIO

from pipwise.cli.console import Console, at_keyboard
from pipwise.cli.seats import Seats
from pipwise.errors import LimitError, PipwiseError
from pipwise.language.advice import Advice
from pipwise.language.labels import Lineup
from pipwise.language.pauses import Choice, Handful, Picks, Roll, label
from pipwise.plays.match import Match
from pipwise.plays.narration import (
    MENU,
    Scale,
    advice_lines,
    menu_lines,
    step_text,
    takes_plain_numbers,
)
from pipwise.plays.players import Part
from pipwise.plays.sides import side_name, sides_named
from pipwise.plays.steps import Step
from pipwise.plays.typed_answers import listing, position, read_dice, search, single_dice, words, words_in_none
from pipwise.plays.veils import TABLE
from pipwise.render.layout import INDENT, one_line
from pipwise.strategy.wording.endings import ending_lines

_WORDS = {
    "undo": "take back the last thing that you typed",
    "advise": "show what each option is worth",
    "all": "show every option",
    "help": "show this",
    "quit": "stop playing",
}
_HELP = (
    "At a choice, type an option, the number beside it, or some of its words.",
    "At a roll, type each die or the total, or nothing to have it rolled.",
    *(f"{INDENT}{word:<8}{meaning}" for word, meaning in _WORDS.items()),
    "Where an option is called by one of these words, put / before the word.",
)
_RECALLED = 3
_MOST_BEFORE_ERROR = 200


class _Leave(Exception):
    """The player typed undo or quit."""


class Sitting:
    """One play, whose source waits for `seats`. Everything is written to `stream`."""

    def __init__(self, console: Console, match: Match, seats: Seats, stream: TextIO) -> None:
        self.match = match
        self._console = console
        self._people, self._real_dice, self._advise = seats
        self._stream = stream
        self._eyes = match.eyes()
        """Whose view is on the screen."""
        self._told: dict[int | None, int] = {}
        """How many steps of each view have been told."""
        self._begun = False

    def open(self, heading: Sequence[str], asks: bool) -> None:
        """Say what is played, and how. `asks` is whether anyone may be asked something."""
        how = self._seating()
        if asks and self._real_dice:
            how.append("Type in your dice, or press Enter to have them rolled.")
            how += ["Dice that you may not see are rolled for you."] * self.match.hides
        elif self.match.told_seed is None:
            how.append("The seed is not shown, since it would give the secrets away.")
        elif self.match.history or not self.match.finished:
            how.append(f"The dice come from seed {self.match.seed}.")
        how += ["Type undo, advise, help or quit at any prompt."] * asks
        lines = self._console.page.wrap(" ".join(how)) if how else []
        self._console.show("\n".join([*heading, *lines, ""]), self._stream, titled=True)

    def _seating(self) -> list[str]:
        """Who plays which side, where the rule says how many there are."""
        if not self._people or (sides := self.match.terms.aim.sides) < 2:
            return []
        others = [side for side in range(sides) if side not in self._people]
        theirs = f"; Pipwise plays {sides_named(others, self.match.side_names)}" * bool(others)
        return [f"You play {sides_named(sorted(self._people), self.match.side_names)}{theirs}."]

    def play(self, quiet: bool) -> None:
        """Play to the end, or until the player quits."""
        if quiet:
            self.match.advance()
            return
        try:
            while not self._take_turn():
                pass
        finally:
            self._hand_to(self.match.eyes())
        if self.match.finished:
            self._tell()
            self._end()

    def _take_turn(self) -> bool:
        """Play on, and take one answer. True if the play is over, or the player quits."""
        part = self._advance()
        try:
            if part is None:
                self._last_looks()
                return True
            self._hand_to(self.match.eyes(part, self._eyes))
            self._tell()
            self.match.give(self._choose(part) if isinstance(part, Choice) else self._roll(part))
        except _Leave as word:
            if str(word) == "quit" or part is None:
                return True
            self._undo()
        return False

    def _end(self) -> None:
        self._say("", *ending_lines(self.match))

    # Telling

    def _say(self, *lines: str) -> None:
        self._console.show("\n".join(lines), self._stream)
        self._begun = True

    def _advance(self) -> Part | None:
        try:
            return self.match.advance()
        except PipwiseError:
            self._hand_to(self.match.eyes())
            if len(self._news()) <= _MOST_BEFORE_ERROR:
                self._tell()
            raise

    def _news(self) -> list[Step]:
        return self.match.view(self._eyes)[self._told.get(self._eyes, 0) :]

    def _tell(self) -> None:
        shows_sides = self._shows_sides()
        for step in self._news():
            self._say(step_text(step, shows_sides, self.match.side_names))
            if step.advice and not self._people:
                self._introduce(step.advice)
                self._say(*advice_lines(step, Scale.of(self.match, step.advice, step.side, step.kind == "reveal")))
        self._told[self._eyes] = len(self.match.view(self._eyes))

    def _hand_to(self, eyes: int | None) -> None:
        """Take one side's secrets off the screen, if there is one, before another looks. Say whose come next."""
        if eyes == self._eyes:
            return
        if self._eyes != TABLE and at_keyboard() and self._stream.isatty():
            self._console.wipe(self._stream)
            self._told.clear()
        self._eyes = TABLE
        who = "" if eyes is None or eyes == TABLE else self._who(eyes)
        if who and at_keyboard():
            self._read(f"Hand the screen to {who}, who presses Enter. ", ())
        self._eyes = eyes
        self._say("", f"--- For the eyes of {who} alone ---" if who else "--- For everyone ---")

    def _who(self, side: int) -> str:
        return one_line(side_name(side, self.match.side_names))

    def _last_looks(self) -> None:
        for side in self.match.last_looks():
            self._hand_to(side)
            self._tell()
            if at_keyboard():
                self._read("Press Enter when you have seen it. ", ())

    def _introduce(self, advice: Sequence[Advice]) -> None:
        """Say what the advice is about, where the heading has not."""

    def _shows_sides(self) -> bool:
        return self.match.shows_sides(self._eyes) or 1 in self._people or 1 in self.match.terms.policies

    def _undo(self) -> None:
        if not self.match.undo():
            self._say("There is nothing to take back.")
            return
        self.match.advance()
        self._say("", "Taken back.")
        self._told = {self._eyes: max(0, len(self.match.view(self._eyes)) - _RECALLED)}

    # Asking

    def _roll(self, dice: Roll | Handful) -> Picks | None:
        lineup = self.match.lineup(dice)
        while text := self._read(_dice_prompt(dice, lineup), dice.die.faces):
            try:
                if self._word(text, dice.die.faces):
                    self._say("That is for a choice. Type the dice first.")
                else:
                    return read_dice(dice, text, lineup)
            except PipwiseError as error:
                self._say(error.sentence)
        return None

    def _choose(self, choice: Choice) -> Picks:
        everything, secret = range(len(choice.options)), self.match.at_reveal(choice.side)
        lineup = self.match.lineup(choice)
        hidden = self._eyes == TABLE and len(self.match.pickers(self._people)) > 1
        advice: Sequence[Advice] = self.match.worths(choice.side) if self._advise else ()
        self._menu(choice, everything, advice, secret)
        while True:
            text = self._read("(hidden) > " if hidden else "> ", choice.options, hidden)
            if word := self._word(text, choice.options):
                advice = advice or (self._try_advice(choice) if word == "advise" else ())
                self._menu(choice, everything, advice, secret, None if word == "all" else MENU)
                continue
            found = _matches(lineup, text)
            if len(found := _plainest(lineup, found) if hidden else found) == 1:
                return (found[0],)
            if found and not hidden:
                self._menu(choice, found, advice, secret)
            else:  # Even a list of near misses would give a hidden pick away.
                what = "That does not single out an option" if found else "That is not an option"
                if not hidden and (strays := words_in_none(text, lineup)):
                    what += f": none has {one_line(' or '.join(strays))}"
                self._say(f"{what if text else 'Type one of the options'}. Type all to see them, or help.")

    def _try_advice(self, choice: Choice) -> Sequence[Advice]:
        try:
            if not (advice := self.match.worths(choice.side)):
                self._say("No rule advises this choice.")
            return advice
        except PipwiseError as error:
            self._say(f"There is no advice, since {error.message}." if isinstance(error, LimitError) else str(error))
            return ()

    def _menu(
        self, choice: Choice, among: Sequence[int], advice: Sequence[Advice], secret: bool, most: int | None = MENU
    ) -> None:
        scale = Scale.of(self.match, advice, choice.side, secret)
        asides = [self._who(choice.side)] * self._shows_sides() + ["in secret"] * secret
        if advice:
            whose = f"{self._who(self.match.scoring_side(choice.side))}'s " * self._shows_sides()
            what = "chance" if scale.is_chance else "score still to come" if self.match.hides_score else "score"
            asides.append(f"with {whose or 'the '}{what} after each")
            asides += ["lower is better"] * scale.lowest
        prompt = one_line(choice.prompt) + (f" ({', '.join(asides)})" if asides else "")
        if self._begun:
            self._say("")
        if advice:
            self._introduce(advice)
        self._say(prompt, *menu_lines(self.match.lineup(choice), among, advice, scale, most))

    def _word(self, text: str, taken: Sequence[object]) -> str | None:
        """The word of ours that `text` is, unless an option or a face is called that."""
        word = text.casefold().removeprefix("/").replace("advice", "advise").replace("?", "help")
        return word if word in _WORDS and (text.startswith("/") or position(text, Lineup(taken)) is None) else None

    def _read(self, prompt: str, taken: Sequence[object], hidden: bool = False) -> str:
        """A line that is none of help, undo and quit."""
        while (word := self._word(text := self._line(prompt, hidden).strip(), taken)) == "help":
            self._say(*_HELP)
        if word in ("undo", "quit"):
            raise _Leave(word)
        return text

    def _line(self, prompt: str, hidden: bool) -> str:
        self._begun = True
        if (line := self._console.ask(prompt, self._stream, hidden)) is not None:
            return line
        if at_keyboard():
            raise _Leave("quit")
        raise PipwiseError("the input ended before the play did", "Add --auto to leave the choices to best play.")


def _matches(lineup: Lineup, text: str) -> list[int]:
    """The options that `text` might mean."""
    if text.isdecimal() and takes_plain_numbers(lineup):
        text = f"#{text}"
    if (at := position(text, lineup)) is not None:
        return [at]
    return [] if text.lstrip("#-").isdecimal() or text.startswith("#") else search(text, lineup)


def _plainest(lineup: Lineup, found: list[int]) -> list[int]:
    """Where matches cannot be listed: the one to which all the others only add words, if there is one."""
    had = {at: set(words(lineup.lines[at])) for at in found}
    least = min(found, key=lambda at: len(had[at]), default=0)
    return [least] if found and all(had[least] < had[at] for at in found if at != least) else found


def _dice_prompt(dice: Roll | Handful, lineup: Lineup) -> str:
    faces = dice.die.faces
    if isinstance(dice, Handful):
        known = not dice.drawn and dice.name[0].isdigit()
        doing = f"Draw {dice.size}" if dice.drawn else f"Roll {dice.name if known else dice.size}"
        return f"{doing} (each die): " if known else one_line(f"{doing} (of {listing(lineup)}): ")
    if not dice.die.name:
        return one_line(f"Roll ({listing(lineup)}): ")
    if single_dice(dice) > 1:
        return f"Roll {dice.name} (each die, or the total): "
    return f"Roll {dice.name}{'' if label(faces[-1]) == dice.name.lower().partition('d')[2] else ' (the total)'}: "
