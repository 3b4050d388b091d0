"""Opens a campaign of the folder, with those of the user's own games that they have picked."""

import os
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pipwise.campaigns.games import Game
from pipwise.campaigns.names import campaign_name
from pipwise.campaigns.open_campaign import OpenCampaign
from pipwise.errors import PipwiseError
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.questions import run_file
from pipwise.workbench.worker import Work


class Place(NamedTuple):
    file: str
    games: tuple[str, ...] = ()
    """Files that the user has asked, by a click, to run. They never come from the campaign or from an address."""


def _odd_names(folder: Folder) -> list[str]:
    """Campaigns at the top of the folder that it would not offer, since they begin with a dot or have a colon."""
    with suppress(OSError), os.scandir(folder.root) as entries:
        names = [each.name for each in entries if each.is_file(follow_symlinks=False) and each.name.isprintable()]
        odd = (name for name in names if ":" in name or (name.startswith(".") and not name.startswith("._")))
        return [name for name in odd if name.lower().endswith(".pip")]
    return []


def campaign_files(folder: Folder) -> list[str]:
    """Those at the top first, in the order of their names."""
    files = [*folder.names(".pip"), *_odd_names(folder)]
    return sorted(files, key=lambda file: (PurePosixPath(file).parent.parts, campaign_name(file).casefold()))


def campaign_path(folder: Folder, file: str) -> Path:
    return folder.root / file if ":" in file and file in _odd_names(folder) else folder.path(file, ".pip")


def open_campaign(work: Work, place: Place, *, is_new: bool = False) -> OpenCampaign:
    """It goes by its name in the folder, so that messages do."""
    if not (os.path.lexists(found := campaign_path(work.folder, place.file)) or is_new):
        hint = "It may have been moved or renamed. Start one under All campaigns, or pick one there."
        raise PipwiseError(f"the campaign {campaign_name(place.file)} was not found", hint)
    path = found.relative_to(work.folder.root)
    games = [Game(PurePosixPath(file).stem, run_file(work, file)) for file in place.games]
    os.chdir(work.folder.root)
    campaign = OpenCampaign(path)
    for game in games:
        campaign.shelf.put(game)
    return campaign
