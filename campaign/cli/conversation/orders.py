"""The GM's orders, each as the few questions that it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from campaign.actions.armies import list_armies
from campaign.actions.battle import orders
from campaign.actions.battle.open_battle import find_side, on_the_field
from campaign.cli.conversation.questions import Questions
from campaign.errors import Refusal
from campaign.i18n import N_, _, every_language
from campaign.records.open_battle import Position
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Fighter, Side, Troop
from campaign.rules.notation import parse_condition
from campaign.store.file import Campaign
from campaign.text import fold
from campaign.wording import labels


@dataclass(frozen=True)
class Seat:
    """What a word typed at the table has to work with."""

    campaign: Campaign
    position: Position
    ask: Questions

    @property
    def state(self) -> State:
        return self.position.state

    @property
    def sides(self) -> list[tuple[str, str]]:
        return [(self.state.side(side).force.name, side) for side in SIDES]

    def side(self) -> Side:
        return find_side(self.state, self.ask.choice(_("Which side?"), self.sides))


class Word(NamedTuple):
    """`spellings` is a message id: the word as it is shown, then others that do as well."""

    spellings: str
    meaning: str
    do: Callable[[Seat], Position | None]
    fits: Callable[[State], bool] = lambda _state: True

    @property
    def name(self) -> str:
        return _(self.spellings).partition(",")[0]

    @property
    def between_rounds(self) -> bool:
        return self.fits is _between_rounds

    def answers_to(self, typed: str) -> bool:
        known = ",".join(every_language(self.spellings)).split(",")
        return fold(typed) in map(fold, known)


def _condition(seat: Seat) -> Position:
    side, rules = seat.side(), seat.state.rules
    known = [parse_condition(rules, key) for key in rules.conditions]
    options = [(labels.condition_in_full(rules, it), it.name) for it in known]
    question = _('Which, or your own: "flank march=+2", "oath=morale+2"?')
    return orders.set_condition(seat.campaign, side, seat.ask.last_choice(question, options))


def _lift(seat: Seat) -> Position:
    side = seat.side()
    force = seat.state.side(side).force
    if not force.conditions:
        raise Refusal(_("{side} has no condition to remove.", side=force.name))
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
    hero = _member(seat, _("Which hero?"), orders.heroes_at_hand(seat.campaign))
    skill = seat.ask.optional(_('With which skill: Shooting, "Riding=d8"? (optional)'))
    return orders.order_hero(seat.campaign, hero, skill=skill or None)


def _rest(seat: Seat) -> Position:
    heroes = [hero for side in SIDES for hero in seat.state.side(side).force.heroes]
    hero = _member(seat, _("Which hero?"), [hero for hero in heroes if not hero.resting])
    return orders.order_hero(seat.campaign, hero, rest=True)


def _reinforce(seat: Seat) -> Position:
    side, present = seat.side(), on_the_field(seat.state)
    own = {army.uid for army in seat.state.side(side).force.armies}
    armies = [it.name for it in list_armies(seat.campaign) if it.uid not in present - own]
    question = _('Which army, or "Raiders: 500 light cavalry"?')
    army = seat.ask.last_choice(question, [(name, name) for name in armies])
    return orders.reinforce(seat.campaign, side, army)


def _overrule(seat: Seat) -> Position:
    failed = [side for side in SIDES if seat.state.side(side).failed_morale]
    obvious = len(failed) == 1 and not seat.ask.answered_ahead
    return orders.overrule_morale(seat.campaign, failed[0] if obvious else seat.side())


def _losses(seat: Seat) -> Position:
    troops = [troop for side in SIDES for troop in seat.state.side(side).force.troops]
    unit = _member(seat, _("Which unit?"), troops)
    return orders.set_losses(
        seat.campaign, unit, seat.ask.text(_("How many soldiers did it lose?"))
    )


def _waive(seat: Seat) -> Position:
    options: list[tuple[str, str | None]] = [*seat.sides, (_("both"), None)]
    return orders.waive_losses(seat.campaign, seat.ask.last_choice(_("Whose losses?"), options))


def _member(seat: Seat, question: str, members: list[Fighter] | list[Troop]) -> str:
    names = [it.name for it in members]
    shown = [
        str(it.name) if names.count(it.name) == 1 else f"{it.army}/{it.name}" for it in members
    ]
    return seat.ask.choice(question, [(name, name) for name in shown])


def _between_rounds(state: State) -> bool:
    return state.between_rounds


def _over(state: State) -> bool:
    return state.ending is not None


STORY = Word(
    N_("story, note"),
    N_("write a line of story"),
    lambda seat: orders.tell_story(seat.campaign, seat.ask.text(_("What happened?"))),
)
ORDERS = (
    Word(N_("condition, plan"), N_("set a plan or a condition"), _condition, _between_rounds),
    Word(N_("lift, remove"), N_("remove one"), _lift, _between_rounds),
    Word(N_("bonus, penalty"), N_("a modifier for one round"), _bonus, _between_rounds),
    Word(N_("tokens, token"), N_("give or take tokens"), _tokens, _between_rounds),
    Word(N_("hero, send"), N_("send a hero in, or change a skill"), _hero, _between_rounds),
    Word(N_("rest, withdraw"), N_("take a hero out of the fray"), _rest, _between_rounds),
    Word(N_("reinforce, reinforcements"), N_("bring more troops"), _reinforce, _between_rounds),
    Word(
        N_("retreat, flee"),
        N_("sound the retreat"),
        lambda seat: orders.retreat(seat.campaign, seat.side()),
        _between_rounds,
    ),
    Word(
        N_("nightfall, night"),
        N_("darkness ends the fighting"),
        lambda seat: orders.disengage(seat.campaign, "nightfall"),
        _between_rounds,
    ),
    Word(
        N_("truce, parley"),
        N_("a truce ends the fighting"),
        lambda seat: orders.disengage(seat.campaign, "truce"),
        _between_rounds,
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
)
