"""Playing days: healing, then the wounded who come back, then pay, then sieges."""

from collections import defaultdict

from campaign.counts import MAX_SOLDIERS
from campaign.rules.war.happenings import Party, Share
from campaign.rules.war.healing import heal
from campaign.rules.war.siege import besiege
from campaign.rules.war.treasury import deserting_share
from campaign.rules.war.world import UnitShift, World, WorldPurse


def play_days(world: World, days: int, until_event: bool = False) -> None:
    """Changes the world in place. A surrender stops it early, and so may any event."""
    for _day in range(days):
        _begin_day(world)
        if _is_pay_day(world):
            for purse in world.purses:
                _pay(world, purse)
        for siege in world.sieges:
            besiege(world, siege)
        for text in world.reminders.get(world.day, ()):
            world.tell("reminder", needs_gm=True, text=text)
        if world.must_stop or (until_event and world.needs_gm):
            return


def play_until_pay(world: World) -> None:
    """For a forecast: up to the moment when the next pay is counted. No surrender stops it."""
    _begin_day(world)
    while not _is_pay_day(world):
        for siege in world.sieges:
            besiege(world, siege)
        _begin_day(world)


def _is_pay_day(world: World) -> bool:
    return world.played % world.rules.treasury.every_days == 0


def _begin_day(world: World) -> None:
    world.day += 1
    world.played += 1
    for hero in world.heroes:
        if hero.sheet.wounds or hero.sheet.fatigue:
            heal(world, hero)
    _bring_back(world)


def _bring_back(world: World) -> None:
    back: dict[Party, list[Share]] = defaultdict(list)
    while world.wounded and world.wounded[0].due <= world.played:
        wounded = world.wounded.pop(0)
        unit = wounded.unit
        unit.soldiers = min(unit.soldiers + wounded.soldiers, MAX_SOLDIERS)
        world.unit_shifts.append(
            UnitShift(world.day, "returned", unit.id, unit.soldiers, wounded.id)
        )
        back[wounded.army].append(Share(unit.name, wounded.soldiers))
    for army, units in back.items():
        world.tell("returned", needs_gm=True, armies=(army,), units=tuple(units))


def _pay(world: World, purse: WorldPurse) -> None:
    units, armies = purse.army.units, (purse.army.party,)
    bill = purse.army.bill
    if not bill and not purse.income:
        return
    was_in_debt = purse.balance < 0
    purse.balance += purse.income - bill
    world.tell("pay", armies=armies, amount=bill, income=purse.income, balance=purse.balance)
    if purse.balance >= 0:
        return
    if not was_in_debt:
        world.tell("dry", needs_gm=True, armies=armies, balance=purse.balance)
    if share := deserting_share(world.rules, -purse.balance, bill):
        part, whole = share.as_integer_ratio()
        losses = {it: it.soldiers * part // whole for it in units}
        if gone := world.lose("deserted", losses):
            world.tell("desertion", armies=armies, units=gone, amount=bill, balance=purse.balance)
