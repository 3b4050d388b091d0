"""Play: one game of a rule, step by step, or rolls of notation."""

import re
from collections.abc import Mapping
from secrets import token_hex
from urllib.parse import quote, unquote

from pipwise.errors import PipwiseError
from pipwise.plays.chance import as_seed
from pipwise.plays.veils import TABLE
from pipwise.workbench.jobs.play import Game, Rolls, play, roll
from pipwise.workbench.jobs.scenes import Ask, Scene, Spot
from pipwise.workbench.parts.basics import box, button, field, headline, note_lines, problem_box, text
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.parts.stage import SeatsBar, Stage, StoryBox, is_waiting, read_seed, single_clicks
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import problem_of

_ANSWER = re.compile(r"(\d{1,9}):([0-7]):([^,]*)")
_LONGEST_ANSWERS = 6000
"""Characters in the address. A longer game is not kept there."""

_MOST_KEPT = 200
_kept: dict[str, Game] = {}
"""The latest games whose seeds and answers would give secrets away. An address has only the name of one."""


def _keep(name: str, game: Game) -> dict[str, str]:
    """Whoever opens the address must take the screen anew."""
    _kept.pop(name, None)
    _kept[name] = game._replace(screen=game.screen._replace(holder=TABLE))
    if len(_kept) > _MOST_KEPT:
        del _kept[next(iter(_kept))]
    return {"game": name}


def _game_query(game: Game) -> dict[str, str]:
    """A secret pick is left out for as long as another is still to come."""
    told = [(spot, text) for spot, text in game.answers.items() if spot.pause < game.reached]
    answers = ",".join(f"{spot.pause}:{spot.part}:{quote(text, ' ', errors='replace')}" for spot, text in told)
    if not game.check or len(answers) > _LONGEST_ANSWERS:
        return {"seed": str(game.seed)}
    return {"seed": str(game.seed), "at": f"{game.reached}:{game.check}", **({"answers": answers} if answers else {})}


def _game_of(topic: Topic, query: Mapping[str, str]) -> Game:
    if (kept := _kept.get(query.get("game", ""))) and kept.topic == topic:
        return kept
    seed = read_seed(query["seed"]) if query.get("seed") else as_seed(None)
    found = _ANSWER.findall(query.get("answers", ""))
    answers = {Spot(int(pause), int(part)): unquote(text) for pause, part, text in found}
    at = re.fullmatch(r"(\d{1,9}):(\w*)", query.get("at", ""))
    return Game(topic, seed, answers, *((int(at[1]), at[2]) if at else (0, "")))


