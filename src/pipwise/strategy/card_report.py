"""A card as text, Markdown, a page to print, CSV and JSON."""

import re
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any

from pipwise.api.question import Question
from pipwise.api.reports.headings import goal_words, heading, measure
from pipwise.api.reports.odds import decimals_for
from pipwise.render.data import csv_text
from pipwise.render.figures import counted, number, percent
from pipwise.render.layout import INDENT, Page, columns, one_line, paragraphs
from pipwise.strategy.cards import Card
from pipwise.strategy.wording.terms import key_data, key_lines
from pipwise.strategy.words import against, gap_with_unit, keeping, own_side, scores, worth

if TYPE_CHECKING:
    from pipwise.api.simulations import Simulation

_MARKUP = re.compile(r"[\\`*\[\]<>&|~#$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?=\s|$)")
_UNKNOWN_TO_OTHERS = "The others do not know the card. If they did, they might play otherwise."
_OF_GOOD_PLAY = "The card is a short form of good play, and not of best play, which may do better."
_OF_SAMPLES = "To save time, the card was fitted to a sample of best play, so there may be a better one."
_STYLE = """
body { margin: 0; padding: 1.5rem; color: #1b1b1b; background: #fff; font: 16px/1.45 system-ui, sans-serif; }
main { max-width: 34rem; margin: auto; padding: 1.25rem 1.5rem; border: 2px solid; border-radius: 12px; }
main { overflow-wrap: anywhere; }
h1 { margin: 0 0 .4rem; font-size: 1.2rem; line-height: 1.25; }
h2 { margin: 1.1rem 0 .3rem; font-size: 1.05rem; border-bottom: 1px solid #999; break-after: avoid; }
ol { margin: 0; padding-left: 1.7rem; font-size: 1.1rem; }
ul { margin: 0; padding: 0; list-style: none; font-size: 1rem; }
li { margin: .35rem 0; break-inside: avoid; }
p { margin: .35rem 0; font-size: .9rem; color: #444; }
table { margin: 1.1rem 0 .5rem; border-collapse: collapse; }
th { padding-right: 1.5rem; text-align: left; font-weight: normal; }
td { text-align: right; font-weight: bold; font-variant-numeric: tabular-nums; }
@media print { body { padding: 0; } }
"""


class CardReport:
    """The same words go into each form."""

    def __init__(self, question: Question, card: Card) -> None:
        self.title, *self.settings = heading(question)
        self.answer = _sampled_answer(question, card) if card.good else _exact_answer(question, card)
        self.choices: list[tuple[str, list[tuple[str, str, list[list[str]]]]]] = []
        """For each prompt its lines: the opening, the action, and the rows of a mix, which stand below it."""
        for prompt, own in groupby(zip(card.lines, card._wordings, strict=True), lambda pair: pair[0].prompt):
            lines = [
                (one_line(f"{start}: "), one_line(action), [[share, one_line(option)] for share, option in shares])
                for _, (_, start, _, action, shares) in own
            ]
            self.choices.append((one_line(prompt), lines))
        self.beside = _beside(card) if card.lines else []
        self.key, self.help, self._is_sampled = card.key, card._help, bool(card.good)

    def text(self, page: Page) -> str:
        blocks = [[self.title, *self.settings], [line for text in self.answer for line in page.wrap(text)]]
        for prompt, lines in self.choices:
            blocks.append([prompt])
            for place, (start, action, mix) in enumerate(lines, 1):
                blocks[-1] += page.wrap(start + action, f"{INDENT}{place}. ")
                blocks[-1] += [f"{INDENT * 2}{line}" for line in columns(mix, "><")]
        return paragraphs(
            [
                *blocks,
                key_lines(self.key, page),
                columns(self.beside, "<<" if self._is_sampled else "<>") if self.beside else [],
                page.wrap(self.help),
            ]
        ).rstrip()

    def markdown(self) -> str:
        blocks = [[f"# {_markdown(self.title)}"], *([_markdown(text)] for text in self.settings)]
        for prompt, lines in self.choices:
            blocks += [[f"## {_markdown(prompt)}"], []]
            for place, (start, action, mix) in enumerate(lines, 1):
                blocks[-1].append(f"{place}. {_markdown(start + action)}")
                blocks[-1] += [f"    - {share} {_markdown(option)}" for share, option in mix]
        if self.key:
            blocks += [["## Key"], [f"- **{_markdown(label)}**: {_markdown(meaning)}" for label, meaning in self.key]]
        if self.beside:
            rows = [f"| {name} | {_markdown(figure)} |" for name, figure in self.beside]
            blocks.append(["| play | score |", "| --- | ---: |", *rows])
        return paragraphs([*blocks, *([_markdown(text)] for text in (*self.answer, self.help) if text)]) + "\n"

    def html(self) -> str:
        """A page that needs no other file, and runs no script."""
        body = [f"<h1>{escape(self.title)}</h1>", *(f"<p>{escape(text)}</p>" for text in self.settings)]
        for prompt, lines in self.choices:
            body += [f"<h2>{escape(prompt)}</h2>", "<ol>"]
            for start, action, mix in lines:
                shares = "".join(f"<li><strong>{share}</strong> {escape(option)}</li>" for share, option in mix)
                listed = f"<ul>{shares}</ul>" * bool(mix)
                body.append(f"<li>{escape(start)}<strong>{escape(action)}</strong>{listed}</li>")
            body.append("</ol>")
        if self.key:
            entries = (f"<p><strong>{escape(label)}</strong>: {escape(meaning)}</p>" for label, meaning in self.key)
            body += ["<h2>Key</h2>", *entries]
        if self.beside:
            rows = (f'<tr><th scope="row">{name}</th><td>{escape(figure)}</td></tr>' for name, figure in self.beside)
            body += ["<table>", *rows, "</table>"]
        body += [f"<p>{escape(text)}</p>" for text in (" ".join(self.answer), self.help) if text]
        head = [
            '<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(self.title)}</title>",
            f"<style>{_STYLE}</style>",
        ]
        page = ["<!doctype html>", '<html lang="en">', "<head>", *head, "</head>", "<body>", "<main>", *body]
        return "\n".join([*page, "</main>", "</body>", "</html>", ""])


