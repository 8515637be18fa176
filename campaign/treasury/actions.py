"""Putting money in a purse, moving it, and looking at it."""

from collections.abc import Sequence
from decimal import Decimal

from campaign.base.counts import changed_by, is_change
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import to_the_cent
from campaign.base.questions import Answer, choose
from campaign.base.text import clean_line
from campaign.members.names import find_armies, is_one_army
from campaign.members.records import IncomeChange
from campaign.rules.battle.aftermath import spread
from campaign.rules.power import Strength, upkeep_of
from campaign.rules.ruleset import Rules
from campaign.rules.war.calendar import Clock
from campaign.rules.war.treasury import MAX_AMOUNT, read_amount
from campaign.store.clock import clock_of, dated
from campaign.store.tables.roster import Army
from campaign.store.tables.treasury import LedgerEntry
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Campaign, Change, Reading, changing, reading
from campaign.story.news import money
from campaign.treasury import purses
from campaign.treasury.forecast import forecast_purses
from campaign.treasury.purses import LedgerLine, Payment, PurseRecord


@immutable(kw_only=True)
class Treasury:
    rules: Rules
    clock: Clock | None
    purses: tuple[PurseRecord, ...]
    army: str | None = None
    """Set where one army was asked about, and not a faction or all."""
    entries: tuple[LedgerLine, ...] = ()


def add_money(
    campaign: Campaign, name: str, typed: str, reason: str, date: str = "", each: bool | None = None
) -> list[Payment]:
    amount = read_amount(typed, negative=True)
    with changing(campaign, "treasury.add") as tx:
        title, armies = find_armies(tx, name)
        text, day = dated(tx, date)
        why = clean_line(reason)
        amounts = _shares(tx, amount, title, len(armies), each)
        tx.describe(army=title, amount=str(sum(amounts)), why=why)
        for army in armies:
            purses.open_purse(tx, army)
        entries = [
            purses.enter(tx, army, "hand", share, reason=why, date=text, day=day)
            for army, share in zip(armies, amounts, strict=True)
        ]
        return [purses.payment_of(tx, entry) for entry in entries]


def transfer(
    campaign: Campaign,
    source: str,
    target: str,
    typed: str,
    reason: str = "",
    date: str = "",
    each: bool | None = None,
) -> list[Payment]:
    """One of the two may be a faction."""
    if not (amount := read_amount(typed)):
        raise Refusal(_("There is nothing to transfer. Give an amount above zero."))
    with changing(campaign, "treasury.transfer") as tx:
        (payer, payers), (payee, payees) = find_armies(tx, source), find_armies(tx, target)
        pairs = [(one, other) for one in payers for other in payees if one is not other]
        if not pairs or min(len(payers), len(payees)) > 1:
            raise Refusal(
                _("Name two different armies, or one army and one faction, to move money between.")
            )
        for army in (*payers, *payees):
            _check_purse(tx, army)
        text, day = dated(tx, date)
        facts: purses.Details = {"reason": clean_line(reason), "date": text, "day": day}
        amounts = _shares(tx, amount, payer if len(payers) > 1 else payee, len(pairs), each)
        tx.describe(army=payer, to=payee, amount=str(sum(amounts)), why=facts["reason"])
        return [
            payment
            for pair, share in zip(pairs, amounts, strict=True)
            if share
            for payment in purses.move_money(tx, *pair, "transfer", share, **facts)
        ]


def _shares(
    tx: Reading, amount: Decimal, faction: str, armies: int, each: bool | None
) -> list[Decimal]:
    """The amount of each of a faction's armies. In a split, the oldest take the odd cents."""
    if armies == 1 or not amount:
        return [amount] * armies
    one, total = money(tx.rules, abs(amount)), money(tx.rules, abs(amount) * armies)
    if each is None:
        each = choose(
            _(
                "{faction}: is the amount for each of {count} armies, or for all together?",
                count=armies,
                faction=faction,
            ),
            Answer(True, _("{amount} each, {total} in all", amount=one, total=total), "--each"),
            Answer(False, _("{amount} in all, in equal shares", amount=one), "--split"),
        )
    if each:
        return [amount] * armies
    cents = spread(purses.to_cents(abs(amount)), [1] * armies, range(armies))
    return [purses.from_cents(-it if amount < 0 else it) for it in cents]


