"""The words for the variables of one choice. Two different names never get the same words."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from pipwise.language.outcomes import fields_of
from pipwise.language.rules import AnyRule
from pipwise.language.spellings import spaced
from pipwise.strategy.census import MISSING, Situations
from pipwise.strategy.study import root_name
from pipwise.strategy.variables import EARLIER, LINE, PROMPT, ROUNDS_LEFT, SO_FAR, loops_of
from pipwise.strategy.wording.formulas import Formulas
from pipwise.strategy.wording.meanings import UNTOLD, Chain, described, worked_out
from pipwise.strategy.wording.parts import Fields, part_of, sample_of
from pipwise.strategy.wording.records import Rewording, options_reworded, values_reworded
from pipwise.strategy.wording.sources import RuleText, chains_from, text_of
from pipwise.strategy.wording.terms import Glossary, Term, bare, guarded, natural, stiff, verbatim
from pipwise.strategy.words import RECALLED, SPOKEN

_MADE_UP = {
    ROUNDS_LEFT: "how many rounds of the rule's loop come after this one",
    LINE: "the line of the rule that asks, after the lines that called it",
    PROMPT: "how the choice was worded",
    EARLIER: "an earlier roll or choice at that line of the rule",
    SO_FAR: "what an unfinished expression of the rule, such as a sum, has come to",
}
_DEEPEST = 2


class Vocabulary:
    """`chains` has each way to the choice, and `samples` a value of each variable that is there."""

    def __init__(
        self,
        rule: AnyRule,
        chains: Sequence[Chain],
        samples: Mapping[str, Any],
        loops: Mapping[str, Collection[tuple[RuleText, int]]] | None = None,
    ) -> None:
        self._top, self._chains, self._samples, self._loops = text_of(rule), chains, samples, loops or {}
        every = [chain[at:] for chain in chains for at in range(len(chain))] + chains_from(rule)
        self._fields = Fields(list(dict.fromkeys(chain[0].file for chain in every)))
        self._own, self._claimed = _apart({(chain, name) for chain in every for name in chain[0].settings})
        self._clashing: set[str] = set()
        self._term = cache(self._term_of)
        self._options: dict[str, Any] = {}
        """Those of the choice, by their labels."""
        self._values: dict[str, Sequence[Any]] = {name: [value] for name, value in samples.items()}
        self._has_seen_all = False
        self.used: dict[Term, None] = {}
        """The terms that have been asked for, for the key."""

    @classmethod
    def at(cls, rule: AnyRule, situations: Situations, ways: Iterable[Sequence[AnyRule]] = ()) -> "Vocabulary":
        """For a choice. If its situations were met in play, `ways` has the rules that were running."""
        sites = sorted(situations.chains, key=lambda chain: [site.place.line for site in chain])
        ways = [*ways, *([site.program.source.rule for site in chain] for chain in sites)]
        chains = list(dict.fromkeys(tuple(map(text_of, way)) for way in ways))
        samples = {name: _fullest(column.values) for name, column in situations.variables.items()}
        loops = defaultdict[str, set[tuple[RuleText, int]]](set)
        for name, (owner, line) in (pair for chain in sites for pair in loops_of(chain).items()):
            loops[name].add((text_of(owner), line))
        found = cls(rule, [_to_the_top(chain, rule) for chain in chains], samples, loops)
        found._options = {label: each for menu in situations.menus for each, label in zip(*menu, strict=True)}
        found._values = {name: column.values for name, column in situations.columns.items()}
        found._has_seen_all = bool(sites)
        return found.among(situations.columns)

    @classmethod
    def of(cls, rule: AnyRule, variables: Mapping[str, Any], prompt: str | None = None) -> "Vocabulary":
        """From the rule's text alone."""
        chains = chains_from(rule)
        asking = [chain for chain in chains if prompt is not None and prompt in chain[0].prompts]
        asking = asking or [chain for chain in chains if chain[0].prompts and (not prompt or None in chain[0].prompts)]
        return cls(rule, asking or chains, variables).among(variables)

    def among(self, names: Iterable[str]) -> "Vocabulary":
        """Any of these that would get the same words keep their names."""
        holders = defaultdict[str, set[str]](set)
        for name in names:
            holders[bare(self._term(name).words)].add(name)
        self._clashing = {name for each in holders.values() if len(each) > 1 for name in each}
        return self

    def term(self, name: str) -> Term:
        term = self._term(name)
        if name in self._clashing:
            term = verbatim(name)._replace(meaning=term.meaning, related=term.related)
        self.used[term] = None
        return term

    def glossary(self) -> Glossary:
        found = Glossary({name: self.term(name) for name in self._values})
        found.options = self.options
        for name, values in self._values.items():
            if reworded := values_reworded(values, self._has_seen_all and len(values) > 1, name):
                found.records[name] = reworded
        return found

    @cached_property
    def options(self) -> Rewording:
        return options_reworded(self._options, self._has_seen_all)

    def variables(self) -> list[Term]:
        """All that the rule's text has, without their meanings."""
        return sorted({*self._own.values(), *(self._made_up(name) for name in (*_MADE_UP, *RECALLED))})

    def field(self, name: str, record: Any = None) -> str:
        """The words for a field of a record, or else of the options."""
        option = next((each for each in self._options.values() if name in (fields_of(each) or {})), None)
        told, meaning = self._fields.told(option if record is None else record, name)
        if option is not None and record is None and not meaning and told == guarded(spaced(name)):
            kind = "option" if isinstance(option, Mapping) else f"{type(option).__name__} on offer"
            meaning = f"one of the fields of each {kind}"
        self.used[Term(name, told, told, told, meaning)] = None
        return told.removeprefix("the ")

    def formulas(self, fixed: Mapping[str, Any]) -> Formulas:
        """For an expression over the variables here, and some names that have `fixed` values."""

        def term(name: str) -> Term:
            root = root_name(name)
            if root not in fixed:
                return self.term(name)
            start = self._unclaimed(natural(root, spaced(root)))._replace(meaning=f"always {fixed[root]!r}")
            self.used[start] = None
            return self._part(start, fixed[root], name[len(root) :])

        return Formulas(term, lambda name: sample_of(name, {**self._samples, **fixed}))

    def _term_of(self, name: str) -> Term:
        if name in self._loops:
            return self._unclaimed(self._loop(name))
        callers, variable, rest = self._parsed(name)
        chains = self._owners(callers, variable)
        start = self._variable(chains, variable) if chains else self._unclaimed(self._made_up(variable))
        if callers:
            start = self._of_caller(start, callers, chains)
        is_by_side = bool(chains) and all(chain == (self._top,) and self._top.is_by_side(variable) for chain in chains)
        return self._part(start, self._sample(start.name), rest, is_by_side)

    def _of_caller(self, term: Term, callers: list[str], chains: list[Chain]) -> Term:
        """A variable that shares its name with another goes by its rule too, unless it has words of its own."""
        name = ".".join([*callers, term.name])
        ours = {chain[0] for chain in chains}
        others = (each for (chain, _), each in self._own.items() if each.name == term.name and chain[0] not in ours)
        is_worded = bool(chains) and all(described(chain, term.name).words for chain in chains)
        is_only = len(callers) == 1 and all(chain[0] not in ours for chain in self._owners([], term.name))
        if is_worded and is_only and all(other.words != term.words for other in others):
            return term._replace(name=name)
        told = stiff(name, term.words.strip('"') + "".join(f" in {spaced(caller)}" for caller in callers))
        return self._unclaimed(told)._replace(meaning=term.meaning, related=term.related)

    def _sample(self, name: str) -> Any:
        """A side may know only some items of a list, and each then has a name such as `hands[0]`."""
        has_items = any(each.startswith(f"{name}[") for each in self._samples)
        return self._samples.get(name, () if has_items else None)

    def _parsed(self, name: str) -> tuple[list[str], str, str]:
        """`fight.hero.hp` as the calling rules, the variable, and the way to a part of it."""
        parts = name.partition("[")[0].split(".")
        for at in range(len(parts) - 1, 0, -1):
            callers, variable = parts[:at], parts[at]
            is_ours = variable.startswith(tuple(_MADE_UP)) and not self._owners([], parts[0])
            whole = ".".join(parts[: at + 1])
            if is_ours or (
                (whole in self._samples or parts[0] not in self._samples) and self._owners(callers, variable)
            ):
                return callers, variable, name[len(whole) :]
        return [], parts[0], name[len(parts[0]) :]

    def _owners(self, callers: list[str], variable: str) -> list[Chain]:
        """The rules whose variable has this name. The innermost takes the name, and each caller puts its own first."""
        found = []
        for chain in self._chains:
            taken: set[str] = set()
            for at, text in enumerate(chain):
                if variable in text.settings:
                    name = variable
                    while name in taken:
                        name = f"{text.name}.{name}"
                    taken.add(name)
                    found += [chain[at:]] * (name == ".".join([*callers, variable]))
        return list(dict.fromkeys(found))

    def _variable(self, chains: list[Chain], name: str, depth: int = 0) -> Term:
        terms = list(dict.fromkeys(self._own[chain, name] for chain in chains))
        term = terms[0] if len(terms) == 1 else self._unclaimed(natural(name, spaced(name)))
        related: dict[Term, None] = {}

        def formulas(chain: Chain) -> Formulas:
            def inner(path: str) -> Term:
                root = root_name(path)
                start = self._own.get((chain, root)) or natural(root, spaced(root))
                is_local = root in chain[0].settings and root not in chain[0].rule.parameters
                if is_local and root != name and depth < _DEEPEST:
                    related[self._variable([chain], root, depth + 1)] = None
                return self._part(start, None, path[len(root) :])

            return Formulas(inner, own=chain[0].own_names)

        meanings = []
        for chain in chains:
            note = described(chain, name)
            if note.words and term.words == guarded(note.words):
                meanings.append(note.meaning)
            else:
                told = ": ".join(filter(None, (note.words, note.meaning)))
                meanings.append(told or worked_out(chain, name, formulas, self._top))
        meaning = "; or ".join(filter(None, dict.fromkeys(meanings)))
        spoken_of = (each for each in related if re.search(rf"(?<!\w){re.escape(each.words)}(?!\w)", meaning))
        return term._replace(meaning=meaning, related=tuple(each for each in spoken_of if UNTOLD not in each.meaning))

    def _made_up(self, name: str) -> Term:
        meaning = RECALLED.get(name) or next((told for start, told in _MADE_UP.items() if name.startswith(start)), "")
        return natural(name, SPOKEN.get(name) or spaced(name))._replace(meaning=meaning)

    def _loop(self, name: str) -> Term:
        """The count of a loop's rounds goes by what the loop is over, if that has a name."""
        term = natural(name, " in ".join(map(spaced, name.split(".")[::-1])))
        if len(loops := self._loops.get(name, ())) != 1:
            return term._replace(meaning=_MADE_UP[ROUNDS_LEFT])
        text, line = next(iter(loops))
        match text.loop_at(line):
            case (
                ast.Name(over)
                | ast.Call(ast.Name("range" | "enumerate"), [ast.Name(over)])
                | ast.Call(ast.Name("enumerate"), [ast.Name(over), _])
                | ast.Call(ast.Name("range"), [ast.Constant(1), ast.BinOp(ast.Name(over), ast.Add(), ast.Constant(1))])
            ) if over.lower().endswith("s"):
                term = natural(name, f"the number of {spaced(over).lower()} to come")
        if (note := text.loop_note(line)).words:
            return natural(name, note.words)._replace(meaning=note.meaning or "not counting this one")
        if term.words.startswith("rounds left"):
            term = natural(name, f"the number of {term.words}")
        return term._replace(meaning=f"not counting this one (the loop at line {line})")

    def _unclaimed(self, term: Term) -> Term:
        """The term, or its bare name if its words are a variable's."""
        if self._claimed.get(bare(term.words), {term.name}) == {term.name}:
            return term
        return verbatim(term.name)._replace(meaning=term.meaning, related=term.related)

    def _part(self, start: Term, sample: Any, rest: str, is_by_side: bool = False) -> Term:
        """A field or an item of a variable."""
        return self._unclaimed(part_of(start, sample, rest, self._fields, self._sample, is_by_side)) if rest else start


