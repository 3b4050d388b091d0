"""The review of a topic, with the evidence for each finding and the view that shows it again."""

from typing import Any, NamedTuple

from pipwise.api.budget import OUT_OF_TIME
from pipwise.language.values import show_value
from pipwise.render.figures import number, percent
from pipwise.render.grids import Grid
from pipwise.reviews.checks import Scope
from pipwise.reviews.courses import SEED
from pipwise.reviews.review import Finding, review_question, skipped_alike
from pipwise.reviews.sentences import situation_words, span_words
from pipwise.reviews.skill_tables import ladder_rows, skill_tables
from pipwise.strategy.words import gap_with_unit, worth
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.players import with_good_player
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.jobs.strategy import Lead
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

KINDS = {
    "skill": "Is it skill or luck?",
    "choice-value": "Does the choice reward thought?",
    "trade-off": "Is there a trade-off?",
    "never-best": "Is an option never the best?",
    "not-monotone": "Does more ever hurt?",
    "mind-game": "Is there a mind game?",
    "secret": "What is a secret worth?",
    "bluff": "Does best play bluff?",
    "foregone": "Is the result foregone?",
    "ruling": "Does a ruling matter?",
    "length": "How long is a play?",
    "seat-advantage": "Does a seat have the advantage?",
    "kingmaker": "Is there a kingmaker?",
    "out-of-the-running": "Is a side out of the running early?",
}
_MOST_ROWS = 101


class Onward(NamedTuple):
    label: str
    view: str
    query: dict[str, str]


class Found(NamedTuple):
    """A finding."""

    title: str
    message: str
    is_problem: bool
    evidence: Grid | None
    """Folded away until it is asked for."""
    shown: list[Grid]
    onward: Onward | None


class Reviewed(NamedTuple):
    lead: Lead
    findings: list[Found]
    """The weightiest first."""
    skipped: list[tuple[str, str]]
    """The question that was not answered in full, and what was left out of it."""
    ran_out_of_time: bool
    is_all_clear: bool


def reviewed(work: Work, topic: Topic, only: str, budget: int | None) -> Reviewed:
    notes = list[str]()
    question, scope = (
        with_good_player(work, question_of(work, topic), SEED, notes),
        Scope([only] * bool(only), (), budget),
    )
    review = review_question(question, topic.rule, scope, work.limits, work.progress)
    evidence = _Evidence(review.scores or [review.score], review.is_chance)
    findings = [
        Found(KINDS[each.kind], each.message, each.problem, *evidence.tables(each), _onward(topic, each))
        for each in review.findings
    ]
    alike = skipped_alike(review.skipped)
    skipped = [(KINDS[kind], f"{'; '.join(things)} ({for_page(why)}).") for (kind, why), things in alike.items()]
    is_all_clear = not (review.slips or any(each.problem for each in review.findings))
    ran_out_of_time = any(why == OUT_OF_TIME for _, why in alike)
    return Reviewed(Lead(*review.opening, notes + review.notes), findings, skipped, ran_out_of_time, is_all_clear)


def _onward(topic: Topic, finding: Finding) -> Onward | None:
    """The view that does what the finding's command does, or that shows its choice."""
    numbers = finding.numbers
    if "prompt" in numbers:
        part = "table" if finding.kind == "never-best" else "map"
        wanted = {"part": part, "choice": f"{numbers.get('side', 0)}:{numbers['prompt']}"}
        return Onward(f"See the {part} of this choice", "understand", topic.query() | wanted)
    if picks := numbers.get("bluffs") or numbers.get("kingmakers"):
        wanted = {"part": "table", "choice": "{side}:{prompt}".format_map(picks[0])}
        return Onward("See the table of this choice", "understand", topic.query() | wanted)
    if finding.kind == "length":
        return Onward("Play it through", "play", topic.query())
    if (command := finding.command) and command.verb == "sweep":
        name, values = numbers["parameter"], "; ".join(command.alternatives)
        return Onward(f"Vary {name} in Balance", "balance", topic.query() | {f"vary.{name}": values})
    if command and command.verb == "odds":
        field = {"field": numbers["field"]} if numbers.get("field") else {}
        return Onward("See the odds in Explore", "explore", topic._replace(settings=command.settings).query() | field)
    return None


def _bars(figures: list[float], is_chance: bool) -> list[float]:
    full = 1 if is_chance else max(figures) or 1
    return [each / full for each in figures]


