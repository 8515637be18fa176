"""Who took part in a battle or mission and what each lost, from the GM's words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sqlmodel import col, select

from campaign.actions.battle.names import Member, called, pick
from campaign.counts import MAX_SOLDIERS, parse_whole, read_count
from campaign.errors import Refusal
from campaign.i18n import N_, _
from campaign.records.amendment import Amendment, AmendmentKind
from campaign.rules.battle.aftermath import UnitOutcome, spread
from campaign.rules.forces import Side, Troop
from campaign.store.deeds import Deed
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import Mission
from campaign.store.transaction import Reading
from campaign.store.war.clock import dated
from campaign.text import clean_line, excerpt, fold


def pick_member(tx: Reading, members: Sequence[Member], typed: str) -> Member:
    """By the name that it had then or, failing that, by the one that a unit has today."""
    if called(members, typed):  # If two bore that name then, a later rename does not say which.
        return pick(members, typed)
    by_uid = {member.uid: member for member in members}
    today = [
        replace(by_uid[unit.uid], name=unit.name, army=tx.army(unit.army_id).name)
        for unit in tx.session.exec(select(Unit).where(col(Unit.uid).in_(by_uid))).all()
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


def check_not_both(joining: Sequence[Member], leaving: Sequence[Member]) -> None:
    for member in joining:
        if member in leaving:
            raise Refusal(
                _("{name} is both chosen and left out. Drop one of the two.", name=member.name)
            )


def roll_amendments(
    before: Sequence[UnitOutcome], after: Sequence[UnitOutcome], side: Side | None = None
) -> Iterator[Amendment]:
    """How one list of those who took part differs from another."""
    old, new = ({it.uid or (it.army, it.name): it for it in roll} for roll in (before, after))
    for key, unit in (old | new).items():
        whose = Amendment(kind="left", side=side, army=unit.army, who=unit.name)
        if key not in new:
            yield replace(whose, lost=unit.lost)
            continue
        if key not in old:
            yield replace(whose, kind="joined")
        lost = old[key].lost if key in old else 0
        if unit.lost != lost:
            yield replace(whose, kind="losses", before=lost, after=unit.lost)


def lost_when_left(amendments: Sequence[Amendment], troop: Troop, side: Side | None = None) -> int:
    """What a unit had lost when a correction last left it out. A mission has no `side`."""
    own = (it for it in reversed(amendments) if (it.kind, it.who) == ("left", troop.name))
    return next(
        (min(it.lost or 0, troop.soldiers) for it in own if not side or it.army == troop.army), 0
    )


def retitle(
    tx: Reading, deed: Deed, name: str | None, place: str | None, date: str | None
) -> Iterator[Amendment]:
    """Sets each that is given. A mission's name is its title."""
    typed: dict[AmendmentKind, str | None] = {"name": name, "place": place, "date": date}
    for kind, text in typed.items():
        field = "title" if kind == "name" and isinstance(deed, Mission) else kind
        before = getattr(deed, field)
        if text is not None and (after := clean_line(text)) != before:
            setattr(deed, field, after)
            if kind == "date":
                deed.day = dated(tx, after, step=deed.step)[1]
            yield Amendment(kind=kind, before=before, after=after)


def _check_once(repeated: bool, name: str) -> None:
    if repeated:
        raise Refusal(_('"{name}" is given losses twice. Give them once.', name=excerpt(name)))
