"""The score of a topic under good play."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from pipwise.api.estimates import estimate_question
from pipwise.api.question import Question
from pipwise.api.reports.estimates import (
    AS_SIDE_0,
    curve_chart,
    curve_heading,
    curve_verdict,
    has_several_sides,
    kind_of_play,
    rival_rows,
)
from pipwise.api.reports.headings import heading
from pipwise.api.reports.odds import decimals_for, sampled_answer
from pipwise.errors import PipwiseError
from pipwise.files import PLAYER_SUFFIX
from pipwise.plays.chance import as_seed
from pipwise.render.display import table_of
from pipwise.render.figures import counted, number, percent
from pipwise.render.grids import Grid, outcome_grids
from pipwise.render.table import View
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.players import keep, kept_player, with_good_player
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.jobs.shapes import Picture, picture
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

if TYPE_CHECKING:
    from pipwise.api.good_player import GoodPlayer


class Estimated(NamedTuple):
    heading: list[str]
    score: str
    answer: list[str]
    kind: str
    """What kind of play it is."""
    notes: list[str]
    seats: Grid | None
    rivals: Grid | None
    curve: Picture | None
    about_curve: list[str]
    outcomes: list[Grid]
    player: bytes
    """Its file. Empty if it had no choice to make."""
    others: int
    """How many sides it could take against a person."""


class Saved(NamedTuple):
    """A player's file in the folder, or with `data` an upload."""

    name: str
    data: bytes | None = None


def about_player(work: Work, topic: Topic) -> str:
    """Words for the player that is kept for a topic, if there is one."""
    if not (player := kept_player(work, question_of(work, topic, is_good=True))) or player.is_best:
        return ""
    return f"A player has already been learnt for these settings, from {counted(player.plays, 'play')}."


def estimated(work: Work, topic: Topic, anew: bool, saved: Saved | None) -> Estimated:
    question, seed, notes = question_of(work, topic, is_good=True), as_seed(None), list[str]()
    if saved:
        question = _with_saved(work, question, saved)
    question = with_good_player(work, question, seed, notes, anew)
    found = estimate_question(question, n=None, seed=seed, limits=work.limits, progress=work.progress)
    table, player = table_of(found), found.player
    score = percent(found.score) if found.is_chance else number(found.score, decimals_for(found.interval))
    if seats := table.seats:
        score = " \xb7 ".join(map(seats.text, seats.scores))
    is_blank = table.outcomes in ([], [None]) and not seats
    grids = [] if is_blank else outcome_grids(table, View(), "Outcomes of these plays", has_csv=False)
    answer = sampled_answer(question, found, table, View())
    rows = [
        [name, figure, for_page(ends).removeprefix("(").removesuffix(")")] for name, figure, ends in rival_rows(found)
    ]
    caption = "Good play beside other ways of playing" + " side 0" * player.has_two_sides
    caption = AS_SIDE_0 if has_several_sides(found) else caption
    has_curve = found.has_choices and any(point.interval for point in player.curve)
    return Estimated(
        heading=heading(question),
        score=score * (len(answer) > 1),
        answer=answer,
        kind=kind_of_play(found),
        notes=[*notes, *found.notes],
        seats=grids.pop(0) if seats else None,
        rivals=Grid(caption, ["way of playing", "score", "95% interval"], rows, "<><") if rows else None,
        curve=picture(curve_chart(question, found)) if has_curve else None,
        about_curve=[f"{curve_heading(found)}. Each bar is a 95% interval.", curve_verdict(found)] * has_curve,
        outcomes=grids,
        player=_file_of(player) if found.has_choices else b"",
        others=((question.aim.sides or 2) - 1) * player.has_two_sides,
    )


def _with_saved(work: Work, question: Question, saved: Saved) -> Question:
    from pipwise.api.good_player import GoodPlayer
    from pipwise.api.stamps import stamp_of

    with TemporaryDirectory() as home:
        if saved.data is None:
            path = work.folder.path(saved.name, PLAYER_SUFFIX)
        else:
            (path := Path(home, f"upload{PLAYER_SUFFIX}")).write_bytes(saved.data)
        try:
            player = GoodPlayer.load(path)
        except PipwiseError as error:
            raise PipwiseError(error.message.replace(str(path), saved.name), error.hint) from None
    player._stamp.check(stamp_of(question.rule, question.values, question.aim.goal))
    keep(work, player)
    assert question.good
    return replace(question, good=replace(question.good, player=player))


def _file_of(player: "GoodPlayer") -> bytes:
    with TemporaryDirectory() as home:
        player.save(path := Path(home, f"download{PLAYER_SUFFIX}"))
        return path.read_bytes()
