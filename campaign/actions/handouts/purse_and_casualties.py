"""An army's purse, its wounded and its prisoners, for its book."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from campaign.actions.handouts.audience import Knowledge
from campaign.actions.handouts.sieges import story_known
from campaign.i18n import _
from campaign.records.handouts import ArmyView, Missing, PurseView
from campaign.records.treasury import PurseRecord
from campaign.store.tables.roster import Army
from campaign.store.transaction import Reading
from campaign.store.war import casualties, purses, sieges
from campaign.store.war.clock import date_label
from campaign.store.war.world import forecast
from campaign.wording import war as wording

_LEDGER_LINES = 6


def purse_view(knowledge: Knowledge, army: Army) -> PurseView | None:
    tx = knowledge.tx
    purse = next(iter(forecast(tx, [army.uid])), None)
    if not purse:
        return None
    # What it earned or spent for another side is that side's affair.
    lines = [
        it
        for it in purses.ledger(tx, army.id, last=4 * _LEDGER_LINES)
        if not it.struck and (knowledge.is_everyone or knowledge.is_ours(army.uid, it.step))
    ]
    return PurseView(
        balance=wording.money(tx.rules, purse.balance),
        outlook=list(_outlook(tx, purse)),
        entries=[
            (date_label(tx, it.date, it.day), wording.ledger_text(it), wording.figure(it.amount))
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
        stories = (story_known(knowledge, it) for it in sieges.siege_records(tx))
        parties = (party for story in stories for it in story for party in it.armies + it.others)
        at_a_siege = [it.name for it in parties if it.uid == army]
        return knowledge.name_of(army, at_a_siege[-1] if at_a_siege else _("An unknown army"))

    for it in casualties.absences(tx):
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
            income=wording.figure(purse.income),
            bill=wording.figure(purse.bill),
        )
    if purse.dry_day is not None and purse.balance >= 0:
        yield _("The money runs out on {date}.", date=date_label(tx, "", purse.dry_day))
