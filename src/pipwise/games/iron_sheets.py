"""Iron Infantry at the table: characters, their Medals, and the mission."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pipwise import Param, PipwiseError, Sheet, action, look_ahead, roll, rule, say
from pipwise.games.iron import Attempts, Level, Objectives, OnesBite, blind_mission, check

TOP_LEVEL = 5
SkillsUsed = Annotated[Sequence[str], Param(help="The skills that apply: one more die each", among="skills")]
Feats = Annotated[Sequence[int], Param(1, 20, help="The objectives, counted from 1, that hide a Medal", secret=True)]


@rule(title="{story}", measure="The mission succeeds")
def mission_ahead(
    story: str, dice: tuple[int, int], medals: int, left: int, attempts: int, tried: int, hidden: int, ones_bite: bool
) -> bool:
    """The rest of a mission as the player sees it: they know how many Medals are hidden, but not where."""
    while left and tried < attempts:
        success, medals = check(*dice, medals, ones_bite)
        if success and roll({True: hidden, False: left - hidden}):
            medals, hidden = medals + 1, hidden - 1
        left, tried = (left - 1, 0) if success else (left, tried + 1)
    return not left


class Soldier(Sheet):
    """A character."""

    level: Level = 1
    skills: Annotated[Sequence[str], Param(help="The character's skills, by name")] = ()
    medals: Annotated[int, Param(0, help="The Medals in hand", in_play=True)] = 0

    @action
    def attempt(self, board: "Board", skills: SkillsUsed = (), medal_ones_bite: OnesBite = False) -> None:
        """One try at the mission's objective. Advice takes it that this character goes on alone, with these skills."""
        if board.state != "under way":
            raise PipwiseError(f"the mission is {board.state}", "Start a new mission.")
        if board.squad and self.name not in board.squad:
            hint = f"The squad is {', '.join(board.squad)}. To bring {self.name} in, add them to the Board's squad."
            raise PipwiseError(f"{self.name} is not on this mission", hint)
        left, dice = board.objectives - board.done, (self.level, len(set(skills)))
        hidden = len({feat for feat in board.feats if feat > board.done})
        say(f"Objective {board.done + 1} of {board.objectives}, attempt {board.tried + 1} of {board.attempts}.")
        story = f"{self.name} alone through {left} objective{'s' * (left > 1)}, with {sum(dice)} dice a check"
        story += f" and {hidden} Medal{'s' * (hidden > 1)} hidden somewhere" * bool(hidden)
        ahead = self.medals, left, board.attempts, board.tried, hidden
        with look_ahead(mission_ahead, story, dice, *ahead, medal_ones_bite):
            success, self.medals = check(*dice, self.medals, medal_ones_bite)
        board.done, board.tried = (board.done + 1, 0) if success else (board.done, board.tried + 1)
        if success and board.done in board.feats:
            say(f"The objective hid a Medal, and {self.name} takes it.")
            self.medals += 1
        if board.done == board.objectives or board.tried == board.attempts:
            board.state = "complete" if success else "lost"
            say(f"The mission is {board.state}. End it to clear the Medals.")

    @action
    def blind_mission(
        self,
        board: "Board",
        skills: SkillsUsed = (),
        objectives: Objectives = 3,
        attempts: Attempts = 2,
        hidden: Annotated[int, Param(0, 20, help="How many of the objectives hide a Medal")] = 1,
        medal_ones_bite: OnesBite = False,
    ) -> None:
        """A whole mission alone, with no game master: the Medals lie face down under objectives picked by lot."""
        board.begin([self], objectives, attempts, ())
        board.done, self.medals = blind_mission(
            self.level, len(set(skills)), objectives, attempts, hidden, medal_ones_bite
        )
        board.state = "complete" if board.done == objectives else "lost"

    @action
    def check(self, skills: SkillsUsed = (), medal_ones_bite: OnesBite = False) -> None:
        """A roll that is no objective. Advice looks at this roll alone."""
        _, self.medals = check(self.level, len(set(skills)), self.medals, medal_ones_bite)

    @action
    def level_up(self, skill: Annotated[str, Param(help="The new skill")]) -> None:
        """Go up a level, and pick a skill."""
        if self.level == TOP_LEVEL:
            raise PipwiseError(f"{self.name} is at level {TOP_LEVEL}, which is the highest")
        if not skill.strip() or skill.casefold() in map(str.casefold, self.skills):
            raise PipwiseError(f"{self.name} needs a new skill", f"They have: {', '.join(self.skills) or 'none'}.")
        self.level, self.skills = self.level + 1, (*self.skills, skill)
        say(f"{self.name} reaches level {self.level}, and learns {skill}.")


