"""The log, undo and redo, and what each brought back."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, islice
from typing import Any, Generic, TypeVar

from sqlmodel import select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.members.queries import hero_record, unit_record
from campaign.members.records import ArmyRecord, HeroRecord, UnitRecord
from campaign.rules.ruleset import Rules
from campaign.store import backups, faults, log
from campaign.store.clock import date_label
from campaign.store.file import driver
from campaign.store.journal import Journal, Values
from campaign.store.log import StepRecord, newest_first
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.tables.sieges import Siege
from campaign.store.tables.treasury import Purse
from campaign.store.transaction import Campaign, Reading, read_articles, reading
from campaign.treasury.purses import balances, from_cents

Record = TypeVar("Record")
_StepRow = tuple[Any, ...]
"""A step's columns, and last its patch."""

Figure = str | int | Decimal | None

Figures = dict[tuple[str, int], tuple[str, Figure]]
"""By kind and by the id of what it is about: that one's name, and the figure."""

_TOUCHED = (
    "army_id IN (SELECT id FROM step_subject CROSS JOIN army USING (uid) "
    "WHERE step_id BETWEEN :first AND :last)"
)
_AWAY = (
    "SELECT unit.id, name, sum(away) FROM unit CROSS JOIN casualty ON unit.id = unit_id "
    f"WHERE {_TOUCHED} AND away > 0 AND {{}} (captor_id IS NULL AND due IS NOT NULL) "
    "GROUP BY unit.id"
)

T = TypeVar("T")


@immutable(kw_only=True)
class Log:
    steps: tuple[StepRecord, ...]
    """Oldest first."""
    has_earlier: bool


def search_log(
    campaign: Campaign, lines: int | None = None, army: str | None = None, unit: str | None = None
) -> Log:
    """The latest steps about an army or a unit. A run of answers at the table is one line."""
    from campaign.roster import history  # It loads the battle engine, which `undo` does not need.

    with reading(campaign) as tx:
        about = None if army is None else history.armies_and_merged(tx, army)
        if unit is not None:
            about = history.units_ever_named(tx, unit, about)
        runs = groupby(newest_first(tx.connection, about), lambda step: step.run)
        found = [step for _key, run in islice(runs, lines) for step in run]
        return Log(steps=tuple(found[::-1]), has_earlier=next(runs, None) is not None)


@immutable()
class Shift(Generic[T]):
    """Something before and after an undo or a redo; None where it is not in the campaign."""

    before: T | None
    after: T | None


@immutable(kw_only=True)
class FigureShift:
    """One of the war's figures, before and after an undo or a redo; None where there is none."""

    kind: str
    """today; an army's purse or income; a unit's wounded or prisoners; a siege, walls or food."""
    name: str
    before: Figure
    after: Figure


@immutable(kw_only=True)
class Reversal:
    """The steps that were undone or redone, in that order, and the net effect of them all."""

    steps: tuple[StepRecord, ...]
    rules_before: Rules
    rules: Rules
    armies: tuple[Shift[ArmyRecord], ...]
    """Without their units and heroes."""
    units: tuple[Shift[UnitRecord], ...]
    heroes: tuple[Shift[HeroRecord], ...]
    battles: dict[int, Shift[str]]
    """The stored state of each battle where that changed, by number."""
    war: tuple[FigureShift, ...]


def undo(campaign: Campaign, to: int | None = None) -> Reversal:
    """Takes back the last step, or every step after `to`."""

    def choose(connection: sqlite3.Connection) -> list[_StepRow]:
        last = log.last_standing(connection)
        if to is not None and to >= last:
            _check_step(connection, to)
            raise Refusal(
                _("No step after {step} is left to undo. See them: campaign log", step=str(to))
            )
        rows = _between(connection, last if to is None else to + 1, last)[::-1]
        if stop := next((row for row in rows if row[-1] is None), None):
            raise _cannot_pass(campaign, log.step_record(stop[:-1]))
        return rows

    return _flip(campaign, choose)


def redo(campaign: Campaign, to: int | None = None) -> Reversal:
    """Brings back the next undone step, or every one up to and including `to`."""

    def choose(connection: sqlite3.Connection) -> list[_StepRow]:
        first = log.last_standing(connection) + 1
        if to is not None:
            _check_step(connection, to)
            if to < first:
                raise Refusal(_("Step {step} is not undone. See them: campaign log", step=str(to)))
        if rows := _between(connection, first, to or first):
            return rows
        raise Refusal(_("There is nothing to redo. Redo follows an undo, until the next change."))

    return _flip(campaign, choose)


def _between(connection: sqlite3.Connection, first: int, last: int) -> list[_StepRow]:
    query = f"SELECT {log.STEP_COLUMNS}, patch FROM step WHERE id BETWEEN ? AND ? ORDER BY id"
    return connection.execute(query, (first, last)).fetchall()


def _check_step(connection: sqlite3.Connection, number: int) -> None:
    if not _between(connection, number, number):
        raise Refusal(_("There is no step {step}. See them: campaign log", step=str(number)))


