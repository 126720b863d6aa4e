"""The [server] section of settings.toml."""

from pydantic import Field

from corpus.workspace.settings import Section


class ServerSettings(Section):
    section = "server"

    # The address that people type, such as https://sanh.example.edu. Links start with it.
    url: str = Field(default="", pattern=r"^(https?://[^/\s?#@]+/?)?$")
    # Browsers keep a cookie for 400 days at most.
    login_days: int = Field(default=30, ge=1, le=400)
