"""The GM's orders in the open battle. Each is a command, and has its words in the conversation."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _
from campaign.base.text import fitting
from campaign.battles import menu, orders
from campaign.battles.commands.play import answered
from campaign.battles.commands.seat import Seat, Word, names_of
from campaign.battles.names import called, characters, partly_called
from campaign.battles.orders import manoeuvre_names
from campaign.battles.play import on_the_field, roller_called
from campaign.battles.records import Position
from campaign.battles.show_open import one_person
from campaign.members.queries import list_armies
from campaign.rules import labels
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES
from campaign.rules.notation import parse_condition
from campaign.store.transaction import Campaign
from campaign.terminal import output
from campaign.terminal.command import Invocation, Reply, argument, command, option, options
from campaign.terminal.help import Explained

ORDERS: list[Word] = []
"""The conversation's menu, in the order of this file."""

hero_argument = argument("name", metavar="HERO")
side_argument = argument("side")
side_option = option(
    "--side", metavar="SIDE", help=N_("For a hero whose army is not in the battle.")
)
reason_argument = argument("reason", default="", metavar="[TEXT]")


def _order(
    name: str,
    action: Callable[..., Position],
    *parameters: Callable[[Any], Any],
    help: str,
    example: str,
    words: Sequence[Word] = (),
    signed_arguments: bool = False,
) -> Explained:
    """The command hands its `parameters` to the action, by name. A word asks for them in turn."""

    @options(*parameters)
    def give(app: Invocation, **given: object) -> Reply:
        return answered(action(app.campaign, **given))

    ORDERS.extend(words)
    give.__doc__ = f"{help}\n\n{example}"
    return command(name, changes=True, signed_arguments=signed_arguments)(give)


def between_rounds(state: State) -> bool:
    return state.between_rounds


def _over(state: State) -> bool:
    return state.ending is not None


def _condition(seat: Seat) -> Position:
    side, rules = seat.side(), seat.state.rules
    known = [parse_condition(rules, key) for key in rules.conditions if key not in rules.walls]
    offers = [(labels.condition_in_full(rules, it), it.name) for it in known]
    question = _('Which, or your own: "flank march=+2", "oath=morale+2"?')
    return orders.change_condition(seat.campaign, side, seat.ask.last_choice(question, offers))


def _lift(seat: Seat) -> Position:
    side = seat.side()
    force = seat.state.side(side).force
    if not force.conditions:
        raise Refusal(_("{side} {side:has|have} no condition to remove.", side=force.name))
    offers = [(labels.condition_name(seat.state.rules, it), it.name) for it in force.conditions]
    return orders.change_condition(
        seat.campaign, side, seat.ask.last_choice(_("Which?"), offers), lift=True
    )


condition = _order(
    "battle condition",
    orders.change_condition,
    side_argument,
    argument("condition"),
    option("--lift", is_flag=True, help=N_("Remove the condition.")),
    help=N_(
        "Between rounds: change a side's plan or conditions.\n\n"
        "SIDE is attacker, defender or an army's name. A condition replaces one of the same name "
        "or kind."
    ),
    example=N_(
        'campaign battle condition "Avelar" "flank march=+2"\n'
        'campaign battle condition "Avelar" "flank march" --lift'
    ),
    words=[
        Word(N_("condition, plan"), N_("set a plan or a condition"), _condition, between_rounds),
        Word(N_("lift, remove"), N_("remove one"), _lift, between_rounds),
    ],
)


def _bonus(seat: Seat) -> Position:
    side = seat.side()
    value = seat.ask.word(_("How much: +2 to Battle, -1, or morale+2?"))
    number = value.lower().removeprefix("morale").removeprefix("moral")
    reason = seat.ask.optional(_("Why? (optional)"))
    return orders.give_bonus(seat.campaign, side, number, reason, len(number) < len(value))


bonus = _order(
    "battle bonus",
    orders.give_bonus,
    side_argument,
    argument("value", metavar="N"),
    reason_argument,
    option("--morale", is_flag=True, help=N_("To the morale roll, not the Battle roll.")),
    help=N_("Between rounds: give a bonus or a penalty for the next round only."),
    example=N_('campaign battle bonus "Avelar" +2 "the duel at the gate"'),
    words=[Word(N_("bonus, penalty"), N_("a modifier for one round"), _bonus, between_rounds)],
    signed_arguments=True,
)


