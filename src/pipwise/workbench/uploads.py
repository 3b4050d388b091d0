"""The files that users have uploaded. They are kept in memory, so that an address which names one can be reloaded."""

from hashlib import sha256

_MOST_BYTES = 100_000_000

_kept: dict[str, bytes] = {}
"""The latest last."""


def keep_upload(data: bytes) -> str:
    """Gives its key. The oldest make room."""
    key = sha256(data).hexdigest()[:16]
    _kept.pop(key, None)
    while _kept and len(data) + sum(map(len, _kept.values())) > _MOST_BYTES:
        del _kept[next(iter(_kept))]
    _kept[key] = data
    return key


def uploaded(key: str) -> bytes | None:
    return _kept.get(key)
