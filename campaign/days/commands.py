"""campaign calendar, and campaign advance"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from campaign.app.campaigns import campaign_if_any
from campaign.base.i18n import N_, _, ngettext
from campaign.base.language import fold
from campaign.days import actions
from campaign.days.actions import Advance, ClockSet, OldDate, advance
from campaign.days.outlook import Outlook, coming_up, get_outlook, outlook_json
from campaign.story import news
from campaign.story.news import clock_json, date_json, news_json, timeline
from campaign.terminal.command import PATH, Invocation, Reply, argument, command, option
from campaign.terminal.output import Block, Grid, Line, heading, hint

_MOST_OLD_DATES = 20
_DATED = {
    "battle": N_("Battle {number}"),
    "mission": N_("Mission {number}"),
    "note": N_("Note {number}"),
    "ledger_entry": N_("Ledger entry {number}"),
}

_DAYS_IN = {"day": 1, "dia": 1, "week": 7, "semana": 7}


@command("calendar set", changes=True)
@argument("words", metavar="DATE", nargs=-1, required=True)
@option(
    *("--from", "source"),
    type=PATH,
    metavar="FILE",
    help=N_('A calendar from "campaign calendar export", or from Simple Calendar.'),
)
@option(
    *("--calendar", "which"),
    metavar="NAME",
    help=N_("Which one, by its name or its place, if that file holds several."),
)
@option(
    "--months",
    metavar="TEXT",
    help=N_('Your months and their days, in a line: "Thaw 30, Sowing 31, Midsummer 1".'),
)
@option("--accept", is_flag=True, help=N_("Go on even if something on record has a later date."))
def set_(
    app: Invocation,
    words: tuple[str, ...],
    source: Path | None,
    months: str | None,
    which: str | None,
    accept: bool,
) -> Reply:
    """Start the clock on a date, or correct it.

    From then on, whatever happens is dated, heroes heal, and a battle leaves wounded and prisoners.
    A correction plays no days. The calendar is ours, unless you give your world's before the first
    advance.

    campaign calendar set "1 June 1312"
    """
    if source and months is not None:
        raise click.UsageError(_("Give --from or --months, not both."), click.get_current_context())
    if which is not None and not source:
        raise click.UsageError(_("--calendar needs --from FILE."), click.get_current_context())
    result = actions.set_clock(app.campaign, " ".join(words), source, months, which, accept)
    left_out = [
        {"kind": it.table, "id": it.number, "date": it.text}
        for it in result.old_dates
        if it.day is None
    ]
    return Reply(clock_json(result.clock) | {"undated": left_out}, clock_set(result))


@command("calendar show")
def show(app: Invocation) -> Reply:
    """Today's date, all that falls due, and the months of the year.

    campaign calendar show
    """
    war = get_outlook(app.campaign)
    return Reply(clock_json(war.clock) | {"due": outlook_json(war)["due"]}, almanac(war))


@command("calendar export")
@argument("path", metavar="[FILE]", type=PATH, required=False)
@option("--overwrite", is_flag=True, help=N_("Write over a file that holds something else."))
def export(app: Invocation, path: Path | None, overwrite: bool) -> Reply:
    """Write the calendar to a file, to edit or to share.

    With no FILE, it is printed.

    campaign calendar export calendar.json
    """
    campaign = campaign_if_any(app.file)
    if not path:
        text = actions.calendar_document(campaign)
        return Reply({"file": None, "text": text}, [Line(text.rstrip(), wrap=False)])
    actions.export_calendar(campaign, path, overwrite)
    view = [
        Line(_("The calendar is in {path}", path=path.absolute()), wrap=False),
        *hint(
            _("Edit it in any text editor, then:"),
            _('campaign calendar set DATE --from "{path}"', path=path),
        ),
    ]
    return Reply({"file": path.absolute()}, view)


@command("advance", changes=True, signed_arguments=True)
@argument("words", metavar="[DAYS]", nargs=-1)
@option("--to", metavar="DATE", help=N_("Go on until this day."))
@option("--until-event", is_flag=True, help=N_("Stop on the first day that needs the GM."))
@option("--seed", metavar="N", help=N_("The same seed gives the same dice."))
def advance_(
    app: Invocation, words: tuple[str, ...], to: str | None, until_event: bool, seed: str | None
) -> Reply:
    """Let days pass: healing, pay and sieges.

    Each day heroes heal, the wounded come back, armies are paid and sieges go on. It tells what
    changed, and is one step of undo. A surrender always stops it.

    campaign advance 7
    campaign advance --to "1 September"
    campaign advance 90 --until-event
    """
    context, days = click.get_current_context(), _in_days(words)
    if mistyped := next((it for it in words if it.startswith("--")), None):
        raise click.NoSuchOption(mistyped, possibilities=["--to", "--until-event"], ctx=context)
    if (days is not None) == (to is not None) and (days is not None or not until_event):
        raise click.UsageError(
            _("Say how far to go: a number of days, or --to DATE, or --until-event."), context
        )
    result = advance(app.campaign, days, to, until_event, seed)
    clock = result.news.clock
    document = None
    if app.as_json:
        document = {"today": date_json(clock, clock.today), "days": result.days}
        document |= news_json(result.news)
    return Reply(document, _passed(result))


def _passed(result: Advance) -> Iterator[Block]:
    clock = result.news.clock
    yield ngettext("{n} day passes.", "{n} days pass.", result.days)
    yield from timeline(result.news)
    if result.news.happenings:
        yield ""
    yield heading(_("Today is {date}.", date=clock.write(clock.today)))
    if result.days_left:
        yield from hint(
            _("The clock stopped early. To play the days that are left:"),
            f"campaign advance {result.days_left}",
        )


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
    yield heading(_("The year {year}: {days}", year=str(today.year), days=news.days(sum(lengths))))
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


def _in_days(words: tuple[str, ...]) -> str | None:
    """`14`, `14 days` or `2 weeks`. Anything else is left for `advance` to refuse."""
    count, _space, unit = " ".join(words).partition(" ")
    length = _DAYS_IN.get(fold(unit).removesuffix("s"))
    if length and count.isdecimal():
        return str(int(count) * length)
    return " ".join(words) or None