def _tokens(seat: Seat) -> Position:
    side = seat.side()
    change = seat.ask.word(_("How many: +1 gives, -2 takes?"))
    return orders.change_tokens(
        seat.campaign, side, change, seat.ask.optional(_("Why? (optional)"))
    )


tokens = _order(
    "battle tokens",
    orders.change_tokens,
    side_argument,
    argument("change", metavar="N"),
    reason_argument,
    help=N_("Between rounds: give tokens to a side, or take them."),
    example=N_('campaign battle tokens "Horde" -2 "the bridge burns"'),
    words=[Word(N_("tokens, token"), N_("give or take tokens"), _tokens, between_rounds)],
    signed_arguments=True,
)


def _hero(seat: Seat) -> Position:
    hero = seat.member(_("Which hero?"), orders.heroes_at_hand(seat.campaign))
    skill = seat.ask.optional(_('With which skill: Shooting, "Riding=d8"? (optional)'))
    return orders.order_hero(seat.campaign, hero, skill=skill or None)


def _rest(seat: Seat) -> Position:
    heroes = [hero for side in SIDES for hero in seat.state.side(side).force.heroes]
    hero = seat.member(_("Which hero?"), [hero for hero in heroes if not hero.resting])
    return orders.order_hero(seat.campaign, hero, rest=True)


hero = _order(
    "battle hero",
    orders.order_hero,
    hero_argument,
    option("--rest", is_flag=True, help=N_("Stays out of the fray until sent in again.")),
    option(
        "--skill",
        metavar=N_("SKILL"),
        help=N_('Fighting, Shooting, Arcane, or another with its die: "Riding=d8".'),
    ),
    side_option,
    help=N_("Between rounds: send a hero in, rest one, or change one's skill."),
    example=N_('campaign battle hero "Lia" --skill shooting\ncampaign battle hero "Lia" --rest'),
    words=[
        Word(
            N_("hero, send"), N_("send a hero in, or change a skill"), _hero, between_rounds, True
        ),
        Word(N_("rest, pause"), N_("take a hero out of the fray"), _rest, between_rounds, True),
    ],
)


def _reinforce(seat: Seat) -> Position:
    side, present = seat.side(), on_the_field(seat.state)
    own = {army.uid for army in seat.state.side(side).force.armies}
    armies = [it.name for it in list_armies(seat.campaign) if it.uid not in present - own]
    question = _('Which army, or "Raiders: 500 light cavalry"?')
    army = seat.ask.last_choice(question, [(name, name) for name in armies])
    return orders.reinforce(seat.campaign, side, army)


reinforce = _order(
    "battle reinforce",
    orders.reinforce,
    side_argument,
    argument("army"),
    option(
        "--unit", "units", multiple=True, metavar="UNIT", help=N_("Only this unit; repeatable.")
    ),
    help=N_(
        "Between rounds: bring more troops to a side.\n\n"
        "ARMY is an army, a faction or a passing foe. It brings the units not yet on the field."
    ),
    example=N_('campaign battle reinforce "Horde" "Raiders: 500 light cavalry"'),
    words=[
        Word(N_("reinforce, reinforcements"), N_("bring more troops"), _reinforce, between_rounds)
    ],
)

retreat = _order(
    "battle retreat",
    orders.retreat,
    side_argument,
    help=N_(
        "Between rounds: sound a whole side's retreat.\n\n"
        "Its allies retreat with it, and the battle is lost. To take only one army off: "
        '"battle withdraw".'
    ),
    example=N_('campaign battle retreat "Horde"'),
    words=[
        Word(
            N_("retreat, flee"),
            N_("a whole side retreats"),
            lambda seat: orders.retreat(seat.campaign, seat.side_as_typed()),
            between_rounds,
        )
    ],
)

