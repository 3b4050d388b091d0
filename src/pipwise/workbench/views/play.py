"""Play: one game of a rule, step by step, or rolls of notation."""

from collections.abc import Mapping, Sequence
from secrets import token_hex

from pipwise.errors import PipwiseError
from pipwise.plays.chance import as_seed
from pipwise.workbench.game_addresses import game_of, loss_words, query_of
from pipwise.workbench.jobs.play import Game, Rolls, play, roll
from pipwise.workbench.jobs.scenes import Ask, Scene, Seats
from pipwise.workbench.parts.basics import box, button, field, headline, note_lines, problem_box, single_clicks, text
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.parts.stage import SeatsBar, Stage, StoryBox, is_waiting, read_seed
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import problem_of


class Play:
    def __init__(self, visit: Visit) -> None:
        kept = visit.kept.get("play", {})
        goes_on = visit.query.keys() <= visit.topic.query().keys() and kept and Topic.of_query(kept) == visit.topic
        self._visit = visit
        self._opened: Mapping[str, str] = kept if goes_on else visit.query
        self._game = game_of(visit.topic, self._opened)
        """The game that is shown."""
        self._left: Mapping[str, str] = {}
        """The address of a game with answers that this one has taken the place of."""
        if kept and not goes_on and kept["rule"] == visit.topic.rule and not visit.query.keys() & {"seed", "game"}:
            self._left = kept if game_of(Topic.of_query(kept), kept).answers else {}
        self._seats = Seats()
        """Those that play was last asked for with."""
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
        self._panel = RulePanel(
            visit, self._follow_topic, self._query, on_rule=self._forget, with_policies=False, resets_all=True
        )

    def _forget(self) -> None:
        """Another rule is on its way. The old game stays in sight until then, but takes no answer."""
        if self._is_laid_out:
            self._pane.drop()
        self._opened = self._bar.query() if self._bar else {}
        self._is_laid_out, self._is_open, self._left, self._rolls, self._name = False, False, {}, 0, token_hex(8)

    def _lay_out(self, policies: list[str], is_notation: bool) -> None:
        with self._panel.main.clear(), single_clicks(box("card playing")):
            self._heading = box()
            if not is_notation:
                self._bar = SeatsBar(self._opened, self._reseat, policies, self._visit.topic.policies)
                self._bar.show(self._counted)
            self._notes = box("stack", aria_live="polite")
            with self._notes:
                note_lines([loss] if (loss := loss_words(self._opened)) else [])
            self._offer_left("The settings have changed, so this is a new game.")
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
                self._seed.on("keydown.enter", self._reseed).on("blur", self._leave_seed)
                self._seed.props["title"] = "The same seed gives the same dice. Type one, and press Enter."
        self._is_laid_out = True

    def _tell_seed(self, is_open: bool) -> None:
        self._is_open, self._seed.value = is_open, str(self._game.seed) * is_open

    def _query(self) -> dict[str, str]:
        if not self._is_laid_out:
            return {key: text for key, text in self._opened.items() if key not in self._visit.topic.query()}
        game = self._carried(self._game) or Game(self._visit.topic, self._game.seed)
        query = query_of(game, self._name, self._is_open)
        query |= self._bar.query() if self._bar else {}
        self._visit.kept["play"] = self._visit.topic.query() | query
        return query

    def _carried(self, game: Game) -> Game | None:
        """The game under the present topic. None if it has no answers to keep, or a parameter has changed."""
        topic = self._visit.topic
        if game.topic == topic:
            return game
        assert self._panel.about
        names = [each.name for each in self._panel.about.controls]
        is_same = all(game.topic.settings.get(name) == topic.settings.get(name) for name in names)
        return game.under(topic) if game.answers and is_same and game.topic.rule == topic.rule else None

    def _follow_topic(self) -> None:
        about = self._panel.about
        assert about
        if not self._is_laid_out:  # The people and the switches of an earlier rule's game stay.
            self._opened, self._bar = self._bar.query() if self._bar else self._opened, None
            self._game = self._wanted = game_of(self._visit.topic, self._opened)
        before, self._counted = self._counted, about.sides and about.sides_with(self._visit.topic.settings)
        if self._bar and self._counted != before:
            self._bar.show(self._counted)
            if self._take_policies():
                return
        if not self._is_laid_out:
            self._lay_out(list(about.policies), about.is_notation)
            self._roll() if about.is_notation else self._play(self._game)
        elif self._bar:
            if carried := self._carried(self._latest):
                self._game = self._game.under(carried.topic)
                self._go_on(carried)
            else:
                seed = self._game.seed if self._is_open else as_seed(None)
                self._begin(seed, "A setting has changed, so this is a new game.")

    def _offer_left(self, why: str) -> None:
        if left := self._left:
            with self._notes, box("note line"):
                text(why, "", "span")
                button("Go back to the last one", lambda: self._visit.go("play", left))

    def _reseat(self) -> None:
        if self._is_laid_out and not self._take_policies():
            self._go_on(self._latest)

    def _go_on(self, game: Game) -> None:
        """With the seats as they now are. Until somebody has answered, they hold from the start."""
        assert self._bar
        if self._bar.seats.asks_more_than(self._seats):
            if not game.answers:
                game = game.rewound()
            elif not self._is_open or game.rewound().reached < game.reached:
                with self._notes.clear(), box("note line"):
                    text("What has been rolled and chosen so far stands.", "", "span")
                    button("Replay from the last answer", self._rewind)
        self._play(game)

    def _rewind(self) -> None:
        self._notes.clear()
        self._play(self._latest.rewound())

    def _take_policies(self) -> bool:
        """Give the topic those of the menus. True if that has changed it, and so played on."""
        assert self._bar
        if differs := self._visit.topic.played_by(self._bar.policies) != self._visit.topic:
            self._panel.play_by(*self._bar.policies)
        return differs

    def _leave_seed(self) -> None:
        if (self._seed.value or "").strip() not in ("", str(self._game.seed)):
            self._reseed()

    def _reseed(self) -> None:
        try:
            self._begin(read_seed(self._seed.value or ""))
        except PipwiseError as error:
            with self._notes.clear():
                problem_box(problem_of(error))

    def _begin(self, seed: int, why: str = "This is a new game.") -> None:
        self._left = self._shown if self._game.answers else self._left
        is_known = not self._bar or self._seed.value == str(seed)
        self._game, self._rolls, self._name = Game(self._visit.topic, seed), 0, token_hex(8)
        self._tell_seed(is_known)
        self._notes.clear()
        self._offer_left(why)
        if self._bar:
            self._stage.clear()
            self._heading.clear()
            self._panel.mark()
            self._play(self._game)
        else:
            self._roll()

    def _answer(self, ask: Ask, answer: str) -> None:
        self._notes.clear()
        self._left = {}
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
        if self._is_laid_out:
            self._wanted, self._seats = game, self._bar.seats
            self._pane.ask(self._show, play, game, self._seats)

    def _show(self, found: tuple[Game, Scene]) -> None:
        had_answers = bool(self._game.answers)
        self._game, scene = found
        if self._is_open != (scene.seed is not None):
            self._tell_seed(scene.seed is not None)
        self._seed.props["placeholder"] = "" if self._is_open else "secret"
        self._head(scene.heading, scene.doubts)
        if self._bar:
            self._bar.show(scene.sides, scene.names)
        self._stage.show(scene, leads=had_answers and not scene.can_undo)
        self._undo_button.enabled = scene.can_undo
        self._panel.mark()
        self._shown = self._visit.query

    def _roll(self) -> None:
        if self._is_laid_out:
            self._rolls += 1
            self._pane.ask(self._show_rolls, roll, self._visit.topic, self._game.seed, self._rolls)

    def _show_rolls(self, rolls: Rolls) -> None:
        self._head(rolls.heading)
        self._rolled.show(rolls.lines)
        with self._notes.clear():
            note_lines(rolls.notes)
        self._panel.mark()

    def _head(self, lines: list[str], doubts: Sequence[str] = ()) -> None:
        with self._heading.clear():
            headline(lines)
            note_lines(doubts)
