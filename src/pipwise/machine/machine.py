"""The state machine of a rule, and of every rule that it calls."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from traceback import walk_tb
from types import MethodType
from typing import Any, NoReturn

from pipwise.compiler.callees import ask_of
from pipwise.compiler.guards import ROUNDING
from pipwise.compiler.licences import licence_for
from pipwise.compiler.plans import Setting, Shown
from pipwise.compiler.program import Frame, Program, Site
from pipwise.compiler.runtime import Call
from pipwise.compiler.scopes import outer_names
from pipwise.compiler.shortcuts import Licence, Shortcut
from pipwise.compiler.source import is_made_up
from pipwise.dice.exact import Exact
from pipwise.errors import LimitError, PipwiseError
from pipwise.language import verbs
from pipwise.language.blame import blame
from pipwise.language.bytecode import names_in
from pipwise.language.faces import Sameness, faces_by
from pipwise.language.objects import copy_of, is_constant
from pipwise.language.pauses import Audience, Choice, Pause, Picks, SecretMet, secrets_allowed
from pipwise.language.rules import AnyRule, Rule, call_with_values
from pipwise.language.sights import Showing
from pipwise.machine.answers import all_picks, choices_in
from pipwise.machine.constants import Constants
from pipwise.machine.keys import Key, Keys
from pipwise.machine.lessons import Lessons, Relearn
from pipwise.machine.library_objects import CannotKeepError
from pipwise.machine.states import CALL, Entry, Position, Snapshot, Stack, Step, is_unchangeable, site_of
from pipwise.machine.stray_pauses import diagnose
from pipwise.machine.tokens import CHANGEABLE

_MOST_CALLS = 200_000


class _Refusal(BaseException):
    """Carries an error past the user's `except Exception`."""


