"""Finding armies, factions, units and heroes by name.

A whole name always wins. Next comes a whole former name, and last the start of a name or one word
of it. These will do where only one fits, and the GM is told the full name. With `whole`, as for a
removal, they will not. The name of one who has left is never taken as short for another's.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from sqlmodel import col, func, select, update

from campaign.base.errors import Refusal, notify_taken_for
from campaign.base.i18n import _
from campaign.base.language import alternatives, fold
from campaign.base.text import clean_name, excerpt, fitting, not_found
from campaign.store.log import former_army_names
from campaign.store.tables.roster import Allegiance, Army, Faction, Hero, Named, Unit
from campaign.store.transaction import Change, Reading

Member = TypeVar("Member", Unit, Hero)
Listed = TypeVar("Listed", bound=Named)


def living_armies(tx: Reading) -> Sequence[Army]:
    return tx.rows(Army, gone=None)


def members(tx: Reading, table: type[Member], army: Army | None = None) -> Sequence[Member]:
    """The living units or heroes of one army or of all, oldest first."""
    return tx.rows(table, gone=None, army_id=army.id) if army else tx.rows(table, gone=None)


def with_uids(tx: Reading, table: type[Listed], uids: Iterable[str | None]) -> Sequence[Listed]:
    """Oldest first, and even if they are gone."""
    return tx.rows(table, uid=set(uids))


def army_named(tx: Reading, name: str) -> Army | None:
    return next(iter(tx.rows(Army, gone=None, name_key=_key(name))), None)


def member_named(tx: Reading, table: type[Member], army: Army, name: str) -> Member | None:
    return next(iter(tx.rows(table, gone=None, army_id=army.id, name_key=_key(name))), None)


def find_army(tx: Reading, name: str, whole: bool = False) -> Army:
    if army := army_named(tx, name):
        return army
    title, found = army_or_faction(tx, name, whole)
    if is_one_army(title, found):
        return found[0]
    if found:
        raise Refusal(
            _(
                '"{name}" is a faction, and this takes one army. Choose from {names}.',
                name=title,
                names=alternatives(army.name for army in found),
            )
        )
    raise not_found(
        _('There is no army "{name}".', name=excerpt(name)),
        name,
        (army.name for army in living_armies(tx)),
        _("See them all: campaign army list"),
    )


def find_armies(tx: Reading, name: str, whole: bool = False) -> tuple[str, list[Army]]:
    """One army, or all those of a faction, with the name as it is stored."""
    if army := army_named(tx, name):
        return army.name, [army]
    title, found = army_or_faction(tx, name, whole)
    if found:
        return title, found
    armies = living_armies(tx)
    if any(army.faction for army in armies):
        raise no_army_or_faction(armies, name, _("See them all: campaign army list"))
    return name, [find_army(tx, name, whole)]


def army_or_faction(tx: Reading, name: str, whole: bool = False) -> tuple[str, list[Army]]:
    """Its name as stored, and its armies, if any. An army's name goes before a faction's."""
    armies, wanted = living_armies(tx), fold(name)
    if named := [army for army in armies if army.name_key == wanted]:
        return named[0].name, named
    if faction := [army for army in armies if army.faction and fold(army.faction) == wanted]:
        return faction[0].faction, faction
    if renamed := titles_once_called(tx, name):
        fits = [it for it in _titles(armies) if fold(it) in renamed]
    else:  # A colon marks a passing foe, which is never short for an army.
        fits = [] if ":" in name else fitting(name, _titles(armies))
    return army_or_faction(tx, _the_one(name, fits, whole)) if fits else (name, [])


def titles_once_called(tx: Reading, name: str) -> set[str]:
    """What each army or faction that ever had this name is called now, folded; "" if it is gone."""
    wanted = fold(name)
    uids = {uid for uid, was in former_army_names(tx.connection) if fold(was) == wanted}
    titles = {
        "" if army.gone else army.name_key
        for army in tx.rows(Army)
        if army.uid in uids or army.name_key == wanted
    }
    factions: set[str] = set()
    for _step, old, new in renamings(tx):
        if fold(old) in (wanted, *factions):
            factions = (factions - {fold(old)}) | {fold(new)}
    return titles | factions | ({wanted} & set(tx.session.exec(select(Faction.name_key))))


def ever_called(
    tx: Reading, table: type[Member], name: str, armies: Sequence[Army] | None = None
) -> list[Member]:
    """Those who have or had this whole name or uid, even if they are gone; the latest first.

    With `armies`, only those who bore it in one of them, or are in one now.
    """
    # Imported here, so that a name that is found at once does not wait for these tables.
    from campaign.store.tables.service import HeroEntry, ServiceEntry

    entry = ServiceEntry if table is Unit else HeroEntry
    owner = ServiceEntry.unit_id if table is Unit else HeroEntry.hero_id
    query = select(entry.name, table.id, table.uid).join(table, col(table.id) == owner)
    if ids := [it.id for it in armies or ()]:
        query = query.where(col(entry.army_id).in_(ids) | col(table.army_id).in_(ids))
    query = query.group_by(entry.name, col(table.id)).order_by(func.max(entry.id).desc())
    borne = tx.session.exec(query)
    key = _key(name)
    found = dict.fromkeys(number for was, number, uid in borne if key in (fold(was), uid))
    return [tx.session.get_one(table, number) for number in found]


def is_one_army(title: str, armies: Sequence[Army]) -> bool:
    """Whether what was found is an army, and not a faction, which may have only one."""
    return [army.name for army in armies] == [title]


def no_army_or_faction(armies: Sequence[Army], name: str, otherwise: str) -> Refusal:
    message = _('There is no army or faction "{name}".', name=excerpt(name))
    return not_found(message, name, _titles(armies), otherwise)


def find_unit(tx: Reading, army: Army, name: str) -> Unit:
    return _find_among(tx, Unit, army.name, [army], name, whole=False)


def find_member(
    tx: Reading, table: type[Member], army: str | None, name: str, whole: bool = False
) -> Member:
    """A unit or hero of an army or a faction; with neither, of the whole campaign."""
    title, armies = (None, None) if army is None else find_armies(tx, army)
    return _find_among(tx, table, title, armies, name, whole)


def free_name(typed: str, holder: Named | None, renamed: Named | None = None) -> dict[str, Any]:
    """The `name` and `name_key` to store, unless another living `holder` already has them."""
    if holder is not None and holder is not renamed:
        raise name_in_use(holder.name)
    name = clean_name(typed)
    return {"name": name, "name_key": fold(name)}


def name_in_use(name: str) -> Refusal:
    return Refusal(_('The name "{name}" is already in use. Choose another.', name=name))


def fields_for_move(
    tx: Reading, member: Member, army: Army, new_name: str | None
) -> dict[str, Any]:
    """The fields that put a unit or hero in another army."""
    if member.army_id == army.id:
        raise Refusal(
            _("{name} is already in {army}. Name another army.", name=member.name, army=army.name)
        )
    name = member.name if new_name is None else new_name
    if holder := member_named(tx, type(member), army, name):
        raise Refusal(
            _(
                'The name "{name}" is already in use in {army}. Give another with --name.',
                name=holder.name,
                army=army.name,
            )
        )
    return {"army_id": army.id, **free_name(name, None)}


def _find_among(
    tx: Reading,
    table: type[Member],
    title: str | None,
    armies: Sequence[Army] | None,
    name: str,
    whole: bool,
) -> Member:
    among = {"army_id": {army.id for army in armies}} if armies else {}
    found = tx.rows(table, gone=None, name_key=_key(name), **among)
    if not found:
        everyone = tx.rows(table, gone=None, **among)
        if bearers := {it.id for it in ever_called(tx, table, name, armies)}:
            found = [it for it in everyone if it.id in bearers]
        else:
            fits = set(fitting(name, (it.name for it in everyone)))
            found = [it for it in everyone if it.name in fits]
        if not found:
            raise _no_member(table, title, name, (it.name for it in everyone))
        _the_one(name, [it.name for it in found], whole)
    if len(found) > 1:
        raise Refusal(
            _(
                'More than one army has "{name}". Give the army first: {armies}.',
                name=found[0].name,
                armies=_choices([tx.army(it.army_id).name for it in found]),
            )
        )
    return found[0]


def _no_member(table: type[Member], army: str | None, name: str, names: Iterable[str]) -> Refusal:
    typed = excerpt(name)
    if table is Unit:
        way_out = _("See them all: campaign unit list")
        nowhere = _('There is no unit "{name}".', name=typed)
        not_there = _('{army} {army:has|have} no unit "{name}".', army=army, name=typed)
    else:
        way_out = _("See them all: campaign hero list")
        nowhere = _('There is no hero "{name}".', name=typed)
        not_there = _('{army} {army:has|have} no hero "{name}".', army=army, name=typed)
    return not_found(not_there if army else nowhere, name, names, way_out)


def _the_one(typed: str, fits: Sequence[str], whole: bool) -> str:
    names = list({fold(it): it for it in fits}.values())
    if len(names) > 1:
        raise Refusal(
            _(
                '"{name}" fits more than one name. Say which: {names}.',
                name=excerpt(typed),
                names=_choices(names),
            )
        )
    if whole:
        raise Refusal(_('This needs the whole name. Did you mean "{name}"?', name=names[0]))
    notify_taken_for(typed, names[0])
    return names[0]


def _choices(names: Sequence[str]) -> str:
    return alternatives([*(f'"{it}"' for it in names[:8]), *["…"] * (len(names) > 8)])


def _titles(armies: Sequence[Army]) -> Iterable[str]:
    return (it for army in armies for it in (army.name, army.faction) if it)


def _key(name: str) -> str:
    # Cleaned first: SQLite cannot even be asked about text that is not valid Unicode.
    return fold(clean_name(name))


def faction_named(tx: Reading, name: str) -> Faction | None:
    return next(iter(tx.rows(Faction, name_key=fold(name))), None)


def ensure_faction(tx: Change, name: str, army: Army | None = None) -> str:
    """Finds or creates the faction, and gives the name to store in `army.faction`.

    A faction keeps its spelling while any army other than `army` belongs to it.
    """
    if not name:
        return ""
    faction = faction_named(tx, name)
    if not faction:
        tx.add(Faction(name=name, name_key=fold(name)))
        return name
    others = select(Army.faction).where(col(Army.gone).is_(None), Army.id != (army and army.id))
    if faction.name != name and faction.name_key not in map(fold, tx.session.exec(others)):
        faction.name = name
    return faction.name


def rename_faction(tx: Change, faction: Faction, name: str) -> None:
    """In the past too, since it is the same faction, and nobody has changed sides."""
    from campaign.store.tables.battles import BattleArmy  # Late: most commands do without it.

    for table in (Army, Allegiance, BattleArmy):
        for spelling in tx.session.exec(select(table.faction).distinct()).all():
            if fold(spelling) == faction.name_key:
                tx.session.exec(update(table).filter_by(faction=spelling).values(faction=name))
    faction.name, faction.name_key = name, fold(name)


def renamings(tx: Reading) -> list[tuple[int, str, str]]:
    """The step, the old name and the new one of each, oldest first. Only the log keeps them."""
    from campaign.store.tables.steps import Step  # Late: most commands do without it.

    edits = select(Step.id, Step.details).filter_by(action="faction.edit", undone=False)
    changes = (
        (step, json.loads(details).get("changes", {}))
        for step, details in tx.session.exec(edits.order_by(col(Step.id)))
    )
    return [(step, it["name"][0], it["name"][1]) for step, it in changes if "name" in it]


def faction_at(tx: Reading, army_id: int, step: int) -> str:
    """The army's faction at that step."""
    own = select(Allegiance.faction).filter_by(army_id=army_id).where(Allegiance.step <= step)
    return tx.session.exec(own.order_by(col(Allegiance.id).desc())).first() or ""


def with_merged(tx: Reading, armies: Sequence[Army]) -> list[Army]:
    """These, and each army that they have taken in, whose story is now theirs."""
    found = list(armies)
    for army in found:
        found += tx.rows(Army, merged_into=army.id)
    return found
