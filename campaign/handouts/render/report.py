"""What every report is: a template's name, and all that the template is given."""

from collections.abc import Sequence

from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.handouts.records import Audience, Handout, Secret


@immutable(kw_only=True)
class Report:
    kind: str
    """Names the template, and the variable in which it finds `content`."""
    title: str
    campaign: str
    view: str
    secrets: Sequence[Secret]
    content: object


def report_of(handout: Handout, kind: str, title: str, content: object) -> Report:
    return Report(
        kind=kind,
        title=title,
        campaign=handout.campaign,
        view=view_name(handout.audience),
        secrets=handout.secrets,
        content=content,
    )


def view_name(audience: Audience) -> str:
    if audience.view == "players":
        return _("For the players")
    if audience.view == "all":
        return _("GM's copy, with secrets") if audience.gm else _("Not the players' copy")
    if audience.gm:
        return _("For {reader}, with secrets", reader=audience.name)
    return _("For {reader}", reader=audience.name)
