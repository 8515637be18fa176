"""Listing prisoners, and ending their captivity."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal, NamedTuple

from sqlmodel import col

from campaign.base.counts import parse_whole, read_count
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import fold, listed
from campaign.base.text import excerpt, fitting, not_found
from campaign.casualties.accounts import Absence, Away, absences, away, captor_party, end_captivity
from campaign.members.names import army_or_faction, find_armies, find_army
from campaign.rules.battle.aftermath import spread
from campaign.rules.war.happenings import Party
from campaign.rules.war.treasury import read_amount
from campaign.store.clock import running_clock
from campaign.store.happenings import record
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Campaign, Change, Reading, changing, reading
from campaign.story.news import News
from campaign.treasury import purses
from campaign.treasury.purses import Payment


@immutable(kw_only=True)
class WhichPrisoners:
    """Which of a captor's prisoners, as the GM typed it. With nothing given, all of them."""

    of: str | None = None
    units: Sequence[str] = ()
    soldiers: str | None = None


class Captive(NamedTuple):
    army: str
    hero: str


class Prisoners(NamedTuple):
    soldiers: list[Absence]
    heroes: list[Captive]


class Parting(NamedTuple):
    news: News
    payments: list[Payment]
    captives: list[Captive]
    """The heroes of the same armies, whom only the GM sets free."""


def list_prisoners(campaign: Campaign, name: str | None = None) -> Prisoners:
    """Those that an army or a faction holds, and its own in other hands; or everyone's."""
    with reading(campaign) as tx:
        foe = name and _foe_named(tx, name)
        if foe:
            held = [it for it in absences(tx) if it.held_by == Party("", foe, "")]
            return Prisoners(held, [])
        uids = None if name is None else {army.uid for army in find_armies(tx, name)[1]}
        soldiers = [
            it
            for it in absences(tx)
            if it.held_by and (uids is None or uids & {it.army.uid, it.held_by.uid})
        ]
        return Prisoners(soldiers, _captives(tx, uids and uids | {it.army.uid for it in soldiers}))


def part_with(
    campaign: Campaign,
    kind: Literal["released", "removed"],
    captor: str,
    choice: WhichPrisoners,
    ransom: str | None = None,
) -> Parting:
    """A ransom is the price of them all, shared out among the armies by the head."""
    price = read_amount(ransom) if ransom is not None else Decimal(0)
    action = "prisoners.release" if kind == "released" else "prisoners.remove"
    with changing(campaign, action) as tx:
        if kind == "released" and choice.of is None and (holder := _only_holder(tx, captor)):
            captor, choice = holder, replace(choice, of=captor)
        title, chosen = _chosen(tx, captor, choice)
        heads: Counter[tuple[int, int]] = Counter()
        for (casualty, unit), count in chosen:
            heads[unit.army_id, casualty.captor_id or 0] += count
        cents = spread(purses.to_cents(price), list(heads.values()), range(len(heads)))
        ransoms = {pair: purses.from_cents(it) for pair, it in zip(heads, cents, strict=True) if it}
        facts = record(tx, end_captivity(tx, kind, chosen, ransoms))
        payments = [
            payment
            for (payer, payee), amount in ransoms.items()
            for payment in _pay(tx, tx.army(payer), tx.army(payee) if payee else title, amount)
        ]
        tx.describe(army=title, soldiers=heads.total())
        news = News(rules=tx.rules, clock=running_clock(tx), happenings=tuple(facts))
        return Parting(news, payments, _captives(tx, {it.armies[0].uid for it in facts}))


def move_prisoners(campaign: Campaign, captor: str, choice: WhichPrisoners, to: str) -> Prisoners:
    """Hands them to another army. Gives all whom that army then holds."""
    with changing(campaign, "prisoners.move") as tx:
        title, chosen = _chosen(tx, captor, choice)
        keeper = find_army(tx, to)
        if not (chosen := [it for it in chosen if it[0][0].captor_id != keeper.id]):
            raise Refusal(
                _("{army} already {army:holds|hold} them. Name another army.", army=keeper.name)
            )
        for (casualty, unit), _count in chosen:
            own = tx.army(unit.army_id)
            if own is keeper or (own.faction and fold(own.faction) == fold(keeper.faction)):
                raise Refusal(
                    _(
                        "{unit} would be in friendly hands. To send them home: campaign prisoners "
                        "release",
                        unit=unit.name,
                    )
                )
            casualty.captor_id, casualty.foe, casualty.moved = keeper.id, None, True
        tx.describe(army=title, to=keeper.name, soldiers=sum(count for _away, count in chosen))
        return Prisoners(
            [it for it in absences(tx) if it.held_by and it.held_by.uid == keeper.uid], []
        )


