"""A party's chances against some foes, as their sheets stand. Nothing here writes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

from pipwise.api.simulations import simulate
from pipwise.api.solutions import solve
from pipwise.campaigns.cast import Cast
from pipwise.campaigns.games import Game, Shelf, is_shared, sheets_wanted
from pipwise.campaigns.order_words import meant
from pipwise.campaigns.records import Record
from pipwise.campaigns.sheets import kept_value, open_sheet, plainly_refusing, stands
from pipwise.errors import LimitError, PipwiseError, Remedy, in_a_row, suggest
from pipwise.language.blame import blaming
from pipwise.language.params import Param, Parameter
from pipwise.language.reach import Reach
from pipwise.language.rules import Rule
from pipwise.language.values import bind_values, read_value
from pipwise.language.verbs import reveal
from pipwise.limits import Limits, Progress, current_limits
from pipwise.render.figures import counted

SECONDS = 15
MOST_FOES = 20
_PLAYS = 1000
_NAMES = Parameter("names", (), list[str], Param())

Names = str | Sequence[str] | None


@dataclass(frozen=True)
class Prospect:
    """The chance that a party beats some foes."""

    party: tuple[str, ...]
    foes: tuple[str, ...]
    chance: float
    interval: tuple[float, float] | None
    """None if the fight was solved. Otherwise the chance is an estimate under good play, with this 95% interval."""
    settings: Mapping[str, Any]
    """The rulings that are not at their defaults."""


@dataclass(frozen=True)
class EvenFight:
    """The numbers of foes that were tried, the fewest first."""

    tried: tuple[Prospect, ...]
    too_many: int | None = None
    """The number at which the search ended, if that fight was too large and the party was ahead until then."""

    @property
    def nearest(self) -> Prospect:
        """Of the last number at which the party is ahead and the next, the one whose chance is nearer a half."""
        behind = [each for each in self.tried if each.chance < 0.5]
        ahead = [each for each in self.tried if each.chance >= 0.5]
        return min([*ahead[-1:], *behind[:1]], key=lambda each: abs(each.chance - 0.5))


class _TooLargeError(LimitError):
    """A fight can be neither solved nor estimated."""


class Encounter:
    """Two sides of one game. A side that is not named is everyone of it who stands."""

    def __init__(
        self, shelf: Shelf, cast: Cast, party: Names, foes: Names, settings: Mapping[str, Any], game: str = ""
    ) -> None:
        ours, theirs = _named(cast, party), _named(cast, foes)
        self._cast, self._game = (
            cast,
            _game_of(shelf, cast, [each.game for each in (*ours, *theirs)] + [game] * bool(game)),
        )
        self._party, self._foes = self._side(ours, "character"), self._side(theirs, "foe")
        if both := [each.name for each in self._party if each in self._foes]:
            raise PipwiseError(f"{both[0]} cannot be on both sides", "Name the party and the foes apart.")
        own = self._game.encounter_settings
        rulings = cast.rulings(self._game.name)
        given = {name: kept_value(rulings, own[name]) for name in own if name in rulings.fields}
        for spelt, value in settings.items():
            if not (name := meant(spelt, own)):
                raise PipwiseError(f"these odds take no {spelt}", suggest(spelt, own, "settings"))
            given[name] = value
        self._settings = bind_values(own, given, "the encounter")
        self._too_many = MOST_FOES + len(self._foes)
        """The fewest foes with whom it has proved too large to solve."""

    def _side(self, named: list[Record], role: str) -> list[Record]:
        game, everyone = self._game, [each for each in self._cast.sheets() if each.role == role]
        for each in named:
            if not issubclass(game.kind(each.role), game.kind(role)):
                hint = "Name the characters as the party, and the foes as those whom it is against."
                raise PipwiseError(f"{each.name} is a {each.role}, and not a {role}", hint)
            if not stands(game, each):
                raise PipwiseError(f"{each.name} is out of the fight", "Name only those who stand.")
        if found := named or [each for each in everyone if each.game == game.name and stands(game, each)]:
            return found
        hint = Remedy.ADD_FOE() if role == "foe" else "Add one, or set a sheet right."
        raise PipwiseError(f"no {role} of {game.name} stands", hint)

    def odds(self, seconds: float, limits: Limits | None, progress: Progress | None) -> Prospect:
        return self._against(len(self._foes), seconds, limits, progress)

    def even_fight(
        self,
        seconds: float,
        limits: Limits | None,
        progress: Progress | None,
        so_far: Callable[[EvenFight], object] = id,
    ) -> EvenFight:
        """The foes are taken in order, over and over. Their number doubles until the party is behind."""
        tried: dict[int, Prospect] = {}
        ahead, behind, too_many = 0, MOST_FOES + 1, None
        while behind - ahead > 1:
            count = min(max(1, 2 * ahead), MOST_FOES) if behind > MOST_FOES else (ahead + behind) // 2
            try:
                tried[count] = self._against(count, seconds, limits, progress)
            except _TooLargeError:
                if not tried:
                    raise
                behind = too_many = count
            else:
                ahead, behind = (count, behind) if tried[count].chance >= 0.5 else (ahead, count)
            so_far(
                found := EvenFight(
                    tuple(map(tried.__getitem__, sorted(tried))), too_many if too_many == behind else None
                )
            )
        return found

    def _against(self, count: int, seconds: float, limits: Limits | None, progress: Progress | None) -> Prospect:
        """It is solved if that takes no more than `seconds`. If not, a player learns it for as long."""
        if isinstance(seconds, bool) or not (isinstance(seconds, int | float) and 0 < seconds < float("inf")):
            raise PipwiseError(f"the seconds must be a number above 0, not {seconds!r}")
        foes, limits = list(islice(cycle(self._foes), count)), limits or current_limits()
        rule, params = self._question(foes)
        tell = progress and (lambda text: progress(f"Against {counted(count, 'foe')}. {text.splitlines()[0]}"))
        own = self._game.encounter_settings
        changed = {name: value for name, value in self._settings.items() if value != own[name].default}
        party, names = (tuple(each.name for each in side) for side in (self._party, foes))
        if count < self._too_many:
            try:
                solved = solve(
                    rule, params, limits=replace(limits, seconds=min(seconds, limits.seconds)), progress=tell
                )
                _check_chance(solved.is_chance, rule)
                return Prospect(party, names, float(solved.score), None, changed)
            except LimitError as error:
                if error.limit not in ("seconds", "states", "memory"):
                    raise
                self._too_many = count
        if Reach(rule, rule.__name__, {}).has(reveal):  # A learnt player misjudges these by too much.
            raise _TooLargeError(
                f"the fight against {counted(count, 'foe')} is too large to solve in the time, and has secret picks, "
                "so no estimate of it could be trusted",
                "Name fewer fighters, or allow more seconds.",
            )
        played = simulate(
            rule, params, n=_PLAYS, policy="good", seconds=seconds, workers=1, limits=limits, progress=tell
        )
        _check_chance(played.is_chance, rule)
        return Prospect(party, names, played.score, played.interval, changed)

    def _question(self, foes: Sequence[Record]) -> tuple[Rule[..., Any], Mapping[str, Any]]:
        game = self._game
        assert game.encounter
        shared = {
            name: open_sheet(game, self._cast.shared(game))
            for name, each in game.encounter_parameters.items()
            if (wanted := sheets_wanted(each.kind)) and is_shared(game, wanted)
        }
        sides = ([open_sheet(game, each) for each in side] for side in (self._party, foes))
        with plainly_refusing(), blaming("encounter"):
            given = game.encounter(*sides, **shared, **self._settings)
        if not (isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], Rule)):
            raise PipwiseError("encounter must give a rule and its parameters", 'Write return fight, {"health": 8}.')
        return given


def _check_chance(is_chance: bool, rule: Rule[..., Any]) -> None:
    if not is_chance:
        raise PipwiseError(f"the score of {rule.__name__} is no chance", "Let it score True for a win, and else False.")


def _named(cast: Cast, names: Names) -> list[Record]:
    """A name may come twice, for a second one of the kind."""
    listed = [names] if isinstance(names, str) else list(names or ())
    return [cast.named(name) for each in listed for name in ([each] if cast.find(each) else read_value(_NAMES, each))]


def _game_of(shelf: Shelf, cast: Cast, named: Sequence[str]) -> Game:
    if len(names := list(dict.fromkeys(named))) > 1:
        raise PipwiseError(f"those sheets are of {in_a_row(names)}", "Name those of one game.")
    names = names or list(dict.fromkeys(each.game for each in cast.sheets()))
    games = [game for game in shelf.each(names) if game.encounter]
    if len(games) > 1:
        raise PipwiseError(f"the campaign has {in_a_row([game.name for game in games])}", "Name a character or a foe.")
    if not games:
        what = in_a_row([shelf.stored(name).name for name in names]) if names else "an empty campaign"
        hint = "Slay and the energy duel have them, and so has a game of your own with a function named encounter."
        raise PipwiseError(f"there are no odds of a party for {what}", hint)
    return games[0]
