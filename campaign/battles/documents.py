"""A battle as JSON."""

from dataclasses import asdict, fields, is_dataclass
from functools import cache

from campaign.battles.records import BattleRecord, BattleSummary, Position
from campaign.members.records import Amendment
from campaign.members.show import Document, promotion_json
from campaign.rules import dice, forces
from campaign.rules.battle import events
from campaign.rules.battle.aftermath import HeroOutcome, SideAftermath, UnitOutcome
from campaign.rules.battle.engine import offered_bennies
from campaign.rules.battle.heroes import open_choices
from campaign.rules.battle.leading import choices, leaders
from campaign.rules.battle.phases import in_rolling_order
from campaign.rules.battle.rolls import due
from campaign.rules.battle.state import Awaited, SideState, State
from campaign.rules.dice import TraitDice
from campaign.rules.forces import SIDES, Side
from campaign.rules.ruleset import Trait

PUBLIC: dict[type, str] = {
    events.InRound: "round kind",
    events.OfSide: "side",
    events.OfCharacter: "who army",
    events.RoundBegan: "attacker_tokens defender_tokens",
    events.HeroRolled: "skill check bonus damage_dice role fatigue effect wounding incapacitated",
    events.EffectRolled: "shown total effect may_choose",
    events.BonusTaken: "bonus effect",
    events.WoundsTaken: "die soak soaked wounds wounds_now incapacitated",
    events.ManoeuvreOrdered: "manoeuvre unit",
    events.ManoeuvreRolled: "manoeuvre unit unit_army countered check affects amount risk",
    events.DamageTaken: "count sides shown total toughness soak soaked wounds wounds_now "
    "incapacitated",
    events.BattleRolled: "check strikes opposed",
    events.ClashDecided: "winner result attacker_total defender_total",
    events.TokensLost: "attacker_lost defender_lost attacker_tokens defender_tokens "
    "attacker_returned defender_returned",
    events.PointsUnused: "points saved",
    events.MoraleRolled: "check",
    events.Ended: "reason winner attacker_fate defender_fate",
    events.RecoveryRolled: "die needed recovered",
    events.ConditionChanged: "condition change",
    events.HeroJoined: "hero",
    events.HeroOrdered: "resting skill",
    events.TokensChanged: "change tokens reason",
    events.Reinforced: "army troops power change tokens betrayal",
    events.ArmyWithdrew: "army troops heroes change tokens side_name",
    events.CommanderChanged: "commander former",
    events.StoryTold: "text",
    events.LossesOverruled: "army unit lost",
    dice.Check: "sides wild_die throws modifiers total critical successes",
    dice.Throw: "best critical die wild confirming",
    dice.Modifier: "source value name",
    forces.Banner: "name faction",
    forces.Condition: "name custom group battle enemy_battle morale surrenders power",
    forces.Fighter: "army name player resting wild_card rank battle spirit vigor fighting shooting "
    "arcane toughness bennies wounds fatigue",
    forces.Skill: "name trait",
    forces.Troop: "army name quality power type ranged soldiers missions trained",
    UnitOutcome: "army name soldiers lost lost_by_rules missions_gained missions quality_before "
    "quality manoeuvres risk",
    HeroOutcome: "army name wounds_before wounds incapacitated fatigue_before fatigue",
    Amendment: "kind side army who before after lost",
}
"""The fields that programs may rely on, beside those of the parent class. No other is printed.

Uids are left out because they are random: one seed must give one document in any campaign file.
"""


def position_json(position: Position) -> Document:
    document, state = battle_json(position.battle), position.state
    if position.battle.state in ("open", "decided"):
        document["table"] = {
            "benny": awaited_json(position.benny) if position.benny else None,
            "bennies": [awaited_json(it) for it in offered_bennies(state)],
            "due": [awaited_json(it) for it in due(state)],
            "automatic": state.delegated,
            "may_swap": [it.who for it in open_choices(state)],
            **{
                side: _standing(state.side(side)) | {"choices": _choices(state, side)}
                for side in SIDES
            },
        }
    return document


