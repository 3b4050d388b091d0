"""Estimate: the score under good play, for a rule of any size. Nothing is learnt until the user asks."""

from functools import partial

from pipwise.api.good_play import GOOD
from pipwise.files import PLAYER_SUFFIX
from pipwise.workbench.folder import Stamps
from pipwise.workbench.jobs.estimates import Estimated, Saved, about_player, estimated
from pipwise.workbench.parts.basics import box, button, link, menu, single_clicks, text
from pipwise.workbench.parts.downloads import Downloads
from pipwise.workbench.parts.estimate import show_estimate
from pipwise.workbench.parts.guide import guide, odds_or_estimate
from pipwise.workbench.parts.panel import ESTIMATE_NOW, RulePanel
from pipwise.workbench.parts.upload import Upload
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit

_PURPOSE = (
    "Pipwise teaches itself to play the rule, and then plays it afresh to measure the score."
    " This works for rules that are too large to solve."
)
_LARGEST_PLAYER = 20 * 10**6


class Estimate:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._starts_at_once = visit.kept.pop(ESTIMATE_NOW, False)
        self._has_started = False
        self._subject: tuple[Topic, Stamps] | None = None
        """What the pane shows, or is working on."""
        self._panel = RulePanel(visit, self._follow_topic, on_rule=self._forget, solves=False, with_seconds=False)
        with self._panel.main:
            with box("card askings"):
                odds_or_estimate(visit)
            self._body = box("stack")
            guide(visit, "More to ask about this rule")

    def _lay_out(self) -> None:
        with self._body.clear(), single_clicks(box("card estimating")):
            text(_PURPOSE, "soft")
            with box("line"):
                self._panel.seconds_field().on("keydown.enter", lambda: self._start())
                button("Estimate", self._start, primary=True, icon="play_arrow")
            with box("line"):
                text("Or measure a saved player:", "soft", "span")
                if names := self._visit.folder.names(PLAYER_SUFFIX):
                    files = {"": "none", **{name: name for name in names}}
                    self._files = menu("From the folder", files, "", self._use_file).classes("players")
                Upload(
                    "Upload a player", [PLAYER_SUFFIX], _LARGEST_PLAYER, self._use_upload, lambda p: self._pane.fail(p)
                )
            self._pane = self._panel.pane()
            self._pane.on_stop = partial(self._wait, "Stopped.")
            self._downloads = Downloads(self._visit, self._panel, self._pane)

    def _forget(self) -> None:
        """Another rule is on its way."""
        if self._subject:
            self._pane.drop()
        self._subject, self._has_started, self._starts_at_once = None, False, False

    def _now(self) -> tuple[Topic, Stamps]:
        """All that a result depends on. Here a side without a policy plays well anyway."""
        topic = self._visit.topic
        plain = topic._replace(seconds="").played_by(["" if way == GOOD else way for way in topic.policies])
        return plain, self._visit.folder.stamps(topic.program)

    def _follow_topic(self) -> None:
        assert self._panel.about
        if self._panel.about.is_notation:
            with self._body.clear(), box("card"):
                text("Dice notation has no choices, so there is nothing to learn.")
                link(self._visit, "See the odds in Explore", "explore", self._visit.topic.query)
            return
        if self._subject is None:
            self._lay_out()
        if self._subject == self._now():
            return
        self._subject = self._now()
        subject, found = self._visit.kept.get("estimate", (None, None))
        self._clear()
        if self._starts_at_once:
            self._starts_at_once = False
            self._start(anew=False)
        elif subject == self._subject:
            self._pane.put(partial(self._show, found))
        else:
            self._wait("The settings have changed. Press Estimate for their figures." * self._has_started)

    def _wait(self, why: str) -> None:
        """Show no figures, but offer any player that has been learnt."""
        self._pane.ask(partial(self._offer, why), about_player, self._visit.topic)

    def _clear(self) -> None:
        self._pane.body.clear()
        self._panel.glance.clear()

    def _offer(self, why: str, words: str) -> None:
        if why:
            text(why, "soft")
        if words:
            with box("note line"):
                text(words, "", "span")
                button("Measure it", partial(self._start, anew=False))

    def _use_file(self, name: str) -> None:
        if name:
            self._start(saved=Saved(name))
            self._files.value = ""

    def _use_upload(self, name: str, data: bytes) -> None:
        self._start(saved=Saved(name, data))

    def _start(self, anew: bool = True, saved: Saved | None = None) -> None:
        if not self._panel.about:
            self._starts_at_once = not saved
            return
        self._subject, self._has_started = self._now(), True
        self._visit.kept.pop("estimate", None)
        if anew:
            self._visit.results.forget()
        self._clear()
        self._pane.ask(self._show, estimated, self._visit.topic, anew, saved)

    def _show(self, found: Estimated) -> None:
        self._visit.kept["estimate"] = self._subject, found
        with self._pane.body.clear():
            show_estimate(self._visit, found, self._panel.topic_with, self._downloads)
        with self._panel.glance.clear():
            text(found.score, "", "strong")
            text(found.answer[0], "", "span")
