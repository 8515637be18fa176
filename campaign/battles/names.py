"""From a name that the GM typed to a side, an army, a unit or a hero of one battle."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from sqlmodel import select

from campaign.base.counts import MAX_SOLDIERS, parse_whole, read_count
from campaign.base.errors import Refusal, notify_taken_for
from campaign.base.i18n import N_, _, every_language, listed_briefly
from campaign.base.language import alternatives, fold, listed
from campaign.base.text import excerpt, fitting, not_found
from campaign.members.names import ever_called, members, with_uids
from campaign.rules import labels
from campaign.rules.battle.aftermath import spread
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.rolls import due
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Fighter, Force, Forces, Side, Troop
from campaign.store.tables.roster import Hero, Unit
from campaign.store.transaction import Reading

OnField = TypeVar("OnField", bound=Troop | Fighter)

_MOST_SUGGESTED = 8
_NOT_ON_THE_FIELD = N_("{name} is not on the field.")
_OUT_OF_PLAY = {
    "captive": N_("{name} is a captive, and only active heroes take the field."),
    "dead": N_("{name} is dead, and only active heroes take the field."),
    "retired": N_("{name} has retired, and only active heroes take the field."),
}


def forces_of(state: State) -> Forces:
    return Forces(state.attacker.force, state.defender.force)


def role_words(side: Side) -> list[str]:
    """The side's initial, and its role in every language."""
    return [side[0], *map(fold, every_language(labels.SIDE_ROLES[side]))]


def side_names(force: Force) -> list[str]:
    return list(dict.fromkeys([force.name, *(army.name for army in force.armies)]))


def sides_named(forces: Forces, typed: str) -> list[Side]:
    """Those that have exactly this name, or an army of this name."""
    return [side for side in SIDES if fold(typed) in map(fold, side_names(forces.side(side)))]


def find_side(battle: State | Forces, typed: str, others: Sequence[str] = ()) -> Side:
    """By its role, its name or one of its armies. `others` are further answers to suggest."""
    forces = forces_of(battle) if isinstance(battle, State) else battle
    if role := next((side for side in SIDES if fold(typed) in role_words(side)), None):
        return role
    names = {side: side_names(forces.side(side)) for side in SIDES}
    if not sides_named(forces, typed):
        for side in SIDES:
            names[side] += (army.faction for army in forces.side(side).armies if army.faction)
    fits = fitting(typed, names["attacker"] + names["defender"])
    found = [side for side in SIDES if any(name in fits for name in names[side])]
    if len(found) == 1:
        echo(typed, fits[0])
        return found[0]
    roles = [labels.side_role(side).lower() for side in SIDES]
    choices = [*roles, forces.attacker.name, forces.defender.name, *others]
    way_out = _("Choose from {names}.", names=alternatives(choices))
    if found:
        raise Refusal(_('"{name}" fits both sides.', name=excerpt(typed)) + f" {way_out}")
    message = _('"{name}" is not a side of this battle.', name=excerpt(typed))
    raise not_found(message, typed, [*names["attacker"], *names["defender"], *roles], way_out)


def find_whole_side(state: State, typed: str, way_out: str) -> Side:
    """For an order that would harm or spare a whole side, where the GM may mean only one ally."""
    side = find_side(state, typed)
    force = state.side(side).force
    named = [it for it in force.armies if fitting(typed, [it.name, it.faction or ""])]
    if fold(typed) in role_words(side) or len(named) in (0, len(force.armies)):
        return side
    message = _(
        '"{name}" is only part of a side, and this order is for all of it: {armies}. If you mean '
        'them all, name the side as "{role}".',
        name=excerpt(typed),
        armies=listed(it.name for it in force.armies),
        role=labels.side_role(side).lower(),
    )
    raise Refusal(f"{message} {way_out}")


def army_on_the_field(state: State, typed: str) -> tuple[Side, int]:
    """An army on the field: its side, and its place in that side's list."""
    places = {
        army.name: (side, place)
        for side in SIDES
        for place, army in enumerate(state.side(side).force.armies)
    }
    fits = fitting(typed, places)
    if len(fits) == 1:
        echo(typed, fits[0])
        return places[fits[0]]
    way_out = _("Choose from {names}.", names=alternatives(fits or places))
    if fits:
        raise Refusal(_('"{name}" fits more than one army.', name=excerpt(typed)) + f" {way_out}")
    message = _('No army on the field is called "{name}".', name=excerpt(typed))
    raise not_found(message, typed, places, way_out)