def battle_json(battle: BattleRecord) -> Document:
    return {
        "id": battle.number,
        "state": battle.state,
        "winner": battle.winner,
        "ending": battle.ending.reason if battle.ending else None,
        "tie_break": battle.tie_break,
        "name": battle.name,
        "place": battle.place,
        "date": battle.date,
        "seed": battle.seed,
        **{side: _side(battle, side) for side in SIDES},
        "awaiting": awaited_json(battle.awaiting) if battle.awaiting else None,
        "table": None,
        "prelude": plain(battle.prelude),
        "rounds": [{"round": it.number, "events": plain(it.events)} for it in battle.rounds],
        "aftermath": plain(battle.after_the_fighting),
        "history_only": battle.history_only,
        "amendments": plain(battle.amendments),
        "promotions": [
            promotion_json(unit.army, unit.name, unit.quality_before, unit.quality)
            for unit in (battle.aftermath.promotions if battle.aftermath else ())
        ],
        **_toll(battle),
    }


def battle_summary_json(battle: BattleSummary) -> Document:
    document = asdict(battle)
    del document["when"]
    return {"id": document.pop("number"), **document}


def awaited_json(awaited: Awaited) -> Document:
    return {
        "roll": awaited.roll,
        "side": awaited.side,
        "round": awaited.round,
        "who": awaited.fighter.name if awaited.fighter else None,
        "dice": str(awaited.dice),
        "wild_die": isinstance(awaited.dice, TraitDice) and awaited.dice.wild_die is not None,
        "modifier": awaited.modifier,
        "modifiers": plain(awaited.modifiers),
        "needed": awaited.needed if awaited.has_target else None,
        "needs": dict(awaited.needs),
        "manoeuvre": awaited.plan.manoeuvre if awaited.plan else None,
        "unit": awaited.plan.troop.name if awaited.plan else None,
    }


def plain(value: object) -> object:
    """Events and the records inside them, as dictionaries and lists."""
    if isinstance(value, Trait):
        return str(value)
    if is_dataclass(value):
        return {name: plain(getattr(value, name)) for name in _public_fields(type(value).__mro__)}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


@cache
def _public_fields(classes: tuple[type, ...]) -> list[str]:
    """From a class and its parents."""
    public = " ".join(PUBLIC.get(it, "") for it in classes).split()
    return [it.name for it in fields(classes[0]) if it.name in public]


def _side(battle: BattleRecord, side: Side) -> Document:
    force = battle.force(side)
    aftermath = battle.aftermath.side(side) if battle.aftermath else None
    return {
        "name": force.name,
        "armies": [army.name for army in force.armies],
        "withdrawn": [it.army.name for it in battle.withdrawals if it.side == side],
        "power": battle.opening.force(side).power,
        "tokens_start": battle.opening.tokens(side),
        "tokens": battle.tokens(side),
        "fate": battle.fate(side),
        "soldiers": force.soldiers,
        "soldiers_lost": aftermath.soldiers_lost if aftermath else 0,
        "commander": plain(force.commander),
        "heroes": plain(force.heroes),
        "conditions": plain(force.conditions),
        "units": plain(force.troops),
        "outcome": _outcome(aftermath) if aftermath else None,
    }


def _toll(battle: BattleRecord) -> Document:
    if not battle.toll:
        return {}
    from campaign.story.news import toll_json

    return toll_json(battle.toll)


def _choices(state: State, side: Side) -> list[Document]:
    own = state.side(side)
    return [
        {
            "who": own.fighter(hero).name,
            "manoeuvre": it.manoeuvre,
            "unit": own.force.troops[it.troop].name,
            "army": own.force.troops[it.troop].army,
            "die": str(it.die),
            "countered": it.hindered.countered,
            "modifier": it.modifier,
            "success": it.success,
            "raise": it.with_raise,
        }
        for hero in leaders(state, side)
        for it in choices(state, side, hero)
    ]


def _standing(side: SideState) -> Document:
    return {
        "commander": plain(side.force.commander),
        "heroes": plain(side.force.heroes),
        "conditions": plain(side.conditions),
        "manoeuvres": [
            {"who": side.fighter(it.hero).name, "manoeuvre": it.manoeuvre, "unit": it.troop.name}
            for it in in_rolling_order(side.plans)
        ],
    }


def _outcome(aftermath: SideAftermath) -> Document:
    return {
        "tokens_lost": aftermath.tokens_lost,
        "tokens_recovered": aftermath.tokens_recovered,
        "share_lost": float(aftermath.share),
        "percent_saved": aftermath.percent_saved,
        "units": plain(aftermath.units),
        "heroes": plain(aftermath.heroes),
    }
