"""What an administrator has written of the guideline's next version, and not yet published."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from corpus.labelling.guidelines import Guideline, tidied
from corpus.workspace import Workspace
from db.tables.people import guideline_drafts


@dataclass(frozen=True, slots=True)
class Draft:
    texts: dict[str, str]  # Markdown, by language
    note: str
    # The version that was current when the draft was begun.
    based_on: int

    def changed(self, current: Guideline) -> list[str]:
        """Return the languages whose text differs from the current version's."""
        return [code for code, text in self.texts.items() if tidied(text) != current.texts[code]]

    def left_behind(self, current: Guideline) -> list[str]:
        """Return the languages that would keep the old rules while another one changes."""
        changed = self.changed(current)
        written = [code for code, text in current.texts.items() if text]
        return [code for code in written if changed and code not in changed]


def stored_draft(workspace: Workspace, person_id: int) -> Draft | None:
    own = select(guideline_drafts).where(guideline_drafts.c.person_id == person_id)
    with workspace.read() as connection:
        row = connection.execute(own).first()
    return Draft(row.texts, row.note, row.based_on) if row else None


def store_draft(workspace: Workspace, person_id: int, draft: Draft | None) -> None:
    """Replace this person's draft, or discard it for None."""
    with workspace.write() as connection:
        connection.execute(delete(guideline_drafts).filter_by(person_id=person_id))
        if draft:
            row = {"texts": draft.texts, "note": tidied(draft.note), "based_on": draft.based_on}
            connection.execute(insert(guideline_drafts).values(person_id=person_id, **row))
