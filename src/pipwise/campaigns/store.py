"""The SQLite file of a campaign. Every read and every write is one transaction on a connection of its own."""

import json
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from pipwise.campaigns.migrations import MIGRATIONS
from pipwise.campaigns.names import table_command
from pipwise.campaigns.records import FORMAT, Entry, MalformedError, Record, Unfinished, entry_data, read_entry
from pipwise.errors import PipwiseError, Remedy

APPLICATION_ID = int.from_bytes(b"PipW")
SQLITE_MAGIC = b"SQLite format 3\0"
SCHEMA = {
    "sheets": "CREATE TABLE sheets (key INTEGER PRIMARY KEY, data TEXT NOT NULL, checksum INTEGER NOT NULL)",
    "log": "CREATE TABLE log (key INTEGER PRIMARY KEY, data TEXT NOT NULL, checksum INTEGER NOT NULL)",
    "unfinished": "CREATE TABLE unfinished (key TEXT PRIMARY KEY, data TEXT NOT NULL, checksum INTEGER NOT NULL)",
}

PATIENCE = 30.0
"""Seconds to wait for another process's transaction."""

_CHECKED_WHOLE = 1 << 20
_ONE_THREAD = threading.RLock()  # Closing any handle on a file drops all of the process's POSIX locks on it.
_RESTORE = "Go back to a copy, or import an export into a new file."


class Book:
    """A campaign inside a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def _rows(self, table: str, rest: str = "ORDER BY key", *values: Any) -> Iterator[Any]:
        for key, data, checksum in self._db.execute(f"SELECT key, data, checksum FROM {table} {rest}", values):
            if not isinstance(data, bytes) or _checksum(key.decode() if type(key) is bytes else key, data) != checksum:
                raise MalformedError(f"a row of its {table} is not as it was written")
            yield json.loads(data)

    def _put(self, table: str, key: int | str, data: Any) -> None:
        text = json.dumps(data, separators=(",", ":"), allow_nan=False)
        self._db.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", (key, text, _checksum(key, text.encode())))

    def _drop(self, table: str, key: int | str) -> None:
        self._db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))

    def records(self) -> dict[int, Record]:
        return {record.id: record for record in map(Record.read, self._rows("sheets"))}

    def length(self) -> int:
        """The number of the last entry."""
        return int(self._db.execute("SELECT coalesce(max(key), 0) FROM log").fetchone()[0])

    def entries(self, last: int | None = None, up_to: int | None = None) -> list[Entry]:
        """The log in order, or its end. With `up_to`, it is taken to end at that entry."""
        end = self.length() if up_to is None else min(up_to, self.length())
        first = 0 if last is None else max(0, end - last)
        return list(map(read_entry, self._rows("log", "WHERE key > ? AND key <= ? ORDER BY key", first, end)))

    def unfinished(self) -> list[Unfinished]:
        """The one that was saved last comes last."""
        return list(map(Unfinished.read, self._rows("unfinished", "ORDER BY rowid")))

    def append(self, entry: Entry) -> None:
        """Log the entry, and make its changes."""
        self._put("log", entry.number, entry_data(entry))
        for change in entry.changes:
            self._hold(change.record.id, change.after)

    def take_back(self, entry: Entry) -> None:
        """Remove the last entry, and undo its changes."""
        self._drop("log", entry.number)
        for change in entry.changes:
            self._hold(change.record.id, change.before)

    def _hold(self, key: int, record: Record | None) -> None:
        self._put("sheets", key, record._asdict()) if record else self._drop("sheets", key)

    def keep(self, unfinished: Unfinished) -> None:
        self._put("unfinished", unfinished.key, unfinished.data())

    def forget(self, unfinished: Unfinished) -> None:
        self._drop("unfinished", unfinished.key)

    def dump(self, version: int = 0) -> dict[str, Any]:
        """Everything, as an export holds it. `version` is that of an older file."""
        unfinished = [each | {"holder": ""} for each in self._rows("unfinished", "ORDER BY rowid")]
        tables = {"sheets": list(self._rows("sheets")), "log": list(self._rows("log")), "unfinished": unfinished}
        return {"pipwise": "campaign", "format": version or FORMAT, **tables}

    def fill(self, dump: dict[str, Any]) -> None:
        """Replace everything with an export of today's format."""
        for table, key in (("sheets", "id"), ("log", "number"), ("unfinished", "key")):
            self._db.execute(f"DELETE FROM {table}")
            for row in dump[table]:
                self._put(table, row[key], row)

    def check(self) -> None:
        """Read every page and every row."""
        if self._db.execute("PRAGMA integrity_check(1)").fetchone()[0] != b"ok":
            raise MalformedError("its pages do not fit together")
        for table in SCHEMA:
            sum(1 for _ in self._rows(table))


