"""Walking the XML inside a workbook without holding it in memory."""

from collections.abc import Callable
from typing import IO
from xml.parsers import expat

from campaign.sheets.cells import Damaged

Attributes = dict[str, str]


def walk(
    part: IO[bytes],
    start: Callable[[str, Attributes], None],
    end: Callable[[str], None] | None = None,
    text: Callable[[str], None] | None = None,
) -> None:
    """Names come as written, with whatever prefix they have."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = text
    parser.StartDoctypeDeclHandler = _no_doctype
    try:
        with part:
            parser.ParseFile(part)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise Damaged from error


def elements(part: IO[bytes]) -> list[tuple[str, Attributes]]:
    """Every element of a small part, with no prefixes."""
    found: list[tuple[str, Attributes]] = []

    def start(name: str, attributes: Attributes) -> None:
        found.append((local(name), {local(key): value for key, value in attributes.items()}))

    walk(part, start)
    return found


def local(name: str) -> str:
    return name.rpartition(":")[2]


def _no_doctype(*_declaration: object) -> None:
    raise Damaged  # No spreadsheet program writes one, and its entities could grow without end.
