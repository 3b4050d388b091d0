"""Which rules of a text are offered, and which is shown first."""

from types import ModuleType

from pipwise.api.loader import pick_rule, rules_in
from pipwise.language.params import REQUIRED
from pipwise.language.rules import AnyRule


def own_rules(module: ModuleType) -> dict[str, AnyRule]:
    """Those that the file defines, or else those that it imports."""
    rules = rules_in(module)
    own = {name: rule for name, rule in rules.items() if rule.function.__code__.co_filename == module.__file__}
    return own or rules


def first_rule(rules: dict[str, AnyRule], file: str) -> str:
    """The last that needs no setting, since a rule comes after those that it calls."""
    if not rules:
        pick_rule(rules, "", file)
    return [*rules, *(name for name, rule in rules.items() if _is_ready(rule))][-1]


def _is_ready(rule: AnyRule) -> bool:
    return all(parameter.default is not REQUIRED for parameter in rule.parameters.values())
