"""One side of a battle, in full or as seen across the field, with its emblem and its heroes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from campaign.base.i18n import _
from campaign.base.language import fold, listed
from campaign.battles.records import BattleRecord, battle_title
from campaign.battles.seen import (
    Outcomes,
    TroopRow,
    conditions_felt,
    outcomes_of,
    troop_row,
    troops_by_kind,
)
from campaign.battles.telling import manoeuvres_made
from campaign.handouts.audience import Knowledge
from campaign.handouts.prose.deeds import deeds_of, events_of, fall_among, harm_of
from campaign.handouts.prose.phrases import Voice
from campaign.handouts.records import (
    ArmyRow,
    Emblem,
    Encounter,
    Feat,
    Secret,
    SideView,
    Sighting,
    UnitRow,
)
from campaign.members.names import faction_named
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.battle.aftermath import SideAftermath
from campaign.rules.forces import SIDES, Banner, Fighter, Force, Side, Troop
from campaign.rules.labels import hero_rank
from campaign.rules.ruleset import Rules
from campaign.store.tables.roster import Army, Faction, Picture
from campaign.store.transaction import Reading


def side_view(
    knowledge: Knowledge,
    rules: Rules,
    side: Side,
    force: Force,
    *,
    known: bool,
    tokens: int,
    aftermath: SideAftermath | None = None,
) -> SideView:
    outcomes = outcomes_of(force, aftermath)
    conditions = force.conditions if known else conditions_felt(force.conditions)
    commander = force.commander.name
    led_by = _("Led by {commander}", commander=commander) if commander else _("Led by a stand-in")

    def army_row(name: str) -> TroopRow:
        return troop_row(name, [it for it in force.troops if it.army == name], outcomes, known)

    return SideView(
        side=side,
        role=labels.side_role(side),
        name=force.name,
        emblem=side_emblem(knowledge, force),
        known=known,
        commander=labels.character_name(commander),
        led_by=led_by,
        commander_sheet=labels.commander_sheet(force.commander) if known else "",
        conditions=[labels.condition_in_full(rules, it) for it in conditions],
        tokens=tokens,
        total=troop_row(_("Total"), force.troops, outcomes, known),
        armies=[
            ArmyRow(**vars(army_row(it.name)), uid=it.uid, emblem=banner_emblem(knowledge, it))
            for it in force.armies
        ],
        kinds=troops_by_kind(rules, force.troops, outcomes, known),
        units=[_unit_row(rules, troop, outcomes) for troop in force.troops if known],
    )


def secrets_of_forces(knowledge: Knowledge, forces: Iterable[Force]) -> list[Secret]:
    return knowledge.secrets_of(
        (it.uid, it.name)
        for force in forces
        for group in (force.armies, [force.commander], force.heroes, force.troops)
        for it in group
    )


def _unit_row(rules: Rules, troop: Troop, outcomes: Outcomes) -> UnitRow:
    outcome = outcomes[troop] if outcomes else None
    before = labels.quality_name(rules, troop.quality)
    made = manoeuvres_made(rules, outcome) if outcome else ""
    kind = labels.troop_kind(rules, troop.type, troop.ranged)
    after = labels.quality_name(rules, outcome.quality) if outcome else before
    detail = " · ".join(filter(None, [kind, " → ".join(dict.fromkeys((before, after))), made]))
    return UnitRow(
        **vars(replace(troop_row(troop.name, [troop], outcomes, known=True), detail=detail)),
        uid=troop.uid,
        army=troop.army,
        quality_before=before,
        quality=after,
    )


def army_emblem(knowledge: Knowledge, army: Army, seen_as: str = "") -> Emblem:
    """What an army lacks, it takes from its faction. An enemy keeps the name and the faction
    that it had when last met, so that its shield does not tell of a change since.
    """
    if army.uid not in knowledge.emblems:
        is_friend = knowledge.is_friend(army.uid)
        faction = army.faction if is_friend else knowledge.faction_last_seen(army.uid)
        bearers = [army, faction_named(knowledge.tx, faction)]
        name = knowledge.name_of(army.uid, seen_as)
        knowledge.emblems[army.uid] = _emblem(knowledge.tx, name, [it for it in bearers if it])
    return knowledge.emblems[army.uid]


def banner_emblem(knowledge: Knowledge, banner: Banner) -> Emblem:
    if banner.uid is None:
        return Emblem(banner.name)
    return army_emblem(knowledge, knowledge.armies[banner.uid], banner.name)


def faction_emblem(knowledge: Knowledge, name: str) -> Emblem | None:
    """None if there is no such faction."""
    if name not in knowledge.emblems and (faction := faction_named(knowledge.tx, name)):
        known_as = knowledge.faction_name(faction.name)
        knowledge.emblems[name] = _emblem(knowledge.tx, known_as, [faction])
    return knowledge.emblems.get(name)


def side_emblem(knowledge: Knowledge, force: Force) -> Emblem:
    """Its faction's, where a faction took the field; else its first army's."""
    first = force.armies[0]
    of_faction = force.name != first.name and faction_emblem(knowledge, force.name)
    if not of_faction and first.uid and force.name == first.faction:  # It has a new name since.
        of_faction = faction_emblem(knowledge, knowledge.faction_last_seen(first.uid))
    return of_faction or banner_emblem(knowledge, first)


def _emblem(tx: Reading, name: str, bearers: list[Army | Faction]) -> Emblem:
    """`name` is the one by which the reader knows the first of the `bearers`.

    A new name keeps the shield. A name that was given up in format 1 or 2 still has its own,
    since that is the shield that this reader has seen.
    """
    names = [*bearers[0].former_names, bearers[0].name]
    if fold(name) in map(fold, names):
        name = names[0]
    colour = next((it.colour for it in bearers if it.colour), None)
    arms = next((tx.session.get_one(Picture, it.arms) for it in bearers if it.arms), None)
    return Emblem(name, colour, f"data:{arms.media_type};base64,{arms.data}" if arms else None)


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
            deeds = deeds_of(Voice(battle, side), battle, side, hero, known=False)
            yield hero.name, deeds[0].upper() + deeds[1:]


def _encounter(knowledge: Knowledge, battle: BattleRecord, army: str) -> Encounter:
    side, banner, troops = _place_of(battle, army)
    aftermath = battle.aftermath.side(side) if battle.aftermath else None
    was_ally = side in knowledge.sides_in(battle.number)
    row = troop_row("", troops, outcomes_of(battle.force(side), aftermath), known=was_ally)
    fate = battle.fate(side)
    stayed = banner in battle.force(side).armies
    return Encounter(
        title=battle_title(battle),
        setting=" · ".join(
            filter(None, [battle.place, battle.when, _("on our side") if was_ally else ""])
        ),
        result=labels.fate_name(fate) if fate and stayed else _("left the field"),
        soldiers=row.soldiers,
        lost=row.lost,
    )


def feat(voice: Voice, battle: BattleRecord, side: Side, hero: Fighter, known: bool) -> Feat:
    """A stand-in commander has no story."""
    rules, is_commander = battle.rules, hero is battle.force(side).commander
    own = events_of(battle, side, hero)
    seen = Feat(
        hero=labels.character_name(hero.name),
        army=hero.army or "",
        story=deeds_of(voice, battle, side, hero, known) if hero.name else "",
        harm=_harm(hero, own, known),
    )
    if not known:
        return seen
    totals = (it.check.total for it in own if isinstance(it, events.Checked))
    return replace(
        seen,
        uid=None if _left_early(battle, side, hero) else hero.uid,
        sheet=labels.commander_sheet(hero) if is_commander else labels.hero_in_brief(rules, hero),
        rank=hero_rank(rules, hero.name or "", hero.rank),
        best_roll=max(totals, default=None),
        wounds=harm_of(own)[0],
        is_players=hero.player,
    )


def _left_early(battle: BattleRecord, side: Side, hero: Fighter) -> bool:
    """Then the battle does not count among theirs, at least on this side."""
    left = any(it.side == side and it.army.name == hero.army for it in battle.withdrawals)
    return left and all(army.name != hero.army for army in battle.force(side).armies)


def _harm(hero: Fighter, own: Sequence[events.OfCharacter], known: bool) -> str:
    wounds, fatigue = harm_of(own)
    if fall := fall_among(own):
        return _("incapacitated in round {number}", number=fall.round)
    if known:
        return listed(labels.harm(wounds, fatigue))
    return _("left the field {hero:wounded/wounded}", hero=hero.name) if wounds else ""
