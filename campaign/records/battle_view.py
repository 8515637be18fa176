"""A battle as one audience may know it: plain words and numbers, with nothing left to hide."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from campaign.rules.forces import Side

PassageKind = Literal["roll", "damage", "losses", "order", "story", "end"]


class Emblem(NamedTuple):
    """What marks an army or a faction. Its shield is drawn from `name`, unless it has a picture."""

    name: str
    colour: str | None = None
    picture: str | None = None
    """A `data:` address."""


@dataclass(frozen=True, kw_only=True)
class TroopRow:
    """One unit, or several together. A count is in words where it is only roughly known."""

    name: str
    detail: str = ""
    soldiers: int | str
    power: Decimal | None
    lost: int | str | None
    left: int | None


@dataclass(frozen=True, kw_only=True)
class UnitRow(TroopRow):
    uid: str | None
    army: str
    quality: str
    """After the battle."""
    quality_before: str

    @property
    def promoted(self) -> bool:
        return self.quality != self.quality_before


@dataclass(frozen=True, kw_only=True)
class ArmyRow(TroopRow):
    uid: str | None
    emblem: Emblem


@dataclass(frozen=True, kw_only=True)
class Feat:
    """What a commander or a hero did. Of an enemy, the figures are left out."""

    hero: str
    army: str
    story: str
    brief: str
    """The story in a few words."""
    harm: str
    """A few words, or none if they came through unhurt."""
    uid: str | None = None
    sheet: str = ""
    rank: str = ""
    best_roll: int | None = None
    wounds: int = 0


@dataclass(frozen=True, kw_only=True)
class SideView:
    side: Side
    role: str
    name: str
    emblem: Emblem
    known: bool
    """False for the enemy, of whom only what shows across the field is given."""
    commander: str
    commander_sheet: str
    conditions: list[str]
    tokens: int
    total: TroopRow
    armies: list[ArmyRow]
    kinds: list[TroopRow]
    units: list[UnitRow]


@dataclass(frozen=True, kw_only=True)
class FoughtSide(SideView):
    won: bool
    fate: str
    reckoning: list[str]
    command: Feat
    heroes: list[Feat]

    @property
    def feats(self) -> list[Feat]:
        """The heroes', and the commander's if there is something to tell."""
        return [self.command] * bool(self.command.story) + self.heroes

    @property
    def promotions(self) -> list[UnitRow]:
        return [unit for unit in self.units if unit.promoted]


class Passage(NamedTuple):
    kind: PassageKind
    sentence: str
    working: tuple[str, ...]
    side: Side | None
    total: int | None


class RoundView(NamedTuple):
    """Round 0 is what came before the first. Tokens are the attacker's, then the defender's."""

    number: int
    tokens_before: tuple[int, ...]
    tokens: tuple[int, ...]
    passages: list[Passage]


@dataclass(frozen=True, kw_only=True)
class BattleView:
    number: int
    """As the reader counts their battles."""
    state: str
    title: str
    place: str
    date: str
    seed: int | None
    headline: str
    verdict: str
    outcome: str
    """The verdict with no word of dice, for the chronicle."""
    notice: str
    corrections: list[str]
    sides: list[FoughtSide]
    stories: list[str]
    desertions: list[str]
    """Who left the field, and who changed sides."""
    opening_sum: list[str]
    """How the two powers became tokens."""
    rounds: list[RoundView]
    """Empty for a battle that was fought without the tool, and where only a summary is wanted."""
