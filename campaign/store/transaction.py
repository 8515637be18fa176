"""Every transaction on a campaign: `reading` to look, `changing` to write.

Undo, redo and --dry-run all come from `changing`; no action has code for them. Both can be
nested: an inner block joins the transaction, and the step, of the outer one.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any, TypeVar

from sqlmodel import Session, bindparam, col, select, update
from sqlmodel.sql.expression import SelectOfScalar

from campaign.base import grammar
from campaign.base.language import fold
from campaign.rules.house.upgrade import as_played_in, upgraded
from campaign.rules.ruleset import FORMAT, Rules
from campaign.store import database, faults, log
from campaign.store.codec import decoding
from campaign.store.file import Safeguards, driver, session_on
from campaign.store.journal import Journal
from campaign.store.tables.base import Row
from campaign.store.tables.campaign import CampaignInfo, RuleSet
from campaign.store.tables.roster import Allegiance, Army, Faction

if TYPE_CHECKING:
    from campaign.store.tables.battles import Battle


AnyRow = TypeVar("AnyRow", bound=Row)

_INFO = select(CampaignInfo)


class Reading:
    """A consistent view of the campaign."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.connection = driver(session)
        """SQLite's own, for plain SQL."""
        self._armies: dict[int, Army] = {}
        self._rule_sets: dict[int, RuleSet] = {}

    @cached_property
    def info(self) -> CampaignInfo:
        return self.session.exec(_INFO).one()

    @cached_property
    def rules(self) -> Rules:
        query = "SELECT document FROM rule_set JOIN campaign ON rule_set.id = rule_set_id"
        with decoding():
            ((document,),) = self.connection.execute(query)
        return _parse_rules(document, FORMAT)

    @cached_property
    def today(self) -> int | None:
        """The number of the day in the calendar. None until the GM starts the clock."""
        latest = self.connection.execute("SELECT day FROM clock ORDER BY id DESC LIMIT 1")
        return next((int(day) for (day,) in latest), None)

    def rows(self, table: type[AnyRow], **wanted: object) -> Sequence[AnyRow]:
        """Those whose columns have these values, oldest first. A set means any value in it."""
        given = {key: list(it) if isinstance(it, set) else it for key, it in wanted.items()}
        kinds: tuple[tuple[str, type], ...] = tuple((key, type(it)) for key, it in given.items())
        return self.session.exec(_query_for(table, kinds), params=given).all()

    def army(self, army_id: int) -> Army:
        """Cached here, because the session forgets a row that nothing else refers to."""
        if army_id not in self._armies:
            self._armies[army_id] = self.session.get_one(Army, army_id)
        return self._armies[army_id]

    def rule_set(self, rule_set_id: int, played_in: int = FORMAT) -> Rules:
        if rule_set_id not in self._rule_sets:
            self._rule_sets[rule_set_id] = self.session.get_one(RuleSet, rule_set_id)
        return _parse_rules(self._rule_sets[rule_set_id].document, played_in)

    def rules_of(self, battle: "Battle") -> Rules:
        """The rules that it began with, as they were played then."""
        return self.rule_set(battle.rule_set_id, battle.rules_format)


@cache  # Building a query takes longer than running it.
def _query_for(table: type[AnyRow], columns: Iterable[tuple[str, type]]) -> SelectOfScalar[AnyRow]:
    query = select(table).order_by(col(table.id))
    for name, kind in columns:
        column = getattr(table, name)
        if kind is list:
            query = query.where(column.in_(bindparam(name)))
        else:
            query = query.where(column == (None if kind is NoneType else bindparam(name)))
    return query


class Change(Reading):
    """A transaction that writes. It becomes one step of undo."""

    def __init__(self, session: Session, step: int) -> None:
        super().__init__(session)
        self.step = step
        self.details: dict[str, Any] = {}

    def describe(self, **details: object) -> None:
        """Keeps what the log's sentence is made from: ids, names and numbers, never sentences."""
        self.details |= details

    def add(self, *rows: object) -> None:
        """Saves new rows now, so that they have their ids."""
        self.session.add_all(rows)
        self.session.flush()


