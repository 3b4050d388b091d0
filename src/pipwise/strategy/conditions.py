"""The conditions that a line of a card may have. Each has a value in every situation of its choice."""

import ast
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from pipwise.render.bars import words
from pipwise.strategy.census import MISSING, Column, Ints, Mask, Situations, combined, is_number
from pipwise.strategy.effects import Effects, fits_floats
from pipwise.strategy.scenes import Reader, Scene, itself, reading
from pipwise.strategy.study import Study
from pipwise.strategy.variables import EARLIER, LINE, PROMPT
from pipwise.strategy.wording.phrases import (
    Negation,
    Phrase,
    formula,
    option_named,
    said,
    size_of,
    told,
    value_among,
    variable,
    yes_and_no,
)
from pipwise.strategy.wording.vocabulary import Vocabulary
from pipwise.strategy.words import Caveat

_MOST_COMBINATIONS = 50_000
_MOST_PAIRED = 7
_MOST_NAMED = 8
_MOST_FACES = 20
_FUNCTIONS = {each.__name__: each for each in (abs, len, max, min, set, sum)}
_FIXED = (int, str, tuple, Enum)
_HARMLESS = (ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Tuple, ast.List, ast.Set, ast.Call, ast.Load)
_ARITHMETIC = (
    ast.Compare,
    ast.cmpop,
    ast.BinOp,
    ast.Add,
    ast.Sub,
    ast.Mult,
    ast.FloorDiv,
    ast.Mod,
    ast.UnaryOp,
    ast.USub,
)
_OPPOSITES: dict[type, type] = {
    ast.Lt: ast.GtE,
    ast.Gt: ast.LtE,
    ast.Eq: ast.NotEq,
    ast.In: ast.NotIn,
    ast.Is: ast.IsNot,
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
_PHRASES = {">=": "is {} or more", "<=": "is {} or less", "=": "is {}", "!=": "is not {}"}
_AMOUNTS = {">=": "at least {}", "<=": "at most {}", "=": "exactly {}", "!=": "other than {}"}
_LEVEL = {">=": "is at least", "<=": "is at most", "=": "equals", "!=": "does not equal"}
_TURNED = {">=": "<=", "<=": ">="}


@dataclass(eq=False)
class Quantity:
    """Something that a player can read off a situation."""

    name: str
    column: Column
    effort: float
    """How hard it is to use, beside 1 for a variable."""
    denial: str | None = None
    """For a statement, which is true or false, the words for its opposite."""
    negative: str | None = None
    """For a difference, its name the other way round."""
    counted: str | None = None
    """For a count of some items of `name`, the words for them."""
    caveats: tuple[Caveat, ...] = ()
    read: Reader | None = None
    """Its value while the rule is played. None if that takes the solved rule."""
    between: tuple[str, str] | None = None
    """For a difference, what is taken from, and what is taken."""


class Text(NamedTuple):
    """A rule's source, with its globals and the names that are its own."""

    tree: ast.FunctionDef
    globals: Mapping[str, Any]
    local: set[str]


class Condition(NamedTuple):
    quantity: Quantity
    sign: str
    code: int
    """The place of the value that the quantity is compared with."""

    def holds(self, rows: Ints | slice) -> Mask:
        found: Mask = _SIGNS[self.sign](self.quantity.column.codes[rows], self.code)
        return found

    def is_met(self, scene: Scene) -> bool:
        """Whether it holds as it is worded, also for a value that no situation has shown."""
        assert self.quantity.read
        wanted = self.quantity.column.values[self.code]
        try:
            value = self.quantity.read(scene)
            if self.quantity.denial:
                return bool(value) == bool(wanted)
            if self.sign in ("=", "!=") and not (is_number(value) and is_number(wanted)):
                value, wanted = words(value), words(wanted)
            return bool(_SIGNS[self.sign](value, wanted))
        except Exception:  # an expression of the rule's own may fail in any way
            scene.lacked = True
            return False

    def __str__(self) -> str:
        name, value = self.quantity.name, self.quantity.column.values[self.code]
        if self.quantity.denial:
            return name if value else self.quantity.denial
        sign = self.sign
        if self.quantity.counted:
            amount = "none" if not value and sign in ("=", "<=") else _AMOUNTS[sign].format(value)
            return f"{name} has {amount} {self.quantity.counted}"
        if self.quantity.negative and value < 0:
            name, sign, value = self.quantity.negative, _TURNED.get(sign, sign), -value
        return f"{name} {_PHRASES[sign].format(words(value))}"

    def in_words(self, vocabulary: Vocabulary) -> str:
        """For people. As text, it has the names of the rule instead."""
        quantity, sign, value = self.quantity, self.sign, self.quantity.column.values[self.code]
        if quantity.denial:
            return told(quantity.name if value else quantity.denial, vocabulary)
        if quantity.between:
            one, other = (told(each, vocabulary) for each in quantity.between)
            if value < 0:
                one, other, sign, value = other, one, _TURNED.get(sign, sign), -value
            amount = f"not exactly {words(value)}" if sign == "!=" else _AMOUNTS[sign].format(words(value))
            return f"{one} is {amount} more than {other}" if value else f"{one} {_LEVEL[sign]} {other}"
        if quantity.counted:
            name, what = told(quantity.name, vocabulary), told(quantity.counted, vocabulary)
            if sign == "!=":
                return f"the count of {what} in {name} is not {value}"
            amount = "none" if not value and sign in ("=", "<=") else _AMOUNTS[sign].format(value)
            return f"{amount} of {name} {'are' if value > 1 else 'is'} {what}"
        name = quantity.name
        if quantity.negative and value < 0:
            name, sign, value = quantity.negative, _TURNED.get(sign, sign), -value
        shown = told(value_among(value, quantity.column.values, name), vocabulary)
        return f"{told(name, vocabulary)} {_PHRASES[sign].format(shown)}"

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        value = self.quantity.column.values[self.code]
        is_gap = bool(self.quantity.between and value) and self.sign == ("<=" if value > 0 else ">=")
        return self.quantity.caveats + (Caveat.GAP,) * is_gap

    def nudged(self) -> Iterator["Condition"]:
        """The same, with the threshold a little to either side."""
        for step in (-1, 1, -2, 2, -5, 5):
            if self.sign in (">=", "<=") and 0 <= self.code + step < len(self.quantity.column.values):
                yield self._replace(code=self.code + step)


def conditions_on(quantity: Quantity, codes: list[int]) -> Iterator[Condition]:
    """The conditions that compare the quantity with these of its values."""
    last, numeric = len(quantity.column.values) - 1, quantity.column.numeric
    for code in codes:
        if not numeric or code in (0, last) or last < _MOST_NAMED:
            yield Condition(quantity, "=", code)
        if numeric and 0 < code < last:
            yield Condition(quantity, ">=", code)
            yield Condition(quantity, "<=", code)
        if numeric and last > 1 and code in (0, last):
            yield Condition(quantity, "<=" if code else ">=", code - 1 if code else 1)
    if last > 1 and (not numeric or last < _MOST_NAMED):
        yield from (Condition(quantity, "!=", code) for code in codes)


def quantities(study: Study, situations: Situations, effects: Effects | None, paired: bool = True) -> list[Quantity]:
    """All that varies, the plainest first. With `paired`, any two numbers may be compared, added and subtracted."""
    bags, positions = situations.bags(), situations.positions()
    columns = {name: column for name, column in situations.columns.items() if column.whole and EARLIER not in name}
    columns = {name: column for name, column in columns.items() if name.rpartition(".")[2] not in positions}
    programs = {site.program: None for chain in sorted(situations.chains, key=_lines) for site in chain}
    texts = [  # The compiler has changed each program's own tree.
        Text(each.source.afresh(), each.globals, {*each.variables, *each.source.code.co_freevars}) for each in programs
    ]
    written = list(in_the_text(texts, study.explorer.machine.values, situations, bags | positions))
    found = [*quantities_of(situations, columns, bags, written, paired), *of_options(situations)]
    found += _of_seats(situations)
    return plainest([*found, *(_of_effects(situations, columns, effects) if effects else [])])


def quantities_of(
    situations: Situations, columns: dict[str, Column], bags: set[str], written: list[Quantity], paired: bool = True
) -> list[Quantity]:
    """Those of the variables, with those that are `written` in the rule. The order of `bags` is not known."""
    found = [each for name, column in columns.items() for each in _of_variable(name, column)]
    for name, column in columns.items():
        found += () if name.rpartition(".")[2] in bags else _by_place(name, column)
    pairs = _of_pairs({name: column for name, column in situations.told_apart().items() if name in columns})
    return [*found, *written, *(pairs if paired else ())]


def plainest(found: list[Quantity]) -> list[Quantity]:
    """Those that vary, and of those that only repeat each other, the plainest."""
    different: dict[tuple[bytes, bool], Quantity] = {}
    for each in sorted(found, key=lambda each: each.effort):
        if len(each.column.values) > 1:
            different.setdefault((each.column.codes.astype(np.int32).tobytes(), each.column.numeric), each)
    return list(different.values())


def _is_yes_or_no(column: Column) -> bool:
    return all(isinstance(value, bool | np.bool_) for value in column.values)


def statement(
    name: str, denial: str, truths: Mask, effort: float, *caveats: Caveat, read: Reader | None = None
) -> Quantity:
    values, codes = np.unique(truths, return_inverse=True)
    return Quantity(name, Column(values.tolist(), codes.astype(np.int32)), effort, denial, caveats=caveats, read=read)


def _of_variable(name: str, column: Column) -> Iterator[Quantity]:
    effort = 3.0 if name in (LINE, PROMPT) else 1 + name.count(".") / 10
    whole, it = reading(itself, name), variable(name)

    def part(text: str, function: Callable[[Any], Any], effort: float, counted: str | None = None) -> Quantity:
        return Quantity(text, column.map(function), effort, counted=counted, read=reading(function, name))

    if not all(isinstance(value, tuple | list | set | frozenset) for value in column.values):
        if len({words(value) for value in column.values}) == len(column.values):
            text, denial = yes_and_no(name) if _is_yes_or_no(column) else (it, None)
            yield Quantity(text, column, effort, denial, read=whole)
        return
    if len({words(value) for value in column.values}) == len(column.values):
        yield Quantity(it, column, 2, read=whole)
    bulk = max(map(len, column.values)) / 50
    yield part(size_of(name), len, 1.3 + bulk)
    items = list({words(item): item for value in column.values for item in value}.values())
    for item in [value_among(each, items) for each in items] if len(items) <= 2 * _MOST_NAMED else ():
        counts = part(it, partial(_count, item), 1.6 + bulk, _showing(item))
        present = np.array(counts.column.values)[counts.column.codes] > 0
        is_in, is_out = said("{} is in {}", item, it), said("{} is not in {}", item, it)
        yield statement(is_in, is_out, present, 1.3 + bulk, read=counts.read)
        yield counts
    if all(is_number(item) for value in column.values for item in value):
        yield part(said("the total of {}", it), sum, 1.4 + bulk)
        for word, function in (("highest", max), ("lowest", min)) if all(column.values) else ():
            yield part(said("the {} of {}", word, it), function, 1.4 + bulk)
        faces = sorted({item for value in column.values for item in value})
        for least in faces[1:-1] if len(faces) <= _MOST_FACES else ():
            yield part(it, partial(_count_from, least), 1.7 + bulk, _showing(f"{words(least)} or more"))


def _showing(what: str) -> Phrase:
    return said("showing {}", what, plainly="{}")


def _by_place(name: str, column: Column) -> Iterator[Quantity]:
    """Not for a list that the solver has sorted, whose places are not those that the player sees."""
    if all(isinstance(value, tuple | list) for value in column.values):
        for at in range(min(4, *map(len, column.values))):
            if (part := column.map(operator.itemgetter(at))).numeric:
                text = said("item {} of {}", str(at + 1), name)
                text = text if isinstance(name, Phrase) else variable(f"{name}[{at}]", text)
                yield Quantity(text, part, 1.5, read=reading(operator.itemgetter(at), name))


def _of_seats(situations: Situations) -> Iterator[Quantity]:
    """Of a list with an entry for each side: the whole, and how the side's own entry stands beside the others."""
    for name, column in situations.by_seat.items():
        if column.whole and EARLIER not in name and all(type(each) is bool for row in column.values for each in row):
            yield Quantity(said("the count of yes in {}", variable(name)), column.map(sum), 1.3)
    side, caveats = situations.side, (Caveat.OTHERS,)
    for name, entries in situations.numbers_by_seat().items():
        it = variable(name)
        for word, function in (("total", lambda *each: sum(each)), ("highest", max), ("lowest", min)):
            if whole := computed(function, entries):
                yield Quantity(said("the {} of {}", word, it), whole, 1.4)
        if len(others := entries[:side] + entries[side + 1 :]) < 2:
            continue
        if lowest := computed(min, others):
            yield Quantity(said("the lowest of the others in {}", it), lowest, 1.4, caveats=caveats)
        if highest := computed(max, others):
            yield Quantity(said("the highest of the others in {}", it), highest, 1.3, caveats=caveats)
        if highest and (lead := computed(operator.sub, [entries[side], highest])):
            behind = said("your shortfall in {}", it)
            yield Quantity(said("your lead in {}", it), lead, 1.5, negative=behind, caveats=(*caveats, Caveat.LEAD))


def _count(item: str, items: Any) -> int:
    return sum(words(each) == item for each in items)


def _count_from(least: Any, items: Any) -> int:
    return sum(each >= least for each in items)


def computed(function: Callable[..., Any], columns: list[Column]) -> Column | None:
    """A function of some columns; None if it fails on any situation, or there are too many to go through."""
    codes = combined((column.codes for column in columns), len(columns[0].codes))
    firsts = np.unique(codes, return_index=True)[1]
    if len(firsts) > _MOST_COMBINATIONS:
        return None
    arguments = ([column.values[code] for code in column.codes[firsts].tolist()] for column in columns)
    try:
        return Column.of(list(map(function, *arguments)), codes)
    except Exception:  # the rule may guard its expression, as with `hand and hand[0] > 3`
        return None


def _of_pairs(columns: dict[str, Column]) -> Iterator[Quantity]:
    numbers = [(name, column) for name, column in columns.items() if column.numeric]
    numbers = sorted(numbers, key=lambda pair: -len(pair[1].values))[:_MOST_PAIRED]
    for (first, one), (second, other) in combinations(numbers, 2):
        pair, add, subtract = (variable(first), variable(second)), operator.add, operator.sub
        if column := computed(add, [one, other]):
            yield Quantity(said("{} + {}", *pair, plainly="{} plus {}"), column, 4, read=reading(add, first, second))
        if column := computed(subtract, [one, other]):
            negative, read = f"{second} - {first}", reading(subtract, first, second)
            text = said("{} - {}", *pair, plainly="{} minus {}")
            yield Quantity(text, column, 4, negative=negative, read=read, between=pair)
        for word, denial, compare in (("more than", "at most", operator.gt), ("less than", "at least", operator.lt)):
            if column := computed(compare, [one, other]):
                yes, no = (said("{} is {} {}", pair[0], each, pair[1]) for each in (word, denial))
                yield Quantity(yes, column, 1.8, no, read=reading(compare, first, second))


def in_the_text(
    texts: list[Text], values: Mapping[str, Any], situations: Situations, bags: set[str]
) -> Iterator[Quantity]:
    """The comparisons and sums that the rule itself makes, where their variables have values at the choice."""
    local = {name for text in texts for name in text.local}
    variables = {
        name: column
        for name, column in situations.variables.items()
        if not any(value is MISSING or isinstance(value, defaultdict) for value in column.values)
    }
    for text in texts:
        known: dict[str, Any] = {name: value for name, value in text.globals.items() if isinstance(value, _FIXED)}
        known |= {name: each for name, each in _FUNCTIONS.items() if name not in text.globals}
        known = {name: value for name, value in {**known, **values}.items() if name not in local}
        for node in _expressions(text.tree):
            names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            called = [each.func for each in ast.walk(node) if isinstance(each, ast.Call)]
            if not (read := sorted(names & variables.keys())) or not names <= variables.keys() | known.keys():
                continue
            if not all(known.get(ast.unparse(each)) in _FUNCTIONS.values() for each in called) or _sees_order(
                node, bags
            ):
                continue
            function = eval(f"lambda {', '.join(read)}: {ast.unparse(node)}", {"__builtins__": {}, **known})
            column = computed(function, [variables[name] for name in read])
            fixed = {name: known[name] for name in names - variables.keys()}
            effort = 1 + sum(isinstance(each, ast.Name | ast.Constant) for each in ast.walk(node)) / 3
            if column and isinstance(node, ast.Compare) and _is_yes_or_no(column):
                claim, denial = formula(node, fixed, True), _denial(node, fixed)
                yield Quantity(claim, column, effort, denial, read=reading(function, *read))
            elif column and column.numeric:
                between = _between(node, fixed)
                yield Quantity(formula(node, fixed), column, effort, read=reading(function, *read), between=between)


def _between(node: ast.expr, fixed: Mapping[str, Any]) -> tuple[str, str] | None:
    """The two sides of a difference, if both vary."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)):
        return None
    for side in (node.left, node.right):
        if all(each.id in fixed for each in ast.walk(side) if isinstance(each, ast.Name)):
            return None
    return formula(node.left, fixed, is_part=True), formula(node.right, fixed, is_part=True)


def _sees_order(node: ast.expr, bags: set[str]) -> bool:
    blind: list[ast.expr] = []
    for each in ast.walk(node):
        match each:
            case ast.Call(_, [items]) | ast.Compare(_, [ast.In() | ast.NotIn()], [items]):
                blind.append(items)
    return any(isinstance(each, ast.Name) and each.id in bags and each not in blind for each in ast.walk(node))


def _lines(chain: tuple[Any, ...]) -> list[int]:
    return [site.place.line for site in chain]


def _expressions(tree: ast.FunctionDef) -> Iterator[ast.expr]:
    """The parts of the rule's own source that only read values."""
    for statement in tree.body:
        for node in ast.walk(statement):
            if isinstance(node, ast.Compare | ast.BinOp | ast.Call | ast.Subscript) and all(
                isinstance(part, _HARMLESS + _ARITHMETIC) for part in ast.walk(node)
            ):
                yield node


def _denial(node: ast.Compare, fixed: Mapping[str, Any]) -> str:
    tell = formula(node, fixed, False).tell
    if len(node.ops) > 1 or any(isinstance(each, ast.Set | ast.Call) for each in (node.left, *node.comparators)):
        return Negation.of(f"not ({ast.unparse(node)})", tell)
    return Phrase.of(ast.unparse(ast.Compare(node.left, [_OPPOSITES[type(node.ops[0])]()], node.comparators)), tell)


def _is_offered(label: str, scene: Scene) -> bool:
    return label in scene.menu.labels


def of_options(situations: Situations, are_named: bool = True) -> Iterator[Quantity]:
    menus = situations.menus
    counts = Column.of([len(menu.options) for menu in menus], situations.menu_codes)
    yield Quantity("the number of options", counts, 2.2, read=lambda scene: len(scene.options))
    labels = list(dict.fromkeys(label for menu in menus for label in menu.labels))
    for label in labels if are_named and len(labels) <= 2 * _MOST_NAMED else ():
        offered = np.array([label in menu.labels for menu in menus])[situations.menu_codes]
        yes, no = (said(form, option_named(label)) for form in ('"{}" is offered', '"{}" is not offered'))
        yield statement(yes, no, offered, 1.7, read=partial(_is_offered, label))


def _of_effects(situations: Situations, columns: dict[str, Column], effects: Effects) -> Iterator[Quantity]:
    menus = situations.menus
    always = [label for label in menus[0].labels if all(label in menu.labels for menu in menus)]
    for label in always[:_MOST_NAMED]:
        edges = effects.firsts + np.array([menu.labels.index(label) for menu in menus])[situations.menu_codes]
        ends, option = effects.ends[edges], said('"{}"', option_named(label))
        yes, no = said("{} ends the play at once", option), said("{} does not end the play at once", option)
        yield statement(yes, no, ends, 1.4, Caveat.AT_ONCE)
        used, codes = np.unique(effects.scores.codes[edges], return_inverse=True)
        scores = Column([effects.scores.values[code] for code in used.tolist()], codes)
        yield Quantity(said("what {} scores at once", option), scores, 1.9, caveats=(Caveat.AT_ONCE, Caveat.ENDING))
        for name, after in effects.after.items():
            if name not in columns or not fits_floats(columns[name]):
                continue
            before = np.array(columns[name].values, float)[columns[name].codes]
            for verb, changed in (("lower", after[edges] < before), ("raise", after[edges] > before)):
                forms = "{} {}s {} at once", "{} does not {} {} at once"
                if ends.any():
                    forms = "{} {}s {} at once (or ends the play)", "{} neither {}s {} at once nor ends the play"
                yes, no = (said(form, option, verb, variable(name)) for form in forms)
                yield statement(yes, no, changed | ends, 1.6, Caveat.AT_ONCE)
