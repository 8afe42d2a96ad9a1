"""grades.csv, and a page of feedback for each hand-in."""

import csv
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.goals import Target
from warpladder._commands.grade.hand_ins import HandIn
from warpladder._commands.grade.marks import Mark
from warpladder._system.output import replacing, write_whole, writing_to
from warpladder._views.spreadsheet import ENCODING, number_cell, text_cell

SHEET = "grades.csv"
FEEDBACK = "feedback"

_HEADER = ("hand_in", "file", "answer", "cause", "line", "message")
_SPEED = ("estimated_seconds", "estimated_for", "held_back_by", "medal")
_LONGEST_MESSAGE = 500
_LONGEST_NAME_BYTES = 250


def _column(target: Target) -> str:
    return f"{target.measure}_{target.word}" if target.word else target.measure


def _speed_cells(mark: Mark) -> tuple[str, ...]:
    if (forecast := mark.forecast) is None:
        return "", "", "", mark.medal
    seconds, cause = f"{forecast.estimate.seconds:.2g}", forecast.estimate.terms[0].blame[0]
    return seconds, text_cell(forecast.card.name), cause.name.lower(), mark.medal


def write_sheet(exercise: Exercise, marks: Mapping[HandIn, Mark], out: Path) -> None:
    with (
        replacing(out / SHEET) as draft,
        draft.open("w", encoding=ENCODING, errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow((*_HEADER, *map(_column, exercise.targets), "flags", *_SPEED))
        for hand_in, mark in marks.items():
            message = " ".join(mark.message.split())[:_LONGEST_MESSAGE]
            writer.writerow(
                (
                    *map(text_cell, (hand_in.name, mark.file, mark.answer, mark.cause)),
                    number_cell(mark.line),
                    text_cell(message),
                    *(number_cell(mark.counts.get(target)) for target in exercise.targets),
                    " ".join(mark.flags),
                    *_speed_cells(mark),
                )
            )


def _feedback_name(hand_in: HandIn) -> str:
    name = os.fsencode(hand_in.name)
    if len(name) > _LONGEST_NAME_BYTES:
        return f"{hand_in.name[:40]}_{hashlib.sha256(name).hexdigest()[:8]}.txt"
    return f"{hand_in.name}.txt"


def write_feedback(marks: Mapping[HandIn, Mark], out: Path) -> None:
    folder = out / FEEDBACK
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
        for hand_in, mark in marks.items():
            write_whole(folder / _feedback_name(hand_in), mark.feedback)