Everyone = Annotated[Sequence[Soldier], Param(in_play=True)]


class Board(Sheet, shared=True):
    """The mission, whose objectives and attempts the squad shares."""

    state: Literal["not begun", "under way", "complete", "lost"] = "not begun"
    squad: Annotated[Sequence[str], Param(help="Who is on the mission; with none named, anyone may attempt it")] = ()
    objectives: Objectives = 3
    done: Annotated[int, Param(0)] = 0
    attempts: Attempts = 2
    tried: Annotated[int, Param(0)] = 0
    feats: Feats = ()

    def __post_init__(self) -> None:
        if self.state == "under way" and (self.done >= self.objectives or self.tried >= self.attempts):
            raise PipwiseError("a mission that is under way needs an objective and an attempt left")
        if any(feat > self.objectives for feat in self.feats):
            raise PipwiseError(f"a Medal would lie beyond objective {self.objectives}, the last", "Change feats too.")

    def on_arrival(self, sheet: Sheet) -> None:
        """A latecomer does not join a mission unasked."""
        if self.state == "under way" and self.squad and sheet.name not in self.squad:
            say(f"{sheet.name} is not on the mission. To bring them in, add them to the Board's squad.")

    def keep_up(self, sheets: Sequence[Sheet]) -> None:
        """The squad is spelt as the sheets are. Whoever has left the campaign leaves it, unless nobody would stay."""
        names = {each.name.casefold(): each.name for each in sheets}
        staying = [names[name.casefold()] for name in self.squad if name.casefold() in names]
        self.squad = tuple(dict.fromkeys(staying)) or self.squad

    def begin(self, squad: Sequence[Soldier], objectives: int, attempts: int, feats: Sequence[int]) -> None:
        """Lay out the objectives."""
        if self.state == "under way":
            raise PipwiseError("a mission is under way", "Finish it, or end the mission to give it up.")
        self.state, self.objectives, self.attempts, self.feats = "under way", objectives, attempts, feats
        self.squad, self.done, self.tried = tuple(dict.fromkeys(soldier.name for soldier in squad)), 0, 0
        self.__post_init__()

    @action
    def start_mission(
        self,
        squad: Annotated[Sequence[Soldier], Param(help="Who goes; everyone, unless they are named")],
        everyone: Everyone,
        objectives: Objectives = 3,
        attempts: Attempts = 2,
        feats: Feats = (),
    ) -> None:
        """Lay out the objectives, and deal each character a Medal for each level."""
        self.begin(squad, objectives, attempts, feats)
        if not squad:
            raise PipwiseError("a mission needs a squad", "Name who goes, or name nobody to send them all.")
        for soldier in everyone:
            soldier.medals = 0
        for soldier in squad:
            soldier.medals = soldier.level
            say(f"{soldier.name} is dealt {soldier.medals} Medal{'s' * (soldier.medals > 1)}.")

    @action
    def end_mission(self, everyone: Everyone) -> None:
        """End the mission, and clear every Medal."""
        if self.state == "not begun":
            raise PipwiseError("there is no mission to end", "Start a mission first.")
        say(f"The mission ends with {self.done} of {self.objectives} objectives done. The Medals are cleared.")
        self.state, self.done, self.tried, self.feats, self.squad = "not begun", 0, 0, (), ()
        for soldier in everyone:
            soldier.medals = 0
