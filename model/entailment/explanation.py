"""Why two sentences may not be paraphrases, in words for an adjudicator. Loads no model."""

from corpus.errors import NotFound
from corpus.language import N_, _
from corpus.pairs.final_labels import select_pairs
from corpus.relations import Relation
from corpus.workspace import Workspace
from db.tables.pairs import pairs
from db.tables.readings import readings
from vietnamese.conflicts import find_conflicts
from vietnamese.conflicts.matching import Kind

_CLASHES: dict[Kind, str] = {
    "number": N_("Numbers differ: “{first}” against “{second}”."),
    "name": N_("Names differ: “{first}” against “{second}”."),
    "negation": N_("One denies what the other states: “{first}” against “{second}”."),
    "antonym": N_("Opposite words: “{first}” against “{second}”."),
    "role": N_("Roles are swapped: “{first}” against “{second}”."),
}
RELATIONS: dict[Relation, str] = {
    "same": N_("Each sentence follows from the other"),
    "nearly_same": N_("The news is the same, apart from a source, a title or an exact figure"),
    "both_add": N_("Each sentence has a fact that the other lacks"),
    "first_says_more": N_("Sentence 1 says more: it does not follow from sentence 2"),
    "second_says_more": N_("Sentence 2 says more: it does not follow from sentence 1"),
    "contradiction": N_("The sentences contradict each other"),
    "different": N_("Neither sentence follows from the other"),
}


def explain_pair(workspace: Workspace, pair_id: int) -> list[str]:
    """Return plain sentences to show literally. Sentences 1 and 2 are in their stored order."""
    query = (
        select_pairs(readings)
        .outerjoin(readings, readings.c.pair_id == pairs.c.id)
        .where(pairs.c.id == pair_id)
    )
    with workspace.read() as connection:
        row = connection.execute(query).first()
    if row is None:
        raise NotFound(_("There is no pair {id}.", id=pair_id))
    if row.relation is None:
        verdict = _(
            "The entailment model has not read this pair. It reads disputed pairs first when an "
            "administrator starts a search on the Hard pairs page."
        )
    elif row.forward is None or row.backward is None:
        verdict = _("The model's reading: {relation}.", relation=_(RELATIONS[row.relation]))
    else:
        verdict = _(
            "Entailment model: {relation} (1 → 2: {forward:.0%}, 2 → 1: {backward:.0%}).",
            relation=_(RELATIONS[row.relation]),
            forward=row.forward,
            backward=row.backward,
        )
    return [*describe_conflicts(row.sentence1, row.sentence2), verdict]


def describe_conflicts(sentence1: str, sentence2: str) -> list[str]:
    conflicts = find_conflicts(sentence1, sentence2)
    lines = [_(_CLASHES[c.kind], first=c.first, second=c.second) for c in conflicts if c.is_clash]
    one_sided = [conflict for conflict in conflicts if not conflict.is_clash]
    for number, facts in enumerate(
        ([c.first for c in one_sided], [c.second for c in one_sided]), 1
    ):
        if listed := ", ".join(f"“{fact}”" for fact in facts if fact):
            lines.append(_("Only sentence {number} has: {facts}.", number=number, facts=listed))
    return lines
