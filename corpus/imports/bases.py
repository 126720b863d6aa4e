"""Making an import a base corpus. Its pairs and published labels are what that import claimed."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    case,
    delete,
    func,
    insert,
    literal,
    or_,
    select,
    update,
)

from corpus.errors import UserError
from corpus.imports.history import PastImport, get_import
from corpus.language import _
from corpus.pairs.corpora import is_new_pair
from corpus.pairs.withholding import STANDING_IMPORTS
from corpus.records import BOTH, NEW, Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import batch
from db.bulk import Among
from db.tables.imports import import_claims
from db.tables.pairs import base_pairs
from db.tables.work import batches
from vietnamese.spelling import display_text, fold, syllables

VNPARA = "vnPara"
LONGEST_NAME = 40
_claim = import_claims.c


def checked_name(name: str) -> str:
    """Return a base corpus's name in its stored form. The empty name stands for no base."""
    name = display_text(name)
    if name and (fold(name) in (NEW, BOTH) or len(name) > LONGEST_NAME or not syllables(name)):
        message = _(
            "Name the base corpus in at most {count} characters. The names new and both are taken.",
            count=LONGEST_NAME,
        )
        raise UserError(message)
    return name


def no_labels() -> UserError:
    return UserError(_("A base corpus needs its published labels, and these pairs have none."))


def _add_base_pairs(connection: Connection, import_id: int, details: Mapping[str, Any]) -> None:
    """Put an import's labelled pairs into the base corpora that its batch's `details` name.

    `base` is the corpus of them all, and `bases` lists the pairs that a column put in each corpus.
    A pair stays in the first corpus that has it.
    """
    own = and_(_claim.batch_id == import_id, _claim.label.is_not(None))
    if details.get("base"):
        name = _stored_name(connection, details["base"])
        corrects = or_(_claim.replaces, _claim.kind == "ruling")
        corrected = base_pairs.c.pair_id.in_(select(_claim.pair_id).where(own, corrects))
        connection.execute(delete(base_pairs).where(base_pairs.c.corpus == name, corrected))
        _publish(connection, name, own)
    for name, pair_ids in details.get("bases", {}).items():
        _publish(connection, _stored_name(connection, name), own & Among(_claim.pair_id, pair_ids))


def _stored_name(connection: Connection, name: str) -> str:
    known = connection.scalars(select(base_pairs.c.corpus).distinct())
    return next((one for one in known if fold(one) == fold(name)), name)


def _publish(connection: Connection, name: str, own: ColumnElement[bool]) -> None:
    """Make these claims the published labels of their pairs, unless a base corpus has those."""
    is_ruling = _claim.kind == "ruling"
    is_ruled = func.count().filter(is_ruling) > 0
    unanimous = func.min(_claim.label) == func.max(_claim.label)
    one_relation = and_(unanimous, func.min(_claim.relation) == func.max(_claim.relation))
    published = (
        case((is_ruled, func.max(column).filter(is_ruling)), (agreed, func.max(column)))
        for column, agreed in ((_claim.label, unanimous), (_claim.relation, one_relation))
    )
    rows = select(_claim.pair_id, literal(name), *published).where(own, is_new_pair(_claim.pair_id))
    connection.execute(
        insert(base_pairs).from_select(base_pairs.c.keys(), rows.group_by(_claim.pair_id))
    )


def name_bases(
    connection: Connection, import_id: int, base: str, bases: Mapping[str, list[int]]
) -> None:
    """Note in an import's batch which base corpora it brings, and put its pairs into them."""
    own = batches.c.id == import_id
    details = connection.scalars(select(batches.c.details).where(own)).one()
    details |= {"base": base, "bases": bases}
    connection.execute(update(batches).where(own).values(details=details))
    _add_base_pairs(connection, import_id, details)


def refill_bases(connection: Connection) -> None:
    """Make the base corpora again from the imports that stand."""
    connection.execute(delete(base_pairs))
    standing = STANDING_IMPORTS.add_columns(batches.c.details).where(batches.c.state == "done")
    for import_id, details in connection.execute(standing.order_by(batches.c.id)).all():
        _add_base_pairs(connection, import_id, details)


def declare_base(
    workspace: Workspace, import_id: int, name: str, progress: Progress = no_progress
) -> PastImport:
    """Make an earlier import a base corpus or, with an empty name, an ordinary import again."""
    labels = select(_claim.pair_id).where(_claim.batch_id == import_id, _claim.label.is_not(None))

    def declare(connection: Connection) -> None:
        if get_import(connection, import_id).undone_at:
            raise UserError(_("Import {number} has been undone.", number=import_id))
        if name and not connection.execute(labels.limit(1)).first():
            raise no_labels()
        name_bases(connection, import_id, name, {})
        refill_bases(connection)

    # As a batch, so that every figure that is kept in memory is worked out again.
    with batch(workspace, "declare_base", progress=progress) as current:
        current.last_steps.append(declare)
    with workspace.read() as connection:
        return get_import(connection, import_id)
