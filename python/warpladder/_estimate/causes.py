"""The terms of an estimate, and the causes that each can name."""

from enum import Enum

from warpladder._sim.report import Place


class Resource(Enum):
    MEMORY = "memory"
    L2 = "L2 cache"
    ATOMICS = "atomics"
    L1 = "L1 and shared memory"
    INSTRUCTIONS = "instructions"
    WAITING = "waiting within blocks"
    HAND_OVERS = "waiting between blocks"
    STARTS = "starting blocks"
    LAUNCH = "launching"


class Cause(Enum):
    BYTES = "the bytes that go to and from memory"
    SCATTERED_IN_MEMORY = "scattered accesses, which use little of what memory delivers"
    L2_BYTES = "the bytes that go through the L2 cache"
    SCATTERED_LOADS = "loads whose lanes each go to another line of the L2 cache"
    SCATTERED_STORES = "stores whose lanes each go to another line of the L2 cache"
    LOCAL = "a local array or spilled registers, which are kept in memory"
    ONE_ADDRESS = "atomics that take turns on one address"
    MANY_ADDRESSES = "the number of atomics in global memory"
    REQUESTS = "the number of loads and stores that go through L1"
    UNCOALESCED = "requests that need several passes through L1"
    SHARED = "the number of accesses to shared memory"
    BANK_CONFLICTS = "bank conflicts in shared memory"
    SHARED_ATOMICS = "atomics in shared memory"
    CONSTANTS = "lanes that load different constants"
    SHUFFLES = "the number of shuffles"
    ISSUE = "the number of instructions"
    FLOAT = "arithmetic on floats"
    DOUBLE = "arithmetic on doubles"
    INTEGER = "arithmetic and logic on integers"
    SPECIAL = "special functions and conversions"
    BARRIERS = "the chain of barriers in each block"
    LOAD_LATENCY = "the latency of loads, with too few of them in flight"
    DEPENDENT = "a chain of instructions that each need the last, with too few warps to hide it"
    HAND_OVERS = "the chain from block to block"
    STARTS = "starting so many blocks"
    LAUNCH = "the cost of launching"
    HOST = "the host, which waits for a result in every round"


Part = tuple[Cause, Place | None, float]
"""The seconds that one cause on one line accounts for."""