class Play:
    def __init__(self, visit: Visit) -> None:
        kept = visit.kept.get("play", {})
        goes_on = visit.query.keys() <= visit.topic.query().keys() and kept and Topic.of_query(kept) == visit.topic
        self._visit = visit
        self._opened: Mapping[str, str] = kept if goes_on else visit.query
        self._game = _game_of(visit.topic, self._opened)
        """The game that is shown."""
        self._name = token_hex(8)
        self._is_open = bool(self._opened.get("seed"))
        """Whether the page may have its seed and its answers."""
        self._shown: dict[str, str] = {}
        """Its address."""
        self._wanted = self._game
        self._rolls = 0
        self._bar: SeatsBar | None = None
        self._counted = 0
        """How many sides the settings gave, when they were last looked at."""
        self._is_laid_out = False
        self._panel = RulePanel(visit, self._follow_topic, self._query, with_policies=False)

    def _lay_out(self, policies: list[str], is_notation: bool) -> None:
        with self._panel.main, single_clicks(box("card playing")):
            self._heading = box()
            if not is_notation:
                self._bar = SeatsBar(self._opened, self._reseat, policies, self._visit.topic.policies)
                self._bar.show(self._counted)
            self._notes = box("stack", aria_live="polite")
            self._pane = self._panel.pane(keeps_body=True)
            with self._pane.body:
                if is_notation:
                    with box("line"):
                        button("Roll again", self._roll, primary=True, icon="casino")
                    self._rolled = StoryBox("The rolls, the latest first").classes("rolls")
                else:
                    self._stage = Stage(self._pane, self._answer)
            with box("line stage-foot"):
                if not is_notation:
                    self._undo_button = button("Undo", self._undo, icon="undo")
                    button("New game", lambda: self._begin(as_seed(None)), icon="refresh")
                self._seed = field("Seed").classes("seed")
                self._tell_seed(self._is_open or is_notation)
                self._seed.on("keydown.enter", self._reseed)
                self._seed.props["title"] = "The same seed gives the same dice. Type one, and press Enter."
        self._is_laid_out = True

    def _tell_seed(self, is_open: bool) -> None:
        self._is_open, self._seed.value = is_open, str(self._game.seed) * is_open

    def _query(self) -> dict[str, str]:
        if not self._is_laid_out:
            return {key: text for key, text in self._opened.items() if key not in self._visit.topic.query()}
        game = self._game if self._game.topic == self._visit.topic else Game(self._visit.topic, self._game.seed)
        query = _game_query(game) if self._is_open else _keep(self._name, game)
        query |= self._bar.query() if self._bar else {}
        self._visit.kept["play"] = self._visit.topic.query() | query
        return query

    def _follow_topic(self) -> None:
        about = self._panel.about
        assert about
        before, self._counted = self._counted, about.sides and about.sides_with(self._visit.topic.settings)
        if self._bar and self._counted != before:
            self._bar.show(self._counted)
            if self._take_policies():
                return
        if not self._is_laid_out:
            self._lay_out(list(about.policies), about.is_notation)
            self._roll() if about.is_notation else self._play(self._game)
        elif self._bar:
            earlier, seed = self._shown, self._game.seed if self._is_open else as_seed(None)
            if not self._game.answers:
                self._begin(seed, keeps_notes=True)
                return
            self._begin(seed)
            with self._notes, box("note line"):
                text("A setting has changed, so this is a new game.", "", "span")
                button("Go back to the last one", lambda: self._visit.go("play", earlier))

    def _reseat(self) -> None:
        """A person and the solver can change places in mid-game. A policy is a part of what is solved."""
        if not self._take_policies():
            self._play(self._latest)

    def _take_policies(self) -> bool:
        """Give the topic those of the menus. True if that has changed it, and so begun a new game."""
        assert self._bar
        if differs := self._visit.topic.played_by(self._bar.policies) != self._visit.topic:
            self._panel.play_by(*self._bar.policies)
        return differs

    def _reseed(self) -> None:
        try:
            self._begin(read_seed(self._seed.value or ""))
        except PipwiseError as error:
            with self._notes.clear():
                problem_box(problem_of(error))

    def _begin(self, seed: int, keeps_notes: bool = False) -> None:
        is_known = not self._bar or self._seed.value == str(seed)
        self._game, self._rolls, self._name = Game(self._visit.topic, seed), 0, token_hex(8)
        self._tell_seed(is_known)
        if not keeps_notes:
            self._notes.clear()
        if self._bar:
            self._stage.clear()
            self._heading.clear()
            self._panel.mark()
            self._play(self._game)
        else:
            self._roll()

    def _answer(self, ask: Ask, answer: str) -> None:
        self._notes.clear()
        if screen := self._game.screen.after(ask):
            self._play(self._game._replace(screen=screen))
        else:
            self._play(self._game._replace(answers={**self._game.answers, ask.spot: answer}))

    def _undo(self) -> None:
        if self._latest.answers:
            self._play(self._latest.undone())

    @property
    def _latest(self) -> Game:
        """The game with any answer that is still being worked on."""
        return self._wanted if is_waiting(self._pane) else self._game

    def _play(self, game: Game) -> None:
        assert self._bar
        self._wanted = game
        self._pane.ask(self._show, play, game, self._bar.seats)

    def _show(self, found: tuple[Game, Scene]) -> None:
        had_answers = bool(self._game.answers)
        self._game, scene = found
        if self._is_open != (scene.seed is not None):
            self._tell_seed(scene.seed is not None)
        self._seed.props["placeholder"] = "" if self._is_open else "secret"
        self._head(scene.heading)
        if self._bar:
            self._bar.show(scene.sides)
        self._stage.show(scene, leads=had_answers and not scene.can_undo)
        self._undo_button.enabled = scene.can_undo
        self._panel.mark()
        self._shown = self._visit.query

    def _roll(self) -> None:
        self._rolls += 1
        self._pane.ask(self._show_rolls, roll, self._visit.topic, self._game.seed, self._rolls)

    def _show_rolls(self, rolls: Rolls) -> None:
        self._head(rolls.heading)
        self._rolled.show(rolls.lines)
        with self._notes.clear():
            note_lines(rolls.notes)
        self._panel.mark()

    def _head(self, lines: list[str]) -> None:
        with self._heading.clear():
            headline(lines)
