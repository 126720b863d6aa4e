"""Give each sentence its wording, key a misplaced tone as the right one, and mend what leaked.

It also removes the scores that stood for a language model's failures.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from functools import cache

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"
removes = ["scores"]

# The keys as vietnamese/spelling.py makes them in this version.
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]")
TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
SYLLABLE = re.compile(r"(ngh?|[cgknpt]h|tr|qu|gi(?=[aăâeêoôơuư])|[bcdđghklmnprstvx]?)([aăâeêioôơuưy]{1,3})(n[gh]|ch|[cmnpt]?)")  # fmt: skip
OPEN_END = re.compile(r"[ou](?<!qu)[àáãảạèéẽẻẹỳýỹỷỵ]$")


@cache
def old_token(token: str) -> str:
    if not OPEN_END.search(token):
        return token
    first, second, tone = list(unicodedata.normalize("NFD", token[-2:]))
    moved = unicodedata.normalize("NFC", first + tone + second)
    return token[:-2] + moved if first + second in ("oa", "oe", "uy") else token


@cache
def new_token(token: str) -> str:
    parted = unicodedata.normalize("NFD", token := old_token(token))
    tones = TONE.findall(parted)
    found = SYLLABLE.fullmatch(unicodedata.normalize("NFC", TONE.sub("", parted)))
    if len(tones) != 1 or not found:
        return token
    start, vowels, end = found.groups()
    marked = [place for place, vowel in enumerate(vowels) if not vowel.isascii()]
    place = marked[-1] if marked else len(vowels) - 1 if end else max(len(vowels) - 2, 0)
    placed = vowels[: place + 1] + tones[0] + vowels[place + 1 :]
    return unicodedata.normalize("NFC", start + placed + end)


def tokens(text: str) -> list[str]:
    lowered = unicodedata.normalize("NFC", INVISIBLE.sub("", text).lower()).replace("ð", "đ")
    return re.findall(r"[^\W_]+|\S", lowered)


def digest(parts: list[str]) -> bytes:
    return hashlib.blake2b(" ".join(parts).encode(), digest_size=16).digest()


def upgrade() -> None:
    op.add_column("sentences", sa.Column("wording", sa.BigInteger(), nullable=False, server_default="0"))  # fmt: skip
    connection = op.get_bind()
    key_sentences(connection)
    key_articles(connection)
    op.create_index(op.f("ix_sentences_wording"), "sentences", ["wording"])
    mend_groups(connection)
    op.execute("DELETE FROM scores WHERE score = 0.499 AND model_id IN (SELECT id FROM models WHERE name = 'llm')")  # fmt: skip


def rekey(connection: sa.Connection, table: str, id_: int, key: bytes) -> None:
    """Where both spellings were stored, each stays, since pairs and labels refer to it."""
    is_free = f"NOT EXISTS (SELECT 1 FROM {table} WHERE key = :key)"
    change = sa.text(f"UPDATE {table} SET key = :key WHERE id = :id AND {is_free}")
    connection.execute(change, {"id": id_, "key": key})


def key_sentences(connection: sa.Connection) -> None:
    following = sa.text("SELECT id, key, text FROM sentences WHERE id > :id AND text <> '' ORDER BY id LIMIT 5000")  # fmt: skip
    last = 0
    while rows := connection.execute(following, {"id": last}).all():
        wordings = []
        for last, key, text in rows:
            parts = list(map(new_token, tokens(text)))
            words = [part for part in parts if part[0].isalnum()] or [text]
            wordings.append({"id": last, "wording": int.from_bytes(digest(words)[:8], signed=True)})
            if digest(parts) != bytes(key):
                rekey(connection, "sentences", last, digest(parts))
        connection.execute(sa.text("UPDATE sentences SET wording = :wording WHERE id = :id"), wordings)  # fmt: skip


def key_articles(connection: sa.Connection) -> None:
    """An article without an address is keyed by its text."""
    unaddressed = sa.text("SELECT id, key, url, text FROM articles WHERE url IS NULL OR url NOT LIKE 'http%'")  # fmt: skip
    for id_, key, url, text in connection.execute(unaddressed).all():
        old, new = (
            digest([(url or "") + digest(list(map(spelt, tokens(text)))).hex()])
            for spelt in (old_token, new_token)
        )
        if old == bytes(key) != new:
            rekey(connection, "articles", id_, new)


def mend_groups(connection: sa.Connection) -> None:
    """Join the groups that share a wording. Across splits, withhold the pairs outside the test."""
    shared = "SELECT wording FROM sentences WHERE wording <> 0 GROUP BY wording HAVING count(*) > 1"
    holders = defaultdict(list)
    for side in ("sentence1_id", "sentence2_id"):
        query = f"""SELECT s.wording, p.id, g.root_id, g.split FROM pairs p
            JOIN sentences s ON s.id = p.{side} JOIN groups g ON g.id = p.group_id
            WHERE s.wording IN ({shared})"""
        for row in connection.execute(sa.text(query)):
            holders[row.wording].append(row)
    leaking: set[int] = set()
    merged: dict[int, int] = {}

    def root(group: int) -> int:
        while group in merged:
            group = merged[group]
        return group

    for rows in holders.values():
        kept = min((row.split for row in rows), key=["test", "dev", "train"].index)
        leaking.update(row.id for row in rows if row.split != kept)
        first, *others = sorted({root(row.root_id) for row in rows if row.split == kept})
        merged |= dict.fromkeys(others, first)
    for old in merged:
        merge = sa.text("UPDATE groups SET root_id = :new WHERE root_id = :old")
        connection.execute(merge, {"old": old, "new": root(old)})
    if leaking:
        withhold(connection, [{"id": id_} for id_ in sorted(leaking)])


def withhold(connection: sa.Connection, ids: list[dict[str, int]]) -> None:
    for statement in (
        "UPDATE pairs SET group_id = NULL, withheld = coalesce(withheld, 'joins_two_splits') WHERE id = :id",
        "UPDATE round_items SET free = 0 WHERE answer IS NULL AND pair_id = :id",
    ):
        connection.execute(sa.text(statement), ids)
    queued = """(SELECT count(*) FROM round_items i JOIN pairs p ON p.id = i.pair_id
        WHERE i.round_id = rounds.id AND i.answer IS NULL AND (p.withheld IS NULL OR i.labels >= i.needed))"""
    op.execute(
        f"""UPDATE rounds SET queued = {queued},
        size = CASE WHEN strategy IS NULL THEN size + {queued} - queued ELSE size END
        WHERE kind = 'regular' AND closed_at IS NULL"""
    )
