"""Notes and chapters."""

from campaign.store.tables.base import Row, link


class Note(Row, table=True):
    """`id` is the note's number."""

    step: int
    text: str
    date: str = ""
    """As it was typed."""
    day: int | None = None
    secret: bool = False
    removed: bool = False


class NoteArmy(Row, table=True):
    """An army that a note is about."""

    __tablename__ = "note_army"

    note_id: int = link("note", index=True)
    army_id: int = link("army")


class Chapter(Row, table=True):
    """A closed chapter: all that came after the one before it, up to `step`. `id` is its number."""

    step: int
    title: str = ""
    day: int | None = None
