"""The [mining] section of settings.toml."""

from pydantic import Field

from corpus.workspace.settings import Section


class MiningSettings(Section):
    section = "mining"

    topic_threshold: float = Field(default=0.16, ge=0.05, le=0.9)
    min_overlap: float = Field(default=0.15, ge=0.05, le=1)
    hard_negatives: bool = True
