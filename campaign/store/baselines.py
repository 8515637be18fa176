"""What earlier imports read, to measure later changes by, and what the GM answered to them."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlmodel import col, select

from campaign.records.doubts import ColumnAnswer
from campaign.records.sheets import Values
from campaign.store import bulk
from campaign.store.codec import decoding
from campaign.store.file import driver
from campaign.store.tables.imports import ColumnAnswerRow
from campaign.store.transaction import Change, Reading

BY_HAND = ""
"""The source of every sheet that no export wrote."""
Memory = Literal["files", "doubts", "sections"]
"""Sources that only hold keys: the files imported, the doubts accepted, the headings of parts."""
_TABLE = "import_baseline"


class Baseline(NamedTuple):
    """With no `values`, it only remembers a name by which the sheet once called its subject."""

    source: str
    key: str
    subject: str
    values: Values
    id: int | None = None


def baselines_of(tx: Reading, source: str) -> dict[str, Baseline]:
    query = f"SELECT row_key, subject_uid, cells, id FROM {_TABLE} WHERE source = ?"
    with decoding():
        return {
            key: Baseline(source, key, subject, json.loads(cells), row_id)
            for key, subject, cells, row_id in driver(tx.session).execute(query, (source,))
        }


def save_baselines(tx: Change, baselines: Iterable[Baseline]) -> None:
    fresh = []
    for it in baselines:
        row = {"subject_uid": it.subject, "cells": json.dumps(it.values, separators=(",", ":"))}
        if it.id:
            bulk.update(tx, _TABLE, it.id, row)
        else:
            fresh.append(row | {"source": it.source, "row_key": it.key})
    bulk.insert(tx, _TABLE, fresh)


def remembered(tx: Reading, memory: Memory) -> set[str]:
    return set(baselines_of(tx, memory))


def remember(tx: Change, memory: Memory, keys: Iterable[str]) -> None:
    fresh = sorted(set(keys) - remembered(tx, memory))
    save_baselines(tx, [Baseline(memory, key, "", {}) for key in fresh])


def remembered_answers(tx: Reading) -> dict[ColumnAnswer, ColumnAnswerRow]:
    """The oldest first."""
    rows = tx.session.exec(select(ColumnAnswerRow).order_by(col(ColumnAnswerRow.id)))
    with decoding():
        return {
            ColumnAnswer(it.field, tuple(json.loads(it.among)), tuple(json.loads(it.chosen))): it
            for it in rows
        }


def remember_answers(tx: Change, answers: Iterable[ColumnAnswer]) -> None:
    """Each replaces any other answer to the same question."""
    for answer in answers:
        known = remembered_answers(tx)
        if [it for it in known if it.field == answer.field][-1:] == [answer]:
            continue
        among, chosen = json.dumps(answer.among), json.dumps(answer.chosen)
        tx.add(ColumnAnswerRow(field=answer.field, among=among, chosen=chosen))
        for earlier, row in known.items():
            if (earlier.field, earlier.among) == (answer.field, answer.among):
                tx.session.delete(row)
