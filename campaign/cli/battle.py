"""campaign battle: fighting one automatically, and looking one up."""

from campaign.actions.battle.fight import fight, get_battle, list_battles
from campaign.cli import shared_options as shared
from campaign.cli.command import Invocation, Reply, command
from campaign.cli.json.battle import battle_json, battle_summary_json
from campaign.cli.views import battle as views
from campaign.i18n import N_
from campaign.records.battle import Setup


@command(
    "battle fight",
    help=N_(
        "Fight a battle from start to finish, rolling every die.\n\n"
        "ATTACKER and DEFENDER are each an army, a faction (all its armies), or a passing foe: "
        '"Bandits: 300 light infantry veteran, 20 light cavalry".'
    ),
    example=N_('campaign battle fight "Avelar" "Horde" -d terrain-minor --seed 7'),
    changes=True,
)
@shared.setup()
@shared.seed
def fight_(app: Invocation, setup: Setup, seed: str | None) -> Reply:
    battle = fight(app.campaign, setup, seed)
    view = views.whole_battle if app.dry_run else views.just_finished
    return Reply(battle_json(battle), view(battle))


@command(
    "battle show",
    help=N_("Tell a battle: number N, else the open one, else the latest."),
    example=N_("campaign battle show 1"),
)
@shared.number_argument()
def show(app: Invocation, number: int | None) -> Reply:
    battle = get_battle(app.campaign, number)
    if battle.state in ("open", "decided"):
        from campaign.actions.battle.open_battle import current_position
        from campaign.cli.json.open_battle import position_json
        from campaign.cli.views.open_battle import next_step, so_far

        position = current_position(app.campaign)
        return Reply(position_json(position), [*so_far(position), *next_step(position)])
    return Reply(battle_json(battle), views.whole_battle(battle))


@command("battle list", help=N_("List the battles."), example=N_("campaign battle list"))
def list_(app: Invocation) -> Reply:
    found = list_battles(app.campaign)
    return Reply([battle_summary_json(battle) for battle in found], views.battle_table(found))
