"""Contrast pairs for a workspace. They are stored only when the lead sends them to annotators."""

from collections.abc import Iterable
from random import Random

from sqlalchemy import select

from corpus.errors import UserError
from corpus.labelling.rounds import Round, open_round
from corpus.language import _
from corpus.pairs.final_labels import select_pairs, usable
from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.storing import NewPair, pair_writer
from corpus.records import Pair, Pick
from corpus.workspace import Workspace
from corpus.workspace.batches import batch
from db.tables.labelling import round_items
from db.tables.pairs import groups, pairs, sentences
from model.contrast.pairs import Contrast, contrast_pairs, edited_by_rule
from vietnamese.spelling import word_overlap

MOST_AT_ONCE = 2000
# Swapped roles suit one sentence in 300, so it takes this many pairs to find some.
_SOURCE_PAIRS = 20_000
# These shuffle the pairs by their keys, in the same order each time.
_PRIME, _FACTOR = 2**31 - 1, 1_103_515_245


def propose_contrasts(workspace: Workspace, count: int) -> list[Contrast]:
    """Edit sentences of the training groups that have no contrast pair in a round yet."""
    sent = select_pairs().where(
        pairs.c.origin == "rule", pairs.c.id.in_(select(round_items.c.pair_id))
    )
    sources = (
        select_pairs()
        .where(usable(), groups.c.split == "train")
        .order_by(pairs.c.key % _PRIME * _FACTOR % _PRIME, pairs.c.id)
        .limit(_SOURCE_PAIRS)
    )
    with workspace.read() as connection:
        used = {row.sentence1 for row in connection.execute(sent)}
        fresh = [
            Pair(row.sentence1, row.sentence2, origin=row.origin)
            for row in connection.execute(sources)
            if used.isdisjoint((row.sentence1, row.sentence2))
        ]
    if made := contrast_pairs(fresh, count):
        return made
    raise UserError(
        _("No sentence is left for the rules to edit. Collect and mine articles, or import pairs.")
    )


def remake_contrasts(workspace: Workspace, made: Iterable[tuple[str, str]]) -> list[Contrast]:
    """Make pairs again from (rule, key of the sentence). A sentence that is gone gives none."""
    found = []
    for kind, key in made:
        query = select(sentences.c.text).where(sentences.c.key == bytes.fromhex(key))
        with workspace.read() as connection:
            text = connection.scalars(query).all()
        found += [Contrast(Pair(*both), kind) for both in edited_by_rule(kind, text)]
    return found


def send_contrasts(workspace: Workspace, count: int) -> Round:
    """Make contrast pairs, store them without the rules' labels, and open a round on them."""
    made = propose_contrasts(workspace, count)
    texts = [(contrast.pair.sentence1, contrast.pair.sentence2) for contrast in made]
    with batch(workspace, "contrast") as current, pair_writer(current, "rule") as writer:
        ids = add_sentences(current, (Sentence.of(text) for both in texts for text in both))
        stored = writer.add(
            [
                NewPair(first, second, word_overlap(*both), kind=contrast.kind)
                for contrast, both, first, second in zip(
                    made, texts, ids[::2], ids[1::2], strict=True
                )
            ]
        )
    sendable = select(pairs.c.id).where(
        pairs.c.id.in_([pair.id for pair in stored]), pairs.c.origin == "rule", usable()
    )
    with workspace.read() as connection:
        chosen = list(connection.scalars(sendable.order_by(pairs.c.id)))
    # The rules take turns, and that order would give the answers away.
    Random().shuffle(chosen)
    return open_round(workspace, [Pick(pair_id, "contrast") for pair_id in chosen])
