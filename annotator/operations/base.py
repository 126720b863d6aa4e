"""What an operation is: typed options, the role it needs, and whether it reveals labels."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Self, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError

from corpus.accounts.people import Person, Role, require_role
from corpus.errors import NotFound, UserError
from corpus.formats.options import in_app_words
from corpus.labelling import blindness
from corpus.language import _
from corpus.records import Progress, no_progress
from corpus.validation import first_problem
from corpus.workspace import Workspace
from corpus.workspace.jobs import Job
from corpus.workspace.opening import open_home
from corpus.workspace.spares import lost_workspace_hint

P = TypeVar("P", bound=BaseModel)
R = TypeVar("R")
Options = BaseModel | Mapping[str, Any] | None


class Params(BaseModel):
    """The options of an operation. Used as it is by those that have none."""

    model_config = ConfigDict(extra="forbid")


@dataclass
class Call:
    """Who asks for an operation, on which workspace, and where its progress goes."""

    home: Path
    # None for the command line, whose user owns the files, and for work that starts by itself.
    person: Person | None = None
    progress: Progress = no_progress
    # Set when someone who labels has asked to see labels anyway: the place to record.
    unblind_at: str | None = None
    # The job that this call runs, with the progress that an interrupted attempt had made.
    job: Job | None = None
    # Surrounds an operation that takes long.
    guard: Callable[[], AbstractContextManager[object]] = nullcontext

    @classmethod
    def on(cls, workspace: Workspace, person: Person | None = None, **more: Any) -> Self:
        """Make a call on a workspace that is open already."""
        call = cls(workspace.home, person, **more)
        call.workspace = workspace
        return call

    @property
    def caller(self) -> Person:
        """The person who asks, in an operation that the command line does not offer."""
        assert self.person
        return self.person

    def require(self, role: Role) -> None:
        if self.person:
            require_role(self.person, role)

    def require_label_access(self) -> None:
        """Refuse a caller who labels in an open round, unless they have asked to see labels."""
        if self.person:
            blindness.require_label_access(self.workspace, self.person, unblind_at=self.unblind_at)

    @cached_property
    def workspace(self) -> Workspace:
        """The workspace, opened on first use, since some operations only read a file."""
        return open_home(self.home)

    def existing_workspace(self) -> Workspace | None:
        try:
            return self.workspace
        except NotFound:
            return None

    def created_workspace(self) -> Workspace:
        """Return the workspace, creating it if need be. Ask only once the input is good."""
        self.workspace = self.existing_workspace() or self._new_workspace()
        return self.workspace

    def _new_workspace(self) -> Workspace:
        workspace = open_home(self.home, create=True)
        if offer := lost_workspace_hint(workspace.home):
            self.progress(offer, 0, 0)
        return workspace

    def close(self) -> None:
        if "workspace" in vars(self):
            self.workspace.close()


@dataclass(frozen=True)
class AsJob(Generic[P]):
    """How an operation runs in the background. It must be safe to run again after a kill."""

    # Its name in the app, marked with `N_`.
    title: str
    # The options that `POST /jobs` takes; None keeps it out. Others may name files on the server.
    api_fields: Collection[str] | None = None
    # The options to start with by itself now, or None. Asked every few seconds, so keep it cheap.
    due: Callable[[Workspace], P | None] | None = None
    # The job to start once this one has succeeded.
    then: str | None = None


@dataclass(frozen=True)
class Operation(Generic[P, R]):
    name: str
    run: Callable[[Call, P], R]
    params: type[P]
    role: Role
    # Also true where only its failure, or a count in its result, depends on a label.
    reveals_labels: bool | Callable[[P], bool]
    job: AsJob[P] | None

    def __call__(self, call: Call, options: Options = None) -> R:
        params = self.admit(call, options)
        with call.guard() if self.job else nullcontext():
            return self.perform(call, params)

    def perform(self, call: Call, params: P) -> R:
        """Run for a caller who has been admitted. Only a command's user is told of flags."""
        if call.person is None:
            return self.run(call, params)
        try:
            result = self.run(call, params)
        except UserError as error:
            error.args = (in_app_words(str(error)),)
            raise
        if warnings := getattr(result, "warnings", None):
            warnings[:] = map(in_app_words, warnings)
        return result

    def admit(self, call: Call, options: Options = None) -> P:
        """Check the caller's role, the options and blindness, and return the typed options."""
        call.require(self.role)
        params = self.checked(options)
        if self.reveals(params):
            call.require_label_access()
        return params

    def checked(self, options: Options) -> P:
        try:
            return self.params.model_validate(options or {})
        except ValidationError as error:
            problem = first_problem(error)
            raise UserError(_("The options are not valid: {problem}", problem=problem)) from None

    def reveals(self, params: P) -> bool:
        rule = self.reveals_labels
        return rule(params) if callable(rule) else rule


OPERATIONS: dict[str, Operation[Any, Any]] = {}


def operation(
    *,
    role: Role,
    reveals_labels: bool | Callable[[Any], bool],
    job: AsJob[Any] | None = None,
) -> Callable[[Callable[[Call, P], R]], Operation[P, R]]:
    """Turn `name(call, params)` into an operation. A job's kind is that name, and is stored."""

    def register(run: Callable[[Call, P], R]) -> Operation[P, R]:
        params = get_type_hints(run)["params"]
        made = Operation(run.__name__, run, params, role, reveals_labels, job)
        OPERATIONS[made.name] = made
        return made

    return register
