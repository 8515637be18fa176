"""campaign battle: one played at the table, and the GM's orders in it."""

from collections.abc import Iterator

import click

from campaign.base.i18n import N_, _
from campaign.battles import orders, play, show, show_open
from campaign.battles.commands import options
from campaign.battles.documents import battle_json, position_json
from campaign.battles.play import current_position
from campaign.battles.records import Position, Setup
from campaign.terminal.command import Invocation, Reply, argument, command, option
from campaign.terminal.options import seed
from campaign.terminal.output import Block, hint

dice_argument = argument("dice", nargs=-1, metavar="[DICE]")
who_option = option(
    "--who", default="", metavar="HERO", help=N_("Whose roll it is: a hero, a commander or a side.")
)


side_argument = argument("side")
side_option = option(
    "--side", metavar="SIDE", help=N_("For a hero whose army is not in the battle.")
)
reason_argument = argument("reason", default="", metavar="[TEXT]")


def answered(position: Position) -> Reply:
    return Reply(
        position_json(position), [*show_open.outcome(position), *show_open.next_step(position)]
    )


@command(
    "battle start",
    help=N_(
        "Open a battle, to be played with the table's own dice.\n\n"
        'The sides are given as in "battle fight". Every fit hero takes part, the players\' too.'
    ),
    example=N_('campaign battle start "Avelar" "Horde" --name "The Ford" -d fortified'),
    changes=True,
)
@options.setup()
@seed
def start(app: Invocation, setup: Setup, seed: str | None) -> Reply:
    position = play.start(app.campaign, setup, seed)
    return Reply(position_json(position), _opened(position))


@command(
    "battle play",
    help=N_(
        "Play the open battle as one conversation, roll by roll.\n\n"
        "Given ATTACKER and DEFENDER, it opens the battle first. Every answer is saved at once, "
        "so you can leave and come back at any time."
    ),
    example=N_('campaign battle play "Avelar" "Horde"\ncampaign battle play'),
    conversation=True,
)
@options.setup(required=False)
@seed
def play_(app: Invocation, setup: Setup, seed: str | None) -> None:
    from campaign.battles.commands.conversation import Conversation

    if setup.attacker and setup.defender:
        position = play.start(app.campaign, setup, seed)
    elif seed or setup != Setup(attacker="", defender=""):
        raise click.UsageError(_("To open a battle, give both ATTACKER and DEFENDER."))
    else:
        position = current_position(app.campaign)
    Conversation(app.campaign, position).hold()


@command(
    "battle roll",
    help=N_(
        "Answer the roll that the open battle is waiting for.\n\n"
        "DICE is what the dice showed, aces added up, before any modifier: 9 is the best die or "
        "the damage total, and 11,3 is the trait die and the wild die. Recovery dice may go all "
        "at once: 2,6,4. With no DICE, the tool rolls. Within a step of the round, --who lets the "
        "rolls come in any order."
    ),
    example=N_("campaign battle roll 11,3"),
    changes=True,
    signed_arguments=True,
)
@dice_argument
@who_option
def roll(app: Invocation, dice: tuple[str, ...], who: str) -> Reply:
    return answered(play.roll(app.campaign, " ".join(dice) if dice else None, who=who))


@command(
    "battle benny",
    help=N_(
        "Spend a Benny on the last roll: reroll a trait, or soak damage.\n\n"
        'DICE is the new roll, as in "battle roll". With --who it is that person\'s last roll, '
        "until the next step of the round begins."
    ),
    example=N_("campaign battle benny 9"),
    changes=True,
    signed_arguments=True,
)
@dice_argument
@who_option
@option("--soak", is_flag=True, help=N_("After a failed Support roll: soak the wound, not reroll."))
def benny(app: Invocation, dice: tuple[str, ...], who: str, soak: bool) -> Reply:
    return answered(play.spend_benny(app.campaign, " ".join(dice) if dice else None, who, soak))


@command(
    "battle back",
    help=N_("Take back the last answer: a roll, a Benny or an order."),
    example=N_("campaign battle back"),
    changes=True,
)
def back(app: Invocation) -> Reply:
    return answered(play.take_back(app.campaign))


@command(
    "battle auto",
    help=N_(
        "Leave one side's dice, or the rest of the battle, to the tool.\n\n"
        'SIDE is attacker, defender or an army\'s name; "none" gives the dice back. The tool '
        "still waits before each round, and wherever the other side could use a Benny. With no "
        "SIDE, it rolls everything that is left."
    ),
    example=N_('campaign battle auto "Horde"\ncampaign battle auto'),
    changes=True,
)
@argument("side", required=False)
def auto(app: Invocation, side: str | None) -> Reply:
    if side is None:
        return answered(play.roll_the_rest(app.campaign))
    return answered(play.delegate(app.campaign, side))


@command(
    "battle finish",
    help=N_("Close the decided battle, applying its losses, wounds and missions."),
    example=N_("campaign battle finish"),
    changes=True,
)
def finish(app: Invocation) -> Reply:
    position = play.finish(app.campaign)
    return Reply(position_json(position), show_open.finished(position))


@command(
    "battle abort",
    help=N_("Call off the open battle. No army is changed."),
    example=N_("campaign battle abort"),
    changes=True,
)
def abort(app: Invocation) -> Reply:
    battle = play.abort(app.campaign)
    called_off = _("This battle was called off, and changed nothing.")
    return Reply(battle_json(battle), [called_off, _("If that was a mistake: campaign undo")])


def _opened(position: Position) -> Iterator[Block]:
    yield from show.opening(position.battle)
    yield from show_open.next_step(position)
    yield from hint(_("Or play it all as one conversation:"), "campaign battle play")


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
    return answered(orders.order_hero(app.campaign, hero, rest, skill, side))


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
    return answered(orders.change_commander(app.campaign, hero, side))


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
    return answered(orders.lead(app.campaign, hero, manoeuvre, unit))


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
    return answered(orders.withdraw(app.campaign, army))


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
    return answered(orders.reinforce(app.campaign, side, army, units))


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
