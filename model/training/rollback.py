"""Going back to the model that pre-scored before the present one."""

from itertools import groupby

from sqlalchemy import delete, select

from corpus.errors import UserError
from corpus.language import _
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from db.tables.models import model_activations, models
from model.training.prescoring import Prescored, prescore, untrained_model
from model.training.store import StoredModel


def pre_scorers(workspace: Workspace) -> dict[int, StoredModel | None]:
    """Return each pre-scorer in turn, by the number of that change. None is word overlap."""
    change = model_activations.c.id
    query = select(change, models).join_from(model_activations, models).order_by(change)
    with workspace.read() as connection:
        changes = [(number, StoredModel(*model)) for number, *model in connection.execute(query)]
    # A model follows itself where a restore lacked the one in between.
    history = dict([*run][-1] for _id, run in groupby(changes, lambda change: change[1].id))
    first = next(iter(history.values()), None)
    starts_with_overlap = first and first.name == "overlap" and not first.data_hash
    return {**history} if starts_with_overlap else {0: None, **history}


def roll_back(
    workspace: Workspace, change: int | None = None, *, progress: Progress = no_progress
) -> Prescored:
    """Undo the last change of pre-scorer, so that rolling back again goes further back.

    With `change`, undo only that one: a second press, or a job that runs again, is then refused.
    """
    *earlier, (last, _present) = pre_scorers(workspace).items()
    if not earlier:
        raise UserError(_("Word overlap scores the candidates, so there is nothing to roll back."))
    if change not in (None, last):
        raise UserError(_("Another model pre-scores by now, so nothing was rolled back."))
    number, before = earlier[-1]
    stored = before or untrained_model(workspace, "overlap")
    id_ = model_activations.c.id
    undone = id_ == last

    def undo() -> None:
        with workspace.write() as connection:
            connection.execute(delete(model_activations).where(id_ > number, id_ < last))
            if number:
                connection.execute(delete(model_activations).where(undone))
            else:
                back = model_activations.update().values(model_id=stored.id)
                connection.execute(back.where(undone))

    return prescore(workspace, stored, progress=progress, take_over=undo)
