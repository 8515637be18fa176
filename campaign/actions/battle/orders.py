"""The GM's word in the open battle: from what was typed to the engine's orders."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Literal

from campaign.actions.battle.names import find_roller, find_side, find_whole_side, pick
from campaign.actions.battle.open_battle import OpenBattle, answer
from campaign.counts import MAX_MODIFIER, read_count
from campaign.errors import Refusal
from campaign.i18n import N_, _, alternatives, every_language
from campaign.records.open_battle import Position
from campaign.rules.battle import moves
from campaign.rules.battle.engine import open_choices
from campaign.rules.battle.orders import check_between_rounds
from campaign.rules.battle.phases import MAX_TOKENS
from campaign.rules.battle.state import State
from campaign.rules.forces import (
    SIDES,
    Condition,
    Side,
)
from campaign.rules.notation import parse_condition
from campaign.store.file import Campaign
from campaign.text import clean_line, clean_notes, excerpt, fold, not_found
from campaign.wording import labels

ENDINGS: dict[Literal["nightfall", "truce"], str] = {
    "nightfall": N_("nightfall"),
    "truce": N_("truce"),
}

_STAYED_BEHIND = N_("{name} did not take the field.")

Orders = Iterator[moves.Order]


def set_condition(campaign: Campaign, side: str, condition: str) -> Position:
    def orders(current: OpenBattle) -> Orders:
        parsed = parse_condition(current.state.rules, condition)
        yield moves.ChangeCondition(find_side(current.state, side), parsed, "set")

    return _give(campaign, orders)


def lift_condition(campaign: Campaign, side: str, name: str) -> Position:
    def orders(current: OpenBattle) -> Orders:
        chosen = find_side(current.state, side)
        for condition in _conditions_called(current.state, chosen, name):
            yield moves.ChangeCondition(chosen, condition, "lifted")

    return _give(campaign, orders)


def give_bonus(
    campaign: Campaign, side: str, value: str, reason: str = "", to_morale: bool = False
) -> Position:
    """For the coming round only."""

    def orders(current: OpenBattle) -> Orders:
        amount = _change(value, _("Bonus"), MAX_MODIFIER)
        bonus = Condition(
            name=clean_line(reason) or _("the GM's word"),
            custom=True,
            battle=0 if to_morale else amount,
            morale=amount if to_morale else 0,
        )
        yield moves.ChangeCondition(find_side(current.state, side), bonus, "next-round")

    return _give(campaign, orders)


def change_tokens(campaign: Campaign, side: str, change: str, reason: str = "") -> Position:
    def orders(current: OpenBattle) -> Orders:
        amount = _change(change, _("Tokens"), MAX_TOKENS)
        yield moves.ChangeTokens(find_side(current.state, side), amount, clean_line(reason))

    return _give(campaign, orders)


def overrule_morale(campaign: Campaign, side: str) -> Position:
    return _give(campaign, lambda current: [moves.OverruleMorale(find_side(current.state, side))])


def retreat(campaign: Campaign, side: str) -> Position:
    def orders(current: OpenBattle) -> Orders:
        check_between_rounds(current.state)
        way_out = _("To take one army off the field: campaign battle withdraw ARMY")
        chosen = find_whole_side(current.state, side, way_out)
        yield moves.Retreat(chosen)

    return _give(campaign, orders)


def take_bonus(campaign: Campaign, hero: str | None = None) -> Position:
    """Gives up a battle effect for the plain bonus. With no name, the last effect rolled."""

    def orders(current: OpenBattle) -> Orders:
        if hero:
            yield moves.TakeBonus(find_roller(current.state, hero, current.tx))
        elif effects := open_choices(current.state):
            yield moves.TakeBonus(moves.Roller(effects[0].side, effects[0].hero_place))
        else:
            raise Refusal(
                _(
                    "Nobody has a battle effect to swap. A hero who rolls a raise can do so, "
                    "until the round's first Battle roll."
                )
            )

    return _give(campaign, orders)


def disengage(campaign: Campaign, reason: str) -> Position:
    known = {fold(it): ending for ending, word in ENDINGS.items() for it in every_language(word)}
    if ending := known.get(fold(reason)):
        return _give(campaign, lambda _current: [moves.Disengage(ending)])
    words = alternatives(_(word) for word in ENDINGS.values())
    raise Refusal(
        _('A battle does not end by "{text}". Give {words}.', text=excerpt(reason), words=words)
    )


def tell_story(campaign: Campaign, text: str) -> Position:
    if not (story := clean_notes(text)):
        raise Refusal(_("The story is empty. Write what happened."))
    return _give(campaign, lambda _current: [moves.TellStory(story)])


def set_losses(campaign: Campaign, unit: str, lost: str) -> Position:
    def orders(current: OpenBattle) -> Orders:
        troops = {side: current.state.side(side).force.troops for side in SIDES}
        troop = pick([*troops["attacker"], *troops["defender"]], unit, current.tx, _STAYED_BEHIND)
        side = next(side for side in SIDES if troop in troops[side])
        soldiers = read_count(lost, troop.name, 0, troop.soldiers)
        yield moves.OverruleLosses(side, troops[side].index(troop), soldiers)

    return _give(campaign, orders)


def waive_losses(campaign: Campaign, side: str | None = None) -> Position:
    """One side's, or both sides'."""

    def orders(current: OpenBattle) -> Orders:
        way_out = _("To spare one unit: campaign battle losses UNIT 0")
        for each in SIDES if side is None else [find_whole_side(current.state, side, way_out)]:
            yield moves.OverruleLosses(each, None)

    return _give(campaign, orders)


def waive_mission(campaign: Campaign) -> Position:
    return _give(campaign, lambda current: [moves.WaiveMission()] * current.state.counts_mission)


def _give(campaign: Campaign, orders: Callable[[OpenBattle], Iterable[moves.Order]]) -> Position:
    return answer(campaign, "battle.order", lambda current: current.play(*orders(current)))


def _change(typed: str, what: str, limit: int) -> int:
    if change := read_count(typed, what, -limit, limit):
        return change
    raise Refusal(_("{what}: 0 would change nothing. Give, say, +2 or -1.", what=what))


def _conditions_called(state: State, side: Side, typed: str) -> list[Condition]:
    standing = state.side(side).force.conditions
    own_words = [it for it in standing if it.custom and fold(it.name) == fold(typed)]
    try:
        found = own_words or [
            it for it in standing if replace(it, owner=None) == parse_condition(state.rules, typed)
        ]
    except Refusal:
        found = []
    if found:
        return found
    raise not_found(
        _(
            '{side} {side:has|have} no condition "{name}".',
            side=state.side(side).force.name,
            name=excerpt(typed),
        ),
        typed,
        (labels.condition_name(state.rules, it) for it in standing),
        _("See where things stand: campaign battle show"),
    )
