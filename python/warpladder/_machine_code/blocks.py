"""Cuts a kernel's instructions into basic blocks, which run from start to end."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from warpladder._machine_code.listing import Instruction
from warpladder._machine_code.opcodes import kind_of


@dataclass(eq=False)
class Block:
    instructions: list[Instruction]
    successors: list["Block"] = field(default_factory=list)
    callee: "Block | None" = None
    may_end: bool = False

    @property
    def address(self) -> int:
        return self.instructions[0].address

    @property
    def last(self) -> Instruction:
        return self.instructions[-1]


@dataclass(frozen=True)
class Loop:
    """The blocks from a branch's target down to that branch."""

    head: Block
    tail: Block

    def holds(self, block: Block) -> bool:
        return self.head.address <= block.address <= self.tail.address

    @property
    def length(self) -> int:
        return self.tail.last.address - self.head.address


def _link(block: Block, following: Block | None, labelled: dict[str, Block]) -> None:
    last = block.last
    targets = [labelled[label] for label in last.targets if label in labelled]
    goes_on = bool(last.guard) or kind_of(last) != "branch"
    if last.name == "CALL":
        block.callee, goes_on = next(iter(targets), None), True
    elif last.name in ("EXIT", "RET"):
        block.may_end = True
    elif "DIV" in last.modifiers:
        goes_on = True  # it leads to a copy of the code for a warp that has split
    elif kind_of(last) == "branch":
        block.successors += dict.fromkeys(targets)
        goes_on = goes_on or (last.name == "BRA" and not last.operands.startswith("`"))
    if goes_on and following and following not in block.successors:
        block.successors.append(following)
    block.may_end = block.may_end or not block.successors


def blocks_of(instructions: Sequence[Instruction]) -> list[Block]:
    """Those that can be reached, in order."""
    targets = {label for one in instructions if kind_of(one) == "branch" for label in one.targets}
    blocks: list[Block] = []
    for one in instructions:
        if not blocks or targets.intersection(one.labels) or kind_of(blocks[-1].last) == "branch":
            blocks.append(Block([]))
        blocks[-1].instructions.append(one)
    labelled = {label: block for block in blocks for label in block.instructions[0].labels}
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        _link(block, following, labelled)

    reached: set[Block] = set()
    pending = blocks[:1]
    while pending:
        if (block := pending.pop()) not in reached:
            reached.add(block)
            pending += [*block.successors, *filter(None, [block.callee])]
    return [block for block in blocks if block in reached]


def loops_of(blocks: Sequence[Block]) -> list[Loop]:
    """Shortest first, so that an inner loop comes before those around it."""
    tails = {
        head: tail for tail in blocks for head in tail.successors if head.address <= tail.address
    }
    return sorted((Loop(*ends) for ends in tails.items()), key=lambda loop: loop.length)