class Campaign:
    """A campaign file. With `dry_run`, every change is rolled back instead of saved.

    If the opener of a `copy` is given, that is read instead, but messages still name `path`.
    Each of the `hooks` is called at the end of a change to the roster, to add what follows from it.
    """

    def __init__(
        self,
        path: Path,
        dry_run: bool = False,
        copy: database.Opener | None = None,
        hooks: Sequence[Callable[[Change, Journal], None]] = (),
    ) -> None:
        self.path = path
        self.hooks = hooks
        self.dry_run = dry_run
        self._safeguards = Safeguards(path)
        self._opens = copy or database.opener(path)

    @property
    def rules(self) -> Rules:
        with reading(self) as tx:
            return tx.rules

    @contextmanager
    def session(self, *, writing: bool) -> Iterator[Session]:
        """One transaction, rolled back unless saved. A writer waits its turn at the start."""
        with faults.explaining(self.path), session_on(self._opens) as session:
            connection = driver(session)
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            # Asked every time, since a newer release may upgrade the file during table play.
            if database.pragma(connection, "user_version") > database.SCHEMA_VERSION:
                raise faults.too_new(self.path)
            if writing:
                self._safeguards.before_writing(connection)
            yield session

    def save(self, session: Session, redos_lost: int = 0) -> None:
        """Commits, after any backup that is due."""
        session.flush()
        if not self.dry_run:
            self._safeguards.before_saving(driver(session), redos_lost)
            session.commit()


_current: ContextVar[tuple[Campaign, Reading] | None] = ContextVar("transaction", default=None)


@contextmanager
def reading(campaign: Campaign) -> Iterator[Reading]:
    if outer := _outer(campaign):
        yield outer
        return
    with campaign.session(writing=False) as session, _as_current(campaign, Reading(session)) as tx:
        yield tx


@contextmanager
def changing(campaign: Campaign, action: str) -> Iterator[Change]:
    """All of the block is saved as one step, or none of it. One that changes nothing is no step.

    Only the outermost block names and describes the step, and only it can roll back. So an error
    from an inner block must not be caught, unless that block had changed nothing yet.
    """
    if outer := _outer(campaign):
        assert isinstance(outer, Change), "a change cannot begin inside a reading"
        details, outer.details = outer.details, {}
        try:
            yield outer
            outer.session.flush()
        finally:
            outer.details = details
            vars(outer).pop("rules", None)  # The inner block may have changed them.
        return
    # Imported here, so that a command that only reads does not wait for its tables.
    from campaign.store.open_battle import check_open_battle_stands

    with campaign.session(writing=True) as session:
        connection = driver(session)
        journal = Journal(connection)
        change = Change(session, step=log.last_standing(connection) + 1)
        with _as_current(campaign, change):
            yield change
            session.flush()
            for hook in campaign.hooks if journal.touched else ():
                hook(change, journal)
                session.flush()
        if not journal:
            return
        _note_allegiances(change, journal)
        _note_former_names(change, journal)
        check_open_battle_stands(session, journal)
        redos_lost = log.append_step(connection, change.step, action, change.details, journal)
        campaign.save(session, redos_lost)


def _note_allegiances(tx: Change, journal: Journal) -> None:
    """Records each change of faction, whichever action made it."""
    for now in [now for _was, now in journal.changes_in("army") if now]:
        joined = select(Allegiance.faction).filter_by(army_id=now["id"])
        before = tx.session.exec(joined.order_by(col(Allegiance.id).desc())).first() or ""
        if fold(now["faction"]) != fold(before):
            army = {"army_id": now["id"], "name": now["name"], "faction": now["faction"]}
            tx.add(Allegiance(step=tx.step, day=tx.today, **army))


def _note_former_names(tx: Change, journal: Journal) -> None:
    """Records the name that an army or a faction gave up, whichever action renamed it."""
    for name, table in (("army", Army), ("faction", Faction)):
        for was, now in list(journal.changes_in(name)):
            if was and now and fold(was["name"]) != fold(now["name"]):
                former = [*was["former_names"], was["name"]]
                tx.session.exec(update(table).filter_by(id=now["id"]).values(former_names=former))


def read_articles(tx: Reading) -> None:
    """They stay set after the transaction, for the sentences that tell what it did."""
    articles = tx.connection.execute("SELECT name_key, article FROM article")
    grammar.corrections.set(dict(articles))


def _outer(campaign: Campaign) -> Reading | None:
    current = _current.get()
    return current[1] if current and current[0] is campaign else None


@contextmanager
def _as_current(campaign: Campaign, tx: Reading) -> Iterator[Reading]:
    read_articles(tx)
    token = _current.set((campaign, tx))
    try:
        yield tx
    finally:
        _current.reset(token)


def write_step(
    session: Session, number: int, action: str, details: dict[str, Any], journal: Journal | None
) -> None:
    """For a step that does not come through `changing`: a campaign's first."""
    log.append_step(driver(session), number, action, details, journal)


def rule_set_for(rules: Rules) -> RuleSet:
    return RuleSet(document=rules.model_dump_json(by_alias=True))


@lru_cache(maxsize=256)
def _parse_rules(document: str, played_in: int) -> Rules:
    """Stored rules are never rewritten, so older ones are upgraded each time they are read."""
    with decoding():
        return as_played_in(played_in, upgraded(json.loads(document)))
