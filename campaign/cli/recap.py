"""campaign recap: a game night, to paste in the group's chat."""

from collections.abc import Iterator, Sequence

import click

from campaign.actions.handouts.recap import recap_handout
from campaign.cli import terminal
from campaign.cli.command import Invocation, Reply, argument, command, option
from campaign.cli.readers import caution, reader_options
from campaign.errors import notify
from campaign.i18n import N_, _
from campaign.records.handouts import Reader
from campaign.reports.chat import STYLES, messages


@command(
    "recap",
    help=N_(
        "Tell a game night in a few lines, to paste in the group's chat.\n\n"
        "CHAPTER is a number or a title. Without it: the open chapter or, if nothing has happened "
        "in it yet, the last one closed."
    ),
    example=N_("campaign recap\ncampaign recap --format whatsapp"),
)
@argument("chapter", required=False)
@reader_options
@option(
    *("--format", "chat"),
    type=click.Choice(list(STYLES), case_sensitive=False),
    default="plain",
    envvar="CAMPAIGN_CHAT",
    help=N_("The chat that it is for. Else CAMPAIGN_CHAT, else plain."),
)
def recap(app: Invocation, chapter: str | None, reader: Reader, gm: bool, chat: str) -> Reply:
    handout = recap_handout(app.campaign, chapter, reader, gm)
    texts = messages(handout, chat)
    if warning := caution(handout.audience):
        terminal.warn(warning)
    if handout.hides_purses:
        notify(_("Purses are secret from other factions. To show a faction's, add --for."))
    document = {
        "chapter": handout.chapter,
        "title": handout.title,
        "format": chat,
        "for": handout.audience.name,
        "view": handout.audience.view,
        "gm": gm,
        "messages": texts,
    }
    return Reply(document, _to_copy(texts))


def _to_copy(texts: Sequence[str]) -> Iterator[terminal.Block]:
    for number, text in enumerate(texts, start=1):
        if len(texts) > 1:
            which = _("Message {number} of {count}", number=number, count=len(texts))
            yield from [""] * (number > 1)
            yield terminal.Line(f"── {which} ──", "dim")
        yield terminal.Line(text, wrap=False)
