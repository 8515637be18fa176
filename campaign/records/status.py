"""Where a campaign stands before a game."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from campaign.records.history import StepRecord
from campaign.records.roster import ArmySummary, HeroRecord
from campaign.rules.ruleset import Rules

if TYPE_CHECKING:
    from campaign.records.battle import BattleRecord
    from campaign.records.war import Outlook


class NearPromotion(NamedTuple):
    """A unit that one more mission would promote."""

    army: str
    name: str
    soldiers: int
    quality: str
    next_quality: str


@dataclass(frozen=True, kw_only=True)
class Status:
    name: str
    rules: Rules
    armies: tuple[ArmySummary, ...]
    open_battle: "BattleRecord | None"
    war: "Outlook | None"
    """None for a campaign with no clock and no purse."""
    unwell: tuple[HeroRecord, ...]
    """The wounded, the tired and the captive; the worst hurt first."""
    near_promotion: tuple[NearPromotion, ...]
    """The largest first."""
    latest: tuple[StepRecord, ...]
    """Oldest first."""
