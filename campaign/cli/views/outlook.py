"""The war's part of the GM's page: what falls due, sieges, purses and prisoners."""

from collections.abc import Iterator
from itertools import groupby

from campaign.cli.terminal import Block, Grid, heading
from campaign.cli.views.sections import more, section
from campaign.cli.views.treasury import purse_table
from campaign.i18n import _, ngettext
from campaign.records.clock import Clock
from campaign.records.war import Due, Outlook, SiegeRecord
from campaign.rules.ruleset import Rules
from campaign.text import excerpt
from campaign.wording import war as wording

_MOST_DUE = 8
_MOST_ROWS = 6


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
    return _("tomorrow") if days == 1 else _("in {days}", days=wording.days(days))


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
    food = _("food for {days}", days=wording.days(siege.food)) if siege.food else _("no food")
    return _(
        "{place}, day {day}: {besieger} against {defender}; {walls}; {food}",
        place=siege.place,
        besieger=siege.besieger,
        defender=siege.defender,
        day=siege.days + 1,
        walls=wording.walls_name(rules, siege.walls),
        food=food,
    )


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
        _("{other} {other:holds|hold} {count} of {army}", other=captor, count=count, army=army)
        for captor, army, count in war.prisoners[:_MOST_ROWS]
    ]
    yield from section(_("Prisoners"), lines)
    yield from more(len(war.prisoners) - _MOST_ROWS, "campaign prisoners list")