def characters(state: State) -> dict[Roller, Fighter]:
    """The commanders and heroes on the field."""
    return {
        Roller(side, place): state.side(side).fighter(place)
        for side in SIDES
        for place in (None, *range(len(state.side(side).force.heroes)))
    }


def find_roller(state: State, typed: str, tx: Reading, commanders: bool = False) -> Roller:
    """A character by name. A side's name means whoever rolls next for it, or else its commander.

    With `commanders` it always means the commander. That is how a stand-in is named.
    """
    named = {hero: who for who, hero in characters(state).items() if hero.name}
    heroes, forces = list(named), forces_of(state)
    is_role = any(fold(typed) in role_words(side) for side in SIDES)
    is_side = is_role or bool(sides_named(forces, typed))
    is_person = is_side or partly_called(heroes, typed) or played_by(tx, typed)
    if not is_person and not _on_the_roster(tx, typed):
        is_side = bool(fitting(typed, side_names(forces.attacker) + side_names(forces.defender)))
    if called(heroes, typed) or not is_side:
        return named[pick(heroes, typed, tx, _NOT_ON_THE_FIELD)]
    side = find_side(state, typed)
    rollers = [] if commanders else [it.who for it in due(state) if it.side == side]
    return next(iter(rollers), Roller(side))


def called(candidates: Sequence[OnField], typed: str) -> list[OnField]:
    """Those with this whole name; `Army/Name` tells two of one name apart."""
    wanted = fold(typed)
    return [it for it in candidates if fold(it.name or "") == wanted] or [
        it
        for it in candidates
        if fold(f"{it.army}/{it.name}").replace(" ", "") == wanted.replace(" ", "")
    ]


def partly_called(candidates: Sequence[OnField], typed: str) -> list[OnField]:
    """Those whose name starts like this, or holds this word."""
    army, _slash, name = typed.rpartition("/")
    armies = fitting(army, (it.army for it in candidates if it.army))
    within = [it for it in candidates if it.name and (not army or it.army in armies)]
    names = fitting(name, (str(it.name) for it in within))
    return [it for it in within if it.name in names]


def pick(
    candidates: Sequence[OnField], typed: str, tx: Reading | None = None, why: str = ""
) -> OnField:
    """The one unit or hero that the name fits.

    With `tx`, a refusal can say why someone of the campaign is no candidate. `why` is that reason
    for one whose army is in the battle: a message id with a `{name}`.
    """
    found = called(candidates, typed)
    # The whole name of someone else must never be read as a short form of a candidate's.
    outsider = _on_the_roster(tx, typed) if tx and not found else None
    if not found and not outsider:
        uids = {it.uid for it in candidates}
        former = played_by(tx, typed) & uids or _ever_called(tx, typed) if tx else set()
        renamed = [it for it in candidates if it.uid in former]
        found = renamed if former else partly_called(candidates, typed)
        if len(found) == 1:
            echo(typed, str(found[0].name))
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(
            _(
                'More than one is called "{name}". Say which: {names}.',
                name=excerpt(typed),
                names=alternatives(f'"{it.army}/{it.name}"' for it in found),
            )
        )
    names = list(dict.fromkeys(it.name for it in candidates if it.name))
    choices = _("There is nobody to choose from.")
    if names:
        choices = _("You can choose: {names}.", names=listed_briefly(names, _MOST_SUGGESTED))
    if tx and outsider:
        raise Refusal(f"{_why_not(tx, outsider, candidates, why)} {choices}")
    unknown = _('Nobody who can be chosen here is called "{name}".', name=excerpt(typed))
    raise not_found(unknown, typed, names, choices)


def echo(typed: str, name: str) -> None:
    """A name that was typed whole needs no notice."""
    if fold(typed) != fold(name):
        notify_taken_for(typed, name)


def _on_the_roster(tx: Reading, typed: str) -> Unit | Hero | None:
    everyone: list[Unit | Hero] = [*members(tx, Hero), *members(tx, Unit)]
    return next((it for it in everyone if it.name_key == fold(typed)), None)


def played_by(tx: Reading, typed: str) -> set[str]:
    """The uids of the heroes of the player with this name, or this first name."""
    names = player_of_each_hero(tx).items()
    return {uid for uid, name in names if fold(typed) in (fold(name), fold(name).split()[0])}


