"""Times the everyday programs on this machine's GPU, and saves the times in plots/everyday."""

import json
import subprocess
import sys
from pathlib import Path

from warpladder._estimate.accuracy import EVERYDAY_TIMES
from warpladder._results.model import slug_of
from warpladder._system import cmake
from warpladder._system.errors import UnusableError
from warpladder._system.output import write_whole
from warpladder._system.temporary import temporary_folder

_FACTS = ("gpu", "date", "driver", "toolkit", "cache")


def save(benchmark_output: Path) -> None:
    measured = json.loads(benchmark_output.read_bytes())
    document = {key: measured["context"][key] for key in _FACTS}
    document["median_s"] = {
        f"{row['label']}/{row['name'].split('/')[1]}": row["median_s"]
        for row in measured["benchmarks"]
    }
    EVERYDAY_TIMES.mkdir(exist_ok=True)
    path = EVERYDAY_TIMES / f"{slug_of(document['gpu'])}.json"
    write_whole(path, json.dumps(document, indent=1) + "\n")


def main() -> int:
    try:
        program = cmake.build("gpu", ["bench_everyday"]) / "bin" / "bench_everyday"
    except UnusableError as error:
        print(error, file=sys.stderr)
        return 2
    with temporary_folder() as folder:
        status = subprocess.call([program, f"--benchmark_out={folder / 'times.json'}"])
        if status == 0:
            save(folder / "times.json")
    return status


if __name__ == "__main__":
    sys.exit(main())
