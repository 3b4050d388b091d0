"""Finds a choice that follows a shared call, and after which most ways through the two have come together."""

import ast
from typing import NamedTuple

from pipwise.compiler.dataflow import predecessors
from pipwise.compiler.flow import Block, Wait
from pipwise.compiler.liveness import effect_of
from pipwise.compiler.program import Site
from pipwise.compiler.scopes import bound_names, read_names
from pipwise.language.pauses import ask_choose


class Funnel(NamedTuple):
    """The code from a call's return, through a choice, up to the point where what the call gave is no longer needed.

    That code touches no variable of the caller's but the `inputs`, and leaves none that matters but the `outputs`.
    So two ways through it that give the same outputs and score lead to one state, and they do so for every caller
    that has the same inputs.
    """

    choice: Site
    block: Block
    length: int
    """It ends after so many statements of `block`."""
    inputs: set[str]
    outputs: list[str]


def funnel_after(call: Site) -> Funnel | None:
    """None unless the code runs straight on, and some variable goes past it untouched."""
    assert call.wait
    program, before = call.program, call.wait.then
    wait = before.end
    if not isinstance(wait, Wait) or wait.ask is not ask_choose:
        return None
    choice, block, ways_in = program.sites[wait], wait.then, predecessors(program.blocks)
    if len(ways_in[before]) > 1 or len(ways_in[block]) > 1:
        return None
    given = set(choice.names) - set(call.names)
    for length in range(len(block.body) + 1):
        live = effect_of(*block.body[length:]).before(program.liveness.past_body(block))
        if given.isdisjoint(live):
            break
    else:
        return None
    code = [*before.body, wait.call, *block.body[:length]]
    if any(isinstance(node, ast.Return) for part in code for node in ast.walk(part)):
        return None
    touched = read_names(*code) | bound_names(code) | {call.wait.target, wait.target}
    if touched >= set(call.names):
        return None
    own = bound_names(code) | {*call.names, call.wait.target, wait.target}
    return Funnel(choice, block, length, touched & set(call.names), sorted(touched & live & own))