end = _order(
    "battle end",
    orders.disengage,
    argument("reason", metavar=N_("REASON")),
    help=N_("Between rounds: end the fighting by nightfall or truce, with no winner."),
    example=N_("campaign battle end nightfall"),
    words=[
        Word(
            N_("nightfall, night"),
            N_("darkness ends the fighting"),
            lambda seat: orders.disengage(seat.campaign, "nightfall"),
            between_rounds,
        ),
        Word(
            N_("truce, parley"),
            N_("a truce ends the fighting"),
            lambda seat: orders.disengage(seat.campaign, "truce"),
            between_rounds,
        ),
    ],
)


def _overrule(seat: Seat) -> Position:
    failed = [side for side in SIDES if seat.state.side(side).failed_morale]
    obvious = len(failed) == 1 and not seat.ask.ahead
    return orders.overrule_morale(seat.campaign, failed[0] if obvious else seat.side())


overrule = _order(
    "battle overrule",
    orders.overrule_morale,
    side_argument,
    help=N_("Overrule a side's failed morale roll, so that it fights on."),
    example=N_('campaign battle overrule "Horde"'),
    words=[
        Word(
            N_("overrule, rally"),
            N_("overrule a failed morale roll"),
            _overrule,
            lambda state: any(state.side(side).failed_morale for side in SIDES),
        )
    ],
)


def _losses(seat: Seat) -> Position:
    troops = [troop for side in SIDES for troop in seat.state.side(side).force.troops]
    unit = seat.member(_("Which unit?"), troops)
    return orders.set_losses(
        seat.campaign, unit, seat.ask.text(_("How many soldiers did it lose?"))
    )


losses = _order(
    "battle losses",
    orders.set_losses,
    argument("unit"),
    argument("lost", metavar="N"),
    help=N_("Before finishing: set how many soldiers a unit lost."),
    example=N_('campaign battle losses "Guard" 25'),
    words=[Word(N_("losses, loss"), N_("change a unit's losses"), _losses, _over)],
    signed_arguments=True,
)


def _waive(seat: Seat) -> Position:
    offers: list[tuple[str, str | None]] = [*seat.sides, (_("both"), None)]
    return orders.waive_losses(seat.campaign, seat.ask.last_choice(_("Whose losses?"), offers))


def _waive_either(campaign: Campaign, side: str | None, mission: bool) -> Position:
    if mission and side:
        raise click.UsageError(_("The mission is waived for both sides. Leave SIDE out."))
    return orders.waive_mission(campaign) if mission else orders.waive_losses(campaign, side)


waive = _order(
    "battle waive",
    _waive_either,
    argument("side", required=False),
    option("--mission", is_flag=True, help=N_("The battle counts as no mission.")),
    help=N_("Before finishing: waive the losses of one side or both, or the mission."),
    example=N_('campaign battle waive "Avelar"\ncampaign battle waive --mission'),
    words=[
        Word(N_("waive, spare"), N_("waive a side's losses"), _waive, _over),
        Word(
            N_("skirmish, no-mission"),
            N_("count the battle as no mission"),
            lambda seat: orders.waive_mission(seat.campaign),
            lambda state: _over(state) and state.counts_mission,
        ),
    ],
)

STORY = Word(
    N_("story, note"),
    N_("write a line of story"),
    lambda seat: orders.tell_story(seat.campaign, seat.ask.text(_("What happened?"))),
)
story = _order(
    "battle story",
    orders.tell_story,
    argument("text"),
    help=N_("Write a line of story into the open battle's record."),
    example=N_('campaign battle story "Rain turns the ford to mud."'),
    words=[STORY],
)


def _commander(seat: Seat) -> Position:
    hero = seat.member(_("Who takes command?"), orders.heroes_at_hand(seat.campaign))
    return orders.change_commander(seat.campaign, hero, seat.ask.rest() or None)


commander = _order(
    "battle commander",
    orders.change_commander,
    hero_argument,
    side_option,
    help=N_(
        "Between rounds: put another hero in command.\n\n"
        "The one who was in command fights on as a hero."
    ),
    example=N_('campaign battle commander "Lia"'),
    words=[
        Word(N_("commander, command"), N_("change a commander"), _commander, between_rounds, True)
    ],
)


