"""Notes and chapters."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement
from sqlmodel import col, delete, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.text import clean_line, clean_notes
from campaign.members import names
from campaign.rules.terms import means_none
from campaign.store.clock import date_label, dated
from campaign.store.tables.roster import Army
from campaign.store.tables.story import Chapter, Note, NoteArmy
from campaign.store.transaction import Campaign, Change, Reading, changing, reading


@immutable(kw_only=True)
class NoteRecord:
    number: int
    step: int
    """The step in which it was first written."""
    text: str
    date: str
    day: int | None
    when: str
    """The date as it is printed."""
    secret: bool
    about: dict[int, str]
    """The names of its armies, by id. With none, it is for everyone."""
    is_reminder: bool
    """Its day has yet to come."""


def add_note(
    campaign: Campaign, text: str, about: Sequence[str] = (), date: str = "", secret: bool = False
) -> NoteRecord:
    with changing(campaign, "note.add") as tx:
        typed, day = dated(tx, date, may_be_ahead=True)
        note = Note(step=tx.step, text=_text(text), date=typed, day=day, secret=secret)
        tx.add(note)
        _set_armies(tx, note, about)
        return _described(tx, note)


def edit_note(
    campaign: Campaign,
    number: int,
    text: str | None = None,
    about: Sequence[str] = (),
    date: str | None = None,
    secret: bool | None = None,
) -> NoteRecord:
    """What is not given stays as it is. `about` replaces the note's armies; "none" clears them."""
    with changing(campaign, "note.edit") as tx:
        note = _find_note(tx, number)
        if text is not None:
            note.text = _text(text)
        if date is not None:
            note.date, note.day = dated(tx, date, may_be_ahead=True)
        if secret is not None:
            note.secret = secret
        if about:
            tx.session.exec(delete(NoteArmy).where(col(NoteArmy.note_id) == note.id))
            _set_armies(tx, note, [name for name in about if not means_none(name)])
        return _described(tx, note)


def remove_note(campaign: Campaign, number: int) -> NoteRecord:
    with changing(campaign, "note.remove") as tx:
        note = _find_note(tx, number)
        record = _described(tx, note)
        note.removed = True
        return record


def list_notes(campaign: Campaign, about: str | None = None) -> list[NoteRecord]:
    """By day, and in the order written within one. `about` keeps those of an army or a faction."""
    with reading(campaign) as tx:
        found = notes(tx)
        if about is not None:
            wanted = {army.id for army in names.find_armies(tx, about)[1]}
            found = [note for note in found if wanted & note.about.keys()]
        return sorted(found, key=lambda note: (note.day is not None, note.day))


@immutable(kw_only=True)
class ChapterRecord:
    """All that happened after the step `opened`, up to the step `closed`."""

    number: int
    title: str
    opened: int
    closed: int | None
    """None for the chapter that is being played."""
    day: int | None = None
    when: str = ""
    """The day on which it was closed, as a number and as it is printed."""

    def holds(self, step: int) -> bool:
        return self.opened < step and (self.closed is None or step <= self.closed)


def close_chapter(campaign: Campaign, title: str = "") -> ChapterRecord:
    with changing(campaign, "chapter.close") as tx:
        playing = chapters(tx)[-1]
        if playing.number > 1 and tx.step == playing.opened + 1:
            raise Refusal(
                _(
                    "Nothing has happened since chapter {number} was closed. To give that one "
                    "another title: campaign chapter edit {number} TITLE",
                    number=str(playing.number - 1),
                )
            )
        chapter = Chapter(step=tx.step, title=clean_line(title), day=tx.today)
        tx.add(chapter)
        tx.describe(number=chapter.id, title=chapter.title)
        return chapters(tx)[-2]


def retitle_chapter(campaign: Campaign, number: int, title: str) -> ChapterRecord:
    with changing(campaign, "chapter.edit") as tx:
        if not (chapter := tx.session.get(Chapter, number)):
            raise Refusal(
                _(
                    "There is no closed chapter {number}. See them all: campaign chapter list",
                    number=str(number),
                )
            )
        chapter.title = clean_line(title)
        tx.describe(number=number, title=chapter.title)
        return chapters(tx)[number - 1]


def list_chapters(campaign: Campaign) -> list[ChapterRecord]:
    with reading(campaign) as tx:
        return chapters(tx)


def _text(typed: str) -> str:
    if not (text := clean_notes(typed)):
        raise Refusal(_("A note cannot be empty. Type what happened, in quotes."))
    return text


def _find_note(tx: Reading, number: int) -> Note:
    note = tx.session.get(Note, number)
    if not note or note.removed:
        raise Refusal(
            _("There is no note {number}. See them all: campaign note list", number=str(number))
        )
    return note


def _set_armies(tx: Change, note: Note, about: Sequence[str]) -> None:
    ids = dict.fromkeys(army.id for name in about for army in names.find_armies(tx, name)[1])
    tx.add(*(NoteArmy(note_id=note.id, army_id=it) for it in ids))


def _described(tx: Change, note: Note) -> NoteRecord:
    """The log keeps the note's number and not its text, which may be secret."""
    tx.describe(number=note.id)
    (record,) = notes(tx, col(Note.id) == note.id)
    return record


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
    for it in tx.rows(Chapter):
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
