"""Mistakes that a person can put right. Each message gives the cause and the next step."""


class UserError(Exception):
    """Shown as it is, without a traceback."""


class Cancelled(Exception):
    """Somebody cancelled the job. It is no mistake, and is not shown."""


class NotFound(UserError):
    """The thing asked for does not exist."""


class Forbidden(UserError):
    """This person may not do or see that."""


class Unavailable(UserError):
    """The database cannot be used just now. Nothing was stored, and trying again is safe."""
