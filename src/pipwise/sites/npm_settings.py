"""The user's settings for npm, read without Node."""

import os
import re
import ssl
import urllib.request
from pathlib import Path

from packageurl.contrib.purl2url import get_download_url

from pipwise.sites.pins import Pin

_PREFIX = "npm_config_"
_PATIENCE = 60
_SCHEMES = {"_authToken": "Bearer", "_auth": "Basic"}


def npm_settings() -> dict[str, str]:
    """Those of the home folder's file, under those of the present folder's, under those of the environment."""
    named = (name for name in os.environ if name.lower().startswith(_PREFIX))
    given = {name.lower().removeprefix(_PREFIX).replace("_", "-"): os.environ[name] for name in named}
    settings = {}
    for file in (Path(given.get("userconfig") or Path.home() / ".npmrc"), Path(".npmrc")):
        text = file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
        for name, value in re.findall(r"(?m)^\s*([^#;\s=]+)\s*=[ \t]*(.*?)\s*$", text):
            settings[name] = os.path.expandvars(value.strip("\"'"))
    return settings | {name: value for name, value in given.items() if value}


def fetch_from_npm(pin: Pin) -> bytes:
    """By the registry, its token or password, the proxy and the certificates that npm itself would use."""
    settings = npm_settings()
    if registry := settings.get("registry"):
        address = f"{registry.rstrip('/')}/{pin.name}/-/{pin.file}"
    else:
        address = get_download_url(f"pkg:npm/{pin.name}@{pin.version}")
    request = urllib.request.Request(address)
    if credentials := _credentials(address, settings):
        request.add_unredirected_header("Authorization", credentials)
    proxy = settings.get("https-proxy") or settings.get("proxy")
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({"http": proxy, "https": proxy} if proxy else None),
        urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=settings.get("cafile"))),
    )
    with opener.open(request, timeout=_PATIENCE) as response:
        return bytes(response.read())


def _credentials(address: str, settings: dict[str, str]) -> str:
    """Each belongs to a host and a path, and the longest that fits is meant."""
    where = address.partition(":")[2]
    for name in sorted(settings, key=len, reverse=True):
        place, _, kind = name.rpartition(":")
        if kind in _SCHEMES and place.startswith("//") and where.startswith(place.rstrip("/") + "/"):
            return f"{_SCHEMES[kind]} {settings[name]}"
    return ""
