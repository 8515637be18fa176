"""Looking for what is wrong: first in the file, then in what the campaign says of itself."""

import sqlite3
from collections.abc import Iterator
from dataclasses import field

from sqlmodel import select

from campaign.base.errors import Refusal
from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.battles.stored import battle_record
from campaign.members.amendments import amendments_of
from campaign.members.names import members
from campaign.members.queries import hero_record
from campaign.members.recount import disagreements
from campaign.store import log
from campaign.store.clock import clock_of
from campaign.store.codec import Garbled
from campaign.store.happenings import happenings
from campaign.store.journal import journalled_tables, statements, unpack
from campaign.store.tables.battles import Battle
from campaign.store.tables.campaign import RuleSet
from campaign.store.tables.every import METADATA
from campaign.store.tables.missions import Mission
from campaign.store.tables.roster import Hero, Unit
from campaign.store.transaction import Reading

# Each query gives the name of what is at fault.
_FAULTS = {
    "clock": (
        "SELECT '' WHERE (SELECT count(*) FROM calendar) != (SELECT count(*) > 0 FROM clock)"
    ),
    "ledger": (
        "SELECT DISTINCT army_name FROM ledger_entry "
        "WHERE army_id NOT IN (SELECT army_id FROM purse)"
    ),
    "ledger-twin": (
        "SELECT own.id FROM ledger_entry AS own LEFT JOIN ledger_entry AS other "
        "ON other.id = own.twin WHERE own.twin IS NOT NULL "
        "AND (other.id IS NULL OR other.amount != -own.amount OR other.struck != own.struck)"
    ),
    "casualties": (
        "SELECT DISTINCT name FROM casualty JOIN unit ON unit.id = unit_id "
        "WHERE away > 0 AND (gone IS NOT NULL OR coalesce(captor_id, foe, due) IS NULL)"
    ),
    "siege": (
        "SELECT place FROM siege WHERE state = 'open' AND 2 > "
        "(SELECT count(DISTINCT side) FROM siege_army WHERE siege_id = siege.id AND present)"
    ),
}


@immutable(kw_only=True)
class Problem:
    """`kind` is an id; `details` are the names and numbers from which its sentence is made."""

    kind: str
    details: dict[str, str | int] = field(default_factory=dict)


def damage(connection: sqlite3.Connection) -> Iterator[Problem]:
    """What SQLite finds, in a file of any format."""
    for (finding,) in connection.execute("PRAGMA integrity_check(10)").fetchall():
        if finding != "ok":
            yield _problem("integrity", finding=finding.splitlines()[-1])


def problems(tx: Reading) -> list[Problem]:
    """A stage runs only if those before it found nothing, since it relies on what they verify."""
    connection = tx.connection
    return (
        [*damage(connection), *_missing_parts(connection)]
        or [*_orphans(connection), *_rules(tx)]
        or [
            *_names(connection),
            *_roster(tx),
            *_factions(connection),
            *_service(connection),
            *_deeds(tx),
            *_war(tx),
            *_log(connection),
        ]
        or [*_recounts(tx)]
    )


def _problem(kind: str, **details: str | int) -> Problem:
    return Problem(kind=kind, details=details)


def _missing_parts(connection: sqlite3.Connection) -> Iterator[Problem]:
    present = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    for table in METADATA.tables.values():
        wanted = {table.name, *(str(index.name) for index in table.indexes)}
        yield from (_problem("schema", part=name) for name in sorted(wanted - present))


def _orphans(connection: sqlite3.Connection) -> Iterator[Problem]:
    for table, row, parent, _key in connection.execute("PRAGMA foreign_key_check").fetchall():
        yield _problem("orphan", table=table, row=row or 0, parent=parent)


def _rules(tx: Reading) -> Iterator[Problem]:
    if tx.connection.execute("SELECT count(*) FROM campaign").fetchone()[0] != 1:
        yield _problem("schema", part="campaign")
    for number in tx.session.exec(select(RuleSet.id)).all():
        try:
            tx.rule_set(number)
        except Garbled:
            yield _problem("rules", number=number)


def _names(connection: sqlite3.Connection) -> Iterator[Problem]:
    for table in ("army", "unit", "hero"):
        rows = connection.execute(f"SELECT name, name_key FROM {table} WHERE gone IS NULL")
        yield from (_problem("name-key", name=name) for name, key in rows if fold(name) != key)


def _roster(tx: Reading) -> Iterator[Problem]:
    rules, units, heroes = tx.rules, members(tx, Unit), members(tx, Hero)
    everyone: list[Unit | Hero] = [*units, *heroes]

    def problem(kind: str, member: Unit | Hero, **details: str) -> Problem:
        return _problem(kind, army=tx.army(member.army_id).name, name=member.name, **details)

    yield from (problem("army-gone", it) for it in everyone if tx.army(it.army_id).gone)
    for unit in units:
        if unit.type not in rules.types:
            yield problem("unknown-id", unit, id=unit.type)
        if unit.ranged is not None and unit.ranged not in rules.ranged:
            yield problem("unknown-id", unit, id=unit.ranged)
    for hero in heroes:
        if hero.rank not in rules.ranks:
            yield problem("unknown-id", hero, id=hero.rank)
        try:
            hero_record(rules, tx.army(hero.army_id), hero)
        except (Refusal, ValueError, TypeError):
            yield problem("hero", hero)


