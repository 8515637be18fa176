"""The shape of a campaign's rules. data/rules.toml explains each key."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic_core import CoreSchema, core_schema

from campaign.base.counts import MAX_MISSIONS, MAX_MODIFIER
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import language
from campaign.base.text import excerpt

FORMAT = 3
"""The newest version of the rules file that this release reads."""

Fate = Literal["held", "disengaged", "retreated", "routed", "surrendered", "destroyed"]
Affected = Literal["battle", "enemy_battle", "morale", "enemy_morale"]
"""The roll that a battle effect or a manoeuvre changes."""
AFFECTED: tuple[Affected, ...] = get_args(Affected)

Flag = Annotated[bool, Field(strict=True)]
Shift = Annotated[int, Field(strict=True, ge=-MAX_MODIFIER, le=MAX_MODIFIER)]
Small = Annotated[int, Field(strict=True, ge=0, le=20)]
Step = Annotated[int, Field(strict=True, ge=1, le=20)]
Sides = Annotated[int, Field(strict=True, ge=4, le=20)]
Percent = Annotated[int, Field(strict=True, ge=0, le=100)]
Amount = Annotated[Decimal, Field(ge=0, le=100_000, decimal_places=2)]
Factor = Annotated[Decimal, Field(ge=1, le=100, decimal_places=2)]
Days = Annotated[int, Field(strict=True, ge=1, le=1000)]
Tags = tuple[str, ...]
LIFELESS = ("undead", "construct")
_LIFELESS_IN_PORTUGUESE = ("morto-vivo", "mortos-vivos", "constructo", "construto")

_TRAIT = re.compile(r"(?:1?d)?(4|6|8|10|12)([+-][0-9]{1,2})?")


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
    tags: Tags = ()

    @property
    def is_engine(self) -> bool:
        return "engine" in self.tags

    @property
    def is_alive(self) -> bool:
        """Only the living sicken, starve, desert, and fall wounded or captive."""
        return not any(tag in self.tags for tag in LIFELESS + _LIFELESS_IN_PORTUGUESE)


class RangedTraining(Term):
    value: Amount


@immutable()
class Trait:
    sides: int
    bonus: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _TRAIT.fullmatch("".join(text.lower().replace("−", "-").split()))
        if not found or abs(int(found[2] or 0)) > MAX_MODIFIER:
            raise Refusal(
                _(
                    '"{text}" is not a trait. Give d4, d6, d8, d10 or d12, with a bonus or '
                    "penalty of up to {limit} if it has one: d8+2.",
                    text=excerpt(text),
                    limit=MAX_MODIFIER,
                )
            )
        return cls(int(found[1]), int(found[2] or 0))

    @property
    def worth(self) -> int:
        """Orders traits: a step of the die is worth about as much as +1."""
        return self.sides // 2 + self.bonus

    def __str__(self) -> str:
        return f"d{self.sides}{self.bonus:+}" if self.bonus else f"d{self.sides}"

    @classmethod
    def __get_pydantic_core_schema__(cls, *_unused: Any) -> CoreSchema:
        """Rules files and saved battles hold a trait as its text."""

        def validate(value: object) -> Trait:
            try:
                return cls.parse(str(value))
            except Refusal as refusal:
                raise ValueError(refusal.message) from refusal

        return core_schema.no_info_plain_validator_function(
            validate, serialization=core_schema.to_string_ser_schema(when_used="always")
        )


class Quality(Term):
    missions: Annotated[int, Field(strict=True, ge=0, le=MAX_MISSIONS)] = 0
    untrained: Flag = False
    percent: Annotated[int, Field(strict=True, ge=-99, le=1000)]
    die: Trait | None = None


class Rank(Term):
    bonus: Shift


class ConditionRule(Term):
    group: str | None = None
    battle: Shift = 0
    enemy_battle: Shift = 0
    morale: Shift = 0
    surrenders: Flag = False
    power: Factor | None = None
    """Only walls have one. It multiplies the defender's power."""


class Effect(Term):
    roll: Annotated[int, Field(strict=True, ge=1, le=100)]
    affects: Literal[Affected, "tokens_back", "tokens_taken"]
    amount: Shift


class Manoeuvre(Term):
    needs: Tags = ()
    affects: Affected
    success: Shift
    with_raise: Shift
    counters: str | None = None
    risk: Annotated[Decimal, Field(ge=0, le=20, decimal_places=2)] = Decimal(0)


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
    fatigue_penalty: Small
    wounds_counted: Step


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
    fatigue_falls: Step


class BattleRules(Section):
    minimum_tokens: Step
    token_bonus: Small
    tokens_per_success: Step
    most_tokens_taken: Step | None = None
    most_token_bonus: Small | None = None
    most_help: Small | None = None

    @field_validator("most_tokens_taken", "most_token_bonus", "most_help", mode="before")
    @classmethod
    def _no_limit(cls, value: object) -> object:
        """TOML has no null, so a rules file says "none"."""
        return None if value == "none" else value


