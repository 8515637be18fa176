"""What earlier imports read: the measure of what a person has changed since."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from campaign.records.sheets import Values
from campaign.store import bulk
from campaign.store.codec import decoding
from campaign.store.file import driver
from campaign.store.transaction import Change, Reading

BY_HAND = ""
"""The source of every sheet that no export wrote."""
_FILES = "files"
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


def was_imported(tx: Reading, digest: str) -> bool:
    query = f"SELECT 1 FROM {_TABLE} WHERE source = ? AND row_key = ?"
    return bool(driver(tx.session).execute(query, (_FILES, digest)).fetchall())


def remember_file(tx: Change, digest: str) -> None:
    if not was_imported(tx, digest):
        save_baselines(tx, [Baseline(_FILES, digest, "", {})])
