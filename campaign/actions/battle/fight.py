"""Fighting a battle from start to finish, and looking battles up."""

import secrets
from dataclasses import replace
from typing import cast

from sqlmodel import col, select

from campaign.actions.battle.names import forces_of
from campaign.actions.battle.setup import muster, rules_for
from campaign.counts import MAX_SEED, read_count
from campaign.i18n import _
from campaign.records.battle import BattleRecord, BattleState, BattleSummary, Forces, Setup
from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import Aftermath, reckon
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Opening, Side
from campaign.rules.ruleset import Rules
from campaign.store import battles
from campaign.store.amendments import amendments_of
from campaign.store.codec import encode
from campaign.store.file import Campaign
from campaign.store.replay import Replayed
from campaign.store.service import Links, after_missions, alter_hero, alter_unit
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Hero, Unit
from campaign.store.transaction import Change, changing, reading, rule_set_for
from campaign.store.war.clock import date_label, dated
from campaign.text import clean_line


def fight(campaign: Campaign, setup: Setup, seed: str | int | None = None) -> BattleRecord:
    with changing(campaign, "battle.fight") as tx:
        return fight_in(tx, setup, seed)


def fight_in(tx: Change, setup: Setup, seed: str | int | None = None) -> BattleRecord:
    mustered = muster(tx, setup)
    opening, chosen = mustered.without_players(), choose_seed(seed)
    played = list(engine.play_out(engine.begin(rules_for(tx, setup), opening), chosen))
    entries, state = [entry for _state, entry in played], played[-1][0]
    battle = new_battle(tx, setup, opening, chosen)
    conclude(tx, battle, state)
    battles.append_entries(tx, battle, entries)
    fought = battles.battle_record(tx, battle, Replayed(state, engine.standing_events(entries)))
    return replace(with_toll(tx, battle, fought), sat_out=mustered.sitting_out)


def get_battle(campaign: Campaign, number: int | None = None) -> BattleRecord:
    """As it is on record; `current_position` says what an open battle is waiting for."""
    with reading(campaign) as tx:
        battle = battles.stored_record(tx, battles.find_battle(tx, number))
        if tx.today is None or battle.state != "finished":
            return battle
        from campaign.actions.war.battles import toll_in

        return replace(battle, toll=toll_in(tx, battle.number))


def list_battles(campaign: Campaign) -> list[BattleSummary]:
    with reading(campaign) as tx:
        summaries = []
        for battle in tx.session.exec(select(Battle).order_by(col(Battle.id))).all():
            live = battles.stored_record(tx, battle) if battle.state == "open" else None
            summaries.append(
                BattleSummary(
                    number=battle.id,
                    state=live.state if live else cast(BattleState, battle.state),
                    name=battle.name,
                    place=battle.place,
                    date=battle.date,
                    when=date_label(tx, battle.date, battle.day),
                    attacker=battle.attacker,
                    defender=battle.defender,
                    winner=live.winner if live else cast(Side | None, battle.winner),
                    struck_out=battle.state == "aborted"
                    and any(it.kind == "struck" for it in amendments_of(tx, battle)),
                )
            )
        return summaries


def choose_seed(seed: str | int | None) -> int:
    """A drawn seed is short enough to read aloud."""
    return secrets.randbelow(10**6) if seed is None else read_count(seed, _("Seed"), 0, MAX_SEED)


def new_battle(tx: Change, setup: Setup, opening: Opening, seed: int | None) -> Battle:
    """An open battle, not yet saved."""
    date, day = dated(tx, setup.date)
    return Battle(
        step=tx.step,
        state="open",
        name=clean_line(setup.name),
        place=clean_line(setup.place) or _besieged_place(tx, opening, day),
        date=date,
        day=day,
        attacker=opening.attacker.name,
        defender=opening.defender.name,
        seed=seed,
        rule_set_id=_rule_set_id(tx, rules_for(tx, setup)),
        opening=encode(opening),
    )


def _besieged_place(tx: Change, opening: Opening, day: int | None) -> str:
    if tx.today is None:
        return ""
    from campaign.store.war.siege_battles import Meeting, parts_in

    parts = parts_in(tx, Meeting(Forces(opening.attacker, opening.defender), "", day))
    return next((it.siege.place for it in parts if it.has_garrison), "")


def _rule_set_id(tx: Change, rules: Rules) -> int:
    """Rules that are for this battle alone are saved with it."""
    if rules == tx.rules:
        return tx.info.rule_set_id
    own = rule_set_for(rules)
    own.for_one_battle = True
    tx.add(own)
    return own.id


def conclude(tx: Change, battle: Battle, state: State) -> None:
    """Saves a decided battle as finished, and applies its losses, missions and wounds."""
    aftermath = reckon(state)
    assert aftermath is not None
    assert state.ending is not None
    battle.state = "finished"
    battle.winner = state.ending.winner
    battle.aftermath = encode(aftermath)
    tx.add(battle)
    for side in SIDES:  # An army that left early was there too, and knows what it saw.
        stayed = {army.uid for army in state.side(side).force.armies}
        left = (it.army for it in state.side(side).withdrawn if it.army.uid not in stayed)
        battles.enlist(tx, battle, side, left)
    apply_aftermath(tx, battle, forces_of(state), aftermath)
    battle.step = tx.step  # Only now, so that the factions noted are those at its start.
    describe_battle(tx, battle)
    tx.describe(winner=battle.winner)


def with_toll(tx: Change, battle: Battle, fought: BattleRecord) -> BattleRecord:
    """The last thing done for a battle: its wounded, its prisoners, and its part in a siege."""
    if tx.today is None:
        return fought
    from campaign.actions.war.battles import after_battle  # All of that sleeps without a clock.

    return replace(fought, toll=after_battle(tx, battle, fought))


def describe_battle(tx: Change, battle: Battle) -> None:
    tx.describe(
        number=battle.id, name=battle.name, attacker=battle.attacker, defender=battle.defender
    )


def apply_aftermath(tx: Change, battle: Battle, forces: Forces, aftermath: Aftermath) -> None:
    """Notes who fought, and gives the units and heroes what the battle did to them."""
    links: Links = {"battle_id": battle.id, "day": battle.day}
    for side in SIDES:
        battles.enlist(tx, battle, side, forces.side(side).armies)
    units = {outcome.uid: outcome for outcome in aftermath.units}
    for unit in tx.session.exec(select(Unit).where(col(Unit.uid).in_(units))).all():
        outcome = units[unit.uid]
        changes = {"soldiers": outcome.survivors, **after_missions(unit, outcome.missions_gained)}
        alter_unit(tx, unit, "battle", changes, **links)
    # A commander comes to no harm, but the battle belongs in the service record.
    harm: dict[str | None, dict[str, int]] = {forces.side(it).commander.uid: {} for it in SIDES}
    harm |= {it.uid: {"wounds": it.wounds, "fatigue": it.fatigue} for it in aftermath.heroes}
    for hero in tx.session.exec(select(Hero).where(col(Hero.uid).in_(harm))).all():
        alter_hero(tx, hero, "battle", harm[hero.uid], **links)
