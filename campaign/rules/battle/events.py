"""What happened in a battle. Events hold outcomes, so they read the same whatever changes later.

`round` is the last round begun: 0 before the first, and the round just fought for what the GM does
between two. `who` and `army` are None for a stand-in commander.
"""

from decimal import Decimal
from typing import Literal

from campaign.base.immutable import immutable
from campaign.rules.dice import Check
from campaign.rules.forces import Banner, Condition, Fighter, Side, Skill, Troop
from campaign.rules.ruleset import Affected, Fate

Ending = Literal[
    "destroyed", "morale", "worse-roll", "both-broke", "retreat", "nightfall", "truce", "recorded"
]
ClashResult = Literal["victory", "marginal-victory", "draw"]


@immutable(kw_only=True)
class InRound:
    round: int


@immutable(kw_only=True)
class OfSide(InRound):
    side: Side


@immutable(kw_only=True)
class OfCharacter(OfSide):
    who: str | None
    army: str | None
    hero_place: int | None = None
    """In the side's list of heroes at the time. It puts the rolls of a step in order."""


@immutable(kw_only=True)
class RoundBegan(InRound):
    kind: Literal["round"] = "round"
    attacker_tokens: int
    defender_tokens: int


@immutable(kw_only=True)
class HeroRolled(OfCharacter):
    kind: Literal["hero"] = "hero"
    skill: str
    check: Check
    bonus: int
    damage_dice: int
    role: Literal["fray", "support"] = "fray"
    fatigue: int = 0
    """The levels gained."""
    effect: bool = False
    """Whether a battle effect follows."""
    wounding: bool = False
    """Whether wounds follow, with no roll for damage."""
    incapacitated: bool = False
    """Whether the Fatigue takes the hero out of the battle."""


@immutable(kw_only=True)
class EffectRolled(OfCharacter):
    """`shown` is empty where only the total was told. `effect` is an id from the rules."""

    kind: Literal["effect"] = "effect"
    shown: tuple[int, ...]
    total: int
    effect: str
    may_choose: bool


@immutable(kw_only=True)
class BonusTaken(OfCharacter):
    """The hero gave up `effect`, and took `bonus` to Battle instead."""

    kind: Literal["bonus-taken"] = "bonus-taken"
    bonus: int
    effect: str


@immutable(kw_only=True)
class WoundsTaken(OfCharacter):
    """Wounds with no roll for damage. `wounds` is what the soak left of them."""

    kind: Literal["wounds"] = "wounds"
    die: int | None
    soak: Check | None
    soaked: int
    wounds: int
    wounds_now: int
    incapacitated: bool


@immutable(kw_only=True)
class ManoeuvreOrdered(OfCharacter):
    """Only confirms an order. It is left out of the record, where the roll tells what was done."""

    kind: Literal["manoeuvre-ordered"] = "manoeuvre-ordered"
    manoeuvre: str | None
    unit: str | None


@immutable(kw_only=True)
class ManoeuvreRolled(OfCharacter):
    """`amount` is added to the roll that it `affects`, and `risk` to the unit's."""

    kind: Literal["manoeuvre"] = "manoeuvre"
    manoeuvre: str
    unit: str
    unit_army: str
    unit_uid: str | None
    countered: bool
    check: Check
    affects: Affected
    amount: int
    risk: Decimal


@immutable(kw_only=True)
class DamageTaken(OfCharacter):
    """`shown` is empty where only the total was told. `wounds` is what the soak left of them."""

    kind: Literal["damage"] = "damage"
    count: int
    sides: int
    shown: tuple[int, ...]
    total: int
    toughness: int
    soak: Check | None
    soaked: int
    wounds: int
    wounds_now: int
    incapacitated: bool


@immutable(kw_only=True)
class BattleRolled(OfCharacter):
    """`strikes` is the tokens that the roll is worth, even if the enemy has fewer.

    An `opposed` roll is worth none by itself, and its check's successes mean nothing.
    """

    kind: Literal["battle"] = "battle"
    check: Check
    strikes: int
    opposed: bool = False


@immutable(kw_only=True)
class ClashDecided(InRound):
    kind: Literal["clash"] = "clash"
    winner: Side | None
    result: ClashResult
    attacker_total: int
    defender_total: int