def _cannot_pass(campaign: Campaign, step: StepRecord) -> Refusal:
    if step.action != "restore":
        return Refusal(_("There is nothing to undo."))
    message = _("Undo stops at step {step}, where a backup was restored.", step=str(step.number))
    backup = backups.folder_of(campaign.path) / (step.details.get("backup") or "")
    if not backup.is_file():
        return Refusal(f"{message} {_('For an earlier state, see the backups: campaign restore')}")
    command = faults.restore_command(campaign.path, backup)
    way_out = _("To go back to the campaign as it was before that:\n  {command}", command=command)
    return Refusal(f"{message} {way_out}")


def _flip(campaign: Campaign, choose: Callable[[sqlite3.Connection], list[_StepRow]]) -> Reversal:
    with campaign.session(writing=True) as session:
        connection = driver(session)
        rows = choose(connection)
        before = Reading(session)
        rules_before, war_before = before.rules, war_figures(before, [row[0] for row in rows])
        journal = Journal(connection)
        steps = []
        for *columns, patch in rows:
            step = log.step_record(tuple(columns))
            log.flip_step(connection, journal, step.number, patch)
            steps.append(replace(step, undone=not step.undone))
        session.expire_all()
        read_articles(before)
        after = Reading(session)
        war = war_before, war_figures(after, [step.number for step in steps])
        reversal = _Effects(after, journal, rules_before, war).of(steps)
        campaign.save(session)
        return reversal


class _Effects:
    """Reads what came back from the journal, so that no action has to say it."""

    def __init__(
        self, tx: Reading, journal: Journal, rules_before: Rules, war: tuple[Figures, Figures]
    ) -> None:
        self._tx = tx
        self._journal = journal
        self._rules_before = rules_before
        self._war_before, self._war = war
        self._armies = list(journal.changes_in("army"))
        self._former_armies = {was["id"]: Army(**was) for was, _now in self._armies if was}

    def of(self, steps: list[StepRecord]) -> Reversal:
        armies = (Shift(_army_record(was), _army_record(now)) for was, now in self._armies)
        battles = {
            (was or now or {})["id"]: Shift(_state(was), _state(now))
            for was, now in self._journal.changes_in("battle")
        }
        return Reversal(
            steps=tuple(steps),
            rules_before=self._rules_before,
            rules=self._tx.rules,
            armies=tuple(it for it in armies if it.before != it.after),
            units=self._members("unit", _unit_record),
            heroes=self._members("hero", _hero_record),
            battles={number: it for number, it in battles.items() if it.before != it.after},
            war=tuple(figure_shifts(self._war_before, self._war)),
        )

    def _members(
        self, table: str, record: Callable[[Rules, Army, Values, Figures], Record]
    ) -> tuple[Shift[Record], ...]:
        shifts = []
        for was, now in self._journal.changes_in(table):
            before = after = None
            if was and not was["gone"]:
                army = self._former_armies.get(was["army_id"]) or self._tx.army(was["army_id"])
                before = record(self._rules_before, army, was, self._war_before)
            if now and not now["gone"]:
                after = record(self._tx.rules, self._tx.army(now["army_id"]), now, self._war)
            if before != after:
                shifts.append(Shift(before, after))
        return tuple(shifts)


def _unit_record(rules: Rules, army: Army, row: Values, war: Figures) -> UnitRecord:
    _name, wounded = war.get(("wounded", row["id"]), ("", 0))
    return unit_record(rules, army, Unit(**row), int(wounded or 0))


def _hero_record(rules: Rules, army: Army, row: Values, _war: Figures) -> HeroRecord:
    return hero_record(rules, army, Hero(**row))


def _army_record(row: Values | None) -> ArmyRecord | None:
    if not row or row["gone"]:
        return None
    fields = {
        name: row[name] for name in ("uid", "name", "faction", "notes", "secret", "colour", "arms")
    }
    return ArmyRecord(**fields, conditions=tuple(row["conditions"]), units=(), heroes=())


def _state(battle: Values | None) -> str | None:
    return battle["state"] if battle else None


def war_figures(tx: Reading, steps: Sequence[int]) -> Figures:
    """Of the units, only those of the armies that these steps touched."""
    span = {"first": min(steps, default=0), "last": max(steps, default=0)}
    figures: Figures = {}
    if tx.today is not None:
        figures["today", 0] = "", date_label(tx, "", tx.today)
    purses = tx.session.exec(
        select(Army.id, Army.uid, Army.name, Purse.income).join_from(Purse, Army)
    ).all()
    in_purse = balances(tx)
    figures |= {("purse", key): (name, in_purse[uid]) for key, uid, name, _cents in purses}
    figures |= {("income", key): (name, from_cents(it)) for key, _uid, name, it in purses if it}
    for kind, negation in (("wounded", ""), ("prisoners", "NOT")):
        away = tx.connection.execute(_AWAY.format(negation), span)
        figures |= {(kind, unit_id): (name, count) for unit_id, name, count in away}
    sieges = tx.rows(Siege)
    for kind, column in (("siege", "state"), ("walls", "walls"), ("food", "food")):
        figures |= {(kind, it.id): (it.place, getattr(it, column)) for it in sieges}
    return figures


def figure_shifts(before: Figures, after: Figures) -> Iterator[FigureShift]:
    """A siege that begins or is no more is told once, without its walls and its food."""
    for key, (name, _figure) in (before | after).items():
        old, new = (figures.get(key, (name, None))[1] for figures in (before, after))
        is_detail = key[0] in ("walls", "food") and (key in before) != (key in after)
        if old != new and not is_detail:
            yield FigureShift(kind=key[0], name=name, before=old, after=new)
