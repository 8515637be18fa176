"""campaign chapter"""

from typing import Any

from campaign.actions import story
from campaign.cli import shared_options as shared
from campaign.cli.command import Invocation, Reply, argument, command
from campaign.cli.terminal import Grid, hint
from campaign.i18n import N_, _
from campaign.records.story import ChapterRecord


@command(
    "chapter close",
    help=N_("End the game night: all since the last chapter becomes one."),
    example=N_('campaign chapter close "The crossing"'),
    changes=True,
)
@argument("title", default="")
def close(app: Invocation, title: str) -> Reply:
    chapter = story.close_chapter(app.campaign, title)
    closed = _("Chapter {number} is closed.", number=str(chapter.number))
    next_step = hint(_("For the group's chat:"), f"campaign recap {chapter.number}")
    return Reply(_document(chapter), [closed, *next_step])


@command("chapter list", help=N_("List the chapters."), example=N_("campaign chapter list"))
def list_(app: Invocation) -> Reply:
    found = story.list_chapters(app.campaign)
    rows = [(it.number, it.title, it.when if it.closed else _("still open")) for it in found]
    table = Grid([_("Chapter"), _("Title"), _("Closed on")], rows)
    return Reply([_document(it) for it in found], [table])


@command(
    "chapter edit",
    help=N_("Give a closed chapter another title."),
    example=N_('campaign chapter close\ncampaign chapter edit 1 "The crossing"'),
    changes=True,
)
@shared.number_argument(required=True)
@argument("title")
def edit(app: Invocation, number: int, title: str) -> Reply:
    chapter = story.retitle_chapter(app.campaign, number, title)
    told = _("Chapter {number} has a new title: {title}.", number=str(number), title=chapter.title)
    return Reply(_document(chapter), [told])


def _document(chapter: ChapterRecord) -> dict[str, Any]:
    return {
        "id": chapter.number,
        "title": chapter.title,
        "state": "closed" if chapter.closed else "open",
    }
