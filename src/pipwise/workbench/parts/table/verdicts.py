"""A party's chances, on the page."""

from pipwise.campaigns.encounter_words import Verdict
from pipwise.workbench.parts.basics import box, text


def draw_verdict(verdict: Verdict) -> None:
    with box("verdict stack", role="status"):
        text(". ".join(verdict.heading), "soft")
        if verdict.answer:
            text(verdict.answer, "", "h3")
        if verdict.rows:
            with box("", "table"):
                with box("", "tr"):
                    for heading in ("Foes", "The party wins", "", "How it is known"):
                        text(heading, "", "th")
                for row in verdict.rows:
                    with box("", "tr"):
                        text(str(row.foes), "", "td")
                        text(row.figure, "", "td")
                        with box("", "td", aria_hidden="true"):
                            box("share").style(f"width: {row.chance:.1%}")
                        text(row.kind, "soft", "td")
        for note in verdict.notes:
            text(note, "note")
