"""campaign battle: fighting one automatically, and looking one up."""

from campaign.base.errors import Refusal, warn
from campaign.base.i18n import N_
from campaign.battles.commands import options
from campaign.battles.documents import battle_json, battle_summary_json, position_json
from campaign.battles.fight import fight, get_battle, list_battles
from campaign.battles.records import Setup
from campaign.battles.show import battle_table, fought, whole_battle
from campaign.terminal.command import Invocation, Reply, command, option
from campaign.terminal.options import listed_army, number_argument, seed


@command("battle fight", changes=True)
@options.setup()
@seed
def fight_(app: Invocation, setup: Setup, seed: str | None) -> Reply:
    """Fight a battle from start to finish, rolling every die.

    ATTACKER and DEFENDER are each an army, a faction (all its armies), or a passing foe: "Bandits:
    300 light infantry veteran, 20 light cavalry".

    campaign battle fight "Avelar" "Horde" -d terrain-minor --seed 7
    """
    battle = fight(app.campaign, setup, seed)
    return Reply(battle_json(battle), fought(battle, app.dry_run))


@command("battle show")
@number_argument()
@option(
    "--for",
    "reader",
    metavar="ARMY",
    help=N_("Only what this army or faction knows, to show to its players."),
)
def show(app: Invocation, number: int | None, reader: str | None) -> Reply:
    """Tell a battle: number N, else the open one, else the latest.

    campaign battle show 1
    campaign battle show 1 --for "Avelar"
    """
    if reader is not None:
        from campaign.handouts.show import battle_seen

        return battle_seen(app.campaign, number, reader)
    battle = get_battle(app.campaign, number)
    if battle.state in ("open", "decided"):
        from campaign.battles.play import current_position
        from campaign.battles.show_open import next_step, so_far

        try:
            position = current_position(app.campaign)
            return Reply(position_json(position), [*so_far(position), *next_step(position)])
        except Refusal as refusal:  # It cannot go on, but its story so far can still be told.
            warn(refusal.message)
    return Reply(battle_json(battle), whole_battle(battle))


@command("battle list")
@listed_army
def list_(app: Invocation, army: str | None) -> Reply:
    """List the battles.

    campaign battle list
    """
    found = list_battles(app.campaign, army)
    return Reply([battle_summary_json(battle) for battle in found], battle_table(found))
