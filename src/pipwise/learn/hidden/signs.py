"""Tells from a rule's code whether it may have secrets, since its first hidden pause may be rare or come late."""

from collections.abc import Mapping
from typing import Any

from pipwise.language.bytecode import nested_code
from pipwise.language.reach import Reach
from pipwise.language.rules import AnyRule

_KEYWORD = "seen_by"


def may_hide(rule: AnyRule, values: Mapping[str, Any]) -> bool:
    """Whether the keyword is in code that the rule can reach, or in a dict of arguments."""
    reach = Reach(rule, rule.__name__, values)
    codes = [code for function in reach.functions for code in nested_code(function.__code__)]
    groups = [each if type(each) is tuple else (each,) for code in codes for each in code.co_consts]
    groups += [tuple(each) for each in reach.values() if type(each) is dict]
    return any(type(name) is str and name == _KEYWORD for group in groups for name in group)
