"""Titles and names in plain words. The file keeps them as they are typed at the terminal."""

import re

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TITLE = re.compile(
    r"(?P<actor>.+?): (?P<action>[\w-]+)(?P<against> against .+?)?"
    r"(?: \((?P<settings>\w+=.*)\))?(?P<rest>, as far as it was played)?"
)
_SIGN = re.compile(rf"{_QUOTED}|(?:^|, )(?P<name>\w+)=(?P<switch>(?:true|false)(?=, |$))?|(?P<comma>,)(?! )")
_SWITCHES = {"true": "yes", "false": "no", None: ""}


def name_in_words(name: str) -> str:
    """That of a field, a parameter or an action."""
    return name.replace("_", " ").replace("-", " ")


def title_in_words(title: str) -> str:
    """`Board: start-mission (squad=Al,Bea)` is `Board: start mission (squad: Al, Bea)`. Other titles stay."""
    if not (found := _TITLE.fullmatch(title)):
        return title
    settings = f" ({_SIGN.sub(_sign_in_words, found['settings'])})" if found["settings"] else ""
    return f"{found['actor']}: {name_in_words(found['action'])}{found['against'] or ''}{settings}{found['rest'] or ''}"


def _sign_in_words(sign: re.Match[str]) -> str:
    if sign["name"]:
        return f"{'; ' if sign.start() else ''}{name_in_words(sign['name'])}: {_SWITCHES[sign['switch']]}"
    return ", " if sign["comma"] else sign[0]
