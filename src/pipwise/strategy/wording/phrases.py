"""A part of a card's line, which has two forms: with the names of the rule, for programs, and in words, for people."""

import ast
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Self

from pipwise.render.bars import words
from pipwise.strategy.wording.formulas import NoWordsError, is_plural, path_of, size_words
from pipwise.strategy.wording.records import values_reworded
from pipwise.strategy.wording.vocabulary import Vocabulary


class Phrase(str):
    """As text, it has the rule's names."""

    tell: Callable[[Vocabulary], str]

    @classmethod
    def of(cls, text: str, tell: Callable[[Vocabulary], str]) -> Self:
        made = cls(text)
        made.tell = tell
        return made


class Negation(Phrase):
    """A denial that is made by putting "not" first."""

    @classmethod
    def to(cls, statement: str) -> Self:
        return cls.of(f"not ({statement})", lambda vocabulary: f"not ({told(statement, vocabulary)})")


def told(text: str, vocabulary: Vocabulary) -> str:
    """The text in words. All but a phrase is that already."""
    return text.tell(vocabulary) if isinstance(text, Phrase) else text


def said(form: str, *parts: str, plainly: str | None = None) -> Phrase:
    """A form with its gaps filled. `plainly` is the form for people, if that is another."""
    return Phrase.of(
        form.format(*parts), lambda vocabulary: (plainly or form).format(*(told(part, vocabulary) for part in parts))
    )


def variable(name: str, text: str | None = None) -> Phrase:
    """A variable, or a part of one. `text` is what programs are given, if that is not the name."""
    if isinstance(name, Phrase):
        return name
    return Phrase.of(text or name, lambda vocabulary: vocabulary.term(name).words)


def yes_and_no(name: str) -> tuple[Phrase, Negation]:
    """That a variable is true, and that it is false."""
    if isinstance(name, Phrase):
        no = said("{} is no", name)
        return said("{}", name, plainly="{} is yes"), Negation.of(f"not {name}", no.tell)
    return (
        Phrase.of(name, lambda vocabulary: vocabulary.term(name).yes),
        Negation.of(f"not {name}", lambda vocabulary: vocabulary.term(name).no),
    )


def size_of(name: str) -> Phrase:
    return Phrase.of(f"the number of items in {name}", lambda vocabulary: size_words(told(variable(name), vocabulary)))


def option_named(label: str) -> Phrase:
    return Phrase.of(label, lambda vocabulary: vocabulary.options.get(label, label))


def value_among(value: Any, values: Sequence[Any], name: str = "") -> Phrase:
    """One of the values that something may have."""
    text = words(value)
    return Phrase.of(text, lambda _: values_reworded(values, False, name).get(text, text))


def option_field(name: str) -> Phrase:
    return Phrase.of(name, lambda vocabulary: vocabulary.field(name))


def item_field(name: str, item: Any) -> Phrase:
    """A field of the items of a list, of which this is one."""
    return Phrase.of(name, lambda vocabulary: vocabulary.field(name, item))


def option_with_items(word: str, field: Phrase) -> Phrase:
    """The option that has the most, or the fewest, items in a field."""

    def tell(vocabulary: Vocabulary) -> str:
        items = told(field, vocabulary)
        return f"the option with the {word} {'' if is_plural(items) else 'items in '}{items}"

    return Phrase.of(f"the option with the {word} in {field}", tell)


def formula(node: ast.expr, fixed: Mapping[str, Any], truth: bool | None = None, is_part: bool = False) -> Phrase:
    """An expression of the rule's, or with `truth` the claim that it holds or fails. `fixed` has its constants."""

    def tell(vocabulary: Vocabulary) -> str:
        formulas, plain = vocabulary.formulas(fixed), _Filler(fixed).visit(deepcopy(node))
        try:
            if truth is None:
                return formulas.operand(plain) if is_part else formulas.noun(plain)
            return formulas.clause(plain, truth)
        except NoWordsError:
            for name in filter(None, (path_of(each) for each in ast.walk(plain) if isinstance(each, ast.Name))):
                if name not in fixed:
                    term = vocabulary.term(name)
                    vocabulary.used[term._replace(words=name, meaning=term.meaning or term.words)] = None
            return f"({ast.unparse(plain)})" + ("" if truth is None else f" is {str(truth).lower()}")

    return Phrase.of(ast.unparse(node), tell)


class _Filler(ast.NodeTransformer):
    """Puts each constant number or word in place of its name, since a player needs the value."""

    def __init__(self, fixed: Mapping[str, Any]) -> None:
        self._fixed = fixed

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._fixed.get(node.id)
        return ast.Constant(value) if type(value) in (int, float, str, bool) else node
