"""campaign export"""

from collections.abc import Iterator
from pathlib import Path

from campaign.app.campaigns import campaign_if_any
from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _, ngettext
from campaign.handouts.army import RosterView
from campaign.members.records import Roster
from campaign.rules.house.bundled import default_rules
from campaign.sheets.commands.importing import read_sheet
from campaign.sheets.export import file_type_of, view_to_export, write_roster
from campaign.sheets.formats.opening import is_open_elsewhere
from campaign.sheets.merging.actions import holds_edits
from campaign.sheets.stamps import new_export
from campaign.store.transaction import Campaign
from campaign.terminal import output
from campaign.terminal.command import PATH, Invocation, Reply, argument, command, option
from campaign.terminal.options import gm, open_in_viewer, open_option


@command("export")
@argument("path", metavar="FILE", type=PATH)
@option(
    "--army", metavar="ARMY", help=N_("This army or faction alone, with no trace of any other.")
)
@gm
@option("--blank", is_flag=True, help=N_("An empty file to fill in. It needs no campaign."))
@option("--overwrite", is_flag=True, help=N_("Replace the file even if it holds edits."))
@open_option
def export(
    app: Invocation,
    path: Path,
    army: str | None,
    gm: bool,
    blank: bool,
    overwrite: bool,
    then_open: bool,
) -> Reply:
    """Write the armies to a spreadsheet.

    FILE is a .xlsx workbook, or a .csv of the units alone. Whoever edits it can send it back, even
    battles later, for campaign import.

    campaign export roster.xlsx
    campaign export avelar.xlsx --army "Avelar"
    """
    kind = file_type_of(path)
    campaign = campaign_if_any(app.file) if blank else app.campaign
    if campaign:
        roster, purses = view_to_export(campaign, army, gm, blank)
    else:
        roster, purses = Roster(campaign="", campaign_uid="", rules=default_rules(), armies=()), {}
    if not overwrite:
        check_replaceable(campaign, path)
    _write(RosterView(roster, purses), path, gm, is_limited=army is not None)
    if then_open:
        open_in_viewer(path)
    counts = {"armies": len(roster.armies), "units": len(roster.units)}
    counts["heroes"] = len(roster.heroes) if kind == "xlsx" else 0
    document = {"file": path.absolute(), "format": kind, "gm": gm, **counts}
    return Reply(document, _written(roster, path, kind, gm, is_whole=army is None))


def export_army(campaign: Campaign, army: str, path: Path, overwrite: bool = False) -> None:
    """A player's own workbook."""
    if not overwrite:
        check_replaceable(campaign, path)
    _write(view_to_export(campaign, army, gm=False), path, gm=False, is_limited=True)


def _write(view: RosterView, path: Path, gm: bool, is_limited: bool) -> None:
    only_armies = [it.uid for it in view.roster.armies if is_limited]
    with output.progress(_("Writing {file}…", file=path.name)):
        written = new_export(view.roster.campaign_uid, only_armies)
        write_roster(view.roster, written, path, gm, view.purses)


def check_replaceable(campaign: Campaign | None, path: Path) -> None:
    """Refuses a file that holds anything which would be lost."""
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


def _written(
    roster: Roster, path: Path, kind: str, gm: bool, is_whole: bool
) -> Iterator[output.Block]:
    if roster.units or roster.heroes:
        written = ngettext(
            "{n} unit written to {path}",
            "{n} units written to {path}",
            len(roster.units),
            path=path,
        )
    else:
        written = _("A roster to fill in is at {path}", path=path)
    yield output.Line(written, wrap=False)
    if kind == "csv" and roster.heroes:
        yield _("CSV holds the units alone. For the heroes too, export as .xlsx.")
    if gm:
        yield output.Line(_("It holds the GM's secrets: do not hand it out."), "bold yellow")
    elif is_whole and roster.armies:
        warning = _("It is your whole roster, the enemy included: do not hand it out.")
        yield output.Line(warning, "bold yellow")
        yield _("For a file to give to a player, add --army and the name of their army.")
    yield from output.hint(_("Once it is edited:"), f'campaign import "{path}"')
