"""Where the war stands, and what falls due next."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from sqlmodel import col, select

from campaign.base.i18n import _, ngettext
from campaign.base.immutable import immutable
from campaign.base.text import excerpt
from campaign.casualties.totals import Due, Held, away_by_army
from campaign.members.show import Document
from campaign.rules import labels
from campaign.rules.ruleset import Rules
from campaign.rules.war.calendar import Clock, days_until
from campaign.sieges.queries import SiegeRecord, open_sieges, siege_record
from campaign.sieges.show import siege_json
from campaign.store.clock import clock_of, last_wounded
from campaign.store.tables.roster import Hero
from campaign.store.transaction import Campaign, Reading, reading
from campaign.story import news
from campaign.story.actions import reminders
from campaign.story.news import date_json
from campaign.terminal.output import Block, Grid, heading, more, section
from campaign.treasury.forecast import forecast_purses
from campaign.treasury.purses import PurseRecord
from campaign.treasury.show import purse_json, purse_table

_MOST_DUE = 8
_MOST_ROWS = 6


@immutable(kw_only=True)
class Outlook:
    """Where the war stands today. With no clock, there are only purses."""

    clock: Clock | None = None
    due: tuple[Due, ...] = ()
    """Soonest first."""
    purses: tuple[PurseRecord, ...] = ()
    sieges: tuple[SiegeRecord, ...] = ()
    """The open ones, without their stories."""
    prisoners: tuple[Held, ...] = ()
    """The most numerous first."""


def get_outlook(campaign: Campaign) -> Outlook:
    with reading(campaign) as tx:
        return outlook(tx)


def outlook(tx: Reading) -> Outlook:
    money = tuple(forecast_purses(tx))
    if not (clock := clock_of(tx)):
        return Outlook(purses=money)
    returns, prisoners = away_by_army(tx, clock)
    besieged = _open_sieges(tx)
    pay_days = {it.pay_day for it in money if it.pay_day and (it.bill or it.income)}
    due = [
        *_healing(tx, clock),
        *returns,
        *(Due(day, "pay") for day in pay_days),
        *_siege_days(tx, clock, besieged),
        *(Due(it.day or 0, "reminder", it.text) for it in reminders(tx, clock.today)),
    ]
    return Outlook(
        clock=clock,
        due=tuple(sorted(due, key=lambda it: it.day)),
        purses=money,
        sieges=tuple(besieged),
        prisoners=tuple(prisoners),
    )


def _open_sieges(tx: Reading) -> list[SiegeRecord]:
    return [siege_record(tx, siege, with_story=False) for siege in open_sieges(tx)]


def _healing(tx: Reading, clock: Clock) -> Iterator[Due]:
    hurt = select(Hero.id, Hero.uid, Hero.name).where(Hero.wounds > 0, Hero.state != "dead")
    for hero_id, uid, name in tx.session.exec(hurt.where(col(Hero.gone).is_(None))).all():
        days = days_until(tx.rules.healing.every_days, clock.played - last_wounded(tx, hero_id))
        yield Due(clock.today + days, "healing", name, uid=uid)


def _siege_days(tx: Reading, clock: Clock, besieged: Sequence[SiegeRecord]) -> Iterator[Due]:
    every = tx.rules.siege.every_days
    for siege in besieged:
        if siege.food:
            yield Due(clock.today + siege.food, "last-food", siege.place)
        yield Due(clock.today + days_until(every, siege.days), "siege-week", siege.place)


def outlook_view(rules: Rules, war: Outlook) -> Iterator[Block]:
    if war.clock:
        # A hero's next roll is told beside the wounds.
        due = _returns_together([it for it in war.due if it.kind != "healing"])
        yield from coming_up(war.clock, due[:_MOST_DUE])
        yield from more(len(due) - _MOST_DUE, "campaign calendar show")
    yield from section(_("Sieges"), [_siege(rules, it) for it in war.sieges[:_MOST_ROWS]])
    yield from more(len(war.sieges) - _MOST_ROWS, "campaign siege list")
    yield from _purses(war)
    yield from _prisoners(war)


def coming_up(clock: Clock, due: list[Due]) -> Iterator[Block]:
    if due:
        yield ""
        yield heading(_("Coming up"))
        rows = [(clock.write(it.day), _how_soon(it.day - clock.today), _what(it)) for it in due]
        yield Grid(["", "", ""], rows, indent=2)


def _returns_together(due: list[Due]) -> list[Due]:
    """One line for all the wounded who are back on one day, where they are of many armies."""
    together = []
    for (day, kind), found in groupby(due, key=lambda it: (it.day, it.kind)):
        alike = list(found)
        if kind == "returned" and len(alike) > 2:
            alike = [Due(day, kind, soldiers=sum(it.soldiers for it in alike))]
        together += alike
    return together


def _how_soon(days: int) -> str:
    return _("tomorrow") if days == 1 else _("in {days}", days=news.days(days))


def _what(due: Due) -> str:
    match due.kind:
        case "healing":
            return _("{who} rolls to heal", who=due.subject)
        case "returned" if not due.subject:
            return _("{count} wounded of several armies are back", count=due.soldiers)
        case "returned":
            return ngettext(
                "{n} wounded of {army} is back",
                "{n} wounded of {army} are back",
                due.soldiers,
                army=due.subject,
            )
        case "pay":
            return _("Pay day")
        case "siege-week":
            return _("Another week of siege at {place}", place=due.subject)
        case "last-food":
            return _("The last food in {place}", place=due.subject)
        case "reminder":
            return _("Reminder: {text}", text=excerpt(" ".join(due.subject.split())))


def _siege(rules: Rules, siege: SiegeRecord) -> str:
    food = _("There is food for {days}.", days=news.days(siege.food))
    sides = _(
        "{place}, day {day}: {besieger} {besieger:besieges|besiege} {defender}.",
        place=siege.place,
        besieger=siege.besieger,
        defender=siege.defender,
        day=siege.days + 1,
    )
    walls = news.defences(rules, siege.walls)
    return f"{sides} {walls} {food if siege.food else _('The food has run out.')}"


def _purses(war: Outlook) -> Iterator[Block]:
    if not war.purses:
        return
    by_urgency = sorted(
        war.purses, key=lambda it: (it.balance >= 0, it.dry_day is None, it.dry_day or 0)
    )
    yield ""
    yield heading(_("Purses"))
    yield purse_table(war.clock, by_urgency[:_MOST_ROWS], indent=2)
    yield from more(len(by_urgency) - _MOST_ROWS, "campaign treasury show")


def _prisoners(war: Outlook) -> Iterator[Block]:
    lines = [
        _(
            "{other} {other:holds|hold} {soldiers} of {army}.",
            other=captor,
            soldiers=labels.soldiers(count),
            army=army,
        )
        for captor, army, count in war.prisoners[:_MOST_ROWS]
    ]
    yield from section(_("Prisoners"), lines)
    yield from more(len(war.prisoners) - _MOST_ROWS, "campaign prisoners list")


def outlook_json(war: Outlook) -> Document:
    clock = war.clock
    return {
        "today": clock and date_json(clock, clock.today),
        "due": [
            {
                "kind": it.kind,
                "day": date_json(clock, it.day),
                "subject": it.subject or None,
                "soldiers": it.soldiers or None,
            }
            for it in war.due
        ],
        "purses": [purse_json(clock, purse) for purse in war.purses],
        "sieges": [siege_json(clock, siege) for siege in war.sieges],
        "prisoners": [it._asdict() for it in war.prisoners],
    }
