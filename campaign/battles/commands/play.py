"""campaign battle: one played at the table, a command at a time."""

from collections.abc import Iterator

from campaign.base.i18n import N_, _
from campaign.battles import play, show, show_open
from campaign.battles.commands import options
from campaign.battles.documents import battle_json, position_json
from campaign.battles.records import Position, Setup
from campaign.terminal.command import Invocation, Reply, argument, command, option
from campaign.terminal.options import seed
from campaign.terminal.output import Block, hint

dice_argument = argument("dice", nargs=-1, metavar="[DICE]")
who_option = option(
    "--who", default="", metavar="HERO", help=N_("Whose roll it is: a hero, a commander or a side.")
)


def answered(position: Position) -> Reply:
    return Reply(
        position_json(position), [*show_open.outcome(position), *show_open.next_step(position)]
    )


@command("battle start", changes=True)
@options.setup()
@seed
def start(app: Invocation, setup: Setup, seed: str | None) -> Reply:
    """Open a battle, to be played with the table's own dice.

    The sides are given as in "battle fight". Every fit hero takes part, the players' too.

    campaign battle start "Avelar" "Horde" --name "The Ford" -d fortified
    """
    position = play.start(app.campaign, setup, seed)
    return Reply(position_json(position), _opened(position))


@command("battle roll", changes=True, signed_arguments=True)
@dice_argument
@who_option
def roll(app: Invocation, dice: tuple[str, ...], who: str) -> Reply:
    """Answer the roll that the open battle is waiting for.

    DICE is what the dice showed, aces added up, before any modifier: 9 is the best die or the
    damage total, and 11,3 is the trait die and the wild die. Recovery dice may go all at once:
    2,6,4. With no DICE, the tool rolls. Within a step of the round, --who lets the rolls come in
    any order.

    campaign battle roll 11,3
    """
    return answered(play.roll(app.campaign, " ".join(dice) if dice else None, who=who))


@command("battle benny", changes=True, signed_arguments=True)
@dice_argument
@who_option
@option("--soak", is_flag=True, help=N_("After a failed Support roll: soak the wound, not reroll."))
def benny(app: Invocation, dice: tuple[str, ...], who: str, soak: bool) -> Reply:
    """Spend a Benny on the last roll: reroll a trait, or soak damage.

    DICE is the new roll, as in "battle roll". With --who it is that person's last roll, until the
    next step of the round begins.

    campaign battle benny 9
    """
    return answered(play.spend_benny(app.campaign, " ".join(dice) if dice else None, who, soak))


@command("battle back", changes=True)
def back(app: Invocation) -> Reply:
    """Take back the last answer: a roll, a Benny or an order.

    campaign battle back
    """
    return answered(play.take_back(app.campaign))


@command("battle auto", changes=True)
@argument("side", required=False)
def auto(app: Invocation, side: str | None) -> Reply:
    """Leave one side's dice, or the rest of the battle, to the tool.

    SIDE is attacker, defender or an army's name; "none" gives the dice back. The tool still waits
    before each round, and wherever the other side could use a Benny. With no SIDE, it rolls
    everything that is left.

    campaign battle auto "Horde"
    campaign battle auto
    """
    if side is None:
        return answered(play.roll_the_rest(app.campaign))
    return answered(play.delegate(app.campaign, side))


@command("battle finish", changes=True)
def finish(app: Invocation) -> Reply:
    """Close the decided battle, applying its losses, wounds and missions.

    campaign battle finish
    """
    position = play.finish(app.campaign)
    return Reply(position_json(position), show_open.finished(position))


@command("battle abort", changes=True)
def abort(app: Invocation) -> Reply:
    """Call off the open battle. No army is changed.

    campaign battle abort
    """
    battle = play.abort(app.campaign)
    called_off = _("This battle was called off, and changed nothing.")
    return Reply(battle_json(battle), [called_off, _("If that was a mistake: campaign undo")])


def _opened(position: Position) -> Iterator[Block]:
    yield from show.opening(position.battle)
    yield from show_open.next_step(position)
    yield from hint(_("Or play it all as one conversation:"), "campaign battle play")
