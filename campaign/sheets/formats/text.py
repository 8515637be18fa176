"""Text files: a Markdown table, a list as it is sent in a chat, or delimited text."""

import re

from campaign.decoding import decode
from campaign.i18n import _
from campaign.rules.glossary import Glossary
from campaign.sheets.cells import OtherFormat, Sheet
from campaign.sheets.formats import chat_list, delimited, markdown

_WEB_PAGE = re.compile(r"<(?:!doctype html|html|table|body|meta)\b|^MIME-Version:", re.IGNORECASE)


def read(name: str, content: bytes, glossary: Glossary) -> list[Sheet] | None:
    text = decode(content)
    if text is None:
        return None
    if markdown.has_table(text):
        return [markdown.read(name, text)]
    if (start := text[:4000].lstrip()).startswith(("<", "{", "MIME-Version:")):
        if start[0] == "{":
            raise OtherFormat(_("a JSON file"))
        raise OtherFormat(_("a web page") if _WEB_PAGE.search(start) else _("an XML file"))
    if not delimited.has_headers(text) and (sheet := chat_list.read(name, text, glossary)):
        return [sheet]
    return [delimited.read(name, text)]
