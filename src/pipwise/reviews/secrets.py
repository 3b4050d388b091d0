"""What each secret is worth: the rule is solved again with that secret shown."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

from pipwise.errors import Place
from pipwise.language.pauses import Audience, Choice, Pause, Reveal, Secret, sees
from pipwise.reviews.measures import SecretName, SecretWorth
from pipwise.reviews.sentences import secret_words
from pipwise.reviews.subject import Subject, Variant

_SHARE = 0.3
_KIND = SecretWorth.kind


class Secrets:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @cached_property
    def _names(self) -> dict[Secret, SecretName]:
        """In the order of the source. A pause that never has two answers hides nothing."""
        assert self._subject.hidden
        states, found = self._subject.hidden.states, dict[Secret, str]()
        with self._subject.budget.step("Listing the secrets", _SHARE):
            for state, turn in states.turns.items():
                if len(turn.edges) > 1 and (pause := states.pause(state)).seen_by is not None:
                    secret = states.positions[state].place, pause.seen_by
                    found[secret] = found.get(secret) or _name(secret[0], pause)
        names = {
            (place, audience): SecretName(name, str(place), audience[0] if audience else None)
            for (place, audience), name in sorted(found.items())
        }
        counts = Counter(names.values())
        return {
            secret: each._replace(place=f"{each.place}, column {secret[0].column + 1}") if counts[each] > 1 else each
            for secret, each in names.items()
        }

    @cached_property
    def all_shown(self) -> Variant:
        return self._showing(dict.fromkeys(self._names))

    def worths(self) -> Iterator[SecretWorth]:
        """Each secret alone, and then all at once."""
        subject, names = self._subject, dict[Secret, SecretName]()
        if not subject.has_score:
            subject.skip(_KIND, "every secret", "the rule has no score to compare; give a goal")
            return
        with subject.trying(_KIND, "every secret"):
            names = self._names
        for secret, name in names.items():
            blind = {side for side in (0, 1) if not sees(side, secret[1])}
            if blind.isdisjoint(subject.graph.sides) and not blind.isdisjoint(subject.question.policies):
                subject.skip(_KIND, secret_words(*name), "it is kept only from a side that plays by a policy")
                continue
            with subject.trying(_KIND, secret_words(*name)):
                yield self._worth(secret)
        if len(names) > 1 and subject.graph.sides:
            with subject.trying(_KIND, "all the secrets at once"):
                yield SecretWorth(0.46, [*names.values()], *subject.what_if(self.all_shown.score, 0), None)

    def _showing(self, shown: Mapping[Secret, Audience]) -> Variant:
        return self._subject.showing("Weighing the secrets", _SHARE, shown)

    def _worth(self, secret: Secret) -> SecretWorth:
        subject, name, why = self._subject, self._names[secret], None
        shown = subject.what_if((self._showing({secret: None}) if len(self._names) > 1 else self.all_shown).score, 0)
        if not shown.gain:
            with subject.trying(_KIND, f"whether {secret_words(*name)} ever matters"):
                why = self._why_no_gain(secret)
        weight = 0.7 if why == "idle" else 0.47 + 0.02 * min(1, abs(shown.gain) / subject.scale)
        return SecretWorth(weight, [name], *shown, why)

    def _why_no_gain(self, secret: Secret) -> str | None:
        """What the sides gain from a face-down secret may cancel out, and two secrets may tell nothing apart."""
        subject, others = self._subject, dict.fromkeys(each for each in self._names if each != secret)
        sides = subject.graph.sides if not secret[1] and len(subject.graph.sides) > 1 else ()
        if any(subject.shift(self._showing({secret: (side,)}).score) for side in sides):
            return "even"
        if others and abs(self._showing(others).score - self.all_shown.score) > subject.doubt:
            return "joint"
        return None if subject.is_rough else "idle"


def _name(place: Place, pause: Pause) -> str:
    """A choice's prompt; or what the line assigns to; or else the dice."""
    if isinstance(pause, Choice | Reveal):
        return pause.prompt
    try:
        (statement,) = ast.parse(place.text[: place.column].partition("=")[0].strip() + " = 0").body
    except (SyntaxError, ValueError):
        return pause.name
    match statement:
        case ast.Assign([ast.Tuple(targets) | ast.List(targets)]):
            return ", ".join(map(ast.unparse, targets))
        case ast.Assign([target]) | ast.AnnAssign(target):
            return ast.unparse(target)
    return pause.name
