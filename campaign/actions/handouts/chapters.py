"""Finding a chapter, and the chapter that something belongs to."""

from collections.abc import Sequence

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.story import ChapterRecord
from campaign.text import excerpt, fitting


def find_chapter(chapters: Sequence[ChapterRecord], typed: str) -> ChapterRecord:
    """By its number, or by its title or enough of it."""
    titles = fitting(typed, [it.title for it in chapters if it.title])
    found = [it for it in chapters if str(it.number) == typed.strip()]
    found = found or [it for it in chapters if it.title in titles]
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(
            _(
                '"{name}" fits more than one chapter. Give its number, from: campaign chapter list',
                name=excerpt(typed),
            )
        )
    raise Refusal(
        _('There is no chapter "{name}". See them all: campaign chapter list', name=excerpt(typed))
    )


def chapter_title(chapter: ChapterRecord) -> str:
    name = _("Chapter {number}", number=str(chapter.number))
    return f"{name}: {chapter.title}" if chapter.title else name


def chapter_by_day(chapters: Sequence[ChapterRecord], step: int, day: int | None) -> ChapterRecord:
    """The chapter in which its day fell. With no day to go by, the one in which it was entered."""
    for chapter in chapters[:-1]:
        if day is None or chapter.day is None or day == chapter.day:
            if step <= (chapter.closed or 0):
                return chapter
        elif day < chapter.day:
            return chapter
    return chapters[-1]
