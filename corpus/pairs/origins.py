"""What each origin of a pair is called where people read it."""

from corpus.language import N_

ORIGIN_TITLES = {
    "mined": N_("Mined"),
    "imported": N_("Imported"),
    "rule": N_("Made by rule"),
    "written": N_("Written by a person"),
    "generated": N_("Written by a model"),
}
