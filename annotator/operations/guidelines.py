"""Drafting and publishing the labelling guideline."""

from annotator.operations.base import Call, Params, operation
from corpus.errors import UserError
from corpus.labelling import guidelines
from corpus.labelling.guideline_drafts import Draft, store_draft
from corpus.language import _


class Drafted(Params):
    # None discards the draft.
    draft: Draft | None


class Publication(Params):
    draft: Draft
    # Publish although one language keeps its old text.
    one_language: bool = False


@operation(role="administrator", reveals_labels=False)
def keep_guideline_draft(call: Call, params: Drafted) -> None:
    """Keep the caller's draft of the guideline until they publish or discard it."""
    store_draft(call.workspace, call.caller.id, params.draft)


@operation(role="administrator", reveals_labels=False)
def publish_guideline(call: Call, params: Publication) -> int:
    """Store a draft as the guideline's next version, and return that version's number."""
    draft, workspace = params.draft, call.workspace
    if draft.left_behind(guidelines.current_guideline(workspace)) and not params.one_language:
        raise UserError(
            _("Nothing was published. Change both languages, or confirm that one needs no change.")
        )
    version = guidelines.publish_guideline(
        workspace, draft.texts, note=draft.note, author=call.caller, based_on=draft.based_on
    )
    store_draft(workspace, call.caller.id, None)
    return version


@operation(role="administrator", reveals_labels=False)
def adopt_shipped_guideline(call: Call, params: Params) -> int:
    """Publish the guideline that this Sánh ships, and return its version's number."""
    return guidelines.publish_guideline(
        call.workspace,
        guidelines.shipped_texts(),
        note=_("The new guideline that came with Sánh"),
        author=call.caller,
        based_on=guidelines.latest_version(call.workspace),
    )
