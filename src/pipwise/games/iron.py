"""Iron Infantry

An unofficial model of the dice in Iron Infantry.

A character rolls a d6 for each level and skill, and succeeds with at least as many even dice as odd. Ones and sixes
cancel, and those left over roll other dice again. A Medal buys one more die.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pipwise import Param, PipwiseError, choose, draw, pool, roll, rule, say, show

__all__ = ["Check", "Mission", "blind_mission", "check", "mission"]

Level = Annotated[int, Param(1, 5, help="The character's level: one die each")]
Skills = Annotated[int, Param(0, 8, help="The skills that apply: one more die each")]
Objectives = Annotated[int, Param(1, 20, help="The objectives, which are tried in order")]
Attempts = Annotated[int, Param(1, 10, help="The attempts allowed on each objective")]
OnesBite = Annotated[bool, Param(help="A 1 on a Medal die forces an even die to be rolled again", ruling=True)]


class Check(NamedTuple):
    """Whether the roll succeeded, and the Medals left."""

    success: bool
    medals: int  # "Medals left"


class Mission(NamedTuple):
    """The objectives done, and the Medals left."""

    done: int  # "objectives done"
    medals: int  # "Medals left"


class Table(NamedTuple):
    """The dice on the table; once they are rolled, only odd and even matter."""

    evens: int  # "even count": how many dice show an even face
    odds: int  # "odd count": how many dice show an odd face

    def __str__(self) -> str:
        return f"{self.evens} even, {self.odds} odd"

    @property
    def succeeds(self) -> bool:
        """Whether there are at least as many even dice as odd."""
        return self.evens >= self.odds

    def plus(self, dice: Sequence[int]) -> "Table":
        """The table with these dice added."""
        odds = sum(die % 2 for die in dice)
        return Table(self.evens + len(dice) - odds, self.odds + odds)


@rule
def ones_bite(table: Table, ones: int) -> Table:
    """Each 1 forces an even die to be rolled again, while there is one."""
    forced = min(ones, table.evens)
    if not forced:
        return table
    say(f"Even dice that must be rolled again: {forced}.")
    return Table(table.evens - forced, table.odds).plus(pool(forced))


@rule
def sixes_help(
    table: Table,  # "the roll": the dice on the table
    sixes: int,  # "the spare sixes": those that no 1 has cancelled
) -> Table:
    """Each 6 lets the player roll an odd die again, which matters only while the roll is failing."""
    if not sixes or table.succeeds:
        return table
    say(f"On the table: {table}.")
    again = choose("Odd dice to roll again", range(min(sixes, table.odds), -1, -1))
    return Table(table.evens, table.odds - again).plus(pool(again)) if again else table


@rule
def first_roll(size: int) -> Table:
    """Roll the pool, set aside each 1 with a 6, and let the 1s or 6s left over act."""
    dice = pool(size)
    pairs = min(dice.count(1), dice.count(6))
    if pairs:
        say(f"Pairs of a 1 and a 6 set aside: {pairs}.")
    dice = dice[pairs : len(dice) - pairs]
    table = Table(0, 0).plus(dice)
    return ones_bite(table, dice.count(1)) if 1 in dice else sixes_help(table, dice.count(6))


@rule
def medal_die(table: Table, medal_ones_bite: bool) -> Table:
    """Add one die. A 6 also helps, and by a ruling a 1 may also bite."""
    die = roll("d6")
    table = table.plus([die])
    if die == 6:
        return sixes_help(table, 1)
    return ones_bite(table, 1) if die == 1 and medal_ones_bite else table


@rule(
    score=lambda outcome: outcome.success,
    title="Iron Infantry: one check (level {level}, skills {skills}, Medals {medals})",
    measure="The check succeeds",
)
def check(
    level: Level = 1,
    skills: Skills = 0,
    medals: Annotated[int, Param(0, 12, help="The Medals that the character may spend")] = 0,  # "your stock of Medals"
    medal_ones_bite: OnesBite = False,
) -> Check:
    """Roll a d6 for each level and skill. At least as many even dice as odd succeeds.

    Each 1 cancels a 6. A 1 left over forces an even die to be rolled again, and a 6 lets an odd die be. While the
    roll is failing, each Medal spent adds a die.
    Outcome: success, and the medals left. Score: 1 for success.
    """
    table = first_roll(level + skills)  # "the roll": the dice on the table
    while medals and not table.succeeds:
        say(f"The roll is failing: {table}. Medals: {medals}.")
        if choose("Medal", ("keep", "spend")) == "keep":
            break
        medals -= 1
        table = medal_die(table, medal_ones_bite)
    say(f"{'Success' if table.succeeds else 'Failure'}: {table}.")
    return Check(table.succeeds, medals)


@rule(
    score=lambda outcome, objectives: outcome.done == objectives,
    title="Iron Infantry: a mission (level {level}, skills {skills}, objectives {objectives})",
    measure="The mission succeeds",
)
def mission(
    level: Level = 1,
    skills: Skills = 0,
    objectives: Objectives = 3,
    attempts: Attempts = 2,
    feats: Annotated[Sequence[int], Param(1, 20, help="The objectives, counted from 1, that give a Medal")] = (),
    medal_ones_bite: OnesBite = False,
) -> Mission:
    """Start with a Medal for each level, and try the objectives in order. Failing every attempt at one is the end.

    The objectives listed in feats each give a Medal when done, and the player knows which they are.
    Outcome: the objectives done, and the medals left. Score: 1 if every objective is done.
    """
    medals = level  # "your stock of Medals"
    for objective in range(1, objectives + 1):  # "the objective's number", "the number of objectives to come"
        for attempt in range(1, attempts + 1):  # "the attempt", "the number of attempts to come"
            say(f"Objective {objective} of {objectives}, attempt {attempt} of {attempts}.")
            success, medals = check(level, skills, medals, medal_ones_bite)
            if success:
                break
        else:
            say("The mission fails.")
            return Mission(objective - 1, medals)
        if objective in feats:
            say("The objective hid a Medal.")
            medals += 1
    say("The mission is complete.")
    return Mission(objectives, medals)


@rule(
    score=lambda outcome, objectives: outcome.done == objectives,
    title="Iron Infantry: a mission with hidden Medals (level {level}, skills {skills}, objectives {objectives})",
    measure="The mission succeeds",
)
def blind_mission(
    level: Level = 1,
    skills: Skills = 0,
    objectives: Objectives = 3,
    attempts: Attempts = 2,
    hidden: Annotated[int, Param(0, 20, help="How many of the objectives hide a Medal")] = 1,
    medal_ones_bite: OnesBite = False,
) -> Mission:
    """A mission as the player has it: the Medals lie face down under objectives that are picked by lot.

    Each is found when its objective is done.
    Outcome: the objectives done, and the medals left. Score: 1 if every objective is done.
    """
    if hidden > objectives:
        hint = f"An objective hides one Medal at most, so set hidden to {objectives} or less, or add objectives."
        raise PipwiseError(f"{hidden} Medals are too many to hide", hint)
    medals, unfound = level, hidden  # "your stock of Medals", "the count of hidden Medals"
    for objective in range(1, objectives + 1):  # "the objective's number", "the number of objectives to come"
        tokens = {"a Medal": unfound, "nothing": objectives - objective + 1 - unfound}
        (token,) = draw(1, tokens, seen_by=[])
        for attempt in range(1, attempts + 1):  # "the attempt", "the number of attempts to come"
            say(f"Objective {objective} of {objectives}, attempt {attempt} of {attempts}.")
            success, medals = check(level, skills, medals, medal_ones_bite)
            if success:
                break
        else:
            say("The mission fails.")
            return Mission(objective - 1, medals)
        show(token)
        say(f"The objective hid {token}.")
        if token == "a Medal":
            medals, unfound = medals + 1, unfound - 1
    say("The mission is complete.")
    return Mission(objectives, medals)
