"""The open battle: the battle's own document, and under `table` all that can be done now."""

from campaign.cli.json.battle import awaited_json, battle_json, plain
from campaign.cli.json.roster import Document
from campaign.records.open_battle import Position
from campaign.rules.battle import engine
from campaign.rules.battle.awaited import due
from campaign.rules.battle.heroes.choosing import choices, leaders
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Side


def position_json(position: Position) -> Document:
    document, state = battle_json(position.battle), position.state
    if position.battle.state in ("open", "decided"):
        document["table"] = {
            "benny": awaited_json(position.benny) if position.benny else None,
            "automatic": state.delegated,
            "due": [awaited_json(awaited) for awaited in due(state)],
            "bennies": [awaited_json(benny) for benny in engine.offered_bennies(state)],
            "may_swap": [effect.who for effect in engine.open_choices(state)],
            **{side: _standing(state, side) for side in SIDES},
        }
    return document


def _standing(state: State, side: Side) -> Document:
    own = state.side(side)
    return {
        "commander": plain(own.force.commander),
        "heroes": plain(own.force.heroes),
        "conditions": plain(own.conditions),
        "plans": [
            {"who": own.fighter(it.hero).name, "manoeuvre": it.manoeuvre, "unit": it.troop.name}
            for it in own.plans
        ],
        "choices": _choices(state, side) if state.between_rounds else [],
    }


def _choices(state: State, side: Side) -> list[Document]:
    own = state.side(side)
    return [
        {
            "who": own.fighter(hero).name,
            "manoeuvre": choice.manoeuvre,
            "unit": own.force.troops[choice.troop].name,
            "army": own.force.troops[choice.troop].army,
            "die": str(choice.die),
            "countered": choice.countered,
            "success": choice.success,
            "raise": choice.with_raise,
        }
        for hero in leaders(state, side)
        for choice in choices(state, side, hero)
    ]
