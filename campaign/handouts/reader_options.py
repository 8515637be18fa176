"""Who a handout is for: the options that say it, and the question where they do not."""

from collections.abc import Callable, Sequence
from functools import wraps

import click

from campaign.base.errors import Refusal, notify
from campaign.base.i18n import N_, _
from campaign.base.language import listed
from campaign.handouts.records import Audience, Everyone
from campaign.rules.terms import means_none
from campaign.terminal import output
from campaign.terminal.command import Invocation, Reply, option, options
from campaign.terminal.options import gm

_options = options(
    option(
        *("--for", "reader"),
        metavar="ARMY",
        help=N_("Only what this army or faction knows. Else what the players know."),
    ),
    option(
        *("--all", "everyone"),
        is_flag=True,
        help=N_("Every side in full, without secrets. It is not for the players."),
    ),
    gm,
)


def reader_options(function: Callable[..., Reply]) -> Callable[..., Reply]:
    """--for, --all and --gm, passed on as `reader` and `gm`."""

    @wraps(function)
    def chosen(app: Invocation, reader: str | None, everyone: bool, **given: object) -> Reply:
        if everyone and reader is not None:
            raise click.UsageError(_("Give --for or --all, not both."))
        is_plain = reader is None and not everyone and not given["gm"]
        if is_plain and app.can_ask:
            _ask_for_players(app)
        return function(app, reader=Everyone() if everyone else reader, **given)

    return _options(chosen)


def caution(audience: Audience) -> str | None:
    """For the GM, where a handout is not to be handed out."""
    if audience.gm:
        return _("It holds the GM's secrets: do not hand it out.")
    if audience.view == "all":
        return _(
            "This is not the players' copy. Theirs needs no option, once their armies are "
            "marked: campaign army edit ARMY --player"
        )
    return None


def _ask_for_players(app: Invocation) -> None:
    from campaign.roster.armies import armies_to_ask_about, name_players, players_names

    if not (armies := armies_to_ask_about(app.campaign)):
        return
    question = _("Which armies are the players'? A handout holds only what those armies know.")
    offers = (output.Line(f"{at}. {name}", indent=2) for at, name in enumerate(armies, 1))
    output.show([question, *offers], stderr=True)
    while True:
        chosen = _answer(armies)
        try:
            name_players(app.campaign, chosen)
            break
        except Refusal as refusal:
            if set(chosen) <= set(armies):
                raise  # The answer was good, so another would not help.
            output.error(refusal.message)
    notify(
        _(
            "The players' armies: {armies}. To change that: campaign army edit ARMY --player, "
            "or --no-player",
            armies=listed(players_names(app.campaign)) or _("none"),
        )
    )


def _answer(armies: Sequence[str]) -> list[str]:
    numbered = {str(at): name for at, name in enumerate(armies, 1)}
    typed = ""
    while not typed.strip(", "):
        try:
            typed = output.ask(_("Type their numbers or names, with commas, or none"))
        except EOFError:
            raise click.Abort from None
    if means_none(typed):
        return []
    words = typed.replace(",", " ").split()
    parts = words if all(it.isdigit() for it in words) else map(str.strip, typed.split(","))
    return [numbered.get(it, it) for it in parts if it]
