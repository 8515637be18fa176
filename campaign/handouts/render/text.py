"""A recap for a chat, and the chronicle as Markdown. People's text never acts as markup."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from campaign.base.i18n import _
from campaign.base.language import number
from campaign.base.text import printable
from campaign.handouts.records import RecapHandout, Sighting
from campaign.handouts.render.chronicle import Chronicle, HonourList, TimelineItem
from campaign.handouts.render.report import Report, view_name

LONGEST_MESSAGE = 2_000

_NO_WIDTH = "\u200b"
_GROUP_MENTION = re.compile(r"(?<=@)(?=everyone|here|all\b|todos\b)|(?<=<)(?=[@#])", re.IGNORECASE)
_MENTION_IN_LINK = re.compile(r"(?<=@)(?:e(?=veryone)|h(?=ere))")
_DISCORD_MARK = re.compile(r"[\\*_~`|\[\]<>#]|:(?=\w+:)|^-")
# WhatsApp has no way to escape a mark, so each becomes a character that looks like it.
_WHATSAPP_MARKS = str.maketrans("*_~`", "∗‗∼ˋ")

# CommonMark's marks, and those that wikis add: tables, strikes, sums, comments and emoji.
_MARK = re.compile(r"[\\`*_\[\]<>#|~&$^{}]|=(?==)|%(?=%)|:(?=\w+:)|^[-+=]|(?<=\d)[.)](?=\s|$)")
_LIST_NUMBER = re.compile(r"\d+")

_START = r"(?i:https?://|www\.)|(?<![.@-])(?:[a-z0-9-]+\.)+[a-z]{2,}/"
_CHARACTER = r"[\w\-.~:/?#@!$&'*+,;=%]"
# A bracket belongs to the address only in a pair, and the sentence keeps its own last mark.
_LINK = re.compile(rf"(?<![^\W_])((?:{_START})(?:{_CHARACTER}|\({_CHARACTER}*\))+(?<![.~:?!'*,;]))")


class Style(NamedTuple):
    bold: str
    escaped: Callable[[str], str]
    link: Callable[[str], str]


def _no_mentions(text: str) -> str:
    return text.replace("@", "@" + _NO_WIDTH)


def _for_discord(text: str) -> str:
    return _no_mentions(_DISCORD_MARK.sub(r"\\\g<0>", text))


def _quiet_link(address: str) -> str:
    """The same address, spelt so that it calls nobody."""
    return _MENTION_IN_LINK.sub(lambda found: f"%{ord(found[0]):X}", address)


STYLES = {
    "plain": Style("", lambda text: _GROUP_MENTION.sub(_NO_WIDTH, text), _quiet_link),
    "whatsapp": Style("*", lambda text: _no_mentions(text.translate(_WHATSAPP_MARKS)), str),
    "discord": Style("**", _for_discord, lambda it: autolink(_quiet_link(it), _for_discord)),
}


def messages(recap: RecapHandout, chat: str) -> list[str]:
    """Cut between lines where that can be, else between words."""
    style = STYLES[chat]

    def text(words: str) -> str:
        return around_links(" ".join(printable(words).split()), style.escaped, style.link)

    def bold(words: str) -> str:
        return f"{style.bold}{text(words)}{style.bold}"

    # Every line starts with something of ours, since a chat reads marks at the start of a line.
    lines = [f"§ {bold(recap.title)}" + (f" ({text(recap.dates)})" if recap.dates else "")]
    if recap.audience.view == "all":
        lines[0] += f" · {view_name(recap.audience)}"
    for line in recap.lines:
        label = f"{bold(line.label + ':')} " if line.label else ""
        lines.append(f"• {label}{text(line.text)}")
    found = [""]
    for piece in (piece for line in lines for piece in _pieces(line)):
        if found[-1] and _length(f"{found[-1]}\n{piece}") > LONGEST_MESSAGE:
            found.append("")
        found[-1] += f"\n{piece}" if found[-1] else piece
    return found


def _pieces(line: str) -> Iterator[str]:
    while _length(line) > LONGEST_MESSAGE:
        fits = line.encode("utf-16-le")[: 2 * LONGEST_MESSAGE].decode("utf-16-le", "ignore")
        piece = fits.rpartition(" ")[0]
        if len(piece) < len(fits) // 2:
            # One long word. A backslash stays with the mark that it escapes.
            piece = fits[:-1] if (len(fits) - len(fits.rstrip("\\"))) % 2 else fits
        yield piece
        line = "… " + line[len(piece) :].lstrip()
    yield line


def _length(text: str) -> int:
    """As chats count: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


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


def _roll(roll: HonourList) -> Iterator[str]:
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


def around_links(text: str, words: Callable[[str], str], link: Callable[[str], str]) -> str:
    """Passes each address through `link`, and all the rest through `words`."""
    parts = enumerate(_LINK.split(text))
    return "".join(link(part) if place % 2 else words(part) for place, part in parts)


def autolink(address: str, words: Callable[[str], str]) -> str:
    """Markdown and Discord read no marks between < and >. They take a bare domain for words."""
    if address.lower().startswith("www."):
        address = f"https://{address}"
    return f"<{address}>" if address.lower().startswith(("http://", "https://")) else words(address)
