"""Finds the imports of a user's files that a browser will not have."""

import ast
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from pipwise.api.loader import read_source
from pipwise.sites.pins import WHEELS
from pipwise.workbench.sources import parsed


def lacking_libraries(paths: Mapping[str, Path]) -> Iterator[str]:
    """A note for each."""
    known = {*sys.stdlib_module_names, *WHEELS, "pipwise", *(name.removesuffix(".py").split("/")[0] for name in paths)}
    for name, path in paths.items():
        tree = parsed(read_source(str(path))) if name.lower().endswith(".py") else None
        modules = []
        for node in ast.walk(tree) if tree else ():
            if isinstance(node, ast.Import):
                modules += [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules.append(node.module)
        for module in sorted({each.partition(".")[0] for each in modules} - known):
            yield f"{name} imports {module}, which the site does not have, so its rules may fail there."
