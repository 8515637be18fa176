"""An army that the reader has met and does not see in full: a scout's report."""

from collections.abc import Iterator
from dataclasses import replace

from campaign.actions.handouts.audience import Knowledge
from campaign.actions.handouts.emblems import banner_emblem
from campaign.actions.handouts.enemy_view import conditions_felt
from campaign.actions.handouts.feats import feat
from campaign.actions.handouts.sides import outcomes_of, troop_row, troops_by_kind
from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.records.handouts import Encounter, Sighting
from campaign.rules.forces import SIDES, Banner, Side, Troop
from campaign.store.factions import faction_named
from campaign.wording import labels


def sighting(knowledge: Knowledge, army: str) -> Sighting:
    met = [knowledge.battle_record(number) for number in knowledge.meetings(army)]
    battle = met[-1]
    side, banner, troops = _place_of(battle, army)
    force = battle.force(side)
    outcomes = outcomes_of(force, battle.aftermath.side(side) if battle.aftermath else None) or {}
    left = [
        replace(troop, soldiers=outcome.survivors) if (outcome := outcomes.get(troop)) else troop
        for troop in troops
    ]
    faction = faction_named(knowledge.tx, knowledge.faction_last_seen(army))
    return Sighting(
        name=banner.name,
        faction=knowledge.faction_name(faction.name) if faction else "",
        emblem=banner_emblem(knowledge, banner),
        kinds=troops_by_kind(battle.rules, left, None, known=False),
        total=troop_row(_("Total"), left, None, known=False),
        leaders=list(_leaders(battle, side, banner)),
        beside=[it.name for it in force.armies if it != banner],
        conditions=[
            labels.condition_in_full(battle.rules, it) for it in conditions_felt(force.conditions)
        ],
        encounters=[_encounter(knowledge, it, army) for it in met],
    )


def _place_of(battle: BattleRecord, army: str) -> tuple[Side, Banner, list[Troop]]:
    for side in SIDES:
        force = battle.force(side)
        for banner in (it for it in force.armies if it.uid == army):
            return side, banner, [it for it in force.troops if it.army == banner.name]
    gone = next(it for it in reversed(battle.withdrawals) if it.army.uid == army)
    return gone.side, gone.army, list(gone.troops)


def _leaders(battle: BattleRecord, side: Side, banner: Banner) -> Iterator[tuple[str, str]]:
    force = battle.force(side)
    if force.commander.name and force.commander.army == banner.name:
        yield force.commander.name, _("In command.")
    for hero in force.heroes:
        if hero.name and hero.army == banner.name:
            yield hero.name, feat(battle, side, hero, known=False).story


def _encounter(knowledge: Knowledge, battle: BattleRecord, army: str) -> Encounter:
    side, banner, troops = _place_of(battle, army)
    aftermath = battle.aftermath.side(side) if battle.aftermath else None
    was_ally = side in knowledge.sides_in(battle.number)
    row = troop_row("", troops, outcomes_of(battle.force(side), aftermath), known=was_ally)
    fate = battle.fate(side)
    stayed = banner in battle.force(side).armies
    return Encounter(
        title=labels.battle_title(battle),
        setting=" · ".join(
            filter(None, [battle.place, battle.when, _("on our side") if was_ally else ""])
        ),
        result=labels.fate_name(fate) if fate and stayed else _("left the field"),
        soldiers=row.soldiers,
        lost=row.lost,
    )
