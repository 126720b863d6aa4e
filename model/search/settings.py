"""The `[funnel]` section of the settings."""

from corpus.workspace.settings import Section
from model.entailment.judging import DEFAULT_MODEL
from model.neural.encoding import DEFAULT_ENCODER


class SearchSettings(Section):
    section = "funnel"

    # Each a name on the Hugging Face hub, or a folder.
    encoder: str = DEFAULT_ENCODER
    entailment_model: str = DEFAULT_MODEL
    # Whether the search, once started, goes on by itself while open rounds need pairs.
    automatic: bool = True
