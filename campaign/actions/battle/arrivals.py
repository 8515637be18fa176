"""Orders that change who is on the field: heroes, armies and commanders who come or go."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count

from campaign.actions.battle.conditions import after_arrivals
from campaign.actions.battle.names import characters, find_army, find_side, pick
from campaign.actions.battle.open_battle import OpenBattle, answer, on_the_field
from campaign.actions.battle.setup import (
    active_heroes,
    against_itself,
    check_fit,
    fighter_of,
    gather,
)
from campaign.errors import Refusal
from campaign.i18n import N_, _
from campaign.records.open_battle import Position
from campaign.rules.battle import moves
from campaign.rules.battle.orders import check_between_rounds
from campaign.rules.forces import (
    SIDES,
    Banner,
    Fighter,
    Force,
    Side,
    Troop,
    enemy_of,
    is_incapacitated,
    total_power,
)
from campaign.rules.notation import parse_skill
from campaign.store.file import Campaign
from campaign.store.names import find_army as find_on_roster
from campaign.store.transaction import reading
from campaign.text import fold

_ON_THE_FIELD = N_("{name} is already on the field.")

Orders = Iterator[moves.Order]


def order_hero(
    campaign: Campaign,
    name: str,
    rest: bool = False,
    skill: str | None = None,
    side: str | None = None,
) -> Position:
    """Sends a hero in, rests one, or changes the skill that one fights with."""

    def orders(current: OpenBattle) -> Orders:
        hero, place = _find_hero(current, name, side)
        chosen = parse_skill(current.state.rules, hero, skill) if skill else None
        if place and place.hero is None:
            raise Refusal(
                _("{name} is in command, and so does not fight as a hero.", name=hero.name)
            )
        if place and place.hero is not None:
            yield moves.OrderHero(place.side, place.hero, rest, chosen)
        elif rest:
            raise Refusal(_("{name} is not on the field, and so is at rest.", name=hero.name))
        else:
            yield _sent_in(current, replace(hero, chosen_skill=chosen), side)

    return _give(campaign, orders)


def change_commander(campaign: Campaign, name: str, side: str | None = None) -> Position:
    """The hero may be on the field or in reserve. The old commander fights on as a hero."""

    def orders(current: OpenBattle) -> Orders:
        hero, place = _find_hero(current, name, side)
        if not place:
            yield (sent := _sent_in(current, hero, side))
            yield moves.ChangeCommander(sent.side, len(current.force(sent.side).heroes))
        elif place.hero is None:
            raise Refusal(_("{name} is in command already. Name another hero.", name=hero.name))
        else:
            yield moves.ChangeCommander(place.side, place.hero)

    return _give(campaign, orders)


def heroes_at_hand(campaign: Campaign) -> list[Fighter]:
    """Those who could be given an order: on the field, or in reserve in an army that is."""
    with reading(campaign) as tx:
        current = OpenBattle(tx)
        fighting = [hero for side in SIDES for hero in current.force(side).heroes]
        heroes = fighting + [hero for hero in _reserve(current) if _sides_with(current, hero)]
        return [hero for hero in heroes if not is_incapacitated(current.state.rules, hero)]


def reinforce(campaign: Campaign, side: str, who: str, units: Sequence[str] = ()) -> Position:
    """`who` is an army, a faction or a passing foe. A whole new army brings its heroes."""

    def orders(current: OpenBattle) -> Orders:
        state, chosen = current.state, find_side(current.state, side)
        check_between_rounds(state)
        available, present = gather(current.tx, state.rules, [who]), on_the_field(state)
        own, enemy = current.force(chosen), current.force(enemy_of(chosen))
        if hostile := [banner for banner in available.banners if _banner_in(enemy, banner)]:
            raise _on_the_other_side(hostile[0], enemy)
        fresh = [it for it in available.troops if it.soldiers and it.uid not in present]
        named = (pick(fresh, name, current.tx, _ON_THE_FIELD) for name in units)
        troops = list(dict.fromkeys(named)) or fresh
        if not troops:
            raise Refusal(
                _(
                    "{side} {side:has|have} no soldiers who are not already on the field.",
                    side=available.names[0],
                )
            )
        fit = [it for it in available.heroes if not is_incapacitated(state.rules, it)]
        heroes = [] if units else [hero for hero in fit if hero.uid not in present]
        beside = Decimal(0)
        for banner in available.banners:
            known = _banner_in(own, banner)
            led_by = () if known else tuple(it for it in heroes if it.army == banner.name)
            if arriving := [it for it in troops if it.army == banner.name]:
                renamed = tuple(_told_apart(own, known or banner, it) for it in arriving)
                yield moves.Reinforce(chosen, known or banner, renamed, led_by, beside)
                beside += total_power(arriving)

    return _give(campaign, orders)


def withdraw(campaign: Campaign, army: str) -> Position:
    """Takes one army of several off its side, with its heroes."""

    def orders(current: OpenBattle) -> Orders:
        side, place = find_army(current.state, army)
        yield moves.Withdraw(side, place, _next_in_command(current, side, place))

    return _give(campaign, orders)


def _give(campaign: Campaign, orders: Callable[[OpenBattle], Iterable[moves.Order]]) -> Position:
    """Standing conditions come and go with the armies and commanders that have them."""

    def play_all(current: OpenBattle) -> None:
        before = current.state
        current.play(*orders(current))
        current.play(*after_arrivals(current.tx, before, current.state))

    return answer(campaign, "battle.order", play_all)


def _find_hero(
    current: OpenBattle, name: str, side: str | None
) -> tuple[Fighter, moves.Roller | None]:
    """With the hero's place on the field; one in reserve has none."""
    present = {hero: place for place, hero in characters(current.state).items() if hero.uid}
    hero = pick([*present, *_reserve(current)], name, current.tx)
    place = present.get(hero)
    if place and side and find_side(current.state, side) != place.side:
        raise Refusal(
            _(
                "{name} is already on the field for {side}, and --side is only for a "
                "hero who is not. Leave --side out.",
                name=hero.name,
                side=current.force(place.side).name,
            )
        )
    return hero, place


