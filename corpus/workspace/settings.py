"""The workspace's settings.toml. Each area describes its own section as a `Section`."""

from collections.abc import Collection
from typing import ClassVar, Self

import tomlkit
from filelock import FileLock
from pydantic import BaseModel, ConfigDict, ValidationError
from tomlkit.exceptions import TOMLKitError

from corpus.errors import UserError
from corpus.language import _
from corpus.validation import first_problem
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file

SETTINGS_FILE = "settings.toml"


class Section(BaseModel):
    """One section of the file. Its fields have defaults, so a workspace needs no such file."""

    model_config = ConfigDict(extra="forbid", frozen=True)
    section: ClassVar[str]

    @classmethod
    def load(cls, workspace: Workspace) -> Self:
        try:
            return cls.model_validate(_document(workspace).unwrap().get(cls.section, {}))
        except ValidationError as error:
            raise _unreadable(workspace, f"[{cls.section}] {first_problem(error)}") from None

    def save(self, workspace: Workspace) -> None:
        """Write this section, keeping the rest of the file and its comments."""
        with FileLock(workspace.home / "settings.lock"):
            document = _document(workspace)
            table = document.setdefault(self.section, tomlkit.table())
            for name, value in self.model_dump(mode="json").items():
                if value is None:
                    table.pop(name, None)
                else:
                    table[name] = value
            with atomic_file(workspace.home / SETTINGS_FILE) as draft:
                draft.write_text(tomlkit.dumps(document), encoding="utf-8", newline="")


def unknown_sections(workspace: Workspace, known: Collection[str]) -> list[str]:
    """Return a warning for each name at the top of the file that Sánh does not read."""
    return [
        _(
            "{path} has {name}, which Sánh ignores. Settings go under one of: {known}.",
            path=workspace.home / SETTINGS_FILE,
            name=name,
            known=", ".join(f"[{section}]" for section in sorted(known)),
        )
        for name in _document(workspace)
        if name not in known
    ]


def _document(workspace: Workspace) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse((workspace.home / SETTINGS_FILE).read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except (TOMLKitError, UnicodeDecodeError) as error:
        raise _unreadable(workspace, str(error)) from None


def _unreadable(workspace: Workspace, cause: str) -> UserError:
    return UserError(
        _(
            "{path} cannot be read: {cause}. Correct it, and save it as UTF-8.",
            path=workspace.home / SETTINGS_FILE,
            cause=cause,
        )
    )
