"""Where findings go: a file that appears only when it is complete, or a stream."""

import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from filelock import FileLock, Timeout

from hf_absa.data.output.formats import CONVERTERS, JSON_LINES, OUTPUT_FORMATS
from hf_absa.data.output.journal import Journal
from hf_absa.data.output.json_text import json_line
from hf_absa.data.tables.formats import STANDARD_STREAM, is_stream
from hf_absa.errors import InputError
from hf_absa.records import Record

WORK_SUFFIX = ".unfinished"


class Destination:
    """An output and its format. Until a file is complete, its records are kept in the folder `NAME.partial`.

    Args:
        path: A file, a pipe or a device, or `-` for standard output.
        format: One of `OUTPUT_FORMATS`. The default follows the extension, and is JSON Lines for a stream.

    Raises:
        InputError: The format is unknown, or the file cannot be made.
    """

    def __init__(self, path: str = STANDARD_STREAM, format: str | None = None) -> None:
        self.name = path = STANDARD_STREAM if path == "/dev/stdout" else path
        self.is_stream = is_stream(path)
        # Resolved, so that a link is written through and not replaced.
        self._path = Path(path) if self.is_stream else Path(path).resolve()
        if not self.is_stream and self._path.is_dir():
            raise InputError(f"{path} is a folder: name a file for the findings.")
        if not self._path.parent.is_dir():
            raise InputError(f"{path} cannot be written, because its folder does not exist.")
        self._folder = Path(f"{self._path}.partial")
        extension = Path(path).suffix.lower().removeprefix(".").replace("ndjson", JSON_LINES)
        self.format = format or extension or JSON_LINES
        if self.format not in OUTPUT_FORMATS:
            raise InputError(f"The format of {path} is unknown: pass --format with one of {', '.join(OUTPUT_FORMATS)}.")

    def refuse_to_overwrite(self, source: str) -> None:
        """Raise an `InputError` if writing would touch the input, under any name or through a redirection."""
        with suppress(OSError):  # What does not exist cannot be overwritten.
            read = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else Path(source).stat()
            targets = [os.fstat(sys.stdout.fileno())] if self.name == STANDARD_STREAM else self._file_statuses()
            if stat.S_ISREG(read.st_mode) and any(os.path.samestat(read, target) for target in targets):
                raise InputError("The output would overwrite the input: choose another file for the findings.")

    @contextmanager
    def open_journal(self, settings: str) -> Iterator[Journal | None]:
        """Give the journal of a job with these settings, and make the output from it if the block succeeds.

        JSON Lines goes to a stream directly, and has no journal.
        """
        if self.is_stream and self.format == JSON_LINES:
            yield None
        elif self.is_stream:
            with TemporaryDirectory() as folder:
                yield (journal := Journal(Path(folder, "records")))
                with self._open_stream() as stream:
                    CONVERTERS[self.format](journal, stream)
        else:
            with self._locked_folder():
                # Named by its settings, so that a run with a mistyped option does not wipe out hours of work.
                name = hashlib.sha256(settings.encode()).hexdigest()[:16]
                yield (journal := Journal(self._folder / f"{name}{WORK_SUFFIX}"))
                self._complete(journal)

    def write(self, records: Iterable[Record], journal: Journal | None) -> None:
        """Add each record to the journal, or the stream, as it arrives."""
        with journal.path.open("ab") if journal else self._open_stream() as file:
            for record in records:
                file.write(json_line(record))
                file.flush()

    def _file_statuses(self) -> list[os.stat_result]:
        return [path.stat() for path in (self._path, *self._folder.glob(f"*{WORK_SUFFIX}")) if path.exists()]

    @contextmanager
    def _open_stream(self) -> Iterator[BinaryIO]:
        with ExitStack() as stack:
            stream = sys.stdout.buffer if self.name == STANDARD_STREAM else stack.enter_context(self._path.open("wb"))
            yield stream
            stream.flush()

    @contextmanager
    def _locked_folder(self) -> Iterator[None]:
        self._folder.mkdir(exist_ok=True)
        lock = self._folder / "lock"
        try:
            held = FileLock(lock).acquire(timeout=0)
        except Timeout as error:
            raise InputError(f"Another run is writing {self.name}.") from error
        with held:
            try:
                yield
            except OSError as error:
                raise InputError(
                    f"{self.name} is not finished ({error.strerror or error}): the same command will resume it."
                ) from error
            for leftover in self._folder.glob(f"*{WORK_SUFFIX}"):
                leftover.unlink()
        with suppress(OSError):  # A folder that holds anything else is not ours to remove.
            lock.unlink(missing_ok=True)
            self._folder.rmdir()

    def _complete(self, journal: Journal) -> None:
        finished = journal.path if self.format == JSON_LINES else self._folder / f"output{WORK_SUFFIX}"
        if self.format != JSON_LINES:
            with finished.open("wb") as file:
                CONVERTERS[self.format](journal, file)
        with finished.open("ab") as file:
            os.fsync(file.fileno())
        if self._path.exists():
            shutil.copymode(self._path, finished)
        finished.replace(self._path)
