"""Files and folders that may be on this machine or in an object store."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

import fsspec
from fsspec.implementations.local import LocalFileSystem
from platformdirs import user_data_path

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.files import replacing
from inspect_nemoproofs.core.hashing import sha256
from inspect_nemoproofs.models.roles import one_line


@dataclass(frozen=True)
class Place:
    fs: Any
    path: str

    @classmethod
    def of(cls, location: str | Path) -> "Place":
        try:
            # Other machines write to the same folder, so a remembered listing would mislead.
            return cls(*fsspec.url_to_fs(str(location), use_listings_cache=False))
        except (ImportError, ValueError) as error:
            raise UserError(f"Cannot use {location}: {error}.") from None

    def __str__(self) -> str:
        return self.path if self.is_local else str(self.fs.unstrip_protocol(self.path))

    def __truediv__(self, name: str) -> "Place":
        return Place(self.fs, f"{self.path.rstrip('/')}/{name}")

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, LocalFileSystem)

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def parent(self) -> "Place":
        return Place(self.fs, str(PurePosixPath(self.path).parent))

    @property
    def stand_in(self) -> "Place":
        """A local place that goes with this one. The cache would not do: it may be read-only."""
        return Place.of(user_data_path("inspect-nemoproofs") / "runs" / sha256(str(self))[:24])

    def exists(self) -> bool:
        with self.plain_errors("read"):
            return bool(self.fs.exists(self.path))

    def children(self) -> list["Place"]:
        with self.plain_errors("read"), suppress(FileNotFoundError, NotADirectoryError):
            return [Place(self.fs, path) for path in sorted(self.fs.ls(self.path, detail=False))]
        return []

    def read(self) -> bytes | None:
        with self.plain_errors("read"), suppress(FileNotFoundError):
            return bytes(self.fs.cat_file(self.path))
        return None

    def write(self, content: bytes) -> None:
        with self.writing() as file:
            file.write(content)

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        """The file takes this place whole and outlasts a power cut, or nothing changes."""
        if self.is_local:
            with replacing(Path(self.path)) as scratch, scratch.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
        else:
            with self.plain_errors("write"), tempfile.NamedTemporaryFile() as staged:
                yield staged
                staged.flush()
                self.fs.put_file(staged.name, self.path)

    def remove(self) -> None:
        with self.plain_errors("remove"), suppress(FileNotFoundError):
            self.fs.rm(self.path, recursive=True)

    @contextmanager
    def plain_errors(self, verb: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # The clients of object stores share no error type.
            if isinstance(error, UserError) or (self.is_local and not isinstance(error, OSError)):
                raise
            raise UserError(
                f"Cannot {verb} {self} ({one_line(error)}). Check the path and your access to it."
            ) from error