def player_of_each_hero(tx: Reading) -> dict[str, str]:
    """By the uid of the hero."""
    return dict(tx.session.exec(select(Hero.uid, Hero.played_by).where(Hero.played_by != "")).all())


def _ever_called(tx: Reading, typed: str) -> set[str]:
    heroes, units = ever_called(tx, Hero, typed), ever_called(tx, Unit, typed)
    return {it.uid for it in heroes} | {it.uid for it in units}


def _why_not(
    tx: Reading, member: Unit | Hero, candidates: Sequence[Troop | Fighter], why: str
) -> str:
    name, army = member.name, tx.army(member.army_id).name
    kinds = {type(it) for it in candidates}
    if isinstance(member, Unit) and kinds == {Fighter}:
        return _("{name} is a unit, and this takes a hero.", name=name)
    if isinstance(member, Hero) and kinds == {Troop}:
        return _("{name} is a hero, and this takes a unit.", name=name)
    if isinstance(member, Hero) and member.state in _OUT_OF_PLAY:
        return _(_OUT_OF_PLAY[member.state], name=name)
    if isinstance(member, Unit) and not member.soldiers:
        return _("{name} has no soldiers left.", name=name)
    if why and (not candidates or army in (it.army for it in candidates)):
        return _(why, name=name)
    return _("{name} belongs to {army}, which has no part in this.", name=name, army=army)


def pick_member(tx: Reading, members: Sequence[OnField], typed: str) -> OnField:
    """By the name that it had then or, failing that, by the one that a unit has today."""
    if called(members, typed):  # If two bore that name then, a later rename does not say which.
        return pick(members, typed)
    by_uid = {member.uid: member for member in members}
    today = [
        replace(by_uid[unit.uid], name=unit.name, army=tx.army(unit.army_id).name)
        for unit in with_uids(tx, Unit, by_uid)
    ]
    if called(today, typed):
        return by_uid[pick(today, typed).uid]
    return pick(members, typed, tx, why=N_("{name} was not there."))


def read_losses(
    tx: Reading,
    typed: Sequence[str],
    troops: Sequence[Troop],
    groups: Mapping[str, Sequence[Troop]],
    capped: bool = True,
    recorded: Mapping[Troop, int] | None = None,
) -> dict[Troop, int]:
    """`Guard=40` for a unit, or `Avelar=200` for one of the `groups`, shared out by size.

    A bare number goes to the group with no name, if there is one. A group's total includes what
    its units were given by name. Unless `capped`, a loss may be more than the troop's soldiers.
    A correction gives the losses `recorded` so far, which a number with a sign changes.
    """

    def so_far(*group: Troop) -> int | None:
        return None if recorded is None else sum(recorded.get(it, 0) for it in group)

    by_name = {fold(name): group for name, group in groups.items()}
    own_names = {fold(troop.name) for troop in troops}
    losses: dict[Troop, int] = {}
    totals: dict[tuple[Troop, ...], tuple[str, str]] = {}
    for text in typed:
        name, _equals, count = (part.strip() for part in text.rpartition("="))
        if parse_whole(count) is None or not (name or "" in by_name):
            raise Refusal(
                _(
                    '"{text}" is not a loss. Give a unit or an army, and the soldiers that it '
                    'lost: "Guard=40".',
                    text=excerpt(text),
                )
            )
        if fold(name) in by_name and fold(name) not in own_names:
            group = tuple(by_name[fold(name)])
            _check_once(group in totals, name or _("Losses"))
            totals[group] = (name or _("Losses"), count)
        else:
            troop = pick_member(tx, troops, name)
            _check_once(troop in losses, name)
            most = troop.soldiers if capped else MAX_SOLDIERS
            losses[troop] = read_count(count, troop.name, 0, most, so_far(troop))
    # Smallest first, so that a side's total includes that of an army on it.
    for group in sorted(totals, key=len):
        name, count = totals[group]
        rest = [troop for troop in group if troop not in losses]
        given = sum(losses.get(troop, 0) for troop in group)
        sizes = [troop.soldiers for troop in rest]
        room = sum(sizes) if capped or not any(sizes) else MAX_SOLDIERS
        total = read_count(count, name, given, given + room, so_far(*group))
        shares = spread(total - given, sizes, [troop.seniority for troop in rest])
        losses |= dict(zip(rest, shares, strict=True))
    return losses


def _check_once(repeated: bool, name: str) -> None:
    if repeated:
        raise Refusal(_('"{name}" is given losses twice. Give them once.', name=excerpt(name)))
