"""The GM's word in the open battle: from what was typed to the engine's orders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count
from typing import Literal

from campaign.base.counts import MAX_MODIFIER, read_count
from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _, every_language
from campaign.base.language import alternatives, fold
from campaign.base.text import clean_line, excerpt, fitting, not_found
from campaign.battles.awaited import roller_name
from campaign.battles.fight import describe_battle, read_story
from campaign.battles.menu import best_of_each
from campaign.battles.names import (
    army_on_the_field,
    called,
    characters,
    find_roller,
    find_side,
    find_whole_side,
    partly_called,
    pick,
)
from campaign.battles.play import OpenBattle, answer, on_the_field, play_roll
from campaign.battles.records import Position
from campaign.battles.setup import (
    active_heroes,
    after_arrivals,
    against_itself,
    check_fit,
    fighter_of,
    gather,
    with_types_of,
)
from campaign.battles.stored import rule_set_id
from campaign.members import names
from campaign.rules import labels, terms
from campaign.rules.battle.heroes import open_choices
from campaign.rules.battle.leading import choices, leaders
from campaign.rules.battle.manoeuvres import suited_to
from campaign.rules.battle.moves import (
    ChangeCommander,
    ChangeCondition,
    ChangeTokens,
    Disengage,
    Lead,
    Order,
    OrderHero,
    OverruleLosses,
    OverruleMorale,
    Reinforce,
    Retreat,
    Roller,
    SendHero,
    TakeBonus,
    TellStory,
    WaiveMission,
    Withdraw,
)
from campaign.rules.battle.orders import check_between_rounds
from campaign.rules.battle.phases import MAX_TOKENS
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
from campaign.rules.ruleset import Rules
from campaign.store.transaction import Campaign, changing, reading

ENDINGS: dict[Literal["nightfall", "truce"], str] = {
    "nightfall": N_("nightfall"),
    "truce": N_("truce"),
}

_STAYED_BEHIND = N_("{name} did not take the field.")

Orders = Iterator[Order]

_ON_THE_FIELD = N_("{name} is already on the field.")


def change_condition(campaign: Campaign, side: str, condition: str, lift: bool = False) -> Position:
    def orders(current: OpenBattle) -> Orders:
        chosen = find_side(current.state, side)
        if lift:
            for standing in _conditions_called(current.state, chosen, condition):
                yield ChangeCondition(chosen, standing, "lifted")
        else:
            yield ChangeCondition(chosen, parse_condition(current.state.rules, condition), "set")

    return _give(campaign, orders)


def give_bonus(
    campaign: Campaign, side: str, value: str, reason: str = "", morale: bool = False
) -> Position:
    """For the coming round only."""

    def orders(current: OpenBattle) -> Orders:
        amount = _change(value, _("Bonus"), MAX_MODIFIER)
        bonus = Condition(
            name=clean_line(reason) or _("the GM's word"),
            custom=True,
            battle=0 if morale else amount,
            morale=amount if morale else 0,
        )
        yield ChangeCondition(find_side(current.state, side), bonus, "next-round")

    return _give(campaign, orders)


def change_tokens(campaign: Campaign, side: str, change: str, reason: str = "") -> Position:
    def orders(current: OpenBattle) -> Orders:
        amount = _change(change, _("Tokens"), MAX_TOKENS)
        yield ChangeTokens(find_side(current.state, side), amount, clean_line(reason))

    return _give(campaign, orders)


def overrule_morale(campaign: Campaign, side: str) -> Position:
    return _give(campaign, lambda current: [OverruleMorale(find_side(current.state, side))])


def retreat(campaign: Campaign, side: str) -> Position:
    def orders(current: OpenBattle) -> Orders:
        check_between_rounds(current.state)
        way_out = _("To take one army off the field: campaign battle withdraw ARMY")
        chosen = find_whole_side(current.state, side, way_out)
        yield Retreat(chosen)

    return _give(campaign, orders)


def take_bonus(campaign: Campaign, hero: str | None = None) -> Position:
    """Gives up a battle effect for the plain bonus. With no name, the last effect rolled."""

    def orders(current: OpenBattle) -> Orders:
        if hero:
            yield TakeBonus(find_roller(current.state, hero, current.tx))
        elif effects := open_choices(current.state):
            yield TakeBonus(Roller(effects[0].side, effects[0].hero_place))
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
        return _give(campaign, lambda _current: [Disengage(ending)])
    words = alternatives(_(word) for word in ENDINGS.values())
    raise Refusal(
        _('A battle does not end by "{text}". Give {words}.', text=excerpt(reason), words=words)
    )


def tell_story(campaign: Campaign, text: str) -> Position:
    story = read_story(text)
    return _give(campaign, lambda _current: [TellStory(story)])


def set_losses(campaign: Campaign, unit: str, lost: str) -> Position:
    def orders(current: OpenBattle) -> Orders:
        troops = {side: current.state.side(side).force.troops for side in SIDES}
        troop = pick([*troops["attacker"], *troops["defender"]], unit, current.tx, _STAYED_BEHIND)
        side = next(side for side in SIDES if troop in troops[side])
        soldiers = read_count(lost, troop.name, 0, troop.soldiers)
        yield OverruleLosses(side, troops[side].index(troop), soldiers)

    return _give(campaign, orders)


def waive_losses(campaign: Campaign, side: str | None = None) -> Position:
    """One side's, or both sides'."""

    def orders(current: OpenBattle) -> Orders:
        way_out = _("To spare one unit: campaign battle losses UNIT 0")
        for each in SIDES if side is None else [find_whole_side(current.state, side, way_out)]:
            yield OverruleLosses(each, None)

    return _give(campaign, orders)


def waive_mission(campaign: Campaign) -> Position:
    return _give(campaign, lambda current: [WaiveMission()] * current.state.counts_mission)


def _give(campaign: Campaign, orders: Callable[[OpenBattle], Iterable[Order]]) -> Position:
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


def roll_with_skill(campaign: Campaign, name: str, skill: str, dice: str) -> Position:
    """Changes a hero's skill and, if there are dice, answers the hero's roll with them."""

    def moves(current: OpenBattle) -> None:
        who = find_roller(current.state, name, current.tx)
        hero = current.state.side(who.side).fighter(who.hero)
        if who.hero is None:
            raise Refusal(
                _("{name} is in command, and so does not fight as a hero.", name=hero.name or name)
            )
        chosen = parse_skill(current.state.rules, hero, skill)
        if chosen != hero.fights_with or not dice or current.state.rules.leading.enabled:
            current.play(OrderHero(who.side, who.hero, False, chosen))
        if dice:
            play_roll(current, dice, who)

    return answer(campaign, "battle.roll" if dice else "battle.order", moves)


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
            yield OrderHero(place.side, place.hero, rest, chosen)
        elif rest:
            raise Refusal(_("{name} is not on the field, and so is at rest.", name=hero.name))
        else:
            yield _sent_in(current, replace(hero, chosen_skill=chosen), side)

    return _give_with_conditions(campaign, orders)


def change_commander(campaign: Campaign, name: str, side: str | None = None) -> Position:
    """The hero may be on the field or in reserve. The old commander fights on as a hero."""

    def orders(current: OpenBattle) -> Orders:
        hero, place = _find_hero(current, name, side)
        if not place:
            yield (sent := _sent_in(current, hero, side))
            yield ChangeCommander(sent.side, len(current.force(sent.side).heroes))
        elif place.hero is None:
            raise Refusal(_("{name} is in command already. Name another hero.", name=hero.name))
        else:
            yield ChangeCommander(place.side, place.hero)

    return _give_with_conditions(campaign, orders)


def heroes_at_hand(campaign: Campaign) -> list[Fighter]:
    """Those who could be given an order: on the field, or in reserve in an army that is."""
    with reading(campaign) as tx:
        current = OpenBattle(tx)
        fighting = [hero for side in SIDES for hero in current.force(side).heroes]
        heroes = fighting + [hero for hero in _reserve(current) if _sides_with(current, hero)]
        return [hero for hero in heroes if not is_incapacitated(current.state.rules, hero)]


def reinforce(campaign: Campaign, side: str, army: str, units: Sequence[str] = ()) -> Position:
    """`army` is an army, a faction or a passing foe. A whole new army brings its heroes."""

    def orders(current: OpenBattle) -> Orders:
        state, chosen = current.state, find_side(current.state, side)
        check_between_rounds(state)
        available, present = gather(current.tx, state.rules, [army]), on_the_field(state)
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
                yield Reinforce(chosen, known or banner, renamed, led_by, beside)
                beside += total_power(arriving)

    if "[" not in army:
        return _give_with_conditions(campaign, orders)
    with changing(campaign, "battle.order") as tx:
        battle = OpenBattle(tx).battle
        was = tx.rule_set(battle.rule_set_id)
        rules, army = with_types_of(was, army)
        if any(rules.types[key] != it for key, it in was.types.items()):
            raise Refusal(
                _("A type keeps its value until the battle ends. Give this one another name.")
            )
        battle.rule_set_id = rule_set_id(tx, rules) if rules != was else battle.rule_set_id
        position = _give_with_conditions(campaign, orders)
        describe_battle(tx, battle)
        return position


def withdraw(campaign: Campaign, army: str) -> Position:
    """Takes one army of several off its side, with its heroes."""

    def orders(current: OpenBattle) -> Orders:
        side, place = army_on_the_field(current.state, army)
        yield Withdraw(side, place, _next_in_command(current, side, place))

    return _give_with_conditions(campaign, orders)


def _give_with_conditions(
    campaign: Campaign, orders: Callable[[OpenBattle], Iterable[Order]]
) -> Position:
    """Standing conditions come and go with the armies and commanders that have them."""

    def play_all(current: OpenBattle) -> None:
        before = current.state
        current.play(*orders(current))
        current.play(*after_arrivals(current.tx, before, current.state))

    return answer(campaign, "battle.order", play_all)


def _find_hero(current: OpenBattle, name: str, side: str | None) -> tuple[Fighter, Roller | None]:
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


def _sent_in(current: OpenBattle, hero: Fighter, side: str | None) -> SendHero:
    check_fit(current.state.rules, hero)
    if sides := [find_side(current.state, side)] if side else _sides_with(current, hero):
        return SendHero(sides[0], hero)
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
    army = names.find_army(current.tx, hero.army or "")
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


def lead(
    campaign: Campaign, hero: str, manoeuvre: str, unit: str = "", dice: str | None = None
) -> Position:
    """The manoeuvre "none" takes an order back. With no unit, the best one for it is led.

    With `dice`, the manoeuvre is rolled at once, and so may come after others' rolls.
    """

    def moves(current: OpenBattle) -> None:
        check_can_lead(current.state)
        who = find_roller(current.state, hero, current.tx, commanders=True)
        if not current.state.between_rounds:
            _check_in_time(
                current.state, who, lacks_dice=dice is None and not terms.means_none(manoeuvre)
            )
        if terms.means_none(manoeuvre):
            current.play(Lead(who.side, who.hero))
        else:
            chosen = find_manoeuvre(current.state.rules, manoeuvre)
            troop = (
                _troop(current, who, chosen, unit) if unit else _best_troop(current, who, chosen)
            )
            current.play(Lead(who.side, who.hero, chosen, troop))
        if dice is not None:
            play_roll(current, dice, who)

    return answer(campaign, "battle.order", moves)


def check_can_lead(state: State) -> None:
    if not state.rules.leading.enabled:
        raise Refusal(
            _("This battle's rules have no manoeuvres. Set up a battle with: --rules epic")
        )
    if state.ending:
        check_between_rounds(state)


def manoeuvre_names(rules: Rules) -> dict[str, str]:
    """Each manoeuvre's id, by its id and by its name in every language."""
    names: dict[str, str] = {}
    for key, rule in rules.manoeuvres.items():
        names |= dict.fromkeys((key, rule.name.en, rule.name.pt_br), key)
    return names


