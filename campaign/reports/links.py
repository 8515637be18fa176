"""Web addresses in people's text, which must not be escaped like the words around them."""

import re
from collections.abc import Callable

_START = r"(?i:https?://|www\.)|(?<![.@-])(?:[a-z0-9-]+\.)+[a-z]{2,}/"
_CHARACTER = r"[\w\-.~:/?#@!$&'*+,;=%]"
# A bracket belongs to the address only in a pair, and the sentence keeps its own last mark.
_LINK = re.compile(rf"(?<![^\W_])((?:{_START})(?:{_CHARACTER}|\({_CHARACTER}*\))+(?<![.~:?!'*,;]))")


def around_links(text: str, words: Callable[[str], str], link: Callable[[str], str]) -> str:
    """Passes each address through `link`, and all the rest through `words`."""
    parts = enumerate(_LINK.split(text))
    return "".join(link(part) if place % 2 else words(part) for place, part in parts)


def autolink(address: str, words: Callable[[str], str]) -> str:
    """Markdown and Discord read no marks between < and >. They take a bare domain for words."""
    if address.lower().startswith("www."):
        address = f"https://{address}"
    return f"<{address}>" if address.lower().startswith(("http://", "https://")) else words(address)
