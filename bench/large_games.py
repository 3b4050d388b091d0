"""Whole games that are too large to solve, each with a rule of thumb where one is known."""

from dataclasses import dataclass

from pipwise import choose, pool, roll, rule, score

HEIGHTS = {column: 13 - 2 * abs(7 - column) for column in range(2, 13)}


def climbs(dice: tuple[int, ...], camps: dict[int, int], runners: dict[int, int]) -> list[tuple[int, ...]]:
    """The columns that a throw lets the runners climb, for each way to pair the dice."""
    ways = set()
    for partner in dice[1:]:
        first = dice[0] + partner
        for columns in ((first, sum(dice) - first), (sum(dice) - first, first)):
            after, climbed = dict(runners), []
            for column in columns:
                step = after.get(column, camps[column]) + 1
                if step <= HEIGHTS[column] and (column in after or len(after) < 3):
                    after[column] = step
                    climbed.append(column)
            if climbed:
                ways.add(tuple(sorted(climbed)))
    return sorted(ways)


def rule_of_28(prompt: str, options: list, camps: dict[int, int], runners: dict[int, int]) -> object:
    """After Michael Keller: favour the middle, spare the runners, and stop at 28 points."""
    if prompt == "Climb":
        return max(options, key=lambda way: sum(6 * (column in runners) - abs(7 - column) for column in way))
    points = sum((step - camps[column] + 1) * (abs(7 - column) + 1) for column, step in runners.items())
    is_enough = points >= 28 or any(step == HEIGHTS[column] for column, step in runners.items())
    return "camp" if len(runners) == 3 and is_enough else "roll"


@rule(minimize=True, measure="Turns", policies={"rule_of_28": rule_of_28})
def cant_stop() -> None:
    """Solitaire Can't Stop: top three columns in the fewest turns."""
    camps = dict.fromkeys(HEIGHTS, 0)
    while sum(camps[column] == HEIGHTS[column] for column in camps) < 3:
        score(1)
        runners = {}
        while ways := climbs(pool(4), camps, runners):
            for column in choose("Climb", ways):
                runners[column] = runners.get(column, camps[column]) + 1
            if choose("Then", ["camp", "roll"]) == "camp":
                camps.update(runners)
                break


@dataclass
class Fighter:
    most: int
    armour: int
    aim: int
    die: str
    extra: int
    spell: str = ""
    spells: int = 2
    lost: int = 0

    @property
    def left(self) -> int:
        return self.most - self.lost

    def suffer(self, harm: int) -> None:
        self.lost = max(0, min(self.most, self.lost + harm))


@rule
def strike(striker: Fighter, victim: Fighter) -> None:
    """A 20 always hits, and doubles the damage die."""
    throw = roll("d20")
    if throw == 20 or throw + striker.aim >= victim.armour:
        victim.suffer(sum(pool(1 + (throw == 20), striker.die)) + striker.extra)


def weakest_first(prompt: str, options: list, heroes: list[Fighter]) -> object:
    """Use every bolt, heal only the fallen, and always pick whoever has least left."""
    if prompt != "Deed":
        return min(options, key=lambda fighter: fighter.left)
    return options[-1] if options[-1] == "bolt" or not all(hero.left for hero in heroes) else "strike"


@rule(measure="The heroes win", policies={"weakest_first": weakest_first})
def skirmish(raiders: int = 4) -> bool:
    """Three first-level heroes against goblins, who pick their victims by lot."""
    heroes = [Fighter(8, 12, 5, "d10", 0, "bolt"), Fighter(12, 18, 5, "d8", 3), Fighter(10, 16, 4, "d6", 2, "heal")]
    goblins = [Fighter(7, 15, 4, "d6", 2) for _ in range(raiders)]
    while True:
        for hero in heroes:
            if not hero.left:
                continue
            deed = choose("Deed", ["strike", hero.spell]) if hero.spell and hero.spells else "strike"
            hero.spells -= deed != "strike"
            whom = choose("Whom", heroes if deed == "heal" else [goblin for goblin in goblins if goblin.left])
            if deed == "strike":
                strike(hero, whom)
            else:
                whom.suffer(-roll("d8+3") if deed == "heal" else roll("3d4+3"))
            if not any(goblin.left for goblin in goblins):
                return True
        for goblin in goblins:
            if goblin.left:
                strike(goblin, roll([hero for hero in heroes if hero.left]))
            if not any(hero.left for hero in heroes):
                return False


def makes_four(columns: list[list[int]], column: int, side: int) -> bool:
    """Whether the top disc of a column is in a line of four."""
    row = len(columns[column]) - 1
    for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
        count = 1
        for way in (1, -1):
            x, y = column + way * across, row + way * up
            while 0 <= x < 7 and 0 <= y < len(columns[x]) and columns[x][y] == side:
                count, x, y = count + 1, x + way * across, y + way * up
        if count >= 4:
            return True
    return False


@rule
def connect_four() -> float:
    """A draw counts a half."""
    columns = [[] for _ in range(7)]
    for turn in range(42):
        column = choose("Drop in", [at for at in range(7) if len(columns[at]) < 6], by=turn % 2)
        columns[column].append(1 - 2 * (turn % 2))
        if makes_four(columns, column, 1 - 2 * (turn % 2)):
            return 1 - turn % 2
    return 0.5
