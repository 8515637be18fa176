"""What the book of an army, or of a faction, is made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import figure, fold
from campaign.battles.records import BattleRecord, battle_title
from campaign.casualties import accounts
from campaign.handouts.audience import Knowledge, unknown_to_them
from campaign.handouts.records import (
    ArmyHandout,
    ArmyView,
    Emblem,
    Everyone,
    Honour,
    Missing,
    PurseView,
    Reader,
)
from campaign.handouts.sides import army_emblem, faction_emblem, sighting
from campaign.handouts.timeline import story_known
from campaign.members import names, queries
from campaign.members.players import players_armies
from campaign.members.records import ArmyRecord, Roster
from campaign.roster.history import battles_borne
from campaign.rules.forces import SIDES
from campaign.sieges.queries import siege_records
from campaign.store.clock import date_label
from campaign.store.tables.roster import Army, Unit
from campaign.store.transaction import Campaign, Reading, reading
from campaign.story import news
from campaign.treasury.forecast import forecast_purses
from campaign.treasury.purses import PurseRecord, balances, ledger
from campaign.treasury.show import ledger_text

_LEDGER_LINES = 6


def army_handout(
    campaign: Campaign, name: str, reader: Reader = None, gm: bool = False
) -> ArmyHandout:
    with reading(campaign) as tx:
        knowledge = Knowledge(tx, reader, gm)
        name, armies = names.find_armies(tx, name)
        is_faction = armies[0].name != name
        friends = [it for it in armies if knowledge.is_friend(it.uid)]
        # An enemy faction is made of the armies that were last seen in it.
        foes = [
            uid
            for uid in knowledge.foes
            if (
                knowledge.faction_last_seen(uid) == fold(name)
                if is_faction
                else uid == armies[0].uid
            )
        ]
        if not friends and not foes:
            raise _never_met(knowledge.audience.name, name)
        purses = knowledge.knows_purses(friends)
        views = [_army_view(knowledge, army, army.uid in purses) for army in friends]
        sightings = [sighting(knowledge, uid) for uid in foes]
        if is_faction:
            emblem = faction_emblem(knowledge, name) or Emblem(name)
            name = knowledge.faction_name(name)
        else:
            name = name if views else sightings[0].name
            emblem = views[0].emblem if views else sightings[0].emblem
        return ArmyHandout(
            campaign=tx.info.name,
            audience=knowledge.audience,
            rules=tx.rules,
            name=name,
            emblem=emblem,
            armies=views,
            sightings=sightings,
        )


def players_handouts(campaign: Campaign, chosen: Sequence[str]) -> list[ArmyHandout]:
    """A book for each army's own eyes. With none chosen, for each of the players'."""
    with reading(campaign) as tx:
        armies = [army for name in chosen for army in names.find_armies(tx, name)[1]]
        armies = armies or players_armies(tx)
        if not armies:
            raise Refusal(
                _(
                    "No army is the players' yet. Name an army or a faction with --army, or mark "
                    "it: campaign army edit ARMY --player"
                )
            )
        return [army_handout(campaign, it, it) for it in dict.fromkeys(it.name for it in armies)]


def _never_met(reader: str | None, army: str) -> Refusal:
    if reader is None:
        fact = _("The players have not met {army} in battle, and know nothing of it.", army=army)
    else:
        fact = _(
            "{reader} {reader:has|have} not met {army} in battle, and "
            "{reader:knows|know} nothing of it.",
            reader=reader,
            army=army,
        )
    return unknown_to_them(fact)


def _army_view(knowledge: Knowledge, army: Army, with_purse: bool) -> ArmyView:
    tx, record = knowledge.tx, army_in_full(knowledge, army)
    borne = {unit.uid: battles_borne(tx, unit) for unit in names.members(tx, Unit, army)}
    numbers = {*knowledge.meetings(army.uid), *(it for fought in borne.values() for it in fought)}
    earned = _honours(knowledge.battle_record(it) for it in knowledge.battles if it in numbers)
    honours = {hero.uid: list(earned[hero.uid].values()) for hero in record.heroes} | {
        uid: [earned[fought[at]][at] for at in sorted(fought) if at in earned[fought[at]]]
        for uid, fought in borne.items()
    }
    view = ArmyView(
        army=record,
        emblem=army_emblem(knowledge, army),
        battles=list(earned[army.uid].values()),
        honours=honours,
        purse=purse_view(knowledge, army) if with_purse else None,
    )
    return with_absences(knowledge, view)


def _honours(fought: Iterable[BattleRecord]) -> dict[str | None, dict[int, Honour]]:
    """By the uid of an army, unit or hero, then by the battle's number."""
    earned: dict[str | None, dict[int, Honour]] = defaultdict(dict)
    for battle in fought:
        for side in SIDES:
            honour = Honour(battle_title(battle), battle.winner == side)
            for uid in battle.force(side).uids:
                earned[uid][battle.number] = honour
    return earned


