"""The clock, purses, prisoners and sieges."""

from collections.abc import Sequence
from dataclasses import asdict

from campaign.cli.json.roster import Document, promotions_json
from campaign.records.clock import Clock
from campaign.records.treasury import LedgerLine, Payment, PurseRecord
from campaign.records.war import Absence, News, Outlook, SiegeRecord
from campaign.rules.war.calendar import GREGORIAN
from campaign.rules.war.happenings import Happening

_ABOUT_HEROES = ("healed", "fit", "worsened", "roll-due")
_ABOUT_WALLS = ("began", "walls", "breach", "bombardment", "assault")


def date_json(clock: Clock | None, day: int | None) -> Document | None:
    return None if clock is None or day is None else clock.calendar.date_of(day)._asdict()


def clock_json(clock: Clock | None) -> Document:
    calendar = clock.calendar if clock else GREGORIAN
    return {
        "today": clock and date_json(clock, clock.today),
        "months": [month._asdict() for month in calendar.months],
        "leap": calendar.leap or None,
    }


def news_json(news: News) -> Document:
    return {
        "events": [_happening(news.clock, it) for it in news.happenings],
        "promotions": promotions_json(news.credited),
    }


def toll_json(toll: News | None) -> Document:
    """To be merged into a battle's document."""
    return {"toll": [_happening(toll.clock, it) for it in toll.happenings]} if toll else {}


def purse_json(clock: Clock | None, purse: PurseRecord) -> Document:
    return {
        "army": purse.army.name,
        "balance": purse.balance,
        "income": purse.income,
        "bill": purse.bill,
        "items": [item._asdict() for item in purse.items],
        "pay_day": date_json(clock, purse.pay_day),
        "runs_dry": date_json(clock, purse.dry_day),
    }


def entry_json(clock: Clock | None, line: LedgerLine) -> Document:
    return {**_entry(line), "day": date_json(clock, line.day)}


def payments_json(payments: Sequence[Payment]) -> list[Document]:
    return [{**_entry(it.line), "balance": it.balance} for it in payments]


def prisoners_json(prisoners: Absence) -> Document:
    return {
        "held_by": prisoners.held_by and prisoners.held_by.name,
        "army": prisoners.army.name,
        "unit": prisoners.unit,
        "soldiers": prisoners.soldiers,
    }


def siege_json(clock: Clock | None, siege: SiegeRecord) -> Document:
    return {
        "id": siege.number,
        "place": siege.place,
        "state": siege.state,
        "walls": siege.walls,
        "food": siege.food,
        "besiegers": [army.name for army in siege.besiegers],
        "garrison": [army.name for army in siege.garrison],
        "began": date_json(clock, siege.day),
        "ended": date_json(clock, siege.end_day),
        "days": siege.days,
    }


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


def _entry(line: LedgerLine) -> Document:
    return {
        "id": line.number,
        "army": line.army.name,
        "kind": line.kind,
        "amount": line.amount,
        "reason": line.reason,
        "other": line.other or None,
        "date": line.date,
        "struck_out": line.struck,
    }


def _happening(clock: Clock, it: Happening) -> Document:
    """Only the keys that its kind has."""
    facts = {
        "army": it.army,
        "other": it.other,
        "who": it.who,
        "soldiers": it.soldiers or None,
        "units": [{"unit": unit.name, "soldiers": unit.soldiers} for unit in it.units],
        "heroes": list(it.heroes),
        "wounds": it.wounds if it.kind in _ABOUT_HEROES else None,
        "check": it.check and asdict(it.check),
        "place": it.place,
        "battle": it.battle,
        "fate": it.fate,
        "amount": it.amount,
        "income": it.income,
        "balance": it.balance,
        "text": it.text,
    }
    return {
        "kind": it.kind,
        "day": date_json(clock, it.day),
        **{key: value for key, value in facts.items() if value not in (None, "", [])},
        **({"walls": it.walls} if it.kind in _ABOUT_WALLS else {}),
    }
