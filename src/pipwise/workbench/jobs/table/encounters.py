"""A party's chances against some foes. Nothing here writes."""

from collections.abc import Mapping

from pipwise.campaigns.encounter_words import Verdict, even_verdict, odds_verdict
from pipwise.campaigns.encounters import SECONDS, Encounter
from pipwise.errors import PipwiseError
from pipwise.workbench.jobs.table.campaign_file import Place, open_campaign
from pipwise.workbench.jobs.table.edits import typed
from pipwise.workbench.jobs.table.forms import FOES, PARTY, TIME
from pipwise.workbench.worker import Work


def chances(work: Work, place: Place, game: str, values: Mapping[str, str], is_even: bool) -> Verdict:
    """`values` are those of `encounter_form`. Each number of foes that has been tried is shown at once."""
    campaign, given = open_campaign(work, place), dict(typed(values))
    party, foes, time = given.pop(PARTY, None), given.pop(FOES, None), given.pop(TIME, "")
    try:
        seconds = float(time or SECONDS)
    except ValueError:
        raise PipwiseError(f"the seconds must be a number above 0, not {time}") from None
    encounter = Encounter(campaign.shelf, campaign.cast(), party, foes, given, game)
    how = seconds, work.limits, work.progress
    if not is_even:
        return odds_verdict(encounter.odds(*how))
    return even_verdict(encounter.even_fight(*how, lambda found: work.partial(even_verdict(found)._replace(answer=""))))
