"""The rule as machine code, and Python's answers to what a batch of plays asks about it."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from pipwise.explore.explorer import Explorer, UnsuitedError
from pipwise.explore.heap.cells import FIRST_SHAPE, HELD, MOST_GIVEN, PAUSE
from pipwise.explore.heap.codec import UNORDERED, Objects, is_object
from pipwise.explore.heap.explorer import Findings, HeapExplorer
from pipwise.explore.heap.pauses import restored
from pipwise.explore.native.search import BEYOND_SITE
from pipwise.graph import CHANCE
from pipwise.language.advice import UNSEEN
from pipwise.language.pauses import Choice, Handful, Pause, Reveal
from pipwise.learn.batches import by_head, most_options
from pipwise.learn.features import (
    Description,
    identity,
    pause_features,
    rule_at,
    site_key,
    text_code,
    variable_keys,
)
from pipwise.learn.native import decisions, descriptions, moves, tables
from pipwise.learn.native.tables import CERTAIN, DRAW, PICK, POOL, ROLL, SECRET_PICKS, SITE_HEAD, Plays
from pipwise.machine.answers import node_kind

_MOST_RULES = 62
_LONGEST_LIFE = 1 << 25
"""Words of frozen cells, and of Python's results."""


class Answerer(HeapExplorer):
    """It explores nothing: only the explorer's kernel is used, with its way of asking Python."""

    more_kernels = (tables, descriptions, moves, decisions)
    holds_options = True

    def __init__(self, python: Explorer, findings: Findings) -> None:
        super().__init__(python, findings)
        runs = (self._sheet, self._number, self._worth, self._description)
        first, *_ = (self._draft.operation(None, run) for run in runs)
        self.stride = self._states.stride
        self.has_skipped, heads, sides = False, self.aim.sides or 1, self.aim.sides or 2
        self.plays = Plays(search=self._search, first_operation=first, heads=heads, sides=sides, sign=self.sign)
        self.plays.numbers = array("d", [0] * heads)
        self.plays.site_keys, self._shapes = self._site_keys(), -1
        self.make_room()

    @property
    def asked(self) -> int:
        """A long answer counts as several."""
        return self._answered + len(self._search.results) // 10

    @property
    def is_worn(self) -> bool:
        return self._store.heap.end + len(self._search.results) + 20 * self._answered > _LONGEST_LIFE

    def make_room(self) -> None:
        self._make_room(False)
        if self._shapes != len(shapes := self._store.shapes):
            names = [shape.names for shape in shapes]
            starts = accumulate(map(len, names), initial=FIRST_SHAPE + len(names) + 1)
            codes = [text_code(name) for own in names for name in own]
            self.plays.field_codes, self._shapes = array("i", [*[0] * FIRST_SHAPE, *starts, *codes]), len(shapes)

    def answer(self) -> None:
        """Raises UnsuitedError, and then forgets the questions that are left, if the kernel cannot go on."""
        if self._search.refusal:
            error, self._search.refusal = self._refusal(), 0
            raise error
        try:
            with self.machine.running():
                self._answer_questions()
                self.machine.check_records()
        except UnsuitedError:
            self._forget_questions()
            raise
        self.make_room()

    def pause_of(self, record: Sequence[int]) -> Pause:
        """Options that can change are not brought back from the kernel, and each is `UNSEEN`."""
        held: Any = defaultdict(lambda: UNSEEN) if is_object(record[HELD]) else self._store.value(record[HELD])
        return restored(self._store.value(record[PAUSE]), held)

    def _site_keys(self) -> "array[int]":
        rules: dict[object, int] = {}
        heads, keys, sides = [0] * SITE_HEAD * (BEYOND_SITE + 1), list[int](), self.aim.sides
        first = SITE_HEAD * (BEYOND_SITE + 1 + len(self._draft.layouts))
        for site in self._draft.layouts:
            rule = min(rules.setdefault(rule_at(site, sides), len(rules)), _MOST_RULES)
            heads += site_key(site, sides), rule, len(site.names), first + len(keys), site.program.swapped
            keys += variable_keys(site, sides)
        return array("i", heads + keys)

    def _sheet(self, given: Sequence[int]) -> list[int]:
        pause = self._store.value(given[0])
        features = pause_features(pause)
        head, rest = self._of_choices(pause) if isinstance(pause, Choice | Reveal) else self._of_dice(pause)
        return [*head, len(features), *rest, *(part for feature in features for part in feature)]

    def _of_choices(self, pause: Choice | Reveal) -> tuple[list[int], list[int]]:
        choices, most = pause if isinstance(pause, Reveal) else (pause,), most_options(pause)
        words = [self._word(option) for each in choices for option in each.values or each.options]
        counts = [len(each.options) for each in choices]
        self.has_skipped |= max(counts) > most
        if isinstance(pause, Choice):
            return [node_kind(pause), PICK, 0, len(words), 0], words
        lengths = [part for count in counts for part in (count, min(count, most))]
        return [node_kind(pause), SECRET_PICKS, pause.first.side, len(words), len(pause)], words + lengths

    def _of_dice(self, pause: Any) -> tuple[list[int], list[int]]:
        _, faces, weights, _ = pause.die
        form, size = ((POOL, DRAW)[pause.drawn], pause.size) if isinstance(pause, Handful) else (ROLL, 1)
        whole = sum(weights)
        if size > MOST_GIVEN or (form == DRAW and whole > CERTAIN):
            raise UnsuitedError("it takes too many dice or cards at once")
        marks = weights if form == DRAW else [each * CERTAIN // whole for each in accumulate(weights)]
        return [CHANCE, form, size, len(faces), 0], [*map(self._word, faces), *marks]

    def _kept(self, number: Any) -> list[int]:
        numbers: Any = self.plays.numbers
        numbers.extend(by_head(number, self.plays.heads))
        self.plays.numbers = numbers
        return [len(numbers) - self.plays.heads]

    def _number(self, given: Sequence[int]) -> list[int]:
        return self._kept(self._store.value(given[0]))

    def _worth(self, given: Sequence[int]) -> list[int]:
        objects = Objects(self._store, given[3])
        outcome = objects.value(given[0])
        if objects.sets and self.aim.function:
            raise UnsuitedError(UNORDERED)
        return self._kept(self.aim.worth(outcome))

    def _description(self, given: Sequence[int]) -> list[int]:
        view, pooled = divmod(given[2] >> 1, 2)
        value, description = Objects(self._store, given[3]).value(given[0]), Description(self.aim.sides, view)
        description.value(value, 0, given[1] >> 1, bool(pooled))
        return [identity(value), len(description.features), *(part for each in description.features for part in each)]