class Machine:
    """Use it inside `running`. What is scored and shown on the way piles up in `gain` and `shown`, for the caller.

    Unless its lessons say that the rule `hides` something, a hidden pause raises `SecretMet`.
    """

    def __init__(self, rule: AnyRule, values: Mapping[str, Any], watched: Collection[str], lessons: Lessons) -> None:
        self.rule = rule
        self.lessons = lessons
        self.watched = frozenset(watched)
        self.sameness = Sameness(rule, values)
        self.constants = Constants(self.sameness.reach)
        barred = {*lessons.left_out, *[Shortcut.ROUNDING] * (not lessons.rounds)}
        self.hides = lessons.hides
        barred |= {Shortcut.BANDING, Shortcut.ROUNDING, Shortcut.NATIVE, Shortcut.SHARING} if self.hides else set()
        self.licence = licence_for(self.sameness.reach, frozenset(Shortcut) - barred)._replace(hides=self.hides)
        self.keys = Keys(self.constants, self.licence, lessons.changeable)
        self.keys.set_order = lessons.set_order
        self.given = values
        """The caller's own values of the parameters, which no play is let loose on."""
        self.values = self.fresh_values()
        self.top = Stack()
        self.gain: Exact = 0
        self.shown: tuple[Showing, ...] = ()
        self.programs: dict[tuple[object, int], Program] = {}
        self._refusal: BaseException | None = None
        self._calling: Site | None = None
        self._reversals: dict[str, Site] = {}
        self._after: dict[Key, tuple[Step, Exact, tuple[Showing, ...]]] = {}

    def fresh_values(self) -> dict[str, Any]:
        changeable = {name: value for name, value in self.given.items() if not is_constant(value)}
        return {**self.given, **copy_of(changeable, self.constants.objects)}

    # The host of the verbs, for those calls that the compiler left as they were.

    def score(self, amount: Exact) -> None:
        self.gain += amount

    def say(self, text: str) -> None:
        pass

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        if self.hides:
            self.shown += (Showing.of(values, to),)

    def ask(self, pause: Pause) -> NoReturn:
        self._refusal = diagnose(sys._getframe(1), self.programs.values(), self.lessons, self._calling)
        raise _Refusal

    @contextmanager
    def running(self) -> Iterator[None]:
        token = secrets_allowed.set(self.hides)
        try:
            with verbs.hosted(self), faces_by(self.sameness):
                yield
        except _Refusal:
            pass
        except Exception as error:
            if not isinstance(error, LimitError):  # a shortcut that did not hold may be what went wrong
                self._doubt_early_stops(error)
                self.check_guards()
                self.check_records()
            raise
        finally:
            secrets_allowed.reset(token)
            refusal, self._refusal = self._refusal, None
            if refusal:  # also if a bare `except:` swallowed it, and whatever went wrong after that
                raise refusal from None
        self.check_guards()

    def _doubt_early_stops(self, error: BaseException) -> None:
        frames = [each for raised in (error, error.__cause__) if raised for each in walk_tb(raised.__traceback__)]
        for program in self.programs.values():
            code = program.source.code
            met = {line for frame, line in frames if frame.f_code.co_filename == code.co_filename}
            self.lessons.doubts[code].update(
                end for end, lines in program.stopping.items() if not met.isdisjoint(lines)
            )

    def check_guards(self) -> None:
        """Start again if a call that was taken to be blind to order has failed its guard."""
        doubts = self.lessons.doubts
        if any(len(doubts[each.source.code]) > len(each.setting.doubts) for each in self.programs.values()):
            raise Relearn

    def check_records(self) -> None:
        """Start again if a record that was taken to be unchangeable has changed."""
        if changed := self.keys.changed_kinds() - self.lessons.changeable:
            self.lessons.changeable |= changed
            raise Relearn

    # A play, from position to position.

    def first(self) -> Position:
        """Where the rule first pauses, or its end."""
        return Position(*self.arrive(self.start(), self.top))

    def after(self, position: Position, picks: Picks) -> Position:
        """The next pause, or the end, after this answer."""
        return Position(*self.arrive(self.answer(position.step, picks), position.stack))

    def pause(self, position: Position) -> Pause:
        pause: Pause = self.snapshot(position.step).request
        return pause

    def choices(self, position: Position) -> tuple[Choice, ...]:
        """Whose pause it is: a choice for each side that picks here, and none for dice or at the end."""
        return () if position.is_over else choices_in(self.pause(position))

    def answers(self, position: Position) -> list[Picks]:
        """All that can follow."""
        return [] if position.is_over else all_picks(self.pause(position))

    def outcome(self, end: Position) -> Any:
        return self.snapshot(end.step).request

    def look(self, position: Position) -> tuple[Pause, dict[str, Any]]:
        """The pause, and the variables, which share values with it. An inner rule's hide its callers'."""
        snapshots = list(map(self.snapshot, (position.step, *position.stack.callers())))
        found: dict[str, Any] = {}
        for snapshot in snapshots:
            for each in snapshot.with_riders():
                found = each.variables() | found
        return snapshots[0].request, found

    def snapshot(self, state: Key) -> Snapshot:
        return Snapshot.of(self.keys.thaw(state))

    # The same in smaller steps, for an explorer that remembers them.

    def start(self) -> Entry:
        """The step into the top rule."""
        self.gain, self.shown = 0, ()
        args, kwargs = call_with_values(self.rule, self.values)
        return Entry.to(self._freeze(self._top_program.enter(self.rule.function, tuple(args), kwargs), ()))

    def answer(self, state: Key, picks: Picks) -> Step:
        """The step that follows an answer to the pause of `state`."""
        site, pause, *kept = self.keys.thaw(state)
        return self._resume(site, pause.answer(picks), kept)

    def arrive(
        self, step: Step, stack: Stack, stops_at: Callable[[Key, Stack], object] | None = None
    ) -> tuple[Step, Stack]:
        """Follow calls and returns up to the next pause, the end of the top rule, or a caller that it `stops_at`."""
        for hops in range(_MOST_CALLS):
            if type(step) is Entry:
                if caller := step.caller:
                    if stops_at and stops_at(caller, stack):
                        return step, stack
                    stack = stack.pushed(caller)
                step = self._follow(step.start, ())
            elif stack.below and site_of(step) is None:
                step, stack = self._follow(stack.caller, step), stack.below
            else:
                self.keys.bulk += hops
                return step, stack
        raise _endless_calls(site_of(step.start) if type(step) is Entry else site_of(step) or site_of(stack.caller))

    def _follow(self, state: Key, returned: Step) -> Step:
        """The step after starting a rule, or after giving a waiting one what its call returned."""
        if (known := self._after.get((state, returned))) is None:
            before, self.gain, self.shown = (self.gain, self.shown), 0, ()
            site, _, *kept = self.keys.thaw(state)
            step = self._resume(site, self.keys.thaw(returned)[1] if returned else None, kept)
            known = self._after[state, returned] = step, self.gain, self.shown
            self.gain, self.shown = before
        self.gain += known[1]
        if known[2]:
            self.shown += known[2]
        return known[0]

    def _resume(self, site: Site, answer: Any, kept: list[Any]) -> Step:
        riders = kept.pop() if len(kept) > len(site.names) else ()
        return self.settle(site.resume(answer, *kept), riders)

    def settle(self, frame: Frame, riders: tuple[Frame, ...]) -> Step:
        """The step for a frame that a resume function gave. `riders` are the callers' frames, innermost first."""
        for _ in range(_MOST_CALLS):
            site = frame[0]
            if site is None and riders:
                frame, riders = riders[0][0].resume(frame[1], *riders[0][2:]), riders[1:]
                continue
            if site is None or not site.calls:
                return self._freeze(frame, riders)
            try:
                callee, args, kwargs = _unwrapped(frame[1])
                if ask := ask_of(callee):
                    return self._freeze((site, ask(site.program.swapped, *args, **kwargs), *frame[2:]), riders)
                if not isinstance(callee, Rule):
                    self._calling = site
                    frame = site.resume(self._seated(callee, site.program.swapped)(*args, **kwargs), *frame[2:])
                    continue
                program = self.program(callee, site.program.swapped ^ callee.swapped)
                entry = program.enter(callee.function, args, kwargs)
            except Exception as error:
                blamed = _at(site, error)
                raise blamed from blamed.__cause__
            if self.waits_for(site, program):
                riders = ((self.stand_in(site), None, *frame[2:]), *riders)
            try:
                start = self.keys.freeze(entry)
            except CannotKeepError:  # the callee may be done with the value before it pauses
                start = (CHANGEABLE,)
            if is_unchangeable(start):
                return Entry(CALL, riders and self._freeze(riders[0], riders[1:]), start)
            frame = program.start.resume(None, *entry[2:])
        raise _endless_calls(site)

    def _freeze(self, frame: Frame, riders: tuple[Frame, ...]) -> Key:
        try:
            return self.keys.freeze((*frame, riders) if riders else frame)
        except (CannotKeepError, RuntimeError) as error:
            if isinstance(error, CannotKeepError) and frame[0]:
                holders = [name for name, value in frame[0].variables(frame[2:]).items() if value is error.value]
                error = CannotKeepError(error.value, error.what, holders[0]) if holders else error
            raise _at(frame[0], error) if frame[0] else error from None

    @cached_property
    def _top_program(self) -> Program:
        """The top rule with its constant parameters built in. One that calls itself needs them as variables."""
        rule = self.rule
        if rule.function.__name__ in names_in(rule.function.__code__):
            return self.program(rule, rule.swapped)
        tokens = {name: self.keys.token(value) for name, value in self.values.items()}
        given = {name: self.keys.thaw((token,))[0] for name, token in tokens.items() if token is not CHANGEABLE}
        self.programs[None, 0] = self._compiled(rule, rule.swapped, True, given, self.licence)
        return self.programs[None, 0]

    def _compiled(
        self, rule: AnyRule, swapped: int, fixed: bool, given: Mapping[str, Any], licence: Licence
    ) -> Program:
        calls, doubts = (known[rule.function.__code__] for known in (self.lessons.calls, self.lessons.doubts))
        shown = frozenset(name for name in self.watched if isinstance(name, Shown))
        setting = Setting(fixed, frozenset(map(str, self.watched)), shown, frozenset(calls), frozenset(doubts), licence)
        program = Program(rule, swapped, setting, given, doubts)
        for site in (program.start, *program.sites.values()):
            site.resume = self._seated(site.resume, swapped)
        return program

    def _seated(self, function: Callable[..., Any], swapped: int) -> Callable[..., Any]:
        """The function, such that `show` in it turns with the seats."""
        return partial(_with_sides_swapped, function) if swapped and self.hides else function

    def fixed_request(self, site: Site) -> Any:
        """What is asked at `site`, if that touches no variable and scores nothing, and so is always the same."""
        assert site.wait
        program, request = site.program, site.program.request(site.wait)
        if any(name.id in program.variables for name in outer_names([request])):
            return None
        self.gain = 0
        try:
            asked = program.evaluate(request)
        except SecretMet:  # Play may never come here.
            return None
        return None if self.gain else asked

    def waits_for(self, site: Site, callee: Program) -> bool:
        """Whether the caller is kept during a call: not if it only passes the result on, and no policy needs it."""
        return not (site.tail and self.watched.intersection(site.names) <= set(callee.parameters))

    def stand_in(self, site: Site) -> Site:
        """The site at which a caller waits. All that only reverse the result in the same way are one."""
        return self._reversals.setdefault(site.reversal, site) if site.reversal else site

    def program(self, rule: AnyRule, swapped: int) -> Program:
        function = rule.function
        fixed = id(function) in self.constants.objects or is_made_up(function)
        key = (function if fixed else (function.__code__, id(function.__globals__)), swapped)
        if key not in self.programs:
            self.constants.add_code(function)
            shortcuts = self.licence.shortcuts - {Shortcut.ROUNDING}  # A caller may do anything with the result.
            self.programs[key] = self._compiled(rule, swapped, fixed, {}, self.licence._replace(shortcuts=shortcuts))
        return self.programs[key]

    @property
    def rounding(self) -> float:
        """The most by which an outcome may differ from that of the rule as written."""
        return ROUNDING if any(program.rounds for program in self.programs.values()) else 0.0

    def learn_bands(self) -> None:
        """Start again if some faces could be kept as bands, or a sum be rounded. A small rule is left as it plays."""
        new, top = False, self.programs.get((None, 0))
        if top and top.returned_sums and self.lessons.may_round and not self.lessons.rounds:
            self.lessons.rounds, new = True, not top.returned_sums.isdisjoint(top.setting.doubts)
        for program in self.programs.values():
            known = self.lessons.calls[program.source.code]
            new |= not program.bandable <= known
            known |= program.bandable
        if new:
            for program in self.programs.values():
                self.lessons.doubts[program.source.code] -= program.rerolls
            raise Relearn


def _with_sides_swapped(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    token = verbs.sides_swapped.set(1)
    try:
        return function(*args, **kwargs)
    finally:
        verbs.sides_swapped.reset(token)


def _endless_calls(site: Site) -> PipwiseError:
    message = f"the rule makes {_MOST_CALLS:,} calls without a roll, a choice or an end"
    return PipwiseError(message, "Check that the calls can stop.", site.place)


def _unwrapped(call: Call) -> Call:
    callee, args, kwargs = call
    if type(callee) is Rule:
        return call
    if isinstance(callee, MethodType):
        return _unwrapped(Call(callee.__func__, (callee.__self__, *args), kwargs))
    if isinstance(method := getattr(type(callee), "__call__", None), Rule):  # noqa: B004
        return Call(method, (callee, *args), kwargs)
    if isinstance(callee, partial):
        return _unwrapped(Call(callee.func, (*callee.args, *args), callee.keywords | kwargs))
    return call


def _at(site: Site, error: Exception) -> PipwiseError:
    blamed = blame(error)
    blamed.place = blamed.place or site.place
    return blamed
