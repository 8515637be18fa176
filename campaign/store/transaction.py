"""The one door to a campaign: `reading` to look, `changing` to write.

Undo, redo and --dry-run all come from `changing`; no action has code for them.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any

from sqlmodel import Session, select

from campaign.rules.ruleset import Rules
from campaign.store.file import Campaign, driver
from campaign.store.journal import Journal
from campaign.store.open_battle import check_open_battle_stands
from campaign.store.tables.campaign import CampaignInfo, RuleSet
from campaign.store.tables.roster import Army


class Reading:
    """A consistent view of the campaign."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._armies: dict[int, Army] = {}

    @cached_property
    def info(self) -> CampaignInfo:
        return self.session.exec(select(CampaignInfo)).one()

    @cached_property
    def rules(self) -> Rules:
        return self.rule_set(self.info.rule_set_id)

    def army(self, army_id: int) -> Army:
        """Held on to, since the session forgets a row that nothing else refers to."""
        if army_id not in self._armies:
            self._armies[army_id] = self.session.get_one(Army, army_id)
        return self._armies[army_id]

    def rule_set(self, rule_set_id: int) -> Rules:
        return _parse_rules(self.session.get_one(RuleSet, rule_set_id).document)


class Change(Reading):
    """One step of undo in the making."""

    def __init__(self, session: Session, step: int) -> None:
        super().__init__(session)
        self.step = step
        self.details: dict[str, Any] = {}

    def describe(self, **details: Any) -> None:
        """Keeps what the log's sentence is made from: ids, names and numbers, never sentences."""
        self.details |= details

    def add(self, *rows: object) -> None:
        """Saves new rows now, so that they have their ids."""
        self.session.add_all(rows)
        self.session.flush()


@contextmanager
def reading(campaign: Campaign) -> Iterator[Reading]:
    with campaign.session(writing=False) as session:
        yield Reading(session)


@contextmanager
def changing(campaign: Campaign, action: str) -> Iterator[Change]:
    """All of the block is saved as one step, or none of it. One that changes nothing is no step."""
    with campaign.session(writing=True) as session:
        journal = Journal(driver(session))
        last = driver(session).execute("SELECT max(id) FROM step WHERE undone = 0").fetchone()[0]
        change = Change(session, step=(last or 0) + 1)
        yield change
        session.flush()
        if not journal:
            return
        check_open_battle_stands(session, journal)
        write_step(session, change.step, action, change.details, journal)
        if not campaign.dry_run:
            session.commit()


def write_step(
    session: Session, number: int, action: str, details: dict[str, Any], journal: Journal | None
) -> None:
    """Appends to the log, dropping what could have been redone. No journal: undo stops here."""
    connection = driver(session)
    connection.execute("DELETE FROM step_subject WHERE step_id >= ?", (number,))
    connection.execute("DELETE FROM step WHERE id >= ?", (number,))
    connection.execute(
        "INSERT INTO step (id, at, action, details, undone, patch) VALUES (?, ?, ?, ?, 0, ?)",
        (
            number,
            datetime.now(UTC).isoformat(timespec="seconds"),
            action,
            json.dumps(details, ensure_ascii=False),
            journal.patch() if journal else None,
        ),
    )
    connection.executemany(
        "INSERT INTO step_subject (step_id, uid) VALUES (?, ?)",
        ((number, uid) for uid in (journal.touched if journal else ())),
    )


def rule_set_for(rules: Rules) -> RuleSet:
    return RuleSet(document=rules.model_dump_json(by_alias=True))


@lru_cache(maxsize=16)
def _parse_rules(document: str) -> Rules:
    return Rules.model_validate_json(document)
