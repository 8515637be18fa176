"""Purses, their bills and their ledgers."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from campaign.base.i18n import N_, _, ngettext
from campaign.base.language import figure, number, to_the_cent
from campaign.members.show import Document
from campaign.rules.ruleset import Rules
from campaign.rules.war.calendar import MAX_DAYS_PLAYED, Clock, shown_date
from campaign.story import news
from campaign.story.news import date_json
from campaign.terminal.output import Block, Grid, Line, heading, hint
from campaign.treasury.purses import LedgerLine, Payment, PurseRecord

_LATEST_ENTRIES = 12

_LEDGER = {
    "income": N_("Income"),
    "pay": N_("Pay"),
    "recruits": N_("Recruits for {other}"),
    "merge": N_("Merger with {other}"),
}
_MONEY_IN = {"transfer": N_("From {other}"), "ransom": N_("Ransom from {other}")}
_MONEY_OUT = {"transfer": N_("To {other}"), "ransom": N_("Ransom to {other}")}


def payment_lines(*payments: Payment | None) -> Iterator[Block]:
    for it in filter(None, payments):
        change = -it.amount if it.line.struck else it.amount
        yield Line(
            _(
                "Purse of {army}: {before} {sign} {amount} = {balance} {coin} (entry {number}).",
                army=it.line.army.name,
                before=figure(it.balance - change),
                sign="-" if change < 0 else "+",
                amount=figure(abs(change)),
                balance=figure(it.balance),
                coin=it.coin,
                number=str(it.line.number),
            ),
            "yellow" if it.balance < 0 else "",
        )


def purse_table(clock: Clock | None, purses: Sequence[PurseRecord], indent: int = 0) -> Grid:
    return Grid(
        [_("Army"), _("Balance"), _("Income"), _("Pay"), _("Lasts until")],
        [
            (it.army.name, it.balance, it.income or None, it.bill or None, _lasts(clock, it))
            for it in purses
        ],
        indent=indent,
        money_from=1,
    )


def no_purse(army: str | None) -> Iterator[Block]:
    if army:
        text = _("{army} {army:has|have} no purse. Start one:", army=army)
        yield from hint(text, _('campaign treasury add "{army}" AMOUNT REASON', army=army))
    else:
        text = _("There are no purses yet. Start one:")
        yield from hint(text, _("campaign treasury add ARMY AMOUNT REASON"))


def what_keeps_pay_away(clock: Clock | None, purses: Sequence[PurseRecord]) -> Iterator[Block]:
    if not clock:
        yield ""
        yield from hint(
            _("There are no pay days until the clock runs:"), _("campaign calendar set DATE")
        )
    elif not any(purse.bill for purse in purses):
        yield ""
        yield from hint(
            _("No soldier here costs anything. To give every type of troop its pay:"),
            "campaign rules use wages",
        )


def purse_lines(
    rules: Rules,
    clock: Clock | None,
    purse: PurseRecord,
    entries: Sequence[LedgerLine],
    whole: bool,
) -> Iterator[Block]:
    balance = news.money(rules, purse.balance)
    yield heading(_("Purse of {army}: {balance}", army=purse.army.name, balance=balance))
    if entries:
        yield ""
        yield from _ledger(clock, entries, whole)
    if purse.items or purse.income:
        yield ""
        yield from _next_bill(clock, purse)
    if purse.balance < 0:
        yield Line(_("The purse is in debt."), "bold yellow")
    elif clock and purse.bill:
        yield _outlook(clock, purse)
    yield from what_keeps_pay_away(clock, [purse])


def _ledger(clock: Clock | None, entries: Sequence[LedgerLine], whole: bool) -> Iterator[Block]:
    rows, balance = [], Decimal(0)
    for it in entries:
        balance += 0 if it.struck else it.amount
        text = ledger_text(it)
        rows.append(
            (
                str(it.number),
                shown_date(clock.calendar if clock else None, it.date, it.day),
                _("{entry} (struck out)", entry=text) if it.struck else text,
                it.amount,
                None if it.struck else balance,
            )
        )
    shown = rows if whole else rows[-_LATEST_ENTRIES:]
    if hidden := len(rows) - len(shown):
        earlier = ngettext(
            "There is {n} earlier entry. See it with --all.",
            "There are {n} earlier entries. See them with --all.",
            hidden,
        )
        yield Line(earlier, "dim", 2)
    headers = ["#", _("Date"), _("Entry"), _("Amount"), _("Balance")]
    yield Grid(headers, shown, indent=2, money_from=3)


def _next_bill(clock: Clock | None, purse: PurseRecord) -> Iterator[Block]:
    if clock and purse.pay_day:
        yield heading(_("Next pay day: {date}", date=clock.write(purse.pay_day)))
    else:
        yield heading(_("Each pay day"))
    rows = [
        (it.unit, f"{number(it.soldiers)} × {_rate(it.cost)}", -it.amount) for it in purse.items
    ]
    rows += [(_("Income"), "", purse.income)] if purse.income else []
    total = (_("Total"), "", purse.income - purse.bill)
    yield Grid(["", "", ""], rows, total, indent=2, money_from=2)


def _rate(cost: Decimal) -> str:
    """One soldier's pay can be finer than a cent. Rounded, it would not multiply to the amount."""
    return figure(cost) if cost == to_the_cent(cost) else number(cost)


def _outlook(clock: Clock, purse: PurseRecord) -> str:
    if purse.dry_day is None:
        return _("The income covers the pay.")
    if purse.dry_day - clock.today > MAX_DAYS_PLAYED:
        return _("It lasts for more than {days} days.", days=MAX_DAYS_PLAYED)
    return _(
        "It lasts until {date}, when it will not cover the pay.", date=clock.write(purse.dry_day)
    )


def _lasts(clock: Clock | None, purse: PurseRecord) -> str:
    if purse.balance < 0:
        return _("in debt")
    if not clock or purse.dry_day is None or purse.dry_day - clock.today > MAX_DAYS_PLAYED:
        return ""
    return clock.write(purse.dry_day)


def ledger_text(line: LedgerLine) -> str:
    """What an entry was for."""
    label = (_LEDGER | (_MONEY_OUT if line.amount < 0 else _MONEY_IN)).get(line.kind)
    return ": ".join(filter(None, [label and _(label, other=line.other), line.reason]))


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


def paid_json(*payments: Payment | None) -> Document:
    return {"paid": -sum(it.amount for it in payments if it)}


def payments(*made: Payment | None) -> Iterator[Block]:
    if any(made):
        yield from payment_lines(*made)
