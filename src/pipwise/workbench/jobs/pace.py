"""The pace of a topic, with its charts."""

from typing import NamedTuple

from pipwise.paces.charts import curves_chart, spread_chart
from pipwise.paces.pace import pace_question
from pipwise.paces.results import spreads_of
from pipwise.paces.words import Measure, length_measures, length_words, pace_answer, tension_measures, winning_words
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.players import with_good_player
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.jobs.shapes import Picture, picture
from pipwise.workbench.jobs.strategy import Lead
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

_SEED = 1
"""The same address shows the same plays."""


class Paced(NamedTuple):
    lead: Lead
    lengths: list[tuple[Measure, Picture | None]]
    """Each with its distribution, unless it is the same in every play."""
    about_lengths: str
    tensions: list[Measure]
    curves: Picture | None
    winning: str
    rounds: dict[str, str]
    """What can be counted as a round: the name of each, and its words."""


def paced(work: Work, topic: Topic, round: str, seconds: int | None) -> Paced:
    notes = list[str]()
    question = with_good_player(work, question_of(work, topic), _SEED, notes)
    pace = pace_question(
        question, seconds=seconds, seed=_SEED, round=round or None, limits=work.limits, progress=work.progress
    )
    spreads, curves = spreads_of(pace), curves_chart(pace)
    pictures = [picture(spread_chart(pace, name)) if len(each.chances) > 1 else None for name, each in spreads.items()]
    return Paced(
        Lead(pace.heading, [pace_answer(pace), pace.label], [*notes, *pace.notes]),
        list(zip(length_measures(pace), pictures, strict=True)),
        length_words(pace),
        tension_measures(pace),
        curves and picture(curves),
        for_page(winning_words(pace)),
        {name: f"a call of {name}" if name in pace.calls else f"the loop at {name}" for name in pace.repeats},
    )
