"""How the tools read Nsight Compute's CSV. The log here is made up, in its layout."""

import runpy

from warpladder._system.paths import ROOT

LOG = """\
==PROF== Connected to process 1
{"name": "sum/03/f32/8", "status": "right"}
"ID","Kernel Name","time","sectors"
"","","ns","sector"
"0","stage_begins()","1","0"
"1","sum_blocks(const float *, float *)","1,234.5","4,096"
"2","stage_ends()","1","0"
"3","judge()","9","9"
"""


def test_a_case_gets_the_figures_of_the_launches_between_its_marks():
    tool = runpy.run_path(str(ROOT / "tools" / "take_hardware_counts.py"))
    launches = tool["read_launches"](LOG, ["time", "sectors"])
    assert tool["by_case"](LOG.splitlines(), launches) == {
        "sum/03/f32/8": [{"time": 1234.5, "sectors": 4096}]
    }
