"""Publishing the labelling guideline."""

from annotator.operations.base import Call, Params, operation
from corpus.labelling import guidelines


class Draft(Params):
    texts: dict[str, str]
    note: str
    based_on: int


@operation(role="administrator", reveals_labels=False)
def publish_guideline(call: Call, params: Draft) -> int:
    """Store the draft as the guideline's next version, and return that version's number."""
    return guidelines.publish_guideline(call.workspace, author=call.caller, **params.model_dump())