def _pay(tx: Change, payer: Army, captor: Army | str, ransom: Decimal) -> Sequence[Payment]:
    """What is paid to a passing foe leaves the campaign."""
    if isinstance(captor, Army):
        return purses.move_money(tx, payer, captor, "ransom", ransom)
    if not purses.purse_of(tx, payer):
        return []
    return [purses.payment_of(tx, purses.enter(tx, payer, "ransom", -ransom, other=captor))]


def _foe_named(tx: Reading, typed: str) -> str | None:
    """A passing foe that holds prisoners. A short name goes first to an army or a faction."""
    held = away(tx, col(Casualty.captor_id).is_(None), col(Casualty.due).is_(None))
    foes = list(dict.fromkeys(it.foe for it, _unit in held if it.foe))
    if len(fits := fitting(typed, foes)) != 1:
        return None
    if fold(fits[0]) == fold(typed):
        return fits[0]
    return None if army_or_faction(tx, typed)[1] else fits[0]


def _only_holder(tx: Reading, typed: str) -> str | None:
    """An army that holds nobody can only mean its own soldiers, if one captor has them all."""
    ids = set() if _foe_named(tx, typed) else {army.id for army in find_armies(tx, typed)[1]}
    if not ids or away(tx, col(Casualty.captor_id).in_(ids)):
        return None
    holders = _holders_of(tx, ids)
    return holders[0] if len(holders) == 1 else None


def _holders_of(tx: Reading, army_ids: set[int]) -> list[str]:
    own = away(tx, col(Unit.army_id).in_(army_ids))
    holders = (captor_party(tx, it.captor_id, it.foe) for it, _unit in own)
    return list(dict.fromkeys(it.name for it in holders if it))


def _held_by(tx: Reading, captor: str) -> tuple[str, Sequence[Away]]:
    if foe := _foe_named(tx, captor):
        return foe, away(tx, Casualty.foe == foe)
    title, captors = find_armies(tx, captor)
    ids = {army.id for army in captors}
    if not (held := away(tx, col(Casualty.captor_id).in_(ids))):
        raise _holds_nobody(title, _holders_of(tx, ids))
    return title, held


def _chosen(tx: Reading, captor: str, choice: WhichPrisoners) -> tuple[str, list[tuple[Away, int]]]:
    title, held = _held_by(tx, captor)
    if choice.of is not None:
        owner, owners = find_armies(tx, choice.of)
        if not (held := [(it, unit) for it, unit in held if tx.army(unit.army_id) in owners]):
            raise Refusal(
                _(
                    "{army} {army:holds|hold} nobody from {other}. See who is held: "
                    "campaign prisoners list",
                    army=title,
                    other=owner,
                )
            )
    if choice.units:
        names = {_unit_named(held, typed) for typed in choice.units}
        held = [(it, unit) for it, unit in held if unit.name in names]
    counts = [it.away for it, _unit in held]
    if choice.soldiers is not None:
        counts = spread(_how_many(title, choice.soldiers, sum(counts)), counts, range(len(counts)))
    return title, [(it, count) for it, count in zip(held, counts, strict=True) if count]


def _holds_nobody(army: str, holders: Sequence[str]) -> Refusal:
    way_out = _("See who is held: campaign prisoners list")
    if holders:
        way_out = _("Name the army that holds them: {names}.", names=listed(holders))
    return Refusal(_("{army} {army:holds|hold} no prisoners.", army=army) + " " + way_out)


def _unit_named(held: Sequence[Away], typed: str) -> str:
    names = list(dict.fromkeys(unit.name for _casualty, unit in held))
    if len(fits := fitting(typed, names)) == 1:
        return fits[0]
    message = _('No single unit among those prisoners is called "{name}".', name=excerpt(typed))
    raise not_found(message, typed, names, _("See who is held: campaign prisoners list"))


def _how_many(captor: str, typed: str, held: int) -> int:
    if (parse_whole(typed) or 0) > held:
        raise Refusal(
            _(
                "{army} {army:holds|hold} only {held} of those prisoners. Give that many or fewer.",
                army=captor,
                held=held,
            )
        )
    return read_count(typed, _("Soldiers"), 1, held)


def _captives(tx: Reading, army_uids: set[str] | None) -> list[Captive]:
    heroes = tx.rows(Hero, state="captive", gone=None)
    pairs = [(tx.army(hero.army_id), hero) for hero in heroes]
    return [
        Captive(army.name, hero.name)
        for army, hero in pairs
        if army_uids is None or army.uid in army_uids
    ]
