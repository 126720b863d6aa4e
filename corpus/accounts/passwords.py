"""Passwords, hashed with Argon2id."""

import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from corpus.errors import UserError
from corpus.language import _

SHORTEST = 8
LONGEST = 1024

_HASHER = PasswordHasher()
# A hash takes 64 MB, so a class that logs in together takes turns.
_TURN = threading.Lock()


def hash_password(password: str) -> str:
    if not SHORTEST <= len(_composed(password)) <= LONGEST:
        raise UserError(
            _("Choose a password of {low} to {high} characters.", low=SHORTEST, high=LONGEST)
        )
    with _TURN:
        return _HASHER.hash(_composed(password))


def password_matches(stored: str | None, password: str) -> bool:
    """Check a password. It takes as long without a `stored` hash, which hides who exists."""
    with _TURN:
        if stored is None:
            _HASHER.hash(password)
            return False
        try:
            return _HASHER.verify(stored, _composed(password))
        except VerificationError:
            return False


def _composed(password: str) -> str:
    # Vietnamese keyboards differ in whether they send a tone as a character of its own.
    return unicodedata.normalize("NFC", password)
