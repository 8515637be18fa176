"""campaign demo"""

import os
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from campaign.app.campaigns import create_campaign, open_campaign
from campaign.base.errors import Refusal
from campaign.base.files import cannot_write, write_whole
from campaign.base.i18n import _
from campaign.base.language import language
from campaign.base.resources import DATA
from campaign.battles.documents import battle_json
from campaign.battles.fight import fight
from campaign.battles.records import BattleRecord, Setup
from campaign.battles.show import whole_battle
from campaign.days.actions import advance, set_clock
from campaign.handouts.battle import battle_handout
from campaign.handouts.recap import recap_handout
from campaign.handouts.render.battle import battle_report
from campaign.handouts.render.output import write_report
from campaign.handouts.render.pdf import PangoMissing
from campaign.handouts.render.text import messages
from campaign.house_rules.actions import use_presets
from campaign.members.queries import get_roster
from campaign.roster.armies import edit_army
from campaign.sheets.commands.exporting import export_army
from campaign.sheets.commands.importing import read_sheet
from campaign.sheets.merging.actions import import_roster
from campaign.sheets.records import ImportOptions
from campaign.store.database import DEFAULT_NAME
from campaign.store.transaction import Campaign
from campaign.story.actions import add_note
from campaign.terminal import output
from campaign.terminal.command import PATH, Invocation, Reply, argument, command
from campaign.terminal.output import Block, Line, heading
from campaign.treasury.actions import add_money

# A battle of a few rounds, in which heroes bleed and units are promoted.
_SEED = 71


class _Files(NamedTuple):
    campaign: Path
    workbook: Path
    report: Path
    recap: Path


@command("demo", changes=True)
@argument("folder", type=PATH, required=False)
def demo(app: Invocation, folder: Path | None) -> Reply:
    """Try it: a sample campaign, its workbook and its PDF.

    They go in FOLDER, or else in a new folder here. Every example in the help works there.

    campaign demo
    """
    folder = folder or _fresh_folder()
    files = _files_in(folder)
    for path in (*files, files.report.with_suffix(".html")):
        if os.path.lexists(path):
            raise Refusal(
                _(
                    "{path} already exists, and is never written over. Name another folder.",
                    path=path,
                )
            )
    with tempfile.TemporaryDirectory() as scratch, output.progress(_("Fighting the battle…")):
        battle, report = _build(Path(scratch) if app.dry_run else folder)
    files = files._replace(report=folder / report.name)
    if app.file:
        output.warn(_("Other commands will use {path}, unless given -f.", path=app.file))
    document = {name: path.absolute() for name, path in files._asdict().items()}
    return Reply(document | {"battle": battle_json(battle)}, _story(battle, files))


def _fresh_folder() -> Path:
    names = (Path("demo" if it == 1 else f"demo-{it}") for it in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _files_in(folder: Path) -> _Files:
    return _Files(
        folder / DEFAULT_NAME,
        folder / "avelar.xlsx",
        folder / _("battle.pdf"),
        folder / _("recap.txt"),
    )


def _build(folder: Path) -> tuple[BattleRecord, Path]:
    """Gives the battle, and where its report is."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from error
    files = _files_in(folder)
    create_campaign(files.campaign, _("The War of Ashes"))
    campaign = open_campaign(files.campaign)
    import_roster(
        campaign, read_sheet(campaign, DATA / "demo" / f"{language()}.csv"), ImportOptions()
    )
    attacker, defender = (army.name for army in get_roster(campaign).armies)
    _first_month(campaign, attacker, defender)
    setup = Setup(
        attacker=attacker,
        defender=defender,
        attacker_conditions=("artillery-light",),
        defender_conditions=("terrain-minor",),
        with_heroes=("Lia", "Bento"),
        name=_("The Battle of Old Ford"),
        place=_("The banks of the Grey River"),
    )
    battle = fight(campaign, setup, _SEED)
    export_army(campaign, attacker, files.workbook)
    recap = messages(recap_handout(campaign), "plain")
    write_whole(files.recap, "\n\n".join(recap).encode() + b"\n")
    return battle, _print(campaign, files.report)


def _first_month(campaign: Campaign, avelar: str, horde: str) -> None:
    """A month of marching, with its pay day."""
    set_clock(campaign, "1312-03-01")
    use_presets(campaign, ["wages"])
    for army, colour, purse, income in (
        (avelar, "blue", "30000", "9000"),
        (horde, "red", "20000", "6000"),
    ):
        edit_army(campaign, army, None, {"colour": colour, "income": income})
        add_money(campaign, army, purse, _("War chest"))
    advance(campaign, days=32, seed=_SEED)
    add_note(campaign, _("The Horde burns the mills of the Grey River, and Avelar marches out."))


def _print(campaign: Campaign, path: Path) -> Path:
    report = battle_report(battle_handout(campaign))
    try:
        write_report(report, path)
    except PangoMissing as missing:
        output.warn(missing.message)
        write_report(report, path := path.with_suffix(".html"))
    return path


def _story(battle: BattleRecord, files: _Files) -> Iterator[Block]:
    yield from whole_battle(battle)
    yield ""
    yield heading(_("The sample campaign is ready."))
    yours = _("For you, the GM, with every side:")
    theirs = _(
        "For the players of {army}, with only what they know:", army=battle.opening.attacker.name
    )
    handouts = {_("Workbook"): files.workbook, _("Report"): files.report, _("Recap"): files.recap}
    for whose, paths in ((yours, {_("Campaign"): files.campaign}), (theirs, handouts)):
        yield whose
        for label, path in paths.items():
            yield Line(f"{label}: {path.absolute()}", indent=2, wrap=False)
    yield ""
    yield _("To go on with it:")
    commands = (
        f'cd "{files.campaign.parent}"',
        "campaign status",
        _('campaign battle play "Avelar" "Horde"'),
    )
    yield from (Line(it, "cyan", indent=2, wrap=False) for it in commands)