def _exact_answer(question: Question, card: Card) -> list[str]:
    whose = f" for side {card.side}" * bool(card.side or card.is_exploited)
    how = f" with this card{whose}{against(question, card.side, card.is_exploited)}" * bool(card.lines)
    if question.aim.sides:
        how = f"{own_side(question, card.side, card.is_chance)} with this card"
        how += keeping(question, card.side, card._others)
    answer = [one_line(scores(question, card.score, card.error, card.is_chance, how))]
    if not card.lines and (card.is_exploited or card._others or question.policies):
        answer = [f"Side {card.side} has no choices to make, so it needs no card."]
    elif not card.lines:
        answer = ["There is nothing to choose: with no choices to make, there is no need for a card."]
    elif card.loss:
        answer.append(f"The card gives up {gap_with_unit(card.loss, card.is_chance)} beside best play.")
    else:
        answer.append("The card is as good as best play.")
    if card.lines and card._others:
        answer.append(_UNKNOWN_TO_OTHERS)
    return answer + ["The rule proved small enough to solve, so nothing here is sampled."] * card._proved_small


def _sampled_answer(question: Question, card: Card) -> list[str]:
    assert card.good
    assert card.n
    other = question.policies.get(1 - card.side)
    how = " with this card" + f" for side {card.side}" * bool(card.side or card._has_opponent) if card.lines else ""
    how += f" against the policy {other.name}" if other else f" against {card._model}" * card._has_opponent
    if question.aim.sides:
        how = own_side(question, card.side, card.is_chance) + " with this card" * bool(card.lines)
        how += keeping(question, card.side, ())
        how += f", and {card._model} by any other side" * _has_good_rival(question, card)
    what = measure(question, goal_words(question), card.is_chance)
    score, ends = _sampled(card, card.score, card.interval)
    answer = [
        one_line(f"{what} in {score} of the plays{how}." if card.is_chance else f"{what}: {score} on average{how}."),
        f"Sampled: {counted(card.n, 'fresh play')} from seed {card.good.seed}; the 95% interval is {ends}.",
    ]
    if not card.lines:
        return [*answer, f"{card._model.capitalize()} met no choice for side {card.side}, so there is no card."]
    answer.append(_OF_GOOD_PLAY if card._model == "good play" else _OF_SAMPLES)
    if question.aim.sides:
        return answer + [_UNKNOWN_TO_OTHERS] * _has_good_rival(question, card)
    if card._has_opponent and not other:
        answer.append("The other side does not know the card. One that did might do better against it.")
    return answer


def _has_good_rival(question: Question, card: Card) -> bool:
    return card._has_opponent and len({card.side, *question.policies}) < question.aim.sides


def _sampled(card: Card, score: float, interval: tuple[float, float] | None) -> tuple[str, str]:
    """A score and its interval, in words."""
    decimals = decimals_for(card.interval)
    first, *ends = (percent(each) if card.is_chance else number(each, decimals) for each in (score, *(interval or ())))
    return first, " to ".join(ends)


def _beside(card: Card) -> list[list[str]]:
    if not (good := card.good):
        return [["this card", worth(card.score, card.is_chance)], ["best play", worth(card.best, card.is_chance)]]
    rows = [("this card", card.score, card.interval, card.n), (card._model, *_good_figures(good, card.side))]
    return [[name, "{} ({}, from {:,} plays)".format(*_sampled(card, score, ends), n)] for name, score, ends, n in rows]


def _good_figures(good: "Simulation", side: int) -> tuple[float, tuple[float, float] | None, int]:
    """The score of good play that stands beside the side's card, its interval, and the number of plays."""
    if good.scores and good.intervals:
        return good.scores[side], good.intervals[side], good.n
    return good.score, good.interval, good.n


def _markdown(text: str) -> str:
    """Text with a backslash before all that Markdown could take for markup."""
    return _MARKUP.sub(lambda found: f"\\{found[0]}", text.strip())


def card_data(card: Card) -> dict[str, Any]:
    """What `strategy --card --json` gives."""
    good = card.good and dict(zip(("score", "interval", "n"), _good_figures(card.good, card.side), strict=True))
    sampled = card.good and {
        "play": "good",
        "interval": card.interval,
        "n": card.n,
        "seed": card.good.seed,
        "good": good,
    }
    return {
        **{
            name: getattr(card, name) for name in ("score", "error", "unresolved", "best", "best_error", "loss", "side")
        },
        **(sampled or {}),
        "lines": [line._asdict() | {"words": words} for line, words in zip(card.lines, card.words, strict=True)],
        "key": key_data(card._terms),
        "notes": card.notes,
    }


def card_csv(card: Card) -> str:
    rows = [[line.prompt, " and ".join(line.conditions), line.action] for line in card.lines]
    return csv_text([["prompt", "conditions", "action"], *rows])
