"""A campaign's rules, and what a change of them did."""

from dataclasses import dataclass
from decimal import Decimal

from campaign.records.roster import HeroChange, UnitChange
from campaign.rules.house.differences import Difference
from campaign.rules.ruleset import Rules


@dataclass(frozen=True, kw_only=True)
class Rulebook:
    campaign: str | None
    """None outside a campaign, where the rules are the defaults."""
    rules: Rules
    house_rules: tuple[Difference, ...]
    """From the defaults to these rules."""


@dataclass(frozen=True)
class Preset:
    name: str
    summary: str
    in_use: bool
    """Whether using it would change nothing."""


@dataclass(frozen=True)
class ArmyShift:
    name: str
    power_before: Decimal
    power: Decimal


@dataclass(frozen=True, kw_only=True)
class RulesChange:
    """`units`, `heroes` and `armies` are only those that the change moved."""

    before: Rules
    after: Rules
    differences: tuple[Difference, ...] = ()
    units: tuple[UnitChange, ...] = ()
    heroes: tuple[HeroChange, ...] = ()
    armies: tuple[ArmyShift, ...] = ()
    open_battle: int | None = None
    """The number of the battle that goes on under the rules that it began with."""
    presets: tuple[Preset, ...] = ()
