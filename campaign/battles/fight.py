"""Fighting a whole battle, recording one that was fought without the tool, and looking them up."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import cast

from sqlmodel import col, select

from campaign.base.counts import MAX_SEED, read_count
from campaign.base.errors import Refusal
from campaign.base.i18n import _, every_language
from campaign.base.immutable import immutable
from campaign.base.language import alternatives, fold
from campaign.base.text import clean_line, clean_notes, excerpt, not_found
from campaign.battles import stored
from campaign.battles.names import find_side, forces_of, read_losses, role_words, sides_named
from campaign.battles.records import BattleRecord, BattleState, BattleSummary, Setup
from campaign.battles.setup import gather, muster, rules_for
from campaign.battles.stored import Replayed
from campaign.members.amendments import amendments_of
from campaign.members.names import find_armies, with_uids
from campaign.members.service import Links, after_missions, alter_hero, alter_unit
from campaign.rules import labels
from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import (
    Aftermath,
    HeroOutcome,
    SideAftermath,
    reckon,
    unit_outcome,
)
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.events import Ended
from campaign.rules.battle.moves import Disengage, Retreat
from campaign.rules.battle.state import State
from campaign.rules.forces import (
    SIDES,
    Fighter,
    Force,
    Forces,
    Opening,
    Side,
    Troop,
    enemy_of,
    resized,
)
from campaign.rules.ruleset import Fate, Rules
from campaign.store.clock import date_label, dated
from campaign.store.codec import encode
from campaign.store.tables.battles import Battle, BattleArmy, Engaged
from campaign.store.tables.roster import Hero, Unit
from campaign.store.transaction import Campaign, Change, Reading, changing, reading

_DEFEATS: tuple[Fate, ...] = ("retreated", "routed", "surrendered", "destroyed")
_NOBODY = ("none", "nobody", "draw", "nenhum", "ninguem", "empate")


def fight(campaign: Campaign, setup: Setup, seed: str | int | None = None) -> BattleRecord:
    with changing(campaign, "battle.fight") as tx:
        return fight_in(tx, setup, seed)


def fight_in(tx: Change, setup: Setup, seed: str | int | None = None) -> BattleRecord:
    mustered = muster(tx, setup)
    opening, chosen = mustered.without_players(), choose_seed(seed)
    played = list(engine.play_out(engine.begin(rules_for(tx, setup), opening), chosen))
    entries, state = [entry for _state, entry in played], played[-1][0]
    battle = new_battle(tx, setup, mustered.place, opening, chosen)
    conclude(tx, battle, state)
    stored.append_entries(tx, battle, entries)
    fought = stored.battle_record(tx, battle, Replayed(state, engine.standing_events(entries)))
    return replace(with_toll(tx, battle, fought), sat_out=mustered.sitting_out)


def get_battle(campaign: Campaign, number: int | None = None) -> BattleRecord:
    """As it is on record; `current_position` says what an open battle is waiting for."""
    with reading(campaign) as tx:
        battle = stored.stored_record(tx, stored.find_battle(tx, number))
        if tx.today is None or battle.state != "finished":
            return battle
        from campaign.battles.toll import toll_in

        return replace(battle, toll=toll_in(tx, battle.number))


def list_battles(campaign: Campaign, army: str | None = None) -> list[BattleSummary]:
    """All of them, or those of an army or a faction."""
    with reading(campaign) as tx:
        summaries, query = [], select(Battle).order_by(col(Battle.id))
        if army is not None:
            armies = find_armies(tx, army)[1]
            theirs = col(BattleArmy.army_id).in_([it.id for it in armies])
            is_theirs = col(Battle.id).in_(select(BattleArmy.battle_id).where(theirs))
            engaged = select(Engaged).where(col(Engaged.member).in_([it.uid for it in armies]))
            query = query.where(is_theirs | ((col(Battle.state) == "open") & engaged.exists()))
        for battle in tx.session.exec(query).all():
            live = stored.stored_record(tx, battle) if battle.state == "open" else None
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


def read_story(typed: str) -> str:
    if story := clean_notes(typed):
        return story
    raise Refusal(_("The story is empty. Write what happened."))


def new_battle(tx: Change, setup: Setup, place: str, opening: Opening, seed: int | None) -> Battle:
    """An open battle, not yet saved."""
    date, day = dated(tx, setup.date)
    return Battle(
        step=tx.step,
        state="open",
        name=clean_line(setup.name),
        place=place,
        date=date,
        day=day,
        attacker=opening.attacker.name,
        defender=opening.defender.name,
        seed=seed,
        rule_set_id=stored.rule_set_id(tx, rules_for(tx, setup)),
        opening=encode(opening),
    )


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
        stored.enlist(tx, battle, side, left)
    apply_aftermath(tx, battle, forces_of(state), aftermath)
    battle.step = tx.step  # Only now, so that the factions noted are those at its start.
    describe_battle(tx, battle)
    tx.describe(winner=battle.winner)


def with_toll(tx: Change, battle: Battle, fought: BattleRecord) -> BattleRecord:
    """The last thing done for a battle: its wounded, its prisoners, and its part in a siege."""
    if tx.today is None:
        return fought
    from campaign.battles.toll import after_battle  # All of that sleeps without a clock.

    return replace(fought, toll=after_battle(tx, battle, fought))


def describe_battle(tx: Change, battle: Battle) -> None:
    tx.describe(
        number=battle.id, name=battle.name, attacker=battle.attacker, defender=battle.defender
    )


def apply_aftermath(tx: Change, battle: Battle, forces: Forces, aftermath: Aftermath) -> None:
    """Notes who fought, and gives the units and heroes what the battle did to them."""
    links: Links = {"battle_id": battle.id, "day": battle.day}
    for side in SIDES:
        stored.enlist(tx, battle, side, forces.side(side).armies)
    units = {outcome.uid: outcome for outcome in aftermath.units}
    for unit in with_uids(tx, Unit, units):
        outcome = units[unit.uid]
        changes = {"soldiers": outcome.survivors, **after_missions(unit, outcome.missions_gained)}
        alter_unit(tx, unit, "battle", changes, **links)
    # A commander comes to no harm, but the battle belongs in the service record.
    harm: dict[str | None, dict[str, int]] = {forces.side(it).commander.uid: {} for it in SIDES}
    harm |= {it.uid: {"wounds": it.wounds, "fatigue": it.fatigue} for it in aftermath.heroes}
    for hero in with_uids(tx, Hero, harm):
        alter_hero(tx, hero, "battle", harm[hero.uid], **links)


@immutable(kw_only=True)
class Result:
    """How the battle went, as the GM typed it."""

    winner: str
    fate: str | None = None
    losses: Sequence[str] = ()
    history_only: bool = False


def record_battle(campaign: Campaign, setup: Setup, result: Result) -> BattleRecord:
    with changing(campaign, "battle.record") as tx:
        return record_in(tx, setup, result)


def record_in(tx: Change, setup: Setup, result: Result) -> BattleRecord:
    rules, mustered = rules_for(tx, setup), muster(tx, setup)
    opening = mustered.opening
    if result.history_only:
        opening, losses = _before_its_losses(tx, setup, opening, result.losses)
    else:
        losses = read_battle_losses(tx, result.losses, _forces(opening))
    winner = read_winner(result.winner, _forces(opening))
    beaten = opening.force(enemy_of(winner)).troops if winner else ()
    wiped_out = all(losses.get(troop) == troop.soldiers for troop in beaten)
    ending = recorded_ending(winner, result.fate, "destroyed" if wiped_out else "retreated")
    attacker, defender = (_side_aftermath(rules, opening, side, losses) for side in SIDES)
    aftermath = Aftermath(attacker=attacker, defender=defender)
    battle = new_battle(tx, setup, mustered.place, opening, seed=None)
    battle.state = "finished"
    battle.winner = winner
    battle.aftermath = encode(aftermath)
    battle.history_only = result.history_only
    tx.add(battle)
    stored.append_entries(tx, battle, [ending])
    apply_aftermath(tx, battle, _forces(opening), aftermath)
    describe_battle(tx, battle)
    tx.describe(winner=winner, history_only=result.history_only)
    return with_toll(tx, battle, stored.stored_record(tx, battle))


def read_battle_losses(
    tx: Reading,
    typed: Sequence[str],
    forces: Forces,
    capped: bool = True,
    recorded: Mapping[Troop, int] | None = None,
) -> dict[Troop, int]:
    """Besides a unit, a loss may name an army or a whole side."""
    troops = forces.attacker.troops + forces.defender.troops
    groups: dict[str, Sequence[Troop]] = {}
    for side in SIDES:
        force = forces.side(side)
        groups |= dict.fromkeys((*role_words(side), force.name), force.troops)
    for army in {troop.army for troop in troops}:
        groups[army] = [troop for troop in troops if troop.army == army]
    return read_losses(tx, typed, troops, groups, capped, recorded)


def read_winner(typed: str, forces: Forces) -> Side | None:
    """A side, or nobody. Here an army called "A" or "Draw" goes before those words."""
    if named := sides_named(forces, typed):
        return named[0]
    return None if fold(typed) in _NOBODY else find_side(forces, typed, others=[_("nobody")])


def recorded_ending(winner: Side | None, typed_fate: str | None, usual: Fate) -> Entry:
    """The battle's one entry. The loser meets the `usual` fate, unless another is typed."""
    if not winner and typed_fate is not None:
        raise Refusal(_("Where nobody wins, no side is beaten. Leave out --fate."))
    fates: dict[Side, Fate] = dict.fromkeys(SIDES, "disengaged")
    if winner:
        fates[winner] = "held"
        fates[enemy_of(winner)] = usual if typed_fate is None else _read_fate(typed_fate)
    ended = Ended(
        round=0,
        reason="recorded",
        winner=winner,
        attacker_fate=fates["attacker"],
        defender_fate=fates["defender"],
    )
    return Entry(Retreat(enemy_of(winner)) if winner else Disengage("truce"), (ended,))


