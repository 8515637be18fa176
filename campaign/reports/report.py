"""What every report is: a template's name, and all that the template is given."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from campaign.i18n import _
from campaign.records.handouts import Audience, Handout

_HYPHEN_AS_MINUS = re.compile(r"-(?=\d)")


@dataclass(frozen=True, kw_only=True)
class Report:
    kind: str
    """Names the template, and the variable in which it finds `content`."""
    title: str
    campaign: str
    view: str
    content: object


class Secret(NamedTuple):
    of: str
    text: str


def report_of(handout: Handout, kind: str, title: str, content: object) -> Report:
    view = view_name(handout.audience)
    return Report(kind=kind, title=title, campaign=handout.campaign, view=view, content=content)


def view_name(audience: Audience) -> str:
    if audience.name is None:
        return _("GM's copy, with secrets") if audience.gm else _("For everyone")
    if audience.gm:
        return _("For {reader}, with secrets", reader=audience.name)
    return _("For {reader}", reader=audience.name)


def secrets_of(handout: Handout, named: Iterable[tuple[str | None, str | None]]) -> list[Secret]:
    """`named` gives the uid and the name of each army, unit or hero."""
    return [
        Secret(name, handout.secrets[uid])
        for uid, name in named
        if name and uid and uid in handout.secrets
    ]


def with_minus(sums: str) -> str:
    """The terminal's hyphen as a printer's minus sign."""
    return _HYPHEN_AS_MINUS.sub("−", sums)
