"""What happens between battles, as dated facts. Their shape is part of the file's format."""

from decimal import Decimal
from typing import Literal

from campaign.base.immutable import immutable
from campaign.rules.dice import Check
from campaign.rules.ruleset import Fate

HappeningKind = Literal[
    # A battle's toll, and what becomes of it.
    "dead",
    "wounded",
    "captured",
    "surrendered",
    "returned",
    "released",
    "removed",
    # Heroes.
    "healed",
    "fit",
    "worsened",
    "rested",
    "up-again",
    "roll-due",
    # Purses.
    "pay",
    "dry",
    "desertion",
    # Sieges.
    "began",
    "joined",
    "left",
    "bombardment",
    "walls",
    "breach",
    "sickness",
    "last-food",
    "hunger",
    "held",
    "surrender",
    "assault",
    "sortie",
    "relief",
    "taken",
    "lifted",
    # A note whose day has come.
    "reminder",
]


@immutable()
class Party:
    """An army, with the name and the faction that it had at the time."""

    uid: str
    name: str
    faction: str


@immutable()
class Share:
    """How many soldiers of one unit."""

    name: str
    soldiers: int


@immutable(kw_only=True)
class Happening:
    """Each kind fills the fields that it needs."""

    kind: HappeningKind
    day: int
    step: int = 0
    armies: tuple[Party, ...] = ()
    """To whom it happened."""
    others: tuple[Party, ...] = ()
    """Their captors, or their enemies in a siege."""
    name: str = ""
    """What `armies` are called together: a faction's name, for a whole side of a siege."""
    other_name: str = ""
    units: tuple[Share, ...] = ()
    who: str = ""
    """The hero, or the commander who rolled."""
    heroes: tuple[str, ...] = ()
    """Those taken captive."""
    check: Check | None = None
    wounds: int = 0
    """How many the hero has now."""
    siege: int | None = None
    place: str = ""
    walls: str | None = None
    """As they stand now."""
    battle: int | None = None
    fate: Fate | None = None
    """What became of `armies` in that battle."""
    amount: Decimal | None = None
    """A ransom, or a pay day's bill."""
    income: Decimal | None = None
    balance: Decimal | None = None
    text: str = ""
    """A reminder's words."""

    @property
    def soldiers(self) -> int:
        return sum(unit.soldiers for unit in self.units)

    @property
    def army(self) -> str:
        return self.name or " + ".join(it.name for it in self.armies)

    @property
    def other(self) -> str:
        return self.other_name or " + ".join(it.name for it in self.others)