def unharmed(hero: Fighter) -> HeroOutcome:
    return HeroOutcome(
        uid=hero.uid,
        army=hero.army,
        name=hero.name,
        wounds_before=hero.wounds,
        wounds=hero.wounds,
        fatigue_before=hero.fatigue,
        fatigue=hero.fatigue,
        incapacitated=False,
    )


def _forces(opening: Opening) -> Forces:
    return Forces(opening.attacker, opening.defender)


def _read_fate(typed: str) -> Fate:
    for fate in _DEFEATS:
        if fold(typed) in map(fold, every_language(labels.FATES[fate])):
            return fate
    raise not_found(
        _('There is no fate "{name}".', name=excerpt(typed)),
        typed,
        map(labels.fate_name, _DEFEATS),
        _("Choose from {names}.", names=alternatives(map(labels.fate_name, _DEFEATS))),
    )


def _before_its_losses(
    tx: Reading, setup: Setup, opening: Opening, typed: Sequence[str]
) -> tuple[Opening, dict[Troop, int]]:
    """The sides with their dead put back, where the roster has already lost them."""
    rules = rules_for(tx, setup)

    def with_the_emptied(force: Force, names: Sequence[str]) -> Force:
        everyone = gather(tx, rules, names).troops
        troops = tuple(it for it in everyone if it in force.troops or not it.soldiers)
        return replace(force, troops=troops)

    today = Forces(
        with_the_emptied(opening.attacker, [setup.attacker, *setup.attacker_allies]),
        with_the_emptied(opening.defender, [setup.defender, *setup.defender_allies]),
    )
    losses: dict[Troop, int] = {}
    typed_losses = read_battle_losses(tx, typed, today, capped=False)

    def as_it_was(troop: Troop) -> Troop:
        lost = typed_losses.get(troop, 0)
        if troop.uid:
            troop = resized(rules, troop, troop.soldiers + lost)
        # A passing foe is typed as it took the field, so it alone can be given too many.
        losses[troop] = read_count(lost, troop.name, 0, troop.soldiers)
        return troop

    attacker, defender = (
        replace(force, troops=tuple(it for it in map(as_it_was, force.troops) if it.soldiers))
        for force in (today.attacker, today.defender)
    )
    return engine.deploy(rules, attacker, defender, counts_mission=False), losses


def _side_aftermath(
    rules: Rules, opening: Opening, side: Side, losses: Mapping[Troop, int]
) -> SideAftermath:
    force = opening.force(side)
    lost = [losses.get(troop, 0) for troop in force.troops]
    return SideAftermath(
        tokens_had=opening.tokens(side),
        tokens_lost=0,
        tokens_recovered=0,
        share=Fraction(sum(lost), force.soldiers),
        share_limit=None,
        units=tuple(
            unit_outcome(
                rules, troop, lost=count, lost_by_rules=count, counts_mission=opening.counts_mission
            )
            for troop, count in zip(force.troops, lost, strict=True)
        ),
        heroes=tuple(map(unharmed, force.heroes)),
    )
