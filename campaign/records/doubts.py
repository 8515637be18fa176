"""What a file leaves in doubt, and the GM's answers."""

from dataclasses import dataclass
from typing import NamedTuple


class ColumnAnswer(NamedTuple):
    """Where a field is, in any table that has the headers `among`. Headers are folded."""

    field: str
    among: tuple[str, ...]
    chosen: tuple[str, ...]
    """None, one, or several that are multiplied or joined. A factor is written `*100`."""


class Choice(NamedTuple):
    typed: str
    """As --column takes it: `Qty*Size`."""
    samples: tuple[str, ...]
    answer: ColumnAnswer
    hidden: bool = False


@dataclass(frozen=True)
class ColumnDoubt:
    cell: str
    field: str
    choices: tuple[Choice, ...]


@dataclass
class WordDoubt:
    """A word that is no type, or no training. `field` says which it should be."""

    field: str
    word: str
    cells: list[str]
    is_name: bool = False
    """It is the name of a new unit, in a table that has no column of types."""


class WordAnswer(str):
    """As --word takes it."""


class HeadingDoubt(NamedTuple):
    """A heading that may name an army, or a part of one as the heading `other` does."""

    cell: str
    text: str
    other: str


class HeadingAnswer(NamedTuple):
    text: str
    is_army: bool


Doubt = ColumnDoubt | WordDoubt | HeadingDoubt


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    army: str | None = None
    """For rows that name none. It leaves out those of other armies."""
    columns: tuple[str, ...] = ()
    """As typed after --column."""
    answers: tuple[ColumnAnswer, ...] = ()
    """Given at the terminal just now."""
    remembered: tuple[ColumnAnswer, ...] = ()
    """Given to earlier imports, the oldest first."""
    sections: tuple[str, ...] = ()
    """Headings that the GM says name a part of an army."""
    include_fallen: bool = False
