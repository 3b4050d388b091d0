"""The rules that a site's page offers, with their text, so that it can show them before the engine has loaded."""

from typing import Any

from pipwise.api.loader import load, read_source
from pipwise.reports.rule_text import own_extract
from pipwise.sites.own_files import OwnFiles
from pipwise.workbench.crib import CRIB, SEVERAL_SIDES
from pipwise.workbench.folder import EXAMPLE, examples
from pipwise.workbench.jobs.gallery import example_tiles, game_tiles
from pipwise.workbench.sources import STARTER

GAMES = ("slay", "mythic", "mythos", "dune", "energy", "iron")
_DICE = ("3d6", "4d6kh3", "2d6 + 3 >= 10", "2d6 1d12", "5d10!")


def catalogue(own: OwnFiles) -> dict[str, Any]:
    """`groups` has the menu, whose every rule names its text in `texts`."""
    texts: dict[str, str] = {}
    groups = []

    def entry(rule: str, label: str, source: str) -> dict[str, str]:
        return {"rule": rule, "label": label, "source": source}

    for name in dict.fromkeys(each["name"].rpartition(":")[0] for each in own.rules):
        texts[name] = read_source(str(own.paths[name]))
        rules = [each["name"] for each in own.rules if each["name"].rpartition(":")[0] == name]
        groups.append({"title": name, "rules": [entry(each, each.rpartition(":")[2], name) for each in rules]})
    groups.append({"title": "Dice", "rules": [entry(each, each, "") for each in _DICE]})
    for tile in sorted((each for each in game_tiles() if each.source in GAMES), key=lambda it: GAMES.index(it.source)):
        texts |= {rule: own_extract(load(rule)) for rule in tile.rules}
        groups.append({"title": tile.title, "rules": [entry(each, each, each) for each in tile.rules]})
    offered = []
    for tile in example_tiles():
        texts[tile.source] = read_source(str(examples().path(tile.source.removeprefix(EXAMPLE), ".py")))
        for rule in tile.rules:
            which = f": {rule.rpartition(':')[2].replace('_', ' ')}" * (len(tile.rules) > 1)
            offered.append(entry(rule, tile.title + which, tile.source))
    groups.append({"title": "Examples", "rules": offered})
    first = own.rules[-1]["name"] if own.rules else ""
    return {"groups": groups, "texts": texts, "starter": STARTER, "first": first, "crib": CRIB | SEVERAL_SIDES}
