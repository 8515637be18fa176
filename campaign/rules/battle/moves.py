"""What is fed to the engine: dice, Bennies, and the GM's orders."""

from decimal import Decimal
from typing import Literal

from campaign.base.immutable import immutable
from campaign.rules.dice import Shown
from campaign.rules.forces import Banner, Condition, Fighter, Side, Skill, Troop


@immutable()
class Roller:
    """Who makes a roll: a hero by place in the side's list, or else the commander."""

    side: Side
    hero: int | None = None


@immutable()
class Roll:
    """With no `who`, it answers the next roll in the usual order."""

    shown: Shown
    who: Roller | None = None
    kind: Literal["roll"] = "roll"


@immutable()
class SpendBenny:
    """With no `who`, it is for the last roll. Where it could reroll or `soak`, it rerolls."""

    shown: Shown
    who: Roller | None = None
    soak: bool = False
    kind: Literal["benny"] = "benny"


@immutable()
class ChangeCondition:
    side: Side
    condition: Condition
    change: Literal["set", "lifted", "next-round"]
    kind: Literal["condition"] = "condition"


@immutable()
class SendHero:
    """Brings in a hero who was not on the field."""

    side: Side
    hero: Fighter
    kind: Literal["send-hero"] = "send-hero"


@immutable()
class OrderHero:
    """`hero` is a place in the side's list of heroes; no `skill` keeps the present one."""

    side: Side
    hero: int
    resting: bool
    skill: Skill | None = None
    kind: Literal["order-hero"] = "order-hero"


@immutable()
class ChangeTokens:
    side: Side
    change: int
    reason: str = ""
    kind: Literal["tokens"] = "tokens"


@immutable()
class Reinforce:
    """`beside` is the power that has just arrived with it: a faction is rounded as one body."""

    side: Side
    army: Banner
    troops: tuple[Troop, ...]
    heroes: tuple[Fighter, ...] = ()
    beside: Decimal = Decimal(0)
    kind: Literal["reinforce"] = "reinforce"


@immutable()
class OverruleMorale:
    side: Side
    kind: Literal["overrule-morale"] = "overrule-morale"


@immutable()
class Retreat:
    side: Side
    kind: Literal["retreat"] = "retreat"


@immutable()
class Disengage:
    reason: Literal["nightfall", "truce"]
    kind: Literal["disengage"] = "disengage"


@immutable()
class TellStory:
    text: str
    kind: Literal["story"] = "story"


@immutable()
class OverruleLosses:
    """`troop` is a place in the side's list of troops; None waives all the side's losses."""

    side: Side
    troop: int | None
    lost: int = 0
    kind: Literal["overrule-losses"] = "overrule-losses"


@immutable()
class WaiveMission:
    kind: Literal["waive-mission"] = "waive-mission"


@immutable()
class Delegate:
    """From now on the tool rolls for this side, or for neither."""

    side: Side | None
    kind: Literal["delegate"] = "delegate"


@immutable()
class TakeBonus:
    """Gives up the battle effect that a raise has earned, for a plain bonus to Battle."""

    who: Roller
    kind: Literal["take-bonus"] = "take-bonus"


@immutable()
class Lead:
    """For one round, given before the leader's roll. No `manoeuvre` means to lead no unit.

    `hero` and `troop` are places in the side's lists.
    """

    side: Side
    hero: int | None
    manoeuvre: str | None = None
    troop: int | None = None
    kind: Literal["lead"] = "lead"


@immutable()
class ChooseForAll:
    """For the coming round, the tool chooses the manoeuvres of everyone who has no order."""

    kind: Literal["choose-for-all"] = "choose-for-all"


@immutable()
class Withdraw:
    """`army` and `successor` are places. The successor takes over if the commander leaves."""

    side: Side
    army: int
    successor: int | None = None
    kind: Literal["withdraw"] = "withdraw"


@immutable()
class ChangeCommander:
    side: Side
    hero: int
    kind: Literal["change-commander"] = "change-commander"


BetweenRounds = (
    ChangeCondition
    | SendHero
    | OrderHero
    | ChangeTokens
    | Reinforce
    | Retreat
    | Disengage
    | ChooseForAll
    | Withdraw
    | ChangeCommander
)
OtherOrder = (
    OverruleMorale | TellStory | OverruleLosses | WaiveMission | Delegate | TakeBonus | Lead
)
Order = BetweenRounds | OtherOrder
Move = Roll | SpendBenny | Order
