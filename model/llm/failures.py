"""What can go wrong with a question to the language model."""

from corpus.errors import UserError
from corpus.language import N_

# Why a reply could not be used.
REASONS = {
    "request_refused": N_("The server refused the request"),
    "reply_too_long": N_("The reply was too long"),
    "not_a_chat_reply": N_("The reply was not in the form of OpenAI's API"),
    "reply_cut_off": N_("The reply was cut off"),
    "not_json": N_("The reply held no JSON object"),
    "wrong_fields": N_("The reply lacked what was asked for"),
    "unchanged": N_("The sentences were empty or unchanged"),
    "repeated": N_("The corpus has the pair, or has a sentence of it in another split"),
}


class Unusable(Exception):
    """One reply cannot be used, for the reason in its argument. The next may be fine."""


class CapReached(UserError):
    """The run has made as many requests as the settings allow."""
