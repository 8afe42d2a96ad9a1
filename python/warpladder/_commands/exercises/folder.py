"""The learner's folder, which every later version must open. See docs/course/exercises.md."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warpladder._catalog.assignments import Assignment, all_challenges, assignment_in
from warpladder._catalog.stages import Stage
from warpladder._system.errors import UnusableError
from warpladder._system.output import write_whole, writing_to
from warpladder._system.paths import WORK, shown

DEFAULT = WORK / "exercises"
FORMAT_VERSION = 1
_RECORD = "progress.json"


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class Work:
    """A learner's work on one stage."""

    folder: Path
    stage: Stage

    @property
    def kernel(self) -> Path:
        return self.folder / self.stage.name / self.stage.work_file

    @property
    def _record(self) -> Path:
        return self.kernel.with_name(_RECORD)

    def begin(self, text: str) -> bool:
        """False, with nothing changed, if there is a kernel already."""
        with writing_to(self.kernel):
            self.kernel.parent.mkdir(parents=True, exist_ok=True)
            if self.kernel.exists() and self.kernel.stat().st_size > 0:
                return False
            write_whole(self.kernel, text)
        return True

    def progress(self) -> dict[str, Any]:
        try:
            record = json.loads(self._record.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return {"format_version": FORMAT_VERSION}
        except OSError as error:
            raise UnusableError(f"cannot read {shown(self._record)}: {error.strerror}") from error
        except (ValueError, RecursionError):
            record = None
        kinds = {"format_version": int, "hints_shown": int, "answer": str, "checked_sha256": str}
        if not isinstance(record, dict) or not all(
            isinstance(record.get(key, kind()), kind) for key, kind in kinds.items()
        ):
            raise UnusableError(
                f"{shown(self._record)} is damaged. Delete it: it holds only the number of hints "
                "shown and the result of the last check"
            )
        if record.setdefault("format_version", FORMAT_VERSION) > FORMAT_VERSION:
            raise UnusableError(
                f"{shown(self._record)} is from a newer warpladder; update this one"
            )
        return record

    def note(self, **fields: float | str) -> None:
        """Keeps the fields that it does not know. A reader never sees half a file."""
        text = json.dumps(self.progress() | fields, indent=2) + "\n"
        with writing_to(self._record):
            self._record.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._record, text)


def assignment_of(file: Path) -> Assignment | None:
    """The one for which `start` wrote that file, if its folder is still there."""
    if file.name != "solve.cu":
        return None
    if challenge := all_challenges().get(file.parent.name):
        return challenge
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError, UnusableError):
        return assignment_in(Path(json.loads(file.with_name(_RECORD).read_bytes())["assignment"]))
    return None