class OpposedResult(Section):
    winner_loses: Small
    loser_loses: Step


class OpposedRules(Section):
    enabled: Flag
    victory_margin: Step
    draw_loses: Small
    marginal: OpposedResult
    victory: OpposedResult
    critical_stands: Flag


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


class SupportRules(Section):
    enabled: Flag
    success_bonus: Small
    raise_bonus: Small
    most_bonus: Small
    success_fatigue: Small
    most_fatigue: Small
    failure_wounds: Small
    critical_die: Sides
    critical_wounds: Small
    effect_dice: Annotated[int, Field(strict=True, ge=1, le=5)]
    effect_die: Sides


class LeadingRules(Section):
    enabled: Flag
    least_power_percent: Percent
    rest_rounds: Small
    countered_penalty: Small
    failure_risk: Step
    small_percent: Percent
    small_penalty: Small
    repeat_penalty: Small
    second_unit_at: Small
    saved_per_point: Percent
    most_saved: Percent
    tool_weighs_fighting: Flag


class MoraleRules(Section):
    token_penalty: Small
    tokens_per_penalty: Step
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
    losses_percent: Annotated[int, Field(strict=True, ge=0, le=400)]


class HealingRules(Section):
    every_days: Days
    success_wounds: Small
    raise_wounds: Small
    critical_wounds: Small
    fatigue_per_day: Small
    players_roll: Flag


class CasualtyRules(Section):
    return_days: Days
    wounded_percent: dict[Fate, Percent]
    captured_percent: dict[Fate, Percent]


class TreasuryRules(Section):
    coin: Words
    every_days: Days
    cost_is_value: Flag
    desertion_percent: Percent
    recruit_pay_days: Small


class SiegeRules(Section):
    every_days: Days
    engines_per_bonus: Annotated[int, Field(strict=True, ge=1, le=1000)]
    most_engine_bonus: Small
    sickness_percent: Percent
    hunger_percent: Percent
    hunger_penalty: Small
    missions: Small


class Rules(Section):
    format: Literal[3]
    tokens: Annotated[int, Field(strict=True, ge=1, le=30)]
    dice: DiceRules
    character: CharacterRules
    battle: BattleRules
    opposed: OpposedRules
    heroes: HeroRules
    support: SupportRules
    leading: LeadingRules
    morale: MoraleRules
    aftermath: AftermathRules
    healing: HealingRules
    casualties: CasualtyRules
    treasury: TreasuryRules
    siege: SiegeRules
    types: dict[str, TroopType]
    ranged: dict[str, RangedTraining]
    qualities: dict[str, Quality]
    ranks: dict[str, Rank]
    conditions: dict[str, ConditionRule]
    archetypes: dict[str, Archetype]
    effects: dict[str, Effect]
    manoeuvres: dict[str, Manoeuvre]
    words: dict[str, str] = {}
    """The GM's own words for troops, as he typed them, each with what it means."""

    @property
    def critical_reroll_stands(self) -> bool:
        """A rule of the Adventure Edition, which is the one that has opposed Battle rolls."""
        return self.opposed.enabled and self.opposed.critical_stands

    @property
    def walls(self) -> list[str]:
        """The conditions that are walls, weakest first."""
        powers = {key: it.power for key, it in self.conditions.items() if it.power}
        return sorted(powers, key=powers.__getitem__)

    @property
    def rising_qualities(self) -> list[str]:
        steps = {key: (not it.untrained, it.missions) for key, it in self.qualities.items()}
        return sorted(steps, key=steps.__getitem__)

    def cost_of(self, type_id: str) -> Decimal | None:
        """The upkeep of one soldier of average quality."""
        troop = self.types[type_id]
        return troop.value if troop.cost is None and self.treasury.cost_is_value else troop.cost

    def tags_of(self, type_id: str, ranged: str | None) -> set[str]:
        """What a unit offers to the `needs` of a manoeuvre."""
        return {*self.types[type_id].tags, *(["ranged"] if ranged else [])}

    def unit_die(self, quality: str) -> Trait:
        """A quality with no die takes the nearest one below it, or else rolls unskilled."""
        reached = self.rising_qualities[: self.rising_qualities.index(quality) + 1]
        dice = (self.qualities[key].die for key in reversed(reached))
        return next(filter(None, dice), self.dice.unskilled)

    def effect_for(self, total: int) -> str:
        """Each effect runs from its `roll` up to the next. The lowest takes all below it too."""
        rising = sorted(self.effects, key=lambda key: self.effects[key].roll)
        return next((key for key in reversed(rising) if self.effects[key].roll <= total), rising[0])
