"""The profiles in plots/profiles, which spare their readers the simulator and the compiler."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, replace
from functools import cache
from pathlib import Path
from typing import Any

from warpladder._catalog.assignments import Assignment
from warpladder._catalog.stages import Stage
from warpladder._estimate.challenges import BEST
from warpladder._estimate.profile import Access, Call, Profile, Wait
from warpladder._estimate.steps import Step
from warpladder._machine_code.kernels import Resources
from warpladder._sim.report import Place
from warpladder._system.paths import PLOTS, ROOT

FOLDER = PLOTS / "profiles"
STAGES = FOLDER / "stages.json"
CHALLENGES = FOLDER / "challenges.json"
EVERYDAY = FOLDER / "everyday.json"

Json = dict[str, Any]


def digest_of(source: Path) -> str:
    return hashlib.sha256(source.read_text("utf-8").encode()).hexdigest()[:16]


def _place_text(place: Place | None) -> str:
    return f"{place.file.relative_to(ROOT)}:{place.line}" if place else ""


def _place(text: str) -> Place:
    file, _, line = text.rpartition(":")
    return Place(ROOT / file, int(line))


def _access_record(access: Access) -> Json:
    step = {name: value for name, value in vars(access.step).items() if value}
    return vars(access) | {"step": step | {"place": _place_text(access.step.place)}}


def _access(step: Json, **rest: Any) -> Access:
    return Access(replace(Step(**step), place=_place(step["place"])), **rest)


def _record(profile: Profile) -> Json:
    return vars(profile) | {
        "resources": astuple(profile.resources),
        "instructions": {
            kind: {_place_text(place): count for place, count in lines.items()}
            for kind, lines in profile.instructions.items()
        },
        "accesses": [_access_record(one) for one in profile.accesses],
        "waits": [asdict(one) | {"place": _place_text(one.place)} for one in profile.waits],
        "hand_over_place": _place_text(profile.hand_over_place),
    }


def _profile(record: Json) -> Profile:
    waits = [
        Wait(one["kind"], _place(one["place"]), one["times"], tuple(map(tuple, one["loads"])))
        for one in record["waits"]
    ]
    parts: Json = {
        "resources": Resources(*record["resources"]),
        "instructions": {
            kind: {_place(place): count for place, count in lines.items()}
            for kind, lines in record["instructions"].items()
        },
        "accesses": [_access(**one) for one in record["accesses"]],
        "waits": waits,
        "hand_over_place": _place(at) if (at := record["hand_over_place"]) else None,
    }
    return Profile(**record | parts)


def record_of(call: Call, source: Path) -> Json:
    """A sort repeats its launches, so one that came before is stored as that one's number."""
    whole = [_record(one) for one in call.launches]
    firsts = map(whole.index, whole)
    launches = [first if first < at else whole[at] for at, first in enumerate(firsts)]
    return {"source": digest_of(source), **vars(call), "launches": launches}


def text_of(records: Mapping[str, Json]) -> str:
    """A line for each, with numbers of five digits."""

    def line(name: str) -> str:
        short = json.loads(json.dumps(records[name]), parse_float=lambda one: _short(float(one)))
        return f"{json.dumps(name)}:{json.dumps(short, separators=(',', ':'))}"

    return "{\n" + ",\n".join(map(line, sorted(records))) + "\n}\n"


def _short(number: float) -> float:
    rounded = float(f"{number:.5g}")
    return int(rounded) if rounded.is_integer() else rounded


@cache
def records_in(path: Path) -> Mapping[str, Json]:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def call_in(record: Json) -> Call:
    stored = record["launches"]
    launches: Iterable[Json] = (stored[one] if isinstance(one, int) else one for one in stored)
    return Call(record["type"], record["shape"], [*map(_profile, launches)], record["rounds"])


def of_stage(stage: Stage) -> Call | None:
    """At its problem's headline size. None if its kernel has changed since."""
    record = records_in(STAGES).get(stage.name)
    if isinstance(stage, Assignment):
        record = records_in(CHALLENGES).get(f"{stage.name}/{BEST}") if stage.is_challenge else None
    if not record or (stage.kernel.is_file() and record["source"] != digest_of(stage.kernel)):
        return None
    return call_in(record)
