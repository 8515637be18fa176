"""The chronicle as Markdown, for a wiki."""

import re
from collections.abc import Iterable, Iterator, Sequence

from campaign.i18n import _, number
from campaign.records.handouts import Sighting
from campaign.reports.chronicle import Chronicle, TimelineItem
from campaign.reports.honour import Roll
from campaign.reports.links import around_links, autolink
from campaign.reports.report import Report
from campaign.text import printable

# CommonMark's marks, and those that wikis add: tables, strikes, sums, comments and emoji.
_MARK = re.compile(r"[\\`*_\[\]<>#|~&$^{}]|=(?==)|%(?=%)|:(?=\w+:)|^[-+=]|(?<=\d)[.)](?=\s|$)")
_LIST_NUMBER = re.compile(r"\d+")


def render_markdown(report: Report) -> str:
    assert isinstance(report.content, Chronicle)
    return "\n\n".join(filter(None, _blocks(report, report.content)))


def _blocks(report: Report, chronicle: Chronicle) -> Iterator[str]:
    yield _heading(1, report.title)
    yield _aside([chronicle.part, " – ".join(chronicle.span), report.view])
    for chapter in chronicle.chapters:
        yield _heading(2, chapter.title or _("Timeline"))
        for item in chapter.entries:
            yield from _item(item)
    if not chronicle.chapters:
        yield _text(_("The war is yet to begin."))
    if chronicle.armies:
        yield _heading(2, _("The armies"))
        rows = [(it.name, " · ".join(it.standing), number(it.power)) for it in chronicle.armies]
        yield _table([_("Army"), _("Today"), _("Power")], rows)
    if chronicle.foes:
        yield _heading(2, _("What we know of the enemy"))
        for foe in chronicle.foes:
            yield from _foe(foe)
    if chronicle.honour:
        yield _heading(2, _("Roll of honour"))
        for roll in chronicle.honour:
            yield from _roll(roll)
    if report.secrets:
        yield _heading(2, _("For the GM's eyes"))
        yield from (_quote(f"{it.of}. {it.text}") for it in report.secrets)


def _item(item: TimelineItem) -> Iterator[str]:
    if not item.title:
        yield _aside(item.setting)
        yield _quote(item.account)
        return
    yield _heading(3, item.title)
    yield _aside(item.setting)
    yield (f"**{_text(item.headline)}.** " if item.headline else "") + _text(item.account)
    if item.sides:
        rows = [(it.name, it.total.soldiers, it.total.lost) for it in item.sides]
        yield _table([_("Army"), _("Soldiers"), _("Lost")], rows)
    yield "\n".join(f"- {_text(detail)}" for detail in item.details)
    yield from map(_quote, item.stories)


def _foe(foe: Sighting) -> Iterator[str]:
    yield _heading(3, foe.name)
    yield _aside([_("As last seen across the field: {occasion}.", occasion=foe.last_seen)])
    if foe.leaders:
        yield _text(_("Seen among them: {names}.", names=", ".join(it[0] for it in foe.leaders)))
    rows = [(it.name, it.soldiers) for it in (*foe.kinds, foe.total)]
    yield _table([_("Troops"), _("Soldiers")], rows)


def _roll(roll: Roll) -> Iterator[str]:
    yield _heading(3, roll.title)
    rows = [(f"{it.name} ({it.army})", it.standing, *it.figures) for it in roll.rows]
    yield _table(roll.columns, rows)


def _heading(level: int, text: str) -> str:
    return f"{'#' * level} {_text(text)}"


def _aside(parts: Iterable[str]) -> str:
    text = " · ".join(filter(None, parts))
    return f"*{_text(text)}*" if text else ""


def _quote(text: str) -> str:
    return "\n>\n".join(f"> {_text(line)}" for line in text.split("\n") if line.strip())


def _table(columns: Sequence[str], rows: Iterable[Sequence[str | int | None]]) -> str:
    def line(cells: Iterable[str | int | None]) -> str:
        texts = (number(it) if isinstance(it, int) else _text(it or "") for it in cells)
        return f"| {' | '.join(texts)} |"

    return "\n".join([line(columns), "|" + "---|" * len(columns), *map(line, rows)])


def _text(text: str) -> str:
    """One line, in which nothing acts as markup and a link is still a link."""
    return around_links(" ".join(printable(text).split()), _words, lambda it: autolink(it, _words))


def _words(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        # A full stop after a number is a mark only where it would begin a list.
        if found[0] in ".)" and not _LIST_NUMBER.fullmatch(found.string, 0, found.start()):
            return found[0]
        return "\\" + found[0]

    return _MARK.sub(escaped, text)
