"""A recap as messages to paste in a chat. People's text never acts as markup or as a mention."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from campaign.records.handouts import RecapHandout
from campaign.reports.links import around_links, autolink
from campaign.reports.report import view_name
from campaign.text import printable

LONGEST_MESSAGE = 2_000

_NO_WIDTH = "\u200b"
_GROUP_MENTION = re.compile(r"(?<=@)(?=everyone|here|all\b|todos\b)|(?<=<)(?=[@#])", re.IGNORECASE)
_MENTION_IN_LINK = re.compile(r"(?<=@)(?:e(?=veryone)|h(?=ere))")
_DISCORD_MARK = re.compile(r"[\\*_~`|\[\]<>#]|:(?=\w+:)|^-")
# WhatsApp has no way to escape a mark, so each becomes a character that looks like it.
_WHATSAPP_MARKS = str.maketrans("*_~`", "∗‗∼ˋ")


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