def purse_view(knowledge: Knowledge, army: Army) -> PurseView | None:
    tx = knowledge.tx
    purse = next(iter(forecast_purses(tx, [army.uid])), None)
    if not purse:
        return None
    # What it earned or spent for another side is that side's affair.
    lines = [
        it
        for it in ledger(tx, army.id, last=4 * _LEDGER_LINES)
        if not it.struck and (knowledge.is_everyone or knowledge.is_ours(army.uid, it.step))
    ]
    return PurseView(
        balance=news.money(tx.rules, purse.balance),
        outlook=list(_outlook(tx, purse)),
        entries=[
            (date_label(tx, it.date, it.day), ledger_text(it), figure(it.amount))
            for it in lines[-_LEDGER_LINES:]
        ],
    )


def with_absences(knowledge: Knowledge, view: ArmyView) -> ArmyView:
    """Prisoners held are given by army, since their units' names are the enemy's secret."""
    tx, uid = knowledge.tx, view.army.uid
    wounded, captured = [], []
    held: Counter[str] = Counter()

    @cache
    def name_of(army: str) -> str:
        stories = (story_known(knowledge, it) for it in siege_records(tx))
        parties = (party for story in stories for it in story for party in it.armies + it.others)
        at_a_siege = [it.name for it in parties if it.uid == army]
        return knowledge.name_of(army, at_a_siege[-1] if at_a_siege else _("An unknown army"))

    for it in accounts.absences(tx):
        if it.army.uid == uid and it.held_by:
            captor = name_of(it.held_by.uid) if it.held_by.uid else it.held_by.name
            captured.append(Missing(it.unit, it.soldiers, captor))
        elif it.army.uid == uid:
            wounded.append(Missing(it.unit, it.soldiers, date_label(tx, "", it.back_on)))
        elif it.held_by and it.held_by.uid == uid:
            held[name_of(it.army.uid)] += it.soldiers
    prisoners = [Missing(army, soldiers, "") for army, soldiers in sorted(held.items())]
    return replace(view, wounded=wounded, captured=captured, prisoners_held=prisoners)


def _outlook(tx: Reading, purse: PurseRecord) -> Iterator[str]:
    if purse.pay_day is not None and (purse.bill or purse.income):
        yield _(
            "The next pay day is {date}: {income} in, {bill} out.",
            date=date_label(tx, "", purse.pay_day),
            income=figure(purse.income),
            bill=figure(purse.bill),
        )
    if purse.dry_day is not None and purse.balance >= 0:
        yield _("The money runs out on {date}.", date=date_label(tx, "", purse.dry_day))


class RosterView(NamedTuple):
    roster: Roster
    purses: Mapping[str, Decimal]
    """By the army's uid."""


def roster_view(tx: Reading, armies: Sequence[Army], gm: bool) -> RosterView:
    """What a workbook of these armies is made from."""
    knowledge = Knowledge(tx, Everyone(), gm)
    records = tuple(army_in_full(knowledge, army) for army in armies)
    shown = knowledge.knows_purses(armies)
    purses = {uid: balance for uid, balance in balances(tx).items() if uid in shown}
    return RosterView(replace(queries.roster(tx, []), armies=records), purses)


def army_in_full(knowledge: Knowledge, army: Army) -> ArmyRecord:
    """Its secrets are blank, unless the reader is the GM."""
    record = queries.army_record(knowledge.tx, army)
    if knowledge.audience.gm:
        return record
    return replace(
        record,
        secret="",
        units=tuple(replace(it, secret="") if it.secret else it for it in record.units),
        heroes=tuple(replace(it, secret="") if it.secret else it for it in record.heroes),
    )
