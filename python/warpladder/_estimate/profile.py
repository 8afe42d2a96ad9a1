"""All that a launch asks of a card. It has no time in it, so one profile serves for every card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from warpladder._estimate.steps import Step
from warpladder._machine_code.kernels import Resources
from warpladder._sim.report import Place


@dataclass(frozen=True, eq=False)
class Access:
    """A step of the source on memory, as the compiler carried it out."""

    step: Step
    issued: float
    """Requests, where `step` has those that the simulator saw."""
    passes: float
    skips_l1: bool = False
    is_float: bool = False
    """Of an atomic. In shared memory, that makes it a loop which tries until it gets through."""
    one_for_warp: bool = False
    """The compiler combines the lanes' operands, and makes one atomic of them."""


@dataclass(frozen=True)
class Wait:
    kind: str
    place: Place
    times: float
    """In one block, for the warp that has most to do."""
    loads: tuple[tuple[int, float], ...] = ()
    """Those in flight together: the number of each one's access, and how many there are."""


@dataclass(frozen=True)
class Profile:
    name: str
    blocks: float
    threads: int
    resources: Resources
    instructions: Mapping[str, Mapping[Place, float]]
    """By kind and by line, for all warps together."""
    accesses: Sequence[Access]
    waits: Sequence[Wait]
    hand_overs: float = 0
    """From block to block, one after another."""
    hand_over_place: Place | None = None

    def with_blocks(self, blocks: float) -> "Profile":
        """For another grid of blocks that each do the same."""
        factor = blocks / self.blocks
        return replace(
            self,
            blocks=blocks,
            instructions={
                kind: {place: count * factor for place, count in lines.items()}
                for kind, lines in self.instructions.items()
            },
            accesses=[
                replace(
                    one,
                    step=one.step.times(factor),
                    issued=one.issued * factor,
                    passes=one.passes * factor,
                )
                for one in self.accesses
            ],
            hand_overs=self.hand_overs * factor,
        )


@dataclass(frozen=True)
class Call:
    """The launches that one call makes for one input."""

    type: str
    shape: str
    launches: Sequence[Profile]
    rounds: float = 0
    """If the host steers: how often it makes those launches, and then waits for a result."""