def _checksum(key: Any, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(str(key).encode()))


def upgraded(dump: dict[str, Any]) -> dict[str, Any]:
    """An export of any earlier format in today's."""
    for version in range(dump["format"], FORMAT):
        dump = MIGRATIONS[version](dump) | {"format": version + 1}
    return dump


def check_format(version: int, file: str) -> None:
    if version > FORMAT:
        message = f"{file} is in format {version}, from a newer Pipwise; this one reads up to format {FORMAT}"
        raise PipwiseError(message, "Upgrade Pipwise to open it. The file has not been changed.")
    if version < 1:
        raise MalformedError(f"there is no format {version}")


class Store:
    """The file at `path`, which need not exist until something is written."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = os.fspath(path)
        if not self.name.strip() or "\0" in self.name:
            raise PipwiseError("a campaign needs the name of a file", "Give one, such as camp.pip.")
        self._path = Path(path).absolute()
        self._checked = False

    def exists(self) -> bool:
        return os.path.lexists(self._path)

    def require(self) -> None:
        if not self.exists():
            hint = Remedy.BEGIN(command=table_command(self.name, "add", "Ada", "energy"))
            raise PipwiseError(f"there is no campaign {self.name}", hint)

    def check_writable(self) -> None:
        """Refuse before any dice are rolled. The superuser too respects a file that is marked read-only."""
        with self._explained():
            for path in (self._path, self._path.parent)[not self.exists() :]:
                if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
                    raise self._read_only()

    @contextmanager
    def reading(self, whole: bool = False) -> Iterator[Book]:
        """With `whole`, the file is checked from end to end whatever its size."""
        self._checked &= not whole
        with self._transaction(False, whole) as book:
            yield book

    @contextmanager
    def writing(self) -> Iterator[Book]:
        """All that the body writes is on the disk when this ends, or none of it is."""
        self.check_writable()
        with self._transaction(True, False) as book:
            yield book

    @contextmanager
    def _transaction(self, writes: bool, whole: bool) -> Iterator[Book]:
        with _ONE_THREAD, self._explained():
            self._check_header()
            in_file = writes or self.exists()
            address = _address(self._path, "rwc" if writes else "rw") if in_file else ":memory:"
            with closing(_connect(address)) as db:
                db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                version = self._version(db)
                if version and not self._checked and (whole or self._path.stat().st_size <= _CHECKED_WHOLE):
                    Book(db).check()
                    self._checked = True
                if version == FORMAT:
                    yield Book(db)
                else:  # A new or an older file takes today's form with its next write, and until then in memory.
                    with closing(_connect(":memory:")) as scratch:
                        yield _renewed(db if writes else scratch, Book(db).dump(version) if version else None)
                db.execute("COMMIT")

    def _check_header(self) -> None:
        """SQLite would write to another program's database just to open it, if that had a journal."""
        if not self.exists():
            return
        if not self._path.is_file():
            what = "a folder" if self._path.is_dir() else "no ordinary file"
            raise PipwiseError(f"{self.name} is {what}", "Name a campaign file, such as camp.pip.")
        with self._path.open("rb") as file:
            header = file.read(100)
        if header.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and b'"pipwise"' in header:
            hint = Remedy.IMPORT(command=table_command("new.pip", "import", self.name))
            raise PipwiseError(f"{self.name} is an export", hint)
        if header and not header.startswith(SQLITE_MAGIC):
            raise self._not_ours("is not a Pipwise campaign, or is a damaged one")
        if header and len(header) < 100:
            raise MalformedError("it is cut short")
        if header and int.from_bytes(header[68:72]) != APPLICATION_ID:
            raise self._not_ours("is another program's database, and not a Pipwise campaign")
        if header:
            check_format(int.from_bytes(header[60:64], signed=True), self.name)

    def _version(self, db: sqlite3.Connection) -> int:
        """The format of the file; 0 for an empty one."""
        found = {
            sql.decode(errors="replace") for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL")
        }
        version = int(db.execute("PRAGMA user_version").fetchone()[0])
        if found or version:
            check_format(version, self.name)
            if found != set(SCHEMA.values()):
                raise MalformedError("its tables are not those of a campaign")
            if self._path.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
                raise MalformedError("it is cut short")
        return version

    def _not_ours(self, what: str) -> PipwiseError:
        return PipwiseError(f"{self.name} {what}", "It has not been changed. Name another file.")

    def _read_only(self) -> PipwiseError:
        hint = "Nothing has been changed. Allow writing to it and its folder, or work on a copy."
        return PipwiseError(f"{self.name} is read-only, or its folder is", hint)

    def _damaged(self, how: object) -> PipwiseError:
        return PipwiseError(f"{self.name} is damaged: {how}", f"It has not been changed. {_RESTORE}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except MalformedError as error:
            raise self._damaged(error) from None
        except (UnicodeDecodeError, json.JSONDecodeError):
            raise self._damaged("some of it is not text") from None
        except FileNotFoundError:
            raise PipwiseError(f"there is no folder for {self.name}", "Make the folder first.") from None
        except OSError as error:
            raise PipwiseError(f"cannot open {self.name}: {error.strerror}") from None
        except sqlite3.Error as error:
            raise self._failure(error) from None

    def _failure(self, error: sqlite3.Error) -> PipwiseError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            cause = "the disk is full" + ", or has failed" * (code == sqlite3.SQLITE_IOERR)
            return PipwiseError(f"cannot save {self.name}: {cause}", "It is as it was. Make some room, and try again.")
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return PipwiseError(f"another program has kept {self.name} locked", "Close that program, and try again.")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            return self._read_only()
        if code == sqlite3.SQLITE_CANTOPEN:
            return PipwiseError(f"cannot write beside {self.name}", "Check that the disk has room, and allows writing.")
        return self._damaged(error)


def _address(path: PurePath, mode: str) -> str:
    """SQLite takes no host, so that of a Windows share goes into the path."""
    whole = path.as_posix()
    return f"file://{'/' * (not whole.startswith('/'))}{quote(os.fsencode(whole), safe='/:')}?mode={mode}"


def _connect(address: str) -> sqlite3.Connection:
    db = sqlite3.connect(address, timeout=PATIENCE, isolation_level=None, uri=True)
    db.text_factory = bytes
    try:
        for setting in ("trusted_schema = OFF", "synchronous = EXTRA", "fullfsync = ON"):
            db.execute(f"PRAGMA {setting}")
    except sqlite3.Error:
        db.close()
        raise
    return db


def _renewed(db: sqlite3.Connection, older: dict[str, Any] | None) -> Book:
    """`db` in today's format, holding the older campaign if there is one."""
    for table, statement in SCHEMA.items():
        db.execute(f"DROP TABLE IF EXISTS {table}")
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")
    book = Book(db)
    if older:
        book.fill(upgraded(older))
    return book
