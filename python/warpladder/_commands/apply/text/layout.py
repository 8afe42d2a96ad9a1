"""What the user has said about their text files."""

from dataclasses import dataclass, field

SPACES = " "
NONE = "\x1f"  # a character that no table holds
SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": SPACES, "none": NONE}
"""By their names for --separator, in order of trust: the first three leave room for 1,5."""


@dataclass(frozen=True)
class Layout:
    columns: tuple[str, ...] = ()
    decimal: str | None = None
    skip: int = 0
    separator: str | None = None
    row_names: bool | None = None
    comments: bool | None = None
    header: bool | None = None
    skip_lines: frozenset[int] = frozenset()
    all_rows: bool = False
    holds_pairs: bool = field(default=False, compare=False)
    """Set by the problem, and by no flag: a list of pairs often starts with 0,1."""
