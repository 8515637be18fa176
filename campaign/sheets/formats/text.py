"""Text files: a Markdown table, a list as it is sent in a chat, or delimited text.

A list looks like this:

**Avelar**
- 400 heavy infantry (veteran)
- Scouts: 200 light cavalry, 3 missions
- catapults x3
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from campaign.base.errors import Refusal
from campaign.base.files import decode
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.base.text import excerpt
from campaign.rules.notation import split_troops
from campaign.rules.terms import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, OtherFormat, Sheet, check_cells, check_columns, check_rows
from campaign.sheets.reading.layout import could_name_army, is_section
from campaign.sheets.reading.rows import count_headers
from campaign.sheets.stamps import looks_like_stamp, read_stamp

_WEB_PAGE = re.compile(r"<(?:!doctype html|html|table|body|meta)\b|^MIME-Version:", re.IGNORECASE)


_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_MONTH = (
    r"jan(?:uary|eiro)?|feb(?:ruary)?|fev(?:ereiro)?|mar(?:ch|ço)?|a[pb]r(?:il)?|may|maio?|"
    r"jun(?:e|ho)?|jul(?:y|ho)?|aug(?:ust)?|ago(?:sto)?|sept?(?:ember)?|set(?:embro)?|"
    r"oct(?:ober)?|out(?:ubro)?|nov(?:ember|embro)?|dec(?:ember)?|dez(?:embro)?"
)
# What would be run as a formula, or turned into a number, a date, a time or a truth value.
_ACTIVE = re.compile(
    r"[=+\-@]|[\d.,/:%()$ ]+(e[+-]?\d+)?$|(true|false|verdadeiro|falso)$"
    rf"|(?=.{{0,40}}$)(?=.*\d)(?:[-\d.,/:%()$€£ ]|r\$|de|[ap]m?|{_MONTH})+$",
    re.IGNORECASE,
)
_FORCED_TEXT = re.compile(r'="([^"]*)"')
_LINES_TO_TRY = 300
# More than a spreadsheet's empty columns and the commas of its notes can come to.
_MOST_SEPARATORS = 100_000


_RULE = re.compile(r"^(?=[^\r\n]*\|)(?=[ \t]*\|[ :]*-|[^\r\n]*--)[-:| \t]+\r?$", re.MULTILINE)
_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)]]|!?\[([^\[\]]*)]\([^()]*\)")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|`|==)(?=\S)([^*_`]{1,300})(?<=\S)\1(?!\w)")
_STRUCK = re.compile(r"(~~?)(?=[^\s~])([^~]{1,300})(?<=\S)\1|<(?:s|del)>([^<]*)</(?:s|del)>")
_ESCAPED = re.compile(r"\\([\\`*_{}\[\]()#+\-.!|~<>])")
# The bar in a link such as [[page|name]] divides no cells.
_CELL = re.compile(r"(?:\[\[[^\[\]]*]]|\\.|[^|])*\|")
_TITLE = re.compile(r"#{1,6} |(\*{1,3}|_{1,3})[^*_]+\1:?$")
_LONGEST_TABLE_LINE = 50_000


_HEADERS: Cells = {1: "Unit", 2: "Type", 3: "Soldiers", 4: "Missions"}
# What WhatsApp puts before a copied message: "[12/03, 20:15] Ana: ".
_SENDER = re.compile(r"\[[\d/:., APMapm-]{8,30}] [^:]{1,60}: *")
_BULLET = re.compile(r"(?:[-*+] +|\d{1,3}[.)] +|[-–—](?=[^\W\d])|[^\w\s*_~#\[(\"'<+-]+ *)+")
_COUNT = r"~?\d+(?:[.,]\d+| \d{3}\b)*(?: ?(?:k|mil|thousand)\b)?(?: ?/ ?\d[\d.,]*)?"
_COUNT_FIRST = re.compile(rf"(?P<count>{_COUNT})(?: ?[x×] ?| +)(?P<words>[^\W\d_].*)")
_COUNT_LAST = re.compile(
    rf"(?P<words>[^\W\d_]\D*?)(?:: ?|, | [-–—=] | [x×] ?| \(| )(?P<count>{_COUNT})\)?"
    r"(?P<more> \D*)?"
)
_NAMED = re.compile(r"(.+?)(?:: ?| [-–—] | \()(~?\d.*)")
_NAME_AND_TYPE = re.compile(r"(.+?)(?:[:,] | [-–—] | \()(.+)")
_MISSIONS = re.compile(r"(?:[,;] |[,;]? ?\()(\d{1,4}) miss\w+\)?", re.IGNORECASE)
_LONGEST_LINE = 1_000


def read_text(name: str, content: bytes, glossary: Glossary) -> list[Sheet] | None:
    text = decode(content)
    if text is None:
        return None
    if has_table(text):
        return [_read_markdown(name, text)]
    if (start := text[:4000].lstrip()).startswith(("<", "{", "MIME-Version:")):
        if start[0] == "{":
            raise OtherFormat(_("a JSON file"))
        raise OtherFormat(_("a web page") if _WEB_PAGE.search(start) else _("an XML file"))
    if not has_headers(text) and (sheet := _read_list(name, text, glossary)):
        return [sheet]
    return [_read_delimited(name, text)]


def guarded(text: str) -> str:
    return f"'{text}" if _ACTIVE.match(text.lstrip("'")) else text


def has_headers(text: str) -> bool:
    return any(_best_row(text, it)[0] > 1 for it in _SEPARATORS)


def _read_delimited(name: str, text: str) -> Sheet:
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda it: _best_row(text, it))
    for long_line in re.finditer(rf"(?<![^\r\n])[^\r\n]{{{_MOST_SEPARATORS},}}", text):
        if (count := long_line[0].count(separator)) >= _MOST_SEPARATORS:
            check_columns(count)
    if (unwrapped := _unwrapped(text, separator)) is None:
        return _parse(name, text, separator)
    with suppress(Refusal):
        sheet = _parse(name, unwrapped, separator)
        cells = (it for row in sheet.rows.values() for it in row.values())
        if all(read_stamp(it) for it in cells if looks_like_stamp(it)):
            return sheet
    raise Refusal(
        _(
            "{name} was opened with the wrong separator and saved again, which ran its columns "
            "together. Make the edits in a new export; an .xlsx opens rightly everywhere.",
            name=name,
        )
    )


def _parse(name: str, text: str, separator: str) -> Sheet:
    sheet = Sheet(name, is_text=True)
    sheet.widths = {}
    number = cells = 0
    try:
        for number, fields in enumerate(_records(text, separator), 1):
            if filled := len(fields) - fields.count(""):
                check_columns(filled)
                check_cells(cells := cells + filled)
                sheet.rows[number] = {at: _typed(it) for at, it in enumerate(fields, 1) if it}
                sheet.widths[number] = len(fields)
                check_rows(len(sheet.rows))
    except csv.Error as error:
        if "field limit" in str(error):
            message = _(
                "{name}, row {row}: a cell is far too long, or its quotation mark is not closed. "
                "Mend it, or save the file again from a spreadsheet program."
            )
        else:
            message = _(
                "{name}, row {row}: a quotation mark is not closed, or has text after it. Mend "
                "it, or save the file again from a spreadsheet program."
            )
        raise Refusal(message.format(name=name, row=number + 1)) from error
    return sheet


def _records(text: str, separator: str) -> Iterator[list[str]]:
    """Spaces may line up the columns, also around quotes. Other spaces may indent a row."""
    edge = re.escape(separator)
    text = re.sub(rf'(?<!")" +(?={edge}|\r|$)', '"', text, flags=re.MULTILINE)
    is_padded = bool(re.search(rf'(?:{edge}|^) +"(?!")', text, flags=re.MULTILINE))
    lines = io.StringIO(text.replace("\r\r\n", "\r\n"), newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, strict=True)


def _best_row(text: str, separator: str) -> tuple[int, int]:
    """The most headers in one of the first rows; then, for a tie, the fields of the middle row."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        lines = io.StringIO(text[:200_000], newline="")
        rows.extend(islice(csv.reader(lines, delimiter=separator), _LINES_TO_TRY))
    widths = sorted(map(len, rows)) or [0]
    return max(map(count_headers, rows), default=0), widths[len(widths) // 2]


def _unwrapped(text: str, separator: str) -> str | None:
    """The text as it was before a program split it at another separator, if one did.

    Such a program has the headers in one cell. It saves them with empty cells after them, or puts
    quotation marks around whole rows.
    """
    for other in ",;".replace(separator, ""):
        with suppress(csv.Error):
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=other, strict=True)
            first = list(islice(reader, _LINES_TO_TRY))
            headers = next(
                (it for it in first if it and count_headers(it[0].split(separator)) > 1), None
            )
            if not headers or any(headers[1:]):
                continue
            whole = rf'^"(?:[^"{re.escape(separator)}\r\n]*{re.escape(separator)}){{3}}'
            if len(headers) > 1 or re.search(whole, text, flags=re.MULTILINE):
                return "\n".join(other.join(it).rstrip(other) for it in (*first, *reader))
    return None