def find_manoeuvre(rules: Rules, typed: str) -> str:
    names = manoeuvre_names(rules)
    fits = fitting(typed, names)
    if len({names[it] for it in fits}) == 1:
        return names[fits[0]]
    shown = [labels.manoeuvre_name(rules, key) for key in rules.manoeuvres]
    way_out = _("Choose from {names}.", names=alternatives(shown))
    raise not_found(
        _('There is no manoeuvre "{name}".', name=excerpt(typed)), typed, shown, way_out
    )


def _check_in_time(state: State, who: Roller, lacks_dice: bool) -> None:
    """Once the round is under way."""
    name = roller_name(state, who)
    if who.hero not in leaders(state, who.side):
        raise Refusal(
            _(
                "It is too late for {who} to lead a unit this round. Wait for the next one, or "
                "take the rolls back.",
                who=name,
            )
        )
    if lacks_dice:
        raise Refusal(
            _(
                "An order without its dice is given between rounds, and round {round} is under "
                'way. In "campaign battle play", {who} can still give both on one line.',
                round=state.round,
                who=name,
            )
        )


def _troop(current: OpenBattle, who: Roller, manoeuvre: str, typed: str) -> int:
    """Allies often have units of one name, so those that the hero could well mean come first."""
    troops = current.force(who.side).troops
    army = current.state.side(who.side).fighter(who.hero).army
    own = [troop for troop in troops if troop.army == army]
    suited = [troop for troop in own if manoeuvre in suited_to(current.state.rules, troop)]
    among = (
        called(own, typed)
        or called(troops, typed)
        or next((group for group in (suited, own) if partly_called(group, typed)), [*troops])
    )
    return troops.index(pick(among, typed, current.tx, _STAYED_BEHIND))


def _best_troop(current: OpenBattle, who: Roller, manoeuvre: str) -> int:
    state = current.state
    for best in best_of_each(choices(state, who.side, who.hero)):
        if best.manoeuvre == manoeuvre:
            return best.troop
    raise Refusal(
        _(
            "{who} has no unit that is free for {manoeuvre} this round. See the choices: "
            "campaign battle show",
            who=roller_name(state, who),
            manoeuvre=labels.manoeuvre_name(state.rules, manoeuvre),
        )
    )
