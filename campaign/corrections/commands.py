"""campaign battle: recording and correcting past battles."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import click

from campaign.base.i18n import N_, _
from campaign.battles.commands import options
from campaign.battles.documents import battle_json
from campaign.battles.fight import Result, record_battle
from campaign.battles.records import BattleRecord, Setup, battle_title
from campaign.battles.show import whole_battle
from campaign.battles.telling import amendment_sentences
from campaign.corrections.battles import BattleEdits, amend_battle, strike_battle
from campaign.corrections.settling import Settlement
from campaign.corrections.show import settled, settlement_json
from campaign.members.records import Amendment
from campaign.terminal.command import Invocation, Reply, command, gathering, option
from campaign.terminal.options import corrections, losses, number_argument
from campaign.terminal.output import Block, heading

_fate = option(
    "--fate",
    metavar=N_("FATE"),
    help=N_("How the beaten side left the field: retreated, routed, surrendered or destroyed."),
)


def _ally(side: str, help: str) -> Callable[[Any], Any]:
    return option(f"--{side}-ally", f"{side}_allies", multiple=True, metavar="ARMY", help=help)


@command("battle record", changes=True)
@options.setup()
@option("--winner", required=True, metavar="SIDE", help=N_("The side that won, or nobody."))
@_fate
@losses
@option(
    "--history-only",
    is_flag=True,
    help=N_("The roster already counts its losses and its mission: change no unit."),
)
@gathering("result", Result)
def record(app: Invocation, setup: Setup, result: Result) -> Reply:
    """Put on record a battle that was fought without the tool.

    Its losses are taken, and it counts as a mission for every unit with survivors.

    campaign battle record "Avelar" "Horde" --winner "Avelar" --losses "Guard=40" --losses "Horde=300"
    """  # noqa: E501
    battle = record_battle(app.campaign, setup, result)
    return Reply(battle_json(battle), whole_battle(battle))


@command("battle amend", changes=True)
@number_argument(required=True)
@option("--name", metavar="TEXT", help=N_("What the battle is called."))
@option("--story", "stories", multiple=True, metavar="TEXT", help=N_("Add a line to its story."))
@corrections
@_ally("attacker", N_("An army that fought beside the attacker."))
@_ally("defender", N_("An army that fought beside the defender."))
@option(
    *("--mission/--no-mission", "counts_mission"),
    default=None,
    help=N_("Whether the battle counts as a mission."),
)
@option(
    *("--siege-goes-on/--no-siege-goes-on", "siege_goes_on"),
    default=None,
    help=N_("Whether the battle was a raid, after which the siege goes on."),
)
@option("--winner", metavar="SIDE", help=N_("Who won a battle fought without the tool."))
@_fate
@option(
    "--strike", is_flag=True, help=N_("Strike it out: take back its losses, missions and wounds.")
)
@gathering("edits", BattleEdits)
def amend(app: Invocation, number: int, strike: bool, edits: BattleEdits) -> Reply:
    """Correct a past battle, without undoing the games since.

    The difference is applied to the units today, and the correction stays on record. --losses gives
    the right figure, not the difference. --with and --without also take an army.

    campaign battle amend 1 --losses "Guard=25" --without "Militia"
    campaign battle amend 1 --strike
    """
    if not strike:
        battle, made, settlement = amend_battle(app.campaign, number, edits)
    elif edits == BattleEdits():
        battle, made, settlement = strike_battle(app.campaign, number)
    else:
        raise click.UsageError(_("--strike takes back the whole battle. Give it alone."))
    data = battle_json(battle) | {"today": settlement_json(settlement)}
    return Reply(data, _amended(app, battle, made, settlement))


def _amended(
    app: Invocation, battle: BattleRecord, made: Sequence[Amendment], settlement: Settlement
) -> Iterator[Block]:
    title = battle_title(battle)
    yield heading(_("Battle {number}: {title}", number=str(battle.number), title=title))
    corrections = amendment_sentences(replace(battle, amendments=tuple(made)))
    yield from settled(app.rules, corrections, settlement)
    if made and battle.history_only:
        yield _("This battle is history alone, so no unit changes.")
