"""Explores a machine in Python. This is the path of every small rule, and of any that the native path cannot take."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pipwise.compiler.shortcuts import Shortcut
from pipwise.explore.explorer import Explorer, Finder
from pipwise.explore.folds import MOST_FOLDED, MOST_SKIPPED, folds_into_roll
from pipwise.explore.stages import STATE, branches
from pipwise.graph import CHANCE, END, OPEN, REVEAL
from pipwise.language.aims import Aim
from pipwise.language.pauses import Choice, Handful, Pause, Reveal
from pipwise.language.policies import Policy, Shares
from pipwise.limits import Watch
from pipwise.machine.answers import all_picks, node_kind
from pipwise.machine.keys import Key
from pipwise.machine.machine import Machine
from pipwise.machine.states import CALL, Position, Snapshot, Stack, Step, request_of, site_of
from pipwise.machine.successors import Answer, successors
from pipwise.machine.tokens import Fixed

Move = tuple["Step | _Stage", int]
"""A step or a stage, and the label of its edge. An empty step leads to the tail that was cut off an exploding die."""

_CHECKED_ONE_BY_ONE = 200


@dataclass(eq=False, slots=True)
class _Stage:
    """A later node of the pause at `state`."""

    state: Key
    number: int
    kind: int
    moves: Sequence[Move]


class PlainExplorer(Explorer):
    """Node `n` is `steps[n]` on `stacks[n]`; a node of the explorer's own has a stage or a list of moves instead."""

    def __init__(
        self, machine: Machine, aim: Aim, policies: Mapping[int, Policy], watch: Watch, root: Position | None = None
    ) -> None:
        super().__init__(machine, aim, policies, watch, root)
        self._steps: list[Any] = []
        self._stacks: list[Stack] = []
        self._nodes: dict[Stack, dict[Step | _Stage, int]] = {}
        self._moves: dict[Key, tuple[Sequence[Move], int, Pause | None]] = {}
        """For the states of called rules, so that their code is run once whoever calls them."""
        self._answers: dict[Fixed, tuple[list[Answer], int]] = {}
        self._folds = cache(folds_into_roll)
        self._most_skipped = MOST_SKIPPED * machine.licence.allows(Shortcut.FOLDING)
        self._beyond: int | None = None

    @property
    def found(self) -> int:
        return len(self._steps) - 1

    def is_state(self, node: int) -> bool:
        return type(self._steps[node]) is tuple

    def stage(self, node: int) -> int:
        return step.number if type(step := self._steps[node]) is _Stage else STATE

    def position(self, node: int) -> Position:
        step = self._steps[node]
        return Position(step.state if type(step) is _Stage else step, self._stacks[node])

    def find(self, step: Step, stack: Stack) -> int | None:
        return self._nodes.get(stack, {}).get(step)

    def finder(self, nodes: Iterable[int]) -> Finder:
        known = {(self._steps[node], self._stacks[node]): node for node in nodes if self.is_state(node)}
        return lambda step, stack: known.get((step, stack))

    def count_answers(self, node: int) -> int:
        return len(self._listed(self._steps[node])[0])

    def _explore(self, most: int, bulk: int) -> None:
        graph, machine, next_check = self.graph, self.machine, 0
        if not self._steps:
            step, stack = self._root or (machine.start(), machine.top)
            self._add([(step, 0)], stack)
        while (node := len(graph.kinds)) < most and node < len(self._steps):
            self._at = node
            graph.kinds.append(self._expand(node))
            graph.starts.append(len(graph.targets))
            if node >= next_check:
                machine.check_guards()
                machine.constants.check()
                early = node < _CHECKED_ONE_BY_ONE and machine.constants.size < 2000
                next_check = node + (1 if early else max(50, machine.constants.size))
                self._check_limit()
                if machine.keys.bulk > bulk:
                    break
        self._check_limit()

    def _add(self, step: Any, stack: Stack) -> int:
        self._steps.append(step)
        self._stacks.append(stack)
        return len(self._steps) - 1

    def _expand(self, node: int) -> int:
        """Add the node's edges, and give its kind."""
        step, stack = self._steps[node], self._stacks[node]
        if type(step) is list:
            self._link(step, stack)
            return CHANCE if step else OPEN
        if type(step) is _Stage:
            self._link(step.moves, stack)
            return step.kind
        if site_of(step) is None:
            self.graph.worths[node] = self.sign * self.aim.worth(self.outcome(node))
            return END
        played = self.mixes(Position(step, stack)) if self.policies and not self.is_blind else {}
        if played or (known := self._moves.get(step)) is None:
            frame = self.machine.snapshot(step)
            kind, is_same_for_all = node_kind(frame.request), not played
            if self.policies and self.is_blind and kind != CHANCE:
                played = self.mixes(Position(step, stack))
            if played:
                first = self._stage(step, frame, played, STATE, {})
                moves, kind = first.moves, first.kind
            elif kind == CHANCE:
                moves = self._roll(step, frame, 1)
            else:
                moves = self._run(step, frame, *self._listed(step, frame))
            known = moves, kind, frame.request if kind == REVEAL else None
            if stack.below and is_same_for_all:
                self._moves[step] = known
        self._link(known[0], stack)
        if known[2]:
            self.note_reveal(node, known[2])
        return known[1]

    def _listed(self, state: Key, frame: Snapshot | None = None) -> tuple[list[Answer], int]:
        """The answers to the pause of a state, and the weight of certainty; 0 where a side chooses."""
        if type(request := request_of(state)) is Fixed and (known := self._answers.get(request)):
            return known
        pause: Pause = (frame or self.machine.snapshot(state)).request
        if isinstance(pause, Choice | Reveal):
            weighted, total = [(picks, 1) for picks in all_picks(pause)], int(node_kind(pause) == CHANCE)
        else:
            if isinstance(pause, Handful) and pause.has_many_results and not pause.alike and not self._root:
                self.machine.learn_bands()
            weighted, total = pause.chances()
        known = [(picks, pause.answer(picks), weight) for picks, weight in weighted], total
        if type(request) is Fixed:
            self._answers[request] = known
        return known

    def _roll(self, state: Key, frame: Snapshot, spread: int) -> list[tuple[Step, int]]:
        """The moves of a roll, with the rolls that straight follow it folded in."""
        answers, total = self._listed(state, frame)
        moves = self._run(state, frame, answers, total)
        if (die := getattr(frame.request, "die", None)) and die.total > sum(die.weights):
            moves.append(((), self.label(total - sum(weight for _, _, weight in answers), total, 0)))
        first, _ = moves[0]
        site = first and site_of(first)
        if not site or site is CALL or not self._folds(site):
            return moves
        spread, folded = spread * len(answers), list[tuple[Step, int]]()
        for step, label in moves:
            if step and site_of(step) is site and spread * len(self._listed(step)[0]) <= MOST_FOLDED:
                further = self._roll(step, self.machine.snapshot(step), spread)
                folded += [(later, self.joined(label, other, 0)) for later, other in further]
            else:
                folded.append((step, label))
        return folded

    def _run(self, state: Key, frame: Snapshot, answers: Iterable[Answer], total: int) -> list[tuple[Step, int]]:
        """The moves for these answers. With a `total` their weights are chances, and equal moves merge."""
        steps, label = successors(self.machine, state, frame, answers, bool(total), self.watch), self.label
        if total:
            return [(step, label(weight, total, gain)) for step, weight, gain in steps]
        return [(step, label(1, 1, gain) if gain else 0) for step, _, gain in steps]

    def _link(self, moves: Sequence[Move], stack: Stack) -> None:
        known = self._nodes.get(stack) or self._nodes.setdefault(stack, {})
        add_target, add_label = self.graph.targets.append, self.graph.labels.append
        for step, label in moves:
            if (node := known.get(step)) is None:
                node, label = self._locate(step, stack, label)
            add_target(node)
            add_label(label)

    def _locate(self, step: Step | _Stage, stack: Stack, label: int) -> tuple[int, int]:
        """The node that a step leads to, past calls, returns and pauses with a single answer; and the edge's label."""
        if isinstance(step, _Stage):
            return self._nodes[stack].setdefault(step, self._add(step, stack)), label
        if not step:
            self._beyond = self._beyond or self._add([], stack)
            return self._beyond, label
        machine = self.machine
        machine.gain = 0
        self.watch.steps += 1
        state, there = machine.arrive(step, stack)
        for _ in range(self._most_skipped):
            if site_of(state) is None:
                break
            answers, total = self._listed(state)
            picks, _, weight = answers[0]
            if len(answers) > 1 or weight != total:
                break
            state, there = machine.arrive(machine.answer(state, picks), there)
        nodes = self._nodes.get(there) or self._nodes.setdefault(there, {})
        if (node := nodes.get(state)) is None:
            node = nodes[state] = self._add(state, there)
        if machine.gain:
            return node, self.joined(label, 0, machine.gain)
        self._nodes[stack].setdefault(step, node)
        return node, label

    def _stage(
        self, state: Key, frame: Snapshot, played: dict[int, Shares], number: int, made: dict[int, _Stage]
    ) -> _Stage:
        """A stage with all that follow it, so that any error of the rule is met while the pause itself is in hand."""
        if number not in made:
            kind, edges = branches(pause := frame.request, played, number)
            answers = [(to, pause.answer(to), chance) for to, chance in edges if not isinstance(to, int)]
            moves: list[Move] = [*self._run(state, frame, answers, int(kind == CHANCE))] if answers else []
            for to, chance in edges:
                if isinstance(to, int):
                    moves.append((self._stage(state, frame, played, to, made), self.label(chance, 1, 0)))
            made[number] = _Stage(state, number, kind, moves)
        return made[number]