class _Evidence:
    """The figures of a finding, as a table."""

    def __init__(self, scores: list[float], is_chance: bool) -> None:
        self._scores, self._is_chance = scores, is_chance
        self._noun = "chance" if is_chance else "average score"

    def of(self, finding: Finding) -> Grid | None:
        if not (table := getattr(self, f"_{finding.kind.replace('-', '_')}", None)):
            return None
        heads, *rows = table(finding.numbers)
        foot = f"... and {len(rows) - _MOST_ROWS:,} more." * (len(rows) > _MOST_ROWS)
        return Grid("", heads, rows[:_MOST_ROWS], "<" + ">" * (len(heads) - 1), foot=foot) if rows else None

    def tables(self, finding: Finding) -> tuple[Grid | None, list[Grid]]:
        """The table to fold away, and those to show at once."""
        if finding.kind != "skill":
            return self.of(finding), []
        return None, [
            Grid("", heads, rows, "<" + ">" * (len(heads) - 1), _bars(figures, is_chance), foot)
            for (heads, *rows), figures, is_chance, foot in skill_tables(finding.numbers, self._is_chance)
        ]

    def _skill(self, found: dict[str, Any]) -> list[list[str]]:
        return ladder_rows(found, self._is_chance)

    def _noun_of(self, found: dict[str, Any]) -> str:
        return f"side {found['side']}'s {self._noun}" if "side" in found else self._noun

    def _worth(self, score: float) -> str:
        return worth(score, self._is_chance)

    def _gap(self, gap: float | None) -> str:
        return "" if gap is None else gap_with_unit(gap, self._is_chance)

    def _choice_value(self, found: dict[str, Any]) -> list[list[str]]:
        shares = ("offered", "best", "taken")
        options = found["options"] if found["arises"] else []
        rows = [[each["option"], *(percent(each[share]) for share in shares)] for each in options]
        return [["option", *(f"how often {share}" for share in shares)], *rows]

    def _never_best(self, found: dict[str, Any]) -> list[list[str]]:
        rows = [[each["option"], f"{each['situations']:,}", self._gap(each["loss"])] for each in found["options"]]
        return [["option", "situations that offer it", "average cost of taking it"], *rows]

    def _not_monotone(self, found: dict[str, Any]) -> list[list[str]]:
        name = f"item {found['item']} of " * bool(found["item"]) + found["parameter"]
        rows = [[show_value(each["value"]), self._worth(each["score"])] for each in found["points"]]
        return [[name, self._noun_of(found)], *rows]

    def _mind_game(self, found: dict[str, Any]) -> list[list[str]]:
        rows = [
            [f"side {side}", self._worth(each["score"]), self._gap(each["gain"])]
            for side, each in enumerate(found["seeing"])
            if each
        ]
        return [["who sees the other's pick", self._noun, "its gain"], *rows]

    def _bluff(self, found: dict[str, Any]) -> list[list[str]]:
        rows = [
            [
                f"side {each['side']}, {situation_words(each['holding'], each['after'])}",
                each["option"],
                percent(each["chance"]),
                number(100 * each["times"], 1),
            ]
            for each in found["bluffs"]
        ]
        return [["the commonest bluffs", "option", "how often taken", "times in 100 plays"], *rows]

    def _ruling(self, found: dict[str, Any]) -> list[list[str]]:
        rows = [
            [show_value(each["value"]), "another measure" if each["shift"] is None else self._worth(each["score"])]
            for each in found["alternatives"]
        ]
        return [
            [found["parameter"], self._noun_of(found)],
            [f"{show_value(found['value'])} (now)", self._worth(self._scores[found.get("side", 0)])],
            *rows,
        ]

    def _length(self, found: dict[str, Any]) -> list[list[str]]:
        rows = [
            [name, number(count["mean"], 2), "too many to count" if count["long"] is None else f"{count['long']:,}"]
            for name in ("rolls", "choices")
            for count in [found[name]]
        ]
        return [["", "on average" + " (sampled)" * bool(found["n"]), "enough for 99 plays in 100"], *rows]

    def _seat_advantage(self, found: dict[str, Any]) -> list[list[str]]:
        rows = [[f"side {side}", self._worth(score)] for side, score in enumerate(found["scores"])]
        if found["intervals"]:
            spans = [" to ".join(map(self._worth, each)) for each in found["intervals"]]
            return [
                ["seat", self._noun, "95% interval"],
                *([*row, span] for row, span in zip(rows, spans, strict=True)),
            ]
        return [["seat", self._noun], *rows, ["a fair share", self._worth(found["fair_share"])]]

    def _kingmaker(self, found: dict[str, Any]) -> list[list[str]]:
        rows = [
            [
                f'side {each["side"]} at "{each["prompt"]}"',
                number(100 * each["times"], 1),
                *map(self._gap, each["stakes"]),
            ]
            for each in found["kingmakers"]
        ]
        stakes = [f"at stake for side {side}" for side in range(len(self._scores))]
        return [["kingmaker", "times in 100 plays", *stakes], *rows]

    def _out_of_the_running(self, found: dict[str, Any]) -> list[list[str]]:
        rows = [
            [f"side {side}", percent(each["chance"]), *([span_words(each["interval"])] if found["n"] else [])]
            for side, each in enumerate(found["plays"])
        ]
        return [["seat", "plays in which it is out early", *["95% interval"] * bool(found["n"])], *rows]
