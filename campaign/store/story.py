"""Reading notes and chapters out as records."""

from collections import defaultdict

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from campaign.records.story import ChapterRecord, NoteRecord
from campaign.store.tables.roster import Army
from campaign.store.tables.story import Chapter, Note, NoteArmy
from campaign.store.transaction import Reading
from campaign.store.war.clock import date_label


def notes(tx: Reading, *conditions: ColumnElement[bool]) -> list[NoteRecord]:
    """Those not removed, in the order written."""
    wanted = (col(Note.removed).is_(False), *conditions)
    rows = tx.session.exec(select(Note).where(*wanted).order_by(col(Note.id))).all()
    if not rows:
        return []
    about: dict[int, dict[int, str]] = defaultdict(dict)
    links = select(NoteArmy.note_id, Army.id, Army.name).join(Army).join(Note).where(*wanted)
    for number, army_id, name in tx.session.exec(links.order_by(col(NoteArmy.id))):
        about[number][army_id] = name
    return [
        NoteRecord(
            number=it.id,
            step=it.step,
            text=it.text,
            date=it.date,
            day=it.day,
            when=date_label(tx, it.date, it.day),
            secret=it.secret,
            about=about[it.id],
            is_reminder=it.day is not None and tx.today is not None and it.day > tx.today,
        )
        for it in rows
    ]


def reminders(tx: Reading, after: int) -> list[NoteRecord]:
    """The notes dated after a day, the soonest first."""
    return sorted(notes(tx, col(Note.day) > after), key=lambda note: note.day or 0)


def chapters(tx: Reading) -> list[ChapterRecord]:
    """The closed ones in order, and last the one that is being played."""
    found: list[ChapterRecord] = []
    opened = 0
    for it in tx.session.exec(select(Chapter).order_by(col(Chapter.id))):
        found.append(
            ChapterRecord(
                number=it.id,
                title=it.title,
                opened=opened,
                closed=it.step,
                day=it.day,
                when=date_label(tx, "", it.day),
            )
        )
        opened = it.step
    playing = ChapterRecord(number=len(found) + 1, title="", opened=opened, closed=None)
    return [*found, playing]
