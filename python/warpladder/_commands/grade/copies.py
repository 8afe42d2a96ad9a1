"""Whether a hand-in is one of the course's own answers, under other names or not.

An exercise starts from an earlier kernel, so only what an answer adds to that is evidence. Where it
adds little, an honest edit can come out the same.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from warpladder._catalog.assignments import Assignment
from warpladder._catalog.stages import Stage, all_exercises
from warpladder._commands.exercises.exercise import Exercise

# A phrase is this many tokens in a row: about one statement.
_PHRASE_TOKENS = 12
# Of an answer's new phrases. The right answers in tests/exercises share far fewer.
_LEAST_SHARE = 0.8
# About ten lines. Nobody writes so many just as the course did by chance.
_PHRASES_BEYOND_CHANCE = 150
_COMMENT_WORDS = 6

_PIECE = re.compile(
    r"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|#[ \t]*(?:include|pragma)[^\n]*"
    r"""|(?P<token>"(?:[^"\\\n]|\\.)*"|\w+|\S)""",
    re.DOTALL,
)
# Adding or dropping these changes no kernel.
_DECORATION = re.compile(r"[{}]|const|constexpr|inline|static|__restrict__|__forceinline__")
_CANNOT_BE_RENAMED = re.compile(
    r"\W|\d|__|atomic[A-Z]|cuda[A-Z]|(?:threadIdx|blockIdx|blockDim|gridDim|if|else|for|while|do"
    r"|return|break|continue|template|struct|void|volatile|unsigned|int|float|double|bool|auto)$"
)


@dataclass(frozen=True)
class _Prints:
    phrases: frozenset[tuple[str | int, ...]]
    comments: frozenset[tuple[str, ...]]
    """Runs of words, so that wrapping them anew changes nothing."""


def _runs(items: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(items[start:] for start in range(length)), strict=False)


def _prints(text: str) -> _Prints:
    pieces = _PIECE.findall(text)
    tokens = [token for _, token in pieces if token and not _DECORATION.fullmatch(token)]
    fixed = set(filter(_CANNOT_BE_RENAMED.match, tokens))
    # A name stands as the place where the phrase first has it.
    phrases = (
        tuple(token if token in fixed else run.index(token) for token in run)
        for run in _runs(tokens, _PHRASE_TOKENS)
    )
    words = re.findall(r"\w+", " ".join(comment for comment, _ in pieces).lower())
    return _Prints(frozenset(phrases), frozenset(_runs(words, _COMMENT_WORDS)))


def answers_to(stage: Stage) -> list[Stage]:
    """Its own, and those that may solve it too. The learner may use what comes before it."""
    if isinstance(stage, Assignment):
        return [stage]
    others = (one for one in all_exercises().values() if stage.is_hunt or one.name > stage.name)
    return [stage, *(one for one in others if one != stage)]


def _text_of(stage: Stage) -> str:
    return stage.kernel.read_text("utf-8", "replace") if stage.kernel.is_file() else ""


@cache
def _prints_of(stage: Stage) -> _Prints:
    return _prints(_text_of(stage))


@cache
def _given(exercise: Exercise) -> tuple[_Prints, _Prints]:
    """What the exercise itself gives; and that together with the stages before it."""
    told = (f"/* {text} */ {text}" for text in (exercise.goal, *exercise.hints))
    start = "\n".join([exercise.starting_point.read_text("utf-8", "replace"), *told])
    answers = answers_to(exercise.stage)
    earlier = (_text_of(one) for one in all_exercises().values() if one not in answers)
    return _prints(start), _prints("\n".join([start, *earlier]))


@dataclass(frozen=True)
class Likeness:
    stage: Stage
    proof: str
    """Why it cannot be chance. Empty if it can."""


def _holds_most(whole: frozenset[object], part: frozenset[object]) -> bool:
    return bool(part) and len(whole & part) >= _LEAST_SHARE * len(part)


def likeness(exercise: Exercise, text: str) -> Likeness | None:
    own, (start, known), found = _prints(text), _given(exercise), []
    for stage in answers_to(exercise.stage):
        answer = _prints_of(stage)
        if not _holds_most(own.phrases, answer.phrases - start.phrases):
            continue
        if _holds_most(own.comments, answer.comments - known.comments):
            return Likeness(stage, "it has that file's comments too")
        if len((own.phrases & answer.phrases) - known.phrases) >= _PHRASES_BEYOND_CHANCE:
            return Likeness(stage, "too much of it is the same for that to be chance")
        found.append(Likeness(stage, ""))
    return next(iter(found), None)