@immutable(kw_only=True)
class TokensLost(InRound):
    kind: Literal["losses"] = "losses"
    attacker_lost: int
    defender_lost: int
    attacker_tokens: int
    defender_tokens: int
    attacker_returned: int = 0
    defender_returned: int = 0
    """Tokens of earlier rounds that a battle effect gave back, before these were lost."""


@immutable(kw_only=True)
class PointsUnused(OfSide):
    """Help that changed no roll this round. `saved` is the percent of its losses saved so far."""

    kind: Literal["points-unused"] = "points-unused"
    points: int
    saved: int


@immutable(kw_only=True)
class MoraleRolled(OfCharacter):
    kind: Literal["morale"] = "morale"
    check: Check


@immutable(kw_only=True)
class BothFoughtOn(InRound):
    """Both sides failed morale, under the house rule by which neither then breaks."""

    kind: Literal["fought-on"] = "fought-on"


@immutable(kw_only=True)
class Ended(InRound):
    kind: Literal["end"] = "end"
    reason: Ending
    winner: Side | None
    attacker_fate: Fate
    defender_fate: Fate

    def fate(self, side: Side) -> Fate:
        return self.attacker_fate if side == "attacker" else self.defender_fate


@immutable(kw_only=True)
class RecoveryRolled(OfSide):
    kind: Literal["recovery"] = "recovery"
    die: int
    needed: int
    recovered: bool


@immutable(kw_only=True)
class ConditionChanged(OfSide):
    kind: Literal["condition"] = "condition"
    condition: Condition
    change: Literal["set", "lifted", "next-round"]


@immutable(kw_only=True)
class HeroJoined(OfSide):
    kind: Literal["hero-joined"] = "hero-joined"
    hero: Fighter


@immutable(kw_only=True)
class HeroOrdered(OfCharacter):
    kind: Literal["hero-ordered"] = "hero-ordered"
    resting: bool
    skill: Skill


@immutable(kw_only=True)
class TokensChanged(OfSide):
    kind: Literal["tokens"] = "tokens"
    change: int
    tokens: int
    reason: str


@immutable(kw_only=True)
class Reinforced(OfSide):
    kind: Literal["reinforced"] = "reinforced"
    army: Banner
    troops: tuple[Troop, ...]
    power: Decimal
    change: int
    tokens: int
    betrayal: bool = False
    """The army had withdrawn from the other side."""


@immutable(kw_only=True)
class ArmyWithdrew(OfSide):
    """`side_name` is what the side is called from now on."""

    kind: Literal["withdrew"] = "withdrew"
    army: Banner
    troops: tuple[Troop, ...]
    heroes: tuple[Fighter, ...]
    change: int
    tokens: int
    side_name: str


@immutable(kw_only=True)
class CommanderChanged(OfSide):
    kind: Literal["commander"] = "commander"
    commander: Fighter
    former: str | None


@immutable(kw_only=True)
class MoraleOverruled(OfSide):
    kind: Literal["morale-overruled"] = "morale-overruled"


@immutable(kw_only=True)
class StoryTold(InRound):
    kind: Literal["story"] = "story"
    text: str


@immutable(kw_only=True)
class LossesOverruled(OfSide):
    """With no `unit`, all the side's losses were waived."""

    kind: Literal["losses-overruled"] = "losses-overruled"
    army: str | None
    unit: str | None
    lost: int


@immutable(kw_only=True)
class MissionWaived(InRound):
    kind: Literal["mission-waived"] = "mission-waived"


Event = (
    RoundBegan
    | HeroRolled
    | DamageTaken
    | BattleRolled
    | TokensLost
    | MoraleRolled
    | BothFoughtOn
    | Ended
    | RecoveryRolled
    | ConditionChanged
    | HeroJoined
    | HeroOrdered
    | TokensChanged
    | Reinforced
    | MoraleOverruled
    | StoryTold
    | LossesOverruled
    | MissionWaived
    | EffectRolled
    | BonusTaken
    | WoundsTaken
    | ManoeuvreOrdered
    | ManoeuvreRolled
    | ClashDecided
    | ArmyWithdrew
    | CommanderChanged
    | PointsUnused
)

Checked = HeroRolled | ManoeuvreRolled | BattleRolled | MoraleRolled
Harmed = DamageTaken | WoundsTaken
Rolled = Checked | Harmed | EffectRolled | RecoveryRolled
"""What a roll itself gives, apart from all that follows from it."""

AFTER_THE_FIGHTING = (RecoveryRolled, LossesOverruled, MissionWaived)
