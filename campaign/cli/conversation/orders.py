"""The GM's orders, each as the few questions that it needs."""

from campaign.actions.battle import arrivals, leading, orders
from campaign.actions.battle.names import called, characters, partly_called
from campaign.actions.battle.open_battle import on_the_field, roller_called
from campaign.actions.roster import list_armies
from campaign.cli import terminal
from campaign.cli.conversation.seat import Seat, Word, names_of
from campaign.cli.views.rolls_due import one_person
from campaign.errors import Refusal
from campaign.i18n import N_, _
from campaign.records.open_battle import Position
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES
from campaign.rules.notation import parse_condition
from campaign.text import fitting
from campaign.wording import labels


def _condition(seat: Seat) -> Position:
    side, rules = seat.side(), seat.state.rules
    known = [parse_condition(rules, key) for key in rules.conditions if key not in rules.walls]
    options = [(labels.condition_in_full(rules, it), it.name) for it in known]
    question = _('Which, or your own: "flank march=+2", "oath=morale+2"?')
    return orders.set_condition(seat.campaign, side, seat.ask.last_choice(question, options))


def _lift(seat: Seat) -> Position:
    side = seat.side()
    force = seat.state.side(side).force
    if not force.conditions:
        raise Refusal(_("{side} {side:has|have} no condition to remove.", side=force.name))
    options = [(labels.condition_name(seat.state.rules, it), it.name) for it in force.conditions]
    return orders.lift_condition(seat.campaign, side, seat.ask.last_choice(_("Which?"), options))


def _bonus(seat: Seat) -> Position:
    side = seat.side()
    value = seat.ask.word(_("How much: +2 to Battle, -1, or morale+2?"))
    number = value.lower().removeprefix("morale").removeprefix("moral")
    reason = seat.ask.optional(_("Why? (optional)"))
    return orders.give_bonus(seat.campaign, side, number, reason, len(number) < len(value))


def _tokens(seat: Seat) -> Position:
    side = seat.side()
    change = seat.ask.word(_("How many: +1 gives, -2 takes?"))
    return orders.change_tokens(
        seat.campaign, side, change, seat.ask.optional(_("Why? (optional)"))
    )


def _hero(seat: Seat) -> Position:
    hero = seat.member(_("Which hero?"), arrivals.heroes_at_hand(seat.campaign))
    skill = seat.ask.optional(_('With which skill: Shooting, "Riding=d8"? (optional)'))
    return arrivals.order_hero(seat.campaign, hero, skill=skill or None)


def _rest(seat: Seat) -> Position:
    heroes = [hero for side in SIDES for hero in seat.state.side(side).force.heroes]
    hero = seat.member(_("Which hero?"), [hero for hero in heroes if not hero.resting])
    return arrivals.order_hero(seat.campaign, hero, rest=True)


def _commander(seat: Seat) -> Position:
    hero = seat.member(_("Who takes command?"), arrivals.heroes_at_hand(seat.campaign))
    return arrivals.change_commander(seat.campaign, hero, seat.ask.rest() or None)


def _lead(seat: Seat) -> Position:
    """`iara charge Lancers 9`. The unit and the dice may be left out."""
    state, ask = seat.state, seat.ask
    leading.check_can_lead(state)  # Before any question is asked in vain.
    named = [hero for hero in characters(state).values() if hero.name]
    hero = seat.person() or seat.member(_("Who leads?"), named)
    if not ask.ahead:
        terminal.show(one_person(state, roller_called(seat.campaign, hero)))
        ask.ahead = ask.text(_("Which manoeuvre, and which unit?"))
    manoeuvre = ask.name(leading.manoeuvre_names(state.rules)) or ask.word("")
    troops = [troop for side in SIDES for troop in state.side(side).force.troops]
    unit = ask.name([*names_of(troops), *(troop.name for troop in troops)])
    if not unit and ask.ahead and not ask.ahead[0].isdigit():
        unit = ask.word("")
    return leading.lead(seat.campaign, hero, manoeuvre, unit, ask.rest() or None)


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
    return arrivals.withdraw(seat.campaign, army)


def _reinforce(seat: Seat) -> Position:
    side, present = seat.side(), on_the_field(seat.state)
    own = {army.uid for army in seat.state.side(side).force.armies}
    armies = [it.name for it in list_armies(seat.campaign) if it.uid not in present - own]
    question = _('Which army, or "Raiders: 500 light cavalry"?')
    army = seat.ask.last_choice(question, [(name, name) for name in armies])
    return arrivals.reinforce(seat.campaign, side, army)


def _overrule(seat: Seat) -> Position:
    failed = [side for side in SIDES if seat.state.side(side).failed_morale]
    obvious = len(failed) == 1 and not seat.ask.ahead
    return orders.overrule_morale(seat.campaign, failed[0] if obvious else seat.side())


def _losses(seat: Seat) -> Position:
    troops = [troop for side in SIDES for troop in seat.state.side(side).force.troops]
    unit = seat.member(_("Which unit?"), troops)
    return orders.set_losses(
        seat.campaign, unit, seat.ask.text(_("How many soldiers did it lose?"))
    )


def _waive(seat: Seat) -> Position:
    options: list[tuple[str, str | None]] = [*seat.sides, (_("both"), None)]
    return orders.waive_losses(seat.campaign, seat.ask.last_choice(_("Whose losses?"), options))


def between_rounds(state: State) -> bool:
    return state.between_rounds


def _over(state: State) -> bool:
    return state.ending is not None


STORY = Word(
    N_("story, note"),
    N_("write a line of story"),
    lambda seat: orders.tell_story(seat.campaign, seat.ask.text(_("What happened?"))),
)
LEAD = Word(
    N_("lead, manoeuvre"),
    N_("a hero leads a unit"),
    _lead,
    lambda state: state.rules.leading.enabled and state.between_rounds,
    personal=True,
)
ORDERS = (
    Word(N_("condition, plan"), N_("set a plan or a condition"), _condition, between_rounds),
    Word(N_("lift, remove"), N_("remove one"), _lift, between_rounds),
    Word(N_("bonus, penalty"), N_("a modifier for one round"), _bonus, between_rounds),
    Word(N_("tokens, token"), N_("give or take tokens"), _tokens, between_rounds),
    Word(N_("hero, send"), N_("send a hero in, or change a skill"), _hero, between_rounds, True),
    Word(N_("rest, pause"), N_("take a hero out of the fray"), _rest, between_rounds, True),
    Word(N_("reinforce, reinforcements"), N_("bring more troops"), _reinforce, between_rounds),
    Word(
        N_("retreat, flee"),
        N_("a whole side retreats"),
        lambda seat: orders.retreat(seat.campaign, seat.side_as_typed()),
        between_rounds,
    ),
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
    Word(
        N_("overrule, rally"),
        N_("overrule a failed morale roll"),
        _overrule,
        lambda state: any(state.side(side).failed_morale for side in SIDES),
    ),
    Word(N_("losses, loss"), N_("change a unit's losses"), _losses, _over),
    Word(N_("waive, spare"), N_("waive a side's losses"), _waive, _over),
    Word(
        N_("skirmish, no-mission"),
        N_("count the battle as no mission"),
        lambda seat: orders.waive_mission(seat.campaign),
        lambda state: _over(state) and state.counts_mission,
    ),
    STORY,
    Word(N_("commander, command"), N_("change a commander"), _commander, between_rounds, True),
    Word(N_("withdraw, leave"), N_("one ally leaves the field"), _withdraw, between_rounds, True),
    LEAD,
)
