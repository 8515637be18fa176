"""Notes and chapters."""

from collections.abc import Sequence

from sqlmodel import col, delete

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.story import ChapterRecord, NoteRecord
from campaign.rules.terms import means_none
from campaign.store import names, story
from campaign.store.file import Campaign
from campaign.store.tables.story import Chapter, Note, NoteArmy
from campaign.store.transaction import Change, Reading, changing, reading
from campaign.store.war.clock import dated
from campaign.text import clean_line, clean_notes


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
        found = story.notes(tx)
        if about is not None:
            wanted = {army.id for army in names.find_armies(tx, about)[1]}
            found = [note for note in found if wanted & note.about.keys()]
        return sorted(found, key=lambda note: (note.day is not None, note.day))


def close_chapter(campaign: Campaign, title: str = "") -> ChapterRecord:
    with changing(campaign, "chapter.close") as tx:
        playing = story.chapters(tx)[-1]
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
        return story.chapters(tx)[-2]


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
        return story.chapters(tx)[number - 1]


def list_chapters(campaign: Campaign) -> list[ChapterRecord]:
    with reading(campaign) as tx:
        return story.chapters(tx)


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
    (record,) = story.notes(tx, col(Note.id) == note.id)
    return record
