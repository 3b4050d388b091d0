"""Plays a rule with scripted dice and choices, without the compiler."""

from pipwise.language.pauses import Choice, Handful, Roll, label
from pipwise.language.verbs import hosted


class Script:
    """Answers each pause with the next step: a face, a list of faces, an option's label, or a pair of labels."""

    def __init__(self, *steps):
        self.steps = list(steps)
        self.said = []
        self.offered = []
        self.seen_by = []

    def run(self, rule, *args, **params):
        with hosted(self):
            outcome = rule(*args, **params)
        assert not self.steps, f"the rule ended before {self.steps}"
        return outcome

    def ask(self, pause):
        assert self.steps, f"the script ended before {pause}"
        step = self.steps.pop(0)
        self.seen_by.append(getattr(pause, "seen_by", None))
        if isinstance(pause, Roll):
            return (pause.die.faces.index(step),)
        if isinstance(pause, Handful):
            assert len(step) == pause.size
            return tuple(sorted(map(pause.die.faces.index, step)))
        if isinstance(pause, Choice):
            return (self.pick(pause, step),)
        return tuple(map(self.pick, pause, step))

    def pick(self, choice, step):
        self.offered.append([label(option) for option in choice.options])
        return self.offered[-1].index(str(step))

    def score(self, amount):
        raise AssertionError("a built-in game must not call score()")

    def show(self, values, to):
        self.said.append((values, to))

    def say(self, text):
        self.said.append(text)


def replay(rule, *steps, **params):
    return Script(*steps).run(rule, **params)
