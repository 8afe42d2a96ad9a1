"""A learner's kernel, called on arrays."""

import numpy as np
import pytest

from array_kinds import ON_GPU, require_an_engine
from warpladder._catalog.stages import all_exercises, find_stage
from warpladder._commands import cell_magics, race
from warpladder._commands.own_kernel import JOBS
from warpladder._system.errors import UnusableError

RANDOM = np.random.default_rng(1)
X = RANDOM.random((9, 70), np.float32)
BYTES = RANDOM.integers(0, 256, 500, np.uint8)
OFFSETS = np.array([0, 0, 5, 600, 600, X.size], np.int32)
ARGUMENTS = {
    "03": (X,),
    "11": (X,),
    "15": (X,),
    "22": (X[:, 1:],),
    "26": (X.T,),
    "28": (X,),
    "31": (BYTES, BYTES[::-1]),
    "33": (X,),
    "36": (X, 0.9),
    "41": (BYTES.reshape(-1, 2).astype(np.int32),),
    "51": (X,),
    "54": (X, X[0], X[1]),
    "55": (X, X[::-1], X.mean(1), (X.var(1) + 1e-5) ** -0.5, X[0]),
    "56": (X, np.arange(len(X)) % 3),
    "61": (X, 0.5),
    "64": (BYTES,),
    "67": (X, X, X[:, 0]),
    "72": (X, OFFSETS),
    "73": (X, OFFSETS),
    "83": (BYTES.view(np.uint32).reshape(5, -1),),
}


@pytest.fixture(autouse=True)
def engine():
    require_an_engine()


def test_every_exercise_can_be_called_and_raced():
    problems = {stage.problem for stage in all_exercises().values()}
    assert problems == set(JOBS) == {find_stage(n).problem for n in ARGUMENTS}


@pytest.mark.parametrize("number", ARGUMENTS)
@pytest.mark.quick_for(r"03|61")
def test_a_stages_own_kernel_agrees_with_the_library(number, capsys):
    race.race(race.own_kernel(number, find_stage(number).kernel), ARGUMENTS[number])
    printed = capsys.readouterr().out
    assert printed.startswith("Your result agrees with the library's.")
    assert ("Nothing can be timed here" if race._why_untimed() else "as fast as yours") in printed


def test_a_type_that_pytorch_lacks_leaves_it_out_of_the_race():
    def peer():
        raise NotImplementedError("not implemented for 'UInt32'\nand much more")

    assert race._why_not_in_pytorch(peer).endswith("arrays: not implemented for 'UInt32'")
    assert race._why_not_in_pytorch(lambda: 1) is None


def with_cell(monkeypatch, old, new):
    stage = find_stage("03")
    text = stage.kernel.read_text("utf-8")
    assert old in text
    monkeypatch.setitem(cell_magics.checked_cells, stage.name, text.replace(old, new))
    return race.own_kernel("3", None)


def test_a_wrong_kernel_is_not_raced(monkeypatch, capsys):
    race.race(with_cell(monkeypatch, "stride > 0", "stride > 1"), (np.ones(64, np.float32),))
    assert "differ: element 0 is 32, and the library's is 64" in capsys.readouterr().out


@pytest.mark.skipif(ON_GPU, reason="there is a GPU, so the simulator is not used")
def test_the_simulator_names_a_fault(monkeypatch):
    with pytest.raises(RuntimeError, match=r"your kernel 03 of float32 is faulty at line \d+"):
        with_cell(monkeypatch, "__syncthreads();", "")(X)


@pytest.mark.slow
def test_the_backward_stage_gives_the_three_gradients_that_pytorch_does():
    torch = pytest.importorskip("torch")
    tensors = [torch.from_numpy(one.copy()) for one in ARGUMENTS["55"][:4]]
    own = race.own_kernel("55", find_stage("55").kernel)(*ARGUMENTS["55"][:4])
    right = race._rivals("layer_norm_backward")["PyTorch"](*tensors)
    assert race._disagreement(own, right) is None
    assert race._disagreement((own[0], own[2], own[1]), right).startswith("in result 1, element")


def test_wrong_arguments_are_named():
    kernel = race.own_kernel("54", find_stage("54").kernel)
    with pytest.raises(ValueError, match="x must have 2 dimensions"):
        kernel(X[0])
    with pytest.raises(ValueError, match=r"weight must have shape \(70,\)"):
        kernel(X, X[:, 0])
    with pytest.raises(TypeError, match=r"x, weight\?, bias\?"):
        kernel(X, None, None, None)


def test_with_no_kernel_it_says_how_to_begin(monkeypatch, tmp_path):
    monkeypatch.setattr(race, "DEFAULT", tmp_path)
    with pytest.raises(UnusableError, match="Begin with %start 09"):
        race.own_kernel("09", None)


@pytest.mark.parametrize("offsets", [[1, X.size], [0, X.size + 1], [0, 9, 5, X.size], []])
def test_offsets_that_a_stage_could_not_trust_are_refused(offsets):
    kernel = race.own_kernel("70", find_stage("70").kernel)
    with pytest.raises(ValueError, match="offsets must start at 0"):
        race.race(kernel, (X, np.array(offsets, np.int32)))
