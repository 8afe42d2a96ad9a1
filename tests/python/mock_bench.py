"""Stands in for warpladder_bench. The JSON file in MOCK_BENCH lists its cases and their fates."""

import json
import os
import signal
import sys
import time
from functools import partial
from pathlib import Path

from sample_results import CONTEXT, failed, timed


def emit_row(name, row, prefix=""):
    row["name"] = name
    context = {**CONTEXT, "host_name": "private-host", "executable": sys.argv[0]}
    print(prefix + json.dumps({"context": context, "benchmarks": [row]}), flush=True)


def main():
    plan = Path(os.environ["MOCK_BENCH"])
    fates = json.loads(plan.read_bytes())
    if libraries := [word for word in sys.argv if word.endswith(".library")]:
        asked = [word.removeprefix("--stage=").removesuffix(".library") for word in libraries]
        fates = {name: fate for name, fate in fates.items() if name.partition("/")[0] in asked}
    if "--list" in sys.argv:
        print(json.dumps(list(fates)))
        return
    with plan.with_name("calls").open("a") as calls:
        print(os.getpid(), *sys.argv[1:], file=calls)

    first = int(sys.argv[-1].removeprefix("--first="))
    spoilt = False
    for name, fate in list(fates.items())[first:]:
        _, variant, _, shape = name.split("/")
        emit = partial(emit_row, name)
        if spoilt or fate == "wrong":
            emit(failed(variant, shape, "an illegal memory access"))
            spoilt = True  # as a CUDA error would stick
        elif fate == "skip":
            emit(failed(variant, shape, "skipped: it does not fit"))
        elif fate == "nan":
            emit(timed(variant, int(shape), median_s=float("nan")))
        elif fate == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        elif fate == "unusable":
            print("the NVIDIA driver is too old", file=sys.stderr)
            sys.exit(2)
        elif fate == "hang":
            time.sleep(60)
        else:
            emit(timed(variant, int(shape)), "a kernel's\nprintf" if fate == "chatter" else "")


if __name__ == "__main__":
    main()