def _factions(connection: sqlite3.Connection) -> Iterator[Problem]:
    """An army's faction has a row, and is the last that the army is recorded as joining."""
    known = {"", *(key for (key,) in connection.execute("SELECT name_key FROM faction"))}
    joined = dict(connection.execute("SELECT army_id, faction FROM allegiance ORDER BY id"))
    for army_id, name, faction in connection.execute("SELECT id, name, faction FROM army"):
        if fold(faction) not in known or fold(faction) != fold(joined.get(army_id, "")):
            yield _problem("faction", army=name)


def _service(connection: sqlite3.Connection) -> Iterator[Problem]:
    """A unit or a hero must be as the last entry left them."""
    differing = connection.execute("""
        SELECT army.name, unit.name FROM unit
        JOIN army ON army.id = unit.army_id
        LEFT JOIN service_entry AS last
            ON last.id = (SELECT max(id) FROM service_entry WHERE unit_id = unit.id)
        WHERE (last.army_id, last.name, last.type, last.ranged, last.missions, last.soldiers)
            IS NOT (unit.army_id, unit.name, unit.type, unit.ranged, unit.missions,
                    CASE WHEN unit.gone IS NULL THEN unit.soldiers ELSE 0 END)
        UNION ALL
        SELECT army.name, hero.name FROM hero
        JOIN army ON army.id = hero.army_id
        LEFT JOIN hero_entry AS last
            ON last.id = (SELECT max(id) FROM hero_entry WHERE hero_id = hero.id)
        WHERE (last.army_id, last.name, last.rank, last.state, last.wounds, last.fatigue)
            IS NOT (hero.army_id, hero.name, hero.rank, hero.state, hero.wounds, hero.fatigue)
    """)
    yield from (_problem("service", army=army, name=name) for army, name in differing)


def _recounts(tx: Reading) -> Iterator[Problem]:
    """A unit must be what its whole record gives, with each deed as last corrected."""
    units, accounts = disagreements(tx)
    for name in dict.fromkeys(tx.session.get_one(Unit, it.unit_id).name for it, _due in accounts):
        yield _problem("casualties", name=name)
    for unit, count in units:
        army = tx.army(unit.army_id).name
        yield _problem(
            "recount", army=army, name=unit.name, soldiers=count.soldiers, missions=count.missions
        )


def _deeds(tx: Reading) -> Iterator[Problem]:
    is_open = False
    for battle in tx.rows(Battle):
        is_open |= battle.state == "open"
        try:
            record = battle_record(tx, battle)
        except Garbled:
            yield _problem("battle", number=battle.id)
        except Refusal:
            yield _problem("replay", number=battle.id)
        else:
            if record.state == "finished" and not record.aftermath:
                yield _problem("battle", number=battle.id)
    if not is_open and tx.connection.execute("SELECT 1 FROM engaged").fetchall():
        yield _problem("engaged")
    for mission in tx.rows(Mission):
        try:
            amendments_of(tx, mission)
        except Garbled:
            yield _problem("mission", number=mission.id)


def _war(tx: Reading) -> Iterator[Problem]:
    try:
        yield from _war_problems(tx)
    except Garbled:
        yield _problem("war-record")


def _log(connection: sqlite3.Connection) -> Iterator[Problem]:
    """Steps are numbered without a gap, the undone ones come last, and undo can read its own."""
    standing = log.last_standing(connection)
    (stop,) = connection.execute("SELECT max(id) FROM step WHERE patch IS NULL").fetchone()
    if not standing:
        yield _problem("step", number=1)
    previous, tables = 0, journalled_tables(connection)
    for *columns, patch in connection.execute(
        f"SELECT {log.STEP_COLUMNS}, patch FROM step ORDER BY id"
    ):
        number = columns[0]
        try:
            sound = log.step_record(tuple(columns)).undone == (number > standing)
            if number > (stop or 0):
                statements(tables, unpack(patch))
        except Garbled:
            sound = False
        if number != previous + 1:
            yield _problem("step", number=previous + 1)
        if not sound:
            yield _problem("step", number=number)
        previous = number


def _war_problems(tx: Reading) -> Iterator[Problem]:
    """Stored text that cannot be read raises `Garbled`, as it does everywhere."""
    for kind, query in _FAULTS.items():
        for (name,) in tx.connection.execute(query).fetchall():
            yield Problem(kind=kind, details={"name": str(name)})
    if clock_of(tx):
        happenings(tx)
