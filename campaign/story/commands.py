"""campaign note, and campaign chapter"""

from collections.abc import Iterator, Sequence
from typing import Any

from campaign.base.i18n import N_, _
from campaign.base.language import listed
from campaign.story import actions
from campaign.story.actions import ChapterRecord, NoteRecord
from campaign.terminal import options
from campaign.terminal.command import Invocation, Reply, argument, command, option
from campaign.terminal.options import listed_army
from campaign.terminal.output import Block, Grid, Line, heading, hint

_about = option(
    "--about",
    multiple=True,
    metavar="ARMY",
    help=N_("Only this army or faction, and its allies, know of it. May be repeated."),
)
_DATE = N_("When. A day still to come makes it a reminder.")
_SECRET = N_("Only the GM knows of it.")


@command("note add", changes=True)
@argument("text")
@_about
@option("--date", default="", metavar="TEXT", help=_DATE)
@option("--secret", is_flag=True, help=_SECRET)
def add(app: Invocation, text: str, about: tuple[str, ...], date: str, secret: bool) -> Reply:
    """Write a note for the chronicle and the recap, or a reminder.

    campaign note add "Famine in the north"
    campaign note add "The spy reports" --about "Avelar" --secret --date "June 1"
    """
    return _one(actions.add_note(app.campaign, text, about, date, secret))


@command("note list")
@listed_army
@options.gm
def list_notes(app: Invocation, army: str | None, gm: bool) -> Reply:
    """List the notes and reminders.

    campaign note list
    """
    found = actions.list_notes(app.campaign, army)
    return Reply([_note_json(note, gm) for note in found], _listing(found, gm))


@command("note edit", changes=True)
@options.number_argument(required=True)
@argument("text", required=False)
@_about
@option("--date", metavar="TEXT", help=_DATE)
@option("--secret/--no-secret", default=None, help=_SECRET)
def edit_note(
    app: Invocation,
    number: int,
    text: str | None,
    about: tuple[str, ...],
    date: str | None,
    secret: bool | None,
) -> Reply:
    """Change a note.

    With --about none, everyone knows of it.

    campaign note edit 1 "Famine in the south" --about "Horde"
    """
    return _one(actions.edit_note(app.campaign, number, text, about, date, secret))


@command("note remove", changes=True)
@options.number_argument(required=True)
def remove(app: Invocation, number: int) -> Reply:
    """Remove a note.

    campaign note remove 1
    """
    note = actions.remove_note(app.campaign, number)
    removed = _("Note {number} is removed.", number=str(number))
    return Reply(_note_json(note), [removed, _("If that was a mistake: campaign undo")])


def _one(note: NoteRecord) -> Reply:
    return Reply(_note_json(note), _lines(note, gm=False))


def _note_json(note: NoteRecord, gm: bool = False) -> dict[str, Any]:
    return {
        "id": note.number,
        "text": note.text if gm or not note.secret else None,
        "date": note.date,
        "about": list(note.about.values()),
        "secret": note.secret,
        "reminder": note.is_reminder,
    }


def _listing(notes: Sequence[NoteRecord], gm: bool) -> Iterator[Block]:
    if not notes:
        yield from hint(
            _("There are no notes yet. Write one:"), _('campaign note add "Famine in the north"')
        )
    for note in notes:
        yield from _lines(note, gm)


def _lines(note: NoteRecord, gm: bool) -> Iterator[Block]:
    number = str(note.number)
    parts = [
        _("Reminder {number}", number=number)
        if note.is_reminder
        else _("Note {number}", number=number),
        note.when,
        listed(note.about.values()),
    ]
    yield heading(" · ".join(filter(None, parts)))
    if not note.secret:
        yield Line(note.text, indent=2)
    elif gm:
        yield Line(_("Secret: {text}", text=note.text), "magenta", indent=2)
    else:
        yield Line(_("It is secret. To read it: campaign note list --gm"), "magenta", indent=2)


@command("chapter close", changes=True)
@argument("title", default="")
def close(app: Invocation, title: str) -> Reply:
    """End the game night: all since the last chapter becomes one.

    campaign chapter close "The crossing"
    """
    chapter = actions.close_chapter(app.campaign, title)
    closed = _("Chapter {number} is closed.", number=str(chapter.number))
    next_step = hint(_("For the group's chat:"), f"campaign recap {chapter.number}")
    return Reply(_chapter_json(chapter), [closed, *next_step])


@command("chapter list")
def list_chapters(app: Invocation) -> Reply:
    """List the chapters.

    campaign chapter list
    """
    found = actions.list_chapters(app.campaign)
    rows = [(it.number, it.title, it.when if it.closed else _("still open")) for it in found]
    table = Grid([_("Chapter"), _("Title"), _("Closed on")], rows)
    return Reply([_chapter_json(it) for it in found], [table])


@command("chapter edit", changes=True)
@options.number_argument(required=True)
@argument("title")
def edit_chapter(app: Invocation, number: int, title: str) -> Reply:
    """Give a closed chapter another title.

    campaign chapter close
    campaign chapter edit 1 "The crossing"
    """
    chapter = actions.retitle_chapter(app.campaign, number, title)
    told = _("Chapter {number} has a new title: {title}.", number=str(number), title=chapter.title)
    return Reply(_chapter_json(chapter), [told])


def _chapter_json(chapter: ChapterRecord) -> dict[str, Any]:
    return {
        "id": chapter.number,
        "title": chapter.title,
        "state": "closed" if chapter.closed else "open",
    }
