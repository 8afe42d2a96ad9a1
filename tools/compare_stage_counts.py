"""Rewrites the manual's table of where a GPU's counts differ from the simulator's.

The GPU's are those that take_hardware_counts.py saved. A stage that has changed since is left out.
"""

import argparse
import json
import re
import sys

from warpladder._catalog.stages import all_stages
from warpladder._sim.report import totals
from warpladder._sim.running import Settings
from warpladder._sim.stages import run_suite
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT

PAGE = ROOT / "docs" / "reference" / "simulator.md"
_DATA = ROOT / "tests" / "hardware" / "stages.json"
_TABLE = re.compile(r"(?<=<!-- stage counts -->\n).*(?=<!-- end -->)", re.DOTALL)


def compare() -> dict[str, str]:
    """By stage, its row of the table."""
    if not _DATA.is_file():
        raise UnusableError(f"{_DATA} is missing; take_hardware_counts.py writes it")
    data = json.loads(_DATA.read_bytes())
    hashes = {name: stage.source_hash() for name, stage in all_stages().items()}
    current = {
        case: row
        for case, row in data["rows"].items()
        if row["source_hash"] == hashes.get(case.split("/")[1])
    }
    stages = [all_stages()[case.split("/")[1]] for case in current]
    settings = Settings(order="forward", multiprocessors=data["multiprocessors"])

    rows = {}
    for outcome in run_suite("explain", stages, settings).outcomes:
        if measured := current.get(outcome.name):
            on_gpu = dict(zip(data["columns"], measured["counts"], strict=True))
            on_gpu["launches"] = measured["launches"]
            simulated = {**totals(outcome.launches), "launches": len(outcome.launches)}
            differences = [
                f"{name.replace('_', ' ')} {simulated.get(name, 0):,} / {count:,}"
                for name, count in on_gpu.items()
                if simulated.get(name, 0) != count
            ]
            rows[outcome.stage] = f"| `{outcome.stage}` | {'; '.join(differences) or 'none'} |"
    return dict(sorted(rows.items()))


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    try:
        rows = compare()
    except UnusableError as error:
        print(error, file=sys.stderr)
        return 2
    gpu = json.loads(_DATA.read_bytes())["gpu"]
    table = "\n".join([f"| stage | differences: simulator / {gpu} |", "|---|---|", *rows.values()])
    PAGE.write_text(_TABLE.sub(lambda _: table + "\n", PAGE.read_text("utf-8")), "utf-8")
    if missing := [name for name in all_stages() if name not in rows]:
        print(f"No current hardware counts for {', '.join(missing)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
