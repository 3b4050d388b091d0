"""The choices of a rule with secrets, and how often the best play found takes each option.

What an option is worth hangs on what the side believes, and that is known only where best play comes. So unlike
`options`, this leaves out the situations that only a mistake leads to.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from pipwise.errors import Place
from pipwise.explore.hidden.dilemmas import Dilemma, dilemmas
from pipwise.graph import CHANCE, REVEAL
from pipwise.machine.answers import choices_in
from pipwise.reviews.measures import Loser, MindGame, NeverBest, OptionShare, TradeOff
from pipwise.reviews.menus import Decision, as_decisions, option_names
from pipwise.reviews.options import SHORT_LIST
from pipwise.reviews.subject import Subject

_ROUNDING = 1e-9


@dataclass
class _Tally:
    """One option's record. The first four are sums over the visits of best play."""

    offered: float = 0.0
    best: float = 0.0
    taken: float = 0.0
    loss: float = 0.0
    situations: int = 0
    ties: bool = False


@dataclass(eq=False)
class HiddenMenu:
    """An offer whose situations are what the side may know."""

    prompt: str
    side: int
    options: tuple[str, ...]
    place: Place
    secret: bool = False
    arises: float = 0.0
    level: float = 0.0
    """The visits at which every option does as well as any."""
    tallies: dict[str, _Tally] = field(default_factory=lambda: defaultdict(_Tally))


def unmeasured(subject: Subject) -> list[str]:
    """The kinds of finding that the rule calls for, and that need a value for each option in each single state."""
    assert subject.hidden
    sides, turns = subject.graph.sides, subject.hidden.states.turns.values()
    has_wants = 0 in sides and bool(subject.question.rule.options.get("wants"))
    has_reveal = len(sides) > 1 and any(turn.kind == REVEAL for turn in turns)
    return [TradeOff.kind] * has_wants + [MindGame.kind] * has_reveal


def dilemmas_of(subject: Subject) -> list[Dilemma]:
    assert subject.hidden
    return list(dilemmas(subject.hidden, subject.solution))


def decisions_with_secrets(subject: Subject, met: list[Dilemma]) -> list[Decision[HiddenMenu]]:
    """Every choice that is left to best play, whether it comes up or not. `met` are the situations that do."""
    assert subject.hidden
    states, moves = subject.hidden.states, subject.hidden.spreads.moves
    menus: dict[object, HiddenMenu] = {}
    menu_at: dict[tuple[int, int], HiddenMenu] = {}
    for state in [state for state, turn in states.turns.items() if turn.kind != CHANCE]:
        pause, free = states.pause(state), moves(state).free
        for choice in (each for each in choices_in(pause) if free[each.side]):
            key = choice.prompt, choice.side, option_names(choice.options)
            menu = menu_at[state, choice.side] = menus.setdefault(key, HiddenMenu(*key, states.positions[state].place))
            menu.secret |= all(free) or pause.seen_by is not None
    doubt = 2 * (subject.result.error or 0) + _ROUNDING * subject.scale
    for each in met:
        _count(menu_at[each.standing.states(each.side, each.memory)[0], each.side], each, doubt)
    return as_decisions([*menus.values()], lambda menu: menu.place)


def _count(menu: HiddenMenu, dilemma: Dilemma, doubt: float) -> None:
    """An option with which play cannot end counts as no tie, and adds no loss."""
    (mix, _, worths), visits = dilemma.standing.verdict(dilemma.side, dilemma.memory), float(dilemma.visits)
    own = {at: float(worth) * (1 - 2 * menu.side) for at, worth in enumerate(worths) if worth is not None}
    most = max(own.values(), default=0.0)
    best = {at for at in own if own[at] >= most - doubt}.union(mix)
    is_level = len(best) == len(worths)
    menu.arises, menu.level = menu.arises + visits, menu.level + visits * is_level
    places = defaultdict(list)
    for at, option in enumerate(menu.options):
        places[option].append(at)
    for option, alike in places.items():
        tally, is_best = menu.tallies[option], not best.isdisjoint(alike)
        tally.offered += visits
        tally.best += visits * (is_best and not is_level)
        tally.taken += visits * sum(float(mix.get(at, 0)) for at in alike)
        tally.loss += 0 if is_best else visits * (most - max(own.get(at, most) for at in alike))
        tally.situations += 1
        tally.ties |= is_best


class Picks:
    """The record of every option of one choice."""

    def __init__(self, subject: Subject, decision: Decision[HiddenMenu]) -> None:
        self._subject, self._decision = subject, decision
        self._tallies: dict[str, list[_Tally]] = defaultdict(list)
        for menu in decision.menus:
            for option, tally in menu.tallies.items():
                self._tallies[option].append(tally)
        self.traded = bool(subject.question.rule.options.get("wants")) and not decision.side
        """It is not measured, so any option may serve something that the player wants."""
        level = sum(menu.level for menu in decision.menus)
        self.indifferent = self._share(level) if len(subject.graph.sides) == 1 else 0.0
        """Against a side that chooses, options can tie and yet be unsafe to take alone."""

    def _share(self, visits: float) -> float:
        share = visits / (self._decision.arises or 1)
        return 1.0 if share > 1 - _ROUNDING else share

    def _total(self, option: str, name: str) -> float:
        return float(sum(getattr(each, name) for each in self._tallies[option]))

    def shares(self) -> list[OptionShare]:
        """The options that best play is offered, the one that is most often taken first."""
        shares = [
            OptionShare(option, *(self._share(self._total(option, name)) for name in ("offered", "best", "taken")))
            for option in self._tallies
        ]
        return sorted(shares, key=lambda share: -round(share.taken, 12))

    def never_best(self) -> NeverBest | None:
        """The options that are never taken and sometimes lose. Only one that never ties is a fault."""
        total, among = self._total, len(self._tallies)
        losers = [
            Loser(option, int(total(option, "situations")), loss / total(option, "offered"), ties, None)
            for option in sorted(self._tallies, key=lambda option: -round(total(option, "offered"), 12))
            if not total(option, "taken") and (loss := total(option, "loss"))
            for ties in [bool(total(option, "ties"))]
        ]
        if not losers:
            return None
        losers.sort(key=lambda each: each.ties)
        is_fault = among <= SHORT_LIST and not (losers[0].ties or self.traded or self._subject.is_rough)
        return NeverBest(
            0.6 if is_fault else 0.35, *self._decision.heading, losers, among, self._decision.secret, False
        )
