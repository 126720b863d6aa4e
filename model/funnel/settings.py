"""The `[funnel]` section of the settings."""

from corpus.settings import Section
from model.encoding import DEFAULT_ENCODER
from model.entailment.judging import DEFAULT_MODEL


class FunnelSettings(Section):
    section = "funnel"

    # Each a name on the Hugging Face hub, or a folder.
    encoder: str = DEFAULT_ENCODER
    entailment_model: str = DEFAULT_MODEL
