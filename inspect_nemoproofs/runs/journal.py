"""Replies and verdicts, kept from the moment they arrive until they are in a log.

Inspect's own crash buffer costs a quarter of the CPU time, stays on one machine, and is swept away
after a few days. This lies beside the logs, as zip files that are named in the order of writing.
"""

import logging
import time
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from io import BytesIO
from itertools import groupby, islice
from operator import attrgetter
from zipfile import ZipFile

import anyio
import zstandard
from inspect_ai.log import EvalSample

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.runs.archive import Stored, to_json
from inspect_nemoproofs.runs.places import Place

logger = logging.getLogger(__name__)

FOLDER = ".nemoproofs"
RETRY_SECONDS = 10.0
_PLAN, _BUNDLE = "plan", ".samples"
_READ_AT_ONCE = 100


class Journal:
    def __init__(self, place: Place) -> None:
        self.place = place
        # Why a sample had to go to the spare folder. No more work should be started then.
        self.failure: str | None = None
        self._spare = place.stand_in
        self._waiting = False
        self._compressor = zstandard.ZstdCompressor(level=1)
        self._unwritten: dict[str, bytes] = {}
        # The end of the write that is under way.
        self._flushed: anyio.Event | None = None
        self._last_number = 0

    def plan(self) -> bytes | None:
        """What the unfinished work was, if there is any."""
        return (self.place / _PLAN).read()

    def begin(self, plan: bytes) -> None:
        (self.place / _PLAN).write(plan)

    async def keep(self, sample: EvalSample, key: str) -> None:
        """Returns once the sample is safe. It supersedes any earlier one with this key."""
        self._unwritten[key] = self._compressor.compress(to_json(sample))
        while key in self._unwritten:
            with anyio.CancelScope(shield=True):
                await (self._flushed.wait() if self._flushed else self._flush())
            if self._waiting and key in self._unwritten:
                await anyio.sleep(RETRY_SECONDS)

    async def _flush(self) -> None:
        """One file takes all that came during the last write: each costs over 1 ms of CPU."""
        samples = dict(self._unwritten)
        self._last_number = max(self._last_number + 1, time.time_ns())
        name, content = f"{self._last_number}{_BUNDLE}", _zipped(samples)
        self._flushed = flushed = anyio.Event()
        try:
            written = await anyio.to_thread.run_sync(self._write, name, content)
        finally:
            self._flushed = None
            flushed.set()
        if written:
            self._unwritten = {k: v for k, v in self._unwritten.items() if v is not samples.get(k)}
        elif not self._waiting:
            logger.warning(f"{self.failure} Waiting for space, with replies held in memory.")
        self._waiting = not written

    def _write(self, name: str, content: bytes) -> bool:
        for folder in (self.place, self._spare):
            try:
                (folder / name).write(content)
            except UserError as error:
                self.failure = self.failure or str(error)
            else:
                return True
        return False

    def samples(self, known: Collection[str] = ()) -> list[Stored]:
        """The latest sample under each key, except the `known` keys."""
        latest: dict[str, bytes] = {}
        for file, content in self._bundles():
            try:
                with ZipFile(BytesIO(content)) as bundle:
                    latest |= {k: bundle.read(k) for k in bundle.namelist() if k not in known}
            except Exception:  # `zipfile` has no one error for damage.
                logger.warning(f"{file} is damaged, so the work that only it held is done again.")
        return [Stored.of(partial(zstandard.decompress, sample)) for sample in latest.values()]

    def _bundles(self) -> Iterator[tuple[Place, bytes]]:
        """The files of both folders, oldest first."""
        files = [file for folder in (self.place, self._spare) for file in folder.children()]
        bundles = sorted((f for f in files if f.name.endswith(_BUNDLE)), key=attrgetter("name"))
        for fs, neighbours in groupby(bundles, attrgetter("fs")):
            while some := list(islice(neighbours, _READ_AT_ONCE)):
                with some[0].parent.plain_errors("read"):
                    contents = fs.cat_ranges([f.path for f in some], None, None, on_error="raise")
                yield from zip(some, contents, strict=True)

    def clear(self) -> None:
        """The plan goes last, so that an interrupted clearing is taken up again."""
        self._spare.remove()
        with self.place.plain_errors("remove"):
            if paths := [file.path for file in self.place.children() if file.name != _PLAN]:
                self.place.fs.rm(paths)
        self.place.remove()


def _zipped(samples: Mapping[str, bytes]) -> bytes:
    content = BytesIO()
    with ZipFile(content, "w") as bundle:
        for key, sample in samples.items():
            bundle.writestr(key, sample)
    return content.getvalue()
