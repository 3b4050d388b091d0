"""Reads a condition as a player would, knowing only English and what each name stands for."""

import operator
import re

INFIXES = {" plus ": operator.add, " minus ": operator.sub, " times ": operator.mul}
PREFIXES = {
    "the number of different items in ": lambda items: len(set(items)),
    "the number of items in ": len,
    "the number of ": len,
    "the total of ": sum,
    "the highest of ": max,
    "the lowest of ": min,
    "the different items in ": set,
    "the first of ": lambda items: items[0],
    "the second of ": lambda items: items[1],
    "the last of ": lambda items: items[-1],
}
AMOUNTS = {"at least": operator.ge, "at most": operator.le, "exactly": operator.eq, "not exactly": operator.ne}
FORMS = {
    "the remainder of {} divided by {}": operator.mod,
    "{} divided by {} #": operator.floordiv,
    "the higher of {} and {}": max,
    "the lower of {} and {}": min,
    "the distance of {} from 0": abs,
}
CLAIMS = {
    "all of {} is in {}": lambda part, whole: set(part) <= set(whole),
    "some of {} is not in {}": lambda part, whole: bool(set(part) - set(whole)),
    **{
        f"{{}} is {amount} {{}} more than {{}}": lambda one, gap, other, test=test: gap > 0 and test(one, other + gap)
        for amount, test in AMOUNTS.items()
    },
    **{
        f"{amount} {{}} of {{}} {verb} {{}}{more}": (
            lambda count, items, face, test=test, fits=fits: test(sum(fits(each, face) for each in items), count)
        )
        for amount, test in AMOUNTS.items()
        for verb in ("is", "are")
        for more, fits in ((" or more", operator.ge), ("", operator.eq))
    },
    "none of {} is {} or more": lambda items, face: max(items, default=face - 1) < face,
    "none of {} is {}": lambda items, face: face not in items,
    "the count of {} or more in {} is not {}": lambda face, items, count: sum(x >= face for x in items) != count,
    "the count of {} in {} is not {}": lambda face, items, count: items.count(face) != count,
    "{} is from {} to {}": lambda value, low, high: low <= value <= high,
    "{} is {} or more": operator.ge,
    "{} is {} or less": operator.le,
    "{} is at least {}": operator.ge,
    "{} is at most {}": operator.le,
    "{} is more than {}": operator.gt,
    "{} is less than {}": operator.lt,
    "{} is not in {}": lambda item, items: item not in items,
    "{} is in {}": lambda item, items: item in items,
    "{} does not equal {}": operator.ne,
    "{} equals {}": operator.eq,
    "{} is not {}": operator.ne,
    "{} is {}": operator.eq,
}


class Reader:
    """`nouns` and `clauses` give a function of the situation for the words of each variable."""

    def __init__(self, nouns, clauses=None):
        self.nouns, self.clauses, self.held = nouns, clauses or {}, []

    def condition(self, text):
        if text in self.clauses:
            return self.clauses[text]
        if denied := re.fullmatch(r"not \((.+)\)", text):
            inner = self.condition(denied[1])
            return lambda seen: not inner(seen)
        text = text.replace("(rounded down)", "#")
        for words in sorted(self.nouns, key=len, reverse=True):
            text = re.sub(rf"(?<![\w']){re.escape(words)}(?![\w'])", self._hold(self.nouns[words]), text)
        while inmost := re.search(r"\(([^()]*)\)", text):
            text = text.replace(inmost[0], self._hold(self._noun(inmost[1])))
        parts = re.split(r" and (?=\S+ (?:is|equals) )", text) if "er of" not in text else [text]
        claims = [self._fill(CLAIMS, part) or self._unread(part) for part in parts]
        return lambda seen: all(claim(seen) for claim in claims)

    def _hold(self, function):
        self.held.append(function)
        return f"@{len(self.held) - 1}"

    def _fill(self, forms, text):
        for form, function in forms.items():
            if found := re.fullmatch(re.escape(form).replace(r"\{\}", "(.+?)"), text):
                parts = [self._noun(part) for part in found.groups()]
                return lambda seen: function(*(part(seen) for part in parts))
        return None

    def _noun(self, text):
        if re.fullmatch(r"@\d+", text):
            return self.held[int(text[1:])]
        if text.startswith("whether "):
            return self.condition(text.removeprefix("whether "))
        if re.fullmatch(r"-?\d+", text):
            return lambda _: int(text)
        if re.fullmatch(r"-?\d+(,? -?\d+)+", text):
            return lambda _: tuple(map(int, re.findall(r"-?\d+", text)))
        if steps := re.fullmatch(r"(.+)( plus | minus | times )(.+?)", text):
            assert " times " not in text or len(re.findall(" plus | minus | times ", text)) == 1, "it needs brackets"
            one, other = self._noun(steps[1]), self._noun(steps[3])
            return lambda seen: INFIXES[steps[2]](one(seen), other(seen))
        forms = FORMS | {f"{start}{{}}": function for start, function in PREFIXES.items()}
        return self._fill(forms, text) or self._unread(text)

    def _unread(self, text):
        raise AssertionError(f"a player could not read {text!r}")