def _apart(variables: set[tuple[Chain, str]]) -> tuple[dict[tuple[Chain, str], Term], dict[str, set[str]]]:
    """The best term for each variable that no other name could be taken for, and the names that hold each wording."""
    ladders = {}
    for chain, name in variables:
        note, plain = described(chain, name), spaced(name)
        own = Term(name, guarded(note.words), guarded(note.words), guarded(note.denial), is_paired=True)
        if not note.denial:
            own = stiff(name, note.words)._replace(yes=guarded(note.words))
        ladders[chain, name] = [own] * bool(note.words) + [natural(name, plain), stiff(name, plain), verbatim(name)]
    while True:
        holders = defaultdict[str, set[str]](set)
        for term, *_ in ladders.values():
            for text in (term.name, term.words, term.yes, term.no):
                holders[bare(text)].add(term.name)
        clashing = [
            ladder
            for ladder in ladders.values()
            if ladder[0] != ladder[-1] and any(len(holders[bare(text)]) > 1 for text in ladder[0][1:4])
        ]
        if not clashing:
            return {variable: ladder[0] for variable, ladder in ladders.items()}, dict(holders)
        for ladder in clashing:
            del ladder[0]


def _to_the_top(chain: Chain, rule: AnyRule) -> Chain:
    """With the callers that a tail call has dropped, if there is only one way."""
    ways = [each for each in chains_from(rule) if each[0].rule.function is chain[-1].rule.function]
    return chain[:-1] + ways[0] if len(ways) == 1 else chain


def _fullest(values: list[Any]) -> Any:
    known = [value for value in values if value is not MISSING] or [None]
    return max(known, key=lambda value: len(value) if isinstance(value, Mapping | list | tuple) else 0)
