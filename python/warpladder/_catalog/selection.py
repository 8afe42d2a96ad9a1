"""What a command is asked to run."""

from collections.abc import Iterable
from dataclasses import dataclass

from warpladder._catalog.problems import Problem, all_problems, find_problem
from warpladder._catalog.stages import Stage, find_stage


@dataclass(frozen=True)
class Selection:
    stages: tuple[Stage, ...]
    problems: tuple[Problem, ...]
    """Those of the stages, and any other that was named. Each brings its library along."""
    narrowed_by: tuple[str, ...] = ()
    """The flags that keep it from being everything."""

    def flags(self, problem: Problem) -> list[str]:
        """Its share of one problem, as the C++ programs take it."""
        own = (stage for stage in self.stages if stage.problem == problem.name)
        return [f"--stage={stage.name}" for stage in (*own, problem.library)]


def select(stages: Iterable[str] = (), problems: Iterable[str] = ()) -> Selection:
    """Everything, if nothing is named."""
    named, whole = list(map(find_stage, stages)), list(map(find_problem, problems))
    narrowed_by = ("--stage",) * bool(named) + ("--problem",) * bool(whole)
    if not narrowed_by:
        whole = list(all_problems().values())
    chosen = dict.fromkeys([*named, *(stage for problem in whole for stage in problem.stages)])
    names = dict.fromkeys([*(stage.problem for stage in named), *(one.name for one in whole)])
    return Selection(tuple(chosen), tuple(map(find_problem, names)), narrowed_by)
