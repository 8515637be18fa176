"""The clock and its calendar."""

from collections.abc import Iterator, Sequence

from campaign.actions.war.calendar import ClockSet, OldDate
from campaign.cli.terminal import Block, Grid, Line, heading, hint
from campaign.cli.views.outlook import coming_up
from campaign.i18n import N_, _, ngettext
from campaign.records.war import Outlook
from campaign.wording import war as wording

_MOST_OLD_DATES = 20
_DATED = {
    "battle": N_("Battle {number}"),
    "mission": N_("Mission {number}"),
    "note": N_("Note {number}"),
    "ledger_entry": N_("Ledger entry {number}"),
}


def clock_set(result: ClockSet) -> Iterator[Block]:
    clock, before = result.clock, result.before
    yield heading(_("Today is {date}.", date=clock.write(clock.today)))
    if before and before != clock:
        yield _(
            "It was {date}. No days were played, and every countdown keeps what it had left.",
            date=before.write(before.today),
        )
    yield from (Line(_("Reminder: {text}", text=text), "yellow") for text in result.reminders)
    yield from _old_dates(result.old_dates)
    if not before:
        yield from hint(
            _("From now on, heroes heal, and battles leave wounded and prisoners. Let days pass:"),
            "campaign advance 7",
        )


def almanac(war: Outlook) -> Iterator[Block]:
    if not (clock := war.clock):
        yield from hint(
            _("The clock has not been started. Say what day it is:"),
            _('campaign calendar set "1 March 1312"'),
        )
        return
    yield heading(_("Today is {date}.", date=clock.write(clock.today)))
    yield from coming_up(clock, list(war.due))
    today = clock.date
    lengths = clock.calendar.lengths(today.year)
    yield ""
    yield heading(
        _("The year {year}: {days}", year=str(today.year), days=wording.days(sum(lengths)))
    )
    rows = [
        (
            place,
            clock.calendar.month_name(place),
            length,
            _("today") if place == today.month else "",
        )
        for place, length in enumerate(lengths, 1)
    ]
    yield Grid(["#", _("Month"), _("Days"), ""], rows, indent=2)


def _old_dates(dates: Sequence[OldDate]) -> Iterator[Block]:
    joined = [it for it in dates if it.day is not None]
    if joined:
        yield ngettext(
            "{n} date already on record is now a day of the calendar.",
            "{n} dates already on record are now days of the calendar.",
            len(joined),
        )
    ahead = [it for it in dates if it.is_ahead]
    yield from _listed(_("These come after today, so they stay as text:"), ahead)
    yield from _listed(
        _("These have no year or no single reading, so they stay as text, in the order entered:"),
        [it for it in dates if it.day is None and not it.is_ahead],
    )


def _listed(title: str, dates: Sequence[OldDate]) -> Iterator[Block]:
    if dates:
        yield Line(title, "yellow")
        for it in dates[:_MOST_OLD_DATES]:
            yield Line(f'{_(_DATED[it.table], number=str(it.number))}: "{it.text}"', indent=2)
        if (count := len(dates) - _MOST_OLD_DATES) > 0:
            yield Line(_("{count} more", count=count), "dim", indent=2)