def _sent_in(current: OpenBattle, hero: Fighter, side: str | None) -> moves.SendHero:
    check_fit(current.state.rules, hero)
    if sides := [find_side(current.state, side)] if side else _sides_with(current, hero):
        return moves.SendHero(sides[0], hero)
    raise Refusal(
        _(
            "{army} {army:is|are} not in this battle. Say which side {name} joins, with --side.",
            army=hero.army,
            name=hero.name,
        )
    )


def _reserve(current: OpenBattle) -> list[Fighter]:
    """Every active hero of the campaign who is not on the field."""
    tx, present, rules = current.tx, on_the_field(current.state), current.state.rules
    away = (it for it in active_heroes(tx) if it.uid not in present and it.rank in rules.ranks)
    return [fighter_of(rules, tx.army(it.army_id), it) for it in away]


def _sides_with(current: OpenBattle, hero: Fighter) -> list[Side]:
    """The side on which a hero in reserve has an army, if there is one."""
    army = find_on_roster(current.tx, hero.army or "")
    banner = Banner(uid=army.uid, name=army.name)
    return [side for side in SIDES if _banner_in(current.force(side), banner)]


def _next_in_command(current: OpenBattle, side: Side, leaving: int) -> int | None:
    """As at set-up: the own commander of the first army that stays, and has a fit one here."""
    force = current.force(side)
    commanders = {hero.uid for hero in active_heroes(current.tx) if hero.commander}
    able = {
        hero.army: place
        for place, hero in enumerate(force.heroes)
        if hero.uid in commanders and not is_incapacitated(current.state.rules, hero)
    }
    staying = (army.name for place, army in enumerate(force.armies) if place != leaving)
    return next((able[name] for name in staying if name in able), None)


def _on_the_other_side(army: Banner, enemy: Force) -> Refusal:
    if len(enemy.armies) == 1:
        return against_itself(army)
    return Refusal(
        _(
            "{army} cannot fight against {army:itself|themselves}. To change sides, leave the "
            'other one first: campaign battle withdraw "{army}"',
            army=army.name,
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
