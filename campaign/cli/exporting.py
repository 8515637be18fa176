"""campaign export"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from campaign.actions.armies import get_roster
from campaign.actions.campaigns import campaign_if_any, default_rules
from campaign.actions.importing.merging import holds_edits
from campaign.cli import shared_options as shared
from campaign.cli import terminal
from campaign.cli.command import PATH, Invocation, Reply, argument, command, option
from campaign.cli.importing import read_sheet
from campaign.errors import Refusal
from campaign.i18n import N_, _, ngettext
from campaign.records.roster import Roster
from campaign.sheets.formats.opening import is_open_elsewhere
from campaign.sheets.stamps import new_export
from campaign.sheets.writing import format_of, write_roster
from campaign.store.file import Campaign


@command(
    "export",
    help=N_(
        "Write the armies to a spreadsheet.\n\n"
        "FILE is a .xlsx workbook, or a .csv of the units alone. Whoever edits it can send it "
        "back, even battles later, for campaign import."
    ),
    example=N_('campaign export roster.xlsx\ncampaign export avelar.xlsx --army "Avelar"'),
)
@argument("path", metavar="FILE", type=PATH)
@option("--army", metavar="ARMY", help=N_("This army alone, with no trace of any other."))
@shared.gm
@option("--blank", is_flag=True, help=N_("An empty file to fill in. It needs no campaign."))
@option("--overwrite", is_flag=True, help=N_("Replace the file even if it holds edits."))
def export(
    app: Invocation, path: Path, army: str | None, gm: bool, blank: bool, overwrite: bool
) -> Reply:
    kind = format_of(path)
    campaign = campaign_if_any(app.file) if blank else app.campaign
    if campaign:
        roster = get_roster(campaign, army)
    else:
        roster = Roster(campaign="", campaign_uid="", rules=default_rules(), armies=())
    only_army = [it.uid for it in roster.armies if army]
    if blank:
        emptied = (replace(it, units=(), heroes=()) for it in roster.armies if only_army)
        roster = replace(roster, armies=tuple(emptied))
    if not overwrite:
        _check_replaceable(campaign, path)
    with terminal.progress(_("Writing {file}…", file=path.name)):
        write_roster(roster, new_export(roster.campaign_uid, only_army), path, gm)
    counts = {"armies": len(roster.armies), "units": len(roster.units)}
    counts["heroes"] = len(roster.heroes) if kind == "xlsx" else 0
    document = {"file": path.absolute(), "format": kind, "gm": gm, **counts}
    return Reply(document, _written(roster, path, kind, gm))


def _check_replaceable(campaign: Campaign | None, path: Path) -> None:
    if not path.exists() or not path.stat().st_size:
        return
    if is_open_elsewhere(path):
        raise Refusal(
            _(
                "{path} is open in another program. Close it and try again; if it is not open, "
                "add --overwrite.",
                path=path,
            )
        )
    try:
        is_safe = campaign is not None and not holds_edits(campaign, read_sheet(campaign, path))
    except Refusal:
        is_safe = False
    if not is_safe:
        raise Refusal(
            _(
                "{path} holds edits or other work that the campaign does not have. Import it "
                "first, choose another name, or replace it with --overwrite.",
                path=path,
            )
        )


def _written(roster: Roster, path: Path, kind: str, gm: bool) -> Iterator[terminal.Block]:
    if roster.units or roster.heroes:
        written = ngettext(
            "{n} unit written to {path}",
            "{n} units written to {path}",
            len(roster.units),
            path=path,
        )
    else:
        written = _("A roster to fill in is at {path}", path=path)
    yield terminal.Line(written, wrap=False)
    if kind == "csv" and roster.heroes:
        yield _("CSV holds the units alone. For the heroes too, export as .xlsx.")
    if gm:
        yield terminal.Line(_("It holds the GM's secrets: do not hand it out."), "bold yellow")
    yield from terminal.hint(_("Once it is edited:"), f'campaign import "{path}"')
