"""campaign battle: the GM's word in the open battle."""

import click

from campaign.actions.battle import arrivals, leading, orders
from campaign.cli.battle_play import answered
from campaign.cli.command import Invocation, Reply, argument, command, option
from campaign.i18n import N_, _

side_argument = argument("side")
side_option = option(
    "--side", metavar="SIDE", help=N_("For a hero whose army is not in the battle.")
)
reason_argument = argument("reason", default="", metavar="[TEXT]")


@command(
    "battle condition",
    help=N_(
        "Between rounds: change a side's plan or conditions.\n\n"
        "SIDE is attacker, defender or an army's name. A condition replaces one of the same name "
        "or kind."
    ),
    example=N_(
        'campaign battle condition "Avelar" "flank march=+2"\n'
        'campaign battle condition "Avelar" "flank march" --lift'
    ),
    changes=True,
)
@side_argument
@argument("condition")
@option("--lift", is_flag=True, help=N_("Remove the condition."))
def condition(app: Invocation, side: str, condition: str, lift: bool) -> Reply:
    change = orders.lift_condition if lift else orders.set_condition
    return answered(change(app.campaign, side, condition))


@command(
    "battle bonus",
    help=N_("Between rounds: give a bonus or a penalty for the next round only."),
    example=N_('campaign battle bonus "Avelar" +2 "the duel at the gate"'),
    changes=True,
    signed_arguments=True,
)
@side_argument
@argument("value", metavar="N")
@reason_argument
@option("--morale", is_flag=True, help=N_("To the morale roll, not the Battle roll."))
def bonus(app: Invocation, side: str, value: str, reason: str, morale: bool) -> Reply:
    return answered(orders.give_bonus(app.campaign, side, value, reason, morale))


@command(
    "battle tokens",
    help=N_("Between rounds: give tokens to a side, or take them."),
    example=N_('campaign battle tokens "Horde" -2 "the bridge burns"'),
    changes=True,
    signed_arguments=True,
)
@side_argument
@argument("change", metavar="N")
@reason_argument
def tokens(app: Invocation, side: str, change: str, reason: str) -> Reply:
    return answered(orders.change_tokens(app.campaign, side, change, reason))


@command(
    "battle hero",
    help=N_("Between rounds: send a hero in, rest one, or change one's skill."),
    example=N_('campaign battle hero "Lia" --skill shooting\ncampaign battle hero "Lia" --rest'),
    changes=True,
)
@argument("hero")
@option("--rest", is_flag=True, help=N_("Stays out of the fray until sent in again."))
@option(
    "--skill",
    metavar=N_("SKILL"),
    help=N_('Fighting, Shooting, Arcane, or another with its die: "Riding=d8".'),
)
@side_option
def hero(app: Invocation, hero: str, rest: bool, skill: str | None, side: str | None) -> Reply:
    return answered(arrivals.order_hero(app.campaign, hero, rest, skill, side))


@command(
    "battle commander",
    help=N_(
        "Between rounds: put another hero in command.\n\n"
        "The one who was in command fights on as a hero."
    ),
    example=N_('campaign battle commander "Lia"'),
    changes=True,
)
@argument("hero")
@side_option
def commander(app: Invocation, hero: str, side: str | None) -> Reply:
    return answered(arrivals.change_commander(app.campaign, hero, side))


@command(
    "battle lead",
    help=N_(
        "Between rounds of an epic battle: a hero leads a unit.\n\n"
        "The hero rolls the unit's die instead of fighting in person. With no UNIT, the best one "
        'for the manoeuvre is led. The manoeuvre "none" takes the order back.'
    ),
    example=N_('campaign battle lead "Lia" charge "Knights"'),
    changes=True,
)
@argument("hero")
@argument("manoeuvre")
@argument("unit", default="", metavar="[UNIT]")
def lead(app: Invocation, hero: str, manoeuvre: str, unit: str) -> Reply:
    return answered(leading.lead(app.campaign, hero, manoeuvre, unit))


