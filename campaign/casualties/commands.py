"""campaign prisoners"""

from collections.abc import Iterator, Sequence

from campaign.base.i18n import N_, _
from campaign.base.language import listed
from campaign.casualties import actions
from campaign.casualties.accounts import Absence
from campaign.casualties.actions import Captive, Parting, Prisoners, WhichPrisoners
from campaign.members.show import Document
from campaign.story.news import news_json, told
from campaign.terminal.command import (
    Invocation,
    Reply,
    argument,
    command,
    gathering,
    option,
    options,
)
from campaign.terminal.options import listed_army
from campaign.terminal.output import Block, Grid, hint
from campaign.treasury.show import payment_lines, payments_json

_whose = options(
    argument("army"),
    option("--of", metavar="ARMY", help=N_("Only those of this army or faction.")),
    option(
        *("--unit", "units"),
        multiple=True,
        metavar="UNIT",
        help=N_("Only this unit. May be repeated."),
    ),
)
_which = options(
    _whose,
    option("--soldiers", metavar="N", help=N_("Only this many, shared out among their units.")),
)


@command("prisoners list")
@listed_army
def list_(app: Invocation, army: str | None) -> Reply:
    """List the prisoners.

    With an army or a faction, only those that it holds, and its own in other hands.

    campaign prisoners list
    campaign prisoners list "Avelar"
    """
    found = actions.list_prisoners(app.campaign, army)
    return Reply([prisoners_json(it) for it in found.soldiers], _table(found))


@command("prisoners release", changes=True)
@_which
@option("--ransom", metavar="AMOUNT", help=N_("What their army pays for them all."))
@gathering("which", WhichPrisoners)
def release(app: Invocation, army: str, ransom: str | None, which: WhichPrisoners) -> Reply:
    """Send prisoners back to their units, freely or for a ransom.

    ARMY is the army or faction that holds them. With no option, all of them go.

    campaign prisoners release "Avelar" --soldiers 10
    campaign prisoners release "Avelar" --of "Horde" --ransom 500
    """
    return _parted(actions.part_with(app.campaign, "released", army, which, ransom))


@command("prisoners remove", changes=True)
@_which
@gathering("which", WhichPrisoners)
def remove(app: Invocation, army: str, which: WhichPrisoners) -> Reply:
    """Take prisoners off the list for good: they never come back.

    ARMY is the army or faction that holds them. With no option, all of them go.

    campaign prisoners remove "Avelar" --soldiers 5
    """
    return _parted(actions.part_with(app.campaign, "removed", army, which))


@command("prisoners move", changes=True)
@_whose
@option("--to", required=True, metavar="ARMY", help=N_("The army that is to hold them."))
def move(app: Invocation, army: str, to: str, of: str | None, units: tuple[str, ...]) -> Reply:
    """Hand prisoners over to another army.

    ARMY is the army or faction that holds them. With no option, all of them go.

    campaign army add "Wardens"
    campaign prisoners move "Avelar" --to "Wardens"
    """
    held = actions.move_prisoners(app.campaign, army, WhichPrisoners(of=of, units=units), to)
    return Reply([prisoners_json(it) for it in held.soldiers], _table(held))


def _parted(parting: Parting) -> Reply:
    news = parting.news
    document = {"events": news_json(news)["events"], "entries": payments_json(parting.payments)}
    view = [
        *(line for it in news.happenings for line in told(news.rules, it)),
        *payment_lines(*parting.payments),
        *_captives(parting.captives),
    ]
    return Reply(document, view)


def _table(found: Prisoners) -> Iterator[Block]:
    rows = [
        (it.held_by.name, it.army.name, it.unit, it.soldiers) for it in found.soldiers if it.held_by
    ]
    if rows:
        total = (_("Total"), "", "", sum(row[-1] for row in rows)) if len(rows) > 1 else None
        yield Grid([_("Held by"), _("Army"), _("Unit"), _("Soldiers")], rows, total)
    else:
        yield _("No soldiers are held prisoner.")
    yield from _captives(found.heroes)


def _captives(heroes: Sequence[Captive]) -> Iterator[Block]:
    if heroes:
        names = listed(f"{it.hero} ({it.army})" for it in heroes)
        yield from hint(
            _("Heroes in captivity: {names}. To free one:", names=names),
            f'campaign hero edit "{heroes[0].army}" "{heroes[0].hero}" --state active',
        )


def prisoners_json(prisoners: Absence) -> Document:
    return {
        "held_by": prisoners.held_by and prisoners.held_by.name,
        "army": prisoners.army.name,
        "unit": prisoners.unit,
        "soldiers": prisoners.soldiers,
    }