def _typed(field: str) -> str:
    bare = field.lstrip(" ")
    if bare[:1] == "'" and _ACTIVE.match(bare.lstrip("'")):
        return bare[1:]
    forced = _FORCED_TEXT.fullmatch(bare) if bare[:1] == "=" else None
    return forced[1] if forced else field


def has_table(text: str) -> bool:
    return "|" in text and bool(_RULE.search(text[:1_000_000]))


def _read_markdown(name: str, text: str) -> Sheet:
    sheet = Sheet(name, is_text=True, titles_are_armies=True)
    lines, cells = dict(numbered_lines(text)), 0
    has_titles = any(map(is_title, lines.values()))
    for number, line in lines.items():
        check_columns(line.count("|") - 1)
        if _RULE.match(line) or not line.strip("-=*_ "):
            continue
        if "|" in line and not is_title(line) and len(line) <= _LONGEST_TABLE_LINE:
            _add_row(sheet, number, line)
            check_cells(cells := cells + line.count("|"))
        elif is_title(line) or not has_titles:
            sheet.rows[number] = {1: plain(line)[0].lstrip("# ")}
        else:
            sheet.asides[number] = line
    return sheet


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, without the spaces around them."""
    lines = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
    for count, (number, line) in enumerate((it for it in lines if it[1]), 1):
        check_rows(count)
        yield number, line


def is_title(line: str) -> bool:
    """A heading, or a line that is all in bold."""
    return bool(_TITLE.match(line))


def plain(text: str) -> tuple[str, bool]:
    """The words without their marks, and whether all of them are struck through.

    A part that is struck through, as in `~~400~~ 310`, is left out.
    """
    text = _LINK.sub(lambda it: it[1] or it[2] or "", re.sub(r"<br ?/?>", "\n", text))
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    kept = _STRUCK.sub("", text)
    is_struck = kept != text and not kept.strip()
    if is_struck:
        kept = _STRUCK.sub(lambda it: it[2] or it[3], text)
    return _ESCAPED.sub(r"\1", kept).strip(), is_struck


def _add_row(sheet: Sheet, number: int, line: str) -> None:
    cells = {}
    for column, marked in enumerate(_CELL.findall(line.removeprefix("|") + " |"), 1):
        text, is_struck = plain(marked[:-1].replace("&nbsp;", "\u00a0").strip(" "))
        if text:
            cells[column] = text
            sheet.indents[number, column] = marked.count("&nbsp;")
        if is_struck:
            sheet.struck.add((number, column))
    if cells:
        sheet.rows[number] = dict(cells)


@immutable()
class _Troop:
    words: str
    count: str
    name: str = ""
    missions: str = ""


def _read_list(name: str, text: str, glossary: Glossary) -> Sheet | None:
    """None unless the text is such a list."""
    lines = {at: _SENDER.sub("", it[:_LONGEST_LINE], count=1) for at, it in numbered_lines(text)}
    listing = _Listing(name, glossary, has_titles=any(map(is_title, lines.values())))
    for number, line in lines.items():
        listing.add(number, line)
    return listing.sheet if listing.evidence > 1 else None


class _Listing:
    def __init__(self, name: str, glossary: Glossary, has_titles: bool) -> None:
        self._lines: dict[int, int] = {}
        self.sheet = Sheet(
            name, {1: _HEADERS}, is_text=True, titles_are_armies=True, lines=self._lines
        )
        self.evidence = 0
        """That the text is a list: one line with a bullet or a known type, or any two."""
        self._glossary = glossary
        self._has_titles = has_titles
        self._names: Counter[str] = Counter()

    def add(self, number: int, line: str) -> None:
        bullet = _BULLET.match(line)
        body = line[bullet.end() :] if bullet else line
        text, is_struck = plain(body)
        label, troops = self._troops(text.rstrip(".;"), is_item=bool(bullet))
        if is_title(body) and not any(self._glossary.kind(it.words) for it in troops):
            self._title(number, text.lstrip("# "))
        elif any(self._is_unclear(it) for it in troops):
            self._unclear(number, text, is_struck)
            self.evidence += 1
        elif troops:
            if label:
                self._title(number, label)
            for troop in troops:
                self._unit(number, troop, is_struck)
            is_known = any(self._glossary.kind(it.words) for it in troops)
            self.evidence += 2 if bullet or is_known else 1
        elif self._may_be_troops(text, is_item=bool(bullet)):
            self._unclear(number, text, is_struck)
        elif vocabulary.heads_the_fallen(text) or vocabulary.labelled_army(text):
            self._title(number, text)
        elif self._has_titles or line.startswith(("- ", "* ", "•")):
            self.sheet.asides[self._next_row(number)] = text
        elif text:
            self._title(number, text)

    def _troops(self, text: str, is_item: bool) -> tuple[str, list[_Troop]]:
        """The line's troops; and the label before them, where there are several."""
        missions = _MISSIONS.findall(text)
        bare = _MISSIONS.sub("", text) if len(missions) == 1 else text
        named = None if _COUNT_FIRST.fullmatch(bare) else _NAMED.fullmatch(bare)
        if named and self._glossary.kind(named[1]) and not self._names_a_type(named[2]):
            named = None
        label, troops = named[1] if named else "", _listed(named[2] if named else bare)
        if not troops and (found := _COUNT_LAST.fullmatch(bare)):
            label, troops = "", [_Troop(found["words"] + (found["more"] or ""), found["count"])]
            parts = _NAME_AND_TYPE.fullmatch(troops[0].words)
            if parts and not self._glossary.kind(parts[0]) and self._glossary.kind(parts[2]):
                label, troops = parts[1], [replace(troops[0], words=parts[2])]
            if not is_item and not self._glossary.kind(troops[0].words):
                return "", []
        if vocabulary.is_bare_total(label or (troops[0].words if troops else ""), ()):
            return "", []
        if len(troops) == 1:
            is_army = vocabulary.labelled_army(label)
            troops = [replace(troops[0], name="" if is_army else label, missions="".join(missions))]
            return label if is_army else "", troops
        return label, troops if bare == text else []

    def _is_unclear(self, troop: _Troop) -> bool:
        """A second number is no word that the GM could explain."""
        return any(map(str.isdigit, troop.words)) and not self._glossary.kind(troop.words)

    def _unclear(self, number: int, text: str, is_struck: bool) -> None:
        row = self._next_row(number)
        if is_struck:
            self.sheet.asides[row] = text
            return
        self.sheet.problems.append(
            _(
                '{cell}: "{text}" is not understood. Give one number and a type: '
                '"Scouts: 200 light cavalry (veteran)".',
                cell=self.sheet.origin.cell(row, 1),
                text=excerpt(text),
            )
        )

    def _may_be_troops(self, text: str, is_item: bool) -> bool:
        """It shows two of three signs: a bullet, a number, a type."""
        has_number = bool(re.search(r"\b\d+\b", text)) and not vocabulary.is_total(text)
        return is_item + has_number + bool(self._glossary.type_among(text)) > 1

    def _names_a_type(self, listing: str) -> bool:
        return any(self._glossary.kind(it.words) for it in _listed(listing))

    def _title(self, number: int, text: str) -> None:
        self.sheet.rows[self._next_row(number)] = {1: text}
        if could_name_army(text) and not is_section(self._glossary, text):
            self._names.clear()

    def _unit(self, number: int, troop: _Troop, is_struck: bool) -> None:
        name = troop.name
        if not name:
            name = self._glossary.unit_name(troop.words)
            self._names[fold(name)] += 1
            name += f" ({self._names[fold(name)]})" if self._names[fold(name)] > 1 else ""
        row = self._next_row(number)
        cells = enumerate((name, troop.words, troop.count, troop.missions), 1)
        self.sheet.rows[row] = {column: text for column, text in cells if text}
        if is_struck:
            self.sheet.struck.add((row, 1))

    def _next_row(self, line: int) -> int:
        self._lines[row := len(self._lines) + 2] = line
        return row


def _listed(text: str) -> list[_Troop]:
    """`400 heavy infantry, veteran, 200 light cavalry`: words with no count go with the last."""
    troops: list[_Troop] = []
    for part in split_troops(text):
        if found := _COUNT_FIRST.fullmatch(part):
            troops.append(_Troop(found["words"], found["count"]))
        elif troops and not any(map(str.isdigit, part)):
            troops[-1] = replace(troops[-1], words=f"{troops[-1].words} {part}")
        else:
            return []
    return troops