@command(
    "battle swap",
    help=N_(
        "Swap a hero's battle effect for a bonus to the Battle roll.\n\n"
        "Under the Adventure Edition, a hero who rolls a raise sees the effect first, and may swap "
        "it until the Battle rolls begin. With no HERO, it is the last effect rolled."
    ),
    example=N_('campaign battle swap "Lia"'),
    changes=True,
)
@argument("hero", required=False)
def swap(app: Invocation, hero: str | None) -> Reply:
    return answered(orders.take_bonus(app.campaign, hero))


@command(
    "battle withdraw",
    help=N_(
        "Between rounds: one army of several leaves the field.\n\n"
        "Its heroes and its share of the tokens go with it, and its allies fight on. To change "
        'sides, withdraw and then come in with "battle reinforce".'
    ),
    example=N_('campaign battle withdraw "Avelar"'),
    changes=True,
)
@argument("army")
def withdraw(app: Invocation, army: str) -> Reply:
    return answered(arrivals.withdraw(app.campaign, army))


@command(
    "battle reinforce",
    help=N_(
        "Between rounds: bring more troops to a side.\n\n"
        "ARMY is an army, a faction or a passing foe. It brings the units not yet on the field."
    ),
    example=N_('campaign battle reinforce "Horde" "Raiders: 500 light cavalry"'),
    changes=True,
)
@side_argument
@argument("army")
@option("--unit", "units", multiple=True, metavar="UNIT", help=N_("Only this unit; repeatable."))
def reinforce(app: Invocation, side: str, army: str, units: tuple[str, ...]) -> Reply:
    return answered(arrivals.reinforce(app.campaign, side, army, units))


@command(
    "battle overrule",
    help=N_("Overrule a side's failed morale roll, so that it fights on."),
    example=N_('campaign battle overrule "Horde"'),
    changes=True,
)
@side_argument
def overrule(app: Invocation, side: str) -> Reply:
    return answered(orders.overrule_morale(app.campaign, side))


@command(
    "battle retreat",
    help=N_(
        "Between rounds: sound a whole side's retreat.\n\n"
        "Its allies retreat with it, and the battle is lost. To take only one army off: "
        '"battle withdraw".'
    ),
    example=N_('campaign battle retreat "Horde"'),
    changes=True,
)
@side_argument
def retreat(app: Invocation, side: str) -> Reply:
    return answered(orders.retreat(app.campaign, side))


@command(
    "battle end",
    help=N_("Between rounds: end the fighting by nightfall or truce, with no winner."),
    example=N_("campaign battle end nightfall"),
    changes=True,
)
@argument("reason", metavar=N_("REASON"))
def end(app: Invocation, reason: str) -> Reply:
    return answered(orders.disengage(app.campaign, reason))


@command(
    "battle story",
    help=N_("Write a line of story into the open battle's record."),
    example=N_('campaign battle story "Rain turns the ford to mud."'),
    changes=True,
)
@argument("text")
def story(app: Invocation, text: str) -> Reply:
    return answered(orders.tell_story(app.campaign, text))


@command(
    "battle losses",
    help=N_("Before finishing: set how many soldiers a unit lost."),
    example=N_('campaign battle losses "Guard" 25'),
    changes=True,
    signed_arguments=True,
)
@argument("unit")
@argument("lost", metavar="N")
def losses(app: Invocation, unit: str, lost: str) -> Reply:
    return answered(orders.set_losses(app.campaign, unit, lost))


@command(
    "battle waive",
    help=N_("Before finishing: waive the losses of one side or both, or the mission."),
    example=N_('campaign battle waive "Avelar"\ncampaign battle waive --mission'),
    changes=True,
)
@argument("side", required=False)
@option("--mission", is_flag=True, help=N_("The battle counts as no mission."))
def waive(app: Invocation, side: str | None, mission: bool) -> Reply:
    if mission and side:
        raise click.UsageError(_("The mission is waived for both sides. Leave SIDE out."))
    if mission:
        return answered(orders.waive_mission(app.campaign))
    return answered(orders.waive_losses(app.campaign, side))
