"""The GM's word in the open battle: from what was typed to the engine's orders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count
from typing import Literal

from campaign.actions.battle.names import find_side, pick
from campaign.actions.battle.open_battle import OpenBattle, answer, on_the_field
from campaign.actions.battle.setup import (
    active_heroes,
    against_itself,
    check_fit,
    fighter_of,
    gather,
)
from campaign.counts import MAX_MODIFIER, read_count
from campaign.errors import Refusal
from campaign.i18n import N_, _, alternatives, every_language
from campaign.records.open_battle import Position
from campaign.rules.battle import moves
from campaign.rules.battle.orders import MAX_TOKENS, check_between_rounds
from campaign.rules.battle.state import State
from campaign.rules.forces import (
    SIDES,
    Banner,
    Condition,
    Fighter,
    Force,
    Side,
    Troop,
    enemy_of,
    is_incapacitated,
    total_power,
)
from campaign.rules.notation import parse_condition, parse_skill
from campaign.store import roster
from campaign.store.file import Campaign
from campaign.store.transaction import reading
from campaign.text import clean_line, clean_notes, excerpt, fold, not_found
from campaign.wording import labels

ENDINGS: dict[Literal["nightfall", "truce"], str] = {
    "nightfall": N_("nightfall"),
    "truce": N_("truce"),
}

_ON_THE_FIELD = N_("{name} is already on the field.")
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


def order_hero(
    campaign: Campaign,
    name: str,
    rest: bool = False,
    skill: str | None = None,
    side: str | None = None,
) -> Position:
    """Sends a hero in, rests one, or changes the skill that one fights with."""

    def orders(current: OpenBattle) -> Orders:
        state = current.state
        hero = pick([*_characters(state), *_reserve(current)], name, current.tx)
        chosen = parse_skill(state.rules, hero, skill) if skill else None
        for own in SIDES:
            force = state.side(own).force
            if hero == force.commander:
                raise Refusal(
                    _("{name} is in command, and so does not fight as a hero.", name=hero.name)
                )
            if hero in force.heroes:
                if side and find_side(state, side) != own:
                    raise Refusal(
                        _(
                            "{name} is already on the field for {side}, and --side is only for a "
                            "hero who is not. Leave --side out.",
                            name=hero.name,
                            side=force.name,
                        )
                    )
                yield moves.OrderHero(own, force.heroes.index(hero), rest, chosen)
                return
        if rest:
            raise Refusal(_("{name} is not on the field, and so is at rest.", name=hero.name))
        check_fit(state.rules, hero)
        joins = find_side(state, side) if side else _side_of(current, hero)
        yield moves.SendHero(joins, replace(hero, chosen_skill=chosen))

    return _give(campaign, orders)


def heroes_at_hand(campaign: Campaign) -> list[Fighter]:
    """Those who could be given an order: on the field, or in reserve in an army that is."""
    with reading(campaign) as tx:
        current = OpenBattle(tx)
        fighting = [hero for side in SIDES for hero in current.state.side(side).force.heroes]
        heroes = fighting + [hero for hero in _reserve(current) if _sides_with(current, hero)]
        return [hero for hero in heroes if not is_incapacitated(current.state.rules, hero)]


def reinforce(campaign: Campaign, side: str, who: str, units: Sequence[str] = ()) -> Position:
    """`who` is an army, a faction or a passing foe. A whole new army brings its heroes."""

    def orders(current: OpenBattle) -> Orders:
        state, chosen = current.state, find_side(current.state, side)
        check_between_rounds(state)
        available, present = gather(current.tx, state.rules, [who]), on_the_field(state)
        own, enemy = state.side(chosen).force, state.side(enemy_of(chosen)).force
        fresh = [it for it in available.troops if it.soldiers and it.uid not in present]
        troops = (
            list(dict.fromkeys(pick(fresh, name, current.tx, _ON_THE_FIELD) for name in units))
            or fresh
        )
        fit = [it for it in available.heroes if not is_incapacitated(state.rules, it)]
        heroes = [] if units else [hero for hero in fit if hero.uid not in present]
        if hostile := [banner for banner in available.banners if _banner_in(enemy, banner)]:
            raise against_itself(hostile[0])
        if not troops:
            raise Refusal(
                _(
                    "{side} has no soldiers who are not already on the field.",
                    side=available.names[0],
                )
            )
        beside = Decimal(0)
        for banner in available.banners:
            known = _banner_in(own, banner)
            arriving = [it for it in troops if it.army == banner.name]
            led_by = () if known else tuple(it for it in heroes if it.army == banner.name)
            if arriving:
                named = tuple(_told_apart(own, known or banner, it) for it in arriving)
                yield moves.Reinforce(chosen, known or banner, named, led_by, beside)
                beside += total_power(arriving)

    return _give(campaign, orders)


def overrule_morale(campaign: Campaign, side: str) -> Position:
    return _give(campaign, lambda current: [moves.OverruleMorale(find_side(current.state, side))])


def retreat(campaign: Campaign, side: str) -> Position:
    return _give(campaign, lambda current: [moves.Retreat(find_side(current.state, side))])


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
        for each in SIDES if side is None else [find_side(current.state, side)]:
            yield moves.OverruleLosses(each, None)

    return _give(campaign, orders)


def waive_mission(campaign: Campaign) -> Position:
    return _give(campaign, lambda current: [moves.WaiveMission()] * current.state.counts_mission)


def _give(campaign: Campaign, orders: Callable[[OpenBattle], Iterable[moves.Order]]) -> Position:
    def play_all(current: OpenBattle) -> None:
        for order in list(orders(current)):
            current.play(order)

    return answer(campaign, "battle.order", play_all)


def _change(typed: str, what: str, limit: int) -> int:
    if change := read_count(typed, what, -limit, limit):
        return change
    raise Refusal(_("{what}: 0 would change nothing. Give, say, +2 or -1.", what=what))


def _conditions_called(state: State, side: Side, typed: str) -> list[Condition]:
    standing = state.side(side).force.conditions
    own_words = [it for it in standing if it.custom and fold(it.name) == fold(typed)]
    try:
        found = own_words or [it for it in standing if it == parse_condition(state.rules, typed)]
    except Refusal:
        found = []
    if found:
        return found
    raise not_found(
        _(
            '{side} has no condition "{name}".',
            side=state.side(side).force.name,
            name=excerpt(typed),
        ),
        typed,
        (labels.condition_name(state.rules, it) for it in standing),
        _("See where things stand: campaign battle show"),
    )


def _characters(state: State) -> list[Fighter]:
    forces = (state.side(side).force for side in SIDES)
    return [it for force in forces for it in (force.commander, *force.heroes) if it.uid]


def _reserve(current: OpenBattle) -> list[Fighter]:
    """Every hero of the campaign who is not on the field."""
    present, rules = on_the_field(current.state), current.state.rules
    away = (it for it in active_heroes(current.tx) if it.uid not in present)
    return [
        fighter_of(rules, current.tx.army(it.army_id), it) for it in away if it.rank in rules.ranks
    ]


def _sides_with(current: OpenBattle, hero: Fighter) -> list[Side]:
    """The side on which a hero in reserve has an army, if there is one."""
    army = roster.find_army(current.tx, hero.army or "")
    banner = Banner(uid=army.uid, name=army.name)
    return [side for side in SIDES if _banner_in(current.state.side(side).force, banner)]


def _side_of(current: OpenBattle, hero: Fighter) -> Side:
    if sides := _sides_with(current, hero):
        return sides[0]
    raise Refusal(
        _(
            "{army} is not in this battle. Say which side {name} joins, with --side.",
            army=hero.army,
            name=hero.name,
        )
    )


def _banner_in(force: Force, banner: Banner) -> Banner | None:
    """The army as this force knows it, which may be by a former name."""
    return next((it for it in force.armies if it.uid and it.uid == banner.uid), None)


def _told_apart(force: Force, banner: Banner, troop: Troop) -> Troop:
    """A second wave of one passing foe needs names of its own, or its losses cannot be set."""
    taken = {fold(it.name) for it in force.troops if it.army == banner.name}
    names = (f"{troop.name} ({wave})" if wave > 1 else troop.name for wave in count(1))
    return replace(troop, army=banner.name, name=next(it for it in names if fold(it) not in taken))
