"""The shape of a campaign's rules. data/rules.toml explains each key."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from campaign.counts import MAX_MISSIONS, MAX_MODIFIER
from campaign.i18n import language
from campaign.rules.traits import Trait

FORMAT = 1
"""The newest version of the rules file that this release reads."""

Fate = Literal["held", "disengaged", "retreated", "routed", "surrendered", "destroyed"]

Flag = Annotated[bool, Field(strict=True)]
Shift = Annotated[int, Field(strict=True, ge=-MAX_MODIFIER, le=MAX_MODIFIER)]
Small = Annotated[int, Field(strict=True, ge=0, le=20)]
Step = Annotated[int, Field(strict=True, ge=1, le=20)]
Sides = Annotated[int, Field(strict=True, ge=4, le=20)]
Percent = Annotated[int, Field(strict=True, ge=0, le=100)]
Amount = Annotated[Decimal, Field(ge=0, le=100_000, decimal_places=2)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, populate_by_name=True)


class Words(Section):
    """A text in both languages; as a string, the current one."""

    en: str
    pt_br: str = Field(alias="pt-BR")

    def __str__(self) -> str:
        return self.pt_br if language() == "pt-BR" else self.en


class Term(Section):
    name: Words


class TroopType(Term):
    value: Amount
    archetype: str | None = None
    takes_ranged: Flag = True
    gear: Words | None = None
    cost: Amount | None = None


class RangedTraining(Term):
    value: Amount


class Quality(Term):
    missions: Annotated[int, Field(strict=True, ge=0, le=MAX_MISSIONS)] = 0
    untrained: Flag = False
    percent: Annotated[int, Field(strict=True, ge=-99, le=1000)]


class Rank(Term):
    bonus: Shift


class ConditionRule(Term):
    group: str | None = None
    battle: Shift = 0
    enemy_battle: Shift = 0
    morale: Shift = 0
    surrenders: Flag = False


class Archetype(Term):
    attributes: dict[str, Trait]
    skills: dict[str, Trait]
    charisma: Shift
    pace: Small
    parry: Small
    toughness: Step
    gear: Words


class DiceRules(Section):
    target: Step
    raise_step: Step
    wild_die: Sides
    wound_penalty: Small
    unskilled: Trait


class CharacterRules(Section):
    rank: str
    bennies: Small
    battle: Trait
    spirit: Trait
    vigor: Trait
    fighting: Trait
    toughness_base: Small
    wound_step: Step
    wild_card_falls: Step
    extra_falls: Step


class BattleRules(Section):
    minimum_tokens: Step
    token_bonus: Small
    tokens_per_success: Step


class HeroResult(Section):
    bonus: Shift
    damage: Small


class HeroRules(Section):
    token_modifier: Small
    damage_die: Sides
    failure: HeroResult
    success: HeroResult
    one_raise: HeroResult
    two_raises: HeroResult


class MoraleRules(Section):
    token_penalty: Small
    after_percent_lost: Percent
    roll_per_token: Flag
    both_fail: Literal["worse", "draw", "fight-on"]


class AftermathRules(Section):
    losses: Flag
    recovery: Flag
    recovery_die: Sides
    recovered_percent: Percent
    destroyed_percent: Percent
    missions: Small
    recover_on: dict[Fate, Step]


class Rules(Section):
    format: Literal[1]
    tokens: Annotated[int, Field(strict=True, ge=1, le=30)]
    dice: DiceRules
    character: CharacterRules
    battle: BattleRules
    heroes: HeroRules
    morale: MoraleRules
    aftermath: AftermathRules
    types: dict[str, TroopType]
    ranged: dict[str, RangedTraining]
    qualities: dict[str, Quality]
    ranks: dict[str, Rank]
    conditions: dict[str, ConditionRule]
    archetypes: dict[str, Archetype]
