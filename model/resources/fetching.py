"""Getting resources into the workspace, from their public sources or from a folder."""

import hashlib
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from corpus.errors import NotFound, UserError
from corpus.language import _
from corpus.records import Progress, no_progress
from corpus.workspace.atomic import atomic_folder
from model.resources.folder import RESOURCES, Resource, find

# Several times the largest real file, which is 15 MB.
MAX_BYTES = 64 * 2**20
_TIMEOUT_SECONDS = 20
_UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)

Files = dict[str, bytes]


@dataclass
class Fetched:
    """The resources that were added, that the given folder lacks, and that failed, with why."""

    added: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)


def fetch_resources(
    resources: Path, *, source: Path | None = None, progress: Progress = no_progress
) -> Fetched:
    """Add the resources that a folder lacks. One that fails does not stop the others."""
    fetched = Fetched()
    for number, (name, resource) in enumerate(RESOURCES.items()):
        if is_intact(resources, name):
            continue
        place = _place_in(source, resource) if source else None
        if source and not place:
            fetched.absent.append(name)
            continue
        progress(_(resource.title), number, len(RESOURCES))
        try:
            files = _gather(resource, place, progress)
            with atomic_folder(resources / name) as folder:
                for file_name, content in files.items():
                    (folder / file_name).write_bytes(content)
            fetched.added.append(name)
        except UserError as error:
            fetched.problems[name] = f"{_(resource.title)}: {error}"
    return fetched


def check_source(source: Path) -> None:
    if not any(_place_in(source, resource) for resource in RESOURCES.values()):
        raise NotFound(
            _(
                "{folder} holds none of the resources. Give the folder that has any of: {places}.",
                folder=source,
                places=", ".join(resource.places[0] for resource in RESOURCES.values()),
            )
        )


def is_intact(resources: Path, name: str) -> bool:
    folder, resource = find(resources, name), RESOURCES[name]
    return folder is not None and checksum(dict(_read(folder, resource))) == resource.sha256


def checksum(files: Mapping[str, bytes]) -> str:
    listing = [f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files)]
    return hashlib.sha256("".join(listing).encode()).hexdigest()


def _place_in(source: Path, resource: Resource) -> Path | None:
    return next((source / place for place in resource.places if (source / place).exists()), None)


def _gather(resource: Resource, place: Path | None, progress: Progress) -> Files:
    try:
        found = _read(place, resource) if place else _download(resource, progress)
        # Git on Windows changes line ends, and WordNet's offsets count bytes.
        files = {name: content.replace(b"\r\n", b"\n") for name, content in found}
    except _UNREADABLE as e:
        raise UserError(
            _("it cannot be read ({reason}). Get a fresh copy, then try again.", reason=e)
        ) from e
    if checksum(files) != resource.sha256:
        raise UserError(
            _(
                "this copy is incomplete or differs from the pinned one, so it was not used. "
                "The pinned one is at {url}.",
                url=resource.urls[0],
            )
        )
    return files


def _read(place: Path, resource: Resource) -> Iterator[tuple[str, bytes]]:
    for path in sorted(place.iterdir()) if place.is_dir() else [place]:
        if path == place or re.fullmatch(resource.files, path.name):
            with path.open("rb") as file:
                yield from _unpack(path.name, _limited([file.read(MAX_BYTES + 1)]), resource)


def _download(resource: Resource, progress: Progress) -> Iterator[tuple[str, bytes]]:
    import requests

    def blocks(response: requests.Response) -> Iterator[bytes]:
        for block in response.iter_content(2**18):
            progress(_(resource.title), 0, 0)
            yield block

    for url in resource.urls:
        try:
            with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                content = _limited(blocks(response))
        except requests.RequestException as error:
            failed = error.response
            raise UserError(
                _(
                    "{url} could not be downloaded ({reason}). Try again later (or put a copy in a "
                    "folder and run `sanh resources --from FOLDER`).",
                    url=url,
                    reason=type(error).__name__ if failed is None else f"HTTP {failed.status_code}",
                )
            ) from error
        yield from _unpack(url.rpartition("/")[2], content, resource)


def _unpack(name: str, content: bytes, resource: Resource) -> Iterator[tuple[str, bytes]]:
    """Return the wanted files by bare names, so that an archive cannot choose where they land."""

    def wanted(member: str) -> bool:
        return bool(re.fullmatch(resource.files, PurePosixPath(member).name))

    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as zipped:
            for member in filter(wanted, zipped.namelist()):
                with zipped.open(member) as file:
                    yield PurePosixPath(member).name, _limited([file.read(MAX_BYTES + 1)])
    elif name.endswith(".tar.xz"):
        unpacked = _limited([lzma.LZMADecompressor().decompress(content, MAX_BYTES + 1)])
        with tarfile.open(fileobj=io.BytesIO(unpacked)) as tar:
            for entry in tar:
                if entry.isfile() and wanted(entry.name) and (inside := tar.extractfile(entry)):
                    yield PurePosixPath(entry.name).name, inside.read(MAX_BYTES)
    else:
        yield name, content


def _limited(blocks: Iterable[bytes]) -> bytes:
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > MAX_BYTES:
            raise UserError(
                _(
                    "it is over {limit} MB, so it is not the right file. Get a fresh copy.",
                    limit=MAX_BYTES // 2**20,
                )
            )
    return bytes(content)
