"""`pipwise table FILE do`, `resume` and `actions`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from pipwise.cli.console import Console
from pipwise.cli.options import json_flag, limit_flags
from pipwise.cli.seats import Seats, seat_flags
from pipwise.cli.table.campaign_file import game_flag, read_changes, report, settings_argument, table_verb
from pipwise.errors import PipwiseError
from pipwise.limits import Limits

if TYPE_CHECKING:
    from pipwise.campaigns.open_campaign import OpenCampaign
    from pipwise.campaigns.orders import Request
    from pipwise.campaigns.records import Seating

_limits = limit_flags("states", "memory", "seconds", "step_seconds", "options", "dice", "pauses")


@table_verb("do", "Do an action, with advice if you want it.")
@click.argument("name")
@click.argument("action", required=False)
@settings_argument
@click.option("--against", metavar="NAME", help="Whom the action is done to.")
@seat_flags
@game_flag
@json_flag
@_limits
def do_command(
    console: Console,
    campaign: "OpenCampaign",
    name: str,
    action: str | None,
    settings: Sequence[str],
    against: str | None,
    **how: Any,
) -> None:
    """Have NAME do ACTION, as in play. To see the actions and their parameters, use: pipwise table FILE actions NAME

    \b
      pipwise table camp.pip do Ada clash --against Ogre more_fights=2 --advise
      pipwise table camp.pip do Ada attack --against Grik --real-dice
      pipwise table camp.pip do Ada challenge trait=Wits difficulty=hard --auto --seed 7
    """
    words = [*settings] if action is None else [action, *settings]
    _sit(console, campaign, _read_request(campaign, name, words, against), **how)


def _read_request(campaign: "OpenCampaign", name: str, words: list[str], against: str | None) -> "Request":
    """The action may be several words, and a value may lack its name. What the whole table does needs no actor."""
    from pipwise.campaigns.campaign import request_for
    from pipwise.campaigns.order_words import actions_named, parameter_for
    from pipwise.campaigns.orders import pick_action
    from pipwise.language.values import Typed

    cast, shelf = campaign.cast(), campaign.shelf
    if not (cast.find(name) or cast.game_called(name)):
        shared = [game for game in shelf.each(cast.games()) if "shared" in game.kinds]
        if len(homes := [game.name for game in shared if actions_named(name, game.actions("shared"))]) == 1:
            name, words = homes[0], [name, *words]
    actor = cast.actor(shelf, name)
    game = shelf.stored(actor.game)
    actions = game.actions(actor.role)
    bare, values = [word for word in words if "=" not in word], read_changes([word for word in words if "=" in word])
    if not bare:
        raise PipwiseError(f"say what {actor.name} is to do", f"The actions are: {', '.join(actions)}.")
    length = 1
    while bare[length:] and not cast.find(bare[length]) and actions_named(" ".join(bare[: length + 1]), actions):
        length += 1
    action = pick_action(game, actor, " ".join(bare[:length]))
    for word in bare[length:]:
        if against is None and "against" not in values and cast.find(word):
            against = word
        else:
            values[parameter_for(word, list(action.parameters.values()), actor.fields, values)] = Typed(word)
    return request_for(name, action.name, values, against)


@table_verb("resume", "Finish an action that was broken off.")
@click.argument("name", required=False)
@click.option("--drop", is_flag=True, help="Forget the action and its dice instead.")
@seat_flags
@game_flag
@json_flag
@_limits
def resume_command(console: Console, campaign: "OpenCampaign", name: str | None, drop: bool, **how: Any) -> None:
    """Go on with the last action that was broken off, or with that of NAME.

    The dice already rolled stand, and so do --real-dice, --side and --advise, unless you give --auto.
    """
    from pipwise.campaigns.orders import Request
    from pipwise.campaigns.turn import latest_broken_off
    from pipwise.render.data import json_text
    from pipwise.render.layout import one_line

    with campaign.store.reading() as book:
        unfinished = latest_broken_off(book, name)
    if drop:
        campaign.drop(unfinished.actor)
        console.show(
            json_text({"dropped": unfinished.title}) if how["as_json"] else one_line(f"Dropped: {unfinished.title}")
        )
    else:
        _sit(console, campaign, Request(unfinished.actor, unfinished.action, {}), **how)


def _sit(
    console: Console,
    campaign: "OpenCampaign",
    request: "Request",
    *,
    seats: Seats,
    seed: int | None,
    as_json: bool,
    limits: Limits,
) -> None:
    from pipwise.campaigns.records import Seating
    from pipwise.campaigns.turn import resume_hint
    from pipwise.cli.table.terminal_action import TableSitting
    from pipwise.plays.players import people
    from pipwise.render.data import json_text
    from pipwise.render.layout import one_line

    campaign.store.check_writable()
    seats = _as_before(seats, campaign.seating_before(request))
    turn = campaign.turn(
        request,
        people(seats.people, seats.real_dice),
        seating=Seating(sorted(seats.people), seats.real_dice, seats.advise),
        seed=seed,
        advise=seats.advise,
        audience=seats.people,
        hold=True,
        limits=limits,
        progress=console.progress,
    )
    sitting = TableSitting(console, turn, seats, console.err if as_json else console.out)
    try:
        asks = turn.advance() is not None
        if asks or not as_json or seats.advise:
            heading = [one_line(turn.order.title)]
            heading += ["This was broken off, and goes on from there."] * bool(turn.resumed)
            sitting.open(heading, asks)
            sitting.play(quiet=False)
    finally:
        if turn.is_saved:
            hint = resume_hint(campaign.store.name, turn.order.actor, *_flags(seats))
            console.note(f"The dice so far are saved. To go on: {hint}")
    if as_json:
        report(console, turn.entry, True) if turn.entry else console.show(json_text({"unfinished": turn.order.title}))


def _as_before(seats: Seats, before: "Seating | None") -> Seats:
    """A resumed action is played as it was, but for the flags that are given. With --auto, only the flags count."""
    flags = click.get_current_context().params
    if not before or flags["auto"]:
        return seats
    sides = seats.people if flags["side"] else set(before.people)
    return Seats(sides, seats.real_dice or before.real_dice, seats.advise or before.advise)


def _flags(seats: Seats) -> list[str]:
    """Those that go on in the same way."""
    sides = {(): ["--auto"], (1,): ["--side=1"], (0, 1): ["--side=both"]}.get(tuple(sorted(seats.people)), [])
    games = [f"--game={file}" for file in click.get_current_context().params["games"]]
    return [*["--real-dice"] * seats.real_dice, *sides, *games]


@table_verb("actions", "List what a sheet can do, and the game's rulings.", creates=True)
@click.argument("name")
@game_flag
@json_flag
def actions_command(console: Console, campaign: "OpenCampaign", name: str, as_json: bool) -> None:
    """List the actions of NAME, with their parameters. For the name of a game, list its sheets' fields too."""
    from pipwise.campaigns.descriptions import guide
    from pipwise.campaigns.help_text import help_data, help_text
    from pipwise.render.data import json_text

    found = guide(campaign.cast(), campaign.shelf, name)
    console.show(json_text(help_data(found)) if as_json else help_text(found, console.page))
