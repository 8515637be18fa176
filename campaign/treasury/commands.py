"""campaign treasury"""

from itertools import chain

import click

from campaign.base.i18n import N_
from campaign.terminal.command import Invocation, Reply, argument, command, option
from campaign.terminal.options import each_or_split, number_argument
from campaign.treasury import actions
from campaign.treasury.purses import Payment
from campaign.treasury.show import (
    entry_json,
    no_purse,
    payment_lines,
    payments_json,
    purse_json,
    purse_lines,
    purse_table,
    what_keeps_pay_away,
)

_date = option("--date", default="", metavar="DATE", help=N_("When, if it was not today."))


@command("treasury add", changes=True, signed_arguments=True)
@argument("army")
@argument("amount")
@argument("reason")
@_date
@each_or_split
def add(
    app: Invocation, army: str, amount: str, reason: str, date: str, each: bool | None
) -> Reply:
    """Put money in an army's purse, or spend from it.

    A negative amount spends. The first entry gives the army its purse, and only armies with one pay
    their soldiers. For a faction, say --each or --split.

    campaign treasury add "Avelar" 5000 "Plunder"
    campaign treasury add "Avelar" -250.50 "Bribes"
    """
    if mistyped := [word for word in (army, amount, reason) if word.startswith("--")]:
        context = click.get_current_context()
        known = ["--dry-run", "--date", "--each", "--split"]
        raise click.NoSuchOption(mistyped[0], possibilities=known, ctx=context)
    return _paid(actions.add_money(app.campaign, army, amount, reason, date, each))


@command("treasury transfer", changes=True)
@argument("source", metavar="FROM")
@argument("target", metavar="TO")
@argument("amount")
@argument("reason", default="", required=False)
@_date
@each_or_split
def transfer(
    app: Invocation,
    source: str,
    target: str,
    amount: str,
    reason: str,
    date: str,
    each: bool | None,
) -> Reply:
    """Move money from one army's purse to another's.

    One of the two may be a faction: then say --each or --split.

    campaign treasury transfer "Horde" "Avelar" 500 "Tribute"
    """
    return _paid(actions.transfer(app.campaign, source, target, amount, reason, date, each))


@command("treasury show")
@argument("army", required=False)
@option("--all", "whole", is_flag=True, help=N_("Every entry, not only the latest."))
def show(app: Invocation, army: str | None, whole: bool) -> Reply:
    """An army's ledger, its next bill and how long its purse lasts.

    For a faction, or with no ARMY, each purse takes a line.

    campaign treasury show
    campaign treasury show "Avelar"
    """
    found = actions.get_treasury(app.campaign, army)
    clock, purses = found.clock, found.purses
    documents = [purse_json(clock, purse) for purse in purses]
    if not purses:
        nothing: dict[str, object] = {"army": found.army, "balance": None, "entries": []}
        return Reply(nothing if found.army else [], no_purse(found.army or army))
    if not found.army:
        table = purse_table(clock, purses)
        return Reply(documents, chain([table], what_keeps_pay_away(clock, purses)))
    return Reply(
        documents[0] | {"entries": [entry_json(clock, line) for line in found.entries]},
        purse_lines(found.rules, clock, purses[0], found.entries, whole),
    )


@command("treasury remove", changes=True)
@number_argument(required=True)
def remove(app: Invocation, number: int) -> Reply:
    """Strike out a wrong entry, by its number in the ledger.

    It stays on record, and counts for nothing. A transfer or a ransom is struck out of both purses.

    campaign treasury remove 1
    """
    return _paid(actions.strike_entry(app.campaign, number))


def _paid(payments: list[Payment]) -> Reply:
    return Reply({"entries": payments_json(payments)}, payment_lines(*payments))