def strike_entry(campaign: Campaign, number: int) -> list[Payment]:
    """It stays in the ledger, and counts for nothing. So does its other half, if it has one."""
    with changing(campaign, "treasury.remove") as tx:
        entry = tx.session.get(LedgerEntry, number)
        if not entry or entry.struck:
            raise Refusal(
                _(
                    "There is no entry {number} to strike out. See the ledger: "
                    "campaign treasury show ARMY",
                    number=str(number),
                )
            )
        if entry.kind == "merge":
            raise Refusal(
                _(
                    "Entry {number} is a purse that came with a merged army, and cannot be struck "
                    "out. Strike out the entry that was wrong, or spend it: campaign treasury add",
                    number=str(number),
                )
            )
        entries = [entry, *([tx.session.get_one(LedgerEntry, entry.twin)] if entry.twin else [])]
        for it in entries:
            it.struck = True
        tx.describe(army=tx.army(entry.army_id).name, number=number)
        struck = [purses.payment_of(tx, it) for it in entries]
        return struck + [paid for it in entries for paid in _empty_into_heir(tx, it.army_id)]


def _empty_into_heir(tx: Change, army_id: int) -> list[Payment]:
    """A merged army keeps no money. What its ledger comes to goes to the one that took it in."""
    army = tx.army(army_id)
    if not army.merged_into or not (balance := purses.balance_of(tx, army_id)):
        return []
    payments = purses.move_money(tx, army, tx.army(army.merged_into), "merge", balance)
    return payments + _empty_into_heir(tx, army.merged_into)


def get_treasury(campaign: Campaign, name: str | None = None) -> Treasury:
    with reading(campaign) as tx:
        title, armies = (None, []) if name is None else find_armies(tx, name)
        one = armies[0] if title and is_one_army(title, armies) else None
        return Treasury(
            rules=tx.rules,
            clock=clock_of(tx),
            purses=tuple(forecast_purses(tx, [army.uid for army in armies] or None)),
            army=one.name if one else None,
            entries=tuple(purses.ledger(tx, one.id)) if one else (),
        )


def set_income(
    tx: Change, title: str, armies: Sequence[Army], typed: str, each: bool | None
) -> list[IncomeChange]:
    """What comes in on each pay day. It gives each army a purse."""
    amounts = _shares(tx, read_amount(typed, negative=True), title, len(armies), each)
    changes = []
    for army, income in zip(armies, amounts, strict=True):
        purse = purses.open_purse(tx, army)
        before = purses.from_cents(purse.income)
        if is_change(typed):
            what = _("Income of {army}", army=army.name)
            income = changed_by(income, before, what, 0, MAX_AMOUNT)
        purse.income = purses.to_cents(income)
        changes.append(IncomeChange(army.name, before, income))
    return changes


def pay_recruits(tx: Change, army: Army, unit_name: str, newcomers: Strength) -> Payment | None:
    """Charges some pay days of the newcomers' upkeep. None where they cost nothing."""
    _check_purse(tx, army)
    if (upkeep := upkeep_of(tx.rules, newcomers)) is None:
        raise Refusal(
            _(
                "{type} has no cost in these rules, so there is nothing to pay. Leave out --pay, "
                "or give every type a cost: campaign rules use wages",
                type=tx.rules.types[newcomers.type].name,
            )
        )
    if not (price := to_the_cent(upkeep * tx.rules.treasury.recruit_pay_days)):
        return None
    return purses.payment_of(tx, purses.enter(tx, army, "recruits", -price, other=unit_name))


def pass_on(tx: Change, old: Army, new: Army) -> None:
    """Gives an army's purse, income and prisoners to the one that takes it in."""
    if purse := purses.purse_of(tx, old):
        purses.open_purse(tx, new).income += purse.income
        if balance := purses.balance_of(tx, old.id):
            purses.move_money(tx, old, new, "merge", balance)
    for casualty in tx.rows(Casualty, captor_id=old.id):
        casualty.captor_id = new.id


def _check_purse(tx: Reading, army: Army) -> None:
    if not purses.purse_of(tx, army):
        raise Refusal(
            _(
                "{army} {army:has|have} no purse. Start one: "
                'campaign treasury add "{army}" AMOUNT REASON',
                army=army.name,
            )
        )
