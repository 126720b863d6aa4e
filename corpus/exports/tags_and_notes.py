"""The tags and notes that came with the labels which still stand."""

from collections import defaultdict

from sqlalchemy import Connection, exists, or_, select

from corpus.records import answer_of
from corpus.workspace.batches import visible
from db.tables.labelling import label_events, rulings
from db.tables.pairs import imported_labels

TAG_SEPARATOR = "|"


class TagsAndNotes:
    """Looks up the tags and notes of labels. Few have any, so they are all read at once."""

    def __init__(self, connection: Connection) -> None:
        event, later = label_events.c, label_events.alias()
        replaced = exists().where(
            later.c.pair_id == event.pair_id,
            # The sum keeps SQLite on the index of pairs: a person has thousands of events.
            later.c.person_id + 0 == event.person_id,
            later.c.counts_as == event.counts_as,
            later.c.id > event.id,
            visible(later),
        )
        query = (
            select(*event["pair_id", "person_id", "action", "tags", "note"], rulings.c.label)
            .outerjoin_from(label_events, rulings, rulings.c.pair_id == event.pair_id)
            .where(or_(event.tags.is_not(None), event.note.is_not(None)), visible(label_events))
            .where(event.counts_as == "vote", event.action.in_(["yes", "no"]), ~replaced)
        )
        self._of_vote: dict[tuple[int, int], tuple[str | None, str | None]] = {}
        self._of_pair: defaultdict[int, set[str]] = defaultdict(set)
        for row in connection.execute(query):
            self._of_vote[row.pair_id, row.person_id] = _joined(set(row.tags or ())), row.note
            if row.label is None or answer_of(row.label) == row.action:
                self._of_pair[row.pair_id].update(row.tags or ())
        brought = select(*imported_labels.c["pair_id", "tags"]).where(visible(imported_labels))
        for pair_id, tags in connection.execute(brought.where(imported_labels.c.tags.is_not(None))):
            self._of_pair[pair_id].update(tags)

    def of_vote(self, pair_id: int, person_id: int) -> tuple[str | None, str | None]:
        """Return one annotator's tags and note."""
        return self._of_vote.get((pair_id, person_id), (None, None))

    def tags_of_pair(self, pair_id: int) -> str | None:
        """Return the imported tags, and those of the annotators whom no adjudicator overruled."""
        return _joined(self._of_pair[pair_id]) if pair_id in self._of_pair else None


def _joined(tags: set[str]) -> str | None:
    return TAG_SEPARATOR.join(sorted(tags)) or None
