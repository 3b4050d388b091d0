"""`pipwise table FILE odds` and `even`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from pipwise.cli.console import Console
from pipwise.cli.options import AMOUNT, Callback, apply_flags, json_flag
from pipwise.cli.table.campaign_file import game_flag, read_changes, table_verb

if TYPE_CHECKING:
    from pipwise.campaigns.open_campaign import OpenCampaign

_SECONDS = "How long one fight may take to solve. After that it is estimated, if it can be.  [default: 15]"


def _sides(command: Callback) -> Callback:
    return apply_flags(
        command,
        [
            click.argument("words", nargs=-1, metavar="[NAME]... [RULING=VALUE]..."),
            click.option("--against", multiple=True, metavar="NAMES", help="The foes.  [default: all who stand]"),
            click.option("--seconds", type=AMOUNT, help=_SECONDS),
            game_flag,
            json_flag,
        ],
    )


def _asked(
    console: Console, campaign: "OpenCampaign", words: Sequence[str], against: Sequence[str], seconds: float | None
) -> dict[str, Any]:
    cast = campaign.cast()
    party = [word for word in words if "=" not in word or cast.find(word)]
    params = read_changes([word for word in words if word not in party])
    timed = {"seconds": seconds} if seconds else {}
    return {"party": party, "against": against, "params": params, "progress": console.progress, **timed}


@table_verb("odds", "Give the party's odds against some foes, as they stand.")
@_sides
def odds_command(console: Console, campaign: "OpenCampaign", as_json: bool, **given: Any) -> None:
    """Give the chance that the characters NAME beat the foes. A side that is not named is everyone who stands.

    \b
      pipwise table camp.pip odds
      pipwise table camp.pip odds Ada Bo --against Troll,Goblin,Goblin foe_targets=random
    """
    from pipwise.campaigns.encounter_words import odds_data, odds_verdict, verdict_text

    found = campaign.odds(**_asked(console, campaign, **given))
    if as_json:
        console.show_json(odds_data(found))
    else:
        console.show(verdict_text(odds_verdict(found), console.page), titled=True)


@table_verb("even", "Find how many of some foes make an even fight.")
@_sides
def even_command(console: Console, campaign: "OpenCampaign", as_json: bool, **given: Any) -> None:
    """Find how many foes like these bring the chance of the characters NAME nearest to a half.

    \b
      pipwise table camp.pip even --against Goblin
      pipwise table camp.pip even Ada Bo --against Ogre share_energy=yes
    """
    from pipwise.campaigns.encounter_words import even_data, even_verdict, verdict_text

    found = campaign.even_fight(**_asked(console, campaign, **given))
    if as_json:
        console.show_json(even_data(found))
    else:
        console.show(verdict_text(even_verdict(found), console.page), titled=True)
