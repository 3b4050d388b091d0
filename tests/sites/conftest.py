import programs
import pytest
from site_hosting import LOCKS

from pipwise import PipwiseError, site
from pipwise.sites import downloads, stored_answers


@pytest.fixture(scope="session")
def pinned():
    """The runtime and the wheels, which are fetched once."""
    try:
        return downloads.pinned_files(print)
    except PipwiseError as error:
        programs.require(None, f"The site's runtime ({error.message})")


@pytest.fixture(scope="session")
def quick_builds(pinned):
    """The large built-in rules take a while to solve, so small ones stand in. .ci/install.py builds with them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stored_answers, "LARGE_RULES", ("iron.check", "example:morra.py:morra"))
        yield


@pytest.fixture(scope="session")
def built(quick_builds, tmp_path_factory):
    """The root of a server, with the site in my/site."""
    root, rules = tmp_path_factory.mktemp("hosted"), tmp_path_factory.mktemp("rules")
    (rules / "locks.py").write_text(LOCKS)
    (rules / "site_tools.py").write_text('DIE = "d6"\n')
    site(root / "my" / "site", [rules / "locks.py"])
    return root
