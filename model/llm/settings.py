"""The `[llm]` section of the settings. The key is no setting, so that no backup holds it."""

from urllib.parse import urlsplit

from pydantic import Field, field_validator

from corpus.errors import UserError
from corpus.language import _
from corpus.workspace.settings import Section

KEY_VARIABLE = "SANH_LLM_KEY"


class LlmSettings(Section):
    section = "llm"

    # Such as http://localhost:11434/v1. While it is empty, no text is sent anywhere.
    url: str = Field(default="", max_length=500)
    model: str = Field(default="", max_length=200)
    # For one command or job, retries included.
    max_requests: int = Field(default=2000, ge=1)
    timeout_seconds: float = Field(default=120, gt=0, le=3600)
    # Whether it stands in for the entailment model in the search.
    in_search: bool = False

    @field_validator("url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        url = url.strip().rstrip("/").removesuffix("/chat/completions")
        parts = urlsplit(url)
        if url and (parts.scheme not in ("http", "https") or not parts.hostname):
            raise ValueError(_("write an address such as http://localhost:11434/v1"))
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError(
                _("leave the key out of the address, and set {name}", name=KEY_VARIABLE)
            )
        return url

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_on(self) -> bool:
        return bool(self.url and self.model)

    def require_server(self) -> None:
        if not self.is_on:
            raise UserError(
                _(
                    "No language model is set up. Give its address and name on the page Hard "
                    "pairs, or as url and model under [llm] in settings.toml."
                )
            )
