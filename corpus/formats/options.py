"""The names of the reading options: flags on the command line, titles in the app."""

import re
from collections.abc import Mapping

from corpus.language import N_, _

# What a user can say that a column is.
CHOICES = {
    "sentence1": N_("Sentence 1"),
    "sentence2": N_("Sentence 2"),
    "label": N_("Label"),
    "final": N_("Final label"),
    "annotator": N_("Annotator's name"),
    "annotator_column": N_("One annotator's labels"),
    "relation": N_("Relation"),
    "tags": N_("Tags"),
    "group": N_("Group"),
    "split": N_("Split"),
    "ignore": N_("Not read"),
}
# The others are columns of Sánh's own exports, and of Argilla's.
USES = CHOICES | {
    "origin": N_("Origin"),
    "definition": N_("Definition"),
    "id": N_("The pair's number"),
    "parent": N_("The pair that it was written from"),
    "kind": N_("How it was made"),
    "corpus": N_("The corpus that it belongs to"),
    "status": N_("Whether it waits for more labels"),
}
TITLES = USES | {
    "yes": N_("Words for a paraphrase"),
    "no": N_("Words for a non-paraphrase"),
    "unlabelled": N_("Words for no label"),
    "by": N_("Who gave all of these labels"),
    "name": N_("Who the annotators are"),
    "sheet": N_("Sheet"),
    "encoding": N_("Encoding"),
    "underscores": N_("Words are joined_by_underscores"),
    "replace": N_("Replace the labels of earlier imports"),
}
_FLAG = re.compile(r"(?<!\S)--([a-z][a-z12-]*)")
_FOR_PROGRAMS = re.compile(r" \((?:[^()]* )?(?:--[a-z]|`sanh |unblind=)[^()]*\)")
# The folder in which the server keeps an upload, whose name means nothing to its sender.
_UPLOAD_FOLDER = re.compile(
    r"(?<![^\s'\"“(])(?:[A-Za-z]:)?[\\/][^\n:]{0,300}?[\\/]uploads[\\/]+\w+[\\/]+"
)


def in_app_words(message: str) -> str:
    """Reword a message for someone who uses the app.

    A flag becomes the title of its field, and a bracket that names a command or a flag is dropped.
    """

    def title(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        return f"“{_(TITLES[name])}”" if name in TITLES else flag[0]

    return _FLAG.sub(title, _FOR_PROGRAMS.sub("", _UPLOAD_FOLDER.sub("", message)))


def describe_label_words(words: Mapping[str, int | None]) -> str:
    """Say what each word in a file's label columns was read as."""
    meanings = {1: _("paraphrase"), 0: _("not a paraphrase"), None: _("no label")}
    read = "; ".join(f"“{word}” = {meanings[label]}" for word, label in words.items())
    return _("Labels were read so: {words}.", words=read) if words else ""