def _withdraw(seat: Seat) -> Position:
    """An army leaves the field. Of a hero, the word means a rest."""
    forces = [seat.state.side(side).force for side in SIDES]
    armies = [army.name for force in forces for army in force.armies]
    allies = [army.name for force in forces if len(force.armies) > 1 for army in force.armies]
    typed = seat.who or seat.ask.ahead.strip('"')
    heroes = [hero for force in forces for hero in force.heroes]
    could_be_a_hero = not allies or (typed and partly_called(heroes, typed))
    if called(heroes, typed) or (could_be_a_hero and not fitting(typed, armies)):
        return _rest(seat)
    army = seat.who or seat.ask.last_choice(_("Which army?"), [(it, it) for it in allies])
    return orders.withdraw(seat.campaign, army)


withdraw = _order(
    "battle withdraw",
    orders.withdraw,
    argument("army"),
    help=N_(
        "Between rounds: one army of several leaves the field.\n\n"
        "Its heroes and its share of the tokens go with it, and its allies fight on. To change "
        'sides, withdraw and then come in with "battle reinforce".'
    ),
    example=N_('campaign battle withdraw "Avelar"'),
    words=[
        Word(
            N_("withdraw, leave"), N_("one ally leaves the field"), _withdraw, between_rounds, True
        )
    ],
)


def _lead(seat: Seat) -> Position:
    """`iara charge Lancers 9`. The unit and the dice may be left out."""
    state, ask = seat.state, seat.ask
    orders.check_can_lead(state)  # Before any question is asked in vain.
    named = [hero for hero in characters(state).values() if hero.name]
    hero = seat.person() or seat.member(_("Who leads?"), named)
    if not ask.ahead:
        output.show(one_person(state, roller_called(seat.campaign, hero)))
        ask.ahead = ask.text(_("Which manoeuvre, and which unit?"))
    manoeuvre = ask.name(manoeuvre_names(state.rules)) or ask.word("")
    troops = [troop for side in SIDES for troop in state.side(side).force.troops]
    unit = ask.name([*names_of(troops), *(troop.name for troop in troops)])
    if not unit and ask.ahead and not ask.ahead[0].isdigit():
        unit = ask.word("")
    unit = unit or _unit_offered(seat, hero, manoeuvre)
    return orders.lead(seat.campaign, hero, manoeuvre, unit, ask.rest() or None)


def _unit_offered(seat: Seat, hero: str, manoeuvre: str) -> str:
    """The one whose die the menu gave, if the manoeuvre is on it."""
    state, names = seat.state, manoeuvre_names(seat.state.rules)
    who = roller_called(seat.campaign, hero, commanders=True)
    meant = {names[it] for it in fitting(manoeuvre, names)}
    for offer in menu.on_the_menu(state, who, menu.choices_of(state, who)):
        if meant == {offer.manoeuvre}:
            troop = state.side(who.side).force.troops[offer.troop]
            return f"{troop.army}/{troop.name}"
    return ""


LEAD = Word(
    N_("lead, manoeuvre"),
    N_("a hero leads a unit"),
    _lead,
    lambda state: state.rules.leading.enabled and state.between_rounds,
    personal=True,
)
lead = _order(
    "battle lead",
    orders.lead,
    argument("hero"),
    argument("manoeuvre"),
    argument("unit", default="", metavar="[UNIT]"),
    help=N_(
        "Between rounds of an epic battle: a hero leads a unit.\n\n"
        "The hero rolls the unit's die instead of fighting in person. With no UNIT, the best one "
        'for the manoeuvre is led. The manoeuvre "none" takes the order back.'
    ),
    example=N_('campaign battle lead "Lia" charge "Knights"'),
    words=[LEAD],
)

SWAP = Word(
    N_("swap, instead"),
    N_("take the plain bonus, not the battle effect"),
    lambda seat: orders.take_bonus(seat.campaign, seat.who or seat.ask.rest()),
    lambda state: state.rules.support.enabled,
    personal=True,
)
swap = _order(
    "battle swap",
    orders.take_bonus,
    argument("hero", required=False),
    help=N_(
        "Swap a hero's battle effect for a bonus to the Battle roll.\n\n"
        "Under the Adventure Edition, a hero who rolls a raise sees the effect first, and may swap "
        "it until the Battle rolls begin. With no HERO, it is the last effect rolled."
    ),
    example=N_('campaign battle swap "Lia"'),
)
