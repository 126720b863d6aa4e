"""Rounds, leases and labels. Every relation is in the stored order of its pair."""

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    false,
    true,
)

from db.tables.base import (
    batch_id,
    metadata,
    moment,
    one_of,
    only_where,
    refers,
    relation_beside,
    serial_id,
)


def _counter(name: str) -> Column[int]:
    return Column(name, Integer, nullable=False, server_default="0")


rounds = Table(
    "rounds",
    metadata,
    serial_id(),
    Column("name", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("labels_per_pair", Integer, nullable=False),
    # The pairs wanted in all, those put in so far, and the strategy that adds the rest.
    # In a writing round: the pairs wanted, those written, and the kind of task.
    _counter("size"),
    _counter("queued"),
    Column("strategy", Text),
    # Open to every annotator, beside those in `round_members`.
    Column("everyone", Boolean, nullable=False, server_default=false()),
    Column("hints", Boolean, nullable=False, server_default=false()),
    Column("highlight", Boolean, nullable=False, server_default=true()),
    # Whether it asks for a relation, or only for yes or no.
    Column("relations", Boolean, nullable=False, server_default=false()),
    Column("gold_share", Double, nullable=False, server_default="0"),
    moment("opened_at"),
    moment("closed_at", nullable=True),
    batch_id(),
    # The strategy last found fewer pairs than the round lacked, so it will not reach its size.
    Column("ran_short", Boolean, nullable=False, server_default=false()),
    one_of("kind", "regular", "practice", "imported", "writing", "recheck"),
    CheckConstraint("labels_per_pair >= 1", name="labels_per_pair"),
)

round_members = Table(
    "round_members",
    metadata,
    refers("round_id", "rounds", primary_key=True),
    refers("person_id", "people", primary_key=True),
    _counter("labelled"),
    moment("seen_at", nullable=True),
    batch_id(),
)

# How many of a round's pairs two people share, both ways round. With oneself: how many one has.
pairings = Table(
    "pairings",
    metadata,
    refers("round_id", "rounds", primary_key=True),
    refers("person_id", "people", primary_key=True),
    refers("partner_id", "people", primary_key=True),
    _counter("shared"),
    sqlite_with_rowid=False,
)

round_items = Table(
    "round_items",
    metadata,
    serial_id(),
    refers("round_id", "rounds"),
    refers("pair_id", "pairs", index=True),
    Column("strategy", Text, nullable=False),
    refers("model_id", "models", nullable=True),
    _counter("position"),
    # The right label of a gold, practice or rechecked pair. Null on the pairs that count.
    Column("answer", Integer),
    Column("relation", Text),
    _counter("needed"),
    # What the queue's index is made of, which `db.item_counts` keeps up: the labels that are in,
    # the slots that are free, and the first person to hold one (0 for nobody).
    _counter("labels"),
    _counter("free"),
    _counter("holder"),
    batch_id(),
    UniqueConstraint("round_id", "pair_id"),
    one_of("answer", 0, 1),
    relation_beside("answer"),
    Index("ix_round_items_queue", "round_id", "holder", "position", **only_where("free > 0")),
    Index("ix_round_items_known", "round_id", "position", **only_where("answer IS NOT NULL")),
)

assignments = Table(
    "assignments",
    metadata,
    serial_id(),
    # Random, so that it says nothing of the pair and means nothing to a restored backup.
    Column("ticket", Text, nullable=False, unique=True),
    refers("item_id", "round_items"),
    refers("pair_id", "pairs"),
    refers("person_id", "people"),
    Column("swapped", Boolean, nullable=False),
    # Null once the lease has been answered or has expired.
    moment("expires_at", nullable=True),
    # The standing answer, as the person's own history shows it.
    Column("answer", Text),
    Column("relation", Text),
    Column("tags", JSON(none_as_null=True)),
    Column("note", Text),
    # Whether it stands as a vote.
    Column("counted", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("item_id", "person_id"),
    one_of("answer", "yes", "no", "skip", "broken"),
    relation_beside("answer", words=True),
    Index("ix_assignments_pair", "pair_id", "person_id"),
    Index("ix_assignments_history", "person_id", "id"),
    Index("ix_assignments_held", "person_id", "expires_at", **only_where("expires_at > 0")),
    Index("ix_assignments_expiry", "expires_at", **only_where("expires_at > 0")),
    Index("ix_assignments_passed", "item_id", **only_where("answer IN ('skip', 'broken')")),
)

# Who was shown a pair's labels, and so can never label it blind.
sightings = Table(
    "sightings",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    refers("person_id", "people", primary_key=True),
    sqlite_with_rowid=False,
)

# Append-only, which triggers enforce. `votes` and `rulings` are what these events come to.
label_events = Table(
    "label_events",
    metadata,
    serial_id(),
    Column("operation_id", Text, nullable=False),
    refers("person_id", "people"),
    refers("pair_id", "pairs", index=True),
    refers("round_id", "rounds", nullable=True),
    Column("action", Text, nullable=False),
    Column("relation", Text),
    Column("counts_as", Text, nullable=False),
    Column("tags", JSON(none_as_null=True)),
    Column("note", Text),
    moment("at"),
    Column("seconds", Double),
    Column("swapped", Boolean, nullable=False, default=False),
    refers("guideline_id", "guidelines", nullable=True),
    Column("hint_visible", Boolean, nullable=False, default=False),
    batch_id(),
    UniqueConstraint("person_id", "operation_id"),
    one_of("action", "yes", "no", "skip", "broken", "undo"),
    relation_beside("action", words=True),
    one_of("counts_as", "vote", "practice", "gold", "surplus", "ruling", "recheck"),
)

# Each person's standing label on a pair. Slots hold a pair to the count that its round asks.
votes = Table(
    "votes",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    refers("person_id", "people", primary_key=True),
    refers("round_id", "rounds"),
    # The slot and the label are null in a vote that was withdrawn after feedback.
    Column("slot", Integer),
    Column("needed", Integer, nullable=False),
    Column("label", Integer),
    Column("relation", Text),
    # The last label before any feedback, which is the one that agreement uses.
    Column("blind_label", Integer, nullable=False),
    Column("blind_relation", Text),
    refers("guideline_id", "guidelines", nullable=True),
    # When the blind label was given.
    moment("at"),
    batch_id(),
    UniqueConstraint("pair_id", "slot"),
    CheckConstraint("slot >= 0 AND slot < needed", name="slot"),
    one_of("label", 0, 1),
    one_of("blind_label", 0, 1),
    relation_beside("label"),
    relation_beside("blind_label", column="blind_relation"),
    sqlite_with_rowid=False,
)

# The written pairs whose author's aim stands in for one label, since too few others can label them.
standing_aims = Table(
    "standing_aims",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    Column("label", Integer, nullable=False),
    one_of("label", 0, 1),
)

rulings = Table(
    "rulings",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    refers("person_id", "people"),
    # Null discards the pair as broken.
    Column("label", Integer),
    Column("relation", Text),
    refers("guideline_id", "guidelines", nullable=True),
    moment("at"),
    batch_id(),
    one_of("label", 0, 1),
    relation_beside("label"),
)

# A practice round's copy of the shipped set. These are no pairs of the corpus.
practice_pairs = Table(
    "practice_pairs",
    metadata,
    serial_id(),
    refers("round_id", "rounds", index=True),
    Column("sentence1", Text, nullable=False),
    Column("sentence2", Text, nullable=False),
    Column("relation", Text, nullable=False),
    Column("explanation_vi", Text, nullable=False),
    Column("explanation_en", Text, nullable=False),
)

practice_answers = Table(
    "practice_answers",
    metadata,
    Column("ticket", Text, primary_key=True),
    refers("person_id", "people"),
    refers("practice_pair_id", "practice_pairs"),
    Column("waiting", Boolean, nullable=False, server_default=true()),
    # The first yes or no, which is the one given before the feedback.
    Column("answer", Text),
    Column("relation", Text),
    # A pair comes back after its first skip.
    Column("skipped", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("person_id", "practice_pair_id"),
    one_of("answer", "yes", "no"),
    relation_beside("answer", words=True),
)

# Answers that did not count, until someone answers the same task again.
set_aside_answers = Table(
    "set_aside_answers",
    metadata,
    serial_id(),
    refers("person_id", "people"),
    Column("work", Text, nullable=False),
    Column("operation_id", Text, nullable=False),
    # The ticket, or the number of the pair that was decided.
    Column("task", Text, nullable=False),
    # The pair that was on the screen, where the task names one.
    refers("pair_id", "pairs", nullable=True),
    Column("cause", Text, nullable=False),
    # What its author was told.
    Column("detail", Text, nullable=False),
    # The answer as JSON. Written sentences are kept only where a fault kept them out.
    Column("sent", Text),
    moment("at"),
    Column("replaced", Boolean, nullable=False, server_default=false()),
    Column("read_by_author", Boolean, nullable=False, server_default=false()),
    Column("read_by_lead", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("person_id", "work", "operation_id"),
    one_of("work", "label", "writing", "ruling"),
    one_of("cause", "fault", "malformed", "refused", "late"),
)
