"""A cache of slow results on disk, keyed by their text and shared by all workspaces.

Nothing here is precious: the folder can be deleted at any time, and is filled again on need.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from corpus.compute.parallel import chunked, map_chunks
from corpus.errors import UserError
from corpus.language import _
from corpus.records import Progress, no_progress

_KEYS_PER_QUERY = 500
# The first word of the caches that hold what a language model wrote from sentences.
REWRITES = "llm"


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SANH_CACHE") or user_cache_path("sanh", appauthor=False))


class Cache:
    """Maps texts to bytes. `kind` names all else that a value depends on, such as a model."""

    def __init__(self, kind: str) -> None:
        self.path = cache_folder() / f"{kind.partition(' ')[0]}-{_digest(kind).hex()[:12]}.sqlite"

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        """Return the values of those texts that have one."""
        by_key = {_digest(text): text for text in texts}
        found = {}
        with self._connect() as db:
            for keys in chunked(by_key, _KEYS_PER_QUERY):
                marks = ",".join("?" * len(keys))
                rows = db.execute(f"SELECT key, value FROM entries WHERE key IN ({marks})", keys)
                found.update({by_key[key]: value for key, value in rows})
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        rows = [(_digest(text), value) for text, value in values.items()]
        with self._connect() as db, db:
            db.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?)", rows)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as db:
                db.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)")
                yield db
        except (OSError, sqlite3.DatabaseError) as error:
            raise UserError(
                _(
                    "The cache {path} cannot be used ({reason}). Delete it, which loses nothing, "
                    "or set SANH_CACHE to a writable folder.",
                    path=self.path,
                    reason=error,
                )
            ) from error


def cached(
    kind: str,
    texts: Sequence[str],
    compute: Callable[[list[str]], list[bytes]],
    *,
    chunk_size: int,
    stage: str,
    threaded: bool = False,
    progress: Progress = no_progress,
) -> list[bytes]:
    """Return `compute`'s value for each text, caching chunk by chunk so that work can resume.

    `compute` follows the rules of `map_chunks`. A chunk holds texts of similar length.
    """
    cache = Cache(kind)
    values = cache.get(texts)
    missing = sorted(dict.fromkeys(text for text in texts if text not in values), key=len)
    if missing:
        progress(stage, 0, len(missing))
        chunks = list(chunked(missing, chunk_size))
        done = 0
        all_results = map_chunks(compute, chunks, threaded=threaded)
        for chunk, results in zip(chunks, all_results, strict=True):
            computed = dict(zip(chunk, results, strict=True))
            cache.put(computed)
            values.update(computed)
            done += len(chunk)
            progress(stage, done, len(missing))
    return [values[text] for text in texts]


def forget(texts: Iterable[str]) -> None:
    """Remove all that is kept about these texts, such as their words and tags."""
    keys = [(_digest(text),) for text in texts]
    # A rewrite is kept by its whole question, so it cannot be found by its sentence.
    for path in cache_folder().glob(f"{REWRITES}-*.sqlite"):
        path.unlink(missing_ok=True)
    for path in cache_folder().glob("*.sqlite"):
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path, timeout=60)) as db, db:
            db.execute("PRAGMA secure_delete=ON")
            db.executemany("DELETE FROM entries WHERE key = ?", keys)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
